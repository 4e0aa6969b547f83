//! One spelling for the subscripts that steps have written: a flat sum such as `i * n + 2 * t - 1`.

use super::{
    expr::{Expr, Op, Ty},
    problem::Problem,
    safety::Safety,
    scope::Scope,
    simplify::length,
    tidy::map_generated,
};
use optitrust_ast::{BinOp, IntType, Kind, Term};
use std::collections::BTreeSet;

/// A factor up to this reads as a multiple and stands first. A larger one reads as the length of a row.
const LARGEST_MULTIPLE: i128 = 16;

pub fn with_plain_subscripts(function: &Term) -> Term {
    let subscripts =
        function.descendants().filter(|part| matches!(part.kind(), Kind::Index(..))).map(|part| part.child(1));
    // Steps compute in `long`. Any other sum with a span is the source's, with other names.
    let subscripts = BTreeSet::from_iter(
        subscripts
            .filter(|own| {
                own.span().is_none() && own.ty().as_int().is_some_and(|int| int.signed) && !is_wrapping_sum(own)
                    || Ty::of(own.ty()) == Some(Ty::LONG)
            })
            .map(Term::id),
    );
    map_generated(function, &mut |term, scope| {
        subscripts.contains(&term.id()).then(|| plainest(term, scope)).flatten().unwrap_or_else(|| term.clone())
    })
}

/// A sum of the source that wraps round is read in unsigned arithmetic. Printing drops the casts only from its own terms.
fn is_wrapping_sum(subscript: &Term) -> bool {
    let Kind::Cast(sum) = subscript.kind() else { return false };
    sum.span().is_some() && sum.ty().as_int() == Some(IntType::UNSIGNED)
}

fn plainest(term: &Term, scope: &Scope) -> Option<Term> {
    let mut problem = Problem::new(term, scope, &|_| false, false).ok()?;
    let (flat, large_terms) = flattened(&problem.root);
    let mut safety = Safety::new(problem.algebra(), &problem.root);
    safety.learn(&problem.root, &flat);
    // A subscript is far from the ends of a `long`, and so is its only large term.
    let is_better = length(&flat).0 <= length(&problem.root).0
        && (flat.ty() == Ty::LONG && large_terms <= 1 || safety.first_unsafe(&flat).is_none());
    let sum = if is_better { flat } else { problem.root.clone() };
    problem.atoms.keep_only_source_spellings();
    Some(problem.with_notes(problem.atoms.raise_bare(&super::tidy::narrowed(&ordered(&sum, &problem)))?))
}

/// The sum with no brackets, a positive term first and its numbers last. Products stay in their own types.
/// Also tells how many of its terms may not fit an `int`.
fn flattened(sum: &Expr) -> (Expr, usize) {
    fn collect(expr: &Expr, is_added: bool, ty: Ty, terms: &mut Vec<(bool, Expr)>) {
        match (expr.op(), expr.args()) {
            (Op::Binary(op @ (BinOp::Add | BinOp::Sub)), [a, b]) if expr.ty() == ty || b.is_literal() => {
                collect(a, is_added, ty, terms);
                collect(b, is_added == (*op == BinOp::Add), ty, terms);
            }
            (Op::Cast, [inner]) if inner.ty() == Ty::INT && expr.ty() == ty => collect(inner, is_added, ty, terms),
            _ => terms.push((is_added, expr.clone().converted(ty))),
        }
    }
    let mut terms = vec![];
    collect(sum, true, sum.ty(), &mut terms);
    let large_terms = terms.iter().filter(|(_, term)| !term.range().fits(IntType::INT)).count();
    let number = |(is_added, term): &(bool, Expr)| {
        term.range().value().filter(|_| term.is_literal()).map(|it| if *is_added { it } else { -it })
    };
    if terms.iter().filter_map(number).count() > 1 {
        let total: i128 = terms.iter().filter_map(number).sum();
        terms.retain(|term| number(term).is_none());
        terms.extend((total != 0).then(|| (total > 0, Expr::int(total.abs(), sum.ty()))));
    }
    terms.sort_by_key(|(_, term)| term.is_literal());
    let Some(first) = terms.iter().position(|(is_added, _)| *is_added) else { return (sum.clone(), 0) };
    let (_, first) = terms.remove(first);
    let op = |is_added| if is_added { BinOp::Add } else { BinOp::Sub };
    (terms.into_iter().fold(first, |total, (is_added, term)| Expr::binary(op(is_added), total, term)), large_terms)
}

/// In each product, a small multiple comes first, and an index before the size that it is multiplied by.
fn ordered(expr: &Expr, problem: &Problem) -> Expr {
    if problem.atoms.is_spelled(expr) {
        return expr.clone();
    }
    let expr = expr.map_args(|arg| ordered(arg, problem));
    let rank = |factor: &Expr| match factor.op() {
        Op::Int(value) if value.abs() <= LARGEST_MULTIPLE => u16::MAX,
        _ => factor.depth().into(),
    };
    match (expr.op(), expr.args()) {
        (Op::Binary(BinOp::Mul), [a, b]) if rank(a) < rank(b) => Expr::binary(BinOp::Mul, b.clone(), a.clone()),
        _ => expr,
    }
}
