//! The loop's own sums, products and extrema, which each lane gathers apart until the loop ends.

use super::lanes::{self, Lanes, lane_of};
use optitrust_ast::{BinOp, Term, Type, Var};
use optitrust_kernel::checks::wrapping::unsigned_for;

impl Lanes<'_> {
    /// The type in which partial results cannot overflow.
    fn partial_type(op: BinOp, var: &Var) -> Type {
        var.ty().as_int().filter(|_| matches!(op, BinOp::Add | BinOp::Mul)).map_or(var.ty().unqualified(), unsigned_for)
    }

    pub fn partial_results(&mut self, op: BinOp, var: &Var, copies: usize) -> Option<Vec<Var>> {
        let lane =
            lane_of(var.ty()).filter(|lane| lane.size() >= Some(4) && self.region.variables().is_register(var))?;
        let first = match op {
            BinOp::Add | BinOp::BitXor => Term::int(0),
            BinOp::Mul => Term::int(1),
            _ => Term::read(var),
        };
        Some(Vec::from_iter(
            (0..copies).map(|_| self.declared(&format!("{var}_parts"), self.spread(first.duplicate(), &lane))),
        ))
    }

    /// Folds the vectors into one, that one in halves, and its last two lanes into the variable.
    pub fn gather_result(&mut self, op: BinOp, var: &Var, sums: &[Var]) -> Option<()> {
        let lane = Self::partial_type(op, var);
        let mut parts =
            sums.iter().map(|sum| Term::read(sum).converted(&self.vector_of(&lane))).collect::<Vec<_>>().into_iter();
        let first = parts.next()?;
        let mut all = parts.fold(first, |all, part| self.combined(op, all, part));
        let count = self.count;
        while self.count > 2 {
            let whole = self.declared(&format!("{var}_parts"), all);
            self.count /= 2;
            let pointer = self.vector_of(&lane).pointer_to();
            let [low, high] =
                [0, 1].map(|half| Term::var(&whole).address().cast(&pointer).index(Term::int(half)).get());
            all = self.combined(op, low, high);
        }
        self.count = count;
        let last = self.declared(&format!("{var}_parts"), all);
        for part in [0, 1].map(|at| lanes::lane(&last, Term::int(at))) {
            let update = match op {
                BinOp::Min | BinOp::Max => {
                    let is_better = Term::binary(
                        if op == BinOp::Min { BinOp::Lt } else { BinOp::Gt },
                        part.clone(),
                        Term::read(var),
                    );
                    Term::var(var).set(Term::conditional(is_better, part.duplicate(), Term::read(var)))
                }
                _ => Term::var(var).update(Some(op), part),
            };
            self.code.push(update);
        }
        Some(())
    }

    fn combined(&mut self, op: BinOp, left: Term, right: Term) -> Term {
        if matches!(op, BinOp::Min | BinOp::Max) {
            self.extremum(op, right, left)
        } else {
            Term::binary(op, left, right)
        }
    }
}
