//! Gives each innermost body the cheapest loops that the e-graph has for it, and that the steps accept.

use super::{
    choice::{LEAST_GAIN, choose},
    progress::{Progress, is_shaped},
};
use crate::{
    Cpu, Settings,
    model::unaligned,
    plan::{Plan, PlannedLoop},
    prepare::{Preparation, Prepared},
    rank::allowed,
    schedule::{Body, Candidate, extract, holding, pattern_of},
    sketch::{For, Form, Guide, Item, Sketch, Words},
};
use optitrust_ast::{Kind, Loop, Name, NodeId, Term};
use optitrust_legality::swaps::{exchange, statements_of};
use optitrust_rules::loops::{Oracle, Rule};
use optitrust_steps::{Growth, SearchReport};
use std::sync::Arc;

/// The stores of a longer body stay together.
const MOST_STORES_APART: usize = 4;
const REPORTED: usize = 5;

/// Tells whether the statement's loops have changed.
pub fn improve(progress: &mut Progress, statement: NodeId) -> Option<()> {
    let (place, may_share) = open_nest(progress, statement)?;
    let prepared = Prepared::of_loops(&progress.session, place).ok()?;
    let model = &prepared.model;
    let own = model.top.iter().copied().find(|&own| model.statements[own].term.id() == statement)?;
    let is_beside = |other: &usize| model.statements[*other].loops == model.statements[own].loops;
    // Beside a deeper loop, it goes wherever that one's schedule leaves it.
    let innermost = &model.loops[*model.statements[own].loops.last()?];
    innermost.child(3).descendants().all(|part| part.as_loop().is_none()).then_some(())?;
    let body = model.top.chunk_by(|a, b| is_beside(a) == is_beside(b)).find(|run| run.contains(&own))?.to_vec();
    if isolate(progress, place, &prepared, &body).is_some() {
        return Some(());
    }

    let cores = if may_share { progress.settings.cpu.cores } else { 1 };
    let settings = Settings { cpu: Cpu { cores, ..progress.settings.cpu }, ..progress.settings.clone() };
    let whole = Body { prepared: &prepared, statements: &body, is_alone: false, skewed: None };
    let is_store = |&other: &usize| matches!(model.statements[other].term.kind(), Kind::Set { .. });
    let can_leave = (2..=MOST_STORES_APART).contains(&body.len()) && body.iter().all(is_store);
    let (alone, skewed) = ([own], skewed(&prepared, &body));
    let bodies = [
        can_leave.then_some(Body { statements: &alone, is_alone: true, ..whole }),
        skewed.as_ref().map(|(prepared, depth)| Body { prepared, skewed: Some(*depth), ..whole }),
    ];
    let together = extract(&whole, &settings)?;
    let (as_written, mut report) =
        (together.as_written, SearchReport { growth: vec![together.growth], ..Default::default() });
    let mut offers = Vec::from_iter(together.candidates.into_iter().map(|candidate| (candidate, as_written)));
    for (body, found) in bodies.iter().flatten().filter_map(|body| Some((body, extract(body, &settings)?))) {
        let (known, before) =
            (report.growth[report.growth.len() - 1], if body.is_alone { found.as_written } else { as_written });
        report
            .growth
            .push(Growth { nodes: known.nodes + found.growth.nodes, classes: known.classes + found.growth.classes });
        // What leaves the loop is taken to gain as much in its turn, but it needs a pass of its own over the data.
        let scale = if body.is_alone { LEAST_GAIN * as_written.max(before) / before } else { 1.0 };
        offers.extend(found.candidates.into_iter().map(|own| (Candidate { score: own.score * scale, ..own }, before)));
    }
    offers.sort_by(|a, b| a.0.score.total_cmp(&b.0.score));
    report.candidates = offers.iter().take(REPORTED).map(|offer| reported(&offer.0)).collect();
    choose(progress, place, &prepared, offers, &report)
}

fn reported(candidate: &Candidate) -> optitrust_steps::Candidate {
    let sketch = Sketch { guides: vec![Guide { at: None, items: candidate.serial.clone() }], ..Sketch::default() };
    optitrust_steps::Candidate { shape: sketch.to_string(), cost: candidate.cycles, seconds: None, chosen: false }
}

/// The outermost loop round the statement that may change, and whether threads may start there.
fn open_nest(progress: &Progress, statement: NodeId) -> Option<(NodeId, bool)> {
    let around = progress.session.program().ancestors(statement).ok()?;
    let is_open = |term: &&Term| {
        let is_users = |part: &Term| !part.directives().is_empty() && !part.starts_threads() && !part.has_lanes();
        // Buffers that change places are fixed only inside an iteration.
        let swaps = |header: &Loop| {
            let is_outer = |own: &Term| exchange(own).is_some_and(|(to, _)| term.free_vars().contains(to));
            statements_of(&header.body).iter().any(is_outer)
        };
        matches!(term.kind(), Kind::For(_) | Kind::Seq(_))
            && !term.as_loop().is_some_and(swaps)
            && !term.descendants().any(|it| is_shaped(it) && !is_adopted(it) || is_users(it))
    };
    let place = around.iter().rev().take_while(is_open).filter(|term| term.as_loop().is_some()).last()?;
    let mut outside = around.iter().take_while(|term| !term.is(place));
    let has_team = outside.any(|term| term.starts_threads() || term.has_lanes() || !term.directives().is_empty());
    Some((place.id(), !has_team))
}

/// Whether the loop has the user's threads, and nothing of the search's.
fn is_adopted(term: &Term) -> bool {
    term.as_loop().is_some_and(|Loop { by, mode, .. }| {
        *by == 1 && !mode.simd && !mode.unroll && mode.parallel.as_ref().is_some_and(|own| own.is_users)
    })
}

/// If the body's two loops cannot change places as they are, or both carry a value, the nest with the inner one skewed, and its depth.
fn skewed(prepared: &Arc<Prepared>, body: &[usize]) -> Option<(Arc<Prepared>, usize)> {
    let (space, oracle, loops) =
        (unaligned(&prepared.model), &prepared.dependences, &prepared.model.statements[body[0]].loops);
    let (depth, axis) = (loops.len().checked_sub(1).filter(|depth| *depth > 0)?, *loops.last()?);
    let block = loops[..depth - 1].iter().fold(space.whole(body), |block, &outer| block.with_span(outer, 1));
    let rule = Rule::Lead { axis, stride: 1 };
    let (rows, row) = (loops[depth - 1], block.with_span(loops[depth - 1], 1));
    let is_wave = !space.is_parallel(&row, axis, oracle) && !space.is_parallel(&block.with_span(axis, 1), rows, oracle);
    if !oracle.slants(body[0], depth).is_empty()
        || !is_wave && rule.is_legal(rule.change(&space, &block)?, &space, &block, oracle)
    {
        return None;
    }
    let inner = PlannedLoop {
        item: None,
        block: block.with_span(axis, 1),
        axis: rows,
        stride: 1,
        words: Words::UNROLL,
        body: [].into(),
    };
    let planned =
        PlannedLoop { item: None, block, axis, stride: 1, words: Words::SKEW, body: [Plan::Loop(inner)].into() };
    let skewed = prepared.after(Preparation::Skew(prepared.skews_for(&planned, &space)?)).ok()?;
    (skewed.model.statements.len() == prepared.model.statements.len()).then_some((skewed, depth))
}

/// If one iteration carries all the dependences of the body's loop, runs the iterations on each side of it in vectors.
fn isolate(progress: &mut Progress, place: NodeId, prepared: &Arc<Prepared>, body: &[usize]) -> Option<()> {
    let (model, one_core) = (&prepared.model, progress.on_one_core());
    let (&source, outer) = model.statements[body[0]].loops.split_last()?;
    prepared.lone_carrier(body[0], outer.len())?;
    let statement = body.iter().rev().find_map(|&own| pattern_of(&model.statements[own].term))?;
    let over = |source: usize, body| For::over(Some(model.index_name(source).into()), body);
    let open = || vec![Item::from(Form::Open)];
    let guide = |stages: Vec<Item>| {
        let [before, at, after] = [Words { split: true, ..Words::SIMD }, Words::NONE, Words::SIMD]
            .map(|words| Item::from(over(source, holding(statement.clone())).with(words)));
        let pieces = [vec![before, at], stages, vec![after]].concat();
        outer.iter().rev().fold(pieces, |inside, &outer| vec![over(outer, [open(), inside, open()].concat()).into()])
    };
    // A compiler fears that the last piece writes the cells of that iteration, unless they have copies.
    let references = Vec::from_iter(body.iter().flat_map(|&own| &prepared.profile(&one_core.sizes).references[own]));
    let is_written = |base| references.iter().any(|own| own.mode.writes() && own.location.base == base);
    let fixed = references.iter().find(|own| own.strides.last() == Some(&0.0) && is_written(own.location.base.clone()));
    let stage = fixed.and_then(|own| {
        let along = outer
            .iter()
            .map(|&outer| Name::from(model.index_name(outer)))
            .filter(|index| own.location.moves_with(index));
        Some(Form::Stage { var: own.vars.first()?.source_name().clone(), along: along.collect(), copy: None }.into())
    });
    let [before, after] =
        [open(), guide(vec![])].map(|items| allowed(&items, prepared, &one_core).map(|ranked| ranked.cycles));
    let mut guides = stage.map(|stage| vec![stage]).into_iter().chain([vec![]]).map(guide);
    (after? * LEAST_GAIN < before? && guides.any(|guide| progress.follow(place, &guide, &SearchReport::default())))
        .then_some(())
}
