//! The vector code without the names that a reader does not need.

use super::lanes::lane_type;
use optitrust_analysis::Writes;
use optitrust_ast::{BinOp, Kind, Term, TypeKind, Var};
use optitrust_kernel::copying::mentions;
use std::collections::BTreeSet;

/// A statement grows to at most so many terms.
const LONGEST: usize = 60;

/// `is_pure` tells which functions have no effect.
pub fn shortened(code: &Term, is_pure: &dyn Fn(&Term) -> bool) -> Term {
    with_plain_numbers(&inlined(&without_unused(code), is_pure))
}

/// The code without the declarations that nothing names. Their values have no effect.
fn without_unused(code: &Term) -> Term {
    fn pruned(term: &Term, named: &BTreeSet<Var>) -> Term {
        let term = term.map_children(|child| pruned(child, named));
        let is_unused = |own: &Term| matches!(own.kind(), Kind::Let(var, _) if !named.contains(var));
        match term.kind() {
            Kind::Seq(all) if all.iter().any(is_unused) => {
                term.with_statements(all.iter().filter(|own| !is_unused(own)).cloned().collect())
            }
            _ => term,
        }
    }
    let shorter = pruned(code, &code.descendants().flat_map(Term::named).collect());
    if shorter.is(code) { shorter } else { without_unused(&shorter) }
}

/// Puts each value of ours that is used once, before anything is stored, where it is used. A copy goes wherever it is used.
fn inlined(term: &Term, is_pure: &dyn Fn(&Term) -> bool) -> Term {
    let term = term.map_children(|child| inlined(child, is_pure));
    let Kind::Seq(statements) = term.kind() else { return term };
    let acts = |code: &Term| {
        code.descendants().any(|part| match part.kind() {
            Kind::Call(callee, _) => part.ty().is_void() || !is_pure(callee),
            other => {
                matches!(other, Kind::Set { .. } | Kind::Increment { .. } | Kind::Opaque(_)) || part.ty().is_watched()
            }
        })
    };
    let mut rest: Vec<Term> = vec![];
    for statement in statements.iter().rev() {
        rest.insert(0, statement.clone());
        let Kind::Let(var, Some(value)) = statement.kind() else { continue };
        let later = Term::seq(rest[1..].to_vec());
        let is_ours =
            var.span().is_none() && matches!(var.ty().kind(), TypeKind::Vector(..)) && value.ty().same_as(var.ty());
        if !is_ours || acts(value) || reads(&later, var) != mentions(&later, var) {
            continue;
        }
        let is_copy = value.as_read().is_some_and(|other| {
            reads(&later, other) == mentions(&later, other) && !Writes::of([&later]).vars.contains(other)
        });
        let leaves_it_alone = |own: &Term| match own.kind() {
            Kind::Set { place, value: new, .. } if let Some(other) = place.as_var().filter(|_| is_vector(place)) => {
                !value.mentions(other) && !acts(new)
            }
            _ => !acts(own),
        };
        let user =
            rest[1..].iter().find(|own| own.mentions(var) || !leaves_it_alone(own) || own.first_jump_out().is_some());
        let is_next = mentions(&later, var) == 1
            && user.is_some_and(|user| {
                let operands = match user.kind() {
                    Kind::If(test, ..) => vec![test],
                    Kind::Let(..) | Kind::Set { .. } | Kind::Call(..) => user.children(),
                    _ => vec![],
                };
                let size = operands.iter().chain([&value]).map(|own| own.descendants().count()).sum::<usize>();
                operands.iter().any(|own| own.mentions(var)) && !operands.iter().any(|own| acts(own)) && size <= LONGEST
            });
        if is_copy || is_next {
            rest = later.substitute(var, value).statements().to_vec();
        }
    }
    if rest.len() == statements.len() { term.clone() } else { term.with_statements(rest) }
}

fn is_vector(term: &Term) -> bool {
    matches!(term.ty().kind(), TypeKind::Vector(..))
}

/// How often the variable is read whole, and not for one of its lanes.
fn reads(code: &Term, var: &Var) -> usize {
    let takes_whole = |part: &&Term| !matches!(part.kind(), Kind::Index(..));
    code.descendants().filter(takes_whole).flat_map(Term::children).filter(|own| own.as_read() == Some(var)).count()
}

/// C spreads a real number by itself where the other operand is a vector.
fn with_plain_numbers(term: &Term) -> Term {
    let term = term.map_children(with_plain_numbers);
    let number = |operand: &Term| {
        match operand.kind() {
        Kind::Binary(BinOp::Sub, number, zeros) if number.ty().as_float().is_some() && number.ty().same_as(&lane_type(zeros)) => {
            matches!(zeros.kind(), Kind::Aggregate(lanes) if matches!(&lanes[..], [only] if only.constant_value() == Some(0))).then(|| number.clone())
        }
        _ => None,
    }
    };
    match term.kind() {
        Kind::Binary(op, left, right) if is_vector(left) && is_vector(right) => match (number(left), number(right)) {
            (Some(left), _) => term.with_kind(Kind::Binary(*op, left, right.clone())),
            (_, Some(right)) => term.with_kind(Kind::Binary(*op, left.clone(), right)),
            _ => term.clone(),
        },
        Kind::Cast(whole) if term.ty().as_float().is_some() && term.span().is_none() => match whole.kind() {
            Kind::Int(value @ 0..1024) if whole.spelling().is_none_or(|text| text.parse::<u16>().is_ok()) => {
                Term::new(Kind::Float(*value as f64), term.ty().clone())
            }
            _ => term.clone(),
        },
        _ => term.clone(),
    }
}
