use crate::{Call, Example, Param, ParamType, Session, Step, layout::steady::is_steady};
use optitrust_analysis::{Proof, Variables, defined, owner};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Type};
use optitrust_kernel::{Choice, Program, effects::Effects};
use optitrust_legality::motion::{check_defined, refuse_effects, refuse_unset};

const THREAD_NUMBER: &str = "omp_get_thread_num()";

pub const STEP: Step = Step {
    name: "Specialize.any",
    params: &[Param::required("choice", ParamType::Code), Param::TARGET],
    summary: "Puts an expression for each `ANY(n)` at or inside the target. The choice \"omp_get_thread_num()\" is the \
              thread's number in the nearest loop that is made parallel, which then gets at most `n` threads.",
    condition: "The expression has no effect, cannot trap, and lies between 0 and `n - 1`. The expression around it \
                assigns nothing that it reads. The thread's number only chooses among the copies of `Matrix.delocalize`.",
    example: Example {
        c: "\
unsigned kernel(int n, const unsigned *a) {
  unsigned total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}
",
        script: r#"Matrix.delocalize("total", [cFor("i")], into="totals", dim=4)
Specialize.any("i % 4", [cAny])"#,
    },
    run: |session, args| {
        let choice = args.code_text("choice", session.program())?;
        session.for_each(&args.target()?, |session, id| specialize(session, id, &choice))
    },
};

fn specialize(session: &mut Session, id: NodeId, text: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(text).arg(id), |edit| {
        let target = edit.term(id)?;
        let is_open = |term: &&Term| {
            matches!(term.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(|function| edit.is_any(function)))
        };
        let calls: Vec<&Term> = target.descendants().filter(is_open).collect();
        if calls.is_empty() {
            return Err(Diagnostic::refused("the target has no `ANY`").at(&target, "it matches this"));
        }
        for call in calls.into_iter().rev() {
            let (count, statement) = (edit.term(call.id())?.child(1).clone(), edit.statement_around(call.id())?);
            let located = |error: Diagnostic| error.at(&statement, "the choice is made here");
            let choice = if text.split_whitespace().collect::<String>() == THREAD_NUMBER {
                if !is_steady(edit, &count, call.id())? {
                    let count = optitrust_c::show(&count);
                    return Err(located(Diagnostic::refused(format!("`{count}` may change, so it cannot limit threads"))));
                }
                edit.prove(|edit| require_choice_of_copy(edit, call.id()).map_err(located))?;
                edit.because("the parallel loop will have no more threads than there are choices");
                Choice::Thread.call(Some(&count))
            } else {
                let choice = edit.parse_at(text, call.id())?;
                if choice.ty().as_int().is_none() {
                    return Err(Diagnostic::unusable(format!("`{text}` is not an integer")));
                }
                let choice = if choice.ty().promoted().same_as(&Type::int()) { choice } else { choice.cast(&Type::int()) };
                edit.prove(|edit| {
                    refuse_unsequenced(edit, call.id(), &choice)?;
                    let mut proof = edit.proof(call.id())?;
prove_in_range(edit, call.id(), &count, &choice, &mut proof).map_err(located)?;
                    edit.because(format!("`{text}` is one of the indices that `ANY` allows"));
                    Ok(())
                })?;
                choice
            };
            edit.replace(call.id(), choice)?;
        }
        Ok(())
    })
}

/// The thread's number changes when a loop around it is made parallel, so any value must do at each use.
fn require_choice_of_copy(program: &Program, call: NodeId) -> Result<()> {
    let cell = program.ancestors(call)?.into_iter().rfind(|outer| matches!(outer.kind(), Kind::Index(..)));
    match cell.as_ref().and_then(Term::root_var).is_some_and(|array| program.delocalized().contains_key(array)) {
        true => Ok(()),
        false => {
            Err(Diagnostic::refused("the thread's number can only choose among the copies of `Matrix.delocalize`")
                .help("choose it straight after that step"))
        }
    }
}

/// C leaves `a[u] += u++` undefined.
fn refuse_unsequenced(program: &Program, call: NodeId, choice: &Term) -> Result<()> {
    let (around, variables) = (program.ancestors(call)?, Variables::of(&program.function_around(call)?));
    let is_expression =
        |term: &&Term| !matches!(term.kind(), Kind::Seq(_) | Kind::If(..) | Kind::For(_) | Kind::Repeat(_));
    let reads_memory = Effects::of(program, &variables, choice).reads_memory;
    let changes_choice = |part: &&Term| match part.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } if part.path_to(call).is_none() => {
            owner(place).filter(|var| variables.is_private(var)).map_or(reads_memory, |var| choice.mentions(var))
        }
        _ => false,
    };
    let whole = around.iter().rev().take_while(is_expression).last();
    whole.and_then(|whole| whole.descendants().find(changes_choice)).map_or(Ok(()), |write| {
        Err(Diagnostic::refused(format!("the same expression may change `{}`", optitrust_c::show(choice)))
            .at(write, "assigned here")
            .help("make the assignment a statement of its own"))
    })
}

fn prove_in_range(program: &Program, call: NodeId, count: &Term, choice: &Term, proof: &mut Proof) -> Result<()> {
    // `ANY(n)` has a meaning only if `n` is positive.
    let is_positive = Term::binary(BinOp::Gt, count.clone(), Term::int(0));
    let mut trial = program.clone();
    trial.replace(call, Term::conditional(is_positive, choice.clone(), Term::int(0)))?;
    let region = trial.region(choice.id())?;
    refuse_effects(&region, count)?;
    refuse_effects(&region, choice)?;
    refuse_unset(&trial, choice)?;
    check_defined(&trial, &region, choice, &[], proof)?;
    let is_inside = region.value(choice).zip(region.value(count)).is_some_and(|(choice_value, count)| {
        let outside = !choice_value.affine().between(0, count.affine() - 1);
        defined(outside & &*region.point(choice).context, []).is_impossible()
    });
    if !is_inside {
        let [choice, count] = [choice, count].map(optitrust_c::show);
        return Err(Diagnostic::refused(format!("`{choice}` is not proved to be at least 0 and below `{count}`"))
            .help("choose a loop's index or a remainder, or give `trust=`"));
    }
    proof.assume(region.premises().iter().cloned());
    Ok(())
}
