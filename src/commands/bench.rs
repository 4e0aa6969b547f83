//! `optitrust bench`.

use crate::{
    input::Input,
    options::{CompilerOptions, DataOptions, seconds},
    progress,
    report::Report,
};
use optitrust_ast::Result;
use serde_json::json;
use std::{path::PathBuf, time::Duration};

/// The spread of times above which a ratio should not be trusted.
const NOISY: f64 = 0.15;

#[derive(clap::Args)]
pub struct Args {
    /// The files to time; ratios are against the first
    #[arg(value_name = "FILE.c", required = true)]
    files: Vec<PathBuf>,
    /// The function to time; not needed if there is only one
    #[arg(long, value_name = "F")]
    function: Option<String>,
    /// How long to go on timing, after three rounds
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    data: DataOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _progress = progress::spinner("timing");
    let input = Input::load(&args.files[0], args.files.get(1).map(PathBuf::as_path), &args.compiler)?;
    let setup = args.data.setup(&input, &args.files[1..], args.function.as_deref())?;
    let (call, timings) = optitrust_measure::bench(&setup, &args.files, args.seconds)?;

    let names: Vec<_> = args.files.iter().map(|file| file.to_string_lossy()).collect();
    let width = names.iter().map(|name| name.chars().count()).fold("file".len(), usize::max);
    report.print(format!("`{}` with {call}\n", setup.kernel.name()));
    report.print(format!("{:width$}  {:>10}  {:>10}  {:>6}  {:>8}\n", "file", "median", "best", "spread", "speed-up"));
    let mut results = vec![];
    for (name, timing) in names.iter().zip(&timings) {
        let (median, best, spread) = (timing.median(), timing.best(), timing.spread());
        let (ratio, percent) = (timings[0].median().div_duration_f64(median), 100.0 * spread);
        report.print(format!("{name:width$}  {median:>10.2?}  {best:>10.2?}  {percent:>5.0}%  {ratio:>7.2}x\n"));
        results.push(json!({
            "file": name, "median_seconds": median.as_secs_f64(), "best_seconds": best.as_secs_f64(),
            "spread": spread, "speedup": ratio, "rounds": timing.bursts.len(),
        }));
    }
    if timings.iter().any(|timing| timing.spread() > NOISY) {
        report.note("the times vary widely: stop other work, or time for longer with --seconds");
    }
    report.field("function", setup.kernel.name());
    report.field("call", call);
    report.field("results", results);
    Ok(())
}
