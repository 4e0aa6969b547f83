//! Sketches, saturation and extraction. Internal to OptiTrust: this API may change in any release.

pub mod sketch;
