//! Tables of row pointers, as in `double **t`.
//!
//! `t[r][c]` counts as a cell of a matrix whose pitch is unknown. That is right as long as the table does not change,
//! and no row that is written shares a byte with another, which [`Assumption::DistinctRows`] leaves to the guard.

use crate::{Access, Assumption, Base, Footprint, Location, Meaning, Poly, Selector, Symbol};
use optitrust_ast::{Term, Type};
use std::collections::BTreeSet;

impl Symbol {
    /// The distance between rows. No code computes it, so what is proved holds for any.
    fn pitch() -> Self {
        Self::named("pitch", 0)
    }

    /// Whether this stands for the rows of a table or for their pitch, which need no C to keep their meaning.
    pub(crate) fn is_of_rows(&self) -> bool {
        matches!(self.meaning(), Meaning::Rows(_)) || *self == Self::pitch()
    }
}

impl Base {
    /// Where the pointer to row 0 is, if this stands for the rows of a table.
    pub fn table(&self) -> Option<&Location> {
        let Self::Pointer { value, .. } = self else { return None };
        if let Meaning::Rows(table) = value.meaning() { Some(table) } else { None }
    }
}

impl Location {
    /// This cell of an array as the same part of the array's first cell, and its subscript.
    pub fn in_table(&self) -> Option<(Self, Poly)> {
        let mut first = self.clone();
        let last = first.path.iter_mut().rfind(|selector| matches!(selector, Selector::Cell { .. }))?;
        let Selector::Cell { offset, subscripts } = std::mem::replace(last, Selector::first_cell()) else {
            return None;
        };
        subscripts.is_none_or(|subscripts| subscripts.len() == 1).then_some((first, offset))
    }

    /// The place of the table's pointer to a row, and the size of the table's cells. `address` is that of the base.
    pub fn row_pointer(&self, address: Term, row: Term) -> Option<(Term, Type)> {
        let last = self.path.iter().rposition(|selector| matches!(selector, Selector::Cell { .. }))?;
        let mut place = if let Base::Object { var, .. } = &self.base { Term::var(var) } else { address };
        let mut cell = None;
        for (position, selector) in self.path.iter().enumerate() {
            place = match selector {
                Selector::Field { name, shares: false } if !name.is_empty() => place.field(name)?,
                Selector::Cell { .. } if position == last => cell.insert(place.index(row.clone())).clone(),
                Selector::Cell { subscripts: Some(subscripts), .. } => match &subscripts[..] {
                    [only] if only.as_constant()? == 0 && place.ty().is_pointer() => place.dereference(),
                    all => all.iter().try_fold(place, |array, at| Some(array.index(Term::int(at.as_constant()?))))?,
                },
                _ => return None,
            };
        }
        Some((place, cell?.ty().unqualified()))
    }

    /// What the pointer of type `ty` in this cell points to, if the cell is in a table that a guard could walk.
    pub(crate) fn row(&self, ty: &Type) -> Option<Self> {
        let (table, row) = self.in_table()?;
        let is_data = |symbol: &Symbol| {
            !symbol.has_term()
                || matches!(symbol.meaning(), Meaning::Load(_) | Meaning::Unknown(_)) && !symbol.is_parameter()
        };
        let cell = ty.element().filter(|_| ty.is_pointer())?;
        let (place, _) = table.row_pointer(table.base.address()?, Term::int(0))?;
        let is_plain = (cell.is_arithmetic() || cell.as_record().is_some())
            && place.ty().is_pointer()
            && place.ty().element()?.same_as(cell)
            && table.base.depth() == 0
            && table.symbols().iter().all(Symbol::is_parameter)
            && !Symbol::sources(row.symbols()).iter().any(is_data);
        let offset = row.checked_mul(&Symbol::pitch().into()).filter(|_| is_plain)?;
        let inputs = Vec::from_iter(table.symbols());
        let value = Symbol::new(Meaning::Rows(table), 0, ty, None, inputs);
        let path = vec![Selector::Cell { offset, subscripts: Some(vec![row, 0.into()]) }];
        Some(Self { base: Base::Pointer { value, origin: None }, path })
    }
}

/// The subscripts of a cell at this offset from the rows of a table.
pub fn row_and_column(offset: &Poly) -> [Poly; 2] {
    offset.divide(&Symbol::pitch().into()).into()
}

/// What it takes for different subscripts to mean different cells. `None` if no guard could test it.
pub(crate) fn premises(accesses: &[Access]) -> Option<Vec<Assumption>> {
    let written = accesses.iter().filter(|access| access.mode.writes()).map(|access| &access.location.base);
    let mut premises = vec![];
    for base in BTreeSet::from_iter(written.filter(|base| base.table().is_some())) {
        let own = || accesses.iter().filter(|access| access.location.base == *base);
        let rows = own().map(|access| access.location.offset().map(|offset| row_and_column(offset)[0].clone()));
        let rows = Vec::from_iter(rows.collect::<Option<BTreeSet<Poly>>>()?);
        if !matches!(&rows[..], [only] if only.depth() == 0) {
            let mut footprints = own().map(Access::footprint).collect::<Option<Vec<Footprint>>>()?;
            footprints.dedup();
            premises.push(Assumption::DistinctRows(footprints));
        }
    }
    Some(premises)
}
