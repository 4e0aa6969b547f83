//! What the cost model counts, and what each thing costs.

use std::ops::{Add, Index, IndexMut, Mul};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// These six are the cycles for which each is the busiest part of the core.
    Arithmetic,
    Division,
    Load,
    Store,
    Issue,
    Latency,
    Instruction,
    /// Moving one cell into or out of a vector, or converting one.
    Shuffle,
    /// An instruction of a `simd` loop round unrolled copies, whose addresses crowd the registers.
    Jammed,
    /// Lines that the first, second and third level lack.
    Miss1,
    Miss2,
    Miss3,
    /// Runs of such lines. The prefetcher has to find each.
    Run1,
    Run2,
    Run3,
    LoopEntry,
    /// A test of the data in unrolled scalar code, where it is predicted worse than in its loop.
    Branch,
    /// A load and a store of a stage's copying.
    Move,
    Allocation,
    /// A parallel region with one thread, and with several.
    LoneRegion,
    Fork,
}

pub const MISSES: [Event; 3] = [Event::Miss1, Event::Miss2, Event::Miss3];
pub const RUNS: [Event; 3] = [Event::Run1, Event::Run2, Event::Run3];

/// The core's time and the memory's overlap. Nothing hides the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Core,
    Memory,
    /// Time in the memory that nothing hides.
    Stall,
    Exposed,
}

/// The name and the cycles of each event, in their order. `benches/run cost` fits all but the last three, which are
/// on the safe side of what idle machines show.
const PRICES: [(&str, Unit, f64); 21] = [
    ("arithmetic", Unit::Core, 1.1),
    ("division", Unit::Core, 0.92),
    ("load", Unit::Core, 0.95),
    ("store", Unit::Core, 0.8),
    ("issue", Unit::Core, 1.4),
    ("latency", Unit::Core, 0.83),
    ("instruction", Unit::Core, 0.042),
    ("shuffle", Unit::Core, 0.44),
    ("jammed", Unit::Core, 0.25),
    ("miss1", Unit::Memory, 1.7),
    ("miss2", Unit::Memory, 2.1),
    ("miss3", Unit::Memory, 4.8),
    ("run1", Unit::Stall, 1.2),
    ("run2", Unit::Stall, 4.8),
    ("run3", Unit::Stall, 20.0),
    ("loop_entry", Unit::Exposed, 11.0),
    ("branch", Unit::Exposed, 8.0),
    ("move", Unit::Exposed, 0.96),
    ("allocation", Unit::Exposed, 200.0),
    ("lone_region", Unit::Exposed, 2000.0),
    ("fork", Unit::Exposed, FORK_CYCLES),
];

pub const FORK_CYCLES: f64 = 20_000.0;

/// How often each event happens in one run of some code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts([f64; PRICES.len()]);

impl Counts {
    pub fn cycles(&self) -> f64 {
        self.cycles_in(Unit::Core).hypot(self.cycles_in(Unit::Memory))
            + self.cycles_in(Unit::Stall)
            + self.cycles_in(Unit::Exposed)
    }

    pub fn cycles_in(&self, unit: Unit) -> f64 {
        self.0.iter().zip(&PRICES).filter(|(_, price)| price.1 == unit).map(|(count, price)| count * price.2).sum()
    }

    /// Each event's name, its count, and the cycles of one.
    pub fn listed(&self) -> impl Iterator<Item = (&'static str, f64, f64)> {
        self.0.into_iter().zip(PRICES).map(|(count, (name, _, cycles))| (name, count, cycles))
    }

    /// With the memory's events repeated `in_memory` times, and the others `otherwise` times.
    pub(super) fn repeated(self, in_memory: f64, otherwise: f64) -> Self {
        Self(std::array::from_fn(|at| {
            self.0[at] * if matches!(PRICES[at].1, Unit::Memory | Unit::Stall) { in_memory } else { otherwise }
        }))
    }
}

impl Index<Event> for Counts {
    type Output = f64;

    fn index(&self, event: Event) -> &f64 {
        &self.0[event as usize]
    }
}

impl IndexMut<Event> for Counts {
    fn index_mut(&mut self, event: Event) -> &mut f64 {
        &mut self.0[event as usize]
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl Mul<f64> for Counts {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.repeated(factor, factor)
    }
}
