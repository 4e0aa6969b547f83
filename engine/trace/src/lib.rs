//! Diffs and the trace page. Internal to OptiTrust: this API may change in any release.

mod matches;
mod page;
mod terminal;

pub use page::{Speed, Trace};
pub use terminal::{step_diff, step_matches};
