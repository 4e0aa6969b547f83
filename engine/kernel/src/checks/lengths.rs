//! A row keeps the length that it had at its declaration. A new spelling of its type would compute the length again.

use crate::Program;
use optitrust_analysis::{Variables, Writes, owner};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use std::collections::HashSet;

/// `old` is the function before the step.
pub fn refuse_stale(program: &Program, function: &Term, old: &Term) -> Result<()> {
    let stale = stale_lengths(program, old);
    if stale.is_empty() {
        return Ok(());
    }
    let known: HashSet<_> = old.descendants().map(Term::id).collect();
    for term in function.descendants() {
        let respells = |(holder, length): &&(Var, Term)| {
            let ty = match term.kind() {
                Kind::Var(var) => return var == holder && !term.ty().same_as(var.ty()),
                Kind::Let(var, _) if !known.contains(&term.id()) && term.span().is_none() => var.ty(),
                // A declaration without a value is moved or copied with no regard for what runs in between.
                Kind::Let(var, None) if home(old, term) != home(function, term) => var.ty(),
                Kind::Let(var, Some(_)) if var.source() == holder.source() && was_bare(old, holder) => var.ty(),
                Kind::Cast(_) if !known.contains(&term.id()) => term.ty(),
                _ => return false,
            };
            ty.cell().lengths().into_iter().any(|own| !own.free_vars().is_disjoint(&length.free_vars()))
        };
        if let Some((holder, length)) = stale.iter().find(respells) {
            let length = optitrust_c::show(length);
            return Err(Diagnostic::refused(format!(
                "`{length}` is the length of some rows, and may change while `{holder}` is in use"
            ))
            .at(term, "the type of this would take the new length")
            .help("read the length into a constant first"));
        }
    }
    Ok(())
}

fn was_bare(old: &Term, var: &Var) -> bool {
    old.descendants().any(|term| matches!(term.kind(), Kind::Let(own, None) if own == var))
}

/// The block that holds the statement.
fn home(function: &Term, statement: &Term) -> Option<NodeId> {
    Some(function.at(&function.path_to(statement.id())?.split_last()?.0).id())
}

/// The variables whose types have a length that may change in their scope, each with that length.
fn stale_lengths(program: &Program, function: &Term) -> Vec<(Var, Term)> {
    let variables = std::cell::LazyCell::new(|| Variables::of(function));
    let mut stale = vec![];
    let mut examine = |declared: &[Var], scope: &[Term]| {
        for var in declared {
            for length in var.ty().lengths().into_iter().filter(|length| !length.free_vars().is_empty()) {
                let is_setting = |var: &Var| program.is_setting(var, function);
                if may_change(length, &Writes::of(scope), &variables, &is_setting) {
                    stale.push((var.clone(), length.clone()));
                }
            }
        }
    };
    for term in function.descendants() {
        match term.kind() {
            Kind::Function(_) => examine(term.declared(), term.statements()),
            Kind::Repeat(repeat) => {
                repeat.init.statements().iter().for_each(|first| examine(first.declared(), term.statements()))
            }
            Kind::Seq(all) => (0..all.len()).for_each(|at| examine(all[at].declared(), &all[at..])),
            _ => {}
        }
    }
    stale
}

/// Whether code with these writes may change what the length reads.
fn may_change(length: &Term, writes: &Writes, variables: &Variables, is_setting: &dyn Fn(&Var) -> bool) -> bool {
    let writes_unseen = writes.has_calls || !writes.types.is_empty();
    length.descendants().any(|part| match part.kind() {
        Kind::Get(place) => match owner(place) {
            Some(var) if writes.vars.contains(var) => true,
            Some(var) if variables.is_private(var) || var.ty().cell().qualifiers.constant || is_setting(var) => false,
            Some(_) => writes_unseen,
            None => writes_unseen || writes.vars.iter().any(|var| !variables.is_private(var)),
        },
        _ => false,
    })
}
