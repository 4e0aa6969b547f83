//! Clauses and ghosts as statements. `optitrust.h` shows them to the tool as calls.

use optitrust_ast::{Kind, Storage, Term};

pub(super) const GHOST: &str = "__optitrust_ghost";
const CLAUSES: &str = "reads modifies preserves writes consumes produces requires ensures pure admitted strict \
    xreads xwrites xmodifies xconsumes xproduces sreads seq_reads smodifies";

/// Whether this is the name of the function that a clause or a ghost calls.
pub fn is_annotation_name(name: &str) -> bool {
    name == GHOST || name.strip_prefix("__").is_some_and(|word| CLAUSES.split_whitespace().any(|known| known == word))
}

/// The name and arguments of a clause or ghost.
pub(super) fn as_annotation(term: &Term) -> Option<(&str, &[Term])> {
    let Kind::Call(callee, arguments) = term.kind() else { return None };
    let function = callee.as_var().filter(|var| var.storage() == Storage::Function)?;
    is_annotation_name(function.name()).then(|| (function.name(), &arguments[..]))
}

pub fn is_annotation(term: &Term) -> bool {
    as_annotation(term).is_some()
}

pub fn is_ghost(term: &Term) -> bool {
    as_annotation(term).is_some_and(|(name, _)| name == GHOST)
}

/// The term with no clause and no ghost in its blocks. Parts that have none stay shared.
pub fn without_annotations(term: &Term) -> Term {
    match term.kind() {
        Kind::Seq(items) if items.iter().any(is_annotation) => {
            term.with_statements(items.iter().filter(|item| !is_annotation(item)).map(without_annotations).collect())
        }
        Kind::Seq(_) | Kind::Function(_) | Kind::For(_) | Kind::Repeat(_) | Kind::If(..) => {
            term.map_children(without_annotations)
        }
        _ => term.clone(),
    }
}
