use crate::{
    Call, Example, Param, ParamType, Session, Step,
    matching::{Matching, Visited, are_alike, check_pattern, function_at, visit},
};
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Function, Kind, NodeId, Result, Storage, Term, Type, TypeKind, Var};
use optitrust_kernel::{
    Program,
    copying::{check_copyable, mentions, needs_its_block},
    effects::Effects,
};
use optitrust_legality::projection::substitute;

pub const STEP: Step = Step {
    name: "Loop.change_iter",
    params: &[Param::TARGET, Param::required("src", ParamType::Text), Param::required("dest", ParamType::Text)],
    summary: "Changes the way in which a loop visits a collection. `src` and `dest` name functions that call their \
        function parameter on each element. The code from the target on is the body of `src`, with any statements in \
        place of that call; it becomes the body of `dest`, around the same statements.",
    condition: "Those statements do not jump out, and use no variable of `src` but the element. The other arguments \
        have no effect, and the statements assign no variable in them. That the two functions visit the same elements \
        rests on the collection's invariants, so it needs `trust=`, unless they are the same code.",
    example: Example {
        c: "\
void each_by_pointer(int n, double *a, void visit(double *)) {
  for (double *p = a; p < a + n; p++) visit(p);
}

void each_by_index(int n, double *a, void visit(double *)) {
  for (int i = 0; i < n; i++) visit(&a[i]);
}

void kernel(double a[64]) {
  for (double *p = a; p < a + 64; p++) *p *= 2;
}
",
        script: r#"Loop.change_iter([cFunDef("kernel"), cWhile()], src="each_by_pointer", dest="each_by_index",
                 trust="both visit a[0] to a[n - 1]")"#,
    },
    run: |session, args| {
        let (src, dest): (String, String) = (args.get("src")?, args.get("dest")?);
        session.for_each(&args.target()?, |session, id| change_iter(session, id, &src, &dest))
    },
};

/// A function that calls its parameter `visitor` on each element.
struct Traversal {
    definition: Term,
    function: Function,
    visitor: Var,
    element_types: Vec<Type>,
}

impl Traversal {
    fn named(program: &Program, name: &str, near: NodeId) -> Result<Self> {
        let (definition, function) = function_at(program, name, near)?;
        check_pattern(&definition, &function)?;
        let signature = |param: &Var| match param.ty().element()?.kind() {
            TypeKind::Function(signature) => Some((param.clone(), signature.params.clone())),
            _ => None,
        };
        let refuse = |why: &str, part: &Term| Diagnostic::refused(format!("`{name}` {why}")).at(part, "here");
        let (visitor, element_types) = (function.params.iter().find_map(signature))
            .ok_or_else(|| refuse("has no parameter that is a function, to call on each element", &definition))?;
        let blocks = definition.descendants().filter(|part| matches!(part.kind(), Kind::Seq(_)));
        let visits = blocks.flat_map(Term::statements).filter_map(|statement| visit(statement, &visitor));
        let visits = visits.filter(|arguments| arguments.len() == element_types.len()).count();
        if visits != 1 || mentions(&definition, &visitor) != 1 {
            return Err(refuse(&format!("must use `{visitor}` once, in a statement that calls it"), &definition));
        }
        if let Some(exit) = definition.descendants().find(|part| matches!(part.kind(), Kind::Return(_))) {
            return Err(refuse("has a `return`", exit));
        }
        Ok(Self { definition, function, visitor, element_types })
    }
}

pub fn change_iter(session: &mut Session, id: NodeId, src: &str, dest: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("src", src).named("dest", dest), |edit| {
        let (from, to) = (Traversal::named(edit, src, id)?, Traversal::named(edit, dest, id)?);
        if !from.function.var.ty().same_as(to.function.var.ty()) {
            return Err(Diagnostic::refused(format!("`{src}` and `{dest}` have different types"))
                .at(&from.definition, "one")
                .at(&to.definition, "the other"));
        }
        let ((block, start), target) = (edit.block_around(id)?, edit.statement_around(id)?);
        let patterns = from.function.body.statements();
        let differs = |part: &Term| {
            Diagnostic::refused(format!("the code is not the body of `{src}`")).at(part, "it differs here")
        };
        let code = block.statements().get(start..start + patterns.len()).ok_or_else(|| differs(&target))?;
        let mut matching = Matching::new(&from.function.params);
        matching.visitor = Some(&from.visitor);
        patterns
            .iter()
            .zip(code)
            .try_for_each(|(pattern, code)| matching.unify(pattern, code))
            .map_err(|part| differs(&part))?;
        let visited = matching.visited.take().ok_or_else(|| differs(&target))?;
        check_body(edit, &visited, &matching, &from, &block.statements()[start + code.len()..])?;

        let mut body = to.function.body.clone();
        for (own, other) in to.function.params.iter().zip(&from.function.params).filter(|(own, _)| **own != to.visitor)
        {
            match matching.arguments.get(other) {
                Some(argument) => body = substitute(&body, own, check_argument(edit, argument, code)?),
                None if body.mentions(own) => {
                    return Err(Diagnostic::refused(format!(
                        "`{src}` does not use `{other}`, so its value is not known"
                    ))
                    .at(&from.definition, "here"));
                }
                None => {}
            }
        }
        edit.prove(|edit| {
            edit.because(format!("`{src}` and `{dest}` are the same code"));
            are_alike(&from.function, &to.function).then_some(()).ok_or_else(|| {
                Diagnostic::refused(format!(
                    "`{src}` and `{dest}` are not known to visit the same elements in the same order"
                ))
                .at(&target, "the loop")
                .help("give `trust=` with the invariant of the collection that makes them agree")
            })
        })?;

        let new = filled(edit, &body, &to.visitor, &visited);
        let new = if new.statements().iter().any(needs_its_block) { vec![new] } else { new.statements().to_vec() };
        edit.splice_range(block.id(), start..start + code.len(), new)
    })
}

/// Refuses statements that could not be the body of a function of the element alone.
fn check_body(
    program: &Program,
    visited: &Visited,
    matching: &Matching,
    from: &Traversal,
    later: &[Term],
) -> Result<()> {
    let (Visited { variables, body }, name) = (visited, &from.function.var);
    check_copyable(body)?;
    if let Some(jump) = body.first_jump_out() {
        return Err(Diagnostic::refused("the body of the loop jumps out of its iteration")
            .at(jump, "here")
            .help("use `if` instead"));
    }
    let caller = Variables::of(&program.function_around(body.id())?);
    let assigned = Variables::of(body).writes.vars;
    for var in matching.locals.values() {
        let is_element = variables.contains(var) && caller.is_private(var) && !assigned.contains(var);
        let inside = body.statements().iter().filter(|_| !is_element);
        if let Some(user) = inside.chain(later).find(|statement| statement.mentions(var)) {
            return Err(Diagnostic::refused(format!("`{var}` belongs to the traversal of `{name}`, which goes"))
                .at(user, "used here"));
        }
    }
    match variables.iter().zip(&from.element_types).find(|(var, ty)| !var.ty().same_as(ty)) {
        Some((var, _)) => Err(Diagnostic::refused(format!("`{var}` does not have the type that `{name}` visits"))
            .at(body, "in this loop")),
        None => Ok(()),
    }
}

/// The new traversal computes the argument at other moments than the old one.
fn check_argument<'a>(program: &Program, argument: &'a Term, code: &[Term]) -> Result<&'a Term> {
    let caller = Variables::of(&program.function_around(argument.id())?);
    let changes = |var: &Var| {
        let is_own = |part: &Term| part.declared().contains(var);
        code.iter()
            .any(|statement| Variables::of(statement).writes.vars.contains(var) || statement.descendants().any(is_own))
    };
    match Effects::of(program, &caller, argument).is_pure() && !argument.free_vars().iter().any(changes) {
        true => Ok(argument),
        false => Err(Diagnostic::refused("the collection may change while the loop runs")
            .at(argument, "this names it")
            .help("bind it to a constant first")),
    }
}

/// The traversal with the statements in place of its call of the visitor.
fn filled(program: &Program, term: &Term, visitor: &Var, visited: &Visited) -> Term {
    let new = term.map_children(|child| filled(program, child, visitor, visited));
    let is_visit = |statement: &Term| visit(statement, visitor).is_some();
    let Some(position) = new.statements().iter().position(is_visit).filter(|_| matches!(new.kind(), Kind::Seq(_)))
    else {
        return new;
    };
    let (mut statements, mut body, mut bindings) = (new.statements().to_vec(), visited.body.clone(), vec![]);
    for (var, argument) in visited.variables.iter().zip(&statements[position].children()[1..]) {
        if body.mentions(var) || !Effects::of(program, &Variables::default(), argument).is_pure() {
            let own = var.derive(var.name(), var.ty().clone(), Storage::Local);
            bindings.push(Term::declare(&own, Some((*argument).clone())));
            body = body.rename(var, &own);
        }
    }
    statements.splice(position..=position, [&bindings, body.statements()].concat());
    new.with_statements(statements).with_notes(|notes| notes.after.extend(body.notes().after.iter().cloned()))
}
