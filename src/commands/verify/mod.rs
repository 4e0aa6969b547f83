//! `optitrust verify`: a proof where there is one, and runs of the compiled code.

mod proof;

use crate::{
    input::Input,
    options::{CompilerOptions, DataOptions, Fp, non_negative},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result, has_word};
use optitrust_c::{Build, Unit};
use optitrust_kernel::helpers::{ANY_SIZE, PORTABLE};
use optitrust_measure::{Checks, Difference, Extras, Fault, Rounding, Verdict};
use optitrust_prove::{Options, Overlaps, Symptom};
use serde_json::{Value, json};
use std::path::PathBuf;

/// The prover's operations at an effort of 1.
const BUDGET: f64 = 80e6;
/// The share of that for the calls that an output leaves to its original code.
const SMALL_CALLS: f64 = 0.03;
/// Values that differ by no more than this share may differ by rounding.
const CLOSE: f64 = 1e-2;

#[derive(clap::Args)]
pub struct Args {
    /// The file whose results are right
    #[arg(value_name = "A.c")]
    reference: PathBuf,
    /// The file to check
    #[arg(value_name = "B.c")]
    candidate: PathBuf,
    /// The function to compare; not needed if there is only one
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// Compare floating-point numbers bit for bit, or within --tolerance
    #[arg(long, default_value = "strict")]
    fp: Fp,
    /// Use the address and undefined-behaviour sanitizers, and end each buffer at the last cell that A.c touches
    #[arg(long)]
    sanitize: bool,
    /// Also pass pointers that overlap, unless they are `restrict`
    #[arg(long, conflicts_with_all = ["driver", "assume_no_alias"])]
    overlap: bool,
    /// Accepted, so that the options of a search serve here too; it is what happens without --overlap
    #[arg(long, hide = true)]
    assume_no_alias: bool,
    /// Scale the prover's work and memory; 0 only runs the usual tests
    #[arg(long, value_name = "X", default_value = "1", value_parser = non_negative)]
    effort: f64,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

impl Args {
    fn checks(&self) -> Checks {
        Checks {
            tolerance: self.data.tolerance(self.fp == Fp::Relaxed),
            sanitize: self.sanitize,
            overlap: self.overlap,
        }
    }

    fn prove(
        &self,
        reference: &Unit,
        candidate: Option<&Unit>,
        function: &str,
        share: f64,
    ) -> Result<optitrust_prove::Report> {
        let candidate = match candidate {
            _ if self.effort == 0.0 => return Ok(optitrust_prove::Report::doubting("the effort is 0")),
            None => return Ok(optitrust_prove::Report::doubting("only the compiler can read the second file")),
            Some(candidate) => candidate,
        };
        let overlaps = match (self.overlap, self.assume_no_alias) {
            (true, _) => Overlaps::All,
            (_, true) => Overlaps::None,
            _ => Overlaps::IfCompared,
        };
        let options = Options {
            budget: (BUDGET * self.effort * share) as i64,
            tolerance: self.checks().tolerance,
            fixed: self.data.arguments_of(reference, function),
            overlaps,
            ends_tightly: self.sanitize,
            ..Options::default()
        };
        optitrust_prove::prove([&reference.literal(), &candidate.literal()], function, &options)
    }

    /// Adds advice to the refusal of a cell, if its two values are close reals.
    fn advised(&self, refusal: Diagnostic, values: Option<[&String; 2]>) -> Diagnostic {
        let reals = values.map(|values| values.map(|text| text.parse::<f64>().ok().filter(|_| text.contains('.'))));
        match reals {
            Some([Some(a), Some(b)]) if self.fp == Fp::Strict && (a - b).abs() <= CLOSE * a.abs() => {
                refusal.help("if only the rounding should differ, compare with --fp relaxed")
            }
            _ => refusal,
        }
    }
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _progress = progress::spinner("comparing");
    let load = |macros: &[&str]| -> Result<_> {
        let input = Input::load_with(&args.reference, Some(&args.candidate), &args.compiler, macros)?;
        input.load_variant(&args.candidate).map(|candidate| (input, candidate))
    };
    // An output's test for enough work would keep all affordable calls from its new code, so it is also switched off.
    let as_it_is = load(&[])?;
    let has = |switch| {
        let mut units = as_it_is.1.iter().chain([&*as_it_is.0.unit]);
        units.any(|unit| has_word(&String::from_utf8_lossy(&unit.source.bytes), switch))
    };
    // The prover reads no assembly, so it gets the portable C that stands beside it. The runs get the assembly.
    let (any_size, portable) =
        (Vec::from_iter(has(ANY_SIZE).then_some(ANY_SIZE)), Vec::from_iter(has(PORTABLE).then_some(PORTABLE)));
    let other = |macros: &[&str], is_needed: bool| is_needed.then(|| load(macros)).transpose();
    let for_runs = other(&any_size, !any_size.is_empty())?;
    let for_proof = other(&[&any_size[..], &portable].concat(), !portable.is_empty())?;
    let for_small_calls = other(&portable, !any_size.is_empty() && !portable.is_empty())?;
    let (input, candidate) = for_runs.as_ref().unwrap_or(&as_it_is);
    let setup = args.data.setup_among(input, &Vec::from_iter(candidate), args.function.as_deref())?;
    setup.check_arguments()?;
    let (function, checks) = (setup.kernel.name(), args.checks());
    let subject = format!("`{function}` of {}", args.candidate.display());
    report.field("function", function);
    report.field("tolerance", checks.tolerance);
    report.field("flags", setup.build.flags().code.clone());
    report.field("calls", json!([]));
    report.field("bit_for_bit", false);
    report.field("proved", false);

    let prove =
        |(input, candidate): &(Input, Option<_>), share| args.prove(&input.unit, candidate.as_ref(), function, share);
    let mut proof = prove(for_proof.as_ref().or(for_runs.as_ref()).unwrap_or(&as_it_is), 1.0)?;
    if for_runs.is_some() && proof.finding.is_none() {
        proof::add_small_calls(&mut proof, prove(for_small_calls.as_ref().unwrap_or(&as_it_is), SMALL_CALLS)?);
    }
    report.field("sizes", proof.sizes.clone());
    // A driver says that other data than its own may not be valid.
    let chooses_data = !args.data.has_driver();
    if let Some(finding) = proof.finding.as_ref().filter(|_| chooses_data) {
        let values = if let Symptom::Differs { expected, found, .. } = &finding.symptom {
            Some([expected, found])
        } else {
            None
        };
        return Err(args.advised(proof::refusal(finding, &subject, report), values));
    }
    let why_unproved = proof.why_unproved().map(|why| why.to_string());
    let extras = Extras {
        calls: proof.tests.clone(),
        has_extremes: why_unproved.is_some() && chooses_data && args.effort > 0.0,
    };
    let Verdict { coverage, fault, fault_as_given } =
        optitrust_measure::verify(&setup, [&args.reference, &args.candidate], checks, &extras)?;
    coverage.notes.iter().for_each(|note| report.note(note));
    report.field("calls", coverage.calls.clone());
    report.field("why_unproved", why_unproved.clone());
    // The user's flags may let the compiler round otherwise, which is no fault of either file. A crash is one.
    let (as_given, fault) = match fault_as_given {
        Some(fault) if fault.difference().is_some() => (Some(fault), None),
        crash => (None, fault.or(crash)),
    };
    match &fault {
        Some(fault) if fault.rounding == Some(Rounding::InAllCalls) && why_unproved.is_some() => {
            let doubt = format!(
                "cannot tell a fault from rounding that grows: {subject} {fault}, and the reference drifts as far if it rounds otherwise"
            );
            return Err(Diagnostic::unusable(doubt).help("compare a shorter run, with fewer steps"));
        }
        Some(fault) if fault.rounding.is_some() => {
            report.note(format!(
                "rounding grows past the tolerance, as it does in the reference itself: {subject} {fault}"
            ));
        }
        Some(fault) => {
            report.field("verdict", fault.kind());
            report.field("call", fault.call.as_str());
            difference(fault).into_iter().for_each(|difference| report.field("difference", difference));
            let values = fault.difference().map(|difference| [&difference.expected, &difference.found]);
            return Err(args.advised(Diagnostic::refused(format!("{subject} {fault}")), values));
        }
        None => {}
    }
    if chooses_data {
        proof::check_all_ran(&proof, &coverage.extras, function, report)?;
    }
    report.field("verdict", "same");
    report.field("proved", why_unproved.is_none());
    report.field("bit_for_bit", checks.tolerance.is_none() && as_given.is_none());
    report.print(proof::summary(&proof, function));
    let tested = Tested { calls: &coverage.calls, build: &setup.build, has_drift: fault.is_some(), as_given };
    tested.print(&args, function, report);
    Ok(())
}

/// Runs of the compiled code that showed no fault.
struct Tested<'a> {
    calls: &'a [String],
    build: &'a Build,
    /// Rounding took some past the tolerance.
    has_drift: bool,
    /// The first difference that only the user's flags cause.
    as_given: Option<Fault>,
}

impl Tested<'_> {
    fn print(&self, args: &Args, function: &str, report: &mut Report) {
        let (reference, candidate, flags) =
            (args.reference.display(), args.candidate.display(), summary(&self.build.flags().code));
        let calls = match self.calls {
            [call] => format!("with {call}"),
            calls => format!("in {} calls", calls.len()),
        };
        let same = format!("`{function}` gives the same results in {reference} and {candidate}");
        let but = if self.has_drift { " but for rounding that grows" } else { "" };
        let within = args.checks().tolerance.map(|tolerance| format!("within {tolerance:e}{but}"));
        let Some(rounding) = &self.as_given else {
            let how = within.unwrap_or("bit for bit".into());
            return report.print(format!("{same}, {how}, {calls}, compiled with {flags}\n"));
        };
        let how = within.map_or(String::new(), |within| format!(", {within},"));
        let exactly = match self.build.dialect.keeps_bits {
            true => "the compiler heeds -ffp-contract=off",
            false => "both are compiled with -fno-fast-math -ffp-contract=off",
        };
        report.print(format!("{same}{how} only if {exactly}, {calls}\n"));
        report.print(format!("With {flags}, the compiler rounds as it likes, and {candidate} {rounding}\n"));
        report.field("difference_as_given", difference(rounding));
    }
}

fn summary(flags: &[String]) -> String {
    if flags.is_empty() { "no flags".into() } else { flags.join(" ") }
}

fn difference(fault: &Fault) -> Option<Value> {
    let Difference { place, expected, found } = fault.difference()?;
    Some(json!({ "place": place.trim_matches('`'), "expected": expected, "found": found }))
}
