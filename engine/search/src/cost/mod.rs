//! Estimates the cycles that a plan takes. The estimate ranks alternatives; it predicts no time.
//!
//! A nest costs the larger of its time in the core and the time that its data take through the caches, plus a share of
//! the smaller. Copies that stages make come on top.

mod cpu;
mod footprint;
mod instructions;
mod profile;

pub use cpu::Cpu;
pub use profile::{Profile, Sizes};

use crate::{
    plan::{Plan, PlannedLoop, all_parts, unfolded},
    realise::Layout,
    sketch::Form,
};
use optitrust_rules::loops::{Block, Oracle};
use profile::Reference;

const LINE_BYTES: f64 = 64.0;
/// Cycles to bring a line into the first, second and third level from the one beyond.
const CYCLES_PER_LINE: [f64; 3] = [2.0, 4.0, 10.0];
/// Data stay in a cache while they fill no more than this share of it.
const USABLE_SHARE: f64 = 0.6;
/// The share of the lesser of core and memory time that the greater does not hide.
const EXPOSED: f64 = 0.25;
const LOOP_ENTRY_CYCLES: f64 = 4.0;
const FORK_CYCLES: f64 = 4000.0;

pub struct Estimator<'a> {
    pub layout: Layout<'a>,
    pub profile: &'a Profile,
    pub oracle: &'a dyn Oracle,
    pub cpu: Cpu,
}

/// Of one run of some code.
#[derive(Clone, Copy, Default)]
struct Cost {
    core: f64,
    /// Cycles that nothing hides.
    exposed: f64,
    /// Lines brought into each level.
    lines: [f64; 3],
}

impl Cost {
    fn plus(self, other: Self) -> Self {
        let lines = std::array::from_fn(|level| self.lines[level] + other.lines[level]);
        Self { core: self.core + other.core, exposed: self.exposed + other.exposed, lines }
    }

    fn times(self, factor: f64) -> Self {
        Self { core: self.core * factor, exposed: self.exposed * factor, lines: self.lines.map(|lines| lines * factor) }
    }

    fn cycles(self) -> f64 {
        let memory: f64 = self.lines.iter().zip(CYCLES_PER_LINE).map(|(lines, cycles)| lines * cycles).sum();
        self.exposed + self.core.max(memory) + EXPOSED * self.core.min(memory)
    }
}

/// What is round the code being estimated.
#[derive(Clone, Default)]
struct Context<'a> {
    loops: Vec<&'a PlannedLoop>,
    /// The stages, each with the number of loops round it.
    stages: Vec<(&'a Form, usize)>,
}

impl<'a> Estimator<'a> {
    pub fn cycles(&self) -> f64 {
        let plans = unfolded(self.layout.plans, self.layout.model, self.layout.space);
        let estimator = Estimator { layout: Layout { plans: &plans, ..self.layout }, ..*self };
        estimator.region(&plans)
    }

    fn region(&self, plans: &'a [Plan]) -> f64 {
        self.parts(plans, &Context::default()).into_iter().map(Cost::cycles).sum()
    }

    fn parts(&self, plans: &'a [Plan], context: &Context<'a>) -> Vec<Cost> {
        let mut context = context.clone();
        let mut costs = vec![];
        for (position, plan) in plans.iter().enumerate() {
            match plan {
                Plan::Loop(planned) => costs.push(self.nest(planned, &context)),
                Plan::Statement { branches, .. } if has_loops(plan) => {
                    costs.push(Cost {
                        exposed: branches.iter().map(|branch| self.region(branch)).sum(),
                        ..Cost::default()
                    });
                }
                &Plan::Statement { statement, .. } => {
                    let lines = self.lines(&[statement], &self.block_of(&context), &context, &|_| true);
                    costs.push(Cost { core: self.core_cycles(statement, &context), exposed: 0.0, lines: [lines; 3] });
                }
                Plan::Stage { item } => {
                    let stage = &self.layout.items[*item].form;
                    costs.push(self.copying(stage, &plans[position..], &context));
                    context.stages.push((stage, context.loops.len()));
                }
                Plan::Open(_) => {}
            }
        }
        costs
    }

    /// The tile that one iteration of the innermost loop runs.
    fn block_of(&self, context: &Context) -> Option<Block> {
        context.loops.last().map(|planned| planned.block.with_span(planned.axis, planned.stride))
    }

    /// How many iterations of the source's loop the planned one covers, and its own iterations with a short last one
    /// counted as a part.
    fn trips(&self, planned: &PlannedLoop) -> (f64, f64) {
        let covered = self.profile.trips[planned.first_source(self.layout.space)]
            .count
            .min(planned.block.span(planned.axis) as f64);
        (covered, (covered / planned.stride as f64).max(1.0))
    }

    /// The iterations that the loop takes time for: a short last tile costs the core more than its share.
    fn rounded_trips(&self, planned: &PlannedLoop) -> f64 {
        let (source, (covered, trips)) =
            (self.profile.trips[planned.first_source(self.layout.space)], self.trips(planned));
        if source.is_exact || covered < source.count || planned.stride == 1 { trips.ceil() } else { trips + 0.5 }
    }

    fn nest(&self, planned: &'a PlannedLoop, outer: &Context<'a>) -> Cost {
        let mut inner = outer.clone();
        inner.loops.push(planned);
        let body = self.parts(&planned.body, &inner).into_iter().fold(Cost::default(), Cost::plus);
        let (trips, rounded) = (self.trips(planned).1, self.rounded_trips(planned));
        let mut cost = Cost { exposed: body.exposed * rounded, ..body.times(trips) };

        let statements = planned.block.statements();
        let each = self.lines(statements, &self.block_of(&inner), outer, &|_| true) * LINE_BYTES;
        let all = self.lines(statements, &Some(planned.block.clone()), outer, &|_| true);
        for (lines, capacity) in cost.lines.iter_mut().zip(self.cpu.caches) {
            let evicted = ((each / capacity as f64 - USABLE_SHARE) / (1.0 - USABLE_SHARE)).clamp(0.0, 1.0);
            *lines = evicted * *lines + (1.0 - evicted) * all.min(*lines);
        }

        if !self.is_flattened(planned) {
            cost.exposed += LOOP_ENTRY_CYCLES;
        }
        if planned.stride > 1 && self.is_register_tile(planned) {
            cost.core *= rounded / trips;
        }
        if planned.words.parallel && !outer.loops.iter().any(|outer| outer.words.parallel) {
            let cores = self.cpu.cores as f64;
            let is_exact =
                rounded.fract() == 0.0 && self.profile.trips[planned.first_source(self.layout.space)].is_exact;
            let busiest =
                if is_exact { (rounded / cores).ceil() } else { (trips / cores + 0.5 * (1.0 - 1.0 / cores)).max(1.0) };
            cost = cost.times((busiest / trips).min(1.0));
            cost.exposed += FORK_CYCLES;
        }
        cost
    }

    /// Whether the loop's tiles are unrolled or vectorised, so that a short one is no faster than a full one.
    fn is_register_tile(&self, planned: &PlannedLoop) -> bool {
        all_parts(&planned.body).any(|part| {
            matches!(part, Plan::Loop(inner) if inner.axis == planned.axis && inner.block.span(inner.axis) == planned.stride && self.is_flattened(inner))
        })
    }

    fn is_covered(&self, stage: &Form, reference: &Reference) -> bool {
        let Form::Stage { var: name, along, .. } = stage else { return false };
        reference.vars.iter().any(|var| self.layout.model.names.means(name, var))
            && along.iter().all(|index| reference.location.moves_with(index))
    }

    /// The number of loops round the innermost stage of the reference's array.
    fn stage_depth(&self, reference: &Reference, context: &Context) -> Option<usize> {
        context.stages.iter().rfind(|(stage, _)| self.is_covered(stage, reference)).map(|&(_, depth)| depth)
    }

    /// Whether the innermost of the loops that move the reference takes longer steps than one cell.
    fn is_transposed(&self, statement: usize, reference: &Reference, plans: &[Plan]) -> bool {
        let strides = all_parts(plans).filter_map(|part| match part {
            Plan::Loop(planned) if planned.block.statements().contains(&statement) => {
                Some(reference.strides[self.layout.space.depth(statement, planned.axis)?])
            }
            _ => None,
        });
        strides.filter(|stride| *stride > 0.0).last().is_some_and(|stride| stride > 1.0)
    }

    /// The copy in, and the copy back of what is written.
    fn copying(&self, stage: &'a Form, rest: &[Plan], context: &Context<'a>) -> Cost {
        let statements: Vec<usize> = rest.iter().flat_map(Plan::statements).copied().collect();
        let (block, is_staged) = (self.block_of(context), |reference: &Reference| self.is_covered(stage, reference));
        let source = self.lines(&statements, &block, context, &is_staged);
        let mut packed = context.clone();
        packed.stages.push((stage, context.loops.len()));
        let copy = self.lines(&statements, &block, &packed, &is_staged);
        let references = statements.iter().flat_map(|&statement| &self.profile.work[statement].references);
        let passes = if references.filter(|reference| is_staged(reference)).any(|reference| reference.writes) {
            2.0
        } else {
            1.0
        };
        let is_parallel = rest.iter().any(|plan| matches!(plan, Plan::Loop(planned) if planned.words.parallel));
        let beyond =
            |level: usize| if copy * LINE_BYTES > USABLE_SHARE * self.cpu.caches[level] as f64 { copy } else { 0.0 };
        // A copy that transposes moves one cell at a time.
        let bytes_moved = statements.iter().flat_map(|&statement| {
            let references = self.profile.work[statement].references.iter().filter(|reference| is_staged(reference));
            references
                .filter(move |reference| self.is_transposed(statement, reference, rest))
                .map(|reference| reference.cell_bytes)
        });
        let moves = passes * copy * LINE_BYTES / bytes_moved.fold(self.cpu.vector_bytes as f64, f64::min);
        let cost = Cost {
            core: 0.0,
            exposed: 2.0 * (moves + source) + LOOP_ENTRY_CYCLES,
            lines: std::array::from_fn(|level| source + beyond(level)),
        };
        cost.times(if is_parallel { 1.0 / self.cpu.cores as f64 } else { 1.0 })
    }
}

fn has_loops(plan: &Plan) -> bool {
    all_parts(std::slice::from_ref(plan)).any(|part| matches!(part, Plan::Loop(_)))
}
