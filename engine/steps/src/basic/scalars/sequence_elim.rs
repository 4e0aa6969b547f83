use crate::{Call, Example, Param, Session, Step};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result};
use optitrust_kernel::copying::unbraced;

pub const STEP: Step = Step {
    name: "Sequence.elim",
    params: &[Param::TARGET],
    summary: "Removes the braces of a block that is itself a statement. A variable whose name would clash is renamed.",
    condition: "No pragma governs the block, and it declares no type, `restrict` pointer or variable-length array.",
    example: Example {
        c: "\
void kernel(double *a) {
  swap: {
    double t = a[0];
    a[0] = a[1];
    a[1] = t;
  }
}
",
        script: r#"Sequence.elim([cLabel("swap")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, elim),
};

pub fn elim(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let block = edit.term(id)?;
        if ![&block, &edit.parent(id)?].iter().all(|term| matches!(term.kind(), Kind::Seq(_))) {
            return Err(
                Diagnostic::unusable("the target is not a block among other statements").at(&block, "it matches this")
            );
        }
        let statements = unbraced(&block);
        if statements.iter().any(|statement| statement.is(&block)) || block.has_labels() {
            return Err(Diagnostic::refused("the braces matter to a pragma, a label or a declaration in the block")
                .at(&block, "this block"));
        }
        edit.because("the block's variables only live longer");
        edit.splice(id, statements)
    })
}
