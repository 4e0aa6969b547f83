//! Declarations and initialisers.

use super::{
    Binding, Lowerer,
    types::{changes_type, inherited, spelled},
};
use crate::read::syntax::attributes;
use lang_c::{ast::*, span::Node};
use optitrust_ast::{
    Form, Function, Kind, Lowering, Name, Opaque, Qualifiers, Storage, Term, Type, TypeDef, TypeKind, Var,
};
use std::ops::Range;

/// The most zeros that are spelled out to put designated initialisers in order.
const MAX_DESIGNATED_INDEX: i128 = 256;

pub fn has_class(specifiers: &[Node<DeclarationSpecifier>], class: StorageClassSpecifier) -> bool {
    specifiers.iter().any(|it| matches!(&it.node, DeclarationSpecifier::StorageClass(found) if found.node == class))
}

/// The lane and the number of lanes, if the attributes make a vector whose size is a literal.
fn lanes(lane: &Type, attributes: &[&str]) -> Option<(Type, i128)> {
    let size = attributes.windows(4).find(|words| matches!(words, ["vector_size", "(", _, ")"]))?[2];
    let bytes: i128 = size.parse().ok().filter(|_| !size.starts_with('0') && !attributes.contains(&"mode"))?;
    lane.is_arithmetic().then_some((lane.clone(), bytes / lane.size()?))
}

impl Lowerer<'_> {
    /// `tokens` include the declaration's attributes.
    pub(super) fn declaration(&mut self, node: &Declaration, tokens: &Range<usize>) -> Vec<Term> {
        if self.is_cpp() && self.stream.is(tokens.start, "using") {
            return self.alias(node, tokens);
        }
        let base = self.declaration_type(&node.specifiers);
        let specifiers = tokens.start..node.declarators.first().map_or(tokens.end, |first| self.tokens(first).start);
        let defines_type = specifiers.clone().any(|at| self.stream.is(at, "{"));
        let is_typedef = has_class(&node.specifiers, StorageClassSpecifier::Typedef);
        let attributes = attributes(self.stream, tokens.clone());
        if attributes.contains(&"cleanup") {
            self.refuse(tokens.start, "it has a variable with a `cleanup` attribute");
        }
        let requests = self.alignment_requests(tokens.clone());
        let mut terms = vec![];
        if let Some(tag) =
            base.as_record().and_then(|record| record.tag.clone()).filter(|_| defines_type && !is_typedef)
        {
            terms.push(Term::statement(Kind::TypeDef(TypeDef { name: tag, ty: base.clone() })));
        }
        let mut is_plain = self.at_file_scope() || !(defines_type || is_typedef);
        for declarator in &node.declarators {
            let declared = self.declarator(base.clone(), Some(&declarator.node.declarator));
            let Some((name, token)) = declared.name else { continue };
            let is_function = matches!(declared.ty.kind(), TypeKind::Function(_));
            let ty = match changes_type(&attributes) && !is_function {
                true if let Some(ty) = self.literal_type(&declared.ty, &attributes, tokens.clone()) => ty,
                true if is_typedef && !declared.ty.is_half() => {
                    let lanes = lanes(&declared.ty, &attributes);
                    let known = self.linker.vectors.entry(name.clone()).or_insert(lanes.clone());
                    known.take_if(|(ty, count)| lanes.is_none_or(|new| !new.0.same_as(ty) || new.1 != *count));
                    Type::from(TypeKind::Other(name.clone())).qualified(declared.ty.cell().qualifiers)
                }
                true => Type::unknown().qualified(declared.ty.cell().qualifiers),
                false => declared.ty,
            };
            let how = if is_typedef { Lowering::Typedef } else { Lowering::Placement };
            let ty = if is_function { ty } else { requests.applied(ty, how) };
            if is_typedef {
                let is_enumeration = specifiers.clone().any(|at| self.stream.is(at, "enum"));
                self.scopes[0]
                    .enumerations
                    .extend((is_enumeration && self.stream.dialect.is_cpp).then(|| name.clone()));
                terms.push(self.typedef(name, token, ty));
                continue;
            }
            let is_linked =
                self.at_file_scope() || is_function || has_class(&node.specifiers, StorageClassSpecifier::Extern);
            is_plain &=
                self.at_file_scope() || !is_linked && !changes_type(&attributes) && !attributes.contains(&"asm");
            let is_in_namespace = !self.cpp.home.namespace.is_empty()
                || self.file_scope().homes.get(&name).is_some_and(|home| !home.is_empty());
            if is_linked && is_in_namespace && !self.at_file_scope() {
                self.refuse(token, format!("it declares the global `{name}` in a block, beside namespaces"));
            }
            let initialiser = declarator.node.initializer.as_ref();
            let is_inferred = matches!(ty.kind(), TypeKind::Other(name) if &**name == "__auto_type");
            let is_deduced = self.is_deduced(&ty) || ty.qualifiers.reference;
            let (mut ty, inferred) = match initialiser.filter(|_| is_inferred) {
                _ if is_deduced => self.deduced(&ty, initialiser),
                Some(value) => {
                    let value = self.initialiser(value, &ty);
                    (inherited(value.ty().decayed()).qualified(ty.qualifiers), Some(value))
                }
                None => (self.completed(&ty, initialiser), None),
            };
            if self.is_cpp() && ty.cell().is_pointer() && specifiers.clone().any(|at| self.stream.is(at, "constexpr")) {
                // The parser has taken it for a `const` before the type.
                let is_const = is_deduced || specifiers.clone().any(|at| self.stream.is(at, "const"));
                ty = ty.qualified(Qualifiers { constant: true, ..Qualifiers::default() });
                if !is_const {
                    self.refuse(token, "it has a `constexpr` pointer to cells that may change");
                }
            }
            let var = match is_linked {
                true => self.linked(name.clone(), token, ty.clone(), &node.specifiers, &attributes),
                false => self.local(&name, token, ty.clone(), &node.specifiers, tokens),
            };
            self.bind(name, Binding::Var(var.clone()));
            if is_function && attributes.contains(&"optitrust_contract") {
                self.prototype_contract(&var, declared.params, token..tokens.end);
            }
            self.cpp.initialised = self.is_cpp().then(|| var.clone());
            let initialiser = inferred.or_else(|| Some(self.initialiser(initialiser?, &ty)));
            self.cpp.initialised = None;
            if is_linked && !is_function {
                self.note_object(&var, &ty, initialiser.as_ref());
            }
            self.check_lasting(&var, initialiser.as_ref(), token);
            let is_braced = matches!(declarator.node.initializer, Some(Node { node: Initializer::List(_), .. }));
            let declaration = Term::declare(&var, initialiser);
            terms.push(if is_deduced || is_braced && self.is_cpp() {
                declaration.with_spelling(crate::print::EXACT.into())
            } else {
                declaration
            });
        }
        if !is_plain && !self.is_literal() || terms.is_empty() {
            terms = vec![self.opaque_declaration(&terms, tokens)];
        }
        let is_alone = terms.len() == 1;
        let place =
            |term: Term| if is_alone { self.placed(term, tokens) } else { term.with_span(self.span(tokens), false) };
        terms.into_iter().map(place).collect()
    }

    /// `using N = T;`, which the parser has seen as an array with the size of `T`.
    fn alias(&mut self, node: &Declaration, tokens: &Range<usize>) -> Vec<Term> {
        let derived = node.declarators.first().and_then(|only| only.node.declarator.node.derived.first());
        let mut terms = vec![];
        if let Some(DerivedDeclarator::Array(array)) = derived.map(|derived| &derived.node)
            && let ArraySize::VariableExpression(size) = &array.node.size
            && let Expression::SizeOfTy(name) = &size.node
        {
            let ty = self.type_name(&name.node.0);
            terms.push(self.typedef(self.stream.tokens[tokens.start + 1].text.clone(), tokens.start + 1, ty));
        } else {
            self.explain_failure(tokens.start + 2..tokens.end, tokens.start, "it names an unknown type".into());
        }
        let term = terms.pop().filter(|_| self.at_file_scope() || self.is_literal());
        vec![self.placed(term.unwrap_or_else(|| self.opaque_declaration(&[], tokens)), tokens)]
    }

    /// Keeps the clauses of the first `__contract(...)` in `tokens`, unless another declarator comes before it.
    fn prototype_contract(&mut self, function: &Var, params: Vec<Var>, tokens: Range<usize>) {
        let (stream, mut depth, mut clauses, mut is_inside) = (self.stream, 0, vec![], false);
        for at in tokens.clone() {
            match &*stream.tokens[at].text {
                "(" => depth += 1,
                ")" => depth -= 1,
                "," if depth == 0 => break,
                "optitrust_contract" => is_inside = true,
                name if let Some(Binding::Var(clause)) =
                    self.lookup(name).filter(|_| is_inside && stream.is(at + 1, "(")) =>
                {
                    let end = (at + 2..tokens.end).find(|&end| stream.is(end, ")")).unwrap_or(at + 2);
                    let text = (end > at + 2).then(|| self.placed(self.string(&(at + 2..end)), &(at + 2..end)));
                    clauses.push(self.placed(Term::call(Term::var(clause), Vec::from_iter(text)), &(at..end + 1)));
                }
                _ => {}
            }
        }
        let stub = Function { var: function.clone(), params, body: Term::seq(clauses), is_static: false };
        if is_inside {
            self.linker.contracts.entry(function.clone()).or_insert(Term::statement(Kind::Function(stub)));
        }
    }

    fn opaque_declaration(&self, terms: &[Term], tokens: &Range<usize>) -> Term {
        let is_own = |var: &Var| var.is_automatic() || !self.linker.is_linked(var) && !self.at_file_scope();
        let declares: Vec<Var> = terms.iter().flat_map(Term::declared).filter(|var| is_own(var)).cloned().collect();
        let mut opaque = Opaque { form: Form::Declaration, ..self.describe("a declaration", tokens) };
        opaque.mentions.retain(|var| var.is_automatic() || !declares.is_empty());
        opaque.mentions.retain(|var| !declares.contains(var));
        let inert = declares.is_empty() && opaque.mentions.is_empty();
        Term::statement(Kind::Opaque(Opaque { declares, inert, has_labels: opaque.has_labels && !inert, ..opaque }))
    }

    pub(super) fn is_thread_local(&self, name: &str, specifiers: &[Node<DeclarationSpecifier>]) -> bool {
        let can_be_named = self.at_file_scope()
            || has_class(specifiers, StorageClassSpecifier::Static)
            || has_class(specifiers, StorageClassSpecifier::Extern);
        has_class(specifiers, StorageClassSpecifier::ThreadLocal)
            || can_be_named && self.is_in_pragma("omp threadprivate", name)
    }

    pub(super) fn is_in_pragma(&self, kind: &str, name: &str) -> bool {
        self.declaring_pragmas
            .iter()
            .filter_map(|pragma| pragma.strip_prefix(kind))
            .any(|rest| optitrust_ast::has_word(rest, name))
    }

    fn typedef(&mut self, name: Name, token: usize, ty: Type) -> Term {
        if ty.qualifiers.reference {
            self.refuse(token, "it is a name for a reference type");
        }
        if ty.spelling.as_ref().is_some_and(|own| self.file_scope().enumerations.contains(own)) {
            self.scopes[0].enumerations.insert(name.clone());
        }
        let is_variable = ty.lengths().iter().any(|length| !length.free_vars().is_empty()) && !self.is_literal();
        let is_known_to_host =
            |host: &super::Scope| matches!(host.names.get(&name), Some(Binding::Type(it)) if it.same_as(&ty));
        let mut named = match is_variable {
            // Its lengths were fixed when it was declared.
            true => Type::unknown(),
            false if !self.at_file_scope() || self.host.is_none_or(is_known_to_host) => spelled(ty.clone(), &name),
            false => ty.clone(),
        };
        if named.spelling.as_ref() != Some(&name) {
            let lowered = &mut named.qualifiers.alignment.lowered;
            *lowered = lowered.and(Some(Lowering::Placement));
        }
        self.bind_constant_name(token, Binding::Type(named));
        Term::statement(Kind::TypeDef(TypeDef { name, ty }))
    }

    fn local(
        &mut self,
        name: &str,
        token: usize,
        ty: Type,
        specifiers: &[Node<DeclarationSpecifier>],
        all: &Range<usize>,
    ) -> Var {
        let storage = match () {
            () if self.is_thread_local(name, specifiers) => Storage::ThreadLocal,
            () if has_class(specifiers, StorageClassSpecifier::Static) => Storage::Static,
            () => Storage::Local,
        };
        let span = self.span(&(token..token + 1));
        let is_extra =
            |&at: &usize| ["__attribute__", "_Alignas", "alignas"].iter().any(|word| self.stream.is(at, word));
        let extras = all.clone().filter(is_extra).map(|at| self.stream.text(&(at..self.stream.closing(at + 1) + 1)));
        let extras: Vec<String> = extras.collect();
        if let Some(span) = span.as_ref().filter(|_| !extras.is_empty()) {
            self.layout.attributes.insert(span.into(), extras.join(" "));
        }
        Var::new(name, ty, storage, span)
    }

    /// The type with the length that an array's initialiser gives it.
    fn completed(&self, ty: &Type, initialiser: Option<&Node<Initializer>>) -> Type {
        match initialiser.map(|initialiser| &initialiser.node) {
            Some(Initializer::List(items)) => self.counted(ty, items),
            _ => ty.clone(),
        }
    }

    /// The type, with one element for each item if it is an array without a length.
    pub(super) fn counted(&self, ty: &Type, items: &[Node<InitializerListItem>]) -> Type {
        let TypeKind::Array(element, None) = ty.kind() else { return ty.clone() };
        let is_one_element = |item: &Node<InitializerListItem>| {
            let is_braced = matches!(item.node.initializer.node, Initializer::List(_));
            let is_scalar =
                element.is_pointer() || element.is_arithmetic() && !self.first_token(item).text.ends_with('"');
            item.node.designation.is_empty() && (is_braced || is_scalar)
        };
        if !items.iter().all(is_one_element) {
            return ty.clone();
        }
        let mut whole = element.array_of(Term::int(items.len() as i128));
        whole.qualifiers = ty.qualifiers;
        whole
    }

    fn initialiser(&mut self, node: &Node<Initializer>, ty: &Type) -> Term {
        match &node.node {
            Initializer::Expression(value) => self.value(value),
            Initializer::List(items)
                if self.is_cpp()
                    && (ty.is_arithmetic() || ty.is_pointer())
                    && let Some(value) = self.scalar(items, ty) =>
            {
                value
            }
            Initializer::List(items) => {
                let mut tokens = self.tokens(node);
                tokens.start += usize::from(self.stream.is(tokens.start, "="));
                let term =
                    self.aggregate(items, ty).unwrap_or_else(|| self.opaque("an initialiser", &tokens, ty.clone()));
                self.spelled(term, &tokens)
            }
        }
    }

    /// `None` where braces are left out, designators are nested, or a union's later member is set.
    pub(super) fn aggregate(&mut self, items: &[Node<InitializerListItem>], ty: &Type) -> Option<Term> {
        let member_type = |position: usize| match ty.kind() {
            TypeKind::Array(element, _) | TypeKind::Vector(element, _) => Some(element.clone()),
            TypeKind::Record(record) if position == 0 || !record.is_union => {
                Some(record.fields().get(position)?.ty.clone())
            }
            _ => None,
        };
        let (mut members, mut position) = (Vec::<Option<Term>>::new(), 0);
        for item in items {
            position = match item.node.designation.iter().map(|designator| &designator.node).collect::<Vec<_>>()[..] {
                [] => position,
                [Designator::Index(index)] => {
                    self.value(index).constant_value().filter(|it| *it < MAX_DESIGNATED_INDEX)?.try_into().ok()?
                }
                [Designator::Member(name)] => {
                    ty.as_record()?.fields().iter().position(|it| it.name == self.first_token(name).text)?
                }
                _ => return None,
            };
            let member_type = member_type(position)?;
            let mut value = self.initialiser(&item.node.initializer, &member_type);
            let is_compound = member_type.is_array() || member_type.as_record().is_some();
            if self.is_cpp() && items.len() == 1 && ty.as_record().is_some() && value.ty().same_as(ty) {
                return Some(Term::new(Kind::Cast(value), ty.unqualified()));
            }
            if is_compound && !value.ty().same_as(&member_type)
                || ty.is_array() && value.string_literal().is_some() && !member_type.is_pointer()
            {
                value = (items.len() == 1 && value.constant_value() == Some(0)).then(|| zero(&member_type))?;
            }
            members.resize(members.len().max(position + 1), None);
            if members[position].replace(value).is_some() {
                return None;
            }
            position += 1;
        }
        // C++ computes them in order.
        let values = Vec::from_iter(members.iter().flatten().filter(|_| self.is_cpp()));
        let mut acting = values.iter().filter(|value| value.has_effects());
        if acting.any(|first| values.iter().any(|other| !other.is(first) && self.needs_order(first, other))) {
            return None;
        }
        let filled =
            members.into_iter().enumerate().map(|(at, member)| member.or_else(|| Some(zero(&member_type(at)?))));
        Some(Term::new(Kind::Aggregate(filled.collect::<Option<_>>()?), ty.unqualified()))
    }
}

fn zero(ty: &Type) -> Term {
    let is_compound = matches!(ty.kind(), TypeKind::Array(..) | TypeKind::Record(_) | TypeKind::Vector(..));
    if is_compound { Term::new(Kind::Aggregate(vec![]), ty.unqualified()) } else { Term::int(0) }
}
