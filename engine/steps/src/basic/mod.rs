//! The steps that check and edit. They are trusted code: each file has an example, the check, then the edit.

mod edit;
mod wrapping;
pub use edit::Edit;
pub(crate) use edit::Permit;

pub mod cleanup_std;
pub mod loop_fission;
pub mod loop_fusion;
pub mod loop_hoist_alloc;
pub mod loop_hoist_expr;
pub mod loop_reorder;
pub mod loop_tile;
pub mod loops;
pub mod marks;
pub mod matrix_stage;
pub mod matrix_store_in;
pub mod omp;
pub mod omp_adopt;
pub mod rewrite_chain;
pub mod rewrite_equiv_at;
mod staging;
pub mod variable_localize;
pub mod variable_rename;

#[rustfmt::skip]
pub(crate) const STEPS: &[&crate::Step] = &[
    // Accesses, Arith, Rewrite, Struct
    &cleanup_std::STEP,
    &rewrite_chain::STEP,
    &rewrite_equiv_at::STEP,

    // Expr, Function, Specialize

    // Instr

    // Loop
    &loop_hoist_expr::STEP,
    &loop_fission::STEP,
    &loop_fusion::STEP,
    &loop_hoist_alloc::STEP,
    &loop_reorder::STEP,
    &loop_tile::STEP,

    // Marks
    &marks::ADD,
    &marks::REMOVE,

    // Matrix
    &matrix_stage::STAGE,
    &matrix_stage::STACK_COPY,
    &matrix_stage::LOCAL_NAME,
    &matrix_store_in::STEP,

    // Omp
    &omp::PARALLEL_FOR,
    &omp::SIMD,
    &omp_adopt::STEP,

    // Variable
    &variable_localize::STEP,
    &variable_rename::STEP,
];
