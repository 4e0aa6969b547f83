//! Values and addresses.

use crate::{
    graph::{Graph, Id},
    scalar::Scalar,
};

/// Concrete bits, or else an expression.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub bits: u64,
    pub node: Id,
    /// What it depends on: a bit for each size, and [`GIVEN`], [`THREAD`] and [`VARYING`].
    pub taint: u32,
}

pub const MAX_SIZES: usize = 29;
/// It depends on a value that the user fixed.
pub const GIVEN: u32 = 1 << 29;
/// It depends on the number of the thread.
pub const THREAD: u32 = 1 << 30;
/// It is not the same in every call.
pub const VARYING: u32 = 1 << 31;

impl Value {
    #[inline]
    pub fn new(bits: u64, taint: u32) -> Self {
        Self { bits, node: 0, taint }
    }

    #[inline]
    pub fn of(graph: &Graph, node: Id) -> Self {
        match graph[node].constant() {
            Some(bits) => Self::new(bits, VARYING),
            None => Self { bits: 0, node, taint: VARYING },
        }
    }

    #[inline]
    pub fn id(self, graph: &mut Graph, ty: Scalar) -> Id {
        if self.node == 0 { graph.constant(ty, self.bits) } else { self.node }
    }

    #[inline]
    pub fn is(self, other: Self) -> bool {
        self.bits == other.bits && self.node == other.node
    }
}

/// Each object has a range of addresses of its own, with the object in its middle. So pointers are plain integers.
/// The caller's objects have odd numbers, and the same ones for both programs.
pub fn base_of(object: usize) -> u64 {
    (object as u64) << 40 | 1 << 39
}

#[inline]
pub fn object_at(address: u64) -> usize {
    (address >> 40) as usize
}

pub const MAX_OBJECTS: usize = 1 << 22;

#[inline]
pub fn is_callers(object: usize) -> bool {
    object % 2 == 1
}
