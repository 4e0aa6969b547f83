//! Gives one stage the loops that a guide lists for it.

use super::{asked_by, stages};
use crate::{
    model::answers_to,
    sketch::{By, For, Form, Item},
};
use optitrust_ast::{Diagnostic, NodeId, Parallel, Result, Term};
use optitrust_steps::{
    Session,
    basic::{loops::loop_prefetch, omp::omp_for},
    combined::loop_reorder_at::reorder_at,
    reordering::{loop_tile, loop_unroll},
};

/// A loop of the guide, and the loop of the program that stands for it.
pub struct Bound<'a> {
    pub item: &'a Item,
    pub header: &'a For,
    pub id: NodeId,
}

/// The loops of the guide, each the only one in the body of the last.
pub fn chain(items: &[Item]) -> Result<Vec<(&Item, &For)>> {
    let describes_code =
        |item: &&Item| !matches!(item.form, Form::For(_) | Form::Stages(..) | Form::Open | Form::Statement(_));
    let mut loops = items.iter().filter_map(|item| Some((item, item.as_for()?)));
    let first = loops.next();
    if let Some(extra) = items.iter().find(describes_code).or(loops.next().map(|(item, _)| item)) {
        let refusal =
            Diagnostic::refused("in a guide for a pipeline, a block has stages, statements and at most one loop");
        return asked_by(
            extra,
            Err(refusal.help("put the loops of another stage in a `compute`, and other work after `then`")),
        );
    }
    first.map_or(Ok(vec![]), |(item, header)| Ok([vec![(item, header)], chain(&header.body)?].concat()))
}

/// Tiles and reorders the nest so that the guide's loops are, in their order, its loops of those names.
pub fn arrange<'a>(session: &mut Session, nest: NodeId, items: &'a [Item]) -> Result<Vec<Bound<'a>>> {
    let term = session.program().term(nest)?;
    let mut free: Vec<Term> = term.descendants().filter(|part| part.as_loop().is_some()).cloned().collect();
    let mut bound: Vec<Bound> = vec![];
    for (item, header) in chain(items)? {
        let answers = |term: &Term| {
            term.as_loop().is_some_and(|own| header.index.as_ref().is_none_or(|index| answers_to(own, index)))
        };
        let Some(position) = free.iter().position(answers) else {
            let names: Vec<String> =
                free.iter().filter_map(Term::as_loop).map(|own| format!("`{}`", own.index)).collect();
            let refusal = Diagnostic::refused("the stage has no such loop left").at(&term, "the stage");
            return asked_by(
                item,
                Err(if names.is_empty() {
                    refusal
                } else {
                    refusal.help(format!("it has loops over {}", names.join(", ")))
                }),
            );
        };
        let id = match header.by {
            By::Size(size @ 2..) => {
                asked_by(item, loop_tile::tile(session, free[position].id(), size.into(), None, false))?
            }
            _ => free.remove(position).id(),
        };
        bound.push(Bound { item, header, id });
    }
    let program = session.program();
    let nested = bound
        .iter()
        .map(|own| Ok((program.loops_around(own.id)?, program.term(own.id)?)))
        .collect::<Result<Vec<_>>>()?;
    if nested.is_sorted_by_key(|(around, _)| around.len()) {
        return Ok(bound);
    }
    let Some((around, deepest)) = nested.iter().max_by_key(|(around, _)| around.len()) else { return Ok(bound) };
    let outermost = nested.iter().map(|(around, _)| around.len()).min().unwrap_or(0);
    let mut wanted = nested.iter().map(|(_, term)| term);
    let order = around[outermost..].iter().chain([deepest]).filter_map(|term| {
        match bound.iter().any(|own| own.id == term.id()) {
            true => wanted.next(),
            false => Some(term),
        }
    });
    let names: Vec<String> = order.filter_map(Term::as_loop).map(|header| header.index.to_string()).collect();
    let statement = deepest.child(3).statements().last().unwrap_or(deepest).id();
    asked_by(bound[0].item, reorder_at(session, statement, &names))?;
    Ok(bound)
}

/// Applies `parallel`, `simd` and `unroll`, from the inside out.
pub fn apply_words(session: &mut Session, loops: &[Bound]) -> Result<()> {
    loops.iter().rev().try_for_each(|&Bound { item, header, id }| {
        let words = header.words;
        let mut apply = || {
            if words.skew || words.split {
                return Err(Diagnostic::refused(
                    "the stages of a pipeline are shifted by themselves, and never skewed or split",
                ));
            }
            if words.simd {
                stages::flatten(session, id)?;
                omp_for::simd(session, id)?;
            }
            if words.prefetch {
                loop_prefetch::prefetch(session, id)?;
            }
            if words.parallel {
                omp_for::parallel_for(session, id, Parallel::default())?;
            }
            if words.unroll { loop_unroll::unroll(session, id) } else { Ok(()) }
        };
        asked_by(item, apply())
    })
}
