//! The steps on functions and their calls.

pub mod function_inline;
pub mod function_insert;
pub mod function_uninline;
