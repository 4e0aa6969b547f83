//! `optitrust speedup`: the phases of a run, and their shares of the budget.

use crate::{
    Script, Scripts,
    builder::{Builder, Programs},
    contest::{Change, Contest},
    expected::{Expected, Unsteady},
    hot,
    jobs::{Jobs, Licences},
    memory::Memory,
    noise::{Timings, median},
    patch,
    profile::Profile,
    report::{self, Account, Ending, Findings},
    runner::{Runner, failure},
    searches::search,
    sources::Sources,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_measure::process::Deadline;
use optitrust_process::{CatchInterrupt, is_interrupted};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    path::PathBuf,
    time::{Duration, Instant},
};

/// With no budget, a run takes this long at most, or as long as so many builds and runs.
const USUAL_BUDGET: Duration = Duration::from_secs(170);
const USUAL_TURNS: u32 = 25;
/// What the timings of a typical run take.
const BUILDS_TO_TIME: u32 = 14;
const RUNS_TO_TIME: u32 = 50;
const USUAL_REPLAY: Duration = Duration::from_secs(2);
/// Of a budget, for ending processes and writing the results.
const MARGIN: f64 = 0.04;
/// Of a function's time, the share from which the rest does not count.
const BYPASSED: f64 = 0.99;

pub struct Request<'a> {
    /// The user's shell commands.
    pub build: String,
    pub run: String,
    pub budget: Option<Duration>,
    /// Words before each run.
    pub launcher: Vec<String>,
    pub licences: Licences,
    /// `None` asks for the same bytes.
    pub tolerance: Option<f64>,
    pub scripts: Scripts,
    /// The current folder, the cache and this program, with no links in their paths.
    pub project: PathBuf,
    pub cache: PathBuf,
    pub executable: PathBuf,
    pub wants_roofline: bool,
    pub progress: &'a (dyn Fn(&str) + Sync),
}

#[derive(Default)]
pub struct Outcome {
    pub account: Account,
    pub patch: Vec<u8>,
    pub scripts: Vec<(PathBuf, String)>,
    /// Those that an earlier run wrote for sources which now stay as they are.
    pub stale_scripts: Vec<PathBuf>,
}

/// What the runs of the original show.
#[derive(Serialize, Deserialize)]
struct Survey {
    profile: Profile,
    /// Those for which the profiled run computed.
    seconds: f64,
    unsteady: BTreeMap<String, Unsteady>,
    digest: String,
}

/// The first Ctrl-C ends the budget.
pub fn speedup(request: &Request) -> Result<Outcome> {
    let (start, catch) = (Instant::now(), CatchInterrupt::start());
    let mut deadline = Deadline(request.budget.map(|budget| start + budget.mul_f64(1.0 - MARGIN)));
    let mut builder = Builder::new(request)?;
    let outcome = match run_phases(request, &mut builder, catch, start, &mut deadline) {
        Err(_) if deadline.has_passed() => Outcome {
            account: Account { ending: ending(is_interrupted(), true), ..Account::default() },
            ..Outcome::default()
        },
        outcome => outcome?,
    };
    builder.finish(outcome.account.files.iter().map(|file| &*file.path));
    Ok(outcome)
}

fn ending(is_interrupted: bool, is_cut_short: bool) -> Ending {
    match (is_interrupted, is_cut_short) {
        (true, _) => Ending::Interrupted,
        (_, true) => Ending::OutOfTime,
        _ => Ending::Finished,
    }
}

fn run_phases<'a>(
    request: &'a Request,
    builder: &mut Builder<'a>,
    catch: CatchInterrupt,
    start: Instant,
    deadline: &mut Deadline,
) -> Result<Outcome> {
    (request.progress)("building");
    let original = builder.build_first(*deadline)?;
    (request.progress)("running");
    let mut runner = Runner::new(request);
    let first = runner.run_original(builder, &original, 1, *deadline)?;
    let first = if first.has_rebuilt {
        builder.keeps_programs_current = true;
        runner.forget_files();
        runner.run_original(builder, &original, 1, *deadline)?
    } else {
        first
    };
    let turn = builder.duration + first.finished.elapsed;
    deadline.0.get_or_insert(start + USUAL_BUDGET.max(turn * USUAL_TURNS));
    let deadline = *deadline;

    let sources = Sources::load(request, builder, deadline)?;
    let jobs =
        Jobs { executable: &request.executable, folder: builder.folder().into(), memory: memory(request, &sources) };
    let mut expected = Expected::new(first.outputs.clone(), request.tolerance);
    let mut seconds = vec![first.seconds()];
    let survey = match jobs.memory.get::<Survey>(&"survey") {
        Some(survey) if expected.resumes(&survey.unsteady, &survey.digest) => {
            (request.progress)("resuming from the earlier run");
            survey
        }
        _ => {
            let second = runner.run_original(builder, &original, 1, deadline)?;
            expected.learn([&first.outputs, &second.outputs]);
            seconds.push(second.seconds());
            let survey = survey(request, &sources, builder, &mut runner, &mut expected, deadline);
            expected.restore_files();
            jobs.memory.forget();
            survey.inspect(|survey| jobs.memory.put(&"survey", survey))?
        }
    };
    let mut hots = hot::find(&survey.profile, survey.seconds, &sources);
    let timing = BUILDS_TO_TIME * (builder.duration + USUAL_REPLAY) + RUNS_TO_TIME * first.finished.elapsed;
    search(request, &sources, &jobs, &mut hots, timing, deadline);

    let (chosen, trials, run_seconds) = (BTreeMap::new(), BTreeMap::new(), median(&seconds));
    let (sources, hots, jobs, expected) = (&sources, &hots[..], &jobs, &expected);
    let mut contest = Contest { request, sources, hots, jobs, builder, runner, expected, run_seconds, chosen, trials };
    let mut whole = Timings::default();
    let is_cut_short = match compete(&mut contest, &survey.profile, &original, &mut whole, deadline) {
        Err(error) if !deadline.has_passed() => return Err(error),
        outcome => !outcome.unwrap_or(false) || hots.iter().any(|hot| hot.is_cut_short),
    };
    let is_refuted = !whole.is_faster() && (whole.before.len() >= 3 || !whole.is_empty() && whole.gain_at_best() < 1.0);
    let refuted = if is_refuted { std::mem::take(&mut contest.chosen) } else { BTreeMap::new() };

    let was_interrupted = catch.end();
    let changes = contest.replayer().changes(&contest.chosen, Deadline::default())?.map_err(Diagnostic::refused)?;
    let findings =
        Findings { contest: &contest, profile: &survey.profile, changes: &changes, whole: &whole, refuted: &refuted };
    // From here Ctrl-C only cuts the explanations short.
    let catch = CatchInterrupt::start();
    let mut account = report::account(&findings, if was_interrupted { Deadline(Some(start)) } else { deadline });
    account.ending = ending(catch.end() || was_interrupted, is_cut_short);
    Ok(outcome(request, sources, &changes, account))
}

fn memory(request: &Request, sources: &Sources) -> Memory {
    let version = request.executable.metadata().and_then(|it| it.modified()).ok();
    let Request { build, run, launcher, licences, tolerance, project, .. } = request;
    let machine = optitrust_measure::machine(launcher);
    Memory::new(&request.cache, &(build, run, licences, tolerance, project, version, machine, sources.digest()))
}

/// Profiles the original. It also runs it slowed, so that a timing which twice came out the same is not taken for a result.
fn survey(
    request: &Request,
    sources: &Sources,
    builder: &mut Builder,
    runner: &mut Runner,
    expected: &mut Expected,
    deadline: Deadline,
) -> Result<Survey> {
    (request.progress)("profiling");
    let probed = builder.build(&sources.profiled(), deadline)?;
    let probed = probed.map_err(|finished| failure("with probes, the build", &request.build, &finished))?;
    let run = runner.run_original(builder, &probed, 1, deadline).map_err(|error| error.context("with probes"))?;
    if run.profile.nodes.is_empty() && !sources.functions.is_empty() {
        return Err(Diagnostic::unusable(format!("the run, `{}`, leaves no profile", request.run))
            .help("it must run a program that the build makes, with the environment that it is given")
            .help("the program must end by `exit`, or by returning from `main`"));
    }
    let affordable = |&slowdown: &u32| deadline.share(0.12).allows(run.finished.elapsed * slowdown);
    if let Some(slowdown) = [3, 2].into_iter().find(affordable) {
        expected.learn([&run.outputs, &runner.run_original(builder, &probed, slowdown, deadline)?.outputs]);
    }
    let seconds = run.profile.busy_seconds(run.seconds());
    Ok(Survey { profile: run.profile, seconds, unsteady: expected.unsteady.clone(), digest: expected.digest() })
}

/// Runs the heats and then the whole program. Tells whether there was time for all.
fn compete(
    contest: &mut Contest,
    profile: &Profile,
    original: &Programs,
    whole: &mut Timings,
    deadline: Deadline,
) -> Result<bool> {
    let (heats, hots) = (contest.heats(), contest.hots);
    let weight = |heat: &Vec<usize>| heat.iter().map(|&hot| hots[hot].work.max(hots[hot].share)).sum::<f64>() + 0.15;
    let mut is_complete = true;
    for (number, heat) in heats.iter().enumerate() {
        let reserve = (2 * contest.builder.duration + contest.runs(7)).min(deadline.share(0.3).remaining());
        let rest = Deadline(deadline.0.map(|end| end - reserve));
        if !contest.chosen.is_empty() && !rest.allows(2 * contest.builder.duration + contest.runs(3)) {
            is_complete = false;
            break;
        }
        let aim = rest.share(weight(heat) / heats[number..].iter().map(weight).sum::<f64>());
        let limit = if contest.chosen.is_empty() { deadline } else { rest };
        match contest.run_heat(heat, aim, limit) {
            Err(_) if limit.has_passed() && !deadline.has_passed() => is_complete = false,
            outcome => outcome?,
        }
    }
    // A rewritten function that nothing calls any more would only lengthen the patch.
    let is_bypassed = |hot: &usize| contest.inlining_callers(*hot, profile).1 > BYPASSED;
    for hot in Vec::from_iter(contest.chosen.keys().copied().filter(is_bypassed)) {
        contest.chosen.remove(&hot);
    }
    if !contest.chosen.is_empty() {
        contest.confirm(original, whole, deadline)?;
    }
    Ok(is_complete)
}

fn outcome(request: &Request, sources: &Sources, changes: &[Change], account: Account) -> Outcome {
    let mut outcome = Outcome { account, ..Outcome::default() };
    for (number, source) in sources.files.iter().enumerate() {
        let path = request.scripts.path_of(&source.path);
        match changes.iter().find(|change| change.source == number) {
            Some(Change { steps, with, rewritten, .. }) => {
                outcome.patch.extend(patch::unified(&source.path, &source.unit.source.bytes, &rewritten.code));
                outcome.scripts.push((path, Script::text(steps, with, &rewritten.code)));
            }
            None => outcome.stale_scripts.extend(path.is_file().then_some(path)),
        }
    }
    outcome
}
