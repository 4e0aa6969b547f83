//! The one check of the steps that only reorder.
//!
//! A step reads the old code as a [`Source`], builds new code, and says in [`Piece`]s which old statements each part of
//! it runs, and for which values of the old indices. What stands round the pieces is their *scaffold*. Nothing that the
//! step says is believed: [`Reorder::replace`] shows that
//!
//! - each piece is its old statements with those values put in ([`bodies`]);
//! - jumps and variables reach what they did ([`scaffold`], [`scopes`]);
//! - the new scaffold can be computed, without effect, trap or overflow ([`values`]);
//! - each old instance of a statement runs exactly once, and conflicting accesses keep their order ([`instances`]).

mod bodies;
mod instances;
mod known;
mod scaffold;
mod scopes;
mod values;

pub use bodies::with_index;
pub use known::inlined;
pub use scopes::{is_local_type, may_reach};

use crate::{Edit, Program, bounds, headers, motion};
use optitrust_analysis::{Proof, Range, Region};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use std::ops::Deref;

/// The program while a step that only reorders works on it. The step can read it, but not change it unchecked.
pub struct Reorder<'a>(&'a mut Edit);

/// Neighbouring statements that a step is to replace.
pub struct Source {
    block: Term,
    positions: std::ops::Range<usize>,
    region: Result<Region>,
    /// A multiple of the integer that the user gave, analysed as if it stood before the statements.
    probe: Option<Term>,
    root: Term,
}

/// Neighbouring statements of the new code, and the old statements that they are.
pub struct Piece {
    /// In the order of the old code. They have the same loops round them, but for the `constants`.
    pub old: Vec<Term>,
    /// One for each of `old`.
    pub new: Vec<Term>,
    /// The value of the index of each old loop round the statements, outermost first, as C for where the piece stands.
    pub indices: Vec<Term>,
    /// Those of `old` that declare a constant, and that the piece computes again for its own use.
    pub constants: Vec<NodeId>,
}

/// What a step proposes.
#[derive(Default)]
pub struct Reordering {
    pub code: Vec<Term>,
    pub pieces: Vec<Piece>,
    /// Ends the refusal "there is a dependence, and the step would...".
    pub consequence: String,
    /// Tells the trace why the step is correct.
    pub reason: String,
    /// Present if the user, not the step, says that the iterations are the same: the refusal if that cannot be shown.
    /// Then `trust=` stands for this too, and otherwise only for the order.
    pub claim: Option<Diagnostic>,
    /// Whether to shorten the new integer arithmetic after the check.
    pub tidies: bool,
}

impl Edit {
    pub fn reorder(&mut self) -> Reorder<'_> {
        Reorder(self)
    }
}

impl Piece {
    pub fn new(old: &[Term], new: &[Term], indices: Vec<Term>) -> Self {
        Self { old: old.to_vec(), new: new.to_vec(), indices, constants: vec![] }
    }

    /// The piece for the whole body of a loop.
    pub fn body(old: &Term, new: &Term, indices: Vec<Term>) -> Self {
        Self { old: vec![old.clone()], new: vec![new.clone()], indices, constants: vec![] }
    }
}

impl Source {
    /// Analyses `count` statements, from `first` on.
    pub fn new(program: &Program, first: NodeId, count: usize) -> Result<Self> {
        Self::with_region(program, first, count, program.region_from(first, count))
    }

    fn with_region(program: &Program, first: NodeId, count: usize, region: Result<Region>) -> Result<Self> {
        let (block, position) = program.block_around(first)?;
        Ok(Self { block, positions: position..position + count, region, probe: None, root: program.root().clone() })
    }

    pub fn statements(&self) -> &[Term] {
        &self.block.statements()[self.positions.clone()]
    }

    pub fn region(&self) -> Result<&Region> {
        self.region.as_ref().map_err(Clone::clone)
    }

    /// The iterations of one of the loops. Like the answers below, this only guides the step: the check asks again.
    pub fn range(&self, term: &Term) -> Result<&Range> {
        self.region()?.range(term, &mut Proof::detached())
    }

    pub fn is_repeatable(&self, value: &Term) -> bool {
        self.region().is_ok_and(|region| headers::is_repeatable(region, value, &mut Proof::detached()))
    }

    /// Whether the statement can be one of [`Piece::constants`].
    pub fn is_constant(&self, statement: &Term) -> bool {
        self.region().is_ok_and(|region| headers::is_recomputable(region, statement, &mut Proof::detached()))
    }
}

impl Reorder<'_> {
    /// Analyses the loop `id`, for new code that may use `amount`.
    pub fn source_with(&mut self, id: NodeId, amount: &Term) -> Result<Source> {
        let (region, probe) = bounds::require_amount(self.0, amount, id)?;
        Ok(Source { probe: Some(probe), ..Source::with_region(self, id, 1, Ok(region))? })
    }

    /// Puts the new code for the old, if it means the same. Returns its statements.
    pub fn replace(&mut self, source: &Source, new: Reordering) -> Result<Vec<NodeId>> {
        if !source.root.is(self.root()) {
            return Err(fault("the code has changed since the step read it"));
        }
        match source.region() {
            Ok(region) => check(self.0, source, region, &new)?,
            Err(refusal) => drop(self.0.prove::<()>(|_| Err(refusal))?),
        }
        let code = if new.tidies { motion::tidied(self, source.statements()[0].id(), new.code)? } else { new.code };
        let ids = code.iter().map(Term::id).collect();
        self.0.splice_range(source.block.id(), source.positions.clone(), code)?;
        Ok(ids)
    }

    /// Drops the operands of `min` and `max` in the statement that can never be the result.
    pub fn prune(&mut self, id: NodeId) -> Result<()> {
        let mut proof = self.0.proof(id)?;
        bounds::prune(self.0, id, &mut proof)
    }
}

impl Deref for Reorder<'_> {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.0
    }
}

fn check(edit: &mut Edit, source: &Source, region: &Region, new: &Reordering) -> Result<()> {
    let mut proof = edit.proof(source.statements()[0].id())?;
    let layout = scaffold::Layout::read(source, region, new, &mut proof)?;
    scopes::require_same_reach(region, &layout, &mut proof)?;
    bodies::require_agreement(&layout)?;
    let is_claimed = new.claim.is_some() && edit.prove(|_| Ok(()))?.is_none();
    if is_claimed {
        return Ok(());
    }
    let known = known::Known::gather(source, region, &layout, &new.code, &mut proof)?;
    let runs = values::runs(&known, &layout, &proof)?;
    let instances = instances::Instances::new(&layout, runs, &known.context);
    instances.require_bijection().map_err(|refusal| new.claim.clone().unwrap_or(refusal))?;
    edit.prove(|edit| {
        instances.require_order(edit, region, &new.consequence, &mut proof)?;
        known.refuse_early_bounds(&layout)?;
        edit.because(&new.reason);
        Ok(())
    })
    .map(drop)
}

/// The refusal of what no step should have built.
fn fault(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::refused(format!("the new code is not a reordering of the old: {what}"))
        .help("this is a fault of OptiTrust; please report it")
}
