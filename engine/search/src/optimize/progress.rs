//! A function on its way through `optimize`: the steps so far, and the guides that lead to them.

use super::growth::{has_flags, outgrows_a_tile};
use crate::{
    Cpu, Settings,
    explore::explore_after,
    sketch::{Guide, Item, Sketch},
};
use optitrust_ast::{Kind, LoopMode, NodeId, SourceFile, Span, Term};
use optitrust_kernel::Program;
use optitrust_lower::{finish, goes_lane_by_lane};
use optitrust_steps::{Call, SearchReport, Session, Target};

/// On more cores, a parallel loop is worth more than what one pass over the data saves.
pub const FEW_CORES: usize = 2;

#[derive(Clone)]
pub struct Progress<'a> {
    pub session: Session,
    pub guides: Vec<Guide>,
    pub settings: &'a Settings<'a>,
    /// The user has given some of the sizes.
    pub knows_sizes: bool,
    /// How many of the cheapest schedules of each body are passed over, for the tuner's sake.
    pub passed: usize,
    /// Whether a guide must get through the last pass to count as accepted.
    pub finishes_each: bool,
}

impl<'a> Progress<'a> {
    /// Every schedule gains alike from threads, and a model that divides by the cores would hide the rest.
    pub fn on_one_core(&self) -> Settings<'a> {
        Settings { cpu: Cpu { cores: 1, ..self.settings.cpu }, ..self.settings.clone() }
    }

    /// Has the steps carry out a guide at a place. `search` is what has led to it, for the trace.
    pub fn follow(&mut self, place: NodeId, items: &[Item], search: &SearchReport) -> bool {
        let sketch = Sketch { guides: vec![Guide { at: None, items: items.to_vec() }], ..Sketch::default() };
        let settings = Settings { within: Some(place.into()), wanted: 1, ..self.settings.clone() };
        let found = explore_after(&mut self.session.clone(), Call::new("explore"), &sketch, &settings, search.clone());
        let Some(mut found) = found.ok().and_then(|found| found.into_iter().next()) else { return false };
        let (before, after) = (self.session.program(), found.session.program());
        let is_unchanged = found.is_unchanged || after.root().is(before.root());
        if is_unchanged
            || outgrows_a_tile(before, after)
            || has_flags(after)
            || self.finishes_each && finish(after).is_err()
        {
            return false;
        }
        let had_lanes = |term: &Term| before.term(term.id()).is_ok_and(|old| old.has_lanes());
        let function = before.function_around(place).and_then(|function| after.term(function.id()));
        let is_slow = |term: &Term| {
            term.as_loop().is_some_and(|own| own.mode.simd) && !had_lanes(term) && goes_lane_by_lane(after, term)
        };
        if function.is_ok_and(|function| function.descendants().any(is_slow)) {
            return false;
        }
        let target = Target::shortest_for(&without_copying(before), place).to_string();
        let at = Span::new(&SourceFile::new("sketch", target.as_str()), 0..target.len());
        self.guides.extend(found.shape.guides.pop().map(|guide| Guide { at: Some(at), ..guide }));
        self.session = found.session;
        true
    }
}

/// Whether steps have tiled or marked the loop.
pub fn is_shaped(term: &Term) -> bool {
    term.as_loop().is_some_and(|header| header.by > 1 || header.mode != LoopMode::default())
}

/// The program as a later guide of a sketch sees it, which is before the stages of the earlier ones.
fn without_copying(program: &Program) -> Program {
    fn pruned(term: &Term) -> Term {
        let is_copying = |term: &Term| {
            term.as_loop().is_some()
                && term
                    .descendants()
                    .filter(|part| matches!(part.kind(), Kind::Set { .. }))
                    .all(|set| set.span().is_none())
                && term.span().is_none()
        };
        let term = term.map_children(pruned);
        match term.kind() {
            Kind::Seq(statements) if statements.iter().any(is_copying) => {
                term.with_statements(statements.iter().filter(|own| !is_copying(own)).cloned().collect())
            }
            _ => term,
        }
    }
    program.in_isolation(pruned(program.root()), Default::default())
}
