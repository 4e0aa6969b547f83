//! Bounds the hard questions of one piece of work, which could otherwise ask thousands that each take seconds.

use std::cell::Cell;

/// The budgets with which a question is tried in turn, in isl's operations, and what it costs to need each.
pub const BUDGETS: [(u64, u32); 3] = [(20_000, 0), (200_000, 1), (2_000_000, 10)];
const ALLOWANCE: u32 = 60;

thread_local! {
    static LEFT: Cell<Option<u32>> = const { Cell::new(None) };
}

/// Runs `work` with an allowance of its own, and tells whether it ran out. From then on, hard questions got no answer.
pub fn with_allowance<T>(work: impl FnOnce() -> T) -> (T, bool) {
    let outer = LEFT.replace(Some(ALLOWANCE));
    let result = work();
    let left = LEFT.replace(outer);
    (result, left == Some(0))
}

pub(crate) fn is_spent() -> bool {
    LEFT.get() == Some(0)
}

pub(crate) fn charge(cost: u32) {
    LEFT.set(LEFT.get().map(|left| left.saturating_sub(cost)));
}
