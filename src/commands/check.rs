//! `optitrust check`.

use crate::{
    input::Input,
    options::{CompilerOptions, StepOptions},
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// Check this function alone
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// Print each loop's resources and dependences, and whether it can be parallel
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    steps: StepOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _ = report;
    let _input = Input::load(&args.input, &args.compiler)?;
    Err(Diagnostic::refused("`check` is not built yet"))
}
