//! Finds the stages of a pipeline, and inlines and separates them.

use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Position, Program};
use optitrust_steps::{
    Call, Session,
    basic::{
        calls::function_inline,
        data::{matrix_elim, matrix_inline_constant, matrix_recover_dims},
        loops::{loop_hoist_alloc, reduce_split},
    },
    combined::stencil,
    reordering::loop_fission,
};

/// Bounds the code that calls may grow into.
const MOST_CALLS: usize = 200;

/// Inlines the block's calls that hide loops, and with `with_arrays` also those that are passed an array.
/// One that cannot be inlined stays a statement like any other.
pub fn inline_calls(session: &mut Session, block: NodeId, with_arrays: bool) -> Result<()> {
    let mut tried = vec![];
    while tried.len() < MOST_CALLS {
        let (program, block) = (session.program(), session.program().term(block)?);
        let has_work = |part: &Term| matches!(part.kind(), Kind::For(_) | Kind::Repeat(_) | Kind::Call(..));
        let hides_loops = |call: &&Term| {
            let Kind::Call(callee, arguments) = call.kind() else { return false };
            let is_open = |function: &&Var| session.kept_calls.iter().all(|kept| kept != function.name());
            let definition = callee.as_var().filter(is_open).and_then(|function| program.definition(function));
            let passes_array = with_arrays && arguments.iter().any(|argument| argument.ty().element().is_some());
            definition.is_some_and(|definition| passes_array || definition.descendants().any(has_work))
        };
        let Some(call) = block.descendants().filter(|part| !tried.contains(&part.id())).find(hides_loops) else {
            break;
        };
        tried.push(call.id());
        session.attempt(|session| function_inline::inline(session, call.id(), None)).ok();
    }
    Ok(())
}

/// The declaration of the temporary that the source calls `name`.
pub fn declaration(program: &Program, block: NodeId, name: &str) -> Result<(Term, Var)> {
    let block = program.term(block)?;
    let buffers = || {
        block.descendants().filter_map(|part| match part.kind() {
            Kind::Let(var, _) if var.ty().element().is_some() => Some((part.clone(), var.clone())),
            _ => None,
        })
    };
    buffers()
        .find(|(_, var)| var.name() == name)
        .or_else(|| buffers().find(|(_, var)| &**var.source_name() == name))
        .ok_or_else(|| {
            let names: Vec<String> = buffers().map(|(_, var)| format!("`{var}`")).collect();
            let refusal = Diagnostic::refused(format!("there is no temporary array `{name}` here"));
            if names.is_empty() { refusal } else { refusal.help(format!("there are {}", names.join(", "))) }
        })
}

pub fn writes(term: &Term, array: &Var) -> bool {
    let is_store = |part: &&Term| matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. });
    term.descendants().filter(is_store).any(|store| store.child(0).root_var() == Some(array))
}

/// The nests of the block that fill the temporary.
pub fn nests(program: &Program, block: NodeId, name: &str) -> Result<Vec<NodeId>> {
    let (declaration, array) = declaration(program, block, name)?;
    let block = program.term(block)?;
    let found: Vec<&Term> = block.statements().iter().filter(|statement| writes(statement, &array)).collect();
    if found.is_empty() || found.iter().any(|nest| nest.as_loop().is_none()) {
        return Err(Diagnostic::refused(format!("`{name}` is not filled by loops of the function's own block"))
            .at(&declaration, "declared here"));
    }
    Ok(found.into_iter().map(Term::id).collect())
}

pub fn inline(session: &mut Session, block: NodeId, name: &str) -> Result<()> {
    let declaration = declaration(session.program(), block, name)?.0.id();
    matrix_recover_dims::recover_dims(session, declaration)?;
    nests(session.program(), block, name)?.into_iter().try_for_each(|nest| stencil::flatten(session, nest))?;
    matrix_elim::elim(session, declaration)
}

/// Makes a stage of its own, `columns`, from the box sum in the stage of `name`, which may be the result too.
pub fn separate(session: &mut Session, block: NodeId, name: &str, columns: &str) -> Result<()> {
    let code = session.program().term(block)?;
    let is_named = |var: &Var| &**var.source_name() == name;
    let nest =
        code.statements().iter().find(|nest| nest.free_vars().iter().any(|var| is_named(var) && writes(nest, var)));
    let nest = nest.ok_or_else(|| Diagnostic::refused(format!("no loop here fills `{name}`")))?;
    let sum = box_sum(nest)
        .ok_or_else(|| Diagnostic::refused(format!("`{name}` is no sum over a window")).at(nest, "its loops"))?;
    matrix_inline_constant::inline_constants(session, sum.id(), None)?;
    let (mut declaration, mut fill) = reduce_split::split(session, sum.id(), Some(columns))?;
    while session.program().block_around(fill)?.0.id() != block {
        declaration = loop_hoist_alloc::hoist_alloc(session, declaration, true)?;
        fill = loop_fission::fission(session, Position::After(fill))?.0.unwrap_or(fill);
    }
    Ok(())
}

/// The first `+=` that is the whole body of a loop that is the whole body of another.
pub fn box_sum(nest: &Term) -> Option<&Term> {
    fn only(term: &Term) -> Option<&Term> {
        if let [only] = term.as_loop()?.body.statements() { Some(only) } else { None }
    }
    nest.descendants()
        .filter_map(|outer| only(only(outer)?))
        .find(|sum| matches!(sum.kind(), Kind::Set { op: Some(_), .. }))
}

/// Unrolls the windows in a loop that is to be vectorised. Weights of 0 and 1 can go only if rounding may change.
pub fn flatten(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    if term.descendants().skip(1).any(|part| stencil::window_size(session.program(), part).is_some()) {
        stencil::flatten(session, id)?;
    }
    if session.program().options().relaxed { session.call(Call::new("Arith.simpl").arg(id)) } else { Ok(()) }
}
