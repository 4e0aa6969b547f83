//! Arrays that took turns on the stack are there together once a step has joined their blocks or their functions.

use crate::Program;
use optitrust_ast::{Diagnostic, FloatType, Kind, Result, Storage, Term, Type, TypeKind};

/// How much more stack the user's arrays may take than in the source, and how much more in each level of a recursion.
const GROWTH: i128 = 256 << 10;
const RECURSIVE_GROWTH: i128 = 1 << 10;

/// An upper bound on the size, which for a record allows for padding.
pub fn most_bytes(ty: &Type) -> Option<i128> {
    match ty.kind() {
        TypeKind::Array(element, length) => most_bytes(element)?.checked_mul(length.as_ref()?.constant_value()?),
        TypeKind::Record(record) => {
            let unit = i128::from(ty.most_alignment().max(16));
            let padded = |field: &Type| Some(most_bytes(field)?.checked_add(unit - 1)? / unit * unit);
            record.fields().iter().try_fold(0, |sum: i128, field| sum.checked_add(padded(&field.ty)?))
        }
        TypeKind::Float(FloatType::LongDouble) => Some(16),
        // A complex number or a vector.
        TypeKind::Other(_) => Some(64),
        _ => ty.size(),
    }
}

/// `old` is the function before the step.
pub(super) fn refuse_growth(program: &Program, function: &Term, old: &Term) -> Result<()> {
    let own = frame(function);
    if own <= frame(old) {
        return Ok(());
    }
    let source = program.source().statements().iter().find(|item| item.id() == old.id()).unwrap_or(old);
    let is_recursive = function.as_function().is_some_and(|it| program.may_call(&it.body, &it.var));
    let deepest = |function| program.with_callees(function).iter().skip(1).map(frame).max().unwrap_or(0);
    let (growth, limit) = match is_recursive {
        true => (own - frame(source), RECURSIVE_GROWTH),
        false => (own + deepest(function) - frame(source) - deepest(source), GROWTH),
    };
    let Some(largest) = function.descendants().max_by_key(|term| declared_bytes(term)).filter(|_| growth > limit)
    else {
        return Ok(());
    };
    Err(Diagnostic::refused(format!("the local arrays would take {} KiB more of the stack", growth >> 10))
        .at(largest, "this is the largest")
        .help("allocate it with `malloc`"))
}

/// The most bytes of arrays and structures that are in scope at once. One of variable length keeps its own block.
fn frame(term: &Term) -> i128 {
    let parts = term.children();
    let inner = parts.iter().map(|part| frame(part)).max().unwrap_or(0);
    parts.into_iter().map(declared_bytes).sum::<i128>() + inner
}

fn declared_bytes(term: &Term) -> i128 {
    let Kind::Let(var, _) = term.kind() else { return 0 };
    let is_counted = var.storage() == Storage::Local && (var.ty().is_array() || var.ty().as_record().is_some());
    most_bytes(var.ty()).filter(|_| is_counted).map_or(0, |bytes| bytes.min(i64::MAX.into()))
}
