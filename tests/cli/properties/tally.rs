//! What was compared and what failed.

use super::{
    batch::Batch,
    trial::{Failure, Outcome, Trial},
};
use std::{collections::BTreeMap, fmt, fs, path::Path};

#[derive(Default)]
pub struct Tally {
    /// Transformations that changed the code, and whose result was run on its fast path and compared.
    pub accepted: usize,
    programs: usize,
    /// Those of the programs that the prover covers in full.
    pub proved: usize,
    pub by_kind: BTreeMap<String, usize>,
    /// By what their program or its build has.
    pub by_feature: BTreeMap<&'static str, usize>,
    /// Programs, by the reason.
    uncounted: BTreeMap<&'static str, usize>,
    /// Seeds, by the kind of failure.
    pub failures: BTreeMap<String, Vec<u64>>,
}

impl Tally {
    pub fn add(&mut self, trials: &[Trial], batch: &Batch) {
        for (trial, outcome) in trials.iter().zip(&batch.outcomes) {
            match outcome {
                Outcome::Uncounted(why) => *self.uncounted.entry(why).or_default() += 1,
                Outcome::Accepted { steps, is_proved } => {
                    self.proved += usize::from(*is_proved);
                    self.programs += 1;
                    self.accepted += steps.len();
                    steps.iter().for_each(|step| *self.by_kind.entry(step.clone()).or_default() += 1);
                    for feature in trial.kernel.features().into_iter().chain(trial.build.features()) {
                        *self.by_feature.entry(feature).or_default() += steps.len();
                    }
                }
                Outcome::Failed(failure) => {
                    save(trial, batch, failure);
                    self.failures.entry(failure.kind.clone()).or_default().push(trial.kernel.seed);
                }
            }
        }
    }
}

/// Keeps the trial's files in a folder that is named after its seed.
pub fn save(trial: &Trial, batch: &Batch, Failure { kind, details }: &Failure) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("failures/{}", trial.kernel.seed));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let names = ["before.c", "after.c", "moves.star", "saved.star"].map(|name| trial.file(name));
    for name in names.iter().map(String::as_str).chain(["shape.h"]).filter(|name| batch.sandbox.path(name).exists()) {
        fs::copy(batch.sandbox.path(name), folder.join(name)).unwrap();
    }
    fs::write(folder.join("report.txt"), format!("{kind}\noptitrust {}\n\n{details}", trial.arguments())).unwrap();
    eprintln!("{kind}: see {}", folder.display());
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { accepted, programs, proved, by_kind, by_feature, uncounted, failures } = self;
        writeln!(out, "transformations by kind: {by_kind:#?}\nby feature: {by_feature:#?}")?;
        writeln!(out, "programs that do not count: {uncounted:#?}\nfailures: {failures:?}")?;
        write!(
            out,
            "{accepted} transformations of {} kinds were compared, in {programs} programs, of which {proved} are also proved",
            by_kind.len()
        )
    }
}
