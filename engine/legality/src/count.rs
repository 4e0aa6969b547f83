//! A counted loop as signed arithmetic, for the steps that give it another range.

use optitrust_analysis::{Affine, Range, Region, defined};
use optitrust_ast::{BinOp, Diagnostic, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{
    Edit, Program, bounds,
    headers::plain_header,
    motion::{check_invariant, in_long, refuse_effects, signed, tidied},
    reorder::{Source, with_index},
};

pub struct Count {
    pub term: Term,
    pub header: Loop,
    pub range: Range,
    /// The first value of the index, and the first beyond the bound. Both are signed, and the loop changes neither.
    pub start: Term,
    pub end: Term,
}

/// The loop, if it declares its index and no pragma relies on its header.
pub fn restructurable(program: &Program, id: NodeId) -> Result<(Term, Loop)> {
    let (term, header) = program.for_loop(id)?;
    plain_header(&term)?;
    Ok((term, header))
}

impl Count {
    /// Analyses the loop `id`, and records what its range rests on.
    pub fn of(edit: &mut Edit, id: NodeId) -> Result<(Self, Region)> {
        let region = edit.region(edit.for_loop(id)?.0.id())?;
        Ok((Self::within(edit, &region, id)?, region))
    }

    pub fn within(edit: &mut Edit, region: &Region, id: NodeId) -> Result<Self> {
        let ((term, header), mut proof) = (restructurable(edit, id)?, edit.proof(id)?);
        let range = region.range(&term, &mut proof)?.clone();
        check_invariant(region, &header.start, &mut proof)?;
        refuse_effects(region, &header.stop)?;
        bounds::require_small(region, &term, &mut proof)?;
        edit.note_usage(region);
        Ok(Self::new(term, header, range))
    }

    /// The loop that a step is to reorder. Nothing is proved of it, since the kernel checks the result.
    pub fn read(program: &Program, source: &Source) -> Result<Self> {
        let (term, header) = program.for_loop(source.statements()[0].id())?;
        let range = source.range(&term)?.clone();
        Ok(Self::new(term, header, range))
    }

    fn new(term: Term, header: Loop, range: Range) -> Self {
        let beyond = if bounds::is_inclusive(header.comparison) { range.step.signum() } else { 0 };
        let (start, end) =
            (signed(&bounds::start_of(&header)), bounds::plus(signed(&bounds::stop_of(&header)), beyond));
        Self { term, header, range, start, end }
    }

    pub fn step(&self) -> i128 {
        self.range.step
    }

    /// `from` and then `steps` more steps of the loop.
    pub fn after(&self, from: Term, steps: Term) -> Term {
        let distance = in_long(BinOp::Mul, steps, Term::int(self.step().abs()));
        in_long(if self.step() > 0 { BinOp::Add } else { BinOp::Sub }, from, distance)
    }

    /// How many steps it takes to get from `from` to `to` or beyond; not positive if none.
    pub fn steps_between(&self, from: Term, to: Term) -> Term {
        let (low, high) = if self.step() > 0 { (from, to) } else { (to, from) };
        let rounded = in_long(BinOp::Add, in_long(BinOp::Sub, high, low), Term::int(self.step().abs() - 1));
        in_long(BinOp::FloorDiv, rounded, Term::int(self.step().abs()))
    }

    /// The one of two values that the loop comes to first.
    pub fn earlier(&self, a: Term, b: Term) -> Term {
        Term::binary(if self.step() > 0 { BinOp::Min } else { BinOp::Max }, a, b)
    }

    pub fn later(&self, a: Term, b: Term) -> Term {
        Term::binary(if self.step() > 0 { BinOp::Max } else { BinOp::Min }, a, b)
    }

    /// The comparison that holds between an earlier value and a later one.
    pub fn precedes(&self) -> BinOp {
        if self.step() > 0 { BinOp::Lt } else { BinOp::Gt }
    }

    /// The body, with `value` for the index.
    pub fn body_at(&self, value: Term) -> Term {
        with_index(&self.header.body, &self.header.index, &value)
    }

    /// Replaces the loop by `build(index)`, for the index that [`Self::new_index`] chooses.
    pub fn rebuild(&self, edit: &mut Edit, name: Option<&str>, build: impl Fn(&Var) -> Term) -> Result<()> {
        let index = self.new_index(&edit.trial(), name, &build)?;
        let new = tidied(edit, self.term.id(), vec![build(&index)])?;
        edit.splice(self.term.id(), new)
    }

    /// The index for `build(index)`, whose loop over it keeps the identity of this one.
    /// The index keeps its type if that holds all its new values, and is a `long` otherwise.
    pub fn new_index(&self, program: &Program, name: Option<&str>, build: impl Fn(&Var) -> Term) -> Result<Var> {
        let (id, old) = (self.term.id(), &self.header.index);
        let name = match name.filter(|name| *name != old.name()) {
            Some(name) => program.choose_name(name, id)?,
            None => old.name().to_owned(),
        };
        let with_type = |ty: Type| old.derive(&name, ty, old.storage());
        let (wide, mut trial) = (build(&with_type(Type::long())), program.clone());
        trial.replace(id, wide.clone())?;
        let region = trial.region(wide.id())?;
        let fits = |(range, int): (&Range, optitrust_ast::IntType)| {
            let next = Affine::symbol(range.index.clone()) + range.step;
            let outside =
                !range.start.between(int.min(), int.max()) | (!next.between(int.min(), int.max()) & range.iterations());
            int.signed
                && int.bits >= 32
                && range.premises.is_empty()
                && defined(outside & &range.context, []).is_impossible()
        };
        let range = region.level(&trial.term(id)?).and_then(|level| level.range.as_ref().ok());
        Ok(with_type(if range.zip(old.ty().as_int()).is_some_and(fits) { old.ty().clone() } else { Type::long() }))
    }

    /// This loop over `index`, from `start` until it reaches `end`.
    pub fn over(&self, index: &Var, start: Term, end: Term, body: Term) -> Term {
        let (comparison, step) = (self.precedes(), Term::int(self.step()));
        self.term.with_loop(|header| {
            *header = Loop { index: index.clone(), start, comparison, stop: end, step, body, ..header.clone() };
        })
    }
}

/// An integer that the user gives for the loop `id`, as a signed term.
pub fn parse_amount(program: &Program, text: &str, id: NodeId) -> Result<Term> {
    let given = program.parse_at(text, id)?;
    match given.ty().as_int() {
        Some(_) => Ok(signed(&bounds::widened(&given))),
        None => Err(Diagnostic::unusable(format!("`{text}` is not an integer expression"))),
    }
}

/// [`parse_amount`], for a term that passes [`bounds::require_amount`].
pub fn amount(edit: &mut Edit, text: &str, id: NodeId) -> Result<Term> {
    let value = parse_amount(edit, text, id)?;
    bounds::require_amount(edit, &value, id)?;
    Ok(value)
}
