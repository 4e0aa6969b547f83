//! The quick simplification of generated code: integer expressions and decided branches, by normal forms alone.

use super::{
    expr::{Expr, Op, Ty},
    problem::{MAX_NODES, Problem},
    scope::Scope,
    simplify::length,
    terms::{is_rewritable, is_rewritable_node, operation},
};
use optitrust_ast::{BinOp, IsPure, Kind, Term};

/// Which terms a pass may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only those that are not spelled by the source.
    Generated,
    All,
}

/// Simplifies the indices, bounds and tests in `term`, and drops the branches that cannot be taken.
/// No value changes. `term` is a file or a function, or else stands in `scope`.
pub fn tidy(term: &Term, scope: &Scope, is_pure_function: IsPure, reach: Reach) -> Term {
    let mut simplify = |term: &Term, scope: &Scope, converts: bool| {
        let is_integer = term.ty().as_int().is_some() && operation(term).is_some();
        let problem = is_integer.then(|| Problem::new(term, scope, is_pure_function, false).ok()).flatten();
        problem.and_then(|problem| shorten(&problem, term, converts)).unwrap_or_else(|| term.clone())
    };
    Walk { is_pure_function, reach, decides: true, rewrite: &mut simplify }.term(term, scope, false)
}

/// Rewrites each largest pure arithmetic expression in `term`, after those in its operands.
pub fn map_expressions(
    term: &Term,
    scope: &Scope,
    is_pure_function: IsPure,
    rewrite: &mut dyn FnMut(&Term, &Scope) -> Term,
) -> Term {
    let mut rewrite = |term: &Term, scope: &Scope, _| rewrite(term, scope);
    Walk { is_pure_function, reach: Reach::All, decides: false, rewrite: &mut rewrite }.term(term, scope, false)
}

/// Rewrites each largest integer expression of a function that the source does not spell.
pub(super) fn map_generated(function: &Term, rewrite: &mut dyn FnMut(&Term, &Scope) -> Term) -> Term {
    let mut rewrite = |term: &Term, scope: &Scope, _| rewrite(term, scope);
    let mut walk = Walk { is_pure_function: &|_| false, reach: Reach::Generated, decides: true, rewrite: &mut rewrite };
    walk.term(function, &Scope::default(), false)
}

/// `converts` says that the context takes any signed type that holds the value.
fn shorten(problem: &Problem, term: &Term, converts: bool) -> Option<Term> {
    let shortest = narrowed(&problem.collect(&length));
    let is_signed = |term: &Term| term.ty().promoted().as_int().is_some_and(|int| int.signed);
    let new = match problem.atoms.raise_bare(&shortest)? {
        bare if converts && is_signed(term) && is_signed(&bare) => bare,
        _ => problem.atoms.raise(&shortest)?.converted(term.ty()),
    };
    let is_shorter = length(&shortest).0 < length(&problem.root).0 || spelled_length(&new) < spelled_length(term);
    is_shorter.then(|| problem.with_notes(new))
}

/// Counts a suffix, as in `32L`, like a cast.
fn spelled_length(term: &Term) -> usize {
    let has_suffix = |part: &Term| matches!(part.kind(), Kind::Int(_)) && Ty::of(part.ty()) != Some(Ty::INT);
    term.descendants().map(|part| 1 + usize::from(has_suffix(part))).sum()
}

/// Computes in `int` where the operands are `int`s and ranges show that the result is one, which saves casts.
pub(super) fn narrowed(expr: &Expr) -> Expr {
    let expr = expr.map_args(narrowed);
    let fits = |expr: &Expr| Ty::INT.as_int().is_some_and(|int| expr.range().fits(int));
    let as_int = |arg: &Expr| match (arg.op(), arg.args()) {
        (Op::Cast, [inner]) if Ty::INT.contains(inner.ty()) => Some(inner.clone().converted(Ty::INT)),
        (Op::Int(_), _) if fits(arg) => Some(arg.clone().converted(Ty::INT)),
        _ => None,
    };
    match (expr.op(), expr.args().iter().map(as_int).collect::<Option<Vec<_>>>()) {
        (Op::Neg | Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div), Some(args))
            if expr.ty() == Ty::LONG && fits(&expr) =>
        {
            Expr::new(expr.op().clone(), Ty::INT, args).converted(Ty::LONG)
        }
        (Op::Binary(BinOp::Rem), Some(args)) if expr.ty() == Ty::LONG && args[1].range().lo > 0 => {
            Expr::new(expr.op().clone(), Ty::INT, args).converted(Ty::LONG)
        }
        _ => expr,
    }
}

struct Walk<'a> {
    is_pure_function: IsPure<'a>,
    reach: Reach,
    /// Whether constant tests are removed, and integers inside floating-point expressions are taken on their own.
    decides: bool,
    rewrite: &'a mut dyn FnMut(&Term, &Scope, bool) -> Term,
}

impl Walk<'_> {
    fn term(&mut self, term: &Term, scope: &Scope, converts: bool) -> Term {
        if self.reach == Reach::Generated && term.is_verbatim() {
            return term.clone();
        }
        if self.is_root(term) {
            let inner = self.operands(term, scope);
            return (self.rewrite)(&inner, scope, converts);
        }
        let new = match term.kind() {
            Kind::Seq(_) => return self.block(term, scope),
            _ => self.children(term, scope),
        };
        if self.decides { decide(&new).unwrap_or(new) } else { new }
    }

    fn is_root(&self, term: &Term) -> bool {
        operation(term).is_some()
            && !(self.decides && term.ty().as_int().is_none())
            && term
                .descendants()
                .take(MAX_NODES + 1)
                .enumerate()
                .all(|(seen, part)| seen < MAX_NODES && is_rewritable_node(part, self.is_pure_function))
    }

    /// Visits the operands of an expression that arithmetic does not look into.
    fn operands(&mut self, term: &Term, scope: &Scope) -> Term {
        term.map_children(|child| match operation(child) {
            Some(_) => self.operands(child, scope),
            None => self.term(child, scope, false),
        })
    }

    fn children(&mut self, term: &Term, scope: &Scope) -> Term {
        let mut positions = 0..;
        term.map_children(|child| {
            let position = positions.next().unwrap_or_default();
            let inner = scope.inside(term, position);
            self.term(child, inner.as_ref().unwrap_or(scope), converts(term, position))
        })
    }

    fn block(&mut self, block: &Term, scope: &Scope) -> Term {
        let mut scope = scope.clone();
        let (mut statements, mut changed) = (vec![], false);
        for statement in block.statements() {
            let new = self.term(statement, &scope, false);
            scope.pass(&new);
            changed |= !new.is(statement);
            let is_decided = matches!((statement.kind(), new.kind()), (Kind::If(..), Kind::Seq(_)));
            let has_notes = !new.notes().before.is_empty() || !new.notes().after.is_empty();
            if is_decided
                && !has_notes
                && new.statements().iter().all(|inner| inner.declared().is_empty() || inner.as_loop().is_some())
            {
                statements.extend_from_slice(new.statements());
            } else {
                statements.push(new);
            }
        }
        if changed { block.with_statements(statements) } else { block.clone() }
    }
}

/// Whether a part of `parent` means the same in any signed type that holds its value.
fn converts(parent: &Term, position: usize) -> bool {
    match (parent.kind(), position) {
        (Kind::Index(..), 1) | (Kind::Let(..) | Kind::If(..), 0) | (Kind::Set { op: None, .. }, 1) => true,
        (Kind::Binary(BinOp::Add | BinOp::Sub, ..), _) => parent.ty().is_pointer(),
        (Kind::For(header), 0 | 1) => header.index.ty().as_int().is_some_and(|int| int.signed),
        _ => false,
    }
}

/// The branch that a constant test selects.
fn decide(term: &Term) -> Option<Term> {
    let truth = |test: &Term| test.constant_value().map(|value| value != 0);
    let is_test = |term: &Term| matches!(term.kind(), Kind::Binary(op, ..) if op.is_comparison() || matches!(op, BinOp::And | BinOp::Or));
    match term.kind() {
        Kind::If(test, yes, no) => {
            let (taken, dropped) = if truth(test)? { (yes, no) } else { (no, yes) };
            (!dropped.has_labels() && term.directives().is_empty()).then(|| term.with_kind(taken.kind().clone()))
        }
        Kind::Conditional(test, yes, no) if term.ty().is_arithmetic() => {
            Some(if truth(test)? { yes } else { no }.clone().converted(term.ty()))
        }
        Kind::Binary(op @ (BinOp::And | BinOp::Or), a, b) => {
            let absorbing = *op == BinOp::Or;
            match (truth(a), truth(b)) {
                (Some(a), Some(b)) => Some(Term::int(if absorbing { a || b } else { a && b }.into())),
                (Some(value), _) if value == absorbing => Some(Term::int(value.into())),
                (_, Some(value)) if value == absorbing => is_rewritable(a, &|_| false).then(|| Term::int(value.into())),
                (Some(_), _) => is_test(b).then(|| b.clone()),
                (_, Some(_)) => is_test(a).then(|| a.clone()),
                _ => None,
            }
        }
        _ => None,
    }
}
