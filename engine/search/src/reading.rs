//! What a guide without choices means: which calls, loops and statements of the source it speaks of.

use crate::{
    explain::{mismatch, unreachable},
    extract::{Ban, Extraction, MAX_NODES, Match, Problem, extract},
    model::{alignments, orders, rectangles_first},
    plan::{Plan, all_parts},
    prepare::{Preparation, Prepared},
    sketch::{Item, all_items},
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_rules::loops::Space;
use std::sync::Arc;

/// A prepared program with one alignment of its loops and one order of its statements.
#[derive(Clone)]
pub struct Reading {
    pub prepared: Arc<Prepared>,
    pub space: Arc<Space>,
    ranks: Arc<[usize]>,
}

type Found = (Reading, Match);

impl Reading {
    /// The reading in which the guide is nearest to the source. The less a reading changes, the sooner it is tried.
    pub fn of(guide: &[Item], source: &Arc<Prepared>) -> Result<Self> {
        let plain = Self::prepare(guide, source);
        if plain.as_ref().is_ok_and(|(_, found)| found.distance.is_clean()) {
            return plain.map(|(reading, _)| reading);
        }
        let calls = source.hiding_calls()?;
        if calls.is_empty() {
            return plain.map(|(reading, _)| reading);
        }
        let inlined = source.after(Preparation::Inline(calls.clone()))?;
        let (reading, found) = match (plain, Self::prepare(guide, &inlined)) {
            (Ok(plain), Ok(inlined)) if inlined.1.distance < plain.1.distance => inlined,
            (Ok((reading, _)), _) => return Ok(reading),
            (Err(_), Ok(inlined)) => inlined,
            (Err(_), Err(error)) => {
                return Err(inlined.obstacle.clone().map_or(error, |obstacle| {
                    obstacle.context("a call that may hide the sketched loops cannot be inlined")
                }));
            }
        };
        let used = reading.prepared.calls_used_by(&found.plans, &reading.space);
        let fewer = (used != calls).then(|| Self::prepare(guide, &source.after(Preparation::Inline(used))?));
        let is_as_good = |(_, other): &Found| {
            (other.distance.liberties, other.distance.doubts) <= (found.distance.liberties, found.distance.doubts)
        };
        Ok(fewer.and_then(Result::ok).filter(is_as_good).map_or(reading, |(reading, _)| reading))
    }

    fn prepare(guide: &[Item], prepared: &Arc<Prepared>) -> Result<Found> {
        let prepared = prepared.with_stores(guide)?.with_arithmetic(guide)?.with_splits(guide)?;
        let mut found = Self::arrange(guide, &prepared).or_else(|error| {
            let hoists = prepared.hoists(guide);
            if hoists.is_empty() {
                return Err(error);
            }
            let hoisted = hoists.into_iter().try_fold(prepared.clone(), |prepared, hoist| prepared.after(hoist));
            match hoisted {
                Ok(hoisted) => Self::arrange(guide, &hoisted).map_err(|_| error),
                Err(refusal) => Err(error.help(format!("nor can the statement leave its loop: {}", refusal.message))),
            }
        })?;
        for (number, item) in
            all_items(guide).enumerate().filter(|(_, item)| item.as_for().is_some_and(|header| header.words.skew))
        {
            let (Self { prepared, space, .. }, Match { plans, .. }) = &found;
            let Some(Plan::Loop(planned)) = all_parts(plans).find(|plan| plan.item() == Some(number)) else { continue };
            // Without a skew that helps, the step that tiles says which dependence is in the way.
            let Some(skews) = prepared.skews_for(planned, space) else { continue };
            let skewed = prepared.after(Preparation::Skew(skews));
            found = Self::arrange(guide, &skewed.map_err(|error| unreachable(error, item))?)?;
        }
        Ok(found)
    }

    fn arrange(guide: &[Item], prepared: &Arc<Prepared>) -> Result<Found> {
        let model = &prepared.model;
        let mentions = model.mentions(guide);
        let spaces: Vec<Arc<Space>> = alignments(model, &mentions).into_iter().map(Arc::new).collect();
        let first =
            Self { prepared: prepared.clone(), space: spaces[0].clone(), ranks: (0..model.statements.len()).collect() };
        let other_orders = std::iter::once_with(|| orders(model, &mentions, &prepared.dependences)).flatten();
        let other_orders = other_orders.chain(rectangles_first(model, &mentions)).map(Arc::from);
        let (mut best, mut hit_limit) = (None::<Found>, false);
        for ranks in [first.ranks.clone()].into_iter().chain(other_orders) {
            for space in &spaces {
                let reading = Self { space: space.clone(), ranks: ranks.clone(), ..first.clone() };
                let extraction = reading.extract(guide, &[], false);
                hit_limit |= extraction.hit_limit;
                match extraction.best {
                    Some(found) if found.distance.is_clean() => return Ok((reading, found)),
                    Some(found) if best.as_ref().is_none_or(|best| found.distance < best.1.distance) => {
                        best = Some((reading, found))
                    }
                    _ => {}
                }
            }
        }
        best.ok_or_else(|| match hit_limit {
            true => Diagnostic::refused(format!(
                "the search reached its limit of size ({MAX_NODES} e-nodes) in {}",
                prepared.scope.place
            ))
            .help("narrow it with `at`, or name statements in place of `...`"),
            false => first.with_problem(&[], false, |problem| mismatch(problem, guide, &prepared.scope.place)),
        })
    }

    pub fn extract(&self, guide: &[Item], bans: &[Ban], unguided: bool) -> Extraction {
        self.with_problem(bans, unguided, |problem| extract(problem, guide))
    }

    fn with_problem<T>(&self, bans: &[Ban], unguided: bool, solve: impl FnOnce(Problem) -> T) -> T {
        let Prepared { model, dependences: oracle, .. } = &*self.prepared;
        solve(Problem {
            model,
            space: &self.space,
            oracle,
            ranks: &self.ranks,
            is_gone: &|pattern| self.prepared.is_gone(pattern),
            bans,
            unguided,
        })
    }
}
