//! What a compiler makes of a loop: it unrolls short ones and vectorises inner ones, asked or not.

use super::{NarrowSum, Nest, Part, Stream, Vectors, Workload};
use optitrust_rules::loops::WHOLE;

/// A compiler unrolls a constant loop of so many iterations, if so many statements come of it.
const MOST_PEELED_TRIPS: f64 = 16.0;
const MOST_PEELED_STATEMENTS: f64 = 32.0;
/// From this length it finds the instructions for a sum of narrow integers, before it would unroll the loop.
const SHORTEST_NARROW_SUM: f64 = 8.0;
/// The last pass leaves a loop of more vectors than this a loop.
const MOST_UNROLLED_VECTORS: f64 = 8.0;
/// What a partial tile costs, in full ones, and what a partial vector adds, in full vectors.
const PARTIAL_ROWS: f64 = 1.7;
const PARTIAL_LANES: f64 = 10.0;
/// A compiler gives up on a loop that needs more tests of overlap than this.
const MOST_OVERLAP_TESTS: f64 = 10.0;

impl Workload<'_> {
    /// The loop's iterations when its tile is full, if that is a constant.
    pub(super) fn fixed_trips(&self, nest: &Nest) -> Option<f64> {
        let most =
            self.profile.trips[nest.source].most.into_iter().chain((nest.span != WHOLE).then_some(nest.span as f64));
        most.reduce(f64::min).map(|most| (most / nest.stride as f64).ceil())
    }

    /// Whether the loop leaves no branch in the code.
    pub(super) fn is_flat(&self, nest: &Nest) -> bool {
        let Some(trips) = self.fixed_trips(nest).filter(|_| !nest.words.parallel) else { return false };
        match nest.words {
            words if words.unroll => self.is_straight(&nest.body),
            words if words.simd => {
                self.is_straight(&nest.body) && trips <= MOST_UNROLLED_VECTORS * self.lanes(&nest.body)
            }
            _ => {
                let is_constant = nest.span == WHOLE && self.profile.trips[nest.source].is_exact;
                is_constant
                    && trips <= MOST_PEELED_TRIPS
                    && self.is_straight(&nest.body)
                    && trips * self.copies(&nest.body) <= MOST_PEELED_STATEMENTS
            }
        }
    }

    /// Whether no loop among the parts leaves a branch.
    pub fn is_straight(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| match part {
            Part::Loop(nest) => self.is_flat(nest),
            Part::Statement(_) => true,
            Part::Branch(_) | Part::Stage(_) => false,
        })
    }

    /// If straight code covers the loop's step, what a short last tile costs the core, in full ones: it runs as loops.
    pub(super) fn partial_tile(&self, nest: &Nest) -> Option<f64> {
        fn tile_in<'a>(parts: &'a [Part], outer: &Nest) -> Option<&'a Nest> {
            parts.iter().find_map(|part| match part {
                Part::Loop(inner) if inner.axis == outer.axis => Some(inner),
                Part::Loop(inner) => tile_in(&inner.body, outer),
                _ => None,
            })
        }
        let tile = tile_in(&nest.body, nest).filter(|tile| self.is_flat(tile))?;
        Some(
            PARTIAL_ROWS
                + if tile.words.simd { PARTIAL_LANES * self.lanes(&tile.body) / tile.span as f64 } else { 0.0 },
        )
    }

    fn copies(&self, parts: &[Part]) -> f64 {
        let copies = |part: &Part| match part {
            Part::Loop(nest) => self.fixed_trips(nest).unwrap_or(1.0) * self.copies(&nest.body),
            _ => 1.0,
        };
        parts.iter().map(copies).sum()
    }

    /// The lanes of a vector for these statements; 1 if they cannot be vectorised, or are so already.
    pub fn lanes(&self, parts: &[Part]) -> f64 {
        let lanes = |part: &Part| match part {
            Part::Loop(nest) if !nest.words.simd => self.lanes(&nest.body),
            Part::Branch(inside) => self.lanes(inside),
            &Part::Statement(own) if self.profile.work[own].vectors > Vectors::Never => {
                self.cpu.vector_bytes as f64 / self.profile.work[own].lane_bytes
            }
            _ => 1.0,
        };
        parts.iter().map(lanes).reduce(f64::min).unwrap_or(1.0).max(1.0)
    }

    /// The lanes that the loop runs in.
    pub(super) fn lanes_of(&self, nest: &Nest, is_flat: bool) -> f64 {
        let is_narrow_sum =
            |part: &Part| matches!(part, &Part::Statement(own) if self.profile.work[own].narrow_sum.is_some());
        let stays =
            !is_flat || self.fixed_trips(nest) >= Some(SHORTEST_NARROW_SUM) && nest.body.iter().any(is_narrow_sum);
        let is_vectorised = self.is_straight(&nest.body) && (nest.words.simd || stays && self.is_found_unasked(nest));
        // Its own vectors for such a sum have lanes of 16 bits.
        let is_narrower = !nest.words.simd
            && matches!(nest.body[..], [Part::Statement(own)] if self.profile.work[own].narrow_sum == Some(NarrowSum::Other));
        if is_vectorised { self.lanes(&nest.body) * if is_narrower { 2.0 } else { 1.0 } } else { 1.0 }
    }

    fn is_found_unasked(&self, nest: &Nest) -> bool {
        let mut statements = vec![];
        collect_statements(&nest.body, &mut statements);
        let mut streams =
            Vec::from_iter(statements.iter().flat_map(|&own| &self.streams.uses[own]).map(|own| own.stream));
        streams.sort_unstable();
        streams.dedup();
        let streams = || streams.iter().map(|&stream| &self.streams.all[stream]);
        let shared = || streams().filter(|stream| stream.own_axes.is_empty() && !stream.is_scalar());
        let sums = || streams().filter(|stream| stream.writes && stream.stride(nest.axis) == 0.0);
        let stores = shared().filter(|stream| stream.writes).count() as f64;
        let only_sums =
            sums().count() == streams().filter(|own| own.writes && !own.own_axes.contains(&nest.axis)).count();
        // The copies of an unrolled tile need too many tests of overlap.
        nest.stride == 1
            && !nest.has_tile()
            && statements.iter().all(|&own| self.profile.work[own].vectors >= Vectors::Unasked)
            && shared().all(|stream| stream.stride(nest.axis) <= 4.0)
            && stores * (shared().map(|stream| stream.rows.1).sum::<f64>() - 1.0) <= MOST_OVERLAP_TESTS
            && sums().all(|stream| stream.accumulates && stream.first.is_integer && fits_a_register(stream))
            && (nest.is_independent || only_sums)
    }
}

/// A sum in a cell that may overlap its terms is stored in each iteration.
fn fits_a_register(sum: &Stream) -> bool {
    sum.is_scalar()
        || !sum.own_axes.is_empty()
        || sum.first.vars.iter().any(|var| !var.ty().is_pointer() || var.ty().qualifiers.restrict)
}

fn collect_statements(parts: &[Part], statements: &mut Vec<usize>) {
    for part in parts {
        match part {
            Part::Loop(nest) => collect_statements(&nest.body, statements),
            Part::Statement(statement) => statements.push(*statement),
            Part::Branch(_) | Part::Stage(_) => {}
        }
    }
}
