//! The named conditions that steps and the last pass share. Internal to OptiTrust: this API may change in any release.

pub mod bounds;
pub mod buffers;
pub mod concurrency;
pub mod count;
pub mod entry;
pub mod evaluation;
pub mod forwarding;
pub mod headers;
pub mod motion;
pub mod projection;
pub mod scanning;
