use super::loop_hoist_alloc::hoist_alloc;
use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Condition, Pair, Proof};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Program;
use optitrust_legality::{headers, scanning};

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

/// `count` loops from `id` inwards, with nothing but declarations between them.
pub fn perfect_nest(program: &Program, id: NodeId, count: usize) -> Result<Vec<Term>> {
    let mut nest = vec![program.for_loop(id)?.0];
    while nest.len() < count {
        let outer = &nest[nest.len() - 1];
        let others: Vec<&Term> =
            outer.child(3).statements().iter().skip_while(|item| matches!(item.kind(), Kind::Let(..))).collect();
        match others[..] {
            [inner] if matches!(inner.kind(), Kind::For(_) | Kind::Repeat(_)) => {
                nest.push(program.for_loop(inner.id())?.0)
            }
            _ => {
                return Err(not_perfect(
                    others.iter().find(|item| item.as_loop().is_none()).or(others.last()).unwrap_or(&outer),
                ));
            }
        }
    }
    Ok(nest)
}

fn not_perfect(culprit: &Term) -> Diagnostic {
    Diagnostic::refused("the loops are not perfectly nested")
        .at(culprit, "only an inner loop and constants may stand here")
        .help("`Loop.reorder_at` splits the loops first")
}

/// `order` lists the loops' present positions, from `id` at 0, in their new order. Returns the new outermost loop.
pub fn reorder(session: &mut Session, id: NodeId, order: &[usize]) -> Result<NodeId> {
    let nest = perfect_nest(session.program(), id, order.len())?;
    let kept = order.iter().zip(0..).take_while(|(old, new)| **old == *new).count();
    if kept == order.len() {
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
    session.basic(Call::new(STEP.name).arg(id).named("order", names.clone()), |edit| {
        let (region, mut proof) = (edit.region(id)?, edit.proof(id)?);
        let mut constants = vec![];
        for (position, term) in nest.iter().enumerate() {
            headers::plain_header(term)?;
            region.range(term, &mut proof)?;
            headers::require_fixed_header(&region, term, &mut proof)?;
            let between = term.child(3).statements().split_last().filter(|_| position + 1 < nest.len());
            for statement in between.map_or(&[][..], |(_, before)| before) {
                let is_unused = matches!(statement.kind(), Kind::Let(var, None) if !term.mentions(var));
                if !is_unused && !headers::is_recomputable(&region, statement, &mut proof) {
                    return Err(not_perfect(statement));
                }
                constants.push(statement.clone());
            }
        }
        let body = nest[nest.len() - 1].child(3);
        edit.note_usage(&region);
        edit.prove(|edit| {
            let accesses = region.accesses_in(body);
            region.forbid(accesses, accesses, kept, &|pair| is_reversed(pair, order, kept), &mut proof).map_err(
                |found| found.refusal(&format!("reverse it by running the loops in the order {}", names.join(", "))),
            )?;
            edit.because("every dependence points forwards in the new order too");
            Ok(())
        })?;

        let headers = scanning::reordered_headers(&region, &nest, order, &constants, &mut proof)?;
        let used = constants.iter().rev().fold(body.statements().to_vec(), |mut statements, constant| {
            let is_used = constant.declared().iter().any(|var| statements.iter().any(|user| user.mentions(var)));
            statements.splice(0..0, is_used.then(|| constant.clone()));
            statements
        });
        let inner = if constants.is_empty() { body.clone() } else { body.with_statements(used) };
        let outer = headers.into_iter().enumerate().rev().fold(inner, |inner, (position, header)| {
            let body =
                if position + 1 < nest.len() { nest[position].child(3).with_statements(vec![inner]) } else { inner };
            let moved = nest[order[position]].with_kind(Kind::For(optitrust_ast::Loop { body, ..header }));
            headers::with_comments_of(&moved, nest[position].notes())
        });
        edit.replace(id, outer.clone())?;
        Ok(outer.id())
    })
}

/// The second instance comes later in the old order and earlier in the new one.
fn is_reversed(pair: &Pair, order: &[usize], kept: usize) -> Condition {
    let carriers = (kept..order.len()).flat_map(|old| (kept..order.len()).map(move |new| (old, new)));
    let possible = carriers.filter(|&(old, new)| order[new] > old && !order[..new].contains(&old));
    Condition::any(possible.map(|(old, new)| {
        let outer = (kept..old).chain(order[kept..new].iter().copied());
        Condition::all(outer.map(|level| pair.distance(level).equals(0)))
            & pair.distance(old).above(0)
            & pair.distance(order[new]).below(0)
    }))
}
