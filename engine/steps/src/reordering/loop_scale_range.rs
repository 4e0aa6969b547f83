use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Result, Term, Var};
use optitrust_kernel::{
    motion::in_long,
    reorder::{Piece, Reordering, Source},
};
use optitrust_legality::count::Count;

/// Bounds of up to 48 bits then still fit a `long`.
const LARGEST_FACTOR: i128 = 1 << 12;

pub const STEP: Step = Step {
    name: "Loop.scale_range",
    params: &[
        Param::required("factor", ParamType::Code),
        Param::TARGET,
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Multiplies the bounds and the step of a loop by `factor`, and divides each use of the index by it. The index \
        becomes a `long` if its type might not hold the new values.",
    condition: "The loop is a plain count, and the factor a constant from 1 to 4096.",
    example: Example {
        c: "\
void kernel(int n, const float *rgb, float *red) {
  for (int i = 0; i < n; i++) red[i] = rgb[3 * i];
}
",
        script: r#"Loop.scale_range(3, [cFor("i")], index="at")"#,
    },
    run: |session, args| {
        let index: Option<String> = args.get("index")?;
        session.for_each(&args.target()?, |session, id| {
            let factor = args.code("factor", session.program(), id)?.constant_value();
            let factor = factor.filter(|factor| (1..=LARGEST_FACTOR).contains(factor)).ok_or_else(|| {
                Diagnostic::unusable(format!("`factor` must be a constant from 1 to {LARGEST_FACTOR}"))
            })?;
            scale_range(session, id, factor, index.as_deref())
        })
    },
};

/// The loop keeps its identity.
pub fn scale_range(session: &mut Session, id: NodeId, factor: i128, index: Option<&str>) -> Result<()> {
    prepare_loop(session, id)?;
    session.reordering(Call::new(STEP.name).arg(factor).arg(id).named("index", index), |edit| {
        let source = Source::new(edit, edit.for_loop(id)?.0.id(), 1)?;
        let count = Count::read(edit, &source)?;
        let scaled = |bound: &Term| in_long(BinOp::Mul, bound.duplicate(), Term::int(factor));
        let old_value = |index: &Var| Term::binary(BinOp::Div, Term::read(index), Term::int(factor));
        let build = |index: &Var| {
            let new = count.over(index, scaled(&count.start), scaled(&count.end), count.body_at(old_value(index)));
            new.with_loop(|header| header.step = Term::int(count.step() * factor))
        };
        let index = count.new_index(edit, index, build)?;
        let new = build(&index);
        let scaled = Reordering {
            pieces: vec![Piece::body(&count.header.body, new.child(3), vec![old_value(&index)])],
            code: vec![new],
            reason: "the iterations and their order are the same, under other numbers".into(),
            tidies: true,
            ..Reordering::default()
        };
        edit.replace(&source, scaled).map(drop)
    })
}
