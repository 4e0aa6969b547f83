//! The tests by which a program learns that a function of the C library has failed, and has set `errno`.

use crate::Program;
use optitrust_ast::{BinOp, Kind, Term, UnOp};

/// How a function reports a failure.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Null,
    /// -1, where a success is 0.
    Status,
    /// A negative number.
    Negative,
    /// Fewer items than it was given.
    Short,
}

const FUNCTIONS: [(Sign, &str); 4] = [
    (
        Sign::Null,
        "malloc calloc realloc aligned_alloc strdup strndup fopen fdopen freopen tmpfile popen opendir realpath getcwd",
    ),
    (
        Sign::Status,
        "fclose fflush fseek remove rename close stat fstat mkdir chdir unlink pipe munmap clock_gettime gettimeofday",
    ),
    (
        Sign::Negative,
        "printf fprintf puts fputs fputc putchar ftell open creat read write pread pwrite lseek dup socket mmap",
    ),
    (Sign::Short, "fwrite"),
];

/// Whether `test` holds only if a call in it, or in the statements just before it, has failed.
pub(super) fn is_failure(program: &Program, test: &Term, before: &[Term]) -> bool {
    let sign = |value: &Term| sign_of(program, value, before);
    match test.kind() {
        Kind::Binary(BinOp::Or, left, right) => is_failure(program, left, before) && is_failure(program, right, before),
        Kind::Binary(BinOp::And, left, right) => {
            is_failure(program, left, before) || is_failure(program, right, before)
        }
        Kind::Unary(UnOp::Not, value) => sign(value) == Some(Sign::Null),
        Kind::Binary(op, value, other) => matches!(
            (sign(value), op, other.without_casts().constant_value()),
            (Some(Sign::Null), BinOp::Eq, Some(0))
                | (Some(Sign::Status), BinOp::Ne, Some(0))
                | (Some(Sign::Status | Sign::Negative), BinOp::Lt, Some(0))
                | (Some(Sign::Status | Sign::Negative), BinOp::Eq, Some(-1))
                | (Some(Sign::Short), BinOp::Ne | BinOp::Lt, _)
        ),
        _ => sign(test) == Some(Sign::Status),
    }
}

/// The sign of the call whose result the value is.
fn sign_of(program: &Program, value: &Term, before: &[Term]) -> Option<Sign> {
    match value.without_casts().kind() {
        Kind::Call(callee, _) => {
            let name = callee.as_var().filter(|function| program.unit.is_library(function))?.name();
            FUNCTIONS.iter().find(|(_, names)| names.split(' ').any(|known| known == name)).map(|(sign, _)| *sign)
        }
        Kind::Set { op: None, value, .. } => sign_of(program, value, before),
        Kind::Get(place) => {
            let names_it =
                |part: &Term| part.same_as(place) || place.as_var().is_some_and(|var| part.declared().contains(var));
            let last = before.iter().rfind(|statement| statement.descendants().any(names_it))?;
            match last.kind() {
                Kind::Let(var, Some(value)) if place.as_var() == Some(var) => sign_of(program, value, &[]),
                Kind::Set { place: own, op: None, value } if own.same_as(place) => sign_of(program, value, &[]),
                _ => None,
            }
        }
        _ => None,
    }
}
