//! The loops flagged `unroll` whose counts are constant. They stay loops, in a form that compilers are sure to unroll.

use super::{expand_statements, index, is_flagged, registers::may_fit_registers, silent_copy};
use optitrust_analysis::Region;
use optitrust_ast::{BinOp, Directive, Jump, Kind, Loop, LoopMode, NodeId, Storage, Term, Type, Var};
use optitrust_kernel::{Program, copying::unbraced};
use optitrust_legality::bounds;
use std::collections::BTreeMap;

/// A copy loop that no vector fits is unrolled up to this count.
const SHORT_COPY: i128 = 16;

/// The number of iterations of each flagged loop, and of each that fills or empties registers, if it has a fixed one.
pub fn counts(region: &Region, block: &Term) -> BTreeMap<NodeId, i128> {
    let count = |term: &Term| region.known_range(term)?.fixed_iterations();
    let moves_registers = |term: &Term| is_copy(term) && term.free_vars().iter().any(may_fit_registers);
    let loops =
        block.descendants().filter(|term| (is_flagged(term) || moves_registers(term)) && region.level(term).is_some());
    loops.filter_map(|term| Some((term.id(), count(term)?))).collect()
}

/// Whether this is one of the loops that a stage has added.
pub fn is_copy(term: &Term) -> bool {
    let is_part = |own: &Term| own.span().is_none() && matches!(own.kind(), Kind::Set { .. }) || is_copy(own);
    term.span().is_none() && term.as_loop().is_some_and(|header| header.body.statements().iter().all(is_part))
}

/// A loop that counts from 0, so that even under `-fwrapv` its count is plain. `body` gets the index's value.
pub fn unrolled(
    name: &str,
    (start, step): (&Term, i128),
    count: i128,
    body: impl FnOnce(Term) -> Option<Vec<Term>>,
) -> Option<Term> {
    let counter = Var::new(name, Type::int(), Storage::Local, None);
    let distance = match step.abs() {
        1 => Term::read(&counter),
        step => Term::binary(BinOp::Mul, Term::long(step), Term::read(&counter)),
    };
    let value = match start.constant_value() {
        Some(0) if step > 0 => distance,
        _ => Term::binary(
            if step > 0 { BinOp::Add } else { BinOp::Sub },
            start.duplicate().converted(&Type::long()),
            distance,
        ),
    };
    let header = Loop::counting(&counter, Term::int(0), Term::int(count), body(value)?);
    Some(Loop { mode: LoopMode { unroll: true, ..LoopMode::default() }, ..header }.into())
}

pub fn unroll(program: &Program, block: &Term, counts: &BTreeMap<NodeId, i128>) -> Term {
    // The last pass writes the lanes of a body that branches or calls, and keeps cells in vectors only in straight code.
    let is_irregular =
        |part: &Term| matches!(part.kind(), Kind::If(..) | Kind::Conditional(..) | Kind::Call(..) | Kind::Repeat(_));
    let block = block.rewrite(&mut |term| {
        let header = term.as_loop().filter(|header| header.mode.simd)?;
        (!header.mode.reductions.is_empty() || header.body.descendants().any(is_irregular)).then_some(())?;
        let body = expand_statements(&header.body, &mut |inner| replacement(program, inner, counts, true));
        Some(if body.is(&header.body) { term.clone() } else { term.with_loop(|header| header.body = body) })
    });
    expand_statements(&block, &mut |term| replacement(program, term, counts, false))
}

fn replacement(program: &Program, term: &Term, counts: &BTreeMap<NodeId, i128>, spells_out: bool) -> Option<Vec<Term>> {
    let header = term.as_loop()?;
    let Some(&count) = counts.get(&term.id()) else {
        let rolled = term
            .with_loop(|header| header.mode.unroll = false)
            .with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]));
        return (header.mode.unroll && !term.is_unrolled()).then(|| vec![rolled]);
    };
    let is_short_copy = count <= SHORT_COPY && program.options().vector_bytes > 0 && is_copy(term);
    if header.mode.parallel.is_some() || !(header.mode.unroll || is_short_copy) {
        return None;
    }
    let jumps = header.body.may_leave_by(&[Jump::Continue]);
    let start = index::repeatable_start(header).filter(|_| !jumps && index::is_replaceable(header));
    let (Some(start), Some(step)) = (start, header.step.constant_value()) else {
        let hinted = term.with_notes(|notes| *notes = Default::default());
        let hinted = hinted.with_directives(vec![Directive::plain(&format!("GCC unroll {count}"))]);
        return (!header.mode.simd && term.directives().is_empty()).then(|| vec![hinted]);
    };
    let body = header.body.with_notes(|notes| notes.after.clear());
    if count > 1 && !spells_out {
        let is_index = start.constant_value() == Some(0) && step == 1;
        let name = format!("{}{}", header.index, if is_index { "" } else { "u" });
        let body = |value| Some(index::with_index(&body, &header.index, &value).statements().to_vec());
        return Some(vec![unrolled(&name, (&start, step), count, body)?]);
    }
    let copies = (0..count).flat_map(|number| {
        let copy = if number == 0 { body.duplicate() } else { silent_copy(&body) };
        unbraced(&index::with_index(&copy, &header.index, &bounds::plus(start.clone(), number * step)))
    });
    Some(copies.collect())
}
