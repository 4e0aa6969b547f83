use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, NodeId, Notes, Result, Term};
use optitrust_kernel::{
    copying::copy,
    headers,
    motion::in_long,
    reorder::{Piece, Reordering, Source},
};
use optitrust_legality::count::{Count, parse_amount};

pub const STEP: Step = Step {
    name: "Loop.split_range",
    params: &[
        Param::optional("cut", ParamType::Code, "None"),
        Param::TARGET,
        Param::optional("nb", ParamType::Code, "None"),
    ],
    summary: "Splits a loop into two: the iterations before the index reaches `cut`, or the first `nb`, and the rest. \
        The cut may lie outside the range.",
    condition: "The loop is a plain count. The cut is an integer that the loop does not change, and that can be \
        computed before it. The body has no label and no changing `static` variable.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = i == 0 ? 1 : 2 * a[i - 1];
}
",
        script: r#"Loop.split_range([cFor("i")], cut=1)"#,
    },
    run: |session, args| {
        let cut = match (
            args.optional_code_text("cut", session.program())?,
            args.optional_code_text("nb", session.program())?,
        ) {
            (Some(value), None) => Cut::At(value),
            (None, Some(count)) => Cut::After(count),
            _ => return Err(Diagnostic::unusable("give either `cut` or `nb`")),
        };
        session.for_each(&args.target()?, |session, id| split_range(session, id, &cut))
    },
};

/// Each is C text: a value of the index, or a number of iterations.
pub enum Cut {
    At(String),
    After(String),
}

/// The first loop keeps the identity.
pub fn split_range(session: &mut Session, id: NodeId, cut: &Cut) -> Result<()> {
    prepare_loop(session, id)?;
    let (name, text) = match cut {
        Cut::At(text) => ("cut", text),
        Cut::After(text) => ("nb", text),
    };
    session.reordering(Call::new(STEP.name).arg(id).named(name, text.as_str()), |edit| {
        let given = match cut {
            Cut::At(_) => parse_amount(edit, text, id)?,
            Cut::After(_) => match Count::read(edit, &Source::new(edit, id, 1)?)?.step() {
                1 | -1 => parse_amount(edit, text, id)?,
                step => parse_amount(edit, &format!("({text}) * {step}L"), id)?,
            },
        };
        let source = edit.source_with(id, &given)?;
        let count = Count::read(edit, &source)?;
        let cut = match cut {
            Cut::At(_) => given,
            Cut::After(_) if count.step().abs() == 1 => count.after(count.start.clone(), given),
            Cut::After(_) => in_long(BinOp::Add, count.start.clone(), given),
        };

        // The index has each of these values in the source's loop, so its type holds them.
        let (index, start) = (&count.header.index, &count.start);
        let is_signed = index.ty().promoted().as_int().is_some_and(|int| int.signed);
        let is_small = cut.constant_value().is_some_and(|cut| (0..128).contains(&cut)) && count.step() == 1;
        let end = count.earlier(cut.clone(), count.end.clone());
        let middle = count.later(start.clone(), end.clone());
        let resumed = match count.step().abs() {
            1 if is_small && is_signed => count.later(start.clone(), cut),
            1 => middle,
            _ => count.after(start.clone(), count.steps_between(start.clone(), middle)),
        };
        let end = if is_signed { end } else { resumed.clone().cast(index.ty()) };
        headers::plain_header(&count.term)?;
        let first = count.over(index, count.header.start.clone(), end.duplicate(), count.header.body.clone());
        let second = copy(&count.term).with_loop(|header| header.start = resumed.duplicate());
        let second = second.with_notes(|notes| *notes = Notes { marks: notes.marks.clone(), ..Notes::default() });
        let piece = |new: &Term| Piece::body(&count.header.body, new.child(3), vec![Term::read(&new.declared()[0])]);
        let split = Reordering {
            pieces: vec![piece(&first), piece(&second)],
            code: vec![first, second],
            reason: "the iterations and their order are the same".into(),
            tidies: true,
            ..Reordering::default()
        };
        // Tidying does not see through the conversions of unsigned indices.
        edit.replace(&source, split)?.into_iter().filter(|_| !is_signed).try_for_each(|id| edit.prune(id))
    })
}
