use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Assumption, CTest, Variables};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_legality::{
    evaluation::assigned,
    held::{Held, check_kept},
    motion::tidied,
};

pub const STEP: Step = Step {
    name: "Specialize.assume",
    params: &[Param::required("var", ParamType::Text), Param::required("value", ParamType::Int), Param::TARGET],
    summary: "Puts a constant for a parameter, a global, a field or a cell, such as `p->n` or `dims[0]`, throughout a \
        function. The guard tests the value, and leaves other calls to the original code.",
    condition: "It is an integer that can hold the value. The function never changes the parameter, and nothing changes \
        the memory between its first read and its last.",
    example: Example {
        c: "\
void kernel(int n, int stride, float *a) {
  for (int i = 0; i < n; i++) a[i * stride] += 1;
}
",
        script: r#"Specialize.assume("stride", 1, [cFunDef("kernel")])"#,
    },
    run: |session, args| {
        let (name, value): (String, i64) = (args.get("var")?, args.get("value")?);
        session.for_each(&args.target()?, |session, id| assume(session, id, &name, value))
    },
};

pub fn assume(session: &mut Session, id: NodeId, name: &str, value: i64) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(name).arg(value).arg(id), |edit| {
        let function = edit.function_around(id)?;
        let (body, refuse) = (function.child(0), |reason: String| Diagnostic::refused(reason).at(&function, "here"));
        let read = edit.unit().parse_snippet(name, function.declared()).ok().and_then(Held::new);
        let held = read.filter(|held| held.is_read_by(body) || held.read.as_read().is_some_and(|it| body.mentions(it)));
        let held = held.ok_or_else(|| {
            Diagnostic::unusable(format!("the function uses no parameter, global, field or cell `{name}`"))
                .at(&function, "here")
        })?;
        let ty = held.read.ty();
        if !ty.as_int().is_some_and(|int| int.holds(value.into())) || held.is_watched() {
            return Err(refuse(format!("`{name}` is no plain integer that can hold {value}")));
        }
        let (variables, root) = (Variables::of(&function), &held.root);
        let is_parameter = held.read.as_read().is_some_and(Var::is_automatic);
        if variables.writes.vars.contains(root) || is_parameter && !variables.is_register(root) {
            return Err(refuse(format!("the function may change `{root}`")));
        }
        if let Some(user) = body.fixed_use_of(root).filter(|_| is_parameter) {
            return Err(
                Diagnostic::refused(format!("`{name}` is named by code that cannot be rewritten")).at(user, "here")
            );
        }
        let constant = Term::int(value.into());
        let test = Term::binary(BinOp::Eq, held.read.duplicate(), assigned(&constant, &ty.promoted()));
        let special = if is_parameter {
            body.substitute(root, &assigned(&constant, root.ty()))
        } else {
            let statements = body.statements();
            let first = statements.iter().position(|statement| held.is_read_by(statement)).unwrap_or_default();
            let last = statements.iter().rposition(|statement| held.is_read_by(statement)).unwrap_or_default();
            edit.prove(|edit| {
                let mut proof = edit.proof(statements[first].id())?;
                check_kept(edit, &held, &statements[first..=last], &mut proof)
            })?;
            let copies = held.copies_in(&function);
            let body = copies.iter().fold(without_declarations(body, &copies), |body, copy| {
                body.substitute(copy, &assigned(&constant, copy.ty()))
            });
            held.replace_in(&body, &assigned(&constant, ty))
        };
        edit.because(format!("the guard tests that `{name}` is {value}"));
        edit.assume(vec![Assumption::Test(CTest(test))], id)?;
        let statements = tidied(edit, body.id(), special.statements().to_vec())?;
        edit.replace(body.id(), special.with_statements(statements))
    })
}

fn without_declarations(term: &Term, vars: &[Var]) -> Term {
    let is_kept = |part: &&Term| !matches!(part.kind(), Kind::Let(var, _) if vars.contains(var));
    let term = term.map_children(|part| without_declarations(part, vars));
    match term.kind() {
        Kind::Seq(statements) if !statements.iter().all(|statement| is_kept(&statement)) => {
            term.with_statements(statements.iter().filter(is_kept).cloned().collect())
        }
        _ => term,
    }
}
