//! Polynomials over symbols: the values of integer expressions, such as `i * n + j`.

use crate::{Affine, Symbol};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::{Add, Mul, Neg, Sub},
};

/// Sorted factors; none for the constant term.
type Monomial = Vec<Symbol>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Poly(BTreeMap<Monomial, i128>);

impl From<i128> for Poly {
    fn from(constant: i128) -> Self {
        Self::monomial(vec![], constant)
    }
}

impl From<Symbol> for Poly {
    fn from(symbol: Symbol) -> Self {
        Self::monomial(vec![symbol], 1)
    }
}

impl Poly {
    fn monomial(mut factors: Monomial, coefficient: i128) -> Self {
        factors.sort();
        Self((coefficient != 0).then_some((factors, coefficient)).into_iter().collect())
    }

    pub fn terms(&self) -> impl Iterator<Item = (&[Symbol], i128)> {
        self.0.iter().map(|(factors, coefficient)| (&factors[..], *coefficient))
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn as_symbol(&self) -> Option<&Symbol> {
        match Vec::from_iter(self.terms())[..] {
            [([symbol], 1)] => Some(symbol),
            _ => None,
        }
    }

    pub fn symbols(&self) -> BTreeSet<Symbol> {
        self.0.keys().flatten().cloned().collect()
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    /// The largest depth of its symbols.
    pub fn depth(&self) -> usize {
        self.0.keys().flatten().map(Symbol::depth).max().unwrap_or(0)
    }

    /// Whether sums and products of a few such polynomials stay quick to make and far from overflow.
    pub(crate) fn is_small(&self) -> bool {
        let fits = |(factors, k): (&[Symbol], i128)| k.abs() <= 1 << if factors.is_empty() { 64 } else { 40 };
        self.0.len() <= 48 && self.degree() <= 6 && self.terms().all(fits)
    }

    /// The product, unless it is too large to be of use.
    pub fn checked_mul(&self, other: &Self) -> Option<Self> {
        let largest = |poly: &Self| poly.0.values().map(|coefficient| coefficient.abs()).max().unwrap_or(0);
        largest(self).checked_mul(largest(other)).filter(|product| *product < 1 << 100)?;
        Some(self.clone() * other).filter(Self::is_small)
    }

    /// The same value, with a symbol for each product.
    pub fn affine(&self) -> Affine {
        self.terms().fold(0.into(), |sum: Affine, (factors, coefficient)| match factors {
            [] => sum + coefficient,
            [symbol] => sum + Affine::symbol(symbol.clone()) * coefficient,
            _ => sum + Affine::symbol(Symbol::product(factors)) * coefficient,
        })
    }

    /// Puts a polynomial for each symbol.
    pub fn map(&self, value: &mut dyn FnMut(&Symbol) -> Self) -> Self {
        self.terms().fold(Self::default(), |sum, (factors, coefficient)| {
            sum + factors.iter().fold(Self::from(coefficient), |product, factor| product * &value(factor))
        })
    }

    /// The polynomial as a sum of `stride * symbol` over the symbols that vary, and the rest.
    /// `None` if two of them are multiplied.
    pub fn strides(&self, varies: &dyn Fn(&Symbol) -> bool) -> Option<(BTreeMap<Symbol, Self>, Self)> {
        let (mut strides, mut rest) = (BTreeMap::<Symbol, Self>::new(), Self::default());
        for (factors, coefficient) in self.terms() {
            let (varying, fixed): (Monomial, Monomial) = factors.iter().cloned().partition(|symbol| varies(symbol));
            let sum = match &varying[..] {
                [] => &mut rest,
                [symbol] => strides.entry(symbol.clone()).or_default(),
                _ => return None,
            };
            *sum = std::mem::take(sum) + Self::monomial(fixed, coefficient);
        }
        Some((strides, rest))
    }

    /// The polynomial as a sum of `stride * subscript`, where no stride varies and each subscript is affine.
    /// Each stride has a positive leading coefficient. `None` if two varying symbols are multiplied.
    pub fn rows(&self, varies: &dyn Fn(&Symbol) -> bool) -> Option<Vec<(Self, Affine)>> {
        let (strides, rest) = self.strides(varies)?;
        let mut rows = BTreeMap::from([(Self::from(1), rest.affine())]);
        for (symbol, stride) in strides {
            let (factor, stride) = stride.primitive();
            let subscript = rows.entry(stride).or_insert(0.into());
            *subscript = subscript.clone() + Affine::symbol(symbol) * factor;
        }
        Some(rows.into_iter().rev().collect())
    }

    fn leading(&self) -> Option<(&[Symbol], i128)> {
        self.terms().max_by_key(|(factors, _)| (factors.len(), std::cmp::Reverse(*factors)))
    }

    /// A number, and this polynomial divided by it, which has no common factor and leads with a positive coefficient.
    pub fn primitive(&self) -> (i128, Self) {
        let sign = self.leading().map_or(1, |(_, coefficient)| coefficient.signum());
        let factor =
            sign * self.0.values().fold(0, |common, coefficient| optitrust_ast::gcd(common, *coefficient)).max(1);
        (factor, Self(self.0.iter().map(|(factors, coefficient)| (factors.clone(), coefficient / factor)).collect()))
    }

    /// A quotient and a remainder with `self == quotient * divisor + remainder`.
    pub fn divide(&self, divisor: &Self) -> (Self, Self) {
        let (mut quotient, mut remainder) = (Self::default(), self.clone());
        let Some((leading, leading_coefficient)) = divisor.leading() else { return (quotient, remainder) };
        let divide_term = |(factors, coefficient): (&[Symbol], i128)| {
            let mut rest = factors.to_vec();
            for factor in leading {
                rest.remove(rest.iter().position(|other| other == factor)?);
            }
            (coefficient % leading_coefficient == 0).then(|| Self::monomial(rest, coefficient / leading_coefficient))
        };
        while remainder.is_small() {
            let Some(part) = remainder.terms().find_map(divide_term) else { break };
            let Some(product) = part.checked_mul(divisor) else { break };
            (quotient, remainder) = (quotient + part, remainder - product);
        }
        (quotient, remainder)
    }
}

impl Add for Poly {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        for (factors, coefficient) in other.0 {
            let sum = self.0.remove(&factors).unwrap_or(0).strict_add(coefficient);
            if sum != 0 {
                self.0.insert(factors, sum);
            }
        }
        self
    }
}

impl Neg for Poly {
    type Output = Self;

    fn neg(self) -> Self {
        self * &Self::from(-1)
    }
}

impl Sub for Poly {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul<&Self> for Poly {
    type Output = Self;

    fn mul(self, other: &Self) -> Self {
        let pairs = self.terms().flat_map(|left| other.terms().map(move |right| (left, right)));
        pairs.map(|((a, j), (b, k))| Self::monomial([a, b].concat(), j.strict_mul(k))).fold(Self::default(), Self::add)
    }
}

impl fmt::Display for Poly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.affine().fmt(f)
    }
}
