//! Each piece is its old statements, with other values for the indices and other names for what they declare.

use super::{fault, scaffold::Layout};
use crate::copying::check_copyable;
use optitrust_ast::{BinOp, Kind, Result, Term, Type, Var};
use std::collections::{BTreeMap, BTreeSet};

/// The code with `value` for `index`, whose type must hold it.
pub fn with_index(code: &Term, index: &Var, value: &Term) -> Term {
    let is_same_type = value.ty().same_as(index.ty());
    let bits = |ty: &Type| ty.promoted().as_int().map(|int| int.bits);
    let is_wider = value.ty().as_int().is_some_and(|int| int.signed) && bits(value.ty()) >= bits(index.ty());
    match value.as_read() {
        Some(var) if var == index => code.clone(),
        Some(var) if is_same_type && value.span().is_none() => code.rename(index, var),
        _ if is_wider && !is_same_type => {
            with_exact_subscripts(code, index, value).substitute(index, &value.clone().cast(index.ty()))
        }
        _ => code.substitute(index, &value.clone().converted(index.ty())),
    }
}

/// Puts `value` for `index` in subscripts, without a cast: signed arithmetic gives the same in a wider type.
fn with_exact_subscripts(term: &Term, index: &Var, value: &Term) -> Term {
    fn exact(term: &Term, index: &Var, value: &Term) -> Term {
        let is_signed = term.ty().as_int().is_some_and(|int| int.signed);
        match term.kind() {
            _ if term.as_read() == Some(index) => value.duplicate(),
            Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) if is_signed && term.mentions(index) => {
                let new = term.map_children(|part| exact(part, index, value));
                new.with_type(new.child(0).ty().common(new.child(1).ty()))
            }
            _ => term.clone(),
        }
    }
    let term = term.map_children(|part| with_exact_subscripts(part, index, value));
    match term.kind() {
        Kind::Index(array, at) if at.mentions(index) => {
            term.with_kind(Kind::Index(array.clone(), exact(at, index, value)))
        }
        _ => term,
    }
}

pub(super) fn require_agreement(layout: &Layout) -> Result<()> {
    let mut copies = vec![0; layout.parts.len()];
    let mut declared = BTreeSet::new();
    for (place, content) in layout.contents() {
        let mut expected = Term::seq(content.old.iter().copied().cloned().collect());
        copies[content.part] += 1;
        if copies[content.part] == 2 {
            check_copyable(&expected)?;
        }
        for (old, value) in layout.parts[content.part].loops.iter().zip(content.indices) {
            let index = &old.header.index;
            // What cannot be rewritten keeps the old index, so a new loop must not give that another meaning.
            if value.as_read() != Some(index) && place.around.iter().any(|(_, term)| term.declared().contains(index)) {
                return Err(fault(format!("`{index}` would have two meanings")));
            }
            expected = with_index(&expected, index, value);
        }
        let variables = content.new.iter().filter(|new| matches!(new.kind(), Kind::Let(..))).flat_map(Term::declared);
        if !variables.into_iter().all(|var| declared.insert(var)) {
            return Err(fault("two pieces declare one variable"));
        }
        if !is_renaming(&expected, &Term::seq(content.new.to_vec())) {
            return Err(fault("a statement has changed").at(content.old[0], "in the code from here on"));
        }
    }
    Ok(())
}

/// Whether the two differ only in the variables that they declare.
fn is_renaming(old: &Term, new: &Term) -> bool {
    if old.same_as(new) {
        return true;
    }
    let [before, after] = [old, new].map(|code| Vec::from_iter(code.descendants().flat_map(Term::bound).cloned()));
    let renamed: BTreeMap<Var, Var> = before.into_iter().zip(after).collect();
    let mut taken = old.free_vars();
    let is_distinct = renamed.values().all(|var| taken.insert(var.clone()));
    let renamed = BTreeMap::from_iter(renamed.into_iter().filter(|(old, new)| old != new));
    let rename = |term: &Term| term.replace_vars(&renamed, &BTreeMap::new());
    let is_alike = |(old, new): (&Var, &Var)| {
        let ty = old.ty().map_lengths(&mut |length| rename(length)).unwrap_or_else(|| old.ty().clone());
        let layers = |ty| std::iter::successors(Some(ty), |ty: &&Type| ty.element()).map(|ty| ty.qualifiers);
        old.storage() == new.storage() && ty.same_as(new.ty()) && layers(&ty).eq(layers(new.ty()))
    };
    is_distinct && renamed.iter().all(is_alike) && rename(old).same_as(new)
}
