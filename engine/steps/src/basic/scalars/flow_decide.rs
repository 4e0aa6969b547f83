use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Affine, Condition, Meaning, Poly, Region, defined};
use optitrust_ast::{BinOp, Kind, NodeId, Result, Term, Type, UnOp};
use optitrust_kernel::{Program, copying::unbraced};
use optitrust_legality::motion::tidied;

pub const STEP: Step = Step {
    name: "Flow.decide",
    params: &[Param::TARGET],
    summary: "Drops the comparisons of integers that the loops' ranges and the tests round them decide, with the branches \
        that are then never taken. A remainder that cannot wrap round becomes its dividend.",
    condition: "None: what is not proved stays.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  for (int i = 1; i < n - 1; i++) b[i] = (i > 0 ? a[i - 1] : 0) + a[(i + 1) % n];
}
",
        script: r#"Flow.decide([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, decide),
};

/// One decision may give a variable the value that the next needs.
const MOST_ROUNDS: usize = 4;
/// A dividend is at most so many divisors above its remainder.
pub const MOST_TURNS: i128 = 2;

pub fn decide(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let id = edit.statement_around(id)?.id();
        for _ in 0..MOST_ROUNDS {
            let (term, region) = (edit.term(id)?, edit.region(id)?);
            let new = term.map_children(|part| Decider { program: edit, region: &region }.decided(part));
            if new.is(&term) {
                break;
            }
            edit.proof(id)?.assume(region.premises().iter().cloned());
            edit.because("each test that is dropped has one outcome wherever it is reached");
            let tidy = tidied(edit, id, vec![new.clone()])?;
            edit.replace(id, tidy.into_iter().find(|own| own.id() == id).unwrap_or(new))?;
        }
        Ok(())
    })
}

/// The operands of a remainder, also of one that is written as a mask.
pub fn as_remainder(term: &Term) -> Option<(&Term, Term)> {
    match term.kind() {
        Kind::Binary(BinOp::Rem, dividend, divisor) => Some((dividend, divisor.clone())),
        Kind::Binary(BinOp::BitAnd, dividend, mask) => {
            let divisor = mask.constant_value().filter(|mask| (1..1 << 30).contains(mask))? + 1;
            (divisor.count_ones() == 1).then(|| (dividend, Term::int(divisor)))
        }
        _ => None,
    }
}

struct Decider<'a> {
    program: &'a Program,
    region: &'a Region,
}

impl Decider<'_> {
    fn decided(&self, term: &Term) -> Term {
        let new = term.map_children(|part| self.decided(part));
        let truth = |part: &Term| part.constant_value().filter(|_| part.span().is_none()).map(|value| value != 0);
        let as_int = |holds: bool| Term::int(holds.into());
        match new.kind() {
            Kind::Binary(op, ..) if op.is_comparison() => self.outcome(term, *op).map_or(new.clone(), as_int),
            Kind::Binary(op @ (BinOp::And | BinOp::Or), left, right) => {
                let settles = *op == BinOp::Or;
                match (truth(left), truth(right)) {
                    (Some(first), _) if first == settles => as_int(settles),
                    (_, Some(second)) if second == settles && self.program.is_pure(left) => as_int(settles),
                    (Some(_), Some(_)) => as_int(!settles),
                    (Some(_), None) => as_truth(right),
                    (None, Some(second)) if second != settles => as_truth(left),
                    _ => new.clone(),
                }
            }
            Kind::Unary(UnOp::Not, operand) if let Some(holds) = truth(operand) => as_int(!holds),
            Kind::Conditional(test, yes, no)
                if let Some(holds) = truth(test).filter(|_| new.ty().is_arithmetic() && !new.ty().is_half()) =>
            {
                if holds { yes } else { no }.clone().converted(&new.ty().unqualified())
            }
            Kind::Seq(statements) => {
                let taken = |own: &Term| match own.kind() {
                    Kind::If(test, yes, no) => Some(if truth(test)? { yes } else { no }.clone()),
                    Kind::Set { place, op: None, value } if !own.is_verbatim() && !place.ty().is_watched() => {
                        value.as_read().filter(|var| place.as_var() == Some(var)).map(|_| Term::seq(vec![]))
                    }
                    _ => None,
                };
                if statements.iter().all(|own| taken(own).is_none()) {
                    return new;
                }
                let mut all = Vec::from_iter(
                    statements.iter().flat_map(|own| taken(own).map_or(vec![own.clone()], |block| unbraced(&block))),
                );
                all.truncate(
                    all.iter()
                        .position(|own| !own.own_jumps().is_empty() && !matches!(own.kind(), Kind::Opaque(_)))
                        .map_or(all.len(), |at| at + 1),
                );
                new.with_statements(all)
            }
            Kind::For(header)
                if header.body.statements().last().is_some_and(|last| matches!(last.kind(), Kind::Continue))
                    && !new.is(term) =>
            {
                let statements = header.body.statements();
                new.with_loop(|header| {
                    header.body = header.body.with_statements(statements[..statements.len() - 1].to_vec())
                })
            }
            Kind::Binary(_, dividend, divisor) if let Some(turns) = self.turns(term) => {
                let divisor = || as_remainder(&new).map_or(divisor.duplicate(), |own| own.1.duplicate());
                let less = |value: Term, _| Term::binary(BinOp::Sub, value, divisor());
                (0..turns).fold(dividend.clone().converted(new.ty()), less)
            }
            _ => new,
        }
    }

    fn holds_at(&self, term: &Term, claim: Condition) -> bool {
        defined(!claim & &*self.region.point(term).context, []).is_impossible()
    }

    /// The operand's value after its conversion to `ty`, if it has no effect.
    fn value(&self, operand: &Term, ty: &Type) -> Option<Affine> {
        let (int, own) = (ty.as_int()?, operand.ty().as_int()?);
        let value = self.unwrapped(operand, self.region.value(operand).filter(|_| self.program.is_pure(operand))?);
        (int.contains(own) || self.holds_at(operand, value.between(int.min(), int.max()))).then_some(value)
    }

    fn unwrapped(&self, at: &Term, value: &Poly) -> Affine {
        match value.as_symbol().map(|symbol| symbol.meaning()) {
            Some(Meaning::Wrapped(exact, low, high)) if self.holds_at(at, exact.affine().between(*low, *high)) => {
                exact.affine()
            }
            _ => value.affine(),
        }
    }

    fn outcome(&self, term: &Term, op: BinOp) -> Option<bool> {
        let ty = term.child(0).ty().common(term.child(1).ty());
        let (left, right) = (self.value(term.child(0), &ty)?, self.value(term.child(1), &ty)?);
        let claim = comparison(op, &left, &right);
        let (is_true, is_false) = (self.holds_at(term.child(0), claim.clone()), self.holds_at(term.child(0), !claim));
        (is_true || is_false).then_some(is_true)
    }

    /// The quotient of a remainder's operands, if it is always the same small number.
    fn turns(&self, term: &Term) -> Option<i128> {
        let (dividend, divisor) = as_remainder(term)?;
        let value = self.value(dividend, term.ty())?;
        let divisor = divisor.constant_value().map(Affine::from).or_else(|| self.value(&divisor, term.ty()))?;
        (0..=MOST_TURNS).find(|&turns| {
            self.holds_at(dividend, (value.clone() - divisor.clone() * turns).between(0, divisor.clone() - 1))
        })
    }
}

fn comparison(op: BinOp, left: &Affine, right: &Affine) -> Condition {
    match op {
        BinOp::Lt => left.below(right),
        BinOp::Le => left.at_most(right),
        BinOp::Gt => left.above(right),
        BinOp::Ge => left.at_least(right),
        BinOp::Eq => left.equals(right),
        _ => !left.equals(right),
    }
}

/// 1 or 0, as the operand of `&&` counts.
fn as_truth(term: &Term) -> Term {
    if term.is_truth() { term.clone() } else { Term::binary(BinOp::Ne, term.clone(), Term::int(0)) }
}
