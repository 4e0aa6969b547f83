use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};

/// Keeps a merged expression well within the nesting that the tool and compilers take.
const MOST_UPDATES: usize = 100;

pub const STEP: Step = Step {
    name: "Instr.accumulate",
    params: &[Param::TARGET],
    summary: "In the target, merges each first value of a variable or temporary cell with the updates that directly \
              follow it, in their order.",
    condition: "None: it leaves alone an update that has an effect, or whose operand uses what it updates.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) {
    float total = a[i];
    total += a[i + 1];
    total *= 0.5;
    b[i] = total;
  }
}
",
        script: r#"Instr.accumulate([cFor("i")])"#,
    },
    run: |session, args| {
        session.for_each(&args.target()?, |session, id| match accumulate(session, id)? {
            true => Ok(()),
            false => Err(Diagnostic::refused("no update directly follows a first value")
                .at(&session.program().term(id)?, "in this")),
        })
    },
};

/// Returns whether there was anything to merge, and records no step otherwise.
pub fn accumulate(session: &mut Session, id: NodeId) -> Result<bool> {
    let (program, term) = (session.program(), session.program().term(id)?);
    let variables = Variables::of(&program.function_around(id)?);
    let merge = |first: &Term, update: &Term| {
        let Kind::Set { place, op, value } = update.kind() else { return None };
        let var = optitrust_analysis::owner(place).filter(|var| variables.is_private(var))?;
        let (op, operand) = match (op, value.kind()) {
            (Some(op), _) => (*op, value),
            (None, Kind::Binary(op, own, operand)) if matches!(own.kind(), Kind::Get(read) if read.same_as(place)) => {
                (*op, operand)
            }
            _ => return None,
        };
        let old = match first.kind() {
            Kind::Let(declared, Some(init)) if place.as_var() == Some(declared) => init,
            Kind::Set { place: earlier, op: None, value } if earlier.same_as(place) => value,
            _ => return None,
        };
        let is_plain = matches!(place.kind(), Kind::Var(_) | Kind::Index(..))
            && place.ty().is_arithmetic()
            && old.ty().is_arithmetic();
        let is_apart =
            !operand.mentions(var) && place.descendants().filter(|part| part.as_var() == Some(var)).count() == 1;
        let has_no_effect = [place, old, operand].into_iter().all(|part| program.is_pure(part));
        let sum = Term::binary(op, old.clone().converted(&place.ty().unqualified()), operand.clone());
        (is_plain && is_apart && has_no_effect && !first.is_concurrent() && !update.is_concurrent())
            .then(|| first.map_children(|child| if child.is(old) { sum.clone() } else { child.clone() }))
    };
    let new = merged(&term, &merge);
    if new.is(&term) {
        return Ok(false);
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        edit.because("the same operations apply in the same order and types");
        edit.replace(id, new).map(|()| true)
    })
}

fn merged(term: &Term, merge: &dyn Fn(&Term, &Term) -> Option<Term>) -> Term {
    let term = term.map_children(|child| merged(child, merge));
    let Kind::Seq(statements) = term.kind() else { return term };
    let (mut kept, mut updates): (Vec<Term>, usize) = (vec![], 0);
    for statement in statements {
        match kept.last_mut().filter(|_| updates < MOST_UPDATES).and_then(|last| Some((merge(last, statement)?, last)))
        {
            Some((both, last)) => {
                let comments = statement.notes().before.iter().chain(&statement.notes().after).cloned();
                (*last, updates) = (both.with_notes(|notes| notes.before.extend(comments)), updates + 1);
            }
            None => {
                kept.push(statement.clone());
                updates = 0;
            }
        }
    }
    if kept.len() < statements.len() { term.with_statements(kept) } else { term.clone() }
}
