//! Signed arithmetic that wraps round, as under `-fwrapv`.
//!
//! Every proof takes it that signed terms do not overflow. So where the source's may, its terms compute in unsigned
//! arithmetic: `i * n + j` is read as `(int)((unsigned)i * n + j)`, which is then proved or guarded like any other
//! unsigned code. Printing takes the casts out again.

use optitrust_ast::{BinOp, IntType, Kind, Loop, Repeat, Term, Type, UnOp};

fn may_overflow(op: BinOp) -> bool {
    matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl)
}

/// The unsigned type as wide as a signed one in which C computes.
fn unsigned(ty: &Type) -> Option<Type> {
    Some(match ty.as_int().filter(|int| int.signed)?.bits {
        32 => IntType::UNSIGNED.into(),
        64 => IntType::UNSIGNED_LONG.into(),
        128 => IntType { signed: false, name: "unsigned __int128", ..IntType::INT128 }.into(),
        _ => return None,
    })
}

/// A power of two that no value of the term exceeds in magnitude.
fn bits(term: &Term) -> u32 {
    let of_type = term.ty().as_int().map_or(128, |int| u32::from(int.bits) - u32::from(int.signed));
    let own = match term.kind() {
        _ if let Some(value) = term.constant_value() => 128 - value.unsigned_abs().leading_zeros(),
        _ if unsigned(term.ty()).is_none() => of_type,
        Kind::Cast(operand) => bits(operand),
        Kind::Binary(op, left, right) => result_bits(*op, left, right),
        _ => of_type,
    };
    own.min(of_type)
}

fn result_bits(op: BinOp, left: &Term, right: &Term) -> u32 {
    match op {
        BinOp::Add | BinOp::Sub => bits(left).max(bits(right)) + 1,
        BinOp::Mul => bits(left) + bits(right),
        _ => 128,
    }
}

/// The type to compute `left op right` in, if it may overflow.
fn wrapping_type(op: BinOp, left: &Term, right: &Term) -> Option<Type> {
    let ty = Term::binary(op, left.clone(), right.clone()).ty().clone();
    let is_arithmetic = left.ty().as_int().and(right.ty().as_int()).is_some() && may_overflow(op);
    let room = ty.as_int().filter(|_| is_arithmetic)?.bits - 1;
    unsigned(&ty).filter(|_| result_bits(op, left, right) >= room.into())
}

/// What a cast that the source does not spell converts.
fn added_cast(term: &Term) -> Option<&Term> {
    if let (Kind::Cast(operand), None) = (term.kind(), term.span()) { Some(operand) } else { None }
}

/// The operand's own unsigned result, if it has one of this type.
fn residue(operand: &Term, ty: &Type) -> Option<Term> {
    added_cast(operand).filter(|inner| inner.ty().same_as(ty) && operand.ty().size() == ty.size()).cloned()
}

fn lifted(operand: &Term, ty: &Type) -> Term {
    residue(operand, ty).unwrap_or_else(|| operand.clone().cast(ty))
}

/// The term, with no signed operation that may overflow.
pub fn explicit(term: &Term) -> Term {
    with_casts(term, false)
}

fn with_casts(source: &Term, is_statement: bool) -> Term {
    if source.constant_value().is_some() {
        return source.clone();
    }
    let term = source.map_children(|part| with_casts(part, holds_statement(source, part)));
    let in_unsigned = |kind: Kind, ty: &Type| term.with_kind(kind).with_type(ty.clone()).cast(term.ty());
    let kind = match term.kind() {
        Kind::Binary(op, left, right) if let Some(ty) = wrapping_type(*op, left, right) => {
            let right = residue(right, &ty).filter(|_| *op != BinOp::Shl).unwrap_or_else(|| right.clone());
            return in_unsigned(Kind::Binary(*op, lifted(left, &ty), right), &ty);
        }
        Kind::Unary(UnOp::Neg, operand) if let Some(ty) = wrapping_type(BinOp::Sub, &Term::int(0), operand) => {
            return in_unsigned(Kind::Unary(UnOp::Neg, lifted(operand, &ty)), &ty);
        }
        Kind::Set { place, op: Some(op), value } if let Some(ty) = wrapping_type(*op, &place.clone().get(), value) => {
            match op {
                // The count does not decide a shift's type. A place with effects is no variable, so no proof follows it.
                BinOp::Shl if place.clone().get().has_effects() => term.kind().clone(),
                BinOp::Shl => {
                    let shifted = Term::binary(*op, place.duplicate().get().cast(&ty), value.clone());
                    Kind::Set { place: place.clone(), op: None, value: shifted }
                }
                _ => Kind::Set { place: place.clone(), op: Some(*op), value: lifted(value, &ty) },
            }
        }
        &Kind::Increment { ref place, down, postfix } if let Some(ty) = unsigned(place.ty()) => {
            let (one, [op, back]) = (|| Term::new(Kind::Int(1), ty.clone()), steps(down));
            let set = Kind::Set { place: place.clone(), op: Some(op), value: one() };
            if postfix && !is_statement {
                return Term::binary(back, term.with_kind(set).cast(&ty), one()).cast(term.ty());
            }
            set
        }
        Kind::For(header) if let Some(wider) = wider_step(header) => {
            Kind::For(Loop { step: header.step.clone().cast(&wider), ..header.clone() })
        }
        _ if term.is(source) => return term,
        kind => kind.clone(),
    };
    term.with_kind(kind).spelled_as(source)
}

/// The operator of a step, and the one that undoes it.
fn steps(down: bool) -> [BinOp; 2] {
    if down { [BinOp::Sub, BinOp::Add] } else { [BinOp::Add, BinOp::Sub] }
}

fn holds_statement(parent: &Term, part: &Term) -> bool {
    match parent.kind() {
        Kind::Repeat(Repeat { advance, .. }) => advance.is(part),
        kind => matches!(kind, Kind::Seq(_)),
    }
}

/// If the index may step over the end of its type, a type for the step in which that is a conversion.
fn wider_step(header: &Loop) -> Option<Type> {
    let (ty, step) = (header.index.ty(), header.step.constant_value());
    let int = ty.as_int().filter(|int| unsigned(ty).is_some() && int.bits < 128)?;
    let is_in_type = header.stop.ty().as_int().is_some_and(|stop| int.contains(stop));
    let stops_short = match (header.comparison, step, header.stop.constant_value()) {
        (BinOp::Lt, Some(1), _) | (BinOp::Gt, Some(-1), _) => is_in_type,
        (BinOp::Lt | BinOp::Le, Some(step @ 1..), Some(stop))
        | (BinOp::Gt | BinOp::Ge, Some(step @ ..0), Some(stop)) => is_in_type && int.holds(stop + step),
        _ => false,
    };
    let is_in_own_type = ty.common(header.step.ty()).same_as(ty);
    (is_in_own_type && !stops_short).then(|| if int.bits == 32 { Type::long() } else { IntType::INT128.into() })
}

/// The term without the casts of [`explicit`]. It means the same wherever signed arithmetic wraps.
pub fn implicit(term: &Term) -> Term {
    without_casts(term, true)
}

fn without_casts(term: &Term, is_statement: bool) -> Term {
    let restored = match term.kind() {
        Kind::Cast(_) => added_cast(term).and_then(|inner| old_value(inner).or_else(|| operation_in(inner, term.ty()))),
        Kind::Set { .. } => increment(term, is_statement && !is_prefix(term)).or_else(|| signed_update(term)),
        Kind::For(header) => {
            let is_widened = |step: &&Term| {
                [step.ty(), header.index.ty()].iter().all(|ty| unsigned(ty).is_some())
                    && header.step.ty().size() > header.index.ty().size().max(step.ty().size())
            };
            added_cast(&header.step).filter(is_widened).map(|step| term.with_loop(|header| header.step = step.clone()))
        }
        _ => None,
    };
    let term = restored.as_ref().unwrap_or(term);
    term.map_children(|part| without_casts(part, holds_statement(term, part)))
}

/// An unsigned operation of the source, computed in the signed type `ty`.
fn operation_in(term: &Term, ty: &Type) -> Option<Term> {
    term.span().and(unsigned(ty)).filter(|wide| wide.same_as(term.ty()))?;
    let (kind, result) = match term.kind() {
        Kind::Binary(op, left, right) if may_overflow(*op) => {
            let left = operand_in(left, ty)?;
            let right = if *op == BinOp::Shl { right.clone() } else { operand_in(right, ty)? };
            (Kind::Binary(*op, left.clone(), right.clone()), Term::binary(*op, left, right).ty().clone())
        }
        Kind::Unary(UnOp::Neg, operand) => {
            let operand = operand_in(operand, ty)?;
            (Kind::Unary(UnOp::Neg, operand.clone()), operand.ty().promoted())
        }
        _ => return None,
    };
    result.same_as(ty).then(|| term.with_kind(kind).with_type(result))
}

fn operand_in(term: &Term, ty: &Type) -> Option<Term> {
    let fits = |term: &&Term| ty.as_int().zip(term.ty().as_int()).is_some_and(|(wide, own)| wide.contains(own));
    let lifted = added_cast(term).filter(|_| term.ty().size() == ty.size());
    lifted.or(Some(term)).filter(fits).cloned().or_else(|| operation_in(term, ty))
}

fn signed_update(term: &Term) -> Option<Term> {
    let Kind::Set { place, op: Some(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul)), value } = term.kind() else {
        return None;
    };
    let ty = place.ty().unqualified();
    unsigned(&ty).filter(|wide| wide.same_as(value.ty()))?;
    Some(term.with_kind(Kind::Set { place: place.clone(), op: Some(*op), value: operand_in(value, &ty)? }))
}

fn is_added_one(term: &Term) -> bool {
    matches!(term.kind(), Kind::Int(1)) && term.span().is_none() && term.ty().as_int().is_some_and(|int| !int.signed)
}

fn is_prefix(term: &Term) -> bool {
    term.span().is_some_and(|span| span.bytes().starts_with(b"++") || span.bytes().starts_with(b"--"))
}

fn increment(term: &Term, postfix: bool) -> Option<Term> {
    let Kind::Set { place, op: Some(op @ (BinOp::Add | BinOp::Sub)), value } = term.kind() else { return None };
    let kind = Kind::Increment { place: place.clone(), down: *op == BinOp::Sub, postfix };
    (is_added_one(value) && unsigned(place.ty())?.same_as(value.ty())).then(|| term.with_kind(kind))
}

/// `k++`, from `(unsigned)(k += 1u) - 1u`.
fn old_value(term: &Term) -> Option<Term> {
    let Kind::Binary(back, stepped, one) = term.kind() else { return None };
    let increment = increment(added_cast(stepped).filter(|_| is_added_one(one))?, true)?;
    matches!(increment.kind(), Kind::Increment { down, .. } if steps(*down)[1] == *back).then_some(increment)
}
