use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::{
    Position,
    copying::{check_copyable, copy},
};
use optitrust_legality::{
    evaluation::assigned,
    motion::{keep_apart, tidied, writes},
};

pub const STEP: Step = Step {
    name: "Specialize.variable",
    params: &[
        Param::required("var", ParamType::Text),
        Param::required("value", ParamType::Code),
        Param::TARGET,
        Param::optional("mark_then", ParamType::Text, "None"),
        Param::optional("mark_else", ParamType::Text, "None"),
    ],
    summary: "Puts `if (var == value)` round a statement, or round the body of a function, with a copy that has the \
        constant for the variable in the first branch. The marks go on the two blocks.",
    condition: "The variable is an integer that the code does not change, and the value a constant of its type. The code \
        has no label and no changing `static` variable.",
    example: Example {
        c: "\
void kernel(int n, int stride, float *a) {
  for (int i = 0; i < n; i++) a[i * stride] += 1;
}
",
        script: r#"Specialize.variable("stride", 1, [cFor("i")])"#,
    },
    run: |session, args| {
        let (var, value) = (args.get::<String>("var")?, args.code_text("value", session.program())?);
        let marks: [Option<String>; 2] = [args.get("mark_then")?, args.get("mark_else")?];
        let marks = marks.each_ref().map(Option::as_deref);
        session.for_each(&args.target()?, |session, id| specialize(session, id, &var, &value, marks).map(drop))
    },
};

/// Returns the block of the general case.
pub fn specialize(
    session: &mut Session,
    id: NodeId,
    name: &str,
    value: &str,
    marks: [Option<&str>; 2],
) -> Result<NodeId> {
    let call =
        Call::new(STEP.name).arg(name).arg(value).arg(id).named("mark_then", marks[0]).named("mark_else", marks[1]);
    session.basic(call, |edit| {
        let target = edit.term(id)?;
        let (block, range) = edit.statements_at(id)?;
        let general = Term::seq(block.statements()[range.clone()].to_vec());
        let first = general.child(0).id();
        let (var, constant) = (edit.variable_at(name, first)?, edit.parse_at(value, first)?);
        let is_plain = !var.ty().is_watched();
        if !var.ty().as_int().zip(constant.constant_value()).is_some_and(|(int, value)| is_plain && int.holds(value)) {
            return Err(Diagnostic::refused(format!(
                "`{var}` must be a plain integer variable, and `{value}` a constant that it can hold"
            ))
            .at(&target, "the target"));
        }
        if range.len() < block.statements().len() && matches!(general.child(0).kind(), Kind::Let(..)) {
            return Err(Diagnostic::refused("a declaration cannot go under an `if`").at(&target, "this one"));
        }
        if !general.free_vars().contains(&var) {
            return Err(Diagnostic::unusable(format!("the target does not use a variable `{var}` from outside"))
                .at(&target, "the target"));
        }
        check_copyable(&general)?;
        let test = Term::binary(BinOp::Eq, Term::read(&var), assigned(&constant, &var.ty().promoted()));
        edit.prove(|edit| {
            let mut proof = edit.proof(first)?;
            if Writes::of([&general]).vars.contains(&var) {
                return Err(Diagnostic::refused(format!("the code assigns `{var}`")).at(&target, "the target"));
            }
            if !Variables::of(&edit.function_around(first)?).is_private(&var) {
                let mut trial = edit.trial();
                trial.insert(Position::Before(first), vec![test.clone()])?;
                let region = trial.region_from(test.id(), 1 + range.len())?;
                keep_apart(
                    &region,
                    region.accesses_in(&test),
                    writes(region.accesses()),
                    "take it for a constant",
                    &mut proof,
                )?;
            }
            edit.because(format!("`{var}` keeps the tested value throughout the copy"));
            Ok(())
        })?;

        // The comments round the code go round the `if`.
        let bare =
            |term: &Term| term.with_notes(|notes| *notes = Notes { before: vec![], after: vec![], ..notes.clone() });
        let general = if range.len() == 1 && !matches!(general.child(0).kind(), Kind::Seq(_)) {
            general.map_children(bare)
        } else {
            general
        };
        let special = copy(&general).substitute(&var, &assigned(&constant, var.ty()));
        let special = Term::seq(tidied(edit, first, special.statements().to_vec())?);
        let [yes, no] = [(special, marks[0]), (general, marks[1])]
            .map(|(block, mark)| block.with_notes(|notes| notes.marks.extend(mark.map(Into::into))));
        edit.splice_range(block.id(), range, vec![Term::statement(Kind::If(test, yes, no.clone()))])?;
        Ok(no.id())
    })
}
