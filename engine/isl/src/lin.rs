//! Affine expressions with divisions that round down.

use crate::Sym;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::{Add, Mul, Neg, Sub},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom<S> {
    Symbol(S),
    /// The quotient by a positive number, rounded down.
    Floor(Box<Lin<S>>, i128),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lin<S> {
    /// No coefficient is zero.
    terms: BTreeMap<Atom<S>, i128>,
    pub constant: i128,
}

impl<S> From<i128> for Lin<S> {
    fn from(constant: i128) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }
}

impl<S: Sym> Lin<S> {
    pub fn symbol(symbol: S) -> Self {
        Self::atom(Atom::Symbol(symbol))
    }

    pub fn atom(atom: Atom<S>) -> Self {
        Self { terms: BTreeMap::from([(atom, 1)]), constant: 0 }
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Atom<S>, i128)> {
        self.terms.iter().map(|(atom, coefficient)| (atom, *coefficient))
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The coefficient of `symbol` outside divisions.
    pub fn coefficient(&self, symbol: &S) -> i128 {
        self.terms.get(&Atom::Symbol(symbol.clone())).copied().unwrap_or(0)
    }

    /// This expression without its term in `symbol`.
    pub fn without(&self, symbol: &S) -> Self {
        let mut rest = self.clone();
        rest.terms.remove(&Atom::Symbol(symbol.clone()));
        rest
    }

    /// The quotient by a positive number, rounded down.
    pub fn floor_div(&self, divisor: i128) -> Self {
        if self.terms.values().all(|coefficient| coefficient % divisor == 0) {
            let terms = self.terms().map(|(atom, coefficient)| (atom.clone(), coefficient / divisor)).collect();
            return Self { terms, constant: self.constant.div_euclid(divisor) };
        }
        Self::atom(Atom::Floor(Box::new(self.clone()), divisor))
    }

    pub fn ceil_div(&self, divisor: i128) -> Self {
        (self.clone() + (divisor - 1)).floor_div(divisor)
    }

    /// The remainder by a positive number, which is never negative.
    pub fn modulo(&self, divisor: i128) -> Self {
        self.clone() - self.floor_div(divisor) * divisor
    }

    pub fn symbols(&self) -> BTreeSet<S> {
        let mut found = BTreeSet::new();
        self.add_symbols(&mut found);
        found
    }

    pub(crate) fn add_symbols(&self, found: &mut BTreeSet<S>) {
        for atom in self.terms.keys() {
            match atom {
                Atom::Symbol(symbol) if found.contains(symbol) => {}
                Atom::Symbol(symbol) => drop(found.insert(symbol.clone())),
                Atom::Floor(dividend, _) => dividend.add_symbols(found),
            }
        }
    }

    pub fn mentions(&self, symbol: &S) -> bool {
        self.terms.keys().any(|atom| match atom {
            Atom::Symbol(other) => other == symbol,
            Atom::Floor(dividend, _) => dividend.mentions(symbol),
        })
    }

    /// Puts an expression for each symbol.
    pub fn map<T: Sym>(&self, value: &dyn Fn(&S) -> Lin<T>) -> Lin<T> {
        self.terms().fold(self.constant.into(), |sum: Lin<T>, (atom, coefficient)| {
            let term = match atom {
                Atom::Symbol(symbol) => value(symbol),
                Atom::Floor(dividend, divisor) => dividend.map(value).floor_div(*divisor),
            };
            sum + term * coefficient
        })
    }

    pub fn substitute(&self, symbol: &S, value: &Self) -> Self {
        self.map(&|other| if other == symbol { value.clone() } else { Self::symbol(other.clone()) })
    }
}

impl<S: Sym, R: Into<Self>> Add<R> for Lin<S> {
    type Output = Self;

    fn add(mut self, other: R) -> Self {
        let other = other.into();
        for (atom, coefficient) in other.terms {
            let sum = self.terms.remove(&atom).unwrap_or(0).strict_add(coefficient);
            if sum != 0 {
                self.terms.insert(atom, sum);
            }
        }
        self.constant = self.constant.strict_add(other.constant);
        self
    }
}

impl<S: Sym, R: Into<Self>> Sub<R> for Lin<S> {
    type Output = Self;

    fn sub(self, other: R) -> Self {
        self.add(-other.into())
    }
}

impl<S: Sym> From<&Self> for Lin<S> {
    fn from(other: &Self) -> Self {
        other.clone()
    }
}

impl<S: Sym> Mul<i128> for Lin<S> {
    type Output = Self;

    fn mul(mut self, factor: i128) -> Self {
        self.terms.retain(|_, coefficient| {
            *coefficient = coefficient.strict_mul(factor);
            factor != 0
        });
        self.constant = self.constant.strict_mul(factor);
        self
    }
}

impl<S: Sym> Neg for Lin<S> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl<S: Sym + fmt::Display> fmt::Display for Lin<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell = |(atom, coefficient): (&Atom<S>, i128)| {
            let atom = match atom {
                Atom::Symbol(symbol) => symbol.to_string(),
                Atom::Floor(dividend, divisor) => format!("floor(({dividend}) / {divisor})"),
            };
            (coefficient < 0, if coefficient.abs() == 1 { atom } else { format!("{} * {atom}", coefficient.abs()) })
        };
        let mut parts: Vec<_> = self.terms().map(spell).collect();
        parts.sort_by_key(|(negative, _)| *negative);
        if self.constant != 0 || parts.is_empty() {
            parts.push((self.constant < 0, self.constant.abs().to_string()));
        }
        parts.iter().enumerate().try_for_each(|(position, (negative, text))| match (position, negative) {
            (0, false) => write!(f, "{text}"),
            (0, true) => write!(f, "-{text}"),
            (_, false) => write!(f, " + {text}"),
            (_, true) => write!(f, " - {text}"),
        })
    }
}
