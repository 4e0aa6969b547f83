//! The named conditions that steps and the last pass share. Internal to OptiTrust: this API may change in any release.

pub mod buffers;
mod canonical;
pub mod concurrency;
pub mod count;
pub mod counters;
pub mod declared;
pub mod entry;
pub mod evaluation;
pub mod forwarding;
pub mod held;
pub mod nests;
pub mod projection;
pub mod stack;
pub mod steady;
pub mod swaps;
mod workers;

pub use optitrust_kernel::{bounds, headers, motion};
