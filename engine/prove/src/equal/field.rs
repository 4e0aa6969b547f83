//! Arithmetic modulo a prime just below 2⁶⁴. Two polynomials that agree at a random point are almost surely the same.

use crate::scalar::{Scalar, mix};
use std::ops::{Add, Mul, Neg, Sub};

const GAP: u64 = 59;
const PRIME: u64 = GAP.wrapping_neg();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(pub u64);

pub const ZERO: Element = Element(0);
pub const ONE: Element = Element(1);

impl Element {
    pub fn of(value: i128) -> Self {
        let size = Self::reduced(value.unsigned_abs());
        if value < 0 { -size } else { size }
    }

    fn reduced(value: u128) -> Self {
        let fold = |value: u128| (value >> 64) * u128::from(GAP) + u128::from(value as u64);
        let value = fold(fold(value));
        Self(if value >= PRIME.into() { value - u128::from(PRIME) } else { value } as u64)
    }

    /// A new variable for each list of words.
    pub fn atom(words: impl IntoIterator<Item = u64>) -> Self {
        Self::reduced(words.into_iter().fold(0, mix).into())
    }

    /// The same for an element and its opposite, and whether this is the opposite.
    pub fn magnitude(self) -> (Self, bool) {
        (self.min(-self), -self < self)
    }

    pub fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { -self } else { self }
    }

    fn power(self, exponent: u64) -> Self {
        let step =
            |result: Self, bit: u32| if exponent >> bit & 1 == 1 { result * result * self } else { result * result };
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(ONE, step)
    }

    pub fn inverse(self) -> Self {
        self.power(PRIME - 2)
    }

    /// The simplest fraction that rounds to about this real, so that `0.1f` is a tenth.
    pub fn fraction(value: f64) -> Self {
        let size = value.abs();
        let error = size * if f64::from(size as f32) == size { f64::from(f32::EPSILON) } else { 2.0 * f64::EPSILON };
        let (mut rest, mut last, mut ratio) = (size, (0.0, 1.0), (1.0, 0.0));
        while size < 1e6 && ratio.1 < 1e9 {
            (last, ratio) = (ratio, (rest.floor() * ratio.0 + last.0, rest.floor() * ratio.1 + last.1));
            if (ratio.0 / ratio.1 - size).abs() <= error {
                return (Self::of(ratio.0 as i128) * Self::of(ratio.1 as i128).inverse()).negated_if(value < 0.0);
            }
            rest = 1.0 / rest.fract();
        }
        let (exponent, digits) = ((size.to_bits() >> 52) as i64, size.to_bits() & ((1 << 52) - 1));
        let (digits, exponent) = if exponent == 0 { (digits, -1074) } else { (digits | 1 << 52, exponent - 1075) };
        let scale = Self(2).power(exponent.unsigned_abs());
        (Self(digits) * if exponent < 0 { scale.inverse() } else { scale }).negated_if(value < 0.0)
    }

    /// A variable for the bits of a real, whose opposite stands for the opposite real.
    pub fn bits(ty: Scalar, bits: u64) -> Self {
        Self::atom([ty as u64, bits & !ty.sign_bit()]).negated_if(bits & ty.sign_bit() != 0)
    }
}

impl Add for Element {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) + u128::from(other.0))
    }
}

impl Neg for Element {
    type Output = Self;

    fn neg(self) -> Self {
        if self == ZERO { ZERO } else { Self(PRIME - self.0) }
    }
}

impl Sub for Element {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Element {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) * u128::from(other.0))
    }
}
