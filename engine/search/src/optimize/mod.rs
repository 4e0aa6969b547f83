//! The search with no sketch: it writes guides for each nest's deepest statements, and keeps the first that is reached.

mod guides;
mod kernel;

use crate::{
    Alternative, Settings, explore,
    pipeline::{inline_calls, propose_pipeline},
    prepare::function_to_rewrite,
    sketch::{Form, Guide, Names, Sketch, all_items},
};
use guides::{Guides, VARIATIONS};
use kernel::Kernel;
use optitrust_ast::{Kind, LoopMode, NodeId, Result, SourceFile, Span, Term};
use optitrust_steps::{Call, Program, Session, Target, basic::variable_localize::localize_all};
use rayon::prelude::*;

/// Returns up to [`Settings::wanted`] alternatives, from the likeliest to be fastest. The last may be the input.
pub fn optimize(session: &Session, settings: &Settings) -> Result<Vec<Alternative>> {
    let function = function_to_rewrite(session.program(), settings.function, None)?;
    let name = session.program().term(function)?.as_function().map(|own| own.var.to_string()).unwrap_or_default();
    let file = SourceFile::new("sketch", name.as_str());
    let shape = Sketch { function: Some((name.as_str().into(), Span::new(&file, 0..name.len()))), guides: vec![] };
    let input = Alternative { session: session.clone(), function: name, shape, cycles: 0.0, is_unchanged: true };
    let within = Settings { within: Some(function.into()), ..settings.clone() };
    let pipeline = propose_pipeline(session, function, settings.cpu.cores > 1).and_then(|items| {
        let sketch = Sketch { guides: vec![Guide { at: None, items }], ..input.shape.clone() };
        let found = explore(&mut session.clone(), Call::new("explore"), &sketch, &within).ok()?;
        let found: Vec<Alternative> =
            found.into_iter().filter(|own| optitrust_steps::finish(own.session.program()).is_ok()).collect();
        (!found.is_empty()).then_some(found)
    });
    let mut found = pipeline.unwrap_or_else(|| {
        let variations = &VARIATIONS[..settings.wanted.clamp(1, VARIATIONS.len())];
        variations.par_iter().map(|&halves| improve(input.clone(), function, &|_| true, halves, settings)).collect()
    });
    found.push(input);
    for alternative in found.iter_mut().filter(|alternative| alternative.shape.guides.is_empty()) {
        alternative.shape.guides.push(Guide { at: None, items: vec![Form::Open.into()] });
    }
    let mut shapes = std::collections::BTreeSet::new();
    found.retain(|alternative| shapes.insert(alternative.shape.to_string()));
    found.truncate(settings.wanted.max(1));
    Ok(found)
}

/// `--fill`: also optimises the nests that `sketch` says nothing of.
pub fn fill(alternative: Alternative, sketch: &Sketch, settings: &Settings) -> Alternative {
    let Some(function) = alternative.session.program().function_named(&alternative.function).map(Term::id) else {
        return alternative;
    };
    let items = || sketch.guides.iter().flat_map(|guide| all_items(&guide.items));
    let is_open = |nest: &Term| match items().any(|item| item.as_statement().is_some()) {
        true => !nest
            .descendants()
            .any(|part| items().filter_map(|item| item.as_statement()?.fit(part, &Names::default())).next().is_some()),
        false => nest.is_verbatim(),
    };
    improve(alternative, function, &is_open, VARIATIONS[0], settings)
}

fn improve(
    mut best: Alternative,
    function: NodeId,
    is_open: &dyn Fn(&Term) -> bool,
    halves: usize,
    settings: &Settings,
) -> Alternative {
    let mut session = best.session.clone();
    let Ok(block) = session.program().term(function).map(|term| term.child(0).id()) else { return best };
    if inline_calls(&mut session, block, false).is_err() {
        return best;
    }
    let nests = session.program().term(block).map(|code| code.statements().to_vec()).unwrap_or_default();
    for statement in nests.iter().filter(|nest| is_open(nest)).flat_map(deepest_assignments) {
        if let Some((next, guide)) = improve_at(&session, statement, halves, settings) {
            session = next.session;
            best.shape.guides.push(guide);
            best = Alternative {
                session: session.clone(),
                cycles: best.cycles + next.cycles,
                is_unchanged: false,
                ..best
            };
        }
    }
    best
}

/// The assignments of a nest, from the deepest, that have at least two loops around them.
fn deepest_assignments(nest: &Term) -> Vec<NodeId> {
    fn collect(term: &Term, depth: usize, found: &mut Vec<(usize, NodeId)>) {
        match term.kind() {
            Kind::Set { .. } if depth >= 2 => found.push((depth, term.id())),
            Kind::For(header) => collect(&header.body, depth + 1, found),
            Kind::Repeat(repeat) => collect(&repeat.body, depth, found),
            Kind::Seq(_) | Kind::If(..) => term.children().into_iter().for_each(|child| collect(child, depth, found)),
            _ => {}
        }
    }
    let mut found = vec![];
    collect(nest, 0, &mut found);
    found.sort_by_key(|(depth, _)| std::cmp::Reverse(*depth));
    found.into_iter().map(|(_, id)| id).collect()
}

/// Tries the loops around the statement as the outermost to change, from the outside in.
fn improve_at(
    session: &Session,
    statement: NodeId,
    halves: usize,
    settings: &Settings,
) -> Option<(Alternative, Guide)> {
    let around = session.program().loops_around(statement).ok()?;
    let is_shaped =
        |term: &Term| term.as_loop().is_some_and(|header| header.by > 1 || header.mode != LoopMode::default());
    if around.iter().any(is_shaped) {
        return None;
    }
    around[..around.len().saturating_sub(1)].iter().enumerate().find_map(|(level, outer)| {
        if outer.descendants().any(is_shaped) {
            return None;
        }
        let mut local = session.clone();
        localize_all(&mut local, outer.id()).ok()?;
        let kernel = Kernel::of(local.program(), statement, outer.id())?;
        let texts = Guides { kernel: &kernel, cpu: settings.cpu, halves, is_outermost: level == 0 }.all();
        let settings = Settings { within: Some(outer.id().into()), wanted: 1, ..settings.clone() };
        let found = texts.par_iter().by_uniform_blocks(rayon::current_num_threads()).find_map_first(|text| {
            let sketch = Sketch::parse(&SourceFile::new("sketch", text.as_str())).ok()?;
            let found =
                explore(&mut session.clone(), Call::new("explore"), &sketch, &settings).ok()?.into_iter().next()?;
            (!found.is_unchanged && optitrust_steps::finish(found.session.program()).is_ok()).then_some(found)
        })?;
        let items = found.shape.guides.last()?.items.clone();
        Some((found, Guide { at: Some(target_text(session.program(), outer.id())), items }))
    })
}

fn target_text(program: &Program, id: NodeId) -> Span {
    let text = Target::shortest_for(program, id).to_string();
    Span::new(&SourceFile::new("sketch", text.as_str()), 0..text.len())
}
