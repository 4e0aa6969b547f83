//! `optitrust optimize`.

use crate::{
    input::Input,
    options::{CompilerOptions, OutputOptions, SearchOptions, StepOptions, TuneOptions},
    progress,
    report::Report,
    searching::SearchCommand,
};
use optitrust_ast::Result;
use optitrust_search::Settings;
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
    let input = Input::load(&args.input, args.output.code_file(), &args.compiler)?;
    let session = args.steps.session(&input)?;
    let command = SearchCommand { input: &input, output: &args.output, search: &args.search, tune: &args.tune };
    let settings = Settings { function: args.function.as_deref(), ..command.settings(&session) };
    let progress = progress::spinner("searching");
    let found = optitrust_search::optimize(&session, &settings);
    drop(progress);
    let shape = command.conclude(&session, found, "no faster shape was found, so the input is unchanged", report)?;
    if let Some(path) = &args.sketch {
        report.save(path, shape.into_bytes());
    }
    Ok(())
}
