//! What the checker knows of products such as `i * n`, which isl cannot multiply.

use super::Cells;
use crate::{Affine, Condition, Meaning, Poly, Symbol, defined};
use optitrust_isl::{Atom, Constraint};
use std::collections::BTreeSet;

/// The most products by which the facts of one question are multiplied.
const MAX_MULTIPLIERS: usize = 8;

fn product(factors: &[Symbol]) -> Poly {
    factors.iter().fold(1.into(), |product: Poly, factor| product * &factor.clone().into())
}

pub(super) fn polynomial(symbol: &Symbol) -> Poly {
    if let Meaning::Product(factors) = symbol.meaning() { product(factors) } else { symbol.clone().into() }
}

pub(crate) fn as_polynomial(value: &Affine) -> Option<Poly> {
    let sum = value.terms().try_fold(Poly::from(value.constant), |sum, (atom, coefficient)| match atom {
        Atom::Symbol(symbol) => Some(sum + polynomial(symbol).checked_mul(&coefficient.into())?),
        Atom::Floor(..) => None,
    });
    sum.filter(Poly::is_small)
}

/// The polynomial that a constraint keeps from being negative.
fn as_bound(condition: &Condition) -> Option<Poly> {
    let Condition::Holds(Constraint::NonNegative(bound)) = condition else { return None };
    as_polynomial(bound)
}

/// Linear facts about the products among `symbols`: the context's bounds, times each factor that is not negative.
pub(super) fn lemmas(context: &Condition, symbols: impl IntoIterator<Item = Symbol>) -> Condition {
    let symbols = Symbol::sources(symbols.into_iter().chain(context.symbols()));
    let products = symbols.iter().filter(|symbol| matches!(symbol.meaning(), Meaning::Product(_)));
    let value = |symbol: &Symbol| Affine::symbol(symbol.clone());
    let signs = Condition::all(products.clone().filter(|product| product.depth() == 0).map(|product| {
        let factors = || product.inputs().iter().map(value);
        let negative = || factors().map(|factor| factor.below(0));
        let has_two_negative =
            Condition::any(negative().enumerate().map(|(count, one)| one & Condition::any(negative().take(count))));
        let has_two_negative =
            if (has_two_negative.clone() & context).is_impossible() { Condition::FALSE } else { has_two_negative };
        value(product).at_most(0) | Condition::all(factors().map(|factor| factor.above(0))) | has_two_negative
    }));
    let known = defined(signs.clone() & context, []);
    let mut multipliers = BTreeSet::new();
    for factors in products.map(Symbol::inputs) {
        multipliers
            .extend((0..factors.len()).map(|left_out| [&factors[..left_out], &factors[left_out + 1..]].concat()));
        multipliers.extend(factors.iter().map(|factor| vec![factor.clone()]));
    }
    multipliers
        .retain(|factors| factors.iter().all(|factor| !factor.is_index() && known.implies(&value(factor).at_least(0))));
    if multipliers.is_empty() {
        return signs;
    }
    let hull = Condition::all(known.hull().unwrap_or_default().into_iter().flat_map(|constraint| match constraint {
        Constraint::Zero(lin) => vec![lin.at_least(0), lin.at_most(0)],
        other => vec![other.into()],
    }));
    // The ranges of types say nothing of use.
    let is_useful = |bound: &Poly| bound.terms().all(|(_, coefficient)| coefficient.abs() < 1 << 24);
    let bounds: BTreeSet<Poly> =
        context.conjuncts().iter().chain(hull.conjuncts()).filter_map(as_bound).filter(is_useful).collect();
    let multiplied = multipliers.iter().take(MAX_MULTIPLIERS).flat_map(|factors| {
        bounds.iter().filter_map(|bound| Some(bound.checked_mul(&product(factors))?.affine().at_least(0)))
    });
    signs & Condition::all(multiplied)
}

/// The lengths of the rows, innermost first, in which `offset` is affine. With `finest`, they have no constant factor.
pub(super) fn row_lengths(offset: &Poly, finest: bool) -> Vec<Poly> {
    let Some((strides, _)) = offset.strides(&|symbol| symbol.depth() > 0) else { return vec![] };
    let mut strides: Vec<(usize, i128, Poly)> = (strides.values().filter(|stride| stride.degree() > 0))
        .map(|stride| (stride.degree(), if finest { 1 } else { stride.primitive().0.abs() }, stride.primitive().1))
        .collect();
    strides.sort();
    strides.dedup_by_key(|(degree, ..)| *degree);
    let (mut lengths, mut inner) = (vec![], Poly::from(1));
    for (_, factor, stride) in strides {
        let stride = stride * &factor.into();
        let (length, rest) = stride.divide(&inner);
        if rest == Poly::default() {
            lengths.push(length);
            inner = stride;
        }
    }
    lengths
}

/// The subscripts of `offset` in rows of these lengths, innermost first, and whether each is proved to be in its row.
/// Equal subscripts give equal offsets in any case.
pub(super) fn subscripts(offset: &Poly, lengths: &[Poly], context: Option<&Condition>) -> (Vec<Affine>, bool) {
    let (mut found, mut rest, mut is_in_rows) = (vec![], offset.clone(), true);
    for length in lengths {
        let (rows, column) = rest.divide(length);
        let shifted = |spill: i128| (column.clone() - length.clone() * &spill.into()).affine();
        let fits = |spill: &i128| {
            let is_inside = shifted(*spill).between(0, length.affine() - 1);
            context.is_some_and(|context| defined(!is_inside & context, []).is_impossible())
        };
        let spill = [0, -1, 1].into_iter().find(fits);
        is_in_rows &= spill.is_some();
        found.push(shifted(spill.unwrap_or(0)));
        rest = rows + spill.unwrap_or(0).into();
    }
    found.push(rest.affine());
    (found, is_in_rows)
}

impl Cells {
    /// The same cells, with whole rows that follow each other joined into one range. Only `is_free` indices change.
    pub(super) fn joined(&self, position: usize, is_free: &dyn Fn(&Symbol) -> bool) -> Self {
        let Some((strides, _)) = self.offsets.get(position).and_then(|offset| offset.strides(is_free)) else {
            return self.clone();
        };
        let columns = strides.iter().filter(|(_, stride)| stride.as_constant() == Some(1));
        let mut pairs = columns.flat_map(|(column, _)| strides.iter().map(move |(row, stride)| (column, row, stride)));
        let joined = pairs.find_map(|(column, row, stride)| {
            let ((first, length), (top, height)) = (self.range_of(column, is_free)?, self.range_of(row, is_free)?);
            let elsewhere = |(at, offset): (usize, &Poly)| {
                at != position && [column, row].iter().any(|index| offset.symbols().contains(index))
            };
            if row == column || length != *stride || self.offsets.iter().enumerate().any(elsewhere) {
                return None;
            }
            let start = first + top.checked_mul(stride)?;
            let stop = start.clone() + height.checked_mul(stride)?;
            let others = self
                .context
                .conjuncts()
                .iter()
                .filter(|part| !part.symbols().contains(column) && !part.symbols().contains(row));
            let range = Affine::symbol(column.clone()).between(start.affine(), stop.affine() - 1);
            let mut cells = Self { context: Condition::all(others) & range & stride.affine().above(0), ..self.clone() };
            cells.offsets[position] =
                self.offsets[position].map(&mut |symbol| if symbol == row { 0.into() } else { symbol.clone().into() });
            Some(cells.joined(position, is_free))
        });
        joined.unwrap_or_else(|| self.clone())
    }

    /// The first value and the number of values of an index that has two fixed bounds and no other constraint.
    fn range_of(&self, index: &Symbol, is_free: &dyn Fn(&Symbol) -> bool) -> Option<(Poly, Poly)> {
        let is_derived = |symbol: &Symbol| symbol != index && Symbol::sources([symbol.clone()]).contains(index);
        let mut symbols = self.context.symbols().into_iter().chain(self.offsets.iter().flat_map(Poly::symbols));
        if !index.is_index() || symbols.any(|symbol| is_derived(&symbol)) {
            return None;
        }
        let parts = self.context.conjuncts().iter().filter(|part| part.symbols().contains(index));
        let bounds: Vec<Poly> = parts.map(as_bound).collect::<Option<_>>()?;
        let rest = |sign: i128| {
            let mut rests = bounds.iter().map(|bound| bound.clone() - Poly::from(index.clone()) * &sign.into());
            rests.find(|rest| !rest.symbols().iter().any(is_free))
        };
        let (first, last) = (-rest(1)?, rest(-1)?);
        (bounds.len() == 2).then(|| (first.clone(), last - first + 1.into()))
    }
}
