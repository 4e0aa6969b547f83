//! The steps that only call other steps, and so need no check of their own.

pub mod arith;

pub mod instr_move_out;
pub mod loop_fusion_targets;
pub mod loop_reorder_at;
pub mod loop_skew;
pub mod loop_swap;
pub mod stencil;

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Cleanup, Struct
    &arith::EXPAND,
    &arith::FACTOR,
    &arith::SIMPL,
    &arith::SIMPL_REC,

    // Function, Specialize

    // Instr
    &instr_move_out::STEP,

    // Loop
    &loop_fusion_targets::STEP,
    &loop_skew::STEP,
    &loop_reorder_at::STEP,
    &loop_swap::STEP,

    // Matrix

    // Stencil
    &stencil::FLATTEN,
    &stencil::FUSION_TARGETS,
    &stencil::FUSION_TARGETS_TILE,

    // Variable
];
