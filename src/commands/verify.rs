//! `optitrust verify`.

use crate::{
    input::Input,
    options::{CompilerOptions, DataOptions, Fp},
    progress,
    report::Report,
};
use optitrust_ast::{Diagnostic, Result};
use optitrust_measure::{Checks, Difference, Fault, Verdict};
use serde_json::{Value, json};
use std::path::PathBuf;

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
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _progress = progress::spinner("comparing");
    let input = Input::load(&args.reference, Some(&args.candidate), &args.compiler)?;
    let setup = args.data.setup(&input, std::slice::from_ref(&args.candidate), args.function.as_deref())?;
    let tolerance = args.data.tolerance(args.fp == Fp::Relaxed);
    let checks = Checks { tolerance, sanitize: args.sanitize, overlap: args.overlap };
    let Verdict { coverage, fault, fault_as_given } =
        optitrust_measure::verify(&setup, &args.reference, &args.candidate, checks)?;

    let (function, reference, candidate) = (setup.kernel.name(), args.reference.display(), args.candidate.display());
    coverage.notes.iter().for_each(|note| report.note(note));
    report.field("function", function);
    report.field("calls", coverage.calls.clone());
    report.field("tolerance", tolerance);
    report.field("flags", setup.build.flags().code.clone());
    report.field("bit_for_bit", tolerance.is_none() && fault.is_none() && fault_as_given.is_none());
    // The user's flags may let the compiler round otherwise, which is no fault of either file. A crash is one.
    let (rounding, fault) = match fault_as_given {
        Some(fault) if fault.difference().is_some() => (Some(fault), None),
        crash => (None, fault.or(crash)),
    };
    report.field("verdict", fault.as_ref().map_or("same", |fault| fault.kind()));
    let Some(fault) = fault else {
        let calls = match &coverage.calls[..] {
            [call] => format!("with {call}"),
            calls => format!("in {} calls", calls.len()),
        };
        let same = format!("`{function}` gives the same results in {reference} and {candidate}");
        let flags = summary(&setup.build.flags().code);
        let Some(rounding) = rounding else {
            let how = tolerance.map_or("bit for bit".into(), |tolerance| format!("within {tolerance:e}"));
            report.print(format!("{same}, {how}, {calls}, compiled with {flags}\n"));
            return Ok(());
        };
        let how = tolerance.map_or(String::new(), |tolerance| format!(", within {tolerance:e},"));
        report.print(format!("{same}{how} only if both are compiled with -fno-fast-math -ffp-contract=off, {calls}\n"));
        report.print(format!("With {flags}, the compiler rounds as it likes, and {candidate} {rounding}\n"));
        report.field("difference_as_given", difference(&rounding));
        return Ok(());
    };
    report.field("call", fault.call.as_str());
    let mut error = Diagnostic::refused(format!("`{function}` of {candidate} {fault}"));
    if let Some(Difference { expected, .. }) = fault.difference() {
        report.field("difference", difference(&fault));
        if tolerance.is_none() && expected.contains('.') {
            error = error.help("if only the rounding should differ, compare with --fp relaxed");
        }
    }
    Err(error)
}

fn summary(flags: &[String]) -> String {
    if flags.is_empty() { "no flags".into() } else { flags.join(" ") }
}

fn difference(fault: &Fault) -> Option<Value> {
    let Difference { place, expected, found } = fault.difference()?;
    Some(json!({ "place": place.trim_matches('`'), "expected": expected, "found": found }))
}
