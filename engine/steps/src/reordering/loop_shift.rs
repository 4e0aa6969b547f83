use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Result, Term, Var};
use optitrust_kernel::{
    motion::in_long,
    reorder::{Piece, Reordering},
};
use optitrust_legality::count::{Count, parse_amount};

pub const STEP: Step = Step {
    name: "Loop.shift",
    params: &[
        Param::optional("by", ParamType::CodeOr(&["StartAtZero"]), "None"),
        Param::TARGET,
        Param::optional("start", ParamType::Code, "None"),
        Param::optional("index", ParamType::Text, "None"),
    ],
    summary: "Adds `by` to both bounds of a loop and takes it off each use of the index, or does the same so that the \
        loop begins at `start`, or at 0 for `StartAtZero`. The index becomes a `long` if its type might not hold the new values.",
    condition: "The loop is a plain count. The amount is an integer that the loop does not change, and that can be \
        computed before it.",
    example: Example {
        c: "\
void kernel(int n, const double *a, double *d) {
  for (int i = 1; i < n; i++) d[i - 1] = a[i] - a[i - 1];
}
",
        script: r#"Loop.shift(-1, [cFor("i")])"#,
    },
    run: |session, args| {
        let index: Option<String> = args.get("index")?;
        let shift = match (
            args.optional_code_text("by", session.program())?,
            args.optional_code_text("start", session.program())?,
        ) {
            (Some(by), None) if by == "StartAtZero" => Shift::StartAt("0".into()),
            (Some(by), None) => Shift::By(by),
            (None, Some(start)) => Shift::StartAt(start),
            _ => return Err(Diagnostic::unusable("give either the amount `by`, or the new `start`")),
        };
        session.for_each(&args.target()?, |session, id| self::shift(session, id, &shift, index.as_deref()))
    },
};

/// Each is C text.
pub enum Shift {
    By(String),
    StartAt(String),
}

/// The loop keeps its identity.
pub fn shift(session: &mut Session, id: NodeId, shift: &Shift, index: Option<&str>) -> Result<()> {
    prepare_loop(session, id)?;
    let (name, text) = match shift {
        Shift::By(text) => ("by", text),
        Shift::StartAt(text) => ("start", text),
    };
    session.reordering(Call::new(STEP.name).arg(id).named(name, text.as_str()).named("index", index), |edit| {
        let given = parse_amount(edit, text, id)?;
        let source = edit.source_with(id, &given)?;
        let count = Count::read(edit, &source)?;
        let (start, by) = match shift {
            Shift::By(_) => (in_long(BinOp::Add, count.start.clone(), given.clone()), given),
            Shift::StartAt(_) => (given.clone(), in_long(BinOp::Sub, given, count.start.clone())),
        };
        let end = in_long(BinOp::Add, count.end.clone(), by.clone());
        let old_value = |index: &Var| in_long(BinOp::Sub, Term::read(index), by.clone());
        let build =
            |index: &Var| count.over(index, start.duplicate(), end.duplicate(), count.body_at(old_value(index)));
        let index = count.new_index(edit, index, build)?;
        let new = build(&index);
        let shifted = Reordering {
            pieces: vec![Piece::body(&count.header.body, new.child(3), vec![old_value(&index)])],
            code: vec![new],
            reason: "the iterations and their order are the same, under other numbers".into(),
            tidies: true,
            ..Reordering::default()
        };
        edit.replace(&source, shifted).map(drop)
    })
}
