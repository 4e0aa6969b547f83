//! Resource usage and dependences. Internal to OptiTrust: this API may change in any release.
