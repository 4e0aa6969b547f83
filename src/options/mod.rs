//! The groups of options that commands share.

mod cache;
mod compiler;
mod data;
mod output;
mod search;
mod steps;
mod tune;

pub use cache::CacheOptions;
pub use compiler::{CompilerOptions, with_long_options, words};
pub use data::{DataOptions, TOLERANCE, assignment, non_negative, seconds};
pub use output::OutputOptions;
pub use search::SearchOptions;
pub use steps::{Fp, StepOptions, start_jobs, vector_bytes};
pub use tune::TuneOptions;
