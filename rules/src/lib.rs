//! E-graph languages and guarded rewrites. Internal to OptiTrust: this API may change in any release.
pub mod arith;
pub mod loops;
