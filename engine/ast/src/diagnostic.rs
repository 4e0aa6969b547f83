//! The one error type: a message with places and advice.

use crate::{Span, Term};
use std::fmt;

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input is valid, but the request is not provably correct or is beyond the tool: exit status 1.
    Refused,
    /// The input or the usage is wrong: exit status 2.
    Unusable,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// The first label is the place that the message starts with.
    pub labels: Vec<Label>,
    /// What to try, or what would make the step legal.
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn refused(message: impl Into<String>) -> Self {
        Self { severity: Severity::Refused, message: message.into(), labels: vec![], help: vec![] }
    }

    pub fn unusable(message: impl Into<String>) -> Self {
        Self { severity: Severity::Unusable, ..Self::refused(message) }
    }

    pub fn label(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span: span.clone(), text: text.into() });
        self
    }

    /// Labels the first line of the C that `term` came from, if it came from any.
    pub fn at(self, term: &Term, text: impl Into<String>) -> Self {
        match term.nearest_span() {
            Some(span) => self.label(&span.first_line(), text),
            None => self,
        }
    }

    /// Puts the line of the sketch or script that asked for the failed work before the other labels.
    pub fn requested_at(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.labels.insert(0, Label { span: span.clone(), text: text.into() });
        self
    }

    /// Starts the message with what was being attempted.
    pub fn context(mut self, attempt: impl fmt::Display) -> Self {
        self.message = format!("{attempt}: {}", self.message);
        self
    }

    pub fn help(mut self, advice: impl Into<String>) -> Self {
        self.help.push(advice.into());
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.message)?;
        for label in &self.labels {
            write!(f, "\n  {}: {}", label.span, label.text)?;
        }
        self.help.iter().try_for_each(|advice| write!(f, "\n  help: {advice}"))
    }
}

impl std::error::Error for Diagnostic {}
