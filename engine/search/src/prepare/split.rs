//! `split`: cuts a loop's range, so that a part of it has no dependence or no moving bound in its way.

use super::{Preparation, Prepared};
use crate::{
    explain::unreachable,
    model::{Mention, is_mention},
    sketch::{By, Item, all_items},
};
use optitrust_analysis::{Affine, Pair, Symbol};
use optitrust_ast::{Diagnostic, Name, NodeId, Result, Term};
use optitrust_kernel::bounds;
use optitrust_rules::loops::{Direction, Oracle, Question};
use optitrust_steps::{
    Session,
    reordering::{
        loop_split_range::{Cut, split_range},
        loop_tile::tile,
    },
};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Split {
    statement: NodeId,
    /// The loop's position among those round the statement, from the innermost.
    cut: usize,
    index: Name,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Where a bound is tightest in a tile of the loop at `outer`, which is tiled first if there is a size.
    EdgeOfTile { outer: usize, size: Option<u64>, ends_loop: bool, at_highest: bool },
    /// On both sides of the iteration that has the value of this index.
    Round(String),
}

impl Split {
    /// Returns the terms that run what is left over, each with the name of the loop.
    pub(super) fn apply(&self, session: &mut Session) -> Result<Vec<(NodeId, Name)>> {
        let around = |session: &Session, position: usize| -> Result<Term> {
            let loops = session.program().loops_around(self.statement)?;
            Ok(loops[loops.len() - 1 - position].clone())
        };
        let next = |session: &Session, id: NodeId| -> Result<Term> {
            let (block, position) = session.program().block_around(id)?;
            block
                .statements()
                .get(position + 1)
                .cloned()
                .ok_or_else(|| Diagnostic::refused("no iteration is left over"))
        };
        let leftover = match self.place {
            Place::Round(ref index) => {
                let (id, header) = around(session, self.cut).and_then(|term| session.program().for_loop(term.id()))?;
                let beyond = if header.step.constant_value() < Some(0) { "-" } else { "+" };
                split_range(session, id.id(), &Cut::At(index.clone()))?;
                let rest = next(session, id.id())?.id();
                split_range(session, rest, &Cut::At(format!("{index} {beyond} 1L")))?;
                session.program().term(rest)?
            }
            Place::EdgeOfTile { outer, size, ends_loop, at_highest } => {
                let points = around(session, outer)?;
                if let Some(size) = size {
                    tile(session, points.id(), size.into(), None, false)?;
                }
                let (points, term) = (session.program().term(points.id())?, around(session, self.cut)?);
                let edge = edge_of_tile(session, &points, &term, ends_loop, at_highest);
                let edge = edge.ok_or_else(|| Diagnostic::refused("the edge of the tile is not known"))?;
                split_range(session, term.id(), &Cut::At(optitrust_c::show(&edge)))?;
                if ends_loop { next(session, term.id())? } else { session.program().term(term.id())? }
            }
        };
        Ok(leftover.descendants().map(|term| (term.id(), self.index.clone())).collect())
    }
}

/// The bound of the loop `term` for the lowest or highest index of the tile that `points` runs.
fn edge_of_tile(session: &Session, points: &Term, term: &Term, ends_loop: bool, at_highest: bool) -> Option<Term> {
    let tiles = crate::model::tile_around(session.program(), points)?;
    let (tiles, points, header) = (tiles.as_loop()?, points.as_loop()?, term.as_loop()?);
    let (span, step) = (tiles.step.constant_value()?, points.step.constant_value()?);
    let edge = bounds::plus(Term::read(&tiles.index), if at_highest == (step > 0) { span - step } else { 0 });
    let bound = if ends_loop { &header.stop } else { &header.start };
    Some(bound.duplicate().substitute(&points.index, &edge))
}

impl Prepared {
    /// This program with the guide's `split` loops cut.
    pub fn with_splits(self: &Arc<Self>, guide: &[Item]) -> Result<Arc<Self>> {
        let mut marked = all_items(guide).filter(|item| item.as_for().is_some_and(|header| header.words.split));
        marked.try_fold(self.clone(), |prepared, item| {
            let mentions = prepared.model.mentions(guide);
            let split = mentions.iter().find_map(|mention| prepared.split_for(item, mention)).ok_or_else(|| {
                Diagnostic::refused("the loop does not end at the index of an enclosing loop with a fixed `by`")
                    .help("`split` needs a statement inside it, as in `for i by 8 { ... split for j by 512 { ... x -= _; ... } ... }`")
                    .help("or the loop must have one iteration, at an enclosing index, that carries all its dependences")
            });
            split.and_then(|split| prepared.after(Preparation::Split(split))).map_err(|error| unreachable(error, item))
        })
    }

    fn split_for(&self, item: &Item, mention: &Mention) -> Option<Split> {
        let (model, named) = (&self.model, self.model.statements[mention.statement].term.id());
        // A statement under a test goes where the test does.
        let number = model.statements.iter().position(|own| {
            own.term.path_to(named).is_some()
                && own.loops.iter().any(|&source| is_mention(item, &model.loops[source], &model.names))
        })?;
        let loops = &model.statements[number].loops;
        let depth_of =
            |item: &Item| loops.iter().rposition(|&source| is_mention(item, &model.loops[source], &model.names));
        let outside = &mention.loops[..mention.loops.iter().position(|own| std::ptr::eq(*own, item))?];
        let depth = depth_of(item)?;
        let size_of = |outer: usize| {
            outside.iter().rev().find_map(|item| match item.as_for()?.by {
                By::Size(size @ 2..) if depth_of(item) == Some(outer) => Some(size),
                _ => None,
            })
        };
        let mut slants = self.dependences.slants(number, depth);
        slants.sort_by_key(|slant| (slant.ends_loop, slant.outer));
        let edge = slants.into_iter().rev().find_map(|slant| {
            let size = if slant.is_in_tile { None } else { Some(size_of(slant.outer)?) };
            let (own, outer) = (self.dependences.level(number, depth)?, self.dependences.level(number, slant.outer)?);
            let range = own.range.as_ref().ok()?;
            let is_own = |bound: &&Affine| (bound.coefficient(&range.index) * range.step < 0) == slant.ends_loop;
            let at_highest = range.bounds.iter().filter(is_own).any(|bound| bound.coefficient(&outer.index) < 0);
            let outer = loops.len() - 1 - slant.outer;
            Some(Place::EdgeOfTile { outer, size, ends_loop: slant.ends_loop, at_highest })
        });
        let place = edge.or_else(|| self.lone_carrier(number, depth).map(Place::Round))?;
        let index = item.as_for()?.index.clone().unwrap_or_else(|| model.index_name(loops[depth]).into());
        Some(Split { statement: model.statements[number].term.id(), cut: loops.len() - 1 - depth, index, place })
    }

    /// The enclosing index at whose value the statement's loop at `depth` has the one iteration that others depend on.
    pub fn lone_carrier(&self, statement: usize, depth: usize) -> Option<String> {
        let (model, dependences) = (&self.model, &self.dependences);
        let (source, index) = (model.statements[statement].loops[depth], &dependences.level(statement, depth)?.index);
        let inside = (0..model.statements.len()).filter(|&own| model.statements[own].loops.get(depth) == Some(&source));
        let questions = inside.clone().flat_map(|earlier| {
            inside.clone().map(move |later| Question {
                earlier,
                later,
                together: (0..depth).map(|outer| (outer, outer)).collect(),
                direction: Direction::Across(depth, depth),
                rectangles: vec![],
            })
        });
        let carried = Vec::from_iter(
            questions.filter(|own| dependences.may_conflict(own.earlier, own.later) && dependences.conflicts(own)),
        );
        let accesses = dependences.region(statement)?.accesses_in(&model.loops[source]);
        let mut outer = Symbol::sources(accesses.iter().flat_map(|access| access.location.symbols()));
        outer.retain(|symbol| symbol.is_index() && symbol.depth() < index.depth() && !carried.is_empty());
        let carries_all = |outer: &Symbol| {
            let elsewhere = |pair: &Pair| {
                let (first, outer) = (Affine::symbol(index.clone()), Affine::symbol(outer.clone()));
                let second = pair.in_second(&first);
                !first.equals(&outer) & !second.equals(&outer) & !first.equals(&second)
            };
            !carried.iter().any(|question| dependences.conflict_when(question, &elsewhere))
        };
        outer.into_iter().find(carries_all).map(|symbol| symbol.to_string())
    }
}
