//! Chooses the calls: small sizes, those near the programs' constants, and those that make each test go both ways.
//!
//! Cheap calls come first, in rounds with a growing limit, so a fault is shown at small sizes and the budget goes far.

mod goals;
mod growth;
mod overlaps;
mod plans;
mod summary;

use crate::{
    Finding, Remark, Report,
    data::STYLES,
    judge::{Judgement, Trial},
    pair::{A, B, Pair},
    world::Call,
};
use goals::Goal;
use growth::Growth;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// For each round, the share of the budget that one call may take, and that may be spent by its end.
const ROUNDS: [(i64, f64); 4] = [(2000, 0.08), (200, 0.2), (25, 0.4), (1, 1.0)];
/// A call may always take this much.
const LEAST_LIMIT: i64 = 100_000;
/// The share of the budget for scouting, which comes on top of it.
const SCOUTING: i64 = 10;
/// Each kind of data twice.
const ALL_STYLES: usize = 2 * STYLES.len();

/// Why the search ends before its plans do.
enum End {
    Restart,
    Refuted(Box<Finding>),
    Beyond(Remark),
}

type Step<T> = Result<T, End>;

struct Search<'a, 'o> {
    pair: &'a mut Pair<'o>,
    fuel: &'a mut i64,
    trials: Vec<Trial>,
    known: FxHashMap<Call, usize>,
    /// The sizes that the reference tests. The others are strides, which are kept at least as large as these.
    bounding: u32,
    growth: Growth,
    /// The most that a call may take, and the fuel that must be left at the end of the round.
    limit: i64,
    reserve: i64,
    /// The calls that would meet a goal, but cost too much.
    wanted: BTreeMap<Goal, Call>,
    /// The calls near constants that cost too much.
    postponed: Vec<Call>,
    /// The proofs are over, and calls are only begun, to find those that the compiled code should be tested on.
    is_scouting: bool,
}

pub fn search(pair: &mut Pair) -> Report {
    let mut fuel = pair.options.budget;
    loop {
        let mut search = Search {
            limit: fuel / 2,
            pair,
            fuel: &mut fuel,
            trials: vec![],
            known: FxHashMap::default(),
            bounding: u32::MAX,
            growth: Growth::default(),
            reserve: 0,
            wanted: BTreeMap::new(),
            postponed: vec![],
            is_scouting: false,
        };
        match search.run() {
            Err(End::Restart) => {}
            Err(End::Refuted(finding)) => return Report { finding: Some(*finding), ..Report::default() },
            Err(End::Beyond(remark)) => return Report { doubt: Some(remark), ..Report::default() },
            Ok(()) => return search.summary(),
        }
    }
}

impl Trial {
    /// Whether the two were compared.
    fn is_valid(&self) -> bool {
        matches!(self.judgement, Judgement::Proved | Judgement::Unproved(_))
    }

    fn statements_run(&self, side: usize) -> usize {
        self.coverage[side].statements.iter().filter(|ran| **ran).count()
    }
}

impl Search<'_, '_> {
    fn run(&mut self) -> Step<()> {
        let (base, budget) = (self.baseline()?, self.pair.options.budget);
        for (round, (share, spent)) in ROUNDS.into_iter().enumerate() {
            self.limit = (budget / share).max(LEAST_LIMIT);
            self.reserve = (budget as f64 * (1.0 - spent)) as i64;
            self.measure_growth(base)?;
            self.small_sizes(base)?;
            if round + 1 == ROUNDS.len() {
                self.revisit_doubt()?;
                self.pursue_missed()?;
            }
            self.pursue_all(false)?;
            self.settings()?;
            self.overlaps(base)?;
            if round + 1 < ROUNDS.len() {
                self.pursue_all(true)?;
                self.near_constants()?;
                self.mixtures(round)?;
            }
        }
        if !self.pair.options.is_output {
            (self.is_scouting, *self.fuel) = (true, budget / SCOUTING);
            self.pursue_all(false)?;
        }
        Ok(())
    }

    fn sizes(&self) -> Vec<usize> {
        (0..self.pair.world.knobs.len()).filter(|&knob| self.pair.world.knobs[knob].is_size()).collect()
    }

    fn is_stride(&self, knob: usize) -> bool {
        self.pair.world.knobs[knob].is_size() && self.bounding >> knob & 1 == 0
    }

    fn bounds(&self) -> Vec<usize> {
        self.sizes().into_iter().filter(|&knob| !self.is_stride(knob)).collect()
    }

    /// The call with a value for every knob.
    fn completed(&self, call: &Call) -> Call {
        let (mut call, knobs) = (call.clone(), &self.pair.world.knobs);
        call.values.extend(knobs[call.values.len()..].iter().map(|knob| knob.default_value()));
        call
    }

    /// The call with some knobs changed. Strides that were wide enough stay so.
    fn changed(&self, call: &Call, changes: &[(usize, i64)]) -> Call {
        let (mut call, knobs, bounds) = (self.completed(call), &self.pair.world.knobs, self.bounds());
        let widest = |call: &Call| bounds.iter().map(|&knob| call.values[knob]).max().unwrap_or(1).max(1);
        let before = widest(&call);
        let set = |call: &mut Call, knob: usize, value: i64| {
            call.values[knob] = value.clamp(knobs[knob].range().0, knobs[knob].range().1)
        };
        changes.iter().for_each(|&(knob, value)| set(&mut call, knob, value));
        for stride in (0..knobs.len()).filter(|&knob| self.is_stride(knob) && changes.iter().all(|it| it.0 != knob)) {
            if call.values[stride] >= before {
                let padded = widest(&call).saturating_add(call.values[stride] - before);
                set(&mut call, stride, padded);
            }
        }
        call
    }

    fn is_affordable(&self, call: &Call) -> bool {
        self.known.contains_key(call) || self.estimate(call) <= self.limit.min(*self.fuel - self.reserve) as f64
    }

    /// Judges the call, unless it would cost too much, and returns the position of its trial.
    fn attempt(&mut self, call: &Call) -> Step<Option<usize>> {
        let (call, limit) = (self.completed(call), (2 * self.limit).min(*self.fuel));
        let is_final = |trial: &Trial| !matches!(trial.judgement, Judgement::TooLarge) || limit < 4 * trial.costs[1];
        match self.known.get(&call) {
            _ if self.is_scouting => return Ok(self.scout(call)),
            Some(&known) if is_final(&self.trials[known]) => return Ok(Some(known)),
            _ if *self.fuel <= self.reserve || !self.is_affordable(&call) => return Ok(None),
            _ => {}
        }
        let sampled = self.trials.iter().filter(|trial| trial.was_sampled).count();
        let trial = self.judge(&call, limit, if sampled < 3 { ALL_STYLES } else { 4 })?;
        if self.bounding != u32::MAX {
            self.bounding |= tested_sizes(&trial);
        }
        self.known.insert(call, self.trials.len());
        self.trials.push(trial);
        Ok(Some(self.trials.len() - 1))
    }

    /// The cheapest call that has no proof may have seen few kinds of data, in an early round. It now gets all.
    fn revisit_doubt(&mut self) -> Step<()> {
        let unproved = self.trials.iter().filter(|trial| matches!(trial.judgement, Judgement::Unproved(_)));
        let Some(cheapest) = unproved.filter(|trial| trial.was_sampled).min_by_key(|trial| trial.costs[0]) else {
            return Ok(());
        };
        self.judge(&self.completed(&cheapest.call), *self.fuel / 4, ALL_STYLES).map(drop)
    }

    fn judge(&mut self, call: &Call, limit: i64, styles: usize) -> Step<Trial> {
        let trial = self.pair.judge(call, limit, styles);
        *self.fuel -= trial.costs[1];
        match trial.judgement {
            Judgement::Restart => Err(End::Restart),
            Judgement::Refuted(finding) => Err(End::Refuted(finding)),
            _ => Ok(trial),
        }
    }

    fn scout(&mut self, call: Call) -> Option<usize> {
        let known =
            self.known.get(&call).filter(|known| !matches!(self.trials[**known].judgement, Judgement::TooLarge));
        if known.is_some() || *self.fuel <= 0 {
            return known.copied();
        }
        self.trials.push(self.pair.scout(&call, LEAST_LIMIT));
        *self.fuel -= self.trials.last()?.costs[1];
        self.known.insert(call, self.trials.len() - 1);
        Some(self.trials.len() - 1)
    }

    /// The first valid call that runs all of the reference, or else the one that runs the most.
    fn baseline(&mut self) -> Step<usize> {
        let (sizes, start) = (self.sizes(), self.completed(&Call::default()));
        let distinct = |first: i64| -> Vec<(usize, i64)> {
            sizes.iter().zip(0..).map(|(&knob, at)| (knob, first + at % 3)).collect()
        };
        let equal = |value: i64| -> Vec<(usize, i64)> { sizes.iter().map(|&knob| (knob, value)).collect() };
        let constants = self.pair.world.constants.integers.iter().filter(|it| (3..=256).contains(*it));
        let mut plans = vec![distinct(if sizes.len() > 4 { 2 } else { 5 }), distinct(9), equal(4), equal(2), equal(1)];
        plans.extend(constants.take(12).map(|&constant| equal(constant)));
        for plan in plans {
            let has_valid = self.trials.iter().any(Trial::is_valid);
            let Some(trial) = self.attempt(&self.changed(&start, &plan))? else { continue };
            if self.bounding == u32::MAX && !matches!(self.trials[trial].judgement, Judgement::Invalid(_)) {
                self.bounding = tested_sizes(&self.trials[trial]);
            }
            match &self.trials[trial].judgement {
                Judgement::Beyond(remark) if !has_valid => return Err(End::Beyond(remark.clone())),
                _ if has_valid
                    || self.trials[trial].is_valid() && !self.trials[trial].coverage[A].statements.contains(&false) =>
                {
                    break;
                }
                _ => self.limit = self.limit.min(*self.fuel / 8).max(LEAST_LIMIT),
            }
        }
        let valid = (0..self.trials.len()).filter(|&trial| self.trials[trial].is_valid());
        valid.rev().max_by_key(|&trial| self.trials[trial].statements_run(A)).ok_or_else(|| {
            let why = self.trials.iter().find_map(|trial| match &trial.judgement {
                Judgement::Invalid(remark) => Some(Remark {
                    text: format!("in every call that was tried, the reference {}", remark.text),
                    ..remark.clone()
                }),
                _ => self.pair.skipped(trial),
            });
            End::Beyond(why.unwrap_or(Remark::new("one call takes more operations than the prover's budget")))
        })
    }

    /// Cheap valid calls that together run all the code that has run, and go all the ways that tests have gone.
    fn representatives(&self) -> Vec<usize> {
        let mut open = [A, B].map(|side| vec![true; self.pair.programs[side].statements.len()]);
        let mut chosen = vec![];
        while chosen.len() < 5 {
            let gain = |trial: &Trial| -> usize {
                (0..2)
                    .map(|side| {
                        trial.coverage[side]
                            .statements
                            .iter()
                            .zip(&open[side])
                            .filter(|(ran, open)| **ran && **open)
                            .count()
                    })
                    .sum()
            };
            let plain = (0..self.trials.len()).filter(|&at| {
                let trial = &self.trials[at];
                trial.is_valid()
                    && trial.call.overlap.is_none()
                    && trial.call.earlier.is_none()
                    && trial.costs[1] <= self.limit
            });
            // Below 3, a size hides most of what the others do.
            let is_full =
                |trial: &Trial| self.bounds().iter().filter(|&&knob| trial.call.values.get(knob) >= Some(&3)).count();
            let rank = |at: &usize| (gain(&self.trials[*at]), is_full(&self.trials[*at]), -self.trials[*at].costs[1]);
            let Some(best) = plain.max_by_key(rank).filter(|&best| gain(&self.trials[best]) > 0) else { break };
            for side in [A, B] {
                open[side]
                    .iter_mut()
                    .zip(&self.trials[best].coverage[side].statements)
                    .for_each(|(open, ran)| *open &= !ran);
            }
            chosen.push(best);
        }
        chosen
    }
}

fn tested_sizes(trial: &Trial) -> u32 {
    trial.coverage[A].gaps.iter().fold(0, |sizes, gap| sizes | gap.taint) & !crate::value::VARYING
}
