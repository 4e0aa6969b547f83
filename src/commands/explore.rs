//! `optitrust explore`.

use crate::{
    advice,
    files::read_source,
    input::Input,
    options::{CompilerOptions, OutputOptions, SearchOptions, StepOptions, TuneOptions},
    progress,
    report::Report,
    searching::SearchCommand,
};
use optitrust_ast::Result;
use optitrust_search::{Settings, sketch::Sketch};
use optitrust_steps::Call;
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
    let sketch = Sketch::parse(&read_source(&args.sketch)?)?;
    let input = Input::load(&args.input, args.output.code_file(), &args.compiler)?;
    // Freeing a long file term by term takes a tenth of the run.
    std::mem::forget(input.unit.clone());
    let mut session = args.steps.session(&input)?;
    let command = SearchCommand { input: &input, output: &args.output, search: &args.search, tune: &args.tune };
    let settings = Settings { function: args.function.as_deref(), ..command.settings(&session) };
    let (start, progress) = (session.clone(), progress::spinner("searching"));
    let found = optitrust_search::explore(&mut session, Call::new("explore"), &sketch, &settings);
    let fill = |alternative| {
        if args.search.fill { optitrust_search::fill(alternative, &sketch, &settings) } else { alternative }
    };
    let found = found.map(|alternatives| Vec::from_iter(alternatives.into_iter().map(fill)));
    drop(progress);
    if let Some(function) = found.iter().find_map(|all| all[0].session.program().function_named(&all[0].function)) {
        args.tune.check_names(&input.unit, &[function])?;
    }
    let retry = |options| {
        let mut session = start.clone();
        session.set_options(options);
        let found = optitrust_search::explore(&mut session, Call::new("explore"), &sketch, &settings)?;
        optitrust_lower::finish(found[0].session.program()).map(drop)
    };
    let concluded = command.conclude(&session, found, "the input already has this shape, and is unchanged", report);
    concluded.map(drop).map_err(|refusal| advice::tried(refusal, start.program().options(), &retry))
}
