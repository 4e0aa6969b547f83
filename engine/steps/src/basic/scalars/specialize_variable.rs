use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Variables, Writes, is_speculable};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::copying::{check_copyable, copy};
use optitrust_legality::{
    evaluation::assigned,
    held::{Held, check_kept},
    motion::tidied,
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
        constant for the variable in the first branch. The marks go on the two blocks. `var` may be a field or a cell, \
        such as `p->n`.",
    condition: "The variable is an integer that the code does not change, and the value a constant of its type. The code \
        has no label and no changing `static` variable. What is read through a pointer, it must read first thing.",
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
        let is_part = name.contains(['.', '>', '[', '*']);
        let read = if is_part { edit.parse_at(name, first)? } else { Term::read(&edit.variable_at(name, first)?) };
        let (ty, constant) = (read.ty().clone(), edit.parse_at(value, first)?);
        let fits = ty.as_int().zip(constant.constant_value()).is_some_and(|(int, value)| int.holds(value));
        let Some(held) = Held::new(read).filter(|held| fits && !held.is_watched()) else {
            return Err(Diagnostic::refused(format!(
                "`{name}` must be a plain integer variable, field or cell, and `{value}` a constant that it can hold"
            ))
            .at(&target, "the target"));
        };
        let var = &held.root;
        if range.len() < block.statements().len() && matches!(general.child(0).kind(), Kind::Let(..)) {
            return Err(Diagnostic::refused("a declaration cannot go under an `if`").at(&target, "this one"));
        }
        if !general.free_vars().contains(var) || is_part && !held.is_read_by(&general) {
            return Err(Diagnostic::unusable(format!("the target does not use a variable `{name}` from outside"))
                .at(&target, "the target"));
        }
        check_copyable(&general)?;
        let test = Term::binary(BinOp::Eq, held.read.duplicate(), assigned(&constant, &ty.promoted()));
        edit.prove(|edit| {
            let mut proof = edit.proof(first)?;
            if Writes::of([&general]).vars.contains(var) {
                return Err(Diagnostic::refused(format!("the code assigns `{var}`")).at(&target, "the target"));
            }
            if !is_speculable(&held.read) && !held.is_read_first_by(general.child(0)) {
                return Err(Diagnostic::refused(format!("the test would read `{name}` where the code may not"))
                    .at(&target, "the target")
                    .help("`Specialize.assume` has a guard read it only where the code does"));
            }
            if is_part || !Variables::of(&edit.function_around(first)?).is_private(var) {
                check_kept(&edit.trial(), &held, general.statements(), &mut proof)?;
            }
            edit.because(format!("`{name}` keeps the tested value throughout the copy"));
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
        let (copied, constant) = (copy(&general), assigned(&constant, &ty));
        let special = if is_part { held.replace_in(&copied, &constant) } else { copied.substitute(var, &constant) };
        let special = Term::seq(tidied(edit, first, special.statements().to_vec())?);
        let [yes, no] = [(special, marks[0]), (general, marks[1])]
            .map(|(block, mark)| block.with_notes(|notes| notes.marks.extend(mark.map(Into::into))));
        edit.splice_range(block.id(), range, vec![Term::statement(Kind::If(test, yes, no.clone()))])?;
        Ok(no.id())
    })
}
