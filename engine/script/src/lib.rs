//! Starlark bindings. Internal to OptiTrust: this API may change in any release.

mod builtins;
mod context;
mod explore;
mod inspect;
mod keywords;
mod limits;
mod save;
mod values;

pub use save::script_of;

use context::Context;
use optitrust_ast::{Diagnostic, Result, SourceFile, Span};
use optitrust_steps::{FromValue, Session, StepRecord, Target};
use std::{path::Path, sync::Arc};

/// What a script may ask of the command that runs it.
pub trait Host {
    /// Reads a file for `load`.
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>>;
    fn print(&self, _text: &str) {}
    /// Displays what `show` matched.
    fn show(&self, _record: &StepRecord) {}
    /// Ends the process. It is called from another thread when one built-in operation runs away, since nothing can
    /// interrupt that.
    fn abandon(&self) -> Option<fn(Diagnostic) -> !> {
        None
    }
}

#[derive(Default)]
pub struct Settings {
    /// `--set NAME=VALUE`.
    pub parameters: Vec<(String, String)>,
    /// Options from the command line, which win over the script's `options(...)`.
    pub relaxed: Option<bool>,
    pub vector_bytes: Option<usize>,
    /// The records of an earlier run on the same unit. Steps that would start from the same program are not run again.
    pub earlier: Vec<StepRecord>,
    /// Stop as soon as no more steps can come from this line of the script.
    pub until_line: Option<usize>,
}

/// What a run leaves besides the session, also when it fails.
pub struct Outcome {
    pub result: Result<()>,
    /// The script, then the files that it loads. The spans of records point into these.
    pub files: Vec<Arc<SourceFile>>,
    pub steps_run: usize,
    pub steps_reused: usize,
}

/// Needs a large stack, as the steps do.
pub fn run(script: &SourceFile, session: &mut Session, settings: &Settings, host: &dyn Host) -> Outcome {
    Context::new(Some(session), settings, Some(host)).run(script)
}

/// Evaluates a target that is written as in scripts, such as a sketch's `at [cFor("t")]`.
pub fn parse_target(text: &Span) -> Result<Target> {
    let file = SourceFile::new("target", text.bytes().trim_ascii());
    let value = Context::new(None, &Settings::default(), None).evaluate(&file);
    let target = value.and_then(|value| {
        Target::from_value(&value).ok_or_else(|| Diagnostic::unusable("this is not a list of constraints"))
    });
    target.map_err(|error| Diagnostic { labels: vec![], ..error }.label(text, "in this target"))
}

/// Whether the step was called from this line of `script`, directly or through the user's functions.
pub fn is_on_line(record: &StepRecord, script: &Arc<SourceFile>, line: usize) -> bool {
    record.spans.iter().any(|span| covers(span, script, line))
}

fn covers(span: &Span, file: &Arc<SourceFile>, line: usize) -> bool {
    Arc::ptr_eq(&span.file, file) && (span.line()..=Span { start: span.end, ..span.clone() }.line()).contains(&line)
}
