//! One file for each command.

mod bench;
mod cc;
mod check;
mod completions;
mod explore;
mod header;
mod man;
mod optimize;
mod replay;
mod speedup;
mod steps;
mod verify;

use crate::report::Report;
use optitrust_ast::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Profile a project, rewrite its hot functions, and keep what is measured to help
    Speedup(speedup::Args),
    /// Run a C compiler, with each source that has a saved script rewritten by it
    Cc(cc::Args),
    #[command(name = optitrust_project::jobs::COMMAND, hide = true)]
    SpeedupJob(speedup::job::Args),
    /// Find the cheapest equivalent program of a sketched shape
    Explore(explore::Args),
    /// Search with no sketch
    Optimize(optimize::Args),
    /// Run a script of checked steps
    Replay(replay::Args),
    /// Check contracts, or explain a function's resources and dependences
    Check(check::Args),
    /// Prove two versions of a function equal, or show a call on which they differ
    Verify(verify::Args),
    /// Time a function in several files, interleaved, and print ratios
    Bench(bench::Args),
    /// List the transformations, or explain one
    Steps(steps::Args),
    /// Print optitrust.h
    Header(header::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
    /// Write the man pages into a folder
    Man(man::Args),
}

impl Command {
    pub fn run(self, report: &mut Report) -> Result<()> {
        match self {
            Self::Speedup(args) => speedup::run(args, report),
            Self::Cc(args) => cc::run(args),
            Self::SpeedupJob(args) => speedup::job::run(args, report),
            Self::Explore(args) => explore::run(args, report),
            Self::Optimize(args) => optimize::run(args, report),
            Self::Replay(args) => replay::run(args, report),
            Self::Check(args) => check::run(args, report),
            Self::Verify(args) => verify::run(args, report),
            Self::Bench(args) => bench::run(args, report),
            Self::Steps(args) => steps::run(args, report),
            Self::Header(args) => header::run(args, report),
            Self::Completions(args) => completions::run(args, report),
            Self::Man(args) => man::run(args, report),
        }
    }
}
