//! The forms that OpenMP allows for an atomic statement.

use crate::Program;
use optitrust_ast::{Atomic, BinOp, Diagnostic, Directive, Kind, NodeId, Result, Term};
use std::collections::BTreeSet;

/// The kind of the statement's `omp atomic`, if it has one.
fn kind_of(statement: &Term) -> Option<Atomic> {
    statement.directives().iter().find_map(Directive::atomic)
}

/// The cell that is accessed atomically, if the statement has a form that OpenMP allows for this kind.
pub fn atomic_cell(kind: Atomic, statement: &Term) -> Option<&Term> {
    let (cell, others) = match (kind, statement.kind()) {
        (Atomic::Update, _) => updated(statement)?,
        (Atomic::Write, Kind::Set { place, op: None, value }) => (place, vec![value]),
        (Atomic::Read, Kind::Set { place, op: None, value }) if matches!(value.kind(), Kind::Get(_)) => {
            (value.child(0), vec![place])
        }
        (Atomic::Capture, Kind::Set { place, op: None, value }) => {
            updated(value).map(|(cell, others)| (cell, [others, vec![place]].concat()))?
        }
        _ => return None,
    };
    let is_separate = !others.into_iter().flat_map(Term::descendants).any(|part| part.same_as(cell));
    is_separate.then_some(cell)
}

/// The cell that an expression updates, and the other operand.
fn updated(term: &Term) -> Option<(&Term, Vec<&Term>)> {
    use BinOp::*;
    let is_allowed = |op: &BinOp| matches!(op, Add | Sub | Mul | Div | BitAnd | BitOr | BitXor | Shl | Shr);
    match term.kind() {
        Kind::Increment { place, .. } => Some((place, vec![])),
        Kind::Set { place, op: Some(op), value } => is_allowed(op).then(|| (place, vec![value])),
        Kind::Set { place, op: None, value } => {
            let Kind::Binary(op, left, right) = value.kind() else { return None };
            let is_own = |side: &Term| matches!(side.kind(), Kind::Get(read) if read.same_as(place));
            let other = if is_own(left) { right } else { Some(left).filter(|_| is_own(right))? };
            is_allowed(op).then(|| (place, vec![other]))
        }
        _ => None,
    }
}

/// The atomic updates in the loop that order nothing else, and the program in which they are plain statements.
pub fn with_plain_updates(program: &Program, term: &Term) -> Result<(Program, BTreeSet<NodeId>)> {
    let synchronises = |statement: &Term| {
        let is_ordered = |term: &Term| term.directives().iter().any(Directive::is_fence);
        // The order that a script asks for is one that the source did without.
        is_ordered(statement)
            && program.source().descendants().any(|old| old.span() == statement.span() && is_ordered(old))
    };
    let is_update =
        |part: &&Term| kind_of(part) == Some(Atomic::Update) && part.directives().len() == 1 && !synchronises(part);
    let (mut plain, mut updates) = (program.clone(), BTreeSet::new());
    for statement in term.descendants().filter(is_update) {
        plain.replace(statement.id(), statement.with_directives(vec![]))?;
        updates.insert(statement.id());
    }
    Ok((plain, updates))
}

/// Refuses a step that leaves an atomic statement of `old` in a form that OpenMP forbids, or without its pragma.
pub fn require_kept(old: &Term, new: &Term) -> Result<()> {
    let is_atomic = |statement: &Term| kind_of(statement).is_some_and(|kind| atomic_cell(kind, statement).is_some());
    for atomic in old.descendants().filter(|part| is_atomic(part)) {
        let is_heir = |part: &&Term| {
            let is_copy = atomic.span().is_some() && part.span() == atomic.span() && !part.ty().is_void();
            part.id() == atomic.id() || is_copy && matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. })
        };
        let count = |term: &Term| term.descendants().filter(is_heir).filter(|heir| !is_atomic(heir)).count();
        let is_gone = || !new.descendants().any(|part| is_heir(&part)) && atomics(new) < atomics(old);
        if count(new) > count(old) || is_gone() {
            return Err(Diagnostic::refused("the step would break an atomic statement")
                .at(atomic, "this one")
                .help("make the statement atomic after this step"));
        }
    }
    Ok(())
}

fn atomics(term: &Term) -> usize {
    term.descendants().filter_map(kind_of).count()
}
