//! Polynomial normal forms. What is no sum or product becomes a factor, after its own operands are normalised.

use super::{
    expr::{Expr, Op, Ty},
    poly::{Monomial, Poly, Ratio, term_range},
    render,
};
use optitrust_ast::{BinOp, IntType};
use std::{cell::RefCell, collections::HashMap};

/// What normal forms may rely on.
#[derive(Clone, Copy)]
pub struct Algebra<'a> {
    /// Floating-point numbers count as real numbers.
    pub relaxed: bool,
    /// Products of sums are multiplied out.
    pub expands: bool,
    /// Polynomials that are not negative, from the outermost loop or branch inwards.
    pub facts: &'a [Poly],
    pub memo: &'a Memo,
}

/// The normal forms found so far, by expression, `relaxed`, `expands` and the number of facts. Without it, an operand
/// that is tried as a polynomial and then kept as a factor would double the work at each level.
pub type Memo = RefCell<HashMap<(Expr, bool, bool, usize), Poly>>;

impl Algebra<'_> {
    pub fn normal(&self, expr: &Expr) -> Poly {
        let key = (expr.clone(), self.relaxed, self.expands, self.facts.len());
        if let Some(known) = self.memo.borrow().get(&key) {
            return known.clone();
        }
        let mut poly = self.ring(expr).unwrap_or_else(|| Poly::factor(expr.map_args(|arg| self.canonical(arg))));
        if let Some(int) = expr.ty().as_int().filter(|int| !int.signed && int.bits >= 32) {
            poly = poly.map_coefficients(|value| IntType { signed: true, ..int }.wrap(value));
        }
        self.memo.borrow_mut().insert(key, poly.clone());
        poly
    }

    /// One spelling for all the expressions that have this normal form.
    pub fn canonical(&self, expr: &Expr) -> Expr {
        render::sum(&self.normal(expr), expr.ty()).unwrap_or_else(|| expr.clone())
    }

    fn ring(&self, expr: &Expr) -> Option<Poly> {
        let ty = expr.ty();
        if ty.is_float() && !self.relaxed {
            return None;
        }
        if let Some(value) = expr.range().value() {
            return Some(Poly::whole(value));
        }
        match (expr.op(), expr.args()) {
            (Op::Float(bits), _) => short_fraction(f64::from_bits(*bits)),
            (Op::Neg, [a]) => Poly::default().minus(&self.normal(a)),
            (Op::Cast, [a]) if ty.is_signed() => self.same_value(a, ty),
            (Op::Binary(op), [a, b]) => self.binary(*op, self.normal(a), self.normal(b), a.ty()),
            _ => None,
        }
    }

    /// The normal form of `operand`, if converting it, and each of its factors, to the signed `ty` changes nothing.
    fn same_value(&self, operand: &Expr, ty: Ty) -> Option<Poly> {
        let int = ty.as_int().filter(|int| int.bits >= 32)?;
        let is_kept = |expr: &Expr| ty.contains(expr.ty()) || expr.range().fits(int);
        let poly = match operand.ty().is_signed() {
            true => self.normal(operand),
            false => Poly::factor(self.canonical(operand)),
        };
        (is_kept(operand) && poly.factors().all(is_kept)).then_some(poly)
    }

    fn binary(&self, op: BinOp, a: Poly, b: Poly, ty: Ty) -> Option<Poly> {
        let opaque = |op, a: &Poly, b: &Poly| Some(Expr::binary(op, render::sum(a, ty)?, render::sum(b, ty)?));
        let whole = |poly: Poly| if poly.len() > 1 { render::sum(&poly, ty).map(Poly::factor) } else { Some(poly) };
        match op {
            BinOp::Add => self.recombine(a.plus(1, &b)?, ty),
            BinOp::Sub => self.recombine(a.minus(&b)?, ty),
            BinOp::Mul if self.expands || a.is_constant() || b.is_constant() => self.recombine(a.times(&b)?, ty),
            BinOp::Mul => whole(a)?.times(&whole(b)?),
            BinOp::Div if ty.is_float() && a == b && !a.is_zero() => Some(Poly::whole(1)),
            BinOp::Div if ty.is_float() => self.binary(BinOp::Mul, a, whole(b)?.inverse()?, ty),
            BinOp::Shl | BinOp::Shr => None,
            _ if !ty.is_signed() => opaque(op, &a, &b).map(Poly::factor),
            BinOp::Div | BinOp::FloorDiv | BinOp::Rem => self.divide(op, &a, &b).or_else(|| {
                let is_plain = op == BinOp::FloorDiv && self.is_at_least(&a, 0) && self.is_at_least(&b, 1);
                opaque(if is_plain { BinOp::Div } else { op }, &a, &b).map(Poly::factor)
            }),
            BinOp::Min | BinOp::Max => match (self.compare(BinOp::Le, &a, &b), self.compare(BinOp::Ge, &a, &b)) {
                (Some(true), _) => Some(if op == BinOp::Min { a } else { b }),
                (_, Some(true)) => Some(if op == BinOp::Min { b } else { a }),
                _ => opaque(op, &a, &b).map(Poly::factor),
            },
            _ if op.is_comparison() => self.compare(op, &a, &b).map(|holds| Poly::whole(holds.into())).or_else(|| {
                let (shared, left) = a.split(|monomial, ratio| b.coefficient(monomial) == Some(ratio));
                opaque(op, &left, &b.minus(&shared)?).map(Poly::factor)
            }),
            _ => opaque(op, &a, &b).map(Poly::factor),
        }
    }

    /// The quotient or remainder, when the dividend splits into a multiple of the divisor and less than one more.
    fn divide(&self, op: BinOp, dividend: &Poly, divisor: &Poly) -> Option<Poly> {
        let inverse = divisor.inverse().filter(|_| self.is_at_least(divisor, 1))?;
        let is_whole =
            |monomial: &Monomial, ratio: Ratio| ratio.bottom == 1 && monomial.values().all(|&power| power > 0);
        let (quotient, fraction) = dividend.times(&inverse)?.split(is_whole);
        let mut rest = fraction.times(divisor)?;
        let constant = divisor.range().value();
        if let (BinOp::Rem, Some(constant)) = (op, constant) {
            rest = rest.split(|monomial, ratio| term_range(monomial, ratio).is_multiple_of(constant)).1;
        }
        if !rest.is_zero() && op != BinOp::FloorDiv && !self.is_at_least(dividend, 0) {
            return None;
        }
        let carry = match constant {
            Some(constant) => self.lower_bound(&rest)?.div_euclid(constant),
            None => 0,
        };
        let rest = rest.plus(-carry, divisor)?;
        if !self.is_at_least(&rest, 0) || !self.is_at_least(&divisor.minus(&rest)?, 1) {
            return None;
        }
        if op == BinOp::Rem { Some(rest) } else { quotient.plus(carry, &Poly::whole(1)) }
    }

    /// Turns `x / c * c` back into `x` where the remainder is zero, or is also in the sum.
    fn recombine(&self, poly: Poly, ty: Ty) -> Option<Poly> {
        let mut result = poly.clone();
        for (factor, multiple) in poly.linear_terms().filter(|_| ty.is_signed()) {
            let (Op::Binary(BinOp::Div), [x, c]) = (factor.op(), factor.args()) else { continue };
            let Some(divisor) = c.range().value().filter(|&c| c > 0 && multiple % c == 0) else { continue };
            let remainder = Expr::binary(BinOp::Rem, x.clone(), c.clone());
            let has_remainder = poly.linear_terms().any(|term| term == (&remainder, multiple / divisor));
            if factor.ty().is_signed() && ty.contains(factor.ty()) && (has_remainder || remainder.is_constant()) {
                let rounded = self.normal(x).minus(&self.normal(&remainder))?;
                result = result.plus(-multiple, &Poly::factor(factor.clone()))?.plus(multiple / divisor, &rounded)?;
            }
        }
        Some(result)
    }
}

/// A literal such as 3 or 0.25. Any other, such as 0.1, stays a factor and keeps its spelling.
fn short_fraction(value: f64) -> Option<Poly> {
    const SCALE: i128 = 1 << 10;
    let scaled = value * SCALE as f64;
    let ratio = Ratio::new(scaled as i128, SCALE).filter(|_| scaled.fract() == 0.0 && value.abs() < 1e6)?;
    Some(Poly::term(Monomial::new(), ratio))
}
