//! Unrolls the inner loops that walk along a row in each lane, so that neighbouring cells can be loaded together.

use super::{held::PIECE, positions::Position, rows::RowSum};
use crate::tiles::{expand_statements, index, silent_copy};
use optitrust_analysis::{Proof, Region, Symbol};
use optitrust_ast::{Loop, Storage, Term, Type};
use optitrust_kernel::Program;
use optitrust_legality::bounds;

/// A constant loop this short is unrolled whole.
const SHORT_LOOP: i128 = 12;
/// The most terms that the copies of one body may have.
const MOST_TERMS: usize = 1200;

pub fn unrolled(program: &Program, region: &Region, term: &Term, proof: &mut Proof) -> Term {
    let Some(lanes) = region.level(term).map(|level| &level.index) else { return term.clone() };
    let body = expand_statements(term.child(3), &mut |inner| copies(program, region, inner, lanes, proof));
    if body.is(term.child(3)) { term.clone() } else { term.with_loop(|header| header.body = body) }
}

fn copies(program: &Program, region: &Region, term: &Term, lanes: &Symbol, proof: &mut Proof) -> Option<Vec<Term>> {
    let header =
        term.as_loop().filter(|header| index::is_replaceable(header) && header.body.first_jump_out().is_none())?;
    let range = region
        .known_range(term)
        .filter(|range| range.step == 1 && !Symbol::sources(range.iterations().symbols()).contains(lanes))?;
    let (start, stop) = index::long_bounds(header)?;
    let across = region.accesses_in(term).iter().filter_map(|access| {
        let family = Position::of(access)?.family;
        let stride = family.stride(&range.index).filter(|stride| *stride != 0)?;
        (!matches!(family.stride(lanes), Some(0 | 1)) && family.is_known(lanes)).then_some((stride, access.ty.size()?))
    });
    let across = Vec::from_iter(across);
    let fits = |copies: i128| copies as usize * header.body.descendants().count() <= MOST_TERMS;
    let copy = |value: Term| index::with_index(&silent_copy(&header.body), &header.index, &value);
    if let Some(count) =
        range.fixed_iterations().filter(|count| !across.is_empty() && *count <= SHORT_LOOP && fits(*count))
    {
        region.range(term, proof).ok()?;
        return Some((0..count).map(|number| copy(bounds::plus(bounds::start_of(header), number))).collect());
    }
    let step = across
        .iter()
        .filter(|own| own.0.abs() == 1 && own.1 >= 4)
        .map(|own| PIECE / own.1)
        .max()
        .filter(|step| *step > 1 && fits(*step))?;
    (term.is_innermost_loop() && RowSum::of(program, region, term, lanes).is_none()).then_some(())?;
    bounds::require_small(region, term, proof).ok()?;
    let first = header.index.derive(header.index.name(), Type::long(), Storage::Local);
    let body = (0..step).map(|number| copy(bounds::plus(Term::read(&first), number))).collect();
    let whole = Loop::counting(&first, start.duplicate(), bounds::plus(stop.duplicate(), 1 - step), body);
    let rest = index::after_whole_steps(start, stop, step).converted(header.index.ty());
    Some(vec![
        Loop { step: Term::int(step), ..whole }.into(),
        silent_copy(term).with_loop(|header| header.start = rest),
    ])
}
