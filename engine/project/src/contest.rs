//! Times the candidates inside the program, and keeps those that are faster and change no output.
//!
//! Functions that do not call each other share a heat, callees first. Each build of a heat has one candidate of each, on
//! top of the earlier heats' winners, and probes that time them. The builds then take turns.

use crate::{
    Request, Script,
    builder::{Builder, Programs},
    expected::Expected,
    hot::Hot,
    jobs::{Answer, Job, Jobs, Rewritten, Task},
    noise::{Timings, median},
    profile::Profile,
    runner::{Run, Runner},
    sources::Sources,
};
use optitrust_ast::Result;
use optitrust_measure::process::Deadline;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

const MOST_ROUNDS: usize = 8;
/// Candidates that both gain are told apart in so many rounds.
const ROUNDS_AMONG_WINNERS: usize = 3;
/// A candidate that is this much behind, in its first round and in later ones, is not timed again.
const HOPELESS: [f64; 2] = [1.5, 1.15];
/// A change must save this share of the run to be worth its lines.
const LEAST_SAVING: f64 = 0.004;
/// A caller with no work of its own copies its callees' code, which takes this gain to be worth it.
const LEAST_GAIN_OF_CALLER: f64 = 1.1;
/// The whole runs that are compared at the end, for each build.
const FINAL_ROUNDS: std::ops::RangeInclusive<usize> = 3..=15;
/// So many of a function's candidates get a build of their own, to see which has changed the output.
const MOST_CHECKED_ALONE: usize = 2;

/// The number of a hot function, and that of its candidate.
pub type Choice = (usize, usize);
pub type Selection = BTreeMap<usize, usize>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Trial {
    pub timings: Timings,
    /// A build that had it gave the expected output.
    is_right: bool,
    pub fault: Option<Fault>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Fault {
    /// The first difference.
    Output(String),
    Other(String),
}

/// A source with the steps of the chosen candidates.
pub struct Change {
    pub source: usize,
    pub steps: String,
    pub with: Vec<PathBuf>,
    pub rewritten: Rewritten,
}

/// One build of a heat.
struct Lane {
    choices: Vec<Choice>,
    programs: Programs,
}

pub struct Contest<'a, 'b> {
    pub request: &'a Request<'a>,
    pub sources: &'a Sources,
    pub hots: &'a [Hot],
    pub jobs: &'a Jobs<'a>,
    pub builder: &'a mut Builder<'b>,
    pub runner: Runner<'b>,
    pub expected: &'a Expected,
    /// Of the original.
    pub run_seconds: f64,
    pub chosen: Selection,
    pub trials: BTreeMap<Choice, Trial>,
}

impl Contest<'_, '_> {
    pub fn heats(&self) -> Vec<Vec<usize>> {
        let mut pending = Vec::from_iter((0..self.hots.len()).filter(|&own| !self.hots[own].candidates.is_empty()));
        let mut heats = vec![];
        while !pending.is_empty() {
            let calls = |outer: usize, inner: usize| self.hots[inner].callers.contains(&self.hots[outer].function);
            let waits = |own: usize| pending.iter().any(|&other| calls(own, other) && !calls(other, own));
            let mut heat: Vec<usize> = vec![];
            for &own in pending.iter().filter(|&&own| !waits(own)) {
                heat.extend(heat.iter().all(|&other| !self.hots[own].disturbs(&self.hots[other])).then_some(own));
            }
            heat.extend(heat.is_empty().then_some(pending[0]));
            pending.retain(|own| !heat.contains(own));
            heats.push(heat);
        }
        heats
    }

    /// Keeps the winners so far even if it fails. It starts nothing that would end after `aim`, once it has a result.
    pub fn run_heat(&mut self, heat: &[usize], aim: Deadline, deadline: Deadline) -> Result<()> {
        let field = Vec::from_iter(
            heat.iter().flat_map(|&hot| (0..self.hots[hot].candidates.len()).map(move |own| (hot, own))),
        );
        let scripts = |choices: Vec<Choice>| {
            Vec::from_iter(choices.into_iter().map(|(hot, own)| &self.hots[hot].candidates[own].script))
        };
        let key = ("heat", scripts(self.chosen.clone().into_iter().collect()), scripts(field.clone()));
        let (is_done, trials): (bool, Vec<Trial>) = self.jobs.memory.get(&key).unwrap_or_default();
        self.trials.extend(field.iter().copied().zip(trials.into_iter().chain(std::iter::repeat_with(Trial::default))));

        let raced = if is_done { Ok(true) } else { self.race(heat, aim, deadline) };
        let admitted = Vec::from_iter(heat.iter().map(|&hot| self.admit(hot, deadline)));
        let is_done = matches!(raced, Ok(true)) && admitted.iter().all(Result::is_ok);
        self.jobs.memory.put(&key, &(is_done, Vec::from_iter(field.iter().map(|choice| &self.trials[choice]))));
        raced.and(admitted.into_iter().collect())
    }

    /// Tells whether every candidate had its turns.
    fn race(&mut self, heat: &[usize], aim: Deadline, deadline: Deadline) -> Result<bool> {
        let timed = BTreeSet::from_iter(heat.iter().flat_map(|&hot| self.hots[hot].timed.iter().copied()));
        let ranks = heat.iter().map(|&hot| self.hots[hot].candidates.len()).max().unwrap_or(0);
        let of_rank =
            |rank| heat.iter().filter(|&&hot| rank < self.hots[hot].candidates.len()).map(|&hot| (hot, rank)).collect();
        let entrants: Vec<Vec<Choice>> = (0..ranks).map(of_rank).collect();
        let names = Vec::from_iter(
            heat.iter().map(|&hot| format!("`{}`", self.sources.functions[self.hots[hot].function].name)),
        );
        (self.request.progress)(&format!("timing {} candidates for {}", entrants.concat().len(), names.join(", ")));
        let Ok(incumbent) = self.build(&self.chosen.clone(), &timed, deadline)? else { return Ok(false) };
        self.time_incumbent(heat, &incumbent, deadline)?;

        let (mut lanes, mut is_complete, threads) = (vec![], true, rayon::current_num_threads());
        for (rank, choices) in entrants.iter().enumerate() {
            if rank > 0 && !aim.allows(self.builder.duration + self.runs(2 * (lanes.len() + 2))) {
                is_complete = false;
                break;
            }
            if rank % threads == 0 {
                // The replays of the coming builds are remembered.
                let selections = Vec::from_iter(entrants[rank..].iter().take(threads).map(|own| self.with(own)));
                let replayer = self.replayer();
                selections.par_iter().for_each(|selection| drop(replayer.changes(selection, deadline)));
            }
            if let Some(lane) = self.lane(choices, &timed, deadline)? {
                self.time_lane(&lane, deadline)?;
                lanes.push(lane);
            }
        }
        for round in 1..MOST_ROUNDS {
            lanes.retain(|lane| lane.choices.iter().any(|&choice| self.is_undecided(choice)));
            if lanes.is_empty() || round > 1 && !aim.allows(self.runs(lanes.len() + 1)) {
                return Ok(is_complete && lanes.is_empty());
            }
            self.time_incumbent(heat, &incumbent, deadline)?;
            lanes.iter().try_for_each(|lane| self.time_lane(lane, deadline))?;
        }
        Ok(is_complete)
    }

    /// A build with as many of the choices as go together.
    fn lane(&mut self, choices: &[Choice], timed: &BTreeSet<usize>, deadline: Deadline) -> Result<Option<Lane>> {
        let mut choices = choices.to_vec();
        if self.replayer().changes(&self.with(&choices), deadline)?.is_err() {
            for choice in std::mem::take(&mut choices) {
                match self.replayer().changes(&self.with(&[&choices[..], &[choice]].concat()), deadline)? {
                    Ok(_) => choices.push(choice),
                    Err(why) => self.trial(choice).fault = Some(Fault::Other(why)),
                }
            }
        }
        if choices.is_empty() {
            return Ok(None);
        }
        let built = self.build(&self.with(&choices), timed, deadline)?;
        for (choice, why) in choices.iter().filter_map(|&choice| Some((choice, built.as_ref().err()?))) {
            self.trial(choice).fault = Some(Fault::Other(why.clone()));
        }
        Ok(built.ok().map(|programs| Lane { choices, programs }))
    }

    fn time_incumbent(&mut self, heat: &[usize], programs: &Programs, deadline: Deadline) -> Result<()> {
        let (run, _) = self.run(programs, deadline)?;
        for ((hot, _), trial) in self.trials.iter_mut().filter(|((hot, _), _)| heat.contains(hot)) {
            trial.timings.before.extend(seconds_of(&self.hots[*hot], &run, self.sources));
        }
        Ok(())
    }

    fn time_lane(&mut self, lane: &Lane, deadline: Deadline) -> Result<()> {
        let (run, fault) = self.run(&lane.programs, deadline)?;
        for &choice in &lane.choices {
            let seconds = seconds_of(&self.hots[choice.0], &run, self.sources);
            let trial = self.trial(choice);
            trial.is_right = fault.is_none() && (trial.is_right || trial.timings.after.is_empty());
            trial.timings.after.extend(seconds);
            if !run.finished.succeeded() {
                trial.fault.clone_from(&fault);
            }
        }
        Ok(())
    }

    fn is_undecided(&self, (hot, own): Choice) -> bool {
        let trials = Vec::from_iter(
            self.trials.range((hot, 0)..(hot + 1, 0)).filter(|(_, it)| it.fault.is_none() && !it.timings.is_empty()),
        );
        let best = trials.iter().map(|(_, it)| it.timings.gain_at_best()).fold(1.0, f64::max);
        let is_contender = |it: &Timings| {
            let lead = HOPELESS[usize::from(it.after.len() > 1)];
            it.gain_at_best() * lead > best && (it.after.len() < ROUNDS_AMONG_WINNERS || it.gain_at_best() > 1.02)
        };
        let contenders = Vec::from_iter(trials.iter().filter(|(_, it)| is_contender(&it.timings)));
        let rounds = if contenders.len() > 1 { ROUNDS_AMONG_WINNERS } else { 2 };
        let timings = contenders.iter().find(|(choice, _)| choice.1 == own).map(|(_, it)| &it.timings);
        timings.is_some_and(|it| !it.is_faster() || it.after.len() < rounds)
    }

    /// Chooses the function's fastest candidate that gains and keeps the output.
    fn admit(&mut self, hot: usize, deadline: Deadline) -> Result<()> {
        let least_gain = if self.hots[hot].has_own_work() { 1.0 } else { LEAST_GAIN_OF_CALLER };
        let saves = |it: &Timings| {
            it.is_faster()
                && it.gain().min(it.gain_at_best()) >= least_gain
                && median(&it.before) - median(&it.after) > LEAST_SAVING * self.run_seconds
        };
        let trials =
            self.trials.range((hot, 0)..(hot + 1, 0)).filter(|(_, it)| it.fault.is_none() && saves(&it.timings));
        let mut gaining =
            Vec::from_iter(trials.map(|(choice, it)| (*choice, it.timings.gain() * it.timings.gain_at_best())));
        gaining.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut outcome = Ok(());
        for (place, (choice, _)) in gaining.into_iter().enumerate() {
            if !self.trial(choice).is_right && place < MOST_CHECKED_ALONE {
                match self.check(&self.with(&[choice]), deadline) {
                    Ok(Ok(_)) => self.trial(choice).is_right = true,
                    Ok(Err(fault)) => self.trial(choice).fault = Some(fault),
                    Err(error) => outcome = Err(error),
                }
            }
            if self.trial(choice).is_right {
                self.chosen.insert(hot, choice.1);
                break;
            }
        }
        outcome
    }

    /// Compares whole runs of the original and of the build with the chosen candidates, neither with probes.
    pub fn confirm(&mut self, original: &Programs, whole: &mut Timings, deadline: Deadline) -> Result<()> {
        (self.request.progress)("timing the whole program");
        // Once a difference is seen, only what is checked again stays.
        let mut doubted = Selection::new();
        let programs = loop {
            let selection = if doubted.is_empty() { self.chosen.clone() } else { doubted.clone() };
            match self.check(&selection, deadline)? {
                Ok((programs, run)) => {
                    (self.chosen, whole.after) = (selection, vec![run.seconds()]);
                    break programs;
                }
                Err(fault) => {
                    (doubted, self.chosen) = (selection, Selection::new());
                    let Some(least) = doubted.pop_last() else { return Ok(()) };
                    self.trial(least).fault = Some(fault);
                    if doubted.is_empty() {
                        return Ok(());
                    }
                }
            }
        };
        loop {
            whole.before.push(self.run(original, deadline)?.0.seconds());
            let rounds = whole.before.len();
            if rounds >= *FINAL_ROUNDS.start() && whole.is_faster()
                || rounds == *FINAL_ROUNDS.end()
                || !deadline.allows(self.runs(3))
            {
                return Ok(());
            }
            match self.run(&programs, deadline)? {
                (run, None) => whole.after.push(run.seconds()),
                (_, fault) => {
                    std::mem::take(&mut self.chosen)
                        .into_iter()
                        .for_each(|choice| self.trial(choice).fault.clone_from(&fault));
                    return Ok(());
                }
            }
        }
    }

    /// Builds and runs a selection with no probes.
    fn check(
        &mut self,
        selection: &Selection,
        deadline: Deadline,
    ) -> Result<std::result::Result<(Programs, Run), Fault>> {
        Ok(match self.build(selection, &BTreeSet::new(), deadline)? {
            Ok(programs) => {
                let (run, fault) = self.run(&programs, deadline)?;
                fault.map_or(Ok((programs, run)), Err)
            }
            Err(why) => Err(Fault::Other(why)),
        })
    }

    fn run(&mut self, programs: &Programs, deadline: Deadline) -> Result<(Run, Option<Fault>)> {
        let run = self.runner.run(self.builder, programs, deadline);
        self.expected.restore_files();
        let run = run?;
        let fault = match run.finished.succeeded() {
            true => self.expected.difference(&run.outputs).map(Fault::Output),
            false => Some(Fault::Other(format!("the program {}", run.finished.failure()))),
        };
        Ok((run, fault))
    }

    fn build(
        &mut self,
        selection: &Selection,
        timed: &BTreeSet<usize>,
        deadline: Deadline,
    ) -> Result<Answer<Programs>> {
        let changes = match self.replayer().changes(selection, deadline)? {
            Ok(changes) => changes,
            Err(why) => return Ok(Err(why)),
        };
        let texts = self.sources.files.iter().enumerate().filter_map(|(number, source)| {
            let code = changes.iter().find(|change| change.source == number).map(|change| &change.rewritten.code);
            let probed = self.sources.timed(number, code.unwrap_or(&source.unit.source.bytes), timed);
            Some((&*source.path, probed.or(code.cloned())?))
        });
        let built = self.builder.build(&Vec::from_iter(texts), deadline)?;
        Ok(built.map_err(|finished| {
            let said = String::from_utf8_lossy(&[finished.stderr, finished.stdout].concat()).into_owned();
            format!(
                "the build fails: {}",
                said.lines().find(|line| line.contains("error")).unwrap_or("it gives no reason")
            )
        }))
    }

    /// The functions whose chosen code has this one inlined, and the share of its time that their calls had.
    pub fn inlining_callers(&self, hot: usize, profile: &Profile) -> (Vec<usize>, f64) {
        let function = self.hots[hot].function;
        let name = &self.sources.functions[function].name;
        let inlining =
            self.chosen.iter().filter(|&(&other, &own)| self.hots[other].candidates[own].inlined.contains(name));
        let callers = Vec::from_iter(inlining.map(|(&other, _)| self.hots[other].function));
        let taken = profile.nodes_of(function).filter(|node| profile.stack(node).any(|own| callers.contains(&own)));
        let share = taken.map(|node| node.seconds).sum::<f64>()
            / profile.nodes_of(function).map(|node| node.seconds).sum::<f64>();
        (callers, share)
    }

    pub fn replayer(&self) -> Replayer<'_> {
        Replayer { request: self.request, sources: self.sources, hots: self.hots, jobs: self.jobs }
    }

    fn with(&self, choices: &[Choice]) -> Selection {
        self.chosen.clone().into_iter().chain(choices.iter().copied()).collect()
    }

    fn trial(&mut self, choice: Choice) -> &mut Trial {
        self.trials.entry(choice).or_default()
    }

    pub fn runs(&self, count: usize) -> Duration {
        Duration::from_secs_f64(self.run_seconds * count as f64)
    }
}

/// `None` if the run failed, or never reached the probes. Time without the processor is noise, unless the code may be
/// waiting for its own threads.
fn seconds_of(hot: &Hot, run: &Run, sources: &Sources) -> Option<f64> {
    let seconds = match sources.files.iter().any(|source| source.unit.dialect().has_openmp) {
        true => run.profile.elapsed_under(&hot.timed),
        false => run.profile.seconds_under(&hot.timed),
    };
    (seconds > 0.0 && run.finished.succeeded()).then_some(seconds)
}

/// Turns a selection into texts.
pub struct Replayer<'a> {
    request: &'a Request<'a>,
    sources: &'a Sources,
    hots: &'a [Hot],
    jobs: &'a Jobs<'a>,
}

impl Replayer<'_> {
    pub fn changes(&self, selection: &Selection, deadline: Deadline) -> Result<Answer<Vec<Change>>> {
        // A caller's steps were found with its callees as they are, so they come first.
        let mut choices = Vec::from_iter(selection.iter().map(|(&hot, &own)| (&self.hots[hot], own)));
        choices.sort_by_key(|(hot, _)| (hot.callers.len(), hot.function));
        let mut scripts = BTreeMap::<usize, (String, BTreeSet<PathBuf>)>::new();
        for (hot, own) in choices {
            let (function, candidate) = (&self.sources.functions[hot.function], &hot.candidates[own]);
            let (steps, with) = scripts.entry(function.source).or_default();
            *steps += &Script::section(&function.name, &candidate.script);
            with.extend(candidate.with.iter().cloned());
        }
        let replay = |(source, (steps, with)): (usize, (String, BTreeSet<PathBuf>))| {
            self.change(source, steps, with.into_iter().collect(), deadline)
        };
        Ok(scripts.into_par_iter().map(replay).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    fn change(&self, source: usize, steps: String, with: Vec<PathBuf>, deadline: Deadline) -> Result<Answer<Change>> {
        let (own, mut texts) = (&self.sources.files[source], vec![]);
        for invocation in own.invocations.iter().cloned() {
            let (task, licences) = (Task::Replay { script: steps.clone() }, self.request.licences);
            let job = Job { invocation, source: own.path.clone(), with: with.clone(), licences, task };
            texts.push(self.jobs.run::<Rewritten>(&job, deadline)?);
        }
        Ok(texts.into_iter().collect::<Answer<Vec<_>>>().and_then(|mut texts| {
            if texts.iter().any(|other| other.code != texts[0].code) {
                return Err(format!("{} is compiled in several ways, which no one text suits", own.path.display()));
            }
            Ok(Change { source, steps, with, rewritten: texts.swap_remove(0) })
        }))
    }
}
