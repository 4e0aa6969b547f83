//! The conditions on a loop's header.

use optitrust_analysis::{Access, Base, Proof, Region};
use optitrust_ast::{Diagnostic, Kind, Loop, Notes, Result, Term};

/// The header of a loop that can be restructured: it declares its index, and has no pragma that could become false.
pub fn plain_header(term: &Term) -> Result<&Loop> {
    let header =
        term.as_loop().ok_or_else(|| Diagnostic::unusable("the target is not a loop").at(term, "it is this"))?;
    if let Some(directive) = term.directives().iter().find(|directive| !directive.is_hint()) {
        return Err(Diagnostic::refused(format!("`{directive}` might not hold for the changed loop"))
            .at(term, "it governs this loop")
            .help("remove the pragma; `parallel` and `simd` are proved, and put it back"));
    }
    if !header.declares {
        return Err(Diagnostic::refused(format!("the index `{}` is used outside its loop", header.index))
            .at(term, "this loop does not declare it")
            .help("declare the index in the loop's header"));
    }
    Ok(header)
}

/// Whether `term` has no effect and the same value wherever it is repeated in its iteration.
pub fn is_repeatable(region: &Region, term: &Term, proof: &mut Proof) -> bool {
    proof.holds(|proof| {
        let is_steady = |access: &Access| match &access.location.base {
            _ if access.mode.writes() => false,
            Base::Object { var, .. } if region.variables().is_register(var) => !region.writes().vars.contains(var),
            _ => region.is_unchanged(access, true, proof),
        };
        let allocates = |part: &Term| matches!(part.kind(), Kind::Call(..)) && part.ty().is_pointer();
        let holds = region.accesses_in(term).iter().all(is_steady) && !term.descendants().any(allocates);
        proof.assume(region.premises().iter().cloned());
        holds
    })
}

/// Whether the statement declares a number or pointer that keeps its value, and could be computed again later.
pub fn is_recomputable(region: &Region, statement: &Term, proof: &mut Proof) -> bool {
    let Kind::Let(var, Some(init)) = statement.kind() else { return false };
    region.variables().is_register(var)
        && !region.writes().vars.contains(var)
        && statement.directives().is_empty()
        && is_repeatable(region, init, proof)
}

/// Proves that the loop's start can be computed again, or at another time, within the region.
pub fn require_fixed_header(region: &Region, term: &Term, proof: &mut Proof) -> Result<()> {
    let changing = term.children().into_iter().take(3).find(|part| !is_repeatable(region, part, proof));
    changing.map_or(Ok(()), |part| Err(changing_bound(part)))
}

pub(crate) fn changing_bound(part: &Term) -> Diagnostic {
    let names: Vec<String> = part.free_vars().iter().map(|var| format!("`{var}`")).collect();
    Diagnostic::refused(format!("a bound of the loop uses {}, and may change or have an effect", names.join(", ")))
        .at(part, "this would be computed at another time")
        .help("read the bound into a local variable before the loops")
}

/// Refuses statements from which a `continue` may skip what would now follow them.
pub fn require_no_continue(region: &Region, statements: &[Term]) -> Result<()> {
    statements.iter().flat_map(|statement| region.exits_of(statement)).next().map_or(Ok(()), |exit| {
        Err(Diagnostic::refused("a `continue` would skip other statements than before")
            .at(&exit.term, "this ends the iteration")
            .help("write it as an `if` around the rest of the body"))
    })
}

/// `term` with the comments that stand around `place`, and its own marks and pragmas.
pub fn with_comments_of(term: &Term, place: &Notes) -> Term {
    term.with_notes(|notes| (notes.before, notes.after) = (place.before.clone(), place.after.clone()))
}
