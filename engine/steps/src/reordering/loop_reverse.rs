use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, NodeId, Result, Term, Var};
use optitrust_kernel::{
    motion::in_long,
    reorder::{Piece, Reordering, Source},
};
use optitrust_legality::count::Count;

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
    session.reordering(Call::new(STEP.name).arg(id), |edit| {
        let source = Source::new(edit, id, 1)?;
        let count = Count::read(edit, &source)?;
        let steps = count.steps_between(count.start.clone(), count.end.clone());
        let last = count.after(count.start.clone(), in_long(BinOp::Sub, steps, Term::int(1)));
        let build = |index: &Var| {
            let new = count.over(index, last.duplicate(), count.start.duplicate(), count.body_at(Term::read(index)));
            new.with_loop(|header| {
                header.comparison = if count.step() > 0 { BinOp::Ge } else { BinOp::Le };
                header.step = Term::int(-count.step());
            })
        };
        let index = count.new_index(edit, None, build)?;
        let new = build(&index);
        let reversed = Reordering {
            pieces: vec![Piece::body(&count.header.body, new.child(3), vec![Term::read(&index)])],
            code: vec![new],
            consequence: "reverse it".into(),
            reason: "no iteration depends on another".into(),
            tidies: true,
            ..Reordering::default()
        };
        edit.replace(&source, reversed).map(drop)
    })
}
