//! `optitrust verify`.

use crate::report::Report;
use optitrust_ast::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _ = (args, report);
    Err(Diagnostic::refused("`verify` is not built yet"))
}
