use crate::{
    Call, Example, Param, Session, Step,
    basic::{
        loops::{
            loop_elim_counters::{counters, elim_counters},
            loop_last_values::{last_values, read_later},
            loop_move_out::move_out,
            loop_to_counted::to_counted,
        },
        scalars::{
            arith_reciprocal::{real_divisor, reciprocal},
            flow_to_select::{only_assignment, to_select},
            variable_bind::bind,
            variable_localize::localize_all,
        },
    },
};
use optitrust_analysis::Variables;
use optitrust_ast::{BinOp, Kind, NodeId, Result, Term};
use optitrust_legality::steady::Steady;

pub const STEP: Step = Step {
    name: "Loop.normalize",
    params: &[Param::TARGET],
    summary: "Brings the loops in the target to the form that other steps and the search expect. It applies \
        `Loop.to_counted`, `Loop.elim_counters`, `Loop.last_values` and, to a running minimum or maximum, \
        `Flow.to_select`. Invariant calls leave their loops. Under `--fp relaxed`, so do the reciprocals of invariant divisors.",
    condition: "None: what a step refuses stays as it is.",
    example: Example {
        c: "\
#include <math.h>
void kernel(int n, float rate, float *a) {
  while (n-- > 0) *a++ *= expf(-rate);
}
",
        script: r#"Loop.normalize([cWhile()])"#,
    },
    run: |session, args| session.for_each(&args.target()?, normalize),
};

pub fn normalize(session: &mut Session, id: NodeId) -> Result<()> {
    session.combined(Call::new(STEP.name).arg(id), |session| {
        let term = session.program().term(id)?;
        let loops = Vec::from_iter(term.descendants().filter(|part| part.loop_body().is_some()));
        count_loops(session, id)?;
        for branch in term.descendants().filter(|part| !loops.is_empty() && is_extremum(part)) {
            _ = session.attempt(|session| to_select(session, branch.id()));
        }
        loops.iter().rev().try_for_each(|own| free_last_values(session, own.id()))?;
        loops.iter().try_for_each(|own| hoist_invariants(session, own.id()))
    })
}

/// Gives the loops in a term plain counts and subscripts, from the innermost.
pub fn count_loops(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    let loops = Vec::from_iter(term.descendants().filter(|part| part.loop_body().is_some()));
    for own in loops.into_iter().rev() {
        if own.as_loop().is_none() {
            _ = session.attempt(|session| to_counted(session, own.id()));
        }
        if !counters(session.program(), &session.program().term(own.id())?).is_empty() {
            _ = session.attempt(|session| elim_counters(session, own.id()));
        }
    }
    Ok(())
}

/// A variable that is read after the loop ties its iterations together, and an index those of the loops around.
fn free_last_values(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    let Some(header) = term.as_loop() else { return Ok(()) };
    let is_nested = !session.program().loops_around(id)?.is_empty();
    if is_nested && !header.declares && session.program().is_live_after(id, &header.index)? {
        _ = session.attempt(|session| localize_all(session, id));
    }
    if !read_later(session.program(), &session.program().term(id)?).is_empty() {
        _ = session.attempt(|session| last_values(session, id));
    }
    Ok(())
}

/// `if (x > m) m = x;` and its kin.
fn is_extremum(term: &Term) -> bool {
    let Kind::If(test, yes, no) = term.kind() else { return false };
    let has = |side: &Term| test.children().into_iter().any(|own| own.same_as(side));
    no.statements().is_empty()
        && matches!(test.kind(), Kind::Binary(BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge, ..))
        && only_assignment(yes)
            .is_some_and(|(place, value)| place.as_var().is_some() && has(value) && has(&place.clone().get()))
}

/// A compiler moves other invariants by itself, but no call that may set `errno`.
fn hoist_invariants(session: &mut Session, id: NodeId) -> Result<()> {
    let mut tried = vec![];
    loop {
        let program = session.program().clone();
        let (around, variables) = (program.term(id)?, Variables::of(&program.function_around(id)?));
        let steady = Steady::throughout(std::slice::from_ref(&around), None, &variables);
        let is_fixed = |value: &Term| steady.holds(value, &|function| program.is_pure_function(function));
        let is_call = |part: &Term| {
            matches!(part.kind(), Kind::Call(..)) && part.descendants().any(|own| own.as_read().is_some())
        };
        let is_costly = |part: &Term| {
            part.ty().as_float().is_some() && !part.is_place() && part.descendants().any(is_call) && is_fixed(part)
        };
        let divides =
            |part: &Term| program.options().relaxed && !is_fixed(part) && real_divisor(part).is_some_and(is_fixed);
        let mut parts = around.child(3).descendants().filter(|part| !tried.contains(&part.id()));
        let Some(found) = parts.find(|part| is_costly(part) || divides(part)) else { return Ok(()) };
        tried.push(found.id());
        _ = session.attempt(|session| {
            let (stem, value) = match is_costly(found) {
                true => ("invariant", found.id()),
                false => {
                    reciprocal(session, found.id())?;
                    ("reciprocal", session.program().term(found.id())?.child(1).id())
                }
            };
            let name = session.program().fresh_name(stem, id);
            let declaration = bind(session, value, &name, true)?;
            while session.program().term(id)?.path_to(declaration).is_some() {
                move_out(session, declaration)?;
            }
            Ok(())
        });
    }
}
