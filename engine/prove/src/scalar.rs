//! The machine's scalar types, and C's operations on their concrete values.
//!
//! A value is 64 bits: an integer extended by its sign, or the bits of a real.

use optitrust_ast::{FloatType, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    /// `__int128`, as long as its values fit in 64 bits.
    Wide,
    Pointer,
    F32,
    F64,
}
use Scalar::*;

impl Scalar {
    pub fn of(ty: &Type) -> Option<Self> {
        match ty.kind() {
            TypeKind::Int(int) if int.bits == 1 => Some(Bool),
            TypeKind::Int(int) if int.bits == 128 => int.signed.then_some(Wide),
            TypeKind::Int(int) => Some(Self::integer(u64::from(int.bits / 8), int.signed)),
            TypeKind::Float(FloatType::Float) => Some(F32),
            TypeKind::Float(FloatType::Double) => Some(F64),
            TypeKind::Pointer(_) => Some(Pointer),
            _ => None,
        }
    }

    pub fn integer(bytes: u64, signed: bool) -> Self {
        [[U8, I8], [U16, I16], [U32, I32], [U64, I64]][bytes.ilog2() as usize][usize::from(signed)]
    }

    #[inline]
    pub fn size(self) -> u64 {
        match self {
            Bool | I8 | U8 => 1,
            I16 | U16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | Wide | Pointer | F64 => 8,
        }
    }

    pub fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    /// The unsigned integer of half the size.
    pub fn half(self) -> Self {
        Self::integer(self.size() / 2, false)
    }

    /// The unsigned integer of the same size.
    pub fn raw(self) -> Self {
        Self::integer(self.size(), false)
    }

    #[inline]
    pub fn is_real(self) -> bool {
        matches!(self, F32 | F64)
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64 | Wide)
    }

    /// The least and greatest integer.
    pub fn range(self) -> (i128, i128) {
        match self {
            Bool => (0, 1),
            _ if self.is_signed() => (-1 << (self.bits() - 1), (1 << (self.bits() - 1)) - 1),
            _ => (0, (1 << self.bits()) - 1),
        }
    }

    /// Whether every value of `other` is a value of this type.
    pub fn contains(self, other: Self) -> bool {
        let (ours, theirs) = (self.range(), other.range());
        self == other || !self.is_real() && !other.is_real() && ours.0 <= theirs.0 && theirs.1 <= ours.1
    }

    #[inline]
    pub fn wrap(self, bits: u64) -> u64 {
        match self {
            I8 => bits as i8 as u64,
            Bool | U8 => bits as u8 as u64,
            I16 => bits as i16 as u64,
            U16 => bits as u16 as u64,
            I32 => bits as i32 as u64,
            U32 | F32 => bits as u32 as u64,
            _ => bits,
        }
    }

    #[inline]
    pub fn number(self, bits: u64) -> i128 {
        if matches!(self, U64 | Pointer) { bits.into() } else { (bits as i64).into() }
    }

    #[inline]
    pub fn real(self, bits: u64) -> f64 {
        if self == F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) }
    }

    #[inline]
    pub fn rounded(self, value: f64) -> u64 {
        if self == F32 { (value as f32).to_bits().into() } else { value.to_bits() }
    }

    /// The bits of a small whole number.
    pub fn whole(self, value: i64) -> u64 {
        if self.is_real() { self.rounded(value as f64) } else { self.wrap(value as u64) }
    }

    pub fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn show(self, bits: u64) -> String {
        match self {
            F32 => format!("{:?}", f32::from_bits(bits as u32)),
            F64 => format!("{:?}", f64::from_bits(bits)),
            _ => self.number(bits).to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    /// On reals, as `fmin` and `fmax`.
    Min,
    Max,
    Lt,
    Le,
    Eq,
    /// Of a truth value.
    Not,
    Neg,
    Abs,
    Convert,
    /// Between a real and the unsigned integer of its size.
    Bitcast,
    /// The function at this position of [`MATH`].
    Math(u8),
    /// Of two unsigned halves, the low one first.
    Join,
    /// The upper half of an unsigned integer.
    High,
    /// Of 64 bits.
    LeadingZeros,
    TrailingZeros,
    Fma,
    Select,
    // The leaves of an expression.
    Constant,
    Input,
    /// What an uninitialised cell holds.
    Undefined,
    /// The outcome of a test on an undefined value.
    Junk,
}

impl Op {
    pub fn commutes(self) -> bool {
        matches!(self, Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Min | Op::Max | Op::Eq)
    }

    pub fn compares(self) -> bool {
        matches!(self, Op::Lt | Op::Le | Op::Eq)
    }

    pub fn math(name: &str) -> Option<Self> {
        MATH.iter().position(|function| function.0 == name).map(|position| Op::Math(position as u8))
    }

    pub fn is_math(self, name: &str) -> bool {
        matches!(self, Op::Math(position) if MATH[position as usize].0 == name)
    }
}

/// A name, the number of arguments, and the value.
type MathFunction = (&'static str, usize, fn(f64, f64) -> f64);

/// The pure functions of `math.h`. Both programs get the same values, so their last bits do not matter.
pub const MATH: [MathFunction; 36] = [
    ("sqrt", 1, |x, _| x.sqrt()),
    ("cbrt", 1, |x, _| x.cbrt()),
    ("exp", 1, |x, _| x.exp()),
    ("exp2", 1, |x, _| x.exp2()),
    ("expm1", 1, |x, _| x.exp_m1()),
    ("log", 1, |x, _| x.ln()),
    ("log2", 1, |x, _| x.log2()),
    ("log10", 1, |x, _| x.log10()),
    ("log1p", 1, |x, _| x.ln_1p()),
    ("sin", 1, |x, _| x.sin()),
    ("cos", 1, |x, _| x.cos()),
    ("tan", 1, |x, _| x.tan()),
    ("asin", 1, |x, _| x.asin()),
    ("acos", 1, |x, _| x.acos()),
    ("atan", 1, |x, _| x.atan()),
    ("sinh", 1, |x, _| x.sinh()),
    ("cosh", 1, |x, _| x.cosh()),
    ("tanh", 1, |x, _| x.tanh()),
    ("asinh", 1, |x, _| x.asinh()),
    ("atanh", 1, |x, _| x.atanh()),
    ("erf", 1, |x, _| libm::erf(x)),
    ("erfc", 1, |x, _| libm::erfc(x)),
    ("acosh", 1, |x, _| x.acosh()),
    ("lgamma", 1, |x, _| libm::lgamma(x)),
    ("tgamma", 1, |x, _| libm::tgamma(x)),
    ("fdim", 2, libm::fdim),
    ("remainder", 2, libm::remainder),
    ("floor", 1, |x, _| x.floor()),
    ("ceil", 1, |x, _| x.ceil()),
    ("trunc", 1, |x, _| x.trunc()),
    ("round", 1, |x, _| x.round()),
    ("rint", 1, |x, _| x.round_ties_even()),
    ("pow", 2, f64::powf),
    ("atan2", 2, f64::atan2),
    ("hypot", 2, f64::hypot),
    ("fmod", 2, |x, y| x % y),
];

/// Why an operation has no value in C.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    /// With the wrapped result.
    Overflow(u64),
    Trap,
    /// A shift or a conversion that is out of range.
    Unspecified,
}

/// `ty` is that of the operands.
#[inline(always)]
pub fn binary(op: Op, ty: Scalar, a: u64, b: u64) -> Result<u64, Trouble> {
    if ty.is_real() {
        return Ok(on_reals(op, ty, ty.real(a), ty.real(b)));
    }
    let checked = |(bits, overflows): (i64, bool)| match ty.wrap(bits as u64) {
        wrapped if ty.is_signed() && (overflows || wrapped != bits as u64) => Err(Trouble::Overflow(wrapped)),
        wrapped => Ok(wrapped),
    };
    let (x, y) = (a as i64, b as i64);
    let less = |a: u64, b: u64| if ty.is_signed() { (a as i64) < (b as i64) } else { a < b };
    Ok(match op {
        Op::Add => checked(x.overflowing_add(y))?,
        Op::Sub => checked(x.overflowing_sub(y))?,
        Op::Mul => checked(x.overflowing_mul(y))?,
        Op::Div | Op::Rem if b == 0 || ty.is_signed() && y == -1 && i128::from(x) == ty.range().0 => {
            return Err(Trouble::Trap);
        }
        Op::Div if ty.is_signed() => (x / y) as u64,
        Op::Rem if ty.is_signed() => (x % y) as u64,
        Op::Div => a / b,
        Op::Rem => a % b,
        Op::Shl | Op::Shr if b >= ty.bits().into() => return Err(Trouble::Unspecified),
        Op::Shl if ty == Wide && (x << b) >> b != x => return Err(Trouble::Overflow(0)),
        Op::Shl => ty.wrap(a << b),
        Op::Shr if ty.is_signed() => (x >> b) as u64,
        Op::Shr => a >> b,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Join => a | b << (ty.bits() / 2),
        Op::Min if less(a, b) => a,
        Op::Max if less(b, a) => a,
        Op::Min | Op::Max => b,
        Op::Lt => less(a, b).into(),
        Op::Le => (!less(b, a)).into(),
        Op::Eq => (a == b).into(),
        _ => unreachable!("{op:?} does not take two integers"),
    })
}

/// A `double` has enough digits that rounding its result again gives what `float` arithmetic gives.
fn on_reals(op: Op, ty: Scalar, x: f64, y: f64) -> u64 {
    ty.rounded(match op {
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::Div => x / y,
        Op::Min | Op::Max if x.is_nan() => y,
        Op::Min | Op::Max if y.is_nan() => x,
        Op::Min if x.total_cmp(&y).is_lt() => x,
        Op::Max if x.total_cmp(&y).is_gt() => x,
        Op::Min | Op::Max => y,
        Op::Math(position) => MATH[position as usize].2(x, y),
        Op::Lt => return (x < y).into(),
        Op::Le => return (x <= y).into(),
        Op::Eq => return (x == y).into(),
        _ => unreachable!("{op:?} does not take two reals"),
    })
}

#[inline]
pub fn unary(op: Op, from: Scalar, to: Scalar, a: u64) -> Result<u64, Trouble> {
    Ok(match op {
        Op::Not => a ^ 1,
        Op::Neg => a ^ to.sign_bit(),
        Op::Abs => a & !to.sign_bit(),
        Op::Bitcast => a,
        Op::High => a >> to.bits(),
        Op::Math(_) => on_reals(op, to, to.real(a), 0.0),
        Op::LeadingZeros => a.leading_zeros().into(),
        Op::TrailingZeros => a.trailing_zeros().into(),
        Op::Convert => match (from.is_real(), to) {
            (true, F32 | F64) => to.rounded(from.real(a)),
            (true, _) => {
                let (value, (least, greatest)) = (from.real(a), to.range());
                if value.is_nan() || !(least..=greatest).contains(&(value as i128)) {
                    return Err(Trouble::Unspecified);
                }
                value as i128 as u64
            }
            (false, F32) => (from.number(a) as f32).to_bits().into(),
            (false, F64) => (from.number(a) as f64).to_bits(),
            (false, Wide) if from.number(a) > i64::MAX.into() => return Err(Trouble::Overflow(0)),
            (false, _) => to.wrap(a),
        },
        _ => unreachable!("{op:?} does not take one operand"),
    })
}

pub fn fma(ty: Scalar, [a, b, c]: [u64; 3]) -> u64 {
    match ty {
        F32 => (ty.real(a) as f32).mul_add(ty.real(b) as f32, ty.real(c) as f32).to_bits().into(),
        _ => ty.real(a).mul_add(ty.real(b), ty.real(c)).to_bits(),
    }
}

/// Mixes two words into one that looks random.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let scramble = |mut x: u64| {
        x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ x >> 31
    };
    scramble(scramble(a.wrapping_add(0x9e37_79b9_7f4a_7c15)).wrapping_add(b))
}
