//! Intervals of mathematical integers, with a common divisor.

use optitrust_ast::{BinOp, IntType};

/// The multiples of `stride` from `lo` to `hi`. Only the value 0 has stride 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub lo: i128,
    pub hi: i128,
    pub stride: i128,
}

impl Range {
    /// Any integer at all, even beyond 128 bits.
    pub const ALL: Self = Self { lo: i128::MIN, hi: i128::MAX, stride: 1 };
    /// Wider ranges count as unbounded, which leaves room to add and negate bounds.
    const LIMIT: i128 = 1 << 120;

    pub fn new(lo: i128, hi: i128) -> Self {
        Self::strided(lo, hi, 1)
    }

    pub fn strided(lo: i128, hi: i128, stride: i128) -> Self {
        if lo < -Self::LIMIT || hi > Self::LIMIT || lo > hi {
            return Self::ALL;
        }
        let stride = stride.clamp(1, Self::LIMIT);
        match (lo + (-lo).rem_euclid(stride), hi - hi.rem_euclid(stride)) {
            (first, last) if first == last => Self { lo: first, hi: last, stride: first.abs() },
            (first, last) if first < last => Self { lo: first, hi: last, stride },
            _ => Self { lo, hi, stride: 1 },
        }
    }

    pub fn exactly(value: i128) -> Self {
        Self::new(value, value)
    }

    pub fn of(ty: IntType) -> Self {
        Self::new(ty.min(), ty.max())
    }

    pub fn value(self) -> Option<i128> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub fn has(self, value: i128) -> bool {
        (self.lo..=self.hi).contains(&value)
    }

    pub fn fits(self, ty: IntType) -> bool {
        ty.holds(self.lo) && ty.holds(self.hi)
    }

    pub fn width(self) -> u128 {
        self.hi.abs_diff(self.lo)
    }

    /// The part within the given bounds. If there is none the code is dead, and this range will do.
    pub fn clamped(self, lo: i128, hi: i128) -> Self {
        let (lo, hi) = (self.lo.max(lo), self.hi.min(hi));
        if lo <= hi { Self::strided(lo, hi, self.stride) } else { self }
    }

    pub fn is_multiple_of(self, divisor: i128) -> bool {
        self.stride.checked_rem(divisor) == Some(0)
    }

    pub fn negated(self) -> Self {
        Self::exactly(0).apply(BinOp::Sub, self)
    }

    /// The values of `self op other`. A comparison gives 0 or 1.
    pub fn apply(self, op: BinOp, other: Self) -> Self {
        if op.is_comparison() {
            return self.compare(op, other).map_or(Self::new(0, 1), |holds| Self::exactly(holds.into()));
        }
        let is_bounded = self != Self::ALL && other != Self::ALL;
        is_bounded.then(|| self.arithmetic(op, other)).flatten().unwrap_or(Self::ALL)
    }

    pub fn compare(self, op: BinOp, other: Self) -> Option<bool> {
        let decide = |yes: bool, no: bool| (yes || no).then_some(yes);
        match op {
            BinOp::Lt => decide(self.hi < other.lo, self.lo >= other.hi),
            BinOp::Gt => other.compare(BinOp::Lt, self),
            BinOp::Ge => self.compare(BinOp::Lt, other).map(|holds| !holds),
            BinOp::Le => other.compare(BinOp::Ge, self),
            BinOp::Eq => decide(self.value().is_some() && self == other, self.hi < other.lo || other.hi < self.lo),
            _ => self.compare(BinOp::Eq, other).map(|holds| !holds),
        }
    }

    fn arithmetic(self, op: BinOp, other: Self) -> Option<Self> {
        let (a, b) = (self, other);
        let common = optitrust_ast::gcd(a.stride, b.stride);
        let constants = a.value().zip(b.value());
        let is_natural = a.lo >= 0 && b.lo >= 0;
        let power = || (b.lo >= 0 && b.hi < 64).then(|| Self::new(1 << b.lo, 1 << b.hi));
        Some(match (op, constants) {
            (BinOp::Add, _) => Self::strided(a.lo + b.lo, a.hi + b.hi, common),
            (BinOp::Sub, _) => Self::strided(a.lo - b.hi, a.hi - b.lo, common),
            (BinOp::Mul, _) => a.corners(b, i128::checked_mul, a.stride.checked_mul(b.stride)?)?,
            (BinOp::Min, _) => Self::strided(a.lo.min(b.lo), a.hi.min(b.hi), common),
            (BinOp::Max, _) => Self::strided(a.lo.max(b.lo), a.hi.max(b.hi), common),
            (BinOp::Div, _) if !b.has(0) => a.corners(b, i128::checked_div, 1)?,
            (BinOp::Div, _) if is_natural => Self::new(0, a.hi),
            (BinOp::Div, _) => Self::new(a.lo.min(-a.hi), a.hi.max(-a.lo)),
            (BinOp::FloorDiv, _) if b.lo > 0 => a.corners(b, i128::checked_div_euclid, 1)?,
            (BinOp::Rem, Some((a, b))) => Self::exactly(a.checked_rem(b).unwrap_or(a)),
            (BinOp::Rem, _) if b.value().is_some_and(|divisor| a.is_multiple_of(divisor)) => Self::exactly(0),
            (BinOp::Rem, _) => {
                let largest = if b.has(0) { Self::LIMIT } else { b.hi.max(-b.lo) - 1 };
                Self::new(a.lo.clamp(-largest, 0), a.hi.clamp(0, largest))
            }
            (BinOp::Shl, _) => a.arithmetic(BinOp::Mul, power()?)?,
            (BinOp::Shr, _) => a.arithmetic(BinOp::FloorDiv, power()?)?,
            (BinOp::BitAnd, Some((a, b))) => Self::exactly(a & b),
            (BinOp::BitOr, Some((a, b))) => Self::exactly(a | b),
            (BinOp::BitXor, Some((a, b))) => Self::exactly(a ^ b),
            (BinOp::BitAnd, _) => Self::new(0, [a, b].iter().filter(|side| side.lo >= 0).map(|side| side.hi).min()?),
            (BinOp::BitOr | BinOp::BitXor, _) if is_natural => Self::new(0, (2 << (a.hi | b.hi | 1).ilog2()) - 1),
            (BinOp::BitOr | BinOp::BitXor, _) => {
                let limit = 2 << (a.hi.abs() | a.lo.abs() | b.hi.abs() | b.lo.abs() | 1).ilog2();
                Self::new(-limit, limit - 1)
            }
            _ => return None,
        })
    }

    /// For an operation that is monotonic in each operand.
    fn corners(self, other: Self, op: fn(i128, i128) -> Option<i128>, stride: i128) -> Option<Self> {
        let values = [op(self.lo, other.lo)?, op(self.lo, other.hi)?, op(self.hi, other.lo)?, op(self.hi, other.hi)?];
        Some(Self::strided(*values.iter().min()?, *values.iter().max()?, stride))
    }
}
