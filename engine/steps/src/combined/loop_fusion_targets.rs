use crate::{Example, Param, ParamType, Session, Step, reordering::loop_fusion};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};

const PLACES: &[&str] = &["FuseIntoFirst", "FuseIntoLast"];

pub const STEP: Step = Step {
    name: "Loop.fusion_targets",
    params: &[
        Param::TARGET,
        Param::optional("into", ParamType::Choice(PLACES), "FuseIntoFirst"),
        Param::optional("nest_of", ParamType::Int, "1"),
    ],
    summary: "Fuses all the matched loops of one block, down to `nest_of` levels. What stands between them moves \
              behind the first or before the last, as `into` says, and else the other way.",
    condition: "Those of `Instr.move` and `Loop.fusion`.",
    example: Example {
        c: "\
double kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] *= 2;
  double total = 0;
  for (int i = 0; i < n; i++) total += a[i];
  return total;
}
",
        script: r#"Loop.fusion_targets([nbMulti, cFor("i")], into=FuseIntoLast)"#,
    },
    run: |session, args| {
        let (ids, depth) = (args.target()?.resolve(session.program())?, args.get("nest_of")?);
        let into_last = args.get::<String>("into")? == PLACES[1];
        let Some((&first, others)) = ids.split_first() else { return Ok(()) };
        others.iter().try_for_each(|&next| fuse_distant(session, first, next, depth, into_last))
    },
};

fn fuse_distant(session: &mut Session, first: NodeId, second: NodeId, depth: usize, into_last: bool) -> Result<()> {
    if depth == 0 {
        return Ok(());
    }
    let inner = inner_loops(session, first, second)?;
    bring_together(session, first, second, into_last)?;
    loop_fusion::fusion(session, first)?;
    match inner {
        _ if depth == 1 => Ok(()),
        Some((first, second)) => fuse_distant(session, first, second, depth - 1, into_last),
        None => {
            Err(Diagnostic::refused("the loops do not both have an inner loop")
                .at(&session.program().term(first)?, "here"))
        }
    }
}

/// The last loop in the body of `first`, and the first in that of `second`.
pub fn inner_loops(session: &Session, first: NodeId, second: NodeId) -> Result<Option<(NodeId, NodeId)>> {
    let loops = |id| -> Result<Vec<NodeId>> {
        let body = session.program().for_loop(id)?.1.body;
        Ok(body.statements().iter().filter(|inner| inner.as_loop().is_some()).map(Term::id).collect())
    };
    Ok(loops(first)?.last().copied().zip(loops(second)?.first().copied()))
}

/// Makes two statements of one block neighbours. What stands between goes up if `prefers_up` and it can, else down.
pub fn bring_together(session: &mut Session, first: NodeId, second: NodeId, prefers_up: bool) -> Result<()> {
    let ((block, from), (other, to)) =
        (session.program().block_around(first)?, session.program().block_around(second)?);
    if !block.is(&other) || to <= from {
        return Err(Diagnostic::refused("the loops do not follow each other in one block")
            .at(&session.program().term(first)?, "this one")
            .at(&session.program().term(second)?, "and this one"));
    }
    super::instr_gather_targets::join(session, [first; 2], second, prefers_up)
}
