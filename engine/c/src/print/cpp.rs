//! Where C++ must be written otherwise than C: conversions, references, qualified names and our own declarations.

use super::Printer;
use crate::Unit;
use optitrust_ast::{BinOp, Diagnostic, Kind, Storage, Term, Type, TypeKind, Var};
use std::collections::BTreeMap;

/// Whether the term is the address of what a reference refers to, so that its own spelling names that.
pub fn is_reference(term: &Term) -> bool {
    match term.kind() {
        Kind::Get(place) => place.as_var().is_some_and(Var::is_reference),
        Kind::Call(callee, _) => signature(callee).is_some_and(|own| own.result.qualifiers.reference),
        _ => false,
    }
}

fn signature(callee: &Term) -> Option<&optitrust_ast::Signature> {
    if let TypeKind::Function(own) = callee.ty().element().unwrap_or(callee.ty()).kind() { Some(own) } else { None }
}

/// What the pointer points to.
pub fn referent(pointer: &Term) -> Term {
    if let Kind::AddressOf(place) = pointer.kind() { place.clone() } else { pointer.clone().dereference() }
}

/// The arguments of a call as they are written. With just its parameters' types, no overload can take the call.
pub fn arguments(callee: &Term, arguments: &[Term], is_cpp: bool) -> Vec<Term> {
    let params = signature(callee).map_or(&[][..], |own| &own.params);
    let may_be_overloaded = is_cpp && callee.span().is_none();
    let written = |(position, argument): (usize, &Term)| match params.get(position) {
        Some(ty) if ty.qualifiers.reference => referent(argument),
        Some(ty) if may_be_overloaded && ty.is_arithmetic() && argument.ty().is_arithmetic() => {
            argument.clone().converted(ty)
        }
        _ => argument.clone(),
    };
    arguments.iter().enumerate().map(written).collect()
}

/// The item with casts for the conversions that only C makes unasked, and with pointers for the references that
/// steps have given a value later.
pub fn adapted(item: &Term, unit: &Unit) -> Term {
    let unbound = item.descendants().filter_map(|term| match term.kind() {
        Kind::Let(var, None) => Some(var),
        Kind::Set { place, .. } | Kind::Increment { place, .. } | Kind::AddressOf(place) => place.as_var(),
        _ => None,
    });
    let pointers = unbound.filter(|var| var.is_reference() && var.storage() != Storage::Param);
    let pointers = pointers.map(|var| (var.clone(), var.derive(var.name(), var.ty().unqualified(), var.storage())));
    let result = item.as_function().map_or_else(Type::void, |function| super::reuse::result(&function.var));
    with_casts(&item.replace_vars(&pointers.collect(), &BTreeMap::new()), &result, unit)
}

fn with_casts(term: &Term, result: &Type, unit: &Unit) -> Term {
    if term.is_verbatim() {
        return term.clone();
    }
    let mut positions = 0usize..;
    term.map_children(|part| {
        let (position, part) = (positions.next().unwrap_or_default(), with_casts(part, result, unit));
        let target = match term.kind() {
            Kind::Let(var, _) => Some(var.ty()),
            Kind::Set { place, op: None, .. } if position == 1 => Some(place.ty()),
            Kind::Return(_) => Some(result),
            Kind::Call(callee, _) => signature(callee).and_then(|own| own.params.get(position.checked_sub(1)?)),
            Kind::Aggregate(_) => match term.ty().kind() {
                TypeKind::Array(member, _) | TypeKind::Vector(member, _) => Some(member),
                _ => term.ty().as_record().and_then(|record| Some(&record.fields().get(position)?.ty)),
            },
            _ => None,
        };
        let is_braced = matches!(term.kind(), Kind::Aggregate(_));
        match target.filter(|ty| needs_cast(&part, ty, unit) || is_braced && narrows(&part, ty)) {
            Some(ty) => part.cast(ty),
            None => part,
        }
    })
}

fn needs_cast(value: &Term, ty: &Type, unit: &Unit) -> bool {
    let own = value.ty().decayed();
    match ty.element().zip(own.element()).filter(|_| ty.is_pointer()) {
        Some((target, source)) => {
            let loses_const = source.cell().qualifiers.constant && !target.cell().qualifiers.constant;
            // Each pointer to rows of a variable length has a type of its own.
            let is_same = source.same_as(target) && (!has_variable_rows(ty) || matches!(value.kind(), Kind::Cast(_)));
            let is_null = source.is_void() && value.without_casts().constant_value() == Some(0);
            !is_null && (loses_const || !is_same && !target.is_void())
        }
        None => {
            let is_enumeration = |name| unit.globals.scope.enumerations.contains(name);
            ty.spelling.as_ref().is_some_and(is_enumeration) && own.spelling != ty.spelling
        }
    }
}

/// Whether braces would refuse the conversion.
fn narrows(value: &Term, ty: &Type) -> bool {
    match (value.constant_value(), value.ty().as_int(), ty.as_int()) {
        _ if !ty.is_arithmetic() || !value.ty().is_arithmetic() => false,
        (Some(constant), _, Some(int)) => !int.holds(constant),
        (Some(constant), _, None) => constant.abs() > 1 << 24,
        (None, Some(from), Some(to)) => !to.contains(from),
        _ => value.ty().as_float().zip(ty.as_float()).is_none_or(|(from, to)| from > to),
    }
}

pub fn has_variable_rows(ty: &Type) -> bool {
    ty.is_pointer() && ty.lengths().iter().any(|length| length.constant_value().is_none())
}

impl Unit {
    pub fn is_cpp(&self) -> bool {
        self.stream.dialect.is_cpp
    }

    /// One of the file's global names, as code outside all namespaces spells it.
    pub fn qualified(&self, name: &str) -> String {
        format!("{}{name}", self.globals.scope.homes.get(name).map_or("", |home| home))
    }

    /// Whether the function has `const` references that its terms take as copies.
    pub fn takes_copies(&self, function: &str) -> bool {
        self.stream.cpp.take_copies.contains(function)
    }

    fn has_only_simd(&self) -> bool {
        !self.dialect().has_openmp && self.build.flags().code.iter().any(|it| it == "-fopenmp-simd")
    }

    /// The lines of a new pragma. Before version 13, g++ cannot be told to pass over one that it does not know.
    pub(super) fn pragma_lines(&self, text: &str) -> Vec<String> {
        let lines = self.shielded(&[format!("#pragma {text}")]);
        match self.is_cpp() && text.starts_with("omp ") && !self.has_only_simd() {
            true => [vec!["#ifdef _OPENMP".into()], lines, vec!["#endif".into()]].concat(),
            false => lines,
        }
    }

    /// Our own lines of C, with what C++ needs for a prototype among them.
    pub(crate) fn in_language(&self, lines: &[String]) -> Vec<String> {
        let has_only_simd = self.has_only_simd();
        let respelled = |(at, line): (usize, &String)| match &line[..] {
            _ if !self.is_cpp() => vec![line.clone()],
            // The compilers differ on whether these may throw, and a second declaration must agree with the header's.
            _ if line.starts_with("int omp_") && line.ends_with("(void);") => {
                let is_guarded = has_only_simd || at > 0 && lines[at - 1] == "#ifdef _OPENMP";
                let include = ["#ifdef _OPENMP", "#include <omp.h>", "#endif"];
                include[if is_guarded { 1..2 } else { 0..3 }].iter().map(|line| (*line).to_owned()).collect()
            }
            _ if line.starts_with("__attribute__") && line.contains(" __builtin_") && line.ends_with(");") => {
                vec![format!("extern \"C\" {} noexcept;", line.trim_end_matches(';'))]
            }
            _ => vec![line.clone()],
        };
        lines.iter().enumerate().flat_map(respelled).collect()
    }
}

impl Printer<'_> {
    pub(super) fn is_cpp(&self) -> bool {
        self.unit.is_some_and(Unit::is_cpp)
    }

    /// One of the file's global names, as it is spelled here.
    pub(super) fn qualified(&self, name: &str) -> String {
        let Some(home) = self.unit.and_then(|unit| unit.globals.scope.homes.get(name)) else { return name.into() };
        let is_hidden = self.site.locals.iter().any(|local| local.name() == name);
        match () {
            () if self.site.namespace.starts_with(&**home) && !is_hidden => name.into(),
            () if home.is_empty() => format!("::{name}"),
            () => format!("{home}{name}"),
        }
    }

    pub(super) fn variable(&mut self, var: &Var) {
        if var.is_reference() && self.unit.is_some() {
            self.problem.get_or_insert(Diagnostic::refused(format!("the reference `{var}` would be bound anew")));
        }
        let name = match self.unit.filter(|unit| unit.is_cpp() && !var.is_automatic()) {
            Some(unit) if unit.is_library(var) && unit.globals.scope.hiding.contains(var.name()) => format!("::{var}"),
            Some(_) if !self.site.locals.contains(var) && var.span().is_some() => self.qualified(var.name()),
            _ => var.name().into(),
        };
        self.write(&name);
    }

    /// `std::min(a, b)` or `std::max(a, b)`, for a term that came from one and still means it.
    pub(super) fn extremum(&mut self, term: &Term) -> Option<String> {
        let (Kind::Conditional(test, b, a), unit) = (term.kind(), self.unit?) else { return None };
        let Kind::Binary(BinOp::Lt, less, more) = test.kind() else { return None };
        let span = term.span().filter(|span| unit.is_cpp() && self.is_own(span) && test.span().is_none())?;
        let is_called = |name: &str, operands: [&Term; 2]| {
            span.bytes().starts_with(name.as_bytes()) && less.same_as(operands[0]) && more.same_as(operands[1])
        };
        let name = [("std::min", [b, a]), ("std::max", [a, b])].into_iter().find(|own| is_called(own.0, own.1))?.0;
        a.ty().same_as(b.ty()).then_some(())?;
        // Only a real's type is surely the same in C++.
        let is_deduced = a.ty().as_float().is_some() || [a, b].iter().all(|own| matches!(own.kind(), Kind::Get(_)));
        let ty = if is_deduced { String::new() } else { format!("<{}>", self.declarator(&a.ty().unqualified(), "")) };
        let [a, b] = [a, b].map(|operand| self.text(|this| this.part(&Term::seq(vec![]), 0, operand)));
        Some(format!("{name}{ty}({a}, {b})"))
    }
}
