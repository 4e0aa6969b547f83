//! Moves sizes until each comparison has gone both ways, and has done so by the least margin.

use super::{Search, Step};
use crate::{
    code::Pc,
    judge::{Judgement, Trial},
    machine::MAY_VARY,
    pair::{A, B},
    world::Call,
};

/// No size is moved further than this.
const MAX_DISTANCE: u64 = 1 << 36;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Goal {
    pub side: usize,
    pub test: usize,
    pub outcome: bool,
    /// One step would change the outcome, which is where a bound that is off by one shows.
    pub is_narrow: bool,
}

impl Goal {
    /// By how much an operand must change; `None` if the call does not come to the test.
    fn distance(self, trial: &Trial) -> Option<u64> {
        let least = trial.coverage[self.side].gaps[self.test].least;
        match [self.outcome, !self.outcome].map(|outcome| least[usize::from(outcome)]) {
            _ if matches!(trial.judgement, Judgement::TooLarge) => None,
            [u64::MAX, u64::MAX] => None,
            [u64::MAX, other] => Some(other + 1),
            [own, _] => Some(if self.is_narrow { own } else { 0 }),
        }
    }
}

impl Search<'_, '_> {
    /// The trial that comes nearest, and its distance.
    pub(super) fn nearest(&self, goal: Goal) -> Option<(usize, u64)> {
        let distances = self.trials.iter().enumerate().filter_map(|(at, trial)| Some((at, goal.distance(trial)?)));
        distances.min_by_key(|&(at, distance)| {
            // Buffers that overlap at larger sizes take another way.
            let trial = &self.trials[at];
            (
                distance > 0 && trial.call.overlap.is_some(),
                distance,
                !trial.is_valid(),
                trial.extents.is_empty(),
                trial.costs[1],
            )
        })
    }

    /// For each test that no compared call took both ways: its side, its position, and a larger call that should.
    pub(super) fn open_goals(&self) -> Vec<(usize, Pc, Call)> {
        let call = |goal: Goal| match self.nearest(goal)? {
            (trial, 0) => {
                matches!(self.trials[trial].judgement, Judgement::Scouted).then_some(&self.trials[trial].call)
            }
            _ => self.wanted.get(&goal),
        };
        let open = |goal: Goal| Some((goal.side, self.pair.programs[goal.side].tests[goal.test], call(goal)?.clone()));
        self.goals(false).into_iter().filter_map(open).collect()
    }

    fn goals(&self, is_narrow: bool) -> Vec<Goal> {
        let tests =
            [B, A].into_iter().flat_map(|side| (0..self.pair.programs[side].tests.len()).map(move |test| (side, test)));
        tests.flat_map(|(side, test)| [true, false].map(|outcome| Goal { side, test, outcome, is_narrow })).collect()
    }

    pub(super) fn pursue_all(&mut self, is_narrow: bool) -> Step<()> {
        self.pursue_while(is_narrow, |_| true)
    }

    /// Changed code that no call has run is worth a second budget.
    pub(super) fn pursue_missed(&mut self) -> Step<()> {
        let loan = if self.pair.options.is_output { 0 } else { self.pair.options.budget };
        (self.limit, *self.fuel) = (self.limit + loan, *self.fuel + loan);
        let pursued =
            self.pursue_while(false, |this| [A, B].iter().any(|&side| !this.missed(side, MAY_VARY).is_empty()));
        (self.limit, *self.fuel) = (self.limit - loan, *self.fuel - loan);
        pursued
    }

    /// Meeting one goal may lead to the tests of others, so this goes on while there are new trials.
    fn pursue_while(&mut self, is_narrow: bool, is_wanted: fn(&Self) -> bool) -> Step<()> {
        for _ in 0..6 {
            let before = self.trials.len();
            let mut open: Vec<(u64, Goal)> =
                self.goals(is_narrow).into_iter().filter_map(|goal| Some((self.nearest(goal)?.1, goal))).collect();
            open.retain(|(distance, _)| (1..MAX_DISTANCE).contains(distance));
            open.sort_unstable();
            for (_, goal) in open {
                if !is_wanted(self) {
                    return Ok(());
                }
                self.pursue(goal)?;
            }
            if self.trials.len() == before {
                break;
            }
        }
        Ok(())
    }

    /// Tries each size that the test depends on: a step of the whole distance, and one along the slope.
    fn pursue(&mut self, goal: Goal) -> Step<()> {
        let Some((from, distance @ 1..MAX_DISTANCE)) = self.nearest(goal) else { return Ok(()) };
        let (call, taint) =
            (self.completed(&self.trials[from].call), self.trials[from].coverage[goal.side].gaps[goal.test].taint);
        let named: Vec<usize> = (0..call.values.len()).filter(|knob| taint >> knob & 1 == 1).collect();
        let distance = distance as i64;
        for knob in if named.is_empty() { self.bounds() } else { named } {
            if goal.is_narrow && self.is_stride(knob) {
                continue;
            }
            let value = call.values[knob];
            let reach = |this: &mut Self, to: i64| -> Step<Option<i64>> {
                let moved = this.changed(&call, &[(knob, to)]);
                let thinned = this.thinned(moved, knob);
                let trial = this.attempt(&thinned)?;
                Ok(trial
                    .and_then(|trial| goal.distance(&this.trials[trial]))
                    .map(|distance| distance.min(MAX_DISTANCE) as i64))
            };
            let step = 1 + value.abs() / 2;
            let mut target = value + distance;
            if distance > 64
                && let Some(probed) = reach(self, value + step)?
            {
                target = match distance - probed {
                    0 => 4 * value + 4,
                    gain => value + (distance as f64 * step as f64 / gain as f64).ceil() as i64,
                };
            }
            let mut others = vec![];
            if distance <= 64 {
                // A test of a remainder wants a round size. A stride is made narrower only as a last resort.
                let rounded = [8, 64].map(|multiple| (value.max(0) / multiple + 1) * multiple);
                others
                    .extend([2 * value + distance].into_iter().chain(rounded.into_iter().filter(|_| !goal.is_narrow)));
                others.insert(if self.is_stride(knob) { others.len() } else { 0 }, value - distance);
            }
            for to in [target].into_iter().filter(|target| *target >= -1).chain(others) {
                match reach(self, to)? {
                    Some(0) => return Ok(()),
                    None if to == target && !goal.is_narrow && !self.is_scouting => {
                        self.wanted.insert(goal, self.thinned(self.changed(&call, &[(knob, to)]), knob));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
