//! Types and declarators.

use super::Printer;
use optitrust_ast::{Diagnostic, FloatType, IntType, Lowering, Qualifiers, Record, Type, TypeKind, has_word};

/// The built-in typedefs for 128 bits draw no warning from `-Wpedantic`, as `__int128` does.
pub fn keywords(int: IntType) -> &'static str {
    match (int.bits, int.signed) {
        (128, true) => "__int128_t",
        (128, false) => "__uint128_t",
        _ => int.name,
    }
}

fn joined<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Printer<'_> {
    fn qualifiers(&self, qualifiers: Qualifiers) -> String {
        let lacks_restrict = self.unit.is_some_and(|unit| unit.standard() < 199901 || unit.is_cpp());
        let restrict = if lacks_restrict { "__restrict" } else { "restrict" };
        let Qualifiers { constant, volatile, restrict: is_restricted, atomic, .. } = qualifiers;
        let words = [(constant, "const"), (volatile, "volatile"), (is_restricted, restrict), (atomic, "_Atomic")];
        joined(words.into_iter().filter_map(|(is_set, word)| is_set.then_some(word)))
    }

    /// The typedef or macro that names the type here.
    fn type_spelling(&mut self, ty: &Type) -> Option<String> {
        let spelling = ty.spelling.as_deref()?;
        // In C++ a variable may have the name of a structure.
        if self.is_cpp() && !ty.is_nameless() && self.site.locals.iter().any(|local| local.name() == spelling) {
            return None;
        }
        let is_local = || self.site.typedefs.iter().any(|text| has_word(text, spelling));
        let Some(unit) = self.unit.filter(|unit| !ty.is_nameless() && (unit.is_name_taken(spelling) || !is_local()))
        else {
            return Some(self.qualified(spelling));
        };
        let (token, epoch) = (self.site.token, self.site.epoch);
        let meaning = self.site.spellings.entry(spelling.into()).or_insert_with(|| {
            let name = spelling.trim_start_matches("enum ");
            let is_known = unit.stream.macros.at(name, epoch).is_some() || unit.declares_before(name, token);
            unit.type_at(spelling, epoch).filter(|_| is_known)
        });
        let is_same =
            meaning.as_ref().is_some_and(|own| super::reuse::same_type(&own.unqualified(), &ty.unqualified()));
        is_same.then(|| self.qualified(spelling))
    }

    /// The declaration of `inner` with this type; the type's name if `inner` is empty.
    pub(super) fn declarator(&mut self, ty: &Type, inner: &str) -> String {
        let qualifiers = self.qualifiers(ty.qualifiers);
        if let Some(spelling) = self.type_spelling(ty) {
            // A macro for a pointer type would give a qualifier before it to the cells.
            let words = if ty.is_pointer() { [&spelling, &qualifiers] } else { [&qualifiers, &spelling] };
            return joined([words[0], words[1], inner]);
        }
        let suffixed = |suffix: String| {
            if inner.starts_with(['*', '&']) { format!("({inner}){suffix}") } else { format!("{inner}{suffix}") }
        };
        let base = match ty.kind() {
            TypeKind::Pointer(target) => {
                let target = self.pointee(&as_element(target));
                let qualifiers = self.qualifiers(Qualifiers {
                    constant: ty.qualifiers.constant && !ty.qualifiers.reference,
                    ..ty.qualifiers
                });
                let symbol = if ty.qualifiers.reference { '&' } else { '*' };
                return self.declarator(&target, &format!("{symbol}{}", joined([&qualifiers, inner])));
            }
            TypeKind::Array(element, length) => {
                let length = length.as_ref().map(|length| self.text(|this| this.stored(length))).unwrap_or_default();
                return self.declarator(&as_element(element), &suffixed(format!("[{length}]")));
            }
            TypeKind::Function(signature) => {
                let mut params: Vec<String> = signature.params.iter().map(|param| self.parameter_type(param)).collect();
                match (signature.variadic, params.is_empty()) {
                    (true, false) => params.push("...".into()),
                    (false, true) => params.push("void".into()),
                    _ => {}
                }
                return self.declarator(&signature.result, &suffixed(format!("({})", params.join(", "))));
            }
            TypeKind::Void => "void".into(),
            TypeKind::Int(IntType::BOOL) if self.is_cpp() => "bool".into(),
            TypeKind::Int(int) => keywords(*int).into(),
            TypeKind::Float(FloatType::Float) => "float".into(),
            TypeKind::Float(FloatType::Double) => "double".into(),
            TypeKind::Float(FloatType::LongDouble) => "long double".into(),
            TypeKind::Vector(lane, lanes) => self.vector(lane, *lanes),
            TypeKind::Record(record) if let Some(tag) = &record.tag => {
                format!("{} {}", keyword(record), self.qualified(tag))
            }
            TypeKind::Other(name) if !ty.is_unknown() => self.qualified(name),
            TypeKind::Record(_) | TypeKind::Other(_) => {
                let refusal = Diagnostic::refused("the rewritten code needs a type that has no name in this file");
                self.problem.get_or_insert(
                    refusal.help("name the type with a `typedef`, or store the value in a variable first"),
                );
                ty.as_record().map_or("/* unknown type */".into(), |record| heading(record))
            }
        };
        joined([&qualifiers, &base, inner])
    }

    /// What a pointer points to, under a name that says so if it may be misaligned.
    fn pointee(&mut self, target: &Type) -> Type {
        let cell = target.cell();
        match cell.qualifiers.alignment.lowered {
            Some(Lowering::Typedef) if self.type_spelling(cell).is_some() => target.clone(),
            Some(_) => {
                let name = self.unaligned(&cell.unqualified());
                target.with_cell(Type::from(TypeKind::Other(name.into())).qualified(cell.qualifiers))
            }
            None => target.clone(),
        }
    }

    /// In a function's type the other parameters have no names, so a length cannot depend on them.
    fn parameter_type(&mut self, ty: &Type) -> String {
        let mut text = self.declarator(ty, "");
        for length in ty.lengths().into_iter().filter(|length| !length.free_vars().is_empty()) {
            text = text.replace(&format!("[{}]", self.text(|this| this.stored(length))), "[*]");
        }
        text
    }

    /// The attribute that gives a declaration the alignment that its type was given.
    pub(super) fn raised(&self, ty: &Type) -> String {
        ty.qualifiers.alignment.raised_to.map(|bytes| self.aligned(bytes)).unwrap_or_default()
    }

    /// A record with its fields.
    pub(super) fn record(&mut self, record: &Record) {
        let indent = self.out.indent();
        self.write(&format!("{} {{", heading(record)));
        for field in record.fields() {
            if field.is_bit_field || field.name.is_empty() {
                self.problem.get_or_insert(Diagnostic::refused(
                    "a structure with bit-fields or anonymous members cannot be rewritten",
                ));
            }
            self.out.line(&self.out.deeper(&indent));
            let declaration = self.declarator(&field.ty, &field.name);
            self.write(&format!("{declaration}{};", self.raised(&field.ty)));
        }
        self.out.line(&indent);
        self.write("}");
    }
}

/// A step may make an array of a reference's type, which holds pointers.
fn as_element(ty: &Type) -> Type {
    let mut element = ty.clone();
    element.qualifiers.reference = false;
    element
}

fn keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}

fn heading(record: &Record) -> String {
    joined([keyword(record), record.tag.as_deref().unwrap_or_default()])
}
