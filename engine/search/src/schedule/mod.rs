//! Unguided extraction: the cheapest loops for one body of a nest.
//!
//! The e-graph is saturated round the body, and `routes` reads its nodes. `beam` builds schedules from the innermost
//! loop outwards, since the cost of a loop depends most on what is inside it, and `judge` completes and prices each.

mod beam;
mod guide;
mod judge;
mod routes;

pub use guide::{holding, pattern_of};
pub use judge::MOST_COPIES;

use crate::{
    Settings,
    cost::Workload,
    model::unaligned,
    prepare::Prepared,
    sketch::{Item, Words},
};
use judge::Judge;
use optitrust_rules::loops::Axis;
use optitrust_steps::Growth;

/// A loop that takes `stride` of the source's iterations at a time, and covers `span` of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Level {
    axis: Axis,
    stride: u64,
    span: u64,
    words: Words,
}

#[derive(Clone)]
struct Schedule {
    /// From the outermost.
    levels: Vec<Level>,
    /// Each stream that is copied, after the number of loops round the copy.
    stages: Vec<(usize, usize)>,
    /// On one core.
    cycles: f64,
    /// The loop that gains most from threads, and the cycles then.
    shared: Option<(usize, f64)>,
    /// What the search minimises: a mean of the two, and a little for each loop and copy.
    score: f64,
}

/// Statements that share their innermost loop.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub prepared: &'a Prepared,
    pub statements: &'a [usize],
    /// No other statement of that loop is to stay with them.
    pub is_alone: bool,
    /// The depth of a loop that has been skewed, and that is to move out of the one round it.
    pub skewed: Option<usize>,
}

/// A schedule, as the guides that lead to it.
#[derive(Clone)]
pub struct Candidate {
    pub serial: Vec<Item>,
    pub parallel: Option<Vec<Item>>,
    pub cycles: f64,
    pub shared_cycles: f64,
    pub score: f64,
    /// It has the source's loops, in their order.
    pub is_plain: bool,
}

pub struct Extraction {
    /// From the best.
    pub candidates: Vec<Candidate>,
    /// The body's cycles on one core as it is.
    pub as_written: f64,
    pub growth: Growth,
}

pub fn extract(body: &Body, settings: &Settings) -> Option<Extraction> {
    let space = unaligned(&body.prepared.model);
    let workload = Workload::new(body.prepared.profile(&settings.sizes), &space, settings.cpu);
    let mut judge = Judge::new(body, &space, workload)?;
    let candidate = |judge: &Judge, schedule: Schedule| {
        Some(Candidate {
            serial: judge.guide(&schedule, None)?,
            parallel: schedule.shared.and_then(|(level, _)| judge.guide(&schedule, Some(level))),
            cycles: schedule.cycles,
            shared_cycles: schedule.shared.map_or(schedule.cycles, |shared| shared.1),
            score: schedule.score,
            is_plain: schedule.levels.iter().map(|level| level.axis).eq(judge.axes.iter().copied()),
        })
    };
    let candidates = beam::search(&mut judge).into_iter().filter_map(|schedule| candidate(&judge, schedule)).collect();
    Some(Extraction { candidates, as_written: judge.as_written, growth: judge.routes.growth() })
}
