//! Compiling, comparing and timing C. Internal to OptiTrust: this API may change in any release.
