//! Gives a buffer other lengths, and each use the subscripts that go with them.

use super::{buffer::Buffer, escape, is_null, subscripted, try_children};
use optitrust_analysis::{Condition, Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Kind, Result, Term, Type, Var};
use optitrust_kernel::{Edit, Program, effects::Effects};
use optitrust_rules::arith::{Reach, Scope, tidy};

pub fn long(term: &Term) -> Term {
    term.clone().converted(&Type::long())
}

/// `op` on two values, computed in `long` if it could overflow, or now if both are constants. Divisors are positive.
pub fn compute(op: BinOp, left: &Term, right: &Term) -> Term {
    let is_signed = right.ty().as_int().is_some_and(|int| int.signed);
    let is_quotient = matches!(op, BinOp::Div | BinOp::Rem) && left.ty().as_int().is_some_and(|int| int.signed);
    let term = Term::binary(
        op,
        if is_quotient { left.clone() } else { long(left) },
        if is_signed { right.clone() } else { long(right) },
    );
    term.constant_value().map_or(term, Term::int)
}

/// The row-major position of a cell.
pub fn flattened(subscripts: &[Term], lengths: &[Term]) -> Term {
    let mut pairs = subscripts.iter().zip(lengths);
    let first = pairs.next().map_or(Term::int(0), |(first, _)| first.clone());
    pairs.fold(first, |row, (at, length)| compute(BinOp::Add, &compute(BinOp::Mul, &row, length), at))
}

/// The row and the column of a position that is written as `row * length + column`.
pub fn split_row(position: &Term, length: &Term) -> Option<(Term, Term)> {
    let Kind::Binary(BinOp::Add, rows, column) = position.kind() else { return None };
    let Kind::Binary(BinOp::Mul, row, stride) = rows.kind() else { return None };
    let is_exact = |term: &Term| term.ty().as_int().is_some_and(|int| int.signed);
    (is_exact(position) && is_exact(rows) && unwidened(stride).same_as(unwidened(length)))
        .then(|| (unwidened(row).clone(), column.clone()))
}

/// An `int` without its cast to 64 bits.
pub fn unwidened(term: &Term) -> &Term {
    match term.kind() {
        Kind::Cast(inner)
            if term.ty().as_int().is_some_and(|int| int.bits == 64) && inner.ty().same_as(&Type::int()) =>
        {
            inner
        }
        _ => term,
    }
}

/// Refuses a buffer that is no array, has initial values, or whose lengths may mean something else at a later use.
pub fn require_matrix(edit: &mut Edit, buffer: &Buffer) -> Result<()> {
    let Buffer { var, declaration, lengths, .. } = buffer;
    let refused = |why: String| Err(Diagnostic::refused(why).at(declaration, "declared here"));
    let is_zero = |init: &Term| {
        init.descendants().all(|part| match part.kind() {
            Kind::Float(value) => value.to_bits() == 0,
            kind => matches!(kind, Kind::Aggregate(_)) || is_null(part),
        })
    };
    if lengths.is_empty() {
        return refused(format!("`{var}` is not an array"));
    }
    if buffer.initial_value().is_some_and(|init| !is_zero(init)) {
        return refused(format!("`{var}` has an initialiser other than zeros"));
    }
    match lengths.iter().find(|length| !super::steady::is_steady(edit, length, declaration.id()).unwrap_or(false)) {
        Some(length) => refused(format!("the length `{}` of `{var}` may change", optitrust_c::show(length))),
        None => edit
            .prove(|edit| buffer.require_in_sight(edit).and_then(|()| require_natural_lengths(edit, buffer)))
            .map(drop),
    }
}

/// Two negative factors make a valid size, but no rows. Where a cell is used the size is positive, so it is enough
/// that all the factors but one are not negative there. The loops around the uses show that, or else a guard.
fn require_natural_lengths(edit: &mut Edit, buffer: &Buffer) -> Result<()> {
    if buffer.allocation.is_none() {
        return Ok(());
    }
    let is_cell = |term: &&Term| subscripted(term, 1).is_some_and(|(holder, _)| holder.as_var() == Some(&buffer.var));
    let mut proof = edit.proof(buffer.declaration.id())?;
    for cell in buffer.scope.descendants().filter(is_cell) {
        let scope = Scope::at(edit.root(), &edit.path(cell.id())?);
        let may_be_negative = |length: &&Term| {
            let test = Term::binary(BinOp::Ge, (*length).clone(), Term::int(0));
            tidy(&test, &scope, &|_| false, Reach::All).constant_value() != Some(1)
        };
        for length in buffer.lengths.iter().filter(may_be_negative).skip(1) {
            let region = edit.region(buffer.declaration.id())?;
            let negative = region.value(length).map(|value| value.affine().below(0) & &*region.point(length).context);
            if !negative.is_some_and(|negative| proof.rule_out(negative, || Condition::TRUE)) {
                return Err(Diagnostic::refused(format!(
                    "the length `{}` of `{}` may be negative",
                    optitrust_c::show(length),
                    buffer.var
                ))
                .at(cell, "no loop over it stands around this use")
                .help("give the length an unsigned type"));
            }
        }
    }
    Ok(())
}

/// The buffer's scope, where the cell at some subscripts is now at `moved(subscripts)` in an array of these lengths.
pub fn reindex(
    program: &Program,
    buffer: &Buffer,
    lengths: &[Term],
    moved: &dyn Fn(&[Term]) -> Vec<Term>,
) -> Result<Term> {
    let zeros = buffer.initial_value().map(|_| {
        let ty = super::array_of(&buffer.cell, lengths);
        Term::new(Kind::Aggregate(vec![]), ty)
    });
    let (heir, declaration) = buffer.similar(buffer.var.name(), &buffer.cell, lengths, zeros);
    let scope = buffer.succeeded(program, &[declaration], std::slice::from_ref(&heir))?;
    Reindex { program, buffer, heir, lengths, moved }.term(&scope, &scope)
}

struct Reindex<'a> {
    program: &'a Program,
    buffer: &'a Buffer,
    heir: Var,
    lengths: &'a [Term],
    moved: &'a dyn Fn(&[Term]) -> Vec<Term>,
}

impl Reindex<'_> {
    fn is_repeatable(&self, subscript: &Term) -> bool {
        !subscript.has_effects_unless(&|function| {
            Effects::of(self.program, &Variables::default(), &Term::call(Term::var(function), vec![])).is_pure()
        })
    }

    /// The subscripts of a position that `user` has.
    fn unflattened(&self, position: &Term, lengths: &[Term], user: &Term) -> Vec<Term> {
        let [outer @ .., last] = lengths else { return vec![] };
        if outer.is_empty() {
            return vec![position.clone()];
        }
        let written = split_row(position, last).filter(|(_, column)| {
            let known = self.program.delocalized().get(&self.buffer.var);
            self.counts_below(column, last, user) || known.is_some_and(|known| known.contains(&column.id()))
        });
        let (row, column) =
            written.unwrap_or_else(|| (compute(BinOp::Div, position, last), compute(BinOp::Rem, position, last)));
        [self.unflattened(&row, outer, user), vec![column]].concat()
    }

    /// Whether the value is the index of a loop around `user` that counts from 0 to at most `length`.
    fn counts_below(&self, value: &Term, length: &Term, user: &Term) -> bool {
        let loops = self.program.loops_around(user.id()).unwrap_or_default();
        let is_private = |var: &Var| Variables::of(&self.buffer.scope).is_register(var);
        loops.iter().filter_map(Term::as_loop).any(|header| {
            let constants = header.stop.constant_value().zip(length.constant_value());
            value.as_read() == Some(&header.index)
                && header.body.path_to(user.id()).is_some()
                && (header.start.constant_value(), header.comparison, header.step.constant_value())
                    == (Some(0), BinOp::Lt, Some(1))
                && constants.map_or(unwidened(&header.stop).same_as(unwidened(length)), |(stop, length)| stop <= length)
                && !Writes::of([&header.body]).vars.contains(&header.index)
                && is_private(&header.index)
        })
    }

    fn term(&self, term: &Term, user: &Term) -> Result<Term> {
        let var = &self.buffer.var;
        let cell = |term| subscripted(term, self.buffer.rank()).filter(|(holder, _)| holder.as_var() == Some(var));
        let Some((_, subscripts)) = cell(term) else {
            // From the address of a cell, code could step to what were its neighbours.
            if term.as_var() == Some(var) || matches!(term.kind(), Kind::AddressOf(place) if cell(place).is_some()) {
                return Err(escape(var.name(), if term.is_place() { user } else { term }));
            }
            let user = if term.is_place() || matches!(term.kind(), Kind::Get(_)) { user } else { term };
            return try_children(term, |child| self.term(child, user));
        };
        if let Some(effect) = subscripts.iter().find(|at| !self.is_repeatable(at)) {
            return Err(Diagnostic::refused(format!("a subscript of `{var}` has a side effect"))
                .at(effect, "it would be evaluated twice")
                .help("bind it to a variable first"));
        }
        let subscripts = subscripts.iter().map(|at| self.term(at, at)).collect::<Result<Vec<_>>>()?;
        let subscripts = match self.buffer.allocation {
            Some(_) => vec![flattened(
                &(self.moved)(&self.unflattened(&subscripts[0], &self.buffer.lengths, term)),
                self.lengths,
            )],
            None => (self.moved)(&subscripts),
        };
        let place = subscripts.into_iter().fold(Term::var(&self.heir), Term::index);
        Ok(term.with_kind(place.kind().clone()))
    }
}
