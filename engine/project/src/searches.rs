//! Gives each hot function its candidates.

use crate::{
    Request,
    hot::Hot,
    jobs::{Call, Candidate, Job, Jobs, Task},
    sources::Sources,
};
use optitrust_measure::process::Deadline;
use rayon::prelude::*;
use std::{collections::BTreeMap, time::Duration};

/// Of the time that is left after the profile. Each function's first search may take the larger, and a minor one the smaller.
const LEAST_SHARE_OF_TIME: f64 = 0.25;
const MOST_SHARE_OF_TIME: f64 = 0.6;
/// A function with this share of the run gets several schedules, and one with less gets two.
const LARGE_SHARE: f64 = 0.1;
const SCHEDULES: usize = 4;
const MOST_CANDIDATES: usize = 6;

/// The kinds of search, those that promise most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    First,
    Inlined,
    Sizes,
    Schedules,
    /// It may well be left undone.
    Minor,
}

struct Search {
    turn: Turn,
    hot: usize,
    call: Call,
    wanted: usize,
}

/// `timing` is the time to leave for the timings, if it can.
pub fn search(
    request: &Request,
    sources: &Sources,
    jobs: &Jobs,
    hots: &mut [Hot],
    timing: Duration,
    deadline: Deadline,
) {
    let mut searches = Vec::from_iter((0..hots.len()).flat_map(|hot| searches_of(hot, hots, sources)));
    searches.sort_by_key(|search| search.turn);
    let name = |hot: &Hot| format!("`{}` ({:.0}%)", hot.typical[0].function, 100.0 * hot.work.max(hot.share));
    let names = Vec::from_iter(hots.iter().filter(|hot| hot.has_own_work()).map(name));
    if !names.is_empty() {
        (request.progress)(&format!("searching {}", names.join(", ")));
    }

    let spare = (1.0 - timing.div_duration_f64(deadline.remaining())).clamp(LEAST_SHARE_OF_TIME, MOST_SHARE_OF_TIME);
    let [first_end, end, minor_end] =
        [MOST_SHARE_OF_TIME, spare, LEAST_SHARE_OF_TIME].map(|share| deadline.share(share));
    let run = |(position, Search { turn, hot, call, wanted }): (usize, &Search)| {
        let deadline = match turn {
            Turn::First => first_end,
            Turn::Minor => minor_end,
            _ => end,
        };
        let job = job_for(request, sources, &hots[*hot], Task::Search { call: call.clone(), wanted: *wanted });
        let found = match jobs.run::<Vec<Candidate>>(&job, deadline) {
            Ok(Err(_)) if !job.with.is_empty() => jobs.run(&Job { with: vec![], ..job }, deadline),
            found => found,
        };
        (position, found)
    };
    let found: BTreeMap<_, _> = searches.iter().enumerate().par_bridge().map(run).collect();
    let mut ranked = vec![];
    for (&Search { turn, hot, .. }, found) in searches.iter().zip(found.into_values()) {
        match found {
            Ok(Ok(candidates)) => ranked.extend(candidates.into_iter().enumerate().map(|(rank, own)| (rank, hot, own))),
            Ok(Err(refusal)) => drop(hots[hot].refusal.get_or_insert(refusal)),
            Err(_) => hots[hot].is_cut_short |= turn < Turn::Minor,
        }
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    for (_, hot, candidate) in ranked {
        let known = &mut hots[hot].candidates;
        if known.len() < MOST_CANDIDATES && known.iter().all(|other| other.script != candidate.script) {
            known.push(candidate);
        }
    }
}

fn searches_of(number: usize, hots: &[Hot], sources: &Sources) -> Vec<Search> {
    let (hot, mut searches) = (&hots[number], vec![]);
    let (usual, own) = (&hot.typical[0], &sources.functions[hot.function]);
    let mut add = |turn, call: &Call, wanted| searches.push(Search { turn, hot: number, call: call.clone(), wanted });
    if hot.work.max(hot.share) >= LARGE_SHARE {
        add(Turn::First, usual, 1);
        add(Turn::Schedules, usual, SCHEDULES);
        hot.typical[1..].iter().for_each(|call| add(Turn::Sizes, call, 1));
    } else if hot.has_own_work() {
        add(Turn::First, usual, 1);
        add(Turn::Minor, usual, 2);
    }
    // A loop round a call may gain with the callee's loops inside it, and the stages of a pipeline together.
    let (is_main, hot_names) = (own.name == "main", Vec::from_iter(hots.iter().map(|it| &it.typical[0].function)));
    let has_stages = !is_main && hot_names.iter().filter(|callee| own.calls(callee, false)).count() > 1;
    let is_opened = |callee: &String| own.calls(callee, !has_stages) && (has_stages || hot_names.contains(&callee));
    if usual.kept_calls.iter().any(is_opened) {
        let kept_calls = usual.kept_calls.iter().filter(|callee| !is_opened(callee)).cloned().collect();
        add(if is_main { Turn::Minor } else { Turn::Inlined }, &Call { kept_calls, ..usual.clone() }, 1);
    }
    searches
}

pub fn job_for(request: &Request, sources: &Sources, hot: &Hot, task: Task) -> Job {
    let function = &sources.functions[hot.function];
    let source = &sources.files[function.source];
    let (invocation, with) = (source.invocations[0].clone(), sources.others_for(function));
    Job { invocation, source: source.path.clone(), with, licences: request.licences, task }
}
