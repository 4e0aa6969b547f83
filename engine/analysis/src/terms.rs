//! Formulas back to C.

use crate::{Affine, Condition, Symbol};
use optitrust_ast::{BinOp, Term, Type, UnOp};
use optitrust_isl::{Atom, Constraint, Formula};

/// C for `value`. Any arithmetic is done in the signed type `wide`; the caller sees to it that it fits.
pub fn affine_term(value: &Affine, wide: &Type) -> Option<Term> {
    let mut parts: Vec<(i128, Term)> = vec![];
    for (atom, coefficient) in value.terms() {
        parts.push((
            coefficient,
            match atom {
                Atom::Symbol(symbol) => symbol.term(wide)?,
                Atom::Floor(dividend, divisor) => {
                    Term::binary(BinOp::FloorDiv, affine_term(dividend, wide)?, Term::int(*divisor))
                }
            },
        ));
    }
    parts.sort_by_key(|(coefficient, _)| *coefficient < 0);
    let bits = |ty: &Type| ty.as_int().filter(|int| int.signed).map(|int| int.bits);
    let is_wide = |term: &Term| bits(term.ty()) >= bits(wide);
    // Signed operands widen by themselves; an unsigned one as wide as `wide` would make the whole sum unsigned.
    let operand = |term: Term| if bits(&term.ty().common(wide)).is_some() { term } else { term.cast(wide) };
    let apply = |op, left: Term, right: Term| match (operand(left), operand(right)) {
        (left, right) if is_wide(&left) || is_wide(&right) => Term::binary(op, left, right),
        (left, right) => match (left.constant_value(), right.constant_value()) {
            (Some(constant), _) if bits(wide) == Some(64) => Term::binary(op, Term::long(constant), right),
            (_, Some(constant)) if bits(wide) == Some(64) => Term::binary(op, left, Term::long(constant)),
            (Some(_), None) => Term::binary(op, left, right.cast(wide)),
            _ => Term::binary(op, left.cast(wide), right),
        },
    };
    let mut constant = Some(value.constant).filter(|constant| *constant != 0);
    let mut sum = None;
    if parts.first().is_none_or(|(coefficient, _)| *coefficient < 0) {
        sum = Some(literal(constant.take().unwrap_or(0), wide)).filter(|_| value.constant != 0 || parts.is_empty());
    }
    let scaled = parts
        .into_iter()
        .map(|(k, term)| (k, if k.abs() == 1 { term } else { apply(BinOp::Mul, literal(k.abs(), wide), term) }));
    for (sign, term) in
        scaled.chain(constant.map(|constant| (constant, literal(constant.abs(), wide)))).collect::<Vec<_>>()
    {
        sum = Some(match sum {
            None if sign < 0 => Term::unary(UnOp::Neg, if is_wide(&term) { term } else { term.cast(wide) }),
            None => term,
            Some(sum) => apply(if sign < 0 { BinOp::Sub } else { BinOp::Add }, sum, term),
        });
    }
    sum
}

/// A number of any size that `wide` holds.
fn literal(value: i128, wide: &Type) -> Term {
    if value.abs() <= i64::MAX.into() {
        return Term::int(value);
    }
    let high = Term::binary(BinOp::Mul, literal(value >> 32, wide).converted(wide), Term::int(1 << 32));
    Term::binary(BinOp::Add, high, Term::int(value & 0xffff_ffff))
}

/// A C test for a condition without quantifiers, with arithmetic in the signed type `wide`.
pub fn condition_term(condition: &Condition, wide: &Type) -> Option<Term> {
    let join = |op, parts: &[Condition], empty| {
        let parts: Option<Vec<Term>> = parts.iter().map(|part| condition_term(part, wide)).collect();
        Some(Term::fold(op, parts?).unwrap_or(Term::int(empty)))
    };
    match condition {
        Formula::Holds(constraint) => {
            let (mut left, mut right) = constraint.sides();
            let mut op = if let Constraint::Zero(_) = constraint { BinOp::Eq } else { BinOp::Ge };
            if op == BinOp::Ge && right.constant == 1 {
                (op, right) = (BinOp::Gt, right - 1);
            }
            // `n >= -7` needs no arithmetic, as `n + 7 >= 0` does.
            if right.as_constant() == Some(0) && matches!(Vec::from_iter(left.terms())[..], [(_, 1)]) {
                (right, left) = (right - left.constant, left.clone() - left.constant);
            }
            if left.as_constant().is_some() {
                let mirrored = if op == BinOp::Gt {
                    BinOp::Lt
                } else if op == BinOp::Ge {
                    BinOp::Le
                } else {
                    op
                };
                (left, op, right) = (right, mirrored, left);
            }
            let (left, right) = (affine_term(&left, wide)?, affine_term(&right, wide)?);
            let is_unsigned = |term: &Term| term.ty().promoted().as_int().is_some_and(|int| !int.signed);
            let is_natural = |term: &Term| is_unsigned(term) || term.constant_value().is_some_and(|value| value >= 0);
            let is_safe = is_natural(&left) && is_natural(&right);
            let side = |term: Term| if is_unsigned(&term) && !is_safe { term.cast(wide) } else { term };
            Some(Term::binary(op, side(left), side(right)))
        }
        Formula::All(parts) => join(BinOp::And, parts, 1),
        Formula::Any(parts) => join(BinOp::Or, parts, 0),
        Formula::Exists(..) | Formula::Never(..) => None,
    }
}

/// Lower and upper bounds of `value` over `domain`, in the symbols that `keep` accepts. Each one holds by itself, and
/// they mean nothing where the domain is empty. A list is empty if there is no bound.
pub fn bounds_of(
    value: &Affine,
    domain: &Condition,
    keep: &dyn Fn(&Symbol) -> bool,
) -> Option<(Vec<Affine>, Vec<Affine>)> {
    let subject = Symbol::named("bounded", 0);
    let values =
        (Affine::symbol(subject.clone()).equals(value) & domain).hiding(|symbol| *symbol != subject && !keep(symbol));
    let (mut lower, mut upper) = (vec![], vec![]);
    for constraint in values.hull()? {
        let sides = match constraint {
            Constraint::NonNegative(side) => vec![side],
            Constraint::Zero(side) => vec![-side.clone(), side],
        };
        for side in sides {
            match side.coefficient(&subject) {
                0 => {}
                k @ 1.. => lower.push((-side.without(&subject)).ceil_div(k)),
                k => upper.push(side.without(&subject).floor_div(-k)),
            }
        }
    }
    Some((lower, upper))
}
