//! From what a run has measured to its account.

use super::{Account, Entry, File, Kept, roofline};
use crate::{
    contest::{Change, Contest, Fault, Selection, Trial},
    jobs::{Demand, Obstacle, Place, Task, Unlock},
    noise::{Timings, median},
    patch,
    profile::{Node, Profile},
    searches::job_for,
};
use optitrust_measure::process::Deadline;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The profile and the timings are of different runs, so their difference says little of a function that gains much more
/// than what was timed round it.
const LEAST_REMAINS: f64 = 0.1;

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
    let functions = listed.par_iter().map(|&own| findings.entry(own, deadline)).collect();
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
        let (callers, taken) = self.contest.inlining_callers(number, self.profile);
        let inlined_into =
            Vec::from_iter(callers.iter().filter(|_| taken > 0.5).map(|&own| sources.functions[own].name.clone()));
        let stays = !chosen.contains_key(&number) && inlined_into.is_empty();
        Entry {
            function: function.name.clone(),
            file: sources.files[function.source].path.clone(),
            line: function.line,
            hot_line: hot.line,
            share: hot.share,
            share_with_callees: hot.inclusive,
            share_after: hot.share * self.remains().get(&hot.function).unwrap_or(&1.0),
            calls: hot.calls as u64,
            sizes: call.sizes.iter().map(|(name, value)| (name.clone(), *value as u64)).collect(),
            call_seconds: hot.call_seconds,
            demand: request.wants_roofline.then(count).and_then(|answer| answer.ok()?.ok()?),
            change: chosen.get(&number).map(|&own| self.kept(number, own)),
            inlined_into,
            obstacle: stays.then(|| self.obstacle(number, deadline)),
        }
    }

    /// The share of its time that each function has left. What a change has saved is taken from the function and from
    /// those that it has inlined.
    fn remains(&self) -> BTreeMap<usize, f64> {
        let Contest { sources, hots, chosen, trials, .. } = self.contest;
        let (mut remains, mut changes) = (BTreeMap::new(), Vec::from_iter(chosen));
        changes.sort_by_key(|(hot, _)| std::cmp::Reverse(hots[**hot].callers.len()));
        for (&number, &own) in changes {
            let (hot, gain) = (&hots[number], trials[&(number, own)].timings.gain());
            let is_changed = |function: usize| {
                function == hot.function || hot.candidates[own].inlined.contains(&sources.functions[function].name)
            };
            let timed = self.profile.nodes_under(&hot.timed);
            let (changed, others): (Vec<_>, Vec<_>) = timed.partition(|node| is_changed(node.site.function));
            let seconds = |nodes: &[&Node]| {
                nodes.iter().map(|it| it.seconds * remains.get(&it.site.function).unwrap_or(&1.0)).sum::<f64>()
            };
            let left = ((seconds(&changed) + seconds(&others)) / gain - seconds(&others)) / seconds(&changed);
            for function in BTreeSet::from_iter(changed.iter().map(|node| node.site.function)) {
                *remains.entry(function).or_insert(1.0) *= left.max(LEAST_REMAINS / gain).min(1.0);
            }
        }
        remains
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
        let reason = match best {
            Some(trial) if self.refuted.contains_key(&number) => Some(format!(
                "it became {:.2}x as fast, but the whole program did not gain beyond the noise",
                gain(trial)
            )),
            Some(trial @ Trial { fault: Some(Fault::Output(difference)), .. }) => {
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
            Some(Trial { fault: Some(Fault::Other(why)), .. }) => Some(format!("its new code cannot be used: {why}")),
            Some(trial) if !trial.timings.is_empty() && gain(trial) < 1.0 => {
                Some(format!("its best candidate is slower, at {:.2}x the original's speed", gain(trial)))
            }
            Some(trial) if !trial.timings.is_empty() => Some(format!(
                "its best candidate of {} runs at {:.2}x, which is no gain beyond the noise",
                tried.iter().filter(|trial| !trial.timings.is_empty()).count(),
                gain(trial)
            )),
            _ if !hot.candidates.is_empty() => Some("there was no time to measure its candidates".into()),
            _ if hot.is_cut_short => Some("there was no time to finish its search".into()),
            _ => hot.refusal.clone(),
        };
        if let Some(reason) = reason {
            (obstacle.reason, obstacle.place) = (reason, None);
        }
        obstacle.place.get_or_insert(own_place);
        obstacle
    }
}
