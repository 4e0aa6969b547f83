//! Puts the clauses back, so that the output checks as the input does.

use crate::loop_contracts::with_inferred;
use optitrust_analysis::contracts::{assumed_text, is_annotation, is_ghost, with_renamed_clauses};
use optitrust_ast::{Kind, Result, Severity, SourceFile, Span, Term, Var, has_word};
use optitrust_c::{Prelude, Unit};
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
        if rewritten.is_empty() {
            return Ok(Output { code, notes: notes.into_values().collect() });
        }
        let mut printed = Printed::read(program, restored, code)?;
        let failure =
            |(number, function): &(usize, Var)| Some((*number, function.clone(), printed.check(function).err()?));
        let failures = Vec::from_iter(rewritten.iter().filter_map(failure));
        if failures.is_empty() {
            for (number, function) in rewritten.iter().filter(|(number, _)| kept[*number] < Kept::Admitted) {
                match printed.with_loop_clauses(program, prelude, annotated[*number].0, function) {
                    Ok(None) => {}
                    Ok(Some(richer)) => {
                        printed = richer;
                        notes.remove(number);
                    }
                    Err(failure) => {
                        notes
                            .insert(*number, note(function, "has no clauses in its rewritten loops", &failure.message));
                    }
                }
            }
            return Ok(Output { code: printed.code, notes: notes.into_values().collect() });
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
            notes.insert(number, note(&function, change, &failure.message));
        }
    }
}

fn note(function: &Var, change: &str, reason: &str) -> String {
    let at = function.span().map(|span| format!("{span}: ")).unwrap_or_default();
    format!("{at}in the output, `{function}` {change} ({reason})")
}

/// A file with its clauses, and its text as the checker reads it back.
struct Printed {
    root: Term,
    code: Vec<u8>,
    unit: Arc<Unit>,
    contracts: Contracts,
}

impl Printed {
    fn read(program: &Program, root: Term, code: Vec<u8>) -> Result<Self> {
        let unit = Arc::new(program.unit().reload(&code, &[])?);
        Ok(Self { root, code, contracts: Contracts::new(unit.clone()), unit })
    }

    fn check(&self, function: &Var) -> Result<()> {
        self.unit.global(function.name()).map_or(Ok(()), |function| self.contracts.check(function))
    }

    /// The file with inferred clauses in the loops of `function`, which was `source`; `None` if they lost none.
    fn with_loop_clauses(
        &self,
        program: &Program,
        prelude: &Prelude,
        source: &Term,
        function: &Var,
    ) -> Result<Option<Self>> {
        // A file that can do without the header defines only the clauses that it uses.
        if has_word(&String::from_utf8_lossy(&program.unit().source.bytes), "__has_include") {
            return Ok(None);
        }
        let new = self.root.statements().iter().find(|item| item.id() == source.id());
        let read = self.unit.global(function.name()).and_then(|function| self.unit.definition(function));
        let richer = new.zip(read).and_then(|(new, read)| with_inferred(source, new, read, &self.contracts));
        let Some(richer) = richer else { return Ok(None) };
        let root = self.root.map_children(|item| if item.id() == source.id() { richer.clone() } else { item.clone() });
        let code = program.unit().print(&root, prelude)?;
        let printed = Self::read(program, root, code)?;
        printed.check(function).map(|()| Some(printed))
    }
}

/// `new` with the clauses of `source`, which is `plain` without them.
fn with_clauses(program: &Program, source: &Term, plain: &Term, new: &Term, kept: Kept) -> Term {
    let own = source.child(0).statements().iter().filter(|statement| is_annotation(statement) && !is_ghost(statement));
    // What is assumed before any code runs is of the parameters, and so holds of the new code too.
    let leading = source.child(0).statements().iter().take_while(|statement| is_annotation(statement));
    let own = own.chain(leading.filter(|ghost| assumed_text(ghost).is_some() && source.declared() == new.declared()));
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
