use crate::{Call, Example, Param, Session, Step, layout::members::Members};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};

pub const STEP: Step = Step {
    name: "Struct.set_explicit",
    params: &[Param::TARGET],
    summary: "Turns the assignment or initialisation of a structure into one assignment for each field. A value or \
              subscript that an earlier field could change is saved first.",
    condition: "The target is a statement, and the structure is neither a union nor `volatile`.",
    example: Example {
        c: "\
typedef struct { double x, y; } vect;
void kernel(int n, vect *a, vect v) {
  for (int i = 0; i < n; i++) a[i] = (vect){a[i].x + v.x, a[i].y + v.y};
}
",
        script: r#"Struct.set_explicit([cWrite(typ="vect")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, set_explicit),
};

pub fn set_explicit(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (term, function) = (edit.term(id)?, edit.function_around(id)?);
        edit.because("each field gets the value that the whole assignment gives it");
        let members = Members::new(edit, &function);
        match term.kind() {
            Kind::Set { place, op: None, value } => {
                let statements = term.governing(members.assign(place, value)?);
                edit.splice(id, statements)
            }
            Kind::Let(var, Some(value)) if var.is_automatic() && !matches!(value.kind(), Kind::Opaque(_)) => {
                let mut ty = var.ty().clone();
                ty.qualifiers.constant = false;
                let mutable = var.derive(var.name(), ty, var.storage());
                let assignments = members.assign(&Term::var(&mutable), value)?;
                edit.splice(id, [vec![term.with_kind(Kind::Let(var.clone(), None))], assignments].concat())?;
                let function = edit.function_around(id)?.rename(var, &mutable);
                edit.replace(function.id(), function)
            }
            _ => Err(Diagnostic::unusable("the target does not assign or initialise a structure")
                .at(&term, "it matches this")),
        }
    })
}
