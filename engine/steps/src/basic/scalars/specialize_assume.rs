use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Assumption, CTest, Variables};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Result, Term};
use optitrust_legality::{evaluation::assigned, motion::tidied};

pub const STEP: Step = Step {
    name: "Specialize.assume",
    params: &[Param::required("var", ParamType::Text), Param::required("value", ParamType::Int), Param::TARGET],
    summary: "Puts a constant for a parameter throughout a function. The guard tests the value, and leaves other calls to \
        the original code.",
    condition: "The parameter is an integer that the function never changes, and that can hold the value.",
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
        let var = function.declared().iter().find(|var| var.name() == name && body.mentions(var)).ok_or_else(|| {
            Diagnostic::unusable(format!("the function uses no parameter `{name}`")).at(&function, "here")
        })?;
        if !var.ty().as_int().is_some_and(|int| int.holds(value.into())) || var.ty().is_watched() {
            return Err(refuse(format!("`{name}` is no plain integer that can hold {value}")));
        }
        let variables = Variables::of(&function);
        if !variables.is_register(var) || variables.writes.vars.contains(var) {
            return Err(refuse(format!("the function may change `{name}`")));
        }
        if let Some(user) = body.fixed_use_of(var) {
            return Err(
                Diagnostic::refused(format!("`{name}` is named by code that cannot be rewritten")).at(user, "here")
            );
        }
        let constant = Term::int(value.into());
        let test = Term::binary(BinOp::Eq, Term::read(var), assigned(&constant, &var.ty().promoted()));
        edit.because(format!("the guard tests that `{name}` is {value}"));
        edit.assume(vec![Assumption::Test(CTest(test))], id)?;
        let special = body.substitute(var, &assigned(&constant, var.ty()));
        let statements = tidied(edit, body.id(), special.statements().to_vec())?;
        edit.replace(body.id(), special.with_statements(statements))
    })
}
