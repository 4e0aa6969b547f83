//! The dependences that a loop carries, with their distances, for people to read.

use crate::{Access, Base, Condition, Pair, Proof, Region};
use optitrust_ast::Term;
use std::fmt;

/// A longer distance is told by its direction alone.
const MAX_DISTANCE: i128 = 64;
/// The most dependences listed for one loop.
const MAX_LISTED: usize = 32;

/// How much later in a loop the second access is, in values of the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Exactly(i128),
    Later,
    Earlier,
    Any,
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exactly(distance) => write!(f, "{distance}"),
            Self::Later => write!(f, "+"),
            Self::Earlier => write!(f, "-"),
            Self::Any => write!(f, "*"),
        }
    }
}

/// `second` may touch, in a later iteration, a cell that `first` touched.
pub struct Carried<'a> {
    pub first: &'a Access,
    pub second: &'a Access,
    /// For the loop itself, and for those inside it that hold both accesses.
    pub distances: Vec<Distance>,
    /// Both accumulate in the same way.
    pub is_reduction: bool,
}

impl Carried<'_> {
    pub fn kind(&self) -> &'static str {
        let is_effect = |access: &Access| matches!(access.location.base, Base::World | Base::Everything);
        match (self.first.mode.writes(), self.second.mode.reads()) {
            _ if is_effect(self.first) || is_effect(self.second) => "effects",
            _ if self.first.location.base != self.second.location.base => "possible overlap",
            _ if self.is_reduction => "reduction",
            (true, true) => "read after write",
            (true, false) => "write after write",
            (false, _) => "write after read",
        }
    }
}

impl Region {
    /// The dependences between iterations of `term`, which is the region's one loop.
    pub fn carried_by(&self, term: &Term) -> Vec<Carried<'_>> {
        let accesses = Vec::from_iter(self.accesses_in(term).iter().filter(|access| !access.loops.is_empty()));
        let mut found: Vec<Carried> = vec![];
        for (&first, &second) in accesses.iter().flat_map(|first| accesses.iter().map(move |second| (first, second))) {
            let happens = |when: &dyn Fn(&Pair) -> Condition| {
                let mut proof = Proof::detached();
                let verdict =
                    self.forbid([first], [second], 0, &|pair| pair.distance(0).above(0) & when(pair), &mut proof);
                verdict.is_err() || !proof.reordered().is_empty()
            };
            let is_reduction = matches!(first.mode, crate::Mode::Accumulate(_)) && first.mode == second.mode;
            let is_alike =
                |a: &Access, b: &Access| a.statement.is(&b.statement) && (&a.location, a.mode) == (&b.location, b.mode);
            if found.len() < MAX_LISTED
                && !found.iter().any(|known| is_alike(known.first, first) && is_alike(known.second, second))
                && happens(&|_| Condition::TRUE)
            {
                let levels = 0..Pair { first, second, shared: 0 }.common_loops();
                let distances =
                    levels.map(|level| distance(&|test| happens(&|pair| test(pair.distance(level))))).collect();
                found.push(Carried { first, second, distances, is_reduction });
            }
        }
        found
    }
}

type Test<'a> = &'a dyn Fn(crate::Affine) -> Condition;

/// `happens` says whether the dependence can have a distance that passes a test.
fn distance(happens: &dyn Fn(Test) -> bool) -> Distance {
    let (direction, sign) = match (happens(&|d| d.above(0)), happens(&|d| d.equals(0)), happens(&|d| d.below(0))) {
        (false, _, false) => return Distance::Exactly(0),
        (true, false, false) => (Distance::Later, 1),
        (false, false, true) => (Distance::Earlier, -1),
        _ => return Distance::Any,
    };
    let lengths = Vec::from_iter(1..=MAX_DISTANCE);
    let longest = lengths.get(lengths.partition_point(|length| happens(&|d| (d * sign).above(*length))));
    let only = longest.filter(|length| !happens(&|d| (d * sign).below(**length)));
    only.map_or(direction, |length| Distance::Exactly(length * sign))
}
