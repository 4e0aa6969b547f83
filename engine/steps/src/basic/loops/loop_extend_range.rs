use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Result, Term};
use optitrust_legality::count::{Count, amount};

pub const STEP: Step = Step {
    name: "Loop.extend_range",
    params: &[
        Param::TARGET,
        Param::optional("start", ParamType::Code, "None"),
        Param::optional("stop", ParamType::Code, "None"),
    ],
    summary: "Makes a loop begin at `start`, or go on until just before `stop`, with its body under an `if` that skips \
        the new iterations. A bound that might cut off old iterations becomes a `min` or `max`.",
    condition: "The loop is a plain count, by ones if `start` is given. The new bounds are integers that the loop does \
        not change, and that can be computed before it.",
    example: Example {
        c: "\
void kernel(int n, const double *a, double *d) {
  for (int i = 1; i < n - 1; i++) d[i] = a[i + 1] - a[i - 1];
}
",
        script: r#"Loop.extend_range([cFor("i")], start=0, stop="n")"#,
    },
    run: |session, args| {
        let (start, stop) =
            (args.optional_code_text("start", session.program())?, args.optional_code_text("stop", session.program())?);
        session.for_each(&args.target()?, |session, id| extend_range(session, id, start.as_deref(), stop.as_deref()))
    },
};

pub fn extend_range(session: &mut Session, id: NodeId, start: Option<&str>, stop: Option<&str>) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id).named("start", start).named("stop", stop), |edit| {
        let (count, _) = Count::of(edit, id)?;
        if start.or(stop).is_none() {
            return Err(Diagnostic::unusable("give `start`, `stop` or both"));
        }
        if start.is_some() && count.step().abs() != 1 {
            return Err(Diagnostic::refused(format!(
                "from another start, steps of {} might miss the old values",
                count.step()
            ))
            .at(&count.term, "this loop"));
        }
        let start = start.map(|text| amount(edit, text, id)).transpose()?;
        let stop = stop.map(|text| amount(edit, text, id)).transpose()?;
        edit.because("the old iterations keep their order, and the new ones do nothing");

        let has_begun = if count.step() > 0 { BinOp::Ge } else { BinOp::Le };
        count.rebuild(edit, None, |index| {
            let tests = [(&start, has_begun, &count.start), (&stop, count.precedes(), &count.end)];
            let tests = tests.into_iter().filter(|(new, ..)| new.is_some());
            let tests = tests.map(|(_, op, old)| Term::binary(op, Term::read(index), old.duplicate()));
            let body = count.body_at(Term::read(index));
            let test = Term::fold(BinOp::And, tests).unwrap_or(Term::int(1));
            let guarded = Term::statement(optitrust_ast::Kind::If(test, body, Term::seq(vec![])));
            let first = start.clone().map_or(count.start.clone(), |new| count.earlier(new, count.start.clone()));
            let end = stop.clone().map_or(count.end.clone(), |new| count.later(new, count.end.clone()));
            count.over(index, first.duplicate(), end.duplicate(), Term::seq(vec![guarded]))
        })
    })
}
