use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{Diagnostic, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::reorder::{Piece, Reordering, Source};
use optitrust_legality::count::Count;

const MOST_COLORS: i128 = 1 << 20;

pub const STEP: Step = Step {
    name: "Loop.color",
    params: &[
        Param::required("colors", ParamType::Code),
        Param::TARGET,
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Deals the iterations of a loop out to `colors` groups in turn, and runs one group after another under a \
        new outer loop over `index`. Iterations of one colour lie far apart, so they can often run in parallel.",
    condition: "The loop is a plain count and `colors` a positive constant. No iteration depends on an earlier one of a \
        later colour, except through a reduction that may be reordered.",
    example: Example {
        c: "\
void kernel(int n, unsigned *cell) {
  for (int i = 0; i < n; i++) {
    cell[i] += 1;
    cell[i + 1] += 2;
  }
}
",
        script: r#"Loop.color(2, [cFor("i")], index="parity")"#,
    },
    run: |session, args| {
        let (colors, index) = (args.code_text("colors", session.program())?, args.get::<Option<String>>("index")?);
        session.for_each(&args.target()?, |session, id| color(session, id, &colors, index.as_deref()))
    },
};

pub fn color(session: &mut Session, id: NodeId, colors: &str, index: Option<&str>) -> Result<()> {
    prepare_loop(session, id)?;
    session.reordering(Call::new(STEP.name).arg(colors).arg(id).named("index", index), |edit| {
        let source = Source::new(edit, id, 1)?;
        let count = Count::read(edit, &source)?;
        let is_usable = |colors: &i128| (1..=MOST_COLORS).contains(colors) && (colors * count.step()).abs() < 1 << 31;
        let colors = edit.parse_at(colors, id)?.constant_value().filter(is_usable).ok_or_else(|| {
            Diagnostic::unusable(format!(
                "the number of colours must be a constant from 1 to {MOST_COLORS}, not `{colors}`"
            ))
        })?;
        let color = Var::local(&edit.name_or_fresh(index, &format!("c{}", count.header.index), id)?, Type::int());
        let start = count.after(count.start.clone(), Term::read(&color));
        let build = |index: &Var| {
            let inner = count.over(index, start.duplicate(), count.end.duplicate(), count.body_at(Term::read(index)));
            let inner = inner.with_loop(|header| header.step = Term::int(colors * count.step()));
            let inner = inner.with_notes(|notes| *notes = Default::default());
            Term::from(Loop::counting(&color, Term::int(0), Term::int(colors), vec![inner]))
        };
        let index = count.new_index(edit, None, build)?;
        let new = build(&index);
        let body = new.child(3).statements()[0].child(3);
        let colored = Reordering {
            pieces: vec![Piece::body(&count.header.body, body, vec![Term::read(&index)])],
            code: vec![new],
            consequence: "reverse it".into(),
            reason: "no iteration depends on an earlier one of a later colour".into(),
            tidies: true,
            ..Reordering::default()
        };
        edit.replace(&source, colored).map(drop)
    })
}
