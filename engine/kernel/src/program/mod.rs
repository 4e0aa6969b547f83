//! A translation unit between two steps, and ways to look into it.

mod analysis;
mod calls;
mod choices;
mod edit;
mod names;
mod settings;

pub use analysis::Assumed;
pub(crate) use analysis::Place;
pub use analysis::{Change, within_allowance};
pub use choices::Choice;

use crate::Contracts;
use optitrust_ast::{Diagnostic, Kind, NodeId, Path, Result, Term};
use optitrust_c::Unit;
use optitrust_rules::arith::RuleSet;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// `--fp relaxed`: real-number algebra is allowed.
    pub relaxed: bool,
    pub assume_no_alias: bool,
    /// The width of vector types in the output; 0 leaves vectorising to `#pragma omp simd`.
    pub vector_bytes: usize,
    /// The shipped arithmetic rules, and those of `--rules`.
    pub rules: RuleSet,
}

impl Default for Options {
    fn default() -> Self {
        Self { relaxed: false, assume_no_alias: false, vector_bytes: 16, rules: RuleSet::default() }
    }
}

/// Cheap to clone: terms are shared. Anyone may edit a copy, but a session takes a new one only from an [`crate::Edit`].
#[derive(Clone)]
pub struct Program {
    pub(crate) unit: Arc<Unit>,
    pub(crate) root: Term,
    /// The clauses, which `root` does not hold.
    pub(crate) contracts: Arc<Contracts>,
    pub(crate) options: Options,
    pub(crate) assumptions: Arc<Vec<Assumed>>,
    /// Found when first needed. Proved steps add no write of a global, so only those that call another function reset it.
    pub(crate) settings: Arc<settings::Settings>,
    pub(crate) history: Option<Arc<Change>>,
    /// The arrays of `Matrix.delocalize`, in which different choices give different cells. Each has the subscripts that
    /// the code gave the original, which are within its length.
    pub(crate) delocalized: Arc<std::collections::BTreeMap<optitrust_ast::Var, Vec<NodeId>>>,
}

/// A place between statements. It stays valid while the block is edited, as long as its term exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Before the statement that is, or holds, this term.
    Before(NodeId),
    After(NodeId),
    /// At the start of this block, or of the body of this loop or function.
    First(NodeId),
    Last(NodeId),
}

impl Position {
    pub fn anchor(self) -> NodeId {
        let (Self::Before(id) | Self::After(id) | Self::First(id) | Self::Last(id)) = self;
        id
    }
}

/// The block of a loop or function, or the term itself if it is a block.
pub fn body_of(term: &Term) -> Option<&Term> {
    match term.kind() {
        Kind::Seq(_) => Some(term),
        Kind::For(header) => Some(&header.body),
        Kind::Repeat(repeat) => Some(&repeat.body),
        Kind::Function(function) => Some(&function.body),
        _ => None,
    }
}

impl Program {
    pub fn new(unit: Arc<Unit>, options: Options) -> Self {
        let contracts = Arc::new(Contracts::new(unit.clone()));
        Self {
            root: contracts.plain_source().clone(),
            contracts,
            unit,
            options,
            assumptions: Arc::default(),
            settings: Arc::default(),
            history: None,
            delocalized: Arc::default(),
        }
    }

    pub fn unit(&self) -> &Arc<Unit> {
        &self.unit
    }

    /// The `Seq` of the file's top-level items.
    pub fn root(&self) -> &Term {
        &self.root
    }

    pub fn contracts(&self) -> &Arc<Contracts> {
        &self.contracts
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn with_options(&self, options: Options) -> Self {
        Self { options, ..self.clone() }
    }

    /// What the steps so far rest on, for the last pass to test.
    pub fn assumptions(&self) -> &[Assumed] {
        &self.assumptions
    }

    /// The program with other code, such as an earlier version of it.
    pub fn with_root(&self, root: Term) -> Self {
        Self { root, ..self.clone() }
    }

    /// The program as if one step, which rests on `assumptions` alone, had made `root`.
    pub fn in_isolation(&self, root: Term, assumptions: Arc<Vec<Assumed>>) -> Self {
        Self { root, assumptions, history: None, ..self.clone() }
    }

    /// The arrays of `Matrix.delocalize`, each with the subscripts that the code gave the original.
    pub fn delocalized(&self) -> &std::collections::BTreeMap<optitrust_ast::Var, Vec<NodeId>> {
        &self.delocalized
    }

    /// The root before any step.
    pub fn source(&self) -> &Term {
        self.contracts.plain_source()
    }

    pub fn contains(&self, id: NodeId) -> bool {
        self.root.path_to(id).is_some()
    }

    pub fn path(&self, id: NodeId) -> Result<Path> {
        self.root.path_to(id).ok_or_else(|| {
            Diagnostic::refused("the targeted term no longer exists: an earlier step replaced or removed it")
                .help("target the code again after that step")
        })
    }

    /// The term that has this identity now.
    pub fn term(&self, id: NodeId) -> Result<Term> {
        Ok(self.root.at(&self.path(id)?).clone())
    }

    /// The terms around `id`, from the root to its parent.
    pub fn ancestors(&self, id: NodeId) -> Result<Vec<Term>> {
        let mut terms = self.root.along(&self.path(id)?);
        terms.pop();
        Ok(terms.into_iter().cloned().collect())
    }

    pub fn parent(&self, id: NodeId) -> Result<Term> {
        self.ancestors(id)?.pop().ok_or_else(|| Diagnostic::unusable("the target is the whole file"))
    }

    /// The `For` terms around `id`, outermost first.
    pub fn loops_around(&self, id: NodeId) -> Result<Vec<Term>> {
        Ok(self.ancestors(id)?.into_iter().filter(|term| term.as_loop().is_some()).collect())
    }

    /// The function definition that is, or holds, `id`.
    pub fn function_around(&self, id: NodeId) -> Result<Term> {
        let terms = self.root.along(&self.path(id)?);
        let function = terms.iter().find(|term| term.as_function().is_some()).map(|&term| term.clone());
        function
            .ok_or_else(|| Diagnostic::refused("the target is not in a function").at(terms[terms.len() - 1], "here"))
    }

    /// The file's function definitions.
    pub fn functions(&self) -> impl Iterator<Item = &Term> {
        self.root.statements().iter().filter(|item| item.as_function().is_some())
    }

    pub fn function_named(&self, name: &str) -> Option<&Term> {
        self.functions().find(|item| item.as_function().is_some_and(|function| function.var.name() == name))
    }

    /// Whether the function is one of the library's whose result depends only on its arguments.
    pub fn is_pure_function(&self, function: &optitrust_ast::Var) -> bool {
        self.unit.is_library(function) && optitrust_analysis::is_pure_function(function.name())
            || Choice::of_function(function) == Some(Choice::Thread)
    }

    /// Whether the function is pure, or is one such as `min` that touches no memory and calls nothing.
    pub fn is_formula(&self, function: &optitrust_ast::Var) -> bool {
        self.is_pure_function(function) || self.definition(function).is_some_and(|definition| definition.is_formula())
    }

    /// Whether computing the term more often, less often or later, with no store in between, goes unnoticed.
    pub fn is_pure(&self, term: &Term) -> bool {
        !term.has_effects_unless(&|function| self.is_pure_function(function))
    }

    /// The nearest block around `id`, and the number of its statement that is, or holds, `id`.
    pub fn block_around(&self, id: NodeId) -> Result<(Term, usize)> {
        let path = self.path(id)?;
        let mut levels = self.root.along(&path).into_iter().zip(&path.0).rev();
        let found = levels.find(|(term, _)| matches!(term.kind(), Kind::Seq(_)));
        found
            .map(|(block, &index)| (block.clone(), index))
            .ok_or_else(|| Diagnostic::unusable("the target is the whole file"))
    }

    /// The statement that is, or holds, `id`.
    pub fn statement_around(&self, id: NodeId) -> Result<Term> {
        let (block, index) = self.block_around(id)?;
        Ok(block.statements()[index].clone())
    }

    /// The block and the statements that `id` stands for: all those of a block or function, or the one that holds it.
    pub fn statements_at(&self, id: NodeId) -> Result<(Term, std::ops::Range<usize>)> {
        let target = self.term(id)?;
        self.function_around(id)?;
        let (block, range) =
            match body_of(&target).filter(|_| matches!(target.kind(), Kind::Function(_) | Kind::Seq(_))) {
                Some(block) => (block.clone(), 0..block.statements().len()),
                None => self.block_around(id).map(|(block, position)| (block, position..position + 1))?,
            };
        if range.is_empty() {
            return Err(Diagnostic::unusable("the target is empty").at(&target, "here"));
        }
        if matches!(self.parent(block.id())?.kind(), Kind::Repeat(repeat) if !repeat.body.is(&block)) {
            return Err(Diagnostic::refused("the target is in the header of a loop").at(&target, "here"));
        }
        Ok((block, range))
    }

    /// The block of `position`, and how many of its statements come before.
    pub fn gap(&self, position: Position) -> Result<(Term, usize)> {
        match position {
            Position::Before(id) => self.block_around(id),
            Position::After(id) => self.block_around(id).map(|(block, index)| (block, index + 1)),
            Position::First(id) | Position::Last(id) => {
                let term = self.term(id)?;
                let block = body_of(&term).ok_or_else(|| {
                    Diagnostic::unusable("`tFirst` and `tLast` need a block, a loop or a function")
                        .at(&term, "the target is this")
                        .help("use `tBefore` or `tAfter`; or `dThen` or `dElse` for a branch")
                })?;
                Ok((block.clone(), if position == Position::First(id) { 0 } else { block.statements().len() }))
            }
        }
    }

    /// The term `id`, which must be a counting `for` loop.
    pub fn for_loop(&self, id: NodeId) -> Result<(Term, optitrust_ast::Loop)> {
        let term = self.term(id)?;
        match term.kind() {
            Kind::For(header) => Ok((term.clone(), header.clone())),
            Kind::Repeat(_) => Err(Diagnostic::refused("the loop does not count an integer index")
                .at(&term, "this loop")
                .help("write it as `for (i = start; i < stop; i += step)`")),
            _ => Err(Diagnostic::unusable("the target is not a loop").at(&term, "it matches this")),
        }
    }
}
