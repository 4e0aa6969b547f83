//! Where the cells of an iteration lie.

use optitrust_analysis::{Access, Base, Location, Meaning, Poly, Selector, Symbol};
use optitrust_ast::Type;
use std::collections::BTreeSet;

/// Cells of one type that lie at constant distances from each other.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family {
    pub base: Base,
    /// Counts cells from the base, with no constant part.
    pub start: Poly,
}

pub struct Position {
    pub family: Family,
    pub offset: i128,
    /// The structure that the cell is part of, with its number of cells. The position holds if it has no padding.
    pub record: Option<(Type, i128)>,
}

/// How many cells of the type `cell` make up `ty`, if nothing else does.
fn cells_in(ty: &Type, cell: &Type) -> Option<i128> {
    match ty.as_record() {
        _ if ty.is_array() => Some(ty.dimensions()[0]?.constant_value()? * cells_in(ty.element()?, cell)?),
        Some(record) if !record.is_union => {
            record.fields().iter().map(|field| cells_in(&field.ty, cell).filter(|_| !field.is_bit_field)).sum()
        }
        _ => ty.same_as(cell).then_some(1),
    }
}

impl Position {
    pub fn of(access: &Access) -> Option<Self> {
        let (location, cell) = (&access.location, access.term.ty());
        let outermost = match &location.base {
            _ if !access.term.is_place() || !cell.is_arithmetic() || location.offset().is_none() => return None,
            Base::Object { var, .. } => var.ty().cell().clone(),
            Base::Pointer { value, .. } => value.ty().element()?.cell().clone(),
            _ => return None,
        };
        let (mut ty, mut cells) = (outermost.clone(), Poly::default());
        for selector in &location.path {
            match selector {
                Selector::Cell { offset, .. } => cells = cells + offset.checked_mul(&cells_in(&ty, cell)?.into())?,
                Selector::Field { name, .. } => {
                    let record = ty.as_record()?.clone();
                    let before = record.fields().iter().take_while(|field| field.name != *name);
                    cells = cells + before.map(|field| cells_in(&field.ty, cell)).sum::<Option<i128>>()?.into();
                    ty = record.field(name)?.ty.cell().clone();
                }
            }
        }
        let offset = cells.terms().find(|(factors, _)| factors.is_empty()).map_or(0, |(_, constant)| constant);
        let record =
            outermost.as_record().and(cells_in(&outermost, cell)).map(|count| (outermost.unqualified(), count));
        let family = Family { base: location.base.clone(), start: cells - offset.into() };
        (ty.same_as(cell) && (!outermost.is_nameless() || outermost.spelling.is_some())).then_some(Self {
            family,
            offset,
            record,
        })
    }
}

impl Family {
    /// Whether the next value of the index may give other cells.
    pub fn moves_with(&self, index: &Symbol) -> bool {
        self.stride(index) != Some(0)
    }

    /// The cells from one value of the index to the next, if that is a constant.
    pub fn stride(&self, index: &Symbol) -> Option<i128> {
        let stride = self.start.affine().coefficient(index);
        let rest = self.start.clone() - Poly::from(index.clone()) * &stride.into();
        (self.is_known(index) && !self.sources(&rest).contains(index)).then_some(stride)
    }

    /// Whether the start can be computed anywhere in an iteration over the index.
    pub fn is_known(&self, index: &Symbol) -> bool {
        let is_unknown = |own: &Symbol| own.depth() >= index.depth() && matches!(own.meaning(), Meaning::Unknown(_));
        !self.sources(&self.start).iter().any(is_unknown)
    }

    fn sources(&self, offset: &Poly) -> BTreeSet<Symbol> {
        Symbol::sources(offset.symbols().into_iter().chain(Location::whole(self.base.clone()).symbols()))
    }
}
