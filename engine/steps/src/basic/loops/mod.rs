//! The steps on loops, reductions and stencils.

pub mod loop_change_iter;
pub mod loop_collapse;
pub mod loop_elim_counters;
pub mod loop_elim_swap;
pub mod loop_extend_range;
pub mod loop_fold_instrs;
pub mod loop_grid_enumerate;
pub mod loop_hoist_alloc;
pub mod loop_hoist_expr;
pub mod loop_last_values;
pub mod loop_move_out;
pub mod loop_prefetch;
pub mod loop_slide;
pub mod loop_to_counted;
pub mod loop_unswitch;
pub mod reduce_by_blocks;
pub mod reduce_slide;
pub mod reduce_split;
pub mod stencil_compute_at;
