use crate::{
    Call, Example, Param, Session, Step,
    basic::loops::loop_unswitch::{steady_branches, unswitch},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};

/// Each test doubles the code.
const MOST_TESTS: usize = 2;

pub const STEP: Step = Step {
    name: "Loop.unswitch_all",
    params: &[Param::TARGET],
    summary: "Applies `Loop.unswitch` to a nest and to its copies, for up to two tests that do not change in it.",
    condition: "`Loop.unswitch` accepts the first test.",
    example: Example {
        c: "\
void kernel(int n, int adds, int halves, float *a, const float *b) {
  for (int i = 0; i < n; i++) {
    if (adds) a[i] += b[i];
    a[i] = halves ? a[i] / 2 : a[i];
  }
}
",
        script: r#"Loop.unswitch_all([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, unswitch_all),
};

pub fn unswitch_all(session: &mut Session, id: NodeId) -> Result<()> {
    session.combined(Call::new(STEP.name).arg(id), |session| {
        let nest = session.program().term(id)?;
        if nest.loop_body().is_none() || steady_branches(&nest).is_empty() {
            return Err(
                Diagnostic::refused("this is no loop with a test that stays the same throughout").at(&nest, "here")
            );
        }
        unswitch_within(session, id, MOST_TESTS)
    })
}

fn unswitch_within(session: &mut Session, id: NodeId, tests: usize) -> Result<()> {
    let (block, position) = session.program().block_around(id)?;
    unswitch(session, id)?;
    let branch = session.program().term(block.id())?.child(position).clone();
    for version in nests_in(&branch).into_iter().filter(|own| tests > 1 && !steady_branches(own).is_empty()) {
        _ = session.attempt(|session| unswitch_within(session, version.id(), tests - 1));
    }
    Ok(())
}

/// The statement if it is a loop, or else the outermost loops in its branches.
pub fn nests_in(statement: &Term) -> Vec<&Term> {
    match statement.kind() {
        Kind::If(_, yes, no) => yes.statements().iter().chain(no.statements()).flat_map(nests_in).collect(),
        _ => statement.loop_body().map(|_| statement).into_iter().collect(),
    }
}
