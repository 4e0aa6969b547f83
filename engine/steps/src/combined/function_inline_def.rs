use crate::{
    Example, Param, ParamType, Session, Step,
    basic::{calls::function_inline::inline, scalars::instr_delete::delete_functions},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};

pub const STEP: Step = Step {
    name: "Function.inline_def",
    params: &[Param::TARGET, Param::optional("delete", ParamType::Bool, "None")],
    summary: "Inlines every call of a function. The definition goes if it is `static` and no longer named, or as `delete` says.",
    condition: "That of `Function.inline`, for each call.",
    example: Example {
        c: "\
static double square(double x) { return x * x; }

void kernel(double *a) {
  a[0] = square(a[1]) + square(a[2]);
}
",
        script: r#"Function.inline_def([cFunDef("square")])"#,
    },
    run: |session, args| {
        let deletes: Option<bool> = args.get("delete")?;
        session.for_each(&args.target()?, |session, id| inline_def(session, id, deletes))
    },
};

pub fn inline_def(session: &mut Session, id: NodeId, deletes: Option<bool>) -> Result<()> {
    let definition = session.program().term(id)?;
    let function = definition.as_function().ok_or_else(|| {
        Diagnostic::unusable("the target is not the definition of a function").at(&definition, "it matches this")
    })?;
    let is_call = |term: &&Term| matches!(term.kind(), Kind::Call(callee, _) if callee.as_var() == Some(&function.var));
    // A call may be the argument of another, which copies it, so each is sought anew, innermost first.
    let next = |session: &Session| {
        let calls = || session.program().functions().flat_map(Term::descendants).filter(is_call);
        calls().find(|call| !call.descendants().skip(1).any(|inner| is_call(&inner))).map(Term::id)
    };
    while let Some(call) = next(session) {
        inline(session, call, None)?;
    }
    match deletes.unwrap_or(function.is_static && !session.program().root().mentions(&function.var)) {
        true => delete_functions(session, std::slice::from_ref(&function.var)),
        false => Ok(()),
    }
}
