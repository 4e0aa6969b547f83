//! The functions that are worth a search, and the calls to search for.

use crate::{
    jobs::{Call, Candidate},
    profile::{Profile, Sample},
    sources::Sources,
};
use std::collections::{BTreeMap, BTreeSet};

const LEAST_SHARE: f64 = 0.02;
/// A function whose callees take this share is searched with them inlined.
const LEAST_SHARE_OF_CALLER: f64 = 0.2;
const COLD_SHARE: f64 = 0.01;
const MOST_FUNCTIONS: usize = 16;
/// A probe would distort a shorter call, so its callers are timed for it.
const BRIEF_SECONDS: f64 = 1e-6;
/// Code is specialised only on a value that calls have for this share of the time.
const STEADY: f64 = 0.9;
/// A larger integer is a seed or an address.
const LARGEST_SIZE: i64 = 1 << 27;

pub struct Hot {
    /// Its number among the sources' functions.
    pub function: usize,
    /// Of the run, without the functions that it calls.
    pub share: f64,
    /// With the brief ones.
    pub work: f64,
    /// With all.
    pub inclusive: f64,
    pub calls: f64,
    /// The functions whose time shows what a change to it is worth.
    pub timed: BTreeSet<usize>,
    /// Those from which it is called, directly or not.
    pub callers: BTreeSet<usize>,
    /// Of its costliest nest.
    pub line: Option<usize>,
    /// The call that the time is typically spent in, and then any of another size.
    pub typical: Vec<Call>,
    /// Of the first of those.
    pub call_seconds: f64,
    pub candidates: Vec<Candidate>,
    /// Why its first search was refused, if it was.
    pub refusal: Option<String>,
    /// One of its main searches ran out of time.
    pub is_cut_short: bool,
}

impl Hot {
    pub fn has_own_work(&self) -> bool {
        self.work.max(self.share) >= LEAST_SHARE
    }

    /// Whether a change to one may show in the other's time.
    pub fn disturbs(&self, other: &Self) -> bool {
        let reaches = |outer: &Self, inner: &Self| {
            outer.timed.iter().any(|it| inner.callers.contains(it) || *it == inner.function)
        };
        reaches(self, other) || reaches(other, self)
    }
}

/// The costliest first. `total` is the time of the run.
pub fn find(profile: &Profile, total: f64, sources: &Sources) -> Vec<Hot> {
    let known = BTreeSet::from_iter(
        profile.nodes.iter().map(|node| node.site.function).filter(|own| *own < sources.functions.len()),
    );
    let calls = |own| profile.nodes_of(own).filter(|node| node.site.line == 0).map(|node| node.calls).sum::<f64>();
    let inclusive = BTreeMap::from_iter(known.iter().map(|&own| (own, profile.seconds_under(&[own].into()))));
    let brief = BTreeSet::from_iter(known.iter().copied().filter(|own| inclusive[own] < BRIEF_SECONDS * calls(*own)));
    let timed_for = |node| profile.stack(node).find(|own| !brief.contains(own)).unwrap_or(node.site.function);
    let hot = |&function: &usize| {
        let nests = profile.nests_in(function);
        let costliest = nests.iter().filter(|(line, _)| **line > 0).max_by(|a, b| a.1.total_cmp(b.1));
        let (typical, call_seconds) = typical_calls(profile, function, sources);
        Hot {
            function,
            share: nests.values().sum::<f64>() / total,
            work: profile.nodes.iter().filter(|node| timed_for(node) == function).map(|node| node.seconds).sum::<f64>()
                / total,
            inclusive: inclusive[&function] / total,
            calls: calls(function),
            timed: profile.nodes_of(function).map(timed_for).collect(),
            callers: profile
                .nodes_of(function)
                .flat_map(|node| profile.stack(node))
                .filter(|own| *own != function)
                .collect(),
            line: costliest.map(|(line, _)| *line).or(sources.functions[function].nests.first().map(|nest| nest.0)),
            typical,
            call_seconds,
            candidates: vec![],
            refusal: None,
            is_cut_short: false,
        }
    };
    let mut hots = Vec::from_iter(known.iter().filter(|own| inclusive[own] >= LEAST_SHARE * total).map(hot));
    hots.retain(|hot| hot.has_own_work() || hot.inclusive >= LEAST_SHARE_OF_CALLER);
    hots.sort_by(|a, b| b.work.max(b.share).total_cmp(&a.work.max(a.share)));
    hots.truncate(MOST_FUNCTIONS);
    // A hot callee is searched by itself, and a cold one would only lengthen its caller.
    let is_kept = |own: &usize| {
        let is_cold = inclusive.get(own).is_none_or(|seconds| *seconds < COLD_SHARE * total);
        !brief.contains(own) && (is_cold || hots.iter().any(|hot| hot.function == *own))
    };
    let alone =
        Vec::from_iter((0..sources.functions.len()).filter(is_kept).map(|own| sources.functions[own].name.clone()));
    hots.iter_mut().flat_map(|hot| &mut hot.typical).for_each(|call| call.kept_calls.clone_from(&alone));
    hots
}

/// The calls at some quantiles of the time, as far as they differ. There is at least one.
fn typical_calls(profile: &Profile, function: usize, sources: &Sources) -> (Vec<Call>, f64) {
    let own = &sources.functions[function];
    let mut samples = Vec::from_iter(profile.samples.iter().filter(|sample| sample.function == function));
    // Calls of one size differ in time by chance, so each takes the median of those like it.
    let mut alike = BTreeMap::<_, Vec<f64>>::new();
    samples.iter().for_each(|sample| alike.entry(&sample.values).or_default().push(sample.seconds));
    let usual = BTreeMap::from_iter(alike.iter().map(|(values, times)| (*values, crate::noise::median(times))));
    let seconds = |sample: &Sample| usual[&sample.values];
    samples.sort_by(|a, b| seconds(a).total_cmp(&seconds(b)));
    let time_if = |test: &dyn Fn(&Sample) -> bool| {
        samples.iter().filter(|it| test(it)).map(|it| it.weight * seconds(it)).sum::<f64>()
    };
    let total = time_if(&|_| true);
    let at = |quantile: f64| {
        let mut sum = 0.0;
        samples.iter().find(|sample| {
            sum += sample.weight * seconds(sample);
            sum >= quantile * total
        })
    };
    let call = |sample: Option<&&Sample>, steady: f64| {
        let mut call = Call { function: own.name.clone(), sizes: BTreeMap::new(), varying: vec![], kept_calls: vec![] };
        let values = sample.into_iter().flat_map(|sample| &sample.values);
        for (number, (name, &value)) in own.sizes.keys().zip(values).enumerate() {
            let Some(size) = value.filter(|value| (0..=LARGEST_SIZE).contains(value)) else { continue };
            call.sizes.insert(name.clone(), size as f64);
            call.varying.extend(
                (time_if(&|other| other.values.get(number) == Some(&value)) < steady * total).then(|| name.clone()),
            );
        }
        call
    };
    let mut calls = vec![call(at(0.5), STEADY)];
    for other in [0.15, 0.85].map(|quantile| call(at(quantile), STEADY)) {
        let is_far = |known: &Call| {
            known
                .sizes
                .iter()
                .any(|(name, a)| other.sizes.get(name).is_some_and(|b| a.max(*b) >= 2.0 * a.min(*b) + 2.0))
        };
        calls.extend(calls.iter().all(is_far).then_some(other));
    }
    // A value that most calls have may gain more than the others lose.
    let mostly = call(at(0.5), 0.5);
    calls.extend((mostly.varying != calls[0].varying).then_some(mostly));
    // A sample's time includes that of the probes in its callees.
    let without_probes = (profile.seconds_under(&[function].into()) / total).min(1.0);
    (calls, at(0.5).map_or(0.0, |sample| seconds(sample) * without_probes))
}
