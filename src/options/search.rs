//! What a search looks for.

use std::num::NonZeroUsize;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct SearchOptions {
    /// Also optimise what the sketch leaves open
    #[arg(long)]
    pub fill: bool,
    /// List the N best alternatives
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,
}
