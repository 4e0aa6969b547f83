//! The statements by which pointers change places.

use optitrust_ast::{Kind, Term, Var};

/// The pointer that the statement sets to another, and that other.
pub fn exchange(statement: &Term) -> Option<(&Var, &Var)> {
    let (to, from) = match statement.kind() {
        Kind::Let(var, Some(value)) => (var, value.as_read()?),
        Kind::Set { place, op: None, value } => (place.as_var()?, value.as_read()?),
        _ => return None,
    };
    (to.ty().is_pointer() && to.ty().same_as(from.ty()) && statement.directives().is_empty()).then_some((to, from))
}

/// The statements of a body, with those of a block that only exchanges pointers, as a macro's does.
pub fn statements_of(body: &Term) -> Vec<Term> {
    let flat = |statement: &Term| {
        let inside = match statement.kind() {
            Kind::Repeat(once) if !once.tests_first && once.condition.constant_value() == Some(0) => &once.body,
            _ => statement,
        };
        let is_swap = statement.directives().is_empty()
            && inside.statements().iter().all(|own| exchange(own).is_some() || is_spare(own));
        if is_swap { inside.statements().to_vec() } else { vec![statement.clone()] }
    };
    body.statements().iter().flat_map(flat).collect()
}

/// The declaration of a pointer that has no value yet.
pub fn is_spare(statement: &Term) -> bool {
    matches!(statement.kind(), Kind::Let(var, None) if var.ty().is_pointer())
}
