//! What a session remembers of each step, for diffs, traces and saved scripts.

use crate::Call;
use optitrust_ast::{Diagnostic, NodeId, Span};
use optitrust_kernel::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// The steps after a `big_step("title")`.
    Big,
    Combined,
    Basic,
    Search,
    /// `show(target)`, which changes nothing.
    Show,
}

#[derive(Clone)]
pub struct StepRecord {
    pub call: Call,
    pub kind: StepKind,
    pub(crate) before: Program,
    pub(crate) after: Program,
    /// Why the step is correct.
    pub reasons: Vec<String>,
    /// The user's argument, if the step was applied without proof.
    pub trusted: Option<String>,
    /// What the code that the step looked at reads and writes, one line each.
    pub resources: Vec<String>,
    /// The script's call of the step, then the calls of the user's functions that led to it.
    pub spans: Vec<Span>,
    pub refusal: Option<Diagnostic>,
    pub search: Option<SearchReport>,
    /// The terms that `show` highlights.
    pub shown: Vec<NodeId>,
    pub children: Vec<StepRecord>,
}

/// What the trace says of a search.
#[derive(Clone, Debug, Default)]
pub struct SearchReport {
    /// The text of the sketch.
    pub sketch: String,
    /// The size of the e-graph after each round.
    pub growth: Vec<Growth>,
    /// The chosen program and the runners-up, best first.
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub nodes: usize,
    pub classes: usize,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its loops, written as a sketch.
    pub shape: String,
    pub cost: f64,
    /// The time that `--tune` measured.
    pub seconds: Option<f64>,
    pub chosen: bool,
}

impl StepRecord {
    pub fn before(&self) -> &Program {
        &self.before
    }

    pub fn after(&self) -> &Program {
        &self.after
    }

    pub(crate) fn new(call: Call, kind: StepKind, program: &Program) -> Self {
        Self {
            call,
            kind,
            before: program.clone(),
            after: program.clone(),
            reasons: vec![],
            trusted: None,
            resources: vec![],
            spans: vec![],
            refusal: None,
            search: None,
            shown: vec![],
            children: vec![],
        }
    }

    /// The step as a line of a script; for a big step, its title.
    pub fn line(&self) -> String {
        match (self.kind, self.call.positional.first()) {
            (StepKind::Big, Some(crate::Value::Text(title))) => title.clone(),
            _ => self.call.spelled(&self.before).to_string(),
        }
    }

    /// The steps of a big step, or else this one.
    pub fn outermost_steps(&self) -> &[Self] {
        if self.kind == StepKind::Big { &self.children } else { std::slice::from_ref(self) }
    }

    /// This record and all those inside it, each before its own.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let record = pending.pop()?;
            pending.extend(record.children.iter().rev());
            Some(record)
        })
    }
}
