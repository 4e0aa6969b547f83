//! Unless a script or sketch asks for more, a scalar grows to at most a tile.

use crate::schedule::MOST_COPIES;
use optitrust_ast::{Storage, Term, Var};
use optitrust_kernel::Program;
use std::collections::BTreeSet;

/// Whether the steps between the two programs have given a variable a copy for each of many iterations.
pub fn outgrows_a_tile(before: &Program, after: &Program) -> bool {
    let known = overgrown(before);
    !overgrown(after).is_subset(&known)
}

fn overgrown(program: &Program) -> BTreeSet<&Var> {
    let is_overgrown = |var: &&Var| {
        let copies = |lengths: Vec<&Term>| {
            lengths.into_iter().try_fold(1, |copies: i128, length| copies.checked_mul(length.constant_value()?))
        };
        let is_too_many = |copies: Option<i128>| copies.is_none_or(|copies| copies as f64 > MOST_COPIES);
        var.storage() == Storage::Scratch && var.added_lengths().map(copies).is_some_and(is_too_many)
    };
    let changed = program.functions().filter(|function| !function.is_verbatim());
    changed.flat_map(Term::descendants).flat_map(Term::declared).filter(is_overgrown).collect()
}
