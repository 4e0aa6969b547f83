//! The check that every output gets before it is written: the prover compares its text with the input's.

use crate::report::Report;
use optitrust_ast::{Result, SourceFile, Span, Term, has_word};
use optitrust_c::Unit;
use optitrust_kernel::{
    Program,
    helpers::{ANY_SIZE, PORTABLE},
    site::items_by_id,
};
use optitrust_prove::{Options, Overlaps, Remark};
use optitrust_steps::{Session, StepRecord};
use serde_json::json;
use std::{collections::BTreeMap, panic::AssertUnwindSafe, sync::Arc};

/// The prover's operations for one output.
const BUDGET: i64 = 10_000_000;

/// These steps may change what a global's cells mean, and leave its declaration as it is.
const REINTERPRETING: [&str; 3] = ["Accesses.scale", "Accesses.shift", "Matrix.biject"];

/// These macros tell where and when they are compiled.
const PLACES: [&str; 5] = ["__LINE__", "__FILE__", "__COUNTER__", "__TIME__", "__TIMESTAMP__"];

/// For each function that is taken up, why it is not proved, if it is not.
pub type Doubts = BTreeMap<String, Option<String>>;

/// Refuses an output that differs from the input, and says which functions the prover does not cover.
pub fn check(session: &Session, code: &[u8], report: &mut Report) -> Result<Doubts> {
    let (program, records) =
        (session.program(), Vec::from_iter(session.records().iter().flat_map(StepRecord::descendants)));
    let changes_layout =
        changes_declarations(program) || records.iter().any(|record| REINTERPRETING.contains(&&*record.call.name));
    let names =
        if code == program.unit().source.bytes { vec![] } else { functions_to_compare(program, changes_layout) };
    let options = Options {
        budget: BUDGET / names.len().max(1) as i64,
        tolerance: records.iter().any(|record| record.after().options().relaxed).then_some(crate::options::TOLERANCE),
        overlaps: if program.options().assume_no_alias { Overlaps::None } else { Overlaps::All },
        ends_tightly: true,
        is_output: true,
        hides_globals: changes_layout,
        ..Options::default()
    };
    let units = match why_incomparable(session) {
        _ if names.is_empty() => Err(String::new()),
        Some(why) => Err(why),
        None => program
            .unit()
            .reload(code, &[ANY_SIZE, PORTABLE])
            .map(|output| [program.unit().literal(), output.literal()])
            .map_err(|error| error.message),
    };
    let (mut entries, mut doubts) = (vec![], Doubts::new());
    for name in names {
        let proof = units
            .as_ref()
            .map_or_else(|why| Ok(optitrust_prove::Report::doubting(why)), |units| prove(units, name, &options))?;
        if let Some(finding) = &proof.finding {
            let refusal = finding.refusal(&format!("internal error: `{name}` of the output"));
            return Err(
                refusal.help("no file was written. This is a fault in OptiTrust: please report it, with the input")
            );
        }
        let why = proof.why_unproved().map(|why| why.to_string());
        if let Some(why) = &why {
            let extent = if proof.sizes.is_empty() { "not covered" } else { "covered only in part" };
            report.note(format!("`{name}` is {extent} by the check of the output: {why}"));
        }
        entries.push(json!({ "function": name, "proved": why.is_none(), "why": why }));
        doubts.insert(name.into(), why);
    }
    report.field("checked", entries);
    Ok(doubts)
}

/// A fault in the prover says nothing about the output. Places in the output do not name its temporary file.
fn prove([input, output]: &[Unit; 2], name: &str, options: &Options) -> Result<optitrust_prove::Report> {
    let mut proof =
        std::panic::catch_unwind(AssertUnwindSafe(|| optitrust_prove::prove([input, output], name, options)))
            .unwrap_or_else(|_| Ok(optitrust_prove::Report::doubting("the prover failed; please report that")))?;
    let renamed = SourceFile::new("the output", output.source.bytes.clone());
    let remarks = proof.finding.iter_mut().flat_map(|finding| &mut finding.labels).chain(&mut proof.doubt);
    let spans =
        remarks.map(|Remark { span, .. }| span).chain(proof.unreached.iter_mut().map(|statement| &mut statement.span));
    for Span { file, .. } in spans.flatten().filter(|span| Arc::ptr_eq(&span.file, &output.source)) {
        *file = renamed.clone();
    }
    Ok(proof)
}

/// Why a right output might still differ from the input. What the user vouches for may hold only for the calls that
/// the program makes.
fn why_incomparable(session: &Session) -> Option<String> {
    let (program, unit) = (session.program(), session.program().unit());
    let step = session.trusted().first().map(|record| format!("`{}` is trusted", record.call.name));
    let admitted = || program.contracts().trusted().first().map(|it| format!("the contract of `{it}` is trusted"));
    let is_used =
        |name: &&str| has_word(&String::from_utf8_lossy(&unit.source.bytes), name) || unit.may_hide_uses_of(name);
    step.or_else(admitted)
        .or_else(|| PLACES.into_iter().find(is_used).map(|name| format!("`{name}` has other values in it")))
}

/// The source's items that steps have changed or removed.
fn changed(program: &Program) -> impl Iterator<Item = &Term> {
    let new = items_by_id(program.root());
    program.source().statements().iter().filter(move |old| new.get(&old.id()).is_none_or(|new| !old.same_as(new)))
}

fn changes_declarations(program: &Program) -> bool {
    changed(program).any(|item| item.as_function().is_none())
}

/// The changed functions. Where data is laid out anew, only those that the outside can call still mean the same.
fn functions_to_compare(program: &Program, changes_layout: bool) -> Vec<&str> {
    let changed = Vec::from_iter(changed(program));
    let has_main = program.function_named("main").is_some();
    let is_entry = |item: &&Term| {
        let is_outermost = |name: &str| if has_main { name == "main" } else { !program.unit().is_internal(name) };
        item.as_function().is_some_and(|function| {
            let is_changed = |other: &&Term| {
                other.as_function().is_some_and(|it| it.var == function.var || program.may_call(item, &it.var))
            };
            is_outermost(function.var.name()) && changed.iter().any(is_changed)
        })
    };
    let items = if changes_layout { program.source().statements().iter().filter(is_entry).collect() } else { changed };
    let names = items.into_iter().filter_map(Term::as_function).map(|function| function.var.name());
    names.filter(|name| program.function_named(name).is_some()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use optitrust_ast::Kind;

    /// Checks an output in which a faulty step has put `new` for each literal `old`.
    fn check_with(code: &str, [old, new]: [i128; 2]) -> Result<()> {
        let file = tempfile::NamedTempFile::with_suffix(".c").unwrap();
        std::fs::write(&file, code).unwrap();
        let unit = Arc::new(optitrust_c::load(file.path(), &optitrust_c::Build::standard()?)?);
        let program = Program::new(unit.clone(), Default::default());
        let root = program
            .root()
            .rewrite(&mut |term| matches!(term.kind(), Kind::Int(it) if *it == old).then(|| Term::int(new)));
        let output = unit.print(&root, &Default::default())?;
        check(&Session::new(program.with_root(root)), &output, &mut Report::new(false)).map(drop)
    }

    #[test]
    fn a_wrong_output_is_refused_with_a_request_for_a_report() {
        let code = "void f(int n, int *a) { for (int b = 0; b < n; b += 32) for (int i = b; i < n && i - b <= 31; i++) a[i]++; }";
        let refusal = check_with(code, [31, 30]).unwrap_err();
        assert!(refusal.message.contains("`a[31]`") && refusal.help[0].contains("please report it"), "{refusal}");
        check_with(&code.replace("<= 31", "< 32"), [32, 16]).unwrap();
    }

    #[test]
    fn hidden_data_may_change_and_what_the_caller_sees_may_not() {
        let code = "static int t[8] = {8}; int f(int x) { t[8 - 1] = x; return t[8 - 1] + 5; }";
        check_with(code, [8, 4]).unwrap();
        assert!(check_with(&code.replace("+ 5", "+ 8"), [8, 4]).unwrap_err().message.contains("the result"));
    }
}
