use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Assumption, CTest};
use optitrust_ast::{Diagnostic, NodeId, Result, Term, Type};
use optitrust_kernel::{Position, checks::environment::first_with_floats};

pub const STEP: Step = Step {
    name: "Flow.only_when",
    params: &[Param::required("cond", ParamType::Code), Param::TARGET],
    summary: "Leaves the calls for which the test fails to the function's original code, before anything is allocated or \
              any thread starts. The test becomes the first of the guard's. An operand of its `&&` that the guard cannot \
              compute is left out.",
    condition: "The test has no effect. It has no floating-point number if the program uses their modes or flags.",
    example: Example {
        c: "\
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
",
        script: r#"Omp.parallel_for([cFor("i")])
Flow.only_when("n >= 100000", [cFunDef("kernel")])"#,
    },
    run: |session, args| {
        let test = args.code_text("cond", session.program())?;
        session.for_each(&args.target()?, |session, id| only_when(session, id, &test))
    },
};

fn only_when(session: &mut Session, id: NodeId, text: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(text).arg(id), |edit| {
        let is_function = edit.term(id)?.as_function().is_some();
        let test: Term = edit.parse_from(text, if is_function { Position::Last(id) } else { Position::Before(id) })?;
        if !test.ty().same_as(&Type::int()) || test.has_effects() {
            return Err(Diagnostic::unusable(format!("`{text}` is not a comparison without effects")));
        }
        if let Some(control) =
            edit.unit().float_control().filter(|_| first_with_floats(std::slice::from_ref(&test)).is_some())
        {
            return Err(control.refusal("the test could raise a flag").help("compare integers"));
        }
        edit.because("the original code runs whenever the test fails");
        edit.assume(vec![Assumption::Pays(CTest(test))], id)
    })
}
