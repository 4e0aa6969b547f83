//! The account of a run, as data, as text and as a page.

mod findings;
mod page;
mod roofline;
mod text;

pub(crate) use findings::{Findings, account};
pub use text::lines_on_obstacle;

use crate::jobs::{Demand, Obstacle};
use serde::Serialize;
use std::{collections::BTreeMap, path::PathBuf};

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[default]
    Finished,
    OutOfTime,
    Interrupted,
}

#[derive(Default, Serialize)]
pub struct Account {
    pub ending: Ending,
    /// Of a whole run; `None` if none has ended.
    pub seconds_before: Option<f64>,
    /// `None` unless something is kept and the whole program was timed with it.
    pub seconds_after: Option<f64>,
    pub speedup: Option<f64>,
    /// The outputs that had to stay the same, and the parts of them that did not have to.
    pub compared: Vec<String>,
    pub left_out: Vec<String>,
    pub tolerance: Option<f64>,
    pub passed_over: Vec<String>,
    pub functions: Vec<Entry>,
    pub files: Vec<File>,
    pub machine: Option<roofline::Machine>,
}

#[derive(Serialize)]
pub struct Entry {
    pub function: String,
    pub file: PathBuf,
    pub line: usize,
    /// That of its costliest nest.
    pub hot_line: Option<usize>,
    /// Of the original run's time, without the functions that it calls.
    pub share: f64,
    pub share_with_callees: f64,
    /// Its own seconds after the changes, as a share of the original run.
    pub share_after: f64,
    pub calls: u64,
    /// Those of the call that the time is typically spent in.
    pub sizes: BTreeMap<String, u64>,
    pub call_seconds: f64,
    pub demand: Option<Demand>,
    pub change: Option<Kept>,
    /// The callers whose new code now does its work.
    pub inlined_into: Vec<String>,
    pub obstacle: Option<Obstacle>,
}

#[derive(Serialize)]
pub struct Kept {
    pub what: Vec<String>,
    pub gain: f64,
    /// The functions that were timed for it, if it is too brief to time.
    pub timed_in: Vec<String>,
    /// Why the check of the output does not cover all of it.
    pub doubt: Option<String>,
}

#[derive(Serialize)]
pub struct File {
    pub path: PathBuf,
    pub script: PathBuf,
    #[serde(skip)]
    pub diff: String,
}
