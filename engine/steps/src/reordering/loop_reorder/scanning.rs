//! Headers that run the iterations of a perfect nest in another order.
//!
//! Where a bound depends on another index, isl's hull proposes the new ones.

use optitrust_analysis::{
    Affine, Condition, Known, Range, Region, Symbol, affine_term, defined, hazard, is_speculable,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, Result, Term, Type};
use optitrust_isl::Constraint;
use optitrust_kernel::{
    bounds,
    reorder::{Source, inlined},
};

struct Nest<'a> {
    region: &'a Region,
    loops: &'a [Term],
    ranges: Vec<&'a Range>,
    /// The iterations of the innermost loop.
    domain: Condition,
    constants: &'a [Term],
}

/// The headers of `nest[order[0]]`, `nest[order[1]]` and so on. They do not use the `constants` between the loops.
pub fn reordered_headers(source: &Source, nest: &[Term], order: &[usize], constants: &[Term]) -> Result<Vec<Loop>> {
    let ranges = nest.iter().map(|term| source.range(term)).collect::<Result<Vec<_>>>()?;
    let whole =
        Nest { region: source.region()?, loops: nest, domain: ranges[nest.len() - 1].domain(), ranges, constants };
    let mut context = whole.ranges[0].context.clone();
    let mut headers = vec![];
    for (position, &old) in order.iter().enumerate() {
        let (outer, inner) = (&order[..position], &order[position + 1..]);
        let is_tied =
            inner.iter().any(|&other| whole.uses(old, other)) || outer.iter().any(|&other| whole.uses(other, old));
        let is_exposed = inner.iter().any(|&other| other < old);
        let Some(header) = nest[old].as_loop() else { continue };
        let (header, iterations) = if is_tied {
            whole.scan(header, old, outer, &context).ok_or_else(|| {
                let reason =
                    format!("the bounds of the loop over `{}` are not affine in the other indices", header.index);
                Diagnostic::refused(format!("in the new order, {reason}")).at(&nest[old], "this loop")
            })?
        } else {
            let mut header = header.clone();
            for bound in [&mut header.start, &mut header.stop] {
                let is_safe = !is_exposed || whole.is_safe(bound, &context);
                *bound = if is_safe { whole.inlined(bound) } else { bounds::widened(&whole.inlined(bound)) };
            }
            header.step = whole.inlined(&header.step);
            (header, whole.ranges[old].iterations())
        };
        context = context & iterations;
        headers.push(header);
    }
    Ok(headers)
}

impl Nest<'_> {
    /// Whether the bounds of one loop depend on the index of another.
    fn uses(&self, user: usize, other: usize) -> bool {
        let Some(header) = self.loops[user].as_loop() else { return false };
        let names = |var| [&header.start, &header.stop].into_iter().any(|bound| self.inlined(bound).mentions(var));
        user != other && self.loops[other].declared().iter().any(names)
    }

    fn inlined(&self, term: &Term) -> Term {
        inlined(term, self.constants)
    }

    /// Whether a bound of the source can be computed wherever `context` holds, without being widened.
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

    /// New bounds for the loop `old` inside the loops `outer`, and its iterations.
    fn scan(&self, header: &Loop, old: usize, outer: &[usize], context: &Condition) -> Option<(Loop, Condition)> {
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
        Some((header, Condition::all(from.chain(to).map(|side| side.at_least(0))) & stride))
    }

    /// C for a bound. A constant that the source has a name for keeps it.
    fn spell(&self, value: &Affine) -> Option<Term> {
        let headers = self.loops.iter().filter_map(Term::as_loop);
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
