//! The steps on loops, reductions and stencils.

pub mod loop_change_iter;
pub mod loop_collapse;
pub mod loop_color;
pub mod loop_extend_range;
pub mod loop_fission;
pub mod loop_fold_instrs;
pub mod loop_fusion;
pub mod loop_grid_enumerate;
pub mod loop_hoist_alloc;
pub mod loop_hoist_expr;
pub mod loop_move_out;
pub mod loop_reorder;
pub mod loop_reverse;
pub mod loop_shift;
pub mod loop_split_range;
pub mod loop_tile;
pub mod loop_unroll;
pub mod loop_unswitch;
pub mod reduce_slide;
pub mod reduce_split;
pub mod stencil_compute_at;
