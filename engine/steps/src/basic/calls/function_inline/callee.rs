//! Which functions can be inlined, and where.

use optitrust_ast::{Diagnostic, Kind, Result, Storage, Term, TypeKind, Var};
use optitrust_kernel::Program;
use std::collections::BTreeSet;

/// These act on the frame of the function that calls them.
const FRAME_FUNCTIONS: [&str; 7] =
    ["alloca", "setjmp", "sigsetjmp", "vfork", "frame_address", "return_address", "va_start"];

/// The function that `call` calls, and its definition.
pub(super) fn called(program: &Program, call: &Term) -> Result<(Var, Term)> {
    let Kind::Call(callee, _) = call.kind() else {
        return Err(Diagnostic::unusable("the target is not a call").at(call, "it matches this"));
    };
    let Some(function) = callee.as_var().filter(|var| var.storage() == Storage::Function) else {
        return Err(
            Diagnostic::refused("the call goes through a pointer, so its function is not known").at(call, "here")
        );
    };
    match (program.definition(function), program.unit().why_opaque(function.name())) {
        (Some(definition), _) if definition.as_function().is_some() => Ok((function.clone(), definition)),
        (_, Some(reason)) => Err(reason.clone().at(call, "called here")),
        _ => Err(Diagnostic::refused(format!("the definition of `{function}` is not known"))
            .at(call, "called here")
            .help("give the file that defines it with `--with`")),
    }
}

pub(super) fn check_inlinable(program: &Program, call: &Term, definition: &Term) -> Result<()> {
    let Some(function) = definition.as_function() else { return Ok(()) };
    let refuse = |reason: &str, part: &Term| {
        Diagnostic::refused(format!("`{}` cannot be inlined: {reason}", function.var)).at(part, "here")
    };
    if let Some(caller) = program.function_around(call.id())?.as_function() {
        program
            .unit()
            .check_same_dialect(function.var.name(), caller.var.name())
            .map_err(|error| error.at(call, "here"))?;
    }
    let has_ellipsis = !function.params.is_empty()
        && matches!(function.var.ty().kind(), TypeKind::Function(signature) if signature.variadic);
    if has_ellipsis || call.children().len() != function.params.len() + 1 {
        return Err(refuse("it takes a varying number of arguments", call));
    }
    if program.assumptions().iter().any(|assumed| assumed.function == definition.id()) {
        return Err(refuse("its rewritten body needs a run-time test on entry", call)
            .help("inline it first, and then transform the copy"));
    }
    let acts_on_frame = |var: &Var| {
        let name = var.name().trim_start_matches("__builtin_").trim_start_matches('_');
        var.storage() == Storage::Function && FRAME_FUNCTIONS.contains(&name)
    };
    for part in definition.descendants() {
        if let Some(var) = part.named().into_iter().find(acts_on_frame) {
            return Err(refuse(&format!("`{var}` would act on the caller's frame"), part));
        }
        let Kind::Opaque(opaque) = part.kind() else { continue };
        if opaque.jumps.contains(&optitrust_ast::Jump::Return) {
            return Err(refuse(&format!("it returns from inside {}", opaque.what), part)
                .help("set a variable there, and return it at the end"));
        }
    }
    if reaches(program, definition, &function.var, &mut BTreeSet::new()) {
        return Err(refuse("it is recursive", call));
    }
    Ok(())
}

fn reaches(program: &Program, from: &Term, function: &Var, seen: &mut BTreeSet<Var>) -> bool {
    from.free_vars().into_iter().filter(|var| var.storage() == Storage::Function).any(|var| {
        var == *function
            || seen.insert(var.clone())
                && program.definition(&var).is_some_and(|next| reaches(program, &next, function, seen))
    })
}
