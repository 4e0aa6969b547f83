//! What the cost model needs to know of the source, in plain numbers.

use crate::model::{Dependences, Model};
use optitrust_analysis::{Access, Affine, Base, Level, Location, Meaning, Poly, Symbol};
use optitrust_ast::{BinOp, Kind, Term, Var};
use optitrust_isl::Atom;
use std::{collections::BTreeMap, sync::Arc};

/// The value assumed for a size that only the caller knows.
const UNKNOWN_SIZE: f64 = 1000.0;
/// The iterations assumed for a loop that is no plain count.
const UNKNOWN_TRIPS: f64 = 16.0;
/// Operations of the pipelined kind that one division, and one call, is worth.
const DIVISION: f64 = 8.0;
const CALL: f64 = 30.0;

/// Values for the function's integer parameters, by name.
pub type Sizes = BTreeMap<String, f64>;

pub struct Profile {
    /// For each loop of the model.
    pub trips: Vec<Trips>,
    /// For each statement of the model.
    pub work: Vec<Work>,
}

#[derive(Clone, Copy)]
pub struct Trips {
    pub count: f64,
    /// The count is the same in every call.
    pub is_exact: bool,
}

#[derive(Default)]
pub struct Work {
    pub operations: f64,
    /// A compiler would vectorise a loop of such statements unasked.
    pub is_plain: bool,
    pub references: Vec<Reference>,
}

pub struct Reference {
    pub base: Base,
    pub location: Location,
    /// The variables by which a sketch may know the array.
    pub vars: Vec<Var>,
    /// How many cells further the next iteration of each of the statement's loops is.
    pub strides: Vec<f64>,
    pub offset: f64,
    pub cell_bytes: f64,
    pub reads: bool,
    pub writes: bool,
    pub is_scalar: bool,
    /// A local of which each iteration of some loops has its own; it becomes a buffer if they are split.
    pub is_private: bool,
}

impl Profile {
    pub fn new(model: &Model, dependences: &Dependences, sizes: &Sizes) -> Self {
        let mut trips = vec![Trips { count: UNKNOWN_TRIPS, is_exact: false }; model.loops.len()];
        let mut work = vec![];
        for (number, statement) in model.statements.iter().enumerate() {
            let levels: Vec<_> =
                (0..statement.loops.len()).map_while(|depth| dependences.level(number, depth).cloned()).collect();
            let values = Values::in_the_middle(&levels, sizes);
            for (&source, found) in statement.loops.iter().zip(&values.trips) {
                trips[source] = *found;
            }
            let accesses = dependences.region(number).map_or(&[][..], |region| region.accesses_in(&statement.term));
            let (direct, nested): (Vec<_>, Vec<_>) =
                accesses.iter().partition(|access| access.loops.len() == levels.len());
            let repeats = |access: &&Access| {
                Values::in_the_middle(&access.loops, sizes).trips[levels.len()..]
                    .iter()
                    .map(|trips| trips.count)
                    .product::<f64>()
            };
            let mut references = direct.iter().map(|access| values.reference(access)).collect::<Vec<_>>();
            references.retain(|reference| !matches!(reference.base, Base::World | Base::Everything));
            references.iter_mut().for_each(|reference| reference.strides.resize(statement.loops.len(), 0.0));
            let is_plain = !statement.term.descendants().any(|part| {
                matches!(part.kind(), Kind::Call(..) | Kind::If(..) | Kind::For(_) | Kind::Repeat(_) | Kind::Opaque(_))
            });
            work.push(Work {
                operations: operations(&statement.term) + 2.0 * nested.iter().map(repeats).sum::<f64>(),
                is_plain,
                references,
            });
        }
        Self { trips, work }
    }
}

/// Subscripts are free, and so is a product that is added to something.
fn operations(term: &Term) -> f64 {
    let is_product = |term: &Term| matches!(term.kind(), Kind::Binary(BinOp::Mul, ..));
    let of = |op: BinOp, has_product: bool| match op {
        BinOp::Add | BinOp::Sub if has_product => 0.0,
        BinOp::Div | BinOp::Rem => DIVISION,
        _ => 1.0,
    };
    let own = match term.kind() {
        Kind::Index(base, _) => return operations(base),
        Kind::Binary(op, left, right) => of(*op, is_product(left) || is_product(right)),
        Kind::Set { op: Some(op), value, .. } => of(*op, is_product(value)),
        Kind::Call(..) => CALL,
        Kind::If(..) | Kind::Conditional(..) | Kind::Increment { .. } => 1.0,
        _ => 0.0,
    };
    own + term.children().into_iter().map(operations).sum::<f64>()
}

/// A typical iteration of some loops.
struct Values<'a> {
    sizes: &'a Sizes,
    /// Each index with its value and its step.
    indices: Vec<(Symbol, f64, f64)>,
    trips: Vec<Trips>,
}

impl<'a> Values<'a> {
    fn in_the_middle(levels: &[Arc<Level>], sizes: &'a Sizes) -> Self {
        let mut values = Self { sizes, indices: vec![], trips: vec![] };
        for level in levels {
            let (start, step, trips) = match &level.range {
                Ok(range) => {
                    let room =
                        range.bounds.iter().filter(|bound| bound.coefficient(&range.index) * range.step < 0).map(
                            |bound| {
                                let at_start = bound.substitute(&range.index, &range.start);
                                let count = (values.affine(&at_start)
                                    / (bound.coefficient(&range.index) * -range.step) as f64)
                                    .floor()
                                    + 1.0;
                                Trips { count, is_exact: at_start.as_constant().is_some() }
                            },
                        );
                    // Sizes that are all alike make a difference of two look empty.
                    let room = room
                        .filter(|trips| trips.is_exact || trips.count > 2.0)
                        .min_by(|a, b| a.count.total_cmp(&b.count));
                    (values.affine(&range.start), range.step as f64, room)
                }
                Err(_) => (0.0, 1.0, None),
            };
            let trips = trips.map_or(Trips { count: UNKNOWN_TRIPS, is_exact: false }, |trips| Trips {
                count: trips.count.clamp(1.0, 1e9),
                ..trips
            });
            values.indices.push((level.index.clone(), start + step * (trips.count / 2.0).floor(), step));
            values.trips.push(trips);
        }
        values
    }

    fn symbol(&self, symbol: &Symbol) -> f64 {
        if let Some((_, value, _)) = self.indices.iter().find(|(index, ..)| index == symbol) {
            return *value;
        }
        match symbol.meaning() {
            Meaning::Var(var) => self.sizes.get(&**var.source_name()).copied().unwrap_or(UNKNOWN_SIZE),
            Meaning::Index(_) => UNKNOWN_SIZE / 2.0,
            Meaning::Product(factors) => factors.iter().map(|factor| self.symbol(factor)).product(),
            Meaning::Wrapped(value, ..) | Meaning::Select(_, value, _) => self.poly(value),
            Meaning::Op(op, left, right) => {
                let (left, right) = (self.poly(left), self.poly(right));
                match op {
                    BinOp::Min => left.min(right),
                    BinOp::Max => left.max(right),
                    BinOp::Div | BinOp::FloorDiv => left / right.max(1.0),
                    _ => left,
                }
            }
            _ => UNKNOWN_SIZE,
        }
    }

    fn poly(&self, poly: &Poly) -> f64 {
        poly.terms()
            .map(|(factors, coefficient)| {
                coefficient as f64 * factors.iter().map(|factor| self.symbol(factor)).product::<f64>()
            })
            .sum()
    }

    fn affine(&self, affine: &Affine) -> f64 {
        let atom = |atom: &Atom<Symbol>| match atom {
            Atom::Symbol(symbol) => self.symbol(symbol),
            Atom::Floor(dividend, divisor) => self.affine(dividend) / *divisor as f64,
        };
        affine.terms().map(|(part, coefficient)| coefficient as f64 * atom(part)).sum::<f64>() + affine.constant as f64
    }

    fn reference(&self, access: &Access) -> Reference {
        let own_loops = if let Base::Object { depth, .. } = access.location.base { depth } else { 0 };
        let offset = access.location.offset().cloned().unwrap_or_default();
        let sources = Symbol::sources(offset.symbols().into_iter().chain(access.location.symbols()));
        let stride = |depth: usize| {
            let mut next = Self { indices: self.indices.clone(), trips: vec![], ..*self };
            next.indices[depth].1 += next.indices[depth].2;
            let is_scattered = sources.iter().any(|symbol| {
                symbol.depth() == depth + 1 && matches!(symbol.meaning(), Meaning::Load(_) | Meaning::Unknown(_))
            });
            let is_own_copy = depth < own_loops;
            if is_scattered || is_own_copy {
                UNKNOWN_SIZE.powi((self.indices.len() - depth) as i32)
            } else {
                (next.poly(&offset) - self.poly(&offset)).abs()
            }
        };
        Reference {
            base: access.location.base.clone(),
            location: access.location.clone(),
            vars: access.term.root_var().into_iter().chain(access.location.base.var()).cloned().collect(),
            strides: (0..self.indices.len()).map(stride).collect(),
            offset: self.poly(&offset),
            cell_bytes: access.ty.size().unwrap_or(8) as f64,
            reads: access.mode.reads(),
            writes: access.mode.writes(),
            is_scalar: access.location.offset().is_none(),
            is_private: own_loops > 0,
        }
    }
}
