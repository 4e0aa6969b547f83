//! The guides that only name a step.

use crate::sketch::Rewriting;
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_steps::{
    Session,
    basic::loops::loop_unswitch::steady_branches,
    combined::{
        loop_normalize::normalize, loop_split_borders::split_all, loop_unswitch_all::unswitch_all,
        struct_to_planes::to_planes,
    },
};

pub fn apply(session: &mut Session, place: NodeId, rewriting: &Rewriting) -> Result<()> {
    match rewriting {
        Rewriting::Normalize => normalize(session, place),
        Rewriting::Borders => split_all(session, place),
        Rewriting::Unswitch => {
            let has_test = |nest: &Term| !steady_branches(nest).is_empty();
            let nests = nests_at(session, place, &has_test, "has a test that stays the same throughout")?;
            nests.into_iter().try_for_each(|nest| unswitch_all(session, nest))
        }
        Rewriting::Planes(arrays) => arrays.iter().try_for_each(|array| {
            let uses_it = |nest: &Term| nest.free_vars().iter().any(|var| var.name() == &**array);
            let nests = nests_at(session, place, &uses_it, &format!("uses `{array}`"))?;
            nests.into_iter().try_for_each(|nest| to_planes(session, nest, array))
        }),
    }
}

/// The wanted loops among the place itself, or else its statements.
fn nests_at(session: &Session, place: NodeId, is_wanted: &dyn Fn(&Term) -> bool, wish: &str) -> Result<Vec<NodeId>> {
    let term = session.program().term(place)?;
    let statements = term.as_function().map_or(&term, |function| &function.body).statements();
    let nests =
        Vec::from_iter(statements.iter().filter(|own| own.loop_body().is_some() && is_wanted(own)).map(Term::id));
    match nests.is_empty() {
        true => Err(Diagnostic::refused(format!("no loop {wish}")).at(&term, "in this code")),
        false => Ok(nests),
    }
}
