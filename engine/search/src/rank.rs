//! The alternatives that a guide allows, from the cheapest by the cost model.

use crate::{
    Settings,
    choices::{Holes, branches, has_either},
    cost::{Counts, Workload},
    explain::blame,
    extract::{Ban, Match},
    prepare::Prepared,
    reading::Reading,
    realise::Layout,
    sketch::{By, Item, all_items},
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_steps::Growth;
use rayon::prelude::*;
use std::{collections::BTreeMap, sync::Arc};

/// While `either`s are being chosen one after the other, this many combinations are kept.
const BEAM: usize = 32;
/// Alternatives whose costs are this close are one to the model, so others come before the second.
const SAME_COST: f64 = 1.001;

#[derive(Clone)]
pub struct Ranked {
    /// Which combination of branches it comes from.
    pub variant: usize,
    pub reading: Reading,
    /// The guide with its choices made.
    pub guide: Vec<Item>,
    pub found: Match,
    pub cycles: f64,
    pub counts: Counts,
    pub growth: Growth,
}

impl Ranked {
    pub fn new(variant: usize, reading: &Reading, guide: Vec<Item>, bans: &[Ban], settings: &Settings) -> Option<Self> {
        let extraction = reading.extract(&guide, bans, settings.unguided);
        let mut ranked = Self {
            variant,
            reading: reading.clone(),
            guide,
            found: extraction.best?,
            cycles: 0.0,
            counts: Counts::default(),
            growth: extraction.growth,
        };
        let workload = Workload::new(reading.prepared.profile(&settings.sizes), &reading.space, settings.cpu);
        let parts = ranked.with_layout(|layout| workload.parts(layout, &reading.prepared.dependences));
        let estimate = workload.estimate(&parts);
        (ranked.cycles, ranked.counts) = (estimate.cycles, estimate.counts);
        Some(ranked)
    }

    pub fn with_layout<T>(&self, work: impl FnOnce(Layout) -> T) -> T {
        let items: Vec<&Item> = all_items(&self.guide).collect();
        work(Layout {
            model: &self.reading.prepared.model,
            space: &self.reading.space,
            items: &items,
            plans: &self.found.plans,
        })
    }

    /// What the guards refuse comes after all that they allow, in the order of the sketch.
    fn cost(&self) -> f64 {
        if self.found.distance.doubts == 0 { self.cycles } else { f64::MAX }
    }
}

pub struct Ranking {
    pub alternatives: Vec<Ranked>,
    /// Why the combinations of branches that have no match have none.
    pub mismatches: Vec<Diagnostic>,
    /// The size of each e-graph that was built.
    pub growth: Vec<Growth>,
}

pub fn rank(guide: &[Item], source: &Arc<Prepared>, settings: &Settings) -> Ranking {
    let mut variants = vec![guide.to_vec()];
    while variants.iter().any(|variant| has_either(variant)) {
        variants = variants.iter().flat_map(|variant| branches(variant)).collect();
        if variants.len() > BEAM {
            let cost = |variant: &Vec<Item>| {
                probe(variant, source).ok().and_then(|(reading, guide)| Ranked::new(0, &reading, guide, &[], settings))
            };
            let mut costed: Vec<_> = variants
                .into_par_iter()
                .map(|variant| (cost(&variant).map_or(f64::INFINITY, |ranked| ranked.cost()), variant))
                .collect();
            costed.sort_by(|a, b| a.0.total_cmp(&b.0));
            variants = costed.into_iter().take(BEAM).map(|(_, variant)| variant).collect();
        }
    }
    let sized = |(number, variant): (usize, &Vec<Item>)| -> Result<Vec<Ranked>> {
        let (reading, _) = probe(variant, source)?;
        Ok(Holes::new(variant).search(|guide| Ranked::new(number, &reading, guide, &[], settings), Ranked::cost))
    };
    let (mut alternatives, mut mismatches) = (vec![], vec![]);
    for result in variants.par_iter().enumerate().map(sized).collect::<Vec<_>>() {
        match result {
            Ok(ranked) => alternatives.extend(ranked),
            Err(error) => mismatches.push(error),
        }
    }
    let growth = alternatives.iter().map(|ranked| ranked.growth).collect();
    Ranking { alternatives: diverse_first(alternatives), mismatches, growth }
}

/// The guide's match, if it has one that the guards allow.
pub fn allowed(guide: &[Item], source: &Arc<Prepared>, settings: &Settings) -> Option<Ranked> {
    let (reading, guide) = probe(guide, source).ok()?;
    let ranked = Ranked::new(0, &reading, guide, &[], settings)?;
    (ranked.found.distance.doubts == 0).then_some(ranked)
}

fn probe(variant: &[Item], source: &Arc<Prepared>) -> Result<(Reading, Vec<Item>)> {
    let guide = Holes::new(variant).probe().ok_or_else(|| {
        let error =
            Diagnostic::unusable("no choice of sizes makes each `by` divide the enclosing one over the same index");
        match all_items(variant).find(|item| item.as_for().is_some_and(|header| header.by != By::Size(1))) {
            Some(item) => blame(error, item, "from this loop inward"),
            None => error,
        }
    })?;
    Ok((Reading::of(&guide, source)?, guide))
}

/// Sorts by cost, but puts off each alternative that the model cannot tell from one before it.
fn diverse_first(mut alternatives: Vec<Ranked>) -> Vec<Ranked> {
    alternatives.sort_by(|a, b| a.cost().total_cmp(&b.cost()).then(a.found.distance.cmp(&b.found.distance)));
    let (doubtful, allowed): (Vec<_>, Vec<_>) =
        alternatives.into_iter().partition(|ranked| ranked.found.distance.doubts > 0);
    let mut last_costs = BTreeMap::new();
    let (distinct, alike): (Vec<_>, Vec<_>) = allowed.into_iter().partition(|ranked| {
        let is_distinct = last_costs.get(&ranked.variant).is_none_or(|last| ranked.cycles > last * SAME_COST);
        last_costs.extend(is_distinct.then_some((ranked.variant, ranked.cycles)));
        is_distinct
    });
    [distinct, alike, doubtful].into_iter().flatten().collect()
}
