//! The e-graph of loop nests.
//!
//! A class is a [`Block`]: a set of statement instances. Each of its terms is an order in which to run them that
//! respects their dependences. The language has no binders: a loop advances one of the source's own indices, so a
//! statement is the same leaf under every tiling.

mod block;
mod graph;
mod rules;
#[cfg(test)]
mod tests;

pub use block::{Axis, Block, Level, Space, WHOLE};
pub use graph::{LoopGraph, Node};
pub use rules::{Change, Direction, Oracle, Question, Rectangle, Rule, Slant};
