//! `optitrust optimize`.

mod whole;

use crate::{
    account::{self, Effort},
    input::Input,
    options::{CompilerOptions, OutputOptions, SearchOptions, StepOptions, TuneOptions},
    progress,
    report::Report,
    searching::SearchCommand,
};
use optitrust_ast::{Diagnostic, Result, Storage, Term};
use optitrust_kernel::{Program, helpers};
use optitrust_project::{jobs::Obstacle, report::lines_on_obstacle};
use optitrust_search::{Alternative, Settings};
use optitrust_steps::Session;
use rayon::prelude::*;
use serde_json::json;
use std::{collections::BTreeSet, path::PathBuf};
use whole::Searched;

#[derive(clap::Args)]
pub struct Args {
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// A function to rewrite; may be repeated [default: all]
    #[arg(long, value_name = "F")]
    function: Vec<String>,
    /// Save the change as a unified diff, for `patch -p1` in this folder
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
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

pub fn run(mut args: Args, report: &mut Report) -> Result<()> {
    args.output.patch = args.patch.take();
    args.output.check(report, &args.input, &[], args.sketch.as_deref())?;
    let mut seen = BTreeSet::new();
    args.function.retain(|name| seen.insert(name.clone()));
    let is_for_one = args.sketch.is_some() || args.search.top.is_some() || args.tune.seconds.is_some();
    if is_for_one && args.function.len() > 1 {
        return Err(Diagnostic::unusable("--sketch, --top and --tune take one function").help("give --function once"));
    }
    args.steps.start_jobs()?;
    let input = Input::load(&args.input, args.output.code_file(), &args.compiler)?;
    let mut session = args.steps.session(&input)?;
    let program = session.program().clone();
    session.kept_calls = names_of(program.functions().filter(|own| account::is_rewritten(&program, own)));
    let command = SearchCommand { input: &input, output: &args.output, search: &args.search, tune: &args.tune };
    let settings = command.settings(&session);
    let names = if args.function.is_empty() && !is_for_one { with_loops(&program) } else { args.function.clone() };

    let reasons = || beyond_the_tool(&program).into_iter().find_map(|name| program.unit().why_opaque(&name).cloned());
    if let Some(reason) = (program.unit().is_cpp() && names.is_empty() && !is_for_one).then(reasons).flatten() {
        return Err(reason);
    }

    let progress = progress::spinner("searching");
    let searched = match &names[..] {
        [] | [_] => {
            let settings = Settings { function: names.first().map(String::as_str), ..settings.clone() };
            whole::search(&session, &settings).map(|searched| vec![searched])
        }
        _ => whole::search_all(&session, &names, &settings),
    };
    let (mut searched, mut found) = (searched, None);
    if let Ok(searched) = &mut searched {
        let functions = searched.iter().filter_map(|own| program.function_named(&own.alternatives[0].function));
        args.tune.check_names(&input.unit, &Vec::from_iter(functions))?;
        found = (searched.len() > 1).then(|| whole::combine(&session, searched)).transpose()?;
    }
    drop(progress);
    let alternatives = searched.as_ref().map(|all| found.map_or_else(|| all[0].alternatives.clone(), |all| vec![all]));
    let unchanged = "no faster shape was found, so the input is unchanged";
    let chosen = command.conclude(&session, alternatives.map_err(Clone::clone), unchanged, report)?;
    if let Some(path) = &args.sketch {
        report.save(path, chosen.shape.to_string());
    }
    let mut searched = searched?;
    if let [only] = &mut searched[..] {
        only.alternatives = vec![chosen];
    }
    let opaque = if args.function.is_empty() && !is_for_one { beyond_the_tool(&program) } else { vec![] };
    give_account(&session, &searched, &opaque, &settings, report);
    Ok(())
}

fn names_of<'a>(functions: impl Iterator<Item = &'a Term>) -> Vec<String> {
    functions.filter_map(Term::as_function).map(|own| own.var.to_string()).collect()
}

/// The user's functions that run loops, but for those that only pass a call on to another of the file. Failing that, all.
fn with_loops(program: &Program) -> Vec<String> {
    let has_work = |own: &&Term| {
        let loops = Vec::from_iter(program.with_callees(own).into_iter().filter(account::has_loops));
        let is_helper = own.as_function().is_some_and(|it| helpers::recognised(program.unit(), &it.var).is_some());
        !is_helper && (loops.len() > 1 || loops.iter().any(|code| code.is(own) || !program.contains(code.id())))
    };
    let names = names_of(program.functions().filter(has_work));
    if names.is_empty() { names_of(program.functions()) } else { names }
}

fn beyond_the_tool(program: &Program) -> Vec<String> {
    let items = program.root().statements().iter().filter(|item| item.as_function().is_none());
    let named = items.flat_map(|item| [item.declared().to_vec(), item.named()].concat());
    let opaque =
        named.filter(|var| var.storage() == Storage::Function && program.unit().why_opaque(var.name()).is_some());
    let set_aside = program.unit().functions_set_aside().map(String::from);
    BTreeSet::from_iter(opaque.map(|var| var.to_string()).chain(set_aside)).into_iter().collect()
}

/// A few lines on each function, on standard error.
fn give_account(session: &Session, searched: &[Searched], opaque: &[String], settings: &Settings, report: &mut Report) {
    let obstacle = |start: &Session, name: &str| {
        account::obstacle(start, &Settings { function: Some(name), ..settings.clone() }, None, Effort::Advised)
    };
    let entry = |Searched { start, alternatives }: &Searched| {
        let best: &Alternative = &alternatives[0];
        let outcome =
            if best.is_unchanged { Err(obstacle(start, &best.function)) } else { Ok(account::changes(start, best)) };
        (best.function.clone(), outcome)
    };
    let mut entries: Vec<(String, std::result::Result<Vec<String>, Obstacle>)> =
        searched.par_iter().map(entry).collect();
    entries.sort_by_key(|(name, _)| session.program().function_named(name).and_then(Term::span).map(|span| span.start));
    entries.extend(opaque.iter().map(|name| (name.clone(), Err(obstacle(session, name)))));
    for (name, outcome) in &entries {
        let lines = outcome.as_ref().map_or_else(lines_on_obstacle, |what| vec![("done", what.join("; "))]);
        progress::say(&format!(
            "{name}{}",
            String::from_iter(lines.iter().map(|(heading, text)| format!("\n  {heading}: {text}")))
        ));
    }
    let field = |(name, outcome): &(String, std::result::Result<_, _>)| json!({ "function": name, "what": outcome.as_ref().ok(), "obstacle": outcome.as_ref().err() });
    report.field("functions", Vec::from_iter(entries.iter().map(field)));
}
