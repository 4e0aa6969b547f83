//! Specifiers and declarators.

use super::{Binding, Lowerer, literals};
use crate::read::syntax::{attributes, enumerators_after, is_unusual_float};
use lang_c::{ast::*, span::Node};
use optitrust_ast::{
    Field, FloatType, IntType, Kind, Lowering, Name, Qualifiers, Record, Signature, Storage, Term, Type, TypeKind, Var,
};
use std::{ops::Range, sync::Arc};

/// What a declarator says.
pub struct Declared {
    /// With its token.
    pub name: Option<(Name, usize)>,
    pub ty: Type,
    /// Of the function that is declared.
    pub params: Vec<Var>,
    /// The qualifiers between an array parameter's brackets.
    bracketed: Qualifiers,
}

fn qualifiers<'a>(words: impl IntoIterator<Item = &'a Node<TypeQualifier>>) -> Qualifiers {
    let words: Vec<_> = words.into_iter().map(|word| &word.node).collect();
    Qualifiers {
        constant: words.contains(&&TypeQualifier::Const),
        volatile: words.contains(&&TypeQualifier::Volatile),
        restrict: words.contains(&&TypeQualifier::Restrict),
        atomic: words.contains(&&TypeQualifier::Atomic),
        ..Qualifiers::default()
    }
}

/// A name that has a qualifier would not fit an unqualified copy, nor one that raises the alignment an array's cells.
pub fn spelled(mut ty: Type, name: &str) -> Type {
    let is_qualified = Qualifiers { alignment: Default::default(), ..ty.cell().qualifiers } != Qualifiers::default();
    if !is_qualified && (ty.qualifiers.alignment.raised_to.is_none() || ty.is_nameless()) {
        ty.spelling = Some(name.into());
    }
    ty
}

/// An expression's type, for a new declaration. Its lengths were fixed earlier, so their terms may no longer give them.
pub fn inherited(ty: Type) -> Type {
    if ty.lengths().iter().all(|length| length.free_vars().is_empty()) { ty } else { Type::unknown() }
}

fn packed(member: Type) -> Type {
    let mut packed = Qualifiers::default();
    packed.alignment.lowered = Some(Lowering::Placement);
    if member.cell().size() == Some(1) { member } else { member.qualified(packed) }
}

/// Whether an attribute among the tokens makes a type into one that the calculus lacks.
pub fn changes_type(names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| ["vector_size", "ext_vector_type", "mode", "may_alias", "scalar_storage_order"].contains(name))
}

impl Lowerer<'_> {
    pub(super) fn declaration_type(&mut self, specifiers: &[Node<DeclarationSpecifier>]) -> Type {
        let (mut types, mut words) = (vec![], vec![]);
        for specifier in specifiers {
            match &specifier.node {
                DeclarationSpecifier::TypeSpecifier(ty) => types.push(ty),
                DeclarationSpecifier::TypeQualifier(word) => words.push(word),
                _ => {}
            }
        }
        self.base_type(&types).qualified(qualifiers(words))
    }

    fn member_type(&mut self, specifiers: &[Node<SpecifierQualifier>]) -> Type {
        let (mut types, mut words) = (vec![], vec![]);
        for specifier in specifiers {
            match &specifier.node {
                SpecifierQualifier::TypeSpecifier(ty) => types.push(ty),
                SpecifierQualifier::TypeQualifier(word) => words.push(word),
                SpecifierQualifier::Extension(_) => {}
            }
        }
        self.base_type(&types).qualified(qualifiers(words))
    }

    pub(super) fn type_name(&mut self, name: &Node<TypeName>) -> Type {
        let base = self.member_type(&name.node.specifiers);
        let ty = self.declarator(base, name.node.declarator.as_ref()).ty;
        self.with_attributes(ty, name)
    }

    fn with_attributes<T>(&self, ty: Type, node: &Node<T>) -> Type {
        let tokens = self.offsets.with_attributes(node.span);
        let (names, unknown) =
            (attributes(self.stream, tokens.clone()), || Type::unknown().qualified(ty.cell().qualifiers));
        let ty = if changes_type(&names) {
            self.literal_type(&ty, &names, tokens.clone()).unwrap_or_else(unknown)
        } else {
            ty
        };
        self.alignment_requests(tokens).applied(ty, Lowering::Placement)
    }

    fn base_type(&mut self, specifiers: &[&Node<TypeSpecifier>]) -> Type {
        let (Some(first), Some(last)) = (specifiers.first(), specifiers.last()) else { return Type::int() };
        if let Some(reason) = self.is_cpp().then(|| self.why_unclear(self.tokens(first).start)).flatten() {
            self.refuse(self.tokens(first).start, reason);
        }
        let ty = match &first.node {
            TypeSpecifier::Struct(record) => self.record(record),
            TypeSpecifier::Enum(enumeration) => self.enumeration(enumeration),
            TypeSpecifier::Atomic(name) => {
                self.type_name(name).qualified(Qualifiers { atomic: true, ..Qualifiers::default() })
            }
            TypeSpecifier::TypedefName(name) => match self.resolve(self.tokens(name).start) {
                Some(Binding::Type(ty)) => ty.clone(),
                _ => TypeKind::Other(self.first_token(name).text.clone()).into(),
            },
            TypeSpecifier::TypeOf(operand) => {
                self.measure(&self.tokens(operand));
                let ty = match &operand.node {
                    TypeOf::Expression(expression) => self.type_of(expression),
                    TypeOf::Type(name) => self.type_name(name),
                };
                if self.first_token(first).text.contains("unqual") { ty.with_cell(ty.cell().unqualified()) } else { ty }
            }
            _ => self.keyword_type(&specifiers.iter().map(|word| &*self.first_token(word).text).collect::<Vec<_>>()),
        };
        let tokens = self.tokens(first).start..self.tokens(last).end;
        let is_definition = self.stream.is(tokens.end - 1, "}");
        match self.stream.macro_named(&tokens) {
            Some(name) if self.host.is_none() && self.stream.file_of(tokens.start).is_some() && !is_definition => {
                spelled(ty, name)
            }
            _ => ty,
        }
    }

    fn type_of(&mut self, node: &Node<Expression>) -> Type {
        let (operand, tokens) = (self.expression(node), self.tokens(node));
        let is_plain_name = !self.stream.is(tokens.start, "(") && (operand.as_var().is_some() || !operand.is_place());
        let may_be_place = super::cpp::may_be_a_variable(&operand);
        if self.stream.is(tokens.start.wrapping_sub(2), "decltype") && (!is_plain_name || may_be_place) {
            self.refuse(tokens.start, "it has a `decltype` that may be a reference");
        }
        // In its own initialiser, the lengths of a variable have just been computed.
        let is_new = operand.as_var().is_some_and(|var| self.cpp.initialised.as_ref() == Some(var));
        let ty = if is_new { operand.ty().clone() } else { inherited(self.own_type(&operand, &tokens)) };
        // C evaluates an operand whose type has a variable length.
        if ty.is_unknown() && !operand.ty().is_unknown() && self.has_effects(&operand) {
            self.refuse(self.tokens(node).start, "the operand of a `typeof` has side effects");
        }
        ty
    }

    fn keyword_type(&self, words: &[&str]) -> Type {
        let has = |word| words.contains(&word);
        let longs = words.iter().filter(|word| **word == "long").count();
        if has("auto") {
            return TypeKind::Other("__auto_type".into()).into();
        }
        if words.iter().any(|word| is_unusual_float(word) || word.contains("omplex") || *word == "__auto_type") {
            return TypeKind::Other(words.join(" ").into()).into();
        }
        let signed = !has("unsigned");
        let int = |bits, signed_name, unsigned_name| IntType {
            bits,
            signed,
            name: if signed { signed_name } else { unsigned_name },
        };
        match () {
            () if has("void") => Type::void(),
            () if has("float") => FloatType::Float.into(),
            () if has("double") => (if longs > 0 { FloatType::LongDouble } else { FloatType::Double }).into(),
            () if has("_Bool") || has("bool") => IntType::BOOL.into(),
            () if words == ["char"] => self.char_type(),
            () if has("char") => int(8, "signed char", "unsigned char").into(),
            () if has("short") => int(16, "short", "unsigned short").into(),
            () if has("__int128") => int(128, "__int128", "unsigned __int128").into(),
            () if longs > 1 => (if signed { literals::LONG_LONG } else { literals::UNSIGNED_LONG_LONG }).into(),
            () if longs == 1 => int(64, "long", "unsigned long").into(),
            () => int(32, "int", "unsigned").into(),
        }
    }

    pub(super) fn char_type(&self) -> Type {
        IntType { bits: 8, signed: !self.stream.dialect.has_unsigned_char, name: "char" }.into()
    }

    fn tag(&self, name: &str) -> Option<Type> {
        self.visible_scopes().find_map(|scope| scope.tags.get(name)).cloned()
    }

    fn declare_tag(&mut self, name: &Name, ty: &Type, token: usize) {
        if self.at_file_scope() {
            self.introduced.push(name.clone());
        } else if self.tag(name).is_some() {
            self.refuse(token, format!("it hides the tag `{name}` with a local one"));
        }
        self.scope().tags.insert(name.clone(), ty.clone());
        // In C++ a tag is the name of a type too, unless the library has a function or a variable of that name.
        if self.is_cpp() && (self.stream.file_of(token).is_some() || self.lookup(name).is_none()) {
            self.bind_constant_name_as(name.clone(), token, Binding::Type(spelled(ty.clone(), name)));
        }
    }

    fn record(&mut self, node: &Node<StructType>) -> Type {
        let tokens = self.tokens(node);
        let tag = node.node.identifier.as_ref().map(|name| self.first_token(name).text.clone());
        let is_complete = |ty: &Type| ty.as_record().is_some_and(|record| record.fields.get().is_some());
        let known = tag.as_ref().and_then(|tag| self.tag(tag));
        if let Some(Binding::Beyond(clause)) = tag.as_ref().and_then(|tag| self.lookup(tag)) {
            self.refuse(
                tokens.start,
                format!("it uses `{}`, which {clause}", self.stream.tokens[tokens.start + 1].text),
            );
        }
        // A second definition, or one in another namespace, is another type.
        if let Some((tag, known)) = tag.as_ref().zip(known.as_ref()).filter(|_| self.is_cpp() && self.at_file_scope()) {
            self.check_tag(
                tag,
                node.node.declarations.is_some() && is_complete(known) && self.host.is_none(),
                self.stream.is_any(tokens.end, &[";"]) || node.node.declarations.is_some(),
            );
        }
        let Some(members) = &node.node.declarations else {
            return known.unwrap_or_else(|| self.new_record(node, tag, tokens));
        };
        let ty = known.filter(|ty| !is_complete(ty)).unwrap_or_else(|| self.new_record(node, tag.clone(), tokens));
        if self.at_file_scope() {
            self.introduced.extend(tag);
        }
        let mut fields = vec![];
        for member in members {
            if let StructDeclaration::Field(field) = &member.node {
                self.fields(field, &mut fields);
            }
        }
        self.lay_out(&mut fields, self.offsets.with_attributes(node.span));
        let same = |ours: &Field, theirs: &Field| ours.name == theirs.name && ours.ty.same_as(&theirs.ty);
        if let Some(record) = ty.as_record() {
            let known = record.fields.get_or_init(|| fields.clone());
            if known.len() != fields.len() || !known.iter().zip(&fields).all(|(ours, theirs)| same(ours, theirs)) {
                // Another file gives this tag other fields.
                let other: Type =
                    TypeKind::Record(Arc::new(Record { tag: None, is_union: record.is_union, fields: fields.into() }))
                        .into();
                self.scope().tags.extend(record.tag.clone().map(|tag| (tag, other.clone())));
                return other;
            }
        }
        ty
    }

    /// Gives the fields what the attributes and pragmas of their record, at `tokens`, say.
    fn lay_out(&self, fields: &mut [Field], tokens: Range<usize>) {
        let requests = self.alignment_requests(tokens.clone());
        let body = tokens.clone().find(|&at| self.stream.is(at, "{")).unwrap_or(tokens.start);
        let around = [tokens.start..body, self.stream.closing(body) + 1..tokens.end];
        let mut pragmas = self.stream.pragmas.range(..tokens.end).flat_map(|(_, pragmas)| pragmas);
        let is_changed = around.into_iter().any(|tokens| changes_type(&attributes(self.stream, tokens)))
            || pragmas
                .rfind(|pragma| pragma.starts_with("scalar_storage_order"))
                .is_some_and(|pragma| !pragma.contains("default"));
        let is_packed = requests.is_packed || self.stream.dialect.packs_structures || self.is_under_pack(&tokens);
        for Field { ty, .. } in fields.iter_mut() {
            if is_changed {
                *ty = ty.with_cell(Type::unknown().qualified(ty.cell().qualifiers));
            }
            if is_packed {
                *ty = packed(ty.clone());
            }
        }
        if let Some(first) = fields.first_mut() {
            first.ty = requests.raise_first_member(first.ty.clone());
        }
    }

    /// At file scope, files share a record that has one tag or, without a tag, the same tokens.
    fn new_record(&mut self, node: &Node<StructType>, tag: Option<Name>, tokens: Range<usize>) -> Type {
        let is_union = node.node.kind.node == StructKind::Union;
        let mut record = Arc::new(Record { tag: tag.clone(), is_union, fields: Default::default() });
        if self.at_file_scope() {
            let with_name = tokens.start..self.stream.tokens.len().min(tokens.end + 1);
            let key = tag.as_ref().map_or_else(|| self.stream.text(&with_name), |tag| format!("{is_union} {tag}"));
            let key = format!("{}{key}", self.cpp.home.namespace);
            record = self.linker.records.entry(key).or_insert(record).clone();
        }
        let ty = TypeKind::Record(record).into();
        tag.inspect(|tag| self.declare_tag(tag, &ty, tokens.start));
        ty
    }

    fn fields(&mut self, field: &Node<StructField>, fields: &mut Vec<Field>) {
        let base = self.member_type(&field.node.specifiers);
        let requests = self.alignment_requests(self.offsets.with_attributes(field.span));
        let placed = |ty| if requests.is_packed { packed(ty) } else { ty };
        if field.node.declarators.is_empty() && base.as_record().is_some_and(|record| record.tag.is_none()) {
            let ty = requests.applied(base.clone(), Lowering::Placement);
            fields.push(Field { name: Name::default(), ty: placed(ty), is_bit_field: false });
        }
        for member in &field.node.declarators {
            let Declared { name: Some((name, _)), mut ty, .. } =
                self.declarator(base.clone(), member.node.declarator.as_ref())
            else {
                continue;
            };
            if ty.qualifiers.reference {
                self.refuse(self.tokens(field).start, "it has a member that is a reference");
            }
            if let Some(width) = &member.node.bit_width {
                // The type is the one that a read is promoted to. Compilers disagree on it for wide fields.
                ty = match (self.value(width).constant_value(), ty.as_int()) {
                    (Some(..32), Some(int)) if int.bits == 32 => Type::int().qualified(ty.qualifiers),
                    // Without `signed`, a flag may make it unsigned, and then its values are not those of its type.
                    (Some(width), Some(int)) if int.signed && width == int.bits.into() => {
                        Type::unknown().qualified(ty.qualifiers)
                    }
                    (Some(_), Some(int)) if int.bits <= 32 => ty,
                    _ => Type::unknown().qualified(ty.qualifiers),
                };
            }
            fields.push(Field {
                name,
                ty: placed(self.with_attributes(ty, field)),
                is_bit_field: member.node.bit_width.is_some(),
            });
        }
    }

    fn enumeration(&mut self, node: &Node<EnumType>) -> Type {
        let tag = node.node.identifier.as_ref().map(|name| self.first_token(name).text.clone());
        if node.node.enumerators.is_empty() {
            if tag.as_ref().is_some_and(|tag| matches!(self.lookup(tag), Some(Binding::Beyond(_)))) {
                self.refuse(self.tokens(node).start, "it uses an enumeration that is beyond the tool");
            }
            return tag.and_then(|tag| self.tag(&tag)).unwrap_or_else(Type::unknown);
        }
        let (fixed, mut values) = (self.underlying_type(self.tokens(node).start), Vec::<Option<i128>>::new());
        // The enumerators of such an enumeration have its type.
        let are_ints = fixed.as_ref().is_none_or(|ty| ty.promoted().same_as(&Type::int()));
        for enumerator in &node.node.enumerators {
            let value = match &enumerator.node.expression {
                Some(expression) => self.value(expression).constant_value(),
                None => values.last().map_or(Some(0), |previous| previous.map(|previous| previous + 1)),
            };
            let name = &enumerator.node.identifier;
            self.bind_constant_name(self.tokens(name).start, Binding::Enumerator(value.filter(|_| are_ints)));
            values.push(value);
        }
        let is_packed = attributes(self.stream, self.offsets.with_attributes(node.span)).contains(&"packed");
        let holds_all = |int: &IntType| !is_packed && values.iter().all(|value| value.is_some_and(|it| int.holds(it)));
        let short = [&["unsigned", "char"][..], &["signed", "char"], &["unsigned", "short"], &["short"]];
        let short = short.into_iter().filter(|_| self.stream.dialect.has_short_enums);
        // C++ computes with an `int` if that holds the values, and else gives its enumerators another type too.
        let usual = if self.is_cpp() { [IntType::INT; 2] } else { [IntType::UNSIGNED, IntType::INT] };
        let is_wide = fixed.is_none() && values.iter().flatten().any(|value| !IntType::INT.holds(*value));
        let mut types = short.filter_map(|words| self.keyword_type(words).as_int()).chain(usual);
        let mut ty = fixed.or(types.find(holds_all).map(Type::from)).unwrap_or_else(Type::unknown);
        ty = self.with_attributes(ty, node);
        if self.is_cpp() && is_wide {
            self.refuse(self.tokens(node).start, "it has an enumerator that is no `int`");
        }
        if let Some(tag) = tag {
            if self.is_cpp() {
                self.scopes[0].enumerations.insert(tag.clone());
                ty = spelled(ty, &tag);
            } else if self.at_file_scope() && self.host.is_none() {
                ty = spelled(ty, &format!("enum {tag}"));
            }
            self.declare_tag(&tag, &ty, self.tokens(node).start);
        }
        ty
    }

    /// The type after the colon of the enumeration that starts at this token, if it has one.
    fn underlying_type(&self, start: usize) -> Option<Type> {
        let words =
            (start + 1..=start + 2).find_map(|colon| Some(colon + 1..enumerators_after(self.stream, colon)?))?;
        let words = Vec::from_iter(self.stream.tokens[words].iter().map(|token| &*token.text));
        let keywords = ["signed", "unsigned", "char", "short", "int", "long", "_Bool", "bool"];
        Some(match words[..] {
            [name] if let Some(Binding::Type(ty)) = self.lookup(name) => ty.kind().clone().into(),
            _ if words.iter().all(|word| keywords.contains(word)) => self.keyword_type(&words),
            _ => Type::unknown(),
        })
    }

    /// Binds a typedef or an enumerator. Steps do not track these, so code may move out of their scope; that must
    /// fail to compile rather than find another meaning.
    pub(super) fn bind_constant_name(&mut self, token: usize, binding: Binding) {
        self.bind_constant_name_as(self.stream.tokens[token].text.clone(), token, binding);
    }

    fn bind_constant_name_as(&mut self, name: Name, token: usize, binding: Binding) {
        let is_repeated = matches!((self.scope().names.get(&name), &binding), (Some(Binding::Type(old)), Binding::Type(new)) if old.same_as(new));
        let hides = self.lookup(&name).is_some() && !(self.is_cpp() && is_repeated);
        if hides && !self.at_file_scope() && !self.is_literal() {
            self.refuse(token, format!("it hides `{name}` with a local type or enumerator"));
        }
        self.bind(name, binding);
    }

    pub(super) fn declarator(&mut self, base: Type, declarator: Option<&Node<Declarator>>) -> Declared {
        let mut declared = Declared { name: None, ty: base, params: vec![], bracketed: Qualifiers::default() };
        let mut next = declarator;
        while let Some(declarator) = next.take() {
            let derived = declarator.node.derived.iter();
            let is_pointer = |derived: &&Node<DerivedDeclarator>| matches!(derived.node, DerivedDeclarator::Pointer(_));
            for derivation in derived.clone().filter(is_pointer).chain(derived.rev().filter(|it| !is_pointer(it))) {
                self.derive(&mut declared, derivation);
            }
            match &declarator.node.kind.node {
                DeclaratorKind::Abstract => {}
                DeclaratorKind::Identifier(name) => {
                    declared.name = Some((self.first_token(name).text.clone(), self.tokens(name).start))
                }
                DeclaratorKind::Declarator(inner) => next = Some(inner),
            }
        }
        declared
    }

    fn derive(&mut self, declared: &mut Declared, derivation: &Node<DerivedDeclarator>) {
        let (inner, at) = (declared.ty.clone(), self.tokens(derivation).start);
        if self.is_deduced(&inner)
            && matches!(derivation.node, DerivedDeclarator::Function(_) | DerivedDeclarator::KRFunction(_))
        {
            self.refuse(at, "it has a deduced return type");
        }
        let function = |params: &[Var], variadic| {
            let params = params.iter().map(|param| param.ty().clone()).collect();
            TypeKind::Function(Signature { result: inner.clone(), params, variadic }).into()
        };
        declared.ty = match &derivation.node {
            DerivedDeclarator::Pointer(words) | DerivedDeclarator::Block(words) => {
                let words = words.iter().filter_map(|word| match &word.node {
                    PointerQualifier::TypeQualifier(word) => Some(word),
                    PointerQualifier::Extension(_) => None,
                });
                let mut pointer = inner.pointer_to().qualified(qualifiers(words));
                pointer.qualifiers.reference = self.stream.is(at, "&");
                pointer
            }
            DerivedDeclarator::Array(array) => {
                declared.bracketed = qualifiers(&array.node.qualifiers);
                let length = match &array.node.size {
                    ArraySize::VariableExpression(length) | ArraySize::StaticExpression(length) => {
                        Some(self.length(length))
                    }
                    ArraySize::Unknown | ArraySize::VariableUnknown => None,
                };
                TypeKind::Array(inner, length).into()
            }
            DerivedDeclarator::Function(list) => {
                let params = list.node.parameters.iter();
                declared.params =
                    self.scoped(|this| params.filter_map(|param| this.prototype_parameter(param)).collect());
                function(&declared.params, list.node.ellipsis == Ellipsis::Some)
            }
            DerivedDeclarator::KRFunction(names) if self.is_cpp() => {
                if !names.is_empty() {
                    self.explain_failure(self.tokens(derivation), at, "it has a parameter of an unknown type".into());
                }
                function(&[], false)
            }
            DerivedDeclarator::KRFunction(names) => {
                let param = |name| {
                    Var::new(&self.first_token(name).text, Type::int(), Storage::Param, self.span(&self.tokens(name)))
                };
                declared.params = names.iter().map(param).collect();
                function(&[], true)
            }
        };
    }

    /// Lengths live in types, where no analysis looks for effects.
    fn length(&mut self, node: &Node<Expression>) -> Term {
        let length = self.value(node);
        if self.has_effects(&length) || length.free_vars().iter().any(Var::is_reference) {
            self.refuse(self.tokens(node).start, "the length of one of its arrays may have side effects");
        }
        length
    }

    fn has_effects(&self, length: &Term) -> bool {
        let is_formula = |function: &Var| {
            !self.linker.weak.contains(function) && self.linker.definitions.get(function).is_some_and(Term::is_formula)
        };
        match length.kind() {
            Kind::Call(callee, arguments) if callee.as_var().is_some_and(is_formula) => {
                arguments.iter().any(|argument| self.has_effects(argument))
            }
            Kind::Binary(..) | Kind::Cast(_) => length.children().into_iter().any(|part| self.has_effects(part)),
            _ => length.has_effects(),
        }
    }

    fn prototype_parameter(&mut self, node: &Node<ParameterDeclaration>) -> Option<Var> {
        let base = self.declaration_type(&node.node.specifiers);
        let mut declared = self.declarator(base, node.node.declarator.as_ref());
        declared.ty = self.with_attributes(declared.ty, node);
        if self.is_deduced(&declared.ty) {
            self.refuse(self.tokens(node).start, "it is a template");
        }
        if let Some(target) =
            declared.ty.element().filter(|_| declared.ty.qualifiers.reference && self.cpp.copies_references)
        {
            declared.ty = target.clone();
        }
        (!declared.ty.is_void()).then(|| self.parameter(declared))
    }

    pub(super) fn parameter(&mut self, declared: Declared) -> Var {
        let ty = match declared.ty.kind() {
            TypeKind::Array(..) | TypeKind::Function(_) => declared.ty.decayed().qualified(declared.bracketed),
            _ => declared.ty,
        };
        let (name, token) = declared.name.unzip();
        let name = name.unwrap_or_default();
        let var = Var::new(&name, ty, Storage::Param, token.and_then(|token| self.span(&(token..token + 1))));
        self.bind(name, Binding::Var(var.clone()));
        var
    }
}
