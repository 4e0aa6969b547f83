//! The last pass: from the program that the steps left to the bytes of the output.
//!
//! For each changed function it proves the parallel and `simd` loops again, lowers full tiles to vectors, places the
//! buffers, and puts the new statements behind one guard.

mod choices;
mod contracts;
mod copies;
mod fallback;
mod guard;
mod helpers;
mod lanes;
mod loop_contracts;
mod masked;
mod math;
mod neighbours;
mod openmp;
mod parts;
mod scratch;
mod summary;
mod tiles;

use crate::helpers::Helpers;
use optitrust_analysis::Proof;
use optitrust_ast::{NodeId, Path, Result, Term, restore_hygiene};
use optitrust_kernel::{Program, checks::directives::require_no_new_variables, site, within_allowance};
use optitrust_legality::concurrency;
use optitrust_rules::arith::{Reach, Scope, tidy, with_plain_subscripts};
use site::Site;

pub use contracts::Output;
pub use masked::{Position, goes_lane_by_lane, has_instruction, is_plain_masked_store, short_factors};
pub use math::has_vector_version;
pub(crate) use scratch::scratch_declared;
pub use summary::{SIGNATURE, listed};

pub fn finish(program: &Program) -> Result<Output> {
    let helpers = Helpers::new(program);
    let mut root = program.root().clone();
    let source = site::items_by_id(program.source());
    for (position, function) in program.root().statements().iter().enumerate() {
        let old = source.get(&function.id()).copied();
        if function.as_function().is_none() || old.is_some_and(|old| old.same_as(function)) {
            continue;
        }
        let whole = within_allowance(|| finished(program, function, program.source(), &helpers));
        let finished = whole.or_else(|error| {
            let parts = old.and_then(|old| parts::split(program, old, function)).ok_or(error)?;
            parts.iter().try_fold(function.clone(), |function, part| {
                let with = |function| program.root().replace_at(&Path(vec![position]), function);
                let source = with(part.site.replace(&function, part.site.new_end, part.old.clone()));
                let (root, assumptions) = (with(function.clone()), part.assumptions.clone());
                let program = program.in_isolation(root, assumptions);
                within_allowance(|| finished(&program, &function, &source, &helpers))
            })
        })?;
        let finished = openmp::lowered(program, &choices::lowered(&finished, &helpers), &helpers)?;
        let finished = math::without_errno(&with_plain_subscripts(&finished), program);
        root = root.replace_at(&Path(vec![position]), lanes::with_lanes(&finished, program.options().vector_bytes));
    }
    contracts::print(program, &root, &helpers.prelude(&root))
}

/// Finishes the statements of the function that differ from those in the file `source`.
fn finished(program: &Program, function: &Term, source: &Term, helpers: &Helpers) -> Result<Term> {
    let old = source.statements().iter().find(|old| old.id() == function.id());
    let site_in =
        |function: &Term| old.map_or_else(|| Site::whole(function), |old| site::sites(old, function).swap_remove(0));
    let site = site_in(function);
    let program = with_loops_proved(program, site.changed(function))?;
    let function = program.term(function.id())?;
    let needs_guard = program.assumptions().iter().any(|assumed| assumed.function == function.id());
    let changed = site.changed(&function).to_vec();
    let completed = |program: &Program, function: &Term| {
        let summary = summary::of(&changed, function).or(needs_guard.then(|| "the rewritten code".into()));
        let function = &summary.map_or(function.clone(), |text| summary::added(function, &site_in(function), &text));
        let hygienic = |function: &Term| restore_hygiene(function, &|name| program.unit().is_name_taken(name));
        let guarded = hygienic(&tidied(&fallback::guarded(program, &hygienic(&tidied(function))?, source, helpers)?))?;
        require_no_new_variables(program, old.unwrap_or(function), &guarded)
            .map_err(|error| error.context("the steps need a run-time guard, which cannot stand there"))?;
        Ok(guarded)
    };
    let lowered = tiles::lower(&program, &function, site, helpers).and_then(|(lowered, proof)| {
        let mut program = program.clone();
        program.assume(proof.assumptions(), function.id())?;
        completed(&program, &lowered)
    });
    // Lowering is optional, and may need more of the guard than the steps did.
    lowered.or_else(|_| completed(&program, &function))
}

/// Later steps may have given a parallel or `simd` loop new dependences or reductions.
fn with_loops_proved(program: &Program, statements: &[Term]) -> Result<Program> {
    let loops: Vec<NodeId> = statements
        .iter()
        .flat_map(Term::descendants)
        .filter(|term| concurrency::is_marked(term))
        .map(Term::id)
        .collect();
    let mut program = program.clone();
    for &id in &loops {
        let (term, header) = program.for_loop(id)?;
        let context = |error: optitrust_ast::Diagnostic| {
            error.context(format!("after the last step, the iterations over `{}` cannot run at once", header.index))
        };
        if header.mode.trusted {
            concurrency::check_shape(&program, id).map_err(context)?;
            continue;
        }
        let mut proof = Proof::detached();
        let mut reductions = concurrency::check_independent(&program, id, &mut proof).map_err(context)?;
        reductions.sort();
        program.assume(proof.assumptions(), id)?;
        if reductions != header.mode.reductions {
            program.replace(id, term.with_loop(|header| header.mode.reductions = reductions))?;
        }
    }
    for id in loops {
        let term = program.term(id)?;
        let small = openmp::with_small_frames(&program, &term)?;
        if !small.is(&term) {
            program.replace(id, small)?;
        }
    }
    Ok(program)
}

fn tidied(function: &Term) -> Term {
    tidy(function, &Scope::default(), &|_| false, Reach::Generated)
}
