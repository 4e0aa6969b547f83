//! Runs steps on a program, and records them.

use crate::{Args, Call, SearchReport, StepKind, StepRecord, Target, Value, basic, catalog};
use optitrust_ast::{Diagnostic, NodeId, Result, Span};
use optitrust_kernel::{Options, Position, Program};

/// Combined steps count as well as the basic ones that they call.
const MOST_STEPS: usize = 20_000;
const DEEPEST_NESTING: usize = 200;

/// A step that fails leaves the program as it was.
#[derive(Clone)]
pub struct Session {
    program: Program,
    finished: Vec<StepRecord>,
    /// The steps under way, outermost first.
    running: Vec<StepRecord>,
    steps_run: usize,
    /// Where the script called the next outermost step.
    spans: Vec<Span>,
    allows_trust: bool,
    /// The functions that a search does not inline unasked, since they are optimised by themselves.
    pub kept_calls: Vec<String>,
}

pub struct Checkpoint {
    program: Program,
    finished: usize,
    siblings: usize,
}

impl Session {
    pub fn new(program: Program) -> Self {
        Self {
            program,
            finished: vec![],
            running: vec![],
            steps_run: 0,
            spans: vec![],
            allows_trust: true,
            kept_calls: vec![],
        }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The outermost steps so far, with the refused one if any.
    pub fn records(&self) -> &[StepRecord] {
        &self.finished
    }

    /// The steps that were applied without proof.
    pub fn trusted(&self) -> Vec<&StepRecord> {
        let records = self.finished.iter().flat_map(StepRecord::descendants);
        let asks = |record: &StepRecord| record.call.named.iter().any(|(name, _)| name == "trust" || name == "rules");
        records.filter(|record| record.refusal.is_none() && record.trusted.is_some() && asks(record)).collect()
    }

    pub fn set_options(&mut self, options: Options) {
        self.program = self.program.with_options(options);
    }

    /// `--no-trust`.
    pub fn forbid_trust(&mut self) {
        self.allows_trust = false;
    }

    pub fn allows_trust(&self) -> bool {
        self.allows_trust
    }

    /// Says where the script calls the next step: see [`StepRecord::spans`].
    pub fn locate_next(&mut self, spans: Vec<Span>) {
        self.spans = spans;
    }

    /// Runs a step of the catalog.
    pub fn call(&mut self, call: Call) -> Result<()> {
        let mut plain = call.clone();
        let trust = plain.named.iter().position(|(name, _)| name == "trust").map(|at| plain.named.remove(at).1);
        let trust = trust.filter(|argument| *argument != Value::None);
        let name = call.name.clone();
        let recorded = if trust.is_some() { call } else { plain.clone() };
        self.record(recorded, StepKind::Combined, |session| {
            let step = catalog::find(&name)?;
            let args = Args::bind(&plain, step.params)?;
            if let Some(argument) = trust {
                session.current().trusted = Some(session.accept_trust(argument)?);
            }
            (step.run)(session, &args)
        })
        .map_err(|error| error.context(format!("`{name}`")))
    }

    /// Groups the steps that `run` calls under `call` in the trace.
    pub fn combined<T>(&mut self, call: Call, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.record(call, StepKind::Combined, run)
    }

    /// Groups the steps that a search runs. The report is kept also if the search fails.
    pub fn search<T>(&mut self, call: Call, run: impl FnOnce(&mut Self, &mut SearchReport) -> Result<T>) -> Result<T> {
        self.record(call, StepKind::Search, |session| {
            let mut report = SearchReport::default();
            let result = run(session, &mut report);
            session.current().search = Some(report);
            result
        })
    }

    /// Runs steps, and if one fails undoes and forgets them all.
    pub fn attempt<T>(&mut self, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let checkpoint = self.checkpoint();
        run(self).or_else(|error| self.restore(checkpoint).and(Err(error)))
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint { program: self.program.clone(), finished: self.finished.len(), siblings: self.siblings().len() }
    }

    /// Undoes and forgets the steps since `checkpoint`. They still count towards the limit, and it fails past that.
    pub fn restore(&mut self, checkpoint: Checkpoint) -> Result<()> {
        self.program = checkpoint.program;
        self.finished.truncate(checkpoint.finished);
        self.siblings().truncate(checkpoint.siblings);
        self.extend_big_step();
        self.count_step()
    }

    /// Runs `step` on each match. Inner matches come before those around them, which a step might copy.
    pub fn for_each(&mut self, target: &Target, mut step: impl FnMut(&mut Self, NodeId) -> Result<()>) -> Result<()> {
        target.resolve_inner_first(&self.program)?.into_iter().try_for_each(|id| step(self, id))
    }

    /// Runs `step` at each place that the target gives; without `tAfter`, `tFirst` or `tLast`, before each match.
    pub fn for_each_position(
        &mut self,
        target: &Target,
        mut step: impl FnMut(&mut Self, Position) -> Result<()>,
    ) -> Result<()> {
        target.positions(&self.program)?.into_iter().try_for_each(|position| step(self, position))
    }

    /// Starts a group that takes in the outermost steps until the next one.
    pub fn big_step(&mut self, title: &str) -> Result<()> {
        self.count_step()?;
        let mut record = StepRecord::new(Call::new("big_step").arg(title), StepKind::Big, &self.program);
        record.spans = std::mem::take(&mut self.spans);
        self.finished.push(record);
        Ok(())
    }

    /// Records the matches of a target, however many, for the trace to highlight.
    pub fn show(&mut self, target: &Target) -> Result<Vec<NodeId>> {
        self.record(Call::new("show").arg(target.clone()), StepKind::Show, |session| {
            session.current().shown = target.matches(&session.program);
            Ok(session.current().shown.clone())
        })
    }

    /// Takes over the outcome of an earlier run of `call`, if that started from this very program and succeeded.
    pub fn repeat(&mut self, call: &Call, earlier: &StepRecord) -> bool {
        let is_same = earlier.call == *call
            && earlier.refusal.is_none()
            && earlier.before.root().is(self.program.root())
            && earlier.before.options() == self.program.options()
            && self.count_step().is_ok();
        if is_same {
            self.program = earlier.after.clone();
            let record = StepRecord { spans: std::mem::take(&mut self.spans), ..earlier.clone() };
            self.siblings().push(record);
            self.extend_big_step();
        }
        is_same
    }

    pub(crate) fn record<T>(
        &mut self,
        call: Call,
        kind: StepKind,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.count_step()?;
        let mut record = StepRecord::new(call, kind, &self.program);
        record.spans = std::mem::take(&mut self.spans);
        record.trusted = self.running.last().and_then(|outer| outer.trusted.clone());
        self.running.push(record);
        let result = run(self);
        let mut record = self.running.pop().expect("pushed above");
        if let Err(error) = &result {
            self.program = record.before.clone();
            record.refusal = Some(error.clone());
        }
        record.after = self.program.clone();
        // A catalog entry that ran its function once is that one step.
        if let [only] = &record.children[..]
            && only.call.name == record.call.name
            && let Some(only) = record.children.pop()
        {
            (record.kind, record.reasons, record.resources) = (only.kind, only.reasons, only.resources);
            record.children = only.children;
        }
        self.siblings().push(record);
        self.extend_big_step();
        result
    }

    /// The innermost step under way.
    pub(crate) fn current(&mut self) -> &mut StepRecord {
        self.running.last_mut().expect("only called while a step is recorded")
    }

    pub(crate) fn commit(&mut self, _: basic::Permit, program: Program) {
        self.program = program;
    }

    /// Where the next record goes.
    fn siblings(&mut self) -> &mut Vec<StepRecord> {
        let is_in_big_step = self.finished.last().is_some_and(|last| last.kind == StepKind::Big);
        match (self.running.last_mut(), self.finished.len()) {
            (Some(outer), _) => &mut outer.children,
            (None, count) if is_in_big_step => &mut self.finished[count - 1].children,
            (None, _) => &mut self.finished,
        }
    }

    fn extend_big_step(&mut self) {
        if let Some(big) = self.finished.last_mut().filter(|last| last.kind == StepKind::Big) {
            big.after = self.program.clone();
        }
    }

    fn count_step(&mut self) -> Result<()> {
        self.steps_run += 1;
        if self.steps_run > MOST_STEPS {
            return Err(Diagnostic::refused(format!("the limit of {MOST_STEPS} steps is reached")));
        }
        if self.running.len() > DEEPEST_NESTING {
            return Err(Diagnostic::refused(format!("steps are nested more than {DEEPEST_NESTING} deep")));
        }
        Ok(())
    }

    /// Lists the step under way as trusted, because it uses these rules of the user's.
    pub(crate) fn rely_on_rules(&mut self, rules: &[String]) -> Result<()> {
        let why = format!("the user's rule `{}`", rules.join("` and `"));
        if !self.allows_trust {
            return Err(Diagnostic::refused(format!("`--no-trust` forbids {why}")).help("use only the shipped rules"));
        }
        let record = self.current();
        record.trusted.get_or_insert(why);
        if !record.call.named.iter().any(|(name, _)| name == "rules") {
            record.call.named.push(("rules".to_owned(), rules.to_vec().into()));
        }
        Ok(())
    }

    fn accept_trust(&self, argument: Value) -> Result<String> {
        match argument {
            Value::Text(_) if !self.allows_trust => {
                Err(Diagnostic::refused("`--no-trust` forbids `trust=`")
                    .help("remove `trust=` to have the step proved"))
            }
            Value::Text(why) if !why.trim().is_empty() => Ok(why),
            _ => Err(Diagnostic::unusable("`trust` must be a string that says why the step is correct")),
        }
    }
}
