//! What a search has done to a function in plain words, or what keeps the function as it is.

mod changes;
mod obstacle;

pub use changes::{changes, inlined};
pub use obstacle::{Effort, obstacle};

use optitrust_ast::{Kind, Term};
use optitrust_kernel::{Program, helpers};

pub fn has_loops(term: &Term) -> bool {
    term.descendants().any(|part| part.loop_body().is_some())
}

/// Whether the tool has written the function, which a second search would only wrap in a second guard.
pub fn is_rewritten(program: &Program, function: &Term) -> bool {
    let is_helper = |var: &optitrust_ast::Var| helpers::recognised(program.unit(), var).is_some();
    let calls_helper =
        |part: &Term| matches!(part.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(is_helper));
    function.as_function().is_some_and(|own| is_helper(&own.var)) || function.descendants().any(calls_helper)
}
