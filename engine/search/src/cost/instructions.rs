//! The time that a statement takes in the core, from the instructions of its register tile: the unrolled and vectorised
//! loops just round it.

use super::{Context, Estimator, profile::Reference};
use crate::plan::{Plan, PlannedLoop};
use optitrust_rules::loops::WHOLE;

/// Per cycle.
const OPERATIONS: f64 = 2.0;
const LOADS: f64 = 2.0;
const STORES: f64 = 1.0;
const INSTRUCTIONS: f64 = 4.0;
/// Cycles until the result of an operation can be used, in a register and through memory.
const LATENCY: f64 = 4.0;
const FORWARDING: f64 = 9.0;
/// The share of the other units' time that the busiest one does not hide.
const CONTENTION: f64 = 0.1;
/// How well a compiler vectorises a loop unasked, compared with being asked.
const UNASKED: f64 = 0.6;
/// Instructions that a loop's body may have before decoding limits it.
const DECODED: f64 = 1500.0;
/// One register for the operand that streams through, and one without which compilers start to spill.
const SPARE_REGISTERS: f64 = 2.0;

/// One loop of a register tile, with its depth among the statement's loops in the source.
struct Flat {
    depth: usize,
    /// Copies of the body; for a vectorised loop, vectors.
    copies: f64,
    lanes: f64,
}

#[derive(Default)]
struct Tally {
    loads: f64,
    stores: f64,
    /// Registers that hold sums for as long as the loop round the tile runs.
    accumulators: f64,
    /// Registers that hold operands from one copy of the tile's outermost loop to the next.
    held: f64,
    /// Cycles of the longest chain of updates to one cell.
    chain: f64,
}

impl Estimator<'_> {
    /// Whether the loop leaves no branch in the code.
    pub(super) fn is_flattened(&self, planned: &PlannedLoop) -> bool {
        let is_fixed = planned.block.span(planned.axis) != WHOLE
            || self.profile.trips[planned.first_source(self.layout.space)].is_exact;
        planned.words.unroll || (planned.words.simd && is_fixed && self.trips(planned).0 <= 256.0)
    }

    /// For one instance of the statement.
    pub(super) fn core_cycles(&self, statement: usize, context: &Context) -> f64 {
        let work = &self.profile.work[statement];
        let depth_of = |planned: &PlannedLoop| self.layout.space.depth(statement, planned.axis).unwrap_or_default();
        let widest = work.references.iter().map(|reference| reference.cell_bytes).fold(1.0, f64::max);
        let most_lanes = (self.cpu.vector_bytes as f64 / widest).max(1.0);

        let rolled = context.loops.iter().rposition(|planned| !self.is_flattened(planned));
        let flattened = &context.loops[rolled.map_or(0, |position| position + 1)..];
        let mut instances: f64 = flattened.iter().map(|planned| self.trips(planned).1).product();
        let mut tile: Vec<Flat> = vec![];
        for planned in flattened {
            let lanes = if planned.words.simd { most_lanes } else { 1.0 };
            // What does not fill a vector takes narrower ones.
            let trips = self.trips(planned).1;
            tile.push(Flat {
                depth: depth_of(planned),
                copies: (trips / lanes).floor() + f64::from(((trips % lanes) as u32).count_ones()),
                lanes,
            });
        }
        let mut around = rolled.map(|position| (position, depth_of(context.loops[position])));
        if let Some(planned) =
            rolled.map(|position| context.loops[position]).filter(|_| tile.iter().all(|flat| flat.lanes == 1.0))
        {
            let quality = if planned.words.simd {
                1.0
            } else if self.vectorises_unasked(planned, statement, context) {
                UNASKED
            } else {
                0.0
            };
            let trips = self.trips(planned).1;
            let lanes = (trips / (trips / most_lanes + 0.5) * quality).max(1.0);
            if lanes > 1.0 {
                tile.push(Flat { depth: depth_of(planned), copies: 1.0, lanes });
                instances *= lanes;
                around = around.filter(|_| planned.words.simd);
            }
        }

        let copies: f64 = tile.iter().map(|flat| flat.copies).product();
        let mut tally = Tally::default();
        work.references
            .iter()
            .for_each(|reference| self.count(statement, reference, &tile, around, context, &mut tally));
        // A cell that the last iteration wrote has to pass through the whole statement.
        let waits = |written: &Reference| {
            let step = around.map_or(0.0, |(_, depth)| written.strides[depth]);
            let is_neighbour = |read: &Reference| {
                read.base == written.base
                    && read.strides == written.strides
                    && (read.offset - written.offset).abs() == step
            };
            written.writes && step > 0.0 && work.references.iter().any(is_neighbour)
        };
        if work.references.iter().any(waits) {
            tally.chain = tally.chain.max(FORWARDING + LATENCY * work.operations / 2.0);
        }
        let excess = (tally.accumulators + tally.held + SPARE_REGISTERS - self.cpu.registers as f64).max(0.0);
        let spilled = if excess > 0.0 {
            (excess + 0.5 * tally.accumulators) * copies / tally.accumulators.max(copies / 2.0).max(1.0)
        } else {
            0.0
        };
        let (operations, loads, stores) = (work.operations * copies, tally.loads + spilled, tally.stores + spilled);
        let instructions = operations + loads + stores + 2.0;
        let units = [
            operations / OPERATIONS,
            loads / LOADS,
            stores / STORES,
            instructions / INSTRUCTIONS * (instructions / DECODED).max(1.0),
            tally.chain,
        ];
        let busiest = units.into_iter().fold(0.0, f64::max);
        (busiest + CONTENTION * (units.iter().sum::<f64>() - busiest)) / instances
    }

    /// `around` is the position and depth of the loop that repeats the tile.
    fn count(
        &self,
        statement: usize,
        reference: &Reference,
        tile: &[Flat],
        around: Option<(usize, usize)>,
        context: &Context,
        tally: &mut Tally,
    ) {
        let moves = |depth: usize| reference.strides[depth] > 0.0;
        let cells: f64 = tile.iter().filter(|flat| moves(flat.depth)).map(|flat| flat.copies).product();
        let uses: f64 = tile.iter().filter(|flat| !moves(flat.depth)).map(|flat| flat.copies).product();
        let is_contiguous = |flat: &&Flat| reference.strides[flat.depth] <= 1.0 || self.is_packed(reference, context);
        let gathered: f64 = tile.iter().filter(|flat| !is_contiguous(flat)).map(|flat| flat.lanes).product();
        let is_invariant = around.is_some_and(|(_, depth)| !moves(depth));
        let is_local = reference.is_scalar
            && self.lines(&[statement], &None, context, &|other| std::ptr::eq(other, reference)) == 0.0;
        let is_staged_outside = around
            .is_some_and(|(position, _)| self.stage_depth(reference, context).is_some_and(|depth| depth <= position));
        let stays_in_registers = is_local || (is_invariant && (is_staged_outside || !reference.writes || cells == 1.0));
        if reference.reads && reference.writes && is_invariant {
            tally.chain = tally.chain.max(uses * LATENCY + if stays_in_registers { 0.0 } else { FORWARDING - LATENCY });
        }
        if stays_in_registers {
            tally.accumulators += if is_invariant && reference.writes { cells } else { 0.0 };
            return;
        }
        // Without a stage, a store may change any other operand, which is then loaded again.
        let repeats = if reference.writes && !self.is_packed(reference, context) { uses } else { 1.0 };
        tally.loads += if reference.reads { cells * gathered * repeats } else { 0.0 };
        tally.stores += if reference.writes { cells * gathered * repeats } else { 0.0 };
        let outermost = tile.iter().find(|flat| flat.copies > 1.0);
        tally.held += if outermost.is_some_and(|flat| !moves(flat.depth)) { cells } else { 0.0 };
    }

    fn vectorises_unasked(&self, planned: &PlannedLoop, statement: usize, context: &Context) -> bool {
        let space = self.layout.space;
        let is_unit = |reference: &Reference| {
            space.depth(statement, planned.axis).is_some_and(|depth| reference.strides[depth] <= 1.0)
                || self.is_packed(reference, context)
        };
        let sums_up = |reference: &Reference| {
            reference.writes
                && space.depth(statement, planned.axis).is_some_and(|depth| reference.strides[depth] == 0.0)
        };
        planned.body.iter().all(|part| !matches!(part, Plan::Loop(inner) if !self.is_flattened(inner)))
            && planned.block.statements().iter().all(|&other| self.profile.work[other].is_plain)
            && self.profile.work[statement].references.iter().all(|reference| is_unit(reference) && !sums_up(reference))
            && space.is_parallel(&planned.block, planned.axis, self.oracle)
    }
}
