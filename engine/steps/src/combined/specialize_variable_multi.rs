use crate::{Example, Param, ParamType, Step, Value, basic::scalars::specialize_variable::specialize};
use optitrust_ast::Diagnostic;

pub const STEP: Step = Step {
    name: "Specialize.variable_multi",
    params: &[
        Param::required("cases", ParamType::Any),
        Param::TARGET,
        Param::optional("mark_then", ParamType::CodeOr(&["fst"]), "fst"),
        Param::optional("mark_else", ParamType::Text, "None"),
    ],
    summary: "Makes a chain of `if`s with a specialised copy for each pair of a variable and a value, and the general code \
        last. Each copy has the mark `mark_then`, where `fst` stands for the name of its variable.",
    condition: "That of `Specialize.variable`, for each pair.",
    example: Example {
        c: "\
void kernel(int n, int w, const float *in, float *out) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < w; k++) out[i] += in[i + k];
}
",
        script: r#"Specialize.variable_multi([("w", 3), ("w", 5)], [cFor("i")])
Loop.unroll([nbMulti, cMark("w"), cFor("k")])"#,
    },
    run: |session, args| {
        let cases: Vec<(String, Value)> = args.get("cases")?;
        let (mark, last_mark): (String, Option<String>) = (args.get("mark_then")?, args.get("mark_else")?);
        if cases.is_empty() {
            return Err(Diagnostic::unusable("`cases` is empty").help(r#"give pairs, as in `[("n", 3), ("n", 5)]`"#));
        }
        session.for_each(&args.target()?, |session, mut id| {
            for (position, (var, value)) in cases.iter().enumerate() {
                let value = if let Value::Text(text) = value { text.clone() } else { value.to_string() };
                let marks = [
                    Some(if mark == "fst" { var.as_str() } else { &mark }),
                    last_mark.as_deref().filter(|_| position + 1 == cases.len()),
                ];
                id = specialize(session, id, var, &value, marks)?;
            }
            Ok(())
        })
    },
};
