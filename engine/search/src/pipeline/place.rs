//! Carries out a guide for a pipeline: the last stage gets the guide's loops, and the others move into them.

use super::{
    asked_by,
    loops::{Bound, apply_words, arrange, chain},
    stages,
};
use crate::sketch::{Form, Item, Names, Verb, all_items};
use optitrust_analysis::Symbol;
use optitrust_ast::{Diagnostic, Name, NodeId, Result, Term};
use optitrust_legality::buffers;
use optitrust_steps::{
    Session,
    basic::{
        data::{matrix_recover_dims, matrix_shrink, matrix_storage_folding},
        loops::stencil_compute_at,
    },
    combined::{loop_fusion_targets::bring_together, stencil::fuse_shifted},
    reordering::loop_unroll,
};

/// A `compute` or a `store`, with the number of loops around it.
struct Placed<'a> {
    item: &'a Item,
    verb: &'a Verb,
    arrays: &'a [Name],
    depth: usize,
}

pub fn realise(session: &mut Session, block: NodeId, items: &[Item]) -> Result<()> {
    let blocks = [items].into_iter().chain(chain(items)?.into_iter().map(|(_, header)| &header.body[..]));
    let placed: Vec<Placed> = blocks
        .enumerate()
        .flat_map(|(depth, items)| {
            items.iter().filter_map(move |item| match &item.form {
                Form::Stages(verb, arrays) => Some(Placed { item, verb, arrays, depth }),
                _ => None,
            })
        })
        .collect();
    if let Some(stray) = all_items(items)
        .find(|item| matches!(item.form, Form::Stages(..)) && placed.iter().all(|own| !std::ptr::eq(own.item, *item)))
    {
        return asked_by(
            stray,
            Err(Diagnostic::refused("this belongs in the loops of the last stage, not in a `compute`")),
        );
    }
    let each = |is_verb: fn(&Verb) -> bool| {
        placed
            .iter()
            .filter(move |own| is_verb(own.verb))
            .flat_map(|own| own.arrays.iter().map(move |array| (own, &**array)))
    };
    for (own, array) in each(|_| true) {
        if let Ok((declaration, _)) = stages::declaration(session.program(), block, array) {
            asked_by(own.item, matrix_recover_dims::recover_dims(session, declaration.id()))?;
        }
    }
    for (own, array) in each(|verb| matches!(verb, Verb::Separate(_))) {
        if let Verb::Separate(columns) = own.verb {
            asked_by(own.item, stages::separate(session, block, array, columns))?;
        }
    }
    for (own, array) in each(|verb| matches!(verb, Verb::Inline)) {
        asked_by(own.item, stages::inline(session, block, array))?;
    }
    let computed: Vec<&str> = each(|verb| matches!(verb, Verb::Compute(_))).map(|(_, array)| array).collect();
    if let Some((own, array)) = each(|verb| matches!(verb, Verb::Store)).find(|(_, array)| !computed.contains(array)) {
        let refusal = Diagnostic::refused(format!("`{array}` is stored, but no `compute` says where it is computed"));
        return asked_by(
            own.item,
            Err(refusal.help(format!("or write `store {array} in ARRAY` to keep a scalar in an array"))),
        );
    }

    let mut spine = match last_stage(session, block, &computed, items)? {
        Some(nest) => arrange(session, nest, items)?,
        None => vec![],
    };
    let (mut others, mut buffers) = (vec![], vec![]);
    for own in placed.iter().rev() {
        let Verb::Compute(body) = own.verb else { continue };
        let stores =
            each(|verb| matches!(verb, Verb::Store)).filter(|(_, array)| own.arrays.iter().any(|own| &**own == *array));
        let stored_at = stores.map(|(store, _)| store.depth).min().unwrap_or(own.depth);
        let (nest, declarations) = asked_by(own.item, place(session, block, own, stored_at, &mut spine))?;
        check_statements(session, nest, body)?;
        others.push(asked_by(own.item, arrange(session, nest, body))?);
        buffers.extend(declarations.into_iter().map(|declaration| (own.item, declaration)));
    }
    for (item, declaration) in buffers {
        asked_by(item, matrix_shrink::shrink(session, declaration))?;
    }
    others.iter().rev().chain([&spine]).try_for_each(|loops| apply_words(session, loops))
}

/// The last nest that the guide's loops can mean: one that reads a computed temporary, if there is any.
fn last_stage(session: &Session, block: NodeId, computed: &[&str], items: &[Item]) -> Result<Option<NodeId>> {
    let code = session.program().term(block)?;
    let reads_one =
        |nest: &&Term| computed.is_empty() || nest.free_vars().iter().any(|var| computed.contains(&var.name()));
    let Some((first, _)) = chain(items)?.first().copied() else { return Ok(None) };
    let nest = code.statements().iter().filter(|statement| statement.as_loop().is_some()).rfind(reads_one);
    let nest = asked_by(
        first,
        nest.map(Term::id).ok_or_else(|| Diagnostic::refused("no loop here reads the stages that are computed")),
    )?;
    check_statements(session, nest, items).map(|()| Some(nest))
}

/// Refuses a statement of the guide that assigns what the stage does not.
fn check_statements(session: &Session, nest: NodeId, items: &[Item]) -> Result<()> {
    let nest = session.program().term(nest)?;
    let blocks = [items].into_iter().chain(chain(items)?.into_iter().map(|(_, header)| &header.body[..]));
    for item in blocks.flatten() {
        let Some(pattern) = item.as_statement() else { continue };
        if !nest.descendants().any(|part| pattern.fit(part, &Names::default()).is_some()) {
            return asked_by(item, Err(Diagnostic::refused("the stage has no such statement").at(&nest, "the stage")));
        }
    }
    Ok(())
}

/// Fuses the stages of one `compute` and moves them into the spine. Returns their loops there, and their declarations.
fn place(
    session: &mut Session,
    block: NodeId,
    own: &Placed,
    stored_at: usize,
    spine: &mut [Bound],
) -> Result<(NodeId, Vec<NodeId>)> {
    if !(stored_at..=stored_at + 1).contains(&own.depth) {
        return Err(Diagnostic::refused("a stage is stored where it is computed, or just outside that loop"));
    }
    let program = session.program();
    let declarations = own
        .arrays
        .iter()
        .map(|array| Ok(stages::declaration(program, block, array)?.0.id()))
        .collect::<Result<Vec<_>>>()?;
    let mut nests =
        own.arrays.iter().map(|array| stages::nests(program, block, array)).collect::<Result<Vec<_>>>()?.concat();
    nests.sort_by_key(|nest| program.block_around(*nest).map(|(_, position)| position).ok());
    nests.dedup();
    let rank = program.term(declarations[0])?.declared()[0].ty().dimensions().len();
    let mut nest = nests[nests.len() - 1];
    for &earlier in nests.iter().rev().skip(1) {
        fuse_shifted(session, earlier, std::mem::replace(&mut nest, earlier), rank)?;
    }
    for outer in &spine[..stored_at] {
        bring_together(session, nest, outer.id, true)?;
        stencil_compute_at::compute_at(session, nest)?;
    }
    if own.depth == stored_at {
        let (term, region) = (session.program().term(nest)?, session.program().region(nest)?);
        let runs_once = region.known_range(&term).is_some_and(|range| range.fixed_iterations() == Some(1));
        if let [inner] = term.child(3).statements()
            && runs_once
            && inner.as_loop().is_some()
        {
            loop_unroll::unroll(session, std::mem::replace(&mut nest, inner.id()))?;
        }
        return Ok((nest, declarations));
    }
    let inner = session
        .program()
        .term(nest)?
        .child(3)
        .statements()
        .iter()
        .find(|inner| inner.as_loop().is_some())
        .map(Term::id);
    let rows = sliding_dimensions(session, nest, &declarations)?;
    fuse_shifted(session, nest, std::mem::replace(&mut spine[stored_at].id, nest), 1)?;
    for (declaration, dimension) in rows {
        matrix_storage_folding::fold(session, declaration, dimension, None)?;
    }
    Ok((inner.unwrap_or(nest), declarations))
}

/// For each buffer, the dimension along which the nest's outermost loop fills it.
fn sliding_dimensions(session: &Session, nest: NodeId, declarations: &[NodeId]) -> Result<Vec<(NodeId, usize)>> {
    let (region, index) = (session.program().region(nest)?, session.program().for_loop(nest)?.1.index);
    let mut dimensions = vec![];
    for &declaration in declarations {
        let array = session.program().term(declaration)?.declared()[0].clone();
        let mut stores = region
            .accesses()
            .iter()
            .filter(|access| access.mode.writes() && access.location.base.var() == Some(&array));
        let slides = |subscript: &optitrust_analysis::Poly| subscript.symbols().contains(&Symbol::index(&index, 1));
        dimensions.extend(
            stores
                .find_map(|store| buffers::subscripts(store)?.iter().position(slides))
                .map(|found| (declaration, found)),
        );
    }
    Ok(dimensions)
}
