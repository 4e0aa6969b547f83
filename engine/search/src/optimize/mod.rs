//! The search with no sketch. What spans several nests comes first, and then each body gets its loops, the costliest first.

mod bodies;
mod borders;
mod choice;
mod extrema;
mod fusion;
mod growth;
mod lanes;
mod lengths;
mod nests;
mod progress;
mod rivals;
mod time;
mod values;

use crate::{
    Alternative, Settings, explore,
    pipeline::{inline_calls, propose_pipeline},
    prepare::{Prepared, function_to_rewrite},
    sketch::{Form, Guide, Names, Rewriting, Sketch, all_items},
    worth::{estimate, spare_small_calls},
};
use optitrust_ast::{Kind, NodeId, Result, SourceFile, Span, Term};
use optitrust_kernel::site::is_unchanged;
use optitrust_lower::finish;
use optitrust_steps::{
    Call, SearchReport, Session,
    basic::scalars::{arith_reciprocal::real_divisor, specialize_assume::assume},
    combined::loop_normalize::sweeps_between_buffers,
};
use progress::Progress;
use rayon::prelude::*;

/// So many schedules of each body are offered to the tuner.
const MOST_VARIATIONS: usize = 11;

/// Returns up to [`Settings::wanted`] alternatives, from the likeliest to be fastest. The last may be the input.
pub fn optimize(session: &Session, settings: &Settings) -> Result<Vec<Alternative>> {
    let function = function_to_rewrite(session.program(), settings.function, None)?;
    let name = session.program().term(function)?.as_function().map(|own| own.var.to_string()).unwrap_or_default();
    let file = SourceFile::new("sketch", name.as_str());
    let shape = Sketch { function: Some((name.as_str().into(), Span::new(&file, 0..name.len()))), ..Sketch::default() };
    let (cycles, counts) = Default::default();
    let input =
        Alternative { session: session.clone(), function: name, shape, cycles, counts, is_unchanged: true, code: None };
    let within = Settings { within: Some(function.into()), ..settings.clone() };
    let pipeline = propose_pipeline(session, function, settings.cpu.cores > 1).and_then(|items| {
        let sketch =
            Sketch { guides: vec![Guide { at: None, items }], spares_small_calls: true, ..input.shape.clone() };
        let found = explore(&mut session.clone(), Call::new("explore"), &sketch, &within).ok()?;
        let is_small = |found: &Alternative| !growth::outgrows_a_tile(session.program(), found.session.program());
        let found: Vec<Alternative> = found.into_par_iter().filter(is_small).filter_map(finished).collect();
        (!found.is_empty()).then_some(found)
    });
    let mut found = pipeline.unwrap_or_else(|| {
        let variations = (0..settings.wanted.clamp(1, MOST_VARIATIONS)).into_par_iter();
        variations.map(|passed| improve(&input, function, None, passed, settings)).collect()
    });
    found.push(input);
    for alternative in found.iter_mut().filter(|alternative| alternative.shape.guides.is_empty()) {
        alternative.shape.guides.push(Guide { at: None, items: vec![Form::Open.into()] });
    }
    let mut shapes = std::collections::BTreeSet::new();
    found.retain(|alternative| shapes.insert(alternative.shape.to_string()));
    found.truncate(settings.wanted.max(1));
    // Only a list of alternatives shows the estimates.
    found
        .par_iter_mut()
        .filter(|_| settings.wanted > 1)
        .for_each(|alternative| appraise(alternative, session, settings));
    Ok(found)
}

/// Estimates the whole function on one core, as the steps have left it.
fn appraise(alternative: &mut Alternative, start: &Session, settings: &Settings) {
    let function = start.program().function_named(&alternative.function).map(Term::id);
    let source = function.and_then(|function| Prepared::of_loops(start, function).ok());
    let found = function.zip(source).and_then(|(function, source)| {
        estimate(
            &alternative.session,
            function,
            &Settings { sizes: source.plausible_sizes(&settings.sizes), ..settings.clone() },
        )
    });
    if let Some(estimate) = found {
        (alternative.cycles, alternative.counts) = (estimate.cycles, estimate.counts);
    }
}

/// `--fill`: also optimises the nests that `sketch` says nothing of.
pub fn fill(alternative: Alternative, sketch: &Sketch, settings: &Settings) -> Alternative {
    let Some(function) = alternative.session.program().function_named(&alternative.function).map(Term::id) else {
        return alternative;
    };
    improve(&alternative, function, Some(sketch), 0, settings)
}

fn is_open(nest: &Term, sketch: &Sketch) -> bool {
    let patterns = || sketch.guides.iter().flat_map(|guide| all_items(&guide.items)).filter_map(|it| it.as_statement());
    match patterns().next() {
        Some(_) => !nest.descendants().any(|part| patterns().any(|own| own.fit(part, &Names::default()).is_some())),
        None => nest.is_verbatim(),
    }
}

fn finished(alternative: Alternative) -> Option<Alternative> {
    Some(Alternative { code: Some(finish(alternative.session.program()).ok()?), ..alternative })
}

/// The last pass seldom refuses, so it runs after each guide only if it has refused them all together.
fn improve(
    start: &Alternative,
    function: NodeId,
    sketch: Option<&Sketch>,
    passed: usize,
    settings: &Settings,
) -> Alternative {
    let term = start.session.program().term(function).ok().filter(|_| sketch.is_none());
    let values = term.map(|term| values::worth_assuming(&term, settings)).unwrap_or_default();
    let settings = &lengths::within_arrays(&start.session, function, settings);
    let with = |finishes_each, is_prepared: bool| {
        let (mut session, mut shape) = (start.session.clone(), start.shape.clone());
        for (name, value) in values.iter().filter(|_| is_prepared) {
            let is_assumed = session.attempt(|session| assume(session, function, name, *value)).is_ok();
            shape.values.extend(is_assumed.then(|| (name.clone(), *value)));
        }
        let block = session.program().term(function).ok()?.child(0).id();
        inline_calls(&mut session, block, false).ok()?;
        let is_open = |nest: &Term| sketch.is_none_or(|sketch| is_open(nest, sketch));
        let nests = session.program().term(block).ok()?.statements().to_vec();
        let mut nests = Vec::from_iter(nests.iter().filter(|nest| is_prepared && is_open(nest)));
        let (mut session, guides) = loop {
            let mut progress = Progress {
                session: session.clone(),
                guides: vec![],
                settings,
                knows_sizes: !settings.sizes.is_empty(),
                passed,
                finishes_each,
            };
            nests.retain(|nest| progress.follow(nest.id(), &[Rewriting::Normalize.into()], &SearchReport::default()));
            let (normal, source) = (progress.session.clone(), Prepared::of_loops(&progress.session, function).ok()?);
            let plausible = Settings { sizes: source.plausible_sizes(&settings.sizes), ..settings.clone() };
            let mut progress = Progress { settings: &plausible, ..progress };
            let mut open = source.scope.statements(normal.program()).ok()?;
            open.retain(|nest| is_open(nest) || nests.iter().any(|own| own.id() == nest.id()));
            rivals::improve(&mut progress, source, &open);
            // A normal form stays only where it has led somewhere.
            let count = nests.len();
            nests.retain(|nest| !shape.values.is_empty() || has_gained(nest, &normal, &progress.session));
            if nests.len() == count {
                break (progress.session, progress.guides);
            }
        };
        if guides.is_empty() && shape.values.is_empty() {
            return Some(start.clone());
        }
        shape.guides.extend(guides);
        if sketch.is_none() {
            spare_small_calls(&mut session, &start.session, &start.function, settings);
            shape.spares_small_calls = true;
        }
        finished(Alternative { session, shape, is_unchanged: false, ..start.clone() })
    };
    with(false, true).or_else(|| with(true, true)).or_else(|| with(true, false)).unwrap_or_else(|| start.clone())
}

/// Whether calls or divisions have left the nest, it has got vectors, or the search has changed it after its normal form.
fn has_gained(nest: &Term, normal: &Session, searched: &Session) -> bool {
    let calls = |term: &Term| {
        term.descendants().filter(|part| matches!(part.kind(), Kind::Call(..)) || real_divisor(part).is_some()).count()
    };
    let lanes = |term: &Term| term.descendants().filter(|part| part.has_lanes()).count();
    let around = searched.program().loops_around(nest.id()).unwrap_or_default();
    let is_in_tiles = around.iter().filter_map(Term::as_loop).any(|header| header.by > 1);
    let [normal, searched] = [normal, searched].map(|session| session.program().term(nest.id()).ok());
    normal.zip(searched).is_none_or(|(normal, searched)| match sweeps_between_buffers(nest) {
        // Only tiles in time are worth the copies of the sweeps.
        true => is_in_tiles,
        false => calls(&normal) < calls(nest) || lanes(&normal) > lanes(nest) || !is_unchanged(&normal, &searched),
    })
}
