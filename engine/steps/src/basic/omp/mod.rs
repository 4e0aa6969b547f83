//! The steps that use OpenMP.

pub mod instr_set_atomic;
pub mod omp_adopt;
pub mod omp_for;
pub mod specialize_any;
