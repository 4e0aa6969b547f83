//! Prefetching for the loops that `Loop.prefetch` has marked.
//!
//! A pipeline reads its input in one stage and computes in the others, so the memory and the core would take turns. A burst
//! of prefetches only moves the wait. So the stages that compute run in strips, and ask for a few lines before each.

use super::{expand_statements, index};
use crate::{helpers::Helpers, lanes::with_lanes, masked::Position};
use optitrust_analysis::{Access, Base, Level, Poly, Proof, Region, Symbol, affine_term, is_speculable};
use optitrust_ast::{BinOp, Kind, Loop, NodeId, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::bounds;
use std::collections::{BTreeMap, BTreeSet};

/// The iterations between two groups of requests.
const STRIP: i128 = 128;
const HELPER: &str = "\
/* Starts loading some cells of an array. They need not exist. */
__attribute__((always_inline)) static inline void $(const volatile void *array, long first, long count, long size) {
  long at;
  for (at = 0; at < count * size; at += 64)
    __builtin_prefetch((const void *)((__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)first * size + at), 0, 2);
}";

/// The row of an array that the next iteration walks along.
struct Row {
    array: Term,
    first: Term,
    cell_bytes: i128,
}

pub fn prefetch(program: &Program, region: &Region, block: &Term, helpers: &Helpers, proof: &mut Proof) -> Term {
    let mut carried = BTreeMap::<NodeId, Vec<Row>>::new();
    let is_marked = |term: &&Term| term.as_loop().is_some_and(|header| header.mode.prefetch) && helpers.can_prefetch();
    for (term, level) in block.descendants().filter(is_marked).filter_map(|term| Some((term, region.level(term)?))) {
        let rows = next_rows(region, term, level);
        let all = Vec::from_iter(term.child(3).descendants().filter(|inner| can_carry(region, inner, proof)));
        // The loops that wait for no input come first.
        let reads = |inner: &&&Term| {
            region.accesses_in(inner).iter().any(|access| access.mode.reads() && is_input(region, access))
        };
        let computing = Vec::from_iter(all.iter().filter(|inner| !reads(inner)).copied());
        let carriers = if computing.is_empty() { all } else { computing };
        for (row, carrier) in rows.into_iter().zip(carriers.into_iter().cycle()) {
            carried.entry(carrier.id()).or_default().push(row);
        }
    }
    expand_statements(block, &mut |term| {
        let (rows, header) = (carried.get(&term.id())?, term.as_loop()?);
        let ((start, stop), strip) =
            (index::long_bounds(header)?, Var::local(&helpers.fresh_name("strip"), Type::long()));
        let done = Term::binary(BinOp::Sub, Term::read(&strip), start.duplicate());
        let request = |row: &Row| {
            let first = Term::binary(BinOp::Add, row.first.duplicate(), done.duplicate());
            let arguments = vec![row.array.duplicate(), first, Term::int(STRIP), Term::int(row.cell_bytes)];
            Term::call(helpers.supplied("prefetch_cells", HELPER.into(), vec![]), arguments)
        };
        let inner = with_lanes(term, program.options().vector_bytes)
            .with_notes(|notes| *notes = Default::default())
            .with_loop(|header| {
                let end = Term::binary(BinOp::Min, bounds::plus(Term::read(&strip), STRIP), stop.duplicate());
                header.start = Term::read(&strip).converted(header.index.ty());
                (header.comparison, header.stop) = (BinOp::Lt, end.converted(header.index.ty()));
            });
        let strips = Loop::counting(&strip, start.duplicate(), stop, rows.iter().map(request).chain([inner]).collect());
        Some(vec![Loop { step: Term::int(STRIP), ..strips }.into()])
    })
}

fn can_carry(region: &Region, term: &Term, proof: &mut Proof) -> bool {
    let Some(header) = term.as_loop().filter(|header| header.mode.simd && header.mode.parallel.is_none()) else {
        return false;
    };
    let is_long =
        |range: &optitrust_analysis::Range| range.step == 1 && range.most_iterations().is_none_or(|most| most > STRIP);
    term.directives().is_empty()
        && header.mode.reductions.is_empty()
        && index::long_bounds(header).is_some()
        && region.known_range(term).is_some_and(is_long)
        && proof.attempt(|proof| bounds::require_small(region, term, proof)).is_ok()
}

/// Whether the cell is in the caller's memory.
fn is_input(region: &Region, access: &Access) -> bool {
    let is_own = |var: &Var| region.variables().is_allocated(var);
    matches!(&access.location.base, Base::Pointer { value, .. } if value.is_parameter())
        && !access.location.base.var().is_some_and(is_own)
}

fn next_rows(region: &Region, term: &Term, level: &Level) -> Vec<Row> {
    let Ok(range) = &level.range else { return vec![] };
    let moved = |offset: &Poly, index: &Symbol, to: &Poly| {
        offset.map(&mut |own| if own == index { to.clone() } else { own.clone().into() })
    };
    let mut starts = BTreeSet::new();
    for access in region.accesses_in(term).iter().filter(|access| is_input(region, access)) {
        let along =
            access.loops.last().filter(|along| along.index != level.index).and_then(|along| along.range.as_ref().ok());
        let Some((along, position)) = along.zip(Position::of(access).filter(|own| own.record.is_none())) else {
            continue;
        };
        if position.family.stride(&along.index) == Some(1) && position.family.moves_with(&level.index) {
            starts.insert((
                position.family.base,
                moved(&position.family.start, &along.index, &along.first),
                access.ty.size().unwrap_or(1),
            ));
        }
    }
    let is_at_hand = |symbol: &Symbol| {
        let is_declared_inside = |var: &Var| term.child(3).descendants().any(|part| part.declared().contains(var));
        symbol.depth() <= level.index.depth()
            && symbol
                .term(&Type::long())
                .is_some_and(|own| is_speculable(&own) && !own.free_vars().iter().any(is_declared_inside))
    };
    let row = |(base, start, cell_bytes): &(Base, Poly, i128)| {
        let next = moved(start, &level.index, &(Poly::from(level.index.clone()) + range.step.into()));
        // A stencil has the other rows already.
        let is_new =
            !starts.contains(&(base.clone(), next.clone(), *cell_bytes)) && next.symbols().iter().all(is_at_hand);
        let array = base
            .address()
            .filter(|own| is_new && matches!(own.kind(), Kind::Get(place) if place.as_var().is_some()))?;
        Some(Row { array, first: affine_term(&next.affine(), &Type::long())?, cell_bytes: *cell_bytes })
    };
    starts.iter().filter_map(row).collect()
}
