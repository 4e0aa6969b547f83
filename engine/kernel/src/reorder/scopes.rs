//! Variables and jumps reach in the new scaffold what they did in the old.

use super::{
    fault,
    scaffold::{Content, Layout, Leaf, OldLoop, Place},
};
use crate::{copying::needs_its_block, headers::is_recomputable};
use optitrust_analysis::{Base, Proof, Region};
use optitrust_ast::{Diagnostic, Jump, Kind, Result, Term, Var};

pub(super) fn require_same_reach(region: &Region, layout: &Layout, proof: &mut Proof) -> Result<()> {
    for leaf in &layout.leaves {
        require_accounted_for(region, layout, leaf, proof)?;
        require_own_variables(region, layout, leaf)?;
    }
    for (place, content) in layout.contents() {
        if layout.parts[content.part].loops.is_empty() {
            place.block.map_or(Ok(()), |_| Err(fault("a statement would enter another block")))?;
            continue;
        }
        // A type could hide one of another piece, and the arrays of many copies could fill the stack.
        let is_alone = place.block.is_some_and(|block| block.len() == content.new.len());
        let is_copied = || layout.contents().filter(|(_, other)| other.part == content.part).count() > 1;
        if !is_alone && content.new.iter().any(|new| is_local_type(new) || needs_its_block(new) && is_copied()) {
            return Err(fault("a declaration would outlast its block"));
        }
        require_same_jumps(region, layout, place, content)?;
    }
    Ok(())
}

/// Whether the statement may declare a type or an enumerator, whose uses no scope check sees.
pub fn is_local_type(statement: &Term) -> bool {
    matches!(statement.kind(), Kind::Opaque(_)) && needs_its_block(statement)
}

/// Only constants may run more or less often than they did.
fn require_accounted_for(region: &Region, layout: &Layout, leaf: &Leaf, proof: &mut Proof) -> Result<()> {
    let is_repeated = layout.constants.iter().any(|constant| constant.is(leaf.term));
    let is_idle = |outer: &OldLoop| outer.range.domain().is_impossible();
    let is_allowed = leaf.is_run && !is_repeated
        || !leaf.loops.is_empty() && is_recomputable(region, leaf.term, proof)
        || !is_repeated && (is_unused(leaf) || leaf.loops.iter().any(is_idle));
    match is_allowed {
        true => Ok(()),
        false if is_repeated => Err(fault("a statement would run again").at(leaf.term, "this is not a constant")),
        false => Err(fault("a statement would be lost").at(leaf.term, "this one")),
    }
}

fn is_unused(leaf: &Leaf) -> bool {
    let Kind::Let(var, None) = leaf.term.kind() else { return false };
    leaf.loops.last().is_some_and(|outer| !outer.term.mentions(var))
        && !var.ty().lengths().into_iter().any(Term::has_effects)
}

/// A variable of an old iteration lives in the one piece that declares it.
fn require_own_variables(region: &Region, layout: &Layout, leaf: &Leaf) -> Result<()> {
    let is_declaration = !leaf.term.declared().is_empty() && leaf.term.as_loop().is_none();
    let Some(outer) = leaf.loops.last().filter(|_| is_declaration) else { return Ok(()) };
    let owner = layout.parts.iter().find(|part| part.statements.iter().any(|own| own.is(leaf.term)));
    let others = layout.contents().map(|(_, content)| content).filter(|content| {
        layout.parts[content.part].loops.iter().any(|own| own.number == outer.number)
            && !content.old.iter().any(|old| old.is(leaf.term))
    });
    for content in others {
        let is_later = layout.parts[content.part].number > owner.map_or(leaf.number, |part| part.number);
        let is_used = |var: &Var| match is_later {
            true => may_reach(region, var, content.old.iter().copied()),
            false => content.old.iter().any(|old| old.mentions(var)),
        };
        if leaf.term.declared().iter().any(is_used) {
            return Err(Diagnostic::refused("both parts use a variable that cannot leave the loop")
                .at(leaf.term, "declared here"));
        }
    }
    Ok(())
}

/// Whether the statements name a variable of a loop's body, or may touch it through a pointer.
pub fn may_reach<'a>(region: &Region, var: &Var, mut users: impl Iterator<Item = &'a Term>) -> bool {
    let is_exposed = var.is_automatic() && !region.variables().is_register(var);
    let own = Base::Object { var: var.clone(), depth: 1 };
    users.any(|user| {
        let mut bases = region.accesses_in(user).iter().map(|access| &access.location.base);
        user.mentions(var) || is_exposed && bases.any(|base| base.var() == Some(var) || !region.are_apart(base, &own))
    })
}

/// A `continue` must skip the rest of its piece alone, and a `break` all that follows.
fn require_same_jumps(region: &Region, layout: &Layout, place: &Place, content: &Content) -> Result<()> {
    let part = &layout.parts[content.part];
    let Some(exit) = part.statements.iter().flat_map(|statement| region.exits_of(statement)).next() else {
        return Ok(());
    };
    let [breaks, continues] =
        [Jump::Break, Jump::Continue].map(|jump| content.old.iter().any(|old| old.may_leave_by(&[jump])));
    let target = place.around.iter().rfind(|(_, term)| !matches!(term.kind(), Kind::If(..)));
    let is_inside = |other: &Place| target.is_some_and(|target| other.around.iter().any(|own| own.0 == target.0));
    let is_last_of_old = layout.parts.iter().all(|other| {
        other.number <= part.number
            || !other.loops.iter().any(|own| own.number == part.loops[part.loops.len() - 1].number)
    });
    let is_last_of_new = layout.contents().all(|(other, _)| other.number <= place.number || !is_inside(other));
    if continues && !(target.is_some() && is_last_of_old && is_last_of_new) {
        return Err(Diagnostic::refused("a `continue` would skip other statements than before")
            .at(&exit.term, "this ends the iteration")
            .help("write it as an `if` around the rest of the body"));
    }
    if breaks && !(layout.loops.len() == 1 && layout.places.iter().all(is_inside)) {
        return Err(Diagnostic::refused(
            "the loop may stop early, and a `break` would skip other statements than before",
        )
        .at(&exit.term, "control may leave here"));
    }
    Ok(())
}
