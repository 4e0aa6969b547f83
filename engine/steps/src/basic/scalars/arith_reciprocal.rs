use crate::{Call, Example, Param, Session, Step};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term};

pub const STEP: Step = Step {
    name: "Arith.reciprocal",
    params: &[Param::TARGET],
    summary: "Writes `x / d` as `x * (1 / d)`, and `x /= d` as `x *= 1 / d`, so that the division can leave a loop.",
    condition: "The quotient is a floating-point number, and `--fp relaxed` is given.",
    example: Example {
        c: "\
void kernel(int n, float total, float *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] / total;
}
",
        script: r#"options(fp="relaxed")
Arith.reciprocal([sExpr("a[i] / total")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, reciprocal),
};

/// The divisor, if the term divides floating-point numbers.
pub fn real_divisor(term: &Term) -> Option<&Term> {
    let (Kind::Binary(BinOp::Div, left, right) | Kind::Set { place: left, op: Some(BinOp::Div), value: right }) =
        term.kind()
    else {
        return None;
    };
    (left.ty().as_float().is_some() && right.ty().is_arithmetic()).then_some(right)
}

pub fn reciprocal(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let divisor = real_divisor(&term).ok_or_else(|| {
            Diagnostic::unusable("the target does not divide a floating-point number").at(&term, "it matches this")
        })?;
        edit.prove(|edit| {
            edit.because("`--fp relaxed` allows the algebra of real numbers");
            edit.options().relaxed.then_some(()).ok_or_else(|| {
                Diagnostic::refused("a product with the reciprocal rounds otherwise than the quotient")
                    .at(&term, "this division")
                    .help("`--fp relaxed` allows that")
            })
        })?;
        let (left, ty) = (term.child(0).clone(), term.child(0).ty().common(divisor.ty()));
        let inverse = Term::binary(BinOp::Div, Term::new(Kind::Float(1.0), ty.unqualified()), divisor.clone());
        let product = match term.kind() {
            Kind::Set { .. } => Kind::Set { place: left, op: Some(BinOp::Mul), value: inverse },
            _ => Kind::Binary(BinOp::Mul, left, inverse),
        };
        edit.replace(id, term.with_kind(product))
    })
}
