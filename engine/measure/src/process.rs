//! Child processes, which never outlive their time or an interruption.

use nix::{errno::Errno, sys::signal::Signal};
use optitrust_ast::{Diagnostic, Result};
use optitrust_process::{Group, is_interrupted};
use std::{
    fmt,
    fs::File,
    io::{self, Read, Seek},
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus, Stdio},
    time::{Duration, Instant},
};
use wait_timeout::ChildExt;

const POLL: Duration = Duration::from_millis(50);
const MAX_OUTPUT_BYTES: u64 = 1 << 30;

/// When all work must end, if ever.
#[derive(Clone, Copy, Default)]
pub struct Deadline(pub Option<Instant>);

impl Deadline {
    pub fn has_passed(self) -> bool {
        is_interrupted() || self.0.is_some_and(|end| Instant::now() >= end)
    }

    pub fn remaining(self) -> Duration {
        self.0.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn allows(self, work: Duration) -> bool {
        !self.has_passed() && work <= self.remaining()
    }

    /// The end of this share of the remaining time.
    pub fn share(self, share: f64) -> Self {
        Self(self.0.map(|_| Instant::now() + self.remaining().mul_f64(share)))
    }

    pub fn check(self) -> Result<()> {
        match self.has_passed() {
            true => Err(Diagnostic::refused(if is_interrupted() { "interrupted" } else { "out of time" })),
            false => Ok(()),
        }
    }
}

pub struct Finished {
    /// `None` if it ran past its limit.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub elapsed: Duration,
}

/// Why a program gave no results. It reads on from the program's name.
#[derive(Clone, Debug)]
pub enum Failure {
    Hang(Duration),
    /// It goes on and on through the buffer of this pointer.
    Runaway(String),
    Other(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hang(time) => write!(f, "hangs (timed out after {:.0} s)", time.as_secs_f64()),
            Self::Runaway(pointer) => write!(f, "touches too much memory through `{pointer}`"),
            Self::Other(what) => f.write_str(what),
        }
    }
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// How it ended, given that it did not end as it should.
    pub fn failure(&self) -> Failure {
        let Some(status) = self.status else { return Failure::Hang(self.elapsed) };
        let how = match status.signal().and_then(|signal| Signal::try_from(signal).ok()) {
            Some(Signal::SIGALRM) => return Failure::Hang(self.elapsed),
            Some(signal @ (Signal::SIGILL | Signal::SIGTRAP)) => {
                format!("crashes ({signal}: an index out of bounds, or another undefined operation)")
            }
            Some(signal) => format!("crashes ({signal})"),
            None => format!("exits with status {}", status.code().unwrap_or_default()),
        };
        let stderr = String::from_utf8_lossy(&self.stderr);
        let summary = stderr.lines().find(|line| line.starts_with("SUMMARY: ") || line.contains("runtime error: "));
        Failure::Other(summary.or(stderr.lines().next_back()).map_or(how.clone(), |line| format!("{how}: {line}")))
    }
}

/// Fails only if the command cannot start, or the deadline passes.
pub fn run(command: &mut Command, limit: Duration, deadline: Deadline) -> Result<Finished> {
    deadline.check()?;
    let name = command.get_program().display().to_string();
    let finished = supervise(command, limit, deadline);
    deadline.check()?;
    finished.map_err(|error| match error.raw_os_error() == Some(Errno::ENOEXEC as i32) {
        true => Diagnostic::unusable("the compiler targets another machine, so its programs cannot run here")
            .help("name a compiler for this machine with --cc"),
        false => Diagnostic::unusable(format!("cannot run `{name}`: {error}")),
    })
}

fn supervise(command: &mut Command, limit: Duration, deadline: Deadline) -> io::Result<Finished> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let start = Instant::now();
    let mut group = Group::spawn(command)?;
    let mut status = None;
    while status.is_none() && start.elapsed() < limit && !deadline.has_passed() {
        status = group.leader.wait_timeout(POLL)?;
    }
    let elapsed = start.elapsed();
    drop(group);
    Ok(Finished { status, stdout: contents(stdout)?, stderr: contents(stderr)?, elapsed })
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = vec![];
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn scratch_error(error: io::Error) -> Diagnostic {
    Diagnostic::unusable(format!("cannot use a temporary file: {error}"))
}
