//! Cuts a loop into the stretch in which its tile is full and those before and after, as at the edge of a triangle.

use super::{index, silent_copy, test_term};
use optitrust_analysis::{Condition, Range, affine_term};
use optitrust_ast::{BinOp, Kind, Storage, Term, Type};
use optitrust_isl::Constraint;
use optitrust_legality::bounds;

/// A shorter loop tests in each iteration.
const SHORTEST: i128 = 32;

/// The loop `term`, with the body `full` wherever the test holds.
pub fn cut(term: &Term, range: &Range, test: &Condition, full: &Term) -> Option<Vec<Term>> {
    let header = term.as_loop()?;
    let is_signed = |ty: &Type| ty.as_int().is_some_and(|int| int.signed && (32..=64).contains(&int.bits));
    let is_plain = range.step == 1
        && range.most_iterations().is_none_or(|most| most >= SHORTEST)
        && is_signed(header.index.ty())
        && is_signed(header.stop.ty())
        && header.mode.parallel.is_none()
        && !header.mode.unroll
        && term.directives().is_empty()
        && index::is_replaceable(header);
    let start = index::repeatable_start(header).filter(|_| is_plain)?;
    let stop = match header.comparison {
        BinOp::Lt => bounds::stop_of(header),
        BinOp::Le => bounds::plus(bounds::stop_of(header), 1),
        _ => return None,
    };

    let (moving, fixed): (Vec<&Condition>, Vec<_>) =
        test.conjuncts().iter().partition(|part| part.symbols().contains(&range.index));
    let (mut from, mut until) = (None, None);
    for part in moving {
        let Condition::Holds(Constraint::NonNegative(bound)) = part else { return None };
        let rest = Some(bound.without(&range.index)).filter(|rest| !rest.mentions(&range.index))?;
        let (side, value) = match bound.coefficient(&range.index) {
            1 => (&mut from, -rest),
            -1 => (&mut until, rest + 1),
            _ => return None,
        };
        side.replace(affine_term(&value, &Type::long())?).is_none().then_some(())?;
    }

    let stretch = |starts: &[&Option<Term>], end: &Option<Term>, body: &Term| {
        let extremum = |op, own: &Term, others: &[&Option<Term>]| {
            let others = others.iter().copied().flatten();
            others.fold(own.duplicate(), |all, other| Term::binary(op, all, other.duplicate()))
        };
        let wide = header.index.derive(header.index.name(), Type::long(), Storage::Local);
        let body = index::with_index(body, &header.index, &Term::read(&wide));
        silent_copy(&term.with_notes(|notes| notes.before.clear())).with_loop(|new| {
            (new.index, new.body, new.comparison) = (wide, body, BinOp::Lt);
            (new.start, new.stop) = (extremum(BinOp::Max, &start, starts), extremum(BinOp::Min, &stop, &[end]));
        })
    };
    let before = from.as_ref().map(|_| stretch(&[], &from, &silent_copy(&header.body)));
    let after = until.as_ref().map(|_| stretch(&[&from, &until], &None, &silent_copy(&header.body)));
    let mut loops: Vec<Term> = before.into_iter().chain([stretch(&[&from], &until, full)]).chain(after).collect();
    if !fixed.is_empty() {
        let whole = Term::seq(vec![silent_copy(&term.with_notes(|notes| notes.before.clear()))]);
        loops = vec![Term::statement(Kind::If(test_term(&Condition::all(fixed))?, Term::seq(loops), whole))];
    }
    loops[0] = loops[0].with_notes(|notes| notes.before = term.notes().before.clone());
    Some(loops)
}
