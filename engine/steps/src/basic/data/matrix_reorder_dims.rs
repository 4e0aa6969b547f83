use crate::{
    Call, Example, Param, ParamType, Session, Step,
    layout::{
        boundary,
        buffer::Buffer,
        reindex::{reindex, require_matrix},
    },
};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};

pub const STEP: Step = Step {
    name: "Matrix.reorder_dims",
    params: &[
        Param::TARGET,
        Param::optional("order", ParamType::List(&ParamType::Int), "None"),
        Param::optional("rotate_n", ParamType::Int, "1"),
        boundary::VAR,
    ],
    summary: "Stores an array with its dimensions in another `order`, which lists the old ones from 0; without it, the \
        first `rotate_n` go last. The target is as for `Matrix.tile`.",
    condition: super::matrix_tile::TILE.condition,
    example: Example {
        c: "\
void kernel(int n, float *out) {
  float a[16][64];
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < 64; j++) a[i][j] = i - j + (n > 0);
  for (int i = 0; i < 16; i++) out[i] = a[i][3 * i];
}
",
        script: r#"Matrix.reorder_dims([cVarDef("a")], order=[1, 0])"#,
    },
    run: |session, args| {
        let (order, turns): (Option<Vec<usize>>, usize) = (args.get("order")?, args.get("rotate_n")?);
        boundary::for_each_buffer(session, args, |session, id| {
            let rank = Buffer::declared_at(session.program(), id)?.lengths.len();
            reorder_dims(
                session,
                id,
                &order.clone().unwrap_or_else(|| (0..rank).map(|at| (at + turns) % rank).collect()),
            )
        })
    },
};

pub fn reorder_dims(session: &mut Session, id: NodeId, order: &[usize]) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("order", order.to_vec()), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        require_matrix(edit, &buffer)?;
        let rank = buffer.lengths.len();
        if order.len() != rank || !(0..rank).all(|dimension| order.contains(&dimension)) {
            return Err(Diagnostic::unusable(format!("`order` must list each number from 0 to {} once", rank - 1))
                .at(&buffer.declaration, "for this array"));
        }
        edit.because("each cell has the same subscripts, in another order");

        let permuted = |terms: &[Term]| order.iter().map(|&old| terms[old].clone()).collect::<Vec<_>>();
        let scope = reindex(edit, &buffer, &permuted(&buffer.lengths), &permuted)?;
        edit.replace(scope.id(), scope)
    })
}
