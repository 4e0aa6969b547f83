//! The rewrites, and their guards.
//!
//! A block in the source's order is always right, so each rule starts from there and puts one construct outermost.
//! That checks a reordering as a whole, however many loops it crosses, and never passes through a wrong order.

use super::{Axis, Block, Space, WHOLE};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Fewer statements than this are not worth sharing among threads.
const STATEMENTS_PER_JOB: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Runs the block as a loop that takes `stride` iterations of `axis` at a time. It is a split if the stride is
    /// more than one, an interchange if other loops were outside, and a fusion if several loops were along the axis.
    Lead { axis: Axis, stride: u64 },
    /// Runs these statements, then the others. It is a fission if they shared a loop.
    Sequence { first: Vec<usize> },
    /// Of a loop whose bound moves with a tiled index, sets apart the iterations that the whole tile runs. They come
    /// first if that bound ends the loop, and last if it starts it. All else keeps the source's order.
    Rectangle { axis: Axis, tile: Axis },
}

/// What a rule does to the source's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub splits: bool,
    /// The loops that the leading one moves out of.
    pub crossed: usize,
    /// The loops that are fused into another.
    pub fused: usize,
    /// The loops that are cut in two over their whole range, and within a tile.
    pub cut_whole: usize,
    pub cut_in_tile: usize,
    /// Statements pass one another.
    pub commutes: bool,
    pub sets_apart: bool,
}

/// Whether an instance of `earlier` conflicts with an instance of `later` that the source runs after it.
///
/// Loops are given as pairs of depths, among the loops of `earlier` and of `later`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub earlier: usize,
    pub later: usize,
    /// Only instances in the same iteration of these loops count.
    pub together: Vec<(usize, usize)>,
    pub direction: Direction,
    pub rectangles: Vec<Rectangle>,
}

/// One of the two instances is within its loop's bounds also for the other's value of a tiled index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rectangle {
    pub is_of_later: bool,
    /// Among that instance's loops.
    pub depth: usize,
    pub tile: (usize, usize),
}

/// A bound of a loop that moves with the index of an outer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slant {
    /// The depth of the outer loop.
    pub outer: usize,
    pub ends_loop: bool,
    /// An earlier step has made the outer loop run over one tile.
    pub is_in_tile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Any,
    /// The later instance is in an earlier iteration of this loop.
    Backward(usize, usize),
    /// The two are in different iterations of this loop, and not parts of a reduction that it could share out.
    Across(usize, usize),
}

/// Answers from the statements' resource usage. A doubt counts as a conflict.
pub trait Oracle: Sync {
    fn conflicts(&self, question: &Question) -> bool;

    /// A quick test: `false` if the answer to every question about these two statements is no.
    fn may_conflict(&self, _earlier: usize, _later: usize) -> bool {
        true
    }

    /// Whether the statement's loop at `depth` has bounds that let it be split, moved or fused.
    fn is_regular(&self, statement: usize, depth: usize) -> bool;

    fn slants(&self, _statement: usize, _depth: usize) -> Vec<Slant> {
        vec![]
    }
}

impl Rule {
    /// What the rule would do to the block; `None` if it does not apply.
    pub fn change(&self, space: &Space, block: &Block) -> Option<Change> {
        match self {
            &Self::Lead { axis, stride } => {
                let span = block.span(axis);
                if stride >= span || (span != WHOLE && !span.is_multiple_of(stride)) {
                    return None;
                }
                let (mut leading, mut crossed) = (BTreeSet::new(), BTreeSet::new());
                for &statement in block.statements() {
                    leading.insert(space.statements[statement][space.depth(statement, axis)?].source);
                    let outside = space.remaining(block, statement).take_while(|level| level.axis != axis);
                    crossed.extend(outside.map(|level| level.source));
                }
                Some(Change {
                    splits: stride > 1,
                    crossed: crossed.len(),
                    fused: leading.len() - 1,
                    ..Change::default()
                })
            }
            Self::Sequence { first } => {
                let second = others(block, first);
                let loops = |statements: &[usize]| -> BTreeSet<_> {
                    let levels = statements.iter().flat_map(|&statement| space.remaining(block, statement));
                    levels.map(|level| (level.source, block.span(level.axis) == WHOLE)).collect()
                };
                let cut = &loops(first) & &loops(&second);
                let cut_whole = cut.iter().filter(|(_, is_whole)| *is_whole).count();
                let commutes = first.iter().max()? > second.first()?;
                Some(Change { cut_whole, cut_in_tile: cut.len() - cut_whole, commutes, ..Change::default() })
            }
            &Self::Rectangle { axis, tile } => {
                let is_new = block.span(axis) == WHOLE && block.rectangles().iter().all(|own| own.0 != axis);
                (is_new && space.common_axes(block).contains(&tile))
                    .then_some(Change { sets_apart: true, ..Change::default() })
            }
        }
    }

    /// The guard: whether the rule, which makes this change, keeps every dependence.
    pub fn is_legal(&self, change: Change, space: &Space, block: &Block, oracle: &dyn Oracle) -> bool {
        match self {
            _ if change == Change::default() => true,
            &Self::Lead { axis, .. } => {
                let is_regular = |&statement: &usize| {
                    space.depth(statement, axis).is_some_and(|depth| oracle.is_regular(statement, depth))
                };
                let keeps_order = change.crossed == 0 && change.fused == 0;
                block.statements().iter().all(is_regular)
                    && (keeps_order || !space.carries(block, axis, Direction::Backward, oracle))
            }
            Self::Sequence { first } => !others(block, first).into_iter().any(|earlier| {
                first.iter().any(|&later| space.conflicts(block, earlier, later, Direction::Any, oracle))
            }),
            &Self::Rectangle { axis, tile } => space.along(block, axis).statements().iter().all(|&own| {
                let Some((depth, slant)) = space.slant_in_tile(block, own, axis, oracle) else { return false };
                let is_passed = |&other: &usize| {
                    let (earlier, later) = if slant.ends_loop { (other, own) } else { (own, other) };
                    let along = space.depth(earlier, axis).zip(space.depth(later, axis));
                    let direction = along.map_or(Direction::Any, |(first, second)| Direction::Backward(first, second));
                    let mut question = space.question(block, earlier, later, direction);
                    let tile = space.depth(earlier, tile).zip(space.depth(later, tile));
                    question.rectangles.extend(tile.map(|tile| Rectangle {
                        is_of_later: slant.ends_loop,
                        depth,
                        tile,
                    }));
                    !(oracle.may_conflict(earlier, later) && oracle.conflicts(&question))
                };
                space.statements[own][slant.outer].axis == tile
                    && oracle.is_regular(own, depth)
                    && block.statements().iter().all(is_passed)
            }),
        }
    }
}

pub(super) fn others(block: &Block, statements: &[usize]) -> Vec<usize> {
    let taken: BTreeSet<_> = statements.iter().collect();
    block.statements().iter().filter(|statement| !taken.contains(statement)).copied().collect()
}

impl Space {
    /// Whether the block's iterations along `axis` can run at the same time.
    pub fn is_parallel(&self, block: &Block, axis: Axis, oracle: &dyn Oracle) -> bool {
        !self.carries(block, axis, Direction::Across, oracle)
    }

    /// The depth of the statement's loop along `axis` and its bound that moves within the block, if that is the only one
    /// and moves with a tiled index.
    pub fn slant_in_tile(
        &self,
        block: &Block,
        statement: usize,
        axis: Axis,
        oracle: &dyn Oracle,
    ) -> Option<(usize, Slant)> {
        let depth = self.depth(statement, axis)?;
        let span = |slant: &Slant| block.span(self.statements[statement][slant.outer].axis);
        let moving = Vec::from_iter(oracle.slants(statement, depth).into_iter().filter(|slant| span(slant) > 1));
        let [slant] = moving[..] else { return None };
        (slant.is_in_tile || span(&slant) != WHOLE).then_some((depth, slant))
    }

    fn carries(
        &self,
        block: &Block,
        axis: Axis,
        direction: fn(usize, usize) -> Direction,
        oracle: &dyn Oracle,
    ) -> bool {
        let along: Vec<_> = block
            .statements()
            .iter()
            .filter_map(|&statement| Some((statement, self.depth(statement, axis)?)))
            .collect();
        along.par_iter().with_min_len(STATEMENTS_PER_JOB).any(|&(earlier, first)| {
            along.iter().any(|&(later, second)| self.conflicts(block, earlier, later, direction(first, second), oracle))
        })
    }

    fn conflicts(
        &self,
        block: &Block,
        earlier: usize,
        later: usize,
        direction: Direction,
        oracle: &dyn Oracle,
    ) -> bool {
        oracle.may_conflict(earlier, later) && oracle.conflicts(&self.question(block, earlier, later, direction))
    }

    /// Instances in one tile may be any distance apart, so that the answer holds for every tile size.
    pub fn question(&self, block: &Block, earlier: usize, later: usize, direction: Direction) -> Question {
        let fixed = self.statements[earlier].iter().enumerate().filter(|(_, level)| block.span(level.axis) == 1);
        let together = fixed.filter_map(|(depth, level)| Some((depth, self.depth(later, level.axis)?))).collect();
        let rectangles = block.rectangles().iter().filter(|own| block.span(own.1) > 1).flat_map(|&(cut, tile)| {
            [(false, earlier), (true, later)].into_iter().filter_map(move |(is_of_later, statement)| {
                let tile = (self.depth(earlier, tile)?, self.depth(later, tile)?);
                Some(Rectangle { is_of_later, depth: self.depth(statement, cut)?, tile })
            })
        });
        Question { earlier, later, together, direction, rectangles: rectangles.collect() }
    }
}
