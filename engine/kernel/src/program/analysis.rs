//! The way from a program to the resource analysis, and the assumptions that come back.

use crate::Program;
use optitrust_analysis::{
    Assumption, Condition, Environment, Limit, Region,
    contracts::{Contract, Resource, without_annotations},
};
use optitrust_ast::{Kind, NodeId, Path, Result, Span, Storage, Term, Var};
use std::{collections::HashMap, sync::Arc};

/// Something that the new code of a function relies on.
#[derive(Clone, Debug)]
pub struct Assumed {
    pub function: NodeId,
    /// Shared, since the trace keeps the program after each step.
    pub assumption: Arc<Assumption>,
    /// The code that the step worked on.
    pub span: Option<Span>,
    near: NodeId,
}

/// Where a proof was made.
pub(crate) struct Place {
    function: NodeId,
    near: NodeId,
    span: Option<Span>,
}

/// A basic step, as the last pass needs it to choose a fallback.
pub struct Change {
    pub step: String,
    /// The root before the step.
    pub before: Term,
    /// How many assumptions there were then.
    pub assumed_before: usize,
    earlier: Option<Arc<Self>>,
}

/// Runs proofs with one allowance of hard questions. A refusal names that limit if it was reached.
pub fn within_allowance<T>(prove: impl FnOnce() -> Result<T>) -> Result<T> {
    match optitrust_isl::with_allowance(prove) {
        (Err(error), true) => {
            Err(error.context("the proof reached its limit of hard questions about the loops' bounds"))
        }
        (result, _) => result,
    }
}

impl Program {
    /// Analyses the statement `id`, or the one that holds it.
    pub fn region(&self, id: NodeId) -> Result<Region> {
        self.region_from(id, 1)
    }

    /// Analyses `count` neighbouring statements, from the one that is or holds `first`.
    pub fn region_from(&self, first: NodeId, count: usize) -> Result<Region> {
        let (function, path) = self.place_in_function(self.statement_around(first)?.id())?;
        if path.0.is_empty() && count != 1 {
            return Err(optitrust_ast::Diagnostic::refused("the step works on the statements of one function")
                .at(&function, "this is a whole function"));
        }
        function.as_function().map_or(Ok(()), |function| self.contracts.require_valid(&function.var))?;
        self.region_in(&function, &path, count)
    }

    /// [`Self::region_from`] for a version of a function that the program need not hold.
    pub fn region_in(&self, function: &Term, first: &Path, count: usize) -> Result<Region> {
        let environment = Environment {
            definition: &|var| self.definition(var),
            is_library: &|var| self.unit.is_library(var),
            contract: &|var| self.contract(var),
            is_setting: &|var| self.is_setting(var, function),
            limits: &|var| {
                let own = self.size_limits(function.id()).filter(|(size, ..)| *size == var);
                Condition::all(
                    [Limit::Small, Limit::Natural]
                        .into_iter()
                        .filter(|limit| own.clone().any(|it| it.1 == *limit))
                        .map(|limit| limit.of(var)),
                )
            },
            checker: None,
            relaxed: self.options.relaxed,
            assume_no_alias: self.options.assume_no_alias,
            puns_types: self.unit.dialect().puns_types,
            has_float_modes: self.unit.float_control().is_some(),
        };
        Region::new(function, first, count, environment)
    }

    /// The function around `id`, and the way from it to `id`.
    pub fn place_in_function(&self, id: NodeId) -> Result<(Term, Path)> {
        Ok((self.function_around(id)?, Path(self.path(id)?.0.into_iter().skip(1).collect())))
    }

    /// Whether the value that a register variable has after the statement `id` may be read.
    pub fn is_live_after(&self, id: NodeId, var: &Var) -> Result<bool> {
        let (function, path) = self.place_in_function(id)?;
        Ok(optitrust_analysis::is_live_after(&function, &path, var))
    }

    /// The function's contract, if it holds and no step has changed the parameters that it speaks of.
    pub fn contract(&self, function: &Var) -> Option<Arc<Contract>> {
        // A function is a new variable once a structure that it takes has other fields.
        let original = self.unit.global(function.name()).filter(|original| original.span() == function.span());
        let original = original.filter(|_| function.span().is_some()).unwrap_or(function);
        let contract = self.contracts.usable(original)?;
        let (now, then) = (self.definition(function), self.unit.definition(original));
        let params = |definition: Option<&Term>| definition.map(|term| term.declared().to_vec());
        if params(now.as_ref()) == params(then) {
            return Some(contract);
        }
        let spelled = |term: &Term| {
            Vec::from_iter(term.declared().iter().map(|param| (param.to_string(), optitrust_c::show_type(param.ty()))))
        };
        let clauses = &contract.clauses;
        let is_whole = |resource: &Resource| {
            resource.groups.is_empty() && resource.lengths.is_empty() && resource.pointer.as_read().is_some()
        };
        let names_no_field =
            clauses.resources.iter().all(is_whole) && clauses.requires.is_empty() && clauses.ensures.is_empty();
        let now = now.filter(|now| names_no_field && Some(spelled(now)) == then.map(spelled))?;
        let renamed = contract.params.iter().cloned().zip(now.declared().iter().cloned()).collect();
        let mut contract = Contract { params: now.declared().to_vec(), ..Contract::clone(&contract) };
        for resource in &mut contract.clauses.resources {
            let place = resource.pointer.child(0).replace_vars(&renamed, &Default::default());
            resource.pointer = place.get();
        }
        Some(Arc::new(contract))
    }

    /// Refuses a step that has changed a function whose contract fails. `before` is the root that it started from.
    pub(crate) fn require_valid_contracts(&self, before: &Term, allows_trust: bool) -> Result<()> {
        let old: HashMap<NodeId, &Term> = before.statements().iter().map(|item| (item.id(), item)).collect();
        let changed = self.functions().filter(|item| old.get(&item.id()).is_some_and(|old| !old.is(item)));
        changed.filter_map(Term::as_function).try_for_each(|function| self.contracts.require_valid(&function.var))?;
        self.contracts
            .trusted()
            .first()
            .filter(|_| !allows_trust)
            .map_or(Ok(()), |function| Err(self.contracts.untrusted(function)))
    }

    /// The function with its body, or the global with its initialiser, as the program now has it.
    pub fn definition(&self, var: &Var) -> Option<Term> {
        let defines = |item: &&Term| match item.kind() {
            Kind::Function(function) => function.var == *var,
            Kind::Let(declared, Some(_)) => declared == var,
            _ => false,
        };
        let is_unread = |function: &Var| {
            function.storage() == Storage::Function && (self.unit.is_library(function) || self.unit.is_weak(function))
        };
        if is_unread(var) {
            return None;
        }
        self.root
            .statements()
            .iter()
            .find(defines)
            .cloned()
            .or_else(|| self.unit.definition(var).map(without_annotations))
    }

    /// Adds the step that has made this program from `before` to its history.
    pub(crate) fn note_change(&mut self, step: &str, before: &Self) {
        let (root, assumed_before) = (before.root.clone(), before.assumptions.len());
        let earlier = before.history.clone();
        self.history = Some(Arc::new(Change { step: step.into(), before: root, assumed_before, earlier }));
    }

    /// The basic steps so far, from the last to the first.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        std::iter::successors(self.history.as_deref(), |change| change.earlier.as_deref())
    }

    /// The limits that the function's guard puts on sizes, which any of its steps may rely on.
    pub fn size_limits(&self, function: NodeId) -> impl Iterator<Item = (&Var, Limit, &Assumed)> + Clone {
        self.assumptions.iter().filter_map(move |assumed| match &*assumed.assumption {
            Assumption::Size(size, limit) if assumed.function == function => Some((size, *limit, assumed)),
            _ => None,
        })
    }

    /// Adds assumptions to the function around `near`.
    pub fn assume(&mut self, assumptions: Vec<Assumption>, near: NodeId) -> Result<()> {
        let place = self.place_of(near)?;
        self.assume_at(assumptions, &place);
        Ok(())
    }

    pub(crate) fn place_of(&self, near: NodeId) -> Result<Place> {
        Ok(Place { function: self.function_around(near)?.id(), near, span: self.term(near)?.nearest_span().cloned() })
    }

    pub(crate) fn assume_at(&mut self, assumptions: Vec<Assumption>, &Place { function, near, ref span }: &Place) {
        for assumption in assumptions {
            if !self.assumptions.iter().any(|known| known.near == near && *known.assumption == assumption) {
                let assumption = Arc::new(assumption);
                Arc::make_mut(&mut self.assumptions).push(Assumed { function, assumption, span: span.clone(), near });
            }
        }
    }
}
