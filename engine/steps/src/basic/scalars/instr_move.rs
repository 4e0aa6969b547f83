use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_analysis::{Condition, Proof};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::{Position, copying::needs_its_block, effects::Effects};
use optitrust_legality::{
    entry::refuse_skippable,
    motion::{is_harmless, refuse_exits},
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
    session.basic(Call::new(STEP.name).arg(id).named("dest", destination), |edit| {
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
        let is_local_type = |term: &&Term| matches!(term.kind(), Kind::Opaque(_)) && needs_its_block(term);
        if let Some(local) = statements[range.clone()].iter().find(is_local_type) {
            return Err(Diagnostic::refused("the step would change what a local type or constant is visible to")
                .at(local, "declared here"));
        }
        edit.prove(|edit| {
            let (region, mut proof) = (edit.region_from(first[0].id(), range.len())?, edit.proof(id)?);
            let accesses = |statements: &[Term]| {
                statements.iter().flat_map(|statement| region.accesses_in(statement)).collect::<Vec<_>>()
            };
            region
                .forbid(accesses(first), accesses(second), 0, &|_| Condition::TRUE, &mut proof)
                .map_err(|found| found.refusal("reverse it"))?;
            for moved in second.iter().filter(|statement| !is_harmless(edit, statement)) {
                refuse_skippable(&region, first, moved)?;
            }
            let can_be_skipped = |statement: &Term| {
                matches!(statement.kind(), Kind::Let(..)) && Effects::of(edit, region.variables(), statement).is_pure()
            };
            if !first.iter().all(can_be_skipped) {
                second.iter().try_for_each(|statement| refuse_exits(&region, statement))?;
            }
            edit.because("what one side writes, the other does not use");
            edit.note_usage(&region);
            Ok(())
        })?;

        edit.splice_range(block.id(), range, [second, first].concat())
    })
}
