//! A counted loop as signed arithmetic, for the steps that give it another range.

use crate::{
    bounds,
    headers::plain_header,
    motion::{check_defined, check_invariant, in_long, refuse_effects, signed, tidied},
};
use optitrust_analysis::{Affine, Proof, Range, Region, defined};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::{Edit, Position, Program};

/// Amounts stay within this, so that a few of them can be added in `long`.
const LARGEST: i128 = 1 << 60;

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
        let beyond = if bounds::is_inclusive(header.comparison) { range.step.signum() } else { 0 };
        let (start, end) =
            (signed(&bounds::start_of(&header)), bounds::plus(signed(&bounds::stop_of(&header)), beyond));
        Ok(Self { term, header, range, start, end })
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
        let index = &self.header.index;
        let subscripted = with_exact_subscripts(&self.header.body, index, &value);
        subscripted.substitute(index, &value.converted(index.ty()))
    }

    /// Replaces the loop by `build(index)`, whose loop over `index` keeps the identity of this one.
    /// The index keeps its type if that holds all its new values, and is a `long` otherwise.
    pub fn rebuild(&self, edit: &mut Edit, name: Option<&str>, build: impl Fn(&Var) -> Term) -> Result<()> {
        let (id, old) = (self.term.id(), &self.header.index);
        let name = match name.filter(|name| *name != old.name()) {
            Some(name) => edit.choose_name(name, id)?,
            None => old.name().to_owned(),
        };
        let with_type = |ty: Type| build(&old.derive(&name, ty, old.storage()));
        let (wide, mut trial) = (with_type(Type::long()), edit.trial());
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
        let new = if range.zip(old.ty().as_int()).is_some_and(fits) { with_type(old.ty().clone()) } else { wide };
        let new = tidied(edit, id, vec![new])?;
        edit.splice(id, new)
    }

    /// This loop over `index`, from `start` until it reaches `end`.
    pub fn over(&self, index: &Var, start: Term, end: Term, body: Term) -> Term {
        let (comparison, step) = (self.precedes(), Term::int(self.step()));
        self.term.with_loop(|header| {
            *header = Loop { index: index.clone(), start, comparison, stop: end, step, body, ..header.clone() };
        })
    }
}

/// Puts `value` for `index` in subscripts, without a cast: signed arithmetic gives the same in a wider type.
fn with_exact_subscripts(term: &Term, index: &Var, value: &Term) -> Term {
    fn exact(term: &Term, index: &Var, value: &Term) -> Term {
        let is_signed = term.ty().as_int().is_some_and(|int| int.signed);
        match term.kind() {
            _ if term.as_read() == Some(index) => value.duplicate(),
            Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) if is_signed && term.mentions(index) => {
                let new = term.map_children(|part| exact(part, index, value));
                new.with_type(new.child(0).ty().common(new.child(1).ty()))
            }
            _ => term.clone(),
        }
    }
    let term = term.map_children(|part| with_exact_subscripts(part, index, value));
    match term.kind() {
        Kind::Index(array, at) if at.mentions(index) => {
            term.with_kind(Kind::Index(array.clone(), exact(at, index, value)))
        }
        _ => term,
    }
}

/// An integer that the user gives for the loop `id`, as a signed term that the loop does not change, that is defined
/// just before it, and that is small enough to add to its bounds.
pub fn amount(edit: &mut Edit, text: &str, id: NodeId) -> Result<Term> {
    let given = edit.parse_at(text, id)?;
    if given.ty().as_int().is_none() {
        return Err(Diagnostic::unusable(format!("`{text}` is not an integer expression")));
    }
    let value = signed(&bounds::widened(&given));
    let has_wide_index = |outer: &Term| {
        let index = outer.as_loop().map(|header| &header.index);
        index.is_some_and(|index| value.mentions(index) && index.ty().as_int().is_some_and(|int| int.bits == 64))
    };
    for outer in edit.loops_around(id)?.into_iter().filter(has_wide_index) {
        // Without this, the amount may still be proved small.
        let _ = edit.proof(id)?.attempt(|proof| bounds::require_small(&edit.region(outer.id())?, &outer, proof));
    }
    edit.prove(|edit| {
        let probe = Term::binary(BinOp::Mul, value.duplicate(), Term::long((1 << 63) / LARGEST));
        let (mut trial, mut proof) = (edit.trial(), edit.proof(id)?);
        trial.insert(Position::Before(id), vec![probe.clone()])?;
        let region = trial.region_from(probe.id(), 2)?;
        check_invariant(&region, probe.child(0), &mut proof)?;
        check_defined(&trial, &region, &probe, &[], &mut proof)?;
        Ok(())
    })?;
    Ok(value)
}
