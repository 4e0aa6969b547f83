//! `if (the tile is full) { ... } else { ... }`, at the outermost place that can tell.

use super::{is_flagged, padding::Masks, silent_copy, stretches};
use crate::scratch_declared;
use optitrust_analysis::{Affine, Condition, Range, Region, Symbol, defined, is_speculable};
use optitrust_ast::{Kind, NodeId, Term, Type, Var};
use optitrust_isl::Constraint;
use optitrust_kernel::copying::check_copyable;
use std::collections::BTreeMap;

/// A longer `simd` loop gains nothing from a constant count.
const LONGEST_SIMD_TILE: i128 = 256;

/// When the loop has `count` iterations, its most, without what always holds.
pub fn when_full(range: &Range, count: i128) -> Condition {
    let side = |sign: i128| range.bounds.iter().filter(move |bound| bound.coefficient(&range.index) == sign);
    let pairs =
        side(1).flat_map(|low| side(-1).map(move |high| (low.clone() + high).at_least((count - 1) * range.step.abs())));
    Condition::all(pairs.filter(|part| !defined(range.context.clone(), part.symbols()).implies(part)))
}

struct Versions<'a> {
    region: &'a Region,
    masks: &'a Masks,
    /// For each loop that may be partial, when it is full.
    wanted: BTreeMap<NodeId, Condition>,
}

/// `is_wanted` is asked of each flagged loop, with its most iterations.
pub fn separate(region: &Region, block: &Term, masks: &Masks, is_wanted: impl Fn(&Term, i128) -> bool) -> Term {
    let condition = |term: &Term| {
        let range = region.known_range(term)?;
        let most = range.most_iterations().filter(|most| is_wanted(term, *most))?;
        let full = when_full(range, most);
        let is_worthwhile = most > 1 && (most <= LONGEST_SIMD_TILE || term.as_loop()?.mode.unroll);
        let can_be_full = || defined(full.clone() & &range.context, []).is_possible();
        (is_worthwhile && full != Condition::TRUE && can_be_full()).then_some(full)
    };
    let loops = block.descendants().filter(|term| is_flagged(term) && region.level(term).is_some());
    let mut wanted: BTreeMap<_, _> = loops.filter_map(|term| Some((term.id(), condition(term)?))).collect();
    wanted.extend(masks.loops.clone());
    if wanted.is_empty() { block.clone() } else { Versions { region, masks, wanted }.inside(block) }
}

impl Versions<'_> {
    fn inside(&self, term: &Term) -> Term {
        match term.kind() {
            Kind::Seq(_) => self.block(term),
            _ if term.collapsed_depth() > 1 => self.below_nest(term),
            Kind::For(_) | Kind::Repeat(_) | Kind::If(..) => term.map_children(|child| self.inside(child)),
            _ => term.clone(),
        }
    }

    /// Loops that are collapsed must stay perfectly nested.
    fn below_nest(&self, term: &Term) -> Term {
        let body = term.child(3);
        let new = match body.statements() {
            [inner] if inner.as_loop().is_some() => body.map_children(|_| self.below_nest(inner)),
            _ => self.block(body),
        };
        term.map_children(|child| if child.is(body) { new.clone() } else { child.clone() })
    }

    fn block(&self, block: &Term) -> Term {
        let all = block.statements();
        let tests: Vec<Option<Condition>> = all.iter().map(|statement| self.test_before(statement)).collect();
        let (mut statements, mut position) = (Vec::<Term>::new(), 0);
        while position < all.len() {
            let spelled = tests[position].as_ref().and_then(super::test_term);
            let Some(test) = spelled else {
                statements.extend(self.stretches(&all[position]).unwrap_or_else(|| vec![self.inside(&all[position])]));
                position += 1;
                continue;
            };
            let end = position + tests[position..].iter().take_while(|other| **other == tests[position]).count();
            let mut group = all[position..end].to_vec();
            // A buffer that only the full tile uses can become variables.
            let is_own = |var: &Var| !all[end..].iter().any(|later| later.mentions(var));
            while let Some(declaration) = statements
                .pop_if(|last| scratch_declared(last).is_some_and(|var| var.ty().size().is_some() && is_own(var)))
            {
                group.insert(0, declaration);
            }
            let before = group[0].notes().before.clone();
            group[0] = group[0].with_notes(|notes| notes.before.clear());
            let group = Term::seq(group);
            let versions = Kind::If(test, self.masks.removed_from(&group), silent_copy(&group));
            statements.push(Term::statement(versions).with_notes(|notes| notes.before = before));
            position = end;
        }
        let is_same = statements.len() == all.len() && statements.iter().zip(all).all(|(new, old)| new.is(old));
        if is_same { block.clone() } else { block.with_statements(statements) }
    }

    /// For a loop that holds only an unrolled tile, which is full for a range of its index.
    fn stretches(&self, term: &Term) -> Option<Vec<Term>> {
        let body = &term.as_loop().filter(|_| !self.wanted.contains_key(&term.id()))?.body;
        let [tile] = body.statements() else { return None };
        let test = tile.as_loop()?.mode.unroll.then(|| self.test_before(tile))??;
        let range = self.region.known_range(term)?;
        let is_known = |symbol: &Symbol| *symbol == range.index || self.is_known_before(term, symbol);
        test.symbols()
            .iter()
            .all(is_known)
            .then(|| stretches::cut(term, range, &test, &self.masks.removed_from(body)))?
    }

    /// When all the wanted loops in the statement are full, if that can be tested just before it.
    fn test_before(&self, statement: &Term) -> Option<Condition> {
        if !self.region.contains(statement) {
            return None;
        }
        let (point, mut parts) = (self.region.point(statement), Vec::<Condition>::new());
        for term in statement.descendants() {
            for part in self.wanted.get(&term.id()).into_iter().flat_map(Condition::conjuncts) {
                let between = self.region.point(term).loops[point.loops.len()..].iter().rev();
                let unrolled = between.filter(|level| level.term.as_loop().is_some_and(|header| header.mode.unroll));
                let part = unrolled.filter_map(|level| level.range.as_ref().ok()).fold(part.clone(), throughout);
                parts.extend((!parts.contains(&part)).then_some(part));
            }
        }
        let test = Condition::all(&parts);
        let is_testable = !parts.is_empty()
            && check_copyable(statement).is_ok()
            && test.symbols().iter().all(|symbol| self.is_known_before(statement, symbol))
            && defined(test & &*point.context, []).is_possible();
        is_testable.then(|| without_redundant(parts, &point.context))
    }

    fn is_known_before(&self, statement: &Term, symbol: &Symbol) -> bool {
        let Some(term) = symbol.term(&Type::long()) else { return false };
        let point = self.region.point(statement);
        let mut ranges = point.loops.iter().filter_map(|level| level.range.as_ref().ok());
        let is_inner = |var: &Var| statement.descendants().any(|term| term.declared().contains(var));
        let is_in_header = statement.as_loop().is_some_and(|header| {
            header.stop.descendants().any(|part| part.same_as(&term))
                && !header.stop.descendants().any(|part| matches!(part.kind(), Kind::Conditional(..)))
        });
        let is_evaluated = is_in_header || ranges.any(|range| range.iterations().symbols().contains(symbol));
        symbol.depth() <= point.loops.len()
            && !term.free_vars().iter().any(is_inner)
            && (is_evaluated || is_speculable(&term))
    }
}

/// A test that implies `test` in every iteration of a tile: the one for its worst end.
fn throughout(test: Condition, tile: &Range) -> Condition {
    let Condition::Holds(Constraint::NonNegative(value)) = &test else { return test };
    let sign = value.coefficient(&tile.index).signum();
    let is_of_tile = |end: &&Affine| {
        end.coefficient(&tile.index) == sign
            && tile.bounds.iter().any(|other| (other.clone() + *end).as_constant().is_some())
    };
    match tile.bounds.iter().find(is_of_tile) {
        Some(end) if sign != 0 && !value.without(&tile.index).mentions(&tile.index) => {
            test.substitute(&tile.index, &(end.without(&tile.index) * -sign))
        }
        _ => test,
    }
}

fn without_redundant(mut parts: Vec<Condition>, context: &Condition) -> Condition {
    for position in (0..parts.len()).rev() {
        let part = parts.remove(position);
        if parts.is_empty() || !(Condition::all(&parts) & context).implies(&part) {
            parts.insert(position, part);
        }
    }
    Condition::all(parts)
}
