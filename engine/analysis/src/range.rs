//! Loops as sets of iterations.

use crate::{Affine, Assumption, Condition, Meaning, Poly, Symbol};
use optitrust_ast::{BinOp, Result, Term};

/// A loop of any kind, as the accesses inside it see it.
#[derive(Debug)]
pub struct Level {
    pub term: Term,
    pub index: Symbol,
    /// Grows from each iteration to the next: the index, or its negation in a loop that counts down.
    pub time: Affine,
    /// The iterations, or why the loop is no plain count.
    pub range: Result<Range>,
}

/// A loop whose iterations are known when it starts: it has fixed bounds, a constant step, no wrap-around and no exit.
#[derive(Clone, Debug)]
pub struct Range {
    pub index: Symbol,
    pub start: Affine,
    /// The start, and what the index is compared with, after C's conversions.
    pub first: Poly,
    pub stop: Poly,
    /// Not zero.
    pub step: i128,
    /// The index runs between the bounds exactly when none of these is negative.
    pub bounds: Vec<Affine>,
    /// Which values between the bounds the step reaches.
    pub stride: Condition,
    /// What holds just before the loop.
    pub context: Condition,
    /// What must be true for the above to be.
    pub premises: Vec<Assumption>,
}

impl Range {
    /// The range of a header, with no context. `simplest` may give an end that stops the index at the same place.
    pub fn new(
        index: Symbol,
        first: Poly,
        stop: Poly,
        is_inclusive: bool,
        step: i128,
        simplest: impl Fn(Affine) -> Affine,
    ) -> Self {
        let (value, start, sign) = (Affine::symbol(index.clone()), first.affine(), step.signum());
        let (from, to) = if sign > 0 { (BinOp::Max, BinOp::Min) } else { (BinOp::Min, BinOp::Max) };
        let starts = extremes(&first, from).into_iter().map(|start| (value.clone() - start) * sign);
        let ends =
            extremes(&stop, to).into_iter().map(|end| (simplest(end) - &value) * sign - i128::from(!is_inclusive));
        let (bounds, stride) = (starts.chain(ends).collect(), (value.clone() - &start).modulo(step.abs()).equals(0));
        Self { index, start, first, stop, step, bounds, stride, context: Condition::TRUE, premises: vec![] }
    }

    /// The values that the index takes.
    pub fn iterations(&self) -> Condition {
        Condition::all(self.bounds.iter().map(|bound| bound.at_least(0))) & &self.stride
    }

    /// The values that the index takes, with what holds around the loop and of the symbols.
    pub fn domain(&self) -> Condition {
        crate::defined(self.iterations() & &self.context, self.start.symbols())
    }

    /// Holds when the loop runs at least once.
    pub fn is_entered(&self) -> Condition {
        self.iterations().substitute(&self.index, &self.start)
    }

    /// How many steps the index has made.
    pub fn count(&self) -> Affine {
        ((Affine::symbol(self.index.clone()) - &self.start) * self.step.signum()).floor_div(self.step.abs())
    }

    /// The most iterations that any run of the loop has, if less than a million.
    pub fn most_iterations(&self) -> Option<i128> {
        let domain = self.domain();
        let most = if domain.is_impossible() { 0 } else { domain.maximum(&self.count())? + 1 };
        (most < 1_000_000).then_some(most)
    }

    /// The number of iterations, if it is the same in every run and less than a million.
    pub fn fixed_iterations(&self) -> Option<i128> {
        let most = self.most_iterations()?;
        let has_last = self.iterations().substitute(&self.index, &(self.start.clone() + (most - 1) * self.step));
        (most == 0 || crate::defined(!has_last & &self.context, []).is_impossible()).then_some(most)
    }
}

/// Affine values of which `value` is the minimum or maximum, as `op` says.
fn extremes(value: &Poly, op: BinOp) -> Vec<Affine> {
    let opposite = if op == BinOp::Min { BinOp::Max } else { BinOp::Min };
    for (factors, coefficient) in value.terms() {
        if let [symbol] = factors
            && let Meaning::Op(found, left, right) = symbol.meaning()
            && *found == if coefficient > 0 { op } else { opposite }
        {
            let with = |side: &Poly| value.clone() + (side.clone() - symbol.clone().into()) * &coefficient.into();
            return [extremes(&with(left), op), extremes(&with(right), op)].concat();
        }
    }
    vec![value.affine()]
}
