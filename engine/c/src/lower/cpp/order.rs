//! C++17 orders some operands that C leaves unordered. Terms have C's rules, so that order must not matter.

use crate::lower::Lowerer;
use optitrust_ast::{Kind, Term, Var};

/// How many calls deep a function is followed to see that it changes nothing.
const MAX_CALL_DEPTH: usize = 6;

/// The library's functions that only compute a value from numbers.
fn is_formula_of_library(function: &Var) -> bool {
    let optitrust_ast::TypeKind::Function(own) = function.ty().kind() else { return false };
    let name = function.name();
    let takes_reals = own.params.first().is_some_and(|ty| ty.as_float().is_some()) && !name.contains("gamma");
    let is_built_in = ["is", "signbit", "fabs"].iter().any(|stem| name.starts_with(&format!("__builtin_{stem}")));
    function.span().is_none()
        && own.params.iter().all(|ty| ty.is_arithmetic())
        && (takes_reals || is_built_in || ["abs", "labs", "llabs"].contains(&name))
}

/// The variable that an assignment changes, if it is a local or a part of one.
fn changed_local(place: &Term) -> Option<&Var> {
    match place.kind() {
        Kind::Var(var) => Some(var).filter(|var| var.is_automatic() && !var.ty().is_watched()),
        Kind::Field(inner, _) => changed_local(inner),
        Kind::Index(inner, _) if inner.ty().is_array() => changed_local(inner),
        _ => None,
    }
}

fn changed_place(term: &Term) -> Option<&Term> {
    if let Kind::Set { place, .. } | Kind::Increment { place, .. } = term.kind() { Some(place) } else { None }
}

impl Lowerer<'_> {
    fn is_harmless(&self, function: &Var, depth: usize) -> bool {
        let definition = self.linker.definitions.get(function).filter(|_| !self.linker.weak.contains(function));
        is_formula_of_library(function)
            || depth < MAX_CALL_DEPTH && definition.is_some_and(|own| !self.changes_anything(own, depth + 1))
    }

    /// Whether a call of the function may have an effect that its caller sees.
    pub(super) fn changes_anything(&self, function: &Term, depth: usize) -> bool {
        function.descendants().any(|part| {
            changed_place(part).and_then(changed_local).is_none()
                && part.acts(&|callee| self.is_harmless(callee, depth))
        })
    }

    pub(super) fn acts(&self, term: &Term) -> bool {
        term.has_effects_unless(&|callee| self.is_harmless(callee, 0))
    }

    /// Whether evaluating `first` may change what evaluating `second` gives or does.
    fn may_disturb(&self, first: &Term, second: &Term) -> bool {
        let stream = self.stream;
        // A variable that no `&` or call has in sight is changed only by name.
        let is_exposed = |var: &Var| {
            let is_taken = |at: usize| stream.is(at, var.name()) && stream.is(at.wrapping_sub(1), "&");
            let is_bound = self.cpp.referents.contains(var);
            !var.is_automatic()
                || var.ty().element().is_none() && var.ty().as_int().is_none()
                || is_bound
                || self.cpp.item.clone().any(is_taken)
        };
        let sees_memory = || {
            second.descendants().any(|part| match part.kind() {
                Kind::Get(place) => place.as_var().is_none_or(is_exposed),
                _ => part.acts(&|_| false),
            })
        };
        let reads_through_pointers = || {
            second.descendants().any(|part| match part.kind() {
                Kind::Get(place) => place.as_var().is_none_or(Var::is_reference),
                kind => matches!(kind, Kind::Call(..) | Kind::Opaque(_)),
            })
        };
        let acting = first.descendants().filter(|part| part.acts(&|callee| self.is_harmless(callee, 0)));
        acting.into_iter().any(|part| match changed_place(part).and_then(Term::as_var) {
            Some(var) => second.mentions(var) || is_exposed(var) && reads_through_pointers(),
            None => sees_memory(),
        })
    }

    /// Refuses two operands of which either may disturb the other.
    pub(in crate::lower) fn check_order(&mut self, operator: usize, first: &Term, second: &Term) {
        if self.is_cpp() && (self.may_disturb(first, second) || self.may_disturb(second, first)) {
            self.refuse(operator, "it may rely on the order in which C++ evaluates these operands");
        }
    }

    /// [`Self::check_order`] for an assignment. No step parts a call on its right from a left that it may change.
    pub(in crate::lower) fn check_assignment(&mut self, operator: usize, place: &Term, value: &Term) {
        let changes_place = || {
            let mut changed = value.descendants().filter_map(changed_place).filter_map(Term::as_var);
            changed.any(|var| place.mentions(var))
        };
        if self.is_cpp() && (self.may_disturb(place, value) || changes_place()) {
            self.refuse(operator, "it may rely on the order in which C++ evaluates the sides of this assignment");
        }
    }
}
