//! The steps that change only how a variable is declared.

use super::variable_inline::{declaration, require_unassigned, scope_of};
use crate::{Call, Example, Param, Session, Step};
use optitrust_ast::{Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::copying::refuse_labels;
use optitrust_legality::evaluation::is_assignable;

pub const DETACH: Step = Step {
    name: "Variable.init_detach",
    params: &[Param::TARGET],
    summary: "Turns the initialiser of a variable into an assignment after its declaration, which loses its `const`.",
    condition: "The variable is local and can be assigned: it is no array, and has no `const` field.",
    example: Example {
        c: "\
void kernel(double *a) {
  const double t = a[0] + 1;
  a[0] = t * t;
}
",
        script: r#"Variable.init_detach([cVarDef("t")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, init_detach),
};

pub const ATTACH: Step = Step {
    name: "Variable.init_attach",
    params: &[Param::TARGET],
    summary: "Moves the declaration of a variable down to its first assignment, which becomes its initialiser.",
    condition: "The first statement of the block that names the variable assigns it, without reading it.",
    example: Example {
        c: "\
void kernel(double *a) {
  double t;
  a[1] = 0;
  t = a[0] + 1;
  a[0] = t * t;
}
",
        script: r#"Variable.init_attach([cVarDef("t")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, init_attach),
};

pub const TO_CONST: Step = Step {
    name: "Variable.to_const",
    params: &[Param::TARGET],
    summary: "Declares a local variable `const`. One without an initialiser first gets it by `Variable.init_attach`.",
    condition: "The variable is no array, is never assigned again, and its address is not taken.",
    example: Example { c: ATTACH.example.c, script: r#"Variable.to_const([cVarDef("t")])"# },
    run: |session, args| session.for_each(&args.target()?, to_const),
};

/// The assignment takes the identity of the declaration.
pub fn init_detach(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(DETACH.name).arg(id), |edit| {
        let (statement, old, init) = declaration(edit, id)?;
        scope_of(edit, id)?;
        let mut ty = old.ty().clone();
        ty.qualifiers.constant = false;
        let is_no_expression = |init: &Term| match init.kind() {
            Kind::Aggregate(_) => ty.as_record().is_none(),
            Kind::Opaque(opaque) => opaque.text.starts_with('{'),
            _ => false,
        };
        if !old.is_automatic() || ty.is_array() || !is_assignable(&ty) || init.as_ref().is_none_or(is_no_expression) {
            return Err(Diagnostic::refused(format!("`{old}` has no initialiser that an assignment could replace"))
                .at(&statement, "declared here"));
        }
        edit.because("an initialiser converts and stores its value as an assignment does");

        let (var, (block, _)) = (old.derive(old.name(), ty, old.storage()), edit.block_around(id)?);
        edit.replace(block.id(), block.rename(&old, &var))?;
        let statement = edit.term(id)?;
        let store = Term::var(&var).set(statement.child(0).clone());
        let store = statement.with_type(store.ty().clone()).with_kind(store.kind().clone());
        let store = store.with_notes(|notes| *notes = Notes { after: notes.after.clone(), ..Notes::default() });
        edit.splice(id, vec![Term::declare(&var, None), store])
    })
}

/// The declaration keeps its identity.
pub fn init_attach(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(ATTACH.name).arg(id), |edit| {
        let ((statement, var, init), later) = (declaration(edit, id)?, scope_of(edit, id)?);
        let is_movable = init.is_none() && var.is_automatic() && statement.named().is_empty();
        let first = later.iter().find(|next| next.mentions(&var)).filter(|_| is_movable);
        let assigns = |next: &&Term| matches!(next.kind(), Kind::Set { place, op: None, value } if place.as_var() == Some(&var) && !value.mentions(&var));
        let Some(store) = first.filter(assigns) else {
            return Err(Diagnostic::refused(format!("`{var}` is not a local variable that its block first assigns, and then uses"))
                .at(&statement, "declared here"));
        };
        later.iter().try_for_each(refuse_labels)?;
        edit.because(format!("nothing names `{var}` before that assignment"));

        edit.remove(id)?;
        let attached = statement.with_kind(Kind::Let(var, Some(store.child(1).clone())));
        edit.splice(store.id(), vec![attached.with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]))])
    })
}

pub fn to_const(session: &mut Session, id: NodeId) -> Result<()> {
    if declaration(session.program(), id)?.2.is_none() {
        init_attach(session, id)?;
    }
    session.basic(Call::new(TO_CONST.name).arg(id), |edit| {
        let ((statement, var, _), function) = (declaration(edit, id)?, edit.function_around(id)?);
        if var.ty().is_array() {
            return Err(Diagnostic::refused(format!("`{var}` is an array")).at(&statement, "declared here"));
        }
        require_unassigned(&function, &statement, &var)?;
        edit.because(format!("only its initialiser writes `{var}`"));

        edit.replace(
            function.id(),
            function.rename(&var, &var.derive(var.name(), var.ty().constant(), var.storage())),
        )?;
        // The renaming keeps the spelling, which the declaration must now lose.
        let renamed = edit.term(id)?;
        edit.replace(id, renamed.with_kind(renamed.kind().clone()))
    })
}
