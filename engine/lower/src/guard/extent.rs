//! The lowest and highest value of an offset over all iterations.

use super::Guard;
use optitrust_analysis::{Affine, Condition, Poly, Symbol, bounds_of, defined};
use optitrust_ast::BinOp;
use optitrust_isl::{Atom, Constraint};
use std::collections::BTreeMap;

/// A bound this far out comes from the range of a type, and says nothing.
const UNBOUNDED: i128 = 1 << 30;

/// An extent of more parts than this is compared by its ends alone.
const MAX_PARTS: usize = 8;

/// Both ends are included. They are arbitrary, but safe to compute, when there is no iteration.
pub struct Extent {
    pub low: Poly,
    pub high: Poly,
    /// Holds when there is an iteration.
    pub context: Condition,
    /// The values that it holds, each with its domain.
    pub parts: Vec<(Poly, Condition)>,
}

impl Guard<'_> {
    /// `None` if the domain is empty. An error ends the sentence "the value ...".
    pub(super) fn extent(&mut self, value: &Poly, domain: &Condition) -> Result<Option<Extent>, String> {
        let value = value.map(&mut |symbol| self.translate(symbol).unwrap_or_else(|| symbol.clone().into()));
        let domain = self.translated(domain);
        if domain.is_impossible() {
            return Ok(None);
        }
        let unknown = || match value.symbols().iter().find(|symbol| symbol.is_parameter() && !self.is_input(symbol)) {
            Some(symbol) => format!("depends on `{symbol}`, which is not known before the code"),
            None => "has no bound that is known before the code".to_owned(),
        };
        let (unknown, too_large) = (unknown(), |_| "may overflow".to_owned());
        let fixed = value.map(&mut |symbol| if self.is_input(symbol) { symbol.clone().into() } else { 0.into() });
        let rows = (value.clone() - fixed.clone()).rows(&|symbol| !self.is_input(symbol)).ok_or(&unknown)?;
        let context =
            domain.clone().hiding(|symbol| !self.is_input(symbol)).hull().map_or(Condition::TRUE, Condition::all);
        let (mut low, mut high) = (fixed.clone(), fixed);
        for (stride, subscript) in rows.into_iter().filter(|(_, subscript)| subscript.as_constant() != Some(0)) {
            let (lower, upper) = bounds_of(&subscript, &domain, &|symbol| self.is_input(symbol)).ok_or(&unknown)?;
            let lower = lower.iter().map(|low| -reached(&-low.clone(), &-subscript.clone(), &domain)).collect();
            let upper = upper.iter().map(|high| reached(high, &subscript, &domain)).collect();
            let first = self.closest(lower, BinOp::Max, &context).map_err(too_large)?.ok_or(&unknown)?;
            let last = self.closest(upper, BinOp::Min, &context).map_err(too_large)?.ok_or(&unknown)?;
            if !is_natural(&stride, &context) {
                self.require_that(stride.affine().at_least(0)).map_err(too_large)?;
            }
            (low, high) = (low + first * &stride, high + last * &stride);
        }
        Ok(Some(Extent { low, high, context: context & &self.known, parts: vec![(value, domain & &self.known)] }))
    }

    /// The closest of some bounds, which is their maximum or minimum as `op` says.
    fn closest(
        &mut self,
        mut bounds: Vec<Affine>,
        op: BinOp,
        context: &Condition,
    ) -> optitrust_ast::Result<Option<Poly>> {
        bounds.retain(|bound| bound.constant.abs() < UNBOUNDED);
        let sign = if op == BinOp::Min { 1 } else { -1 };
        let mut kept: Vec<Affine> = vec![];
        for bound in bounds {
            let is_closer = |a: &Affine, b: &Affine| context.implies(&((b.clone() - a) * sign).at_least(0));
            if !kept.iter().any(|known| is_closer(known, &bound)) {
                kept.retain(|known| !is_closer(&bound, known));
                kept.push(bound);
            }
        }
        let Some(first) = kept.pop() else { return Ok(None) };
        let first = self.polynomial(&first)?;
        kept.iter().try_fold(first, |closest, bound| self.operation(op, &closest.affine(), bound)).map(Some)
    }
}

/// An upper bound on `value` that is lowered to what the steps of the loops can reach, which a hull ignores.
/// Arrays that lie end to end pass the guard only if the bound is exact.
fn reached(bound: &Affine, value: &Affine, domain: &Condition) -> Affine {
    let steps = domain.conjuncts().iter().filter_map(|part| match part {
        Condition::Holds(Constraint::Zero(side)) => side.terms().find_map(|(atom, _)| match atom {
            Atom::Floor(_, step) => Some(*step),
            Atom::Symbol(_) => None,
        }),
        _ => None,
    });
    let mut steps: Vec<i128> = steps.collect();
    if steps.is_empty() || bound.constant.abs() >= UNBOUNDED {
        return bound.clone();
    }
    // Finding a point is far quicker than finding an extreme.
    let can_be = |number: &Affine, wanted: i128| (number.equals(wanted) & domain).is_possible();
    let gap = bound.clone() - value;
    let bound = bound.clone() - if can_be(&gap, 0) { 0 } else { domain.minimum(&gap).unwrap_or(0) };
    let takes_neighbours = |step: &i128| can_be(&value.modulo(*step), 0) && can_be(&value.modulo(*step), 1);
    steps.sort_by_key(|step| -step);
    let on_grid = steps.into_iter().filter(|_| bound.as_constant().is_none()).find_map(|step| {
        // The source's own tiles may run whole, and so end just before a multiple of their size.
        if takes_neighbours(&step) {
            (bound.constant > 0).then_some(())?;
            let end = (bound.clone() + 1).floor_div(step) * step - 1;
            return (domain.implies(&value.at_most(&end)) && !domain.implies(&end.equals(&bound))).then_some(end);
        }
        let residue = domain.maximum(&value.modulo(step))?;
        let is_on_grid = |number: &Affine| domain.implies(&number.modulo(step).equals(residue));
        (is_on_grid(value) && !is_on_grid(&bound)).then(|| (bound.clone() - residue).floor_div(step) * step + residue)
    });
    on_grid.unwrap_or(bound)
}

impl Extent {
    /// Adds this extent to the list, merged with those whose ends compare with its own.
    pub fn add_to(self, extents: &mut Vec<Self>) {
        let ends = |other: &Self| {
            let outer = |own: &Poly, theirs: &Poly, sign: i128| match () {
                () if self.stays_within(own, theirs, sign) => Some(theirs.clone()),
                () => other.stays_within(theirs, own, sign).then(|| own.clone()),
            };
            Some((outer(&self.low, &other.low, -1)?, outer(&self.high, &other.high, 1)?))
        };
        let Some((position, (low, high))) = extents.iter().enumerate().find_map(|(at, other)| Some((at, ends(other)?)))
        else {
            return extents.push(self);
        };
        let mut later = extents.split_off(position);
        let other = later.remove(0);
        let context = (self.context | &other.context).hull().map_or(Condition::TRUE, Condition::all);
        let mut parts = other.parts;
        parts.extend(Vec::from_iter(self.parts.into_iter().filter(|part| !parts.contains(part))));
        let is_wider = (&low, &high) != (&other.low, &other.high);
        extents.push(Self { low, high, context, parts });
        later.into_iter().for_each(|next| if is_wider { next.add_to(extents) } else { extents.push(next) });
    }

    /// Whether `limit` may replace the extent's own `end`, which is its high one if `sign` is 1.
    fn stays_within(&self, end: &Poly, limit: &Poly, sign: i128) -> bool {
        let margin = |value: &Poly| (limit.clone() - value.clone()) * &sign.into();
        let is_inside = |(value, domain): &(Poly, Condition)| {
            margin(value).degree() <= 1 && domain.implies(&margin(value).affine().at_least(0))
        };
        is_natural(&margin(end), &self.context)
            || margin(end).as_constant().is_none() && self.parts.len() <= MAX_PARTS && self.parts.iter().all(is_inside)
    }
}

/// Whether it is proved that the value is not negative where `context` holds.
pub fn is_natural(value: &Poly, context: &Condition) -> bool {
    if let Some(constant) = value.as_constant() {
        return constant >= 0;
    }
    let context = defined(context.clone(), value.symbols());
    if context.implies(&value.affine().at_least(0)) {
        return true;
    }
    // Counted from its least value, each symbol is natural, and so is a polynomial with no negative coefficient.
    let least = |symbol: Symbol| {
        let least = context.minimum(&Affine::symbol(symbol.clone())).filter(|least| least.abs() < 1 << 10)?;
        Some((symbol, least))
    };
    let leasts =
        (value.degree() > 1).then(|| value.symbols().into_iter().map(least).collect::<Option<BTreeMap<_, _>>>());
    leasts.flatten().is_some_and(|leasts| {
        let shifted = value.map(&mut |symbol| Poly::from(symbol.clone()) + leasts[symbol].into());
        shifted.terms().all(|(_, coefficient)| coefficient >= 0)
    })
}
