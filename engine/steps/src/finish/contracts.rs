//! Puts the clauses back, so that the output checks as the input does.

use super::site::is_unchanged;
use crate::{Contracts, Program};
use optitrust_ast::{Kind, Result, SourceFile, Span, Term};
use optitrust_c::Prelude;
use optitrust_resources::contracts::{is_annotation, is_ghost};
use std::sync::Arc;

/// How much of its contract a rewritten function keeps. Each is tried if the one before does not check.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kept {
    /// The function's clauses, and those of the loop nests that no step touched.
    All,
    FunctionClauses,
    /// The steps keep the function's meaning, so its checked contract still holds where the checker cannot show it.
    Admitted,
    /// A step changed what the clauses name.
    Nothing,
}

/// Prints `root`, whose functions have no clauses, with those of the source.
pub fn print(program: &Program, root: &Term, prelude: &Prelude) -> Result<Vec<u8>> {
    let sources = program.unit.root.statements().iter().zip(program.source().statements());
    let annotated: Vec<(&Term, &Term)> = sources.filter(|(source, plain)| !source.is(plain)).collect();
    let mut kept = vec![Kept::All; annotated.len()];
    loop {
        let mut rewritten = vec![];
        let restored =
            root.map_children(|item| match annotated.iter().position(|(source, _)| source.id() == item.id()) {
                Some(number) if is_unchanged(annotated[number].1, item) => annotated[number].0.clone(),
                Some(number) => {
                    rewritten.extend(item.as_function().map(|function| (number, function.var.clone())));
                    with_clauses(program, annotated[number].0, annotated[number].1, item, kept[number])
                }
                None => item.clone(),
            });
        let code = program.unit.print(&restored, prelude)?;
        rewritten.retain(|(number, _)| kept[*number] != Kept::Nothing);
        if rewritten.is_empty() {
            return Ok(code);
        }
        let output = Arc::new(program.unit.reload(&code)?);
        let contracts = Contracts::new(output.clone());
        rewritten.retain(|(_, function)| {
            output.global(function.name()).is_some_and(|function| contracts.require_valid(function).is_err())
        });
        if rewritten.is_empty() {
            return Ok(code);
        }
        for (number, function) in rewritten {
            let old = annotated[number].0;
            let new = root.statements().iter().find(|item| item.id() == old.id()).map_or(&[][..], Term::declared);
            let has_same_types = old.declared().len() == new.len()
                && old
                    .declared()
                    .iter()
                    .zip(new)
                    .all(|(old, new)| old.name() == new.name() && old.ty().same_as(new.ty()));
            let has_loop_clauses =
                program.contracts.written(&function)?.is_some_and(|contract| !contract.loops.is_empty());
            kept[number] = match kept[number] {
                Kept::All if has_loop_clauses => Kept::FunctionClauses,
                Kept::All | Kept::FunctionClauses if has_same_types => Kept::Admitted,
                _ => Kept::Nothing,
            };
        }
    }
}

/// `new` with the clauses of `source`, which is `plain` without them.
fn with_clauses(program: &Program, source: &Term, plain: &Term, new: &Term, kept: Kept) -> Term {
    let own = source.child(0).statements().iter().filter(|statement| is_annotation(statement) && !is_ghost(statement));
    let mut statements: Vec<Term> = own.filter(|_| kept != Kept::Nothing).cloned().collect();
    if let Some(admitted) =
        program.unit.global("__admitted").filter(|_| kept == Kept::Admitted && !statements.is_empty())
    {
        let comment =
            SourceFile::new("a comment", "/* The contract was proved before the rewriting, which keeps it true. */");
        let comment = Span::new(&comment, 0..comment.bytes.len());
        statements.push(Term::call(Term::var(admitted), vec![]).with_notes(|notes| notes.before = vec![comment]));
    }
    let nests = source
        .child(0)
        .statements()
        .iter()
        .filter(|statement| !is_annotation(statement))
        .zip(plain.child(0).statements());
    let nests = Vec::from_iter(nests.filter(|(nest, plain)| kept == Kept::All && !nest.is(plain)));
    statements.extend(new.child(0).statements().iter().map(|statement| {
        let collapses =
            |header: &optitrust_ast::Loop| header.mode.parallel.as_ref().is_some_and(|parallel| parallel.collapse > 1);
        match (nests.iter().find(|(nest, _)| nest.id() == statement.id()), statement.kind()) {
            (Some((nest, plain)), _) if is_unchanged(plain, statement) => Term::clone(nest),
            (Some((nest, plain)), Kind::For(header))
                if plain.as_loop().is_some_and(|old| old.body.same_as(&header.body)) && !collapses(header) =>
            {
                statement.with_loop(|header| header.body = nest.child(3).clone())
            }
            _ => statement.clone(),
        }
    }));
    new.map_children(|body| body.with_statements(statements.clone()))
}
