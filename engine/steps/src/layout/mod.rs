//! What the steps that change the layout or the units of data share: finding every use, and refusing what escapes.

pub mod aligned;
pub mod boundary;
pub mod buffer;
pub mod coverage;
pub mod dissolve;
pub mod measured;
pub mod members;
pub mod private;
pub mod reindex;
pub mod retype;
pub mod steady;
pub mod unit_amount;
pub mod units;

use optitrust_ast::{BinOp, Kind, Result, Term, Type};
pub use optitrust_legality::declared::{escape, spells};

/// [`Term::map_children`] with a rewrite that may fail.
pub fn try_children(term: &Term, mut rewrite: impl FnMut(&Term) -> Result<Term>) -> Result<Term> {
    let mut failure = None;
    let new = term.map_children(|child| match failure.is_none().then(|| rewrite(child)) {
        Some(Ok(new)) => new,
        Some(Err(error)) => {
            failure = Some(error);
            child.clone()
        }
        None => child.clone(),
    });
    failure.map_or(Ok(new), Err)
}

/// The block with each statement replaced by any number of them, which take over its comments and marks.
pub fn try_statements(block: &Term, mut rewrite: impl FnMut(&Term) -> Result<Vec<Term>>) -> Result<Term> {
    let (mut statements, mut changed) = (vec![], false);
    for old in block.statements() {
        let mut new = old.governing(rewrite(old)?);
        changed |= !matches!(&new[..], [only] if only.is(old));
        if !new.is_empty() && !new.iter().any(|statement| statement.id() == old.id()) {
            let last = new.len() - 1;
            let notes = old.notes().clone();
            new[0] = new[0].with_notes(|first| (first.before, first.marks) = (notes.before, notes.marks));
            new[last] = new[last].with_notes(|last| last.after = notes.after);
        }
        statements.extend(new);
    }
    Ok(if changed { block.with_statements(statements) } else { block.clone() })
}

/// Takes `rank` subscripts off a place: `a` and `[i, j]` for `a[i][j]`. `*(p + i)` counts as `p[i]`.
pub fn subscripted(place: &Term, rank: usize) -> Option<(&Term, Vec<Term>)> {
    let (base, subscript) = match place.kind() {
        _ if rank == 0 => return Some((place, vec![])),
        Kind::Index(base, subscript) => (base, subscript.clone()),
        Kind::Deref(pointer) => match pointer.kind() {
            Kind::Binary(BinOp::Add, base, offset) if base.ty().element().is_some() => (base, offset.clone()),
            _ => (pointer, Term::int(0)),
        },
        _ => return None,
    };
    let base = if base.as_read().is_some() { base.child(0) } else { base };
    let (holder, mut subscripts) = subscripted(base, rank - 1)?;
    subscripts.push(subscript);
    Some((holder, subscripts))
}

/// The array type with these lengths, outermost first.
pub fn array_of(cell: &Type, lengths: &[Term]) -> Type {
    lengths.iter().rev().fold(cell.clone(), |inner, length| inner.array_of(length.clone()))
}

/// `speedX` for the field `x` of `speed`, and `old_speed_x` for that of `old_speed`.
pub fn part_name(whole: &str, field: &str) -> String {
    if whole.contains('_') || field.contains('_') {
        return format!("{whole}_{field}");
    }
    let mut letters = field.chars();
    format!("{whole}{}{}", letters.next().unwrap_or_default().to_uppercase(), letters.as_str())
}

/// The factors of a product.
pub fn factors(term: &Term) -> Vec<&Term> {
    match term.kind() {
        Kind::Binary(BinOp::Mul, a, b) => [factors(a), factors(b)].concat(),
        _ => vec![term],
    }
}

/// A size without the idle cast to `size_t` that `MALLOC1(n, sizeof(T))` gives it.
pub fn uncast_size(term: &Term) -> &Term {
    match term.kind() {
        Kind::Cast(inner) if inner.ty().same_as(term.ty()) => inner,
        _ => term,
    }
}

pub fn is_null(term: &Term) -> bool {
    term.without_casts().constant_value() == Some(0)
}

/// The name and arguments of a call to the C library.
pub fn library_call<'a>(term: &'a Term, program: &optitrust_kernel::Program) -> Option<(&'a str, &'a [Term])> {
    let Kind::Call(callee, arguments) = term.without_casts().kind() else { return None };
    Some((callee.as_var().filter(|function| program.unit().is_library(function))?.name(), arguments))
}
