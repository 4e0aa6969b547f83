//! What any basic step could break in a function that it has changed, mended or refused in one place.

use super::{frames, lengths, new_types, restricted};
use crate::{Program, copying::mentions};
use optitrust_ast::{Diagnostic, Kind, Repeat, Result, Term, Type};

/// `old` is the function before the step.
pub fn settled(program: &Program, function: &Term, old: &Term) -> Result<Term> {
    lengths::refuse_stale(program, function, old)?;
    frames::refuse_growth(program, function, old)?;
    new_types::require_faithful(function)?;
    let function = &restricted::without_broken_promises(function, old);
    let mut is_crowded = false;
    for term in function.descendants() {
        refuse_short_lived_literal(term, function, old)?;
        is_crowded |= has_crowded_header(term);
    }
    Ok(if is_crowded { with_plain_headers(function) } else { function.clone() })
}

/// A compound literal lives to the end of its block, so a pointer to it cannot leave a block that is new to it.
fn refuse_short_lived_literal(block: &Term, function: &Term, old: &Term) -> Result<()> {
    let Kind::Seq(statements) = block.kind() else { return Ok(()) };
    let is_literal =
        |part: &&Term| matches!(part.kind(), Kind::Opaque(it) if it.string.is_none() && it.text.contains('{'));
    for statement in statements.iter().filter(|statement| statement.ty().is_pointer()) {
        let Kind::Set { place, value, .. } = statement.kind() else { continue };
        let Some((literal, holder)) = value.descendants().find(is_literal).zip(place.root_var()) else { continue };
        let holds_it = |term: &&Term| {
            matches!(term.kind(), Kind::Seq(_)) && term.descendants().any(|part| part.span() == literal.span())
        };
        let has_moved = old.descendants().filter(holds_it).last().is_some_and(|home| home.id() != block.id());
        if has_moved && mentions(block, holder) < mentions(function, holder) {
            return Err(Diagnostic::refused(format!(
                "the compound literal would end before the last use of its pointer `{holder}`"
            ))
            .at(literal, "it lives to the end of its block")
            .help("declare it as a variable"));
        }
    }
    Ok(())
}

/// The first part of a `for` holds either expressions, or declarations that share one type name.
fn has_crowded_header(term: &Term) -> bool {
    fn base(ty: &Type) -> &Type {
        ty.element().filter(|_| ty.spelling.is_none()).map_or(ty, base)
    }
    let Kind::Repeat(repeat) = term.kind() else { return false };
    let statements = repeat.init.statements();
    !statements.iter().all(|statement| match (statements[0].kind(), statement.kind()) {
        (Kind::Let(first, _), Kind::Let(var, _)) => {
            let (a, b) = (base(first.ty()), base(var.ty()));
            a.same_as(b) && a.qualifiers == b.qualifiers && a.spelling == b.spelling
        }
        (Kind::Let(..), _) | (_, Kind::Let(..) | Kind::Seq(_) | Kind::If(..) | Kind::For(_) | Kind::Repeat(_)) => false,
        _ => true,
    })
}

/// Puts what a header cannot hold before its loop, in a block with it.
fn with_plain_headers(term: &Term) -> Term {
    let term = term.map_children(with_plain_headers);
    match term.kind() {
        Kind::Repeat(repeat) if has_crowded_header(&term) => {
            let bare = Repeat { init: Term::seq(vec![]), ..repeat.clone() };
            Term::seq([repeat.init.statements(), &[term.with_kind(Kind::Repeat(bare))]].concat())
        }
        _ => term,
    }
}
