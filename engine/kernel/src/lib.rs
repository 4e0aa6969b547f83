//! A program, and the one way to change it. Internal to OptiTrust: this API may change in any release.
//!
//! A step works on an [`Edit`], which runs the [`checks`] before it gives the new [`Program`].

pub mod bounds;
pub mod checks;
mod contracts;
pub mod copying;
mod edit;
pub mod effects;
pub mod headers;
pub mod helpers;
pub mod motion;
mod program;
pub mod reorder;
pub mod site;
pub mod threads;

pub use contracts::Contracts;
pub use edit::{Account, Edit};
pub use program::{Assumed, Change, Choice, Options, Position, Program, body_of, within_allowance};
