//! The end of every command that runs steps: the last pass, the trusted steps, the check, the trace and the output.

use crate::{advice, options::OutputOptions, report::Report, safety_net};
use optitrust_ast::{Result, Var};
use optitrust_kernel::Contracts;
use optitrust_lower::Output;
use optitrust_steps::{Session, StepKind, StepRecord};
use optitrust_trace::{Speed, Trace};
use serde_json::json;
use std::collections::BTreeSet;

/// `outcome` says whether all the steps ran. The trace is written either way.
pub fn conclude(session: &Session, outcome: Result<()>, output: &OutputOptions, report: &mut Report) -> Result<()> {
    deliver(session, outcome.and_then(|()| optitrust_lower::finish(session.program())), &[], output, report)
}

/// [`conclude`] after the last pass, with the speeds for the trace to plot.
pub fn deliver(
    session: &Session,
    finished: Result<Output>,
    speeds: &[Speed],
    output: &OutputOptions,
    report: &mut Report,
) -> Result<()> {
    report_steps(session, report);
    let finished = finished.map_err(|refusal| advice::in_users_names(refusal, session));
    let code = finished.and_then(|Output { code, notes }| {
        notes.into_iter().for_each(|note| report.note(note));
        let unit = session.program().unit();
        let teams = |code: &[u8]| String::from_utf8_lossy(code).matches("#pragma omp parallel").count();
        if !unit.dialect().has_openmp && teams(&code) > teams(&unit.source.bytes) {
            report.note("the build has no OpenMP, so parallel loops run on one thread: add -fopenmp to its flags");
        }
        safety_net::check(session, &code, report).map(|_| code)
    });
    let saved = output.save_trace(|| Trace { session, outcome: code.as_deref(), speeds }.page());
    output.deliver(report, &session.program().unit().source, code?, || optitrust_script::script_of(session))?;
    saved
}

/// Lists the contracts of these functions that are taken on trust, and the facts.
pub fn report_trust(contracts: &Contracts, functions: &[Var], report: &mut Report) {
    let (mut names, mut facts) = (vec![], vec![]);
    for function in functions {
        for span in contracts.assumed(function).into_iter().map(|fact| fact.span) {
            report.note(format!("{span}: the fact `{}` is trusted: `{function}` assumes it", span.text()));
            facts.push(json!({ "function": function.name(), "at": span.to_string(), "fact": span.text() }));
        }
    }
    for function in functions.iter().filter(|function| contracts.is_admitted(function)) {
        let at = function.span().map(|span| format!("{span}: ")).unwrap_or_default();
        report.note(format!("{at}the contract of `{function}` is trusted: it is admitted, not checked"));
        names.push(function.name());
    }
    report.field("trusted_contracts", names);
    report.field("trusted_facts", facts);
}

pub fn report_steps(session: &Session, report: &mut Report) {
    let place = |record: &StepRecord| record.spans.first().map(ToString::to_string);
    let (mut trusted, mut said) = (vec![], BTreeSet::new());
    for record in session.trusted() {
        let argument = record.trusted.clone().unwrap_or_default();
        let at = place(record).map(|place| format!("{place}: ")).unwrap_or_default();
        let note = format!("{at}`{}` is trusted, not proved: {argument}", record.call.name);
        if said.insert(note.clone()) {
            report.note(note);
        }
        trusted.push(json!({ "step": record.call.name, "at": place(record), "argument": argument }));
    }
    report.field("trusted", trusted);
    let contracts = session.program().contracts();
    report_trust(contracts, &contracts.trusted(), report);
    if report.is_json() {
        let outermost = session.records().iter().flat_map(StepRecord::outermost_steps);
        let steps = outermost.flat_map(|record| match record.kind {
            StepKind::Search => &record.children[..],
            StepKind::Show => &[],
            _ => std::slice::from_ref(record),
        });
        report.field("steps", steps.filter(|step| step.refusal.is_none()).map(StepRecord::line).collect::<Vec<_>>());
    }
}
