//! What a search has done to a function in plain words, or what keeps the function as it is.

mod changes;
mod obstacle;

pub use changes::{changes, inlined};
pub use obstacle::{Effort, obstacle};

use optitrust_ast::Term;
use optitrust_c::PREFIX;
use optitrust_kernel::{Program, helpers};
use optitrust_lower::SIGNATURE;

pub fn has_loops(term: &Term) -> bool {
    term.descendants().any(|part| part.loop_body().is_some())
}

/// Whether the tool has written the function, which a second search would only wrap in a second guard.
pub fn is_rewritten(program: &Program, function: &Term) -> bool {
    function.as_function().is_some_and(|own| own.var.name().starts_with(PREFIX) && own.is_static)
        || function.free_vars().iter().any(|var| helpers::recognised(program.unit(), var).is_some())
        || function.span().is_some_and(|span| span.text().contains(SIGNATURE))
}
