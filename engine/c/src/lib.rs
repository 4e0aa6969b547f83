//! C to terms and back. Internal to OptiTrust: this API may change in any release.
