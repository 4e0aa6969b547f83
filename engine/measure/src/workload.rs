//! What a function is run on: random data, or the user's own driver.

use crate::{
    build::Workshop,
    compare::Difference,
    driver::Driver,
    kernel::Kernel,
    process::{Deadline, Failure, Finished},
    random::RandomData,
    sizes::Arguments,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::Build;
use std::{
    fmt,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

/// Names with their values, as `--arg` takes them.
pub type Assignments = Vec<(String, String)>;

pub enum Data {
    /// With the arguments that the user fixed.
    Random(Assignments),
    Driver(PathBuf),
}

pub struct Setup {
    pub kernel: Kernel,
    pub build: Build,
    pub data: Data,
    /// How long one run of the reference may take.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Checks {
    /// Relative to the largest value; `None` compares bits.
    pub tolerance: Option<f64>,
    /// Use the sanitizers, and make each buffer end exactly where the reference stops.
    pub sanitize: bool,
    /// Also pass buffers that overlap.
    pub overlap: bool,
}

/// What a comparison rests on.
#[derive(Default)]
pub struct Coverage {
    /// The arguments of each call.
    pub calls: Vec<String>,
    pub notes: Vec<String>,
    /// Those of the further calls that were made.
    pub extras: Vec<Assignments>,
}

/// What is wrong with a candidate.
pub struct Fault {
    /// The arguments, and the number of threads.
    pub call: String,
    pub symptom: std::result::Result<Difference, Failure>,
    /// Set if the reference differs from itself as much when it rounds otherwise, and nothing worse was found.
    pub rounding: Option<Rounding>,
}

/// Where rounding grows past the tolerance.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    InSomeCalls,
    /// In all that do much work.
    InAllCalls,
}

impl Fault {
    pub(crate) fn new(call: &str, threads: usize, symptom: std::result::Result<Difference, Failure>) -> Self {
        let call = if threads == 1 { call.into() } else { format!("{call} on {threads} threads") };
        Self { call, symptom, rounding: None }
    }

    pub fn difference(&self) -> Option<&Difference> {
        self.symptom.as_ref().ok()
    }

    pub fn kind(&self) -> &'static str {
        match self.symptom {
            Ok(_) => "differs",
            Err(Failure::Hang(_)) => "hangs",
            Err(_) => "crashes",
        }
    }
}

/// It reads on from the candidate's name.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.symptom {
            Ok(Difference { place, expected, found }) => write!(f, "differs: {place} is {found}, not {expected}"),
            Err(failure) => write!(f, "{failure}"),
        }?;
        write!(f, ", with {}", self.call)
    }
}

/// A program that has been built, and the name of its source for messages.
#[derive(Clone)]
pub struct Reference {
    pub program: PathBuf,
    pub name: String,
}

/// A candidate that fails is a result, and not an error.
pub type Attempt<T> = Result<std::result::Result<T, Failure>>;

pub trait Workload: Sync {
    fn workshop(&self) -> &Workshop;

    /// Has [`Self::record`] make these calls too, if the data is ours to choose. With a `screen`, it also tries the
    /// extreme data on which that program does not trap.
    fn extend(&mut self, _calls: &[Assignments], _screen: Option<PathBuf>) {}

    /// Keeps the results that candidates must give.
    fn record(&mut self, reference: &Reference, checks: Checks) -> Result<Coverage>;

    /// Keeps at most so many of the calls, and takes their results from another build of the reference.
    fn record_again(&mut self, reference: &Reference, calls: usize) -> Result<()>;

    /// A candidate hangs if it takes `patience` more than many times the reference's time.
    fn check(&self, program: &Path, patience: Duration) -> Result<Option<Fault>>;

    /// Chooses the call to time, and describes it. `size` is an earlier choice, and is set to this one.
    fn prepare_timing(&mut self, reference: &Reference, size: &mut Option<i64>) -> Result<String>;

    /// The times of a burst of calls.
    fn time(&self, program: &Path, launcher: &[String], patience: Duration) -> Attempt<Vec<Duration>>;
}

impl Setup {
    /// Fails if an `--arg` does not fit the function.
    pub fn check_arguments(&self) -> Result<()> {
        if let Data::Random(fixed) = &self.data { Arguments::new(&self.kernel, fixed).map(drop) } else { Ok(()) }
    }

    /// Its temporary files go under `folder`. Filling data fast is worth its compile time only when `for_timing`.
    pub(crate) fn workload(
        &self,
        folder: &Path,
        deadline: Deadline,
        for_timing: bool,
    ) -> Result<Box<dyn Workload + '_>> {
        Ok(match &self.data {
            Data::Random(fixed) => Box::new(RandomData::new(self, fixed, folder, deadline, for_timing)?),
            Data::Driver(driver) => Box::new(Driver::new(self, driver, folder, deadline)?),
        })
    }
}

/// Three threads share out most loops unevenly.
pub const THREADS: [usize; 2] = [1, 3];

/// Enough for a program to start on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(8);

/// How long a candidate may take where the reference took `elapsed`.
pub fn allowance(elapsed: Duration, patience: Duration) -> Duration {
    patience + 30 * elapsed
}

pub fn on_threads(command: &mut Command, threads: usize) -> &mut Command {
    let count = threads.to_string();
    command.env("OMP_NUM_THREADS", &count).env("OMP_THREAD_LIMIT", &count).env("OMP_WAIT_POLICY", "passive");
    command.env("ASAN_OPTIONS", "detect_leaks=0")
}

/// The error for a sanitized program that ended before any of the user's code ran.
pub fn cannot_start(finished: &Finished) -> Diagnostic {
    let messages = String::from_utf8_lossy(&finished.stderr);
    let why = messages.lines().next().map_or(format!("the program {}", finished.failure()), String::from);
    Diagnostic::unusable(format!("the sanitizer cannot start: {why}"))
        .help("it needs terabytes of address space: lift `ulimit -v`, or leave out --sanitize")
}

/// The command for a program, and how long to wait for it. Time in a scheduler's queue is no hang, so a launched
/// program is left to its own alarm.
pub fn launch(launcher: &[String], program: &Path, limit: Duration) -> (Command, Duration) {
    let words = launcher.iter().map(Path::new).chain([program]);
    (crate::build::command(words), if launcher.is_empty() { limit } else { Duration::MAX })
}
