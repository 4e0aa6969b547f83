//! Running minima and maxima of reals whose order does not matter.
//!
//! The order shows only in which NaN, or which of 0.0 and -0.0, is kept. So it does not matter for a variable that
//! never holds a NaN or -0.0, such as the largest `fabs` so far.

use crate::Variables;
use optitrust_ast::{BinOp, Kind, Term, UnOp, Var};

/// Variables are followed to their values only so many times, since they may name each other.
const MOST_DEPTH: usize = 4;

/// An assignment that takes `candidate` if it is better than the variable's value, and so never takes a NaN.
pub struct Extremum<'a> {
    /// `Min` or `Max`.
    pub op: BinOp,
    pub candidate: &'a Term,
    /// The candidate also wins a tie.
    pub takes_ties: bool,
}

impl<'a> Extremum<'a> {
    /// `x > m` and its kin, where `var` is `m`.
    pub fn tested(test: &'a Term, var: &Var) -> Option<Self> {
        let Kind::Binary(op @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge), a, b) = test.kind() else { return None };
        let is_first = b.as_read() == Some(var);
        let candidate = Some(if is_first { a } else { b }).filter(|_| is_first || a.as_read() == Some(var))?;
        let is_larger = matches!(op, BinOp::Gt | BinOp::Ge) == is_first;
        let (op, takes_ties) = (if is_larger { BinOp::Max } else { BinOp::Min }, matches!(op, BinOp::Le | BinOp::Ge));
        (candidate.ty().same_as(var.ty()) && !candidate.mentions(var)).then_some(Self { op, candidate, takes_ties })
    }

    /// `x > m ? x : m` and its kin.
    pub fn selected(value: &'a Term, var: &Var) -> Option<Self> {
        let Kind::Conditional(test, yes, no) = value.kind() else { return None };
        Self::tested(test, var).filter(|own| own.candidate.same_as(yes) && no.as_read() == Some(var))
    }

    /// `fmax(m, x)` and its kin, which differ from the test `x > m` only if `m` is a NaN or a zero meets the other.
    pub fn called(value: &'a Term, var: &Var) -> Option<Self> {
        let (name, [a, b]) = math_call(value)? else { return None };
        let op = [("fmin", BinOp::Min), ("fmax", BinOp::Max)].into_iter().find(|own| own.0 == name)?.1;
        let candidate = [(a, b), (b, a)].into_iter().find(|(_, other)| other.as_read() == Some(var))?.0;
        let is_plain = [value, candidate].iter().all(|part| part.ty().same_as(var.ty())) && !candidate.mentions(var);
        is_plain.then_some(Self { op, candidate, takes_ties: false })
    }
}

/// The function's name without the letter of its precision, and the arguments. C reserves these names.
fn math_call(value: &Term) -> Option<(&str, &[Term])> {
    let Kind::Call(callee, arguments) = value.kind() else { return None };
    let name = callee.as_var()?.name().trim_start_matches("__builtin_");
    let stem = ["fabs", "fmin", "fmax", "sqrt", "hypot", "exp"].into_iter();
    let mut stem = stem.filter(|stem| matches!(name.strip_prefix(stem), Some("" | "f" | "l")));
    stem.next().filter(|_| value.ty().as_float().is_some()).map(|stem| (stem, &arguments[..]))
}

/// Whether `var` only ever holds a finite constant, or the `op` of itself and values that are not -0.0.
///
/// OpenMP may start a thread's copy at the largest finite number, which would hide an infinite first value.
pub fn is_exact_extremum(function: &Term, variables: &Variables, var: &Var, op: BinOp) -> bool {
    let signs = Signs { function, variables };
    let is_update = |value: &Term| {
        let own = Extremum::selected(value, var).or_else(|| Extremum::called(value, var));
        own.is_some_and(|own| {
            own.op == op
                && !own.candidate.has_effects_unless(&|function| crate::is_pure_function(function.name()))
                && signs.is_no_negative_zero(own.candidate)
        })
    };
    let is_start = |value: &Term| {
        constant(value).is_some_and(|own| {
            own.abs() <= largest(var) && (own == 0.0 && own.is_sign_positive() || own.abs() >= f32::MIN_POSITIVE.into())
        })
    };
    var.ty().as_float().is_some()
        && !var.ty().is_half()
        && signs.all_values(var, &|op, value| op.is_none() && (is_start(value) || is_update(value)))
}

/// The largest finite value of a real variable, or one that it surely holds.
pub fn largest(var: &Var) -> f64 {
    if var.ty().size() == Some(4) { f32::MAX.into() } else { f64::MAX }
}

fn constant(value: &Term) -> Option<f64> {
    match value.kind() {
        _ if let Some(whole) = value.constant_value() => Some(whole as f64),
        Kind::Float(real) => Some(*real),
        Kind::Unary(UnOp::Neg, operand) => constant(operand).map(|real| -real),
        Kind::Cast(operand) if value.ty().size() == Some(4) => constant(operand).map(|real| (real as f32).into()),
        Kind::Cast(operand) if value.ty().size() == Some(8) => constant(operand),
        _ => None,
    }
    .filter(|_| value.ty().as_float().is_some() && !value.ty().is_half() || value.constant_value().is_some())
}

struct Signs<'a> {
    function: &'a Term,
    variables: &'a Variables,
}

impl Signs<'_> {
    /// Whether the variable is a local that only plain assignments reach, each of which passes.
    fn all_values(&self, var: &Var, passes: &dyn Fn(Option<BinOp>, &Term) -> bool) -> bool {
        let mut is_declared = false;
        let is_fine = |part: &Term| match part.kind() {
            _ if part.copies().any(|copy| copy.original == *var) => false,
            Kind::Let(own, value) if own == var => {
                is_declared = true;
                value.iter().all(|value| passes(None, value))
            }
            Kind::Set { place, op, value } if place.as_var() == Some(var) => passes(*op, value),
            Kind::Increment { place, .. } => place.as_var() != Some(var),
            _ => true,
        };
        self.variables.is_register(var) && self.function.descendants().all(is_fine) && is_declared
    }

    fn is_no_negative_zero(&self, value: &Term) -> bool {
        let is_zero = |part: &Term| constant(part).is_some_and(|own| own.to_bits() == 0);
        matches!(value.kind(), Kind::Binary(BinOp::Add, _, zero) if is_zero(zero))
            || self.is_unsigned(value, MOST_DEPTH)
    }

    /// Whether the value is 0.0 or more, or a NaN.
    fn is_unsigned(&self, value: &Term, depth: usize) -> bool {
        let is_unsigned = |part: &Term| self.is_unsigned(part, depth);
        match value.kind() {
            _ if let Some(own) = constant(value) => own.is_sign_positive(),
            _ if value.ty().as_float().is_none() => value.ty().as_int().is_some_and(|int| !int.signed),
            _ if let Some((name, arguments)) = math_call(value) => {
                matches!(name, "fabs" | "hypot" | "exp") || arguments.iter().all(is_unsigned)
            }
            Kind::Binary(BinOp::Mul, a, b) if a.same_as(b) && !a.has_effects() => true,
            Kind::Binary(BinOp::Add | BinOp::Mul | BinOp::Div, a, b) | Kind::Conditional(_, a, b) => {
                is_unsigned(a) && is_unsigned(b)
            }
            Kind::Cast(operand) => is_unsigned(operand),
            Kind::Get(place) if let Some(var) = place.as_var().filter(|_| depth > 0) => {
                self.all_values(var, &|op, value| {
                    matches!(op, None | Some(BinOp::Add | BinOp::Mul | BinOp::Div))
                        && self.is_unsigned(value, depth - 1)
                })
            }
            _ => false,
        }
    }
}
