//! One expression of a program, with what is known where it stands.

use super::{
    expr::Expr,
    normal::{Algebra, Memo},
    poly::Poly,
    scope::Scope,
    syntax,
    terms::{Atoms, is_rewritable},
};
use optitrust_ast::{Diagnostic, IsPure, Result, Term};

/// Larger expressions are not taken whole, which bounds the time and the stack that one may need.
pub(super) const MAX_NODES: usize = 1000;

#[derive(Clone)]
pub struct Problem {
    pub(super) root: Expr,
    pub(super) atoms: Atoms,
    pub(super) relaxed: bool,
    term: Term,
    facts: Vec<Poly>,
    memo: Memo,
}

impl Problem {
    pub fn new(term: &Term, scope: &Scope, is_pure_function: IsPure, relaxed: bool) -> Result<Self> {
        if !is_rewritable(term, is_pure_function) {
            return Err(Diagnostic::refused("the expression has a side effect, or reads a `volatile` or a bit-field")
                .at(term, "its operands cannot be reordered, repeated or dropped")
                .help("bind that operand to a variable first"));
        }
        if term.descendants().count() > MAX_NODES {
            return Err(Diagnostic::refused(format!("the expression has more than {MAX_NODES} parts")).at(term, "here"));
        }
        let mut atoms = Atoms::default();
        let root = atoms.lower(term, scope).ok_or_else(|| {
            Diagnostic::refused("the expression is not an integer, a `float` or a `double`").at(term, "here")
        })?;
        let facts = if root.args().is_empty() { vec![] } else { relevant_facts(&mut atoms, scope) };
        Ok(Self { root, atoms, relaxed, term: term.clone(), facts, memo: Memo::default() })
    }

    pub fn root(&self) -> &Expr {
        &self.root
    }

    /// Whether the expression folds to a finite constant.
    pub fn is_constant(&self) -> bool {
        self.root.is_constant()
    }

    /// Whether its terms cancel, where nothing overflows.
    pub fn is_zero(&self) -> bool {
        self.algebra().normal(&self.root).is_zero()
    }

    pub(super) fn algebra(&self) -> Algebra<'_> {
        Algebra { relaxed: self.relaxed, expands: true, facts: &self.facts, memo: &self.memo }
    }

    /// Another pure term that stands at the same place, over the same operands.
    pub fn lower(&mut self, term: &Term, scope: &Scope) -> Option<Expr> {
        Some(self.atoms.lower(term, scope)?.converted(self.root.ty()))
    }

    /// The C for `expr`, with the type and the notes of the original.
    pub fn raise(&self, expr: &Expr) -> Result<Term> {
        if *expr == self.root {
            return Ok(self.term.clone());
        }
        let term = self.atoms.raise(expr).ok_or_else(|| {
            Diagnostic::refused(format!("`{}` calls a function that the original does not", self.show(expr)))
        })?;
        Ok(self.with_notes(term.converted(self.term.ty())))
    }

    pub(super) fn with_notes(&self, term: Term) -> Term {
        let old = self.term.notes();
        if old.marks.is_empty() { term } else { term.with_notes(|notes| notes.marks.extend(old.marks.iter().cloned())) }
    }

    pub fn show(&self, expr: &Expr) -> String {
        syntax::print(expr, &self.atoms.names)
    }
}

/// The facts that are linked to the expression through their variables, as polynomials that are not negative.
fn relevant_facts(atoms: &mut Atoms, scope: &Scope) -> Vec<Poly> {
    let plain = Algebra { relaxed: false, expands: true, facts: &[], memo: &Memo::default() };
    let mut facts = vec![];
    for fact in scope.facts.iter().rev() {
        let mut parts = fact.small.descendants().chain(fact.large.descendants());
        if parts.any(|part| part.as_read().is_some() && atoms.find(part).is_some()) {
            let sides = atoms.lower(&fact.large, scope).zip(atoms.lower(&fact.small, scope));
            let slack = sides.and_then(|(large, small)| plain.normal(&large).minus(&plain.normal(&small)));
            facts.extend(slack.and_then(|slack| slack.minus(&Poly::whole(fact.margin))));
        }
    }
    facts.reverse();
    facts
}
