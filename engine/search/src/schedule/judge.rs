//! Completes a partial schedule with outer loops, copies and a parallel loop, and prices it.

use super::{
    Body, Level, Schedule,
    guide::stage_of,
    routes::{Routes, Stop, TILE, Turn},
};
use crate::{
    cost::{Estimate, FORK_CYCLES, Nest, Part, Stream, Trips, Workload, busiest_share},
    sketch::{Form, Words},
};
use optitrust_rules::loops::{Axis, Oracle, Space, WHOLE};

/// Unless a script or sketch asks for more, a scalar gets at most so many copies.
pub const MOST_COPIES: f64 = 4096.0;
/// What each new loop, word and copy must earn, so that the code is no more intricate than it has to be.
const INTRICACY: f64 = 1.015;
/// Lanes across the rows of a result or of an unpacked operand count as so many more. Compilers do that unevenly.
const ACROSS_ROWS: usize = 12;
/// The weight of the time on all cores in the score, against that on one.
const WEIGHT_OF_THREADS: f64 = 0.25;
/// Threads are started only if they leave this share of the time.
const LEAST_USE_OF_THREADS: f64 = 0.75;
/// What an iteration of a partial tile costs, as a share of its cost in the source.
const PARTIAL: f64 = 0.6;

pub(super) struct Judge<'a> {
    pub body: &'a Body<'a>,
    pub workload: Workload<'a>,
    pub routes: Routes<'a>,
    /// The body's loops in the source's order, and those that are long enough to tile.
    pub axes: Vec<Axis>,
    pub tiled: Vec<Axis>,
    pub lanes: u64,
    /// The body's streams, each with the stage that copies it alone, if there is one.
    pub streams: Vec<(usize, Option<Form>)>,
    /// For each local that lives through a loop of the body: its own loops, and those of a statement that uses it.
    locals: Vec<(Vec<Axis>, Vec<Axis>)>,
    /// Pairs of a loop and an outer one that its bounds move with.
    slants: Vec<(Axis, Axis)>,
    pub as_written: f64,
}

impl<'a> Judge<'a> {
    /// `None` if a guide could not tell the loops apart.
    pub fn new(body: &'a Body, space: &'a Space, workload: Workload<'a>) -> Option<Self> {
        let (model, oracle, first) = (&body.prepared.model, &body.prepared.dependences, body.statements[0]);
        let axes = model.statements[first].loops.clone();
        let is_named_again = |(depth, &axis): (usize, &Axis)| {
            axes[..depth].iter().any(|&outer| model.answers_to(outer, model.index_name(axis)))
        };
        if axes.is_empty() || axes.iter().enumerate().any(is_named_again) {
            return None;
        }
        let tiled = Vec::from_iter(axes.iter().copied().filter(|&axis| workload.profile.trips[axis].count >= 8.0));
        let uses = |statement: usize| workload.streams.uses[statement].iter().map(|used| used.stream);
        let mut streams = Vec::from_iter(body.statements.iter().flat_map(|&statement| uses(statement)));
        streams.sort_unstable();
        streams.dedup();
        let mut locals = Vec::from_iter(model.top.iter().flat_map(|&statement| {
            let loops = &model.statements[statement].loops;
            let own = uses(statement).map(|stream| &workload.streams.all[stream].own_axes);
            own.filter(|own| !own.is_empty() && own.len() < loops.len()).map(|own| (own.clone(), loops.clone()))
        }));
        locals.retain(|(own, _)| axes.starts_with(own));
        locals.dedup();
        let slants = axes.iter().enumerate().flat_map(|(depth, &axis)| {
            Vec::from_iter(oracle.slants(first, depth).into_iter().map(|slant| (axis, axes[slant.outer])))
        });
        let parts = Vec::from_iter(body.statements.iter().copied().map(Part::Statement));
        let mut judge = Self {
            routes: Routes::new(space, oracle, &model.top, body.statements, &tiled),
            lanes: workload.lanes(&parts) as u64,
            streams: streams.iter().map(|&own| (own, stage_of(own, &streams, body, &workload))).collect(),
            slants: slants.collect(),
            locals,
            body,
            workload,
            axes,
            tiled,
            as_written: 0.0,
        };
        judge.as_written = judge.complete(&[])?.cycles;
        Some(judge)
    }

    pub fn trips(&self, axis: Axis) -> Trips {
        self.workload.profile.trips[axis]
    }

    pub fn stream(&self, stream: usize) -> &Stream<'a> {
        &self.workload.streams.all[stream]
    }

    /// Whether the words make straight code of the loop.
    pub fn is_straight(&self, level: &Level) -> bool {
        let most = self.trips(level.axis).most.unwrap_or(f64::MAX).min(level.span as f64);
        level.words.unroll || level.words.simd && most <= 8.0 * self.lanes as f64
    }

    /// Whether a guide can ask for it, and it has what this search is for.
    pub fn is_final(&self, schedule: &Schedule) -> bool {
        // A loop directly round its own tile changes no order, and a compiler unrolls an innermost loop by itself.
        let levels = &schedule.levels;
        let is_idle = |pair: &[Level]| pair[0].axis == pair[1].axis && !self.is_straight(&pair[1]);
        let rolled = levels.iter().rposition(|level| !self.is_straight(level));
        // A skew serves rows that run side by side.
        let jams_rows = |depth: usize| {
            rolled.is_some_and(|at| {
                levels[at..].iter().map(|level| level.axis).eq([depth, depth - 1].map(|own| self.axes[own]))
            })
        };
        // Vectors of sums belong in registers for as long as a loop runs, and not for a few unrolled terms.
        let spills_sums = |at: usize| {
            let tile = &levels[at + 1..];
            !self.sums_along(levels[at].axis)
                && tile.iter().any(|it| it.words.simd)
                && tile.iter().any(|it| it.span != WHOLE && self.sums_along(it.axis))
        };
        rolled.is_none_or(|at| {
            levels[at].stride == 1 && !spills_sums(at) && !self.scatters_a_sweep(&levels[at], &levels[at + 1..])
        }) && !levels.windows(2).any(is_idle)
            && schedule.stages.iter().all(|stage| stage.0 > 0)
            && self.body.skewed.is_none_or(jams_rows)
    }

    /// Whether straight code cuts whole rows into short pieces, or runs unrelated rows side by side. Both defeat the
    /// prefetcher, and only a cell that waits in a register, or that serves several rows, makes up for that.
    fn scatters_a_sweep(&self, rolled: &Level, tile: &[Level]) -> bool {
        let streams = || self.streams.iter().map(|own| self.stream(own.0));
        let is_along_rows = |axis: Axis| streams().all(|own| own.is_scalar() || own.stride(axis) <= 1.0);
        let is_across = |level: &&Level| level.span != WHOLE && level.axis != rolled.axis;
        let shares_nothing = |axis: Axis| {
            streams().all(|own| own.recurs_along.is_empty() && own.rows.1 <= 1.0 && own.stride(axis) > 1.0)
        };
        let scatters = |level: &Level| match level.words.simd {
            true => is_along_rows(level.axis),
            false => is_along_rows(rolled.axis) && shares_nothing(level.axis),
        };
        let waits = |own: &Stream| own.stride(rolled.axis) == 0.0 && tile.iter().any(|it| own.stride(it.axis) > 0.0);
        tile.iter().filter(is_across).any(scatters) && !streams().any(waits)
    }

    /// `inner` in the other loops, which keep the source's order as far as they can. `None` if the graph has no such term.
    pub fn complete(&mut self, inner: &[Level]) -> Option<Schedule> {
        let left = self.axes.iter().filter_map(|&axis| match inner.iter().find(|level| level.axis == axis) {
            Some(Level { span: WHOLE, .. }) => None,
            own => Some(Level { axis, stride: own.map_or(1, |own| own.span), span: WHOLE, words: Words::NONE }),
        });
        let left = Vec::from_iter(left);
        let turns = |levels: &[Level]| Vec::<Turn>::from_iter(levels.iter().map(|it| (it.axis, it.stride.min(TILE))));
        let route = self.routes.through(&turns(&left), &turns(inner), &[])?;
        let outer = route[..left.len()].iter().filter_map(|stop| left.iter().find(|level| level.axis == stop.turn.0));
        let mut levels = Vec::from_iter(outer.chain(inner).copied());
        let cut = self.cuts_for_a_stage(&levels);
        let for_stage =
            if cut.is_empty() { Some(route.clone()) } else { self.routes.through(&[], &turns(&levels), &cut) };
        let (can_stage, route) = (for_stage.is_some(), for_stage.unwrap_or(route));
        let rectangles = Vec::from_iter(route.iter().flat_map(|stop| stop.rectangles.iter().copied()));
        for &(axis, _) in &rectangles {
            levels.iter_mut().find(|level| level.axis == axis)?.words.split = true;
        }
        let can_have_lanes = |this: &mut Self, at: usize| {
            this.routes.is_parallel(&route[at]) && (at + 1 == levels.len() || !this.sums_along(levels[at].axis))
        };
        if (0..levels.len()).any(|at| levels[at].words.simd && !can_have_lanes(self, at))
            || self.outgrows_a_tile(&levels)
        {
            return None;
        }
        let (slowdown, edges) = self.edges(&levels, &rectangles)?;
        let (stages, estimate) = self.staged(&levels, &route, can_stage);
        let cycles = estimate.cycles * slowdown + edges * self.as_written.min(self.in_scalars());
        let shared = self.shared(&levels, &route, cycles, estimate.copies <= 1.0 && stages.is_empty());
        // A pragma adds no code, and it spares a compiler its own tests of overlap, unless it must convert numbers.
        let is_free = |level: &Level| level.words == Words::SIMD && level.span == WHOLE && !self.converts();
        let marks = levels.iter().filter(|level| level.words != Words::NONE && !is_free(level)).count();
        let is_moved =
            !levels.iter().filter(|level| level.stride == 1).map(|level| level.axis).eq(self.axes.iter().copied());
        let results = || self.workload.streams.all.iter().filter(|own| own.writes && own.own_axes.is_empty());
        let is_across = |level: &Level| level.words.simd && results().any(|own| own.stride(level.axis) > 1.0);
        let is_gathered = |level: &Level| {
            let unpacked = self.streams.iter().filter(|own| stages.iter().all(|stage| stage.1 != own.0));
            let mut shared = unpacked.map(|own| self.stream(own.0)).filter(|own| own.own_axes.is_empty());
            level.words.simd && shared.any(|own| own.stride(level.axis) > 1.0)
        };
        let marks = marks + ACROSS_ROWS * levels.iter().filter(|level| is_across(level) || is_gathered(level)).count();
        let intricacy = levels.len() - self.axes.len() + marks + stages.len() + usize::from(is_moved);
        let mean = cycles * (shared.map_or(1.0, |shared| shared.1 / cycles)).powf(WEIGHT_OF_THREADS);
        let score = mean * INTRICACY.powi(intricacy as i32);
        // Only a scalar can be summed in lanes.
        let sums_in_lanes = levels.iter().any(|level| level.words.simd && self.sums_along(level.axis));
        let most_copies = if sums_in_lanes { 1.0 } else { MOST_COPIES };
        (estimate.copies <= most_copies).then_some(Schedule { levels, stages, cycles, shared, score })
    }

    /// Results can wait in registers while their array is read only if the sum's terms lie clear of the whole tile.
    fn cuts_for_a_stage(&self, levels: &[Level]) -> Vec<Axis> {
        let Some(rolled) = levels.iter().rposition(|level| !self.is_straight(level)) else { return vec![] };
        let (summed, tile) = (levels[rolled].axis, &levels[rolled + 1..]);
        let streams = || self.streams.iter().map(|own| self.stream(own.0));
        let is_read = |sums: &Stream| streams().any(|other| other.array == sums.array && !other.writes);
        let is_exposed = streams().any(|own| own.writes && own.stride(summed) == 0.0 && is_read(own));
        let joins = |a: Axis, b: Axis| a == summed && tile.iter().any(|level| level.axis == b);
        let slants =
            self.slants.iter().filter(|&&(axis, outer)| is_exposed && (joins(axis, outer) || joins(outer, axis)));
        slants.map(|slant| slant.0).collect()
    }

    /// The body's cycles without vectors, on data in the caches.
    fn in_scalars(&self) -> f64 {
        let (model, profile) = (&self.body.prepared.model, self.workload.profile);
        self.body
            .statements
            .iter()
            .map(|&own| profile.instances(model, own) * (2.0 + profile.work[own].operations))
            .sum()
    }

    pub fn converts(&self) -> bool {
        self.body.statements.iter().any(|&own| self.workload.profile.work[own].conversions > 0.0)
    }

    pub fn sums_along(&self, axis: Axis) -> bool {
        self.streams.iter().map(|own| self.stream(own.0)).any(|stream| stream.writes && stream.stride(axis) == 0.0)
    }

    /// Whether a local would need a copy for each iteration of a loop that has no constant bound.
    fn outgrows_a_tile(&self, levels: &[Level]) -> bool {
        self.locals.iter().any(|(own, loops)| {
            let mut inside =
                levels.iter().skip_while(|level| own.contains(&level.axis) || !loops.contains(&level.axis));
            inside
                .any(|level| own.contains(&level.axis) && level.span == WHOLE && self.trips(level.axis).most.is_none())
        })
    }

    /// What moving bounds do to straight code: a factor on its time, and the share of the source's time that is added.
    fn edges(&self, levels: &[Level], rectangles: &[(Axis, Axis)]) -> Option<(f64, f64)> {
        let (mut slowdown, mut share) = (1.0, 0.0);
        let rolled = levels.iter().rfind(|level| !self.is_straight(level));
        for &(axis, outer) in &self.slants {
            let [own, other] = [axis, outer].map(|axis| levels.iter().rfind(|level| level.axis == axis));
            let (own, other, trips) = (own?, other?, self.trips(axis).count);
            let size = |level: &Level| self.trips(level.axis).count.min(level.span as f64);
            if rectangles.contains(&(axis, outer)) {
                share += size(other) / trips;
                continue;
            }
            for (tile, rest) in [(own, other), (other, own)].into_iter().filter(|(tile, _)| self.is_straight(tile)) {
                match rolled.filter(|rolled| rolled.axis == rest.axis) {
                    Some(rolled) if rolled.words.simd => return None,
                    // The test for a full tile stays inside the loop.
                    Some(_) if tile.words.simd => slowdown *= 2.0,
                    _ => share += PARTIAL * size(tile) / (2.0 * trips),
                }
            }
        }
        Some((slowdown, share))
    }

    /// The results that straight code updates are kept in registers, and each operand is packed where that is cheapest.
    fn staged(&mut self, levels: &[Level], route: &[Stop], stages_results: bool) -> (Vec<(usize, usize)>, Estimate) {
        let rolled = levels.iter().rposition(|level| !self.is_straight(level));
        let (mut stages, mut packable) = (vec![], vec![]);
        for (number, _) in
            self.streams.iter().filter(|own| own.1.is_some() && (stages_results || !self.stream(own.0).writes))
        {
            let (stream, Some(rolled)) = (self.stream(*number), rolled) else { break };
            let moves = |level: &Level| stream.stride(level.axis) > 0.0;
            if stream.writes
                && !moves(&levels[rolled])
                && !levels[rolled].words.simd
                && levels[rolled..].iter().any(moves)
            {
                let outside = levels[..rolled].iter().rposition(|level| moves(level) || level.stride > 1);
                stages.push((outside.map_or(0, |at| at + 1), *number));
            } else if !stream.writes && levels.iter().any(|level| level.words.simd && moves(level)) {
                let reuses = |at: &usize| !moves(&levels[*at]) && (*at == 0 || moves(&levels[at - 1]));
                packable.push((*number, Vec::from_iter((0..rolled).filter(reuses))));
            }
        }
        let mut best = self.estimate(levels, route, &stages);
        for (stream, places) in packable {
            let mut chosen = None;
            for place in places {
                let other = self.estimate(levels, route, &[&stages[..], &[(place, stream)]].concat());
                // A guide cannot ask for a copy outside all loops, but it shows the beam what the straight code is worth.
                if other.cycles * if place == 0 { INTRICACY.powi(3) } else { INTRICACY } < best.cycles {
                    (best, chosen) = (other, Some((place, stream)));
                }
            }
            stages.extend(chosen);
        }
        (stages, best)
    }

    fn estimate(&mut self, levels: &[Level], route: &[Stop], stages: &[(usize, usize)]) -> Estimate {
        let mut body = Vec::from_iter(self.body.statements.iter().copied().map(Part::Statement));
        for (at, &Level { axis, stride, span, words }) in levels.iter().enumerate().rev() {
            let is_independent =
                words == Words::NONE && self.workload.is_straight(&body) && self.routes.is_parallel(&route[at]);
            let nest = Part::Loop(Nest { source: axis, axis, stride, span, words, is_independent, ramps: 0.0, body });
            let copies = stages.iter().filter(|stage| stage.0 == at).map(|stage| Part::Stage(vec![stage.1]));
            body = copies.chain([nest]).collect();
        }
        self.workload.estimate(&body)
    }

    /// The loop that threads gain most from, by its real iterations. One that the user shares out stays the one.
    fn shared(&mut self, levels: &[Level], route: &[Stop], cycles: f64, sums_in_scalars: bool) -> Option<(usize, f64)> {
        let model = &self.body.prepared.model;
        let users = self.axes.iter().copied().find(|&axis| model.loops[axis].starts_threads());
        let (mut entries, mut best) = (1.0, None::<(usize, f64)>);
        for (at, level) in levels.iter().enumerate() {
            let source = self.trips(level.axis);
            let trips = (source.count.min(level.span as f64) / level.stride as f64).ceil();
            let time = cycles * busiest_share(trips, source.is_exact, self.workload.cpu.cores) + entries * FORK_CYCLES;
            if users == Some(level.axis) {
                return Some((at, time));
            }
            let is_gain = time < best.map_or(cycles * LEAST_USE_OF_THREADS, |best| best.1 / INTRICACY.powi(4));
            let is_plain =
                users.is_none() && !self.is_straight(level) && (sums_in_scalars || !self.sums_along(level.axis));
            if is_gain && is_plain && self.routes.is_parallel(&route[at]) {
                best = Some((at, time));
            }
            entries *= trips;
        }
        best
    }
}
