//! Puts the clauses back, so that the output checks as the input does.

use optitrust_analysis::contracts::{is_annotation, is_ghost, with_renamed_clauses};
use optitrust_ast::{Kind, Result, Severity, SourceFile, Span, Term};
use optitrust_c::Prelude;
use optitrust_kernel::{Contracts, Program, site::is_unchanged};
use std::{collections::BTreeMap, sync::Arc};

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

/// The C file, and what the user should know of it.
#[derive(Clone)]
pub struct Output {
    pub code: Vec<u8>,
    pub notes: Vec<String>,
}

/// Prints `root`, whose functions have no clauses, with those of the source.
pub fn print(program: &Program, root: &Term, prelude: &Prelude) -> Result<Output> {
    let sources = program.unit().root.statements().iter().zip(program.source().statements());
    // A changed function gets the clauses of its prototype too, which may no longer fit its parameters.
    let is_changed =
        |plain: &Term| root.statements().iter().any(|new| new.id() == plain.id() && !is_unchanged(plain, new));
    let with_prototype = |source: &Term, plain: &Term| {
        let function = source
            .as_function()
            .filter(|it| program.unit().prototype_contract(&it.var).is_some() && is_changed(plain))?;
        program.contracts().annotated(&function.var)
    };
    let sources =
        Vec::from_iter(sources.map(|(source, plain)| (with_prototype(source, plain).unwrap_or(source.clone()), plain)));
    let annotated = Vec::from_iter(
        sources.iter().map(|(source, plain)| (source, *plain)).filter(|(source, plain)| !source.is(plain)),
    );
    let mut kept = vec![Kept::All; annotated.len()];
    let mut notes = BTreeMap::new();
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
        let code = program.unit().print(&restored, prelude)?;
        rewritten.retain(|(number, _)| kept[*number] != Kept::Nothing);
        let mut failures = vec![];
        if !rewritten.is_empty() {
            let output = Arc::new(program.unit().reload(&code, &[])?);
            let contracts = Contracts::new(output.clone());
            failures.extend(rewritten.into_iter().filter_map(|(number, function)| {
                let failure = contracts.check(output.global(function.name())?).err()?;
                Some((number, function, failure))
            }));
        }
        if failures.is_empty() {
            return Ok(Output { code, notes: notes.into_values().collect() });
        }
        for (number, function, failure) in failures {
            let old = annotated[number].0;
            let new = root.statements().iter().find(|item| item.id() == old.id()).map_or(&[][..], Term::declared);
            let has_same_types = old.declared().len() == new.len()
                && old.declared().iter().zip(new).all(|(old, new)| old.ty().same_as(new.ty()));
            let is_readable = failure.severity == Severity::Refused;
            let has_loop_clauses =
                program.contracts().written(&function)?.is_some_and(|contract| !contract.loops.is_empty());
            kept[number] = match kept[number] {
                Kept::All if has_loop_clauses => Kept::FunctionClauses,
                Kept::All | Kept::FunctionClauses if has_same_types && is_readable => Kept::Admitted,
                _ => Kept::Nothing,
            };
            let change = match kept[number] {
                Kept::Admitted => "has its contract marked `__admitted()`, which was proved before the steps",
                Kept::Nothing => "has no contract, since a step changed what the clauses name",
                _ => "has no clauses in its loops",
            };
            let at = function.span().map(|span| format!("{span}: ")).unwrap_or_default();
            notes.insert(number, format!("{at}in the output, `{function}` {change} ({})", failure.message));
        }
    }
}

/// `new` with the clauses of `source`, which is `plain` without them.
fn with_clauses(program: &Program, source: &Term, plain: &Term, new: &Term, kept: Kept) -> Term {
    let own = source.child(0).statements().iter().filter(|statement| is_annotation(statement) && !is_ghost(statement));
    let mut statements: Vec<Term> = own
        .filter(|_| kept != Kept::Nothing)
        .map(|clause| with_renamed_clauses(clause, source.declared(), new.declared()))
        .collect();
    if let Some(admitted) =
        program.unit().global("__admitted").filter(|_| kept == Kept::Admitted && !statements.is_empty())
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
