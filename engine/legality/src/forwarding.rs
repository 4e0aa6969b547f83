//! Whether a value that one statement computes or stores is still the same where later code reads it.

use crate::motion::writes;
use optitrust_analysis::{Access, Mode, Region};
use optitrust_ast::{Kind, NodeId, Term, Var};

/// The terms in the statements that name `var` themselves.
pub fn users<'a>(statements: &'a [Term], var: &Var) -> Vec<&'a Term> {
    statements.iter().flat_map(Term::descendants).filter(|term| term.named().contains(var)).collect()
}

/// The statements up to the last that names `var`.
pub fn up_to_last_use<'a>(statements: &'a [Term], var: &Var) -> &'a [Term] {
    &statements[..statements.iter().rposition(|statement| statement.mentions(var)).map_or(0, |last| last + 1)]
}

/// The writes of the statements that may happen before one of the `readers`, which are parts of them.
pub fn writes_before<'a>(region: &'a Region, statements: &[Term], readers: &[NodeId]) -> Vec<&'a Access> {
    let holds_reader = |term: &Term| term.descendants().any(|part| readers.contains(&part.id()));
    let all = |term: &Term| Vec::from_iter(writes(if region.contains(term) { region.accesses_in(term) } else { &[] }));
    let Some(last) = statements.iter().rposition(holds_reader) else { return vec![] };
    let (term, mut found) = (&statements[last], Vec::from_iter(statements[..last].iter().flat_map(all)));
    let inside = |part: &Term| writes_before(region, part.statements(), readers);
    match term.kind() {
        _ if term.loop_body().is_some() || term.is_concurrent() => found.extend(all(term)),
        Kind::Seq(_) => found.extend(inside(term)),
        Kind::If(test, yes, no) => found.extend([all(test), inside(yes), inside(no)].concat()),
        // An assignment, declaration or call acts after all its operands are computed.
        Kind::Set { .. } | Kind::Let(..) | Kind::Call(..) => {
            // The read in `x = x + e` is listed as a part of the accumulation.
            let is_read = |access: &&Access| matches!(access.mode, Mode::Accumulate(_)) && access.term.is_place();
            found.extend(term.children().into_iter().flat_map(all).filter(|access| !is_read(access)));
        }
        _ => found.extend(all(term)),
    }
    found
}
