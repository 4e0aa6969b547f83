//! The bounds of loops as `long` terms, which cannot overflow for any range that memory can hold.

use crate::{
    Edit, Position, Program,
    motion::{check_defined, check_invariant},
};
use optitrust_analysis::{Affine, Condition, Level, Proof, Region, defined};
use optitrust_ast::{BinOp, Diagnostic, IntType, Kind, Loop, NodeId, Result, Term, Type, UnOp, Var};

/// Past this, a 64-bit bound sends the call to the original code.
const LARGEST_BOUND: i128 = 1 << 48;
/// Amounts stay within this, so that a few of them can be added in `long`.
const LARGEST_AMOUNT: i128 = 1 << 60;

/// Proves or assumes that the loop's bounds are small enough for sums of them to fit a `long`.
pub fn require_small(region: &Region, term: &Term, proof: &mut Proof) -> Result<()> {
    small_bounds(region, term, proof).map(drop)
}

/// [`require_small`], with what then holds wherever the loop is reached.
pub(crate) fn small_bounds(region: &Region, term: &Term, proof: &mut Proof) -> Result<Condition> {
    let range = region.range(term, proof)?;
    let is_narrow = |bound: &Term| bound.ty().as_int().is_some_and(|int| int.signed && int.bits <= 32);
    if term.as_loop().is_some_and(|it| [&it.start, &it.stop, &Term::var(&it.index)].into_iter().all(is_narrow)) {
        return Ok(Condition::TRUE);
    }
    let levels = Vec::from_iter(region.point(term).loops.iter().chain(region.level(term)).cloned());
    let ends = range.bounds.iter().map(|bound| bound.without(&range.index));
    let sizes = range.iterations().symbols();
    let small = Condition::all(Vec::from_iter(sizes.iter().filter_map(|size| region.assume_small(size, proof))));
    let within = Condition::all(ends.map(|end| end.between(-LARGEST_BOUND, LARGEST_BOUND)));
    if proof.rule_out(!within.clone() & small & &range.context, || Level::busy(&range.domain(), &levels)) {
        return Ok(within);
    }
    Err(Diagnostic::refused(format!("the bounds of the loop over `{}` may be too large to compute with", range.index))
        .at(term, "this loop")
        .help("give its bounds the type `int`, or compute them before the outermost loop"))
}

/// Proves that an integer which the user gives for the loop `id` is defined just before it, that the loop does not change
/// it, and that it is small enough to add to its bounds. Returns the analysis of a multiple of it, followed by the loop,
/// and that multiple.
pub fn require_amount(edit: &mut Edit, value: &Term, id: NodeId) -> Result<(Region, Term)> {
    let has_wide_index = |outer: &Term| {
        let index = outer.as_loop().map(|header| &header.index);
        index.is_some_and(|index| value.mentions(index) && index.ty().as_int().is_some_and(|int| int.bits == 64))
    };
    // The amount is often made of the indices round the loop, or of the sizes in its own bounds.
    let own = value.constant_value().is_none().then_some(edit.term(id)?);
    for outer in own.into_iter().chain(edit.loops_around(id)?.into_iter().filter(has_wide_index)) {
        // Without this, the amount may still be proved small.
        let _ = edit.proof(id)?.attempt(|proof| require_small(&edit.region(outer.id())?, &outer, proof));
    }
    let probe = Term::binary(BinOp::Mul, value.duplicate(), Term::long((1 << 63) / LARGEST_AMOUNT));
    let mut trial = edit.trial();
    trial.insert(Position::Before(id), vec![probe.clone()])?;
    let region = trial.region_from(probe.id(), 2)?;
    edit.prove(|edit| {
        let mut proof = edit.proof(id)?;
        check_invariant(&region, probe.child(0), &mut proof)?;
        check_defined(&trial, &region, &probe, &[], &mut proof)
    })?;
    Ok((region, probe))
}

/// `value` after C's conversion to `through`, as a term that mixes with a `long` without surprise.
fn as_signed(value: &Term, through: &Type) -> Term {
    let is_kept = through.as_int().zip(value.ty().as_int()).is_some_and(|(wide, own)| {
        wide.contains(own) || value.constant_value().is_some_and(|constant| wide.holds(constant))
    });
    let value = if is_kept { value.clone() } else { value.clone().cast(through) };
    if value.ty().as_int().is_some_and(|own| IntType::LONG.contains(own)) { value } else { value.cast(&Type::long()) }
}

/// The index, for comparing with a `long`. The bounds must be small.
pub fn signed_index(index: &Var) -> Term {
    let value = Term::read(index);
    if is_signed(&Term::unary(UnOp::Plus, value.clone())) { value } else { value.cast(&Type::long()) }
}

/// The first value of the index. The bounds must be small.
pub fn start_of(header: &Loop) -> Term {
    // Steps start narrow indices from `long` values that they have shown to fit.
    let is_made = header.start.span().is_none() && header.start.ty().same_as(&Type::long());
    if is_made { header.start.clone() } else { as_signed(&header.start, header.index.ty()) }
}

/// What the index is compared with. The bounds must be small.
pub fn stop_of(header: &Loop) -> Term {
    match header.stop.kind() {
        Kind::Cast(made) if header.stop.span().is_none() && is_extremum(made) => made.clone(),
        _ => as_signed(&header.stop, &header.index.ty().common(header.stop.ty())),
    }
}

fn is_signed(term: &Term) -> bool {
    term.ty().as_int().is_some_and(|int| int.signed && int.bits <= 64)
}

fn is_extremum(term: &Term) -> bool {
    matches!(term.kind(), Kind::Binary(BinOp::Min | BinOp::Max, ..))
}

/// A `long` bound, which must fit, as the index's type if that is unsigned.
pub fn for_index(bound: Term, index: &Type) -> Term {
    if let Kind::Cast(own) = bound.kind()
        && own.ty().same_as(index)
    {
        return own.clone();
    }
    let is_unsigned = index.promoted().as_int().is_some_and(|int| !int.signed);
    if is_unsigned && bound.constant_value().is_none_or(|constant| constant < 0) {
        bound.converted(index)
    } else {
        bound
    }
}

/// `!=` as the `<` or `>` that it means in a plain count.
pub fn ordering(header: &Loop, step: i128) -> BinOp {
    match header.comparison {
        BinOp::Ne if step > 0 => BinOp::Lt,
        BinOp::Ne => BinOp::Gt,
        comparison => comparison,
    }
}

pub fn is_inclusive(comparison: BinOp) -> bool {
    matches!(comparison, BinOp::Le | BinOp::Ge)
}

/// `term + amount`, computed as a `long`.
pub fn plus(term: Term, amount: i128) -> Term {
    let literal = if term.ty().same_as(&Type::long()) { Term::int(amount.abs()) } else { Term::long(amount.abs()) };
    match (amount, term.kind()) {
        (0, _) => term,
        (_, Kind::Int(value)) if term.span().is_none_or(|span| span.text() == value.to_string()) => {
            Term::int(value + amount)
        }
        _ => Term::binary(if amount < 0 { BinOp::Sub } else { BinOp::Add }, term, literal),
    }
}

/// The same value, with its `int` sums and products computed as `long`.
pub fn widened(term: &Term) -> Term {
    let long = |term: Term| match term.kind() {
        Kind::Int(value) if term.span().is_none_or(|span| span.text() == value.to_string()) => Term::long(*value),
        _ => term.converted(&Type::long()),
    };
    let is_long = |term: &Term| term.ty().same_as(&Type::long());
    match term.kind() {
        _ if term.constant_value().is_some() || !term.ty().as_int().is_some_and(|int| int.signed) => term.clone(),
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) => match (widened(left), widened(right))
        {
            (left, right) if is_long(&left) || is_long(&right) => Term::binary(*op, left, right),
            (left, right) if matches!(right.kind(), Kind::Int(_)) => Term::binary(*op, left, long(right)),
            (left, right) => Term::binary(*op, long(left), right),
        },
        Kind::Binary(op @ (BinOp::Min | BinOp::Max), left, right) => Term::binary(*op, widened(left), widened(right)),
        Kind::Unary(UnOp::Neg, operand) => Term::unary(UnOp::Neg, long(widened(operand))),
        _ => term.clone(),
    }
}

/// The terms that `op` joins in `term`: those of which it is the minimum, say.
pub fn operands(term: &Term, op: BinOp) -> Vec<&Term> {
    match term.kind() {
        Kind::Binary(found, left, right) if *found == op => [operands(left, op), operands(right, op)].concat(),
        _ => vec![term],
    }
}

/// Drops the operands of `min` and `max` in the nest's headers that can never be the result.
pub fn prune(program: &mut Program, id: NodeId, proof: &mut Proof) -> Result<()> {
    let nest = program.term(id)?;
    if !nest.descendants().any(is_extremum) {
        return Ok(());
    }
    let region = program.region(id)?;
    let pruned = prune_in(&region, &nest);
    if !pruned.is(&nest) {
        proof.assume(region.premises().iter().cloned());
        program.replace(id, pruned)?;
    }
    Ok(())
}

pub fn prune_in(region: &Region, term: &Term) -> Term {
    let (Kind::Binary(op @ (BinOp::Min | BinOp::Max), ..), true) = (term.kind(), region.contains(term)) else {
        let pruned = term.map_children(|child| prune_in(region, child));
        // A whole bound is only compared or assigned, so it need not stay a `long`.
        let bare = |bound: &Term| match bound.kind() {
            Kind::Cast(inner) if bound.span().is_none() && bound.ty().same_as(&Type::long()) && is_signed(inner) => {
                inner.clone()
            }
            _ => bound.clone(),
        };
        let is_changed = !pruned.is(term) && term.as_loop().is_some_and(|header| is_signed(&Term::read(&header.index)));
        return if is_changed {
            pruned.with_loop(|header| (header.start, header.stop) = (bare(&header.start), bare(&header.stop)))
        } else {
            pruned
        };
    };
    let all = operands(term, *op);
    let value =
        |operand: &Term| region.value(operand).map(|value| value.affine() * if *op == BinOp::Min { 1 } else { -1 });
    let mut kept: Vec<(&Term, Option<Affine>)> = all.iter().map(|operand| (*operand, value(operand))).collect();
    for position in (0..kept.len()).rev() {
        let Some(own) = kept[position].1.clone() else { continue };
        let others = kept
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != position)
            .filter_map(|(_, (_, value))| value.as_ref());
        let wins = Condition::all(others.map(|other| own.below(other)));
        if kept.len() > 1 && defined(wins & &*region.point(term).context, []).is_impossible() {
            kept.remove(position);
        }
    }
    let result = Term::fold(*op, kept.iter().map(|(operand, _)| (*operand).clone())).filter(|_| kept.len() < all.len());
    result.map_or_else(|| term.clone(), |result| result.converted(&Type::long()))
}
