//! Vectors for the loops that have none yet: single loops, and those whose bodies branch, call or loop on the data.

use super::{
    choice::{LEAST_GAIN, LEAST_SHARE},
    progress::Progress,
};
use crate::{
    Settings,
    prepare::Prepared,
    rank::allowed,
    sketch::{By, For, Form, Guide, Item, Words, all_items},
};
use optitrust_ast::{Kind, NodeId, Term};
use optitrust_lower::has_vector_version;
use optitrust_steps::SearchReport;
use std::{collections::BTreeMap, sync::Arc};

/// The model knows less of masks than of tiles.
const LEAST_GAIN_OF_LANES: f64 = 1.3;
/// The model does not see what a tile costs whose variables have become arrays, and whose vectors are left to the compiler.
const LEAD_OF_TILES: f64 = 2.5;
/// A compiler unrolls a constant loop this short, and finds what vectors it has.
const SHORT_LOOP: i128 = 16;
const FEWEST_ITERATIONS: f64 = 4.0;
/// A nest with more loops has been tiled by its author, or costs too many proofs.
const MOST_LOOPS: usize = 24;

/// How many times the estimate of the nest's tiles that of lanes may be, for lanes to be the faster.
/// There is none if the `guides` keep a tile of plain arithmetic in registers.
pub fn lead_of_tiles(source: &Term, guides: &[Guide]) -> Option<f64> {
    let is_irregular = |part: &Term| match part.kind() {
        Kind::If(..) | Kind::Repeat(_) | Kind::Conditional(..) | Kind::Call(..) => true,
        Kind::Field(record, _) => matches!(record.kind(), Kind::Index(..)),
        Kind::Index(..) => part.ty().is_arithmetic() && part.ty().size() < Some(4),
        _ => false,
    };
    let is_long = |part: &Term| part.loop_body().is_some() && !is_short(part);
    let is_innermost = |own: &&Term| is_long(own) && !own.descendants().skip(1).any(is_long);
    let is_regular = !source.descendants().filter(is_innermost).flat_map(Term::descendants).any(is_irregular);
    let has_vectors = |guide: &&Guide| all_items(&guide.items).filter_map(Item::as_for).any(|header| header.words.simd);
    let has_stage = |guide: &Guide| all_items(&guide.items).any(|item| matches!(item.form, Form::Stage { .. }));
    let is_tiled =
        |guide: &Guide| all_items(&guide.items).filter_map(Item::as_for).any(|header| header.by != By::Size(1));
    let mut in_vectors = guides.iter().filter(has_vectors).filter(|_| is_regular);
    match in_vectors.clone().any(has_stage) {
        true => None,
        false => Some(if in_vectors.any(is_tiled) { 0.5 } else { LEAD_OF_TILES }),
    }
}

fn is_short(term: &Term) -> bool {
    term.constant_count().is_some_and(|count| count <= SHORT_LOOP)
}

fn marked(term: &Term, words: Words) -> Option<[Item; 1]> {
    Some([For::over(Some(term.as_loop()?.index.source_name().clone()), vec![Form::Open.into()]).with(words).into()])
}

/// The cycles of one run of the loop `place`, as it is and with `term` outermost and with these words.
fn cycles(progress: &Progress, place: &Term, term: &Term, words: Words, settings: &Settings) -> Option<(f64, f64)> {
    let prepared = Prepared::of_loops(&progress.session, place.id()).ok()?;
    let own = prepared.model.loops.iter().position(|own| own.id() == term.id())?;
    let profile = prepared.profile(&settings.sizes);
    let computes = profile.work.iter().any(|work| work.operations + work.divisions > 0.0);
    (profile.trips[own].count >= FEWEST_ITERATIONS && (computes || words.parallel)).then_some(())?;
    let after = allowed(&marked(term, words)?, &prepared, settings)?.cycles;
    Some((allowed(&[Form::Open.into()], &prepared, settings)?.cycles, after))
}

/// How often each loop of the nest runs in one run of the nest, and the cycles of that.
fn runs(progress: &Progress, nest: &Term, settings: &Settings) -> Option<(BTreeMap<NodeId, f64>, f64)> {
    let prepared = Prepared::of_loops(&progress.session, nest.id()).ok()?;
    let (model, profile, mut runs) = (&prepared.model, prepared.profile(&settings.sizes), BTreeMap::new());
    for statement in &model.statements {
        statement.loops.iter().fold(1.0, |count, &own| {
            runs.insert(model.loops[own].id(), count);
            count * profile.trips[own].count
        });
    }
    Some((runs, allowed(&[Form::Open.into()], &prepared, settings)?.cycles))
}

pub fn work(progress: &Progress, nest: &Term) -> f64 {
    runs(progress, nest, &progress.on_one_core()).map_or(0.0, |own| own.1)
}

/// Gives lanes to the loops that gain most from them, of which none holds another. Tells whether there is one.
pub fn add(progress: &mut Progress, nest: &Term) -> bool {
    let is_taken =
        |part: &Term| part.has_lanes() || part.as_loop().is_some_and(|header| header.mode.unroll || header.by > 1);
    let loops = Vec::from_iter(nest.descendants().filter(|part| part.as_loop().is_some()));
    let is_open = |term: &&&Term| {
        let around = progress.session.program().ancestors(term.id()).unwrap_or_default();
        let is_shared = |part: &Term| part.starts_threads() || !part.directives().is_empty();
        !is_short(term)
            && !term.descendants().chain(&around).any(is_taken)
            && !term.descendants().skip(1).any(is_shared)
            && term.directives().is_empty()
    };
    let one_core = progress.on_one_core();
    let open = loops.iter().filter(|_| loops.len() <= MOST_LOOPS).filter(is_open);
    let (runs, whole) = runs(progress, nest, &one_core).unwrap_or_default();
    let saving = |(place, term): (&Term, &Term)| {
        let (before, after) = cycles(progress, place, term, Words::SIMD, &one_core)?;
        let saved = runs.get(&place.id()).map_or(whole, |runs| runs * (before - after));
        (before >= LEAST_GAIN_OF_LANES * after && saved >= LEAST_SHARE * whole).then_some(saved)
    };
    // A loop that only repeats work on the same cells may go inside the lanes, which then keep those in registers.
    let repeats = |term: &Term, outer: &Term| {
        let is_cell = |part: &&Term| matches!(part.kind(), Kind::Index(..));
        matches!(outer.child(3).statements(), [only] if only.is(term))
            && !term.descendants().filter(is_cell).any(|cell| outer.declared().iter().any(|index| cell.mentions(index)))
    };
    let places = open.flat_map(|&term| {
        loops.iter().filter(move |outer| outer.is(term) || repeats(term, outer)).map(move |&place| (place, term))
    });
    let mut savings = Vec::from_iter(places.filter_map(|own| Some((saving(own)?, own))));
    savings.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<&Term> = vec![];
    for (_, (place, term)) in savings {
        let is_apart = |other: &&Term| other.path_to(place.id()).is_none() && place.path_to(other.id()).is_none();
        let words = Words { parallel: term.starts_threads(), ..Words::SIMD };
        if chosen.iter().all(is_apart) && follow(progress, place, term, words) {
            chosen.push(place);
        }
    }
    !chosen.is_empty()
}

/// Marks each long innermost loop that has no lanes yet. A compiler cannot tell that the planes of one buffer are apart.
pub fn add_for_planes(progress: &mut Progress, nest: NodeId) {
    let program = progress.session.program().clone();
    let Ok(nest) = program.term(nest) else { return };
    for term in
        nest.descendants().filter(|part| part.as_loop().is_some() && part.is_innermost_loop() && !is_short(part))
    {
        let is_free =
            !term.has_lanes() && program.ancestors(term.id()).is_ok_and(|all| !all.iter().any(Term::has_lanes));
        let is_along_rows = |own: Arc<Prepared>| {
            let profile = own.profile(&progress.settings.sizes);
            profile.trips.first().is_some_and(|trips| trips.count > SHORT_LOOP as f64)
                && profile.references.iter().flatten().all(|it| it.own_loops > 0 || it.strides.last() <= Some(&1.0))
        };
        if is_free && Prepared::of_loops(&progress.session, term.id()).is_ok_and(is_along_rows) {
            follow(progress, term, term, Words { parallel: term.starts_threads(), ..Words::SIMD });
        }
    }
}

/// Shares out the outermost loops round the lanes that gain from threads.
pub fn add_threads(progress: &mut Progress, nest: NodeId) {
    let Ok(term) = progress.session.program().term(nest) else { return };
    let mut parts = term.descendants();
    if parts.any(Term::starts_threads) || !term.descendants().any(Term::has_lanes) {
        return;
    }
    let words = Words { simd: term.has_lanes(), ..Words::PARALLEL };
    // Unless its length is known, a single loop is better off with vectors that pay on every call.
    let is_long = progress.knows_sizes
        || term.descendants().skip(1).any(|part| part.loop_body().is_some() || calls_library(progress, part));
    let gains = is_long
        && cycles(progress, &term, &term, words, progress.settings)
            .is_some_and(|(before, after)| before > LEAST_GAIN * after);
    if !(gains && follow(progress, &term, &term, words) || term.has_lanes()) {
        let inner = term.loop_body().into_iter().flat_map(Term::statements);
        inner.filter(|own| own.as_loop().is_some()).for_each(|own| add_threads(progress, own.id()));
    }
}

fn calls_library(progress: &Progress, term: &Term) -> bool {
    let program = progress.session.program();
    matches!(term.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(|own| has_vector_version(program, own)))
}

fn follow(progress: &mut Progress, place: &Term, term: &Term, words: Words) -> bool {
    marked(term, words).is_some_and(|guide| progress.follow(place.id(), &guide, &SearchReport::default()))
}
