//! The dimensions of a copy. A point of the layout stands for one cell of the original.

use super::{Stage, spelled};
use optitrust_analysis::{Affine, Condition, Level, Meaning, Poly, Range, Symbol, bounds_of, defined};
use optitrust_ast::{BinOp, Name, Term, Type, Var};
use std::{collections::BTreeMap, sync::Arc};

/// A constant past this comes from the range of a type.
const LONGEST_CONSTANT: i128 = 1 << 28;
/// A length up to this is taken as it is, even if the arguments may need less.
const SHORT: i128 = 1 << 12;
/// A smaller constant stride is taken for interleaving, and not for a row.
const SHORTEST_ROW: i128 = 8;

/// One place in the code that uses the copy.
pub struct Use {
    pub loops: Vec<Arc<Level>>,
    pub domain: Condition,
    /// One for each declared dimension, or else the offset alone.
    pub subscripts: Vec<Poly>,
}

pub struct Dimension {
    /// The index of the copies' loop.
    pub index: Var,
    pub step: i128,
    /// None is negative at any point. Each has the index with coefficient 1 or -1.
    pub bounds: Vec<Affine>,
    pub axes: Vec<Name>,
    pub by: u64,
    /// The subscript of the copy. It tells apart the points that agree in the earlier dimensions.
    position: Affine,
    length: Term,
}

pub struct Layout {
    pub dimensions: Vec<Dimension>,
    /// For each use, its point.
    pub points: Vec<Vec<Affine>>,
    /// The original's subscripts at a point.
    pub subscripts: Vec<Poly>,
}

impl Dimension {
    pub fn symbol(&self) -> Symbol {
        Symbol::variable(&self.index, 0)
    }
}

impl Layout {
    /// One dimension for each loop that indexes the array or tiles one that does, if all the uses agree on them.
    pub fn packed(stage: &Stage, uses: &[Use]) -> Option<Self> {
        let first = indexing_loops(&uses[0]);
        let are_shared = |other: &Use| indexing_loops(other).iter().map(Arc::as_ptr).eq(first.iter().map(Arc::as_ptr));
        if uses.iter().all(|other| other.subscripts == uses[0].subscripts && are_shared(other)) {
            let layout = Self::with_bounds(stage, &uses[0], &first, bounds_over_other_loops)?;
            return Some(Self { points: vec![layout.points[0].clone(); uses.len()], ..layout });
        }
        let layout = Self::over(stage, &uses[0], &first)?;
        let mut points = vec![];
        for other in uses {
            let levels = indexing_loops(other);
            let pairs = || levels.iter().zip(&layout.dimensions);
            let renamed: BTreeMap<Symbol, Symbol> =
                pairs().map(|(level, own)| (level.index.clone(), own.symbol())).collect();
            let is_same_loop = |(level, own): (&Arc<Level>, &Dimension)| {
                level.range.as_ref().is_ok_and(|range| {
                    range.step == own.step
                        && range.bounds.iter().map(|bound| rename(bound, &renamed)).eq(own.bounds.iter().cloned())
                })
            };
            let subscripts = other.subscripts.iter().map(|subscript| rename_poly(subscript, &renamed));
            if levels.len() != layout.dimensions.len()
                || !pairs().all(is_same_loop)
                || !subscripts.eq(layout.subscripts.iter().cloned())
            {
                return None;
            }
            // The lengths come from the first use, which may run only where the loops are short.
            let own_indices = pairs().map(|(level, own)| (own.symbol(), level.index.clone())).collect();
            for (level, own) in pairs() {
                let (position, range) = (rename(&own.position, &own_indices), level.range.as_ref().ok()?);
                let needed = shortest(stage, [position].into_iter(), &range.index, &range.domain())?.1;
                let constants = needed.constant_value().zip(own.length.constant_value());
                (needed.same_as(&own.length) || constants.is_some_and(|(needed, length)| needed <= length))
                    .then_some(())?;
            }
            points.push(levels.iter().map(|level| Affine::symbol(level.index.clone())).collect());
        }
        Some(Self { points, ..layout })
    }

    /// One dimension for each of `levels`, which are loops around the use.
    pub fn over(stage: &Stage, only: &Use, levels: &[Arc<Level>]) -> Option<Self> {
        Self::with_bounds(stage, only, levels, |range, _| Some(range.bounds.clone()))
    }

    fn with_bounds(stage: &Stage, only: &Use, levels: &[Arc<Level>], bounds: Bounds) -> Option<Self> {
        let (mut renamed, mut dimensions) = (BTreeMap::new(), vec![]);
        for level in levels {
            let (range, header) = (level.range.as_ref().ok()?, level.term.as_loop()?);
            let index = header.index.derive(header.index.name(), Type::long(), optitrust_ast::Storage::Local);
            renamed.insert(level.index.clone(), Symbol::variable(&index, 0));
            let is_known = |symbol: &Symbol| renamed.contains_key(symbol) || stage.can_compute(symbol);
            let is_plain =
                |bound: &Affine| bound.coefficient(&range.index).abs() == 1 && bound.symbols().iter().all(is_known);
            let bounds = bounds(range, &is_known)?;
            if !bounds.iter().all(is_plain) {
                return None;
            }
            let starts = bounds.iter().filter(|bound| bound.coefficient(&range.index) == range.step.signum());
            let (position, length) =
                shortest(stage, starts.map(|start| start.floor_div(range.step.abs())), &range.index, &range.domain())?;
            dimensions.push(Dimension {
                index,
                step: range.step,
                bounds: bounds.iter().map(|bound| rename(bound, &renamed)).collect(),
                axes: header.axes.clone(),
                by: header.by,
                position: rename(&position, &renamed),
                length,
            });
        }
        let mut symbols = only.subscripts.iter().flat_map(Poly::symbols);
        symbols.all(|symbol| renamed.contains_key(&symbol) || stage.can_compute(&symbol)).then(|| Self {
            dimensions,
            points: vec![levels.iter().map(|level| Affine::symbol(level.index.clone())).collect()],
            subscripts: only.subscripts.iter().map(|subscript| rename_poly(subscript, &renamed)).collect(),
        })
    }

    /// The smallest box around the uses, with the original's own order of dimensions.
    pub fn boxed(stage: &Stage, uses: &[Use], splits_constants: bool) -> Option<Self> {
        let (mut dimensions, mut points, mut subscripts) = (vec![], vec![vec![]; uses.len()], vec![]);
        for declared in 0..uses[0].subscripts.len() {
            let values: Vec<&Poly> = uses.iter().map(|one| one.subscripts.get(declared)).collect::<Option<_>>()?;
            let mut subscript = Poly::default();
            for (stride, row) in rows(&values, splits_constants)? {
                let is_fixed =
                    |value: &Poly| *value == row[0] && value.symbols().iter().all(|symbol| stage.can_compute(symbol));
                if row.iter().all(is_fixed) {
                    subscript = subscript + row[0].clone() * &stride;
                    continue;
                }
                let dimension = spanning(stage, uses, &row)?;
                points.iter_mut().zip(&row).for_each(|(point, value)| point.push(value.affine()));
                subscript = subscript + Poly::from(dimension.symbol()) * &stride;
                dimensions.push(dimension);
            }
            subscripts.push(subscript);
        }
        let is_own = |symbol: &Symbol| dimensions.iter().any(|dimension| dimension.symbol() == *symbol);
        let is_known =
            subscripts.iter().flat_map(Poly::symbols).all(|symbol| is_own(&symbol) || stage.can_compute(&symbol));
        is_known.then_some(Self { dimensions, points, subscripts })
    }

    pub fn array_type(&self, cell: &Type) -> Type {
        self.dimensions.iter().rev().fold(cell.unqualified(), |ty, dimension| ty.array_of(dimension.length.clone()))
    }

    /// The cell of the copy that a use means.
    pub fn cell_of_use(&self, copy: &Var, number: usize) -> Option<Term> {
        let values: BTreeMap<Symbol, &Affine> =
            self.dimensions.iter().map(Dimension::symbol).zip(&self.points[number]).collect();
        let at_use =
            |symbol: &Symbol| values.get(symbol).map_or(Affine::symbol(symbol.clone()), |value| (*value).clone());
        self.dimensions
            .iter()
            .try_fold(Term::var(copy), |array, own| Some(array.index(spelled(&own.position.map(&at_use))?)))
    }

    /// The cell of the copy in the copies' loops.
    pub fn cell(&self, copy: &Var) -> Option<Term> {
        self.dimensions.iter().try_fold(Term::var(copy), |array, own| Some(array.index(spelled(&own.position)?)))
    }

    /// The points of a use.
    pub fn points_of(&self, one: &Use, number: usize) -> Condition {
        let pairs = self.dimensions.iter().zip(&self.points[number]);
        let at_point = Condition::all(pairs.map(|(own, value)| Affine::symbol(own.symbol()).equals(value)));
        (at_point & &one.domain).hiding(|symbol| symbol.depth() > 0)
    }
}

/// Bounds on a loop's index, given which symbols the copies can compute.
type Bounds = fn(&Range, &dyn Fn(&Symbol) -> bool) -> Option<Vec<Affine>>;

/// In a triangle, a bound moves with a loop that is no dimension. What holds in all that loop's iterations replaces it.
fn bounds_over_other_loops(range: &Range, is_known: &dyn Fn(&Symbol) -> bool) -> Option<Vec<Affine>> {
    let (mut bounds, moving): (Vec<Affine>, Vec<Affine>) =
        range.bounds.iter().cloned().partition(|bound| bound.symbols().iter().all(is_known));
    let index = Affine::symbol(range.index.clone());
    for side in [1, -1] {
        let is_on_side = |bound: &Affine| bound.coefficient(&range.index).signum() == side;
        if !moving.iter().any(is_on_side) {
            continue;
        }
        // The start says which values a longer step takes.
        if range.step * side > 1 {
            return None;
        }
        let (lower, upper) = bounds_of(&index, &range.domain(), &|symbol| *symbol != range.index && is_known(symbol))?;
        for end in if side > 0 { lower } else { upper } {
            let bound = (index.clone() - end) * side;
            bounds.extend((bound.constant.abs() < LONGEST_CONSTANT && !bounds.contains(&bound)).then_some(bound));
        }
        bounds.iter().any(is_on_side).then_some(())?;
    }
    moving.iter().all(|bound| bound.coefficient(&range.index).abs() == 1).then_some(bounds)
}

fn rename(value: &Affine, renamed: &BTreeMap<Symbol, Symbol>) -> Affine {
    value.map(&|symbol| Affine::symbol(renamed.get(symbol).unwrap_or(symbol).clone()))
}

fn rename_poly(value: &Poly, renamed: &BTreeMap<Symbol, Symbol>) -> Poly {
    value.map(&mut |symbol| renamed.get(symbol).unwrap_or(symbol).clone().into())
}

/// The loops whose indices are in the subscripts, and the loops over their tiles.
fn indexing_loops(one: &Use) -> Vec<Arc<Level>> {
    let mut used = Symbol::sources(one.subscripts.iter().flat_map(Poly::symbols));
    let mut levels = vec![];
    for (position, level) in one.loops.iter().enumerate().rev() {
        if !used.contains(&level.index) {
            continue;
        }
        levels.insert(0, level.clone());
        let Ok(range) = &level.range else { continue };
        let starts = Symbol::sources(range.start.symbols());
        let is_tiles = |outer: &&Arc<Level>| {
            starts.contains(&outer.index) && outer.range.as_ref().is_ok_and(|tiles| tiles.step.abs() > range.step.abs())
        };
        used.extend(one.loops[..position].iter().filter(is_tiles).map(|outer| outer.index.clone()));
    }
    levels
}

/// Of some positions, which are never negative, the one that needs the shortest array, and that length.
fn shortest(
    stage: &Stage,
    positions: impl Iterator<Item = Affine>,
    index: &Symbol,
    domain: &Condition,
) -> Option<(Affine, Term)> {
    let sized = positions.filter_map(|position| {
        let most = if domain.is_impossible() { Some(0) } else { domain.maximum(&position) };
        if let Some(most) = most.filter(|most| *most < SHORT) {
            return Some((most, position, Term::int(most + 1)));
        }
        let upper =
            bounds_of(&(position.clone() + 1), domain, &|symbol| symbol != index && stage.can_compute(symbol))?.1;
        let lengths = upper.iter().filter(|bound| bound.constant.abs() < LONGEST_CONSTANT).filter_map(spelled);
        Some((most.unwrap_or(i128::MAX), position, Term::fold(BinOp::Min, lengths)?))
    });
    sized.min_by_key(|(most, ..)| *most).map(|(_, position, length)| (position, length))
}

/// A dimension over all the values that the uses give one subscript.
fn spanning(stage: &Stage, uses: &[Use], values: &[Poly]) -> Option<Dimension> {
    let is_index =
        |symbol: &Symbol| symbol.depth() == 0 || matches!(symbol.meaning(), Meaning::Index(_) | Meaning::Op(..));
    if !values.iter().all(|value| Symbol::sources(value.symbols()).iter().all(is_index)) {
        return None;
    }
    let innermost = values.iter().flat_map(Poly::symbols).filter(Symbol::is_index).max_by_key(Symbol::depth);
    let name = innermost.filter(|index| index.depth() > 0).map_or("cell".into(), |index| index.to_string());
    let index = Var::local(&name, Type::long());
    let symbol = Symbol::variable(&index, 0);
    let subject = Affine::symbol(symbol.clone());
    let sets = uses
        .iter()
        .zip(values)
        .map(|(one, value)| defined(one.domain.clone(), value.affine().symbols()) & subject.equals(value.affine()));
    let sets: Vec<Condition> = sets.collect();
    // The hull of a union can miss bounds, so each use proposes its own.
    let mut bounds: Vec<Affine> = vec![];
    for set in &sets {
        let (lower, upper) = bounds_of(&subject, set, &|other| *other != symbol && stage.can_compute(other))?;
        let sides =
            lower.into_iter().map(|low| subject.clone() - low).chain(upper.into_iter().map(|high| high - &subject));
        for side in sides.filter(|side| side.constant.abs() < LONGEST_CONSTANT) {
            let shortfall = |set: &Condition| if set.is_impossible() { Some(0) } else { set.minimum(&side) };
            let worst = sets.iter().map(shortfall).min().flatten().filter(|worst| *worst > -LONGEST_CONSTANT);
            let side = worst.map(|worst| side - worst.min(0));
            bounds.extend(side.filter(|side| !bounds.contains(side)));
        }
    }
    let union = Condition::any(sets);
    let starts = bounds.iter().filter(|bound| bound.coefficient(&symbol) == 1).cloned();
    let (position, length) = shortest(stage, starts, &symbol, &union)?;
    let has_end = bounds.iter().any(|bound| bound.coefficient(&symbol) == -1);
    has_end.then(|| Dimension { axes: vec![name.into()], index, step: 1, bounds, by: 1, position, length })
}

/// Splits flat offsets into rows: for each stride, longest first, the subscript of each offset.
fn rows(offsets: &[&Poly], splits_constants: bool) -> Option<Vec<(Poly, Vec<Poly>)>> {
    let varies = |symbol: &Symbol| symbol.depth() > 0;
    let mut strides = vec![];
    for offset in offsets {
        strides.extend(offset.rows(&varies)?.into_iter().map(|(stride, _)| stride));
        let constants = offset
            .strides(&|symbol| varies(symbol) || symbol.is_index())?
            .0
            .into_values()
            .filter_map(|stride| stride.as_constant());
        strides.extend(constants.map(i128::abs).filter(|row| splits_constants && *row >= SHORTEST_ROW).map(Poly::from));
    }
    strides.sort_by_key(|stride| std::cmp::Reverse((stride.degree(), stride.as_constant(), stride.clone())));
    strides.dedup();
    let mut rests: Vec<Poly> = offsets.iter().map(|offset| (*offset).clone()).collect();
    let mut rows = vec![];
    for stride in strides {
        let mut row = vec![];
        for rest in &mut rests {
            let (mut quotient, mut remainder) = rest.divide(&stride);
            if let Some(length @ 2..) = stride.as_constant() {
                let nearest = (remainder.affine().constant + length / 2).div_euclid(length);
                (quotient, remainder) = (quotient + nearest.into(), remainder - (nearest * length).into());
            }
            quotient.strides(&varies)?.0.values().all(|own| own.degree() == 0).then_some(())?;
            row.push(quotient);
            *rest = remainder;
        }
        rows.push((stride, row));
    }
    rests.iter().all(|rest| *rest == Poly::default()).then_some(rows)
}
