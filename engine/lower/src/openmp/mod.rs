//! Makes the loops that keep a pragma mean to OpenMP what they mean to C, and declares what their pragmas need.

mod counts;
mod sums;

use crate::{helpers::Helpers, neighbours::Neighbours};
use optitrust_analysis::Variables;
use optitrust_ast::{LoopMode, Result, Storage, Term, restore_hygiene};
use optitrust_kernel::{Program, within_allowance};
use optitrust_legality::{concurrency::is_marked, stack};
use std::{collections::BTreeMap, sync::Arc};

/// `simd` and `unroll` are hints that a compiler may turn down, and the output also compiles without OpenMP. Clang
/// reports a hint wherever the loop is inlined, so the warning stays off to the end of the file.
const QUIET: &str = "\
#ifdef __clang__ /* The pragmas on loops are hints, which a compiler may pass over. */
#pragma clang diagnostic ignored \"-Wpass-failed\"
#elif !defined _OPENMP
#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"
#endif";

pub fn lowered(program: &Program, function: &Term, helpers: &Helpers) -> Result<Term> {
    fn counted(program: &Program, function: &Term, term: &Term, helpers: &Helpers) -> Term {
        let (neighbours, mut positions) = (Neighbours::in_block(term), 0..);
        let term = term.map_children(|child| {
            let shorter = neighbours.as_ref().zip(positions.next()).map(|(all, at)| all.function_for(function, at));
            counted(program, shorter.as_ref().unwrap_or(function), child, helpers)
        });
        if is_marked(&term) && !is_over_lanes(&term) {
            counts::countable(program, function, &term, helpers)
        } else {
            term
        }
    }
    fn summed(term: &Term, helpers: &Helpers) -> Term {
        sums::with_unsigned_reductions(term, helpers).map_children(|child| summed(child, helpers))
    }
    fn localised(term: &Term, variables: &Variables, helpers: &Helpers) -> Term {
        let new = sums::with_local_reductions(term, variables, helpers);
        if new.is(term) { term.map_children(|child| localised(child, variables, helpers)) } else { new }
    }
    // What the guard has tested is learnt from the guard itself, since it does not hold in the fallback.
    let program = program.in_isolation(program.root().clone(), Arc::default());
    let new = within_allowance(|| Ok(counted(&program, function, function, helpers)))?;
    let new = summed(&localised(&new, &Variables::of(function), helpers), helpers);
    if new.is(function) { Ok(new) } else { restore_hygiene(&new, &|name| program.unit().is_name_taken(name)) }
}

/// Only the loops over the lanes of one vector have their number this early.
fn is_over_lanes(term: &Term) -> bool {
    term.as_loop().is_some_and(|header| header.mode.lanes.is_some())
}

/// The parallel loop with buffers for the arrays that a worker's stack may not hold.
pub fn with_small_frames(program: &Program, term: &Term) -> Result<Term> {
    let Some(header) = term.as_loop().filter(|header| header.mode.parallel.is_some()) else { return Ok(term.clone()) };
    let arrays = stack::arrays_to_move(program, &header.body)?.into_iter();
    let buffers = arrays.map(|array| (array.clone(), array.derive(array.name(), array.ty().clone(), Storage::Scratch)));
    Ok(term.replace_vars(&buffers.collect(), &BTreeMap::new()))
}

/// The lines that keep compilers from warning of the pragmas that steps have put into the functions, and of the user's
/// `simd` on a loop that they may have changed.
pub fn quieting(program: &Program, functions: &[&Term]) -> Vec<String> {
    let is_new_or_simd = |text: &str| text.contains("simd") || !program.unit().spells_pragma(text);
    let may_warn = |term: &Term| {
        term.as_loop().is_some_and(|header| header.mode != LoopMode::default())
            || term.directives().iter().any(|directive| is_new_or_simd(&directive.text))
    };
    let is_needed = functions.iter().flat_map(|function| function.descendants()).any(may_warn);
    QUIET.lines().filter(|_| is_needed).map(str::to_owned).collect()
}

/// Declares the function that the `if` clause of a parallel loop calls.
pub fn declarations(program: &Program, functions: &[&Term]) -> Vec<String> {
    let asks = |term: &Term| term.as_loop().and_then(|it| it.mode.parallel.as_ref()).is_some_and(|it| !it.is_users);
    let lines: &[&str] = match functions.iter().flat_map(|function| function.descendants()).any(asks) {
        false => &[],
        // The file has a stand-in of its own for builds without OpenMP.
        true if program.unit().may_hide_uses_of("omp_in_parallel") => {
            &["#ifdef _OPENMP", "int omp_in_parallel(void);", "#endif"]
        }
        true => &["int omp_in_parallel(void);"],
    };
    lines.iter().map(|line| (*line).to_owned()).collect()
}

/// The statements that `build` makes round a statement, with that one's comments outside them.
fn in_place_of(statement: &Term, build: impl FnOnce(Term) -> Vec<Term>) -> Term {
    let bare = statement.with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]));
    let mut statements = build(bare);
    statements[0] = statements[0].with_notes(|notes| notes.before.clone_from(&statement.notes().before));
    let last = statements.len() - 1;
    statements[last] = statements[last].with_notes(|notes| notes.after.clone_from(&statement.notes().after));
    if last == 0 { statements.swap_remove(0) } else { Term::seq(statements) }
}
