//! What the OpenMP specification demands of a loop's form and surroundings. `trust=` lifts none of it.

use crate::concurrency::collapsed;
use optitrust_ast::{Diagnostic, Directive, Jump, Kind, Loop, LoopMode, Result, Storage, Term, Var};
use optitrust_kernel::{Program, threads::team_directive};

pub fn check_form(term: &Term, header: &Loop) -> Result<()> {
    let nest = collapsed(term);
    let count = header.mode.parallel.as_ref().map_or(1, |parallel| parallel.collapse);
    let is_plain = |inner: &&Term| {
        let uses_outer = |var: &Var| nest.iter().any(|outer| outer.declared().contains(var));
        let is_rectangular =
            inner.children().into_iter().take(3).all(|bound| !bound.free_vars().iter().any(uses_outer));
        is_rectangular
            && inner.directives().is_empty()
            && inner.as_loop().is_some_and(|header| header.mode == LoopMode::default())
    };
    if nest.len() < count || !nest[1..].iter().all(is_plain) {
        return Err(Diagnostic::refused(format!(
            "`collapse({count})` needs {count} plain, perfectly nested loops with independent bounds"
        ))
        .at(term, "from this loop"));
    }
    let body = nest[nest.len() - 1].child(3);
    for (own, Loop { index, start, stop, .. }) in nest.iter().filter_map(|own| Some((own, own.as_loop()?))) {
        let refusal = |why: &str| {
            Diagnostic::refused(format!("OpenMP cannot take the loop over `{index}`: {why}")).at(own, "this loop")
        };
        if index.ty().as_int().is_none_or(|int| int.bits > 64) || stop.ty().as_int().is_none() {
            return Err(refusal("it must count integers of up to 64 bits"));
        }
        if body.descendants().any(|part| assigned(part) == Some(index)) {
            return Err(refusal("its body assigns the index"));
        }
        if [start, stop].into_iter().flat_map(Term::descendants).any(|part| assigned(part).is_some()) {
            return Err(refusal("its bounds assign a variable"));
        }
    }
    if let Some((_, jump)) = body.jumps_out().into_iter().find(|(kind, _)| *kind != Jump::Continue) {
        return Err(Diagnostic::refused(format!("the loop over `{}` may stop early", header.index))
            .at(jump, "this may leave it")
            .help("OpenMP allows no jump out of a loop"));
    }
    // The last pass gathers such a sum in another variable.
    let mut reduced = header.mode.reductions.iter().map(|(_, var)| var).filter(|var| var.ty().as_int().is_some());
    if let Some((var, user)) = reduced.find_map(|var| Some((var, body.descendants().find(|part| spells(part, var))?))) {
        return Err(Diagnostic::refused(format!(
            "the reduction into `{var}` is named by code that cannot be rewritten"
        ))
        .at(user, "here"));
    }
    let is_per_thread = |var: &&Var| var.storage() == Storage::ThreadLocal;
    header.mode.reductions.iter().map(|(_, var)| var).find(is_per_thread).map_or(Ok(()), |var| {
        Err(Diagnostic::refused(format!("OpenMP allows no reduction into the thread-local `{var}`"))
            .at(term, "this loop")
            .help("accumulate into a local variable, and store it after the loop"))
    })
}

/// The variable that this very term assigns.
fn assigned(term: &Term) -> Option<&Var> {
    match term.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => place.as_var(),
        Kind::For(header) => Some(&header.index),
        _ => None,
    }
}

/// Whether this very term has the variable's name in text that is printed as it is.
fn spells(term: &Term, var: &Var) -> bool {
    matches!(term.kind(), Kind::Opaque(opaque) if opaque.mentions.contains(var))
        || term.directives().iter().flat_map(Directive::names).any(|named| named == var)
}

pub fn check_nesting(program: &Program, term: &Term, header: &Loop) -> Result<()> {
    let code = program.with_callees(&header.body);
    let clash = |message: &str, other: &Term| Diagnostic::refused(message).at(term, "this loop").at(other, "and this");
    if let Some(inner) = code.iter().find_map(team_directive) {
        return Err(clash("all the threads of a team must meet a directive in the loop", inner));
    }
    let is_forbidden_in_lanes = |part: &&Term| {
        part.starts_threads() || part.directives().iter().any(|it| it.synchronises() && it.atomic().is_none())
    };
    let mut statements = code.iter().flat_map(Term::descendants).filter(|part| part.as_function().is_none());
    if let Some(inner) = statements.find(is_forbidden_in_lanes).filter(|_| header.mode.simd) {
        return Err(clash(
            "OpenMP allows no parallel loop inside a simd loop, and no directive but `simd` and `atomic`",
            inner,
        ));
    }
    let Some(parallel) = &header.mode.parallel else { return Ok(()) };
    let (around, function) = (program.ancestors(term.id())?, program.function_around(term.id())?);
    let calls_it = |other: &&Term| {
        other.has_lanes()
            && function.as_function().is_some_and(|own| other.is(&function) || program.may_call(other, &own.var))
    };
    if let Some(outer) =
        around.iter().find(|outer| outer.has_lanes()).or_else(|| program.root().descendants().find(calls_it))
    {
        return Err(clash("OpenMP allows no parallel loop inside a simd loop", outer));
    }
    let is_users = |outer: &&Term| {
        outer.directives().iter().any(Directive::is_about_threads)
            || outer.as_loop().and_then(|header| header.mode.parallel.as_ref()).is_some_and(|it| it.is_users)
    };
    match around.iter().find(is_users).or_else(|| team_directive(&function)).filter(|_| !parallel.is_users) {
        Some(outer) => {
            Err(clash("the code already runs in a parallel region of its own, and the loop would open another", outer))
        }
        None => Ok(()),
    }
}
