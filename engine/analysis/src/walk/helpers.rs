//! What the last pass writes, as the contract checker follows it: helpers, vectors, and guards that allocate.

use super::{Value, Walker, library::unwrapped};
use crate::{Base, Location, Poly, Writes, contracts::Helper};
use optitrust_ast::{BinOp, Kind, Term, Type, Var};

impl Walker<'_> {
    /// The lane and the number of lanes of a vector. To the checker, a vector in an array is that many cells.
    pub(super) fn vector(&self, ty: &Type) -> Option<(Type, i128)> {
        (self.environment.checker?.lanes)(ty)
    }

    fn helper(&self, callee: &Term) -> Option<Helper> {
        (self.environment.checker?.helper)(callee.as_var()?)
    }

    /// The result of a call to a helper; `None` for any other call, and for one that the last pass would not write.
    pub(super) fn call_helper(
        &mut self,
        term: &Term,
        callee: &Term,
        arguments: &[Term],
        values: &[Value],
    ) -> Option<Value> {
        let result = self.helper(callee).map(|helper| (helper, self.unknown(term.ty())))?;
        let is_call_of =
            |term: &Term, helper| matches!(term.kind(), Kind::Call(callee, _) if self.helper(callee) == Some(helper));
        match (result.0, arguments, values, &result.1) {
            (Helper::Allocate, [count, bytes], _, Value::Pointer(block)) => {
                let is_per_thread = is_call_of(count, Helper::ThreadCount);
                (is_per_thread || count.constant_value()? > 0).then_some(())?;
                let bytes = self.whole_number(bytes)?;
                self.note_allocation(term, &block.base, Some(bytes.clone()), false);
                self.checking.as_mut()?.pools.insert(block.base.clone(), is_per_thread.then_some(bytes));
            }
            // Each thread's buffer is checked as if there were one thread.
            (Helper::Slice, [_, number, bytes], [Value::Pointer(pool), ..], _) => {
                let stride = self.checking.as_ref()?.pools.get(&pool.base)?.clone();
                let is_inside = number.constant_value() == Some(0)
                    || is_call_of(number, Helper::ThreadNumber) && Some(stride?) == self.whole_number(bytes);
                return is_inside.then(|| Value::Pointer(pool.clone()));
            }
            (Helper::Any | Helper::Allocate | Helper::Slice, ..) => return None,
            (
                Helper::Pays
                | Helper::HasVectors
                | Helper::Apart
                | Helper::RowsApart
                | Helper::Prefetch
                | Helper::ThreadCount
                | Helper::ThreadNumber,
                ..,
            ) => {}
        }
        Some(result.1)
    }

    /// The value of a product of integers that is computed in `double`.
    fn whole_number(&mut self, term: &Term) -> Option<Poly> {
        match term.kind() {
            _ if term.ty().as_int().is_some() && Writes::of([term]).vars.is_empty() => {
                if let Value::Number(number) = self.value(term) { Some(unwrapped(&number)) } else { None }
            }
            _ if term.ty().as_float() != Some(optitrust_ast::FloatType::Double) => None,
            Kind::Cast(operand) => self.whole_number(operand),
            Kind::Binary(BinOp::Mul, left, right) => self.whole_number(left)?.checked_mul(&self.whole_number(right)?),
            _ => None,
        }
    }

    /// Whether a function such as `min` gives a value that depends on its arguments alone.
    pub(super) fn is_formula(&self, function: &Var) -> bool {
        (self.environment.definition)(function).is_some_and(|definition| definition.is_formula())
    }

    /// `if (a && (p = b))` as two tests, so that each branch knows what has been assigned.
    pub(super) fn split_test(&self, test: &Term, yes: &Term, no: &Term) -> Option<Term> {
        let Kind::Binary(BinOp::And, first, second) = test.kind() else { return None };
        let branch = |test: &Term, yes: Term| Term::branch(test.clone(), vec![yes], vec![no.clone()]);
        (!Writes::of([second]).vars.is_empty()).then(|| branch(first, branch(second, yes.clone())))
    }

    /// The null pointer, which points into no block that any code may touch.
    pub(super) fn null() -> Value {
        let base = Base::Pointer { value: crate::Symbol::named("null", 0), origin: None };
        Value::Pointer(Location { base, path: vec![crate::Selector::first_cell()] })
    }

    pub(super) fn is_null(value: &Value) -> bool {
        matches!((value, &Self::null()), (Value::Pointer(a), Value::Pointer(b)) if a == b)
    }
}
