//! The proof that a rewritten expression is defined whenever the original is.

use super::{
    expr::{Expr, Op},
    normal::Algebra,
    poly::Poly,
    range::Range,
};
use optitrust_ast::{BinOp, IntType};
use std::{cell::OnceCell, collections::HashMap};

/// How many parts of the original a new value is compared with, which keeps a long sum from taking cubic time.
const MOST_COMPARED: usize = 12;

/// Whether the operation is defined for any operands in these ranges, given whether its result `fits` its type.
pub fn is_defined(op: &Op, int: IntType, operands: &[Range], fits: impl FnOnce() -> bool) -> bool {
    let is_amount = |amount: &Range| amount.lo >= 0 && amount.hi < int.bits.into();
    match (op, operands) {
        (Op::Log2, _) => false,
        (Op::Binary(BinOp::Div | BinOp::Rem), [a, b]) => !(b.has(0) || int.signed && b.has(-1) && a.lo <= int.min()),
        (Op::Binary(BinOp::FloorDiv), [_, b]) => b.lo > 0,
        (Op::Binary(BinOp::Shr), [_, b]) => is_amount(b),
        (Op::Binary(BinOp::Shl), [a, b]) => is_amount(b) && (!int.signed || a.lo >= 0 && fits()),
        (Op::Int(_) | Op::Neg | Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul), _) => !int.signed || fits(),
        _ => true,
    }
}

/// What follows from the original being defined: each of its parts fits its type.
pub struct Safety<'a> {
    algebra: Algebra<'a>,
    parts: Vec<Expr>,
    signed_forms: OnceCell<Vec<(Poly, IntType)>>,
    /// For rewritten parts, the part of the original that has the same value.
    origins: HashMap<Expr, Expr>,
}

impl<'a> Safety<'a> {
    pub fn new(algebra: Algebra<'a>, original: &Expr) -> Self {
        let parts = original.parts();
        let origins = parts.iter().map(|part| (part.clone(), part.clone())).collect();
        Self { algebra: Algebra { expands: true, ..algebra }, parts, signed_forms: OnceCell::new(), origins }
    }

    /// Records that `new` was proved equal to `old`.
    pub fn learn(&mut self, old: &Expr, new: &Expr) {
        if let Some(origin) = self.origins.get(old).cloned() {
            self.origins.entry(new.clone()).or_insert(origin);
        }
    }

    /// Whether `expr` is known to have the value of a part of the original.
    pub fn is_computed(&self, expr: &Expr) -> bool {
        self.origins.contains_key(expr)
    }

    /// The innermost part of `expr` that may overflow, trap, or read what the original does not.
    pub fn first_unsafe(&self, expr: &Expr) -> Option<Expr> {
        expr.parts().into_iter().find(|part| !self.is_safe(part))
    }

    fn is_safe(&self, expr: &Expr) -> bool {
        if self.origins.get(expr) == Some(expr) {
            return true;
        }
        let operands: Vec<Range> = expr.args().iter().map(Expr::range).collect();
        match (expr.op(), expr.ty().as_int()) {
            (Op::Atom(_), _) => false,
            (_, None) => true,
            (op, Some(int)) => is_defined(op, int, &operands, || self.fits(expr, int)) || self.has_twin(expr),
        }
    }

    /// Whether the original does the same operation on the same values.
    fn has_twin(&self, expr: &Expr) -> bool {
        let same = |(new, old): (&Expr, &Expr)| {
            new == old || self.origins.get(new) == Some(old) || self.algebra.normal(new) == self.algebra.normal(old)
        };
        let mut twins = self.parts.iter().filter(|part| (part.op(), part.ty()) == (expr.op(), expr.ty()));
        twins.any(|twin| expr.args().iter().zip(twin.args()).all(same))
    }

    fn fits(&self, expr: &Expr, int: IntType) -> bool {
        if expr.range().fits(int) || self.is_computed(expr) {
            return true;
        }
        let forms = self.signed_forms.get_or_init(|| {
            let signed = self.parts.iter().filter(|part| part.ty().is_signed() && !part.is_literal());
            signed.filter_map(|part| Some((self.algebra.normal(part), part.ty().as_int()?))).collect()
        });
        let value = self.algebra.normal(expr);
        if forms.iter().any(|(part, ty)| *part == value && int.contains(*ty)) {
            return true;
        }
        let mut nearest: Vec<_> = forms.iter().collect();
        nearest.sort_by_key(|(part, _)| {
            (part.len().abs_diff(value.len()), part.factors().next() != value.factors().next())
        });
        nearest.truncate(MOST_COMPARED);
        // On each side, the value is within the limit, or is no further out than a part of the original allows.
        [1, -1].into_iter().all(|sign| {
            let limit = |int: IntType| if sign > 0 { int.min() } else { -int.max() };
            let is_within = |part: &Poly, part_limit: i128| {
                let excess = value.minus(part).and_then(|excess| Poly::default().plus(sign, &excess));
                excess.is_some_and(|excess| self.algebra.is_at_least(&excess, limit(int) - part_limit))
            };
            is_within(&Poly::default(), 0) || nearest.iter().any(|(part, ty)| is_within(part, limit(*ty)))
        })
    }
}
