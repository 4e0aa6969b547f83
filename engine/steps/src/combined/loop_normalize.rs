use crate::{
    Call, Example, Param, Session, Step,
    basic::{
        data::matrix_localize::{localize, scratch_arrays},
        loops::{
            loop_elim_counters::{counters, elim_counters},
            loop_elim_swap::elim_swap,
            loop_last_values::{last_values, read_later},
            loop_move_out::move_out,
            loop_to_counted::to_counted,
            reduce_by_blocks::{SHORTEST, Search, by_blocks},
        },
        omp::omp_adopt::{adopt_region, is_region},
        scalars::{
            arith_reciprocal::{real_divisor, reciprocal},
            flow_to_select::{called_extremum, only_assignment, to_select},
            variable_bind::bind,
            variable_inline::inline,
            variable_localize::localize_all,
            variable_to_local::to_local,
        },
    },
    reordering::loop_shift::{Shift, shift},
};
use optitrust_analysis::{Poly, Variables, is_exact_extremum};
use optitrust_ast::{BinOp, Kind, NodeId, Result, Term};
use optitrust_kernel::{Program, copying::mentions};
use optitrust_legality::{
    projection::offsets,
    steady::Steady,
    swaps::{exchange, is_spare, statements_of},
};

pub const STEP: Step = Step {
    name: "Loop.normalize",
    params: &[Param::TARGET],
    summary: "Brings the loops in the target to the form that other steps and the search expect. It applies \
        `Omp.adopt` to a region of `omp for` loops, `Loop.to_counted`, `Loop.elim_counters`, `Loop.last_values` and `Matrix.localize`, `Flow.to_select` to a running \
        minimum or maximum, `Variable.inline` to pointers to rows, and `Loop.shift` to a window that slides. Invariant calls leave their loops. Under \
        `--fp relaxed`, so do the reciprocals of invariant divisors. A target that only repeats sweeps between buffers \
        gets `Loop.elim_swap`, and one that looks for an extreme in a fixed order gets `Reduce.by_blocks`, in vectors.",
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
        for region in session.program().term(id)?.descendants().filter(|part| is_region(part)) {
            _ = session.attempt(|session| adopt_region(session, region.id()));
        }
        let term = session.program().term(id)?;
        let loops = Vec::from_iter(term.descendants().filter(|part| part.loop_body().is_some()));
        count_loops(session, id)?;
        for branch in term
            .descendants()
            .filter(|part| !loops.is_empty() && (is_extremum(part) || called_extremum(part).is_some()))
        {
            _ = session.attempt(|session| to_select(session, branch.id()));
        }
        loops.iter().rev().try_for_each(|own| free_last_values(session, own.id()))?;
        // A loop that only served a last value has gone.
        let loops = Vec::from_iter(loops.into_iter().filter(|own| session.program().contains(own.id())));
        loops.iter().rev().try_for_each(|own| localize_scratch(session, own.id()))?;
        loops.iter().try_for_each(|own| inline_rows(session, own.id()))?;
        loops.iter().try_for_each(|own| fix_window(session, own.id()))?;
        loops.iter().try_for_each(|own| hoist_invariants(session, own.id()))?;
        let term = session.program().term(id)?;
        if sweeps_between_buffers(&term) {
            _ = session.attempt(|session| elim_swap(session, id));
        } else if searches_in_order(session.program(), &term) {
            _ = session.attempt(|session| {
                let scan = by_blocks(session, id)?;
                session.call(Call::new("Omp.simd").arg(scan))
            });
        }
        Ok(())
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

fn localize_scratch(session: &mut Session, id: NodeId) -> Result<()> {
    for var in scratch_arrays(session.program(), &session.program().term(id)?) {
        let global =
            session.program().root().statements().iter().find(|item| item.declared() == [var.clone()]).map(Term::id);
        _ = session.attempt(|session| {
            global.map_or(Ok(()), |global| to_local(session, global))?;
            localize(session, id, var.name())
        });
    }
    Ok(())
}

/// A pointer that an inner loop subscripts would need a copy for each iteration once the loops change places.
fn inline_rows(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    let Some(body) = term.as_loop().map(|header| &header.body) else { return Ok(()) };
    let is_row = |statement: &&Term| {
        let Kind::Let(var, Some(value)) = statement.kind() else { return false };
        let is_cell =
            |part: &&Term| matches!(part.kind(), Kind::Index(own, _) | Kind::Deref(own) if own.as_read() == Some(var));
        let is_in_loop = |part: &Term| part.as_loop().is_some() && part.mentions(var);
        var.ty().is_pointer()
            && !var.ty().qualifiers.restrict
            && offsets(value).is_some()
            && body.descendants().filter(is_cell).count() == mentions(body, var)
            && body.descendants().any(is_in_loop)
    };
    for declaration in body.statements().iter().rev().filter(is_row) {
        _ = session.attempt(|session| inline(session, declaration.id()));
    }
    Ok(())
}

/// A window that slides with an outer index, as in `for (i = x - r; i <= x + r; i++)`, gets bounds that stay.
fn fix_window(session: &mut Session, id: NodeId) -> Result<()> {
    let (program, term) = (session.program(), session.program().term(id)?);
    let slides = |outer: &Term| {
        let index = &outer.as_loop().filter(|header| header.step.constant_value() == Some(1))?.index;
        (term.as_loop().is_some() && term.children()[..2].iter().all(|bound| bound.mentions(index))).then_some(())?;
        let region = program.region(outer.id()).ok()?;
        let (range, symbol) = (region.known_range(&term)?, &region.level(outer)?.index);
        let moves = |bound: &Poly| bound.affine().coefficient(symbol) == 1;
        (moves(&range.first) && moves(&range.stop)).then(|| format!("-(long){index}"))
    };
    if let Some(amount) = program.loops_around(id)?.iter().rev().find_map(slides) {
        _ = session.attempt(|session| shift(session, id, &Shift::By(amount), None));
    }
    Ok(())
}

/// Whether the loop only runs nests over a grid and exchanges its buffers, so that it could be tiled in time.
pub fn sweeps_between_buffers(term: &Term) -> bool {
    let Some(header) = term.as_loop() else { return false };
    let statements = statements_of(&header.body);
    let (sweeps, others): (Vec<_>, Vec<_>) = statements.iter().partition(|own| own.as_loop().is_some());
    let is_set = |own: &&Term| matches!(own.kind(), Kind::Set { .. });
    !sweeps.is_empty() && others.iter().any(is_set) && others.iter().all(|own| exchange(own).is_some() || is_spare(own))
}

/// Whether the loop looks for an extreme whose position, or whose order, keeps it from being a reduction.
pub fn searches_in_order(program: &Program, term: &Term) -> bool {
    let (Some(search), Ok(function)) = (Search::of(term), program.function_around(term.id())) else { return false };
    let is_reduction = search.best.ty().as_int().is_some()
        || program.options().relaxed
        || is_exact_extremum(&function, &Variables::of(&function), search.best, search.extremum.op);
    (search.results.len() > 1 || !is_reduction) && term.constant_count().is_none_or(|count| count >= SHORTEST)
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
        // `Loop.move_out` proves that the loop leaves a field alone, or has the guard see to it.
        let is_fixed = |value: &Term| {
            let pointer = |part: &Term| match part.kind() {
                Kind::Get(place)
                    if let Kind::Field(record, _) = place.kind()
                        && let Kind::Deref(pointer) = record.kind() =>
                {
                    Some(pointer.clone())
                }
                _ => None,
            };
            steady.holds(&value.rewrite(&mut |part| pointer(part)), &|function| program.is_pure_function(function))
        };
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
