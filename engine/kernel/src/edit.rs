//! The one way to change a program.

use crate::{
    Program,
    checks::{settling::settled, wrapping::wrap_sums},
};
use optitrust_analysis::{Access, Proof, Region};
use optitrust_ast::{Diagnostic, NodeId, Result, Term, restore_hygiene};
use std::{
    collections::HashMap,
    ops::{Deref, DerefMut},
};

/// Steps that copy code can double it each time.
const MOST_TERMS_IN_A_FUNCTION: usize = 1_000_000;

/// What a step tells the trace.
#[derive(Default)]
pub struct Account {
    pub reasons: Vec<String>,
    pub resources: Vec<String>,
}

/// The program while a basic step works on it. It dereferences to the [`Program`].
pub struct Edit {
    program: Program,
    is_trusted: bool,
    account: Account,
    /// The accumulations that the step reorders.
    reordered: Vec<Access>,
}

impl Edit {
    /// The program after the step that `run` performs, if it passes every check. `is_trusted` skips the step's proof.
    pub fn apply<T>(
        before: &Program,
        step: &str,
        is_trusted: bool,
        allows_trust: bool,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> (Result<(Program, T)>, Account) {
        let mut edit = Self { program: before.clone(), is_trusted, account: Account::default(), reordered: vec![] };
        let result = crate::within_allowance(|| {
            run(&mut edit).and_then(|value| wrap_sums(&mut edit.program, &edit.reordered).map(|()| value))
        });
        let Self { mut program, account, .. } = edit;
        let checked = result.and_then(|value| {
            if is_trusted || program.root.statements().len() > before.root.statements().len() {
                program.settings = Default::default();
            }
            program.root = hygienic(&program, &before.root)?;
            program.require_valid_contracts(&before.root, allows_trust)?;
            program.note_change(step, before);
            Ok((program, value))
        });
        (checked, account)
    }

    /// Runs the proof that the step keeps the program's meaning; `None` if the user gave `trust=` instead.
    ///
    /// Checks that the edit itself relies on, such as the shape of the target, belong outside.
    pub fn prove<T>(&mut self, proof: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_trusted { Ok(None) } else { proof(self).map(Some) }
    }

    /// Records what a proof about the code at `near` assumes. Signed sums that it reorders are made to wrap afterwards.
    pub fn rely_on(&mut self, proof: Proof, near: NodeId) -> Result<()> {
        self.account.reasons.extend(proof.explanations());
        self.reordered.extend(proof.reordered);
        self.program.assume(proof.assumptions, near)
    }

    /// Tells the trace what the region reads and writes.
    pub fn note_usage(&mut self, region: &Region) {
        self.account.resources.extend(optitrust_analysis::usage(region.accesses()));
    }

    /// Tells the trace why the step is correct.
    pub fn because(&mut self, reason: impl Into<String>) {
        self.account.reasons.push(reason.into());
    }

    /// Tells the trace what the code reads and writes.
    pub fn note_resources(&mut self, lines: impl IntoIterator<Item = String>) {
        self.account.resources.extend(lines);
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

fn hygienic(program: &Program, old_root: &Term) -> Result<Term> {
    let old: HashMap<_, _> = old_root.statements().iter().map(|item| (item.id(), item)).collect();
    let mut failure = None;
    let root = program.root.map_children(|item| {
        let is_unchanged = item.is_verbatim() || old.get(&item.id()).is_some_and(|old| old.is(item));
        let Some(function) = item.as_function().filter(|_| !is_unchanged) else { return item.clone() };
        let restored = if item.descendants().nth(MOST_TERMS_IN_A_FUNCTION).is_some() {
            Err(Diagnostic::refused(format!("`{}` would have over {MOST_TERMS_IN_A_FUNCTION} terms", function.var)))
        } else {
            let checked = |old: &&Term| {
                crate::checks::atomics::require_kept(old, item).and_then(|()| settled(program, item, old))
            };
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
