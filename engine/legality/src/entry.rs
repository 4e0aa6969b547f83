//! Code that moves from a loop's body to before the loop must not run where the body would not.

use crate::{evaluation::assigned, motion::refuse_effects};
use optitrust_analysis::{Level, Proof, Region};
use optitrust_ast::{Diagnostic, Kind, Result, Term};

/// Proves, or has a guard test, that the body of the loop runs at least once. Failing that, returns the test for an
/// `if` round the loop and the moved code.
pub fn entry_test(region: &Region, term: &Term, proof: &mut Proof) -> Result<Option<Term>> {
    let header = match term.kind() {
        Kind::For(header) => header,
        Kind::Repeat(repeat) if !repeat.tests_first => return Ok(None),
        _ => {
            return Err(Diagnostic::refused("the loop may run zero times, and the moved code would still run")
                .at(term, "this loop")
                .help("only a declaration whose value cannot trap or overflow can leave such a loop"));
        }
    };
    if let Ok(range) = region.range(term, proof)
        && proof.rule_out(!range.is_entered() & &range.context, || Level::busy(&range.domain(), &[]))
    {
        return Ok(None);
    }
    refuse_effects(region, &header.start)?;
    refuse_effects(region, &header.stop)?;
    if !header.declares {
        return Err(Diagnostic::refused(format!(
            "the loop may run zero times, and `{}` may be seen outside it",
            header.index
        ))
        .at(term, "this loop"));
    }
    Ok(Some(
        Term::binary(header.comparison, assigned(&header.start, header.index.ty()), header.stop.clone()).duplicate(),
    ))
}

/// The statements, under an `if` if there is a test.
pub fn under(test: Option<Term>, statements: Vec<Term>) -> Vec<Term> {
    match test {
        Some(test) => vec![Term::branch(test, statements, vec![])],
        None => statements,
    }
}
