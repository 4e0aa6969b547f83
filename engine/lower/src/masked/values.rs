//! Expressions in lanes. Each lane does the source's operation in the source's type, so every bit is kept.

use super::{
    functions::made_whole,
    lanes::{Lanes, lane_of, lane_type, not},
};
use optitrust_analysis::is_speculable;
use optitrust_ast::{BinOp, IntType, Kind, Term, Type, UnOp};
use optitrust_kernel::checks::wrapping::unsigned_for;

impl Lanes<'_> {
    /// The value, which has no effect, as an assignment to a `ty` converts it.
    pub fn value_as(&mut self, value: &Term, ty: &Type) -> Option<Term> {
        let lane = lane_of(ty)?;
        if !self.varies(value) {
            value.ty().is_arithmetic().then_some(())?;
            let number = self.uniform(&value.clone().converted(&ty.unqualified()));
            return Some(self.spread(number, &lane));
        }
        let is_narrowed = ty.as_int().is_some_and(|int| (8..=32).contains(&int.bits));
        let vector = match value.kind() {
            _ if is_narrowed && made_whole(self.program, value).is_some() => self.whole(value)?,
            _ if is_narrowed && let Some(low) = self.low_bits(value) => low,
            _ => self.value(value)?,
        };
        self.assigned_as(vector, ty)
    }

    /// The low half of a `long` sum of the index, as steps write them, without computing the other half.
    fn low_bits(&mut self, value: &Term) -> Option<Term> {
        let lane = Type::from(IntType::UNSIGNED);
        match value.kind() {
            _ if value.ty().size() != Some(8) || value.ty().as_int().is_none() => None,
            Kind::Get(place) if place.as_var() == Some(&self.index) => Some(self.indices(&lane)),
            Kind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right)
                if !value.ty().is_pointer() && left.ty().as_int().is_some() =>
            {
                Some(Term::binary(*op, self.value_as(left, &lane)?, self.value_as(right, &lane)?))
            }
            _ => None,
        }
    }

    fn indices(&self, lane: &Type) -> Term {
        let steps =
            Term::new(Kind::Aggregate((0..self.count).map(|at| Term::int(at as i128)).collect()), self.vector_of(lane));
        Term::binary(BinOp::Add, self.spread(self.first.duplicate(), lane), steps)
    }

    pub fn assigned_as(&mut self, mut vector: Term, ty: &Type) -> Option<Term> {
        let (from, lane) = (lane_type(&vector), lane_of(ty)?);
        if ty.as_int().is_some_and(|int| int.bits == 1) {
            vector = Term::unary(UnOp::Neg, self.compared(BinOp::Ne, vector, self.zeros(&from)));
        } else if let Some(mask) = self.mask.lanes.clone().filter(|_| from.as_int().is_none() && ty.as_int().is_some())
        {
            // What a lane that is off holds may be too large.
            vector = self.selected(Term::read(&mask), vector, self.zeros(&from));
        }
        Some(self.converted(vector, &lane))
    }

    /// For a value that varies.
    fn value(&mut self, term: &Term) -> Option<Term> {
        let (ty, lane) = (term.ty(), lane_of(term.ty())?);
        match term.kind() {
            Kind::Get(place) if place.as_var() == Some(&self.index) => Some(self.indices(&lane)),
            Kind::Get(place) => match place.as_var().and_then(|var| self.formulas.get(var)).cloned() {
                Some(formula) => self.value_as(&formula, ty),
                None => self.load(place),
            },
            Kind::Cast(operand) | Kind::Unary(UnOp::Plus, operand) if operand.ty().is_arithmetic() => {
                self.value_as(operand, ty)
            }
            Kind::Unary(UnOp::Neg, operand) if ty.as_int().is_some() => {
                let operand = self.value_as(operand, ty)?;
                Some(self.operation(BinOp::Sub, self.zeros(&lane), operand))
            }
            Kind::Unary(op @ (UnOp::Neg | UnOp::BitNot), operand) => {
                Some(Term::unary(*op, self.value_as(operand, ty)?))
            }
            _ if term.is_truth() => {
                let test = self.test(term)?;
                Some(Term::unary(UnOp::Neg, self.converted(test, &lane)))
            }
            Kind::Binary(op, left, right) if is_lanewise(*op, ty, right) && left.ty().is_arithmetic() => {
                let left = self.value_as(left, ty)?;
                self.applied(*op, left, right, ty)
            }
            Kind::Binary(op @ (BinOp::Min | BinOp::Max), left, right) => {
                let (left, right) = (self.value_as(left, ty)?, self.value_as(right, ty)?);
                Some(self.extremum(*op, left, right))
            }
            Kind::Conditional(_, yes, no) if let Some(op) = extremum_in(term) => {
                let (yes, no) = (self.value_as(yes, ty)?, self.value_as(no, ty)?);
                Some(self.extremum(op, yes, no))
            }
            Kind::Conditional(test, yes, no) => {
                let test = self.test(test)?;
                let test = self.named("mask", test);
                let yes = self.provided(test.duplicate(), yes, |this| this.value_as(yes, ty))?;
                let no = self.provided(not(test.duplicate()), no, |this| this.value_as(no, ty))?;
                Some(self.selected(test, yes, no))
            }
            Kind::Call(callee, arguments) if arguments.iter().all(|argument| lane_of(argument.ty()).is_some()) => {
                self.called(term, callee, arguments)
            }
            _ => Some(self.lane_by_lane(&lane, false, true, |this, at| this.in_lane(term, &at))),
        }
    }

    /// `left op right` in `ty`, which `left` has already.
    pub fn applied(&mut self, op: BinOp, left: Term, right: &Term, ty: &Type) -> Option<Term> {
        let is_shift = matches!(op, BinOp::Shl | BinOp::Shr);
        let bits = ty.as_int().map_or(0, |int| i128::from(int.bits));
        let right = match right.constant_value() {
            Some(count) if is_shift && !(0..bits).contains(&count) => return None,
            None if is_shift => Term::binary(BinOp::BitAnd, self.value_as(right, ty)?, Term::int(bits - 1)),
            _ if self.varies(right) => self.value_as(right, ty)?,
            // C spreads it.
            _ => self.uniform(&right.clone().converted(&lane_of(ty)?)),
        };
        Some(self.operation(op, left, right))
    }

    /// A lane that is off may hold anything, so signed integers wrap.
    pub fn operation(&self, op: BinOp, left: Term, right: Term) -> Term {
        let may_overflow = self.mask.lanes.is_some() && matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl);
        let (ty, is_spread) = (left.ty().unqualified(), right.ty().is_arithmetic());
        let Some(lane) = lane_type(&left).as_int().filter(|int| int.signed && may_overflow).map(unsigned_for) else {
            return Term::binary(op, left, right).with_type(ty);
        };
        let unsigned = self.vector_of(&lane);
        let right = right.cast(if is_spread { &lane } else { &unsigned });
        Term::binary(op, left.cast(&unsigned), right).with_type(unsigned).cast(&ty)
    }

    /// A mask of the lanes in which the value is not zero.
    pub fn test(&mut self, term: &Term) -> Option<Term> {
        let mask = match term.kind() {
            _ if !self.varies(term) => {
                let holds = Term::conditional(self.uniform(term), Term::int(-1), Term::int(0));
                self.spread(holds, &self.mask_lane())
            }
            Kind::Unary(UnOp::Not, operand) => not(self.test(operand)?),
            Kind::Binary(op @ (BinOp::And | BinOp::Or), left, right) => {
                let left = self.test(left)?;
                let left = self.named("mask", left);
                let goes_on = if *op == BinOp::And { left.duplicate() } else { not(left.duplicate()) };
                let right = self.provided(goes_on, right, |this| this.test(right))?;
                Term::binary(if *op == BinOp::And { BinOp::BitAnd } else { BinOp::BitOr }, left, right)
            }
            Kind::Binary(op, left, right) if op.is_comparison() => {
                let ty = left.ty().common(right.ty());
                let left = self.value_as(left, &ty)?;
                let right = if self.varies(right) {
                    self.value_as(right, &ty)?
                } else {
                    self.uniform(&right.clone().converted(&lane_of(&ty)?))
                };
                self.compared(*op, left, right)
            }
            _ => {
                let value = self.value_as(term, &term.ty().promoted())?;
                let zeros = self.zeros(&lane_type(&value));
                self.compared(BinOp::Ne, value, zeros)
            }
        };
        Some(self.converted(mask, &self.mask_lane()))
    }

    /// Computes `part` for the lanes that pass the test. What is safe anywhere needs no mask.
    fn provided(&mut self, test: Term, part: &Term, compute: impl FnOnce(&mut Self) -> Option<Term>) -> Option<Term> {
        let outer = self.mask.clone();
        let is_own = |part: &Term| part.as_var().is_some_and(|var| self.formulas.contains_key(var));
        if !is_speculable(part) || part.descendants().any(is_own) {
            self.restrict(test);
        }
        let value = compute(self);
        self.mask = outer;
        value
    }
}

/// `Min` if the term is `a < b ? a : b` or means the same, and `Max` likewise.
fn extremum_in(term: &Term) -> Option<BinOp> {
    let Kind::Conditional(test, yes, no) = term.kind() else { return None };
    let Kind::Binary(comparison, left, right) = test.kind() else { return None };
    let is_less = match comparison {
        BinOp::Lt => true,
        BinOp::Gt => false,
        // Of two equal reals, these would take the other.
        BinOp::Le | BinOp::Ge if term.ty().as_int().is_some() => *comparison == BinOp::Le,
        _ => return None,
    };
    let keeps_order = left.same_as(yes) && right.same_as(no);
    (keeps_order || left.same_as(no) && right.same_as(yes)).then_some(if is_less == keeps_order {
        BinOp::Min
    } else {
        BinOp::Max
    })
}

/// Whether vectors have the operation, and no lane can make it trap.
pub fn is_lanewise(op: BinOp, ty: &Type, right: &Term) -> bool {
    use BinOp::*;
    match op {
        Div | Rem => ty.as_float().is_some() || right.constant_value().is_some_and(|divisor| divisor > 0),
        _ => matches!(op, Add | Sub | Mul | BitAnd | BitOr | BitXor | Shl | Shr),
    }
}
