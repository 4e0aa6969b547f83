//! What a function does, in the order of its code, as the checker needs to know it.

use super::{Resource, cells::Cells};
use crate::{Base, Condition, Level, Poly};
use optitrust_ast::{Span, Term, Type};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Read,
    Write,
    Update,
    /// Needs the right to write, or only to read, but no value, and gives none.
    Borrow {
        writes: bool,
    },
    /// Passed to a function that may read and write it.
    Lend,
    Free,
}

impl Action {
    pub fn needs_writing(self) -> bool {
        !matches!(self, Self::Read | Self::Borrow { writes: false })
    }

    pub fn needs_values(self) -> bool {
        matches!(self, Self::Read | Self::Update | Self::Lend)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write | Self::Update => "write",
            Self::Borrow { .. } => "claim",
            Self::Lend => "lend",
            Self::Free => "free",
        }
    }
}

/// A resource with the values that its variables have at one point.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub resource: Resource,
    pub cells: Cells,
    /// The values of the groups' indices, which the lengths of the matrix do not restrict.
    pub members: Condition,
    /// How far the pointer is into its block.
    pub start: Option<Poly>,
}

impl Claim {
    /// The blocks that the resource is in, also where it has no cells.
    pub fn blocks(&self) -> Cells {
        Cells { context: self.members.clone(), ..self.cells.blocks() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Goal {
    /// A subscript stays within its declared dimension.
    Subscript,
    /// What is freed is the start of its block.
    StartOfBlock,
    Requires(Span),
    Ensures(Span),
    /// It needs no proof, but must not surely fail.
    Assumed(Span),
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// `clause` is the resource that stands for the access, if one does.
    Touch {
        cells: Cells,
        action: Action,
        ty: Type,
        clause: Option<Span>,
    },
    /// A variable or an allocation of [`Journal::blocks`] starts to exist.
    Create(Base),
    /// A pointer into the block goes where the checker does not follow it.
    Escape(Base),
    /// Code whose effects are not known.
    Unknown,
    Output,
    /// The program ends.
    Halt,
    Prove(Goal, Condition),
    /// The function, or an iteration of the innermost loop, starts with these resources.
    Enter(Vec<Claim>),
    Call(Vec<Claim>),
    /// The function returns, with what it produces and the block that its result points into.
    Exit(Vec<Claim>, Option<Base>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub event: Event,
    pub term: Term,
    /// The call in the checked function that led to `term`.
    pub call: Option<Term>,
    /// Holds when control gets here. It is exact but for jumps out of loops.
    pub context: Arc<Condition>,
    pub loops: Arc<Vec<Arc<Level>>>,
    /// No `return` in a called function's loop may have skipped it.
    pub is_sure: bool,
}

/// A variable or an allocation of the function's own.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// Its cells, once their type and number are known.
    pub extent: Option<Cells>,
    pub is_initialised: bool,
    pub is_allocated: bool,
    /// The size of an allocation, and the type that its cells were given.
    pub bytes: Option<Poly>,
    pub cell: Option<Type>,
}

#[derive(Default)]
pub(crate) struct Journal {
    pub entries: Vec<Entry>,
    pub blocks: BTreeMap<Base, Block>,
    /// What the parameters point into on entry.
    pub arguments: BTreeSet<Base>,
    /// The parts of contexts that called functions ensure. They hold wherever they are reached, and choose no path.
    pub facts: BTreeSet<Condition>,
    /// The parts that the code tests. One that is also a fact elsewhere does choose a path.
    pub tests: BTreeSet<Condition>,
    /// Some test of an allocation was taken to succeed.
    pub skips_failures: bool,
}
