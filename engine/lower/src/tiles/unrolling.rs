//! Copies of the body for the loops flagged `unroll` whose counts are constant.

use super::{expand_statements, index, is_flagged, silent_copy};
use optitrust_analysis::Region;
use optitrust_ast::{Directive, Jump, Kind, NodeId, Term};
use optitrust_kernel::{Program, copying::unbraced};
use optitrust_legality::bounds;
use std::collections::BTreeMap;

/// A copy loop that no vector fits is unrolled up to this count.
const SHORT_COPY: i128 = 16;

/// The number of iterations of each flagged loop that has a fixed one.
pub fn counts(region: &Region, block: &Term) -> BTreeMap<NodeId, i128> {
    let count = |term: &Term| region.known_range(term)?.fixed_iterations();
    let loops = block.descendants().filter(|term| is_flagged(term) && region.level(term).is_some());
    loops.filter_map(|term| Some((term.id(), count(term)?))).collect()
}

pub fn unroll(program: &Program, block: &Term, counts: &BTreeMap<NodeId, i128>) -> Term {
    expand_statements(block, &mut |term| {
        let header = term.as_loop()?;
        let Some(&count) = counts.get(&term.id()) else {
            let rolled = term
                .with_loop(|header| header.mode.unroll = false)
                .with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]));
            return header.mode.unroll.then(|| vec![rolled]);
        };
        let is_short_copy = term.span().is_none()
            && count <= SHORT_COPY
            && program.options().vector_bytes > 0
            && matches!(header.body.statements(), [only] if only.span().is_none() && matches!(only.kind(), Kind::Set { .. }));
        if header.mode.parallel.is_some() || !(header.mode.unroll || is_short_copy) {
            return None;
        }
        let jumps = header.body.may_leave_by(&[Jump::Continue]);
        let start = index::repeatable_start(header).filter(|_| !jumps && index::is_replaceable(header));
        let (Some(start), Some(step)) = (start, header.step.constant_value()) else {
            let hinted = term.with_notes(|notes| *notes = Default::default());
            let hinted = hinted.with_directives(vec![Directive::plain(&format!("GCC unroll {count}"))]);
            return (!header.mode.simd && term.directives().is_empty()).then(|| vec![hinted]);
        };
        let body = header.body.with_notes(|notes| notes.after.clear());
        let copies = (0..count).flat_map(|number| {
            let copy = if number == 0 { body.duplicate() } else { silent_copy(&body) };
            unbraced(&index::with_index(&copy, &header.index, &bounds::plus(start.clone(), number * step)))
        });
        Some(copies.collect())
    })
}
