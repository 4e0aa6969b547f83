//! Prefetching for loops that walk through a large buffer one small block at a time.
//!
//! A block that an inner loop reuses is loaded in one burst and then not at all, which hardware prefetchers miss.

use super::expand_statements;
use crate::helpers::{Helper, Helpers};
use optitrust_ast::{Kind, Term, TypeKind, Var};

/// From a cache line to as much as registers hold.
const BLOCK_BYTES: std::ops::RangeInclusive<i128> = 64..=2048;

pub fn prefetch(code: &Term, buffer: &Var, helpers: &Helpers) -> Term {
    let code = code.map_children(|child| prefetch(child, buffer, helpers));
    let Some(walker) = code.as_loop().filter(|header| {
        !header.mode.simd
            && !code.is_unrolled()
            && !header.body.descendants().any(|part| part.declared().contains(buffer))
    }) else {
        return code;
    };
    let body = expand_statements(&walker.body, &mut |inner| {
        let within = Vec::from_iter(
            inner
                .as_loop()
                .filter(|_| !inner.is_unrolled())?
                .body
                .descendants()
                .filter(|part| part.as_loop().is_some()),
        );
        let (is_innermost, counters) =
            (within.iter().all(|own| own.is_unrolled()), Vec::from_iter(within.iter().flat_map(|own| own.declared())));
        let is_own = |var: &Var| walker.body.descendants().any(|part| part.declared().contains(var));
        let mut blocks = inner.descendants().filter_map(|part| block_read(part, buffer, &counters));
        let block =
            blocks.find(|block| block.child(1).mentions(&walker.index) && !block.free_vars().iter().any(is_own))?;
        let bytes = block.ty().size().filter(|bytes| is_innermost && BLOCK_BYTES.contains(bytes))?;
        let bare = inner.with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]));
        Some(vec![helpers.call(Helper::Prefetch, vec![block.duplicate(), Term::int(bytes)]), bare])
    });
    if body.is(&walker.body) { code.clone() } else { code.with_loop(|header| header.body = body) }
}

/// The part of the buffer in which `term` reads a vector at subscripts that unrolling makes constant.
fn block_read<'a>(term: &'a Term, buffer: &Var, counters: &[&Var]) -> Option<&'a Term> {
    let (Kind::Get(vector), TypeKind::Vector(..)) = (term.kind(), term.ty().kind()) else { return None };
    let mut block = vector.descendants().find(|part| matches!(part.kind(), Kind::Index(..)))?;
    while let Kind::Index(array, subscript) = block.kind()
        && subscript.free_vars().iter().all(|var| counters.contains(&var))
    {
        block = array;
    }
    (matches!(block.kind(), Kind::Index(..)) && block.ty().is_array() && block.root_var() == Some(buffer))
        .then_some(block)
}
