//! Data that the caller owns keeps its layout and its units: the step works on a copy, made on entry and written back
//! on exit by `Matrix.local_name`, which has its own proof.

use super::buffer::{Buffer, declaration_of};
use crate::{Args, Param, ParamType, Session, basic::data::matrix_stage::local_name};
use optitrust_ast::{Diagnostic, NodeId, Result};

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
    let is_body = session.program().parent(id)?.as_function().is_some();
    let code = if is_body { session.program().function_around(id)?.id() } else { id };
    let copy = local_name(session, code, name, None)?;
    declaration_of(session.program(), &copy).ok_or_else(|| Diagnostic::refused(format!("`{name}` has no copy")))
}
