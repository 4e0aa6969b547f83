//! The steps that check and edit. They are trusted code: each file has an example, the check, then the edit.

mod edit;
mod wrapping;
pub use edit::Edit;
pub(crate) use edit::Permit;

pub mod cleanup_std;
pub mod marks;
pub mod rewrite_chain;
pub mod rewrite_equiv_at;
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

    // Marks
    &marks::ADD,
    &marks::REMOVE,

    // Matrix

    // Omp

    // Variable
    &variable_rename::STEP,
];
