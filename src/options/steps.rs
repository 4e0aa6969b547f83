//! What steps may assume, and what they optimise for.

use crate::{files::read_source, input::Input};
use optitrust_ast::{Diagnostic, Result};
use optitrust_kernel::{Options, Program};
use optitrust_steps::Session;
use std::{num::NonZeroUsize, path::PathBuf};

/// For the threads of a search, which recurse over one function and not over the parser's input.
const JOB_STACK_BYTES: usize = 256 << 20;
const MAX_JOBS: usize = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Fp {
    /// Keep every floating-point bit
    #[default]
    Strict,
    /// Allow the algebra of real numbers
    Relaxed,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Transformation")]
pub struct StepOptions {
    /// What may be done to floating-point arithmetic [default: strict]
    #[arg(long)]
    pub fp: Option<Fp>,
    /// Width of the vector types; 0 gives `#pragma omp simd` alone [default: the CPU's widest]
    #[arg(long, value_name = "N", value_parser = vector_bytes)]
    pub vector_bytes: Option<usize>,
    /// Trust that distinct pointers do not overlap, and drop the run-time test
    #[arg(long)]
    pub assume_no_alias: bool,
    /// Refuse steps that have `trust=`
    #[arg(long)]
    pub no_trust: bool,
    /// Add the arithmetic rules of a file
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Search threads; the result does not depend on them [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl StepOptions {
    /// A session on the input, with these options.
    pub fn session(&self, input: &Input) -> Result<Session> {
        let mut session = Session::new(Program::new(input.unit.clone(), self.options(input)?));
        if self.no_trust {
            session.forbid_trust();
        }
        Ok(session)
    }

    pub fn options(&self, input: &Input) -> Result<Options> {
        let mut options = Options {
            relaxed: self.fp == Some(Fp::Relaxed),
            assume_no_alias: self.assume_no_alias,
            vector_bytes: self.vector_bytes.unwrap_or(input.unit.build().target.vector_bytes),
            ..Options::default()
        };
        self.rules.iter().try_for_each(|path| options.rules.add(&read_source(path)?))?;
        if let Some(rule) = options.rules.iter().find(|rule| rule.is_trusted && self.no_trust) {
            return Err(Diagnostic::refused(format!("`--no-trust` forbids the user's rule `{}`", rule.name))
                .help("leave out `--rules`"));
        }
        Ok(options)
    }

    pub fn start_jobs(&self) -> Result<()> {
        start_jobs(self.jobs)
    }
}

/// Sizes rayon's global pool.
pub fn start_jobs(jobs: Option<NonZeroUsize>) -> Result<()> {
    let jobs = jobs.map_or(0, |jobs| jobs.get().min(MAX_JOBS));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(JOB_STACK_BYTES);
    pool.build_global().map_err(|error| Diagnostic::unusable(format!("cannot start the search threads: {error}")))
}

pub fn vector_bytes(text: &str) -> std::result::Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|bytes| [0, 8, 16, 32, 64, 128, 256].contains(bytes))
        .ok_or("expected 0, or a power of two from 8 to 256")
}
