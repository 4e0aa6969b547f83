//! What the steps that work on a copy share: its layout, and the loops that fill it and write it back.

mod conditional;
mod copies;
mod layout;
mod parts;
mod transfers;

pub use conditional::is_flags;
pub use layout::{Layout, Use};
pub use parts::Part;
pub use transfers::{Staged, Transfers};

use optitrust_analysis::{Affine, Condition, Known, Meaning, Region, Symbol, affine_term, defined, hazard};
use optitrust_ast::{BinOp, Kind, Term, Type};
use optitrust_isl::Atom;
use optitrust_legality::steady::Steady;

/// The statements that work on the copy, and what is known just before them.
pub struct Stage<'a> {
    pub region: &'a Region,
    pub statements: &'a [Term],
    context: Condition,
    /// The expressions that have been evaluated, or are about to be, whenever the statements start.
    evaluated: Vec<Term>,
}

impl<'a> Stage<'a> {
    /// `around` are the terms that hold the statements.
    pub fn new(region: &'a Region, statements: &'a [Term], around: &[Term]) -> Self {
        let headers = around.iter().chain(&statements[..1]).filter_map(Term::as_loop);
        let bounds = headers.flat_map(|header| [&header.start, &header.stop]);
        let variables = region.variables();
        // The declarations on the way have been computed, from the same values if nothing assigns those.
        let blocks = around.iter().filter(|term| matches!(term.kind(), Kind::Seq(_)) && !variables.writes.has_labels);
        let earlier = blocks
            .flat_map(|block| block.statements().iter().take_while(|own| own.path_to(statements[0].id()).is_none()));
        let values = earlier.filter_map(|own| match own.kind() {
            Kind::Let(var, Some(value)) if var.is_automatic() && var.ty().as_int().is_some() => Some(value),
            _ => None,
        });
        let values = values.filter(|value| Steady::is_fixed(value, variables));
        let has_choice =
            |part: &Term| matches!(part.kind(), Kind::Conditional(..) | Kind::Binary(BinOp::And | BinOp::Or, ..));
        let is_plain = |value: &&Term| !value.descendants().any(has_choice);
        let evaluated = bounds.chain(values).filter(is_plain).flat_map(Term::descendants).cloned().collect();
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
        // Where one field of a structure has been read, the others are there too.
        let are_neighbours = |a: &Term, b: &Term| record_read(a).zip(record_read(b)).is_some_and(|(a, b)| a.same_as(b));
        let is_evaluated =
            |part: &Term| self.evaluated.iter().any(|known| known.same_as(part) || are_neighbours(known, part));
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

/// The structure of which the term reads a number or a pointer.
fn record_read(term: &Term) -> Option<&Term> {
    let Kind::Get(place) = term.kind() else { return None };
    let Kind::Field(record, _) = place.kind() else { return None };
    let is_plain = !place.ty().is_watched() && (term.ty().is_arithmetic() || term.ty().is_pointer());
    record.ty().as_record().filter(|own| is_plain && !own.is_union).map(|_| record)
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
