//! Expressions: their values as polynomials, and their truth as conditions.

use super::{Value, Walker, memory};
use crate::{Affine, Assumption, Condition, Limit, Meaning, Mode, Poly, Proof, Symbol, Writes};
use optitrust_ast::{BinOp, IntType, Kind, Term, Type, UnOp, Var};

/// A longer condition is taken for an unknown one, since each alternative multiplies the work of every question.
const MAX_ALTERNATIVES: usize = 16;

impl Walker<'_> {
    pub(super) fn value(&mut self, term: &Term) -> Value {
        self.at_point(term, |walker| {
            let value = match walker.evaluate(term) {
                Value::Number(number) if !number.is_small() => walker.computed(term, &[Value::Number(number)]),
                value => value,
            };
            let number = if let (Value::Number(number), Some(_)) = (&value, term.ty().as_int()) {
                Some(number.clone())
            } else {
                None
            };
            (value, number)
        })
    }

    fn evaluate(&mut self, term: &Term) -> Value {
        match term.kind() {
            Kind::Int(value) => Value::Number((*value).into()),
            Kind::SizeOf(_) if let Some(size) = term.constant_value() => Value::Number(size.into()),
            Kind::SizeOf(ty) if let Some(size) = self.size_of(ty) => Value::Number(size),
            _ if term.is_place() => self.decay(term),
            Kind::Get(place) => self.read(term, place),
            Kind::AddressOf(place) => self.address(place, false),
            Kind::Set { place, op, value } => self.assign(place, *op, value, false),
            Kind::Increment { place, down, postfix } => self.increment(place, *down, *postfix, false),
            Kind::Call(callee, arguments) => self.call(term, callee, arguments),
            Kind::Cast(operand) => {
                term.ty().lengths().into_iter().for_each(|length| drop(self.value(length)));
                let value = self.value(operand);
                match self.convert(value, operand, term.ty(), self.spelling(term)) {
                    Value::Number(number) if term.ty().same_as(&Type::long()) => {
                        Value::Number(self.settle_by_proof(&number))
                    }
                    value => value,
                }
            }
            Kind::Binary(BinOp::Comma, first, second) => {
                self.value(first);
                self.value(second)
            }
            Kind::Binary(BinOp::And | BinOp::Or, ..) | Kind::Unary(UnOp::Not, _) => {
                let test = self.logic(term);
                self.select(term, test, 1.into(), 0.into())
            }
            Kind::Binary(op, left, right) => {
                let (a, b) = (self.value(left), self.value(right));
                self.binary(term, *op, (a, left), (b, right))
            }
            Kind::Unary(op @ (UnOp::Neg | UnOp::Plus), operand) => {
                let (zero, value) = (Term::int(0), self.value(operand));
                let op = if *op == UnOp::Neg { BinOp::Sub } else { BinOp::Add };
                self.binary(term, op, (Value::Number(0.into()), &zero), (value, operand))
            }
            Kind::Conditional(test, yes, no) => self.conditional(term, test, yes, no),
            Kind::Opaque(opaque) if !opaque.inert => {
                for var in opaque.mentions.iter().chain(&opaque.declares) {
                    if opaque.declares.contains(var) && self.is_in_region {
                        self.frame.depths.insert(var.clone(), self.depth());
                    }
                    self.record(self.object(var), Mode::Update, &Type::void(), term);
                }
                self.touch_everything(term);
                if !opaque.jumps.is_empty() {
                    self.leave(term);
                }
                self.unknown(term.ty())
            }
            _ => {
                let operands: Vec<Value> = term.children().into_iter().map(|child| self.value(child)).collect();
                self.computed(term, &operands)
            }
        }
    }

    /// The value of `left op right`, whose type and spelling are those of `term`.
    pub(super) fn binary(&mut self, term: &Term, op: BinOp, left: (Value, &Term), right: (Value, &Term)) -> Value {
        let operands = [left.0.clone(), right.0.clone()];
        match (op, &operands) {
            (BinOp::Add | BinOp::Sub, [Value::Pointer(location), Value::Number(distance)])
            | (BinOp::Add, [Value::Number(distance), Value::Pointer(location)]) => {
                let distance = self.settle(distance);
                let distance = if op == BinOp::Sub { -distance } else { distance };
                return Value::Pointer(self.moved(location.clone(), &distance, term.ty()));
            }
            _ if op.is_comparison() => {
                let test = self.compare(op, left, right);
                return self.select(term, test, 1.into(), 0.into());
            }
            _ => {}
        }
        let Some(int) = term.ty().as_int().filter(|_| left.1.ty().as_int().and(right.1.ty().as_int()).is_some()) else {
            return self.computed(term, &operands);
        };
        let right_type = if matches!(op, BinOp::Shl | BinOp::Shr) { right.1.ty() } else { term.ty() };
        let converted =
            (self.convert(left.0, left.1, term.ty(), None), self.convert(right.0, right.1, right_type, None));
        let (Value::Number(a), Value::Number(b)) = converted else { return self.computed(term, &operands) };
        // Unsigned arithmetic is arithmetic modulo a power of two, so only the last result needs reducing.
        let residue = |value: &Poly| match value.as_symbol().map(Symbol::meaning) {
            Some(Meaning::Wrapped(exact, low, high)) if !int.signed && high - low >= int.max() => exact.clone(),
            _ => value.clone(),
        };
        let power = b.as_constant().filter(|count| (0..32).contains(count)).map(|count| Poly::from(1 << count));
        let exact = match (op, power) {
            (BinOp::Add, _) => Some(residue(&a) + residue(&b)),
            (BinOp::Sub, _) => Some(residue(&a) - residue(&b)),
            (BinOp::Mul, _) => residue(&a).checked_mul(&residue(&b)),
            (BinOp::Shl, Some(power)) => residue(&a).checked_mul(&power),
            (BinOp::Shr, Some(power)) => return self.operation(term, BinOp::FloorDiv, a, power),
            (BinOp::Shl | BinOp::Shr, None) => None,
            _ => return self.operation(term, op, a, b),
        };
        match exact {
            Some(exact) if int.signed => Value::Number(exact),
            Some(exact) if int.bits < 128 => wrapped(exact, term.ty(), int, self.spelling(term)),
            _ => self.computed(term, &operands),
        }
    }

    pub(super) fn operation(&mut self, term: &Term, op: BinOp, left: Poly, right: Poly) -> Value {
        let (left, right) = (self.settle_by_proof(&left), self.settle_by_proof(&right));
        let constants = left.as_constant().zip(right.as_constant());
        let wide = |value| Term::new(Kind::Int(value), IntType::INT128.into());
        let folded = constants.and_then(|(a, b)| Term::binary(op, wide(a), wide(b)).constant_value());
        if let Some(value) = folded {
            return Value::Number(value.into());
        }
        let inputs = Vec::from_iter(&left.symbols() | &right.symbols());
        Value::Number(Symbol::new(Meaning::Op(op, left, right), 0, term.ty(), self.spelling(term), inputs).into())
    }

    pub(super) fn select(&mut self, term: &Term, test: Condition, yes: Poly, no: Poly) -> Value {
        if test == Condition::TRUE || test == Condition::FALSE {
            return Value::Number(if test == Condition::TRUE { yes } else { no });
        }
        let (a, b) = (yes.affine(), no.affine());
        let op = [
            (BinOp::Min, a.below(&b)),
            (BinOp::Min, a.at_most(&b)),
            (BinOp::Max, a.above(&b)),
            (BinOp::Max, a.at_least(&b)),
        ];
        if let Some((op, _)) = op.into_iter().find(|(_, chooses_yes)| *chooses_yes == test) {
            return self.operation(term, op, yes, no);
        }
        let inputs = test.symbols().into_iter().chain(yes.symbols()).chain(no.symbols()).collect();
        Value::Number(Symbol::new(Meaning::Select(test, yes, no), 0, term.ty(), self.spelling(term), inputs).into())
    }

    fn conditional(&mut self, term: &Term, test: &Term, yes: &Term, no: &Term) -> Value {
        let test = self.test(test);
        let values = [(yes, test.clone()), (no, !test.clone())].map(|(branch, test)| {
            self.provided(test, |walker| {
                let value = walker.value(branch);
                match walker.convert(value, branch, term.ty(), None) {
                    Value::Number(number) if term.ty().as_int().is_some() => Some(walker.settle_by_proof(&number)),
                    _ => None,
                }
            })
        });
        self.forget_all(&Writes::of([yes, no]));
        match values {
            [Some(yes), Some(no)] => self.select(term, test, yes, no),
            _ => self.unknown(term.ty()),
        }
    }

    /// When the term is not zero.
    pub(super) fn test(&mut self, term: &Term) -> Condition {
        let test = self.at_point(term, |walker| (walker.logic(term), None));
        if let Some(checking) = self.checking.as_mut().filter(|checking| checking.contract_call.is_none()) {
            let outcomes = [test.clone(), !test.clone()];
            checking.journal.tests.extend(outcomes.iter().flat_map(Condition::conjuncts).cloned());
        }
        if alternatives(&test).max(alternatives(&!test.clone())) > MAX_ALTERNATIVES {
            self.unknown_test()
        } else {
            test
        }
    }

    fn logic(&mut self, term: &Term) -> Condition {
        match term.kind() {
            Kind::Unary(UnOp::Not, operand) => !self.test(operand),
            Kind::Binary(op @ (BinOp::And | BinOp::Or), left, right) => {
                let first = self.test(left);
                let goes_on = if *op == BinOp::And { first.clone() } else { !first.clone() };
                let second = self.provided(goes_on, |walker| walker.test(right));
                self.forget_all(&Writes::of([right]));
                if *op == BinOp::And { first & second } else { first | second }
            }
            Kind::Binary(op, left, right) if op.is_comparison() => {
                let (a, b) = (self.value(left), self.value(right));
                self.compare(*op, (a, left), (b, right))
            }
            _ => {
                let value = self.evaluate(term);
                self.compare(BinOp::Ne, (value, term), (Value::Number(0.into()), &Term::int(0)))
            }
        }
    }

    fn compare(&mut self, op: BinOp, left: (Value, &Term), right: (Value, &Term)) -> Condition {
        if matches!(op, BinOp::Eq | BinOp::Ne)
            && let Some(is_null) = self.null_test([&left, &right])
        {
            return Condition::truth(is_null == (op == BinOp::Eq));
        }
        let common = left.1.ty().common(right.1.ty());
        let sides = [left, right].map(|(value, term)| match self.convert(value, term, &common, None) {
            Value::Number(number) if common.as_int().is_some() && number.is_small() => {
                Some(self.settle_by_proof(&number).affine())
            }
            _ => None,
        });
        // Tests of data are kept out of the domains, where they would cost much and prove nothing.
        let is_data = |side: &Affine| {
            !self.is_checking()
                && side
                    .symbols()
                    .iter()
                    .any(|symbol| symbol.depth() > 0 && matches!(symbol.meaning(), Meaning::Load(_)))
        };
        match (op, sides) {
            (BinOp::Eq | BinOp::Ne, [Some(a), Some(b)]) if is_data(&a) || is_data(&b) => self.unknown_test(),
            (BinOp::Lt, [Some(a), Some(b)]) => a.below(b),
            (BinOp::Le, [Some(a), Some(b)]) => a.at_most(b),
            (BinOp::Gt, [Some(a), Some(b)]) => a.above(b),
            (BinOp::Ge, [Some(a), Some(b)]) => a.at_least(b),
            (BinOp::Eq, [Some(a), Some(b)]) => a.equals(b),
            (BinOp::Ne, [Some(a), Some(b)]) => !a.equals(b),
            _ => self.unknown_test(),
        }
    }

    fn unknown_test(&mut self) -> Condition {
        Affine::symbol(self.unknown_symbol(&Type::void(), self.depth(), None, vec![])).above(0)
    }

    /// The value of `from`, converted to `to`. `spelling` is C for the result, if the caller has any.
    pub(super) fn convert(&mut self, value: Value, from: &Term, to: &Type, spelling: Option<Term>) -> Value {
        let source = from.ty().decayed();
        if self.is_checking() && to.is_pointer() && (from.constant_value() == Some(0) || Self::is_null(&value)) {
            return Self::null();
        }
        if let Value::Pointer(location) = &value
            && !source.same_as(to)
            && let Some(value) = self.cast_exactly(location, &source, to)
        {
            return value;
        }
        let spelling = || spelling.or_else(|| Some(self.spelling(from)?.cast(to)));
        match (&value, source.as_int(), to.as_int()) {
            (Value::Number(_), Some(source), Some(target)) if target.contains(source) => value,
            (Value::Number(number), Some(_), Some(target)) if (8..128).contains(&target.bits) => {
                wrapped(number.clone(), to, target, spelling())
            }
            (Value::Pointer(_), ..) if source.element().zip(to.element()).is_some_and(|(a, b)| a.same_as(b)) => value,
            (Value::Pointer(location), ..)
                if source.element().zip(to.element()).is_some_and(|(a, b)| a.cell().same_as(b.cell())) =>
            {
                Value::Pointer(memory::flattened(location.clone()))
            }
            _ if source.same_as(to) => value,
            _ => {
                let spelling = spelling();
                memory::value_of(self.unknown_symbol(to, 0, spelling, Vec::from_iter(value.symbols())), None)
            }
        }
    }

    /// The number with conversions left out where they are proved, or can be guarded, to change nothing.
    pub(super) fn settle(&mut self, number: &Poly) -> Poly {
        let mut proof = self.proof.share();

        self.settle_with(number, &mut proof)
    }

    pub(super) fn settle_with(&self, number: &Poly, proof: &mut Proof) -> Poly {
        self.unwrap(number, proof, self.is_in_region)
    }

    fn settle_by_proof(&self, number: &Poly) -> Poly {
        self.unwrap(number, &mut Proof::detached(), false)
    }

    fn unwrap(&self, number: &Poly, proof: &mut Proof, may_assume: bool) -> Poly {
        if !number.terms().flat_map(|(factors, _)| factors).any(|it| matches!(it.meaning(), Meaning::Wrapped(..))) {
            return number.clone();
        }
        let unwrapped = number.map(&mut |symbol| {
            let Meaning::Wrapped(exact, low, high) = symbol.meaning() else { return symbol.clone().into() };
            let mut attempt = Proof::detached();
            let exact = self.unwrap(exact, &mut attempt, may_assume);
            let fits = exact.is_small()
                && exact.terms().all(|(_, coefficient)| coefficient.abs() < 1 << 20 || number.degree() == 1)
                && match may_assume {
                    // The checker takes products of sizes not to overflow, and compares the exact offsets with them.
                    _ if self.is_checking() && exact.degree() > 1 => *high >= i32::MAX.into(),
                    true => attempt.fit(&exact, *low, *high, &self.context, &self.loops),
                    false => crate::defined(!exact.affine().between(*low, *high) & &*self.context, []).is_impossible(),
                };
            if !fits {
                return symbol.clone().into();
            }
            let size = self.sizes.iter().find(|size| exact.as_symbol() == Some(&Symbol::size(size)));
            let fits_if_natural = |size: &&Var| size.ty().as_int().is_some_and(|int| *low == 0 && int.max() <= *high);
            if let Some(size) = size.filter(fits_if_natural).filter(|_| !attempt.assumptions().is_empty()) {
                proof.assume([Assumption::Size(size.clone(), Limit::Natural)]);
            }
            proof.assume(attempt.assumptions());
            exact
        });
        if unwrapped.is_small() { unwrapped } else { number.clone() }
    }
}

fn wrapped(exact: Poly, ty: &Type, int: IntType, spelling: Option<Term>) -> Value {
    if let Some(constant) = exact.as_constant() {
        return Value::Number(int.wrap(constant).into());
    }
    let inputs = Vec::from_iter(exact.symbols());
    Value::Number(Symbol::new(Meaning::Wrapped(exact, int.min(), int.max()), 0, ty, spelling, inputs).into())
}

/// The number of cases in the condition's disjunctive form.
fn alternatives(condition: &Condition) -> usize {
    match condition {
        Condition::All(parts) => parts.iter().map(alternatives).fold(1, usize::saturating_mul),
        Condition::Any(parts) => parts.iter().map(alternatives).fold(0, usize::saturating_add),
        _ => 1,
    }
}
