//! `optitrust replay`.

mod diff;
mod measure;
mod watch;

use crate::{
    advice, conclude,
    files::read_source,
    input::Input,
    options::{CompilerOptions, Fp, OutputOptions, StepOptions, assignment},
    progress, render,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result, SourceFile};
use optitrust_kernel::Options;
use optitrust_script::{Host, Outcome, Settings};
use optitrust_steps::{Session, StepRecord};
use std::{
    cell::RefCell,
    path::{Path, PathBuf},
    sync::Arc,
};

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
    /// Run again whenever the script or the C is saved, from the first step that changed
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    steps: StepOptions,
    #[command(flatten)]
    measure: measure::MeasureOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    if !args.wants_only_the_diff() {
        args.output.check(report, &args.input, &[&args.script], None)?;
    }
    args.steps.start_jobs()?;
    if args.watch {
        return watch::run(&args, report.is_json());
    }
    let script = read_source(&args.script)?;
    let input = Input::load(&args.input, args.output.code_file(), &args.compiler)?;
    let mut session = args.steps.session(&input)?;
    let outcome = args.replay(&script, &mut session, vec![], &Terminal::default());
    args.report(&input, &session, outcome, report)
}

impl Args {
    fn replay(&self, script: &SourceFile, session: &mut Session, earlier: Vec<StepRecord>, host: &Terminal) -> Outcome {
        let _progress = progress::spinner("replaying");
        optitrust_script::run(script, session, &self.settings(earlier), host)
    }

    fn settings(&self, earlier: Vec<StepRecord>) -> Settings {
        Settings {
            parameters: self.set.clone(),
            relaxed: self.steps.fp.map(|fp| fp == Fp::Relaxed),
            vector_bytes: self.steps.vector_bytes,
            earlier,
            until_line: self.diff.filter(|_| self.wants_only_the_diff()),
        }
    }

    /// Runs the script again in silence, as if the command line had asked for these options.
    fn retry(&self, input: &Input, script: &SourceFile, options: Options) -> Result<()> {
        let (mut session, mut settings) = (self.steps.session(input)?, self.settings(vec![]));
        settings.relaxed = options.relaxed.then_some(true).or(settings.relaxed);
        session.set_options(options);
        optitrust_script::run(script, &mut session, &settings, &Silent).result?;
        optitrust_lower::finish(session.program()).map(drop)
    }

    fn wants_only_the_diff(&self) -> bool {
        let OutputOptions { code, saved_script, trace, .. } = &self.output;
        self.diff.is_some() && code.is_none() && saved_script.is_none() && trace.is_none() && !self.measure.is_asked()
    }

    fn report(&self, input: &Input, session: &Session, outcome: Outcome, report: &mut Report) -> Result<()> {
        let diff = self.diff.map(|line| diff::text(session, &outcome.files[0], line)).transpose();
        let result = outcome.result.and(diff.as_ref().map(drop).map_err(Clone::clone));
        let result = match self.wants_only_the_diff() {
            true => result,
            false => {
                let mut speeds = vec![];
                let code = result.and_then(|()| optitrust_lower::finish(session.program())).and_then(|code| {
                    speeds = self.measure.run(input, session, report)?;
                    Ok(code)
                });
                conclude::deliver(session, code, &speeds, &self.output, report)
            }
        };
        // The diff takes the place of the C on standard output, also when a later step is refused.
        diff.into_iter().flatten().for_each(|text| diff::print(&text, report));
        let retry = |options| self.retry(input, &outcome.files[0], options);
        let options = self.steps.options(input)?;
        result.map_err(|refusal| advice::tried(refusal, &options, &retry))
    }
}

/// A host that shows nothing.
pub struct Silent;

impl Host for Silent {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>> {
        read_source(path)
    }
}

#[derive(Default)]
struct Terminal {
    /// The files that the script asked for, also those that are missing.
    loaded: RefCell<Vec<PathBuf>>,
}

impl Host for Terminal {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>> {
        self.loaded.borrow_mut().push(path.to_owned());
        read_source(path)
    }

    fn print(&self, text: &str) {
        progress::say(text);
    }

    fn show(&self, record: &StepRecord) {
        progress::say(optitrust_trace::step_matches(record).trim_end());
    }

    fn abandon(&self) -> Option<fn(Diagnostic) -> !> {
        Some(|error| {
            progress::say(&render::text(&error));
            optitrust_process::sweep();
            std::process::exit(1)
        })
    }
}
