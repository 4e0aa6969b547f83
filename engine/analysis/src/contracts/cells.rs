//! Sets of cells, as the checker compares them.

use crate::{Base, Condition, Location, Meaning, Poly, Selector};
use optitrust_ast::{Name, Storage, Var};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hop {
    /// To a cell of an array. Each has an offset.
    Cell,
    /// With whether it may overlap its neighbours, as in a union.
    Field(Name, bool),
    /// Through the pointer that the cell holds, to another block.
    Load,
}

/// The cells that a way from `root` reaches, and all their parts, for all the values that `context` allows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cells {
    pub root: Base,
    pub hops: Vec<Hop>,
    pub offsets: Vec<Poly>,
    pub context: Condition,
}

impl Cells {
    pub fn new(location: &Location, context: Condition) -> Self {
        let mut cells = match &location.base {
            Base::Pointer { value, .. } if let Meaning::Load(holder) = value.meaning() => {
                let mut cells = Self::new(holder, context);
                cells.hops.push(Hop::Load);
                cells
            }
            root => Self { root: root.clone(), hops: vec![], offsets: vec![], context },
        };
        for selector in &location.path {
            match selector {
                Selector::Cell { offset, .. } => {
                    cells.hops.push(Hop::Cell);
                    cells.offsets.push(offset.clone());
                }
                Selector::Field { name, shares } => cells.hops.push(Hop::Field(name.clone(), *shares)),
            }
        }
        cells
    }

    /// Whether the cells are in the root's own block.
    pub fn is_direct(&self) -> bool {
        !self.hops.contains(&Hop::Load)
    }

    /// The whole blocks that the cells are in.
    pub fn blocks(&self) -> Self {
        self.up_to(self.hops.iter().rposition(|hop| *hop == Hop::Load).map_or(0, |last| last + 1))
    }

    /// What the first `count` hops reach.
    pub fn up_to(&self, count: usize) -> Self {
        let hops = self.hops[..count.min(self.hops.len())].to_vec();
        let offsets = self.offsets[..hops.iter().filter(|hop| **hop == Hop::Cell).count()].to_vec();
        Self { hops, offsets, ..self.clone() }
    }

    pub fn when(&self, condition: &Condition) -> Self {
        Self { context: self.context.clone() & condition, ..self.clone() }
    }

    /// Whether `part` lies within these cells wherever their offsets are equal.
    pub fn may_hold(&self, part: &Self) -> bool {
        self.root == part.root && part.hops.strip_prefix(&self.hops[..]).is_some_and(|rest| !rest.contains(&Hop::Load))
    }

    /// The union that holds each of the two, if they are in different members of one.
    pub fn unions_around(&self, other: &Self) -> Option<(Self, Self)> {
        let fork = self.hops.iter().zip(&other.hops).position(|(a, b)| a != b)?;
        let is_member =
            |cells: &Self| matches!(cells.hops[fork], Hop::Field(_, true)) && !cells.hops[fork..].contains(&Hop::Load);
        (self.root == other.root && is_member(self) && is_member(other)).then(|| (self.up_to(fork), other.up_to(fork)))
    }

    pub fn may_meet(&self, other: &Self) -> bool {
        self.may_hold(other) || other.may_hold(self)
    }
}

/// A block as a function's contract can name it: by the way from a parameter or a global, whatever the subscripts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    var: Var,
    is_pointee: bool,
    hops: Vec<Hop>,
}

impl Owner {
    pub fn of(base: &Base) -> Option<Self> {
        let Cells { root, hops, .. } = Cells::new(&Location::whole(base.clone()), Condition::TRUE);
        match root {
            Base::Object { var, .. } => Some(Self { var, is_pointee: false, hops }),
            Base::Pointer { origin: Some(var), .. } if var.storage() == Storage::Param => {
                Some(Self { var, is_pointee: true, hops })
            }
            _ => None,
        }
    }
}
