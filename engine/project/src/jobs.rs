//! The searches and replays that `speedup` needs. Each is a process of its own, so that the budget can end it.

use crate::{Invocation, cannot_use, memory::Memory};
use optitrust_ast::Result;
use optitrust_measure::process::{self, Deadline};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

/// The hidden command that does a job.
pub const COMMAND: &str = "speedup-job";

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub invocation: Invocation,
    pub source: PathBuf,
    /// Other sources, with the same flags, whose functions become known.
    pub with: Vec<PathBuf>,
    pub licences: Licences,
    pub task: Task,
}

/// What the user allows the steps.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Licences {
    pub relaxed: bool,
    pub assume_no_alias: bool,
    pub vector_bytes: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    /// Gives [`Candidate`]s.
    Search { call: Call, wanted: usize },
    /// Gives the [`Obstacle`] of the nest at a line.
    Explain { call: Call, line: Option<usize> },
    /// Gives the call's [`Demand`], if it can be counted.
    Count { call: Call },
    /// Gives what is [`Rewritten`].
    Replay { script: String },
}

/// A function as the program calls it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub function: String,
    pub sizes: BTreeMap<String, f64>,
    /// The sizes that differ from call to call.
    pub varying: Vec<String>,
    /// The functions that are not to be inlined.
    pub kept_calls: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Candidate {
    pub script: String,
    /// What it does, in plain words.
    pub changes: Vec<String>,
    pub inlined: Vec<String>,
    pub with: Vec<PathBuf>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Obstacle {
    pub reason: String,
    pub place: Option<Place>,
    pub unlocks: Vec<Unlock>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub code: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unlock {
    pub by: String,
    pub gain: Option<f64>,
    /// The gain was timed, and not estimated.
    pub is_measured: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Demand {
    pub operations: f64,
    /// Of the distinct cells that the call touches.
    pub bytes: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rewritten {
    pub code: Vec<u8>,
    /// For each function that the check of the output took up, why it is not proved, if it is not.
    pub doubts: BTreeMap<String, Option<String>>,
}

/// What a job found, or the message of its refusal.
pub type Answer<T> = std::result::Result<T, String>;

pub(crate) struct Jobs<'a> {
    pub executable: &'a Path,
    pub folder: PathBuf,
    pub memory: Memory,
}

impl Jobs<'_> {
    /// Fails if the deadline passes.
    pub fn run<T: Serialize + DeserializeOwned>(&self, job: &Job, deadline: Deadline) -> Result<Answer<T>> {
        if let Some(answer) = self.memory.get(job) {
            return Ok(answer);
        }
        let file = tempfile::NamedTempFile::new_in(&self.folder).map_err(cannot_use(&self.folder))?;
        fs::write(&file, serde_json::to_vec(job).unwrap_or_default()).map_err(cannot_use(file.path()))?;
        let finished =
            process::run(Command::new(self.executable).arg(COMMAND).arg(file.path()), Duration::MAX, deadline)?;
        let Ok(answer) = serde_json::from_slice::<Answer<T>>(&finished.stdout) else {
            return Ok(Err(format!("the tool {}", finished.failure())));
        };
        self.memory.put(job, &answer);
        Ok(answer)
    }
}
