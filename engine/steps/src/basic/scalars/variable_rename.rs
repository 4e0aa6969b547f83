use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{Diagnostic, NodeId, Result, Var};

pub const STEP: Step = Step {
    name: "Variable.rename",
    params: &[Param::TARGET, Param::required("into", ParamType::Text)],
    summary: "Renames a local variable or the index of a loop. The target is its declaration, its loop, or a use of it.",
    condition: "No macro, global or variable of the function has the new name.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t;
  }
}
",
        script: r#"Variable.rename([cVarDef("t")], into="next")"#,
    },
    run: |session, args| {
        let name: String = args.get("into")?;
        session.for_each(&args.target()?, |session, id| rename(session, id, &name).map(drop))
    },
};

/// Returns the new variable.
pub fn rename(session: &mut Session, id: NodeId, name: &str) -> Result<Var> {
    session.basic(Call::new(STEP.name).arg(id).named("into", name), |edit| {
        let term = edit.term(id)?;
        let named = term.as_loop().map(|header| &header.index).or(term.as_var()).or(term.as_read());
        let Some(old) = named.or(term.declared().first().filter(|_| term.as_function().is_none())) else {
            return Err(
                Diagnostic::unusable("the target is no variable, declaration or loop").at(&term, "it matches this")
            );
        };
        if !old.is_automatic() {
            return Err(Diagnostic::refused(format!(
                "`{old}` is not a local variable, so other code may know its name"
            ))
            .at(&term, "here"));
        }
        if old.name() == name {
            return Ok(old.clone());
        }
        let new = old.renamed(&edit.choose_name(name, id)?);
        let function = edit.function_around(id)?;
        edit.because(format!("nothing else in the function is named `{name}`"));

        edit.replace(function.id(), function.rename(old, &new))?;
        Ok(new)
    })
}
