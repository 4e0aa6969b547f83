//! Compiling, comparing and timing C. Internal to OptiTrust: this API may change in any release.
//!
//! Nothing here uses the resource analysis, so a fault in that analysis cannot hide from a comparison.

mod build;
mod cache;
mod cells;
mod compare;
mod driver;
mod glue;
mod kernel;
mod layout;
mod plan;
pub mod process;
mod random;
mod sizes;
mod snapshot;
mod timing;
mod tune;
mod verify;
mod whole;
mod workload;

pub use compare::{Difference, outputs as compare_outputs};
pub use kernel::Kernel;
pub use timing::{Timing, bench};
pub use tune::{Fate, Tuned, Tuning, machine, tune};
pub use verify::{Extras, Verdict, verify};
pub use whole::WholeProgram;
pub use workload::{Checks, Coverage, Data, Fault, Rounding, Setup};
