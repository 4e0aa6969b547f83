//! A small buffer that the code works on in vectors becomes an array of vectors, which compilers keep in registers once they
//! have unrolled its loops.

use crate::scratch_declared;
use optitrust_ast::{BinOp, Kind, Storage, Term, Type, TypeKind, Var};
use optitrust_kernel::copying::mentions;

/// No machine has more bytes of registers than this.
const MOST_BYTES: i128 = 4096;
/// A compiler unrolls a constant loop this short.
const SHORT_LOOP: i128 = 16;

pub fn may_fit_registers(var: &Var) -> bool {
    var.storage() == Storage::Scratch && var.ty().size().is_some_and(|bytes| bytes <= MOST_BYTES)
}

pub fn promote(term: &Term) -> Term {
    let buffers = term.children().into_iter().filter_map(scratch_declared).filter(|var| may_fit_registers(var));
    let promoted = buffers.fold(term.clone(), |block, buffer| match Tile::of(&block, buffer) {
        Some(tile) => tile.in_place_of_buffer(&block),
        None => block,
    });
    promoted.map_children(promote)
}

struct Tile<'a> {
    buffer: &'a Var,
    var: Var,
    lanes: i128,
    /// The vectors in a row. One needs no subscript.
    width: i128,
    /// A variable that each update goes through. Without a name for the partial results, gcc computes all the updates of one
    /// vector before those of the next, and runs out of registers.
    relay: Option<Var>,
}

/// The first cell of a place that is a vector in an array.
fn first_cell(place: &Term) -> Option<&Term> {
    let (Kind::Deref(cast), TypeKind::Vector(..)) = (place.kind(), place.ty().kind()) else { return None };
    let Kind::Cast(address) = cast.kind() else { return None };
    matches!(address.kind(), Kind::AddressOf(_)).then(|| address.child(0))
}

fn is_update(term: &Term, buffer: &Var) -> bool {
    let Kind::Set { place, op, value } = term.kind() else { return false };
    place.root_var() == Some(buffer) && (op.is_some() || value.mentions(buffer))
}

/// The term divided by a number, if each part of its sum is a plain multiple.
fn quotient(term: &Term, divisor: i128) -> Option<Term> {
    match term.kind() {
        _ if let Some(value) = term.constant_value() => (value % divisor == 0).then(|| Term::int(value / divisor)),
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub), a, b) => {
            Some(Term::binary(*op, quotient(a, divisor)?, quotient(b, divisor)?))
        }
        Kind::Binary(BinOp::Mul, a, b) => [(a, b), (b, a)].into_iter().find_map(|(factor, other)| {
            let factor = factor.constant_value().filter(|value| value % divisor == 0)?;
            Some(Term::binary(BinOp::Mul, other.clone(), Term::long(factor / divisor)))
        }),
        _ => None,
    }
}

impl<'a> Tile<'a> {
    fn of(block: &Term, buffer: &'a Var) -> Option<Self> {
        let access = |part: &'_ Term| match part.kind() {
            Kind::Get(place) | Kind::Set { place, .. } | Kind::Increment { place, .. } => {
                place.root_var() == Some(buffer)
            }
            _ => false,
        };
        let accesses = Vec::from_iter(block.descendants().filter(|part| access(part)));
        // Any other use could keep a pointer into it.
        (accesses.len() == mentions(block, buffer) && buffer.ty().cell().is_arithmetic()).then_some(())?;
        let vectors = || accesses.iter().filter(|own| first_cell(own.child(0)).is_some());
        let vector = vectors().map(|own| own.child(0).ty()).max_by_key(|ty| ty.size())?.unqualified();
        let lanes = vector.size()? / buffer.ty().cell().size()?;
        let is_whole = |own: &&Term| {
            let cell = first_cell(own.child(0)).filter(|_| own.child(0).ty().same_as(&vector));
            cell.is_some_and(|cell| quotient(cell.child(1), lanes).is_some())
        };
        let updates = Vec::from_iter(accesses.iter().filter(|own| is_whole(own) && is_update(own, buffer)));
        (accesses.iter().all(is_whole) || !updates.is_empty()).then_some(())?;
        let is_loop = |term: &&Term| term.as_loop().is_some() && !term.is_unrolled();
        let updates_repeatedly = |term: &Term| {
            let count = updates.iter().filter(|own| term.path_to(own.id()).is_some()).count();
            let is_short = term.constant_count().is_some_and(|count| count <= SHORT_LOOP);
            term.descendants().filter(is_loop).count() <= 1 && count > usize::from(!is_short)
        };
        let is_shared = block.descendants().skip(1).any(|part| part.starts_threads() || !part.directives().is_empty());
        let is_chained = block.descendants().filter(is_loop).any(updates_repeatedly)
            || block.descendants().all(|part| !is_loop(&part)) && updates.len() > 1;
        let relay = (is_chained && !is_shared).then(|| Var::local(&format!("{buffer}_next"), vector.clone()));

        let mut lengths = Vec::from_iter(buffer.ty().dimensions().into_iter().flatten().cloned());
        let width = quotient(&lengths.pop()?, lanes)?.constant_value()?;
        lengths.extend((width > 1).then(|| Term::int(width)));
        let ty = lengths.into_iter().rev().fold(vector, |ty, length| ty.array_of(length));
        let storage = if ty.is_array() { Storage::Scratch } else { Storage::Local };
        Some(Self { buffer, var: buffer.derive(buffer.name(), ty, storage), lanes, width, relay })
    }

    fn in_place_of_buffer(&self, term: &Term) -> Term {
        let is_own = |cell: &&Term| {
            matches!(cell.kind(), Kind::Index(..)) && cell.ty().is_arithmetic() && cell.root_var() == Some(self.buffer)
        };
        let is_widest = || term.ty().same_as(self.var.ty().cell());
        match term.kind() {
            Kind::Seq(statements)
                if let Some(at) = statements.iter().position(|own| scratch_declared(own) == Some(self.buffer)) =>
            {
                let mut statements = Vec::from_iter(statements.iter().map(|own| self.in_place_of_buffer(own)));
                statements[at] = statements[at].with_kind(Kind::Let(self.var.clone(), None));
                statements.splice(at + 1..at + 1, self.relay.iter().map(|relay| Term::declare(relay, None)));
                term.with_statements(statements)
            }
            Kind::Set { place, op, value }
                if let Some(relay) = self.relay.as_ref().filter(|_| is_update(term, self.buffer) && is_widest()) =>
            {
                let (place, value) = (self.in_place_of_buffer(place), self.in_place_of_buffer(value));
                let updated =
                    |op| Term::binary(op, place.duplicate().get(), value.clone()).with_type(relay.ty().clone());
                let value = Term::var(relay).set(op.map_or(value.clone(), updated));
                term.with_kind(Kind::Set { place, op: None, value })
            }
            _ if let Some(cell) = first_cell(term).filter(is_own).filter(|_| is_widest())
                && let Some(number) = quotient(cell.child(1), self.lanes) =>
            {
                let row = self.row(cell.child(0));
                if self.width > 1 { row.index(number) } else { row }
            }
            Kind::Index(row, at) if is_own(&term) => {
                let row = if self.width > 1 { self.row(row) } else { self.row(row).address() };
                row.cast(&Type::pointer_to(term.ty())).index(self.in_place_of_buffer(at))
            }
            _ => term.map_children(|child| self.in_place_of_buffer(child)),
        }
    }

    fn row(&self, row: &Term) -> Term {
        match row.kind() {
            Kind::Index(outer, at) => self.row(outer).index(self.in_place_of_buffer(at)),
            _ => Term::var(&self.var),
        }
    }
}
