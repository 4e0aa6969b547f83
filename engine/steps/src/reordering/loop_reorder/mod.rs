mod scanning;

use crate::{
    Call, Example, Param, ParamType, Session, Step,
    basic::{loops::loop_hoist_alloc::hoist_alloc, prepare_loop},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::{
    headers,
    reorder::{Piece, Reordering, Source},
};
use optitrust_legality::nests::{not_perfect, perfect_nest};

pub const STEP: Step = Step {
    name: "Loop.reorder",
    params: &[Param::TARGET, Param::required("order", ParamType::List(&ParamType::Text))],
    summary: "Puts perfectly nested loops, from the target inwards, in the given order of their indices. Bounds may \
              depend on outer indices. Declarations of constants between the loops move to the innermost one.",
    condition: "Any two accesses to one cell, of which one writes, keep their order.",
    example: Example {
        c: "\
void kernel(int n, const double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      b[j * n + i] = a[i * n + j];
}
",
        script: r#"Loop.reorder([cFor("i")], order=["j", "i"])"#,
    },
    run: |session, args| {
        let names: Vec<String> = args.get("order")?;
        session.for_each(&args.target()?, |session, id| {
            let nest = perfect_nest(session.program(), id, names.len())?;
            reorder(session, id, &positions(&nest, &names)?).map(drop)
        })
    },
};

/// For each name, the position of its loop. The names must be those of all the loops.
pub fn positions(nest: &[Term], names: &[String]) -> Result<Vec<usize>> {
    let indices: Vec<&str> = nest.iter().filter_map(Term::as_loop).map(|header| header.index.name()).collect();
    let order: Vec<usize> = names.iter().filter_map(|name| indices.iter().position(|index| index == name)).collect();
    if names.len() == nest.len() && (0..nest.len()).all(|position| order.contains(&position)) {
        return Ok(order);
    }
    let refusal = Diagnostic::refused(format!("the order must name each of the loops once: {}", indices.join(", ")));
    Err(nest.iter().take(1).fold(refusal, |refusal, outer| refusal.at(outer, "the loops start here")))
}

/// `order` lists the loops' present positions, from `id` at 0, in their new order. Returns the new outermost loop.
pub fn reorder(session: &mut Session, id: NodeId, order: &[usize]) -> Result<NodeId> {
    let nest = perfect_nest(session.program(), id, order.len())?;
    if order.iter().copied().eq(0..order.len()) {
        return Ok(id);
    }
    nest.iter().try_for_each(|term| prepare_loop(session, term.id()))?;
    // A variable without a first value that lives between the loops gets a cell for each of their iterations.
    for term in nest[..order.len() - 1].iter().rev() {
        let body = session.program().for_loop(term.id())?.1.body;
        for declaration in body.statements() {
            match declaration.kind() {
                Kind::Let(var, None) if body.mentions(var) => drop(hoist_alloc(session, declaration.id(), true)?),
                _ => {}
            }
        }
    }
    let nest = perfect_nest(session.program(), id, order.len())?;
    let names: Vec<String> =
        order.iter().filter_map(|old| nest[*old].as_loop()).map(|header| header.index.to_string()).collect();
    session.reordering(Call::new(STEP.name).arg(id).named("order", names.clone()), |edit| {
        let source = Source::new(edit, id, 1)?;
        let between = nest[..nest.len() - 1].iter().flat_map(|term| term.child(3).statements());
        let constants = Vec::from_iter(between.filter(|statement| statement.as_loop().is_none()).cloned());
        nest.iter().try_for_each(|term| source.range(term).map(drop))?;
        for statement in &constants {
            let is_unused = matches!(statement.kind(), Kind::Let(var, None) if !nest[0].mentions(var));
            if !is_unused && !source.is_constant(statement) {
                return Err(not_perfect(statement));
            }
        }

        let body = nest[nest.len() - 1].child(3);
        let used = constants.iter().rev().fold(body.statements().to_vec(), |mut statements, constant| {
            let is_used = constant.declared().iter().any(|var| statements.iter().any(|user| user.mentions(var)));
            statements.splice(0..0, is_used.then(|| constant.clone()));
            statements
        });
        let indices = nest.iter().filter_map(Term::as_loop).map(|header| Term::read(&header.index)).collect();
        let (inner, piece) = match used.len() == body.statements().len() {
            true => (body.clone(), Piece::body(body, body, indices)),
            false => {
                let constants = constants.iter().map(Term::id).collect();
                (body.with_statements(used.clone()), Piece { constants, ..Piece::new(&used, &used, indices) })
            }
        };
        let headers = scanning::reordered_headers(&source, &nest, order, &constants)?;
        let outer = headers.into_iter().enumerate().rev().fold(inner, |inner, (position, header)| {
            let body =
                if position + 1 < nest.len() { nest[position].child(3).with_statements(vec![inner]) } else { inner };
            let moved = nest[order[position]].with_kind(Kind::For(optitrust_ast::Loop { body, ..header }));
            headers::with_comments_of(&moved, nest[position].notes())
        });
        let reordered = Reordering {
            code: vec![outer.clone()],
            pieces: vec![piece],
            consequence: format!("reverse it by running the loops in the order {}", names.join(", ")),
            reason: "every dependence points forwards in the new order too".into(),
            ..Reordering::default()
        };
        edit.replace(&source, reordered)?;
        Ok(outer.id())
    })
}
