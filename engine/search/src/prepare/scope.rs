//! The statements that a guide may rewrite.

use crate::{
    model::answers_to,
    sketch::{Item, all_items},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Span, Term};
use optitrust_kernel::Program;
use optitrust_steps::Target;

/// A run of statements in a block. Steps change neither the block's identity nor the statements outside the run.
#[derive(Clone, Debug)]
pub struct Scope {
    pub function: NodeId,
    pub block: NodeId,
    before: usize,
    after: usize,
    pub function_name: String,
    /// For messages.
    pub place: String,
}

impl Scope {
    /// The body of the term; or the statement itself, if it has no body or the guide speaks of this very loop.
    pub fn of(program: &Program, id: NodeId, guide: &[Item]) -> Result<Self> {
        let (term, function) = (program.term(id)?, program.function_around(id)?);
        let name = function.as_function().map_or("", |function| function.var.name());
        let place = if term.is(&function) { format!("`{name}`") } else { format!("the targeted part of `{name}`") };
        let has_loop = |term: &Term, index: &Option<_>| {
            let headers = term.descendants().filter_map(Term::as_loop);
            headers.into_iter().any(|header| index.as_deref().is_none_or(|index: &str| answers_to(header, index)))
        };
        let mut indices = all_items(guide).filter_map(|item| Some(&item.as_for()?.index));
        let body = match term.kind() {
            Kind::Function(function) => Some(&function.body),
            Kind::For(header) if !indices.any(|index| has_loop(&term, index) && !has_loop(&header.body, index)) => {
                Some(&header.body)
            }
            Kind::Repeat(repeat) => Some(&repeat.body),
            Kind::Seq(_) => Some(&term),
            _ => None,
        };
        let (block, before, after) = match body {
            Some(body) => (body.id(), 0, 0),
            None => program
                .block_around(id)
                .map(|(block, index)| (block.id(), index, block.statements().len() - index - 1))?,
        };
        Ok(Self { function: function.id(), block, before, after, function_name: name.to_owned(), place })
    }

    pub fn statements(&self, program: &Program) -> Result<Vec<Term>> {
        let block = program.term(self.block)?;
        let all = block.statements();
        Ok(all.get(self.before..all.len().saturating_sub(self.after)).unwrap_or_default().to_vec())
    }

    /// The matches of a target within a term, the last first, so that rewriting one leaves the others in place.
    pub fn matches(program: &Program, target: &Target, within: Option<NodeId>) -> Result<Vec<NodeId>> {
        let found = match within {
            None => target.resolve(program)?,
            Some(outer) => Target::from(outer).then(target.clone()).resolve(program).or_else(|error| {
                let inside = program.term(outer)?;
                let found =
                    target.resolve(program).ok().filter(|found| found.iter().all(|&id| inside.path_to(id).is_some()));
                found.ok_or(error)
            })?,
        };
        Ok(found.into_iter().rev().collect())
    }
}

/// The function of this name, or without a name the only one that has a loop, apart from `main`.
pub fn function_to_rewrite(program: &Program, name: Option<&str>, asked_at: Option<&Span>) -> Result<NodeId> {
    let name_of = |term: &Term| term.as_function().map(|function| function.var.name().to_owned()).unwrap_or_default();
    let names: Vec<String> = program.functions().map(|function| format!("`{}`", name_of(function))).collect();
    let defined =
        if names.is_empty() { "it defines no function".into() } else { format!("it defines {}", names.join(", ")) };
    let file = &program.unit().source.name;
    let error = match name {
        Some(name) => match (program.function_named(name), program.unit().why_opaque(name)) {
            (Some(function), _) => return Ok(function.id()),
            (None, Some(reason)) => reason.clone(),
            (None, None) => Diagnostic::unusable(format!("{file} has no function `{name}`")).help(defined),
        },
        None => {
            let has_work = |function: &&Term| {
                function.descendants().any(|term| matches!(term.kind(), Kind::For(_) | Kind::Repeat(_)))
            };
            let kernels: Vec<_> =
                program.functions().filter(has_work).filter(|function| name_of(function) != "main").collect();
            match (&kernels[..], &program.functions().collect::<Vec<_>>()[..]) {
                ([only], _) | (_, [only]) => return Ok(only.id()),
                _ => Diagnostic::unusable(format!("it is not clear which function of {file} to rewrite"))
                    .help(defined)
                    .help("pass `--function NAME`, or start a sketch with `function NAME`"),
            }
        }
    };
    Err(match asked_at {
        Some(span) => error.requested_at(span, "asked for here"),
        None => error,
    })
}
