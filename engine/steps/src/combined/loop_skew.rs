use crate::{
    Example, Param, ParamType, Session, Step,
    reordering::loop_shift::{Shift, shift},
};
use optitrust_ast::{Diagnostic, NodeId, Result};

pub const STEP: Step = Step {
    name: "Loop.skew",
    params: &[
        Param::optional("factor", ParamType::Code, "1"),
        Param::TARGET,
        Param::optional("outer", ParamType::Text, "None"),
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Adds `factor` times the index `outer`, or that of the nearest loop around, to the index of a loop. This can \
        make it legal to swap or tile the two.",
    condition: "That of `Loop.shift`.",
    example: Example {
        c: "\
void kernel(int steps, int n, double *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++) a[i] = (a[i - 1] + a[i + 1]) / 2;
}
",
        script: r#"Loop.skew(1, [cFor("i")])"#,
    },
    run: |session, args| {
        let factor = args.code_text("factor", session.program())?;
        let (outer, index): (Option<String>, Option<String>) = (args.get("outer")?, args.get("index")?);
        session.for_each(&args.target()?, |session, id| skew(session, id, &factor, outer.as_deref(), index.as_deref()))
    },
};

pub fn skew(session: &mut Session, id: NodeId, factor: &str, outer: Option<&str>, index: Option<&str>) -> Result<()> {
    let (term, _) = session.program().for_loop(id)?;
    let around = session.program().loops_around(id)?;
    let mut names = around.iter().rev().filter_map(|term| Some(term.as_loop()?.index.name()));
    let Some(name) = names.find(|name| outer.is_none_or(|outer| outer == *name)) else {
        let which = outer.map_or(String::new(), |outer| format!(" over `{outer}`"));
        return Err(Diagnostic::unusable(format!("no loop{which} is around the target")).at(&term, "the target"));
    };
    shift(
        session,
        id,
        &Shift::By(if factor == "1" { name.to_owned() } else { format!("({factor}) * (long){name}") }),
        index,
    )
}
