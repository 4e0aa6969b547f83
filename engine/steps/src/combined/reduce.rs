//! Sums written as a declaration and a loop.

use crate::{
    Example, Param, ParamType, Step,
    basic::{
        loops::reduce_slide::Sum,
        scalars::{instr_accumulate, marks, variable_inline, variable_localize},
    },
    reordering::loop_unroll,
};

const SHORT_SUM: &str = "\
void kernel(int n, const float *in, float *out) {
  for (int i = 0; i < n; i++) {
    float s = 0;
    for (int k = i; k < i + 3; k++) s += in[k];
    out[i] = s;
  }
}
";

pub const INTRO: Step = Step {
    name: "Reduce.intro",
    params: &[Param::TARGET, Param::optional("mark", ParamType::Text, "\"reduce\"")],
    summary: "Recognises a sum, and marks its declaration, so that later steps can find it and its copies by `cMark`.",
    condition: "The target is a declaration with a first value, followed by a loop whose body is one `+=` to it.",
    example: Example { c: SHORT_SUM, script: "Reduce.intro([cVarDef(\"s\")])\nReduce.elim([cMark(\"reduce\")])" },
    run: |session, args| {
        let mark: String = args.get("mark")?;
        session.for_each(&args.target()?, |session, id| {
            if let Some(outermost) = session.program().loops_around(id)?.first() {
                variable_localize::localize_all(session, outermost.id())?;
            }
            marks::add(session, Sum::near(session.program(), id)?.declaration.id(), &mark)
        })
    },
};

pub const ELIM: Step = Step {
    name: "Reduce.elim",
    params: &[Param::TARGET, Param::optional("inline", ParamType::Bool, "False")],
    summary: "Writes a sum out as one expression, in its order. With `inline`, that replaces the variable too.",
    condition: "The number of terms is a constant. With `inline`, that of `Variable.inline`.",
    example: Example { c: SHORT_SUM, script: r#"Reduce.elim([cVarDef("s")], inline=True)"# },
    run: |session, args| {
        let inlines: bool = args.get("inline")?;
        session.for_each(&args.target()?, |session, id| {
            let sum = Sum::near(session.program(), id)?;
            loop_unroll::unroll(session, sum.window.id())?;
            instr_accumulate::accumulate(session, session.program().block_around(sum.declaration.id())?.0.id())?;
            if inlines { variable_inline::inline(session, sum.declaration.id()) } else { Ok(()) }
        })
    },
};
