//! The steps that check and edit. They are trusted code: each file has an example, the check, then the edit.

pub(crate) mod copying;
mod count;
mod edit;
pub(crate) mod effects;
mod entry;
mod evaluation;
mod forwarding;
mod matching;
mod motion;
mod projection;
mod settling;
mod threads;
mod wrapping;
pub use edit::Edit;
pub(crate) use edit::Permit;
pub(crate) use threads::starts_threads;

pub mod accesses;
pub mod accesses_precision;
pub mod buffers;
pub mod cleanup_std;
pub mod expr_replace;
pub mod flow_insert_if;
pub mod function_inline;
pub mod function_insert;
pub mod function_uninline;
pub mod instr_accumulate;
pub mod instr_delete;
pub mod instr_insert;
pub mod instr_move;
pub mod instr_read_last_write;
pub mod instr_set_atomic;
pub mod instr_sink_if;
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
pub mod loops;
pub mod marks;
pub mod matrix_biject;
pub mod matrix_delocalize;
pub mod matrix_elim;
pub mod matrix_inline_constant;
pub mod matrix_mops;
pub mod matrix_recover_dims;
pub mod matrix_reorder_dims;
pub mod matrix_shrink;
pub mod matrix_stage;
pub mod matrix_storage_folding;
pub mod matrix_store_in;
pub mod matrix_tile;
pub mod omp;
pub mod omp_adopt;
pub mod reduce_slide;
pub mod reduce_split;
pub mod rewrite_chain;
pub mod rewrite_equiv_at;
pub mod sequence_elim;
pub mod specialize_any;
pub mod specialize_variable;
mod staging;
pub mod stencil_compute_at;
pub mod struct_reveal_field;
pub mod struct_set_explicit;
pub mod struct_to_variables;
pub mod variable_bind;
pub mod variable_bind_syntactic;
pub mod variable_init;
pub mod variable_inline;
pub mod variable_intro_pattern_array;
pub mod variable_local_name;
pub mod variable_localize;
pub mod variable_rename;
pub mod variable_reuse;

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Rewrite, Struct
    &accesses::SCALE,
    &accesses::SHIFT,
    &accesses_precision::STEP,
    &cleanup_std::STEP,
    &rewrite_chain::STEP,
    &rewrite_equiv_at::STEP,
    &struct_reveal_field::MANY,
    &struct_reveal_field::ONE,
    &struct_set_explicit::STEP,
    &struct_to_variables::AOS_TO_SOA,
    &struct_to_variables::TO_VARIABLES,

    // Expr, Function, Specialize
    &expr_replace::EXPRESSION,
    &expr_replace::FUNCTION,
    &function_uninline::STEP,
    &specialize_variable::STEP,
    &function_inline::STEP,
    &function_insert::STEP,
    &specialize_any::STEP,

    // Instr
    &instr_accumulate::STEP,
    &instr_insert::DUPLICATE,
    &instr_insert::INSERT,
    &instr_read_last_write::STEP,
    &sequence_elim::STEP,
    &instr_delete::STEP,
    &instr_move::STEP,
    &instr_sink_if::STEP,
    &instr_set_atomic::STEP,
    &flow_insert_if::STEP,

    // Loop
    &loop_hoist_expr::STEP,
    &loop_change_iter::STEP,
    &loop_collapse::STEP,
    &loop_color::STEP,
    &loop_extend_range::STEP,
    &loop_grid_enumerate::STEP,
    &loop_move_out::STEP,
    &loop_reverse::STEP,
    &loop_shift::STEP,
    &loop_split_range::STEP,
    &loop_unroll::STEP,
    &loop_unswitch::STEP,
    &loop_fission::STEP,
    &loop_fusion::STEP,
    &loop_hoist_alloc::STEP,
    &loop_reorder::STEP,
    &loop_tile::STEP,
    &loop_fold_instrs::STEP,

    // Marks
    &marks::ADD,
    &marks::REMOVE,

    // Matrix
    &matrix_elim::STEP,
    &matrix_inline_constant::STEP,
    &matrix_recover_dims::STEP,
    &matrix_shrink::STEP,
    &matrix_storage_folding::STEP,
    &matrix_mops::ELIM,
    &matrix_mops::INTRO,
    &matrix_reorder_dims::STEP,
    &matrix_stage::STAGE,
    &matrix_stage::STACK_COPY,
    &matrix_stage::LOCAL_NAME,
    &matrix_store_in::STEP,
    &matrix_biject::STEP,
    &matrix_delocalize::STEP,
    &matrix_tile::PAD,
    &matrix_tile::TILE,

    // Omp
    &omp::PARALLEL_FOR,
    &omp::SIMD,
    &omp_adopt::STEP,

    // Reduce, Stencil
    &reduce_slide::STEP,
    &reduce_split::STEP,
    &stencil_compute_at::STEP,

    // Variable
    &variable_init::ATTACH,
    &variable_init::DETACH,
    &variable_init::TO_CONST,
    &variable_bind::STEP,
    &variable_inline::STEP,
    &variable_local_name::STEP,
    &variable_reuse::STEP,
    &variable_bind_syntactic::STEP,
    &variable_localize::STEP,
    &variable_intro_pattern_array::STEP,
    &variable_rename::STEP,
];
