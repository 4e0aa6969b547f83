//! Putting a `long` value for a loop's index.

use optitrust_analysis::{Region, Writes, defined};
use optitrust_ast::{BinOp, Directive, Kind, Loop, Term, Type, Var};
use optitrust_legality::bounds;

/// The first value of the index, if the body may compute it again.
pub fn repeatable_start(header: &Loop) -> Option<Term> {
    let is_plain =
        |part: &Term| !matches!(part.kind(), Kind::Get(place) if !place.as_var().is_some_and(Var::is_automatic));
    let is_fixed = Writes::of([&header.body]).vars.is_disjoint(&header.start.free_vars());
    (header.declares
        && is_fixed
        && header.start.descendants().all(is_plain)
        && !header.start.has_effects()
        && !header.stop.has_effects())
    .then(|| bounds::start_of(header))
}

/// The first value of an index that counts up by one, and the value after its last, if the body may compute them again.
pub fn long_bounds(header: &Loop) -> Option<(Term, Term)> {
    let stop = bounds::plus(bounds::stop_of(header), bounds::is_inclusive(header.comparison).into());
    Some((repeatable_start(header)?.converted(&Type::long()), stop.converted(&Type::long())))
}

/// Where the iterations start that fill no whole step. It is not below `stop` if there are none.
pub fn after_whole_steps(start: Term, stop: Term, step: i128) -> Term {
    let count = if start.constant_value() == Some(0) {
        stop.duplicate()
    } else {
        Term::binary(BinOp::Sub, stop.duplicate(), start)
    };
    Term::binary(BinOp::Sub, stop, Term::binary(BinOp::Rem, count, Term::int(step)))
}

/// Whether only plain terms name the index, so that a value can stand for it.
pub fn is_replaceable(header: &Loop) -> bool {
    header.body.descendants().all(|part| match part.kind() {
        Kind::Opaque(opaque) => opaque.inert && !opaque.has_labels && !opaque.mentions.contains(&header.index),
        _ => !part.directives().iter().any(Directive::is_about_threads),
    })
}

/// `term` with the signed `value` for `index`. Subscripts are computed in `long`; all else keeps its type.
pub fn with_index(term: &Term, index: &Var, value: &Term) -> Term {
    if !term.mentions(index) {
        return term.clone();
    }
    match term.kind() {
        _ if term.as_read() == Some(index) => match value.constant_value() {
            Some(constant) if term.ty().same_as(&Type::int()) => Term::int(constant),
            _ => value.duplicate().converted(term.ty()),
        },
        Kind::Index(array, subscript) => {
            term.with_kind(Kind::Index(with_index(array, index, value), widely(subscript, index, value)))
        }
        Kind::Let(var, _) if !var.ty().lengths().is_empty() => {
            term.substitute(index, &value.clone().converted(index.ty()))
        }
        _ => term.map_children(|child| with_index(child, index, value)),
    }
}

/// The same number, perhaps in a wider signed type.
fn widely(term: &Term, index: &Var, value: &Term) -> Term {
    let is_signed = |term: &Term| term.ty().promoted().as_int().is_some_and(|int| int.signed && int.bits <= 64);
    match term.kind() {
        _ if !term.mentions(index) => term.clone(),
        _ if term.as_read() == Some(index) => value.duplicate(),
        Kind::Cast(operand) if term.ty().same_as(&Type::long()) && operand.as_read() == Some(index) => {
            value.duplicate().converted(term.ty())
        }
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::FloorDiv), left, right)
            if is_signed(term) && is_signed(left) && is_signed(right) =>
        {
            let new = Term::binary(*op, widely(left, index, value), widely(right, index, value));
            // The value may be narrower than the index was.
            let is_narrower = new.ty().as_int().zip(term.ty().as_int()).is_some_and(|(new, old)| new.bits < old.bits);
            if is_narrower {
                Term::binary(*op, new.child(0).clone().cast(term.ty()), new.child(1).clone())
            } else {
                new
            }
        }
        _ => with_index(term, index, value),
    }
}

/// Drops the casts to `int` that steps left in subscripts, where they change no value. They hide the strides from
/// the compiler.
pub fn without_narrowing(region: &Region, term: &Term) -> Term {
    let term = term.map_children(|child| without_narrowing(region, child));
    let Kind::Index(array, subscript) = term.kind() else { return term };
    let wide = uncast(region, subscript);
    if wide.is(subscript) { term.clone() } else { term.with_kind(Kind::Index(array.clone(), wide)) }
}

fn uncast(region: &Region, term: &Term) -> Term {
    let is_signed = |term: &Term| term.ty().as_int().is_some_and(|int| int.signed && int.bits >= 32);
    match term.kind() {
        _ if term.is_verbatim() || !is_signed(term) || !term.children().into_iter().all(is_signed) => term.clone(),
        Kind::Cast(operand) if operand.ty().same_as(&Type::long()) => {
            let fits = region.value(operand).zip(term.ty().as_int()).is_some_and(|(value, int)| {
                let overflows = !value.affine().between(int.min(), int.max()) & &*region.point(operand).context;
                int.bits < 64 && defined(overflows, []).is_impossible()
            });
            if fits { operand.clone() } else { term.clone() }
        }
        Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) => {
            let (wide_left, wide_right) = (uncast(region, left), uncast(region, right));
            if wide_left.is(left) && wide_right.is(right) {
                term.clone()
            } else {
                Term::binary(*op, wide_left, wide_right)
            }
        }
        _ => term.clone(),
    }
}
