//! The data on which a function is run, and how its results are compared.

use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Test data")]
pub struct DataOptions {
    /// Fix a scalar argument, or the length of the buffer for a pointer
    #[arg(long = "arg", value_name = "NAME=VALUE", value_parser = assignment, conflicts_with = "driver")]
    pub arguments: Vec<(String, String)>,
    /// Use the `main` and the data of this file in place of random buffers
    #[arg(long, value_name = "FILE.c")]
    pub driver: Option<PathBuf>,
    /// The error allowed under --fp relaxed, relative to the largest value
    #[arg(long, value_name = "X", default_value = "1e-4", value_parser = non_negative)]
    pub tolerance: f64,
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number| (0.0..1e9).contains(number)).ok_or("expected a number from 0 to 1e9")
}
