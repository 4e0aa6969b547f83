//! Lengths that keep their value while a function runs, such as globals that only `main` sets.

use optitrust_ast::{Kind, NodeId, Result, Storage, Term, Var};
use optitrust_kernel::Program;
use optitrust_rules::arith::Scope;

/// Whether the expression has the same value at `at` and wherever it is repeated later in that block.
pub fn is_steady(program: &Program, term: &Term, at: NodeId) -> Result<bool> {
    let (scope, function) = (Scope::at(program.root(), &program.path(at)?), program.function_around(at).ok());
    let is_settled = |var: &Var| function.as_ref().is_some_and(|function| program.is_setting(var, function));
    Ok(holds(term, &scope, &is_settled))
}

fn holds(term: &Term, scope: &Scope, is_settled: &dyn Fn(&Var) -> bool) -> bool {
    scope.is_invariant(term)
        || match term.kind() {
            Kind::Get(place) => place.as_var().is_some_and(is_settled),
            Kind::Unary(..) | Kind::Binary(..) | Kind::Cast(_) | Kind::Conditional(..) => {
                term.children().into_iter().all(|operand| holds(operand, scope, is_settled))
            }
            _ => false,
        }
}

/// Whether only assignments that name the global, in this file, can change it.
pub fn is_only_assigned_by_name(program: &Program, var: &Var) -> bool {
    let exposes = |term: &Term| match term.kind() {
        Kind::AddressOf(place) => place.as_var() == Some(var),
        Kind::Opaque(opaque) => opaque.mentions.contains(var),
        _ => false,
    };
    let qualifiers = var.ty().qualifiers;
    var.storage() == Storage::Static
        && !(qualifiers.volatile || qualifiers.atomic)
        && program.is_hidden(var)
        && !program.root().descendants().any(exposes)
}
