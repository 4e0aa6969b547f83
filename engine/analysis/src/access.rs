//! Locations, and the accesses that code makes to them.

use crate::{Condition, Level, Poly, Symbol};
use optitrust_ast::{BinOp, Name, Term, Type, Var};
use std::{collections::BTreeSet, fmt, sync::Arc};

/// What a location is a part of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    /// A variable. One declared inside `depth` of the region's loops is another object in each of their iterations.
    Object { var: Var, depth: usize },
    /// The memory around a pointer's value. `origin` is the variable that holds no pointer into other memory.
    Pointer { value: Symbol, origin: Option<Var> },
    /// Input, output and the order of `volatile` accesses.
    World,
    /// The world, and all memory that unknown code can reach.
    Everything,
}

impl Base {
    /// The variable that the base is known by.
    pub fn var(&self) -> Option<&Var> {
        match self {
            Self::Object { var, .. } | Self::Pointer { origin: Some(var), .. } => Some(var),
            Self::Pointer { value, .. } => match value.meaning() {
                crate::Meaning::Var(var) => Some(var),
                _ => None,
            },
            _ => None,
        }
    }

    /// How many of the region's loops fix the base.
    pub fn depth(&self) -> usize {
        match self {
            Self::Object { depth, .. } => *depth,
            Self::Pointer { value, .. } => value.depth(),
            _ => 0,
        }
    }

    /// C for the address of the base: a pointer, or an array.
    pub fn address(&self) -> Option<Term> {
        match self {
            Self::Object { var, .. } if var.ty().is_array() => Some(Term::var(var)),
            Self::Object { var, .. } => Some(Term::var(var).address()),
            Self::Pointer { value, .. } => value.term(&Type::long()),
            _ => None,
        }
    }
}

/// One step from a base towards a cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    /// A cell of an array of any rank. `offset` counts cells that are not arrays themselves.
    /// `subscripts` has one entry for each declared dimension, if the cell was reached through those.
    Cell { offset: Poly, subscripts: Option<Vec<Poly>> },
    /// `shares` marks a member of a union or a bit-field, which may overlap its neighbours.
    Field { name: Name, shares: bool },
}

/// A cell, or all the cells whose paths start with this one. The path of a pointer's base starts with a `Cell`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub base: Base,
    pub path: Vec<Selector>,
}

impl Location {
    /// Whether a subscript depends on a variable that has this name in the source.
    pub fn moves_with(&self, name: &str) -> bool {
        let is_named = |symbol: &Symbol| matches!(symbol.meaning(), crate::Meaning::Index(var) | crate::Meaning::Var(var) if &**var.source_name() == name);
        Symbol::sources(self.symbols()).iter().any(is_named)
    }

    pub fn whole(base: Base) -> Self {
        Self { base, path: vec![] }
    }

    /// The offset from the base in cells, where the location is within one cell of a pointer's or an array's.
    pub fn offset(&self) -> Option<&Poly> {
        if let Some(Selector::Cell { offset, .. }) = self.path.first() { Some(offset) } else { None }
    }

    pub fn symbols(&self) -> BTreeSet<Symbol> {
        let mut symbols = BTreeSet::new();
        if let Base::Pointer { value, .. } = &self.base {
            symbols.insert(value.clone());
        }
        for selector in &self.path {
            if let Selector::Cell { offset, subscripts } = selector {
                symbols.extend(subscripts.iter().flatten().chain([offset]).flat_map(Poly::symbols));
            }
        }
        symbols
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Read,
    Write,
    /// Read, then written.
    Update,
    /// Updated by an operation that is associative and commutative over the reals, and the result is not used.
    Accumulate(BinOp),
}

impl Mode {
    pub fn writes(self) -> bool {
        self != Self::Read
    }

    pub fn reads(self) -> bool {
        self != Self::Write
    }
}

/// A read or write, with all the iterations in which it may happen.
///
/// Reads of a scalar variable that the region never assigns, and of a loop's own index, are not listed.
#[derive(Clone, Debug)]
pub struct Access {
    pub location: Location,
    pub mode: Mode,
    /// The type of the value; `void` if any.
    pub ty: Type,
    /// The place; or the call, opaque term or loop header that makes the access. It is a part of the region.
    pub term: Term,
    /// The innermost statement of the region that holds `term`.
    pub statement: Term,
    /// The region's loops around the access, outermost first, and then those of a called function.
    pub loops: Vec<Arc<Level>>,
    /// Holds whenever the access happens. It defines its symbols and those of the location.
    pub domain: Condition,
    /// The access happens at every point of the domain, and to exactly the location.
    pub is_certain: bool,
}

impl Access {
    /// What to call the resource in a message.
    pub fn name(&self) -> String {
        match (&self.location.base, self.term.root_var().or(self.location.base.var())) {
            (Base::World | Base::Everything, _) | (_, None) => self.cause(),
            (_, Some(var)) if var.storage() == optitrust_ast::Storage::ThreadLocal => {
                format!("the thread-local `{var}`")
            }
            (_, Some(var)) => format!("`{}`", var.source_name()),
        }
    }

    fn cause(&self) -> String {
        match (self.term.kind(), self.term.root_var()) {
            _ if let Some(directive) = self.term.directives().first() => format!("the effects of `{directive}`"),
            (optitrust_ast::Kind::Call(callee, _), _) => match callee.root_var() {
                Some(function) => format!("the effects of `{function}`"),
                None => "the effects of a call".into(),
            },
            (optitrust_ast::Kind::Opaque(opaque), _) => format!("the effects of {}", opaque.what),
            (_, Some(var)) => format!("the volatile or atomic accesses to `{var}`"),
            _ => "memory that the tool cannot follow".into(),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.base, self.base.var()) {
            (_, Some(var)) => write!(f, "{var}"),
            (Base::Pointer { value, .. }, _) => write!(f, "{value}"),
            (Base::World, _) => write!(f, "the outside world"),
            _ => write!(f, "anything that unknown code can reach"),
        }?;
        self.path.iter().try_for_each(|selector| match selector {
            Selector::Cell { subscripts: Some(subscripts), .. } => {
                subscripts.iter().try_for_each(|at| write!(f, "[{at}]"))
            }
            Selector::Cell { offset, .. } => write!(f, "[{offset}]"),
            Selector::Field { name, .. } => write!(f, ".{name}"),
        })
    }
}

impl Selector {
    pub(crate) fn first_cell() -> Self {
        Self::Cell { offset: 0.into(), subscripts: Some(vec![0.into()]) }
    }

    /// Whether the two select parts that are apart in every iteration.
    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field { name: a, shares: false }, Self::Field { name: b, .. }) => a != b,
            _ => false,
        }
    }
}
