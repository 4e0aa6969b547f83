//! The calls that are tried whatever the programs' tests are.

use super::{Search, Step};
use crate::{
    scalar::mix,
    world::{Call, Knob},
};

/// These sizes show a counter, a sum or an index that has too few bits.
const PAST_NARROW_TYPES: [i64; 3] = [259, 1031, 65539];

impl Search<'_, '_> {
    pub(super) fn attempt_all(&mut self, mut calls: Vec<Call>) -> Step<()> {
        calls.sort_by_cached_key(|call| self.estimate(call) as u64);
        calls.iter().try_for_each(|call| self.attempt(call).map(drop))
    }

    fn representative_calls(&self) -> Vec<Call> {
        self.representatives().into_iter().map(|trial| self.completed(&self.trials[trial].call)).collect()
    }

    pub(super) fn small_sizes(&mut self, base: usize) -> Step<()> {
        let (base, bounds) = (self.trials[base].call.clone(), self.bounds());
        let all = |value: i64| self.changed(&base, &bounds.iter().map(|&knob| (knob, value)).collect::<Vec<_>>());
        let mut calls: Vec<Call> = [0, 1, 2, 3, 8, 16, 19].map(all).into();
        calls.extend(
            bounds
                .iter()
                .flat_map(|&knob| (0..5).map(move |value| (knob, value)))
                .map(|change| self.changed(&base, &[change])),
        );
        let widest = bounds.iter().filter_map(|&knob| base.values.get(knob).copied()).max().unwrap_or(1);
        let strides = self.sizes().into_iter().filter(|&knob| self.is_stride(knob));
        let strides: Vec<usize> = strides.collect();
        for padding in [0, 1] {
            let padded: Vec<_> = strides.iter().zip(1..).map(|(&knob, at)| (knob, widest + padding * at)).collect();
            calls.push(self.changed(&base, &padded));
        }
        // A shortcut for equal sizes may forget one of them.
        let set = |call: Call, knobs: &[usize], value| knobs.iter().fold(call, |call, &knob| call.with(knob, value));
        let (sizes, equal) = (self.sizes(), |value: i64| set(all(value), &strides, value));
        for &knob in sizes.iter().filter(|_| sizes.len() > 2 && !self.pair.options.is_output) {
            let wider = Vec::from_iter(strides.iter().copied().filter(|stride| *stride != knob));
            calls.push(if self.is_stride(knob) { set(equal(4), &wider, 7) } else { equal(4).with(knob, 3) });
            calls.extend(self.is_stride(knob).then(|| equal(4).with(knob, 7)));
        }
        if self.pair.options.is_output {
            calls.extend(
                strides.iter().flat_map(|&knob| [-1, 0, 1, 2].map(|value| self.changed(&base, &[(knob, value)]))),
            );
        }
        self.attempt_all(calls)
    }

    /// Other numbers of threads, null pointers, misaligned buffers, and a second call.
    pub(super) fn settings(&mut self) -> Step<()> {
        let mut calls = vec![];
        for call in self.representative_calls() {
            for (position, knob) in self.pair.world.knobs.iter().enumerate() {
                let values: &[i64] = match knob {
                    Knob::Threads => &[1, 2, 4, 17],
                    Knob::Null(_) => &[0, 1],
                    Knob::Skew => &[1, 3],
                    _ => &[],
                };
                calls.extend(values.iter().map(|&value| self.changed(&call, &[(position, value)])));
            }
            if self.pair.has_state {
                let doubled: Vec<_> = self.bounds().into_iter().map(|knob| (knob, call.values[knob] * 2 + 1)).collect();
                let larger = self.changed(&call, &doubled);
                for (earlier, later) in [(&call, &call), (&call, &larger), (&larger, &call)] {
                    calls.push(Call { earlier: Some(earlier.values.clone()), ..later.clone() });
                }
            }
        }
        self.attempt_all(calls)
    }

    /// The lengths of fixed arrays and blocks are among the constants, and a fault shows just past them.
    pub(super) fn near_constants(&mut self) -> Step<()> {
        // The many offsets of unrolled code say less than its few large numbers.
        let is_telling = |constant: &&i64| {
            (4..1 << 22).contains(*constant) && (**constant <= 9 || **constant % 4 == 0 || **constant > 64)
        };
        let near = |&constant: &i64| match constant {
            ..256 => vec![constant + 1, constant, 2 * constant + 3, 2 * constant - 1],
            _ => vec![constant + 1, constant],
        };
        let constants = self.pair.world.constants.integers.iter().filter(is_telling);
        let values = Vec::from_iter(constants.flat_map(near).chain(PAST_NARROW_TYPES));
        let mut calls = vec![];
        for call in self.representative_calls().into_iter().take(3) {
            for knob in self.bounds() {
                calls.extend(values.iter().map(|&value| self.thinned(self.changed(&call, &[(knob, value)]), knob)));
            }
        }
        self.attempt_all(calls.clone())?;
        calls.retain(|call| !self.known.contains_key(call));
        self.postponed = calls;
        Ok(())
    }

    /// Takes each knob from another trial, so that the cases of different sizes also come together.
    pub(super) fn mixtures(&mut self, round: usize) -> Step<()> {
        let valid: Vec<Call> =
            self.trials.iter().filter(|trial| trial.is_valid()).map(|trial| self.completed(&trial.call)).collect();
        let knobs: Vec<usize> = (0..self.pair.world.knobs.len()).filter(|&knob| !self.is_stride(knob)).collect();
        let seen = |knob: usize| {
            let mut values: Vec<i64> =
                valid.iter().map(|call| call.values[knob]).filter(|value| *value <= 300 << (2 * round)).collect();
            values.sort_unstable();
            values.dedup();
            values
        };
        let seen: Vec<Vec<i64>> = knobs.iter().map(|&knob| seen(knob)).collect();
        let mixture = |number: u64| {
            let pick = |(&knob, values): (&usize, &Vec<i64>)| {
                let draw = |turn: u64| {
                    values
                        .get(mix(number + 200 * turn, (knob + 64 * round) as u64) as usize % values.len().max(1))
                        .copied()
                };
                // The bits of a word of flags come together too.
                let turns = if number % 3 == 2 { 0..4 } else { 0..1 };
                Some((knob, turns.filter_map(draw).reduce(|all, own| if own < 0 { all } else { all | own })?))
            };
            self.changed(&valid[0], &knobs.iter().zip(&seen).filter_map(pick).collect::<Vec<_>>())
        };
        let calls = (0..200).map(mixture).filter(|call| self.is_affordable(call)).take(8 * knobs.len()).collect();
        self.attempt_all(calls)
    }
}
