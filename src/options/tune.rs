//! Choosing among candidates by timing them.

use super::{DataOptions, data::non_negative};
use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(next_help_heading = "Tuning")]
pub struct TuneOptions {
    /// Compile, check and time the best candidates for this long, and keep the fastest
    #[arg(long = "tune", value_name = "SECONDS", value_parser = non_negative)]
    pub seconds: Option<f64>,
    /// Put this command before each timing run, as in 'srun --exclusive'
    #[arg(long, value_name = "COMMAND", requires = "seconds")]
    pub launcher: Option<String>,
    /// How many timing runs may be under way at once
    #[arg(long, value_name = "N", default_value = "1", requires = "launcher")]
    pub launches: NonZeroUsize,
    #[command(flatten)]
    pub data: DataOptions,
}
