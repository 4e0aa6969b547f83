//! Formulas over the integers, decided by isl. Internal to OptiTrust: this API may change in any release.
//!
//! [`Lin`] and [`Formula`] are plain data over any type of symbol, so they can be shared between threads. Each new
//! question builds its isl sets afresh and has a budget of operations; one that runs out answers "not proved" or `None`.

mod allowance;
mod decide;
mod ffi;
mod formula;
mod lin;
mod problem;
mod set;

pub use allowance::with_allowance;
pub use formula::{Constraint, Formula};
pub use lin::{Atom, Lin};

/// What a formula needs of its symbols.
pub trait Sym: Clone + Ord {}

impl<S: Clone + Ord> Sym for S {}
