//! When two accesses to one base touch the same cell. This recovers the rows of `a[i * n + j]`.

use crate::{Access, Affine, Condition, Level, Location, Meaning, Pair, Poly, Proof, Selector, Symbol};
use optitrust_ast::{BinOp, gcd};

/// How many rows apart the parts within a row may be, as in `a[i * n + j]` against `a[i * n + n - 1 - j]`.
const MAX_SPILL: i128 = 3;
/// A smaller constant stride is taken for interleaving, and not for a row that a guard should test.
const SHORTEST_CONSTANT_ROW: i128 = 8;

pub(crate) struct Overlap<'a> {
    pub pair: &'a Pair<'a>,
    /// Both instances exist.
    pub domain: &'a Condition,
    pub proof: Proof,
    /// Whether a guard may test the length of a row that is a constant.
    pub splits_constants: bool,
}

impl Overlap<'_> {
    /// A condition that holds whenever the locations overlap, given the proof's assumptions.
    pub fn condition(&mut self) -> Condition {
        let (first, second): (&Access, &Access) = (self.pair.first, self.pair.second);
        let mut equal = vec![];
        for selectors in first.location.path.iter().zip(&second.location.path) {
            match selectors {
                // The anonymous members of a union all have one name.
                (Selector::Field { name: a, shares }, Selector::Field { name: b, .. })
                    if a == b && !(*shares && a.is_empty()) => {}
                (Selector::Field { shares: true, .. }, Selector::Field { shares: true, .. }) => break,
                (Selector::Field { .. }, Selector::Field { .. }) => return Condition::FALSE,
                (Selector::Cell { subscripts: Some(a), .. }, Selector::Cell { subscripts: Some(b), .. })
                    if a.len() == b.len() =>
                {
                    equal.extend(a.iter().zip(b));
                }
                (Selector::Cell { offset: a, .. }, Selector::Cell { offset: b, .. }) => equal.push((a, b)),
                _ => break,
            }
        }
        let differences =
            equal.into_iter().map(|(a, b)| a.clone() - b.map(&mut |symbol| self.pair.second_symbol(symbol).into()));
        let differences: Vec<Poly> = differences.collect();
        Condition::all(differences.iter().map(|difference| self.is_zero(difference)))
    }

    fn is_zero(&mut self, difference: &Poly) -> Condition {
        let varies = |symbol: &Symbol| symbol.depth() > self.pair.shared;
        let Some((strides, _)) = difference.strides(&varies) else { return Condition::TRUE };
        let symbolic = strides.values().filter(|stride| stride.degree() > 0).map(|stride| stride.primitive().1);
        // With no symbolic stride left, a product of fixed symbols may still be a row that both instances are beside.
        let beside = difference.terms().filter(|(factors, _)| factors.len() > 1).flat_map(|(factors, _)| factors);
        let Some(stride) = symbolic.min_by_key(Poly::degree) else {
            let exact = difference.affine().equals(0);
            let by_rows = beside
                .filter(|factor| !factor.is_index())
                .find_map(|row| self.by_rows(difference, &row.clone().into()));
            return exact & by_rows.unwrap_or(Condition::TRUE) & self.constant_rows(difference, strides.values());
        };
        if let Some(same) = strides.values().find_map(|slice| self.by_slices(difference, &slice.primitive().1)) {
            return same;
        }
        // A row may be many times as long as its symbols, as in `a[t * (8 * n) + i]`.
        let whole = strides.values().find(|whole| whole.primitive().0 > MAX_SPILL && whole.primitive().1 == stride);
        self.by_rows(difference, &stride).or_else(|| self.by_rows(difference, whole?)).unwrap_or(Condition::TRUE)
    }

    /// A row of `width` cells holds `count` slices of `width / count`, as in `a[t * width + h * slice + i]`.
    fn by_slices(&mut self, difference: &Poly, slice: &Poly) -> Option<Condition> {
        let Meaning::Op(BinOp::Div, width, count) = slice.as_symbol()?.meaning() else { return None };
        let (rows, within) = width.as_symbol().map(|_| difference.divide(width))?;
        let (slices, columns) = within.divide(slice);
        (rows != Poly::default() && slices.degree() <= 1 && columns.degree() <= 1).then_some(())?;
        let mut own = Overlap { proof: Proof::detached(), ..*self };
        let fits = |(part, length): (&Poly, &Poly)| own.spill(&part.affine(), &length.affine()) == Some(1);
        [(&columns, slice), (&slices, count)].into_iter().all(fits).then_some(())?;
        self.proof.assume(own.proof.assumptions());
        Some(self.is_zero(&rows) & slices.affine().equals(0) & columns.affine().equals(0))
    }

    /// With `difference == rows * stride + columns`, and `columns` known to be short, few values of `rows` give zero.
    fn by_rows(&mut self, difference: &Poly, stride: &Poly) -> Option<Condition> {
        let (rows, columns) = difference.divide(stride);
        let (column_strides, _) = columns.strides(&|symbol| symbol.depth() > self.pair.shared)?;
        if column_strides.values().any(|stride| stride.degree() > 0) || rows == Poly::default() {
            return None;
        }
        let (columns, stride) = (columns.affine(), stride.affine());
        let spill = self.spill(&columns, &stride)?;
        let cases = (1 - spill..spill).map(|count| {
            let same_column = (columns.clone() + stride.clone() * count).equals(0);
            self.is_zero(&(rows.clone() - count.into())) & same_column
        });
        Some(Condition::any(cases.collect::<Vec<_>>()))
    }

    /// A number of strides that `columns` is proved or assumed to stay within, on either side of zero.
    fn spill(&mut self, columns: &Affine, stride: &Affine) -> Option<i128> {
        let too_far = |spill: i128| {
            let reach = stride.clone() * spill;
            (columns.at_least(&reach) | columns.at_most(-reach)) & self.domain
        };
        let proved = (1..=MAX_SPILL).find(|spill| too_far(*spill).is_impossible());
        let busy = || Level::busy(&self.pair.first.domain, &self.pair.first.loops);
        proved.or_else(|| (1..=MAX_SPILL).find(|spill| self.proof.rule_out(too_far(*spill), busy)))
    }

    /// Assumes, where it can, that the parts with smaller strides stay within each constant stride.
    fn constant_rows<'p>(&mut self, difference: &Poly, strides: impl Iterator<Item = &'p Poly>) -> Condition {
        let mut rows: Vec<i128> = strides.filter_map(Poly::as_constant).map(i128::abs).collect();
        rows.retain(|row| self.splits_constants && *row >= SHORTEST_CONSTANT_ROW);
        rows.dedup();
        let difference = difference.affine();
        Condition::all(
            rows.into_iter()
                .filter_map(|row| {
                    let nearest = (difference.constant + row / 2).div_euclid(row) * row;
                    let whole_rows = difference.terms().filter(|(_, coefficient)| coefficient % row == 0);
                    let whole_rows =
                        whole_rows.fold(Affine::from(nearest), |sum, (atom, k)| sum + Affine::atom(atom.clone()) * k);
                    let columns = difference.clone() - whole_rows;
                    let too_far = !columns.between(1 - row, row - 1) & self.domain;
                    let busy = || Level::busy(&self.pair.first.domain, &self.pair.first.loops);
                    self.proof.rule_out(too_far, busy).then(|| columns.equals(0))
                })
                .collect::<Vec<_>>(),
        )
    }
}

impl Location {
    /// Whether the cells of one array differ whatever the symbols are, as `a[3 * i]` and `a[3 * j + 1]` do.
    pub fn interleaves_with(&self, other: &Self) -> bool {
        let (Some(a), Some(b)) = (self.offset(), other.offset()) else { return false };
        let period =
            a.terms().chain(b.terms()).filter(|term| !term.0.is_empty()).fold(0, |period, term| gcd(period, term.1));
        let residue =
            |offset: &Poly| offset.terms().find(|term| term.0.is_empty()).map_or(0, |term| term.1.rem_euclid(period));
        period > 1 && residue(a) != residue(b)
    }
}
