//! A beam over partial schedules, which grow from the innermost loop outwards.

use super::{Level, Schedule, judge::Judge};
use crate::sketch::Words;
use optitrust_rules::loops::{Axis, WHOLE};
use std::collections::BTreeMap;

/// The partial schedules that are kept once their straight code is chosen, and how many may share that code.
const WIDTH: usize = 24;
const MOST_ALIKE: usize = 3;
/// So many different schedules get their sizes tuned.
const TUNED: usize = 10;
/// Of each kind, straight or not, at most so many loops are tiled.
const MOST_TILES: usize = 2;
/// Statements in straight code, with a vector counted as one.
const MOST_COPIES: f64 = 96.0;
/// The registers that the results of straight code must leave.
const OPERAND_REGISTERS: f64 = 4.0;

/// The sizes of a tile: those that the beam tries, and those that tuning does.
const ROWS: [&[u64]; 2] = [&[4, 8], &[2, 3, 4, 6, 8, 12]];
const VECTORS: [&[u64]; 2] = [&[2, 8], &[1, 2, 3, 4, 6, 8]];
const BLOCKS: [&[u64]; 2] = [&[32, 256], &[16, 32, 64, 128, 256, 512, 1024]];
const MOST_UNROLLED: f64 = 16.0;

/// The loops so far, from the outermost.
type Partial = Vec<Level>;

/// The best schedule with each kind of straight code, from the cheapest.
pub(super) fn search(judge: &mut Judge) -> Vec<Schedule> {
    let (mut beam, mut best) = (vec![Partial::new()], BTreeMap::<_, Schedule>::new());
    while !beam.is_empty() {
        let grown: Vec<Partial> = beam.iter().flat_map(|partial| judge.extensions(partial)).collect();
        let mut judged = Vec::from_iter(grown.into_iter().filter_map(|own| Some((judge.complete(&own)?, own))));
        judged.sort_by(|a, b| a.0.score.total_cmp(&b.0.score));
        for (schedule, _) in judged.iter().filter(|own| judge.is_final(&own.0)) {
            let known = best.entry(judge.kind_of(&schedule.levels)).or_insert_with(|| schedule.clone());
            if schedule.score < known.score {
                *known = schedule.clone();
            }
        }
        // Straight code shows its worth only once a loop repeats it.
        let (straight, rolled): (Vec<_>, Vec<_>) = judged
            .into_iter()
            .map(|own| own.1)
            .partition(|partial| partial.iter().all(|level| judge.is_straight(level)));
        let mut alike = BTreeMap::<_, usize>::new();
        let has_room = |partial: &Partial| {
            let count = alike.entry(judge.kind_of(partial)).or_default();
            *count += 1;
            *count <= MOST_ALIKE
        };
        beam = straight.into_iter().chain(rolled.into_iter().filter(has_room).take(WIDTH)).collect();
    }
    let mut best = Vec::from_iter(best.into_values());
    best.sort_by(|a, b| a.score.total_cmp(&b.score));
    let mut tuned = Vec::from_iter(best.into_iter().take(TUNED).map(|schedule| judge.tuned(schedule)));
    // The loops as they are need the fewest steps, and may still gain from threads.
    tuned.extend(
        judge.complete(&[]).filter(|own| judge.is_final(own) && tuned.iter().all(|other| other.levels != own.levels)),
    );
    tuned.sort_by(|a, b| a.score.total_cmp(&b.score));
    tuned
}

impl Judge<'_> {
    /// The straight code and the loop that repeats it, without their sizes.
    fn kind_of(&self, levels: &[Level]) -> Vec<(Axis, Words, bool)> {
        let rolled = levels.iter().rposition(|level| !self.is_straight(level)).unwrap_or(0);
        let is_tile = |level: &Level| self.is_straight(level) && level.span != WHOLE;
        levels[rolled..]
            .iter()
            .map(|level| (level.axis, Words { split: false, ..level.words }, is_tile(level)))
            .collect()
    }

    /// The partial schedule in each loop that could come next.
    fn extensions(&self, partial: &Partial) -> Vec<Partial> {
        let is_straight = partial.iter().all(|level| self.is_straight(level));
        let is_scalar = is_straight && partial.iter().all(|level| level.words.unroll);
        let has_room = |straight: bool| {
            partial.iter().filter(|own| own.span != WHOLE && self.is_straight(own) == straight).count() < MOST_TILES
        };
        let mut levels = vec![];
        for &axis in self.axes.iter().rev() {
            let level = |stride, span, words| Level { axis, stride, span, words };
            match partial.iter().find(|level| level.axis == axis) {
                Some(inner) if inner.span == WHOLE => {}
                Some(inner) if is_straight || *inner == partial[0] && !self.is_straight(inner) => {}
                Some(inner) => levels.push(level(inner.span, WHOLE, Words::NONE)),
                None => {
                    let can_unroll = is_straight && self.trips(axis).most.is_some_and(|most| most <= MOST_UNROLLED);
                    // Part of a vector gains little, and stalls on cells that have just been stored one by one.
                    let is_tiny = self.trips(axis).is_exact && self.trips(axis).count < self.lanes as f64;
                    let has_lanes = is_scalar && self.lanes > 1 && !is_tiny;
                    let whole = [(true, Words::NONE), (can_unroll, Words::UNROLL), (has_lanes, Words::SIMD)];
                    levels.extend(whole.into_iter().filter(|own| own.0).map(|own| level(1, WHOLE, own.1)));
                    let tiles = [
                        (is_straight && has_room(true), Words::UNROLL, true),
                        (partial.is_empty() && has_lanes, Words::SIMD, true),
                        (has_lanes && has_room(false), Words::SIMD, false),
                        (has_room(false), Words::NONE, false),
                    ];
                    for (_, words, is_straight) in tiles.into_iter().filter(|own| own.0) {
                        levels.extend(
                            self.sizes(axis, words, is_straight, 0).into_iter().map(|size| level(1, size, words)),
                        );
                    }
                }
            }
        }
        let extended = levels.into_iter().map(|level| [&[level], &partial[..]].concat());
        // The last pass writes vector types only for the innermost loop of straight code, and for numbers of one width.
        let is_typed = |levels: &Partial| {
            partial.is_empty() && !self.converts() || !(levels[0].words.simd && self.is_straight(&levels[0]))
        };
        extended.filter(|levels| self.is_small(levels) && is_typed(levels)).collect()
    }

    fn is_small(&self, levels: &[Level]) -> bool {
        let copies = |level: &Level| {
            let count = self.trips(level.axis).most.unwrap_or(f64::MAX).min(level.span as f64);
            if level.words.simd { (count / self.lanes as f64).ceil() } else { count }
        };
        let straight = || levels.iter().filter(|level| self.is_straight(level));
        let results: f64 = straight().filter(|level| !self.sums_along(level.axis)).map(copies).product();
        let all: f64 = straight().map(copies).product();
        results + OPERAND_REGISTERS <= self.workload.cpu.registers as f64
            && (all == 1.0 || all * self.body.statements.len() as f64 <= MOST_COPIES)
    }

    /// `pass` is 0 for the beam and 1 for tuning. If no size of the beam's fits, it gets the largest that does.
    fn sizes(&self, axis: Axis, words: Words, is_straight: bool, pass: usize) -> Vec<u64> {
        let (ladder, unit) = match (is_straight, words.simd) {
            (true, true) => (VECTORS, self.lanes),
            (true, false) => (ROWS, 1),
            (false, _) => (BLOCKS, 1),
        };
        let trips = self.trips(axis);
        let fits = |size: &u64| {
            let level = Level { axis, stride: 1, span: *size, words };
            let least = if is_straight { *size } else { 2 * size };
            self.tiled.contains(&axis)
                && self.is_straight(&level) == is_straight
                && least as f64 <= trips.count
                && trips.most.is_none_or(|most| (*size as f64) < most && (trips.is_exact || most % *size as f64 == 0.0))
        };
        let fitting = |pass: usize| ladder[pass].iter().map(|count| count * unit).filter(fits);
        let sizes = Vec::from_iter(fitting(pass));
        if sizes.is_empty() && is_straight { Vec::from_iter(fitting(1).next_back()) } else { sizes }
    }

    /// Moves one size at a time, or those of the straight code together, for as long as that helps.
    fn tuned(&mut self, mut best: Schedule) -> Schedule {
        let resized = |levels: &[Level], axis: Axis, size: u64| {
            let resize = |level: &Level| match level {
                _ if level.axis != axis => *level,
                Level { span: WHOLE, .. } => Level { stride: size, ..*level },
                _ => Level { span: size, ..*level },
            };
            Vec::from_iter(levels.iter().map(resize))
        };
        loop {
            let levels =
                Vec::from_iter(best.levels.iter().map(|it| Level { words: Words { split: false, ..it.words }, ..*it }));
            let (mut together, mut apart) = (vec![levels.clone()], vec![]);
            for tile in levels.iter().filter(|level| level.span != WHOLE) {
                let is_straight = self.is_straight(tile);
                let sizes = self.sizes(tile.axis, tile.words, is_straight, 1);
                let all = |levels: &Partial| Vec::from_iter(sizes.iter().map(|&size| resized(levels, tile.axis, size)));
                if is_straight {
                    together = together.iter().flat_map(all).collect()
                } else {
                    apart.extend(all(&levels))
                }
            }
            let before = best.score;
            for levels in together.into_iter().chain(apart) {
                let other = if self.is_small(&levels) { self.complete(&levels) } else { None };
                best = other.filter(|other| other.score < best.score && self.is_final(other)).unwrap_or(best);
            }
            if best.score == before {
                return best;
            }
        }
    }
}
