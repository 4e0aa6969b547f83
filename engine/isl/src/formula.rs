//! Presburger formulas.

use crate::{Lin, Sym};
use std::{
    collections::BTreeSet,
    fmt,
    ops::{BitAnd, BitOr, Not},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constraint<S> {
    NonNegative(Lin<S>),
    Zero(Lin<S>),
}

impl<S> Constraint<S> {
    pub fn lin(&self) -> &Lin<S> {
        let (Self::NonNegative(lin) | Self::Zero(lin)) = self;
        lin
    }
}

/// Combine formulas with `&`, `|` and `!`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula<S> {
    Holds(Constraint<S>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Exists(Vec<S>, Box<Self>),
    /// No values of the symbols satisfy the formula.
    Never(Vec<S>, Box<Self>),
}

impl<S: Sym> Lin<S> {
    pub fn at_least(&self, other: impl Into<Self>) -> Formula<S> {
        Constraint::NonNegative(self.clone() - other).into()
    }

    pub fn at_most(&self, other: impl Into<Self>) -> Formula<S> {
        other.into().at_least(self)
    }

    pub fn above(&self, other: impl Into<Self>) -> Formula<S> {
        self.at_least(other.into() + 1)
    }

    pub fn below(&self, other: impl Into<Self>) -> Formula<S> {
        self.at_most(other.into() - 1)
    }

    pub fn equals(&self, other: impl Into<Self>) -> Formula<S> {
        Constraint::Zero(self.clone() - other).into()
    }

    /// Both ends are included.
    pub fn between(&self, low: impl Into<Self>, high: impl Into<Self>) -> Formula<S> {
        self.at_least(low) & self.at_most(high)
    }
}

impl<S: Sym> From<Constraint<S>> for Formula<S> {
    fn from(constraint: Constraint<S>) -> Self {
        match (&constraint, constraint.lin().as_constant()) {
            (Constraint::NonNegative(_), Some(value)) => Self::truth(value >= 0),
            (Constraint::Zero(_), Some(value)) => Self::truth(value == 0),
            _ => Self::Holds(constraint),
        }
    }
}

impl<S: Sym> Formula<S> {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn truth(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    pub fn all(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let mut flat = vec![];
        for part in parts {
            match part.into() {
                Self::All(inner) => flat.extend(inner),
                Self::Any(none) if none.is_empty() => return Self::FALSE,
                other => flat.push(other),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::All(flat) }
    }

    pub fn any(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let mut flat = vec![];
        for part in parts {
            match part.into() {
                Self::Any(inner) => flat.extend(inner),
                Self::All(none) if none.is_empty() => return Self::TRUE,
                other => flat.push(other),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Any(flat) }
    }

    /// Some values of the symbols for which `hide` answers true satisfy this formula.
    pub fn hiding(self, hide: impl Fn(&S) -> bool) -> Self {
        let hidden: Vec<S> = self.symbols().into_iter().filter(hide).collect();
        if hidden.is_empty() { self } else { Self::Exists(hidden, Box::new(self)) }
    }

    /// The formulas that must all hold.
    pub fn conjuncts(&self) -> &[Self] {
        if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The free symbols.
    pub fn symbols(&self) -> BTreeSet<S> {
        let mut found = BTreeSet::new();
        self.add_symbols(&mut found);
        found
    }

    fn add_symbols(&self, found: &mut BTreeSet<S>) {
        match self {
            Self::Holds(constraint) => constraint.lin().add_symbols(found),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.add_symbols(found)),
            Self::Exists(bound, body) | Self::Never(bound, body) => {
                found.extend(body.symbols().into_iter().filter(|symbol| !bound.contains(symbol)));
            }
        }
    }

    /// Puts an expression for each free symbol. The expressions must not mention a symbol that is bound inside.
    pub fn map(&self, value: &dyn Fn(&S) -> Lin<S>) -> Self {
        let under = |bound: &[S], body: &Self| {
            Box::new(
                body.map(&|symbol| if bound.contains(symbol) { Lin::symbol(symbol.clone()) } else { value(symbol) }),
            )
        };
        match self {
            Self::Holds(Constraint::NonNegative(lin)) => lin.map(value).at_least(0),
            Self::Holds(Constraint::Zero(lin)) => lin.map(value).equals(0),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.map(value))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.map(value))),
            Self::Exists(bound, body) => Self::Exists(bound.clone(), under(bound, body)),
            Self::Never(bound, body) => Self::Never(bound.clone(), under(bound, body)),
        }
    }

    pub fn substitute(&self, symbol: &S, value: &Lin<S>) -> Self {
        self.map(&|other| if other == symbol { value.clone() } else { Lin::symbol(other.clone()) })
    }
}

impl<S: Sym> From<&Self> for Formula<S> {
    fn from(other: &Self) -> Self {
        other.clone()
    }
}

impl<S: Sym, R: Into<Self>> BitAnd<R> for Formula<S> {
    type Output = Self;

    fn bitand(self, other: R) -> Self {
        Self::all([self, other.into()])
    }
}

impl<S: Sym, R: Into<Self>> BitOr<R> for Formula<S> {
    type Output = Self;

    fn bitor(self, other: R) -> Self {
        Self::any([self, other.into()])
    }
}

impl<S: Sym> Not for Formula<S> {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Holds(Constraint::NonNegative(lin)) => lin.below(0),
            Self::Holds(Constraint::Zero(lin)) => lin.below(0) | lin.above(0),
            Self::All(parts) => Self::any(parts.into_iter().map(Self::not)),
            Self::Any(parts) => Self::all(parts.into_iter().map(Self::not)),
            Self::Exists(bound, body) => Self::Never(bound, body),
            Self::Never(bound, body) => Self::Exists(bound, body),
        }
    }
}

impl<S: Sym> Constraint<S> {
    /// The constraint as `left >= right` or `left == right`, with positive coefficients only.
    pub fn sides(&self) -> (Lin<S>, Lin<S>) {
        let lin = self.lin();
        let positive = lin.terms().filter(|(_, coefficient)| *coefficient > 0);
        let left = positive.fold(Lin::from(lin.constant.max(0)), |sum, (atom, k)| sum + Lin::atom(atom.clone()) * k);
        (left.clone(), left - lin)
    }
}

impl<S: Sym + fmt::Display> fmt::Display for Formula<S> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |symbols: &[S]| symbols.iter().map(S::to_string).collect::<Vec<_>>().join(", ");
        let join = |parts: &[Self], word: &str| {
            let spell = |part: &Self| if let Self::Holds(_) = part { part.to_string() } else { format!("({part})") };
            parts.iter().map(spell).collect::<Vec<_>>().join(word)
        };
        match self {
            Self::Holds(constraint) => {
                let (left, right) = constraint.sides();
                write!(f, "{left} {} {right}", if let Constraint::Zero(_) = constraint { "==" } else { ">=" })
            }
            Self::All(parts) if parts.is_empty() => write!(f, "true"),
            Self::Any(parts) if parts.is_empty() => write!(f, "false"),
            Self::All(parts) => write!(f, "{}", join(parts, " and ")),
            Self::Any(parts) => write!(f, "{}", join(parts, " or ")),
            Self::Exists(bound, body) => write!(f, "for some {}: {body}", list(bound)),
            Self::Never(bound, body) => write!(f, "for no {}: {body}", list(bound)),
        }
    }
}
