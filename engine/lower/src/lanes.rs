//! Compilers tend to prefer vectors narrower than the CPU has, so a long `simd` loop says how many lanes it wants.

use optitrust_ast::{Kind, Term};

/// Below this width the compiler's own choice is as wide.
const WIDER_THAN_PREFERRED: usize = 64;
/// Even a part of a tile this long is likely to fill them.
const SHORTEST_STRIP: i128 = 1000;

pub fn with_lanes(term: &Term, vector_bytes: usize) -> Term {
    let term = term.map_children(|child| with_lanes(child, vector_bytes));
    let is_long = |header: &&optitrust_ast::Loop| {
        header.mode.simd && header.mode.lanes.is_none() && !header.stop.descendants().any(is_minimum)
    };
    let Some(header) = term.as_loop().filter(is_long).filter(|_| vector_bytes >= WIDER_THAN_PREFERRED) else {
        return term;
    };
    let stores = header.body.descendants().filter(|part| matches!(part.kind(), Kind::Set { .. }));
    let widest =
        stores.filter_map(|store| store.ty().size()).max().filter(|bytes| bytes.count_ones() == 1 && *bytes <= 8);
    widest.map_or_else(
        || term.clone(),
        |bytes| term.with_loop(|header| header.mode.lanes = Some(vector_bytes / bytes as usize)),
    )
}

/// The bound of a partial tile, which is too short to fill wide vectors.
fn is_minimum(term: &Term) -> bool {
    let is_strip = |part: &Term| part.constant_value().is_some_and(|size| size >= SHORTEST_STRIP);
    matches!(term.kind(), Kind::Binary(optitrust_ast::BinOp::Min, ..)) && !term.descendants().any(is_strip)
}
