//! Putting a value for a variable that may be a structure, whose fields are read one by one.

use crate::evaluation::{assigned, is_bit_field};
use optitrust_ast::{BinOp, Kind, Term, Var};
use optitrust_kernel::motion::{in_long, signed};

/// Puts `value`, which has no effect, for `var`, which `term` only reads.
pub fn substitute(term: &Term, var: &Var, value: &Term) -> Term {
    if var.ty().as_record().is_none() {
        let is_followed = |part: &Term| matches!(part.kind(), Kind::Deref(pointer) if pointer.as_read() == Some(var));
        let followed = match value.kind() {
            Kind::AddressOf(place) if place.is_place() => {
                term.rewrite(&mut |part| is_followed(part).then(|| place.duplicate()))
            }
            _ => term.clone(),
        };
        return followed.substitute(var, value);
    }
    term.rewrite(&mut |part| match part.kind() {
        Kind::Get(place) if optitrust_analysis::owner(place) == Some(var) => {
            Some(select(place, var, &|| value.duplicate()).get())
        }
        _ => None,
    })
}

/// The array and the offsets of a pointer such as `a + i * n + 1` or `&a[k]`, unless that points into a declared row.
pub fn offsets(pointer: &Term) -> Option<(&Term, Vec<(BinOp, &Term)>)> {
    let (op, base, offset) = match pointer.kind() {
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub), base, offset) => (*op, base, offset),
        Kind::AddressOf(place) if let Kind::Index(base, offset) = place.kind() => (BinOp::Add, base, offset),
        Kind::Get(_) | Kind::Var(_) => return pointer.ty().element().map(|_| (pointer, vec![])),
        _ => return None,
    };
    let (array, mut all) = offsets(base).filter(|_| offset.ty().as_int().is_some_and(|int| int.bits <= 64))?;
    all.push((op, offset));
    Some((array, all))
}

/// Writes the cells that `var` leads to as cells of the array which `pointer`, its value, points into.
pub fn with_subscripts(term: &Term, var: &Var, pointer: &Term) -> Term {
    let is_alike = |array: &Term| {
        array.ty().element().zip(var.ty().element()).is_some_and(|(a, b)| a.same_as(b) && !b.is_watched())
    };
    let Some((array, all)) = offsets(pointer).filter(|(array, all)| is_alike(array) && !all.is_empty()) else {
        return term.clone();
    };
    term.rewrite(&mut |part| {
        let at = match part.kind() {
            Kind::Index(own, at) if own.as_read() == Some(var) => with_subscripts(at, var, pointer),
            Kind::Deref(own) if own.as_read() == Some(var) => Term::int(0),
            _ => return None,
        };
        let parts = all.iter().map(|(op, offset)| (*op, offset.duplicate())).chain([(BinOp::Add, at)]);
        let sum = parts.fold(Term::int(0), |sum, (op, part)| in_long(op, sum, signed(&part)));
        Some(part.with_kind(Kind::Index(array.duplicate(), sum)))
    })
}

/// The part of a whole value that `place`, a part of `var`, stands for. It is a place if the value is read from one.
fn select(place: &Term, var: &Var, whole: &dyn Fn() -> Term) -> Term {
    match place.kind() {
        Kind::Field(record, name) => {
            let record = select(record, var, whole);
            member(&record, name)
                .filter(|_| !is_bit_field(place))
                .unwrap_or_else(|| place.with_kind(Kind::Field(record, name.clone())))
        }
        Kind::Index(array, index) => {
            place.with_kind(Kind::Index(select(array, var, whole), substitute(index, var, &whole())))
        }
        Kind::Deref(array) => place.with_kind(Kind::Deref(select(array, var, whole))),
        _ => {
            let value = whole();
            if let Kind::Get(source) = value.kind() { source.clone() } else { value }
        }
    }
}

/// What a compound literal gives a field that is no array.
fn member(literal: &Term, name: &str) -> Option<Term> {
    let (Kind::Aggregate(members), Some(record)) = (literal.kind(), literal.ty().as_record()) else { return None };
    let position = record.fields().iter().position(|field| &*field.name == name).filter(|_| !record.is_union)?;
    let ty = &record.fields()[position].ty;
    let zero = || ty.is_arithmetic().then(|| Term::int(0));
    members.get(position).cloned().or_else(zero).filter(|_| !ty.is_array()).map(|value| assigned(&value, ty))
}
