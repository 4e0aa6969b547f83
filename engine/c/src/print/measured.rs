//! The terms do not show the operands of `sizeof` and `typeof`, so a step may take one out of its variable's scope.

use super::reuse::{is_within, same_type};
use crate::{Unit, layout::Key};
use optitrust_ast::{Term, Var};

/// The variables whose names no longer mean their types at some place of `item` that measures them.
pub fn out_of_reach(unit: &Unit, item: &Term) -> Vec<Var> {
    let mut lost = vec![];
    if !unit.layout.measured.is_empty() {
        visit(unit, item, &mut vec![], &mut lost);
    }
    lost
}

fn visit<'t>(unit: &Unit, term: &'t Term, scope: &mut Vec<&'t Var>, lost: &mut Vec<Var>) {
    if let Some(span) = term.span() {
        let is_outer = |var: &&Var| !var.span().is_some_and(|own| is_within(own, span));
        let is_lost = |var: &&Var| match scope.iter().rfind(|local| local.name() == var.name()) {
            Some(local) => !same_type(local.ty(), var.ty()),
            None => var.is_automatic(),
        };
        let measured = unit.layout.measured.range(Key::inside(span)).map(|(_, var)| var);
        lost.extend(measured.filter(is_outer).filter(is_lost).cloned());
    }
    scope.extend(term.declared());
    let outer = scope.len();
    term.children().into_iter().for_each(|part| visit(unit, part, scope, lost));
    let is_local_to_term = term.as_loop().is_some() || term.as_function().is_some();
    scope.truncate(outer - if is_local_to_term { term.declared().len() } else { 0 });
}
