//! Vector variables for the parts of a small buffer that constants index, which compilers keep in registers.

use super::expand_statements;
use crate::scratch_declared;
use optitrust_ast::{Kind, Storage, Term, Type, TypeKind, Var, fresh_name};
use optitrust_kernel::{Program, copying::mentions};
use std::collections::BTreeMap;

/// No machine has more registers than this.
const MOST_VARIABLES: usize = 64;

/// The places of a buffer that some code uses, by their first cells.
type Slots = BTreeMap<i128, Term>;

pub fn promote(term: &Term, program: &Program) -> Term {
    let declared = term.children().into_iter().filter_map(scratch_declared);
    let buffers = declared.filter(|var| var.ty().size().is_some() && is_private(term, var));
    let promoted = buffers.fold(term.clone(), |block, buffer| {
        let Some(slots) = slots(&block, buffer) else { return around_loops(&block, buffer, program) };
        let variables = variables(&slots, buffer, program);
        let mut declare = |term: &Term| {
            (scratch_declared(term) == Some(buffer))
                .then(|| variables.values().map(|var| Term::declare(var, None)).collect())
        };
        initialised(&expand_statements(&replaced(&block, buffer, &variables), &mut declare), &variables)
    });
    promoted.map_children(|child| promote(child, program))
}

/// Whether the buffer is named only to read or write it, so that no pointer into it is kept.
fn is_private(function: &Term, buffer: &Var) -> bool {
    let is_access = |part: &&Term| match part.kind() {
        Kind::Get(place) | Kind::Set { place, .. } | Kind::Increment { place, .. } => place.root_var() == Some(buffer),
        _ => false,
    };
    function.descendants().filter(is_access).count() == mentions(function, buffer)
}

/// Keeps the buffer in variables during each outermost loop that only updates it at constant places.
fn around_loops(term: &Term, buffer: &Var, program: &Program) -> Term {
    if !matches!(term.kind(), Kind::Seq(_)) {
        return term.map_children(|child| around_loops(child, buffer, program));
    }
    let blocks_it = |part: &Term| {
        matches!(part.kind(), Kind::Return(_) | Kind::Opaque(_))
            || part.as_loop().is_some_and(|header| header.mode.parallel.is_some())
            || !part.directives().is_empty()
            || part.declared().contains(buffer)
    };
    let (mut statements, mut has_changed) = (vec![], false);
    for statement in term.statements() {
        let slots = statement
            .as_loop()
            .and_then(|_| slots(statement, buffer))
            .filter(|_| !statement.descendants().any(blocks_it));
        let written = |first: &i128| {
            statement.descendants().any(|part| matches!(part.kind(), Kind::Set { place, .. } | Kind::Increment { place, .. } if first_cell(place, buffer) == Some(*first)))
        };
        let is_overwritten = |part: &Term| matches!(part.kind(), Kind::Set { place, op: None, value } if first_cell(place, buffer).is_some() && !value.mentions(buffer));
        let Some(slots) =
            slots.filter(|slots| slots.keys().all(written) && !statement.descendants().any(is_overwritten))
        else {
            statements.push(around_loops(statement, buffer, program));
            has_changed |= !statements[statements.len() - 1].is(statement);
            continue;
        };
        let variables = variables(&slots, buffer, program);
        let place = |first: &i128| vector_place(&slots[first], variables[first].ty());
        statements.extend(variables.iter().map(|(first, var)| Term::declare(var, Some(place(first).get()))));
        statements.push(replaced(statement, buffer, &variables));
        statements.extend(variables.iter().map(|(first, var)| place(first).set(Term::read(var))));
        has_changed = true;
    }
    if has_changed { term.with_statements(statements) } else { term.clone() }
}

/// A copy of the slot that may be assigned.
fn vector_place(slot: &Term, ty: &Type) -> Term {
    match slot.kind() {
        Kind::Deref(cast) => cast.child(0).duplicate().cast(&ty.pointer_to()).dereference(),
        _ => slot.duplicate(),
    }
}

/// The offset of a place that is a cell or a vector of the buffer, if it is constant.
fn first_cell(place: &Term, buffer: &Var) -> Option<i128> {
    fn offset(place: &Term, buffer: &Var) -> Option<i128> {
        match place.kind() {
            Kind::Index(array, subscript) => {
                let cells = place.ty().size()? / place.ty().cell().size()?;
                offset(array, buffer)?.checked_add(subscript.constant_value()?.checked_mul(cells)?)
            }
            _ => (place.as_var() == Some(buffer)).then_some(0),
        }
    }
    match (place.kind(), place.ty().kind()) {
        (Kind::Deref(cast), TypeKind::Vector(..)) => match (cast.kind(), cast.children().first()?.kind()) {
            (Kind::Cast(_), Kind::AddressOf(cell)) => offset(cell, buffer),
            _ => None,
        },
        (Kind::Index(..), TypeKind::Int(_) | TypeKind::Float(_)) => offset(place, buffer),
        _ => None,
    }
}

fn lanes(place: &Term) -> i128 {
    if let TypeKind::Vector(_, lanes) = place.ty().kind() { *lanes as i128 } else { 1 }
}

/// The slots, if they are few, do not overlap, include a vector, and are all that the code uses of the buffer.
fn slots(code: &Term, buffer: &Var) -> Option<Slots> {
    let (mut slots, mut uses) = (Slots::new(), 0);
    for part in code.descendants() {
        let (Kind::Get(place) | Kind::Set { place, .. } | Kind::Increment { place, .. }) = part.kind() else {
            continue;
        };
        let Some(first) = first_cell(place, buffer) else { continue };
        (lanes(slots.entry(first).or_insert_with(|| place.clone())) == lanes(place)).then_some(())?;
        uses += 1;
    }
    let are_apart = slots.iter().zip(slots.keys().skip(1)).all(|((first, place), next)| first + lanes(place) <= *next);
    let has_vector = slots.values().any(|place| lanes(place) > 1);
    (has_vector && are_apart && slots.len() <= MOST_VARIABLES && uses == mentions(code, buffer)).then_some(slots)
}

fn variables(slots: &Slots, buffer: &Var, program: &Program) -> BTreeMap<i128, Var> {
    let separator = if buffer.name().ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
    let variable = |(number, (first, place)): (usize, (&i128, &Term))| {
        let name = fresh_name(&format!("{buffer}{separator}{number}"), |name| program.unit().is_name_taken(name));
        (*first, buffer.derive(&name, place.ty().unqualified(), Storage::Local))
    };
    slots.iter().enumerate().map(variable).collect()
}

fn replaced(code: &Term, buffer: &Var, variables: &BTreeMap<i128, Var>) -> Term {
    code.rewrite(&mut |part| first_cell(part, buffer).map(|first| Term::var(&variables[&first])))
}

/// Joins each declaration with the assignment that first names its variable.
fn initialised(term: &Term, variables: &BTreeMap<i128, Var>) -> Term {
    let term = term.map_children(|child| initialised(child, variables));
    let is_own = |statement: &Term| statement.declared().iter().any(|var| variables.values().any(|own| own == var));
    if !matches!(term.kind(), Kind::Seq(_)) || !term.statements().iter().any(is_own) {
        return term;
    }
    let mut statements = term.statements().to_vec();
    for var in variables.values() {
        let Some(first) = statements.iter().position(|statement| statement.mentions(var)) else { continue };
        if let Kind::Set { place, op: None, value } = statements[first].kind()
            && place.as_var() == Some(var)
            && !value.mentions(var)
        {
            statements[first] =
                statements[first].with_kind(Kind::Let(var.clone(), Some(value.clone()))).with_type(Type::void());
            statements.retain(|statement| !matches!(statement.kind(), Kind::Let(declared, None) if declared == var));
        }
    }
    term.with_statements(statements)
}
