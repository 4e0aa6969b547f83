//! The `optitrust` command.

mod account;
mod advice;
mod commands;
mod conclude;
mod files;
mod input;
mod options;
mod progress;
mod render;
mod report;
mod safety_net;
mod searching;

use clap::{CommandFactory, Parser};
use commands::Command;
use optitrust_ast::{Diagnostic, Severity};
use report::Report;
use std::{process::ExitCode, thread};

/// The analyses make many small objects, and spend a fifth of their time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The parser and the passes recurse over terms. Only the pages that they touch are ever committed.
const STACK_BYTES: usize = 1 << 30;

/// Turns plain C kernels into fast, readable, equivalent C, guided by a sketch or a script.
#[derive(Parser)]
#[command(
    name = "optitrust",
    version,
    after_help = "\
Exit status: 0 done, 1 refused, 2 unusable input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print a machine-readable report on standard output
    #[arg(long, global = true, display_order = 900)]
    json: bool,
}

fn main() -> ExitCode {
    let arguments = options::with_long_options(&Cli::command(), std::env::args_os().collect());
    let Cli { command, json } = Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            let text = error.to_string();
            let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            Report::new(true).print_failure(&Diagnostic::unusable(message));
        }
        error.exit()
    });
    let mut report = Report::new(json);
    let outcome = thread::scope(|scope| {
        optitrust_process::sweep_on_signals()
            .map_err(|error| Diagnostic::unusable(format!("cannot watch for signals: {error}")))?;
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || command.run(&mut report));
        let worker = worker.map_err(|error| Diagnostic::unusable(format!("cannot start a thread: {error}")))?;
        worker.join().unwrap_or_else(|_| {
            Err(Diagnostic::refused("internal error; no file was written").help("please report it, with the input"))
        })
    });
    match report.conclude(outcome) {
        None => ExitCode::SUCCESS,
        Some(Severity::Refused) => ExitCode::from(1),
        Some(Severity::Unusable) => ExitCode::from(2),
    }
}
