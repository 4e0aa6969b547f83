use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_analysis::Proof;
use optitrust_ast::{BinOp, NodeId, Result, Term};
use optitrust_legality::{count::Count, motion::in_long};

pub const STEP: Step = Step {
    name: "Loop.reverse",
    params: &[Param::TARGET],
    summary: "Runs the iterations of a loop in the opposite order.",
    condition: "The loop is a plain count, and no iteration depends on another, except through a reduction that may \
        be reordered.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] += i;
}
",
        script: r#"Loop.reverse([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, reverse),
};

pub fn reverse(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (count, region) = Count::of(edit, id)?;
        edit.prove(|edit| {
            let (body, mut proof) = (region.accesses_in(&count.header.body), edit.proof(id)?);
            region
                .forbid(body, body, 0, &|pair| pair.is_later_in([0]), &mut proof)
                .map_err(|found| found.refusal("reverse it"))?;
            edit.because("no iteration depends on another");
            Ok(())
        })?;

        let steps = count.steps_between(count.start.clone(), count.end.clone());
        let last = count.after(count.start.clone(), in_long(BinOp::Sub, steps, Term::int(1)));
        count.rebuild(edit, None, |index| {
            let new = count.over(index, last.duplicate(), count.start.duplicate(), count.body_at(Term::read(index)));
            new.with_loop(|header| {
                header.comparison = if count.step() > 0 { BinOp::Ge } else { BinOp::Le };
                header.step = Term::int(-count.step());
            })
        })
    })
}
