//! How many cache lines some statements touch within a tile.

use super::{Context, Estimator, LINE_BYTES, profile::Reference};
use crate::plan::Plan;
use optitrust_rules::loops::{Axis, Block};

/// What starting a run of lines costs beyond the lines: the prefetcher has to find it, and it is seldom aligned.
const LINES_PER_RUN: f64 = 1.0;
/// Offsets that differ by more cells than this are in different rows.
const SHORTEST_ROW: f64 = 32.0;

/// References to one array that move together.
struct Group<'a> {
    first: &'a Reference,
    /// Each axis that moves them, with its stride and its iterations in the tile.
    moves: Vec<(Axis, f64, f64)>,
    offsets: Vec<f64>,
}

impl Estimator<'_> {
    /// Without a tile, over the whole ranges.
    pub(super) fn lines(
        &self,
        statements: &[usize],
        tile: &Option<Block>,
        context: &Context,
        counts: &dyn Fn(&Reference) -> bool,
    ) -> f64 {
        let mut groups: Vec<Group> = vec![];
        for &statement in statements {
            for reference in self.profile.work[statement].references.iter().filter(|reference| counts(reference)) {
                let home = reference.is_private.then(|| self.home(reference));
                let levels = self.layout.space.statements[statement].iter().zip(&reference.strides);
                let moves = levels.filter(|(_, stride)| **stride > 0.0).map(|(level, &stride)| {
                    let spans = [tile.as_ref(), home.as_ref().and_then(Option::as_ref)]
                        .into_iter()
                        .flatten()
                        .map(|block| block.span(level.axis) as f64);
                    (level.axis, stride, spans.fold(self.profile.trips[level.source].count, f64::min))
                });
                let mut moves: Vec<_> = moves.filter(|&(.., iterations)| iterations > 1.0).collect();
                moves.sort_by(|a, b| a.1.total_cmp(&b.1));
                let is_alike = |group: &&mut Group| {
                    group.first.base == reference.base
                        && group.moves.iter().map(|own| (own.0, own.1)).eq(moves.iter().map(|own| (own.0, own.1)))
                };
                match groups.iter_mut().find(is_alike) {
                    _ if reference.is_scalar && moves.is_empty() => {}
                    Some(group) => group.offsets.push(reference.offset),
                    None => groups.push(Group { first: reference, moves, offsets: vec![reference.offset] }),
                }
            }
        }
        groups.iter_mut().map(|group| group.lines(self.is_packed(group.first, context))).sum()
    }

    pub(super) fn is_packed(&self, reference: &Reference, context: &Context) -> bool {
        reference.is_private || self.stage_depth(reference, context).is_some()
    }

    /// The tile for which a private variable is kept: that of the innermost loop round all its uses.
    pub(super) fn home(&self, reference: &Reference) -> Option<Block> {
        let uses = |statement: &usize| {
            self.profile.work[*statement].references.iter().any(|other| other.base == reference.base)
        };
        let (mut plans, mut home) = (self.layout.plans, None);
        loop {
            let mut users = plans.iter().filter(|plan| plan.statements().iter().any(uses));
            let (Some(Plan::Loop(planned)), None) = (users.next(), users.next()) else { return home };
            (plans, home) = (&planned.body, Some(planned.block.with_span(planned.axis, planned.stride)));
        }
    }
}

impl Group<'_> {
    fn lines(&mut self, is_packed: bool) -> f64 {
        let cells_per_line = LINE_BYTES / self.first.cell_bytes;
        if is_packed {
            return self.moves.iter().map(|&(.., iterations)| iterations).product::<f64>() / cells_per_line;
        }
        // Rows that a stencil reads side by side count as one more loop.
        self.offsets.sort_by(f64::total_cmp);
        let gaps: Vec<f64> =
            self.offsets.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > SHORTEST_ROW).collect();
        let rows = gaps.iter().copied().reduce(f64::min).map(|gap| (gap, gaps.len() as f64 + 1.0));
        let mut moves: Vec<(f64, f64)> =
            self.moves.iter().map(|&(_, stride, iterations)| (stride, iterations)).chain(rows).collect();
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));

        // Strides and lengths; a move that lands within a dimension lengthens it.
        let mut dimensions = vec![(1.0, 1.0)];
        for (stride, iterations) in moves {
            let is_first = dimensions.len() == 1;
            match dimensions.last_mut() {
                Some((unit, length)) if stride <= *unit * *length * 1.05 || (is_first && stride < cells_per_line) => {
                    *length += stride / *unit * (iterations - 1.0);
                }
                _ => dimensions.push((stride, iterations)),
            }
        }
        let runs: f64 = dimensions[1..].iter().map(|dimension| dimension.1).product();
        runs * (dimensions[0].1 / cells_per_line + LINES_PER_RUN)
    }
}
