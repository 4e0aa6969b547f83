//! The run-time values that are worth a version of their own: a small window, group or stride that `--arg` gives.

use crate::{Settings, Sizes};
use optitrust_ast::{BinOp, Kind, Name, Term, Var};
use optitrust_legality::held::Held;
use std::collections::BTreeMap;

/// A compiler unrolls or vectorises such a loop whole, and shuffles cells that lie this close.
const LONGEST_GROUP: f64 = 32.0;
const WIDEST_STRIDE: f64 = 8.0;

pub fn worth_assuming(function: &Term, settings: &Settings) -> Vec<(Name, i64)> {
    let mut given = settings.sizes.clone();
    given.retain(|name, _| !settings.varying.contains(name));
    let (mut plain, mut candidates) = (function.clone(), function.declared().to_vec());
    for (name, held) in in_memory(function, &given) {
        let stand_in = Var::local(&name, held.read.ty().clone());
        let value = Term::read(&stand_in);
        let copies = held.copies_in(function);
        plain = copies.iter().fold(held.replace_in(&plain, &value), |code, copy| code.substitute(copy, &value));
        candidates.push(stand_in);
    }
    worth_among(&candidates, &plain, &given)
}

/// The given globals, fields and cells that the function reads.
fn in_memory(function: &Term, given: &Sizes) -> BTreeMap<String, Held> {
    let reads = function.descendants().filter(|part| part.ty().as_int().is_some()).cloned().filter_map(Held::new);
    let is_outside = |held: &Held| {
        !held.root.is_automatic() || held.read.as_read().is_none() && function.declared().contains(&held.root)
    };
    let named = reads.filter(is_outside).map(|held| (optitrust_c::show(&held.read), held));
    named.filter(|(name, _)| given.contains_key(name)).collect()
}

fn worth_among(candidates: &[Var], function: &Term, given: &Sizes) -> Vec<(Name, i64)> {
    let value = |var: &Var| given.get(var.name()).copied().filter(|value| *value >= 1.0 && var.ty().as_int().is_some());
    let loops = Vec::from_iter(function.descendants().filter(|part| part.as_loop().is_some()));
    let is_short = |term: &Term| {
        let bound = term.child(1).free_vars();
        bound.iter().all(|var| value(var).is_some_and(|value| value <= LONGEST_GROUP))
    };
    let is_group = |term: &&&Term| {
        let is_nested = loops.iter().any(|outer| !is_short(outer) && outer.child(3).path_to(term.id()).is_some());
        let depth = optitrust_legality::nests::depth(term);
        let is_window = |own: &Term| own.child(1).free_vars().iter().all(|var| value(var) <= Some(WIDEST_STRIDE));
        is_nested
            && is_short(term)
            && (depth == 1
                || depth == 2
                    && term.descendants().filter(|it| it.as_loop().is_some()).all(|it| is_short(it) && is_window(it)))
    };
    let is_worth = |var: &&Var| {
        let is_stride = |term: &&Term| {
            let moves = |part: &Term| match part.kind() {
                Kind::Binary(BinOp::Mul, a, b) => {
                    let is_index =
                        |side: &Term| side.without_casts().as_read() == term.as_loop().map(|header| &header.index);
                    [(a, b), (b, a)]
                        .iter()
                        .any(|(own, other)| own.without_casts().as_read() == Some(*var) && is_index(other))
                }
                Kind::Set { op: Some(BinOp::Add), place, value } => {
                    place.ty().is_pointer() && value.as_read() == Some(*var)
                }
                _ => false,
            };
            term.is_innermost_loop() && term.descendants().any(moves)
        };
        loops.iter().filter(is_group).any(|term| term.child(1).mentions(var))
            || value(var) <= Some(WIDEST_STRIDE) && loops.iter().any(is_stride)
    };
    let worth = candidates.iter().filter(|var| value(var).is_some()).filter(is_worth);
    worth.filter_map(|var| Some((var.name().into(), value(var)? as i64))).collect()
}
