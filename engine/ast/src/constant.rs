//! Integer constant expressions, with C's conversions.

use crate::{BinOp, IntType, Kind, Term, UnOp};

/// The greatest common divisor, which is not negative.
pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.saturating_abs() } else { gcd(b, a.checked_rem(b).unwrap_or(0)) }
}

impl IntType {
    /// `value` converted to this type, as gcc and clang convert.
    pub fn wrap(self, value: i128) -> i128 {
        match self.bits {
            1 => (value != 0).into(),
            128 => value,
            bits => value.wrapping_sub(self.min()).rem_euclid(1 << bits) + self.min(),
        }
    }
}

impl Term {
    /// The value of an integer constant expression; `None` for any other term, and for one that overflows.
    pub fn constant_value(&self) -> Option<i128> {
        let ty = self.ty().as_int()?;
        let value = match self.kind() {
            Kind::Int(value) => *value,
            Kind::SizeOf(measured) => measured.size()?,
            Kind::Cast(operand) => ty.wrap(operand.constant_value()?),
            Kind::Unary(op, operand) => {
                let operand = operand.constant_value()?;
                match op {
                    UnOp::Plus => operand,
                    UnOp::Neg => operand.checked_neg()?,
                    UnOp::Not => (operand == 0).into(),
                    UnOp::BitNot => !operand,
                }
            }
            Kind::Binary(op, left, right) => binary(*op, left, right, ty)?,
            Kind::Conditional(condition, yes, no) => {
                (if condition.constant_value()? != 0 { yes } else { no }).constant_value()?
            }
            _ => return None,
        };
        if ty.signed { ty.holds(value).then_some(value) } else { Some(ty.wrap(value)) }
    }
}

fn binary(op: BinOp, left: &Term, right: &Term, result: IntType) -> Option<i128> {
    let (a, b) = (left.constant_value()?, right.constant_value()?);
    let shift = u32::try_from(b).ok().filter(|&shift| shift < result.bits.into());
    let common = if op.is_comparison() { left.ty().common(right.ty()).as_int()? } else { result };
    let (x, y) = (common.wrap(a), common.wrap(b));
    Some(match op {
        BinOp::Add => x.checked_add(y)?,
        BinOp::Sub => x.checked_sub(y)?,
        BinOp::Mul => x.checked_mul(y)?,
        BinOp::Div => x.checked_div(y)?,
        BinOp::Rem => x.checked_rem(y)?,
        BinOp::FloorDiv => x.checked_div_euclid(y)?,
        BinOp::Shl => a.checked_mul(1 << shift?)?,
        BinOp::Shr => a >> shift?,
        BinOp::BitAnd => x & y,
        BinOp::BitOr => x | y,
        BinOp::BitXor => x ^ y,
        BinOp::Lt => (x < y).into(),
        BinOp::Le => (x <= y).into(),
        BinOp::Gt => (x > y).into(),
        BinOp::Ge => (x >= y).into(),
        BinOp::Eq => (x == y).into(),
        BinOp::Ne => (x != y).into(),
        BinOp::And => (a != 0 && b != 0).into(),
        BinOp::Or => (a != 0 || b != 0).into(),
        BinOp::Min => x.min(y),
        BinOp::Max => x.max(y),
        BinOp::Comma => return None,
    })
}
