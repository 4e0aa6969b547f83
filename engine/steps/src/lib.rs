//! Targets and checked transformations. Internal to OptiTrust: this API may change in any release.
//!
//! A [`Session`] runs [`Call`]s on a program and records them. Only the steps in [`basic`] edit the tree as they
//! like. Those in [`reordering`] propose code that the kernel checks, and those in [`combined`] call other steps.

mod args;
pub mod basic;
mod call;
pub mod catalog;
#[expect(clippy::disallowed_methods, reason = "these steps only propose: the basic ones prove")]
pub mod combined;
mod layout;
mod matching;
mod pattern;
mod record;
pub mod reordering;
mod session;
mod staging;
pub mod target;

pub use args::{Args, FromValue, Param, ParamType};
pub use call::{Call, Value};
pub use catalog::{Example, Step};
pub use record::{Candidate, Growth, SearchReport, StepKind, StepRecord};
pub use session::{Checkpoint, Session};
pub use staging::is_flags;
pub use target::Target;
