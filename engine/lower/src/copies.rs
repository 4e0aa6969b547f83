//! `Matrix.delocalize` allocates its copies beside the original, where later steps can lay them out. Here they become
//! buffers like any other, so that the original code runs if they do not fit in memory.

use crate::{choices::thread_count_read, scratch_declared, site::is_unchanged};
use optitrust_ast::{BinOp, Kind, Storage, Term, Type, Var};
use optitrust_kernel::Program;
use std::collections::BTreeSet;

/// The pointer and the size of the allocation, if the statement allocates such copies.
pub fn allocated<'a>(program: &Program, statement: &'a Term) -> Option<(&'a Var, &'a Term)> {
    let Kind::Let(pointer, Some(init)) = statement.kind() else { return None };
    let Kind::Call(_, arguments) = init.kind() else { return None };
    Some((pointer, arguments.first()?)).filter(|_| program.delocalized().contains_key(pointer.source()))
}

pub fn as_buffers(program: &Program, function: &Term) -> Term {
    let mut new = function.clone();
    let mut all = Vec::from_iter(function.descendants().filter_map(|term| allocated(program, term)));
    // Each step joined its null test to an earlier one, so they come apart in the opposite order.
    all.sort_by_key(|(pointer, _)| std::cmp::Reverse(pointer.source()));
    for (pointer, bytes) in all {
        let Some(cell) = pointer.ty().element() else { continue };
        let buffer = pointer.derive(pointer.name(), cell.array_of(cells(function, bytes)), Storage::Scratch);
        new = declared_late(&replaced(&new, pointer, &buffer), &buffer);
    }
    new
}

/// The declaration goes down to the first use, so that the guard stands after the source's own allocation and test.
fn declared_late(term: &Term, buffer: &Var) -> Term {
    let position = term.statements().iter().position(|statement| scratch_declared(statement) == Some(buffer));
    let (Kind::Seq(statements), Some(position)) = (term.kind(), position) else {
        return term.map_children(|child| declared_late(child, buffer));
    };
    let mut statements = statements.clone();
    let idle = statements[position + 1..].iter().take_while(|later| !later.mentions(buffer)).count();
    statements[position..=position + idle].rotate_left(1);
    term.with_statements(statements)
}

/// The file `root`, with the constants in which `function` keeps the lengths of its copies, as far as the two agree.
/// The guard can then stand after those, and read them.
pub fn with_lengths(program: &Program, root: &Term, function: &Term) -> Term {
    let is_copies = |var: &&Var| var.source().ty().is_pointer() && program.delocalized().contains_key(var.source());
    let blocks = function.descendants().filter(|term| matches!(term.kind(), Kind::Seq(_)));
    blocks.fold(root.clone(), |root, block| {
        let mut lengths = BTreeSet::new();
        for statement in block.statements().iter().rev() {
            let is_needed = statement.declared().iter().any(|var| lengths.contains(var));
            if is_needed || scratch_declared(statement).filter(is_copies).is_some() {
                lengths.extend(statement.free_vars());
            }
        }
        let Some(path) = (!lengths.is_empty()).then(|| root.path_to(block.id())).flatten() else { return root };
        let mut statements = root.at(&path).statements().to_vec();
        for (position, new) in block.statements().iter().enumerate() {
            let is_length =
                matches!(new.kind(), Kind::Let(var, Some(_)) if lengths.contains(var) && var.span().is_none());
            match statements.get(position) {
                Some(old) if is_unchanged(old, new) => {}
                _ if is_length && !root.at(&path).descendants().any(|old| old.declared() == new.declared()) => {
                    statements.insert(position, new.clone())
                }
                _ => break,
            }
        }
        root.replace_at(&path, root.at(&path).with_statements(statements))
    })
}

/// The product of the factors other than `sizeof`, with any number of threads last.
fn cells(function: &Term, bytes: &Term) -> Term {
    let (mut factors, mut rest) = (vec![], bytes);
    while let Kind::Binary(BinOp::Mul, left, right) = rest.kind() {
        factors.insert(0, right);
        rest = left;
    }
    factors.sort_by_key(|factor| thread_count_read(function, factor).is_some());
    let mut factors = factors.into_iter().cloned();
    let first = factors.next().map_or(Term::int(1), |first| first.converted(&Type::long()));
    factors.fold(first, |product, factor| Term::binary(BinOp::Mul, product, factor))
}

/// The code with the buffer for the pointer, and without the pointer's `free` and null tests.
fn replaced(term: &Term, pointer: &Var, buffer: &Var) -> Term {
    let has_operand = |term: &Term| term.children().iter().any(|operand| operand.as_read() == Some(pointer));
    let is_test = |term: &Term| matches!(term.kind(), Kind::Unary(..) | Kind::Binary(BinOp::Eq | BinOp::Ne, ..));
    let is_free = |term: &Term| matches!(term.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(|it| it.name() == "free"));
    match term.kind() {
        Kind::Let(var, _) if var == pointer => term.with_kind(Kind::Let(buffer.clone(), None)),
        Kind::Get(_) if term.as_read() == Some(pointer) => Term::var(buffer),
        Kind::Binary(BinOp::And | BinOp::Or, others, own) if is_test(own) && has_operand(own) => {
            replaced(others, pointer, buffer)
        }
        Kind::Seq(statements) if statements.iter().any(|it| is_free(it) && has_operand(it)) => {
            let kept = statements.iter().filter(|it| !(is_free(it) && has_operand(it)));
            term.with_statements(kept.map(|statement| replaced(statement, pointer, buffer)).collect())
        }
        _ => term.map_children(|child| replaced(child, pointer, buffer)),
    }
}
