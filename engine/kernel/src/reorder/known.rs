//! What the old headers compute, from which the new ones are made, and what their being defined tells.

use super::{
    Source,
    scaffold::{Layout, OldLoop},
};
use crate::{
    headers::{changing_bound, is_repeatable},
    motion,
};
use optitrust_analysis::{Affine, Condition, Meaning, Poly, Proof, Region, Symbol, is_speculable};
use optitrust_ast::{BinOp, IntType, Kind, Result, Term, Type};

pub(super) struct Known<'a> {
    pub region: &'a Region,
    pub source: &'a Source,
    /// What holds before the code.
    pub context: Condition,
    pub values: Vec<Value>,
    /// The first new statement is a loop that starts as the first old one did, so that start is computed as before.
    pub opens_alike: bool,
}

/// An integer that the old code computes.
pub(super) struct Value {
    pub term: Term,
    pub value: Poly,
    /// The iterations of the old loops in which it is computed.
    pub reached: Condition,
    /// It is a whole start or stop, with the value that the loop's range is made of.
    pub is_bound: bool,
    /// It can be computed anywhere, and has this value there too.
    pub is_free: bool,
    /// The start of the first loop, if this is a part of it. That must be shown not to change before this is used again.
    pub part_of: Option<Term>,
}

/// The term with the values of the `constants`, which are declarations, for their names.
pub fn inlined(term: &Term, constants: &[Term]) -> Term {
    constants.iter().rev().fold(term.clone(), |term, constant| match constant.kind() {
        Kind::Let(var, Some(init)) => term.substitute(var, &init.clone().converted(&var.ty().unqualified())),
        _ => term,
    })
}

/// Proves that a part of a header can be computed again, or at another time, within the region.
pub(super) fn require_fixed(region: &Region, part: &Term, proof: &mut Proof) -> Result<()> {
    if region.accesses_in(part).is_empty() || is_repeatable(region, part, proof) {
        return Ok(());
    }
    motion::refuse_effects(region, part)?;
    motion::check_invariant(region, part, proof)
        .map_err(|refusal| refusal.help("read the bound into a local variable before the loops"))
}

/// The limits of a type, or narrower ones where they are too large to compute with.
pub(super) fn limits(int: IntType) -> (i128, i128) {
    (int.min().max(-1 << 100), int.max().min(1 << 100))
}

fn holds(ty: &Type, value: &Affine) -> Condition {
    ty.as_int().filter(|int| int.bits < 128).map_or(Condition::TRUE, |int| value.between(int.min(), int.max()))
}

impl<'a> Known<'a> {
    pub fn gather(
        source: &'a Source,
        region: &'a Region,
        layout: &Layout,
        code: &[Term],
        proof: &mut Proof,
    ) -> Result<Self> {
        let first = &source.statements()[0];
        let start = |term: Option<&Term>| Some(term?.as_loop()?.start.without_casts().clone());
        let is_scaffold = |term: &&Term| layout.places[0].around.first().is_some_and(|(_, outer)| outer.is(term));
        let starts = start(Some(first)).zip(start(code.first().filter(is_scaffold)));
        let opens_alike = layout.loops.first().is_some_and(|outer| outer.term.is(first))
            && starts.is_some_and(|(old, new)| old.same_as(&new));
        let context = Condition::clone(&region.point(first).context);
        let mut known = Self { region, source, context, values: vec![], opens_alike };

        let constants = Vec::from_iter(layout.leaves.iter().filter(|leaf| !leaf.is_run).map(|leaf| leaf.term.clone()));
        for outer in &layout.loops {
            let header = outer.header;
            let is_first = outer.term.is(first);
            if is_first && !opens_alike {
                motion::refuse_effects(region, &header.start)?;
            }
            // The first start may be computed just as before, and a plain count does not change its own bound.
            let is_alone = is_first && source.statements().len() == 1;
            let parts = [(!is_first).then_some(&header.start), (!is_alone).then_some(&header.stop), Some(&header.step)];
            for part in parts.into_iter().flatten() {
                require_fixed(region, part, proof).map_err(|_| changing_bound(part))?;
            }
            known.add_header(outer, is_first, &constants);
        }
        if let Some(probe) = &source.probe {
            known.add_parts(probe, &Condition::TRUE, None, &[]);
        }
        let inner = Vec::from_iter(layout.leaves.iter().filter(|leaf| !leaf.loops.is_empty()));
        let is_local =
            |value: &Value| inner.iter().flat_map(|leaf| leaf.term.declared()).any(|var| value.term.mentions(var));
        let is_variable = |term: &Term| term.ty().as_int().is_some() && term.constant_value().is_none();
        known.values.retain(|value| is_variable(&value.term) && !is_local(value));
        known.values.sort_by_key(|value| (value.part_of.is_some(), value.reached != Condition::TRUE));
        known.context = known.context.clone() & known.equalities(proof);
        Ok(known)
    }

    /// The bounds of a later loop count as computed from the start, so nothing before it may end the program.
    pub fn refuse_early_bounds(&self, layout: &Layout) -> Result<()> {
        let statements = self.source.statements();
        for (position, later) in statements.iter().enumerate().skip(1) {
            let Some(old) = layout.loops.iter().find(|old| old.term.is(later)) else { continue };
            let is_early = |bound: &&Term| {
                !is_speculable(bound)
                    && statements[0]
                        .as_loop()
                        .is_none_or(|first| !first.start.same_as(bound) && !first.stop.same_as(bound))
            };
            for bound in [&old.header.start, &old.header.stop].into_iter().filter(is_early) {
                motion::refuse_skippable(self.region, &statements[..position], bound)?;
            }
        }
        Ok(())
    }

    /// The iterations of the old loops round this one.
    pub fn reaching(&self, outer: &OldLoop) -> Condition {
        let is_inner = |part: &&Condition| !self.context.conjuncts().contains(part);
        Condition::all(outer.range.context.conjuncts().iter().filter(is_inner))
    }

    fn add_header(&mut self, outer: &OldLoop, is_first: bool, constants: &[Term]) {
        let (header, range, reached) = (outer.header, outer.range, self.reaching(outer));
        let start = is_first.then_some(&header.start);
        let compared = header.index.ty().common(header.stop.ty());
        let ends =
            [(&header.start, header.index.ty(), &range.first, start), (&header.stop, &compared, &range.stop, None)];
        for (end, ty, value, part_of) in ends {
            let is_kept = ty.as_int().zip(end.ty().as_int()).is_some_and(|(wide, own)| wide.contains(own));
            for term in [Some(end.clone().converted(ty)), is_kept.then(|| end.clone())].into_iter().flatten() {
                let bound = Value::new(inlined(&term, constants), value.clone(), &reached, part_of);
                let is_free = bound.is_free && self.region.value(end) == Some(value);
                self.values.push(Value { is_bound: true, is_free, ..bound });
            }
            self.add_parts(end, &reached, part_of, constants);
        }
        self.add_parts(&header.step, &reached, None, constants);
        // A constant from before the code may have been replaced by its value.
        let mut pending = Vec::from_iter(range.iterations().symbols().into_iter().map(|symbol| (symbol, true)));
        while let Some((symbol, is_computed)) = pending.pop() {
            let is_strict = matches!(symbol.meaning(), Meaning::Product(_) | Meaning::Op(..) | Meaning::Wrapped(..));
            pending.extend(symbol.inputs().iter().map(|input| (input.clone(), is_computed && is_strict)));
            let is_usable = !matches!(symbol.meaning(), Meaning::Product(_)) && symbol.depth() == 0;
            let term = symbol.term(&Type::long()).filter(|_| is_usable).map(|term| inlined(&term, constants));
            if let Some(term) = term.filter(|term| is_computed || is_free(term)) {
                let part_of = start.filter(|_| !Symbol::sources(range.stop.symbols()).contains(&symbol));
                self.values.push(Value::new(term, symbol.into(), &reached, part_of));
            }
        }
    }

    /// Adds the term, and the operands that computing it surely computes.
    fn add_parts(&mut self, term: &Term, reached: &Condition, part_of: Option<&Term>, constants: &[Term]) {
        let value = self.region.value(term).cloned();
        let unnamed = || (*reached == Condition::TRUE).then(|| Symbol::named("operand", self.values.len()).into());
        if let Some(value) = value.or_else(unnamed) {
            self.values.push(Value::new(inlined(term, constants), value, reached, part_of));
        }
        let operands = match term.kind() {
            Kind::Binary(BinOp::And | BinOp::Or | BinOp::Comma, ..) => vec![],
            Kind::Binary(..) | Kind::Unary(..) | Kind::Cast(_) => term.children(),
            _ => {
                let is_declared =
                    |constant: &&Term| constant.declared().first().is_some_and(|var| term.as_read() == Some(var));
                constants.iter().find(is_declared).map_or(vec![], Term::children)
            }
        };
        operands.into_iter().for_each(|operand| self.add_parts(operand, reached, part_of, constants));
    }

    /// The analysis gives each call of a pure function a symbol of its own, even where two are spelled alike.
    fn equalities(&self, proof: &mut Proof) -> Condition {
        let values =
            Vec::from_iter(self.values.iter().filter(|value| value.reached == Condition::TRUE && !value.may_wrap()));
        let mut equal = vec![];
        for (position, later) in values.iter().enumerate() {
            let Some(first) = values[..position].iter().find(|first| first.term.same_as(&later.term)) else { continue };
            let mut parts = [first, later].into_iter().filter_map(|value| value.part_of.as_ref());
            if first.value != later.value && parts.all(|part| require_fixed(self.region, part, proof).is_ok()) {
                equal.push(first.value.affine().equals(later.value.affine()));
            }
        }
        Condition::all(equal)
    }

    /// What follows, wherever the loop is reached, from its being a plain count in a program that is defined.
    pub fn facts(&self, outer: &OldLoop) -> Condition {
        let (range, index) = (outer.range, outer.header.index.ty());
        let compared = index.common(outer.header.stop.ty());
        let is_value = |value: &Affine| holds(index, value) & holds(&compared, value);
        let next = Affine::symbol(range.index.clone()) + range.step;
        let overflows = (!is_value(&next) & range.iterations()).hiding(|symbol| *symbol == range.index);
        let distance = (range.stop.affine() - &range.start) * range.step.signum();
        let is_ordered = if outer.header.comparison == BinOp::Ne { distance.at_least(0) } else { Condition::TRUE };
        is_value(&range.start) & !overflows & is_ordered
    }
}

impl Value {
    fn new(term: Term, value: Poly, reached: &Condition, part_of: Option<&Term>) -> Self {
        let is_free = is_free(&term);
        Self { term, value, reached: reached.clone(), is_bound: false, is_free, part_of: part_of.cloned() }
    }

    /// Whether the analysis has left a conversion in it that may change its value.
    fn may_wrap(&self) -> bool {
        self.value.symbols().iter().any(|symbol| matches!(symbol.meaning(), Meaning::Wrapped(..)))
    }

    pub fn fits_its_type(&self) -> Condition {
        holds(self.term.ty(), &self.value.affine())
    }
}

/// The analysis may leave out a wrap-around only because the old loops rule it out, so there must be none.
fn is_free(term: &Term) -> bool {
    let is_exact = |part: &Term| match (part.kind(), part.ty().as_int()) {
        (Kind::Cast(operand), Some(int)) => operand.ty().as_int().is_some_and(|own| int.contains(own)),
        (Kind::Binary(..) | Kind::Unary(..) | Kind::Conditional(..), _) => {
            part.children().iter().all(|operand| operand.ty().promoted().as_int().is_none_or(|int| int.signed))
        }
        _ => true,
    };
    is_speculable(term) && term.descendants().all(is_exact)
}
