use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_ast::{NodeId, Result};

pub const STEP: Step = Step {
    name: "Loop.prefetch",
    params: &[Param::TARGET],
    summary: "Has each iteration of a loop over rows start loading the rows that the next one reads or writes. The last pass \
        spreads the requests over the `simd` loops inside, so that the memory works while they compute.",
    condition: "None: a prefetch is a hint, and its address need not exist.",
    example: Example {
        c: "\
void kernel(int h, int w, const float *in, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[y * w + x] = 2 * in[y * w + x];
}
",
        script: r#"Omp.simd([cFor("x")])
Loop.prefetch([cFor("y")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, prefetch),
};

pub fn prefetch(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (term, _) = edit.for_loop(id)?;
        edit.because("a prefetch changes no value, and cannot trap");
        edit.replace(id, term.with_loop(|header| header.mode.prefetch = true))
    })
}
