use crate::{
    Example, Step,
    basic::scalars::{instr_delete::delete, instr_read_last_write},
};

pub const STEP: Step = Step {
    name: "Instr.inline_last_write",
    params: instr_read_last_write::STEP.params,
    summary: "Does `Instr.read_last_write` on each match, and then deletes the writes.",
    condition: "Those of `Instr.read_last_write` and `Instr.delete`.",
    example: Example {
        c: "\
void kernel(double x, double *a) {
  a[0] = x * x;
  a[0] = a[0] + 1;
}
",
        script: r#"Instr.inline_last_write([cArrayRead("a")])"#,
    },
    run: |session, args| {
        let writes = instr_read_last_write::read_all(session, &args.target()?, args.get("write")?)?;
        writes.into_iter().rev().try_for_each(|write| delete(session, write))
    },
};
