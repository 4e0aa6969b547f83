//! The way from a program to the resource analysis, and the assumptions that come back.

use super::Program;
use optitrust_ast::{Kind, NodeId, Path, Result, Span, Storage, Term, Var};
use optitrust_resources::{Assumption, Environment, Region};
use std::sync::Arc;

/// Something that the new code of a function relies on.
#[derive(Clone, Debug)]
pub struct Assumed {
    pub function: NodeId,
    pub assumption: Assumption,
    /// The code that the step worked on.
    pub span: Option<Span>,
}

impl Program {
    /// Analyses the statement `id`, or the one that holds it.
    pub fn region(&self, id: NodeId) -> Result<Region> {
        self.region_from(id, 1)
    }

    /// Analyses `count` neighbouring statements, from the one that is or holds `first`.
    pub fn region_from(&self, first: NodeId, count: usize) -> Result<Region> {
        let (function, path) = self.place_in_function(self.statement_around(first)?.id())?;
        self.with_environment(|environment| Region::new(&function, &path, count, environment))
    }

    /// The function around `id`, and the way from it to `id`.
    pub fn place_in_function(&self, id: NodeId) -> Result<(Term, Path)> {
        Ok((self.function_around(id)?, Path(self.path(id)?.0.into_iter().skip(1).collect())))
    }

    /// Whether the value that a register variable has after the statement `id` may be read.
    pub fn is_live_after(&self, id: NodeId, var: &Var) -> Result<bool> {
        let (function, path) = self.place_in_function(id)?;
        Ok(optitrust_resources::is_live_after(&function, &path, var))
    }

    pub fn with_environment<T>(&self, analyse: impl FnOnce(Environment) -> T) -> T {
        analyse(Environment {
            definition: &|var| self.definition(var),
            is_library: &|var| self.unit.is_library(var),
            relaxed: self.options.relaxed,
            assume_no_alias: self.options.assume_no_alias,
        })
    }

    /// The function with its body, or the global with its initialiser, as the program now has it.
    pub fn definition(&self, var: &Var) -> Option<Term> {
        let defines = |item: &&Term| match item.kind() {
            Kind::Function(function) => function.var == *var,
            Kind::Let(declared, Some(_)) => declared == var,
            _ => false,
        };
        let is_unread = |function: &Var| function.storage() == Storage::Function && self.unit.is_library(function);
        if is_unread(var) {
            return None;
        }
        self.root.statements().iter().find(defines).or_else(|| self.unit.definition(var)).cloned()
    }

    /// Remembers `before` for the functions that a step has given their first assumption or buffer.
    pub(crate) fn note_unguarded(&mut self, before: &Term) {
        let needs_guard = |function: &&Term| {
            self.last_unguarded.iter().all(|(id, _)| *id != function.id())
                && (self.assumptions.iter().any(|assumed| assumed.function == function.id())
                    || !function.is_verbatim()
                        && function.descendants().any(|term| crate::finish::scratch_declared(term).is_some()))
        };
        let first: Vec<_> =
            self.functions().filter(needs_guard).map(|function| (function.id(), before.clone())).collect();
        Arc::make_mut(&mut self.last_unguarded).extend(first);
    }

    /// Adds assumptions to the function around `near`.
    pub fn assume(&mut self, assumptions: Vec<Assumption>, near: NodeId) -> Result<()> {
        let (function, span) = (self.function_around(near)?.id(), self.term(near)?.nearest_span().cloned());
        for assumption in assumptions {
            if !self.assumptions.iter().any(|known| known.function == function && known.assumption == assumption) {
                Arc::make_mut(&mut self.assumptions).push(Assumed { function, assumption, span: span.clone() });
            }
        }
        Ok(())
    }
}
