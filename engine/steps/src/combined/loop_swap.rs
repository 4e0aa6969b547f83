use crate::{Example, Param, Step, reordering::loop_reorder};

pub const STEP: Step = Step {
    name: "Loop.swap",
    params: &[Param::TARGET],
    summary: "Exchanges a loop with the one that is its whole body.",
    condition: loop_reorder::STEP.condition,
    example: Example {
        c: "\
void kernel(int n, int m, double *a) {
  for (int j = 0; j < m; j++)
    for (int i = 1; i < n; i++)
      a[i * m + j] += a[(i - 1) * m + j];
}
",
        script: r#"Loop.swap([cFor("j")])"#,
    },
    run: |session, args| {
        session.for_each(&args.target()?, |session, id| loop_reorder::reorder(session, id, &[1, 0]).map(drop))
    },
};
