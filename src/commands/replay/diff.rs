//! `replay --diff LINE`.

use crate::report::Report;
use anstream::{AutoStream, ColorChoice, adapter::strip_str};
use optitrust_ast::{Diagnostic, Result, SourceFile};
use optitrust_script::is_on_line;
use optitrust_steps::{Session, StepKind, StepRecord};
use std::{collections::BTreeSet, sync::Arc};

/// The diff of each step that the line ran: there are several in a loop, or in a call of the user's own function.
pub fn text(session: &Session, script: &Arc<SourceFile>, line: usize) -> Result<String> {
    let called = || {
        let all = session.records().iter().flat_map(StepRecord::descendants);
        all.filter(|record| record.refusal.is_none() && !record.spans.is_empty())
    };
    let mut records: Vec<_> = called().filter(|record| is_on_line(record, script, line)).collect();
    if records.iter().any(|record| record.kind != StepKind::Big) {
        records.retain(|record| record.kind != StepKind::Big);
    }
    if !records.is_empty() {
        return Ok(records.into_iter().map(optitrust_trace::step_diff).collect::<Vec<_>>().join("\n"));
    }
    let spans = called().flat_map(|record| &record.spans).filter(|span| Arc::ptr_eq(&span.file, script));
    let lines: BTreeSet<usize> = spans.map(|span| span.line()).collect();
    let nearest = lines.range(..line).next_back().into_iter().chain(lines.range(line..).next());
    let error = Diagnostic::unusable(format!("no step runs on line {line} of {}", script.name));
    Err(nearest.fold(error, |error, near| error.help(format!("one runs on line {near}"))))
}

pub fn print(coloured: &str, report: &mut Report) {
    let plain = strip_str(coloured).to_string();
    report.field("diff", plain.as_str());
    report.print_instead(if AutoStream::choice(&std::io::stdout()) == ColorChoice::Never { &plain } else { coloured });
}
