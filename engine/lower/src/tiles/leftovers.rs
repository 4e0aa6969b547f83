//! Removes the versions and the loops that no call reaches, and the loops over one tile.

use super::{expand_statements, index};
use optitrust_analysis::{Region, defined};
use optitrust_ast::{Kind, Loop, LoopMode, Term};
use optitrust_kernel::copying::unbraced;

pub fn remove(region: &Region, block: &Term) -> Term {
    let is_dead = |branch: &Term| {
        let first = branch.statements().first().filter(|first| region.contains(first));
        first.is_some_and(|first| defined((*region.point(first).context).clone(), []).is_impossible())
    };
    let versions = block.descendants().filter(|term| term.span().is_none() && matches!(term.kind(), Kind::If(..)));
    let taken =
        |term: &Term| [(1, 2), (2, 1)].into_iter().find(|(dead, _)| is_dead(term.child(*dead))).map(|own| own.1);
    let taken = std::collections::BTreeMap::from_iter(versions.filter_map(|term| Some((term.id(), taken(term)?))));
    let is_idle = |term: &Term, header: &Loop| {
        let is_ours = header.declares && header.stop.span().is_none() && term.directives().is_empty();
        let is_empty = || header.body.statements().is_empty() || is_dead(&header.body);
        is_ours && !term.has_labels() && term.children()[..3].iter().all(|part| !part.has_effects()) && is_empty()
    };
    expand_statements(block, &mut |term| match term.kind() {
        Kind::If(test, ..) if !test.has_effects() && !term.has_labels() && term.directives().is_empty() => {
            Some(unbraced(term.child(*taken.get(&term.id())?)))
        }
        Kind::For(header) if is_idle(term, header) => Some(vec![]),
        Kind::For(header) if header.by > 1 && header.mode == LoopMode::default() && term.directives().is_empty() => {
            let is_once =
                header.stop.constant_value().is_some() && region.known_range(term)?.fixed_iterations() == Some(1);
            let is_plain = is_once && index::is_replaceable(header) && header.body.first_jump_out().is_none();
            let start = index::repeatable_start(header).filter(|_| is_plain)?;
            Some(unbraced(&index::with_index(&header.body, &header.index, &start)))
        }
        _ => None,
    })
}
