//! The values that a guard can compute. In formulas, each is a variable: the program's own, or a stand-in.

use super::{Guard, untestable};
use optitrust_analysis::{Affine, Base, Condition, Footprint, Location, Meaning, Poly, Symbol, defined};
use optitrust_ast::{BinOp, Result, Term, Var};
use std::collections::BTreeMap;

/// What must come before a term in the guard.
#[derive(Clone, Default)]
pub struct Needs {
    /// Under these the source surely makes the term's reads.
    pub conditions: Vec<Condition>,
    /// These keep its operations from trapping.
    pub tests: Vec<Term>,
    /// These keep its cells unchanged.
    pub pairs: Vec<(Footprint, Footprint)>,
}

/// A variable that stands for a term in formulas.
pub struct StandIn {
    pub var: Var,
    source: Term,
    /// The term made safe; `None` if the guard cannot compute it.
    value: Option<Term>,
    /// Taken when the guard first uses the value.
    needs: Needs,
    /// A bound on the absolute value that is closer than the type's.
    pub magnitude: Option<f64>,
}

pub fn is_unknown_with_term(symbol: &Symbol) -> bool {
    matches!(symbol.meaning(), Meaning::Unknown(_)) && symbol.has_term()
}

impl Guard<'_> {
    pub(super) fn is_in_scope(&self, var: &Var) -> bool {
        self.visible.contains(var) || !var.is_automatic() && !self.declared.contains(var)
    }

    /// The symbol's value over the guard's variables, if the guard can compute it.
    pub(super) fn translate(&mut self, symbol: &Symbol) -> Option<Poly> {
        let var = match symbol.meaning() {
            _ if symbol.depth() > 0 => return None,
            Meaning::Var(var) if self.stand_ins.iter().any(|known| known.var == *var) => var.clone(),
            Meaning::Var(var) | Meaning::Index(var) => {
                Some(var.clone()).filter(|var| self.is_in_scope(var) && !self.assigned.contains(var))?
            }
            Meaning::Product(factors) => {
                return factors.iter().try_fold(Poly::from(1), |all, factor| Some(all * &self.translate(factor)?));
            }
            Meaning::Op(BinOp::Div | BinOp::FloorDiv | BinOp::Rem, dividend, divisor) => {
                let known = self.stand_ins.len();
                let var = self.stand_in(&symbol.term(symbol.ty())?)?;
                // The quotient of a variable cannot have wrapped round, so no test need confirm what it is.
                let is_variable = dividend.as_symbol().is_some_and(|own| matches!(own.meaning(), Meaning::Var(_)));
                if self.stand_ins.len() > known && is_variable && divisor.as_constant() > Some(0) {
                    let fact = self.translated(&defined(Condition::TRUE, [symbol.clone()]));
                    if fact.symbols().iter().all(|own| self.is_input(own)) {
                        self.small = fact & &self.small;
                    }
                }
                var
            }
            Meaning::Wrapped(exact, low, high) if let Some(exact) = self.known_within(exact, *low, *high) => {
                return Some(exact);
            }
            _ => self.stand_in(&symbol.term(symbol.ty())?)?,
        };
        Some(Symbol::variable(&var, 0).into())
    }

    /// The value over the guard's variables, if the tests so far keep it in this range.
    fn known_within(&mut self, value: &Poly, low: i128, high: i128) -> Option<Poly> {
        let values = value.symbols().into_iter().map(|symbol| Some((self.translate(&symbol)?, symbol)));
        let values: BTreeMap<Symbol, Poly> =
            values.map(|own| own.map(|(value, symbol)| (symbol, value))).collect::<Option<_>>()?;
        let value = value.map(&mut |symbol| values[symbol].clone());
        defined(self.known.clone(), value.symbols()).implies(&value.affine().between(low, high)).then_some(value)
    }

    pub(super) fn stand_in(&mut self, source: &Term) -> Option<Var> {
        if let Some(known) = self.stand_ins.iter().find(|known| known.source.same_as(source)) {
            return known.value.as_ref().map(|_| known.var.clone());
        }
        let (var, position) = (Var::local(&optitrust_c::show(source), source.ty().decayed()), self.stand_ins.len());
        // It counts as unusable while it is examined, so that no value waits for itself.
        let needs = Needs::default();
        self.stand_ins.push(StandIn { var: var.clone(), source: source.clone(), value: None, needs, magnitude: None });
        let (value, needs) = self.made_safe(source)?;
        self.stand_ins[position].magnitude =
            Some(optitrust_analysis::bits_needed(&value)).filter(|bits| *bits < 60).map(|bits| (1u64 << bits) as f64);
        (self.stand_ins[position].value, self.stand_ins[position].needs) = (Some(value), needs);
        Some(var)
    }

    /// A symbol for a term that the guard has built itself.
    pub(super) fn computed(&mut self, value: Term, magnitude: f64) -> Poly {
        let known = self.stand_ins.iter().find(|known| known.value.as_ref().is_some_and(|own| own.same_as(&value)));
        let var = known.map(|known| known.var.clone()).unwrap_or_else(|| {
            let var = Var::local(&optitrust_c::show(&value), value.ty().clone());
            let (source, needs) = (value.clone(), Needs::default());
            self.stand_ins.push(StandIn {
                var: var.clone(),
                source,
                value: Some(value),
                needs,
                magnitude: Some(magnitude),
            });
            var
        });
        Symbol::variable(&var, 0).into()
    }

    /// The condition over the guard's variables. It keeps the symbols that the guard cannot compute.
    pub(super) fn translated(&mut self, condition: &Condition) -> Condition {
        let symbols = condition.symbols().into_iter();
        let values: BTreeMap<Symbol, Affine> =
            symbols.filter_map(|symbol| self.translate(&symbol).map(|value| (symbol, value.affine()))).collect();
        condition.map(&|symbol| values.get(symbol).cloned().unwrap_or_else(|| Affine::symbol(symbol.clone())))
    }

    /// Whether a symbol of a translated formula is one that the guard can compute.
    pub(super) fn is_input(&self, symbol: &Symbol) -> bool {
        match symbol.meaning() {
            _ if symbol.depth() > 0 => false,
            Meaning::Var(var) => {
                self.stand_ins.iter().any(|known| known.var == *var)
                    || self.is_in_scope(var) && !self.assigned.contains(var)
            }
            Meaning::Product(factors) => factors.iter().all(|factor| self.is_input(factor)),
            _ => false,
        }
    }

    /// When some values of what the guard cannot compute satisfy the condition.
    pub(super) fn projected(&mut self, condition: &Condition) -> Condition {
        self.translated(condition).hiding(|symbol| !self.is_input(symbol))
    }

    /// The term with C for its stand-ins, after the tests that these need.
    pub(super) fn spelled(&mut self, term: Term) -> Result<Term> {
        let mut values = BTreeMap::new();
        for var in term.free_vars() {
            let Some(known) = self.stand_ins.iter_mut().find(|known| known.var == var) else { continue };
            values.extend(known.value.clone().map(|value| (var, value)));
            let Needs { conditions, tests, pairs } = std::mem::take(&mut known.needs);
            conditions.into_iter().try_for_each(|condition| self.require_that(condition))?;
            tests.into_iter().for_each(|test| self.require(test));
            self.pairs.extend(pairs);
        }
        Ok(term.replace_vars(&BTreeMap::new(), &values))
    }

    /// A term of the program, as the guard computes it.
    pub(super) fn evaluated(&mut self, term: &Term) -> Result<Term> {
        let var = self.stand_in(term).ok_or_else(|| unknown(optitrust_c::show(term)))?;
        self.spelled(Term::read(&var))
    }

    pub(super) fn address(&mut self, base: &Base) -> Result<Term> {
        let address = base.address().ok_or_else(|| unknown(Location::whole(base.clone())))?;
        match base {
            Base::Object { var, .. } if self.is_in_scope(var) => Ok(address),
            Base::Object { var, .. } => Err(unknown(var)),
            _ => self.evaluated(&address),
        }
    }
}

fn unknown(name: impl std::fmt::Display) -> optitrust_ast::Diagnostic {
    untestable(format!("`{name}` is declared or may change in the rewritten code, or cannot safely be read before it"))
        .help(format!(
            "read `{name}` into a local variable before that code, or move that code into a function of its own"
        ))
}
