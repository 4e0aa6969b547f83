//! Contracts: the clauses that users write, and the check of a function against them.
//!
//! [`Contract::read`] turns clauses into terms. [`check`] runs the function symbolically, keeping a journal of what it
//! does, and then asks of each entry whether the cells that it touches are allowed, initialised and alive.

mod annotations;
mod cells;
mod check;
mod history;
mod inclusion;
mod infer;
pub(crate) mod journal;
mod lifetimes;
mod loops;
mod products;
mod read;
mod syntax;

pub use annotations::{
    assumed_text, is_annotation, is_annotation_name, is_ghost, is_ghost_function, with_renamed_clauses,
    without_annotations,
};
pub(crate) use cells::{Cells, Owner};
pub use check::check;
pub(crate) use inclusion::is_among;
pub use infer::{Clause, Inference};
pub(crate) use products::as_polynomial;
pub use read::ParseExpression;
pub use syntax::{Formula, MAX_NESTING, SyntaxError, parse_facts, parse_formulas};

use optitrust_ast::{NodeId, Span, Term, Type, Var};
use std::collections::{BTreeMap, HashMap};

/// The small C functions that the last pass writes. The checker knows what each one does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Any,
    Pays,
    HasVectors,
    Apart,
    RowsApart,
    Allocate,
    Slice,
    Prefetch,
    ThreadCount,
    ThreadNumber,
}

/// What the checker alone needs to know of the file.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    /// The lane and the number of lanes of a vector type.
    pub lanes: &'a dyn Fn(&Type) -> Option<(Type, i128)>,
    /// Which helper a function is defined as.
    pub helper: &'a dyn Fn(&Var) -> Option<Helper>,
    /// The run also takes the paths on which an allocation has failed.
    pub allocations_fail: bool,
}

/// What a clause says about its resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Reads,
    Modifies,
    Writes,
    Consumes,
    Produces,
}

/// `for index in start..stop`.
#[derive(Clone, Debug)]
pub struct Group {
    pub index: Var,
    pub start: Term,
    pub stop: Term,
    /// Positive.
    pub step: i128,
}

/// A row-major matrix at `pointer`, for each value of the groups' indices. With no lengths it is one cell.
#[derive(Clone, Debug)]
pub struct Resource {
    pub right: Right,
    /// All the iterations of a loop have it.
    pub is_shared: bool,
    pub is_uninitialised: bool,
    pub groups: Vec<Group>,
    pub pointer: Term,
    pub lengths: Vec<Term>,
    pub span: Span,
}

impl Resource {
    pub fn is_writable(&self) -> bool {
        self.right != Right::Reads
    }

    /// Whether its cells have values when the code gets it.
    pub fn starts_initialised(&self) -> bool {
        !self.is_uninitialised && !matches!(self.right, Right::Writes | Right::Produces)
    }

    /// Whether the code must give a value to each of its cells that has none.
    pub fn is_promised(&self) -> bool {
        self.right == Right::Writes || self.right == Right::Produces && !self.is_uninitialised
    }
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub test: Term,
    pub span: Span,
}

/// The clauses of a function or of a loop.
#[derive(Clone, Debug, Default)]
pub struct Clauses {
    pub resources: Vec<Resource>,
    pub requires: Vec<Fact>,
    pub ensures: Vec<Fact>,
    /// `__pure()` in a function, `__strict()` in a loop.
    pub is_closed: bool,
    pub is_admitted: bool,
}

impl Clauses {
    pub fn is_empty(&self) -> bool {
        !self.lists_resources() && self.requires.is_empty() && self.ensures.is_empty() && !self.is_admitted
    }

    /// Whether a function may touch only the resources listed. Facts alone say nothing of memory.
    pub fn lists_resources(&self) -> bool {
        self.is_closed || !self.resources.is_empty()
    }
}

/// All the clauses in one function.
#[derive(Clone, Debug)]
pub struct Contract {
    pub params: Vec<Var>,
    /// `_Res`.
    pub result: Var,
    pub clauses: Clauses,
    pub loops: HashMap<NodeId, Clauses>,
    /// The facts of each `assume` ghost, which the checker takes on trust from there on.
    pub assumed: BTreeMap<NodeId, Vec<Fact>>,
    /// The `assume` ghosts that say something other than C tests, each with the reason.
    pub unread: Vec<(Span, String)>,
}
