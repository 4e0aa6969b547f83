//! The steps that use OpenMP.

#[expect(clippy::disallowed_methods, reason = "the step adds a directive")]
pub mod instr_set_atomic;
#[expect(clippy::disallowed_methods, reason = "the step proves a directive")]
pub mod omp_adopt;
pub mod omp_for;
pub mod specialize_any;
