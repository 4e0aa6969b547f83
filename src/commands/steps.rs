//! `optitrust steps`.

use crate::report::Report;
use optitrust_ast::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The transformation to explain, such as Loop.tile
    name: Option<String>,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let _ = (args.name, report);
    Err(Diagnostic::refused("`steps` is not built yet"))
}
