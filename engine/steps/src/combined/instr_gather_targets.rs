use crate::{Args, Example, Param, ParamType, Session, Step, reordering::instr_move::move_to};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_kernel::Position;

pub const STEP: Step = Step {
    name: "Instr.gather_targets",
    params: &[
        Param::TARGET,
        Param::optional("dest", ParamType::Choice(&["GatherAtFirst", "GatherAtLast"]), "GatherAtLast"),
    ],
    summary: "Makes neighbours of all the matched statements of a block, in their order, by the first or the last of \
        them. A statement in between that cannot go to one side goes to the other.",
    condition: "That of `Instr.move`, for each move.",
    example: Example {
        c: "\
void kernel(double *restrict out, const double *in) {
  double x = in[0] + 1;
  out[0] = x;
  double y = in[1] + x;
  out[1] = y;
}
",
        script: r#"Instr.gather_targets([cArrayWrite("out")])"#,
    },
    run: |session, args| {
        let is_at_last = args.get::<String>("dest")? == "GatherAtLast";
        groups(session, args)?.iter().try_for_each(|group| {
            group.windows(2).try_for_each(|pair| join(session, [group[0], pair[0]], pair[1], is_at_last))
        })
    },
};

/// The matched statements, block by block. Several matches need no `nbMulti`.
fn groups(session: &Session, args: &Args) -> Result<Vec<Vec<NodeId>>> {
    let (program, target) = (session.program(), args.target()?);
    let matches =
        target.resolve(program).or_else(|_| crate::Target::word("nbMulti").then(target.clone()).resolve(program));
    let mut blocks: Vec<(NodeId, Vec<NodeId>)> = vec![];
    for id in matches? {
        let (block, statement) = (program.block_around(id)?.0.id(), program.statement_around(id)?.id());
        match blocks.iter_mut().find(|(known, _)| *known == block) {
            Some((_, group)) => group.extend((!group.contains(&statement)).then_some(statement)),
            None => blocks.push((block, vec![statement])),
        }
    }
    if let [(_, first), (_, second), ..] = &blocks[..]
        && blocks.iter().all(|(_, group)| group.len() == 1)
    {
        return Err(Diagnostic::refused("no two of the matches are in the same block")
            .at(&program.term(first[0])?, "one is here")
            .at(&program.term(second[0])?, "another is here"));
    }
    Ok(blocks.into_iter().map(|(_, group)| group).collect())
}

/// Moves away the statements between `next` and the neighbours from `first` to `last`.
pub fn join(session: &mut Session, [first, last]: [NodeId; 2], next: NodeId, is_at_last: bool) -> Result<()> {
    let mut outcome = Ok(());
    for goes_up in [is_at_last, !is_at_last] {
        let ((block, from), (_, to)) = (session.program().block_around(last)?, session.program().block_around(next)?);
        let mut between: Vec<NodeId> =
            block.statements().get(from + 1..to).unwrap_or_default().iter().map(Term::id).collect();
        if !goes_up {
            between.reverse();
        }
        let destination = if goes_up { Position::Before(first) } else { Position::After(next) };
        outcome = Ok(());
        for id in between {
            outcome = outcome.and(session.attempt(|session| move_to(session, id, destination)));
        }
    }
    outcome
}
