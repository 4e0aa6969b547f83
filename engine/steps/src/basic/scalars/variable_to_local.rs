use crate::{Call, Example, Param, Session, Step, layout::private::require_in_sight};
use optitrust_ast::{Diagnostic, NodeId, Result, Storage, Term};
use optitrust_kernel::Position;
use optitrust_legality::declared::Declared;

pub const STEP: Step = Step {
    name: "Variable.to_local",
    params: &[Param::TARGET],
    summary: "Moves a `static` variable of the file to the start of the one function that uses it, where it stays `static`.",
    condition: "Nothing else names it, and it has no initialiser.",
    example: Example {
        c: "\
static int calls;

int kernel(int n) {
  calls += n & 7;
  return calls;
}
",
        script: r#"Variable.to_local([cVarDef("calls")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, to_local),
};

pub fn to_local(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let declared = Declared::at(edit, id)?;
        let var = &declared.var;
        if declared.scope.as_function().is_some()
            || var.storage() != Storage::Static
            || !edit.unit().is_internal(var.name())
        {
            return Err(declared.refusal("is not a `static` variable of the file"));
        }
        if !declared.declaration.children().is_empty() {
            return Err(declared.refusal("has an initialiser"));
        }
        let users =
            Vec::from_iter(edit.root().statements().iter().filter(|item| item.id() != id && item.mentions(var)));
        let body = match users[..] {
            [only] if let Some(function) = only.as_function() => function.body.id(),
            [] => return Err(declared.refusal("is used by no function")),
            [.., last] => {
                return Err(
                    Diagnostic::refused(format!("`{var}` is not used by one function alone")).at(last, "used here")
                );
            }
        };
        require_in_sight(edit, var.name(), &|term: &Term| {
            term.named().iter().any(|own| own.name() == var.name() && !own.is_automatic())
        })?;
        crate::layout::measured::refuse_measured_global(edit, var)?;
        edit.because("the variable lives as long as before, and no other code names it");
        // With its old place in the file, it would count as a copy.
        let declaration = edit.take(id)?.with_span(None, false);
        edit.insert(Position::First(body), vec![declaration])
    })
}
