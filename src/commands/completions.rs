//! `optitrust completions`.

use crate::{Cli, report::Report};
use clap::CommandFactory;
use optitrust_ast::Result;

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let mut script = vec![];
    clap_complete::generate(args.shell, &mut Cli::command(), "optitrust", &mut script);
    report.field("script", String::from_utf8_lossy(&script));
    report.print(script);
    Ok(())
}
