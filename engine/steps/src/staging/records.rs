//! A copy holds whole records, though the code may use only some of their fields. `restrict` speaks only of those.

use optitrust_analysis::{Access, Location, Region, Selector};
use optitrust_ast::{Storage, Term, Type, Var};

/// A variable that may write unused fields of the `cells` of `var`, and that only `restrict` keeps apart from it.
pub fn rival(region: &Region, function: &Term, var: &Var, cells: &[Access]) -> Option<Var> {
    let unused = Vec::from_iter(cells.iter().flat_map(|cell| unused_parts(region, &cell.location, &cell.ty)));
    let is_restricted = |var: &Var| var.ty().qualifiers.restrict;
    let may_write = |other: &Var| {
        let target = other.ty().element().unwrap_or(other.ty()).cell();
        let is_untyped = target.is_void() || target.size() == Some(1);
        let is_outside =
            other.storage() == Storage::Param && other.ty().is_pointer() || other.storage() == Storage::Static;
        (is_restricted(other) || is_restricted(var) && is_outside)
            && !target.qualifiers.constant
            && unused.iter().any(|part| is_untyped || part.cell().same_as(target))
    };
    let mut named = function.descendants().flat_map(Term::named);
    named.find(|other| other.source() != var.source() && may_write(other))
}

/// The types of the parts of the location, itself included, that no access covers.
fn unused_parts(region: &Region, location: &Location, ty: &Type) -> Vec<Type> {
    if region.accesses().iter().any(|access| access.location == *location) {
        return vec![];
    }
    let Some(record) = ty.cell().as_record() else { return vec![ty.clone()] };
    let parts = record.fields().iter().flat_map(|field| {
        let mut part = location.clone();
        part.path.push(Selector::Field { name: field.name.clone(), shares: record.is_union || field.is_bit_field });
        unused_parts(region, &part, &field.ty)
    });
    let mut parts: Vec<Type> = parts.collect();
    parts.extend((!parts.is_empty()).then(|| ty.clone()));
    parts
}
