//! The pragmas that say how a statement runs, read once.
//!
//! A directive binds a fresh variable for each private copy, and the statement that it governs uses that one. So code
//! that crosses the directive is out of scope, or hidden, as it would be at any other declaration.

mod parse;

use crate::{BinOp, Name, NodeId, Term, Var};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Parallel,
    /// `for` or `loop`: the team shares out the iterations.
    For,
    Simd,
    /// `single`, `sections`, `scope` and the like, which all the threads of a team must meet.
    ByTeam,
    /// `task` or `taskloop`: the code may run later, on any thread.
    Task,
    /// `target`, `teams` or OpenACC: the code may run on another device.
    Device,
    Atomic(Atomic),
    /// `critical`, `masked`, `ordered` and any other word of OpenMP.
    Other,
    /// `GCC ivdep` and its kin, which may promise that the iterations are independent.
    Independent,
    /// `GCC unroll` and its kin, which hold for any loop.
    Hint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Update,
    Read,
    Write,
    Capture,
    Compare,
}

/// A clause with its macros expanded. One with no parentheses has no arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub name: Name,
    pub arguments: Name,
}

/// What becomes of a private copy when the statement ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Dropped,
    /// `lastprivate`.
    Last,
    /// `linear`: the copy also changes from one iteration to the next.
    Linear,
    /// `reduction`, with its operator if that is one of C's.
    Reduced(Option<BinOp>),
}

/// The variable that each thread or lane has in place of `original`.
#[derive(Clone, Debug, PartialEq)]
pub struct PrivateCopy {
    pub original: Var,
    pub own: Var,
    /// `firstprivate` and `linear`.
    pub starts_as_original: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Directive {
    /// The same in all the copies that steps make of one pragma.
    pub id: NodeId,
    /// As it is written, without `#pragma`.
    pub text: Name,
    pub constructs: Vec<Construct>,
    pub clauses: Vec<Clause>,
    pub copies: Vec<PrivateCopy>,
    /// The variables that clauses such as `shared` only name.
    pub listed: Vec<Var>,
    /// The variables from which clauses such as `num_threads` are computed.
    pub reads: Vec<Var>,
    /// The variables of any other clause, such as `map` or `copyprivate`, which may do anything to them.
    pub exposed: Vec<Var>,
}

impl Directive {
    pub fn has(&self, construct: Construct) -> bool {
        self.constructs.contains(&construct)
    }

    /// The arguments of the first clause of this name.
    pub fn clause(&self, name: &str) -> Option<&str> {
        self.clauses.iter().find(|clause| &*clause.name == name).map(|clause| &*clause.arguments)
    }

    pub fn is_hint(&self) -> bool {
        self.has(Construct::Hint)
    }

    /// Whether it is OpenMP's or OpenACC's, and not a word to the compiler about one loop.
    pub fn is_about_threads(&self) -> bool {
        !self.is_hint() && !self.has(Construct::Independent)
    }

    pub fn starts_threads(&self) -> bool {
        self.has(Construct::Parallel) || self.is_deferred()
    }

    /// Whether the code may run at another time or place.
    pub fn is_deferred(&self) -> bool {
        self.has(Construct::Task) || self.has(Construct::Device)
    }

    /// Sharing out a loop changes no result. Anything else orders threads, or depends on which one runs.
    pub fn synchronises(&self) -> bool {
        use Construct::*;
        self.is_about_threads() && !matches!(self.constructs[..], [Parallel, For] | [Parallel, For, Simd] | [Simd])
    }

    /// Whether all the threads of a team that exists already must meet it.
    pub fn binds_to_team(&self) -> bool {
        !self.has(Construct::Parallel) && (self.has(Construct::For) || self.has(Construct::ByTeam))
    }

    /// Whether a variable that no clause lists is an error, or gets a copy.
    pub fn is_closed(&self) -> bool {
        self.is_deferred() || self.clause("default").is_some_and(|kind| kind != "shared")
    }

    pub fn atomic(&self) -> Option<Atomic> {
        self.constructs
            .iter()
            .find_map(|construct| if let Construct::Atomic(kind) = construct { Some(*kind) } else { None })
    }

    /// Whether an atomic access also orders other accesses.
    pub fn is_fence(&self) -> bool {
        ["seq_cst", "acq_rel", "release", "acquire"].iter().any(|order| self.clause(order).is_some())
    }

    /// How many nested loops it governs: 0 if it is not about a loop, and any number if a clause is beyond the tool.
    pub fn depth(&self) -> usize {
        let count = |name| Some(self.clause(name).filter(|count| !count.is_empty())?.parse().unwrap_or(usize::MAX));
        let is_about_loop =
            [Construct::For, Construct::Simd, Construct::Independent, Construct::Hint].iter().any(|it| self.has(*it));
        ["collapse", "ordered", "tile", "sizes"].into_iter().filter_map(count).max().unwrap_or(is_about_loop.into())
    }

    /// The variables from outside that its text names.
    pub fn names(&self) -> impl Iterator<Item = &Var> {
        let originals = self.copies.iter().map(|copy| &copy.original);
        originals.chain(&self.listed).chain(&self.reads).chain(&self.exposed)
    }

    pub(crate) fn vars_mut(&mut self) -> impl Iterator<Item = &mut Var> {
        let copies = self.copies.iter_mut().flat_map(|copy| [&mut copy.original, &mut copy.own]);
        copies.chain(&mut self.listed).chain(&mut self.reads).chain(&mut self.exposed)
    }
}

impl fmt::Display for Directive {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#pragma {}", self.text)
    }
}

impl Term {
    /// The directives that govern this very statement, outermost first.
    pub fn directives(&self) -> &[Directive] {
        &self.notes().directives
    }

    pub fn with_directives(&self, directives: Vec<Directive>) -> Term {
        self.with_notes(|notes| notes.directives = directives)
    }

    /// The private copies that this very statement has.
    pub fn copies(&self) -> impl DoubleEndedIterator<Item = &PrivateCopy> {
        self.directives().iter().flat_map(|directive| &directive.copies)
    }

    /// The statement as one thread runs it without its directives, on the originals of its copies.
    pub fn sequential(&self) -> Term {
        let bare = self.with_directives(vec![]);
        self.copies().rev().fold(bare, |term, copy| term.rename(&copy.own, &copy.original))
    }

    /// [`Self::rename`], in the code and not in this statement's own directives.
    pub fn renamed_inside(&self, old: &Var, new: &Var) -> Term {
        self.with_directives(vec![]).rename(old, new).with_directives(self.directives().to_vec())
    }

    /// The variable outside this statement that gets the last value of `var`: its original, under `lastprivate`.
    pub fn receiver_of<'a>(&'a self, var: &'a Var) -> &'a Var {
        let is_last = |copy: &&PrivateCopy| copy.own == *var && copy.outcome == Outcome::Last;
        self.copies().find(is_last).map_or(var, |copy| &copy.original)
    }

    /// The statements that replace this one, as one statement under its directives if it has any.
    pub fn governing(&self, new: Vec<Term>) -> Vec<Term> {
        let directives = self.directives();
        if directives.is_empty() || matches!(&new[..], [only] if only.directives() == directives) {
            return new;
        }
        let bare = new.iter().map(|statement| statement.with_directives(vec![]));
        vec![Term::seq(bare.collect()).with_directives(directives.to_vec())]
    }

    /// Whether this very statement starts threads, by a directive or because a step asked for it.
    pub fn starts_threads(&self) -> bool {
        self.as_loop().is_some_and(|header| header.mode.parallel.is_some())
            || self.directives().iter().any(Directive::starts_threads)
    }

    /// Whether this very loop runs in the lanes of vectors, by a directive or because a step asked for it.
    pub fn has_lanes(&self) -> bool {
        self.as_loop().is_some_and(|header| header.mode.simd)
            || self.directives().iter().any(|directive| directive.has(Construct::Simd))
    }

    /// Whether several threads or lanes may be in this very statement at once.
    pub fn is_concurrent(&self) -> bool {
        self.starts_threads() || self.has_lanes() || self.directives().iter().any(|directive| !directive.is_hint())
    }

    /// How many nested loops, from this one, must stay a perfect nest.
    pub fn collapsed_depth(&self) -> usize {
        let asked = self.as_loop().and_then(|header| header.mode.parallel.as_ref()).map(|parallel| parallel.collapse);
        self.directives().iter().map(Directive::depth).chain(asked).fold(1, usize::max)
    }
}
