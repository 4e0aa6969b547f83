//! The variables in which OpenMP may gather a reduction.

use crate::helpers::Helpers;
use optitrust_analysis::Variables;
use optitrust_ast::{BinOp, Loop, Storage, Term, Var};
use optitrust_kernel::{checks::wrapping::unsigned_for, threads::stored_if_changed};

/// OpenMP stores into the variable even if no iteration does, and another thread may then be using it.
/// So a variable that others can reach is gathered in a local one.
pub fn with_local_reductions(term: &Term, variables: &Variables, helpers: &Helpers) -> Term {
    let (mut new, mut before, mut after) = (term.clone(), vec![], vec![]);
    let is_ours = |header: &&Loop| header.mode.parallel.as_ref().is_none_or(|parallel| !parallel.is_users);
    let reduced = term.as_loop().filter(is_ours).into_iter().flat_map(|header| &header.mode.reductions);
    for (_, var) in reduced.filter(|(_, var)| var.ty().is_arithmetic() && !variables.is_private(var)) {
        let [old, own] = ["before", "after"]
            .map(|end| Var::local(&helpers.fresh_name(&format!("{var}_{end}")), var.ty().unqualified()));
        before.extend([Term::declare(&old, Some(Term::read(var))), Term::declare(&own, Some(Term::read(&old)))]);
        after.push(stored_if_changed(var, &own, &old));
        new = new.rename(var, &own);
    }
    between(before, new, after)
}

/// OpenMP combines partial results in the variable's own type, where they may overflow though the whole does not.
/// So a signed one is gathered in an unsigned variable, whose wrapping is exact.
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
    between(before, new, after)
}

fn between(before: Vec<Term>, statement: Term, after: Vec<Term>) -> Term {
    match before.is_empty() {
        true => statement,
        false => super::in_place_of(&statement, |bare| [before, vec![bare], after].concat()),
    }
}
