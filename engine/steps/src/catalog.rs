//! Every step that scripts can call. The bindings, `optitrust steps` and the manual are made from this list.

use crate::{Args, Param, Session, basic, combined, reordering};
use optitrust_ast::{Diagnostic, Result};

/// A whole C file with a function `kernel`, and a script for it. The tests run the code before and after.
pub struct Example {
    pub c: &'static str,
    pub script: &'static str,
}

pub struct Step {
    /// `Module.name`.
    pub name: &'static str,
    /// Positional parameters in the papers' order, then the target, then those that are given by name.
    pub params: &'static [Param],
    /// What the step does, in a sentence or two.
    pub summary: &'static str,
    /// When it is legal.
    pub condition: &'static str,
    pub example: Example,
    pub run: fn(&mut Session, &Args) -> Result<()>,
}

impl Step {
    pub fn signature(&self) -> String {
        crate::args::signature(self.name, self.params)
    }

    /// Whether the step checks and edits, rather than calling others.
    pub fn is_basic(&self) -> bool {
        basic::STEPS.iter().chain(reordering::STEPS).any(|step| step.name == self.name)
    }
}

/// In the order of their names.
pub fn steps() -> Vec<&'static Step> {
    let mut steps = [basic::STEPS, reordering::STEPS, combined::STEPS].concat();
    steps.sort_by_key(|step| step.name);
    steps
}

pub fn find(name: &str) -> Result<&'static Step> {
    let steps = steps();
    steps.iter().copied().find(|step| step.name == name).ok_or_else(|| {
        let error = Diagnostic::unusable(format!("there is no step `{name}`"));
        let words: Vec<&str> = name.split('.').collect();
        let is_near =
            |other: &&str| other.split('.').any(|word| words.iter().any(|own| own.eq_ignore_ascii_case(word)));
        match steps.iter().map(|step| step.name).filter(is_near).collect::<Vec<_>>().join(", ") {
            near if near.is_empty() => error.help("`optitrust steps` lists them"),
            near => error.help(format!("there are {near}")),
        }
    })
}
