use crate::{
    Example, Param, ParamType, Session, Step, Target,
    basic::loops::{loop_hoist_alloc, loop_move_out},
    reordering::{instr_move::move_to, loop_fission::fission},
};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_kernel::Position;

pub const HOIST: Step = Step {
    name: "Loop.hoist",
    summary: "Another name for `Loop.hoist_alloc`.",
    example: Example { c: loop_hoist_alloc::STEP.example.c, script: r#"Loop.hoist([cVarDef("t")])"# },
    ..loop_hoist_alloc::STEP
};

pub const HOIST_INSTR: Step = Step {
    name: "Loop.hoist_instr",
    params: &[Param::TARGET, Param::optional("dest", ParamType::Target, "None")],
    summary: "Takes a statement out of its loop, or out of all the loops up to `dest`. It gets its own copy of each loop \
        whose index it uses, and runs only once for the others.",
    condition: "For each loop, that of `Loop.move_out`; or those of `Instr.move` and `Loop.fission`.",
    example: Example {
        c: "\
void kernel(int n, const float *restrict x, float *restrict squares, float *restrict a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      squares[j] = x[j] * x[j];
      a[i * n + j] += squares[j];
    }
}
",
        script: r#"Loop.hoist_instr([cArrayWrite("squares")], dest=[tBefore, cFor("i")])"#,
    },
    run: |session, args| {
        let destination =
            args.get::<Option<Target>>("dest")?.map(|dest| dest.one_position(session.program())).transpose()?;
        session.for_each(&args.target()?, |session, id| hoist_instr(session, id, destination))
    },
};

pub fn hoist_instr(session: &mut Session, id: NodeId, destination: Option<Position>) -> Result<()> {
    let mut id = session.program().statement_around(id)?.id();
    let Some(destination) = destination else { return leave_loop(session, id).map(drop) };
    // A split loop's identity goes to its first part, so the destination is kept as a number of statements.
    let (block, gap) = session.program().gap(destination)?;
    let ahead = gap.checked_sub(1).map(|last| block.child(last).id());
    if block.path_to(id).is_none_or(|path| path.0[0] < gap) {
        return Err(Diagnostic::refused("`dest` is not before the statement, in a block around it")
            .at(&session.program().term(id)?, "this statement"));
    }
    while session.program().parent(id)?.id() != block.id() {
        id = leave_loop(session, id)?;
    }
    move_to(session, id, ahead.map_or(Position::First(block.id()), Position::After))
}

/// Returns the statement, or its new loop.
fn leave_loop(session: &mut Session, id: NodeId) -> Result<NodeId> {
    let (statement, around) = (session.program().term(id)?, loop_move_out::container(session.program(), id)?);
    let own = around.descendants().flat_map(Term::declared).chain(around.as_loop().map(|header| &header.index));
    let used = statement.free_vars();
    if around.as_loop().is_none() || !own.into_iter().any(|var| used.contains(var)) {
        return loop_move_out::move_out(session, id).map(|()| id);
    }
    move_to(session, id, Position::First(around.id()))?;
    Ok(fission(session, Position::After(id))?.0.unwrap_or(around.id()))
}
