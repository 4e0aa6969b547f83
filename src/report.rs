//! What a command hands back. Nothing reaches a file or standard output until the command has ended.

use crate::{files, progress, render};
use optitrust_ast::{Diagnostic, Result, Severity};
use serde_json::{Map, Value, json};
use std::{
    fmt::Display,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub struct Report {
    json: bool,
    is_silent: bool,
    text: Vec<u8>,
    fields: Map<String, Value>,
    notes: Vec<String>,
    files: Vec<(PathBuf, Vec<u8>)>,
    removed: Vec<PathBuf>,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, is_silent: false, text: vec![], fields: Map::new(), notes: vec![], files: vec![], removed: vec![] }
    }

    /// For work whose notes nobody is to read.
    pub fn silent() -> Self {
        Self { is_silent: true, ..Self::new(false) }
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Adds to standard output, unless `--json` has it.
    pub fn print(&mut self, text: impl AsRef<[u8]>) {
        self.text.extend(text.as_ref());
    }

    /// Replaces what is to go to standard output.
    pub fn print_instead(&mut self, text: impl Into<Vec<u8>>) {
        self.text = text.into();
    }

    /// Says a line on standard error, at once.
    pub fn note(&mut self, text: impl Display) {
        if !self.is_silent {
            progress::say(&format!("note: {text}"));
        }
        self.notes.push(text.to_string());
    }

    /// Sets a field of the `--json` report, which is printed after a failure too.
    pub fn field(&mut self, name: &str, value: impl Into<Value>) {
        self.fields.insert(name.into(), value.into());
    }

    /// Writes a file if the command succeeds.
    pub fn save(&mut self, path: &Path, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), bytes.into()));
    }

    /// Removes a file if the command succeeds.
    pub fn remove(&mut self, path: &Path) {
        self.removed.push(path.into());
    }

    /// Writes everything out, and returns how the command failed, if it did.
    pub fn conclude(self, outcome: Result<()>) -> Option<Severity> {
        let failure = match outcome {
            Ok(()) => self.deliver().err()?,
            Err(failure) => failure,
        };
        progress::say(&render::text(&failure));
        self.print_failure(&failure);
        Some(failure.severity)
    }

    /// A second failure, of standard output, would only hide the first, so it is ignored.
    pub fn print_failure(&self, failure: &Diagnostic) {
        let _ = write_stdout(&self.standard_output(Some(failure)));
    }

    fn deliver(&self) -> Result<()> {
        let staged = files::stage(&self.files)?;
        write_stdout(&self.standard_output(None))?;
        staged.commit()?;
        self.removed.iter().try_for_each(|path| {
            let removal = std::fs::remove_file(path);
            removal.map_err(|error| Diagnostic::unusable(format!("cannot remove {}: {error}", path.display())))
        })
    }

    fn standard_output(&self, failure: Option<&Diagnostic>) -> Vec<u8> {
        if !self.json {
            return self.text.clone();
        }
        let mut fields = self.fields.clone();
        let status = match failure.map(|failure| failure.severity) {
            None => "ok",
            Some(Severity::Refused) => "refused",
            Some(Severity::Unusable) => "unusable",
        };
        fields.insert("status".into(), json!(status));
        fields.insert("notes".into(), json!(self.notes));
        fields.extend(failure.map(|failure| ("error".into(), render::json(failure))));
        format!("{:#}\n", Value::Object(fields)).into()
    }
}

/// A reader that has gone away, as `head` does, is no error.
fn write_stdout(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::unusable(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
