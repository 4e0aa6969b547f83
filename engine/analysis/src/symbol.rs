//! The unknown integers that formulas speak of.

use crate::{Affine, Condition, Location, Poly};
use optitrust_ast::{BinOp, IntType, Term, Type, Var};
use std::{cmp::Ordering, collections::BTreeSet, fmt, sync::Arc};

/// What a symbol stands for. Two symbols with one meaning and depth are the same value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// A loop's index. In a loop that is no plain count, the number of the iteration.
    Index(Var),
    /// The value of a variable that the region does not assign.
    Var(Var),
    /// What a cell holds, which the region does not change.
    Load(Location),
    /// The rows of the table of pointers that starts here: see [`crate::Base::table`].
    Rows(Location),
    /// A product of two or more symbols.
    Product(Vec<Symbol>),
    /// A value converted to a type, given by its smallest and largest values, that may not hold it.
    Wrapped(Poly, i128, i128),
    /// A division, remainder, mask, minimum or maximum.
    Op(BinOp, Poly, Poly),
    /// `condition ? yes : no`.
    Select(Condition, Poly, Poly),
    /// A value of which nothing is known. The number is unique in its region only.
    Unknown(usize),
    /// A symbol that a question makes up for its own use.
    Named(&'static str, usize),
}

struct Info {
    meaning: Meaning,
    depth: usize,
    ty: Type,
    term: Option<Term>,
    inputs: Vec<Symbol>,
}

#[derive(Clone)]
pub struct Symbol {
    info: Arc<Info>,
    /// Tells apart the values in the two instances that a dependence relates.
    is_second: bool,
}

impl Symbol {
    /// `depth` is raised to that of the inputs. `term` must give the value wherever its variables are in scope.
    pub(crate) fn new(meaning: Meaning, depth: usize, ty: &Type, term: Option<Term>, inputs: Vec<Self>) -> Self {
        let depth = inputs.iter().map(Self::depth).fold(depth, usize::max);
        // C that repeats an unknown value, such as a call's, would not give the same one.
        let term = term.filter(|_| matches!(meaning, Meaning::Var(_)) || inputs.iter().all(Self::has_term));
        Self { info: Arc::new(Info { meaning, depth, ty: ty.clone(), term, inputs }), is_second: false }
    }

    /// The value of a variable that is assigned neither in the region nor in the loops between.
    pub fn variable(var: &Var, depth: usize) -> Self {
        Self::new(Meaning::Var(var.clone()), depth, var.ty(), Some(Term::read(var)), vec![])
    }

    /// The value of a parameter or global that the function never changes.
    pub fn size(var: &Var) -> Self {
        if var.is_automatic() {
            return Self::variable(var, 0);
        }
        let location = Location::whole(crate::Base::Object { var: var.clone(), depth: 0 });
        Self::new(Meaning::Load(location), 0, var.ty(), Some(Term::read(var)), vec![])
    }

    /// The index of a loop; `depth` counts that loop too, and is 0 for a loop around the region.
    pub fn index(var: &Var, depth: usize) -> Self {
        Self::new(Meaning::Index(var.clone()), depth, var.ty(), Some(Term::read(var)), vec![])
    }

    pub fn named(name: &'static str, number: usize) -> Self {
        Self::new(Meaning::Named(name, number), 0, &Type::void(), None, vec![])
    }

    /// What decides the number of the thread that runs an iteration of the loop at `depth`.
    pub(crate) fn thread(depth: usize) -> Self {
        Self::new(Meaning::Unknown(usize::MAX), depth, &IntType::UNSIGNED.into(), None, vec![])
    }

    /// Whether this is the number of the thread that runs an iteration of the loop at `depth`.
    pub fn is_thread_number(&self, depth: usize) -> bool {
        matches!(self.meaning(), Meaning::Op(BinOp::Rem, thread, _) if thread.as_symbol() == Some(&Self::thread(depth)))
    }

    pub(crate) fn product(factors: &[Self]) -> Self {
        Self::new(Meaning::Product(factors.to_vec()), 0, &Type::void(), None, factors.to_vec())
    }

    /// A minimum, maximum, division or remainder that new code computes.
    pub fn operation(op: BinOp, left: Poly, right: Poly) -> Self {
        let inputs = Vec::from_iter(&left.symbols() | &right.symbols());
        Self::new(Meaning::Op(op, left, right), 0, &Type::long(), None, inputs)
    }

    pub fn meaning(&self) -> &Meaning {
        &self.info.meaning
    }

    /// How many of the region's loops, from the outermost, fix the value. 0 is a constant of the region.
    pub fn depth(&self) -> usize {
        self.info.depth
    }

    pub fn ty(&self) -> &Type {
        &self.info.ty
    }

    /// The symbols that this one is computed from.
    pub fn inputs(&self) -> &[Self] {
        &self.info.inputs
    }

    pub(crate) fn is_second(&self) -> bool {
        self.is_second
    }

    pub fn is_index(&self) -> bool {
        matches!(self.meaning(), Meaning::Index(_))
    }

    /// C for the value, valid where its variables are in scope. It may trap where the source did not compute it.
    /// A product is computed in `wide`.
    pub fn term(&self, wide: &Type) -> Option<Term> {
        let Meaning::Product(factors) = self.meaning() else { return self.info.term.as_ref().map(Term::duplicate) };
        let mut factors = factors.iter().map(|factor| factor.term(wide));
        let first = factors.next()??.converted(wide);
        factors.try_fold(first, |product, factor| Some(Term::binary(BinOp::Mul, product, factor?)))
    }

    pub fn has_term(&self) -> bool {
        match self.meaning() {
            Meaning::Product(factors) => factors.iter().all(Self::has_term),
            _ => self.info.term.is_some(),
        }
    }

    /// Whether a guard before the region and the loops around it could compute the value.
    pub fn is_parameter(&self) -> bool {
        self.depth() == 0 && self.has_term() && !Self::sources([self.clone()]).iter().any(Self::is_index)
    }

    /// This value in a second instance that has the same iteration of the first `shared` loops.
    pub fn in_second(&self, shared: usize) -> Self {
        Self { info: self.info.clone(), is_second: self.is_second || self.depth() > shared }
    }

    /// These symbols and all that they are computed from.
    pub fn sources(symbols: impl IntoIterator<Item = Self>) -> BTreeSet<Self> {
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from_iter(symbols));
        while let Some(symbol) = pending.pop() {
            if seen.insert(symbol.clone()) {
                pending.extend_from_slice(symbol.inputs());
            }
        }
        seen
    }

    /// Whether conditions know the value from the indices and the symbols that `shared` loops fix. Of others, such as
    /// `i / n` or `i * j`, they know only bounds, so a set that they describe may have too many points.
    pub fn is_exact(&self, shared: usize) -> bool {
        let is_function = match self.meaning() {
            _ if self.depth() <= shared => return true,
            Meaning::Index(_) | Meaning::Select(..) | Meaning::Op(BinOp::Min | BinOp::Max, ..) => true,
            Meaning::Op(BinOp::Div | BinOp::Rem | BinOp::FloorDiv, _, divisor) => divisor.as_constant() > Some(0),
            Meaning::Op(BinOp::BitAnd, _, mask) => {
                mask.as_constant().is_some_and(|mask| mask >= 0 && (mask + 1).count_ones() == 1)
            }
            _ => false,
        };
        is_function && self.inputs().iter().all(|input| input.is_exact(shared))
    }

    /// What the meaning and the type say about the value.
    fn definition(&self) -> Condition {
        let value = Affine::symbol(self.clone());
        let in_type = self.ty().as_int().map_or(Condition::TRUE, |int: IntType| match int.bits {
            128 => Condition::TRUE,
            _ => value.between(int.min(), int.max()),
        });
        match self.meaning() {
            Meaning::Index(_) | Meaning::Product(_) | Meaning::Named(..) | Meaning::Rows(_) => Condition::TRUE,
            Meaning::Wrapped(exact, low, high) if self.depth() == 0 && exact.degree() == 1 => {
                in_type & (value.equals(exact.affine()) | !exact.affine().between(*low, *high))
            }
            Meaning::Var(_) | Meaning::Load(_) | Meaning::Unknown(_) | Meaning::Wrapped(..) => in_type,
            Meaning::Op(op, left, right) => operation(*op, &value, &left.affine(), &right.affine()),
            Meaning::Select(test, yes, no) => {
                (value.equals(yes.affine()) & test) | (value.equals(no.affine()) & !test.clone())
            }
        }
    }
}

fn operation(op: BinOp, value: &Affine, left: &Affine, right: &Affine) -> Condition {
    let by_sign = |rule: &dyn Fn(&Affine) -> Affine| {
        (left.at_least(0) & value.equals(rule(left))) | (left.below(0) & value.equals(-rule(&-left.clone())))
    };
    match (op, right.as_constant()) {
        (BinOp::Div, Some(divisor @ 1..)) => by_sign(&|dividend| dividend.floor_div(divisor)),
        (BinOp::Rem, Some(divisor @ 1..)) => by_sign(&|dividend| dividend.modulo(divisor)),
        (BinOp::FloorDiv, Some(divisor @ 1..)) => value.equals(left.floor_div(divisor)),
        (BinOp::BitAnd, Some(mask @ 0..)) if (mask + 1).count_ones() == 1 => value.equals(left.modulo(mask + 1)),
        (BinOp::BitAnd, Some(mask @ 0..)) => value.between(0, mask),
        (BinOp::Rem, None) => left.below(0) | right.at_most(0) | (value.at_least(0) & value.below(right)),
        (BinOp::Div, None) => left.below(0) | right.at_most(0) | value.between(0, left),
        (BinOp::Min, _) => (left.at_most(right) & value.equals(left)) | (left.above(right) & value.equals(right)),
        (BinOp::Max, _) => (left.at_least(right) & value.equals(left)) | (left.below(right) & value.equals(right)),
        _ => Condition::TRUE,
    }
}

/// `condition`, and what is known of its symbols and of `others`. Apply it before hiding or renaming symbols.
pub fn defined(condition: Condition, others: impl IntoIterator<Item = Symbol>) -> Condition {
    let mut pending = Vec::from_iter(condition.symbols().into_iter().chain(others));
    let (mut seen, mut parts) = (BTreeSet::new(), condition.conjuncts().to_vec());
    while let Some(symbol) = pending.pop() {
        if !symbol.is_second && seen.insert(symbol.clone()) {
            let definition = symbol.definition();
            pending.extend(definition.symbols());
            parts.extend_from_slice(definition.conjuncts());
        }
    }
    parts.sort();
    parts.dedup();
    Condition::all(parts)
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_info = || match Arc::ptr_eq(&self.info, &other.info) {
            true => Ordering::Equal,
            false => (other.depth(), self.meaning()).cmp(&(self.depth(), other.meaning())),
        };
        self.is_second.cmp(&other.is_second).then_with(by_info)
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Symbol {}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.meaning() {
            Meaning::Index(var) | Meaning::Var(var) => write!(f, "{var}"),
            Meaning::Load(location) => write!(f, "{location}"),
            Meaning::Rows(table) => write!(f, "{}", Location::whole(table.base.clone())),
            Meaning::Product(factors) => {
                write!(f, "{}", factors.iter().map(Self::to_string).collect::<Vec<_>>().join(" * "))
            }
            Meaning::Wrapped(value, ..) => write!(f, "wrap({value})"),
            Meaning::Op(op @ (BinOp::Min | BinOp::Max | BinOp::FloorDiv), a, b) => {
                write!(f, "{}({a}, {b})", op.symbol())
            }
            Meaning::Op(op, left, right) => write!(f, "(({left}) {} ({right}))", op.symbol()),
            Meaning::Select(test, yes, no) => write!(f, "({test} ? {yes} : {no})"),
            Meaning::Unknown(_) => write!(f, "?"),
            Meaning::Named(name, number) => write!(f, "{name}{number}"),
        }?;
        if self.is_second { write!(f, "'") } else { Ok(()) }
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
