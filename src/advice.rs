//! Keeps the help lines of a refusal to those that work.

use optitrust_ast::{Diagnostic, Result, Severity, Term, has_word};
use optitrust_kernel::Options;
use optitrust_steps::{Session, StepKind, StepRecord};
use std::collections::BTreeMap;

/// What precedes a list of indices in a message.
const ORDER: &str = "in the order ";

/// An option that lets more steps through.
#[derive(Clone, Copy, PartialEq)]
pub enum Licence {
    Relaxed,
    NoAlias,
}

impl Licence {
    pub const ALL: [Self; 2] = [Self::Relaxed, Self::NoAlias];

    fn flag(self) -> &'static str {
        match self {
            Self::Relaxed => "--fp relaxed",
            Self::NoAlias => "--assume-no-alias",
        }
    }

    pub fn added_to(self, options: &Options) -> Options {
        let mut options = options.clone();
        match self {
            Self::Relaxed => options.relaxed = true,
            Self::NoAlias => options.assume_no_alias = true,
        }
        options
    }

    pub fn advised_by(refusal: &Diagnostic) -> Option<Self> {
        Self::ALL.into_iter().find(|licence| refusal.help.iter().any(|line| line.contains(licence.flag())))
    }
}

/// Tries the option that the refusal advises, by having `retry` do the refused work again. Advice that fails gives way
/// to what else is in the way.
pub fn tried(mut refusal: Diagnostic, options: &Options, retry: &dyn Fn(Options) -> Result<()>) -> Diagnostic {
    let Some(licence) = Licence::advised_by(&refusal).filter(|_| refusal.severity == Severity::Refused) else {
        return refusal;
    };
    let wider = licence.added_to(options);
    let again = match (wider != *options).then(|| retry(wider.clone())) {
        Some(Ok(())) => return refusal,
        Some(Err(again)) => Some(tried(again, &wider, retry)).filter(|again| again.message != refusal.message),
        None => None,
    };
    if let Some(other) = again.as_ref().and_then(Licence::advised_by) {
        return refusal.help(format!("it also needs `{}`", other.flag()));
    }
    refusal.help.retain(|line| !line.contains(licence.flag()));
    refusal.help(again.map_or_else(
        || "no option lifts this: the accesses must keep their order, or be seen never to touch the same cell".into(),
        |again| format!("more is in the way: {}", again.message),
    ))
}

/// After a search, speaks of the source's variables and not of those that steps have made of them, about which the user
/// can do nothing. A script can name those, so its refusals stay.
pub fn in_users_names(mut refusal: Diagnostic, session: &Session) -> Diagnostic {
    let records = || session.records().iter().flat_map(StepRecord::descendants);
    if !records().any(|record| record.kind == StepKind::Search) {
        return refusal;
    }
    let files = refusal.labels.iter().map(|label| &label.span.file).chain([&session.program().unit().source]);
    let written = String::from_iter(files.map(|file| String::from_utf8_lossy(&file.bytes) + "\n"));
    let mut made = BTreeMap::new();
    let items = records().flat_map(|record| record.after().functions()).filter(|item| !item.is_verbatim());
    for term in items.flat_map(Term::descendants) {
        let axis = term.as_loop().and_then(|header| header.axes.first());
        made.extend(term.declared().iter().map(|var| (var.name(), axis.unwrap_or(var.source_name()))));
    }
    for (name, source) in made.into_iter().filter(|(name, _)| !has_word(&written, name)) {
        let quotes = |line: &String| line.split('`').skip(1).step_by(2).any(|code| has_word(code, name));
        refusal.help.retain(|line| !quotes(line));
        if let Some((start, order)) = refusal.message.split_once(ORDER) {
            let loops =
                order.split(", ").map(|own| if own == name { format!("tiles of {source}") } else { own.into() });
            refusal.message = format!("{start}{ORDER}{}", Vec::from_iter(loops).join(", "));
        }
        for text in refusal.labels.iter_mut().map(|label| &mut label.text).chain([&mut refusal.message]) {
            *text = text.replace(&format!("`{name}`"), &format!("`{source}`"));
        }
    }
    refusal
}
