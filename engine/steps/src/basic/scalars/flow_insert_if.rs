use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::copying::{check_copyable, copy};
use optitrust_legality::motion::{check_defined, refuse_effects, refuse_unset};

pub const STEP: Step = Step {
    name: "Flow.insert_if",
    params: &[
        Param::required("cond", ParamType::Code),
        Param::TARGET,
        Param::optional("mark", ParamType::Text, "None"),
        Param::optional("mark_then", ParamType::Text, "None"),
        Param::optional("mark_else", ParamType::Text, "None"),
    ],
    summary: "Turns a statement `S` into `if (cond) S else S`, for later steps to treat the two copies differently. The \
              marks go on the `if` and on its two blocks.",
    condition: "The test has no effect, cannot trap, and reads no variable that lacks a value. The code has no label, \
                no changing `static` variable, and no directive that a whole team must meet, such as `omp for`.",
    example: Example {
        c: "\
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
",
        script: r#"Flow.insert_if("n >= 64", [cFor("i")])
Loop.tile(8, [cIf(), dThen, cFor("i")])"#,
    },
    run: |session, args| {
        let test = args.code_text("cond", session.program())?;
        let marks: [Option<String>; 3] = [args.get("mark")?, args.get("mark_then")?, args.get("mark_else")?];
        session.for_each(&args.target()?, |session, id| insert_if(session, id, &test, &marks))
    },
};

fn insert_if(session: &mut Session, id: NodeId, text: &str, marks: &[Option<String>; 3]) -> Result<()> {
    let call = Call::new(STEP.name).arg(text).arg(id).named("mark", marks[0].as_deref());
    session.basic(call.named("mark_then", marks[1].as_deref()).named("mark_else", marks[2].as_deref()), |edit| {
        let (block, range) = edit.statements_at(id)?;
        let statements = &block.statements()[range.clone()];
        if range.len() < block.statements().len() && matches!(statements[0].kind(), Kind::Let(..)) {
            return Err(Diagnostic::refused("a declaration cannot go under an `if`")
                .at(&statements[0], "this one")
                .help("detach its value with `Variable.init_detach` first"));
        }
        let test = edit.parse_at(text, statements[0].id())?;
        if !test.ty().is_arithmetic() && !test.ty().is_pointer() {
            return Err(Diagnostic::unusable(format!("`{text}` is not a test")));
        }
        // The comments round one statement go round the `if`.
        let bare = |term: &Term| match statements {
            [only] if !matches!(only.kind(), Kind::Seq(_)) => {
                term.with_notes(|notes| *notes = Notes { before: vec![], after: vec![], ..notes.clone() })
            }
            _ => term.clone(),
        };
        let code = Term::seq(statements.iter().map(bare).collect());
        check_copyable(&code)?;

        let marked =
            |term: Term, at: usize| term.with_notes(|notes| notes.marks.extend(marks[at].as_deref().map(Into::into)));
        let branch = |yes, no| Term::statement(Kind::If(test.clone(), yes, no));
        edit.prove(|edit| {
            let (mut trial, mut proof) = (edit.trial(), edit.proof(statements[0].id())?);
            trial.insert(
                optitrust_kernel::Position::Before(statements[0].id()),
                vec![branch(Term::seq(vec![]), Term::seq(vec![]))],
            )?;
            let region = trial.region(test.id())?;
            refuse_effects(&region, &test)?;
            refuse_unset(&trial, &test)?;
            check_defined(&trial, &region, &test, &[], &mut proof)?;
            edit.because("the test has no effect, and both branches are the same");
            Ok(())
        })?;
        let new = branch(marked(code.clone(), 1), marked(copy(&code), 2));
        edit.splice_range(block.id(), range, vec![marked(new, 0)])
    })
}
