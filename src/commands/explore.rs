//! `optitrust explore`.

use crate::{
    files::read_source,
    input::Input,
    options::{CompilerOptions, OutputOptions, SearchOptions, StepOptions, TuneOptions},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The outline of the loops that you want
    sketch: PathBuf,
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// The function to rewrite; overrides the sketch's `function` line
    #[arg(long, value_name = "F")]
    function: Option<String>,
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
    args.output.check(report, &args.input, &[&args.sketch], None)?;
    args.steps.start_jobs()?;
    let _progress = progress::spinner("searching");
    let _sketch = read_source(&args.sketch)?;
    let _input = Input::load(&args.input, &args.compiler)?;
    Err(Diagnostic::refused("`explore` is not built yet"))
}
