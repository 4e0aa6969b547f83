//! The operations of one statement, and what a compiler can make of them.

use optitrust_analysis::Accumulation;
use optitrust_ast::{BinOp, Kind, Storage, Term, Var};
use optitrust_kernel::Program;
use optitrust_lower::{has_instruction, has_vector_version, is_plain_masked_store, short_factors};

/// Cycles until a result can be used.
pub const FLOAT_LATENCY: f64 = 3.0;
const DIVISION_LATENCY: f64 = 13.0;
/// Pipelined operations that one call of the library is worth.
const CALL: f64 = 60.0;
/// The same for a function such as `fmax` or `round`, which is one or two instructions in vectors.
const SHORT_CALL: f64 = 12.0;

/// Each allows what those before it do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Vectors {
    #[default]
    Never,
    /// Under a `simd` pragma.
    IfAsked,
    /// A compiler finds them by itself.
    Unasked,
    /// The last pass writes them as vector types, which stay in registers.
    Typed,
}

/// A sum of integers of 8 or 16 bits, which one instruction widens and adds along a row.
#[derive(Clone, Copy, PartialEq)]
pub enum NarrowSum {
    OfProducts,
    Other,
}

/// The right side of a statement that adds to a variable or a cell.
fn summand(statement: &Term) -> Option<&Term> {
    let Kind::Set { place, value, op } = statement.kind() else { return None };
    Accumulation::of(place, *op, value).filter(|sum| sum.op == BinOp::Add).map(|_| value)
}

impl NarrowSum {
    pub fn of(statement: &Term) -> Option<Self> {
        let (place, value) = (statement.children().first().copied()?, summand(statement)?);
        let cells = Vec::from_iter(
            value.descendants().filter(|part| matches!(part.kind(), Kind::Index(..)) && part.ty().is_arithmetic()),
        );
        let is_narrow =
            place.ty().as_int().is_some() && !cells.is_empty() && cells.iter().all(|cell| cell.ty().size() <= Some(2));
        let is_spelled_out = matches!(statement.kind(), Kind::Set { op: None, .. });
        let has_product = [value]
            .into_iter()
            .chain(value.children().into_iter().filter(|_| is_spelled_out))
            .any(|part| short_factors(part).is_some());
        is_narrow.then_some(if has_product { Self::OfProducts } else { Self::Other })
    }
}

#[derive(Default)]
pub struct Work {
    pub operations: f64,
    /// For each product that copies of the statement may share, the depths of the loops that it varies with.
    pub shared: Vec<Vec<usize>>,
    /// Operations that only scalar code has.
    pub overhead: f64,
    pub divisions: f64,
    /// Tests of the data, other than for a minimum or a maximum.
    pub branches: f64,
    /// Between numbers of different widths.
    pub conversions: f64,
    /// Cycles of the longest path through the statement.
    pub latency: f64,
    pub vectors: Vectors,
    /// Of the widest number that it stores or loads.
    pub lane_bytes: f64,
    pub narrow_sum: Option<NarrowSum>,
    /// A sum of reals that may be reordered.
    pub is_free_sum: bool,
}

impl Work {
    pub fn of(statement: &Term, indices: &[&Var], program: &Program) -> Self {
        let mut work =
            Self { vectors: Vectors::Typed, lane_bytes: 1.0, narrow_sum: NarrowSum::of(statement), ..Self::default() };
        work.is_free_sum =
            program.options().relaxed && summand(statement).is_some_and(|own| own.ty().as_float().is_some());
        work.latency = work.count(statement, program);
        let is_local =
            |part: &Term| part.as_var().is_some_and(|var| var.storage() == Storage::Local && !indices.contains(&var));
        // A processor predicts a test of the indices alone.
        let is_of_data =
            |test: &Term| test.descendants().any(|part| is_local(part) || part.is_place() && part.as_var().is_none());
        let mut tests =
            statement.descendants().filter(|part| matches!(part.kind(), Kind::If(..) | Kind::Conditional(..)));
        if !tests.any(|part| is_of_data(part.child(0))) {
            work.branches = 0.0;
        }
        let values = statement.descendants().filter(|part| matches!(part.kind(), Kind::Binary(BinOp::Mul, ..)));
        for product in values.filter(|own| own.ty().as_float().is_some() && !own.descendants().any(is_local)) {
            let depths = Vec::from_iter((0..indices.len()).filter(|&depth| product.mentions(indices[depth])));
            work.shared.extend((depths.len() < indices.len()).then_some(depths));
        }
        work
    }

    /// Returns the term's latency. Subscripts are free, and so is a product of floats that is added to something.
    fn count(&mut self, term: &Term, program: &Program) -> f64 {
        let is_float = term.ty().as_float().is_some();
        let is_product = |term: &Term| matches!(term.kind(), Kind::Binary(BinOp::Mul, ..));
        let bytes = |term: &Term| term.ty().size().filter(|_| term.ty().is_arithmetic()).map(|size| size as f64);
        let is_number = |term: &&Term| term.constant_value().is_none() && !matches!(term.kind(), Kind::Float(_));
        let mut operation = |op: BinOp, operands: [&Term; 2]| {
            let [left, right] = operands.map(|operand| Some(operand).filter(is_number).and_then(bytes).or(bytes(term)));
            self.conversions += f64::from([left, right].iter().filter(|own| **own != bytes(term)).count() as u8);
            match op {
                BinOp::Div | BinOp::Rem if is_float || operands[1].constant_value().is_none() => {
                    self.divisions += 1.0;
                    (0.0, DIVISION_LATENCY, if is_float { Vectors::Typed } else { Vectors::Never })
                }
                BinOp::Div | BinOp::Rem => (5.0, 6.0, Vectors::Unasked),
                BinOp::Add | BinOp::Sub if is_float && operands.into_iter().any(is_product) => {
                    (0.0, FLOAT_LATENCY, Vectors::Typed)
                }
                BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::BitAnd | BinOp::BitOr | BinOp::BitXor => {
                    (1.0, if is_float || op == BinOp::Mul { FLOAT_LATENCY } else { 1.0 }, Vectors::Typed)
                }
                _ => (1.0, 1.0, Vectors::Unasked),
            }
        };
        let (operations, latency, vectors) = match term.kind() {
            Kind::Index(..) | Kind::Field(..) | Kind::Deref(_) | Kind::Var(_) => {
                let is_cell = !matches!(term.kind(), Kind::Var(_)) || is_float;
                self.lane_bytes = self.lane_bytes.max(bytes(term).filter(|_| is_cell).unwrap_or(1.0));
                return 0.0;
            }
            Kind::Binary(op, left, right) => operation(*op, [left, right]),
            Kind::Set { op: Some(op), place, value } => operation(*op, [place, value]),
            Kind::Cast(operand) if is_number(&operand) && bytes(operand) != bytes(term) => {
                self.conversions += 1.0;
                (0.0, 1.0, Vectors::Unasked)
            }
            // Its test repeats its operands if it is a minimum or a maximum.
            Kind::Conditional(test, yes, _) if test.children().into_iter().any(|side| side.same_as(yes)) => {
                self.vectors = self.vectors.min(Vectors::Unasked);
                return self.count(test, program) + 1.0;
            }
            Kind::Conditional(..) => {
                self.branches += 1.0;
                let is_hard = |part: &Term| may_raise_flags(part) || matches!(part.kind(), Kind::Index(..));
                let is_hard = term.children()[1..].iter().flat_map(|branch| branch.descendants()).any(is_hard);
                (1.0, 2.0, if is_hard { Vectors::IfAsked } else { Vectors::Unasked })
            }
            Kind::Increment { .. } => (1.0, 2.0, Vectors::Unasked),
            Kind::If(..) if is_plain_masked_store(term) => (1.0, 2.0, Vectors::Unasked),
            Kind::If(test, yes, _) => {
                let is_side = |value: &Term| test.children().into_iter().any(|side| side.same_as(value));
                let is_extreme = |part: &Term| matches!(part.kind(), Kind::Set { value, .. } if is_side(value));
                self.branches += f64::from(!yes.descendants().any(is_extreme));
                let stores = |part: &Term| matches!(part.kind(), Kind::Set { place, .. } if place.as_var().is_none());
                let loads = |part: &Term| {
                    matches!(part.kind(), Kind::Index(..)) && !test.descendants().any(|own| own.same_as(part))
                };
                let is_hard =
                    |part: &Term| stores(part) || loads(part) || may_raise_flags(part) || !part.own_jumps().is_empty();
                let is_hard = term.children()[1..].iter().flat_map(|branch| branch.descendants()).any(is_hard);
                (1.0, 2.0, if is_hard { Vectors::IfAsked } else { Vectors::Unasked })
            }
            Kind::Call(callee, _) => match callee.as_var().filter(|function| program.is_formula(function)) {
                Some(function) if !program.is_pure_function(function) => (2.0, 2.0, Vectors::Unasked),
                Some(function) if function.name().starts_with("sqrt") => {
                    self.divisions += 1.5;
                    (0.0, DIVISION_LATENCY, Vectors::IfAsked)
                }
                Some(function) if function.name().contains("abs") => (1.0, 1.0, Vectors::Unasked),
                Some(function) if has_instruction(program, function) => {
                    self.overhead += SHORT_CALL;
                    (2.0, FLOAT_LATENCY, Vectors::IfAsked)
                }
                Some(function) if has_vector_version(program, function) => (CALL, CALL / 2.0, Vectors::IfAsked),
                _ => (CALL, CALL / 2.0, Vectors::Never),
            },
            Kind::For(_) | Kind::Repeat(_) => (1.0, 1.0, Vectors::IfAsked),
            Kind::Opaque(opaque) if !opaque.inert => (1.0, 1.0, Vectors::Never),
            _ => (0.0, 0.0, Vectors::Typed),
        };
        if let Kind::Set { place, .. } = term.kind() {
            self.lane_bytes = self.lane_bytes.max(bytes(place).unwrap_or(8.0));
        }
        self.operations += operations;
        let slowest = term.children().into_iter().map(|child| self.count(child, program)).fold(0.0, f64::max);
        self.vectors = self.vectors.min(vectors).min(if self.conversions > 0.0 { Vectors::Unasked } else { vectors });
        latency + slowest
    }
}

/// A compiler does not compute such a thing in a lane whose branch is not taken.
fn may_raise_flags(term: &Term) -> bool {
    term.ty().as_float().is_some() && matches!(term.kind(), Kind::Binary(..) | Kind::Set { op: Some(_), .. })
}
