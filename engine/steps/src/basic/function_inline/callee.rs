//! Which functions can be inlined, and where.

use crate::{Program, basic::copying::words};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, TypeKind, Var};
use std::collections::BTreeSet;

/// These act on the frame of the function that calls them.
const FRAME_FUNCTIONS: [&str; 7] =
    ["alloca", "setjmp", "sigsetjmp", "vfork", "frame_address", "return_address", "va_start"];

/// The function that `call` calls, and its definition.
pub(in crate::basic) fn called(program: &Program, call: &Term) -> Result<(Var, Term)> {
    let Kind::Call(callee, _) = call.kind() else {
        return Err(Diagnostic::unusable("the target is not a call").at(call, "it matches this"));
    };
    let Some(function) = callee.as_var().filter(|var| var.storage() == Storage::Function) else {
        return Err(Diagnostic::refused("the call goes through a pointer, so its function is not known").at(call, "here"));
    };
    match (program.definition(function), program.unit.why_opaque(function.name())) {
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
    let has_ellipsis = !function.params.is_empty()
        && matches!(function.var.ty().kind(), TypeKind::Function(signature) if signature.variadic);
    if has_ellipsis || call.children().len() != function.params.len() + 1 {
        return Err(refuse("it takes a varying number of arguments", call));
    }
    if program.assumptions.iter().any(|assumed| assumed.function == definition.id()) {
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
        let has = |names: &[&str]| opaque.string.is_none() && words(&opaque.text).any(|word| names.contains(&word));
        if opaque.exits && has(&["return"]) {
            return Err(refuse(&format!("it returns from inside {}", opaque.what), part)
                .help("set a variable there, and return it at the end"));
        }
        if has(&["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"]) && !is_in_assertion(definition, part) {
            return Err(refuse("it uses its own name", part));
        }
    }
    if reaches(program, definition, &function.var, &mut BTreeSet::new()) {
        return Err(refuse("it is recursive", call));
    }
    Ok(())
}

/// A failed assertion ends the program, and its message may well name the function that now holds it.
fn is_in_assertion(definition: &Term, part: &Term) -> bool {
    let is_failure = |term: &Term| term.named().iter().any(|var| var.name().starts_with("__assert"));
    let fails = |term: &&Term| is_failure(term) || term.children().first().is_some_and(|callee| is_failure(callee));
    definition.descendants().filter(fails).any(|failure| failure.path_to(part.id()).is_some())
}

fn reaches(program: &Program, from: &Term, function: &Var, seen: &mut BTreeSet<Var>) -> bool {
    from.free_vars().into_iter().filter(|var| var.storage() == Storage::Function).any(|var| {
        var == *function
            || seen.insert(var.clone()) && program.definition(&var).is_some_and(|next| reaches(program, &next, function, seen))
    })
}

/// Refuses code whose globals, types or enumerators mean nothing at `at`, or something else.
pub(in crate::basic) fn check_in_scope(program: &Program, code: &Term, at: NodeId) -> Result<()> {
    let (caller, items) = (program.function_around(at)?, program.root.statements());
    let (earlier, later) = items.split_at(items.iter().position(|item| item.is(&caller)).map_or(0, |at| at + 1));
    let declares = |items: &[Term], var: &Var| {
        items.iter().any(|item| item.as_function().map_or(item.declared().contains(var), |function| function.var == *var))
    };
    let refuse = |name: &str| {
        Diagnostic::refused(format!("the body names `{name}`, which is not declared before the calling function"))
            .at(code, "in this function")
            .help(format!("declare `{name}` above the caller"))
    };
    for var in code.free_vars().iter().filter(|var| !var.name().starts_with("__builtin_")) {
        if !declares(earlier, var) && (declares(later, var) || program.unit.global(var.name()) != Some(var)) {
            return Err(refuse(var.name()));
        }
    }
    let text = optitrust_c::show(code);
    let used: BTreeSet<&str> = words(&text).collect();
    let named: BTreeSet<String> = code.descendants().flat_map(|part| [part.named(), part.declared().to_vec()].concat()).map(|var| var.name().to_owned()).collect();
    let is_type_or_constant = |name: &str| used.contains(name) && !named.contains(name);
    for item in later.iter().take_while(|item| item.id() != code.id()) {
        if let Kind::TypeDef(definition) = item.kind()
            && is_type_or_constant(&definition.name)
        {
            return Err(refuse(&definition.name));
        }
    }
    let hides = |var: &Var| var.is_automatic() && is_type_or_constant(var.name()) && program.unit.typedef(var.name()).is_some();
    match program.visible_at(at)?.into_iter().find(hides) {
        None => Ok(()),
        Some(var) => Err(Diagnostic::refused(format!("the variable `{var}` hides a type that the body names"))
            .at(&program.term(at)?, "here")
            .help("rename the variable with `Variable.rename`")),
    }
}
