use crate::{Args, Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{Diagnostic, Loop, NodeId, Notes, Result, Storage, Term, Type};
use optitrust_kernel::headers::with_comments_of;
use optitrust_legality::{concurrency::refuse_directives, count::Count, motion::check_idempotent};

const LARGEST_SPAN: i128 = 1 << 30;

pub const STEP: Step = Step {
    name: "Loop.slide",
    params: &[
        Param::TARGET,
        Param::required("size", ParamType::Code),
        Param::required("step", ParamType::Code),
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Splits a loop into windows of `size` iterations that start `step` iterations apart, so that each runs again \
        the last `size - step` of the one before. `index` is a window's first iteration. The last window may be partial.",
    condition: "The loop is a plain count and not parallel, and `step` is at most `size`. Running an iteration again changes \
        nothing: the loop reads nothing that it writes, and has no I/O or allocation.",
    example: Example {
        c: "\
void kernel(int n, const float *in, float *out) {
  for (int i = 0; i < n; i++) out[i] = in[i] + in[i + 1];
}
",
        script: r#"Loop.slide([cFor("i")], size=10, step=8, index="bi")"#,
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| slide(session, id, args)),
};

fn slide(session: &mut Session, id: NodeId, args: &Args) -> Result<()> {
    let constant = |name: &str| {
        let value =
            args.code(name, session.program(), id)?.constant_value().filter(|it| (1..=LARGEST_SPAN).contains(it));
        value.ok_or_else(|| Diagnostic::unusable(format!("`{name}` must be a constant from 1 to {LARGEST_SPAN}")))
    };
    let (size, step, name) = (constant("size")?, constant("step")?, args.get::<Option<String>>("index")?);
    prepare_loop(session, id)?;
    let call = Call::new(STEP.name).arg(id).named("size", size).named("step", step).named("index", name.clone());
    session.basic(call, |edit| {
        let (count, region) = Count::of(edit, id)?;
        let refuse = |why: String| Err(Diagnostic::refused(why).at(&count.term, "this loop"));
        if step > size {
            return refuse(format!("windows of {size} that start {step} apart would leave iterations out"));
        }
        if size * count.step().abs() > LARGEST_SPAN {
            return refuse(format!("a window would cover more than {LARGEST_SPAN} values"));
        }
        if count.header.mode.parallel.is_some() {
            return refuse("the loop is parallel, and its windows would write the same cells".into());
        }
        refuse_directives(&count.header.body)?;
        edit.prove(|edit| {
            let mut proof = edit.proof(id)?;
            check_idempotent(edit, &region, &count.term, &mut proof)?;
            edit.because("each run of an iteration stores the same values, and their last runs keep their order");
            Ok(())
        })?;

        let name = edit.name_or_fresh(name.as_deref(), &format!("b{}", count.header.index), id)?;
        let window = count.header.index.derive(&name, Type::long(), Storage::Local);
        count.rebuild(edit, None, |index| {
            let end = count.earlier(count.after(Term::read(&window), Term::int(size)), count.end.duplicate());
            let inner = count.over(index, Term::read(&window), end, count.body_at(Term::read(index)));
            // A loop that is shorter than the overlap still needs one window.
            let past_first = count.after(count.start.duplicate(), Term::int(1));
            let stop = count.later(count.after(count.end.duplicate(), Term::int(step - size)), past_first);
            let outer = Term::from(Loop {
                comparison: count.precedes(),
                step: Term::int(step * count.step()),
                axes: count.header.axes.clone(),
                by: count.header.by.saturating_mul(step as u64),
                ..Loop::counting(
                    &window,
                    count.start.duplicate(),
                    stop,
                    vec![with_comments_of(&inner, &Notes::default())],
                )
            });
            with_comments_of(&outer, count.term.notes())
        })
    })
}
