//! Values that are the same in every iteration of a loop, by their syntax alone.

use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{Kind, Term, Var};
use std::collections::BTreeSet;

/// What the code of one iteration leaves alone.
pub struct Steady<'a> {
    variables: &'a Variables,
    assigned: BTreeSet<Var>,
    declared: BTreeSet<Var>,
}

impl<'a> Steady<'a> {
    /// `index` is what the loop's header changes, if `code` does not hold that.
    pub fn throughout(code: &[Term], index: Option<&Var>, variables: &'a Variables) -> Self {
        let declared = code.iter().flat_map(Term::descendants).flat_map(Term::bound).chain(index).cloned().collect();
        Self { variables, assigned: Writes::of(code).vars, declared }
    }

    /// Whether the value is the same wherever the function computes it, since it reads only locals that nothing assigns.
    pub fn is_fixed(value: &Term, variables: &Variables) -> bool {
        Steady { variables, assigned: variables.writes.vars.clone(), declared: BTreeSet::new() }
            .holds(value, &|_| false)
    }

    /// Whether the value has no effect, and reads only local variables from outside the code, which it does not assign.
    pub fn holds(&self, value: &Term, is_pure: &dyn Fn(&Var) -> bool) -> bool {
        let is_kept = |var: &Var| self.variables.is_register(var) && !self.assigned.contains(var);
        value.descendants().all(|part| match part.kind() {
            Kind::Var(var) => !self.declared.contains(var),
            Kind::Get(place) => place.as_var().is_some_and(is_kept),
            _ => !part.acts(is_pure),
        })
    }
}
