//! The steps that only call other steps, and so need no check of their own.

pub mod arith;

pub mod loop_reorder_at;
pub mod loop_swap;

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Cleanup, Struct
    &arith::EXPAND,
    &arith::FACTOR,
    &arith::SIMPL,
    &arith::SIMPL_REC,

    // Function, Specialize

    // Instr

    // Loop
    &loop_reorder_at::STEP,
    &loop_swap::STEP,

    // Matrix

    // Variable
];
