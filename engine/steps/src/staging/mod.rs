//! What the steps that work on a copy share: its layout, and the loops that fill it and write it back.

mod copies;
mod layout;
mod parts;

pub use layout::{Layout, Use};
pub use parts::Part;

use optitrust_analysis::{Affine, Condition, Known, Meaning, Region, Symbol, affine_term, defined, hazard};
use optitrust_ast::{BinOp, Kind, Term, Type};
use optitrust_isl::Atom;

/// The statements that work on the copy, and what is known just before them.
pub struct Stage<'a> {
    pub region: &'a Region,
    pub statements: &'a [Term],
    context: Condition,
    /// The expressions that have been evaluated, or are about to be, whenever the statements start.
    evaluated: Vec<Term>,
}

impl<'a> Stage<'a> {
    pub fn new(region: &'a Region, statements: &'a [Term], loops_around: &[Term]) -> Self {
        let headers = loops_around.iter().chain(&statements[..1]).filter_map(Term::as_loop);
        let bounds = headers.flat_map(|header| [&header.start, &header.stop]);
        let is_plain = |bound: &&Term| !bound.descendants().any(|part| matches!(part.kind(), Kind::Conditional(..)));
        let evaluated = bounds.filter(is_plain).flat_map(Term::descendants).cloned().collect();
        Self { region, statements, context: (*region.point(&statements[0]).context).clone(), evaluated }
    }

    /// Whether code just before the statements may compute the symbol.
    fn can_compute(&self, symbol: &Symbol) -> bool {
        let is_product = matches!(symbol.meaning(), Meaning::Product(_));
        symbol.depth() == 0
            && match is_product {
                true => symbol.inputs().iter().all(|factor| self.can_compute(factor)),
                false => symbol.term(&Type::long()).is_some_and(|term| self.is_safe(&term)),
            }
    }

    fn is_safe(&self, term: &Term) -> bool {
        let is_evaluated = |part: &Term| self.evaluated.iter().any(|known| known.same_as(part));
        hazard(term, &mut |part| if is_evaluated(part) { Known::Whole } else { Known::Nothing }).is_none()
    }

    /// What holds before the statements, and of the symbols of `about`.
    fn known(&self, about: &Condition) -> Condition {
        defined(self.context.clone(), about.symbols())
    }

    /// A copy is parallel if it stands next to a parallel loop.
    fn is_parallel(statement: &Term) -> bool {
        statement.as_loop().is_some_and(|header| header.mode.parallel.is_some())
    }
}

/// C for an index or a bound, as a signed number.
pub fn spelled(value: &Affine) -> Option<Term> {
    let is_row = |(atom, k): &(&Atom<Symbol>, i128)| {
        *k > 0 && matches!(atom, Atom::Symbol(symbol) if matches!(symbol.meaning(), Meaning::Product(_)))
    };
    let rows =
        value.terms().filter(is_row).fold(Affine::from(0), |sum, (atom, k)| sum + Affine::atom(atom.clone()) * k);
    let column = value.clone() - &rows;
    // `k * n + j` reads better than `j + k * n`.
    if rows.as_constant().is_none() && column.as_constant().is_none() {
        return Some(Term::binary(BinOp::Add, spelled(&rows)?, spelled(&column)?));
    }
    let term = affine_term(value, &Type::long())?;
    let is_unsigned = term.ty().promoted().as_int().is_some_and(|int| !int.signed);
    Some(if is_unsigned { term.cast(&Type::long()) } else { term })
}
