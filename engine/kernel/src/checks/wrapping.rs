//! Reordering a sum of signed integers could overflow on the way, so such a sum is made to wrap, which is exact.

use crate::Program;
use optitrust_analysis::{Access, Accumulation, Mode};
use optitrust_ast::{BinOp, IntType, Kind, Result, Term, Type};

pub(crate) fn wrap_sums(program: &mut Program, reordered: &[Access]) -> Result<()> {
    let may_overflow = |access: &&Access| {
        access.ty.as_int().is_some() && matches!(access.mode, Mode::Accumulate(BinOp::Add | BinOp::Mul))
    };
    // Counts that only go up stay between their first and last values, in any order.
    let counts_up = |access: &Access| match access.statement.kind() {
        Kind::Increment { down, .. } => !down,
        Kind::Set { op: Some(BinOp::Add), value, .. } => value.constant_value().is_some_and(|step| step >= 0),
        _ => false,
    };
    if reordered.iter().filter(may_overflow).all(counts_up) {
        return Ok(());
    }
    for access in reordered.iter().filter(may_overflow) {
        let statement = program.term(access.statement.id())?;
        if let Some(wrapped) = wrapping(&statement) {
            program.replace(statement.id(), wrapped)?;
        }
    }
    Ok(())
}

/// The unsigned type in which arithmetic gives all the bits of this one, and is not promoted.
pub fn unsigned_for(int: IntType) -> Type {
    match int.bits {
        ..=32 => IntType::UNSIGNED.into(),
        64 => IntType::UNSIGNED_LONG.into(),
        _ => IntType { signed: false, name: "unsigned __int128", ..IntType::INT128 }.into(),
    }
}

/// The accumulation in unsigned arithmetic; `None` if it cannot overflow as it is.
fn wrapping(statement: &Term) -> Option<Term> {
    let unsigned = |ty: &Type| ty.as_int().filter(|int| int.signed).map(unsigned_for);
    let is_narrow = |term: &Term| term.ty().as_int().is_some_and(|int| int.bits <= 16);
    let (place, op, value) = match statement.kind() {
        Kind::Increment { place, down, .. } => (place, Some(if *down { BinOp::Sub } else { BinOp::Add }), Term::int(1)),
        // OpenMP allows no cast round the cell in an atomic `x = x + e`.
        Kind::Set { place, op: None, value }
            if !statement.directives().is_empty()
                && let Kind::Binary(op, left, right) = value.kind()
                && let Some(own) = [left, right]
                    .iter()
                    .position(|side| matches!(side.kind(), Kind::Get(read) if read.same_as(place))) =>
        {
            (place, Some(*op), value.child(1 - own).clone())
        }
        Kind::Set { place, op, value } => (place, *op, value.clone()),
        _ => return None,
    };
    let value = match op {
        Some(BinOp::Add | BinOp::Sub) if is_narrow(place) && is_narrow(&value) => return None,
        Some(_) => value.clone().cast(&unsigned(&place.ty().common(value.ty()))?),
        None => {
            let (ty, read) = (unsigned(value.ty())?, Accumulation::of(place, None, &value)?.reads.pop()?);
            let is_own = |part: &Term| matches!(part.kind(), Kind::Get(place) if place.is(&read));
            value.rewrite(&mut |part| is_own(part).then(|| part.clone().cast(&ty)))
        }
    };
    Some(statement.with_kind(Kind::Set { place: place.clone(), op, value }))
}
