//! Chooses among a body's schedules, with the nest's other statements in their places.

use super::progress::{FEW_CORES, Progress};
use crate::{
    prepare::Prepared,
    rank::allowed,
    schedule::Candidate,
    sketch::{Form, Item, all_items},
};
use optitrust_ast::{Name, NodeId};
use optitrust_steps::SearchReport;
use std::sync::Arc;

/// A smaller gain would be lost in the estimates' error, and may be a loss.
pub const LEAST_GAIN: f64 = 1.15;
/// A change must save this share of its nest's time to be worth the longer code.
pub const LEAST_SHARE: f64 = 0.04;
/// What the source's own loops may cost once they are marked for threads.
const MOST_LOSS: f64 = 1.03;
/// What a schedule may cost that is only offered to the tuner.
const MOST_LOSS_FOR_TUNER: f64 = 1.5;
/// The share of a schedule's time that its parallel form may add on one core.
const MOST_FOR_THREADS: f64 = 0.1;
/// The steps cost far more than an estimate. No more schedules than this go through them, for one body.
const MOST_ATTEMPTS: usize = 4;

/// A schedule, with the cycles that its statements take as they are.
pub type Offer = (Candidate, f64);

/// Follows the first of the sorted offers that still gains, and that the steps accept.
pub fn choose(
    progress: &mut Progress,
    place: NodeId,
    prepared: &Arc<Prepared>,
    mut offers: Vec<Offer>,
    report: &SearchReport,
) -> Option<()> {
    let (one_core, is_for_tuner, cores) = (progress.on_one_core(), progress.passed > 0, progress.settings.cpu.cores);
    let cycles = |items: &[Item]| allowed(items, prepared, &one_core).map(|ranked| ranked.cycles);
    let whole = cycles(&[Form::Open.into()])?;
    let gains =
        |after: f64, before: f64| after < before * if is_for_tuner { MOST_LOSS_FOR_TUNER } else { 1.0 / LEAST_GAIN };
    let suits_threads = |own: &Candidate, after: f64, before: f64| {
        own.parallel.is_some() && (gains(after, before) || own.is_plain && after < before * MOST_LOSS)
    };
    offers.retain(|(own, before)| {
        (gains(own.cycles, *before) || suits_threads(own, own.cycles, *before))
            && (is_for_tuner || before - own.shared_cycles > LEAST_SHARE * whole)
    });
    let passed = progress.passed % offers.len().max(1);
    offers.rotate_left(passed);

    let mut refused = vec![];
    for (&(ref own, before), nest) in offers.iter().filter_map(|offer| Some((offer, cycles(&offer.0.serial)?))) {
        let (after, family) = (nest - whole + before, family(&own.serial));
        if family.is_some() && refused.iter().filter(|other| **other == family).count() == MOST_ATTEMPTS / 2 {
            continue;
        }
        // Threads may need the nest cut in two, which a few of them do not make up for.
        let most = if cores > FEW_CORES { f64::MAX } else { nest + MOST_FOR_THREADS * own.cycles };
        let is_cheap =
            |items: &&Vec<Item>| suits_threads(own, after, before) && cycles(items).is_some_and(|own| own < most);
        let guides =
            Vec::from_iter(own.parallel.iter().filter(is_cheap).chain(gains(after, before).then_some(&own.serial)));
        if guides.iter().any(|items| progress.follow(place, items, report)) {
            return Some(());
        }
        refused.extend((!guides.is_empty()).then_some(family));
        if refused.len() == MOST_ATTEMPTS {
            break;
        }
    }
    None
}

/// The indices whose ranges the guide cuts, if any, and whether it has a stage. Guides alike in these mostly fail alike.
fn family(guide: &[Item]) -> Option<(Vec<&Name>, bool)> {
    let cuts = all_items(guide).filter_map(Item::as_for).filter(|header| header.words.split);
    let indices = Vec::from_iter(cuts.filter_map(|header| header.index.as_ref()));
    (!indices.is_empty()).then(|| (indices, all_items(guide).any(|item| matches!(item.form, Form::Stage { .. }))))
}
