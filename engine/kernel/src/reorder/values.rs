//! Runs the new scaffold symbolically, down to each piece. Every operation on the way is shown to be defined and exact,
//! or the guard is made to test that it is.

use super::{
    fault,
    known::{Known, Value, limits, require_fixed},
    scaffold::{Layout, OldLoop, Place, constant, time_in},
};
use crate::bounds::small_bounds;
use optitrust_analysis::{Affine, Assumption, Condition, Level, Poly, Proof, Range, Symbol, defined};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, Result, Term, Type, UnOp, Var};

/// A guard that no size from here on passes is of no use.
const REAL_SIZE: i128 = 200;

/// The instances that one piece runs.
///
/// A new index that is the value of an old one has that one's symbol, so most steps need no others.
pub(super) struct Run {
    pub part: usize,
    /// Relates the new indices to the old ones, wherever the piece runs.
    pub domain: Condition,
    /// As [`super::scaffold::Part::time`].
    pub time: Vec<Affine>,
    /// The new indices that have symbols of their own.
    pub indices: Vec<Symbol>,
    /// The value of the only old index, if the piece runs just once.
    pub single: Option<Affine>,
}

/// An exact value, with limits that answer most questions of overflow at once.
#[derive(Clone)]
struct Number {
    value: Poly,
    low: i128,
    high: i128,
}

struct Walk<'a> {
    known: &'a Known<'a>,
    layout: &'a Layout<'a>,
    proof: Proof,
    /// The old loops whose work a guard must leave on the fast path.
    loops: &'a [OldLoop<'a>],
    indices: Vec<(Var, Number)>,
    /// The iterations of the new loops so far, and the tests passed.
    domain: Condition,
    /// What the guard says of each old loop's bounds, once a sum has needed them to be small.
    small: Option<Vec<Result<Condition>>>,
    is_opening: bool,
}

pub(super) fn runs(known: &Known, layout: &Layout, proof: &Proof) -> Result<Vec<Run>> {
    let (mut runs, mut small) = (vec![], None);
    for place in &layout.places {
        let own = place.content.as_ref().map(|content| &layout.parts[content.part].loops[..]);
        let loops = own.unwrap_or(&layout.loops[..layout.loops.len().min(1)]);
        let (proof, indices, domain) = (proof.share(), vec![], Condition::TRUE);
        let mut walk = Walk { known, layout, proof, loops, indices, domain, small, is_opening: false };
        runs.extend(walk.down_to(place)?);
        small = walk.small;
    }
    Ok(runs)
}

impl Walk<'_> {
    fn down_to(&mut self, place: &Place) -> Result<Option<Run>> {
        let values = place.content.as_ref().map_or(&[][..], |content| content.indices);
        let (mut time, mut indices) = (vec![], vec![]);
        for &(number, term) in &place.around {
            match term.kind() {
                Kind::If(test, ..) => self.domain = self.test(test)? & &self.domain,
                Kind::For(header) => {
                    let shared =
                        self.loops.iter().zip(values).find(|(_, value)| value.as_read() == Some(&header.index));
                    let symbol = shared.map(|(old, _)| old.range.index.clone()).unwrap_or_else(|| {
                        indices.push(Symbol::index(&header.index.renamed(header.index.name()), time.len() / 2 + 1));
                        indices[indices.len() - 1].clone()
                    });
                    self.is_opening = self.known.opens_alike && number == 1;
                    let range = self.enter(header, symbol).map_err(|refusal| match refusal.labels.is_empty() {
                        true => refusal.at(term, "in the new header of this loop"),
                        false => refusal,
                    })?;
                    time.extend([constant(number), time_in(&range)]);
                }
                _ => {}
            }
        }
        let Some(content) = &place.content else { return Ok(None) };
        time.push(constant(place.number));
        let (mut domain, mut single) = (self.domain.clone(), None);
        for (old, value) in self.loops.iter().zip(values) {
            let value = self.value(value)?.value.affine();
            domain = domain & Affine::symbol(old.range.index.clone()).equals(&value);
            single = (place.is_straight() && values.len() == 1).then_some(value);
        }
        Ok(Some(Run { part: content.part, domain, time, indices, single }))
    }

    /// Shows that the loop is a plain count, and moves into it.
    fn enter(&mut self, header: &Loop, symbol: Symbol) -> Result<Range> {
        let (index, compared) = (&header.index, header.index.ty().common(header.stop.ty()));
        let is_new = || {
            self.layout.loops.iter().any(|old| old.header.index == *index)
                || self.known.source.statements().iter().all(|old| !old.mentions(index))
        };
        let is_own = index.is_automatic() && is_new() && self.indices.iter().all(|(outer, _)| outer != index);
        let (Some(own), Some(common), true) =
            (index.ty().as_int(), compared.as_int(), is_own && !index.ty().is_watched())
        else {
            return Err(fault(format!("`{index}` is not an index of its own")));
        };
        let start = self.converted(&header.start, index.ty())?;
        self.is_opening = false;
        let (stop, step) = (self.converted(&header.stop, &compared)?, self.value(&header.step)?);
        let step = step.value.as_constant().filter(|step| match header.comparison {
            BinOp::Lt | BinOp::Le => *step > 0,
            BinOp::Gt | BinOp::Ge => *step < 0,
            _ => step.abs() == 1,
        });
        let step = step.ok_or_else(|| fault(format!("`{index}` does not step towards its bound")))?;
        let is_inclusive = matches!(header.comparison, BinOp::Le | BinOp::Ge);
        let range = Range::new(symbol.clone(), start.value.clone(), stop.value.clone(), is_inclusive, step, |end| end);

        let (lowest, highest) = (limits(own).0.max(limits(common).0), limits(own).1.min(limits(common).1));
        let beyond = i128::from(!is_inclusive);
        let (low, high) = if step > 0 { (start.low, stop.high - beyond) } else { (stop.low + beyond, start.high) };
        let is_old = |old: &OldLoop| {
            (&old.range.index, &old.range.first, &old.range.stop) == (&symbol, &range.first, &range.stop)
                && (old.range.step, old.header.comparison) == (step, header.comparison)
                && old.header.index.ty().same_as(index.ty())
                && old.header.stop.ty().same_as(header.stop.ty())
                && self.is_reached(&self.known.reaching(old))
        };
        if !self.loops.iter().any(is_old) {
            let mut overflow = Condition::FALSE;
            if start.low < lowest || start.high > highest {
                overflow = !range.start.between(lowest, highest);
            }
            let next = Affine::symbol(symbol.clone()) + step;
            if step > 0 && high.saturating_add(step) > highest {
                overflow = overflow | (next.above(highest) & range.iterations());
            } else if step < 0 && low.saturating_add(step) < lowest {
                overflow = overflow | (next.below(lowest) & range.iterations());
            }
            if header.comparison == BinOp::Ne {
                overflow = overflow | ((range.stop.affine() - &range.start) * step).below(0);
            }
            self.rule_out(overflow, own.bits >= 64, || might_overflow(&format!("the index `{index}`")))?;
        }
        self.domain = range.iterations() & &self.domain;
        self.indices
            .push((index.clone(), Number { value: symbol.into(), low: low.max(lowest), high: high.min(highest) }));
        Ok(range)
    }

    fn test(&mut self, test: &Term) -> Result<Condition> {
        let Kind::Binary(op, left, right) = test.kind() else { return Err(fault("a new test is not a comparison")) };
        if *op == BinOp::And {
            return Ok(self.test(left)? & self.test(right)?);
        }
        let common = left.ty().common(right.ty());
        let (a, b) = (self.converted(left, &common)?.value.affine(), self.converted(right, &common)?.value.affine());
        match op {
            BinOp::Lt => Ok(a.below(b)),
            BinOp::Le => Ok(a.at_most(b)),
            BinOp::Gt => Ok(a.above(b)),
            BinOp::Ge => Ok(a.at_least(b)),
            _ => Err(fault("a new test is not a comparison")),
        }
    }

    fn converted(&mut self, term: &Term, ty: &Type) -> Result<Number> {
        let is_kept = ty.as_int().zip(term.ty().as_int()).is_some_and(|(wide, own)| wide.contains(own));
        if is_kept { self.value(term) } else { self.value(&term.clone().converted(ty)) }
    }

    fn value(&mut self, term: &Term) -> Result<Number> {
        if let Some(value) = term.constant_value() {
            return Ok(Number { value: value.into(), low: value, high: value });
        }
        if let Some((_, index)) = self.indices.iter().find(|(index, _)| term.as_read() == Some(index)) {
            return Ok(index.clone());
        }
        let known = self.known;
        let Some(old) = known.values.iter().find(|old| old.term.same_as(term) && self.has_old_indices(term)) else {
            return self.computed(term);
        };
        if old.is_free || self.is_reached(&old.reached) {
            return self.take(old);
        }
        // The source computes it only in some iterations of its loops. There must be one, unless the term can be shown to
        // be defined here, and a bound to have the formula that the old range has.
        let (mut proof, small) = (self.proof.share(), self.small.clone());
        let computed = proof.attempt(|own| {
            self.proof = own.share();
            self.computed(term).ok().filter(|new| !old.is_bound || new.value == old.value).ok_or(())
        });
        self.proof = proof;
        computed.or_else(|()| {
            self.small = small;
            if self.reach(&old.reached) { self.take(old) } else { self.computed(term) }
        })
    }

    /// Whether each old index in the term stands for what it did.
    fn has_old_indices(&self, term: &Term) -> bool {
        self.layout.loops.iter().filter(|old| term.mentions(&old.header.index)).all(|old| {
            let is_same = |(index, number): &(Var, Number)| {
                *index == old.header.index && number.value.as_symbol() == Some(&old.range.index)
            };
            self.indices.iter().any(is_same)
        })
    }

    fn take(&mut self, old: &Value) -> Result<Number> {
        if let Some(start) = old.part_of.as_ref().filter(|_| !self.is_opening) {
            require_fixed(self.known.region, start, &mut self.proof)?;
        }
        let (low, high) = old.term.ty().as_int().map_or((i128::MIN, i128::MAX), |int| (int.min(), int.max()));
        let (low, high) = old.value.as_constant().map_or((low.max(-i128::MAX), high), |value| (value, value));
        Ok(Number { value: old.value.clone(), low, high })
    }

    fn computed(&mut self, term: &Term) -> Result<Number> {
        let refusal = || might_overflow(&format!("`{}`", optitrust_c::show(term)));
        let (ty, int) = (term.ty(), term.ty().as_int().ok_or_else(refusal)?);
        let exact = match term.kind() {
            Kind::Binary(op, left, right) if !Term::binary(*op, left.clone(), right.clone()).ty().same_as(ty) => {
                return Err(fault("C gives an operation another type"));
            }
            Kind::Cast(operand) | Kind::Unary(UnOp::Plus, operand) => self.value(operand)?,
            Kind::Unary(UnOp::Neg, operand) => self.converted(operand, ty)?.negated(),
            Kind::Binary(BinOp::Shr, left, right) if let Some(count @ 0..32) = right.constant_value() => {
                let power = self.value(&Term::int(1 << count))?;
                self.converted(left, ty)?.combined(BinOp::FloorDiv, power).ok_or_else(refusal)?
            }
            Kind::Binary(op, left, right) => {
                let (left, right) = (self.converted(left, ty)?, self.converted(right, ty)?);
                left.combined(*op, right).ok_or_else(refusal)?
            }
            _ => return Err(refusal()),
        };
        let (low, high) = limits(int);
        if exact.low < low || exact.high > high {
            let is_large = int.bits >= 64 && (int.signed || exact.high > high);
            self.rule_out(!exact.value.affine().between(low, high), is_large, refusal)?;
        }
        Ok(Number { low: exact.low.max(low), high: exact.high.min(high), ..exact })
    }

    /// Proves that there is no overflow here, or else has the guard test it. If it takes a large value, a limit on the old
    /// bounds is tried first, since that serves later steps too.
    fn rule_out(&mut self, overflow: Condition, is_large: bool, refusal: impl Fn() -> Diagnostic) -> Result<()> {
        if overflow == Condition::FALSE {
            return Ok(());
        }
        let overflow = overflow & &self.domain & &self.known.context;
        let is_proved = |walk: &Self| defined(walk.facts() & &overflow, []).is_impossible();
        if is_proved(self) {
            return Ok(());
        }
        if is_large && self.small.is_none() {
            let small = self.layout.loops.iter().map(|old| small_bounds(self.known.region, old.term, &mut self.proof));
            self.small = Some(small.collect());
            if is_proved(self) {
                return Ok(());
            }
        }
        let busy = self.busy();
        match self.proof.rule_out(overflow, busy) {
            true => Ok(()),
            false => Err(self.small.iter().flatten().find_map(|small| small.clone().err()).unwrap_or_else(refusal)),
        }
    }

    /// What is known here from the old code, which computed these values and ran these loops without overflow.
    fn facts(&self) -> Condition {
        let values = self.known.values.iter().filter(|old| self.is_reached(&old.reached)).map(Value::fits_its_type);
        let loops = self.layout.loops.iter().enumerate().filter(|(_, old)| self.is_reached(&self.known.reaching(old)));
        let small = |position: usize| self.small.as_ref().and_then(|small| small[position].clone().ok());
        let loops = loops.map(|(position, old)| self.known.facts(old) & small(position).unwrap_or(Condition::TRUE));
        let sizes = self.proof.assumptions().into_iter().filter_map(|assumption| match assumption {
            Assumption::Size(size, limit) => Some(limit.of(&size)),
            _ => None,
        });
        Condition::all(values.chain(loops).chain(sizes))
    }

    fn is_reached(&self, iterations: &Condition) -> bool {
        iterations.conjuncts().iter().all(|part| self.domain.conjuncts().contains(part))
    }

    /// Proves or assumes that the old loops have such an iteration whenever the new code gets here.
    fn reach(&mut self, iterations: &Condition) -> bool {
        let is_open = |symbol: &Symbol| self.indices.iter().any(|(_, index)| index.value.as_symbol() == Some(symbol));
        let is_closed = |symbol: &Symbol| symbol.is_index() && symbol.depth() > 0 && !is_open(symbol);
        let is_hidden = |symbol: &Symbol| Symbol::sources([symbol.clone()]).iter().any(is_closed);
        let iterations = defined(iterations.clone(), []);
        let symbols = iterations.symbols();
        let is_certain = |symbol: &Symbol| symbol.is_exact(0) || symbol.has_term() && !is_hidden(symbol);
        if !symbols.iter().all(is_certain) {
            return false;
        }
        let is_idle = defined(!iterations.hiding(is_hidden) & &self.domain & &self.known.context, []);
        let busy = self.busy();
        // With tiles, it may be only the smallest sizes that leave no loop idle, and the new code would never run.
        let at_real_sizes = || {
            let busy = busy();
            busy.symbols().into_iter().filter(Symbol::is_parameter).fold(busy, |busy, size| {
                Some(Affine::symbol(size).at_least(REAL_SIZE) & &busy).filter(Condition::is_possible).unwrap_or(busy)
            })
        };
        self.proof.rule_out(is_idle, at_real_sizes)
    }

    /// See [`Level::busy`].
    fn busy(&self) -> impl Fn() -> Condition + use<> {
        let levels = Vec::from_iter(self.loops.iter().filter_map(|old| self.known.region.level(old.term).cloned()));
        let innermost = self.loops.last().map(|old| old.range.clone());
        move || Level::busy(&innermost.as_ref().map_or(Condition::TRUE, Range::domain), &levels)
    }
}

impl Number {
    fn negated(self) -> Self {
        Self { value: -self.value, low: self.high.saturating_neg(), high: self.low.saturating_neg() }
    }

    /// The exact result, unless the operation may trap or has no formula.
    fn combined(self, op: BinOp, other: Self) -> Option<Self> {
        let (a, b) = (&self, &other);
        let symbol = || match a.value.as_constant().zip(b.value.as_constant()).filter(|_| op != BinOp::FloorDiv) {
            Some((a, b)) if matches!(op, BinOp::Min | BinOp::Max) => {
                (if op == BinOp::Min { a.min(b) } else { a.max(b) }).into()
            }
            _ => Poly::from(Symbol::operation(op, a.value.clone(), b.value.clone())),
        };
        let (value, low, high) = match op {
            BinOp::Add => {
                (a.value.clone() + b.value.clone(), a.low.saturating_add(b.low), a.high.saturating_add(b.high))
            }
            BinOp::Sub => return self.combined(BinOp::Add, other.negated()),
            BinOp::Mul => {
                let corners = [a.low, a.high].map(|a| [b.low, b.high].map(|b| a.saturating_mul(b))).concat();
                (a.value.checked_mul(&b.value)?, *corners.iter().min()?, *corners.iter().max()?)
            }
            BinOp::Min => (symbol(), a.low.min(b.low), a.high.min(b.high)),
            BinOp::Max => (symbol(), a.low.max(b.low), a.high.max(b.high)),
            BinOp::FloorDiv | BinOp::Div | BinOp::Rem if b.value.as_constant() > Some(0) => {
                let high = if op == BinOp::Rem { b.high - 1 } else { a.high.max(0) };
                (symbol(), a.low.min(0), high)
            }
            _ => return None,
        };
        Some(Self { value, low, high })
    }
}

fn might_overflow(what: &str) -> Diagnostic {
    Diagnostic::refused(format!(
        "{what} would be computed where the source does not compute it, and might overflow or trap"
    ))
    .help("compute the bounds before the outermost loop")
}
