//! Makes the loops that are flagged `simd` or `unroll` fast: gives them constant counts, then vectors and registers.
//!
//! No pass here changes the order of any two operations that depend on each other.

pub mod index;
mod leftovers;
mod next_rows;
mod padding;
mod prefetch;
mod registers;
mod stretches;
mod twins;
mod unrolling;
mod vectors;
mod versions;

use crate::{helpers::Helpers, masked, tidied};
use optitrust_analysis::{Condition, Proof, Region, condition_term};
use optitrust_ast::{BinOp, Kind, Path, Result, Term, Type};
use optitrust_kernel::{Program, site::Site};
use optitrust_legality::bounds;

pub use prefetch::prefetch;
pub use vectors::has_unit_stride;

/// The statements under way, and what the analysis of them assumes.
struct Lowering<'a> {
    program: &'a Program,
    function: Term,
    site: Site,
    /// The analysis of the statements, while no pass has changed them.
    region: Option<Region>,
    proof: Proof,
}

fn is_flagged(term: &Term) -> bool {
    term.as_loop().is_some_and(|header| header.mode.simd || header.mode.unroll)
}

/// The function with the flagged loops of the site lowered, and what that assumes.
pub fn lower(program: &Program, function: &Term, site: Site, helpers: &Helpers) -> Result<(Term, Proof)> {
    if !site.changed(function).iter().flat_map(Term::descendants).any(is_flagged) {
        return Ok((function.clone(), Proof::detached()));
    }
    let mut work = Lowering { program, function: function.clone(), site, region: None, proof: Proof::detached() };
    work.run(index::without_narrowing)?;
    work.run(twins::merge)?;
    let mut masks = padding::Masks::default();
    // Extra iterations could raise floating-point flags.
    if program.unit().float_control().is_none() {
        work.run(|region, block| padding::pad(region, block, &mut masks))?;
    }
    work.run(|region, block| versions::separate(region, block, &masks, |term, _| is_flagged(term)))?;
    work.run(bounds::prune_in)?;
    // Where only an unrolled loop is partial, the vectors can still be whole. An odd count is that of a partial one.
    let is_simd = |term: &Term, count: i128| {
        term.as_loop().is_some_and(|header| header.mode.simd) && term.span().is_some() && count % 2 == 0
    };
    if work.run(|region, block| versions::separate(region, block, &padding::Masks::default(), is_simd))? {
        work.run(bounds::prune_in)?;
    }
    work.run(leftovers::remove)?;
    work.run(|region, block| {
        let counts = unrolling::counts(region, block);
        unrolling::unroll(program, &vectors::vectorise(program, region, block, &counts), &counts)
    })?;
    if work.function.descendants().any(|term| term.as_loop().is_some_and(|header| header.mode.simd)) {
        let (mut wanted, mut proof) = (masked::Wanted::default(), work.proof.share());
        work.run(|region, block| masked::prepare(program, region, block, &mut wanted, &mut proof))?;
        let has_threads = function.descendants().any(|part| part.starts_threads() || !part.directives().is_empty());
        work.run(|region, block| masked::vectorise(program, region, block, &wanted, has_threads, helpers, &mut proof))?;
    }
    if work.function.descendants().any(|term| term.as_loop().is_some_and(|header| header.mode.prefetch)) {
        let mut proof = work.proof.share();
        work.run(|region, block| next_rows::prefetch(program, region, block, helpers, &mut proof))?;
    }
    Ok((registers::promote(&tidied(&work.function)), work.proof))
}

impl Lowering<'_> {
    /// Runs a pass on a block of the site's statements, with an analysis of them. Tells whether they changed.
    fn run(&mut self, pass: impl FnOnce(&Region, &Term) -> Term) -> Result<bool> {
        let site = &mut self.site;
        let block = Term::seq(site.changed(&self.function).to_vec());
        let first: Path = site.block.child(site.start);
        let count = site.new_end - site.start;
        let analyse = || self.program.region_in(&self.function, &first, count);
        let region = self.region.take().map_or_else(analyse, Ok)?;
        let new = pass(&region, &block);
        if !new.is(&block) {
            self.proof.assume(region.premises().iter().cloned());
            self.function = site.replace(&self.function, site.new_end, new.statements().to_vec());
            site.new_end = site.start + new.statements().len();
        } else {
            self.region = Some(region);
        }
        Ok(!new.is(&block))
    }
}

/// The term with each statement of its blocks, innermost first, replaced by those that `expand` gives, if any.
pub fn expand_statements(term: &Term, expand: &mut dyn FnMut(&Term) -> Option<Vec<Term>>) -> Term {
    let term = term.map_children(|child| expand_statements(child, expand));
    if !matches!(term.kind(), Kind::Seq(_)) {
        return term;
    }
    let (mut statements, mut has_changed) = (vec![], false);
    for statement in term.statements() {
        let Some(mut new) = expand(statement) else {
            statements.push(statement.clone());
            continue;
        };
        has_changed = true;
        if let Some(first) = new.first_mut() {
            *first =
                first.with_notes(|notes| drop(notes.before.splice(0..0, statement.notes().before.iter().cloned())));
        }
        if let Some(last) = new.last_mut() {
            let inside =
                statement.as_loop().iter().flat_map(|header| &header.body.notes().after).cloned().collect::<Vec<_>>();
            *last = last.with_notes(|notes| {
                notes.after.extend(inside.into_iter().chain(statement.notes().after.iter().cloned()))
            });
        }
        statements.extend(new);
    }
    if has_changed { term.with_statements(statements) } else { term }
}

/// C for a test of indices, which stand on the left: `j < n`.
fn test_term(test: &Condition) -> Option<Term> {
    let mut mirrored = |part: &Term| match part.kind() {
        Kind::Binary(op @ (BinOp::Gt | BinOp::Ge), left, right) if right.constant_value().is_none() => {
            Some(Term::binary(if *op == BinOp::Gt { BinOp::Lt } else { BinOp::Le }, right.clone(), left.clone()))
        }
        _ => None,
    };
    Some(condition_term(test, &Type::long())?.rewrite(&mut mirrored))
}

/// A copy that repeats none of the comments.
pub fn silent_copy(term: &Term) -> Term {
    fn silent(term: &Term) -> Term {
        let new = term.map_children(silent);
        let is_comment = |span: &optitrust_ast::Span| span.text().starts_with('/');
        match term.notes().before.iter().chain(&term.notes().after).any(is_comment) {
            true => new.with_notes(|notes| {
                notes.before.retain(|span| !is_comment(span));
                notes.after.retain(|span| !is_comment(span));
            }),
            false => new,
        }
    }
    silent(&term.duplicate())
}
