use crate::{
    Call, Example, Param, ParamType, Session, Step,
    layout::{
        boundary,
        buffer::{Buffer, declaration_of},
        dissolve,
    },
};
use optitrust_ast::{Diagnostic, NodeId, Result, Var};

const CONDITION: &str = "Every use selects a field, or reads or assigns a whole structure: its address is not taken, \
                         cast or passed to a function.";

pub const TO_VARIABLES: Step = Step {
    name: "Struct.to_variables",
    params: &[Param::TARGET, Param::optional("deep", ParamType::Bool, "False")],
    summary: "Replaces a local structure by one variable for each field: `v.x` becomes `vX`. With `deep`, fields that \
              are structures are replaced too.",
    condition: CONDITION,
    example: Example {
        c: "\
typedef struct { double x, y; } vect;
void kernel(int n, vect *a) {
  for (int i = 0; i < n; i++) {
    vect v = a[i];
    v.x += v.y;
    a[i] = v;
  }
}
",
        script: r#"Struct.to_variables([cVarDef("v")])"#,
    },
    run: |session, args| {
        let deep = args.get("deep")?;
        session.for_each(&args.target()?, |session, id| split(session, &TO_VARIABLES, id, deep))
    },
};

pub const AOS_TO_SOA: Step = Step {
    name: "Struct.aos_to_soa",
    params: &[Param::TARGET, boundary::VAR, Param::optional("deep", ParamType::Bool, "True")],
    summary: "Replaces an array of structures by one array for each field: `a[i].pos.x` becomes `aPosX[i]`. The target \
              is its declaration; or, with `var`, code that gets a converted copy on entry and writes it back on exit.",
    condition: CONDITION,
    example: Example {
        c: "\
typedef struct { double x, y; } vect;
void kernel(vect *a, int n) {
  for (int t = 0; t < 10; t++)
    for (int i = 0; i < n; i++) a[i].x += a[i].y;
}
",
        script: r#"Struct.aos_to_soa([cFor("t")], var="a")"#,
    },
    run: |session, args| {
        let deep = args.get("deep")?;
        boundary::for_each_buffer(session, args, |session, id| split(session, &AOS_TO_SOA, id, deep))
    },
};

fn split(session: &mut Session, step: &Step, id: NodeId, deep: bool) -> Result<()> {
    session.basic(Call::new(step.name).arg(id).named("deep", deep), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        if (buffer.rank() > 0) != (step.name == AOS_TO_SOA.name) {
            let (what, other) = if buffer.rank() > 0 { ("an", &AOS_TO_SOA) } else { ("no", &TO_VARIABLES) };
            return Err(Diagnostic::unusable(format!("`{}` is {what} array", buffer.var))
                .at(&buffer.declaration, "declared here")
                .help(format!("use `{}`", other.name)));
        }
        edit.because(format!("every use of `{}` is in sight, and each is rewritten", buffer.var));

        let mut pending = vec![buffer.var];
        while let Some(var) = pending.pop() {
            let buffer = Buffer::declared_at(edit, declaration_of(edit, &var).unwrap_or(id))?;
            let (scope, parts) = dissolve::variable(edit, &buffer)?;
            edit.replace(scope.id(), scope)?;
            let cell = |part: &Var| {
                part.ty().element().filter(|_| buffer.allocation.is_some()).unwrap_or(part.ty().cell()).clone()
            };
            let is_structure = |part: &Var| cell(part).as_record().is_some_and(|record| !record.is_union);
            pending.extend(parts.into_iter().filter(|part| deep && is_structure(part)));
        }
        Ok(())
    })
}
