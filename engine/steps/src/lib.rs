//! Targets and checked transformations. Internal to OptiTrust: this API may change in any release.
