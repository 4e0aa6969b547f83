//! The box round the cells that some code touches in one array.

use crate::{
    Affine, Base, Condition, Meaning, Poly, Symbol, bounds_of,
    contracts::{
        Cells, as_polynomial,
        cells::Hop,
        inclusion::{Other, is_within},
        journal::{Action, Entry, Event},
        products::{row_lengths, subscripts},
    },
    defined,
};
use optitrust_ast::{BinOp, Kind, Term, Type, Var};
use std::collections::BTreeSet;

/// A bound with a larger number than this comes from the range of a type.
const LARGEST: i128 = (1 << 30) + 1;

/// How many bounds are tried for one subscript.
const MOST_SLOPES: usize = 12;

/// The accesses to one array, structure or variable.
pub(super) struct Touches<'a> {
    all: Vec<(&'a Entry, &'a Cells, Action)>,
    /// How many hops lead to a whole cell of it.
    length: usize,
}

impl<'a> Touches<'a> {
    /// In the order of their first accesses.
    pub fn grouped(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Self> {
        let mut groups: Vec<Self> = vec![];
        for entry in entries.into_iter().filter(|entry| *entry.context != Condition::FALSE) {
            let Event::Touch { cells, action, .. } = &entry.event else { continue };
            let block = cells.blocks().hops.len();
            let length = block + usize::from(cells.hops.get(block) == Some(&Hop::Cell));
            let is_same = |group: &&mut Self| group.root() == &cells.root && group.hops() == &cells.hops[..length];
            match groups.iter_mut().find(is_same) {
                _ if *action == Action::Free => {}
                Some(group) => group.all.push((entry, cells, *action)),
                None => groups.push(Self { all: vec![(entry, cells, *action)], length }),
            }
        }
        groups
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.all.iter().map(|(entry, ..)| *entry)
    }

    pub fn root(&self) -> &Base {
        &self.all[0].1.root
    }

    pub fn hops(&self) -> &[Hop] {
        &self.all[0].1.hops[..self.length]
    }

    pub fn is_direct(&self) -> bool {
        self.all[0].1.is_direct()
    }

    /// Whether the accesses are to these blocks, whatever the subscripts on the way.
    pub fn is_in(&self, blocks: &Cells) -> bool {
        blocks.may_hold(self.all[0].1)
    }

    pub fn needs_writing(&self) -> bool {
        self.all.iter().any(|(.., action)| action.needs_writing())
    }

    /// Whether an iteration of `depth` loops reads nothing, and surely writes all these cells.
    pub fn only_fills(&self, cells: &Cells, depth: usize) -> bool {
        let sure = self.all.iter().filter(|(entry, ..)| entry.is_reached());
        self.all.iter().all(|(.., action)| *action == Action::Write)
            && is_within(cells, &Vec::from_iter(sure.map(|(_, own, _)| Other::new((*own).clone(), depth))))
    }
}

/// The values of one subscript: from the largest of `starts`, up to but not including the least of `stops`.
pub(super) struct Interval {
    pub starts: Vec<Poly>,
    pub stops: Vec<Poly>,
}

impl Interval {
    pub fn only_value(&self) -> Option<&Poly> {
        self.starts.iter().find(|start| self.stops.contains(&((*start).clone() + 1.into())))
    }

    /// The number of values, if they start at 0.
    pub fn length(&self) -> Option<&Poly> {
        if self.starts == [Poly::default()] && self.stops.len() == 1 { self.stops.first() } else { None }
    }
}

/// A box in a row-major matrix.
pub(super) struct Matrix {
    /// Outermost first.
    pub intervals: Vec<Interval>,
    /// The lengths of all the dimensions but the first, outermost first.
    pub rows: Vec<Poly>,
    /// Its type has those dimensions, so that each has its own brackets.
    pub is_declared: bool,
}

pub(super) struct Footprint {
    pub root: Base,
    pub hops: Vec<Hop>,
    /// One for each [`Hop::Cell`].
    pub matrices: Vec<Matrix>,
    depth: usize,
}

impl Footprint {
    /// What one iteration of `depth` loops touches, where `context` holds. Rows are those of `shapes`, if one has any.
    pub fn of(touches: &Touches, depth: usize, context: &Condition, shapes: &[&Cells]) -> Option<Self> {
        let mut sets = Vec::from_iter(touches.all.iter().map(|(_, cells, _)| cells.up_to(touches.length)));
        sets.sort();
        sets.dedup();
        Self::around(&sets, depth, context, shapes)
    }

    /// All the sets have one root and the same hops.
    pub fn around(sets: &[Cells], depth: usize, context: &Condition, shapes: &[&Cells]) -> Option<Self> {
        let Cells { root, hops, .. } = sets.first()?.clone();
        let shape = shapes.iter().find(|shape| shape.root == root && shape.hops == hops);
        let mut matrices = vec![];
        for (position, declared) in declared_rows(&root, &hops).into_iter().enumerate() {
            let declared = declared?;
            let listed = shape.map(|shape| listed_rows(&shape.offsets[position])).filter(|rows| !rows.is_empty());
            let is_declared = !declared.is_empty();
            let mut rows = if is_declared { declared } else { listed.unwrap_or_else(|| likely_rows(sets, position)) };
            let point = |cells: &Cells| subscripts(&cells.offsets[position], &rows, Some(&cells.context)).0;
            let points = Vec::from_iter(sets.iter().map(point));
            let interval = |dimension: usize| {
                interval(sets.iter().zip(&points).map(|(cells, point)| (cells, &point[dimension])), depth, context)
            };
            let intervals = (0..=rows.len()).rev().map(interval).collect::<Option<_>>()?;
            rows.reverse();
            matrices.push(Matrix { intervals, rows, is_declared });
        }
        Some(Self { root, hops, matrices, depth })
    }

    pub fn cells(&self, context: &Condition) -> Cells {
        let mut context = context.clone();
        let mut subscript = |interval: &Interval| match interval.only_value() {
            Some(value) => value.clone(),
            None => {
                // It is an index of no loop that the code has.
                let index = Symbol::index(&Var::local("cell", Type::long()), self.depth + 2);
                let value = Affine::symbol(index.clone());
                let starts = interval.starts.iter().map(|start| value.at_least(start.affine()));
                let stops = interval.stops.iter().map(|stop| value.below(stop.affine()));
                context = Condition::all(starts.chain(stops)) & &context;
                index.into()
            }
        };
        let offsets = Vec::from_iter(self.matrices.iter().map(|matrix| {
            let first = subscript(&matrix.intervals[0]);
            matrix.intervals[1..]
                .iter()
                .zip(&matrix.rows)
                .fold(first, |offset, (own, row)| offset * row + subscript(own))
        }));
        Cells { root: self.root.clone(), hops: self.hops.clone(), offsets, context }
    }
}

fn interval<'a>(
    values: impl Iterator<Item = (&'a Cells, &'a Affine)>,
    depth: usize,
    context: &Condition,
) -> Option<Interval> {
    let subject = Symbol::named("subscript", 0);
    let is_fixed = |symbol: &Symbol| symbol.depth() <= depth && symbol.has_term();
    let values = Vec::from_iter(values);
    if let Some(only) = as_polynomial(values[0].1).filter(|only| only.symbols().iter().all(is_fixed))
        && values.iter().all(|(_, value)| *value == values[0].1)
    {
        return Some(Interval { starts: vec![only.clone()], stops: vec![only + 1.into()] });
    }
    // A minimum is bounded by its operands, which a formula can name.
    let is_kept = |symbol: &Symbol| {
        is_fixed(symbol) && !matches!(symbol.meaning(), Meaning::Select(..) | Meaning::Op(BinOp::Min | BinOp::Max, ..))
    };
    let own = Affine::symbol(subject.clone());
    let taken = Vec::from_iter(values.iter().map(|(cells, value)| defined(own.equals(*value) & &cells.context, [])));
    // Each access suggests bounds. Their constants are then set so that they just hold of all.
    let suggested = taken
        .iter()
        .filter_map(|set| bounds_of(&own, set, &is_kept))
        .flat_map(|(lower, upper)| [lower, upper].concat());
    let slopes = BTreeSet::from_iter(suggested.map(|bound| bound.clone() - bound.constant));
    let slopes = Vec::from_iter(slopes.into_iter().filter(|slope| as_polynomial(slope).is_some()).take(MOST_SLOPES));
    let taken = Vec::from_iter(taken.into_iter().filter(|set| !set.is_impossible()));
    let fitted = |slope: &Affine, sign: i128| {
        let gaps =
            taken.iter().map(|set| defined(set.clone(), slope.symbols()).minimum(&((own.clone() - slope) * sign)));
        Some(slope.clone() + sign * gaps.collect::<Option<Vec<_>>>()?.into_iter().min()?)
    };
    let starts = tightest(slopes.iter().filter_map(|slope| fitted(slope, 1)), 1, context);
    let stops = tightest(slopes.iter().filter_map(|slope| Some(fitted(slope, -1)? + 1)), -1, context);
    (!starts.is_empty() && !stops.is_empty()).then_some(Interval { starts, stops })
}

/// The bounds that no other implies. `sign` is 1 for lower bounds and -1 for upper ones.
fn tightest(bounds: impl IntoIterator<Item = Affine>, sign: i128, context: &Condition) -> Vec<Poly> {
    let is_modest = |bound: &Poly| bound.terms().all(|(_, coefficient)| coefficient.abs() < LARGEST);
    let mut bounds = Vec::from_iter(bounds.into_iter().filter_map(|bound| as_polynomial(&bound)).filter(is_modest));
    bounds.sort_by_key(|bound| bound.terms().count());
    let implies = |one: &Poly, other: &Poly| {
        defined(((one.affine() - other.affine()) * sign).below(0) & context, []).is_impossible()
    };
    let mut kept: Vec<Poly> = vec![];
    for bound in bounds {
        if !kept.iter().any(|known| implies(known, &bound)) {
            kept.retain(|known| !implies(&bound, known));
            kept.push(bound);
        }
    }
    // More would not be read.
    kept.truncate(2);
    kept
}

/// The lengths of the rows that the strides suggest, innermost first. Those within which the accesses stay come first,
/// since a diagonal has a stride that is no row.
fn likely_rows(sets: &[Cells], position: usize) -> Vec<Poly> {
    let mut candidates = Vec::from_iter(sets.iter().map(|cells| row_lengths(&cells.offsets[position], false)));
    candidates.sort();
    candidates.dedup();
    let fitting = |rows: &[Poly]| {
        sets.iter().filter(|cells| subscripts(&cells.offsets[position], rows, Some(&cells.context)).1).count()
    };
    candidates.into_iter().max_by_key(|rows| (rows.len(), fitting(rows))).unwrap_or_default()
}

/// The lengths of the rows in a resource, innermost first, also those that are numbers.
fn listed_rows(offset: &Poly) -> Vec<Poly> {
    let strides = offset.strides(&|symbol| symbol.depth() > 0).map(|(strides, _)| strides).unwrap_or_default();
    let mut strides = Vec::from_iter(strides.into_values());
    strides.sort_by_key(|stride| (stride.degree(), stride.primitive().0));
    let lengths = strides.windows(2).map(|pair| pair[1].divide(&pair[0]));
    let lengths = lengths.map(|(length, rest)| (rest == Poly::default()).then_some(length));
    lengths.collect::<Option<_>>().filter(|_| strides.first() == Some(&1.into())).unwrap_or_default()
}

/// For each [`Hop::Cell`], the lengths of the rows that its type gives, innermost first; `None` if one is not known.
fn declared_rows(root: &Base, hops: &[Hop]) -> Vec<Option<Vec<Poly>>> {
    let (mut ty, mut all) = (root.var().map_or(Type::void(), |var| var.ty().clone()), vec![]);
    for hop in hops {
        match hop {
            Hop::Cell => {
                let row = ty.element().cloned().unwrap_or_else(Type::void);
                all.push(row.dimensions().into_iter().rev().map(|length| polynomial(length?)).collect());
                ty = row.cell().clone();
            }
            Hop::Field(name, _) => {
                ty = ty.as_record().and_then(|record| record.field(name)).map_or(Type::void(), |field| field.ty.clone())
            }
            Hop::Load => {}
        }
    }
    all
}

fn polynomial(length: &Term) -> Option<Poly> {
    match length.kind() {
        _ if let Some(value) = length.constant_value() => Some(value.into()),
        Kind::Binary(BinOp::Add, a, b) => Some(polynomial(a)? + polynomial(b)?),
        Kind::Binary(BinOp::Sub, a, b) => Some(polynomial(a)? - polynomial(b)?),
        Kind::Binary(BinOp::Mul, a, b) => polynomial(a)?.checked_mul(&polynomial(b)?),
        _ => Some(Symbol::size(length.as_read()?).into()),
    }
}
