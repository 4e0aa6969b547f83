//! Whether code has an effect, judged by its syntax. Every test for one starts from [`Term::acts`].

use crate::{Kind, Term, Type, Var};

/// Says whether a function's result depends only on its arguments, and that it does nothing else.
pub type IsPure<'a> = &'a dyn Fn(&Var) -> bool;

impl Type {
    /// Whether others may see each access: the type, or a part of it, is `volatile` or atomic.
    pub fn is_watched(&self) -> bool {
        let cell = self.cell();
        cell.qualifiers.volatile
            || cell.qualifiers.atomic
            || cell.as_record().is_some_and(|record| record.fields().iter().any(|field| field.ty.is_watched()))
    }
}

impl Term {
    /// Whether this very node stores, makes an access that others may see, or runs code that might.
    pub fn acts(&self, is_pure: IsPure) -> bool {
        match self.kind() {
            Kind::Set { .. } | Kind::Increment { .. } => true,
            Kind::Get(place) => place.ty().is_watched(),
            Kind::Let(var, _) => var.ty().is_watched(),
            Kind::For(header) => !header.declares,
            Kind::Call(callee, _) => !callee.as_var().is_some_and(is_pure),
            Kind::Opaque(opaque) => !opaque.inert,
            _ => false,
        }
    }

    /// Whether running the term more often, less often or later, with no store in between, might be noticed.
    pub fn has_effects_unless(&self, is_pure: IsPure) -> bool {
        self.descendants().any(|part| part.acts(is_pure))
    }

    /// [`Self::has_effects_unless`], with no function known to be pure.
    pub fn has_effects(&self) -> bool {
        self.has_effects_unless(&|_| false)
    }
}
