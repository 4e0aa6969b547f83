//! One scope for all namespaces. That is sound since a name with two meanings has none.

use crate::lower::{Binding, Lowerer, Scope};
use optitrust_ast::{Kind, Name, Storage, Term, Type, TypeKind, Var};

const OVERLOADED: &str = "is overloaded";
const IN_TWO_PLACES: &str = "is declared in more than one namespace";

/// Whether two declarations of one name in one namespace declare the same thing.
pub fn is_same_declaration(first: &Type, second: &Type) -> bool {
    let (TypeKind::Function(first), TypeKind::Function(second)) = (first.kind(), second.kind()) else { return true };
    fn is_same_target(a: &Type, b: &Type) -> bool {
        let marks = |ty: &Type| (ty.qualifiers.constant, ty.qualifiers.volatile);
        a.element().zip(b.element()).is_none_or(|(a, b)| marks(a) == marks(b) && is_same_target(a, b))
    }
    let is_same = |(a, b): (&Type, &Type)| {
        a.same_as(b) && a.qualifiers.reference == b.qualifiers.reference && is_same_target(a, b)
    };
    (first.params.len(), first.variadic) == (second.params.len(), second.variadic)
        && first.params.iter().zip(&second.params).all(is_same)
}

impl Lowerer<'_> {
    pub(in crate::lower) fn file_scope(&self) -> &Scope {
        self.outer.unwrap_or(&self.scopes[0])
    }

    pub(in crate::lower) fn global(&self, name: &str) -> Option<&Binding> {
        self.scopes[0].names.get(name).or_else(|| self.outer?.names.get(name))
    }

    /// The namespace of one of the user's global names.
    pub(super) fn home_of(&self, name: &str) -> Option<&Name> {
        self.file_scope().homes.get(name)
    }

    /// What the name at this token means.
    pub(in crate::lower) fn resolve(&self, at: usize) -> Option<&Binding> {
        let token = &self.stream.tokens[at];
        if token.qualifier.is_some() { self.global(&token.text) } else { self.lookup(&token.text) }
    }

    fn is_in_users_item(&self) -> bool {
        self.stream.file_of(self.cpp.item.start).is_some()
    }

    /// Whether a declaration in the current item is a new thing beside the library's of that name.
    pub(in crate::lower) fn hides_library(&self, name: &str) -> bool {
        self.is_cpp() && !self.cpp.home.namespace.is_empty() && self.home_of(name).is_none()
    }

    /// What a name of the file's scope is bound to when it is declared, or `None` to leave it as it is.
    pub(in crate::lower) fn cpp_binding(&mut self, name: &Name, binding: Binding) -> Option<Binding> {
        let (known, is_users) = (self.global(name).cloned(), self.is_in_users_item());
        let clash = self.stream.cpp.clashes.get(name).cloned();
        if let Some(clause) = clash.or(if let Some(Binding::Beyond(own)) = &known { Some(own.clone()) } else { None }) {
            self.refuse(self.token_of(name), format!("it {clause}"));
            self.cpp.survey.clashes.entry(name.clone()).or_insert(clause.clone());
            return Some(Binding::Beyond(clause));
        }
        let is_function = |it: &Binding| matches!(it, Binding::Var(var) if var.storage() == Storage::Function);
        let is_same = match (&known, &binding) {
            (Some(Binding::Type(old)), Binding::Type(new)) => old.same_as(new),
            (Some(Binding::Var(old) | Binding::Constant(old, _)), Binding::Var(new) | Binding::Constant(new, _)) => {
                old == new
            }
            _ => false,
        };
        let home = self.cpp.home.namespace.clone();
        let clash = match self.home_of(name) {
            _ if known.is_none() => None,
            // Another name for the same type changes nothing, wherever it is.
            _ if is_same && matches!(binding, Binding::Type(_)) => return None,
            Some(old) => (!is_same || *old != home).then_some(IN_TWO_PLACES),
            None if is_same || !is_users => return Some(binding),
            // The library's functions are known by their names.
            None => is_function(&binding).then_some(OVERLOADED),
        };
        self.cpp.survey.clashes.extend(clash.map(|clause| (name.clone(), clause.into())));
        if is_users {
            let scope = &mut self.scopes[0];
            scope.hiding.extend(known.filter(|_| !scope.homes.contains_key(name)).map(|_| name.clone()));
            scope.homes.insert(name.clone(), home);
        }
        Some(binding)
    }

    fn token_of(&self, name: &str) -> usize {
        self.cpp.item.clone().find(|at| self.stream.is(*at, name)).unwrap_or(self.cpp.item.start)
    }

    pub(super) fn bind_beyond(&mut self, name: Name, clause: Name) {
        let is_known = !matches!(self.global(&name), None | Some(Binding::Beyond(_)));
        if is_known && !self.introduced.contains(&name) {
            let is_function = matches!(self.global(&name), Some(Binding::Var(it)) if it.storage() == Storage::Function);
            let clash = if is_function { OVERLOADED.into() } else { clause.clone() };
            self.cpp.survey.clashes.insert(name.clone(), clash);
        }
        self.introduced.push(name.clone());
        let clause = self.stream.cpp.clashes.get(&name).cloned().unwrap_or(clause);
        self.scopes[0].homes.insert(name.clone(), self.cpp.home.namespace.clone());
        self.scopes[0].names.insert(name, Binding::Beyond(clause));
    }

    /// Notes a second function of a name.
    pub(in crate::lower) fn check_redeclaration(&mut self, known: &Var, ty: &Type) {
        // `is_same_declaration` cannot tell an enumeration from `int`, but a function has one body.
        let has_second_body =
            self.stream.is(self.cpp.item.end.wrapping_sub(1), "}") && self.linker.definitions.contains_key(known);
        let is_enumeration = |ty: &Type| {
            let named = std::iter::successors(Some(ty), |ty| ty.element()).filter_map(|ty| ty.spelling.as_ref());
            named.into_iter().any(|name| self.file_scope().enumerations.contains(name))
        };
        let enumerations = |ty: &Type| match ty.kind() {
            TypeKind::Function(signature) => signature.params.iter().map(is_enumeration).collect(),
            _ => vec![],
        };
        let differs = !is_same_declaration(known.ty(), ty) || enumerations(known.ty()) != enumerations(ty);
        let is_users = self.is_in_users_item() || self.home_of(known.name()).is_some();
        if self.is_cpp() && is_users && (differs || has_second_body) {
            let is_elsewhere = self.home_of(known.name()).is_some_and(|home| *home != self.cpp.home.namespace);
            let clause = if is_elsewhere { IN_TWO_PLACES } else { OVERLOADED };
            self.cpp.survey.clashes.insert(known.name().into(), clause.into());
        }
    }

    /// Notes a structure that has the tag of another. A mere use of the tag `declares` nothing.
    pub(in crate::lower) fn check_tag(&mut self, tag: &Name, is_redefined: bool, declares: bool) {
        let is_elsewhere = self.home_of(tag).map_or("", |home| home) != &*self.cpp.home.namespace;
        if self.is_in_users_item() && (is_redefined || declares && is_elsewhere) {
            self.cpp.survey.clashes.insert(tag.clone(), IN_TWO_PLACES.into());
        }
    }

    /// After `using std::min`, that name may hide the user's own.
    pub(in crate::lower) fn note_using(&mut self, keyword: usize) {
        let named = &self.stream.tokens[keyword + 1];
        if named.is_in_std() && self.home_of(&named.text).is_some() {
            self.cpp.survey.clashes.insert(named.text.clone(), OVERLOADED.into());
        }
    }

    /// The term of a name, where it is not that of C.
    pub(in crate::lower) fn cpp_name(&mut self, at: usize) -> Option<Term> {
        let token = &self.stream.tokens[at];
        if let Some(reason) = self.why_beyond(at).or_else(|| self.why_unclear(at)) {
            self.refuse(at, reason);
            return Some(self.opaque("a name beyond the tool", &(at..at + 1), Type::unknown()));
        }
        match self.resolve(at) {
            Some(Binding::Var(var)) if var.is_reference() => Some(Term::var(var).dereference()),
            Some(Binding::Constant(var, _)) => Some(Term::var(var)),
            None if token.is("__null") => Some(Term::int(0).cast(&Type::void().pointer_to())),
            _ => None,
        }
    }

    /// The user's name may not be the one in view, if the library has it too.
    pub(in crate::lower) fn why_unclear(&self, at: usize) -> Option<String> {
        let (token, scope) = (&self.stream.tokens[at], self.file_scope());
        let home = self.home_of(&token.text).filter(|_| self.stream.file_of(at).is_some())?;
        let is_shared = scope.hiding.contains(&token.text) || self.stream.cpp.library_names.contains(&token.text);
        let is_clear = match token.qualifier {
            Some(_) => token.scopes().next().is_some() || home.is_empty(),
            None => {
                self.cpp.home.namespace.starts_with(&**home)
                    || self.scopes[1..].iter().any(|scope| scope.names.contains_key(&token.text))
            }
        };
        (is_shared && !is_clear).then(|| format!("it uses `{}`, which the library declares too", token.text))
    }

    /// The value of a global integer constant, which serves as an enumerator does.
    pub(in crate::lower) fn folded(&self, place: &Term) -> Option<Term> {
        let var = place.as_var().filter(|var| !var.is_automatic())?;
        let Some(Binding::Constant(own, value)) = self.global(var.name()) else { return None };
        (own == var).then(|| Term::new(Kind::Int(*value), var.ty().unqualified()))
    }

    /// Notes the names of the current function that may mean something else, or nothing, in another function.
    pub(in crate::lower) fn note_placed_names(&mut self) {
        for at in self.cpp.item.clone() {
            let name = &self.stream.tokens[at].text;
            let is_placed = match self.home_of(name) {
                Some(home) => !home.is_empty() || self.stream.cpp.library_names.contains(name),
                None => {
                    matches!(self.global(name), Some(Binding::Var(_))) || self.stream.cpp.library_names.contains(name)
                }
            };
            if let Some(span) = is_placed.then(|| self.span(&(at..at + 1))).flatten() {
                self.layout.placed_names.insert((&span).into(), ());
            }
            if self.stream.is(at, "using") {
                self.note_using(at);
            }
        }
    }
}
