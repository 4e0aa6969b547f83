//! The one way to change a program.

use crate::{
    Program,
    checks::{atomics, directives, environment, settling::settled, wrapping::wrap_sums},
    program::Place,
    threads::refuse_split_team,
};
use optitrust_analysis::{Proof, Region};
use optitrust_ast::{Diagnostic, NodeId, Result, Term, Var, restore_hygiene};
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
    proofs: Vec<(Proof, Place)>,
    /// The directives that the step has proved needless.
    released: Vec<NodeId>,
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
        let mut edit =
            Self { program: before.clone(), is_trusted, account: Account::default(), proofs: vec![], released: vec![] };
        let result = crate::within_allowance(|| {
            let value = run(&mut edit)?;
            let reordered = Vec::from_iter(edit.proofs.iter().flat_map(|(proof, _)| proof.reordered()));
            wrap_sums(&mut edit, &reordered).map(|()| value)
        });
        let Self { mut program, mut account, proofs, released, .. } = edit;
        account.reasons.extend(proofs.iter().flat_map(|(proof, _)| proof.explanations()));
        let outcome = result.and_then(|value| {
            if is_trusted || program.root.statements().len() > before.root.statements().len() {
                program.settings = Default::default();
            }
            program.root = checked(&program, step, &before.root, is_trusted, &released)?;
            program.require_valid_contracts(&before.root, allows_trust)?;
            program.note_change(step, before);
            Ok((program, value))
        });
        (outcome, account)
    }

    /// Runs the proof that the step keeps the program's meaning; `None` if the user gave `trust=` instead.
    ///
    /// Checks that the edit itself relies on, such as the shape of the target, belong outside.
    pub fn prove<T>(&mut self, proof: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.record_assumptions();
        let outcome = if self.is_trusted { Ok(None) } else { proof(self).map(Some) };
        self.record_assumptions();
        outcome
    }

    /// A proof about the code at `near`. What it assumes goes to the guard, and signed sums that it reorders are made to
    /// wrap.
    pub fn proof(&mut self, near: NodeId) -> Result<Proof> {
        self.record_assumptions();
        let proof = Proof::detached();
        self.proofs.push((proof.share(), self.program.place_of(near)?));
        Ok(proof)
    }

    /// A copy of the program to try things on. It knows what the step has assumed so far.
    pub fn trial(&mut self) -> Program {
        self.record_assumptions();
        self.program.clone()
    }

    fn record_assumptions(&mut self) {
        for (proof, place) in &self.proofs {
            self.program.assume_at(proof.assumptions(), place);
        }
    }

    /// Takes the directives off the statement `id`, which then works on the originals of their copies. The step proves
    /// that this changes nothing.
    pub fn release(&mut self, id: NodeId) -> Result<()> {
        let statement = self.term(id)?;
        self.released.extend(statement.directives().iter().map(|directive| directive.id));
        self.program.replace(id, statement.sequential())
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
        self.record_assumptions();
        &mut self.program
    }
}

/// The root with each function that the step has changed checked, and mended where that is possible.
fn checked(program: &Program, step: &str, old_root: &Term, is_trusted: bool, released: &[NodeId]) -> Result<Term> {
    let old: HashMap<_, _> = old_root.statements().iter().map(|item| (item.id(), item)).collect();
    let check = |item: &Term, old: Option<&Term>, name: &Var| {
        if item.descendants().nth(MOST_TERMS_IN_A_FUNCTION).is_some() {
            return Err(Diagnostic::refused(format!("`{name}` would have over {MOST_TERMS_IN_A_FUNCTION} terms")));
        }
        let is_reserved = |name: &str| program.unit.is_name_taken(name);
        let Some(old) = old else { return restore_hygiene(item, &is_reserved) };
        atomics::require_kept(old, item)?;
        let new = restore_hygiene(&settled(program, item, old)?, &is_reserved)?;
        directives::require_respected(program, old, &new, released)?;
        environment::require_kept(program, step, old, &new)?;
        if !is_trusted {
            refuse_split_team(old, &new)?;
        }
        Ok(new)
    };
    let mut failure = None;
    let root = program.root.map_children(|item| {
        let old = old.get(&item.id()).copied();
        let is_unchanged = item.is_verbatim() || old.is_some_and(|old| old.is(item));
        let Some(function) = item.as_function().filter(|_| !is_unchanged) else { return item.clone() };
        check(item, old, &function.var).unwrap_or_else(|error| {
            failure.get_or_insert(error);
            item.clone()
        })
    });
    failure.map_or(Ok(root), Err)
}
