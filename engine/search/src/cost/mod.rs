//! Estimates the cycles that a schedule takes, by counting [events](Event) in the core and in the caches.

mod compiler;
mod counts;
mod cpu;
mod instructions;
mod profile;
mod schedule;
mod sizes;
mod streams;
mod work;

pub use counts::{Counts, Event, FORK_CYCLES, Unit};
pub use cpu::Cpu;
pub use profile::{Profile, Reference, Trips};
pub use schedule::{Nest, Part};
pub use sizes::{Size, Sizes};
pub use streams::Stream;
pub use work::{NarrowSum, Vectors};

use counts::{MISSES, RUNS};
use instructions::Tally;
use optitrust_rules::loops::{Axis, Space, WHOLE};
use streams::{Footprint, LINE_BYTES, Streams};

/// Data stay in a cache while they fill no more than this share of it.
const USABLE_SHARE: f64 = 0.6;
/// Rows that lie far apart may fall into the same sets, so each takes the room of so many more lines.
const ROOM_OF_A_RUN: f64 = 2.0;
/// Each copy in a slanted tile has a loop that leads in and one that leads out.
const RAMPS: f64 = 2.0;
/// What masks and conversions add to the work of a vector in an outer loop.
const MASKS: f64 = 1.4;
/// Of an outer loop, in one pass through the loops inside it.
const VECTORS_AT_ONCE: f64 = 2.0;
/// A larger buffer is on the heap.
const STACK_BYTES: f64 = 32768.0;

/// A profile, with its loops along the axes of one space.
pub struct Workload<'a> {
    pub profile: &'a Profile,
    pub streams: Streams<'a>,
    pub cpu: Cpu,
}

#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub counts: Counts,
    pub cycles: f64,
    /// The most copies of a local that exist at once.
    pub copies: f64,
    /// Of the source's arithmetic, where a whole function is estimated.
    pub operations: f64,
}

/// A loop round the code that is being estimated.
#[derive(Clone, Copy)]
struct Frame {
    axis: Axis,
    /// The source's iterations that one of its own covers.
    stride: f64,
    /// Its iterations, if it leaves no branch.
    flat: Option<f64>,
    lanes: f64,
    /// A compiler vectorises it as a whole, and then knows that its stores leave its operands alone.
    is_whole: bool,
    /// The last pass writes its vectors, round the loops inside as they are.
    is_written_out: bool,
}

struct Walk<'a> {
    workload: &'a Workload<'a>,
    frames: Vec<Frame>,
    /// By axis: the source's iterations in the tile under way.
    spans: Vec<f64>,
    /// The streams that have a copy, each with the number of loops round it.
    stages: Vec<(usize, usize)>,
    /// By stream: how many copies of a local exist at once.
    copies: Vec<f64>,
    /// Of the straight code under way.
    tally: Tally,
    statements: Vec<usize>,
    /// The axis and the number of the lanes of a loop that holds the innermost.
    outer_lanes: Option<(Axis, f64)>,
}

/// The share of a parallel loop's work that its busiest thread has.
pub fn busiest_share(trips: f64, is_exact: bool, cores: usize) -> f64 {
    let cores = cores as f64;
    let busiest = if is_exact || trips < 4.0 * cores { (trips / cores).ceil() } else { (trips + cores / 2.0) / cores };
    (busiest / trips).min(1.0)
}

impl<'a> Workload<'a> {
    pub fn new(profile: &'a Profile, space: &Space, cpu: Cpu) -> Self {
        Self { profile, streams: Streams::new(profile, space), cpu }
    }

    /// For one of many runs, so data that fit a cache are found there.
    pub fn estimate(&self, parts: &[Part]) -> Estimate {
        let mut walk = Walk {
            workload: self,
            frames: vec![],
            spans: self.profile.trips.iter().map(|trips| trips.count).collect(),
            stages: vec![],
            copies: vec![1.0; self.streams.all.len()],
            tally: Tally::default(),
            statements: vec![],
            outer_lanes: None,
        };
        let mut estimate = Estimate::default();
        // Neighbouring nests do not hide each other's time, but a stage belongs to what follows it.
        let staged = parts.iter().position(|part| matches!(part, Part::Stage(_))).unwrap_or(parts.len());
        for parts in parts[..staged].chunks(1).chain([&parts[staged..]]) {
            let mut used = vec![];
            let mut counts = walk.parts(parts, &mut used) + walk.take_tally(1.0);
            walk.reuse(&mut counts, walk.footprint(&mut used), Footprint::default());
            (estimate.counts, estimate.cycles) = (estimate.counts + counts, estimate.cycles + counts.cycles());
        }
        Estimate { copies: walk.copies.into_iter().fold(1.0, f64::max), ..estimate }
    }
}

impl Walk<'_> {
    /// The events of one run, but for the core's in straight code, which go to the tally. Adds the streams to `used`.
    fn parts(&mut self, parts: &[Part], used: &mut Vec<usize>) -> Counts {
        let mut counts = Counts::default();
        for (position, part) in parts.iter().enumerate() {
            match part {
                Part::Loop(nest) => counts = counts + self.nest(nest, used),
                Part::Branch(inside) => counts = counts + self.parts(inside, used),
                &Part::Statement(statement) => {
                    let uses = &self.workload.streams.uses[statement];
                    uses.iter().for_each(|own| self.note_copies(own.stream));
                    self.count_statement(statement);
                    // Each may miss, until a loop round it shows that it does not.
                    let new = uses.iter().filter(|own| own.follows.is_none()).count() as f64;
                    MISSES.into_iter().chain(RUNS).for_each(|event| counts[event] += new);
                    used.extend(uses.iter().map(|own| own.stream));
                }
                Part::Stage(streams) => {
                    let (known, mut inside) = (self.stages.len(), vec![]);
                    self.stages.extend(streams.iter().map(|&stream| (stream, self.frames.len())));
                    let mut rest = self.parts(&parts[position + 1..], &mut inside);
                    let mut staged = Vec::from_iter(streams.iter().copied().filter(|own| inside.contains(own)));
                    let copy = self.footprint(&mut staged);
                    self.stages.truncate(known);
                    rest = rest + self.copying(&mut staged, copy, &parts[position + 1..], &rest);
                    used.extend(inside);
                    return counts + rest;
                }
            }
        }
        counts
    }

    /// A local needs a copy for each iteration of its own loops that is inside another loop.
    fn note_copies(&mut self, stream: usize) {
        let own = &self.workload.streams.all[stream].own_axes;
        let Some(foreign) = self.frames.iter().position(|frame| !own.is_empty() && !own.contains(&frame.axis)) else {
            return;
        };
        let left = |axis: &Axis| match self.frames[..foreign].iter().rfind(|frame| frame.axis == *axis) {
            Some(frame) => frame.stride,
            None => self.workload.profile.trips[*axis].count,
        };
        self.copies[stream] = self.copies[stream].max(own.iter().map(left).product());
    }

    fn stage_depth(&self, stream: usize) -> Option<usize> {
        self.stages.iter().rfind(|stage| stage.0 == stream).map(|stage| stage.1)
    }

    /// Of the tile under way. Different bodies are taken to touch the same part of an array.
    fn footprint(&self, streams: &mut Vec<usize>) -> Footprint {
        let all = &self.workload.streams.all;
        streams.sort_unstable_by_key(|&stream| (all[stream].array, stream));
        streams.dedup();
        let of_stream = |&stream: &usize| match self.stage_depth(stream).is_some() || !all[stream].own_axes.is_empty() {
            true => all[stream].packed_footprint(&self.spans, self.copies[stream]),
            false => all[stream].footprint(&self.spans),
        };
        let sum = |a: Footprint, b: Footprint| Footprint { lines: a.lines + b.lines, runs: a.runs + b.runs };
        let of_array = |streams: &[usize]| {
            let bodies = streams.chunk_by(|a, b| all[*a].body == all[*b].body);
            bodies.filter_map(|body| body.iter().map(of_stream).reduce(sum)).max_by(|a, b| a.lines.total_cmp(&b.lines))
        };
        streams.chunk_by(|a, b| all[*a].array == all[*b].array).filter_map(of_array).fold(Footprint::default(), sum)
    }

    /// In each cache that holds one iteration's data, no more lines are missed than all iterations touch.
    fn reuse(&self, counts: &mut Counts, each: Footprint, all: Footprint) {
        let bytes = (each.lines + ROOM_OF_A_RUN * each.runs) * LINE_BYTES;
        for (level, capacity) in self.workload.cpu.caches.into_iter().enumerate() {
            let evicted = ((bytes / capacity as f64 - USABLE_SHARE) / (1.0 - USABLE_SHARE)).clamp(0.0, 1.0);
            for (event, least) in [(MISSES[level], all.lines), (RUNS[level], all.runs)] {
                counts[event] = evicted * counts[event] + (1.0 - evicted) * least.min(counts[event]);
            }
        }
    }

    fn nest(&mut self, nest: &Nest, used: &mut Vec<usize>) -> Counts {
        let (workload, source) = (self.workload, self.workload.profile.trips[nest.source]);
        let covered = source.count.min(nest.span as f64);
        let (stride, trips) = (covered.min(nest.stride as f64), (covered / nest.stride as f64).max(1.0));
        let flat = workload.is_flat(nest).then(|| workload.fixed_trips(nest)).flatten();
        // With fewer iterations than its straight code is made for, it runs as a loop.
        let flat = flat.filter(|full| trips >= *full);
        let lanes = if self.outer_lanes.is_some() { 1.0 } else { workload.lanes_of(nest, flat.is_some()) };
        let is_shared = nest.words.parallel;
        let is_whole = lanes > 1.0 && !nest.has_tile();
        self.frames.push(Frame {
            axis: nest.axis,
            stride,
            flat,
            lanes,
            is_whole,
            is_written_out: is_whole && nest.words.simd && !nest.has_unrolled(),
        });
        let outer_span = std::mem::replace(&mut self.spans[nest.axis], stride);
        let outer = flat.is_none().then(|| (std::mem::take(&mut self.tally), std::mem::take(&mut self.statements)));

        let mut inside = vec![];
        // Lanes round loops that stay loops.
        let across = if nest.words.simd && lanes == 1.0 { workload.lanes(&nest.body) } else { 1.0 };
        let outer_lanes = if across > 1.0 { self.outer_lanes.replace((nest.axis, across)) } else { self.outer_lanes };
        self.spans[nest.axis] = covered.min(stride * if across > 1.0 { VECTORS_AT_ONCE * across } else { 1.0 });
        let body = self.parts(&nest.body, &mut inside);
        self.outer_lanes = outer_lanes;
        let is_exact = source.is_exact || nest.span != WHOLE;
        let rest = if trips.fract() > 0.0 { workload.partial_tile(nest).unwrap_or(trips.fract()) } else { 0.0 };
        let rounded =
            if across > 1.0 { (MASKS * trips / across + across / 2.0).min(trips) } else { trips.floor() + rest };
        let mut counts = body.repeated((trips * stride / self.spans[nest.axis]).max(1.0), rounded);
        if let Some((tally, statements)) = outer {
            // What does not fill a vector takes a narrower one, and then scalars.
            let rest = if is_exact { trips % lanes } else { lanes / 2.0 };
            let iterations = if lanes > 1.0 { (trips / lanes + rest / 2.0).min(trips) } else { rounded };
            counts = counts + self.take_tally(iterations) * iterations;
            // Unasked, a compiler tests for overlap. It needs no help with numbers of several widths, and makes poor use of it.
            let converts = self.statements.iter().any(|&own| workload.profile.work[own].conversions > 0.0);
            counts[Event::LoopEntry] += if lanes > 1.0 && (!nest.words.simd || converts) { 2.0 } else { 1.0 };
            counts[Event::LoopEntry] += RAMPS * nest.ramps;
            (self.tally, self.statements) = (tally, statements);
        }
        let each = self.footprint(&mut inside);
        self.spans[nest.axis] = covered;
        self.reuse(&mut counts, each, self.footprint(&mut inside));
        self.spans[nest.axis] = outer_span;
        self.frames.pop();
        used.extend(inside);

        if is_shared {
            counts = counts * busiest_share(trips, is_exact, workload.cpu.cores);
            counts[if workload.cpu.cores > 1 { Event::Fork } else { Event::LoneRegion }] += 1.0;
        }
        counts
    }

    /// The copy in, and the copy back of what is written. `rest` is the code that uses it, with its events.
    fn copying(&self, streams: &mut Vec<usize>, copy: Footprint, rest: &[Part], events: &Counts) -> Counts {
        let (cpu, source, mut counts) = (self.workload.cpu, self.footprint(streams), Counts::default());
        for &number in streams.iter() {
            let stream = &self.workload.streams.all[number];
            let cells = stream.cells(&self.spans, self.copies[number]);
            // A copy that transposes moves one cell at a time.
            let is_local = !stream.own_axes.is_empty();
            let is_straight = innermost_move(stream, rest).is_some_and(|stride| stride == 1.0 || is_local);
            let lanes = if is_straight { cpu.vector_bytes as f64 / stream.first.cell_bytes } else { 1.0 };
            counts[Event::Move] += (1.0 + f64::from(stream.writes)) * cells / lanes.clamp(1.0, cells.max(1.0));
        }
        counts[Event::LoopEntry] += 1.0;
        counts[Event::Allocation] += f64::from(copy.lines * LINE_BYTES > STACK_BYTES);
        for (level, capacity) in cpu.caches.into_iter().enumerate() {
            // The code that follows has counted the copy's lines, which a cache that holds them does not miss.
            let fits = copy.lines * LINE_BYTES <= USABLE_SHARE * capacity as f64;
            let own = if fits { -copy.lines.min(events[MISSES[level]]) } else { copy.lines };
            (counts[MISSES[level]], counts[RUNS[level]]) = (source.lines + own, source.runs);
        }
        counts
    }
}

/// The stream's stride along the innermost of the loops that move it.
fn innermost_move(stream: &Stream, parts: &[Part]) -> Option<f64> {
    parts.iter().find_map(|part| {
        let Part::Loop(nest) = part else { return None };
        innermost_move(stream, &nest.body).or(Some(stream.stride(nest.axis)).filter(|stride| *stride > 0.0))
    })
}
