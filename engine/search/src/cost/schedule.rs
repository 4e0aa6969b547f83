//! A schedule as the cost model reads it.

use super::Workload;
use crate::{
    plan::{Plan, all_parts, unfolded},
    realise::Layout,
    sketch::{Form, Words},
};
use optitrust_rules::loops::{Axis, Oracle, WHOLE};

#[derive(Clone, Debug)]
pub enum Part {
    Loop(Nest),
    Statement(usize),
    /// Code with loops of its own in the branches of a statement.
    Branch(Vec<Part>),
    /// These streams have a packed copy for the rest of the list.
    Stage(Vec<usize>),
}

#[derive(Clone, Debug)]
pub struct Nest {
    pub source: usize,
    pub axis: Axis,
    /// It takes `stride` of the source's iterations at a time, and covers `span` of them.
    pub stride: u64,
    pub span: u64,
    pub words: Words,
    /// Its iterations could run at once. This matters only where no long loop is inside.
    pub is_independent: bool,
    /// The copies of unrolled code in it whose bounds move with it.
    pub ramps: f64,
    pub body: Vec<Part>,
}

impl Nest {
    pub(super) fn has_unrolled(&self) -> bool {
        self.body.iter().any(|part| matches!(part, Part::Loop(inner) if inner.words.unroll || inner.has_unrolled()))
    }

    pub(super) fn has_tile(&self) -> bool {
        self.body.iter().any(|part| matches!(part, Part::Loop(inner) if inner.span != WHOLE || inner.has_tile()))
    }
}

impl Workload<'_> {
    /// The plans, with the words that the source's loops have already.
    pub fn parts(&self, layout: Layout, oracle: &dyn Oracle) -> Vec<Part> {
        self.parts_of(&unfolded(layout.plans, layout.model, layout.space), layout, oracle)
    }

    fn parts_of(&self, plans: &[Plan], layout: Layout, oracle: &dyn Oracle) -> Vec<Part> {
        let Layout { model, space, items, .. } = layout;
        let part = |plan: &Plan| match plan {
            Plan::Loop(planned) => {
                let source = planned.first_source(space);
                let (term, is_first) = (&model.loops[source], planned.block.span(planned.axis) == u64::MAX);
                let words = Words {
                    parallel: planned.words.parallel || is_first && term.starts_threads(),
                    simd: planned.words.simd || planned.stride == 1 && term.has_lanes(),
                    unroll: planned.words.unroll || planned.stride == 1 && model.header(source).mode.unroll,
                    ..planned.words
                };
                let body = self.parts_of(&planned.body, layout, oracle);
                let is_independent =
                    !words.simd && self.is_straight(&body) && space.is_parallel(&planned.block, planned.axis, oracle);
                let (axis, stride, span) = (planned.axis, planned.stride, planned.block.span(planned.axis));
                let statement = planned.block.statements()[0];
                let ramps = |part: &Part| {
                    let Part::Loop(inner) = part else { return None };
                    let depth = space.depth(statement, inner.axis).filter(|_| inner.words.unroll)?;
                    let moves =
                        oracle.slants(statement, depth).iter().any(|it| Some(it.outer) == space.depth(statement, axis));
                    self.fixed_trips(inner).filter(|_| moves)
                };
                let ramps = body.iter().filter_map(ramps).sum();
                Some(Part::Loop(Nest { source, axis, stride, span, words, is_independent, ramps, body }))
            }
            Plan::Statement { statement, branches, .. } => {
                let has_loops = all_parts(std::slice::from_ref(plan)).any(|part| matches!(part, Plan::Loop(_)));
                let inside = || branches.iter().flat_map(|branch| self.parts_of(branch, layout, oracle)).collect();
                Some(if has_loops { Part::Branch(inside()) } else { Part::Statement(*statement) })
            }
            Plan::Stage { item } => {
                let Form::Stage { var: name, along, .. } = &items[*item].form else { return None };
                let is_covered = |stream: &usize| {
                    let reference = self.streams.all[*stream].first;
                    reference.vars.iter().any(|var| model.names.means(name, var))
                        && along.iter().all(|index| reference.location.moves_with(index))
                };
                Some(Part::Stage((0..self.streams.all.len()).filter(is_covered).collect()))
            }
            Plan::Open(_) => None,
        };
        plans.iter().filter_map(part).collect()
    }
}
