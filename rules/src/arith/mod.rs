//! Arithmetic: rules as text, an e-graph that proposes rewrites, and a checker that replays them.
//!
//! Inside this module a signed integer is a mathematical one, `x / 0` is 0 and `x % 0` is `x`, so that every rule is
//! an equation that may be used either way. That the final expression neither overflows nor traps is a separate
//! proof, in `safety`. Only expressions without side effects enter.

mod bounds;
mod chain;
mod egraph;
mod explain;
mod expr;
mod extract;
mod normal;
mod poly;
mod problem;
mod range;
mod render;
mod rule;
mod safety;
mod scope;
mod simplify;
mod subscripts;
mod syntax;
mod terms;
mod tidy;

#[cfg(test)]
mod tests;

pub use chain::{Chain, Link};
pub use expr::{Expr, Op, Ty};
pub use extract::Shape;
pub use problem::Problem;
pub use rule::{Rule, RuleSet};
pub use scope::Scope;
pub use subscripts::with_plain_subscripts;
pub use terms::is_rewritable;
pub use tidy::{Reach, map_expressions, tidy};
