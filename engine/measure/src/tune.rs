//! Finding the fastest of several candidates within a budget.
//!
//! Candidates are screened in the order given, a few at a time, and then the leaders are timed against each other.

use crate::{
    build::{self, Purpose},
    cache::Cache,
    process::{self, Deadline, Failure},
    timing::Timing,
    workload::{Checks, Data, PATIENCE, Reference, Setup, Workload},
};
use optitrust_ast::{Diagnostic, Result};
use rayon::prelude::*;
use std::{
    env, fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

/// The share of the budget after which no new candidate is started.
const SCREENING_SHARE: f64 = 0.75;
const SCREENING_BURSTS: usize = 2;
const FINAL_BURSTS: usize = 7;
const FINALISTS: usize = 4;
/// A candidate that is this many times slower than the leader is not timed again.
const HOPELESS: f64 = 1.5;
/// No C file is this key.
const SIZE_KEY: &[u8] = b"\0size";

pub struct Tuning<'a> {
    pub budget: Duration,
    pub checks: Checks,
    /// Put before each timing run.
    pub launcher: Vec<String>,
    pub launches: usize,
    /// It holds the programs too, since a launcher's nodes share it, and not `/tmp`.
    pub cache: PathBuf,
    /// Is told of each candidate as it is screened or dropped.
    pub observer: &'a (dyn Fn(usize, &Fate) + Sync),
}

#[derive(Clone)]
pub enum Fate {
    Untried,
    Timed(Timing),
    /// The reason reads on from the candidate's name.
    Dropped(String),
}

pub struct Tuned {
    pub fates: Vec<Fate>,
    /// How many candidates had timings from an earlier run.
    pub cached: usize,
    /// What was timed, if anything was in this run.
    pub call: Option<String>,
    pub interrupted: bool,
}

impl Fate {
    pub fn time(&self) -> Option<Duration> {
        if let Self::Timed(timing) = self { Some(timing.median()) } else { None }
    }

    fn bursts(&self) -> &[Duration] {
        if let Self::Timed(timing) = self { &timing.bursts } else { &[] }
    }
}

impl Tuned {
    /// The fastest, or else the first that was not dropped.
    pub fn winner(&self) -> Option<usize> {
        let untried = || self.fates.iter().position(|fate| matches!(fate, Fate::Untried));
        ranking(&self.fates).first().copied().or_else(untried)
    }
}

fn ranking(fates: &[Fate]) -> Vec<usize> {
    let mut timed: Vec<_> = (0..fates.len()).filter(|&number| fates[number].time().is_some()).collect();
    timed.sort_by_key(|&number| fates[number].time());
    timed
}

/// `candidates` are whole C files that stand for `input`. The end of the budget, or an interruption, is no error.
pub fn tune(setup: &Setup, input: &Path, candidates: &[Vec<u8>], tuning: &Tuning) -> Result<Tuned> {
    let (start, _catching) = (Instant::now(), optitrust_process::CatchInterrupt::start());
    let deadline = Deadline(Some(start + tuning.budget));
    let mut tuned = Tuned { fates: vec![Fate::Untried; candidates.len()], cached: 0, call: None, interrupted: false };
    let outcome = (|| {
        let workload = setup.workload(&tuning.cache, deadline, true)?;
        let context = context(setup, &*workload, input, tuning)?;
        let cache = Cache::open(&tuning.cache, context.iter().map(Vec::as_slice));
        for (fate, candidate) in tuned.fates.iter_mut().zip(candidates) {
            let bursts: Vec<_> = cache.get(candidate).into_iter().map(Duration::from_nanos).collect();
            if !bursts.is_empty() {
                (*fate, tuned.cached) = (Fate::Timed(Timing { bursts }), tuned.cached + 1);
            }
        }
        let programs = vec![None; candidates.len()];
        let patience = (tuning.budget / 5).clamp(Duration::from_secs(1), PATIENCE);
        let mut tuner = Tuner { workload, tuning, cache, input, candidates, programs, patience, tuned: &mut tuned };
        tuner.screen(start + tuning.budget.mul_f64(SCREENING_SHARE))?;
        tuner.decide()
    })();
    tuned.interrupted = optitrust_process::is_interrupted();
    match outcome {
        Err(error) if !deadline.has_passed() => Err(error),
        _ => Ok(tuned),
    }
}

/// All that a timing depends on, other than the candidate.
fn context(setup: &Setup, workload: &dyn Workload, input: &Path, tuning: &Tuning) -> Result<Vec<Vec<u8>>> {
    let workshop = workload.workshop();
    let (arguments, driver) = match &setup.data {
        Data::Random(arguments) => (&arguments[..], None),
        Data::Driver(driver) => (&[][..], Some(driver)),
    };
    let machine = machine(&tuning.launcher);
    let flags = [&setup.build.flags().code[..], &setup.build.flags().link].concat();
    let options = (env!("CARGO_PKG_VERSION"), &setup.kernel.name, flags, arguments, tuning.checks);
    let mut parts = vec![format!("{machine} {options:?}").into(), workshop.ask(&["--version"], None)?];
    // Preprocessed, so that headers and macros count.
    for file in
        [input].into_iter().chain(setup.build.with.iter().map(|(other, _)| other).chain(driver).map(PathBuf::as_path))
    {
        parts.push(workshop.ask(&["-E", "-P"], Some(file))?);
    }
    Ok(parts)
}

struct Tuner<'a> {
    workload: Box<dyn Workload + 'a>,
    tuning: &'a Tuning<'a>,
    cache: Cache,
    input: &'a Path,
    candidates: &'a [Vec<u8>],
    /// The timing builds made so far.
    programs: Vec<Option<PathBuf>>,
    patience: Duration,
    tuned: &'a mut Tuned,
}

impl Tuner<'_> {
    fn screen(&mut self, end: Instant) -> Result<()> {
        let untried: Vec<_> = (0..self.candidates.len()).filter(|&n| self.tuned.fates[n].time().is_none()).collect();
        for batch in untried.chunks(rayon::current_num_threads().max(self.tuning.launches)) {
            if Instant::now() >= end {
                break;
            }
            self.time(batch)?;
            for _ in 1..SCREENING_BURSTS {
                self.time(&self.contenders().into_iter().filter(|n| batch.contains(n)).collect::<Vec<_>>())?;
            }
            let timed = batch.iter().map(|&n| (n, &self.tuned.fates[n])).filter(|(_, fate)| fate.time().is_some());
            timed.for_each(|(number, fate)| (self.tuning.observer)(number, fate));
        }
        Ok(())
    }

    fn decide(&mut self) -> Result<()> {
        loop {
            let finalists: Vec<_> = self.contenders().into_iter().take(FINALISTS).collect();
            if finalists.len() < 2 || finalists.iter().all(|&n| self.tuned.fates[n].bursts().len() >= FINAL_BURSTS) {
                return Ok(());
            }
            self.time(&finalists)?;
        }
    }

    /// The candidates that may yet turn out fastest, the leader first.
    fn contenders(&self) -> Vec<usize> {
        let (fates, mut ranking) = (&self.tuned.fates, ranking(&self.tuned.fates));
        let bound = ranking.first().and_then(|&leader| fates[leader].time()).map(|time| time.mul_f64(HOPELESS));
        ranking.retain(|&number| fates[number].time() <= bound);
        ranking
    }

    /// One burst of each candidate. Nothing else of ours runs meanwhile, but for the other launches.
    fn time(&mut self, numbers: &[usize]) -> Result<()> {
        self.build(numbers)?;
        let ready: Vec<_> = numbers.iter().filter_map(|&n| Some((n, self.programs[n].clone()?))).collect();
        for group in ready.chunks(self.tuning.launches) {
            let (workload, launcher, patience) = (&*self.workload, &self.tuning.launcher, self.patience);
            let bursts: Vec<_> = thread::scope(|scope| {
                let launch = |(_, program): &(usize, PathBuf)| {
                    let program = program.clone();
                    scope.spawn(move || workload.time(&program, launcher, patience))
                };
                let runs: Vec<_> = group.iter().map(launch).collect();
                runs.into_iter().map(|run| run.join().expect("timing does not panic")).collect()
            });
            for (&(number, _), burst) in group.iter().zip(bursts) {
                self.note_burst(number, burst?)?;
            }
        }
        Ok(())
    }

    fn note_burst(&mut self, number: usize, burst: std::result::Result<Vec<Duration>, Failure>) -> Result<()> {
        let mut timing = Timing { bursts: self.tuned.fates[number].bursts().into() };
        match burst {
            Ok(times) => timing.add_burst(&times),
            Err(failure) => {
                self.discard(number, format!("{failure}, when timed"));
                return self.cache.put(&self.candidates[number], []);
            }
        }
        self.cache.put(&self.candidates[number], timing.bursts.iter().map(|time| time.as_nanos() as u64))?;
        self.tuned.fates[number] = Fate::Timed(timing);
        Ok(())
    }

    fn discard(&mut self, number: usize, reason: String) {
        (self.tuned.fates[number], self.programs[number]) = (Fate::Dropped(reason), None);
        (self.tuning.observer)(number, &self.tuned.fates[number]);
    }

    /// Builds in parallel. A candidate that has no timing yet is checked first.
    fn build(&mut self, numbers: &[usize]) -> Result<()> {
        let missing: Vec<_> = numbers.iter().copied().filter(|&number| self.programs[number].is_none()).collect();
        if !missing.is_empty() && self.tuned.call.is_none() {
            self.prepare()?;
        }
        let built: Vec<_> = missing.par_iter().map(|&number| self.build_one(number)).collect();
        for (number, built) in missing.into_iter().zip(built) {
            match built? {
                Ok(program) => self.programs[number] = Some(program),
                Err(reason) => self.discard(number, reason),
            }
        }
        Ok(())
    }

    fn build_one(&self, number: usize) -> Result<std::result::Result<PathBuf, String>> {
        let workshop = self.workload.workshop();
        let source = workshop.write("candidate.c", &self.candidates[number])?;
        let build = |purpose| match workshop.build(&source, purpose) {
            Err(error) if !workshop.deadline.has_passed() => Ok(Err(format!("does not compile: {}", error.message))),
            built => built.map(Ok),
        };
        if self.tuned.fates[number].time().is_none() {
            let program = match build(Purpose::Candidate { sanitize: false })? {
                Ok(program) => program,
                failed => return Ok(failed),
            };
            if let Some(fault) = self.workload.check(&program, self.patience)? {
                return Ok(Err(fault.to_string()));
            }
        }
        build(Purpose::AsGiven)
    }

    /// Runs the reference. It is put off until there is something to time, so that a finished search resumes at once.
    fn prepare(&mut self) -> Result<()> {
        let workshop = self.workload.workshop();
        if !self.tuning.launcher.is_empty() {
            let trial =
                process::run(build::command(&self.tuning.launcher).arg("true"), Duration::MAX, workshop.deadline)?;
            if !trial.succeeded() {
                return Err(Diagnostic::unusable(format!("the launcher {}", trial.failure())));
            }
        }
        let program = workshop.build(self.input, Purpose::Reference { sanitize: false })?;
        let reference = Reference { program, name: self.input.display().to_string() };
        self.workload.record(&reference, self.tuning.checks)?;
        let mut size = self.cache.get(SIZE_KEY).first().map(|&size| size as i64);
        self.tuned.call = Some(self.workload.prepare_timing(&reference, &mut size)?);
        self.cache.put(SIZE_KEY, size.map(|size| size as u64))
    }
}

/// What a timing depends on besides the program.
pub fn machine(launcher: &[String]) -> String {
    let cpus = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let cpu = cpus.lines().find(|line| line.starts_with("model name") || line.starts_with("CPU part"));
    let mut openmp: Vec<_> = env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"OMP_")).collect();
    openmp.sort();
    format!("{:?}", (cpu, thread::available_parallelism().ok(), openmp, launcher))
}
