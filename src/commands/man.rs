//! `optitrust man`.

use crate::{Cli, report::Report};
use clap::CommandFactory;
use clap_mangen::Man;
use optitrust_ast::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that gets optitrust.1 and a page for each command, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: Args, report: &mut Report) -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    save_pages(&command, &args.folder, report);
    Ok(())
}

fn save_pages(command: &clap::Command, folder: &Path, report: &mut Report) {
    let page = Man::new(command.clone()).source(concat!("OptiTrust ", env!("CARGO_PKG_VERSION")));
    let mut text = vec![];
    page.render(&mut text).expect("writing to memory cannot fail");
    report.save(&folder.join(page.get_filename()), text);
    for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
        save_pages(inner, folder, report);
    }
}
