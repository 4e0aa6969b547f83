//! OpenMP combines the partial results of a reduction in the variable's own type, where they may overflow though the
//! whole does not. So a signed one is gathered in an unsigned variable, whose wrapping is exact.

use crate::helpers::Helpers;
use optitrust_ast::{BinOp, Storage, Term, Var};
use optitrust_kernel::checks::wrapping::unsigned_for;

/// The loop with unsigned variables for its sums and products that could overflow.
pub fn with_unsigned_reductions(term: &Term, helpers: &Helpers) -> Term {
    let may_overflow = |(op, var): &&(BinOp, Var)| {
        // Two `unsigned short`s are multiplied as `int`s.
        var.ty().as_int().is_some_and(|int| match op {
            BinOp::Add => int.signed,
            _ => *op == BinOp::Mul && (int.signed || int.bits == 16),
        })
    };
    let (mut new, mut before, mut after) = (term.clone(), vec![], vec![]);
    for (op, var) in term.as_loop().iter().flat_map(|header| &header.mode.reductions).filter(may_overflow) {
        let Some(ty) = var.ty().as_int().map(unsigned_for) else { continue };
        let part = Var::new(&helpers.fresh_name(&format!("{var}_part")), ty, Storage::Local, None);
        before.push(Term::declare(&part, Some(Term::int((*op == BinOp::Mul).into()))));
        after.push(Term::var(var).update(Some(*op), Term::read(&part)));
        new = new.rename(var, &part);
    }
    match before.is_empty() {
        true => new,
        false => super::in_place_of(&new, |bare| [before, vec![bare], after].concat()),
    }
}
