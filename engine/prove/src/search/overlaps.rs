//! Calls in which a buffer overlaps another object.

use super::{Search, Step};
use crate::{
    Overlaps,
    judge::Trial,
    layout::Parts,
    pair::A,
    scalar::Scalar,
    world::{Call, Origin, Overlap},
};
use std::collections::BTreeMap;

/// The bytes at the start of a structure or a global in which cells are looked for.
const NEAR_BYTES: i64 = 64;

impl Search<'_, '_> {
    pub(super) fn overlaps(&mut self, base: usize) -> Step<()> {
        let mut calls = vec![];
        for trial in self.representatives().into_iter().take(2).chain([base]).map(|trial| &self.trials[trial]) {
            let overlaps = self.possible_overlaps(trial).into_iter().filter(|overlap| self.is_asked_for(*overlap));
            calls.extend(overlaps.map(|overlap| Call { overlap: Some(overlap), ..self.completed(&trial.call) }));
        }
        self.attempt_all(calls)
    }

    /// Whether some buffers could overlap, and were left apart.
    pub(super) fn assumes_apart(&self) -> bool {
        let mut overlaps =
            self.trials.iter().filter(|trial| trial.is_valid()).take(1).flat_map(|trial| self.possible_overlaps(trial));
        let was_judged = self.trials.iter().any(|trial| trial.call.overlap.is_some() && trial.is_valid());
        overlaps.any(|overlap| {
            self.pair.world[overlap.other].origin == Origin::Buffer && !(was_judged && self.is_asked_for(overlap))
        })
    }

    /// A program that orders any two addresses claims to allow for all. One that tests for equality works in place.
    fn is_asked_for(&self, Overlap { object, other, bytes }: Overlap) -> bool {
        let world = &self.pair.world;
        match self.pair.options.overlaps {
            Overlaps::None => false,
            Overlaps::All => true,
            Overlaps::IfCompared => {
                let is_ordered =
                    world.compared.iter().any(|(.., is_ordered)| *is_ordered) && self.have_same_cells(object, other);
                is_ordered
                    || world.compared.contains(&(other.min(object), other.max(object), true))
                    || bytes == 0 && world.compared.contains(&(other, object, false))
            }
        }
    }

    fn can_move(&self, object: usize) -> bool {
        self.pair.world.is_near(object) || self.pair.world.table_of(object).is_some()
    }

    fn have_same_cells(&self, object: usize, other: usize) -> bool {
        let cells = |object: usize| {
            let layout = self.pair.world[object].layout.as_ref().filter(|_| self.can_move(object))?;
            let leaves = (0..NEAR_BYTES.min(layout.size as i64)).filter_map(|offset| layout.leaf(offset));
            Some((layout.size, layout.path(0).1, leaves.map(|leaf| leaf.scalar).collect::<Vec<Scalar>>()))
        };
        cells(object).is_some() && cells(object) == cells(other)
    }

    /// Buffers of one type overlap at their starts, middles and ends, and by a row. A buffer of numbers may also be a global, a
    /// single number a field, and a buffer of bytes part of any other.
    fn possible_overlaps(&self, trial: &Trial) -> Vec<Overlap> {
        let (world, reference, mut overlaps) = (&self.pair.world, &self.pair.programs[A], vec![]);
        // The first and the last row of a table stand for all.
        let mut ends = BTreeMap::<usize, [usize; 2]>::new();
        for (&row, table) in trial.extents.keys().filter_map(|row| Some((row, world.table_of(*row)?))) {
            let [first, last] = ends.entry(table).or_insert([row; 2]);
            (*first, *last) = (row.min(*first), row.max(*last));
        }
        let is_tried = |object: usize| world.table_of(object).is_none_or(|table| ends[&table].contains(&object));
        let open = Vec::from_iter(trial.extents.iter().filter(|(object, _)| {
            !world[**object].is_apart && is_tried(**object) && !reference.has_contract && !reference.restricts_inside
        }));
        let open = || open.iter().copied();
        for ((&object, ours), (&other, theirs)) in open().flat_map(|ours| open().map(move |theirs| (ours, theirs))) {
            let (size, is_written) =
                (world.element_size(object), trial.written.contains(&object) || trial.written.contains(&other));
            if !is_written || !self.can_move(object) {
                continue;
            }
            let distances = match (world[object].layout.as_ref().map(|layout| &layout.parts), &world[other].layout) {
                _ if self.have_same_cells(object, other) => {
                    let ends = [theirs.high.0 - size - ours.low.0, theirs.low.0 + size - ours.high.0];
                    let rows = self.sizes().into_iter().filter_map(|knob| trial.call.values.get(knob));
                    let mut cells = vec![0, 1, -1];
                    cells.extend(ends.into_iter().flat_map(|end| [end / size, end / size / 2]));
                    cells.extend(
                        rows.flat_map(|&row| [row, row.saturating_neg()])
                            .filter(|cells| (ends[1] / size..ends[0] / size).contains(cells)),
                    );
                    cells.into_iter().filter(|_| other < object).map(|cells| cells * size).collect()
                }
                (Some(Parts::Scalar(ty, _)), Some(layout))
                    if world[other].origin == Origin::Global || ours.high.0 == size && world.is_near(other) =>
                {
                    let offsets = theirs.low.0.max(0)..theirs.high.0.min(theirs.low.0 + NEAR_BYTES);
                    let is_cell = |offset: &i64| {
                        layout.leaf(*offset).is_some_and(|leaf| (leaf.offset, leaf.scalar) == (*offset, *ty))
                    };
                    offsets.filter(is_cell).take(3).collect()
                }
                (Some(Parts::Scalar(Scalar::I8 | Scalar::U8, _)), Some(layout))
                    if matches!(layout.parts, Parts::Scalar(ty, _) if !matches!(ty, Scalar::Pointer | Scalar::Bool))
                        && world.is_near(other) =>
                {
                    vec![0, theirs.high.0 - layout.size as i64 - ours.low.0]
                }
                _ => vec![],
            };
            overlaps.extend(distances.into_iter().map(|bytes| Overlap { object, other, bytes }));
        }
        overlaps
    }
}
