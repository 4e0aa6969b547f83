//! The checks that follow every edit, so that no step has to remember them.

pub mod atomics;
mod lengths;
mod new_types;
mod restricted;
pub(crate) mod settling;
pub mod threads;
pub(crate) mod wrapping;
