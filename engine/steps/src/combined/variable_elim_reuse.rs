use crate::{
    Example, Param, Step,
    basic::scalars::{variable_inline::declaration, variable_reuse::reuse},
};
use optitrust_ast::{Diagnostic, Kind};

pub const STEP: Step = Step {
    name: "Variable.elim_reuse",
    params: &[Param::TARGET],
    summary: "Removes a variable that starts as a copy of a cell, and works on that cell instead. It undoes \
        `Variable.local_name`.",
    condition: "That of `Variable.reuse`, with the initialiser as the space.",
    example: Example {
        c: "\
double kernel(int n, double total, const double *a) {
  double sum = total;
  for (int i = 0; i < n; i++) sum += a[i];
  total = sum;
  return total;
}
",
        script: r#"Variable.elim_reuse([cVarDef("sum")])"#,
    },
    run: |session, args| {
        session.for_each(&args.target()?, |session, id| match declaration(session.program(), id)? {
            (_, _, Some(init)) if matches!(init.kind(), Kind::Get(_)) => reuse(session, id, &optitrust_c::show(&init)),
            (statement, var, _) => {
                Err(Diagnostic::refused(format!("`{var}` does not start as a copy of a variable or cell"))
                    .at(&statement, "declared here"))
            }
        })
    },
};
