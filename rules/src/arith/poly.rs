//! Polynomials with rational coefficients and integer powers. Operations give `None` when a result is too large.

use super::{expr::Expr, range::Range};
use optitrust_ast::{BinOp, gcd};
use std::collections::BTreeMap;

const MAX_TERMS: usize = 256;
const MAX_POWER: i32 = 64;

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    pub top: i128,
    pub bottom: i128,
}

impl Ratio {
    pub fn new(top: i128, bottom: i128) -> Option<Self> {
        let common = gcd(top, bottom) * bottom.signum();
        let ratio = Self { top: top.checked_div(common)?, bottom: bottom.checked_div(common)? };
        (ratio.top.unsigned_abs() < 1 << 100).then_some(ratio)
    }

    pub fn whole(top: i128) -> Self {
        Self { top, bottom: 1 }
    }

    fn plus(self, other: Self) -> Option<Self> {
        let top = self.top.checked_mul(other.bottom)?.checked_add(other.top.checked_mul(self.bottom)?)?;
        Self::new(top, self.bottom.checked_mul(other.bottom)?)
    }

    fn times(self, other: Self) -> Option<Self> {
        Self::new(self.top.checked_mul(other.top)?, self.bottom.checked_mul(other.bottom)?)
    }
}

/// Factors with their powers, none of which is zero.
pub type Monomial = BTreeMap<Expr, i32>;

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Poly(BTreeMap<Monomial, Ratio>);

impl Poly {
    pub fn term(monomial: Monomial, coefficient: Ratio) -> Self {
        Self([(monomial, coefficient)].into_iter().filter(|_| coefficient.top != 0).collect())
    }

    pub fn whole(value: i128) -> Self {
        Self::term(Monomial::new(), Ratio::whole(value))
    }

    pub fn power(factor: Expr, power: i32) -> Self {
        Self::term([(factor, power)].into(), Ratio::whole(1))
    }

    pub fn factor(factor: Expr) -> Self {
        Self::power(factor, 1)
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Monomial, Ratio)> + Clone {
        self.0.iter().map(|(monomial, coefficient)| (monomial, *coefficient))
    }

    /// The terms that are a whole multiple of one factor.
    pub fn linear_terms(&self) -> impl Iterator<Item = (&Expr, i128)> {
        self.terms().filter_map(|(monomial, coefficient)| {
            let (factor, power) = monomial.first_key_value()?;
            (monomial.len() == 1 && *power == 1 && coefficient.bottom == 1).then_some((factor, coefficient.top))
        })
    }

    pub fn factors(&self) -> impl Iterator<Item = &Expr> {
        self.0.keys().flat_map(Monomial::keys)
    }

    pub fn coefficient(&self, monomial: &Monomial) -> Option<Ratio> {
        self.0.get(monomial).copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.factors().next().is_none()
    }

    /// The terms that `is_wanted` picks, and the others.
    pub fn split(&self, is_wanted: impl Fn(&Monomial, Ratio) -> bool) -> (Self, Self) {
        let (yes, no) = self.0.clone().into_iter().partition(|(monomial, ratio)| is_wanted(monomial, *ratio));
        (Self(yes), Self(no))
    }

    pub fn map_coefficients(&self, change: impl Fn(i128) -> i128) -> Self {
        let terms = self.terms().map(|(monomial, ratio)| (monomial.clone(), Ratio::whole(change(ratio.top))));
        Self(terms.filter(|(_, ratio)| ratio.top != 0).collect())
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: Ratio) -> Option<()> {
        let sum = self.0.remove(&monomial).map_or(Some(coefficient), |old| old.plus(coefficient))?;
        if sum.top != 0 {
            self.0.insert(monomial, sum);
        }
        (self.len() <= MAX_TERMS).then_some(())
    }

    /// `self + multiple * other`.
    pub fn plus(&self, multiple: i128, other: &Self) -> Option<Self> {
        let mut sum = self.clone();
        for (monomial, coefficient) in other.terms() {
            sum.add_term(monomial.clone(), coefficient.times(Ratio::whole(multiple))?)?;
        }
        Some(sum)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.plus(-1, other)
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for (ours, a) in self.terms() {
            for (theirs, b) in other.terms() {
                let mut monomial = ours.clone();
                for (factor, power) in theirs {
                    *monomial.entry(factor.clone()).or_default() += power;
                }
                monomial.retain(|_, power| *power != 0);
                if monomial.values().any(|power| power.abs() > MAX_POWER) {
                    return None;
                }
                product.add_term(monomial, a.times(b)?)?;
            }
        }
        Some(product)
    }

    /// The inverse of a single term.
    pub fn inverse(&self) -> Option<Self> {
        let (monomial, ratio) = self.terms().next().filter(|_| self.len() == 1)?;
        let inverted = monomial.iter().map(|(factor, power)| (factor.clone(), -power)).collect();
        Some(Self::term(inverted, Ratio::new(ratio.bottom, ratio.top)?))
    }

    /// The values of a polynomial over integers.
    pub fn range(&self) -> Range {
        let ranges = self.terms().map(|(monomial, coefficient)| term_range(monomial, coefficient));
        ranges.fold(Range::exactly(0), |sum, range| sum.apply(BinOp::Add, range))
    }
}

pub fn term_range(monomial: &Monomial, coefficient: Ratio) -> Range {
    let factors = monomial.iter().flat_map(|(factor, power)| (0..*power).map(|_| factor.range()));
    factors.fold(Range::exactly(coefficient.top), |product, range| product.apply(BinOp::Mul, range))
}
