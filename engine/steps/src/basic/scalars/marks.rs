use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{NodeId, Result};

const EXAMPLE_C: &str = "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
  for (int i = 0; i < n; i++) a[i] *= 2;
}
";

pub const ADD: Step = Step {
    name: "Marks.add",
    params: &[Param::required("mark", ParamType::Text), Param::TARGET],
    summary: "Attaches a name to a term, for `cMark`. The mark follows the term through later steps, and is never printed.",
    condition: "None: the code does not change.",
    example: Example {
        c: EXAMPLE_C,
        script: r#"Marks.add("scaling", [occLast, cFor("i")])
Variable.rename([cMark("scaling")], into="j")"#,
    },
    run: |session, args| {
        let mark: String = args.get("mark")?;
        session.for_each(&args.target()?, |session, id| add(session, id, &mark))
    },
};

pub const REMOVE: Step = Step {
    name: "Marks.remove",
    params: ADD.params,
    summary: "Takes a mark off a term.",
    condition: ADD.condition,
    example: Example {
        c: EXAMPLE_C,
        script: r#"Marks.add("todo", [nbMulti, cFor("i")])
Marks.remove("todo", [occFirst, cMark("todo")])
Variable.rename([cMark("todo")], into="j")"#,
    },
    run: |session, args| {
        let mark: String = args.get("mark")?;
        session.for_each(&args.target()?, |session, id| remove(session, id, &mark))
    },
};

pub fn add(session: &mut Session, id: NodeId, mark: &str) -> Result<()> {
    session.basic(Call::new(ADD.name).arg(mark).arg(id), |edit| {
        edit.because("marks have no meaning in C");
        edit.edit_marks(id, |marks| {
            marks.retain(|other| **other != *mark);
            marks.push(mark.into());
        })
    })
}

pub fn remove(session: &mut Session, id: NodeId, mark: &str) -> Result<()> {
    session.basic(Call::new(REMOVE.name).arg(mark).arg(id), |edit| {
        edit.because("marks have no meaning in C");
        edit.edit_marks(id, |marks| marks.retain(|other| **other != *mark))
    })
}
