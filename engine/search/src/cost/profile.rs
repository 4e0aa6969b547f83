//! What the cost model needs to know of the source at some sizes, in plain numbers.

use super::{Sizes, Vectors, sizes::name_of, work::Work};
use crate::model::{Dependences, Model};
use optitrust_analysis::{Access, Affine, Base, Level, Location, Meaning, Mode, Poly, Selector, Symbol};
use optitrust_ast::{BinOp, Var};
use optitrust_isl::Atom;
use optitrust_kernel::Program;
use optitrust_lower::Position;
use std::sync::Arc;

/// The value assumed for a size if none is given. No vector divides it or its half, so none is favoured.
pub const UNKNOWN_SIZE: f64 = 1006.0;
/// The iterations assumed for a loop that is no plain count.
const UNKNOWN_TRIPS: Trips = Trips { count: 16.0, most: None, is_exact: false };
/// Of a clamp or a remainder in a subscript.
const BORDER_OPERATIONS: f64 = 4.0;
/// The stride of a subscript that depends on the data.
const SCATTERED: f64 = 1e4;

pub struct Profile {
    /// For each loop of the model.
    pub trips: Vec<Trips>,
    /// For each statement of the model.
    pub work: Vec<Work>,
    pub references: Vec<Vec<Reference>>,
}

#[derive(Clone, Copy)]
pub struct Trips {
    pub count: f64,
    /// A constant that the count never exceeds.
    pub most: Option<f64>,
    /// The count is the same in every call.
    pub is_exact: bool,
}

pub struct Reference {
    pub location: Location,
    /// The variables by which a sketch may know the array.
    pub vars: Vec<Var>,
    /// How many cells further the next iteration of each of the statement's loops is.
    pub strides: Vec<f64>,
    pub offset: f64,
    pub cell_bytes: f64,
    pub mode: Mode,
    pub is_integer: bool,
    /// Of a structure whose fields all have its type.
    pub is_field: bool,
    /// Each iteration of so many loops has its own copy, as of a local. It becomes a buffer if they are split.
    pub own_loops: usize,
}

impl Profile {
    pub fn new(model: &Model, dependences: &Dependences, program: &Program, sizes: &Sizes) -> Self {
        let mut profile = Self { trips: vec![UNKNOWN_TRIPS; model.loops.len()], work: vec![], references: vec![] };
        for (number, statement) in model.statements.iter().enumerate() {
            let levels: Vec<_> =
                (0..statement.loops.len()).map_while(|depth| dependences.level(number, depth).cloned()).collect();
            let values = Values::in_the_middle(&levels, sizes);
            for (&source, found) in statement.loops.iter().zip(&values.trips) {
                profile.trips[source] = *found;
            }
            let accesses = dependences.region(number).map_or(&[][..], |region| region.accesses_in(&statement.term));
            let (direct, nested): (Vec<_>, Vec<_>) =
                accesses.iter().partition(|access| access.loops.len() == levels.len());
            let repeats = |access: &&Access| {
                let trips = Values::in_the_middle(&access.loops, sizes).trips;
                trips.iter().skip(levels.len()).map(|trips| trips.count).product::<f64>()
            };
            let mut references = direct.iter().map(|access| values.reference(access)).collect::<Vec<_>>();
            references.retain(|reference| !matches!(reference.location.base, Base::World | Base::Everything));
            references.iter_mut().for_each(|reference| reference.strides.resize(statement.loops.len(), 0.0));
            let indices = Vec::from_iter(statement.loops.iter().map(|&source| &model.header(source).index));
            let mut work = Work::of(&statement.term, &indices, program);
            work.operations += 2.0 * nested.iter().map(repeats).sum::<f64>();
            let is_border = |symbol: &Symbol| {
                matches!(symbol.meaning(), Meaning::Op(BinOp::Min | BinOp::Max | BinOp::Rem, ..) | Meaning::Select(..))
                    && levels.last().is_some_and(|level| Symbol::sources([symbol.clone()]).contains(&level.index))
            };
            // Such a subscript is computed again for each cell.
            let borders = direct.iter().filter(|access| access.location.symbols().iter().any(is_border)).count();
            if borders > 0 {
                (work.vectors, work.operations) =
                    (Vectors::Never, work.operations + BORDER_OPERATIONS * borders as f64);
            }
            profile.work.push(work);
            profile.references.push(references);
        }
        profile
    }

    /// How often the statement runs.
    pub fn instances(&self, model: &Model, statement: usize) -> f64 {
        model.statements[statement].loops.iter().map(|&source| self.trips[source].count).product()
    }
}

/// A typical iteration of some loops.
struct Values<'a> {
    sizes: &'a Sizes,
    /// For what has no size of its own, such as a stride.
    typical: f64,
    /// Each index with its value and its step.
    indices: Vec<(Symbol, f64, f64)>,
    trips: Vec<Trips>,
}

impl<'a> Values<'a> {
    fn in_the_middle(levels: &[Arc<Level>], sizes: &'a Sizes) -> Self {
        let typical = sizes.values().copied().reduce(f64::max).unwrap_or(UNKNOWN_SIZE);
        let mut values = Self { sizes, typical, indices: vec![], trips: vec![] };
        for level in levels {
            let (start, step, trips) = match &level.range {
                Ok(range) => (values.affine(&range.start), range.step as f64, values.trips_of(range)),
                Err(_) => (0.0, 1.0, UNKNOWN_TRIPS),
            };
            values.indices.push((level.index.clone(), start + step * ((trips.count - 1.0) / 2.0).floor(), step));
            values.trips.push(trips);
        }
        values
    }

    fn trips_of(&self, range: &optitrust_analysis::Range) -> Trips {
        let side = |sign: i128| {
            range.bounds.iter().filter(move |bound| bound.coefficient(&range.index) * range.step * sign > 0)
        };
        let (mut least, mut most, mut is_exact) = (None::<f64>, None::<f64>, true);
        for (first, last) in side(1).flat_map(|first| side(-1).map(move |last| (first, last))) {
            let [a, b] = [first, last].map(|bound| bound.coefficient(&range.index).abs());
            let room = first.clone() * b + &(last.clone() * a);
            let count = (self.affine(&room) / (a * b * range.step.abs()) as f64).floor() + 1.0;
            // Guesses that are all alike make a difference of two look empty.
            let is_known = |symbol: &Symbol| match symbol.meaning() {
                Meaning::Index(_) => symbol.depth() > 0,
                Meaning::Var(_) | Meaning::Load(_) | Meaning::Unknown(_) => self.sizes.contains_key(&name_of(symbol)),
                _ => true,
            };
            if count > 2.0 || Symbol::sources(room.symbols()).iter().all(is_known) {
                least = Some(least.map_or(count, |least| least.min(count)));
            }
            is_exact &= room.as_constant().is_some();
            most = most.into_iter().chain(room.as_constant().map(|_| count.max(1.0))).reduce(f64::min);
        }
        least.map_or(UNKNOWN_TRIPS, |count| Trips { count: count.clamp(1.0, 1e9), most, is_exact })
    }

    fn symbol(&self, symbol: &Symbol) -> f64 {
        if let Some((_, value, _)) = self.indices.iter().find(|(index, ..)| index == symbol) {
            return *value;
        }
        match symbol.meaning() {
            Meaning::Var(var) => self.sizes.get(&**var.source_name()).copied().unwrap_or(self.typical),
            Meaning::Load(_) | Meaning::Unknown(_) if symbol.depth() == 0 => {
                self.sizes.get(&name_of(symbol)).copied().unwrap_or(self.typical)
            }
            Meaning::Index(_) => (self.typical / 2.0).floor(),
            Meaning::Product(factors) => factors.iter().map(|factor| self.symbol(factor)).product(),
            Meaning::Wrapped(value, ..) | Meaning::Select(_, value, _) => self.poly(value),
            Meaning::Op(op, left, right) => {
                let (left, right) = (self.poly(left), self.poly(right));
                match op {
                    BinOp::Min => left.min(right),
                    BinOp::Max => left.max(right),
                    BinOp::Div | BinOp::FloorDiv => (left / right.max(1.0)).floor(),
                    _ => left,
                }
            }
            _ => self.typical,
        }
    }

    fn poly(&self, poly: &Poly) -> f64 {
        let product = |factors: &[Symbol]| factors.iter().map(|factor| self.symbol(factor)).product::<f64>();
        poly.terms().map(|(factors, coefficient)| coefficient as f64 * product(factors)).sum()
    }

    fn affine(&self, affine: &Affine) -> f64 {
        let atom = |atom: &Atom<Symbol>| match atom {
            Atom::Symbol(symbol) => self.symbol(symbol),
            Atom::Floor(dividend, divisor) => (self.affine(dividend) / *divisor as f64).floor(),
        };
        affine.terms().map(|(part, coefficient)| coefficient as f64 * atom(part)).sum::<f64>() + affine.constant as f64
    }

    /// A field of each cell of an array lies a few of its own sizes from the next.
    fn offset(&self, location: &Location, field: Option<&Position>) -> f64 {
        if let Some(position) = field {
            return self.poly(&position.family.start) + position.offset as f64;
        }
        location.path.iter().fold(0.0, |outer, selector| match selector {
            Selector::Cell { offset, .. } => outer * SCATTERED + self.poly(offset),
            Selector::Field { .. } => outer * 4.0,
        })
    }

    fn reference(&self, access: &Access) -> Reference {
        let location = &access.location;
        let own_loops = if let Base::Object { depth, .. } = location.base { depth } else { 0 };
        let field = Position::of(access).filter(|position| position.record.is_some());
        let (offset, sources) = (self.offset(location, field.as_ref()), Symbol::sources(location.symbols()));
        let mut next = Self { indices: self.indices.clone(), trips: vec![], ..*self };
        let stride = |depth: usize| {
            let is_scattered = sources.iter().any(|symbol| {
                symbol.depth() == depth + 1 && matches!(symbol.meaning(), Meaning::Load(_) | Meaning::Unknown(_))
            });
            if is_scattered || depth < own_loops {
                return SCATTERED * self.typical.max(SCATTERED).powi((self.indices.len() - depth - 1) as i32);
            }
            let mut moving = vec![&self.indices[depth].0];
            // The loops inside a tile move with it.
            for (level, (index, ..)) in access.loops.iter().zip(&self.indices).skip(depth + 1) {
                let follows = level.range.as_ref().is_ok_and(|range| {
                    let starts = range.bounds.iter().filter(|bound| bound.coefficient(index) * range.step > 0);
                    starts.into_iter().any(|start| moving.iter().any(|outer| start.mentions(outer)))
                });
                moving.extend((follows && self.indices[depth].2.abs() > 1.0).then_some(index));
            }
            for (next, (index, value, _)) in next.indices.iter_mut().zip(&self.indices) {
                next.1 = value + if moving.contains(&index) { self.indices[depth].2 } else { 0.0 };
            }
            let moved = next.offset(location, field.as_ref());
            (moved - offset).abs()
        };
        Reference {
            location: location.clone(),
            vars: access.term.root_var().into_iter().chain(location.base.var()).cloned().collect(),
            strides: (0..self.indices.len()).map(stride).collect(),
            offset,
            cell_bytes: access.ty.size().unwrap_or(8).max(1) as f64,
            mode: access.mode,
            is_integer: access.ty.as_int().is_some(),
            is_field: field.is_some(),
            own_loops,
        }
    }
}
