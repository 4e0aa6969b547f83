//! The checks that follow every edit, so that no step has to remember them.

pub mod atomics;
pub mod directives;
pub mod environment;
pub mod errno;
mod failures;
pub mod frames;
mod lengths;
pub mod new_types;
mod restricted;
pub(crate) mod settling;
pub mod wrapping;
