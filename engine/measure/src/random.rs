//! Runs on seeded random data, in buffers as large as the reference turns out to need.

use crate::{
    build::Workshop,
    compare::{self, Difference, Direction},
    glue,
    kernel::{Kernel, Origin},
    plan::{Call, Extremes, Mode, Value},
    process::{self, Deadline, Failure},
    sizes::{self, Arguments, Scale},
    snapshot::{Block, Ending, Namer, Snapshot},
    workload::{self, Assignments, Attempt, Checks, Coverage, Fault, Reference, Rounding, Setup, THREADS, Workload},
};
use optitrust_ast::{Diagnostic, Result};
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// For buffers at the sizes that the user gave, and at those that we chose.
const MAX_MEMORY: (i64, i64) = (8 << 30, 1 << 30);
/// Room round each buffer, in which a stray write shows as a difference.
const MARGIN: i64 = 4096;
const MAX_OVERLAPS: usize = 16;
const BURST: Duration = Duration::from_millis(60);

/// Sizes grow until a call costs this much time or memory.
const ENOUGH_TO_CHECK: (Duration, i64) = (Duration::from_millis(8), 1 << 20);
const ENOUGH_TO_TIME: (Duration, i64) = (Duration::from_millis(40), 16 << 20);
/// A call that is slower than this is made on one kind of data only.
const SLOW: Duration = Duration::from_secs(1);
/// What the further calls may cost together. The first of them is made whatever its time.
const FOR_EXTRAS: (Duration, i64) = (Duration::from_millis(400), 128 << 20);
/// How many seeds each kind of extreme data gets.
const EXTREME_SEEDS: i64 = 3;

/// A call on which the reference returns, with its results.
struct Trial {
    call: Call,
    expected: Snapshot,
    threads: Vec<usize>,
}

impl Trial {
    fn time(&self) -> Duration {
        self.expected.times[0]
    }

    fn reaches(&self, (time, memory): (Duration, i64)) -> bool {
        self.time() >= time || self.expected.memory >= memory
    }

    /// Filling and saving the buffers takes time too.
    fn allowance(&self, patience: Duration) -> Duration {
        workload::allowance(self.time() + Duration::from_nanos(2 * self.expected.memory as u64), patience)
    }
}

pub struct RandomData<'a> {
    kernel: &'a Kernel,
    arguments: Arguments<'a>,
    workshop: Workshop,
    timeout: Duration,
    checks: Checks,
    reference: Option<Reference>,
    trials: Vec<Trial>,
    /// The calls on which the reference failed.
    skipped: Vec<(String, Failure)>,
    /// The trial that is timed.
    timed: usize,
    extras: Vec<Assignments>,
    screen: Option<PathBuf>,
    /// The position of the first trial on extreme data.
    extreme: usize,
}

impl<'a> RandomData<'a> {
    pub fn new(
        setup: &'a Setup,
        fixed: &[(String, String)],
        folder: &Path,
        deadline: Deadline,
        for_timing: bool,
    ) -> Result<Self> {
        let Setup { kernel, build, timeout, .. } = setup;
        let arguments = Arguments::new(kernel, fixed)?;
        let mut workshop = Workshop::new(build, folder, &glue::for_random_data(kernel), deadline)?;
        workshop.add_support(include_str!("runtime.c"), if for_timing { "-O1" } else { "-O0" })?;
        let (checks, timeout) = (Checks::default(), *timeout);
        Ok(Self {
            kernel,
            arguments,
            workshop,
            timeout,
            checks,
            reference: None,
            trials: vec![],
            skipped: vec![],
            timed: 0,
            extras: vec![],
            screen: None,
            extreme: usize::MAX,
        })
    }

    /// Runs on the user's own number of threads if `threads` is `None`.
    fn run(
        &self,
        launcher: &[String],
        program: &Path,
        call: &Call,
        mode: Mode,
        threads: Option<usize>,
        limit: Duration,
    ) -> Attempt<Snapshot> {
        let (plan, results) = (self.workshop.write("plan", &call.encode(mode, limit))?, self.workshop.path("results"));
        let (mut command, wait) = workload::launch(launcher, program, limit);
        if let Some(threads) = threads {
            workload::on_threads(&mut command, threads);
        }
        let mut finished = process::run(command.arg(plan).arg(&results), wait, self.workshop.deadline)?;
        if self.checks.sanitize && !results.exists() {
            return Err(workload::cannot_start(&finished));
        }
        let bytes = fs::read(&results).and_then(|bytes| fs::remove_file(&results).map(|()| bytes)).unwrap_or_default();
        let snapshot = Snapshot::decode(&bytes, call.values.len(), std::mem::take(&mut finished.stdout));
        let Some(snapshot) = snapshot.filter(|_| finished.succeeded()) else { return Ok(Err(finished.failure())) };
        let namer = Namer { kernel: self.kernel, call, snapshot: &snapshot };
        Ok(Err(match snapshot.ending {
            Ending::Returned => return Ok(Ok(snapshot)),
            Ending::Outside(buffer, offset) => Failure::Other(format!(
                "goes out of bounds, at `{}`",
                namer.scalar(Block::Buffer(buffer), offset, None).0
            )),
            Ending::TooLarge(buffer) if buffer < snapshot.buffers.len() => Failure::Runaway(namer.buffer(buffer)),
            Ending::TooLarge(_) => Failure::Other("runs out of memory".into()),
        }))
    }

    /// Once one call has worked, the others are optional, and one that runs away is cut short.
    fn probe(&self, program: &Path, call: &Call) -> Attempt<Snapshot> {
        let memory = self.trials.iter().map(|trial| (16 << 20) + 16 * trial.expected.memory).max();
        self.probe_within(program, call, memory.unwrap_or(i64::MAX))
    }

    fn probe_within(&self, program: &Path, call: &Call, memory: i64) -> Attempt<Snapshot> {
        let limit = self.trials.iter().map(|trial| trial.allowance(Duration::from_secs(2))).max();
        let margin = if self.checks.sanitize { 0 } else { MARGIN };
        let most = if self.arguments.fixes_any() { MAX_MEMORY.0 } else { MAX_MEMORY.1 };
        let mode = Mode::Probe { memory: memory.min(most), margin };
        self.run(&[], program, call, mode, Some(1), limit.unwrap_or(self.timeout).min(self.timeout))
    }

    /// Adds a trial for the first of `calls` on which the reference returns.
    fn add_trial(&mut self, reference: &Reference, calls: Vec<Call>) -> Result<Option<&Trial>> {
        let mut first_failure = None;
        for call in calls {
            match self.probe(&reference.program, &call)? {
                Ok(expected) => {
                    self.trials.push(Trial { call, expected, threads: THREADS.into() });
                    return Ok(self.trials.last());
                }
                Err(failure) => {
                    let is_costly = matches!(failure, Failure::Hang(_) | Failure::Runaway(_));
                    first_failure.get_or_insert((call.describe(self.kernel), failure));
                    if is_costly {
                        break;
                    }
                }
            }
        }
        self.skipped.extend(first_failure);
        // A size that is too small may wrap round, so a runaway gets a second chance.
        match self.skipped[..] {
            [.., (_, Failure::Hang(_))] | [_, .., (_, Failure::Runaway(_))] if self.trials.is_empty() => {
                Err(self.no_usable_call(reference))
            }
            _ => Ok(None),
        }
    }

    fn add_scale(&mut self, reference: &Reference, scale: impl Into<Scale>) -> Result<Option<&Trial>> {
        let calls = self.arguments.calls(&scale.into(), self.trials.len() + self.skipped.len());
        self.add_trial(reference, calls)
    }

    /// Small, odd and round sizes, then larger ones for as long as they are cheap, then the empty and unit cases.
    fn add_all_scales(&mut self, reference: &Reference) -> Result<()> {
        let free = self.arguments.free_sizes().len();
        if free == 0 {
            if self.add_scale(reference, 5..=9)?.is_some_and(|trial| trial.time() < SLOW) {
                self.add_scale(reference, 5..=9)?;
                // Fields get random numbers below the scale, and may be sizes.
                let has_fields = !self.kernel.layout.members.is_empty() && !self.arguments.fixes_any();
                for scale in [12, 40, 70].into_iter().filter(|_| has_fields) {
                    let calls = self.arguments.calls(&(scale..=scale).into(), 2 * scale as usize);
                    if self.add_trial(reference, calls)?.is_none_or(|trial| trial.reaches(ENOUGH_TO_CHECK)) {
                        break;
                    }
                }
            }
            return Ok(());
        }
        let mut scales = vec![2..=4, 5..=9, 11..=19, 32..=32, 33..=47, 64..=64, 65..=131];
        if !self.checks.sanitize {
            scales.extend([256..=256, 257..=530, 1025..=1100, 4097..=9000]);
        }
        for scale in scales {
            let is_large = *scale.start() > 64;
            let works = !self.trials.is_empty();
            if self.add_scale(reference, scale)?.map_or(works && is_large, |trial| trial.reaches(ENOUGH_TO_CHECK)) {
                break;
            }
        }
        self.add_scale(reference, 1..=1)?;
        self.add_scale(reference, 0..=0)?;
        for position in (0..free).filter(|_| free > 1) {
            self.add_scale(reference, Scale { all: 2..=5, but: Some((position, 0..=0)) })?;
            self.add_scale(reference, Scale { all: 1..=5, but: Some((position, 67..=75)) })?;
        }
        Ok(())
    }

    /// Returns those of the further calls on which the reference returns.
    fn add_extras(&mut self, reference: &Reference) -> Result<Vec<Assignments>> {
        let ((mut time, mut memory), mut made) = (FOR_EXTRAS, vec![]);
        for assignments in std::mem::take(&mut self.extras) {
            let Ok(arguments) = Arguments::new(self.kernel, &assignments) else { continue };
            let mut calls = arguments.calls(&(5..=9).into(), self.trials.len());
            calls.retain(|call| call.meets_contract(self.kernel) && !time.is_zero());
            for call in calls {
                match self.probe_within(&reference.program, &call, memory)? {
                    Ok(expected) => {
                        (time, memory) = (time.saturating_sub(expected.times[0]), memory - expected.memory);
                        self.trials.push(Trial { call, expected, threads: vec![THREADS[1]] });
                        made.push(assignments);
                        break;
                    }
                    Err(Failure::Other(_)) => {}
                    Err(_) => {
                        time /= 2;
                        break;
                    }
                }
            }
        }
        Ok(made)
    }

    /// The first further call that is cheap, or else a usual one of some tens of cells, on extreme data.
    fn add_extremes(&mut self, reference: &Reference, screen: &Path, usual: usize) -> Result<()> {
        let preferred = self.trials[usual..].iter().filter(|trial| !trial.call.settings.is_empty());
        let mut trials = preferred.chain(self.trials[..usual.min(3)].iter().rev());
        let Some(base) = trials.find(|trial| trial.time() < SLOW / 20).map(|trial| trial.call.clone()) else {
            return Ok(());
        };
        for kind in sizes::with_extremes(&base).into_iter().take(if self.checks.tolerance.is_some() { 3 } else { 5 }) {
            for call in (0..EXTREME_SEEDS).map(|seed| Call { seed: kind.seed + 100 * seed, ..kind.clone() }) {
                match self.probe(screen, &call)? {
                    Ok(_) => {
                        let expected = self.probe(&reference.program, &call)?.ok();
                        self.trials.extend(expected.map(|expected| Trial {
                            call,
                            expected,
                            threads: vec![THREADS[0]],
                        }));
                    }
                    Err(Failure::Other(_)) => {}
                    Err(_) => break,
                }
            }
        }
        Ok(())
    }

    /// Whether the trial has ordinary data, and no size so small that it may do no work.
    fn does_work(&self, trial: &Trial) -> bool {
        let is_large = |size: &usize| trial.call.values[*size].integer().is_none_or(|size| size > 1);
        trial.call.ranges.reals.end <= 1.0
            && trial.call.ranges.extremes == Extremes::None
            && self.arguments.free_sizes().iter().all(is_large)
    }

    /// The trial again with each buffer moved until its last cell ends a page, which bisection finds.
    fn against_page_ends(&self, reference: &Reference, trial: &Trial) -> Result<Option<Trial>> {
        let last_page = |snapshot: &Snapshot, call: &Call, buffer: usize, object: usize| {
            snapshot.buffers.get(buffer).map(|buffer| buffer.extent.end + call.shifts[object])
        };
        let movable = trial.expected.buffers.iter().enumerate().filter_map(|(number, buffer)| {
            let Block::Object(object) = buffer.owner.0 else { return None };
            let is_plain =
                self.kernel.objects[object].var.ty().is_pointer() && !self.kernel.layout.holds_pointers(buffer.ty);
            let alignment = 1i64 << trial.expected.sizes[buffer.ty].trailing_zeros().min(12);
            (is_plain && !buffer.extent.is_empty() && trial.call.values[object] == Value::Random)
                .then_some((number, object, alignment))
        });
        let movable: Vec<_> = movable.collect();
        let Some(finest) = movable.iter().map(|buffer| buffer.2).min() else { return Ok(None) };
        let mut best = trial.call.clone();
        for step in (0..12).rev().map(|bit| 1 << bit).take_while(|&step| step >= finest) {
            let mut call = best.clone();
            movable.iter().filter(|buffer| step >= buffer.2).for_each(|buffer| call.shifts[buffer.1] += step);
            let Ok(moved) = self.probe(&reference.program, &call)? else { return Ok(None) };
            for &(buffer, object, _) in &movable {
                if last_page(&moved, &call, buffer, object) == last_page(&trial.expected, &trial.call, buffer, object) {
                    best.shifts[object] = call.shifts[object];
                }
            }
        }
        Ok(self.probe(&reference.program, &best)?.ok().map(|expected| Trial {
            call: best,
            expected,
            threads: vec![THREADS[1]],
        }))
    }

    fn no_usable_call(&self, reference: &Reference) -> Diagnostic {
        let (function, file) = (&self.kernel.name, &reference.name);
        let message = match self.skipped.first() {
            Some((call, failure)) => format!("`{function}` of the reference, {file}, {failure}, with {call}"),
            None => format!("found no arguments that meet the contract of `{function}`"),
        };
        Diagnostic::unusable(message).help("give valid arguments with --arg NAME=VALUE, or your own data with --driver")
    }

    fn repeat(
        &self,
        program: &Path,
        trial: &Trial,
        threads: usize,
        direction: Direction,
        patience: Duration,
    ) -> Attempt<Snapshot> {
        let mode = Mode::Repeat { growths: &trial.expected.growths, direction };
        self.run(&[], program, &trial.call, mode, Some(threads), trial.allowance(patience))
    }

    fn difference(&self, trial: &Trial, found: &Snapshot, tolerance: Option<f64>) -> Option<Difference> {
        compare::snapshots(self.kernel, &trial.call, [&trial.expected, found], tolerance)
    }

    /// What is wrong with one run of a candidate.
    fn fault(&self, program: &Path, trial: &Trial, threads: usize, patience: Duration) -> Result<Option<Fault>> {
        let fault = |symptom| Fault::new(&trial.call.describe(self.kernel), threads, symptom);
        let found = match self.repeat(program, trial, threads, Direction::Nearest, patience)? {
            Ok(found) => found,
            Err(failure) => return Ok(Some(fault(Err(failure)))),
        };
        let (tolerance, reference) = (self.checks.tolerance, self.reference.as_ref());
        let Some((difference, reference)) = self.difference(trial, &found, tolerance).zip(reference) else {
            return Ok(None);
        };
        let again = self.repeat(&reference.program, trial, threads, Direction::Nearest, patience)?;
        match again.map(|again| self.difference(trial, &again, tolerance)).transpose() {
            None => {}
            // The reference's own parallel sums, say, depend on the number of threads.
            Some(_) if threads > 1 => return Ok(None),
            Some(own) => {
                return Err(Diagnostic::unusable(format!(
                    "a second run of the reference, {}, {}",
                    reference.name,
                    fault(own)
                )));
            }
        }
        let Some(tolerance) = tolerance else { return Ok(Some(fault(Ok(difference)))) };
        let differs = |snapshot: &Snapshot, tolerance| self.difference(trial, snapshot, Some(tolerance)).is_some();
        let rerun = |direction| self.repeat(&reference.program, trial, THREADS[0], direction, patience);
        let is_rounding = compare::is_rounding(&found, tolerance, differs, rerun)?;
        Ok(Some(Fault { rounding: is_rounding.then_some(Rounding::InAllCalls), ..fault(Ok(difference)) }))
    }
}

impl Workload for RandomData<'_> {
    fn workshop(&self) -> &Workshop {
        &self.workshop
    }

    fn extend(&mut self, calls: &[Assignments], screen: Option<PathBuf>) {
        (self.extras, self.screen) = (calls.into(), screen);
    }

    fn record(&mut self, reference: &Reference, checks: Checks) -> Result<Coverage> {
        (self.checks, self.reference) = (checks, Some(reference.clone()));
        self.add_all_scales(reference)?;
        let (plain, extras) = (self.trials.len(), self.add_extras(reference)?);
        // If only empty calls are left, they prove nothing.
        let is_empty =
            |trial: &Trial| self.arguments.free_sizes().iter().any(|&n| trial.call.values[n] == Value::Integer(0));
        if self.trials.iter().all(is_empty) {
            return Err(self.no_usable_call(reference));
        }
        let mut notes = vec![];
        if let Some((call, failure)) = self.skipped.first() {
            let count = self.skipped.len();
            notes.push(format!(
                "left out {count} call(s) on which {} itself fails: it {failure}, with {call}",
                reference.name
            ));
        }
        if self.kernel.objects.iter().any(|object| object.origin == Origin::Result && object.var.ty().is_pointer()) {
            notes.push("memory that the function allocates and returns is not compared; --driver can print it".into());
        }
        if checks.overlap {
            let call = &self.trials[usize::from(plain > 1)].call;
            for call in self.arguments.overlapping(call).into_iter().take(MAX_OVERLAPS) {
                if let Ok(expected) = self.probe(&reference.program, &call)? {
                    self.trials.push(Trial { call, expected, threads: vec![THREADS[1]] });
                }
            }
        }
        let mut calls = Vec::from_iter(self.trials.iter().map(|trial| trial.call.describe(self.kernel)));
        for number in (0..plain).filter(|_| checks.sanitize) {
            let trial = &self.trials[number];
            if !trial.reaches(ENOUGH_TO_CHECK)
                && let Some(moved) = self.against_page_ends(reference, trial)?
            {
                self.trials[number].threads = vec![THREADS[0]];
                self.trials.push(moved);
            }
        }
        self.extreme = self.trials.len();
        if let Some(screen) = self.screen.take() {
            self.add_extremes(reference, &screen, plain)?;
        }
        calls.extend(self.trials[self.extreme..].iter().map(|trial| trial.call.describe(self.kernel)));
        Ok(Coverage { calls, notes, extras })
    }

    fn record_again(&mut self, reference: &Reference, calls: usize) -> Result<()> {
        // Flags such as -ffast-math say that there is no such data.
        self.trials.truncate(self.extreme.min(calls));
        for number in 0..self.trials.len() {
            let call = &self.trials[number].call;
            self.trials[number].expected = self.probe(&reference.program, call)?.map_err(|failure| {
                let (file, call) = (&reference.name, call.describe(self.kernel));
                Diagnostic::unusable(format!("with the flags as given, the reference, {file}, {failure}, with {call}"))
            })?;
        }
        self.reference = Some(reference.clone());
        Ok(())
    }

    fn check(&self, program: &Path, patience: Duration) -> Result<Option<Fault>> {
        let (mut rounded, mut extent) = (None, Rounding::InAllCalls);
        for (trial, &threads) in self.trials.iter().flat_map(|trial| trial.threads.iter().map(move |n| (trial, n))) {
            match self.fault(program, trial, threads, patience)? {
                Some(fault) if fault.rounding.is_none() => return Ok(Some(fault)),
                Some(fault) => drop(rounded.get_or_insert(fault)),
                None if self.does_work(trial) => extent = Rounding::InSomeCalls,
                None => {}
            }
        }
        Ok(rounded.map(|fault| Fault { rounding: Some(extent), ..fault }))
    }

    fn prepare_timing(&mut self, reference: &Reference, size: &mut Option<i64>) -> Result<String> {
        let earlier = self.trials.len();
        if !self.arguments.free_sizes().is_empty() {
            // Multiples of 32 fill whole tiles, and only powers of two make every row fight for one cache set.
            let ladder = [4, 8, 16, 32, 64].into_iter().chain((0..18).map(|doublings| 96 << doublings));
            for side in size.map_or(ladder.collect(), |size| vec![size]) {
                let (calls, works) = (self.arguments.calls(&(side..=side).into(), 0), self.trials.len() > earlier);
                let is_allowed = !calls.is_empty();
                let enough = self.add_trial(reference, calls)?.map(|trial| trial.reaches(ENOUGH_TO_TIME));
                *size = enough.map(|_| side).or(*size);
                if enough.unwrap_or(works && is_allowed && side > 32) {
                    break;
                }
            }
            self.trials.drain(earlier..self.trials.len().saturating_sub(1).max(earlier));
            self.timed = self.trials.len().saturating_sub(1);
        } else if earlier == 0 {
            self.add_scale(reference, 96..=96)?;
        }
        let trial = self.trials.get(self.timed).ok_or_else(|| self.no_usable_call(reference))?;
        Ok(trial.call.describe(self.kernel))
    }

    fn time(&self, program: &Path, launcher: &[String], patience: Duration) -> Attempt<Vec<Duration>> {
        let trial = &self.trials[self.timed];
        let mode = Mode::Time { growths: &trial.expected.growths, burst: BURST };
        let snapshot = self.run(launcher, program, &trial.call, mode, None, trial.allowance(patience))?;
        // The first call pays for starting threads and filling caches.
        Ok(snapshot.map(|snapshot| snapshot.times[usize::from(snapshot.times.len() > 1)..].into()))
    }
}
