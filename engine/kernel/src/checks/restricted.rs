//! A `restrict` pointer promises that, while its block runs, cells that change are reached only through it or never.
//!
//! The source made that promise for the accesses that the block had. When a step brings others into the block, or lets
//! one go round the pointer, the qualifier goes, which never changes what a program does. A parameter needs no check:
//! nothing moves into a function, and no step knows its value by another name.

use optitrust_analysis::{Variables, owner};
use optitrust_ast::{Kind, Term, Var};
use std::collections::HashMap;

/// `old` is the function before the step.
pub fn without_broken_promises(function: &Term, old: &Term) -> Term {
    let earlier = promises(old);
    let is_broken = |new: &Promise| {
        let same: Vec<&Promise> = earlier.iter().filter(|old| old.pointer == new.pointer).collect();
        let mut originals = match same.is_empty() {
            true => earlier.iter().filter(|old| old.pointer.source() == new.pointer.source()).collect(),
            false => same,
        };
        originals.retain(|original| !original.block.is(new.block));
        !originals.is_empty() && originals.iter().all(|original| !new.follows_from(original, function, old))
    };
    let broken = promises(function).into_iter().filter(is_broken);
    broken.fold(function.clone(), |function, promise| without_qualifier(&function, promise.pointer))
}

struct Promise<'a> {
    pointer: &'a Var,
    block: &'a Term,
}

fn promises(function: &Term) -> Vec<Promise<'_>> {
    let mut found = vec![];
    for block in function.descendants() {
        let statements = match block.kind() {
            Kind::Seq(statements) => statements,
            Kind::Repeat(repeat) => repeat.init.statements(),
            _ => continue,
        };
        let declared = statements.iter().filter(|it| matches!(it.kind(), Kind::Let(..))).flat_map(Term::declared);
        found.extend(
            declared.filter(|var| var.ty().cell().qualifiers.restrict).map(|pointer| Promise { pointer, block }),
        );
    }
    found
}

impl Promise<'_> {
    fn follows_from(&self, original: &Promise, function: &Term, old: &Term) -> bool {
        !self.has_newcomer(original, function, old) && !self.is_bypassed(original, old)
    }

    /// Whether the block holds an access that stood outside it, or a loop that ran it again and again.
    fn has_newcomer(&self, original: &Promise, function: &Term, old: &Term) -> bool {
        let variables = Variables::of(function);
        let is_access = |term: &&Term| match term.kind() {
            Kind::Call(..) => true,
            Kind::Opaque(opaque) => !opaque.inert,
            Kind::Var(_) | Kind::Index(..) | Kind::Deref(_) => owner(term)
                .is_none_or(|var| !variables.is_private(var) && var.storage() != optitrust_ast::Storage::Function),
            _ => false,
        };
        let inside: HashMap<_, _> = original.block.descendants().map(|term| (term.id(), term)).collect();
        let outside = Vec::from_iter(old.descendants().filter(|term| !inside.contains_key(&term.id())));
        // A copy has a new identity, and an access that a step made has no span.
        let is_like = |a: &Term, b: &Term| a.span() == b.span() && (a.span().is_some() || a.root_var() == b.root_var());
        let was_outside = |term: &Term| {
            outside.iter().any(|other| other.id() == term.id())
                || outside.iter().filter(|it| is_access(it)).any(|other| is_like(term, other))
                    && !(term.span().is_some() && inside.values().any(|own| is_like(term, own)))
        };
        let around = old.along(&old.path_to(original.block.id()).unwrap_or_default());
        let was_around = |term: &Term| {
            matches!(term.kind(), Kind::For(_) | Kind::Repeat(_)) && around.iter().any(|it| it.id() == term.id())
        };
        // The analysis knows a pointer that changes by its value, so a step may reach its cells by another name.
        let is_fixed = variables.is_register(self.pointer) && !variables.writes.vars.contains(self.pointer);
        let may_go_round = |term: &Term| !is_fixed && term.span().is_none() && term.root_var() != Some(self.pointer);
        let mut new = self.block.descendants().filter(|term| !inside.contains_key(&term.id()));
        new.any(|term| was_around(term) || is_access(&term) && (was_outside(term) || may_go_round(term)))
    }

    /// Whether a read of the pointer has become an expression of other variables that were there before.
    fn is_bypassed(&self, original: &Promise, old: &Term) -> bool {
        let now: HashMap<_, _> = self.block.descendants().map(|term| (term.id(), term)).collect();
        let is_other = |var: &Var| var.source() != self.pointer.source() && old.mentions(var);
        original.block.descendants().any(|user| {
            let Some(new) = now.get(&user.id()).filter(|_| !matches!(user.kind(), Kind::Seq(_))) else { return false };
            let mut pairs = user.children().into_iter().zip(new.children());
            pairs.any(|(was, is)| was.as_read() == Some(original.pointer) && is.free_vars().iter().all(is_other))
        })
    }
}

fn without_qualifier(function: &Term, pointer: &Var) -> Term {
    let mut cell = pointer.ty().cell().clone();
    cell.qualifiers.restrict = false;
    let plain = pointer.derive(pointer.name(), pointer.ty().with_cell(cell), pointer.storage());
    // Renaming keeps the source's bytes, which have the qualifier.
    let declares_it = |term: &Term| term.declared().contains(&plain);
    function.rename(pointer, &plain).rewrite(&mut |term| declares_it(term).then(|| term.with_kind(term.kind().clone())))
}
