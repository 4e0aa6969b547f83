//! `skew`: the smallest multiples of the enclosing indices that make every dependence point forward along a loop.

use super::Prepared;
use crate::{
    model::distance,
    plan::{Plan, PlannedLoop},
};
use optitrust_analysis::Pair;
use optitrust_ast::{NodeId, Result};
use optitrust_rules::loops::{Axis, Block, Direction, Space};
use optitrust_steps::{Call, Session};
use std::collections::BTreeMap;

/// The largest sum of factors, and the largest shift between two loops, that are tried.
const MOST_SLOPE: i128 = 8;
const MOST_SHIFT: i128 = 16;
const MOST_OUTER_LOOPS: usize = 4;

/// What to add to one loop's index.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skew {
    /// The loop is found from a statement inside it, by the number of loops round it.
    statement: NodeId,
    depth: usize,
    /// Enclosing loops, by their depths.
    factors: Vec<(usize, i128)>,
    shift: i128,
}

impl Skew {
    pub(super) fn apply(&self, session: &mut Session) -> Result<()> {
        for &(outer, factor) in &self.factors {
            let loops = session.program().loops_around(self.statement)?;
            let outer = loops[outer].as_loop().map(|header| header.index.name().to_owned());
            session.call(
                Call::new("Loop.skew").arg(loops[self.depth].id()).named("outer", outer).named("factor", factor),
            )?;
        }
        if self.shift != 0 {
            let target = session.program().loops_around(self.statement)?[self.depth].id();
            session.call(Call::new("Loop.shift").arg(self.shift).arg(target))?;
        }
        Ok(())
    }
}

impl Prepared {
    /// The skews that let the planned loop be where it is; `None` if there are none.
    pub fn skews_for(&self, planned: &PlannedLoop, space: &Space) -> Option<Vec<Skew>> {
        let statements = planned.block.statements();
        let encloses_all = |axis: &Axis| {
            statements.iter().all(|&statement| space.depth(statement, *axis) < space.depth(statement, planned.axis))
        };
        let outer: Vec<Axis> = space.common_axes(&planned.block).into_iter().filter(encloses_all).collect();
        let outer = &outer[outer.len().saturating_sub(MOST_OUTER_LOOPS)..];
        let (factors, shifts) = slopes(outer.len(), MOST_SLOPE).into_iter().find_map(|factors| {
            let factors: Vec<_> = outer.iter().copied().zip(factors).filter(|&(_, factor)| factor > 0).collect();
            self.shifts(planned, space, &factors).map(|shifts| (factors, shifts))
        })?;
        // An iteration that lags a whole step behind the one before it is independent of that. Threads need this, and
        // so do unrolled rows, to overlap their chains.
        let is_parallel = |block: &Block, axis| space.is_parallel(block, axis, &self.dependences);
        let mut factors = factors;
        if let Some(Plan::Loop(inner)) = planned.body.iter().find(|plan| matches!(plan, Plan::Loop(_)))
            && outer.contains(&inner.axis)
            && (inner.words.parallel
                || inner.words.unroll && !is_parallel(&planned.block.with_span(inner.axis, 1), planned.axis))
            && !is_parallel(&planned.block, inner.axis)
        {
            let least = factors.iter().find(|own| own.0 == inner.axis).map_or(0, |own| own.1);
            factors.retain(|own| own.0 != inner.axis);
            factors.push((inner.axis, least + i128::from(planned.stride)));
        }
        let skews = shifts.into_iter().map(|(source, shift)| {
            let number = *statements.iter().find(|&&statement| planned.source(space, statement) == source)?;
            let statement = &self.model.statements[number];
            let outside = self.session.program().loops_around(statement.term.id()).ok()?.len() - statement.loops.len();
            let depth = space.depth(number, planned.axis)?;
            let sign =
                |depth: usize| self.model.header(statement.loops[depth]).step.constant_value().map_or(1, i128::signum);
            let factors = factors.iter().map(|&(axis, factor)| {
                space.depth(number, axis).map(|outer| (outside + outer, factor * sign(outer) * sign(depth)))
            });
            Some(Skew {
                statement: statement.term.id(),
                depth: outside + depth,
                factors: factors.collect::<Option<_>>()?,
                shift: shift * sign(depth),
            })
        });
        skews.collect()
    }

    /// For each source loop along the axis, the least delay with which no dependence points backward.
    fn shifts(&self, planned: &PlannedLoop, space: &Space, factors: &[(Axis, i128)]) -> Option<BTreeMap<usize, i128>> {
        let statements = planned.block.statements();
        let mut delays = vec![];
        for (&earlier, &later) in
            statements.iter().flat_map(|earlier| statements.iter().map(move |later| (earlier, later)))
        {
            let question = space.question(&planned.block, earlier, later, Direction::Any);
            let along = |pair: &Pair, axis| {
                distance(
                    pair,
                    space.depth(earlier, axis).unwrap_or_default(),
                    space.depth(later, axis).unwrap_or_default(),
                )
            };
            let is_too_little = |&delay: &i128| {
                let backward = |pair: &Pair| {
                    factors
                        .iter()
                        .fold(along(pair, planned.axis), |sum, &(axis, factor)| sum + along(pair, axis) * factor)
                        .below(-delay)
                };
                self.dependences.conflict_when(&question, &backward)
            };
            let (from, to) = (planned.source(space, earlier), planned.source(space, later));
            let candidates = if from == to { vec![0] } else { Vec::from_iter(-MOST_SHIFT..=MOST_SHIFT) };
            delays.push((from, to, *candidates.get(candidates.partition_point(is_too_little))?));
        }
        // Longest paths; a cycle that keeps growing means that the slope is too low.
        let mut shifts: BTreeMap<usize, i128> = delays.iter().map(|&(from, ..)| (from, 0)).collect();
        for _ in 0..=shifts.len() {
            let before = shifts.clone();
            for &(from, to, delay) in &delays {
                shifts.insert(to, shifts[&to].max(shifts[&from] + delay));
            }
            if shifts == before {
                return Some(shifts);
            }
        }
        None
    }
}

/// The factors for so many loops that add up to at most `most`. A factor for an inner loop bends the tiles more, and
/// brings in that loop's own skew, so those that spare the inner loops come first.
fn slopes(count: usize, most: i128) -> Vec<Vec<i128>> {
    if count == 0 {
        return vec![vec![]];
    }
    let with_last = |last| slopes(count - 1, most - last).into_iter().map(move |outer| [outer, vec![last]].concat());
    (0..=most).flat_map(with_last).collect()
}
