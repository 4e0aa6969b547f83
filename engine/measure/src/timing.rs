//! Timing one function in several files, in turns, so that noise falls on all alike.

use crate::{
    build::Purpose,
    process::Deadline,
    workload::{PATIENCE, Reference, Setup},
};
use optitrust_ast::{Diagnostic, Result};
use rayon::prelude::*;
use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

const MIN_ROUNDS: usize = 3;

/// The median time of a call in each burst of calls.
#[derive(Clone, Default)]
pub struct Timing {
    pub bursts: Vec<Duration>,
}

impl Timing {
    pub(crate) fn add_burst(&mut self, times: &[Duration]) {
        self.bursts.push(quantile(times, 0.5));
    }

    pub fn median(&self) -> Duration {
        quantile(&self.bursts, 0.5)
    }

    pub fn best(&self) -> Duration {
        quantile(&self.bursts, 0.0)
    }

    /// The interquartile range, relative to the median.
    pub fn spread(&self) -> f64 {
        let range = quantile(&self.bursts, 0.75) - quantile(&self.bursts, 0.25);
        range.div_duration_f64(self.median())
    }
}

/// Rounds down, since noise only ever adds time.
fn quantile(times: &[Duration], share: f64) -> Duration {
    let mut times = times.to_vec();
    times.sort();
    times.get((share * times.len().saturating_sub(1) as f64) as usize).copied().unwrap_or_default()
}

/// Describes the call that was timed for about `budget`, and gives each file's timing. The first file sets the sizes.
pub fn bench(setup: &Setup, files: &[PathBuf], budget: Duration) -> Result<(String, Vec<Timing>)> {
    let mut workload = setup.workload(&std::env::temp_dir(), Deadline::default(), true)?;
    let first = files.iter().take(1).map(|file| (file, Purpose::Reference { sanitize: false }));
    let builds: Vec<_> = first.chain(files.iter().map(|file| (file, Purpose::AsGiven))).collect();
    let programs: Vec<_> = builds.par_iter().map(|(file, purpose)| workload.workshop().build(file, *purpose)).collect();
    let mut programs = programs.into_iter().collect::<Result<Vec<_>>>()?;
    let reference = Reference { program: programs.remove(0), name: files[0].display().to_string() };
    let call = workload.prepare_timing(&reference, &mut None)?;

    let (start, mut timings) = (Instant::now(), vec![Timing::default(); files.len()]);
    for round in (0..).take_while(|&round| round < MIN_ROUNDS || start.elapsed() < budget) {
        // Each file follows each other in turn.
        for number in (0..files.len()).map(|turn| (turn + round) % files.len()) {
            let times = workload.time(&programs[number], &[], PATIENCE.min(setup.timeout))?;
            let failed = |failure| Diagnostic::refused(format!("{} {failure}, with {call}", files[number].display()));
            timings[number].add_burst(&times.map_err(failed)?);
        }
    }
    Ok((call, timings))
}
