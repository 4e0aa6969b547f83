use crate::{
    Call, Example, Param, ParamType, Session, Step, Target, basic::loops::loop_move_out::move_out,
    reordering::instr_move::move_to,
};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_kernel::Position;

pub const STEP: Step = Step {
    name: "Instr.move_out",
    params: &[Param::TARGET, Param::optional("dest", ParamType::Target, "None")],
    summary: "Moves a statement out of the loops and blocks around it, to the place `dest`; without `dest`, out of the \
        nearest one.",
    condition: "Those of `Loop.move_out` for each loop or block that it leaves, and then that of `Instr.move`.",
    example: Example {
        c: "\
void kernel(int m, int n, double x, double *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      const double square = x * x;
      a[i * n + j] += square;
    }
}
",
        script: r#"Instr.move_out([cVarDef("square")], dest=[tBefore, cFor("i")])"#,
    },
    run: |session, args| match args.get::<Option<Target>>("dest")? {
        Some(destination) => move_all(session, &args.target()?, &destination),
        None => session.for_each(&args.target()?, move_out),
    },
};

/// Moves the matches to one place, where they stand in their old order.
pub fn move_all(session: &mut Session, target: &Target, destination: &Target) -> Result<()> {
    let program = session.program();
    let mut position = destination.one_position(program)?;
    let statements: Result<Vec<Term>> =
        target.resolve(program)?.into_iter().map(|id| program.statement_around(id)).collect();
    let mut statements: Vec<NodeId> = statements?.iter().map(Term::id).collect();
    statements.dedup();
    // A statement may use those before it, so the one nearest to the destination goes first.
    let (block, gap) = program.gap(position)?;
    let (mut ahead, behind): (Vec<NodeId>, Vec<NodeId>) =
        statements.into_iter().partition(|id| block.statements()[..gap].iter().any(|statement| statement.id() == *id));
    let mut last = ahead.last().copied();
    while let Some(id) = ahead.pop() {
        move_to(session, id, position)?;
        position = Position::Before(id);
    }
    for id in behind {
        move_anywhere(session, id, last.map_or(position, Position::After))?;
        last = Some(id);
    }
    Ok(())
}

/// Moves a statement to a place in its block, or in a block around it.
pub fn move_anywhere(session: &mut Session, id: NodeId, destination: Position) -> Result<()> {
    loop {
        let (block, _) = session.program().gap(destination)?;
        if block.path_to(id).is_none_or(|path| path.0.len() == 1) {
            return move_to(session, id, destination);
        }
        move_out(session, id)?;
    }
}

pub fn move_before_loop(session: &mut Session, id: NodeId, index: &str) -> Result<()> {
    let statement = session.program().statement_around(id)?;
    let is_named = |term: &Term| term.as_loop().is_some_and(|header| header.index.name() == index);
    let outer = session.program().loops_around(statement.id())?.into_iter().rfind(is_named);
    let outer = outer.ok_or_else(|| {
        Diagnostic::unusable(format!("no loop over `{index}` is around the target")).at(&statement, "the target")
    })?;
    session.combined(Call::new(STEP.name).arg(id).named("dest", Position::Before(outer.id())), |session| {
        move_anywhere(session, statement.id(), Position::Before(outer.id()))
    })
}
