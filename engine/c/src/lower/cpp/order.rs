//! C++17 orders some operands that C leaves unordered. Terms have C's rules, so where that order may matter the expression is opaque.

use crate::lower::Lowerer;
use optitrust_ast::{Form, Kind, Term, Type, TypeKind, Var};
use std::{mem::discriminant, ops::Range};

/// How many calls deep a function is followed to see that it changes nothing.
const MAX_CALL_DEPTH: usize = 6;

/// Whether the library or `optitrust.h` declares the function.
fn is_predeclared(function: &Var) -> bool {
    function.span().is_none_or(|span| std::path::Path::new(&span.file.name).ends_with("optitrust.h"))
}

/// The library's functions that only compute a value from numbers.
fn is_formula_of_library(function: &Var) -> bool {
    let TypeKind::Function(own) = function.ty().kind() else { return false };
    let name = function.name();
    let takes_reals = own.params.first().is_some_and(|ty| ty.as_float().is_some()) && !name.contains("gamma");
    let is_built_in = ["is", "signbit", "fabs"].iter().any(|stem| name.starts_with(&format!("__builtin_{stem}")));
    let gives_index = ["abs", "labs", "llabs", "ANY"].contains(&name) || name.starts_with("omp_get_");
    is_predeclared(function)
        && own.params.iter().all(Type::is_arithmetic)
        && (takes_reals || is_built_in || gives_index)
}

/// Whether it is a clause of `optitrust.h`, or the failure of an `assert`.
fn is_annotation(function: &Var) -> bool {
    let TypeKind::Function(own) = function.ty().kind() else { return false };
    let only_reads = |ty: &Type| ty.element().is_none_or(|target| target.qualifiers.constant);
    is_predeclared(function)
        && function.name().starts_with("__")
        && own.result.is_void()
        && !own.variadic
        && own.params.iter().all(only_reads)
}

/// The local that a place is, or is a part of.
fn local_of(place: &Term) -> Option<&Var> {
    match place.kind() {
        Kind::Var(var) => Some(var).filter(|var| var.is_automatic() && !var.ty().is_watched()),
        Kind::Field(inner, _) => local_of(inner),
        Kind::Index(inner, _) if inner.ty().is_array() => local_of(inner),
        Kind::Index(lanes, _) if matches!(lanes.ty().kind(), TypeKind::Vector(..)) => {
            lanes.as_read().filter(|var| var.is_automatic())
        }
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
            || is_annotation(function)
            || depth < MAX_CALL_DEPTH && definition.is_some_and(|own| !self.changes_anything(own, depth + 1))
    }

    /// Whether a call of the function may have an effect that its caller sees.
    pub(super) fn changes_anything(&self, function: &Term, depth: usize) -> bool {
        function.descendants().any(|part| {
            changed_place(part).and_then(local_of).is_none() && part.acts(&|callee| self.is_harmless(callee, depth))
        })
    }

    pub(super) fn acts(&self, term: &Term) -> bool {
        term.has_effects_unless(&|callee| self.is_harmless(callee, 0))
    }

    /// Whether code that does not name the variable may reach it.
    fn is_exposed(&self, var: &Var) -> bool {
        let stream = self.stream;
        let is_taken = |at: usize| {
            let previous = (0..at).rfind(|before| !stream.is(*before, "("));
            stream.is(at, var.name()) && previous.is_some_and(|previous| stream.is(previous, "&"))
        };
        !var.is_automatic()
            || has_array(var.ty())
            || self.cpp.referents.contains(var)
            || self.cpp.item.clone().any(is_taken)
    }

    fn may_overlap(&self, a: &Term, b: &Term) -> bool {
        match (local_of(a), local_of(b)) {
            (Some(a), Some(b)) => a == b,
            (Some(var), None) | (None, Some(var)) if !self.is_exposed(var) => false,
            _ => self.stream.dialect.puns_types || !differ_in_type(a, b),
        }
    }

    /// Whether evaluating `first` may change what evaluating `second` gives or does.
    fn may_disturb(&self, first: &Term, second: &Term) -> bool {
        let is_shared = |place: &Term| local_of(place).is_none_or(|var| self.is_exposed(var));
        let sees = |stored: Option<&Term>| {
            second.descendants().any(|part| {
                let used = if let Kind::Get(place) = part.kind() { Some(place) } else { changed_place(part) };
                match (used, stored) {
                    (Some(used), Some(stored)) => self.may_overlap(used, stored),
                    (Some(used), None) => is_shared(used),
                    (None, _) => part.acts(&|callee| self.is_formula(callee)) && stored.is_none_or(is_shared),
                }
            })
        };
        let mut acting = first.descendants().filter(|part| part.acts(&|callee| self.is_harmless(callee, 0)));
        acting.any(|part| sees(changed_place(part)))
    }

    fn is_formula(&self, function: &Var) -> bool {
        is_formula_of_library(function) || self.linker.definitions.get(function).is_some_and(Term::is_formula)
    }

    /// Whether either of two operands that C++ orders may disturb the other.
    pub(in crate::lower) fn needs_order(&self, first: &Term, second: &Term) -> bool {
        self.is_cpp() && (self.may_disturb(first, second) || self.may_disturb(second, first))
    }

    /// The same for an assignment. No step parts a call on its right from a left that it surely changes.
    pub(in crate::lower) fn assignment_needs_order(&self, place: &Term, value: &Term) -> bool {
        let changes_place = || {
            let mut changed = value.descendants().filter_map(changed_place).filter_map(Term::as_var);
            changed.any(|var| place.mentions(var))
        };
        self.is_cpp() && (self.may_disturb(place, value) || changes_place())
    }

    pub(in crate::lower) fn ordered(&self, tokens: &Range<usize>, ty: &Type) -> Term {
        self.opaque_as(Form::LooseExpression, "an expression that may rely on the order of C++", tokens, ty.decayed())
    }
}

pub fn has_array(ty: &Type) -> bool {
    ty.is_array() || ty.as_record().is_some_and(|record| record.fields().iter().any(|field| has_array(&field.ty)))
}

/// Whether two places are numbers or pointers that cannot be one cell.
fn differ_in_type(a: &Term, b: &Term) -> bool {
    let is_in_union =
        |place: &Term| place.descendants().any(|part| part.ty().as_record().is_some_and(|it| it.is_union));
    let class = |place: &Term| {
        let (ty, is_scalar) = (place.ty(), place.ty().is_arithmetic() || place.ty().is_pointer());
        ty.size()
            .filter(|size| is_scalar && *size > 1 && !is_in_union(place))
            .map(|size| (size, discriminant(ty.kind())))
    };
    let are_two_fields = matches!((a.kind(), b.kind()), (Kind::Field(_, a), Kind::Field(_, b)) if a != b);
    class(a).zip(class(b)).is_some_and(|(a, b)| a != b || are_two_fields)
}
