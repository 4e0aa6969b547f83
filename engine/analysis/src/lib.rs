//! What code reads and writes, and which of its parts depend on each other. Internal to OptiTrust: this API may change
//! in any release.
//!
//! [`Region::new`] runs some neighbouring statements symbolically. Each integer becomes a polynomial over [`Symbol`]s,
//! each memory operation an [`Access`] with the set of iterations that make it, and each plain count a [`Range`].
//! A step's condition is then a question to the region, such as [`Region::forbid`]. What a proof needs from the
//! caller's arguments is collected in a [`Proof`] as [`Assumption`]s, which the last pass tests at run time.

mod access;
mod accumulation;
mod alias;
mod assumption;
mod carried;
mod certain;
pub mod contracts;
mod cover;
mod dependence;
mod extrema;
mod liveness;
mod overlap;
mod poly;
mod provenance;
mod range;
mod region;
mod rows;
mod scan;
mod speculation;
mod symbol;
mod terms;
mod usage;
mod walk;

pub use access::{Access, Base, Location, Mode, Selector};
pub use accumulation::Accumulation;
pub use assumption::{Assumption, CTest, Footprint, LARGEST_SIZE, Limit, Proof};
pub use carried::{Carried, Distance};
pub use certain::Certain;
pub use dependence::{Dependence, Pair};
pub use extrema::{Extremum, is_exact_extremum, largest};
pub use liveness::{assigns_before_reading, is_live_after, reads_before_writing};
pub use poly::Poly;
pub use range::{Level, Range};
pub use region::{Environment, Exit, Point, Region};
pub use rows::row_and_column;
pub use scan::{Variables, Writes, owner};
pub use speculation::{Known, bits_needed, hazard, is_speculable};
pub use symbol::{Meaning, Symbol, defined};
pub use terms::{affine_term, bounds_of, condition_term};
pub use usage::usage;
pub use walk::calls::is_pure_function;

/// An affine expression over the program's values.
pub type Affine = optitrust_isl::Lin<Symbol>;
/// A formula over the program's values.
pub type Condition = optitrust_isl::Formula<Symbol>;
