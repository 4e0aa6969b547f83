//! Vectors for the inner loops that look for an extreme, and that no lanes round them have taken.

use super::progress::Progress;
use crate::{prepare::Prepared, sketch::Rewriting};
use optitrust_ast::{NodeId, Term};
use optitrust_steps::{
    SearchReport, basic::loops::reduce_by_blocks::SHORTEST, combined::loop_normalize::searches_in_order,
};

pub fn add(progress: &mut Progress, nest: NodeId) {
    let program = progress.session.program().clone();
    let Some(nest) = program.term(nest).ok().filter(|nest| nest.as_loop().is_some()) else { return };
    for term in nest.descendants().skip(1).filter(|part| searches_in_order(&program, part)) {
        let is_free = program.ancestors(term.id()).is_ok_and(|around| !around.iter().any(Term::has_lanes));
        let is_long = |own: std::sync::Arc<Prepared>| {
            own.profile(&progress.settings.sizes).trips.first().is_some_and(|trips| trips.count >= SHORTEST as f64)
        };
        if is_free && Prepared::of_loops(&progress.session, term.id()).is_ok_and(is_long) {
            progress.follow(term.id(), &[Rewriting::Normalize.into()], &SearchReport::default());
        }
    }
}
