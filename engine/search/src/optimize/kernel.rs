//! A statement in the innermost loop of a nest, as the guides for it see it: which way its arrays lie along each loop.

use optitrust_analysis::{Access, Base, Condition, Mode, Pair, Poly, Proof, Region};
use optitrust_ast::{Kind, NodeId, Term, Var};
use optitrust_kernel::Program;

/// A loop nest with fewer iterations than this does not pay for starting threads.
const LEAST_SHARED_WORK: i128 = 100_000;
/// This many iterations are what the type of the index allows, not what the loop runs.
const UNBOUNDED: i128 = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stride {
    Zero,
    Unit,
    Far,
}

pub struct Axis {
    pub name: String,
    /// The most iterations, if that is a constant.
    pub trips: Option<i128>,
    /// Its bounds move with another loop of the nest.
    pub is_slanted: bool,
    /// The axis with whose index it ends.
    pub ends_at: Option<usize>,
}

impl Axis {
    pub fn likely_trips(&self) -> i128 {
        self.trips.filter(|trips| *trips < UNBOUNDED).unwrap_or(1000)
    }
}

pub struct Array {
    pub name: String,
    /// Along each axis.
    pub strides: Vec<Stride>,
    /// Two axes move along one dimension, as in a convolution, so neighbouring iterations read the same cells.
    pub slides: bool,
    /// What follows `stage` to copy this use of the array and no other, if anything does.
    pub stage: Option<String>,
}

pub struct Kernel {
    pub axes: Vec<Axis>,
    /// What the statement assigns. A variable lies along the loops around its declaration.
    pub result: Array,
    /// The other sums in its innermost loop, if they all lie as the result does. They stay together.
    pub siblings: Vec<Array>,
    pub operands: Vec<Array>,
    pub cell_bytes: usize,
    /// The statement in a sketch.
    pub pattern: String,
    /// Its innermost loop holds other assignments to memory too.
    pub has_company: bool,
    pub updates: bool,
    /// For each axis, whether its loop carries a dependence when the loops outside it stand still.
    pub is_sequential: Vec<bool>,
    /// It has no call and no branch around it.
    pub is_plain: bool,
}

impl Kernel {
    /// The statement in the loops from `outermost` inwards, if they are plain counts with names of their own.
    pub fn of(program: &Program, statement: NodeId, outermost: NodeId) -> Option<Self> {
        let (region, term) = (program.region(outermost).ok()?, program.term(statement).ok()?);
        let Kind::Set { place, .. } = term.kind() else { return None };
        let accesses = region.accesses_in(&term);
        let write = accesses.iter().rfind(|access| access.term.is(place) && access.mode.writes())?;
        let mut axes: Vec<Axis> = vec![];
        for level in &write.loops {
            let range = region.known_range(&level.term)?;
            let name = level.term.as_loop()?.index.source_name().to_string();
            let is_slanted =
                range.iterations().symbols().iter().any(|symbol| symbol.depth() > 0 && *symbol != range.index);
            if axes.iter().any(|axis| axis.name == name) {
                return None;
            }
            let stop = &level.term.as_loop()?.stop;
            let ends_at =
                write.loops.iter().position(|outer| outer.term.as_loop().is_some_and(|own| stop.mentions(&own.index)));
            axes.push(Axis { name, trips: range.most_iterations(), is_slanted, ends_at });
        }
        let body = write.loops.last()?.term.child(3);
        let inside = region.accesses_in(body);
        let stores = inside.iter().filter(|access| access.mode.writes() && access.location.base.depth() < axes.len());
        let company: Vec<&Access> = stores.filter(|store| store.location != write.location).collect();
        let is_updated =
            |store: &Access| inside.iter().any(|other| other.location == store.location && other.mode != Mode::Write);
        let strides = |access: &Access| lie(access, None).map(|array| array.strides);
        let is_sibling = |store: &&Access| is_updated(store) && strides(store) == strides(write);
        let is_sum = is_updated(write) && strides(write)?.contains(&Stride::Zero);
        let siblings = if is_sum && company.iter().all(is_sibling) { company.clone() } else { vec![] };
        let results = || siblings.iter().copied().chain([write]);
        let is_own = |read: &Access| {
            company.len() == siblings.len()
                || read.statement.is(&term)
                || matches!(read.statement.kind(), Kind::Let(..))
        };
        let mut reads: Vec<&Access> = vec![];
        for read in inside.iter().filter(|read| !read.location.path.is_empty() && !read.mode.writes() && is_own(read)) {
            let is_new = reads.iter().copied().chain(results()).all(|known| known.location != read.location);
            reads.extend(is_new.then_some(read));
        }
        let around = program.loops_around(statement).ok()?;
        let indices: Vec<&str> =
            around.iter().filter_map(Term::as_loop).map(|own| &**own.index.source_name()).collect();
        let array = |access: &Access| {
            let is_other =
                |other: &&Access| other.location.base == access.location.base && other.location != access.location;
            let others: Vec<&Access> = reads.iter().copied().chain(results()).filter(is_other).collect();
            lie(access, telling_apart(access, &others, &indices))
        };
        Some(Self {
            result: array(write)?,
            siblings: siblings.iter().map(|store| array(store)).collect::<Option<_>>()?,
            operands: reads.iter().map(|read| array(read)).collect::<Option<_>>()?,
            cell_bytes: place.ty().size()? as usize,
            pattern: format!(
                "{} {}= _;",
                spelled(place)?,
                if let Kind::Set { op: Some(op), .. } = term.kind() { op.symbol() } else { "" }
            ),
            has_company: company.len() > siblings.len(),
            updates: is_updated(write),
            is_sequential: (0..axes.len()).map(|level| carries(&region, &write.loops[level].term, level)).collect(),
            is_plain: body.statements().iter().any(|own| own.is(&term))
                && !body.descendants().any(|part| matches!(part.kind(), Kind::Call(..))),
            axes,
        })
    }

    /// The axes along which the result stays in one cell.
    pub fn reduced(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.result.strides[axis] == Stride::Zero).collect()
    }

    pub fn spread(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.result.strides[axis] != Stride::Zero).collect()
    }

    /// Whether each sum needs the ones before it along the axis, as in a triangular solver.
    pub fn is_solved_along(&self, axis: usize) -> bool {
        self.is_sequential[axis] && self.reduced().first().is_some_and(|&sum| self.axes[sum].ends_at == Some(axis))
    }

    pub fn is_large(&self) -> bool {
        self.axes.iter().map(|axis| axis.trips.unwrap_or(1000)).fold(1, i128::saturating_mul) >= LEAST_SHARED_WORK
    }

    /// The names of the arrays that move along every axis.
    pub fn matrices(&self) -> impl Iterator<Item = &str> {
        let arrays = self.operands.iter().chain([&self.result]);
        arrays.filter(|array| !array.strides.contains(&Stride::Zero)).map(|array| &*array.name)
    }

    pub fn has_at_least(&self, axis: usize, trips: usize) -> bool {
        self.axes[axis].trips.is_none_or(|most| most >= trips as i128)
    }

    /// Whether a vector along the axis needs no gathering.
    pub fn is_contiguous(&self, axis: usize) -> bool {
        self.operands.iter().all(|array| array.strides[axis] != Stride::Far)
    }
}

fn carries(region: &Region, term: &Term, level: usize) -> bool {
    let (inside, mut proof) = (region.accesses_in(term.child(3)), Proof::detached());
    let is_later = |pair: &Pair| -> Condition { pair.is_later_in([level]) };
    region.forbid(inside, inside, level, &is_later, &mut proof).is_err()
        || proof.reordered().iter().any(|sum| !sum.location.path.is_empty())
}

/// The fewest indices, from the innermost, that one use of an array moves with and none of the others does.
fn telling_apart<'a>(access: &Access, others: &[&Access], indices: &[&'a str]) -> Option<Vec<&'a str>> {
    let own: Vec<&str> = indices.iter().copied().filter(|index| access.location.moves_with(index)).collect();
    let choices = [vec![]].into_iter().chain(own.iter().rev().map(|&index| vec![index])).chain([own.clone()]);
    choices
        .into_iter()
        .find(|along| others.iter().all(|other| along.iter().any(|index| !other.location.moves_with(index))))
}

fn lie(access: &Access, along: Option<Vec<&str>>) -> Option<Array> {
    let name = access.term.root_var().map(Var::source_name)?.to_string();
    let stage =
        along.map(|along| if along.is_empty() { name.clone() } else { format!("{name} along {}", along.join(", ")) });
    let Some(offset) = access.location.offset() else {
        let Base::Object { depth, .. } = access.location.base else { return None };
        let stride = |level: usize| {
            if level + 1 == depth {
                Stride::Unit
            } else if level < depth {
                Stride::Far
            } else {
                Stride::Zero
            }
        };
        return Some(Array { name, strides: (0..access.loops.len()).map(stride).collect(), slides: false, stage });
    };
    let (by_symbol, _) = offset.strides(&|symbol| symbol.depth() > 0)?;
    let is_indirect = by_symbol.keys().any(|symbol| !symbol.is_index())
        || access.location.base.depth() > 0 && matches!(access.location.base, Base::Pointer { .. });
    let exact: Vec<Option<Poly>> = access
        .loops
        .iter()
        .map(|level| {
            by_symbol.get(&level.index).map(|stride| stride.primitive().1 * &stride.primitive().0.abs().into())
        })
        .collect();
    let stride = |exact: &Option<Poly>| match exact.as_ref().map(Poly::as_constant) {
        None => Stride::Zero,
        Some(Some(1)) if access.location.path.len() == 1 => Stride::Unit,
        Some(_) => Stride::Far,
    };
    let slides = exact.iter().flatten().any(|own| exact.iter().flatten().filter(|other| *other == own).count() > 1);
    (!is_indirect).then(|| Array { name, strides: exact.iter().map(stride).collect(), slides, stage })
}

/// The place as a sketch writes it.
fn spelled(place: &Term) -> Option<String> {
    match place.kind() {
        Kind::Var(var) => Some(var.source_name().to_string()),
        Kind::Index(array, _) | Kind::Get(array) | Kind::Deref(array) => spelled(array),
        Kind::Field(record, name) => Some(format!("{}.{name}", spelled(record)?)),
        _ => None,
    }
}
