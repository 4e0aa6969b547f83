//! An inner loop that sums along a row in each lane. If the order of the sum is free, each row gets a vector of
//! partial sums, so its cells are loaded as they lie, and the rows share their other operands.

use super::{
    lanes::{Lanes, integer, lane_of},
    positions::Position,
};
use crate::tiles::index;
use optitrust_analysis::{Region, Symbol, Writes, bits_needed};
use optitrust_ast::{BinOp, Directive, IntType, Kind, Loop, Storage, Term, Type, Var};
use optitrust_kernel::{Program, checks::wrapping::unsigned_for};
use optitrust_legality::bounds;

pub struct RowSum {
    /// A variable, or a cell that nothing else in the loop touches.
    sum: Term,
    /// `Add` or `Sub`.
    op: BinOp,
    /// What each iteration adds, with the body's constants put in.
    summand: Term,
}

/// The term without conversions that keep every value.
fn unwidened(term: &Term) -> &Term {
    match (term.kind(), term.ty().as_int()) {
        (Kind::Cast(own), Some(int)) if own.ty().as_int().is_some_and(|own| int.contains(own)) => unwidened(own),
        _ => term,
    }
}

/// Whether the value and all its parts fit a `short`.
fn is_short(term: &Term) -> bool {
    let (term, short) = (unwidened(term), integer(2).as_int());
    match term.kind() {
        Kind::Get(_) => term.ty().as_int().zip(short).is_some_and(|(int, short)| int.bits > 1 && short.contains(int)),
        Kind::Binary(BinOp::Add | BinOp::Sub, left, right) => {
            bits_needed(term) < 16 && is_short(left) && is_short(right)
        }
        _ => term.constant_value().is_some() && bits_needed(term) < 16,
    }
}

/// The factors, if the term is a product of 32 bits or more, of numbers that fit a `short`.
pub fn short_factors(term: &Term) -> Option<[&Term; 2]> {
    let Kind::Binary(BinOp::Mul, left, right) = unwidened(term).kind() else { return None };
    (term.ty().as_int().is_some() && is_short(left) && is_short(right)).then_some([left, right])
}

impl RowSum {
    /// For a loop inside that over `lanes`.
    pub fn of(program: &Program, region: &Region, term: &Term, lanes: &Symbol) -> Option<Self> {
        let (header, range) = (term.as_loop()?, region.known_range(term)?);
        let (last, constants) = header.body.statements().split_last()?;
        let Kind::Set { place, op, value } = last.kind() else { return None };
        let (sum, accesses) = (place, region.accesses_in(&header.body));
        let own = accesses.iter().find(|access| access.term.is(sum))?;
        let mut summand = match (op, value.kind()) {
            (Some(BinOp::Add | BinOp::Sub), _) => value.clone(),
            (None, Kind::Binary(BinOp::Add, old, value))
                if old.as_read().is_some_and(|var| sum.as_var() == Some(var)) =>
            {
                value.clone()
            }
            _ => return None,
        };
        for constant in constants.iter().rev() {
            let Kind::Let(var, Some(init)) = constant.kind() else { return None };
            region.variables().is_register(var).then_some(())?;
            let value = init.clone().converted(&var.ty().unqualified());
            summand = summand.rewrite(&mut |part| (part.as_read() == Some(var)).then(|| value.clone()));
        }
        let is_free = match sum.ty().as_int() {
            Some(int) => int.bits >= 32 && summand.ty().as_int().is_some(),
            None => program.options().relaxed && sum.ty().common(summand.ty()).same_as(sum.ty()),
        };
        let cells = Vec::from_iter(
            accesses
                .iter()
                .filter(|access| access.term.is_place() && access.term.as_var().is_none() && !access.term.is(sum)),
        );
        let is_alone = match sum.as_var() {
            Some(var) => !summand.mentions(var),
            None => {
                cells.iter().all(|access| access.location.base != own.location.base)
                    && Position::of(own).is_some_and(|own| !own.family.moves_with(&range.index))
            }
        };
        let families = cells.iter().map(|access| Some(Position::of(access)?.family)).collect::<Option<Vec<_>>>()?;
        let is_across = |family: &super::positions::Family| {
            family.moves_with(&range.index) && !matches!(family.stride(lanes), Some(0 | 1))
        };
        let is_sum = is_free
            && range.step == 1
            && range.most_iterations().is_none_or(|most| {
                most as usize * sum.ty().size().unwrap_or(8) as usize >= 2 * program.options().vector_bytes
            })
            && header.body.children().into_iter().flat_map(Term::children).all(|part| program.is_pure(part))
            && is_alone
            && families.iter().all(|family| matches!(family.stride(&range.index), Some(0 | 1)))
            && (families.iter().any(is_across)
                || short_factors(&summand).is_some() && families.iter().all(|own| own.moves_with(&range.index)));
        is_sum.then(|| Self { sum: sum.clone(), op: op.unwrap_or(BinOp::Add), summand })
    }
}

impl Lanes<'_> {
    /// Adds up the iterations that fill vectors. Gives the value of the index at which the others start.
    pub fn along_rows(&mut self, term: &Term, header: &Loop) -> Option<Term> {
        let RowSum { sum, op, summand } = RowSum::of(self.program, self.region, term, &self.symbol)?;
        let (total, lane) = (self.own_place(&sum, &mut Term::duplicate)?.as_var()?.clone(), lane_of(sum.ty())?);
        let (start, stop) = index::long_bounds(header)
            .filter(|_| Writes::of([&header.body]).vars.iter().all(|var| sum.as_var() == Some(var)))?;
        bounds::require_small(self.region, term, &mut self.proof.share()).ok()?;
        let (count, wrapping) = (self.count, lane.as_int().map_or(lane.clone(), unsigned_for));
        let first = header.index.derive(header.index.name(), Type::long(), Storage::Local);
        let mut along = self.along(term, Term::read(&first))?;
        let (step, value) = match short_factors(&summand).filter(|_| lane.size() == Some(4)) {
            Some([left, right]) => {
                along.count = 2 * count;
                let (left, right) = (along.shorts(left)?, along.shorts(right)?);
                (2 * count as i128, along.products_in_pairs(left, right))
            }
            None => (count as i128, along.value_as(&summand, &lane)?.converted(&self.vector_of(&wrapping))),
        };

        let zeros = Term::new(
            Kind::Aggregate(vec![self.zeros(&wrapping)]),
            self.vector_of(&wrapping).array_of(Term::int(count as i128)),
        );
        let (parts, row) = (
            self.declared(&format!("{}_parts", sum.root_var()?), zeros),
            Var::local(&self.helpers.fresh_name("row"), Type::int()),
        );
        along.code.push(Term::var(&parts).index(Term::read(&row)).update(Some(BinOp::Add), value));
        let in_row = self.in_lane(&Term::seq(along.code), &Term::read(&row));
        let rows =
            Term::from(Loop::counting(&row, Term::int(0), Term::int(count as i128), in_row.statements().to_vec()));
        let rows = rows.with_directives(vec![Directive::plain(&format!("GCC unroll {count}"))]);
        let whole = Loop::counting(&first, start.duplicate(), bounds::plus(stop.duplicate(), 1 - step), vec![rows]);
        self.code.push(Loop { step: Term::int(step), ..whole }.into());
        let sums = self.totals((0..count).map(|at| Term::var(&parts).index(Term::int(at as i128)).get()).collect());
        let sums = Term::binary(op, Term::read(&total).converted(sums.ty()), sums);
        self.code.push(Term::var(&total).set(sums.converted(total.ty())));
        Some(index::after_whole_steps(start, stop, step))
    }

    /// For a term that [`is_short`].
    fn shorts(&mut self, term: &Term) -> Option<Term> {
        let (term, short): (_, IntType) = (unwidened(term), integer(2).as_int()?);
        match term.kind() {
            Kind::Binary(op, left, right) if self.varies(term) => {
                Some(Term::binary(*op, self.shorts(left)?, self.shorts(right)?))
            }
            _ => self.value_as(term, &short.into()),
        }
    }
}
