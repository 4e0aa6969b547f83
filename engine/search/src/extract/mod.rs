//! Sketch-guided extraction: dynamic programming over pairs of an e-class and a goal.
//!
//! The e-graph grows only where a goal asks, and a rule's guard runs only once the parts below it have matched.

mod goal;

use crate::{
    model::Model,
    plan::{Plan, PlannedLoop},
    sketch::{By, Fit, For, Form, Item, Pattern, Words},
};
use egg::Id;
use goal::{Goal, GoalId, Goals, OPEN};
use optitrust_rules::loops::{Axis, Block, Change, LoopGraph, Oracle, Rule, Space, WHOLE};
use optitrust_steps::Growth;
use std::{collections::HashMap, ops::Add};

/// The search gives up when its classes hold this many statements in all.
pub const MAX_WORK: usize = 3_000_000;
pub const MAX_NODES: usize = 200_000;

/// How far a match is from what the user most likely means. The fields count in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    /// Patterns that fit loosely, and branches that the sketch enters without saying so.
    pub liberties: usize,
    /// Fissions and fusions, where the sketch names no statement: it then means the loops with their present bodies.
    pub regrouping: usize,
    /// Rules that their guards refuse. Such a match is outside the e-graph: it is kept so that the steps can say why.
    pub doubts: usize,
    pub changes: usize,
    /// Minus the depths of the statements in sketched loops, so that a tie goes to the heavier nest.
    pub slack: i64,
}

impl Add for Distance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            liberties: self.liberties + other.liberties,
            regrouping: self.regrouping + other.regrouping,
            doubts: self.doubts + other.doubts,
            changes: self.changes + other.changes,
            slack: self.slack + other.slack,
        }
    }
}

impl Distance {
    pub fn is_clean(self) -> bool {
        self.liberties == 0 && self.doubts == 0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Match {
    pub plans: Vec<Plan>,
    pub distance: Distance,
}

/// An item with statements that the steps would not give it.
pub type Ban = (usize, Vec<usize>);

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub model: &'a Model,
    pub space: &'a Space,
    pub oracle: &'a dyn Oracle,
    /// The place of each statement in the order along which blocks are cut.
    pub ranks: &'a [usize],
    pub is_gone: &'a (dyn Fn(&Pattern) -> bool + Sync),
    pub bans: &'a [Ban],
    /// Saturates the graph first, which only serves to compare.
    pub unguided: bool,
}

pub struct Extraction {
    pub best: Option<Match>,
    pub growth: Growth,
    pub hit_limit: bool,
}

/// The match for a guide without holes that is nearest to the source.
pub fn extract(problem: Problem, guide: &[Item]) -> Extraction {
    let goals = Goals::new(guide, problem.model, problem.is_gone);
    let names_statements = goals.items.iter().any(|item| matches!(item.form, Form::Statement(_) | Form::If { .. }));
    let graph = LoopGraph::new(problem.space, problem.oracle);
    let mut search = Search { problem, goals: &goals, graph, best: HashMap::new(), names_statements, work: 0 };
    let root = search.region(&problem.model.top);
    if problem.unguided {
        search.graph.saturate(&search.sizes(), &[], MAX_NODES);
    }
    let best = search.solve(root, goals.root);
    let growth = Growth { nodes: search.graph.nodes(), classes: search.graph.classes() };
    Extraction { best, growth, hit_limit: search.is_exhausted() }
}

struct Search<'a> {
    problem: Problem<'a>,
    goals: &'a Goals<'a>,
    graph: LoopGraph<'a>,
    best: HashMap<(Id, GoalId), Option<Match>>,
    names_statements: bool,
    work: usize,
}

fn keep_nearer(best: &mut Option<Match>, candidate: Option<Match>) {
    if candidate.as_ref().is_some_and(|candidate| is_nearer(candidate.distance, best)) {
        *best = candidate;
    }
}

fn is_nearer(distance: Distance, best: &Option<Match>) -> bool {
    best.as_ref().is_none_or(|best| distance < best.distance)
}

impl Search<'_> {
    fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK || self.graph.nodes() > MAX_NODES
    }

    /// `None` stands for no statement.
    fn region(&mut self, statements: &[usize]) -> Option<Id> {
        (!statements.is_empty()).then(|| self.graph.class(self.problem.space.whole(statements)))
    }

    /// The strides that the guide could ask for.
    fn sizes(&self) -> Vec<(Axis, u64)> {
        let levels = self.problem.space.statements.iter().flatten();
        let headers = self.goals.items.iter().filter_map(|item| item.as_for());
        let pairs = headers.flat_map(|header| levels.clone().map(move |level| (header, level)));
        let named = pairs.filter(|(header, level)| {
            header.index.as_ref().is_none_or(|index| self.problem.model.answers_to(level.source, index))
        });
        let sizes = named.map(|(header, level)| (level.axis, size(header))).filter(|&(_, size)| size > 1);
        std::collections::BTreeSet::from_iter(sizes).into_iter().collect()
    }

    fn weigh(&self, change: Change) -> Distance {
        let regrouping =
            8 * change.cut_whole + 4 * change.cut_in_tile + 12 * change.fused + 16 * usize::from(change.commutes);
        let changes = regrouping + change.crossed;
        Distance { regrouping: if self.names_statements { 0 } else { regrouping }, changes, ..Distance::default() }
    }

    fn could_match(&self, goal: GoalId, statements: &[usize]) -> bool {
        let entry = &self.goals.entries[goal];
        statements.len() >= entry.least
            && statements.iter().all(|&statement| entry.admits[statement])
            && statements.iter().filter(|&&statement| !self.problem.model.statements[statement].is_silent).count()
                <= entry.most
    }

    fn solve(&mut self, class: Option<Id>, goal: GoalId) -> Option<Match> {
        let Some(class) = class else { return self.solve_empty(goal) };
        if let Some(known) = self.best.get(&(class, goal)) {
            return known.clone();
        }
        let block = self.graph.block(class).clone();
        let found =
            if self.could_match(goal, block.statements()) { self.solve_anew(class, &block, goal) } else { None };
        self.best.insert((class, goal), found.clone());
        found
    }

    fn solve_empty(&self, goal: GoalId) -> Option<Match> {
        match &self.goals.entries[goal].goal {
            Goal::Nothing | Goal::Open | Goal::Silent => Some(Match::default()),
            &Goal::Stage { item } => Some(Match { plans: vec![Plan::Stage { item }], ..Match::default() }),
            &Goal::Then(first, second) => Some(joined(self.solve_empty(first)?, self.solve_empty(second)?)),
            Goal::Either(choices) => choices.iter().find_map(|&choice| self.solve_empty(choice)),
            Goal::Loop { .. } | Goal::Statement { .. } | Goal::Branches { .. } | Goal::Inside { .. } => None,
        }
    }

    fn solve_anew(&mut self, class: Id, block: &Block, goal: GoalId) -> Option<Match> {
        let Problem { model, .. } = self.problem;
        let alone = if let ([statement], []) = (block.statements(), block.spans()) { Some(*statement) } else { None };
        let mut best = None;
        match &self.goals.entries[goal].goal {
            Goal::Nothing | Goal::Stage { .. } => {}
            Goal::Open | Goal::Silent => {
                return Some(Match { plans: vec![Plan::Open(block.clone())], ..Match::default() });
            }
            &Goal::Then(first, second) => return self.sequence(class, block, first, second),
            Goal::Either(choices) => {
                choices.iter().for_each(|&choice| keep_nearer(&mut best, self.solve(Some(class), choice)))
            }
            &Goal::Loop { item, header, body } => {
                let is_substantial = self.goals.entries[body].least > 0
                    || block.statements().iter().any(|&statement| !model.statements[statement].is_silent);
                let is_banned = self.problem.bans.iter().any(|ban| ban.0 == item && ban.1 == block.statements());
                let mut left_along = block.statements().iter().flat_map(|&own| &model.statements[own].left_along);
                let has_leftover =
                    header.words.split && left_along.any(|index| header.index.as_ref().is_none_or(|own| own == index));
                if is_substantial && !is_banned && !has_leftover {
                    self.lead(class, block, Some((item, header)), body, &mut best);
                }
            }
            &Goal::Statement { item, pattern } => {
                let statement = alone?;
                let liberties =
                    usize::from(pattern.fit(&model.statements[statement].term, &model.names)? == Fit::Loose);
                let mut found = self.branches(Some(item), statement, |_| OPEN)?;
                found.distance.liberties += liberties;
                return Some(found);
            }
            Goal::Branches { item, branches } => {
                return self.branches(Some(*item), alone?, |position| branches[position]);
            }
            &Goal::Inside { goal, enters_loops } => match alone {
                Some(statement) => {
                    for entered in 0..model.statements[statement].branches.len() {
                        let mut found =
                            self.branches(None, statement, |position| if position == entered { goal } else { OPEN });
                        found.iter_mut().for_each(|found| found.distance.liberties += usize::from(!enters_loops));
                        keep_nearer(&mut best, found);
                    }
                }
                None if enters_loops => self.lead(class, block, None, goal, &mut best),
                None => {}
            },
        }
        best
    }

    fn branches(&mut self, item: Option<usize>, statement: usize, goal_of: impl Fn(usize) -> GoalId) -> Option<Match> {
        let (mut branches, mut distance) = (vec![], Distance::default());
        for (position, statements) in self.problem.model.statements[statement].branches.iter().enumerate() {
            let class = self.region(statements);
            let found = self.solve(class, goal_of(position))?;
            distance = distance + found.distance;
            branches.push(found.plans);
        }
        Some(Match { plans: vec![Plan::Statement { item, statement, branches }], distance })
    }

    /// Tries the cuts of the block from the least disturbing, until none can be nearer than the best.
    fn sequence(&mut self, class: Id, block: &Block, first: GoalId, second: GoalId) -> Option<Match> {
        let Problem { space, ranks, .. } = self.problem;
        let mut statements = block.statements().to_vec();
        statements.sort_by_key(|&statement| ranks[statement]);
        let mut cuts = vec![];
        for (head, tail) in (0..=statements.len()).map(|cut| statements.split_at(cut)) {
            if head.last().is_some_and(|&last| !self.goals.entries[first].admits[last]) {
                break;
            }
            let can_start = tail.first().is_none_or(|&next| self.goals.entries[second].starts[next]);
            if can_start && self.could_match(second, tail) && self.could_match(first, head) {
                self.work += statements.len();
                let change = Rule::Sequence { first: head.to_vec() }.change(space, block).unwrap_or_default();
                // A variable that is parted from its uses needs a copy for each iteration of the loops that are cut.
                let is_parted = head.last().is_some_and(|&last| self.problem.model.statements[last].is_silent);
                let change = Change { cut_whole: change.cut_whole << u8::from(is_parted), ..change };
                let is_one_statement =
                    matches!(self.goals.entries[first].goal, Goal::Loop { .. } | Goal::Inside { .. });
                let fused = if is_one_statement { space.nests(&space.part(block, head)).len() - 1 } else { 0 };
                cuts.push((self.weigh(Change { fused, ..change }), self.weigh(change), head, tail));
            }
        }
        cuts.sort_by_key(|cut| cut.0);
        let mut best = None;
        for (floor, own, head, tail) in cuts {
            if !is_nearer(Distance { slack: i64::MIN, ..floor }, &best) || self.is_exhausted() {
                break;
            }
            let mut part = |statements: &[usize], goal| {
                let class = (!statements.is_empty()).then(|| self.graph.class(space.part(block, statements)));
                self.solve(class, goal)
            };
            let Some(mut found) = part(head, first).and_then(|found| Some(joined(found, part(tail, second)?))) else {
                continue;
            };
            found.distance = found.distance + own;
            if is_nearer(found.distance, &best) {
                let is_cut = !head.is_empty() && !tail.is_empty();
                found.distance.doubts +=
                    usize::from(is_cut && self.apply(class, &Rule::Sequence { first: head.to_vec() }).is_none());
                keep_nearer(&mut best, Some(found));
            }
        }
        best
    }

    /// Tries each axis for the loop that the item asks for; without an item, for a plain loop.
    fn lead(
        &mut self,
        class: Id,
        block: &Block,
        wanted: Option<(usize, &For)>,
        body: GoalId,
        best: &mut Option<Match>,
    ) {
        let Problem { model, space, oracle, .. } = self.problem;
        let header = wanted.map(|(_, header)| header);
        let words = header.map_or(Words::default(), |header| header.words);
        for axis in space.common_axes(block) {
            let Some(stride) = self.stride(block, axis, header) else { continue };
            let rule = Rule::Lead { axis, stride };
            let Some(change) = rule.change(space, block) else { continue };
            let inner = self.graph.class(block.with_span(axis, stride));
            let Some(found) = self.solve(Some(inner), body) else { continue };
            let depths: usize =
                block.statements().iter().map(|&statement| model.statements[statement].loops.len()).sum();
            let slack = if wanted.is_some() { -(depths as i64) } else { 0 };
            let mut distance = found.distance + Distance { slack, ..self.weigh(change) };
            if is_nearer(distance, best) {
                distance.doubts += usize::from(self.apply(class, &rule).is_none());
                distance.doubts +=
                    usize::from((words.parallel || words.simd) && !space.is_parallel(block, axis, oracle));
                let item = wanted.map(|(item, _)| item);
                let planned = PlannedLoop { item, block: block.clone(), axis, stride, words, body: found.plans.into() };
                keep_nearer(best, Some(Match { plans: vec![Plan::Loop(planned)], distance }));
            }
        }
    }

    /// The stride at which a loop along `axis` is the one wanted, if there is one.
    fn stride(&self, block: &Block, axis: Axis, wanted: Option<&For>) -> Option<u64> {
        let Problem { model, space, .. } = self.problem;
        let sources = || {
            block.statements().iter().filter_map(|&statement| {
                Some((statement, model.statements[statement].loops[space.depth(statement, axis)?]))
            })
        };
        let waits_for_tile = sources().any(|(statement, source)| {
            let tile = model.tile_loop_of(statement, source);
            tile.is_some() && space.remaining(block, statement).any(|level| Some(level.source) == tile)
        });
        let Some(wanted) = wanted else { return (!waits_for_tile).then_some(1) };
        let is_named = match &wanted.index {
            Some(index) => sources().any(|(_, source)| model.answers_to(source, index)),
            None => true,
        };
        let (statement, source) = sources().next()?;
        let (unit, size) = (model.header(source).by, size(wanted));
        let tile = model.tile_loop_of(statement, source).filter(|_| block.span(axis) == WHOLE);
        let divides_tile = tile.is_none_or(|tile| model.header(tile).by.is_multiple_of(size));
        (is_named && !waits_for_tile && divides_tile && size.is_multiple_of(unit)).then_some(size / unit)
    }

    fn apply(&mut self, class: Id, rule: &Rule) -> Option<optitrust_rules::loops::Node> {
        self.work += self.graph.block(class).statements().len().pow(2) / 8;
        self.graph.apply(class, rule)
    }
}

fn size(header: &For) -> u64 {
    if let By::Size(size) = header.by { size } else { 1 }
}

fn joined(mut first: Match, second: Match) -> Match {
    first.plans.extend(second.plans);
    Match { distance: first.distance + second.distance, ..first }
}
