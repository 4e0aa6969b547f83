//! Integer formulas, decided by isl. Internal to OptiTrust: this API may change in any release.
