//! A guide for a pipeline that has none: strips in parallel, rows in circular buffers, and cheap stages inlined.

use super::stages;
use crate::sketch::{By, For, Form, Item, Verb, Words};
use optitrust_ast::{Kind, Name, NodeId, Term, Var};
use optitrust_legality::buffers::Temporary;
use optitrust_steps::{Session, basic::data::matrix_recover_dims::recover_dims, combined::stencil::window_size};

/// A stage that is read through a window is inlined only if it has at most this many operations.
const CHEAP: usize = 1;

/// The items of a guide for the function, if its block is a pipeline of nests that pass temporary arrays on.
/// The steps may still refuse it.
pub fn propose_pipeline(session: &Session, function: NodeId, is_parallel: bool) -> Option<Vec<Item>> {
    let mut session = session.clone();
    let block = session.program().term(function).ok()?.child(0).id();
    stages::inline_calls(&mut session, block, true).ok()?;
    let code = session.program().term(block).ok()?;
    let is_array = |statement: &&Term| matches!(statement.kind(), Kind::Let(var, _) if var.ty().element().is_some());
    let declarations = code.statements().iter().filter(is_array).map(Term::id);
    let declarations: Vec<NodeId> =
        declarations.filter(|id| session.attempt(|session| recover_dims(session, *id)).is_ok()).collect();
    let (program, code) = (session.program(), session.program().term(block).ok()?);
    let buffers: Vec<Temporary> =
        declarations.into_iter().filter_map(|id| Temporary::scratch(program, id).ok()).collect();
    let nests: Vec<&Term> = code.statements().iter().filter(|statement| statement.as_loop().is_some()).collect();
    let last = *nests.iter().rfind(|nest| buffers.iter().any(|buffer| nest.mentions(&buffer.var)))?;
    let (mut inlined, mut groups, mut boxes) = (vec![], Vec::<(Vec<Name>, &Term)>::new(), vec![]);
    for &nest in nests.iter().take_while(|nest| !nest.is(last)) {
        let own: Vec<&Temporary> = buffers.iter().filter(|buffer| stages::writes(nest, &buffer.var)).collect();
        let names: Vec<Name> = own.iter().map(|buffer| buffer.var.name().into()).collect();
        let can_inline = |name: &Name| stages::inline(&mut session.clone(), block, name).is_ok();
        // What has been inlined into it would be copied again, and a chain of stages would double at each.
        let is_cheap =
            work(nest) <= CHEAP && inputs(nest, &buffers).iter().all(|var| !inlined.contains(&var.name().into()));
        match (&own[..], groups.last_mut()) {
            ([], _) => {}
            ([only], _) if (is_read_once(only) || is_cheap) && can_inline(&names[0]) => {
                boxes.extend(stages::box_sum(nest).map(|_| names[0].clone()));
                inlined.extend(names);
            }
            (_, Some((earlier, sibling)))
                if inputs(sibling, &buffers) == inputs(nest, &buffers) && !inputs(nest, &buffers).is_empty() =>
            {
                earlier.extend(names);
            }
            _ => groups.push((names, nest)),
        }
    }
    let written = last.free_vars().into_iter().find(|var| var.ty().element().is_some() && stages::writes(last, var));
    boxes.extend(stages::box_sum(last).and(written).map(|var| var.source_name().clone()));
    let columns = |name: &Name| Name::from(program.fresh_name(&format!("{name}_columns"), block));
    boxes.retain(|name| stages::separate(&mut session.clone(), block, name, &columns(name)).is_ok());

    let item = |verb, arrays: Vec<Name>| Item::from(Form::Stages(verb, arrays));
    let rest = |nest: &Term, skipped: usize| {
        let mut own = nest
            .descendants()
            .filter(|part| window_size(program, part).is_none())
            .filter_map(Term::as_loop)
            .skip(skipped);
        let first = own.next().map(|header| header.index.source_name().clone());
        let innermost = own.last().map(|header| header.index.source_name().clone()).or(first);
        let simd = Words { simd: true, ..Words::default() };
        Vec::from_iter(innermost.map(|index| loop_over(index, By::Size(1), simd, vec![Form::Open.into()])))
    };
    let is_flat = rest(last, 1).is_empty();
    let mut row: Vec<Item> = groups
        .iter()
        .map(|(arrays, nest)| item(Verb::Compute(rest(nest, usize::from(!is_flat))), arrays.clone()))
        .collect();
    let mut top = Vec::from_iter((!inlined.is_empty()).then(|| item(Verb::Inline, inlined.clone())));
    if !boxes.is_empty() {
        top.extend(boxes.iter().map(|name| item(Verb::Separate(columns(name)), vec![name.clone()])));
        row.push(item(Verb::Compute(rest(last, 1)), boxes.iter().map(columns).collect()));
    }
    if top.is_empty() && row.is_empty() {
        return None;
    }
    row.extend(rest(last, usize::from(!is_flat)));
    let index = last.as_loop()?.index.source_name().clone();
    let stored: Vec<Name> = groups.into_iter().flat_map(|(arrays, _)| arrays).collect();
    let (by, strip) = match is_flat {
        true => (By::Size(1024), row),
        false => {
            let store = (!stored.is_empty()).then(|| item(Verb::Store, stored));
            (
                By::Any,
                store
                    .into_iter()
                    .chain([loop_over(index.clone(), By::Size(1), Words { prefetch: true, ..Words::NONE }, row)])
                    .collect(),
            )
        }
    };
    top.push(loop_over(index, by, Words { parallel: is_parallel, ..Words::default() }, strip));
    Some(top)
}

fn loop_over(index: Name, by: By, words: Words, body: Vec<Item>) -> Item {
    Form::For(For { index: Some(index), by, words, body }).into()
}

/// The temporaries that the nest only reads.
fn inputs<'a>(nest: &Term, buffers: &'a [Temporary]) -> Vec<&'a Var> {
    buffers.iter().map(|buffer| &buffer.var).filter(|var| nest.mentions(var) && !stages::writes(nest, var)).collect()
}

/// Whether one place reads the buffer, once for each cell of its nest.
fn is_read_once(buffer: &Temporary) -> bool {
    let reads: Vec<_> = buffer.accesses().filter(|access| !access.mode.writes()).collect();
    reads.iter().all(|read| read.loops.len() <= buffer.rank() && read.location == reads[0].location)
}

/// The operations on data for one cell; a loop over a window counts as many.
fn work(term: &Term) -> usize {
    let inside = || term.children().into_iter().map(work).sum::<usize>();
    match term.kind() {
        Kind::Index(..) => 0,
        Kind::For(header) => work(&header.body),
        Kind::Binary(..) => 1 + inside(),
        Kind::Call(..) | Kind::Set { op: Some(_), .. } => 8 + inside(),
        _ => inside(),
    }
}
