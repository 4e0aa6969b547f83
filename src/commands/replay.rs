//! `optitrust replay`.

use crate::{
    files::read_source,
    input::Input,
    options::{CompilerOptions, OutputOptions, StepOptions, assignment},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The Starlark script
    script: PathBuf,
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// Set a parameter of the script
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Show what the step on this line of the script changes
    #[arg(long, value_name = "LINE")]
    diff: Option<usize>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    steps: StepOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    args.output.check(report, &args.input, &[&args.script], None)?;
    args.steps.start_jobs()?;
    let _progress = progress::spinner("replaying");
    let _script = read_source(&args.script)?;
    let _input = Input::load(&args.input, &args.compiler)?;
    Err(Diagnostic::refused("`replay` is not built yet"))
}
