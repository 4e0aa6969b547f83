//! Whole projects: their builds, their runs and their patches. Internal to OptiTrust: this API may change in any release.
//!
//! Nothing here proves anything. Searches and replays are [`jobs`] for the command, which checks them as it does any other.
//!
//! | module | job |
//! | --- | --- |
//! | [`launcher`], `invocation`, `scripts` | compile another text in a source's place, and find the source's script |
//! | `builder`, `exchange`, `folder` | run the user's build with such texts, and put its products back |
//! | `runner`, `expected` | run the user's program, and compare what it prints and writes |
//! | `profile` | probes in the sources, and the times and sizes that they record |
//! | `speedup`, `sources`, `hot`, `searches`, `contest`, `noise`, `memory` | choose functions, time their candidates, and resume |
//! | [`report`], [`patch`] | say what was done |

mod builder;
mod contest;
mod exchange;
mod expected;
mod folder;
mod hot;
mod invocation;
pub mod jobs;
pub mod launcher;
mod memory;
mod noise;
pub mod patch;
mod profile;
pub mod report;
mod runner;
mod scripts;
mod searches;
mod sources;
mod speedup;

pub use invocation::Invocation;
pub use scripts::{Script, Scripts};
pub use speedup::{Outcome, Request, speedup};

use optitrust_ast::Diagnostic;
use std::{io, path::Path};

fn cannot_use(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::unusable(format!("cannot use {}: {error}", path.display()))
}

/// A short name for some bytes.
fn digest(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_hex()[..24].into()
}

/// The path as one word of a shell's command.
fn quoted(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes();
    shlex::bytes::try_quote(bytes).expect("a path holds no null").into()
}
