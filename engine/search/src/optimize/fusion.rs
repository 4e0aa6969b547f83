//! Neighbouring nests that share an array run together, a few rows at a time, if that saves passes over memory.

use super::progress::{FEW_CORES, Progress, is_shaped};
use crate::{
    cost::{Event, FORK_CYCLES, Unit},
    prepare::{Prepared, Scope},
    rank::allowed,
    schedule::{holding, pattern_of},
    sketch::{For, Form, Item, Names, Words},
};
use optitrust_ast::{Kind, NodeId, Term, Var};
use optitrust_legality::nests::depth;
use optitrust_steps::SearchReport;
use std::collections::BTreeSet;

/// Enough for the sums of several rows to run side by side later.
const ROWS: u64 = 8;
/// The proofs grow with the square of the number of nests that share a loop.
const MOST_NESTS: usize = 4;
/// The share of the memory's time that may be left.
const MOST_LEFT: f64 = 0.8;

/// The runs of nests in which each sweeps a matrix of an earlier one. A deeper nest has more to gain by itself.
pub fn neighbours<'a>(nests: &[&'a Term]) -> Vec<Vec<&'a Term>> {
    let matrices = |nest: &Term| -> BTreeSet<Var> {
        let indices = Vec::from_iter(nest.descendants().filter_map(Term::as_loop).map(|header| &header.index));
        let is_cell = |part: &&Term| {
            matches!(part.kind(), Kind::Index(..)) && indices.iter().filter(|index| part.mentions(index)).count() >= 2
        };
        nest.descendants().filter(is_cell).filter_map(Term::root_var).cloned().collect()
    };
    let mut runs: Vec<Vec<&Term>> = vec![vec![]];
    for &nest in nests.iter().filter(|nest| nest.as_loop().is_some()) {
        let shares = |earlier: &&Term| !matrices(earlier).is_disjoint(&matrices(nest));
        match runs.last_mut() {
            _ if depth(nest) != 2 || nest.descendants().any(is_shaped) => runs.push(vec![]),
            Some(run) if run.len() < MOST_NESTS && run.iter().any(shares) => run.push(nest),
            _ => runs.push(vec![nest]),
        }
    }
    runs.retain(|run| run.len() > 1);
    runs
}

pub fn fuse(progress: &mut Progress, function: NodeId, run: &[&Term]) -> Option<()> {
    let deepest =
        |nest: &Term| nest.child(3).descendants().filter(|part| part.as_loop().is_some()).last().and_then(pattern_of);
    let inside: Vec<Item> = run.iter().map(|nest| deepest(nest).map(holding)).collect::<Option<Vec<_>>>()?.concat();
    let index = run[0].as_loop()?.index.source_name();
    let guide = |rows: u64, words| [For::over(Some(index.clone()), inside.clone()).by(rows).with(words).into()];
    let scope = Scope::of(progress.session.program(), function, &[]).ok()?;
    let prepared = Prepared::new(&progress.session, scope, &guide(1, Words::NONE), &Names::default()).ok()?;
    let one_core = progress.on_one_core();
    let apart = allowed(&[Form::Open.into()], &prepared, &one_core)?;
    let rows = if apart.counts[Event::Latency] > 0.0 { ROWS } else { 1 };
    let (rows, words, fused) = [(rows, Words::NONE), (1, Words::SKEW)]
        .into_iter()
        .find_map(|(rows, words)| Some((rows, words, allowed(&guide(rows, words), &prepared, &one_core)?)))?;
    let walks_columns = |counts: &crate::Counts| counts[Event::Run1] > counts[Event::Miss1] / 4.0;
    if fused.counts.cycles_in(Unit::Memory) > MOST_LEFT * apart.counts.cycles_in(Unit::Memory)
        || walks_columns(&fused.counts)
    {
        return None;
    }
    let (cores, report) = (progress.settings.cpu.cores, SearchReport::default());
    let parallel = guide(rows, Words { parallel: true, ..words });
    let is_large = cores > 1 && fused.cycles > 8.0 * FORK_CYCLES;
    let is_fused =
        is_large && allowed(&parallel, &prepared, &one_core).is_some() && progress.follow(function, &parallel, &report)
            || (cores <= FEW_CORES || !is_large) && progress.follow(function, &guide(rows, words), &report);
    is_fused.then_some(())
}
