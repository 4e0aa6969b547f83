//! The hidden command that does one search or replay for `speedup`, and prints its answer as JSON.

use crate::{
    account::{self, Effort},
    commands::cc,
    files::read_source,
    input::Input,
    options::start_jobs,
    report::Report,
    safety_net,
};
use optitrust_ast::{Diagnostic, Result, SourceFile};
use optitrust_kernel::{Options, Program};
use optitrust_project::jobs::{Answer, Call, Candidate, Demand, Job, Rewritten, Task};
use optitrust_search::{Alternative, Cpu, Settings};
use optitrust_steps::Session;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    job: PathBuf,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let job = serde_json::from_slice(&read_source(&args.job)?.bytes);
    let job = job.map_err(|error| Diagnostic::unusable(format!("cannot read {}: {error}", args.job.display())))?;
    start_jobs(None)?;
    let answer: Answer<Value> = answer(&job).map_err(|refusal| refusal.message);
    report.print(json!(answer).to_string());
    Ok(())
}

fn answer(job: &Job) -> Result<Value> {
    let input = Input::of_command(&job.invocation, &job.source, &job.with)?;
    Ok(match &job.task {
        Task::Search { call, wanted } => {
            let (session, settings) = start(job, &input, call);
            let program = session.program();
            let is_open =
                program.function_named(&call.function).is_some_and(|own| !account::is_rewritten(program, own));
            let found = if is_open {
                optitrust_search::optimize(&session, &Settings { wanted: *wanted, ..settings })?
            } else {
                vec![]
            };
            let candidate = |found: &Alternative| Candidate {
                script: optitrust_script::script_of(&found.session),
                changes: account::changes(&session, found),
                inlined: account::inlined(&session, found),
                with: job.with.clone(),
            };
            json!(Vec::from_iter(found.iter().filter(|found| !found.is_unchanged).map(candidate)))
        }
        Task::Explain { call, line } => {
            let (session, settings) = start(job, &input, call);
            json!(account::obstacle(&session, &settings, *line, Effort::All))
        }
        Task::Count { call } => {
            let (mut session, settings) = start(job, &input, call);
            session.kept_calls.clear();
            let demand = optitrust_search::demand(&session, &call.function, &settings);
            json!(demand.map(|(operations, bytes)| Demand { operations, bytes }))
        }
        Task::Replay { script } => {
            let (session, code) = cc::replay(&input, &SourceFile::new("the script", script.as_str()))?;
            let doubts = safety_net::check(&session, &code, &mut Report::silent())?;
            json!(Rewritten { code, doubts })
        }
    })
}

fn start<'a>(job: &Job, input: &Input, call: &'a Call) -> (Session, Settings<'a>) {
    let options = Options {
        relaxed: job.licences.relaxed,
        assume_no_alias: job.licences.assume_no_alias,
        vector_bytes: job.licences.vector_bytes.unwrap_or(input.unit.build().target.vector_bytes),
        ..Options::default()
    };
    let mut session = Session::new(Program::new(input.unit.clone(), options));
    session.kept_calls.clone_from(&call.kept_calls);
    // The program runs in this environment too.
    let threads = std::env::var("OMP_NUM_THREADS").ok().and_then(|count| count.parse().ok()).filter(|count| *count > 0);
    let cpu = Cpu::of(session.program());
    let cpu = Cpu { cores: threads.filter(|_| input.unit.dialect().has_openmp).unwrap_or(cpu.cores), ..cpu };
    let settings = Settings {
        function: Some(&call.function),
        sizes: call.sizes.clone(),
        varying: call.varying.clone(),
        ..Settings::new(cpu, optitrust_script::parse_target)
    };
    (session, settings)
}
