//! The language and its analysis in egg, grown either on demand or to saturation.

use super::{Axis, Block, Change, Level, Oracle, Rule, Space, rules::others};
use egg::{
    Analysis, Applier, DidMerge, EGraph, Id, Language, PatternAst, Rewrite, Runner, SearchMatches, Searcher,
    SimpleScheduler, StopReason, Subst, Symbol,
};
use std::{mem, time::Duration};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// The block in the source's order. Every class has this node.
    Source(Block),
    Seq([Id; 2]),
    /// Adds to `axis` the multiples of `stride` below `span`.
    Loop {
        axis: Axis,
        stride: u64,
        span: u64,
        body: Id,
    },
    /// Runs the [rectangle](Rule::Rectangle) as `body` says, and the rest of the block in the source's order.
    Rectangle {
        whole: Block,
        axis: Axis,
        tile: Axis,
        body: Id,
    },
}

impl Language for Node {
    type Discriminant = mem::Discriminant<Self>;

    fn discriminant(&self) -> Self::Discriminant {
        mem::discriminant(self)
    }

    fn matches(&self, other: &Self) -> bool {
        let childless = |node: &Self| node.clone().map_children(|_| Id::default());
        childless(self) == childless(other)
    }

    fn children(&self) -> &[Id] {
        match self {
            Self::Source(_) => &[],
            Self::Seq(parts) => parts,
            Self::Loop { body, .. } | Self::Rectangle { body, .. } => std::slice::from_ref(body),
        }
    }

    fn children_mut(&mut self) -> &mut [Id] {
        match self {
            Self::Source(_) => &mut [],
            Self::Seq(parts) => parts,
            Self::Loop { body, .. } | Self::Rectangle { body, .. } => std::slice::from_mut(body),
        }
    }
}

/// Gives each class the instances that its terms run.
#[derive(Clone, Copy)]
struct Instances<'a> {
    space: &'a Space,
    oracle: &'a dyn Oracle,
}

impl Analysis<Node> for Instances<'_> {
    type Data = Block;

    fn make(graph: &mut EGraph<Node, Self>, node: &Node, _: Id) -> Block {
        match *node {
            Node::Source(ref block) | Node::Rectangle { whole: ref block, .. } => block.clone(),
            Node::Seq([first, second]) => graph[first].data.joined(&graph[second].data),
            Node::Loop { axis, span, body, .. } => graph[body].data.with_span(axis, span),
        }
    }

    fn merge(&mut self, kept: &mut Block, merged: Block) -> DidMerge {
        debug_assert_eq!(*kept, merged, "a rule must neither add nor drop an instance");
        DidMerge(false, false)
    }
}

/// Adds the rule's right side to the class. Also tells whether it was new.
fn rewrite(graph: &mut EGraph<Node, Instances>, class: Id, rule: &Rule) -> (Node, bool) {
    let (space, block) = (graph.analysis.space, graph[class].data.clone());
    let mut source = |block| graph.add(Node::Source(block));
    let node = match *rule {
        Rule::Lead { axis, stride } => {
            Node::Loop { axis, stride, span: block.span(axis), body: source(block.with_span(axis, stride)) }
        }
        Rule::Sequence { ref first } => {
            Node::Seq([first, &others(&block, first)].map(|part| source(space.part(&block, part))))
        }
        Rule::Rectangle { axis, tile } => {
            let body = source(space.along(&block, axis).with_rectangle(axis, tile));
            Node::Rectangle { whole: block, axis, tile, body }
        }
    };
    let added = graph.add(node.clone());
    (node, graph.union(class, added))
}

pub struct LoopGraph<'a>(EGraph<Node, Instances<'a>>);

impl<'a> LoopGraph<'a> {
    pub fn new(space: &'a Space, oracle: &'a dyn Oracle) -> Self {
        Self(EGraph::new(Instances { space, oracle }))
    }

    pub fn class(&mut self, block: Block) -> Id {
        self.0.add(Node::Source(block))
    }

    pub fn block(&self, class: Id) -> &Block {
        &self.0[class].data
    }

    /// The ways to run the class.
    pub fn terms(&self, class: Id) -> &[Node] {
        &self.0[class].nodes
    }

    pub fn nodes(&self) -> usize {
        self.0.total_size()
    }

    pub fn classes(&self) -> usize {
        self.0.number_of_classes()
    }

    /// Applies one rule to one class, if its guard allows, and returns the node that it adds.
    pub fn apply(&mut self, class: Id, rule: &Rule) -> Option<Node> {
        let (Instances { space, oracle }, block) = (self.0.analysis, self.block(class));
        rule.is_legal(rule.change(space, block)?, space, block, oracle).then(|| rewrite(&mut self.0, class, rule).0)
    }

    /// Applies every rule, splitting by the given sizes. False if it stopped at the limit.
    ///
    /// With a `focus`, which is a run of statements, only the classes that hold all of it grow.
    pub fn saturate(&mut self, sizes: &[(Axis, u64)], focus: &[usize], max_nodes: usize) -> bool {
        let family = |name: &str, includes| {
            let family = Family { includes, sizes: sizes.to_vec(), focus: focus.to_vec() };
            Rewrite::new(name, family.clone(), family).expect("no rule has variables")
        };
        let rules = [
            family("split", |change| change.splits),
            family("interchange", |change| change.crossed > 0),
            family("fusion", |change| change.fused > 0),
            family("fission", |change| change.cut_whole + change.cut_in_tile > 0),
            family("rectangle", |change| change.sets_apart),
            family("unfold", |change| change == Change::default()),
        ];
        let instances = self.0.analysis;
        let runner = Runner::<_, _>::new(instances)
            .with_egraph(mem::replace(&mut self.0, EGraph::new(instances)))
            .with_scheduler(SimpleScheduler)
            .with_node_limit(max_nodes)
            .with_iter_limit(usize::MAX)
            .with_time_limit(Duration::MAX)
            .run(&rules);
        self.0 = runner.egraph;
        matches!(runner.stop_reason, Some(StopReason::Saturated))
    }
}

/// The rules that make one kind of change, as a rewrite for egg's runner.
#[derive(Clone)]
struct Family {
    includes: fn(Change) -> bool,
    sizes: Vec<(Axis, u64)>,
    focus: Vec<usize>,
}

impl Searcher<Node, Instances<'_>> for Family {
    /// A class has all that it can get once it has more than its source: every family visits it in one iteration.
    fn search_eclass_with_limit(
        &self,
        graph: &EGraph<Node, Instances>,
        eclass: Id,
        _: usize,
    ) -> Option<SearchMatches<'_, Node>> {
        (graph[eclass].len() == 1).then(|| SearchMatches { eclass, substs: vec![Subst::default()], ast: None })
    }

    fn vars(&self) -> Vec<egg::Var> {
        vec![]
    }
}

impl Applier<Node, Instances<'_>> for Family {
    fn apply_one(
        &self,
        graph: &mut EGraph<Node, Instances>,
        class: Id,
        _: &Subst,
        _: Option<&PatternAst<Node>>,
        _: Symbol,
    ) -> Vec<Id> {
        let (Instances { space, oracle }, block) = (graph.analysis, graph[class].data.clone());
        let is_allowed = |rule: &Rule| {
            let change = rule.change(space, &block);
            change.is_some_and(|change| (self.includes)(change) && rule.is_legal(change, space, &block, oracle))
        };
        let rules = self.candidates(graph.analysis, &block).into_iter();
        rules.filter(is_allowed).filter(|rule| rewrite(graph, class, rule).1).map(|_| class).collect()
    }
}

impl Family {
    /// Round a focus, other statements are cut off as soon as they can be: what is legal with them is so without.
    fn candidates(&self, Instances { space, oracle }: Instances, block: &Block) -> Vec<Rule> {
        let statements = block.statements();
        let strides = self.sizes.iter().copied().chain(block.spans().iter().map(|&(axis, _)| (axis, 1)));
        let leads = strides.map(|(axis, stride)| Rule::Lead { axis, stride });
        let cut = |position: usize| Rule::Sequence { first: statements[..position].to_vec() };
        let Some(&focus) = self.focus.first() else { return leads.chain((1..statements.len()).map(cut)).collect() };
        let Ok(start) = statements.binary_search(&focus) else { return vec![] };
        let is_legal =
            |rule: &Rule| rule.change(space, block).is_some_and(|it| rule.is_legal(it, space, block, oracle));
        let nearest_first = (1..=start).rev().chain(start + self.focus.len()..statements.len());
        if let Some(cut) = nearest_first.map(cut).find(is_legal) {
            return vec![cut];
        }
        let rectangles = space.remaining(block, focus).filter_map(|Level { axis, .. }| {
            let tile = space.statements[focus][space.slant_in_tile(block, focus, axis, oracle)?.1.outer].axis;
            Some(Rule::Rectangle { axis, tile })
        });
        leads.chain(rectangles).collect()
    }
}
