//! Vectors for the loops that have none yet: single loops, and those whose bodies branch, call or loop on the data.

use super::{choice::LEAST_GAIN, progress::Progress};
use crate::{
    Settings,
    prepare::Prepared,
    rank::allowed,
    sketch::{For, Form, Item, Words},
};
use optitrust_ast::{Kind, NodeId, Term};
use optitrust_steps::SearchReport;

/// The model knows less of masks than of tiles.
const LEAST_GAIN_OF_LANES: f64 = 1.3;
/// The model does not see what a branch costs in a tile, where its variables have become arrays.
pub const LEAD_OF_TILES: f64 = 2.5;
/// A compiler unrolls a constant loop this short, and finds what vectors it has.
const SHORT_LOOP: i128 = 16;
/// A nest with more loops has been tiled by its author, or costs too many proofs.
const MOST_LOOPS: usize = 24;

/// Whether the nest has what the search for tiles sees little of.
pub fn is_irregular(nest: &Term) -> bool {
    nest.descendants().any(|part| matches!(part.kind(), Kind::If(..) | Kind::Repeat(_)))
}

fn marked(term: &Term, words: Words) -> Option<[Item; 1]> {
    Some([For::over(Some(term.as_loop()?.index.source_name().clone()), vec![Form::Open.into()]).with(words).into()])
}

/// How many times faster the loop is estimated to run with these words.
fn gain(progress: &Progress, term: &Term, words: Words, settings: &Settings) -> Option<f64> {
    let prepared = Prepared::of_loops(&progress.session, term.id()).ok()?;
    let after = allowed(&marked(term, words)?, &prepared, settings)?.cycles;
    Some(allowed(&[Form::Open.into()], &prepared, settings)?.cycles / after)
}

/// Gives lanes to the loops that gain most from them, of which none holds another. Tells whether one holds loops.
pub fn add(progress: &mut Progress, nest: &Term) -> bool {
    let is_taken =
        |part: &Term| part.has_lanes() || part.as_loop().is_some_and(|header| header.mode.unroll || header.by > 1);
    let loops = Vec::from_iter(nest.descendants().filter(|part| part.as_loop().is_some()));
    let is_open = |term: &&&Term| {
        let around = progress.session.program().ancestors(term.id()).unwrap_or_default();
        let is_shared = |part: &Term| part.starts_threads() || !part.directives().is_empty();
        let count =
            term.child(1).constant_value().zip(term.child(0).constant_value()).map(|(stop, start)| stop - start);
        count.is_none_or(|count| count.abs() > SHORT_LOOP)
            && !term.descendants().chain(&around).any(is_taken)
            && !term.descendants().skip(1).any(is_shared)
            && term.directives().is_empty()
    };
    let one_core = progress.on_one_core();
    let open = loops.iter().filter(|_| loops.len() <= MOST_LOOPS).filter(is_open);
    let mut gains =
        Vec::from_iter(open.filter_map(|&term| Some((gain(progress, term, Words::SIMD, &one_core)?, term))));
    gains.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<&Term> = vec![];
    for (_, term) in gains.into_iter().take_while(|own| own.0 >= LEAST_GAIN_OF_LANES) {
        let is_apart = |other: &&Term| other.path_to(term.id()).is_none() && term.path_to(other.id()).is_none();
        let words = Words { parallel: term.starts_threads(), ..Words::SIMD };
        if chosen.iter().all(is_apart) && follow(progress, term, words) {
            chosen.push(term);
        }
    }
    chosen.iter().any(|term| term.child(3).descendants().any(|part| part.loop_body().is_some()))
}

/// Shares out the outermost loops round the lanes that gain from threads.
pub fn add_threads(progress: &mut Progress, nest: NodeId) {
    let Ok(term) = progress.session.program().term(nest) else { return };
    let mut parts = term.descendants();
    if parts.any(Term::starts_threads) || !term.descendants().any(Term::has_lanes) {
        return;
    }
    let words = Words { simd: term.has_lanes(), ..Words::PARALLEL };
    let has_loops = term.descendants().skip(1).any(|part| part.loop_body().is_some());
    let with_threads = |settings: &Settings| gain(progress, &term, words, settings);
    let gains = has_loops && with_threads(progress.settings).is_some_and(|gain| gain > LEAST_GAIN);
    if !(gains && follow(progress, &term, words) || term.has_lanes()) {
        let inner = term.loop_body().into_iter().flat_map(Term::statements);
        inner.filter(|own| own.as_loop().is_some()).for_each(|own| add_threads(progress, own.id()));
    }
}

fn follow(progress: &mut Progress, term: &Term, words: Words) -> bool {
    marked(term, words).is_some_and(|guide| progress.follow(term.id(), &guide, &SearchReport::default()))
}
