//! E-graph languages and guarded rewrites. Internal to OptiTrust: this API may change in any release.
pub mod loops;
