//! Statements that add to a cell, in all their spellings.

use optitrust_ast::{BinOp, Kind, Term};

/// A statement that combines a cell with other values by one associative and commutative operation.
pub struct Accumulation {
    /// `Add` also stands for subtraction.
    pub op: BinOp,
    /// The places in the value that read the cell.
    pub reads: Vec<Term>,
}

impl Accumulation {
    /// `place op= value`, or `place = value`, as an accumulation.
    pub fn of(place: &Term, op: Option<BinOp>, value: &Term) -> Option<Self> {
        let is_integer = |term: &Term| term.ty().as_int().is_some_and(|int| int.bits > 1);
        let is_bit_field = matches!(place.kind(), Kind::Field(record, name)
            if record.ty().as_record().and_then(|record| record.field(name)).is_none_or(|field| field.is_bit_field));
        let is_number = if is_integer(place) { value.ty().as_int().is_some() } else { place.ty().as_float().is_some() };
        if !is_number || is_bit_field {
            return None;
        }
        match op {
            Some(op) => Some(Self { op: class(op)?, reads: vec![] }),
            None if place.has_effects() => None,
            None => extremum(place, value).or_else(|| {
                let value = uncast(value, place);
                let Kind::Binary(op, ..) = value.kind() else { return None };
                let op = class(*op)?;
                Some(Self { op, reads: vec![operand(place, value, op)?] })
            }),
        }
    }
}

fn class(op: BinOp) -> Option<BinOp> {
    match op {
        BinOp::Add | BinOp::Sub => Some(BinOp::Add),
        BinOp::Mul | BinOp::BitAnd | BinOp::BitOr | BinOp::BitXor => Some(op),
        _ => None,
    }
}

/// The term without integer conversions that keep all the bits of `place`.
fn uncast<'a>(term: &'a Term, place: &Term) -> &'a Term {
    let bits = |term: &Term| term.ty().as_int().map(|int| int.bits);
    match term.kind() {
        Kind::Cast(inner) if bits(place).is_some() && bits(term) >= bits(place) && bits(inner).is_some() => {
            uncast(inner, place)
        }
        _ => term,
    }
}

/// The read of `place` that is an operand, not negated, of the chain of `op` in `value`.
fn operand(place: &Term, value: &Term, op: BinOp) -> Option<Term> {
    let value = uncast(value, place);
    match value.kind() {
        Kind::Get(read) if read.same_as(place) => Some(read.clone()),
        Kind::Binary(found, left, right) if class(*found) == Some(op) => {
            operand(place, left, op).or_else(|| operand(place, right, op).filter(|_| *found != BinOp::Sub))
        }
        _ => None,
    }
}

/// `x = a < b ? a : b` and its kin, where `a` or `b` is `x` and the other has the same type.
fn extremum(place: &Term, value: &Term) -> Option<Accumulation> {
    let Kind::Conditional(test, yes, no) = value.kind() else { return None };
    let Kind::Binary(comparison @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge), a, b) = test.kind() else {
        return None;
    };
    let keeps_order = a.same_as(yes) && b.same_as(no);
    let is_plain =
        a.ty().same_as(b.ty()) && !value.has_effects_unless(&|function| crate::is_pure_function(function.name()));
    if !(is_plain && (keeps_order || a.same_as(no) && b.same_as(yes))) {
        return None;
    }
    let read_of =
        |side: &&Term| if let Kind::Get(read) = side.kind() { read.same_as(place).then(|| read.clone()) } else { None };
    let reads: Vec<Term> = [a, b, yes, no].iter().filter_map(read_of).collect();
    let op = if matches!(comparison, BinOp::Lt | BinOp::Le) == keeps_order { BinOp::Min } else { BinOp::Max };
    (reads.len() == 2).then_some(Accumulation { op, reads })
}
