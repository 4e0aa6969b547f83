//! Perfect nests of loops.

use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Program;

/// `count` loops from `id` inwards, with nothing but declarations between them.
pub fn perfect_nest(program: &Program, id: NodeId, count: usize) -> Result<Vec<Term>> {
    let mut nest = vec![program.for_loop(id)?.0];
    while nest.len() < count {
        let outer = &nest[nest.len() - 1];
        let others: Vec<&Term> =
            outer.child(3).statements().iter().skip_while(|item| matches!(item.kind(), Kind::Let(..))).collect();
        match others[..] {
            [inner] if matches!(inner.kind(), Kind::For(_) | Kind::Repeat(_)) => {
                nest.push(program.for_loop(inner.id())?.0)
            }
            _ => {
                return Err(not_perfect(
                    others.iter().find(|item| item.as_loop().is_none()).or(others.last()).unwrap_or(&outer),
                ));
            }
        }
    }
    Ok(nest)
}

pub fn not_perfect(culprit: &Term) -> Diagnostic {
    Diagnostic::refused("the loops are not perfectly nested")
        .at(culprit, "only an inner loop and constants may stand here")
        .help("`Loop.reorder_at` splits the loops first")
}

/// The most `for` loops that are nested in the term, itself included.
pub fn depth(term: &Term) -> usize {
    usize::from(term.as_loop().is_some()) + term.children().into_iter().map(depth).max().unwrap_or(0)
}
