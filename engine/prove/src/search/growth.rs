//! What a call will cost, from how the cost grew with each size.

use super::{Search, Step};
use crate::{pair::A, world::Call};
use std::cell::LazyCell;

#[derive(Default)]
pub(super) struct Growth {
    /// For each knob, the reference's cost at three values of it, as logarithms. The first is the baseline's.
    curves: Vec<Vec<(f64, f64)>>,
    base: f64,
}

fn logarithm(value: i64) -> f64 {
    (value.max(2) as f64).ln()
}

impl Search<'_, '_> {
    pub(super) fn measure_growth(&mut self, base: usize) -> Step<()> {
        let (call, cost) = (self.completed(&self.trials[base].call), logarithm(self.trials[base].costs[0]));
        self.growth.base = cost;
        self.growth.curves.resize(call.values.len(), vec![]);
        for knob in self.bounds() {
            if self.growth.curves[knob].is_empty() {
                self.growth.curves[knob].push((logarithm(call.values[knob]), cost));
            }
            while let known @ ..3 = self.growth.curves[knob].len() {
                let value = call.values[knob].max(4) << known;
                let probed = self.attempt(&self.changed(&call, &[(knob, value)]))?;
                let Some(trial) = probed.map(|trial| &self.trials[trial]).filter(|trial| trial.is_valid()) else {
                    break;
                };
                self.growth.curves[knob].push((logarithm(value), logarithm(trial.costs[0])));
            }
        }
        Ok(())
    }

    pub(super) fn estimate(&self, call: &Call) -> f64 {
        let Some(largest) = self.trials.iter().filter(|trial| trial.is_valid()).max_by_key(|trial| trial.costs[0])
        else {
            return 0.0;
        };
        let factor = |(curve, value): (&Vec<(f64, f64)>, &i64)| match curve[..] {
            [] => 0.0,
            [only] => 2.0 * (logarithm(*value) - only.0).max(0.0),
            [first, .., last] if logarithm(*value) <= last.0 => {
                (last.1 - first.1) * (logarithm(*value) - first.0) / (last.0 - first.0).max(0.1)
            }
            [.., before, last] => {
                // Fixed costs hide part of the degree at small sizes.
                let degree = ((last.1 - before.1) / (last.0 - before.0).max(0.1) + 0.25).round().max(0.0);
                last.1 - self.growth.base + degree * (logarithm(*value) - last.0)
            }
        };
        let reference = (self.growth.base + self.growth.curves.iter().zip(&call.values).map(factor).sum::<f64>()).exp();
        let calls = if call.earlier.is_some() { 2.0 } else { 1.0 };
        calls * reference * (largest.costs[1] as f64 / largest.costs[0].max(1) as f64).min(20.0)
    }

    /// The call with sizes other than `kept` made smaller, until it can be afforded.
    pub(super) fn thinned(&self, mut call: Call, kept: usize) -> Call {
        let least = LazyCell::new(|| self.least_useful());
        while !self.is_affordable(&call) && !self.is_scouting {
            let others = least.iter().filter(|(knob, least)| *knob != kept && call.values[*knob] > *least);
            let Some(&(largest, least)) = others.max_by_key(|(knob, _)| call.values[*knob]) else { break };
            call = self.changed(&call, &[(largest, (call.values[largest] / 2).max(least))]);
        }
        call
    }

    /// The least value of each size, from 2, with which the reference has been seen to run all that it runs.
    fn least_useful(&self) -> Vec<(usize, i64)> {
        let valid = self.trials.iter().filter(|trial| trial.is_valid());
        let valid = Vec::from_iter(valid.map(|trial| (trial.statements_run(A), &trial.call.values)));
        let most = valid.iter().map(|it| it.0).max();
        let least = |knob: usize| {
            let values = valid.iter().filter(|it| Some(it.0) == most).filter_map(|it| it.1.get(knob).copied());
            (knob, values.filter(|value| *value >= 2).min().unwrap_or(2))
        };
        self.bounds().into_iter().map(least).collect()
    }
}
