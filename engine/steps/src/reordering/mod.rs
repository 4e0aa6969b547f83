//! The steps that only reorder. They are not trusted: each builds its new code, and the kernel checks it.

pub mod instr_move;
pub mod loop_color;
pub mod loop_fission;
pub mod loop_fusion;
pub mod loop_reorder;
pub mod loop_reverse;
pub mod loop_scale_range;
pub mod loop_shift;
pub mod loop_split_range;
pub mod loop_tile;
pub mod loop_tile_trapezoids;
pub mod loop_unroll;

pub(crate) const STEPS: &[&crate::Step] = &[
    &instr_move::STEP,
    &loop_color::STEP,
    &loop_fission::STEP,
    &loop_fusion::STEP,
    &loop_reorder::STEP,
    &loop_reverse::STEP,
    &loop_scale_range::STEP,
    &loop_shift::STEP,
    &loop_split_range::STEP,
    &loop_tile::STEP,
    &loop_tile_trapezoids::STEP,
    &loop_unroll::STEP,
];
