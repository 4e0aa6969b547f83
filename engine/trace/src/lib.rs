//! Diffs and the trace page. Internal to OptiTrust: this API may change in any release.
