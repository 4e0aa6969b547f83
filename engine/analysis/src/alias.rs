//! Whether two different bases may be the same memory.

use crate::{Access, Base, Selector, Variables, contracts::Owner};
use optitrust_ast::{Storage, Type, TypeKind, Var};
use std::collections::BTreeSet;

/// The facts about one function that tell bases apart.
pub(crate) struct Aliases {
    pub variables: Variables,
    /// The `restrict` pointers whose blocks hold the whole region.
    pub restricted: BTreeSet<Var>,
    /// The blocks that the function's contract lists.
    pub separate: BTreeSet<Owner>,
    /// The allocations that the contract checker follows.
    pub fresh: BTreeSet<Base>,
    /// The globals that nothing changes while the function runs.
    pub settings: BTreeSet<Var>,
    pub puns_types: bool,
}

impl Aliases {
    /// Whether C's rules, or the way the pointers were made, keep the bases apart whenever one of them is written.
    pub fn are_apart(&self, a: &Base, b: &Base) -> bool {
        self.excludes(a, b) || self.excludes(b, a) || self.are_separate(a, b)
    }

    /// Whether the build forbids that the two accesses meet in a cell which keeps its type.
    pub fn differ_in_type(&self, a: &Access, b: &Access) -> bool {
        let shares = |selector: &Selector| matches!(selector, Selector::Field { shares: true, .. });
        !self.puns_types && types_differ(&a.ty, &b.ty) && !a.location.path.iter().chain(&b.location.path).any(shares)
    }

    fn are_separate(&self, a: &Base, b: &Base) -> bool {
        let listed = |base| Owner::of(base).filter(|owner| self.separate.contains(owner));
        let is_older = |base| self.fresh.contains(base) || Owner::of(base).is_some();
        !self.separate.is_empty() && listed(a).zip(listed(b)).is_some_and(|(x, y)| x != y)
            || a != b && (self.fresh.contains(a) && is_older(b) || self.fresh.contains(b) && is_older(a))
    }

    /// Whether the pointer is a setting's value, which is older than any allocation of the function.
    fn is_from_setting(&self, base: &Base) -> bool {
        let Base::Pointer { value, .. } = base else { return false };
        matches!(value.meaning(), crate::Meaning::Load(crate::Location { base: Base::Object { var, .. }, .. }) if self.settings.contains(var))
    }

    fn excludes(&self, a: &Base, b: &Base) -> bool {
        let variables = &self.variables;
        let is_exclusive = |pointer: &Var| self.restricted.contains(pointer) || variables.is_allocated(pointer);
        match (a, b) {
            (Base::World, Base::Object { .. } | Base::Pointer { .. }) => true,
            (Base::Object { var, .. }, _)
                if variables.is_private(var) || var.ty().cell().qualifiers.constant || self.settings.contains(var) =>
            {
                a.var() != b.var() || matches!(b, Base::Pointer { .. })
            }
            (Base::Object { var: x, .. }, Base::Object { var: y, .. }) => x != y,
            (Base::Object { var, .. }, Base::Pointer { origin: Some(pointer), .. }) => {
                is_exclusive(pointer) || var.is_automatic() && pointer.storage() == Storage::Param
            }
            (Base::Pointer { origin: Some(x), .. }, Base::Pointer { origin, .. }) if is_exclusive(x) => match origin {
                Some(y) if x == y => false,
                Some(y) if y.storage() == Storage::Param || is_exclusive(y) => true,
                _ => variables.is_uncopied(x) || variables.is_allocated(x) && self.is_from_setting(b),
            },
            (Base::Pointer { origin: Some(x), .. }, Base::Everything) => {
                variables.is_allocated(x) && variables.is_uncopied(x)
            }
            _ => false,
        }
    }
}

/// Whether C forbids reading one of the types from a cell that holds the other.
pub(crate) fn types_differ(a: &Type, b: &Type) -> bool {
    let class = |ty: &Type| match ty.kind() {
        TypeKind::Int(int) if int.bits > 8 => Some((0, int.bits)),
        TypeKind::Float(float) => Some((1, *float as u8)),
        TypeKind::Pointer(_) => Some((2, 0)),
        _ => None,
    };
    class(a).zip(class(b)).is_some_and(|(a, b)| a != b)
}

impl Access {
    /// Allocated cells change type when they are written, so `float` and `double` arrays may well share memory, as in
    /// a conversion in place. Variables, fields and pointers are not reused so.
    pub(crate) fn keeps_its_type(&self) -> bool {
        matches!(self.location.base, Base::Object { .. })
            || self.ty.is_pointer()
            || self.location.path.iter().any(|selector| matches!(selector, Selector::Field { .. }))
    }
}
