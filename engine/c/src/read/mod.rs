//! From a file to the compiler's tokens, each tied to the bytes that it came from.

pub mod compiler;
pub mod cpp;
mod dialect;
pub mod events;
pub mod lex;
pub mod library;
pub mod macros;
pub mod stream;
pub mod syntax;
mod walk;
