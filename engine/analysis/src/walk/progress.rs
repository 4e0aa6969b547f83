//! What the contract checker knows of the counters and walking pointers of a loop, and of a test that it passes.

use super::{Value, Walker};
use crate::{Level, Poly, Writes, contracts::as_polynomial};
use optitrust_ast::{BinOp, Jump, Kind, Term, Var};

/// A variable that a loop changes only by adding constants.
pub(super) struct Counter {
    var: Var,
    before: Value,
    steps: Vec<i128>,
    /// It takes its one step exactly once in each iteration.
    is_steady: bool,
}

/// What a loop's variables are just before it.
#[derive(Default)]
pub(super) struct Start {
    counters: Vec<Counter>,
    index: Option<Poly>,
}

/// What `term` adds to `var`: `None` if it does not assign it, and else the amount if that is a constant.
fn step_of(term: &Term, var: &Var) -> Option<Option<i128>> {
    match term.kind() {
        Kind::Increment { place, down, .. } if place.as_var() == Some(var) => Some(Some(if *down { -1 } else { 1 })),
        Kind::Set { place, op, value } if place.as_var() == Some(var) => {
            let is_narrow = value.ty().as_int().is_some_and(|int| int.signed && int.bits <= 32);
            Some(
                value
                    .constant_value()
                    .filter(|_| is_narrow)
                    .map(|amount| if *op == Some(BinOp::Sub) { -amount } else { amount }),
            )
        }
        _ => None,
    }
}

impl Walker<'_> {
    pub(super) fn before_loop(&mut self, term: &Term) -> Start {
        if !self.is_checking() {
            return Start::default();
        }
        let (repeated, body) = (&term.children()[1..], term.child(3));
        let writes = Writes::of(repeated.iter().copied());
        let is_exact = |var: &&Var| {
            let cannot_wrap = var.ty().is_pointer()
                || var.ty().as_int().is_some_and(|int| int.signed && int.bits >= 32 || int.bits == 64);
            cannot_wrap && self.frame.variables.is_register(var) && !writes.rebound.contains(var)
        };
        let is_branching = |part: &Term| {
            matches!(
                part.kind(),
                Kind::If(..)
                    | Kind::For(_)
                    | Kind::Repeat(_)
                    | Kind::Conditional(..)
                    | Kind::Binary(BinOp::And | BinOp::Or, ..)
            )
        };
        let may_skip = body.may_leave_by(&[Jump::Continue, Jump::Goto]);
        let counter = |var: &Var| {
            let parts = repeated.iter().flat_map(|part| part.descendants());
            let steps: Vec<i128> = parts.filter_map(|part| step_of(part, var)).collect::<Option<_>>()?;
            let straight = body.statements().iter().filter(|statement| !statement.descendants().any(is_branching));
            let is_steady = steps.len() == 1
                && !may_skip
                && straight.flat_map(Term::descendants).any(|part| step_of(part, var).is_some());
            Some(Counter { var: var.clone(), before: self.current(var), steps, is_steady })
        };
        let counters = writes.vars.iter().filter(is_exact).filter_map(counter).collect();
        let header =
            term.as_loop().filter(|header| !writes.vars.contains(&header.index) && !header.start.has_effects());
        let index = header.filter(|header| header.step.constant_value().is_none()).and_then(|header| {
            let start = self.value(&header.start);
            if let Value::Number(start) = self.convert(start, &header.start, header.index.ty(), None) {
                Some(start)
            } else {
                None
            }
        });
        Start { counters, index }
    }

    /// At the start of some iteration, learns how far the counters have come.
    pub(super) fn note_progress(&mut self, level: &Level, start: Start) {
        let range = level.range.as_ref().ok().filter(|range| range.step.abs() == 1);
        let count = range.and_then(|range| as_polynomial(&range.count()));
        for Counter { var, before, steps, is_steady } in start.counters {
            let distance = count.as_ref().filter(|_| is_steady).and_then(|count| count.checked_mul(&steps[0].into()));
            // An unsigned counter is taken not to overflow, but one that goes down may well pass zero.
            let may_wrap = var.ty().as_int().is_some_and(|int| !int.signed) && steps.iter().any(|step| *step < 0);
            match (before, distance, self.current(&var)) {
                _ if may_wrap => {}
                (Value::Number(before), Some(distance), _) => {
                    drop(self.frame.values.insert(var, Value::Number(before + distance)))
                }
                (Value::Pointer(before), Some(distance), _) => {
                    let now = self.moved(super::memory::flattened(before), &distance, var.ty());
                    self.frame.values.insert(var, Value::Pointer(now));
                }
                (Value::Number(before), None, Value::Number(now)) if steps.iter().all(|step| *step >= 0) => {
                    self.assume_fact(now.affine().at_least(before.affine()))
                }
                (Value::Number(before), None, Value::Number(now)) if steps.iter().all(|step| *step <= 0) => {
                    self.assume_fact(now.affine().at_most(before.affine()))
                }
                _ => {}
            }
        }
        let Some(header) = level.term.as_loop().filter(|_| self.is_checking() && level.range.is_err()) else { return };
        if header.stop.has_effects() || !self.frame.variables.is_register(&header.index) {
            return;
        }
        let goes_on = self.test(&Term::binary(header.comparison, Term::read(&header.index), header.stop.clone()));
        self.assume(goes_on);
        let is_signed = header
            .index
            .ty()
            .as_int()
            .is_some_and(|int| int.signed && header.index.ty().common(header.step.ty()).as_int() == Some(int));
        if let (Some(first), Value::Number(step), Value::Number(index)) =
            (start.index, self.value(&header.step), self.current(&header.index))
            && is_signed
            && step.depth() < self.depth()
        {
            self.assume_fact(step.affine().below(0) | index.affine().at_least(first.affine()));
        }
    }
}
