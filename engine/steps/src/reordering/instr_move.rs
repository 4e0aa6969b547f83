use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Diagnostic, NodeId, Result};
use optitrust_kernel::{
    Position,
    reorder::{Piece, Reordering, Source},
};

pub const STEP: Step = Step {
    name: "Instr.move",
    params: &[Param::TARGET, Param::required("dest", ParamType::Target)],
    summary: "Moves a statement to the place `dest` in its block, or in a block around it as `Instr.move_out` does.",
    condition: "Neither the statement nor those that it passes write what the other uses, except in a reduction that \
        may be reordered. Only a declaration can pass a jump.",
    example: Example {
        c: "\
void kernel(double *a) {
  a[0] = 1;
  a[1] += 2;
  a[2] = a[0];
}
",
        script: r#"Instr.move([cPlusEq()], dest=[tLast, cFunBody("kernel")])"#,
    },
    run: |session, args| {
        crate::combined::instr_move_out::move_all(session, &args.target()?, &args.get::<Target>("dest")?)
    },
};

/// Moves the statement within its block. It keeps its identity.
pub fn move_to(session: &mut Session, id: NodeId, destination: Position) -> Result<()> {
    session.reordering(Call::new(STEP.name).arg(id).named("dest", destination), |edit| {
        let ((block, from), (other_block, to)) = (edit.block_around(id)?, edit.gap(destination)?);
        let statements = block.statements();
        if !block.is(&other_block) {
            return Err(Diagnostic::refused(
                "a statement can move within its block or out of it, but not into another",
            )
            .at(&statements[from], "this statement")
            .at(&edit.term(destination.anchor())?, "the destination"));
        }
        let (range, middle) = if to <= from { (to..from + 1, from) } else { (from..to, from + 1) };
        let (first, second) = (&statements[range.start..middle], &statements[middle..range.end]);
        if first.is_empty() || second.is_empty() {
            return Ok(());
        }
        let source = Source::new(edit, first[0].id(), range.len())?;
        let moved = Reordering {
            code: [second, first].concat(),
            pieces: vec![Piece::new(first, first, vec![]), Piece::new(second, second, vec![])],
            consequence: "reverse it".into(),
            reason: "what one side writes, the other does not use".into(),
            ..Reordering::default()
        };
        edit.replace(&source, moved).map(drop)
    })
}
