//! Headers that run the iterations of a perfect nest in another order.
//!
//! isl's hull proposes the bounds. They are accepted only if they give exactly the same iterations, and cannot trap.

use crate::bounds;
use optitrust_analysis::{
    Affine, Condition, Known, Level, Proof, Range, Region, Symbol, affine_term, defined, hazard, is_speculable,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, Result, Term, Type};
use optitrust_isl::Constraint;
use std::sync::Arc;

/// A guard that no size from here on passes is of no use.
const REAL_SIZE: i128 = 200;

struct Nest<'a> {
    region: &'a Region,
    levels: Vec<Arc<Level>>,
    ranges: Vec<&'a Range>,
    /// The iterations of the innermost loop.
    domain: Condition,
    constants: &'a [Term],
}

/// The headers of `nest[order[0]]`, `nest[order[1]]` and so on. They do not use the `constants` between the loops.
pub fn reordered_headers(
    region: &Region,
    nest: &[Term],
    order: &[usize],
    constants: &[Term],
    proof: &mut Proof,
) -> Result<Vec<Loop>> {
    let ranges = nest.iter().map(|term| region.range(term, proof)).collect::<Result<Vec<_>>>()?;
    let levels = nest.iter().filter_map(|term| region.level(term).cloned()).collect();
    let whole = Nest { region, levels, domain: ranges[nest.len() - 1].domain(), ranges, constants };
    let beyond = |old: usize, why: &str| {
        Diagnostic::refused(format!(
            "in the new order, the bounds of the loop over `{}` {why}",
            whole.ranges[old].index
        ))
        .at(&nest[old], "this loop")
    };
    let mut context = whole.ranges[0].context.clone();
    let (mut headers, mut is_permuted) = (vec![], true);
    for (position, &old) in order.iter().enumerate() {
        let (outer, inner) = (&order[..position], &order[position + 1..]);
        let is_tied =
            inner.iter().any(|&other| whole.uses(old, other)) || outer.iter().any(|&other| whole.uses(other, old));
        let is_exposed = inner.iter().any(|&other| other < old);
        let Some(header) = nest[old].as_loop() else { continue };
        let (header, range) = if is_tied {
            nest.iter().try_for_each(|term| bounds::require_small(region, term, proof))?;
            is_permuted = false;
            whole
                .scan(header, old, outer, &context)
                .ok_or_else(|| beyond(old, "are not affine in the other indices"))?
        } else {
            let mut header = header.clone();
            for bound in [&mut header.start, &mut header.stop] {
                let is_safe = !is_exposed || whole.is_safe(bound, &context);
                *bound = if is_safe { whole.inlined(bound) } else { bounds::widened(&whole.inlined(bound)) };
            }
            header.step = whole.inlined(&header.step);
            (header, Range { context: context.clone(), ..whole.ranges[old].clone() })
        };
        if (is_tied || is_exposed) && !whole.can_run(&header, &range, &order[position..], is_tied, proof) {
            return Err(beyond(old, "might overflow or trap").help("compute the bounds before the outermost loop"));
        }
        context = context & range.iterations();
        headers.push(header);
    }
    let context = defined(context, whole.domain.symbols());
    let is_same =
        || context.implies(&whole.domain) && defined(whole.domain.clone(), context.symbols()).implies(&context);
    if !is_permuted && !is_same() {
        return Err(beyond(order[0], "cannot describe exactly the same iterations"));
    }
    Ok(headers)
}

impl Nest<'_> {
    /// Whether the bounds of one loop depend on the index of another.
    fn uses(&self, user: usize, other: usize) -> bool {
        let Some(header) = self.levels[user].term.as_loop() else { return false };
        let names = |var| [&header.start, &header.stop].into_iter().any(|bound| self.inlined(bound).mentions(var));
        user != other && self.levels[other].term.declared().iter().any(names)
    }

    fn inlined(&self, term: &Term) -> Term {
        self.constants.iter().rev().fold(term.clone(), |term, constant| match constant.kind() {
            Kind::Let(var, Some(init)) => term.substitute(var, &init.clone().converted(&var.ty().unqualified())),
            _ => term,
        })
    }

    /// Whether a bound of the source can be computed wherever `context` holds.
    fn is_safe(&self, term: &Term, context: &Condition) -> bool {
        let fits = |part: &Term| {
            let value = self.region.value(part).zip(part.ty().as_int());
            value.is_some_and(|(value, int)| {
                defined(!value.affine().between(int.min(), int.max()) & context, []).is_impossible()
            })
        };
        // A variable of the nest stands for its initialiser, which must be safe too.
        let is_plain = |part: &Term| part.as_read().is_none() || is_speculable(&self.inlined(part));
        let mut known = |part: &Term| match part.kind() {
            Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) if fits(part) => Known::Operation,
            Kind::Binary(BinOp::FloorDiv, ..) => Known::Operation,
            _ => Known::Nothing,
        };
        term.descendants().all(is_plain) && hazard(term, &mut known).is_none()
    }

    /// Proves or assumes that a header which the source did not reach at these points neither traps nor overflows.
    fn can_run(&self, header: &Loop, range: &Range, rest: &[usize], is_made: bool, proof: &mut Proof) -> bool {
        let busy = || Level::busy(&self.domain, &self.levels);
        let Some(int) = header.index.ty().as_int() else { return false };
        let next = Affine::symbol(range.index.clone()) + range.step;
        let mut overflow =
            !range.start.between(int.min(), int.max()) | (!next.between(int.min(), int.max()) & range.iterations());
        if is_made && !int.signed {
            let ends = range.bounds.iter().filter(|bound| bound.coefficient(&range.index) * range.step < 0);
            let ends = ends.map(|bound| (bound.without(&range.index) + 1) * range.step.signum());
            overflow = overflow | Condition::any(ends.map(|end| !end.between(0, int.max())));
        }
        if header.comparison == BinOp::Ne {
            overflow = overflow
                | Condition::any(
                    range.bounds.iter().map(|bound| bound.substitute(&range.index, &range.start).below(-1)),
                );
        }
        let is_harmless = match is_made {
            true => range
                .iterations()
                .symbols()
                .iter()
                .all(|symbol| symbol.term(&Type::long()).is_some_and(|term| is_speculable(&self.inlined(&term)))),
            false => [&header.start, &header.stop].into_iter().all(|bound| self.is_safe(bound, &range.context)),
        };
        // The source computed every bound wherever the innermost body runs.
        let is_inner = |symbol: &Symbol| {
            Symbol::sources([symbol.clone()])
                .iter()
                .any(|source| rest.iter().any(|old| self.ranges[*old].index == *source))
        };
        let is_idle = || !self.domain.clone().hiding(is_inner) & &range.context;
        // With tiles, it may be only the smallest sizes that leave no loop idle, and the new code would never run.
        let at_real_sizes = || {
            let sizes = self.domain.symbols().into_iter().filter(Symbol::is_parameter);
            sizes.fold(busy(), |busy, size| {
                Some(Affine::symbol(size).at_least(REAL_SIZE) & &busy).filter(Condition::is_possible).unwrap_or(busy)
            })
        };
        proof.rule_out(overflow & &range.context, busy) && (is_harmless || proof.rule_out(is_idle(), at_real_sizes))
    }

    /// New bounds for the loop `old` inside the loops `outer`.
    fn scan(&self, header: &Loop, old: usize, outer: &[usize], context: &Condition) -> Option<(Loop, Range)> {
        let Range { index, step, .. } = self.ranges[old];
        let is_outer = |symbol: &Symbol| outer.iter().any(|other| self.ranges[*other].index == *symbol);
        let is_own = |symbol: &Symbol| {
            self.ranges.iter().any(|range| Symbol::sources(range.iterations().symbols()).contains(symbol))
        };
        let is_known = |symbol: &Symbol| is_outer(symbol) || symbol.depth() == 0 && symbol.has_term() && is_own(symbol);
        // Without the types' limits, which would come back as bounds.
        let is_limit = |part: &&Condition| matches!(part, Condition::Holds(limit) if limit.lin().constant.abs() >= i32::MAX.into());
        let iterations = defined(Condition::all(self.ranges.iter().map(|range| range.iterations())), []);
        let iterations = Condition::all(iterations.conjuncts().iter().filter(|part| !is_limit(part)));
        let hull = iterations.hiding(|symbol| symbol != index && !is_known(symbol)).hull()?;
        let (position, sign) = (Affine::symbol(index.clone()), step.signum());
        let sides = hull.into_iter().flat_map(|constraint| match constraint {
            Constraint::NonNegative(side) => vec![side],
            Constraint::Zero(side) => vec![-side.clone(), side],
        });
        // Each bound gets the form `index - low` or `high - index`.
        let mut sides: Vec<Affine> = sides
            .filter_map(|side| match side.coefficient(index) {
                0 => None,
                k => Some(position.clone() * k.signum() + side.without(index).floor_div(k.abs())),
            })
            .collect();

        let own = &self.ranges[old].start;
        let anchor = match own.symbols().iter().all(is_known) {
            true => own.clone(),
            false => self.domain.maximum(&position.modulo(step.abs()))?.into(),
        };
        let stride = (position.clone() - &anchor).modulo(step.abs()).equals(0);
        sides.sort_by_key(|side| side.terms().count());
        for candidate in (0..sides.len()).rev() {
            let is_alike = |side: &&Affine| side.coefficient(index) == sides[candidate].coefficient(index);
            let others = sides.iter().filter(is_alike).filter(|side| **side != sides[candidate]);
            let others: Vec<Condition> = others.map(|side| side.at_least(0)).collect();
            if !others.is_empty()
                && defined(Condition::all(others) & &stride & context & sides[candidate].below(0), []).is_impossible()
            {
                sides.remove(candidate);
            }
        }
        let (firsts, lasts): (Vec<Affine>, Vec<Affine>) =
            sides.into_iter().partition(|side| side.coefficient(index) == sign);
        let firsts: Vec<Affine> = firsts
            .into_iter()
            .map(|side| {
                let first = side.without(index) * -sign;
                let is_on_stride = defined(!stride.substitute(index, &first) & context, []).is_impossible();
                if is_on_stride { first } else { ((first - &anchor) * sign).ceil_div(step.abs()) * *step + &anchor }
            })
            .collect();
        let lasts: Vec<Affine> = lasts.into_iter().map(|side| side.without(index) * sign).collect();

        // `i <= j` reads better than `i < j + 1`, and `i < n` than `i <= n - 1`.
        let is_inclusive =
            lasts.iter().all(|last| last.constant * sign >= 0 && last.as_constant().is_none()) || sign < 0;
        let ends = lasts.iter().map(|last| last.clone() + if is_inclusive { 0 } else { sign });
        let (later, earlier) = if sign > 0 { (BinOp::Max, BinOp::Min) } else { (BinOp::Min, BinOp::Max) };
        let spell = |op, values: Vec<Affine>| {
            Term::fold(op, values.iter().map(|value| self.spell(value)).collect::<Option<Vec<_>>>()?)
        };
        let header = Loop {
            start: spell(later, firsts.clone())?,
            comparison: if sign < 0 {
                BinOp::Ge
            } else if is_inclusive {
                BinOp::Le
            } else {
                BinOp::Lt
            },
            stop: bounds::for_index(spell(earlier, ends.collect())?, header.index.ty()),
            step: self.inlined(&header.step),
            ..header.clone()
        };
        let from = firsts.iter().map(|first| (position.clone() - first) * sign);
        let to = lasts.iter().map(|last| (last.clone() - &position) * sign);
        let start = Symbol::named("start", old);
        let is_start = Condition::any(firsts.iter().map(|first| Affine::symbol(start.clone()).equals(first)))
            & Condition::all(firsts.iter().map(|first| ((Affine::symbol(start.clone()) - first) * sign).at_least(0)));
        let (start, context) = (Affine::symbol(start), is_start & context);
        Some((
            header,
            Range {
                index: index.clone(),
                start,
                step: *step,
                bounds: from.chain(to).collect(),
                stride,
                context,
                premises: vec![],
            },
        ))
    }

    /// C for a bound. A constant that the source has a name for keeps it.
    fn spell(&self, value: &Affine) -> Option<Term> {
        let headers = self.levels.iter().filter_map(|level| level.term.as_loop());
        let mut parts = headers.flat_map(|header| [&header.start, &header.stop]).flat_map(Term::descendants);
        let is_named =
            |part: &Term| part.span().is_some_and(|span| span.text().contains(|c: char| c.is_ascii_uppercase()));
        let named = parts.find(|part| {
            is_named(part) && part.constant_value().is_some() && part.constant_value() == value.as_constant()
        });
        let term = named.map(Term::duplicate).or_else(|| affine_term(value, &Type::long()))?;
        let is_unsigned = term.ty().promoted().as_int().is_some_and(|int| !int.signed);
        Some(self.inlined(&if is_unsigned { term.cast(&Type::long()) } else { term }))
    }
}
