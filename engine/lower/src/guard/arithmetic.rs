//! C for the guard's own sums and products, in a type that surely holds them.

use super::{Guard, untestable};
use optitrust_analysis::{Affine, Condition, Meaning, Poly, Symbol, affine_term, condition_term};
use optitrust_ast::{BinOp, IntType, Result, Term, Type};
use optitrust_isl::{Atom, Formula};

/// Magnitudes that `long` and `__int128` hold, with room for rounding and for the size of a cell.
const LONG: f64 = 0.75 * (1u64 << 63) as f64;
const INT128: f64 = (1u128 << 100) as f64;
/// The powers of two that sizes are confined to, in turn, when their products could overflow.
const LIMITS: [u32; 5] = [48, 40, 31, 24, 16];

impl Guard<'_> {
    /// A bound on the absolute value and on all partial sums, if no symbol exceeds `limit`.
    fn magnitude(&self, value: &Affine, limit: f64) -> f64 {
        let of_atom = |atom: &Atom<Symbol>| match atom {
            Atom::Symbol(symbol) => self.symbol_magnitude(symbol, limit),
            Atom::Floor(dividend, _) => match self.magnitude(dividend, limit) {
                fitting @ ..LONG => fitting,
                _ => f64::INFINITY,
            },
        };
        value.terms().map(|(atom, k)| of_atom(atom) * k.abs() as f64).sum::<f64>() + value.constant.abs() as f64
    }

    fn symbol_magnitude(&self, symbol: &Symbol, limit: f64) -> f64 {
        let of_type = symbol.ty().as_int().map_or(f64::INFINITY, |int| int.max() as f64 + 1.0);
        let of_value = match symbol.meaning() {
            Meaning::Product(factors) => return factors.iter().map(|one| self.symbol_magnitude(one, limit)).product(),
            Meaning::Var(var) => {
                self.stand_ins.iter().find(|known| known.var == *var).and_then(|known| known.magnitude)
            }
            _ => None,
        };
        of_value.unwrap_or(of_type).min(self.limits.get(symbol).map_or(limit, |own| limit.min(*own as f64)))
    }

    /// Requires `symbol <= limit`, in the place of the looser test if there is one.
    fn tighten(&mut self, symbol: &Symbol, limit: i128) -> Result<()> {
        let at_most = |limit| Affine::symbol(symbol.clone()).at_most(limit);
        let looser = self.limits.get(symbol).copied().map(|old| self.condition(&at_most(old))).transpose()?;
        let count = self.tests.len();
        self.require_that(at_most(limit))?;
        let position = looser.and_then(|looser| self.tests.iter().position(|test| test.same_as(&looser)));
        if let Some(position) = position.filter(|_| self.tests.len() == count + 1 && symbol.inputs().is_empty()) {
            self.tests.swap_remove(position);
        }
        Ok(())
    }

    /// The type to compute the values in. It adds tests that confine their symbols if no type up to `most` would do.
    fn width(&mut self, values: &[Affine], most: f64) -> Result<Type> {
        let largest =
            |guard: &Self, limit| values.iter().map(|value| guard.magnitude(value, limit)).fold(0.0, f64::max);
        if largest(self, f64::INFINITY) >= most {
            let limit = LIMITS.map(|bits| 1i128 << bits).into_iter().find(|limit| largest(self, *limit as f64) < most);
            let limit = limit.ok_or_else(|| untestable("its own arithmetic could overflow"))?;
            for symbol in Symbol::sources(values.iter().flat_map(Affine::symbols)) {
                let is_product = matches!(symbol.meaning(), Meaning::Product(_));
                if !is_product && self.symbol_magnitude(&symbol, f64::INFINITY) > limit as f64 {
                    self.tighten(&symbol, limit)?;
                    self.require_that(Affine::symbol(symbol.clone()).at_least(-limit))?;
                    self.limits.insert(symbol, limit);
                }
            }
        }
        Ok(if largest(self, f64::INFINITY) < LONG { Type::long() } else { IntType::INT128.into() })
    }

    /// Confines the symbols to 31 bits, if the value then fits a `long`. One such test serves many products.
    pub(super) fn fits_long(&mut self, value: &Poly) -> Result<bool> {
        let value = [value.affine()];
        let fits = self.magnitude(&value[0], f64::from(1u32 << 31)) < LONG;
        if fits {
            self.width(&value, LONG)?;
        }
        Ok(fits)
    }

    fn term(&mut self, value: &Affine, most: f64) -> Result<Term> {
        let wide = self.width(std::slice::from_ref(value), most)?;
        self.spelled(affine_term(value, &wide).ok_or_else(|| untestable(format!("`{value}` has no C form")))?)
    }

    pub(super) fn number(&mut self, value: &Poly) -> Result<Term> {
        self.term(&value.affine(), INT128)
    }

    pub(super) fn long(&mut self, value: &Poly) -> Result<Term> {
        self.term(&value.affine(), LONG).map(signed)
    }

    pub(super) fn comparison(&mut self, value: &Poly, op: BinOp, limit: i128) -> Result<Term> {
        let value = value.affine();
        self.condition(&if op == BinOp::Le { value.at_most(limit) } else { value.at_least(limit) })
    }

    pub(super) fn condition(&mut self, condition: &Condition) -> Result<Term> {
        let mut sides = vec![];
        computed_sides(condition, &mut sides);
        let wide = self.width(&sides, INT128)?;
        self.spelled(
            condition_term(condition, &wide).ok_or_else(|| untestable("a condition on the sizes is too complex"))?,
        )
    }

    /// The value as a polynomial, with stand-ins for its divisions.
    pub(super) fn polynomial(&mut self, value: &Affine) -> Result<Poly> {
        let mut sum = Poly::from(value.constant);
        for (atom, coefficient) in value.terms() {
            let term = match atom {
                Atom::Symbol(symbol) => match symbol.meaning() {
                    Meaning::Product(factors) => {
                        factors.iter().fold(1.into(), |all: Poly, one| all * &one.clone().into())
                    }
                    _ => symbol.clone().into(),
                },
                Atom::Floor(dividend, divisor) => self.operation(BinOp::FloorDiv, dividend, &(*divisor).into())?,
            };
            sum = sum + term * &coefficient.into();
        }
        Ok(sum)
    }

    /// A stand-in for a minimum, a maximum or a quotient.
    pub(super) fn operation(&mut self, op: BinOp, left: &Affine, right: &Affine) -> Result<Poly> {
        let term = Term::binary(op, signed(self.term(left, LONG)?), signed(self.term(right, LONG)?));
        let magnitude = self.magnitude(left, f64::INFINITY).max(self.magnitude(right, f64::INFINITY));
        Ok(self.computed(term, magnitude))
    }
}

fn signed(term: Term) -> Term {
    if term.ty().as_int().is_some_and(|int| IntType::LONG.contains(int)) { term } else { term.cast(&Type::long()) }
}

/// The sides of the comparisons that take any arithmetic.
fn computed_sides(condition: &Condition, found: &mut Vec<Affine>) {
    match condition {
        Formula::Holds(constraint) => {
            let (left, right) = constraint.sides();
            let is_bare = |side: &Affine| match Vec::from_iter(side.terms())[..] {
                [] => true,
                [(Atom::Symbol(symbol), 1)] => side.constant == 0 && symbol.inputs().is_empty(),
                _ => false,
            };
            let is_constant = |side: &Affine| side.as_constant().is_some_and(|value| IntType::LONG.holds(value));
            if !(is_bare(&left) && is_constant(&right) || is_constant(&left) && is_bare(&right)) {
                found.extend([left, right]);
            }
        }
        Formula::All(parts) | Formula::Any(parts) => parts.iter().for_each(|part| computed_sides(part, found)),
        Formula::Exists(..) | Formula::Never(..) => {}
    }
}
