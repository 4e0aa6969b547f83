use crate::{
    Example, Param, ParamType, Session, Step,
    basic::prepare_loop,
    reordering::{loop_fission, loop_reorder},
};
use optitrust_analysis::Proof;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Position;
use optitrust_legality::headers;

pub const STEP: Step = Step {
    name: "Loop.reorder_at",
    params: &[Param::TARGET, Param::required("order", ParamType::List(&ParamType::Text))],
    summary: "Puts the innermost loops around a statement in the given order, and splits only the loops that it must.",
    condition: "Those of `Loop.fission` and `Loop.reorder`.",
    example: Example {
        c: "\
void kernel(int n, const double *restrict a, const double *restrict x, double *restrict y) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++)
      sum += a[i * n + j] * x[i];
    y[j] = sum;
  }
}
",
        script: r#"Loop.reorder_at([cPlusEq()], order=["i", "j"])"#,
    },
    run: |session, args| {
        let names: Vec<String> = args.get("order")?;
        session.for_each(&args.target()?, |session, id| reorder_at(session, id, &names))
    },
};

/// Raises one loop at a time to its place, outermost first. If the whole order is legal, each such order is.
pub fn reorder_at(session: &mut Session, id: NodeId, names: &[String]) -> Result<()> {
    let statement = session.program().statement_around(id)?.id();
    let innermost = |session: &Session, count: usize| -> Result<Vec<Term>> {
        let around = session.program().loops_around(statement)?;
        Ok(around[around.len().saturating_sub(count)..].to_vec())
    };
    let nest = innermost(session, names.len())?;
    loop_reorder::positions(&nest, names)?;
    for placed in 0..names.len() {
        let names = &names[placed..];
        let nest = innermost(session, names.len())?;
        let rank = loop_reorder::positions(&nest, names)?[0];
        for level in (0..rank).rev() {
            let inner = innermost(session, names.len())?[level + 1].id();
            isolate(session, inner)?;
        }
        let order: Vec<usize> = [rank].into_iter().chain(0..rank).collect();
        loop_reorder::reorder(session, innermost(session, names.len())?[0].id(), &order)?;
    }
    Ok(())
}

/// Splits the loop around the loop `id` until it holds nothing else but constants.
pub fn isolate(session: &mut Session, id: NodeId) -> Result<()> {
    let outer = |session: &Session| session.program().parent(session.program().block_around(id)?.0.id());
    if outer(session)?.as_loop().is_none() {
        return Err(Diagnostic::refused("a branch or a block stands between the loops")
            .at(&outer(session)?, "this one")
            .help("`Loop.unswitch` moves a branch out of a loop"));
    }
    prepare_loop(session, outer(session)?.id())?;
    loop_fission::fission(session, Position::After(id))?;
    let (term, (block, position)) = (outer(session)?, session.program().block_around(id)?);
    if position == 0 {
        return Ok(());
    }
    let region = session.program().region(term.id())?;
    let is_constant = |statement: &Term| {
        matches!(statement.kind(), Kind::Let(..))
            && headers::is_recomputable(&region, statement, &mut Proof::detached())
    };
    if !block.statements()[..position].iter().all(is_constant) {
        loop_fission::fission(session, Position::Before(id))?;
    }
    Ok(())
}
