//! What a search has done to a function in plain words, or what keeps the function as it is.

mod changes;
mod obstacle;

pub use changes::{changes, inlined};
pub use obstacle::{Effort, obstacle};

use optitrust_ast::{Loop, Term, Type, Var};
use optitrust_kernel::{Program, helpers};

/// Parts of the pins, the types and the pragmas that an output has before its functions.
const OWN_LINES: [&str; 3] = [" was optimised for this ", ", may_alias));", "\"-Wpass-failed\""];
const OWN_PRAGMAS: [&str; 2] = ["omp simd", "if(!omp_in_parallel())"];

pub fn has_loops(term: &Term) -> bool {
    term.descendants().any(|part| part.loop_body().is_some())
}

/// Whether the tool has written the function, which a second search would only wrap in a second guard. Code that needs
/// no guard is known by its vector types, its tiles or its pragmas, in a file that has the tool's own lines.
pub fn is_rewritten(program: &Program, function: &Term) -> bool {
    let unit = program.unit();
    let is_helper = |var: &Var| helpers::recognised(unit, var).is_some();
    let is_shaped = |part: &Term| {
        let is_tile = |own: &Loop| own.index.ty().same_as(&Type::long()) && own.step.constant_value() > Some(1);
        let types = [part.ty()].into_iter().chain(part.declared().iter().map(Var::ty));
        part.as_loop().is_some_and(is_tile)
            || types.flat_map(|ty| [ty, ty.element().unwrap_or(ty)]).any(|ty| unit.lanes(ty).is_some())
    };
    let has = |text: &[u8], signs: &[&str]| signs.iter().any(|sign| String::from_utf8_lossy(text).contains(sign));
    let has_pragmas = || function.span().is_some_and(|span| has(span.bytes(), &OWN_PRAGMAS));
    function.as_function().is_some_and(|own| is_helper(&own.var))
        || function.free_vars().iter().any(is_helper)
        || (function.descendants().any(is_shaped) || has_pragmas()) && has(&unit.source.bytes, &OWN_LINES)
}
