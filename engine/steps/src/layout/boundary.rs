//! Data that the caller owns keeps its layout and its units: the step works on a copy, made on entry and written back
//! on exit by `Matrix.local_name`, which has its own proof.

use super::buffer::{Buffer, declaration_of};
use crate::{Args, Call, Param, ParamType, Session};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use std::collections::BTreeSet;

pub const VAR: Param = Param::optional("var", ParamType::Text, "None");

/// Runs `step` on the declarations that the `target` and `var` arguments lead to.
pub fn for_each_buffer(
    session: &mut Session,
    args: &Args,
    mut step: impl FnMut(&mut Session, NodeId) -> Result<()>,
) -> Result<()> {
    let name: Option<String> = args.get("var")?;
    session.for_each(&args.target()?, |session, id| {
        let Some(name) = &name else { return step(session, id) };
        let program = session.program();
        let declaration = declaration_of(program, &program.variable_at(name, id)?);
        let declaration = match declaration.filter(|&id| Buffer::declared_at(program, id).is_ok()) {
            Some(declaration) => declaration,
            None => local_copy(session, id, name)?,
        };
        step(session, declaration)
    })
}

/// Makes the code `id` work on a copy of the variable, and returns the copy's declaration.
pub fn local_copy(session: &mut Session, id: NodeId, name: &str) -> Result<NodeId> {
    let function = session.program().function_around(id)?;
    let known: BTreeSet<&Var> = function.descendants().flat_map(Term::declared).collect();
    let region = if id == function.id() { function.child(0).id() } else { id };
    session.call(Call::new("Matrix.local_name").arg(region).named("var", name))?;
    let function = session.program().term(function.id())?;
    let is_copy =
        |term: &&Term| matches!(term.kind(), Kind::Let(var, _) if !known.contains(var) && **var.source_name() == *name);
    let copy = function.descendants().find(is_copy).map(Term::id);
    copy.ok_or_else(|| {
        Diagnostic::refused(format!("the target does not use `{name}`")).at(&function, "in this function")
    })
}
