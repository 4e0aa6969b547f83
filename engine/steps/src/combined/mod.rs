//! The steps that only call other steps, and so need no check of their own.

pub mod arith;

pub mod function_inline_def;
pub mod instr_gather_targets;
pub mod instr_inline_last_write;
pub mod instr_move_out;
pub mod loop_fusion_targets;
pub mod loop_hoist;
pub mod loop_normalize;
pub mod loop_reorder_at;
pub mod loop_skew;
pub mod loop_split_borders;
pub mod loop_swap;
pub mod loop_unroll_and_jam;
pub mod loop_unswitch_all;
pub mod matrix_local_name_tile;
pub mod reduce;
pub mod specialize_variable_multi;
pub mod stencil;
pub mod struct_to_planes;
pub mod variable_elim_reuse;
pub mod variable_insert;

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Cleanup, Struct
    &arith::EXPAND,
    &arith::FACTOR,
    &arith::SIMPL,
    &arith::SIMPL_REC,
    &struct_to_planes::STEP,

    // Function, Specialize
    &specialize_variable_multi::STEP,
    &function_inline_def::STEP,

    // Instr
    &instr_gather_targets::STEP,
    &instr_inline_last_write::STEP,
    &instr_move_out::STEP,

    // Loop
    &loop_fusion_targets::STEP,
    &loop_unroll_and_jam::STEP,
    &loop_hoist::HOIST,
    &loop_hoist::HOIST_INSTR,
    &loop_normalize::STEP,
    &loop_skew::STEP,
    &loop_reorder_at::STEP,
    &loop_split_borders::STEP,
    &loop_swap::STEP,
    &loop_unswitch_all::STEP,

    // Matrix
    &matrix_local_name_tile::STEP,

    // Reduce, Stencil
    &reduce::ELIM,
    &reduce::INTRO,
    &stencil::FLATTEN,
    &stencil::FUSION_TARGETS,
    &stencil::FUSION_TARGETS_TILE,

    // Variable
    &variable_elim_reuse::STEP,
    &variable_insert::STEP,
];
