use super::loop_reorder_at::isolate;
use crate::{
    Example, Param, ParamType, Session, Step,
    reordering::{loop_reorder::reorder, loop_tile::tile, loop_unroll::unroll},
};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};

pub const STEP: Step = Step {
    name: "Loop.unroll_and_jam",
    params: &[
        Param::required("factor", ParamType::Code),
        Param::TARGET,
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Runs `factor` iterations of an outer loop together: it is tiled, with `index` for the tiles, and the tile \
        is moved inside the inner loops and unrolled there.",
    condition: "Those of `Loop.tile`, `Loop.fission`, `Loop.swap` and `Loop.unroll`.",
    example: Example {
        c: "\
void kernel(int m, int n, const float *restrict a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < m; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}
",
        script: r#"Loop.unroll_and_jam(4, [cFor("i")])"#,
    },
    run: |session, args| {
        let index: Option<String> = args.get("index")?;
        session.for_each(&args.target()?, |session, id| {
            let factor = args.code("factor", session.program(), id)?.constant_value().filter(|factor| *factor > 0);
            let factor = factor.ok_or_else(|| Diagnostic::unusable("`factor` must be a positive constant"))?;
            unroll_and_jam(session, id, factor, index.as_deref())
        })
    },
};

pub fn unroll_and_jam(session: &mut Session, id: NodeId, factor: i128, index: Option<&str>) -> Result<()> {
    let source = session.program().for_loop(id)?.1.index.name().to_owned();
    let tiles = tile(session, id, factor, index, false)?;
    // The pieces of the tile are the loops over the old index that no other such loop holds.
    let pieces = |session: &Session| -> Result<Vec<Term>> {
        let mut pieces = vec![];
        session.program().term(tiles)?.child(3).rewrite(&mut |term| {
            term.as_loop()
                .filter(|header| header.index.name() == source)
                .map(|_| pieces.push(term.clone()))
                .map(|()| term.clone())
        });
        Ok(pieces)
    };
    let inner_loop =
        |piece: &Term| piece.child(3).statements().iter().find(|inner| inner.as_loop().is_some()).map(Term::id);
    while let Some(inner) = pieces(session)?.iter().find_map(inner_loop) {
        isolate(session, inner)?;
        let piece = session.program().parent(session.program().parent(inner)?.id())?;
        reorder(session, piece.id(), &[1, 0])?;
    }
    pieces(session)?.iter().try_for_each(|piece| unroll(session, piece.id()))
}
