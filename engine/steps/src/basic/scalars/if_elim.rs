use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::defined;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result};
use optitrust_kernel::copying::{refuse_labels, unbraced};

pub const TRUE: Step = Step {
    name: "If.elim_true",
    params: &[Param::TARGET],
    summary: "Replaces an `if` by its first branch.",
    condition: "The test has no effect. It follows from the loops' ranges, the tests round it and the `__requires` facts.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 1; i < n; i++) {
    if (i > 0) a[i] += a[i - 1];
  }
}
",
        script: "If.elim_true([cIf()])",
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| elim(session, id, true)),
};

pub const FALSE: Step = Step {
    name: "If.elim_false",
    params: &[Param::TARGET],
    summary: "Replaces an `if` by its `else` branch, or by nothing.",
    condition: "The test has no effect. The loops' ranges, the tests round it and the `__requires` facts rule it out.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n - 1; i++) {
    if (i + 1 == n) a[i] = 0;
    else a[i] += a[i + 1];
  }
}
",
        script: "If.elim_false([cIf()])",
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| elim(session, id, false)),
};

pub fn elim(session: &mut Session, id: NodeId, outcome: bool) -> Result<()> {
    session.basic(Call::new(if outcome { TRUE.name } else { FALSE.name }).arg(id), |edit| {
        let statement = edit.term(id)?;
        let Kind::If(test, yes, no) = statement.kind() else {
            return Err(Diagnostic::unusable("the target is not an `if`").at(&statement, "it matches this"));
        };
        let (taken, dropped) = if outcome { (yes, no) } else { (no, yes) };
        refuse_labels(dropped)?;
        if !edit.is_pure(test) {
            return Err(Diagnostic::refused("the test has an effect, which would be lost")
                .at(test, "here")
                .help("compute it into a variable first"));
        }
        edit.prove(|edit| {
            let region = edit.region(id)?;
            if !region.contains(dropped) || !defined((*region.point(dropped).context).clone(), []).is_impossible() {
                return Err(Diagnostic::refused(format!("the test is not proved to be always {outcome}"))
                    .at(test, "this one")
                    .help("`Loop.split_range` or `__requires` may decide it"));
            }
            edit.proof(id)?.assume(region.premises().iter().cloned());
            edit.because(format!("the test is {outcome} wherever it is reached"));
            Ok(())
        })?;

        match unbraced(taken) {
            statements if statements.is_empty() => edit.remove(id),
            statements => edit.splice(id, statements),
        }
    })
}
