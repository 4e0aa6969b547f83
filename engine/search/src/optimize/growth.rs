//! Unless a script or sketch asks for more, a scalar grows to at most a tile, and a copy has no flags.

use crate::schedule::MOST_COPIES;
use optitrust_ast::{Storage, Term, Var};
use optitrust_kernel::Program;
use std::collections::BTreeSet;

/// Whether the steps between the two programs have given a variable a copy for each of many iterations.
pub fn outgrows_a_tile(before: &Program, after: &Program) -> bool {
    let known = overgrown(before);
    !overgrown(after).is_subset(&known)
}

/// Whether a stage keeps a flag for each cell, which costs more than the copy saves.
pub fn has_flags(program: &Program) -> bool {
    declared_anew(program).any(optitrust_steps::is_flags)
}

fn declared_anew(program: &Program) -> impl Iterator<Item = &Var> {
    program.functions().filter(|function| !function.is_verbatim()).flat_map(Term::descendants).flat_map(Term::declared)
}

fn overgrown(program: &Program) -> BTreeSet<&Var> {
    let is_overgrown = |var: &&Var| {
        let copies = |lengths: Vec<&Term>| {
            lengths.into_iter().try_fold(1, |copies: i128, length| copies.checked_mul(length.constant_value()?))
        };
        let is_too_many = |copies: Option<i128>| copies.is_none_or(|copies| copies as f64 > MOST_COPIES);
        var.storage() == Storage::Scratch && var.added_lengths().map(copies).is_some_and(is_too_many)
    };
    declared_anew(program).filter(is_overgrown).collect()
}
