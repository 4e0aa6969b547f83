//! Comparing and timing versions of a program that has its own `main`.

use crate::{
    build::{Purpose, Workshop},
    compare,
    process::{self, Deadline, Finished},
    timing::Timing,
    workload::{self, Fault, PATIENCE, THREADS},
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::Build;
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

/// A timing that happens to repeat must not pass for a result.
const REFERENCE_RUNS: usize = 3;
const TIMING_ROUNDS: usize = 3;

pub struct WholeProgram {
    workshop: Workshop,
    arguments: Vec<String>,
    expected: Finished,
    /// The lines, from 0, that the reference itself prints differently from run to run.
    pub unsteady_lines: BTreeSet<usize>,
}

impl WholeProgram {
    /// Builds and runs the reference, which may take `timeout` each time.
    pub fn new(build: &Build, reference: &Path, arguments: Vec<String>, timeout: Duration) -> Result<Self> {
        let workshop = Workshop::new(build, &std::env::temp_dir(), "", Deadline::default())?;
        let program = workshop.build_whole(reference, Purpose::Candidate { sanitize: false })?;
        let run = || match run(&program, &arguments, Some(THREADS[0]), timeout)? {
            finished if finished.succeeded() => Ok(finished),
            finished => Err(Diagnostic::unusable(format!("{} {}", reference.display(), finished.failure()))
                .help("give its arguments with --run-args, or test one function with --function")),
        };
        let (expected, mut unsteady_lines) = (run()?, BTreeSet::new());
        for _ in 1..REFERENCE_RUNS {
            let again = run()?;
            let pairs = lines(&expected).zip(lines(&again)).enumerate();
            unsteady_lines.extend(pairs.filter(|(_, (a, b))| a != b).map(|(number, _)| number));
        }
        Ok(Self { workshop, arguments, expected, unsteady_lines })
    }

    /// Whether the reference prints anything that can be compared.
    pub fn has_results(&self) -> bool {
        lines(&self.expected).count() > self.unsteady_lines.len()
    }

    pub fn check(&self, candidate: &Path, tolerance: Option<f64>) -> Result<Option<Fault>> {
        let program = self.workshop.build_whole(candidate, Purpose::Candidate { sanitize: false })?;
        for threads in THREADS {
            let found = run(&program, &self.arguments, Some(threads), self.allowance())?;
            let symptom = match found.succeeded() {
                true => compare::outputs([&self.steady(&self.expected), &self.steady(&found)], tolerance).map(Ok),
                false => Some(Err(found.failure())),
            };
            if let Some(symptom) = symptom {
                return Ok(Some(Fault::new("its own `main`", threads, symptom)));
            }
        }
        Ok(None)
    }

    /// The times of whole runs, taken in turns.
    pub fn time(&self, files: &[PathBuf]) -> Result<Vec<Timing>> {
        let programs = files.iter().map(|file| self.workshop.build_whole(file, Purpose::AsGiven));
        let programs = programs.collect::<Result<Vec<_>>>()?;
        let mut timings = vec![Timing::default(); files.len()];
        for number in (0..TIMING_ROUNDS).flat_map(|_| 0..files.len()) {
            let finished = run(&programs[number], &self.arguments, None, self.allowance())?;
            if !finished.succeeded() {
                return Err(Diagnostic::refused(format!("{} {}", files[number].display(), finished.failure())));
            }
            timings[number].add_burst(&[finished.elapsed]);
        }
        Ok(timings)
    }

    fn allowance(&self) -> Duration {
        workload::allowance(self.expected.elapsed, PATIENCE)
    }

    /// The output with the unsteady lines blanked, so that the others keep their numbers.
    fn steady(&self, run: &Finished) -> Vec<u8> {
        let kept = lines(run)
            .enumerate()
            .map(|(number, line)| if self.unsteady_lines.contains(&number) { b"\n" } else { line });
        kept.flatten().copied().collect()
    }
}

/// Standard error often has timings, so it counts only if nothing else is printed.
fn lines(run: &Finished) -> impl Iterator<Item = &[u8]> {
    (if run.stdout.is_empty() { &run.stderr } else { &run.stdout }).split_inclusive(|&byte| byte == b'\n')
}

fn run(program: &Path, arguments: &[String], threads: Option<usize>, limit: Duration) -> Result<Finished> {
    let mut command = Command::new(program);
    if let Some(threads) = threads {
        workload::on_threads(&mut command, threads);
    }
    process::run(command.args(arguments), limit, Deadline::default())
}
