//! Bounds of integer polynomials, from the ranges of their factors and the facts of enclosing loops and branches.

use super::{expr::Op, normal::Algebra, poly::Poly, range::Range};
use optitrust_ast::BinOp;

/// How many facts one proof may combine.
const MAX_FACTS_USED: usize = 4;

impl Algebra<'_> {
    pub fn lower_bound(&self, poly: &Poly) -> Option<i128> {
        self.bound(poly, MAX_FACTS_USED, i128::MAX)
    }

    pub fn is_at_least(&self, poly: &Poly, least: i128) -> bool {
        self.bound(poly, MAX_FACTS_USED, least).is_some_and(|bound| bound >= least)
    }

    pub fn compare(&self, op: BinOp, a: &Poly, b: &Poly) -> Option<bool> {
        let exceeds = |a: &Poly, b: &Poly, margin| a.minus(b).is_some_and(|excess| self.is_at_least(&excess, margin));
        match op {
            BinOp::Lt if exceeds(b, a, 1) => Some(true),
            BinOp::Lt => exceeds(a, b, 0).then_some(false),
            BinOp::Gt => self.compare(BinOp::Lt, b, a),
            BinOp::Ge => self.compare(BinOp::Lt, a, b).map(|holds| !holds),
            BinOp::Le => self.compare(BinOp::Ge, b, a),
            BinOp::Eq if exceeds(a, b, 1) || exceeds(b, a, 1) => Some(false),
            BinOp::Eq => (exceeds(a, b, 0) && exceeds(b, a, 0)).then_some(true),
            _ => self.compare(BinOp::Eq, a, b).map(|holds| !holds),
        }
    }

    /// The best lower bound found, stopping at one that is `enough`. Subtracting a fact can only lower a value.
    fn bound(&self, poly: &Poly, fuel: usize, enough: i128) -> Option<i128> {
        let mut best = Some(poly.range()).filter(|range| *range != Range::ALL).map(|range| range.lo);
        if fuel == 0 || poly.is_constant() || best >= Some(enough) {
            return best;
        }
        best = best.max(self.bound_by_cases(poly, fuel, enough));
        for (position, fact) in self.facts.iter().enumerate().rev() {
            if best >= Some(enough) {
                break;
            }
            let multiple = fact.terms().filter(|(monomial, _)| !monomial.is_empty()).find_map(|(monomial, ratio)| {
                let ours = poly.coefficient(monomial)?.top;
                (ours % ratio.top == 0 && ours / ratio.top > 0).then_some(ours / ratio.top)
            });
            if let Some(rest) = multiple.and_then(|multiple| poly.plus(-multiple, fact)) {
                best = best.max(Algebra { facts: &self.facts[..position], ..*self }.bound(&rest, fuel - 1, enough));
            }
        }
        best
    }

    /// A `min` or `max` is one of its operands, and is bounded on one side by both.
    fn bound_by_cases(&self, poly: &Poly, fuel: usize, enough: i128) -> Option<i128> {
        let is_extremum = |op: &Op| matches!(op, Op::Binary(BinOp::Min | BinOp::Max));
        let (factor, multiple) =
            poly.linear_terms().find(|(factor, _)| factor.ty().is_signed() && is_extremum(factor.op()))?;
        let rest = poly.plus(-multiple, &Poly::factor(factor.clone()))?;
        let plain = Algebra { facts: &[], ..*self };
        let cases =
            factor.args().iter().map(|arg| self.bound(&rest.plus(multiple, &plain.normal(arg))?, fuel - 1, enough));
        if (*factor.op() == Op::Binary(BinOp::Min)) == (multiple > 0) { cases.min()? } else { cases.max()? }
    }
}
