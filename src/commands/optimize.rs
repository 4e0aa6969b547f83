//! `optitrust optimize`.

use crate::{
    input::Input,
    options::{CompilerOptions, OutputOptions, SearchOptions, StepOptions, TuneOptions},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// The function to rewrite
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// Save the chosen shape as a sketch
    #[arg(long, value_name = "FILE")]
    sketch: Option<PathBuf>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    steps: StepOptions,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    tune: TuneOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    args.output.check(report, &args.input, &[], args.sketch.as_deref())?;
    args.steps.start_jobs()?;
    let _progress = progress::spinner("searching");
    let _input = Input::load(&args.input, &args.compiler)?;
    Err(Diagnostic::refused("`optimize` is not built yet"))
}
