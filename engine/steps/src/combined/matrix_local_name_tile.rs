use crate::{
    Args, Example, Param, ParamType, Session, Step, Value, basic::data::matrix_stage::local_name, layout::subscripted,
};
use optitrust_analysis::defined;
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Position, Program};

pub const STEP: Step = Step {
    name: "Matrix.local_name_tile",
    params: &[
        Param::TARGET,
        Param::required("var", ParamType::Text),
        Param::optional("tile", ParamType::List(&ParamType::List(&ParamType::Code)), "[]"),
        Param::optional("into", ParamType::Text, "None"),
        Param::optional("local_var", ParamType::Text, "None"),
    ],
    summary: "Makes one statement work on a copy of a tile of `var`, which `into` or `local_var` names. `tile` has a start \
        and a stop for each dimension; a flat subscript has them if it is written `i * n + j`. Of the tile, only the \
        cells that the statement uses are copied, and the copy is the box round those.",
    condition: "That of `Matrix.local_name`. Each subscript of `var` in the statement is proved to lie in the tile.",
    example: Example {
        c: "\
void kernel(int m, int n, double *a) {
  for (int bi = 0; bi + 4 <= m; bi += 4)
    for (int i = bi + 1; i < bi + 4; i++)
      for (int j = 0; j < n; j++) a[i * n + j] += a[(i - 1) * n + j];
}
",
        script: r#"Matrix.local_name_tile([cFor("i")], var="a", tile=[("bi", "bi + 4"), (0, "n")], into="band")"#,
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| local_name_tile(session, id, args)),
};

fn local_name_tile(session: &mut Session, id: NodeId, args: &Args) -> Result<()> {
    let (program, name) = (session.program(), args.get::<String>("var")?);
    let bound = |given: &Value| {
        let Value::Text(text) = given else { return Err(Diagnostic::unusable("the bounds in `tile` must be C text")) };
        let term = program.parse_at(text, id).map_err(|error| error.context("in `tile`"))?;
        term.ty()
            .as_int()
            .map(|_| term.clone())
            .ok_or_else(|| Diagnostic::unusable(format!("`{text}` is not an integer")))
    };
    let pairs: Vec<(Value, Value)> = args.get("tile")?;
    let tile: Vec<[Term; 2]> =
        pairs.iter().map(|(start, stop)| Ok([bound(start)?, bound(stop)?])).collect::<Result<_>>()?;
    if !tile.is_empty() {
        require_inside(program, id, &program.variable_at(&name, id)?, &tile)?;
    }
    let into = args.get::<Option<String>>("into")?.or(args.get("local_var")?);
    local_name(session, id, &name, into.as_deref()).map(drop)
}

/// Only the user's expectation rests on this: the copy has its own proof.
fn require_inside(program: &Program, id: NodeId, var: &Var, tile: &[[Term; 2]]) -> Result<()> {
    let (statement, mut trial) = (program.statement_around(id)?, program.clone());
    let bounds =
        Term::seq(tile.concat().into_iter().map(|bound| Term::unary(optitrust_ast::UnOp::Plus, bound)).collect());
    trial.insert(Position::Before(statement.id()), vec![bounds.clone()])?;
    let region = trial.region_from(bounds.id(), 2)?;
    let rank = var.ty().element().map_or(0, |row| 1 + row.dimensions().len());
    for place in statement.descendants().filter(|part| part.is_place()) {
        let Some((_, written)) = subscripted(place, rank).filter(|(holder, _)| holder.as_var() == Some(var)) else {
            continue;
        };
        let subscripts = split(written, tile.len()).ok_or_else(|| {
            Diagnostic::refused(format!(
                "`tile` has {} dimensions, which this use of `{var}` does not show",
                tile.len()
            ))
            .at(place, "here")
        })?;
        for (subscript, [start, stop]) in subscripts.iter().zip(tile) {
            let value =
                |term: &Term| term.constant_value().map(Into::into).or_else(|| Some(region.value(term)?.affine()));
            let outside = value(subscript)
                .zip(value(start).zip(value(stop)))
                .map(|(own, (start, stop))| !own.between(start, stop - 1));
            if !outside.is_some_and(|outside| defined(outside & &*region.point(place).context, []).is_impossible()) {
                let [subscript, start, stop] = [subscript, start, stop].map(optitrust_c::show);
                return Err(Diagnostic::refused(format!(
                    "`{subscript}` is not proved to be at least `{start}` and below `{stop}`"
                ))
                .at(place, "this may lie outside the tile"));
            }
        }
    }
    Ok(())
}

/// The subscripts, with the first read as `row * length + column` until there are `rank`.
fn split(mut subscripts: Vec<Term>, rank: usize) -> Option<Vec<Term>> {
    while subscripts.len() < rank {
        let (row, column) = row_and_column(subscripts.first()?)?;
        subscripts.splice(..1, [row, column]);
    }
    (subscripts.len() == rank).then_some(subscripts)
}

fn row_and_column(offset: &Term) -> Option<(Term, Term)> {
    let Kind::Binary(BinOp::Add, rows, column) = offset.kind() else { return None };
    let Kind::Binary(BinOp::Mul, row, _) = rows.kind() else { return None };
    Some((row.clone(), column.clone()))
}
