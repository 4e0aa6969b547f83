//! What the iterations of a parallel loop keep on the stack. A worker's is far smaller than the main thread's.

use optitrust_ast::{Diagnostic, Kind, Result, Storage, Term, Var};
use optitrust_kernel::{Program, checks::frames::most_bytes};

/// The most bytes of the user's variables in an iteration. With the buffers of steps, they fit in the 128 KiB of musl.
const ITERATION_BYTES: i128 = 64 << 10;
const TEMPORARY_BYTES: i128 = 4 << 10;

/// The arrays of the loop's body that must become buffers, which the last pass then puts on the heap. Refuses if the
/// rest, with the variables of the functions that the loop calls, may not fit on a worker's stack.
pub fn arrays_to_move(program: &Program, body: &Term) -> Result<Vec<Var>> {
    let code = program.with_callees(body);
    let is_recursive = |callee: &&Term| callee.as_function().is_some_and(|it| program.may_call(&it.body, &it.var));
    if let Some(callee) = code.iter().find(is_recursive) {
        return Err(
            Diagnostic::refused("a recursion may not fit on the stack of a thread").at(callee, "this calls itself")
        );
    }
    let mut objects = vec![];
    for term in code.iter().flat_map(Term::descendants) {
        let own = term.declared().iter().filter(|var| matches!(var.storage(), Storage::Local | Storage::Param));
        objects.extend(own.map(|var| (var, term, size_of(var, term))));
        let is_temporary = !term.is_place() && !matches!(term.kind(), Kind::Get(_) | Kind::Set { .. });
        if is_temporary
            && term.ty().as_record().is_some()
            && most_bytes(term.ty()).is_none_or(|bytes| bytes > TEMPORARY_BYTES)
        {
            return Err(Diagnostic::refused("a large structure may not fit on the stack of a thread")
                .at(term, "this value is kept there"));
        }
        if term.named().iter().any(|var| var.name() == "alloca" || var.name().starts_with("__builtin_alloca")) {
            return Err(
                Diagnostic::refused("the memory of `alloca` would be on the stack of a thread").at(term, "called here")
            );
        }
    }
    let fits = |objects: &[(&Var, &Term, i128)]| {
        objects.iter().fold(0, |sum: i128, (.., bytes)| sum.saturating_add(*bytes)) <= ITERATION_BYTES
    };
    if fits(&objects) {
        return Ok(vec![]);
    }
    let (moved, kept): (Vec<_>, Vec<_>) =
        objects.into_iter().partition(|(var, term, _)| is_movable(program, body, var, term));
    match kept.iter().max_by_key(|(.., bytes)| *bytes).filter(|_| !fits(&kept)) {
        Some((var, declaration, _)) => Err(Diagnostic::refused(format!(
            "`{var}` may not fit on the stack of a thread, where an iteration may keep {} KiB",
            ITERATION_BYTES >> 10
        ))
        .at(declaration, "declared here")
        .help("an array of the loop's own body, with no initialiser, moves to the heap; `Function.inline` brings it there")),
        None => Ok(moved.into_iter().map(|(var, ..)| var.clone()).collect()),
    }
}

fn size_of(var: &Var, declaration: &Term) -> i128 {
    let text = declaration
        .children()
        .first()
        .and_then(|value| value.string_literal())
        .filter(|_| var.ty().dimensions().first().is_some_and(Option::is_none));
    text.map(|text| 4 * (text.len() as i128 + 1)).or_else(|| most_bytes(var.ty())).unwrap_or(i128::MAX)
}

/// Whether a pointer to the array's first row can stand for it.
fn is_movable(program: &Program, body: &Term, var: &Var, declaration: &Term) -> bool {
    let takes_address = |part: &Term| matches!(part.kind(), Kind::AddressOf(place) if place.as_var() == Some(var));
    matches!(declaration.kind(), Kind::Let(_, None))
        && var.ty().is_array()
        && (var.ty().cell().is_arithmetic() || var.ty().cell().is_pointer() || var.ty().cell().as_record().is_some())
        && body.path_to(declaration.id()).is_some()
        && !program.unit().has_attributes(var)
        && var.ty().most_alignment() <= 64
        && body.fixed_use_of(var).is_none()
        && !body.descendants().any(takes_address)
}
