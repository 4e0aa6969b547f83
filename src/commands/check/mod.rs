//! `optitrust check`.

mod explain;

use crate::{
    input::Input,
    options::{CompilerOptions, StepOptions},
    report::Report,
};
use optitrust_analysis::contracts::{Clause, is_ghost_function};
use optitrust_ast::{Diagnostic, Result, Storage, Term, Var};
use optitrust_c::Unit;
use optitrust_kernel::Contracts;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The C file
    #[arg(value_name = "INPUT.c")]
    input: PathBuf,
    /// Check this function alone
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// Print each loop's resources and dependences, and whether it can be parallel
    #[arg(long)]
    explain: bool,
    /// Print a contract for each function, which passes the check and can be pasted into its body
    #[arg(long)]
    infer: bool,
    #[command(flatten)]
    steps: StepOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let input = Input::load(&args.input, None, &args.compiler)?;
    let session = args.steps.session(&input)?;
    let (program, unit) = (session.program(), &input.unit);
    let contracts = program.contracts();
    let functions = chosen(unit, contracts, args.function.as_deref())?;
    let (mut reported, mut failures) = (vec![], vec![]);
    for function in &functions {
        let verdict = contracts.check(function);
        let (status, words) = match (&verdict, contracts.written(function)) {
            (Err(_), _) => ("refused", "refused"),
            _ if contracts.is_admitted(function) => ("trusted", "trusted: its contract is admitted, not checked"),
            _ if contracts.needs_trust(function) => ("checked", "its contract holds, given the facts that it assumes"),
            (_, Ok(Some(_))) => ("checked", "its contract holds"),
            _ if unit.definition(function).is_none() => ("skipped", "not checked: it is beyond the tool"),
            _ => ("unannotated", "no contract; no certain fault"),
        };
        report.print(format!("{function}: {words}\n"));
        let mut entry = json!({ "name": function.name(), "status": status });
        for (span, reason) in contracts.written(function).iter().flatten().flat_map(|contract| &contract.unread) {
            report.note(format!("{span}: this `assume` is ignored: {reason}"));
        }
        if args.infer && unit.definition(function).is_some() {
            infer(contracts, function, &mut entry, report);
        }
        if let Some(term) = program.function_named(function.name()).filter(|_| args.explain && verdict.is_ok()) {
            entry["loops"] = explain::explain(&session, term, report)?.into();
        }
        if let Err(failure) = verdict {
            entry["error"] = crate::render::json(&failure);
            failures.push(failure);
        }
        reported.push(entry);
    }
    report.field("functions", reported);
    crate::conclude::report_trust(contracts, &functions, report);
    if let Some(function) = functions.iter().find(|function| !session.allows_trust() && contracts.needs_trust(function))
    {
        failures.push(contracts.untrusted(function));
    }
    // The last is the command's own error, so that all appear in the order of the file.
    let last = failures.pop();
    failures.iter().for_each(|failure| crate::progress::say(&crate::render::text(failure)));
    let worst =
        failures.iter().map(|failure| failure.severity).find(|severity| *severity == optitrust_ast::Severity::Unusable);
    last.map_or(Ok(()), |last| Err(Diagnostic { severity: worst.unwrap_or(last.severity), ..last }))
}

/// Prints the clauses that the function could have, or why there are none.
fn infer(contracts: &Contracts, function: &Var, entry: &mut serde_json::Value, report: &mut Report) {
    match contracts.infer(function) {
        Ok(clauses) => {
            let lines = Vec::from_iter(clauses.iter().map(ToString::to_string));
            report.print(String::from_iter(lines.iter().map(|line| format!("  {line}\n"))));
            entry["inferred"] = lines.into();
        }
        Err(failure) => {
            let labels = failure.labels.iter().filter(|label| label.span.file.name != Clause::FILE);
            let places = labels.map(|label| format!("    line {}: {}\n", label.span.line(), label.text));
            let details =
                String::from_iter(places.chain(failure.help.iter().map(|advice| format!("    help: {advice}\n"))));
            report.print(format!("  no contract is inferred: {}\n{details}", failure.message));
            entry["why_not_inferred"] = crate::render::json(&failure);
        }
    }
}

/// The named function or all those of the file, and then the others with contracts that they call.
fn chosen(unit: &Unit, contracts: &Contracts, name: Option<&str>) -> Result<Vec<Var>> {
    let is_known = |var: &Var| {
        var.storage() == Storage::Function
            && !is_ghost_function(var)
            && (unit.definition(var).is_some()
                || unit.why_opaque(var.name()).is_some()
                || unit.prototype_contract(var).is_some())
    };
    let named = |item: &Term| {
        item.as_function()
            .map_or([item.declared().to_vec(), item.named()].concat(), |function| vec![function.var.clone()])
    };
    let mut all: Vec<Var> = vec![];
    let mut seen = std::collections::BTreeSet::new();
    all.extend(unit.root.statements().iter().flat_map(named).filter(|var| is_known(var) && seen.insert(var.clone())));
    let mut chosen = match name {
        None => all,
        Some(name) => vec![unit.global(name).filter(|var| is_known(var)).cloned().ok_or_else(|| {
            let names = Vec::from_iter(all.iter().take(20).map(|var| format!("`{var}`"))).join(", ");
            Diagnostic::unusable(format!("{} defines no function `{name}`", unit.source.name))
                .help(format!("it defines {names}"))
        })?],
    };
    let mut seen = std::collections::BTreeSet::from_iter(chosen.clone());
    let callees = Vec::from_iter(chosen.iter().flat_map(|function| contracts.callees(function)));
    chosen.extend(
        callees
            .into_iter()
            .filter(|callee| !matches!(contracts.written(callee), Ok(None)) && seen.insert(callee.clone())),
    );
    Ok(chosen)
}
