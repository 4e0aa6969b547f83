use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, has_word};
use optitrust_kernel::{copying::refuse_labels, reorder::is_local_type};

pub const STEP: Step = Step {
    name: "Sequence.intro",
    params: &[
        Param::optional("nb", ParamType::Int, "1"),
        Param::TARGET,
        Param::optional("mark", ParamType::Text, "None"),
    ],
    summary: "Puts braces round `nb` statements, from the target on, so that later steps can take them as one. The block \
        gets `mark`.",
    condition: "No later code uses what the statements declare, by its name or through a pointer.",
    example: Example {
        c: "\
void kernel(double *a) {
  double t = a[0];
  a[0] = a[1];
  a[1] = t;
  a[2] = 0;
}
",
        script: r#"Sequence.intro(3, [cVarDef("t")], mark="swap")"#,
    },
    run: |session, args| {
        let (count, mark): (usize, Option<String>) = (args.get("nb")?, args.get("mark")?);
        session.for_each(&args.target()?, |session, id| intro(session, id, count, mark.as_deref()))
    },
};

pub fn intro(session: &mut Session, id: NodeId, count: usize, mark: Option<&str>) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(count).arg(id).named("mark", mark), |edit| {
        let ((block, first), function) = (edit.block_around(id)?, edit.function_around(id)?);
        let rest = &block.statements()[first..];
        let is_body = edit
            .parent(block.id())
            .is_ok_and(|outer| !matches!(outer.kind(), Kind::Repeat(repeat) if !repeat.body.is(&block)));
        let Some((inside, later)) = rest.split_at_checked(count).filter(|_| count > 0 && is_body) else {
            return Err(Diagnostic::refused(format!(
                "`nb` must be from 1 to {}, of the statements in a body",
                rest.len()
            ))
            .at(&rest[0], "from here on"));
        };
        let new = Term::seq(inside.to_vec()).with_notes(|notes| notes.marks.extend(mark.map(Into::into)));
        refuse_labels(&new)?;
        if !later.is_empty() {
            let variables = Variables::of(&function);
            inside.iter().try_for_each(|statement| refuse_outlived(statement, later, &variables))?;
        }
        edit.because("what the statements declare is not used after them");
        let all = [&block.statements()[..first], &[new], later].concat();
        edit.replace(block.id(), block.with_statements(all))
    })
}

/// Refuses a statement that makes something which would end with the new block, and which `later` may use.
fn refuse_outlived(statement: &Term, later: &[Term], variables: &Variables) -> Result<()> {
    let is_literal =
        |part: &Term| matches!(part.kind(), Kind::Opaque(it) if it.string.is_none() && it.text.contains('{'));
    let what = match statement.kind() {
        _ if statement.notes().before.iter().any(|line| has_word(&line.text(), "pragma")) => {
            "the pragma before this".into()
        }
        Kind::For(_) | Kind::Repeat(_) | Kind::If(..) | Kind::Seq(_) => return Ok(()),
        Kind::Let(var, _) if later.iter().any(|user| user.mentions(var)) => format!("`{var}`"),
        Kind::Let(var, _) if var.is_automatic() && !variables.is_private(var) => format!("`{var}`, through a pointer"),
        _ if is_local_type(statement) || matches!(statement.kind(), Kind::TypeDef(_)) => "what this declares".into(),
        _ if statement.descendants().any(is_literal) => "a compound literal".into(),
        _ => return Ok(()),
    };
    Err(Diagnostic::refused(format!("code after the block may use {what}"))
        .at(statement, "this would end with the block"))
}
