//! The search with no sketch: it writes guides for each nest's deepest statements, and keeps the cheapest that is reached.

mod choice;
mod groups;
mod growth;
mod guides;
mod kernel;

use crate::{
    Alternative, Cpu, Settings, explore,
    pipeline::{inline_calls, propose_pipeline},
    prepare::function_to_rewrite,
    sketch::{Form, Guide, Names, Sketch, all_items},
};
use choice::{Chooser, Improvement, VARIATIONS, Variation};
use guides::Guides;
use kernel::Kernel;
use optitrust_ast::{Kind, LoopMode, NodeId, Result, SourceFile, Span, Term};
use optitrust_lower::finish;
use optitrust_steps::{Call, Session, basic::scalars::variable_localize::localize_all};
use rayon::prelude::*;

/// Returns up to [`Settings::wanted`] alternatives, from the likeliest to be fastest. The last may be the input.
pub fn optimize(session: &Session, settings: &Settings) -> Result<Vec<Alternative>> {
    let function = function_to_rewrite(session.program(), settings.function, None)?;
    let name = session.program().term(function)?.as_function().map(|own| own.var.to_string()).unwrap_or_default();
    let file = SourceFile::new("sketch", name.as_str());
    let shape = Sketch { function: Some((name.as_str().into(), Span::new(&file, 0..name.len()))), guides: vec![] };
    // Only a list of alternatives shows the estimate.
    let cycles = if settings.wanted > 1 { choice::cycles_as_written(session, function, settings) } else { 0.0 };
    let input = Alternative { session: session.clone(), function: name, shape, cycles, is_unchanged: true, code: None };
    let within = Settings { within: Some(function.into()), ..settings.clone() };
    let pipeline = propose_pipeline(session, function, settings.cpu.cores > 1).and_then(|items| {
        let sketch = Sketch { guides: vec![Guide { at: None, items }], ..input.shape.clone() };
        let found = explore(&mut session.clone(), Call::new("explore"), &sketch, &within).ok()?;
        let is_small = |found: &Alternative| !growth::outgrows_a_tile(session.program(), found.session.program());
        let found: Vec<Alternative> = found.into_par_iter().filter(is_small).filter_map(finished).collect();
        (!found.is_empty()).then_some(found)
    });
    let mut found = pipeline.unwrap_or_else(|| {
        let variations = &VARIATIONS[..settings.wanted.clamp(1, VARIATIONS.len())];
        let improved =
            variations.par_iter().map(|&variation| improve(&input, function, &|_| true, variation, settings));
        improved.collect()
    });
    found.push(input);
    for alternative in found.iter_mut().filter(|alternative| alternative.shape.guides.is_empty()) {
        alternative.shape.guides.push(Guide { at: None, items: vec![Form::Open.into()] });
    }
    let mut shapes = std::collections::BTreeSet::new();
    found.retain(|alternative| shapes.insert(alternative.shape.to_string()));
    found.truncate(settings.wanted.max(1));
    Ok(found)
}

/// `--fill`: also optimises the nests that `sketch` says nothing of.
pub fn fill(alternative: Alternative, sketch: &Sketch, settings: &Settings) -> Alternative {
    let Some(function) = alternative.session.program().function_named(&alternative.function).map(Term::id) else {
        return alternative;
    };
    let items = || sketch.guides.iter().flat_map(|guide| all_items(&guide.items));
    let is_open = |nest: &Term| match items().any(|item| item.as_statement().is_some()) {
        true => !nest
            .descendants()
            .any(|part| items().filter_map(|item| item.as_statement()?.fit(part, &Names::default())).next().is_some()),
        false => nest.is_verbatim(),
    };
    Alternative { cycles: alternative.cycles, ..improve(&alternative, function, &is_open, VARIATIONS[0], settings) }
}

fn finished(alternative: Alternative) -> Option<Alternative> {
    Some(Alternative { code: Some(finish(alternative.session.program()).ok()?), ..alternative })
}

/// The last pass seldom refuses, so it runs after each guide only if it has refused them all together.
fn improve(
    start: &Alternative,
    function: NodeId,
    is_open: &dyn Fn(&Term) -> bool,
    variation: Variation,
    settings: &Settings,
) -> Alternative {
    let with = |finishes_each| {
        finished(improve_nests(start, function, is_open, &Chooser { settings, variation, finishes_each })?)
    };
    with(false).or_else(|| with(true)).unwrap_or_else(|| start.clone())
}

fn improve_nests(
    start: &Alternative,
    function: NodeId,
    is_open: &dyn Fn(&Term) -> bool,
    chooser: &Chooser,
) -> Option<Alternative> {
    let (mut best, mut session) = (start.clone(), start.session.clone());
    let block = session.program().term(function).ok()?.child(0).id();
    inline_calls(&mut session, block, false).ok()?;
    let statements = session.program().term(block).ok()?.statements().to_vec();
    let mut adopt = |session: &mut Session, found: Option<Improvement>| {
        let Some(found) = found else { return };
        *session = found.session.clone();
        best.shape.guides.push(found.guide);
        (best.session, best.is_unchanged) = (found.session, false);
        best.cycles = (best.cycles - found.saved).max(found.cycles);
    };
    let nests: Vec<&Term> = statements.iter().filter(|nest| is_open(nest)).collect();
    for nest in &nests {
        let found = groups::tile_in_time(&session, nest, chooser);
        adopt(&mut session, found);
    }
    for run in groups::neighbours(&session, &nests) {
        let found = groups::fuse(&session, function, &run, chooser);
        adopt(&mut session, found);
    }
    for (statement, _) in nests.iter().flat_map(|nest| assignments(nest)).filter(|(_, depth)| *depth >= 2) {
        let found = improve_at(&session, statement, chooser);
        adopt(&mut session, found);
    }
    Some(best)
}

/// The assignments of a nest with the number of loops around each, from the deepest.
fn assignments(nest: &Term) -> Vec<(NodeId, usize)> {
    fn collect(term: &Term, depth: usize, found: &mut Vec<(NodeId, usize)>) {
        match term.kind() {
            Kind::Set { .. } => found.push((term.id(), depth)),
            Kind::For(header) => collect(&header.body, depth + 1, found),
            Kind::Repeat(repeat) => collect(&repeat.body, depth, found),
            Kind::Seq(_) | Kind::If(..) => term.children().into_iter().for_each(|child| collect(child, depth, found)),
            _ => {}
        }
    }
    let mut found = vec![];
    collect(nest, 0, &mut found);
    found.sort_by_key(|(_, depth)| std::cmp::Reverse(*depth));
    found
}

fn is_shaped(term: &Term) -> bool {
    term.as_loop().is_some_and(|header| header.by > 1 || header.mode != LoopMode::default())
}

/// The statement in the loops from `outermost` inwards, once each iteration has its own temporaries.
fn kernel_of(session: &Session, statement: NodeId, outermost: NodeId) -> Option<Kernel> {
    let mut local = session.clone();
    localize_all(&mut local, outermost).ok()?;
    Kernel::of(local.program(), statement, outermost)
}

/// Tries the loops around the statement as the outermost to change, from the outside in. Shaped loops stay.
fn improve_at(session: &Session, statement: NodeId, chooser: &Chooser) -> Option<Improvement> {
    let around = session.program().loops_around(statement).ok()?;
    let first = around.iter().rposition(is_shaped).map_or(0, |shaped| shaped + 1);
    let cpu = Cpu { cores: if first == 0 { chooser.settings.cpu.cores } else { 1 }, ..chooser.settings.cpu };
    let mut repeats = 1.0;
    around[..around.len().saturating_sub(1)].iter().enumerate().skip(first).find_map(|(level, outer)| {
        let kernel = kernel_of(session, statement, outer.id())?;
        let times = repeats;
        repeats *= kernel.axes[0].likely_trips() as f64;
        if outer.descendants().any(is_shaped) {
            return None;
        }
        let guides = Guides { kernel: &kernel, cpu, halves: chooser.variation.halves, is_outermost: level == 0 };
        let found = chooser.choose(session, outer.id(), &guides.unchanged(), &guides.all())?;
        Some(Improvement { cycles: found.cycles * times, saved: found.saved * times, ..found })
    })
}
