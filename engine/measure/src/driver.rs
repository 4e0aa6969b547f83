//! Runs under the user's own `main`. What it prints is compared, and the time in the function is measured.

use crate::{
    build::Workshop,
    compare, glue,
    process::{self, Deadline, Finished},
    workload::{self, Attempt, Checks, Coverage, Fault, Reference, Rounding, Setup, THREADS, Workload},
};
use optitrust_ast::{Diagnostic, Result};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

pub struct Driver<'a> {
    setup: &'a Setup,
    name: String,
    object: PathBuf,
    workshop: Workshop,
    checks: Checks,
    /// The reference's runs, for each of `THREADS`.
    expected: Vec<Run>,
    reference: Option<PathBuf>,
}

struct Run {
    finished: Finished,
    calls: u64,
    /// In the function, or in the whole program if the driver never calls the function itself.
    time: Duration,
}

impl Run {
    /// Standard error often has timings, so it counts only if nothing else is printed.
    fn output(&self) -> &[u8] {
        if self.finished.stdout.is_empty() { &self.finished.stderr } else { &self.finished.stdout }
    }
}

impl<'a> Driver<'a> {
    pub fn new(setup: &'a Setup, source: &Path, folder: &Path, deadline: Deadline) -> Result<Self> {
        let mut workshop = Workshop::new(&setup.build, folder, "", deadline)?;
        let symbol = match &setup.kernel.cpp {
            Some(function) if function.takes_copies => {
                let message =
                    format!("a driver cannot time `{}`, which has no loop and takes references", function.name);
                return Err(Diagnostic::unusable(message).help("leave out --driver"));
            }
            Some(function) => workshop.symbol_of(&function.name, &function.file)?,
            None => setup.kernel.name.clone(),
        };
        workshop.set_glue(&glue::for_driver(&setup.kernel, &symbol))?;
        workshop.add_support(include_str!("stopwatch.c"), "-O1")?;
        let object = workshop.add_users_file(source, "-Umain")?;
        workshop.add_linker_flag(&format!("-Wl,--wrap={symbol}"));
        Ok(Self {
            setup,
            name: source.display().to_string(),
            object,
            workshop,
            checks: Checks::default(),
            expected: vec![],
            reference: None,
        })
    }

    fn run(&self, launcher: &[String], program: &Path, threads: Option<usize>, limit: Duration) -> Attempt<Run> {
        let (command, wait) = workload::launch(launcher, program, limit);
        self.run_command(command, threads, [limit, wait])
    }

    fn run_command(&self, mut command: Command, threads: Option<usize>, [limit, wait]: [Duration; 2]) -> Attempt<Run> {
        let times = self.workshop.path("times");
        command.env("OPTITRUST_TIMES", &times).env("OPTITRUST_SECONDS", (limit.as_secs() + 1).to_string());
        if let Some(threads) = threads {
            workload::on_threads(&mut command, threads);
        }
        let finished = process::run(&mut command, wait, self.workshop.deadline)?;
        if !finished.succeeded() {
            let has_started = !self.checks.sanitize || times.exists();
            return if has_started { Ok(Err(finished.failure())) } else { Err(workload::cannot_start(&finished)) };
        }
        let text = fs::read_to_string(times).unwrap_or_default();
        let (calls, time) = match text.split_whitespace().flat_map(str::parse).collect::<Vec<u64>>()[..] {
            [0, _, whole] => (0, Duration::from_nanos(whole)),
            [calls, inside, _] => (calls, Duration::from_nanos(inside.max(1))),
            _ => (0, finished.elapsed),
        };
        Ok(Ok(Run { finished, calls, time }))
    }

    fn run_reference(&self, reference: &Reference, threads: usize) -> Result<Run> {
        let (driver, file) = (&self.name, &reference.name);
        let run = self.run(&[], &reference.program, Some(threads), self.setup.timeout)?;
        let run =
            run.map_err(|failure| Diagnostic::unusable(format!("with the reference, {file}, {driver} {failure}")))?;
        if run.calls == 0 && self.workshop.links_alone(&self.object) {
            let advice =
                format!("declare `{}` in the driver and call it, but do not include its file", self.setup.kernel.name);
            return Err(Diagnostic::unusable(format!("{driver} uses nothing from {file}")).help(advice));
        }
        Ok(run)
    }

    fn is_rounding(&self, found: &Run, patience: Duration) -> Result<bool> {
        let Some((tolerance, reference)) = self.checks.tolerance.zip(self.reference.as_ref()) else { return Ok(false) };
        let differs = |run: &Run, tolerance| {
            compare::outputs([self.expected[0].output(), run.output()], Some(tolerance)).is_some()
        };
        compare::is_rounding(found, tolerance, differs, |direction| {
            let mut command = Command::new(reference);
            command.env("OPTITRUST_ROUNDING", (direction as u8).to_string());
            self.run_command(command, Some(THREADS[0]), [self.allowance(patience); 2])
        })
    }

    fn allowance(&self, patience: Duration) -> Duration {
        workload::allowance(self.expected[0].finished.elapsed, patience)
    }
}

impl Workload for Driver<'_> {
    fn workshop(&self) -> &Workshop {
        &self.workshop
    }

    fn record(&mut self, reference: &Reference, checks: Checks) -> Result<Coverage> {
        (self.checks, self.reference) = (checks, Some(reference.program.clone()));
        self.expected = THREADS.iter().map(|&threads| self.run_reference(reference, threads)).collect::<Result<_>>()?;
        let differs = |other: &Run| compare::outputs([self.expected[0].output(), other.output()], checks.tolerance);
        if differs(&self.expected[1]).is_some()
            && let Some(difference) = differs(&self.run_reference(reference, THREADS[0])?)
        {
            let message = format!("{} of {} changes from run to run", difference.place, self.name);
            return Err(
                Diagnostic::unusable(message).help("print results on standard output, and timings on standard error")
            );
        }
        let silent = self.expected[0].output().is_empty();
        let notes = silent.then(|| format!("{} prints nothing, so only its exit status is checked", self.name));
        Ok(Coverage { calls: vec![self.name.clone()], notes: notes.into_iter().collect(), extras: vec![] })
    }

    fn record_again(&mut self, reference: &Reference, _calls: usize) -> Result<()> {
        self.record(reference, self.checks).map(drop)
    }

    fn check(&self, program: &Path, patience: Duration) -> Result<Option<Fault>> {
        let mut rounded = None;
        for (expected, threads) in self.expected.iter().zip(THREADS) {
            let found = match self.run(&[], program, Some(threads), self.allowance(patience))? {
                Ok(found) => found,
                Err(failure) => return Ok(Some(Fault::new(&self.name, threads, Err(failure)))),
            };
            if let Some(difference) = compare::outputs([expected.output(), found.output()], self.checks.tolerance) {
                let fault = Fault::new(&self.name, threads, Ok(difference));
                if !self.is_rounding(&found, patience)? {
                    return Ok(Some(fault));
                }
                rounded.get_or_insert(Fault { rounding: Some(Rounding::InAllCalls), ..fault });
            }
        }
        Ok(rounded)
    }

    fn prepare_timing(&mut self, reference: &Reference, _size: &mut Option<i64>) -> Result<String> {
        if self.expected.is_empty() {
            self.expected.push(self.run_reference(reference, THREADS[0])?);
        }
        Ok(match self.expected[0].calls {
            0 => format!("all of {}", self.name),
            calls => format!("the {calls} call(s) of {}", self.name),
        })
    }

    fn time(&self, program: &Path, launcher: &[String], patience: Duration) -> Attempt<Vec<Duration>> {
        Ok(self.run(launcher, program, None, self.allowance(patience))?.map(|run| vec![run.time]))
    }
}
