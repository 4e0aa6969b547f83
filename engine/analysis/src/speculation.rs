//! Whether a value can be computed where the source does not compute it: no effect, trap, overflow or stray read.

use optitrust_ast::{BinOp, Kind, Term, Type, UnOp};

/// What a caller knows of a part that is not safe by its form alone.
#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Nothing,
    /// Its outermost operation is defined, if its operands are.
    Operation,
    /// All of it is defined: the source computes it there anyway, for instance.
    Whole,
}

pub fn is_speculable(term: &Term) -> bool {
    term.constant_value().is_some() || is_safe_operation(term) && term.children().into_iter().all(is_speculable)
}

/// The outermost part that may be unsafe, given what `known` says of those that their form does not excuse.
pub fn hazard<'t>(term: &'t Term, known: &mut dyn FnMut(&Term) -> Known) -> Option<&'t Term> {
    if is_speculable(term) {
        return None;
    }
    match known(term) {
        Known::Whole => None,
        Known::Nothing if !is_safe_operation(term) => Some(term),
        _ => term.children().into_iter().find_map(|part| hazard(part, known)),
    }
}

/// Whether the outermost operation is defined for all the values that its operands can have.
fn is_safe_operation(term: &Term) -> bool {
    let is_signed = term.ty().as_int().is_some_and(|int| int.signed);
    let converts = |value: &Term, to: &Type| to.as_int().is_none() || value.ty().as_int().is_some();
    match term.kind() {
        Kind::Int(_) | Kind::Float(_) | Kind::SizeOf(_) | Kind::Var(_) | Kind::Field(..) | Kind::Conditional(..) => {
            true
        }
        Kind::Get(place) => !place.ty().is_watched(),
        Kind::Cast(operand) => converts(operand, term.ty()),
        Kind::Aggregate(members) => {
            let fields = term.ty().as_record().map_or(&[][..], |record| record.fields()).iter().map(|field| &field.ty);
            fields.chain(term.ty().element().into_iter().cycle()).zip(members).all(|(ty, member)| converts(member, ty))
        }
        Kind::Unary(op, _) => *op != UnOp::Neg || !is_signed,
        Kind::Binary(..) if term.ty().as_float().is_some() => true,
        Kind::Binary(BinOp::Div | BinOp::Rem | BinOp::FloorDiv, _, divisor) => {
            divisor.constant_value().is_some_and(|d| d > 0)
        }
        Kind::Binary(BinOp::Shr, _, count) => count.constant_value().is_some_and(|count| (0..32).contains(&count)),
        Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) if is_signed => {
            bits_needed(term) < term.ty().as_int().map_or(0, |int| int.bits.into())
        }
        Kind::Binary(op, ..) => *op != BinOp::Shl && !term.ty().is_pointer(),
        _ => false,
    }
}

/// A number of bits that holds the magnitude of an integer expression.
pub fn bits_needed(term: &Term) -> u32 {
    let of_type = term.ty().as_int().map_or(128, |int| u32::from(int.bits));
    match term.kind() {
        _ if let Some(value) = term.constant_value() => 128 - value.unsigned_abs().leading_zeros(),
        _ if !term.ty().as_int().is_some_and(|int| int.signed) => of_type,
        Kind::Cast(operand) => bits_needed(operand).min(of_type),
        Kind::Binary(BinOp::Add | BinOp::Sub, left, right) => bits_needed(left).max(bits_needed(right)) + 1,
        Kind::Binary(BinOp::Mul, left, right) => bits_needed(left) + bits_needed(right),
        Kind::Binary(BinOp::Min | BinOp::Max | BinOp::FloorDiv, left, right) => {
            bits_needed(left).max(bits_needed(right))
        }
        _ => of_type,
    }
}
