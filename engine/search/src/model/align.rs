//! Which loops of different nests lie along one axis, and so may be fused.

use super::{Mention, Model};
use crate::sketch::By;
use optitrust_rules::loops::{Level, Space};
use petgraph::unionfind::UnionFind;
use std::collections::BTreeSet;

/// The alignments worth trying, the most natural first: by name and then by position; as the sketch pairs loops of
/// different names; by position alone.
pub fn alignments(model: &Model, mentions: &[Mention]) -> Vec<Space> {
    let pairs = |is_pair: &dyn Fn(usize, usize) -> bool| -> Vec<(usize, usize)> {
        let all = (0..model.loops.len()).flat_map(|later| (0..later).rev().map(move |earlier| (earlier, later)));
        all.filter(|&(a, b)| model.header(a).by == model.header(b).by && is_pair(a, b)).collect()
    };
    let mut depths = vec![0; model.loops.len()];
    for (depth, &source) in model.statements.iter().flat_map(|statement| statement.loops.iter().enumerate()) {
        depths[source] = depth;
    }
    let by_name = pairs(&|a, b| model.answers_to(a, model.index_name(b)));
    let by_position = pairs(&|a, b| depths[a] == depths[b]);
    let sketched = sketched_pairs(model, mentions);
    let mut spaces: Vec<Space> = vec![];
    for proposals in [vec![&by_name, &by_position], vec![&sketched, &by_name, &by_position], vec![&by_position]] {
        let space = aligned(model, proposals.into_iter().flatten().copied());
        if spaces.iter().all(|other| other.statements != space.statements) {
            spaces.push(space);
        }
    }
    spaces
}

/// Each loop has an axis of its own.
pub fn unaligned(model: &Model) -> Space {
    let level = |&source: &usize| Level { source, axis: source };
    Space { statements: model.statements.iter().map(|statement| statement.loops.iter().map(level).collect()).collect() }
}

/// Joins each pair unless that would give a statement two loops along one axis.
fn aligned(model: &Model, proposals: impl Iterator<Item = (usize, usize)>) -> Space {
    let mut axes = UnionFind::<usize>::new(model.loops.len());
    let mut inside = vec![BTreeSet::new(); model.loops.len()];
    for (number, statement) in model.statements.iter().enumerate() {
        for &source in &statement.loops {
            inside[source].insert(number);
        }
    }
    for (a, b) in proposals {
        let (a, b) = (axes.find(a), axes.find(b));
        if a != b && inside[a].is_disjoint(&inside[b]) {
            axes.union(a, b);
            inside[axes.find(a)] = &inside[a] | &inside[b];
        }
    }
    let level = |&source: &usize| Level {
        source,
        axis: (0..source).find(|&first| axes.equiv(first, source)).unwrap_or(source),
    };
    Space { statements: model.statements.iter().map(|statement| statement.loops.iter().map(level).collect()).collect() }
}

/// The loops that one `for` of the sketch stands for, round each pair of its statements. A statement gives it the
/// loop of its name, or else the outermost one that the sketch does not name round that statement.
fn sketched_pairs(model: &Model, mentions: &[Mention]) -> Vec<(usize, usize)> {
    let mut taken = vec![];
    for mention in mentions {
        let own = &model.statements[mention.statement].loops;
        let headers = || mention.loops.iter().filter_map(|item| item.as_for());
        let named = |index: &str| own.iter().copied().find(|&source| model.answers_to(source, index));
        let claimed: Vec<_> = headers().filter_map(|header| named(header.index.as_ref()?)).collect();
        let mut spare = own.iter().copied().filter(|source| !claimed.contains(source));
        let mut given = vec![];
        for (item, header) in mention.loops.iter().zip(headers()) {
            let tiled = given.iter().find(|(index, _)| *index == &header.index).map(|&(_, source)| source);
            let source = header.index.as_deref().and_then(named).or(tiled).or_else(|| spare.next());
            given.retain(|(index, _)| *index != &header.index);
            given.extend(source.filter(|_| header.by != By::Size(1)).map(|source| (&header.index, source)));
            taken.extend(source.map(|source| (*item, source)));
        }
    }
    let first = |item| taken.iter().find(|(other, _)| std::ptr::eq(*other, item)).map(|&(_, source)| source);
    taken.iter().filter_map(|&(item, source)| Some((first(item)?, source))).collect()
}
