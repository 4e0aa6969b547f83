//! Starlark bindings. Internal to OptiTrust: this API may change in any release.
