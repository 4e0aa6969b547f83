use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Extremum, Variables, is_exact_extremum};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Edit;
use optitrust_legality::{
    evaluation::{assigned, is_bit_field},
    motion::refuse_unset,
};

pub const STEP: Step = Step {
    name: "Flow.to_select",
    params: &[Param::TARGET],
    summary: "Writes an `if` that only assigns one number as an assignment with `?:`. A running minimum or maximum then \
        counts as a reduction. So does `m = fmax(m, x)`, which becomes `m = x > m ? x : m`.",
    condition: "Both branches assign the same cell. Without `else`, it is a local variable that has a value and that no \
        pointer reaches, so that no store is added. The test and the cell's subscripts have no effect. For `fmin` and `fmax`, \
        `m` never holds a NaN or -0.0, as when it starts at 0 and `x` is a `fabs`; or `--fp relaxed` is given.",
    example: Example {
        c: "\
int kernel(int n, const int *a) {
  int peak = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > peak) peak = a[i];
  return peak;
}
",
        script: r#"Flow.to_select([cIf()])
Omp.simd([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, to_select),
};

/// The place and the value, if the block is one plain assignment.
pub fn only_assignment(block: &Term) -> Option<(&Term, &Term)> {
    let [only] = block.statements() else { return None };
    let Kind::Set { place, op: None, value } = only.kind() else { return None };
    Some((place, value))
}

/// `m = fmax(m, x)` and its kin.
pub fn called_extremum(statement: &Term) -> Option<(&Var, Extremum<'_>)> {
    let Kind::Set { place, op: None, value } = statement.kind() else { return None };
    Some((place.as_var()?, Extremum::called(value, place.as_var()?)?))
}

fn compared(edit: &mut Edit, statement: &Term, var: &Var, &Extremum { op, candidate, .. }: &Extremum) -> Result<()> {
    edit.prove(|edit| {
        let function = edit.function_around(statement.id())?;
        let is_exact = edit.options().relaxed || is_exact_extremum(&function, &Variables::of(&function), var, op);
        edit.because("no NaN is kept, and no zero meets the other");
        (is_exact && edit.is_pure(statement.child(1)) && !var.ty().is_watched()).then_some(()).ok_or_else(|| {
            Diagnostic::refused(format!("`{var}` may hold a NaN or -0.0, for which a comparison gives another result"))
                .at(statement, "here")
        })
    })?;
    let test = Term::binary(if op == BinOp::Max { BinOp::Gt } else { BinOp::Lt }, candidate.clone(), Term::read(var));
    edit.replace(statement.child(1).id(), Term::conditional(test, candidate.duplicate(), Term::read(var)))
}

pub fn to_select(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        if let Some((var, extremum)) = called_extremum(&term) {
            return compared(edit, &term, var, &extremum);
        }
        let Kind::If(test, yes, no) = term.kind() else {
            return Err(Diagnostic::unusable("the target is not an `if`").at(&term, "it matches this"));
        };
        let refuse = |reason: &str, part: &Term| Diagnostic::refused(reason).at(part, "here");
        let is_number = |place: &Term| place.ty().is_arithmetic() && !place.ty().is_half() && !is_bit_field(place);
        let (place, value) = only_assignment(yes)
            .filter(|(place, _)| is_number(place))
            .ok_or_else(|| refuse("the branch does more than assign one number", &term))?;
        let kept = place.duplicate().get();
        let other = match only_assignment(no) {
            Some((other, value)) if other.same_as(place) => assigned(value, place.ty()),
            None if no.statements().is_empty() => kept.clone(),
            _ => return Err(refuse("the branches do not assign the same cell", no)),
        };
        let select = Term::conditional(test.clone(), assigned(value, place.ty()), other);
        edit.splice(id, vec![yes.child(0).with_kind(Kind::Set { place: place.clone(), op: None, value: select })])?;
        edit.prove(|edit| {
            if !edit.is_pure(test)
                || !edit.is_pure(place)
                || !edit.is_pure(value)
                || !edit.is_pure(&Term::seq(only_assignment(no).iter().map(|own| own.1.clone()).collect()))
            {
                return Err(refuse("an operand has an effect, whose order would no longer be fixed", &term));
            }
            if no.statements().is_empty() {
                let variables = Variables::of(&edit.function_around(kept.id())?);
                if !place.as_var().is_some_and(|var| variables.is_register(var)) {
                    return Err(refuse("the cell would be stored also where the test fails", place));
                }
                refuse_unset(edit, &kept)?;
            }
            edit.because("the same value reaches the same cell");
            Ok(())
        })
        .map(drop)
    })
}
