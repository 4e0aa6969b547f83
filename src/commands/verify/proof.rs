//! What `verify` says of the proof.

use crate::report::Report;
use optitrust_ast::{Diagnostic, Result};
use optitrust_prove::{Arguments, Finding, Symptom, Unreached};
use serde_json::json;

type Proof = optitrust_prove::Report;

/// The most statements that never ran that a message points at.
const MOST_LABELS: usize = 3;

pub fn refusal(finding: &Finding, subject: &str, report: &mut Report) -> Diagnostic {
    let verdict = match &finding.symptom {
        Symptom::Differs { place, expected, found } => {
            report
                .field("difference", json!({ "place": place.trim_matches('`'), "expected": expected, "found": found }));
            "differs"
        }
        Symptom::Races(_) => "races",
        Symptom::Faults(_) => "crashes",
    };
    report.field("verdict", verdict);
    report.field("call", finding.call.as_str());
    finding.refusal(subject)
}

/// Adds the proof of the file as it is to the one in which its new code runs at any size.
pub fn add_small_calls(proof: &mut Proof, small: Proof) {
    let place = |statement: &Unreached| statement.span.as_ref().map(ToString::to_string);
    if small.finding.is_none() && !small.sizes.is_empty() {
        proof.unreached.retain(|statement| small.unreached.iter().any(|other| place(other) == place(statement)));
    }
    proof.finding = small.finding;
}

/// Fails if a changed statement ran neither in the proof nor in one of the `tests` of the compiled code.
pub fn check_all_ran(proof: &Proof, tests: &[Arguments], function: &str, report: &mut Report) -> Result<()> {
    let has_run =
        |statement: &Unreached| statement.is_tested && statement.call.as_ref().is_some_and(|call| tests.contains(call));
    let missed = Vec::from_iter(proof.unreached.iter().filter(|statement| !has_run(statement)));
    if proof.excluded > 0 {
        report.note(format!("the arguments that you fixed keep {} changed statement(s) from running", proof.excluded));
    }
    let Some(first) = missed.first() else { return Ok(()) };
    let error = Diagnostic::unusable(format!(
        "no difference was found, but {} changed statement(s) of `{function}` never ran",
        missed.len()
    ));
    let spans = missed.iter().filter_map(|statement| statement.span.as_ref()).take(MOST_LABELS);
    let error = spans.fold(error, |error, span| error.label(span, "no call came here"));
    let option = |(name, value): &(String, String)| match name.contains(['>', '[']) {
        true => format!("--arg '{name}={value}'"),
        false => format!("--arg {name}={value}"),
    };
    Err(error.help(match &first.call {
        Some(call) => format!("pass {}", Vec::from_iter(call.iter().map(option)).join(" ")),
        None => "pass sizes that lead there with --arg NAME=VALUE, or your own data with --driver".into(),
    }))
}

/// One line on what is proved, or on why nothing is.
pub fn summary(proof: &Proof, function: &str) -> String {
    if let Some(why) = proof.why_unproved() {
        return format!("`{function}` is only tested, not proved: {why}\n");
    }
    let range = |(name, least, greatest): &(String, i64, i64)| match least == greatest {
        true => format!("{name}={least}"),
        false => format!("{name} from {least} to {greatest}"),
    };
    let sizes = match &proof.sizes[..] {
        [first, ..] if proof.ranges.is_empty() => format!("with {first}"),
        calls => format!("at {} sizes: {}", calls.len(), Vec::from_iter(proof.ranges.iter().map(range)).join(", ")),
    };
    let how = if proof.is_relaxed { " in real arithmetic" } else { "" };
    let apart = if proof.assumes_apart { " in buffers that do not overlap" } else { "" };
    format!("`{function}` is proved equal{how} for all data{apart}, {sizes}\n")
}
