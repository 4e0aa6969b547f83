//! Locals that rewriting has left unread, such as the buffer of a loop that turned out empty.

use optitrust_ast::{Kind, Outcome, PrivateCopy, Storage, Term, Type, Var};
use std::collections::{BTreeMap, BTreeSet};

/// Follows the declaration of each with `(void)name;`, unless the source gets the same warning for it.
pub fn marked_as_used(function: &Term, old: &Term) -> Term {
    let (mut unread, as_written) = (unread_locals(function), unread_locals(old));
    unread.retain(|var, is_set| as_written.get(var) != Some(is_set));
    if unread.is_empty() { function.clone() } else { marked(function, &unread) }
}

/// With whether anything is stored in them.
fn unread_locals(function: &Term) -> BTreeMap<Var, bool> {
    let (mut unread, mut stores) = (BTreeMap::new(), BTreeSet::new());
    for term in function.descendants() {
        match term.kind() {
            Kind::Let(var, _) if var.is_automatic() || var.storage() == Storage::Static => {
                unread.extend([(var.clone(), false)])
            }
            Kind::Set { place, .. } | Kind::Increment { place, .. } => stores.extend([whole(place).id()]),
            _ => {}
        }
    }
    // To gcc, `private(v)` is no use of `v`, and a use of the copy is one.
    let copies = function.descendants().flat_map(Term::copies);
    let is_blank = |copy: &&PrivateCopy| !copy.starts_as_original && copy.outcome == Outcome::Dropped;
    let originals: BTreeMap<_, _> = copies.map(|copy| (&copy.own, &copy.original)).collect();
    for term in function.descendants() {
        let only_copied = Vec::from_iter(term.copies().filter(is_blank).map(|copy| &copy.original));
        for mut var in term.named().into_iter().filter(|var| !only_copied.contains(&var)) {
            while let Some(&original) = originals.get(&var) {
                var = original.clone();
            }
            if stores.contains(&term.id()) {
                unread.entry(var).and_modify(|is_set| *is_set = true);
            } else {
                unread.remove(&var);
            }
        }
    }
    unread
}

/// The array or record that a place is part of.
fn whole(place: &Term) -> &Term {
    match place.kind() {
        Kind::Index(base, _) | Kind::Field(base, _) => whole(base),
        _ => place,
    }
}

fn marked(term: &Term, unread: &BTreeMap<Var, bool>) -> Term {
    let term = term.map_children(|part| marked(part, unread));
    let Kind::Seq(old) = term.kind() else { return term };
    let mark = |statement: &Term| match statement.kind() {
        Kind::Let(var, _) if unread.contains_key(var) => {
            let value = if var.ty().qualifiers.volatile { Term::var(var).address() } else { Term::read(var) };
            Some(value.cast(&Type::void()))
        }
        _ => None,
    };
    let statements: Vec<_> = old.iter().flat_map(|it| [Some(it.clone()), mark(it)]).flatten().collect();
    if statements.len() == old.len() { term } else { term.with_statements(statements) }
}
