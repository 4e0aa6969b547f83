//! Whether one set of timings is faster than another, beyond the noise.

use serde::{Deserialize, Serialize};

/// Moving unchanged code in memory changes its time by this much.
const LEAST_GAIN: f64 = 1.03;
/// Standard deviations of Mann and Whitney's statistic. Four runs that all beat four others have 2.3.
const LEAST_EVIDENCE: f64 = 2.2;
/// With 2, 3, and 4 or more runs in all, a gap this wide between the slowest and the fastest needs no more runs.
const CLEAR_GAPS: [f64; 3] = [1.6, 1.4, 1.15];

/// So many runs must be that far ahead of the best of so many.
const LEAST_RUNS_AHEAD: usize = 3;
const LEAST_RUNS_WHEN_BUSY: usize = 6;

/// Seconds, from runs that took turns.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Timings {
    pub before: Vec<f64>,
    pub after: Vec<f64>,
}

/// Rounds down, since noise only ever adds time.
pub fn median(times: &[f64]) -> f64 {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    times.get(times.len().saturating_sub(1) / 2).copied().unwrap_or(f64::NAN)
}

fn least(times: &[f64]) -> f64 {
    times.iter().copied().fold(f64::INFINITY, f64::min)
}

impl Timings {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() || self.after.is_empty()
    }

    pub fn gain(&self) -> f64 {
        median(&self.before) / median(&self.after).max(1e-9)
    }

    /// Between the best runs, which other work on the machine has disturbed least.
    pub fn gain_at_best(&self) -> f64 {
        least(&self.before) / least(&self.after).max(1e-9)
    }

    pub fn is_faster(&self) -> bool {
        if self.is_empty() || self.gain().min(self.gain_at_best()) < LEAST_GAIN {
            return false;
        }
        let runs = self.before.len() + self.after.len();
        let gap = least(&self.before) / self.after.iter().copied().fold(1e-9, f64::max);
        let pairs = (self.before.len() * self.after.len()) as f64;
        let wins: usize =
            self.after.iter().map(|after| self.before.iter().filter(|before| after < before).count()).sum();
        let evidence = (wins as f64 - pairs / 2.0) / (pairs * (runs + 1) as f64 / 12.0).sqrt();
        // On a busy machine only the undisturbed runs tell.
        let far_ahead = self.after.iter().filter(|&&after| after * CLEAR_GAPS[2] <= least(&self.before)).count();
        self.before.len() >= LEAST_RUNS_WHEN_BUSY && far_ahead >= LEAST_RUNS_AHEAD
            || gap >= CLEAR_GAPS[runs.min(4) - 2]
            || evidence >= LEAST_EVIDENCE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_faster(before: &[f64], after: &[f64]) -> bool {
        Timings { before: before.into(), after: after.into() }.is_faster()
    }

    #[test]
    fn a_small_gain_needs_more_runs_than_a_large_one() {
        assert!(is_faster(&[1.0], &[0.5]) && !is_faster(&[1.0], &[0.8]));
        assert!(!is_faster(&[1.0, 1.01], &[0.9, 0.91]) && is_faster(&[1.0, 1.01, 1.02, 1.0], &[0.9, 0.91, 0.9, 0.92]));
    }

    #[test]
    fn disturbed_runs_do_not_hide_a_gain() {
        assert!(is_faster(&[1.0, 1.0, 1.1, 1.0, 2.0, 2.1], &[0.6, 0.6, 0.7, 1.2, 1.3, 2.2]));
    }

    #[test]
    fn noise_and_tiny_gains_do_not_count() {
        assert!(!is_faster(&[1.0, 1.5, 1.4, 1.6], &[1.0, 1.1, 1.5, 1.2]));
        assert!(!is_faster(&[1.0; 9], &[0.99; 9]) && !is_faster(&[1.0], &[]));
    }
}
