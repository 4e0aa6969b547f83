//! The one way to change a session's program.

use super::{settling::settled, wrapping::wrap_sums};
use crate::{Call, Program, Session, StepKind};
use optitrust_ast::{Diagnostic, NodeId, Result, Term, restore_hygiene};
use optitrust_resources::{Access, Proof, Region};
use std::{
    collections::HashMap,
    ops::{Deref, DerefMut},
};

/// Steps that copy code can double it each time.
const MOST_TERMS_IN_A_FUNCTION: usize = 1_000_000;

/// Only this module can make one, so only basic steps can commit a program.
pub(crate) struct Permit(());

/// The program while a basic step works on it. It dereferences to the [`Program`].
pub struct Edit {
    program: Program,
    is_trusted: bool,
    reasons: Vec<String>,
    resources: Vec<String>,
    /// The accumulations that the step reorders.
    reordered: Vec<Access>,
}

impl Edit {
    /// Runs the proof that the step keeps the program's meaning; `None` if the user gave `trust=` instead.
    ///
    /// Checks that the edit itself relies on, such as the shape of the target, belong outside.
    pub fn prove<T>(&mut self, proof: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_trusted { Ok(None) } else { proof(self).map(Some) }
    }

    /// Records what a proof about the code at `near` assumes. Signed sums that it reorders are made to wrap afterwards.
    pub fn rely_on(&mut self, proof: Proof, near: NodeId) -> Result<()> {
        self.reasons.extend(proof.explanations());
        self.reordered.extend(proof.reordered);
        self.program.assume(proof.assumptions, near)
    }

    /// Tells the trace what the region reads and writes.
    pub fn note_usage(&mut self, region: &Region) {
        self.resources.extend(optitrust_resources::usage(region.accesses()));
    }

    /// Tells the trace why the step is correct.
    pub fn because(&mut self, reason: impl Into<String>) {
        self.reasons.push(reason.into());
    }

    /// Tells the trace what the code reads and writes.
    pub fn note_resources(&mut self, lines: impl IntoIterator<Item = String>) {
        self.resources.extend(lines);
    }
}

impl Deref for Edit {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl DerefMut for Edit {
    fn deref_mut(&mut self) -> &mut Program {
        &mut self.program
    }
}

impl Session {
    /// Records `call` as a basic step that `run` checks and performs, then restores hygiene where it changed code.
    pub(in crate::basic) fn basic<T>(&mut self, call: Call, run: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        self.record(call, StepKind::Basic, |session| {
            let is_trusted = session.current().trusted.is_some();
            #[cfg(feature = "mutants")]
            let is_trusted = is_trusted
                || std::env::var("OPTITRUST_SKIP_PROOF").is_ok_and(|name| name == *session.current().call.name);
            let mut edit = Edit {
                program: session.program().clone(),
                is_trusted,
                reasons: vec![],
                resources: vec![],
                reordered: vec![],
            };
            let result = crate::program::within_allowance(|| {
                run(&mut edit).and_then(|value| wrap_sums(&mut edit.program, &edit.reordered).map(|()| value))
            });
            let Edit { mut program, reasons, resources, .. } = edit;
            (session.current().reasons, session.current().resources) = (reasons, resources);
            let value = result?;
            if is_trusted || program.root.statements().len() > session.program().root.statements().len() {
                program.settings = Default::default();
            }
            program.root = hygienic(&program, &session.program().root)?;
            program.require_valid_contracts(&session.program().root, session.allows_trust())?;
            let step = session.current().call.name.clone();
            program.note_change(&step, session.program());
            session.commit(Permit(()), program);
            Ok(value)
        })
    }
}

fn hygienic(program: &Program, old_root: &Term) -> Result<Term> {
    let old: HashMap<_, _> = old_root.statements().iter().map(|item| (item.id(), item)).collect();
    let mut failure = None;
    let root = program.root.map_children(|item| {
        let is_unchanged = item.is_verbatim() || old.get(&item.id()).is_some_and(|old| old.is(item));
        let Some(function) = item.as_function().filter(|_| !is_unchanged) else { return item.clone() };
        let restored = if item.descendants().nth(MOST_TERMS_IN_A_FUNCTION).is_some() {
            Err(Diagnostic::refused(format!("`{}` would have over {MOST_TERMS_IN_A_FUNCTION} terms", function.var)))
        } else {
            let checked =
                |old: &&Term| super::instr_set_atomic::require_kept(old, item).and_then(|()| settled(item, old));
            let item = old.get(&item.id()).map_or_else(|| Ok(item.clone()), checked);
            item.and_then(|item| restore_hygiene(&item, &|name| program.unit.is_name_taken(name)))
        };
        restored.unwrap_or_else(|error| {
            failure.get_or_insert(error);
            item.clone()
        })
    });
    failure.map_or(Ok(root), Err)
}
