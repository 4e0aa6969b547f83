//! Gives rewritten loops inferred clauses, in place of those that the steps made them lose.

use optitrust_analysis::contracts::{Clause, is_annotation, is_ghost};
use optitrust_ast::{Loop, Name, NodeId, Term};
use optitrust_kernel::Contracts;
use std::collections::{BTreeMap, BTreeSet};

/// The function `new` with such clauses; `None` if it gets none.
///
/// `source` is the function before the steps, and `printed` is `new` as it was read back, into `contracts`.
pub fn with_inferred(source: &Term, new: &Term, printed: &Term, contracts: &Contracts) -> Option<Term> {
    let annotated = loops(source).filter(|(_, header)| has_clauses(header));
    let axes: BTreeSet<&Name> = annotated.flat_map(|(_, header)| &header.axes).collect();
    let (collapsed, mut read) = (collapsed(printed), loops(printed));
    // The printer may write a loop of its own, so the two lists are matched by the indices.
    let mut wanted = BTreeMap::new();
    for (term, header) in loops(new) {
        let (same, _) = read.find(|(_, other)| other.index.name() == header.index.name())?;
        let has_lost =
            !term.is_verbatim() && !has_clauses(header) && header.axes.iter().any(|axis| axes.contains(axis));
        if has_lost && !collapsed.contains(&same.id()) {
            wanted.insert(same.id(), term.id());
        }
    }
    let ids = Some(Vec::from_iter(wanted.keys().copied())).filter(|ids| !ids.is_empty())?;
    let inferred = contracts.infer_loops(&printed.as_function()?.var, &ids).ok()?;
    let clauses = inferred.into_iter().filter(|(_, own)| !own.is_empty()).map(|(id, own)| (wanted[&id], own));
    Some(BTreeMap::from_iter(clauses)).filter(|clauses| !clauses.is_empty()).map(|clauses| inserted(new, &clauses))
}

fn loops(function: &Term) -> impl Iterator<Item = (&Term, &Loop)> {
    function.descendants().filter_map(|term| Some((term, term.as_loop()?)))
}

fn has_clauses(header: &Loop) -> bool {
    header.body.statements().iter().any(|statement| is_annotation(statement) && !is_ghost(statement))
}

/// The loops whose bodies must be the next loop and nothing else.
fn collapsed(function: &Term) -> BTreeSet<NodeId> {
    loops(function)
        .flat_map(|(outer, _)| loops(outer).take(outer.collapsed_depth() - 1))
        .map(|(term, _)| term.id())
        .collect()
}

fn inserted(term: &Term, clauses: &BTreeMap<NodeId, Vec<Clause>>) -> Term {
    let term = term.map_children(|part| inserted(part, clauses));
    let Some(own) = clauses.get(&term.id()) else { return term };
    term.with_loop(|header| {
        let statements = own.iter().map(Clause::statement).chain(header.body.statements().iter().cloned());
        header.body = header.body.with_statements(statements.collect());
    })
}
