//! Reads the saturated e-graph: which orders of loops lead from a nest down to one of its bodies.

use egg::Id;
use optitrust_rules::loops::{Axis, LoopGraph, Node, Oracle, Space};
use optitrust_steps::Growth;
use std::{collections::HashMap, rc::Rc};

/// The guards hold for every size of tile, so the graph has this one, and extraction chooses the real ones.
pub const TILE: u64 = 2;
const MOST_NODES: usize = 20_000;

/// A loop along an axis, by 1 or by [`TILE`].
pub type Turn = (Axis, u64);

/// The arguments of [`Routes::through`].
type Request = (Vec<Turn>, Vec<Turn>, Vec<Axis>);

/// A loop of the graph.
#[derive(Clone)]
pub struct Stop {
    pub turn: Turn,
    class: Id,
    /// The rectangles that are set apart just outside it, each as its axis and the tiled one.
    pub rectangles: Vec<(Axis, Axis)>,
}

pub struct Routes<'a> {
    graph: LoopGraph<'a>,
    root: Id,
    space: &'a Space,
    oracle: &'a dyn Oracle,
    /// The first statement of the body.
    focus: usize,
    found: HashMap<Request, Option<Rc<[Stop]>>>,
    is_parallel: HashMap<(Id, Axis), bool>,
}

impl<'a> Routes<'a> {
    pub fn new(space: &'a Space, oracle: &'a dyn Oracle, nest: &[usize], body: &[usize], tiled: &[Axis]) -> Self {
        let mut graph = LoopGraph::new(space, oracle);
        let whole = space.whole(nest);
        graph.class(whole.clone());
        graph.saturate(&Vec::from_iter(tiled.iter().map(|&axis| (axis, TILE))), body, MOST_NODES);
        let root = graph.class(whole);
        Self { graph, root, space, oracle, focus: body[0], found: HashMap::new(), is_parallel: HashMap::new() }
    }

    pub fn growth(&self) -> Growth {
        Growth { nodes: self.graph.nodes(), classes: self.graph.classes() }
    }

    /// A route that has the loops `outer` in any order, as near to this one as it can, and then `inner`. Those along the
    /// axes `cut` run over a rectangle.
    pub fn through(&mut self, outer: &[Turn], inner: &[Turn], cut: &[Axis]) -> Option<Rc<[Stop]>> {
        let key = (outer.to_vec(), inner.to_vec(), cut.to_vec());
        if let Some(known) = self.found.get(&key) {
            return known.clone();
        }
        let route =
            self.descend(self.root, outer, inner, cut, &mut vec![]).map(|stops| stops.into_iter().rev().collect());
        self.found.insert(key, route.clone());
        route
    }

    /// From the innermost loop. `dead_ends` are the classes from which there is no route.
    fn descend(
        &self,
        class: Id,
        outer: &[Turn],
        inner: &[Turn],
        cut: &[Axis],
        dead_ends: &mut Vec<Id>,
    ) -> Option<Vec<Stop>> {
        let next = if outer.is_empty() { &inner[..inner.len().min(1)] } else { outer };
        if next.is_empty() {
            return Some(vec![]);
        }
        if dead_ends.contains(&class) {
            return None;
        }
        let terms = self.graph.terms(class);
        let rectangles = self.graph.block(class).rectangles();
        let is_ready = |axis: Axis| !cut.contains(&axis) || rectangles.iter().any(|own| own.0 == axis);
        for (position, &turn) in next.iter().enumerate().filter(|(_, turn)| is_ready(turn.0)) {
            let Some(body) = terms.iter().find_map(|node| match *node {
                Node::Loop { axis, stride, body, .. } if (axis, stride) == turn => Some(body),
                _ => None,
            }) else {
                continue;
            };
            let rest = match outer {
                [] => self.descend(body, outer, &inner[1..], cut, dead_ends),
                _ => self.descend(body, &[&outer[..position], &outer[position + 1..]].concat(), inner, cut, dead_ends),
            };
            if let Some(mut stops) = rest {
                stops.push(Stop { turn, class, rectangles: vec![] });
                return Some(stops);
            }
        }
        let found = terms.iter().find_map(|node| match *node {
            Node::Seq(parts) => {
                let own = parts.into_iter().find(|&part| self.graph.block(part).statements().contains(&self.focus))?;
                self.descend(own, outer, inner, cut, dead_ends)
            }
            Node::Rectangle { axis, tile, body, .. } => {
                let mut stops = self.descend(body, outer, inner, cut, dead_ends)?;
                stops.last_mut()?.rectangles.push((axis, tile));
                Some(stops)
            }
            Node::Source(_) | Node::Loop { .. } => None,
        });
        dead_ends.extend(found.is_none().then_some(class));
        found
    }

    /// Whether the loop's iterations can run at once.
    pub fn is_parallel(&mut self, stop: &Stop) -> bool {
        let (block, axis) = (self.graph.block(stop.class), stop.turn.0);
        *self.is_parallel.entry((stop.class, axis)).or_insert_with(|| self.space.is_parallel(block, axis, self.oracle))
    }
}
