//! A statement in the innermost loop of a nest, as the guides for it see it: which way its arrays lie along each loop.

use optitrust_ast::{Kind, NodeId, Term, Var};
use optitrust_resources::{Access, Base, Condition, Mode, Pair, Poly, Proof, Region};
use optitrust_steps::Program;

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
}

pub struct Array {
    pub name: String,
    /// Along each axis.
    pub strides: Vec<Stride>,
    /// Two axes move along one dimension, as in a convolution, so neighbouring iterations read the same cells.
    pub slides: bool,
    /// No other part of the statement uses the array in another way, so it can be packed for this use.
    pub is_alone: bool,
}

pub struct Kernel {
    pub axes: Vec<Axis>,
    /// What the statement assigns. A variable lies along the loops around its declaration.
    pub result: Array,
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
            let range = region.range(&level.term, &mut Proof::default()).ok()?;
            let name = level.term.as_loop()?.index.source_name().to_string();
            let is_slanted =
                range.iterations().symbols().iter().any(|symbol| symbol.depth() > 0 && *symbol != range.index);
            if axes.iter().any(|axis| axis.name == name) {
                return None;
            }
            axes.push(Axis { name, trips: range.most_iterations(), is_slanted });
        }
        let body = write.loops.last()?.term.child(3);
        let is_cell = |access: &&Access| !access.location.path.is_empty();
        let reads = region
            .accesses_in(body)
            .iter()
            .filter(is_cell)
            .filter(|read| !read.mode.writes() && read.location != write.location);
        let is_used = |read: &&Access| read.statement.is(&term) || matches!(read.statement.kind(), Kind::Let(..));
        let reads: Vec<&Access> = reads.filter(is_used).collect();
        let array = |access: &Access| {
            let is_alone = reads
                .iter()
                .copied()
                .chain([write])
                .all(|other| other.location.base != access.location.base || other.location == access.location);
            lie(access, is_alone)
        };
        let stores = region
            .accesses_in(body)
            .iter()
            .filter(|access| access.mode.writes() && access.location.base.depth() < axes.len());
        let reads_result =
            accesses.iter().any(|access| access.location == write.location && access.mode != Mode::Write);
        Some(Self {
            result: array(write)?,
            operands: reads.iter().map(|read| array(read)).collect::<Option<_>>()?,
            cell_bytes: place.ty().size()? as usize,
            pattern: format!(
                "{} {}= _;",
                spelled(place)?,
                if let Kind::Set { op: Some(op), .. } = term.kind() { op.symbol() } else { "" }
            ),
            has_company: stores.into_iter().any(|store| !store.statement.is(&term)),
            updates: reads_result,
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

    pub fn has_at_least(&self, axis: usize, trips: usize) -> bool {
        self.axes[axis].trips.is_none_or(|most| most >= trips as i128)
    }

    /// Whether a vector along the axis needs no gathering.
    pub fn is_contiguous(&self, axis: usize) -> bool {
        self.operands.iter().all(|array| array.strides[axis] != Stride::Far)
    }
}

fn carries(region: &Region, term: &Term, level: usize) -> bool {
    let (inside, mut proof) = (region.accesses_in(term.child(3)), Proof::default());
    let is_later = |pair: &Pair| -> Condition { pair.is_later_in([level]) };
    region.forbid(inside, inside, level, &is_later, &mut proof).is_err()
        || proof.reordered.iter().any(|sum| !sum.location.path.is_empty())
}

fn lie(access: &Access, is_alone: bool) -> Option<Array> {
    let name = access.term.root_var().map(Var::source_name)?.to_string();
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
        return Some(Array { name, strides: (0..access.loops.len()).map(stride).collect(), slides: false, is_alone });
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
    (!is_indirect).then(|| Array { name, strides: exact.iter().map(stride).collect(), slides, is_alone })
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
