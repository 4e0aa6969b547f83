use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::Proof;
use optitrust_ast::{Diagnostic, NodeId, Notes, Result, Term};
use optitrust_kernel::copying::{check_copyable, copy};
use optitrust_legality::{
    count::{Count, amount},
    motion::tidied,
};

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
    session.basic(Call::new(STEP.name).arg(id).named(name, text.as_str()), |edit| {
        let (count, _) = Count::of(edit, id)?;
        check_copyable(&count.term)?;
        let cut = match cut {
            Cut::At(_) => amount(edit, text, id)?,
            Cut::After(_) if count.step().abs() == 1 => count.after(count.start.clone(), amount(edit, text, id)?),
            Cut::After(_) => {
                let distance = amount(edit, &format!("({text}) * {}L", count.step()), id)?;
                optitrust_legality::motion::in_long(optitrust_ast::BinOp::Add, count.start.clone(), distance)
            }
        };
        edit.because("the iterations and their order are the same");

        // The index has each of these values in the source's loop, so its type holds them.
        let (index, start) = (&count.header.index, &count.start);
        let end = count.earlier(cut, count.end.clone());
        let middle = count.later(start.clone(), end.clone());
        let resumed = match count.step().abs() {
            1 => middle,
            _ => count.after(start.clone(), count.steps_between(start.clone(), middle)),
        };
        let is_signed = index.ty().promoted().as_int().is_some_and(|int| int.signed);
        let end = if is_signed { end } else { resumed.clone().cast(index.ty()) };
        let first = count.over(index, count.header.start.clone(), end.duplicate(), count.header.body.clone());
        let second = copy(&count.term).with_loop(|header| header.start = resumed.duplicate());
        let second = second.with_notes(|notes| *notes = Notes { marks: notes.marks.clone(), ..Notes::default() });
        let loops: Vec<Term> = tidied(edit, id, vec![first, second])?;
        let (ids, mut proof) = (Vec::from_iter(loops.iter().map(Term::id)), edit.proof(id)?);
        edit.splice(id, loops)?;
        // Tidying does not see through the conversions of unsigned indices.
        for id in ids.into_iter().filter(|_| !is_signed) {
            optitrust_legality::bounds::prune(edit, id, &mut proof)?;
        }
        Ok(())
    })
}
