//! From some reads and writes to the storage that they touch, with the check that they are all of its accesses.

use super::{
    buffer::{Buffer, declaration_of},
    members::container,
    private::require_private,
    units::{Anchor, Cells},
};
use optitrust_ast::{Diagnostic, Kind, Name, NodeId, Result, Term, Type, Var};
use optitrust_kernel::Program;
use std::sync::Arc;

pub enum Storage {
    /// A variable whose every use is in sight.
    Declared(Var),
    /// What the function's caller sees too, and must find in its own units.
    Outside { var: Var, function: NodeId },
    /// Fields of a private structure type, with one of the accesses.
    Everywhere(NodeId),
}

/// The number that a read or a write touches.
pub fn place_of(program: &Program, id: NodeId) -> Result<Term> {
    let mut term = program.term(id)?;
    // A target such as `cVar("a")` gives the array, and means its cell.
    while term.is_place() || term.ty().is_pointer() {
        term = program.parent(term.id())?;
    }
    match accessed(&term) {
        Some(place) if place.ty().is_arithmetic() => Ok(place.clone()),
        _ => Err(Diagnostic::unusable("the target is not a read or a write of a number").at(&term, "it matches this")),
    }
}

fn accessed(term: &Term) -> Option<&Term> {
    match term.kind() {
        Kind::Get(place) | Kind::Set { place, .. } | Kind::Increment { place, .. } => Some(place),
        _ => None,
    }
}

pub fn has_path(ty: &Type, path: &[Name]) -> bool {
    let Some((first, rest)) = path.split_first() else { return true };
    ty.cell().as_record().and_then(|record| record.field(first)).is_some_and(|field| has_path(&field.ty, rest))
}

/// The storage of the places, each with the cells that they cover.
pub fn group(program: &Program, places: &[Term]) -> Result<Vec<(Storage, Cells)>> {
    let mut groups = Vec::<(Storage, Cells)>::new();
    for place in places {
        let known = groups.iter().position(|(_, cells)| cells.path_to(place).is_some());
        if known.is_none() {
            groups.push(storage_of(program, place)?);
        }
        let last = groups.len() - 1;
        let cells = &mut groups[known.unwrap_or(last)].1;
        cells.paths.extend(cells.path_to(place).filter(|path| !cells.paths.contains(path)));
    }
    for (storage, cells) in &groups {
        let scope = if let Storage::Outside { function, .. } = storage {
            program.term(*function)?
        } else {
            program.root().clone()
        };
        let is_left_out = |place: &&Term| cells.covers(place) && places.iter().all(|target| target.id() != place.id());
        if let Some(place) = scope.descendants().filter_map(accessed).find(is_left_out) {
            return Err(Diagnostic::refused(format!("an access to `{}` is not covered by the target", cells.name))
                .at(place, "this would still use the old unit")
                .help("target every read and write, or the declaration"));
        }
    }
    Ok(groups)
}

fn storage_of(program: &Program, place: &Term) -> Result<(Storage, Cells)> {
    let of_variable = |var: &Var| {
        let anchor = Anchor::Variable { var: var.clone(), is_allocated: var.ty().is_pointer() };
        Some(Cells { anchor, paths: vec![], name: var.name().to_owned() })
            .filter(|cells| cells.path_to(place).is_some())
    };
    let variable = place.root_var().and_then(|var| Some((var.clone(), of_variable(var)?)));
    let is_declared =
        |var: &Var| declaration_of(program, var).is_some_and(|id| Buffer::declared_at(program, id).is_ok());
    let outermost = std::iter::successors(Some(place), |part| container(part))
        .filter(|part| part.ty().as_record().is_some())
        .last();
    let structure = outermost
        .map(Term::ty)
        .and_then(|ty| Some((optitrust_c::show_type(&ty.unqualified()), Arc::clone(ty.as_record()?))));
    match (variable, structure) {
        (Some((var, cells)), _) if is_declared(&var) => Ok((Storage::Declared(var), cells)),
        (variable, Some((name, record)))
            if variable.is_none()
                || require_private(program, &record, &name).is_ok() && !is_in_argument(program, place, &record)? =>
        {
            Ok((Storage::Everywhere(place.id()), Cells { anchor: Anchor::Structure(record), paths: vec![], name }))
        }
        (Some((var, cells)), _) => {
            Ok((Storage::Outside { var, function: program.function_around(place.id())?.id() }, cells))
        }
        _ => Err(Diagnostic::refused("the number is reached through a pointer that is itself in memory")
            .at(place, "other accesses to it cannot be found")
            .help("bind the pointer to a variable, or give the step `trust=\"why it holds\"`")),
    }
}

/// Whether the place is reached through a plain array parameter, which can be converted on entry and exit.
fn is_in_argument(program: &Program, place: &Term, record: &Arc<optitrust_ast::Record>) -> Result<bool> {
    let function = program.function_around(place.id())?;
    let is_self_contained = record.fields().iter().all(|field| !field.ty.is_pointer() && !field.ty.is_array());
    Ok(is_self_contained && place.root_var().is_some_and(|var| function.declared().contains(var)))
}
