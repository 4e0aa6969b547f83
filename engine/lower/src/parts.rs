//! Splits the changes of a function into parts that may each have a guard of their own.
//!
//! Any mix of old and new parts may then run, so each step must have changed one part only, and be right whatever
//! version of the others surrounds it.

use optitrust_analysis::Assumption;
use optitrust_ast::{NodeId, Term};
use optitrust_kernel::{
    Assumed, Change, Program,
    site::{self, Site},
};
use std::{collections::BTreeSet, sync::Arc};

/// The steps that never rely on how other code computes its results.
const SELF_CONTAINED: [&str; 12] = [
    "Loop.",
    "Omp.",
    "Marks.",
    "Function.inline",
    "Variable.localize",
    "Matrix.stage",
    "Matrix.stack_copy",
    "Matrix.local_name",
    "Matrix.store_in",
    "Reduce.by_blocks",
    "Flow.to_select",
    "Variable.inline",
];

/// The changed statements between two that no step touched.
pub struct Part {
    /// Where the new statements are, and how many the old ones were.
    pub site: Site,
    pub old: Vec<Term>,
    /// The assumptions of the steps on this part.
    pub assumptions: Arc<Vec<Assumed>>,
}

/// The parts, from the last to the first, if there are several.
pub fn split(program: &Program, old: &Term, new: &Term) -> Option<Vec<Part>> {
    let site = site::sites(old, new).swap_remove(0);
    let block = old.at(&site.block).id();
    let statements = |root: &Term| Some(root.at(&root.path_to(block)?).statements().to_vec());
    let is_kept = |statement: &&Term| site.changed(new).iter().any(|other| site::is_unchanged(statement, other));
    let kept: Vec<NodeId> = site.old(old).iter().filter(is_kept).map(Term::id).collect();
    let pieces = |all: Vec<Term>| {
        let is_in_order = all.iter().map(Term::id).filter(|id| kept.contains(id)).eq(kept.iter().copied());
        is_in_order
            .then(|| all.split(|statement| kept.contains(&statement.id())).map(<[Term]>::to_vec).collect::<Vec<_>>())
    };
    let is_same = |a: &[Term], b: &[Term]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| site::is_unchanged(a, b));

    let is_shared = |assumed: &&Assumed| {
        assumed.function == new.id() && matches!(*assumed.assumption, Assumption::Size(..) | Assumption::Pays(_))
    };
    let shared = program.assumptions().iter().filter(is_shared).cloned();
    let mut assumptions = vec![Vec::from_iter(shared); kept.len() + 1];
    let (mut after, mut assumed) = (program.root(), program.assumptions().len());
    for Change { step, before, assumed_before, .. } in program.changes() {
        let own = program.assumptions()[*assumed_before..assumed].iter().filter(|one| one.function == new.id());
        let (earlier, later) = (pieces(statements(before)?)?, pieces(statements(after)?)?);
        let changed: Vec<usize> = (0..=kept.len()).filter(|at| !is_same(&earlier[*at], &later[*at])).collect();
        match changed[..] {
            [only] if SELF_CONTAINED.iter().any(|name| step.starts_with(name)) => {
                assumptions[only].extend(own.cloned())
            }
            [] if step == "Flow.only_when" => {}
            _ if own.count() == 0 && (changed.is_empty() || step.starts_with("Cleanup.")) => {}
            _ => return None,
        }
        (after, assumed) = (before, *assumed_before);
    }

    let (earlier, later) = (pieces(statements(old)?)?, pieces(statements(new)?)?);
    let (mut parts, mut start) = (vec![], 0);
    for ((old_piece, new_piece), assumptions) in earlier.into_iter().zip(later).zip(assumptions) {
        let end = start + new_piece.len();
        if !is_same(&old_piece, &new_piece) {
            let declared = |piece: &[Term]| piece.iter().flat_map(Term::declared).cloned().collect::<BTreeSet<_>>();
            let own = &declared(&old_piece) ^ &declared(&new_piece);
            let rest = [&old.at(&site.block).statements(), &new.at(&site.block).statements()];
            let is_inside = |statement: &Term| old_piece.iter().chain(&new_piece).any(|inner| inner.is(statement));
            if rest
                .into_iter()
                .flat_map(|all| all.iter())
                .any(|other| !is_inside(other) && !other.free_vars().is_disjoint(&own))
            {
                return None;
            }
            let site = Site { block: site.block.clone(), start, old_end: start + old_piece.len(), new_end: end };
            parts.insert(0, Part { site, old: old_piece, assumptions: assumptions.into() });
        }
        start = end + 1;
    }
    (parts.len() > 1).then_some(parts)
}
