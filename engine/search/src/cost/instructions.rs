//! The time that one iteration of a loop takes in the core, from the instructions of the straight code in it.

use super::{Counts, Event, Frame, NarrowSum, Vectors, Walk, streams::Use, work::FLOAT_LATENCY};

/// Per cycle.
const OPERATIONS: f64 = 2.0;
const LOADS: f64 = 2.0;
const STORES: f64 = 1.0;
const INSTRUCTIONS: f64 = 5.0;
/// Cycles from one division to the next, for up to 32 bytes.
const DIVISION: f64 = 4.5;
/// What passing through memory adds to a latency.
const FORWARDING: f64 = 6.0;
/// The share of a body's longest paths that a recurrence is taken to pass through.
const RECURRING: f64 = 0.7;
/// The core looks so many instructions ahead, so the chains of short loops overlap.
const WINDOW: f64 = 70.0;
/// Instructions that a loop's body may have before decoding limits it.
const DECODED: f64 = 1500.0;
/// One register for the operand that streams through, and one for a product on its way to a sum.
const SPARE_REGISTERS: f64 = 2.0;
/// The operations that a test of the data is worth in scalar code, with its wrong predictions.
const BRANCH: f64 = 3.0;
/// The loads, and the shuffles, for each vector of a field.
const TRANSPOSING: f64 = 2.0;
const POINTER_REGISTERS: f64 = 12.0;

#[derive(Default)]
pub(super) struct Tally {
    operations: f64,
    divisions: f64,
    shuffles: f64,
    branches: f64,
    loads: f64,
    stores: f64,
    /// Registers that hold sums for as long as the loop runs.
    accumulators: f64,
    /// Registers that hold operands from one copy of the tile's outermost loop to the next.
    held: f64,
    pointers: f64,
    /// Cycles of the longest chain of additions to one cell.
    chain: f64,
    /// The statements' latencies, and what is added to them if a value recurs.
    path: f64,
    recurrence: Option<f64>,
    /// Within one iteration: cycles of the longest chain of additions, and the most copies that wait for each other.
    inner_chain: f64,
    waiting: f64,
    is_jammed: bool,
    /// The last pass runs several vectors through the inner loops at once.
    has_several_vectors: bool,
}

impl Frame {
    /// Copies of the body; for a vectorised loop, vectors. What does not fill a vector takes narrower ones.
    fn copies(&self) -> f64 {
        match self.flat {
            Some(trips) => (trips / self.lanes).floor() + f64::from(((trips % self.lanes) as u32).count_ones()),
            None => 1.0,
        }
    }
}

impl Walk<'_> {
    /// Adds the copies of the statement in one iteration of the nearest loop that is not flat.
    pub(super) fn count_statement(&mut self, statement: usize) {
        let (work, mut tally) = (&self.workload.profile.work[statement], std::mem::take(&mut self.tally));
        let rolled = self.frames.iter().rposition(|frame| frame.flat.is_none());
        let tile = &self.frames[rolled.map_or(0, |at| at + usize::from(self.frames[at].lanes == 1.0))..];
        let copies: f64 = tile.iter().map(Frame::copies).product();
        let lanes: f64 = tile.iter().map(|frame| frame.lanes).product();
        let is_scalar = lanes == 1.0 && self.outer_lanes.is_none();
        tally.operations +=
            (work.operations + if is_scalar { work.overhead + BRANCH * work.branches } else { 0.0 }) * copies;
        if self.has_rows_in_lanes(statement) {
            // The rows are loaded as they lie. On narrow cells, one instruction does two iterations.
            let share = if work.narrow_sum.is_some() { 0.5 } else { 1.0 };
            (tally.operations, tally.loads) =
                (tally.operations - work.operations * copies * (1.0 - share), tally.loads + copies * share);
            self.tally = tally;
            return;
        }
        tally.divisions += work.divisions * copies * (lanes * work.lane_bytes / 32.0).max(1.0);
        // Only in its own loops does a compiler find the instructions that widen as they multiply.
        let is_tiled =
            tile.iter().any(|frame| frame.flat.is_some() && frame.lanes > 1.0) || lanes > 1.0 && copies > 1.0;
        tally.shuffles += work.conversions * copies * if is_tiled { 2.0 } else { 0.5 };
        tally.path += work.latency;
        tally.branches += if lanes == 1.0 && copies > 1.0 { work.branches * copies } else { 0.0 };
        let round_copies = rolled.map(|at| self.frames[at]).filter(|frame| copies > 1.0 && frame.lanes > 1.0);
        tally.is_jammed |= round_copies.is_some_and(|frame| !frame.is_written_out);
        tally.has_several_vectors |=
            self.outer_lanes.is_some() || round_copies.is_some_and(|frame| frame.is_written_out);
        let uses = &self.workload.streams.uses[statement];
        let is_shared = |used: &Use| {
            let stream = &self.workload.streams.all[used.stream];
            let is_in_memory = stream.own_axes.is_empty() && !stream.is_scalar() || self.copies[used.stream] > 1.0;
            self.stage_depth(used.stream).is_none() && is_in_memory
        };
        let may_overwrite =
            rolled.is_none_or(|at| !self.frames[at].is_whole) && uses.iter().any(|used| used.writes && is_shared(used));
        for indices in work.shared.iter().filter(|_| !may_overwrite) {
            let axes = &self.workload.streams.axes[statement];
            let varies = |frame: &&Frame| indices.iter().any(|&depth| axes[depth] == frame.axis);
            tally.operations -= copies - tile.iter().filter(varies).map(Frame::copies).product::<f64>();
        }
        for used in uses {
            self.count_use(used, work.vectors, may_overwrite && is_shared(used), tile, rolled, &mut tally);
        }
        self.statements.push(statement);
        self.tally = tally;
    }

    /// Whether each lane of an outer loop sums along its own row, in any order.
    fn has_rows_in_lanes(&self, statement: usize) -> bool {
        let (streams, Some(inner)) = (&self.workload.streams, self.frames.last()) else { return false };
        let mut cells = streams.uses[statement]
            .iter()
            .map(|used| &streams.all[used.stream])
            .filter(|own| !own.is_scalar() && !own.accumulates);
        let work = &self.workload.profile.work[statement];
        let is_across = |own: &super::Stream| self.outer_lanes.is_some_and(|(axis, _)| own.stride(axis) > 1.0);
        self.outer_lanes.is_some_and(|(axis, _)| axis != inner.axis)
            && inner.flat.is_none()
            && (work.narrow_sum == Some(NarrowSum::OfProducts) || work.is_free_sum && cells.clone().any(is_across))
            && cells.all(|own| own.stride(inner.axis) == 1.0)
    }

    /// A use `is_exposed` if a compiler must assume that the statement's store overlaps it.
    fn count_use(
        &self,
        used: &Use,
        vectors: Vectors,
        is_exposed: bool,
        tile: &[Frame],
        rolled: Option<usize>,
        tally: &mut Tally,
    ) {
        let stream = &self.workload.streams.all[used.stream];
        let is_local = !stream.own_axes.is_empty();
        let is_temporary = is_local && stream.is_scalar() && self.copies[used.stream] <= 1.0;
        let moves = |frame: &&Frame| stream.stride(frame.axis) > 0.0;
        let cells: f64 = tile.iter().filter(moves).map(Frame::copies).product();
        let uses: f64 = tile.iter().filter(|frame| !moves(frame)).map(Frame::copies).product();
        let (stage, around) = (self.stage_depth(used.stream), rolled.map(|at| &self.frames[at]));
        let is_invariant = around.is_some_and(|frame| !moves(&frame));
        if is_temporary && !is_invariant {
            return;
        }
        let is_packed = stage.is_some() || is_local && stream.is_scalar();
        let lanes = tile.iter().filter(moves).find(|frame| frame.lanes > 1.0);
        // A copy is laid out in the order of the loops.
        let stride = |frame: &Frame| match is_packed {
            true => tile.iter().filter(moves).skip_while(|own| own.lanes == 1.0).skip(1).map(Frame::copies).product(),
            false => stream.stride(frame.axis),
        };
        let scattered = lanes.filter(|frame| stride(frame) != 1.0);
        let is_own = stage.is_some_and(|depth| Some(depth) <= rolled) || is_local && !stream.is_scalar();
        let is_held = match lanes {
            _ if !is_invariant => false,
            Some(_) => stream.writes && is_own && vectors == Vectors::Typed,
            None if stream.writes => is_own || cells == 1.0,
            None => !is_exposed && cells + 2.0 * SPARE_REGISTERS <= self.workload.cpu.registers as f64,
        };
        let through_memory = if is_held { 0.0 } else { FORWARDING };
        let latency = if stream.first.is_integer { 1.0 } else { FLOAT_LATENCY };
        let waiting = tile.iter().filter(|frame| stream.recurs_along.contains(&frame.axis)).map(Frame::copies);
        tally.waiting = tally.waiting.max(waiting.sum());
        // Each copy of a vector loop that has no vector type is a loop of its own.
        let is_apart = used.writes && vectors < Vectors::Typed && lanes.is_some_and(|frame| frame.flat.is_some());
        let link = latency + if is_apart { 2.0 * FORWARDING } else { 0.0 };
        tally.inner_chain = tally.inner_chain.max(if used.writes { (uses - 1.0) * link } else { 0.0 });
        if is_invariant && stream.accumulates {
            tally.chain = tally.chain.max(uses * latency + through_memory);
        } else if is_invariant && used.writes {
            tally.recurrence = Some(tally.recurrence.unwrap_or(0.0).max(through_memory));
        } else if around.is_some_and(|frame| stream.recurs_along.contains(&frame.axis)) {
            tally.recurrence = Some(tally.recurrence.unwrap_or(0.0).max(FORWARDING / 2.0));
        }
        let is_repeat = used.follows.is_some_and(|earlier| self.statements.contains(&earlier));
        if is_held {
            tally.accumulators += if stream.writes && !is_repeat { cells } else { 0.0 };
            // A cell that may overlap an operand is stored all the same.
            tally.stores += if used.writes && !is_own && !stream.is_scalar() { cells } else { 0.0 };
            return;
        }
        let is_finished_first = !tile.iter().skip_while(moves).any(|frame| moves(&frame));
        let repeats = if is_exposed || is_apart { uses } else { 1.0 };
        let each = match scattered {
            Some(frame) if stream.first.is_field => stride(frame).min(TRANSPOSING),
            Some(frame) => stride(frame).min(frame.lanes),
            // A vector as wide as a line seldom lies in one.
            None if !is_packed && !is_local && lanes.is_some() && self.workload.cpu.vector_bytes >= 64 => 1.5,
            None => 1.0,
        };
        let (loads, stores) = (f64::from(used.reads && !is_repeat), f64::from(used.writes));
        if let Some((_, lanes)) = self.outer_lanes.filter(|(axis, _)| !is_local && stream.stride(*axis) > 1.0) {
            // Neighbours in a row are loaded in pieces, and transposed.
            let is_in_row = stream.first.cell_bytes >= 4.0
                && self.frames.last().is_some_and(|frame| stream.stride(frame.axis) == 1.0);
            let (moves, shuffles) =
                if is_in_row { (lanes * stream.first.cell_bytes / 16.0 - 1.0, 2.0) } else { (lanes, lanes) };
            tally.shuffles += (loads + stores) * cells * shuffles;
            (tally.loads, tally.stores) = (tally.loads + loads * cells * moves, tally.stores + stores * cells * moves);
        }
        tally.loads += loads * cells * each * if used.writes && is_finished_first && !is_apart { 1.0 } else { repeats };
        tally.stores += stores * cells * each * repeats;
        tally.shuffles += if scattered.is_some() { (loads + stores) * cells * each } else { 0.0 };
        let outermost = tile.iter().find(|frame| frame.copies() > 1.0);
        tally.held += if outermost.is_some_and(|frame| !moves(&frame)) { cells } else { 0.0 };
        let rows = tile.iter().filter(|frame| !is_packed && stream.stride(frame.axis) > 16.0).map(Frame::copies);
        tally.pointers += if is_repeat { 0.0 } else { rows.product::<f64>() / stream.rows.1.sqrt() };
    }

    /// The core's events in one of a loop's iterations.
    pub(super) fn take_tally(&mut self, iterations: f64) -> Counts {
        let (tally, mut counts) = (std::mem::take(&mut self.tally), Counts::default());
        if tally.operations + tally.divisions + tally.loads + tally.stores == 0.0 {
            return counts;
        }
        let excess = (tally.accumulators + tally.held + SPARE_REGISTERS - self.workload.cpu.registers as f64).max(0.0);
        let spilled = if excess > 0.0 && tally.accumulators > 0.0 { excess + 0.5 * tally.accumulators } else { excess };
        let loads = tally.loads + spilled + (tally.pointers - POINTER_REGISTERS).max(0.0);
        let stores = tally.stores + if tally.accumulators > 0.0 { spilled } else { 0.0 };
        let instructions = tally.operations + tally.divisions + tally.shuffles + loads + stores + 2.0;
        let chains = [
            tally.chain / (1.0 + WINDOW / (iterations * instructions)),
            tally.recurrence.map_or(0.0, |added| added + RECURRING * tally.path),
            tally.inner_chain.max(tally.waiting * (RECURRING * tally.path + FORWARDING / 2.0))
                / (WINDOW / instructions).max(1.0),
        ];
        let at_once = if tally.has_several_vectors { (WINDOW / instructions).clamp(2.0, 3.0) } else { 1.0 };
        let units = [
            (Event::Arithmetic, tally.operations / OPERATIONS),
            (Event::Division, tally.divisions * DIVISION),
            (Event::Load, loads / LOADS),
            (Event::Store, stores / STORES),
            (Event::Issue, instructions / INSTRUCTIONS * (instructions / DECODED).max(1.0)),
            (Event::Latency, chains.into_iter().fold(0.0, f64::max) / at_once),
        ];
        let (busiest, cycles) =
            units.into_iter().fold(units[0], |most, unit| if unit.1 > most.1 { unit } else { most });
        (counts[busiest], counts[Event::Instruction], counts[Event::Shuffle]) = (cycles, instructions, tally.shuffles);
        counts[Event::Branch] = tally.branches;
        counts[Event::Jammed] = if tally.is_jammed { instructions } else { 0.0 };
        counts
    }
}
