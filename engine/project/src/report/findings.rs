//! From what a run has measured to its account.

use super::{Account, Entry, File, Kept, roofline};
use crate::{
    contest::{Change, Contest, Fault, Selection, Trial},
    hot::Hot,
    jobs::{Demand, Obstacle, Place, Task, Unlock},
    noise::{Timings, median},
    patch,
    profile::{Node, Profile},
    speedup::job_for,
};
use optitrust_measure::process::Deadline;
use rayon::prelude::*;

pub struct Findings<'a, 'b> {
    pub contest: &'a Contest<'a, 'b>,
    pub profile: &'a Profile,
    pub changes: &'a [Change],
    pub whole: &'a Timings,
    /// The winners that did not make the whole program faster.
    pub refuted: &'a Selection,
}

/// What takes further searches is left out after the deadline.
pub fn account(findings: &Findings, deadline: Deadline) -> Account {
    let Findings { contest, whole, .. } = findings;
    let Contest { request, sources, hots, expected, jobs, .. } = *contest;
    let first = hots.first().map(|hot| &sources.files[sources.functions[hot.function].source]);
    let machine = first.filter(|_| request.wants_roofline).and_then(|source| {
        let measured = || roofline::measure(source.unit.build(), &request.launcher, &jobs.folder, deadline);
        jobs.memory.get(&"machine").or_else(|| measured().inspect(|machine| jobs.memory.put(&"machine", machine)))
    });
    let listed =
        Vec::from_iter((0..hots.len()).filter(|&own| hots[own].has_own_work() || contest.chosen.contains_key(&own)));
    if listed.iter().any(|own| !contest.chosen.contains_key(own)) && !deadline.has_passed() {
        (request.progress)("looking at what stays");
    }
    let mut functions: Vec<Entry> = listed.par_iter().map(|&own| findings.entry(own, deadline)).collect();
    functions.sort_by(|a, b| b.share.total_cmp(&a.share));
    let file = |change: &Change| {
        let source = &sources.files[change.source];
        let diff = patch::unified(&source.path, &source.unit.source.bytes, &change.rewritten.code);
        let script = request.scripts.path_of(&source.path);
        File { path: source.path.clone(), script, diff: String::from_utf8_lossy(&diff).into() }
    };
    let timed = Some(whole).filter(|whole| !whole.is_empty() && !findings.changes.is_empty());
    Account {
        seconds_before: Some(timed.map_or(contest.run_seconds, |whole| median(&whole.before))),
        seconds_after: timed.map(|whole| median(&whole.after)),
        speedup: timed.map(|whole| whole.gain()),
        compared: expected.compared(),
        left_out: expected.left_out(),
        tolerance: request.tolerance,
        passed_over: sources.passed_over.clone(),
        functions,
        files: findings.changes.iter().map(file).collect(),
        machine,
        ..Account::default()
    }
}

impl Findings<'_, '_> {
    fn entry(&self, number: usize, deadline: Deadline) -> Entry {
        let Contest { request, sources, hots, jobs, chosen, .. } = self.contest;
        let (hot, call) = (&hots[number], &hots[number].typical[0]);
        let function = &sources.functions[hot.function];
        let count = || {
            jobs.run::<Option<Demand>>(&job_for(request, sources, hot, Task::Count { call: call.clone() }), deadline)
        };
        let ((before, after), inlined_into) = (self.seconds_of(hot), self.inlined_into(hot));
        let stays = !chosen.contains_key(&number) && inlined_into.is_empty();
        Entry {
            function: function.name.clone(),
            file: sources.files[function.source].path.clone(),
            line: function.line,
            hot_line: hot.line,
            share: hot.share,
            share_after: hot.share * after / before.max(1e-12),
            calls: hot.calls as u64,
            sizes: call.sizes.iter().map(|(name, value)| (name.clone(), *value as u64)).collect(),
            call_seconds: hot.call_seconds,
            demand: request.wants_roofline.then(count).and_then(|answer| answer.ok()?.ok()?),
            change: chosen.get(&number).map(|&own| self.kept(number, own)),
            inlined_into,
            obstacle: stays.then(|| self.obstacle(number, deadline)),
        }
    }

    /// None, unless they make most of its calls.
    fn inlined_into(&self, hot: &Hot) -> Vec<String> {
        let Contest { sources, hots, chosen, .. } = self.contest;
        let name = |function: usize| &sources.functions[function].name;
        let inlines =
            |(other, own): &(&usize, &usize)| hots[**other].candidates[**own].inlined.contains(name(hot.function));
        let callers = Vec::from_iter(chosen.iter().filter(inlines).map(|(&other, _)| hots[other].function));
        let is_taken = |node: &&Node| self.profile.stack(node).any(|own| callers.contains(&own));
        let (taken, left): (Vec<_>, Vec<_>) = self.profile.nodes_of(hot.function).partition(is_taken);
        let [taken, left] = [taken, left].map(|nodes| nodes.iter().map(|node| node.seconds).sum::<f64>());
        callers.into_iter().filter(|_| taken > left).map(|own| name(own).clone()).collect()
    }

    /// Before and after. A gain is spread over all that was timed for it.
    fn seconds_of(&self, hot: &Hot) -> (f64, f64) {
        let Contest { hots, chosen, trials, .. } = self.contest;
        let gain = |node| {
            let is_under =
                |(other, _): &(&usize, &usize)| self.profile.stack(node).any(|it| hots[**other].timed.contains(&it));
            chosen.iter().filter(is_under).map(|(&other, &own)| trials[&(other, own)].timings.gain()).product::<f64>()
        };
        let nodes = self.profile.nodes_of(hot.function);
        nodes.fold((0.0, 0.0), |(before, after), node| (before + node.seconds, after + node.seconds / gain(node)))
    }

    fn kept(&self, number: usize, own: usize) -> Kept {
        let Contest { sources, hots, trials, .. } = self.contest;
        let (hot, function) = (&hots[number], &sources.functions[hots[number].function]);
        let change = self.changes.iter().find(|change| change.source == function.source);
        let doubt = change.and_then(|change| change.rewritten.doubts.get(&function.name).cloned());
        let others = hot.timed.iter().filter(|&&other| other != hot.function);
        Kept {
            what: hot.candidates[own].changes.clone(),
            gain: trials[&(number, own)].timings.gain(),
            timed_in: others.map(|&other| sources.functions[other].name.clone()).collect(),
            doubt: doubt.unwrap_or_else(|| Some("it was not taken up".into())),
        }
    }

    fn obstacle(&self, number: usize, deadline: Deadline) -> Obstacle {
        let Contest { request, sources, hots, jobs, trials, .. } = self.contest;
        let (hot, function) = (&hots[number], &sources.functions[hots[number].function]);
        let source = &sources.files[function.source];
        let task = Task::Explain { call: hot.typical[0].clone(), line: hot.line };
        let mut obstacle = match jobs.run::<Obstacle>(&job_for(request, sources, hot, task), deadline) {
            Ok(Ok(obstacle)) => obstacle,
            Ok(Err(reason)) => Obstacle { reason, ..Obstacle::default() },
            Err(_) => Obstacle {
                reason: "no faster code was found, and there was no time to say why".into(),
                ..Obstacle::default()
            },
        };
        let line = hot.line.unwrap_or(function.line);
        let code = String::from_utf8_lossy(patch::lines(&source.unit.source.bytes)[line - 1]).trim().into();
        let own_place = Place { file: source.path.display().to_string(), line, code };

        let tried = Vec::from_iter(trials.range((number, 0)..(number + 1, 0)).map(|(_, trial)| trial));
        let gain = |trial: &Trial| if trial.timings.is_empty() { 0.0 } else { trial.timings.gain() };
        let best = tried.iter().copied().max_by(|a, b| gain(a).total_cmp(&gain(b)));
        let reason = match (best, &hot.searched) {
            (Some(trial), _) if self.refuted.contains_key(&number) => Some(format!(
                "it became {:.2}x as fast, but the whole program did not gain beyond the noise",
                gain(trial)
            )),
            (Some(trial @ Trial { fault: Some(Fault::Output(difference)), .. }), _) => {
                let by = match request.tolerance {
                    Some(_) => "a larger `--tolerance`, if only numbers in text differ",
                    None if source.unit.dialect().keeps_bits => "a run whose output does not depend on time or chance",
                    None => {
                        "`-ffp-contract=off` and no `-ffast-math` in the build, so that the compiler rounds both alike, or `--fp relaxed`"
                    }
                };
                obstacle.unlocks.insert(0, Unlock { by: by.into(), gain: Some(gain(trial)), is_measured: true });
                Some(format!("its faster code changes the output: {difference}"))
            }
            (Some(Trial { fault: Some(Fault::Other(why)), .. }), _) => {
                Some(format!("its new code cannot be used: {why}"))
            }
            (Some(trial), _) if !trial.timings.is_empty() => Some(format!(
                "its best candidate of {} runs at {:.2}x, which is no gain beyond the noise",
                tried.iter().filter(|trial| !trial.timings.is_empty()).count(),
                gain(trial)
            )),
            _ if !hot.candidates.is_empty() => Some("there was no time to measure its candidates".into()),
            (_, None) => Some("there was no time to finish its search".into()),
            (_, Some(searched)) => searched.clone().err(),
        };
        if let Some(reason) = reason {
            (obstacle.reason, obstacle.place) = (reason, None);
        }
        obstacle.place.get_or_insert(own_place);
        obstacle
    }
}
