//! How far the caller's buffers reach, which only the reference can show.
//!
//! Code that was written by hand may take a buffer to be whole: to hold the corner that a stencil skips, or the
//! weights that a call with no work does not read.

use super::Fuel;
use crate::{
    graph::Graph,
    machine::{Extents, Fault},
    pair::{A, Pair},
    world::{Call, Origin},
};
use std::{collections::BTreeMap, ops::Range};

/// Below this, a size may keep the reference from a part of its buffers.
const LEAST_TELLING: i64 = 5;
/// The steps by which small sizes grow, to see how a buffer's length follows them.
const STRIDE: i64 = 4;

/// The bytes that may be touched, of the buffers in which the second program goes further than the reference.
pub type Limits = BTreeMap<usize, Range<i64>>;

impl Pair<'_> {
    pub(super) fn limits(&mut self, call: &Call, [expected, found]: [&Extents; 2], fuel: &mut Fuel) -> Limits {
        let mut limits = Limits::new();
        for (&object, found) in found.iter().filter(|_| call.overlap.is_none()) {
            let (element, touched) = (self.world.element_size(object), self.touched(expected, object));
            let first = expected.get(&object).map_or(0, |own| own.low.0.min(0).div_euclid(element));
            if self.world[object].origin == Origin::Buffer
                && (found.low.0 < first * element || found.high.0 > touched * element)
            {
                let length = self.length(call, object, touched, fuel).map_or(i64::MAX / element, |it| it.max(touched));
                limits.insert(object, first * element..length * element);
            }
        }
        limits
    }

    pub(super) fn overreach(&self, limits: &Limits, found: &Extents) -> Option<Fault> {
        limits.iter().find_map(|(&object, limits)| {
            let (low, high) = found.get(&object).map(|extent| (extent.low, (extent.high.0 - 1, extent.high.1)))?;
            let (offset, pc) = [low, high].into_iter().find(|(offset, _)| !limits.contains(offset))?;
            let what = format!("goes out of bounds, at `{}`", self.world.name(object, offset));
            Some(Fault { is_race: false, what, pc, other: None })
        })
    }

    /// The elements up to the last that is touched.
    fn touched(&self, extents: &Extents, object: usize) -> i64 {
        let element = self.world.element_size(object);
        extents.get(&object).map_or(0, |extent| (extent.high.0 + element - 1).div_euclid(element))
    }

    /// `None` if it is not known.
    fn length(&mut self, call: &Call, object: usize, touched: i64, fuel: &mut Fuel) -> Option<i64> {
        let is_small = |knob: &usize| self.world.knobs[*knob].is_size() && call.values[*knob] < LEAST_TELLING;
        let small = Vec::from_iter((0..call.values.len()).filter(is_small));
        match self.world.fixed_length(object) {
            Some(length) => return Some(length),
            None if self.options.is_output && self.programs[A].has_contract => return None,
            None if self.options.ends_tightly && !self.programs[A].has_contract => return Some(touched),
            None if small.is_empty() => return (touched > 0).then(|| self.whole_length(call, touched)),
            None => {}
        }
        // A length is a polynomial in the sizes. Five values give it, if its degree is at most three.
        let mut lengths = vec![];
        for steps in 2..7 {
            let mut larger = call.clone();
            small.iter().for_each(|&knob| larger.values[knob] += steps * STRIDE);
            let outcomes = self.run(A, &larger, None, &mut Graph::new(false), &mut fuel.left).0.ok()?;
            let touched = Some(self.touched(&outcomes[0].extents, object)).filter(|touched| *touched > 0)?;
            lengths.push(self.whole_length(&larger, touched));
        }
        let before = |lengths: &[i64]| 4 * lengths[0] - 6 * lengths[1] + 4 * lengths[2] - lengths[3];
        (before(&lengths[1..]) == lengths[0]).then_some(())?;
        lengths.insert(0, before(&lengths));
        Some(before(&lengths))
    }

    /// A product of sizes, if at most a row of it is missing from the elements that are touched.
    fn whole_length(&self, call: &Call, touched: i64) -> i64 {
        let chosen =
            self.world.knobs.iter().zip(&call.values).filter(|(knob, _)| knob.is_size()).map(|(_, size)| *size);
        let fixed = self.world.fixed.iter().filter_map(|(_, text)| text.parse().ok());
        let sizes = Vec::from_iter(chosen.chain(fixed).chain([1]));
        let factors = || sizes.iter().copied();
        let products = factors().flat_map(|a| factors().flat_map(move |b| factors().map(move |c| [a, b, c])));
        let constants = self.world.constants.integers.iter().filter(|constant| **constant > 16);
        let fits = |factors: [i64; 3]| {
            let length = factors.iter().try_fold(1i64, |product, factor| product.checked_mul(*factor))?;
            let row =
                factors.iter().filter(|factor| **factor > 1).map(|factor| length / factor + length / factor / factor);
            (touched..=touched.saturating_add(row.max().unwrap_or(0)).saturating_add(1))
                .contains(&length)
                .then_some(length)
        };
        let whole = products.filter_map(fits).min();
        whole.or_else(|| constants.flat_map(|&a| [[a, 1, 1], [a, a, 1]]).filter_map(fits).min()).unwrap_or(touched)
    }
}
