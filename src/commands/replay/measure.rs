//! `replay --verify` and `--bench`: running the code as it is after each big step.

use crate::{
    input::Input,
    options::{DataOptions, words},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_lower::finish;
use optitrust_measure::{Checks, Extras, Fault, Setup, Timing, WholeProgram};
use optitrust_steps::{Session, StepKind, StepRecord};
use optitrust_trace::Speed;
use serde_json::json;
use std::{io::Write, path::PathBuf, time::Duration};
use tempfile::NamedTempFile;

const TIMING_BUDGET: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Running the code")]
pub struct MeasureOptions {
    /// Run the code after each big step, and name the first step that changes its results
    #[arg(long, conflicts_with = "watch")]
    verify: bool,
    /// Time the code after each big step; the trace plots the speeds
    #[arg(long, conflicts_with = "watch")]
    bench: bool,
    /// The function to run, in place of the file's `main`
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// The arguments for the file's `main`
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true, conflicts_with_all = ["function", "driver", "arguments"])]
    run_args: Option<String>,
    #[command(flatten)]
    data: DataOptions,
}

enum Runner {
    Program(WholeProgram),
    Function(Setup),
}

/// A step that changed the code, and the finished C after it.
struct Stage<'a> {
    record: &'a StepRecord,
    file: NamedTempFile,
}

impl MeasureOptions {
    pub fn is_asked(&self) -> bool {
        self.verify || self.bench
    }

    /// The speeds, if they are asked for.
    pub fn run(&self, input: &Input, session: &Session, report: &mut Report) -> Result<Vec<Speed>> {
        if !self.is_asked() {
            return Ok(vec![]);
        }
        let _progress = progress::spinner("running the code");
        let (stages, runner) = (stages(session.records())?, self.runner(input, session, report)?);
        if self.verify {
            self.verify(input, &runner, &stages, report)?;
        }
        if self.bench { bench(input, &runner, &stages, report) } else { Ok(vec![]) }
    }

    fn runner(&self, input: &Input, session: &Session, report: &mut Report) -> Result<Runner> {
        let has_main = input.unit.global("main").is_some();
        if !has_main || self.function.is_some() || self.data.is_for_a_function() {
            let changed: Vec<_> = session.program().functions().filter(|item| !item.is_verbatim()).collect();
            let only_changed = changed.first().filter(|_| changed.len() == 1).and_then(|item| item.as_function());
            let function = self.function.as_deref().or(only_changed.map(|function| function.var.name()));
            return self.data.setup(input, &[], function).map(Runner::Function);
        }
        let program =
            self.data.whole_program(input, words("--run-args", self.run_args.as_deref().unwrap_or_default())?)?;
        if self.verify && !program.has_results() {
            return Err(Diagnostic::unusable(format!("{} prints no results to compare", input.path.display()))
                .help("print some, or compare one function with --function"));
        }
        for line in program.unsteady_lines.iter().take(5).filter(|_| self.verify) {
            report.note(format!("line {} of the output changes from run to run, and is not compared", line + 1));
        }
        Ok(Runner::Program(program))
    }

    fn verify(&self, input: &Input, runner: &Runner, all: &[Stage], report: &mut Report) -> Result<()> {
        let check = |stage: &Stage| -> Result<Option<Fault>> {
            let tolerance = self.data.tolerance(stage.record.after().options().relaxed || self.data.has_tolerance());
            let checked = match runner {
                Runner::Program(program) => program.check(stage.file.path(), tolerance),
                Runner::Function(setup) => {
                    let checks = Checks { tolerance, ..Checks::default() };
                    optitrust_measure::verify(setup, [&input.path, stage.file.path()], checks, &Extras::default())
                        .map(|verdict| verdict.fault)
                }
            };
            checked.map_err(|error| located(error.context(format!("after {}", name(stage.record))), stage.record, ""))
        };
        for stage in all {
            let Some(fault) = check(stage)? else {
                report.note(format!("the results are the same after {}", name(stage.record)));
                continue;
            };
            report.field("first_difference", stage.record.line());
            let message = format!("{} changes the results: the code {fault}", name(stage.record));
            let mut error = located(Diagnostic::refused(message), stage.record, "the results are right before this");
            let parts = stages(stage.record.outermost_steps()).unwrap_or_default();
            let culprit = parts.iter().find(|part| parts.len() == 1 || check(part).is_ok_and(|fault| fault.is_some()));
            if let Some(part) = culprit.filter(|_| stage.record.kind == StepKind::Big) {
                error = located(error, part.record, "they first differ after this step");
            }
            return Err(error.help("if only the rounding differs, allow for it with --tolerance"));
        }
        report.field("verified", all.iter().map(|stage| stage.record.line()).collect::<Vec<_>>());
        Ok(())
    }
}

fn bench(input: &Input, runner: &Runner, stages: &[Stage], report: &mut Report) -> Result<Vec<Speed>> {
    let files: Vec<PathBuf> =
        [&*input.path].into_iter().chain(stages.iter().map(|stage| stage.file.path())).map(Into::into).collect();
    let timings = match runner {
        Runner::Program(program) => program.time(&files)?,
        Runner::Function(setup) => optitrust_measure::bench(setup, &files, TIMING_BUDGET)?.1,
    };
    let titles = ["The input".to_owned()].into_iter().chain(stages.iter().map(|stage| stage.record.line()));
    let speed = |(title, timing): (String, &Timing)| Speed { title, seconds: timing.median().as_secs_f64() };
    let speeds: Vec<Speed> = titles.zip(&timings).map(speed).collect();
    for Speed { title, seconds } in &speeds {
        report.note(format!("{:10.3} ms {:8.2}x  {title}", seconds * 1e3, speeds[0].seconds / seconds));
    }
    let rows = speeds.iter().map(|speed| json!({ "step": speed.title, "median_seconds": speed.seconds }));
    report.field("speeds", rows.collect::<Vec<_>>());
    Ok(speeds)
}

fn stages<'a>(records: &'a [StepRecord]) -> Result<Vec<Stage<'a>>> {
    let stage = |record: &'a StepRecord| {
        let code = finish(record.after()).map_err(|error| located(error, record, "after this"))?.code;
        let file = optitrust_process::temporary(|| NamedTempFile::with_suffix(".c"))
            .and_then(|mut file| file.write_all(&code).map(|()| file));
        Ok(Stage {
            record,
            file: file.map_err(|error| Diagnostic::unusable(format!("cannot write a temporary file: {error}")))?,
        })
    };
    records.iter().filter(|record| !record.before().root().is(record.after().root())).map(stage).collect()
}

fn name(record: &StepRecord) -> String {
    match record.kind {
        StepKind::Big => format!("the big step {:?}", record.line()),
        _ => format!("`{}`", record.line()),
    }
}

fn located(error: Diagnostic, record: &StepRecord, text: &str) -> Diagnostic {
    record.spans.iter().take(1).fold(error, |error, span| error.label(&span.first_line(), text))
}
