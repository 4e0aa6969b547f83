//! `optitrust header`.

use crate::{input::HEADER, report::Report};
use optitrust_ast::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Write the header here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    report.field("header", HEADER);
    match args.output {
        Some(path) => report.save(&path, HEADER),
        None => report.print(HEADER),
    }
    Ok(())
}
