//! Answers the guards' questions from the statements' resource usage.
//!
//! The answers only steer the search. They may be a little too kind or too strict: the steps prove what is done.

use super::Model;
use optitrust_analysis::{Access, Affine, Base, Condition, Level, Pair, Proof, Region};
use optitrust_ast::{Loop, NodeId, Term};
use optitrust_kernel::Program;
use optitrust_rules::loops::{Direction, Oracle, Question, Rectangle, Slant};
use optitrust_steps::{Session, basic::scalars::variable_localize::localize_all};
use std::{
    collections::HashMap,
    sync::{Arc, OnceLock, RwLock},
};

pub struct Dependences {
    program: Program,
    block: NodeId,
    model: Arc<Model>,
    regions: HashMap<NodeId, OnceLock<Option<Region>>>,
    answers: RwLock<HashMap<Question, bool>>,
    /// By earlier and later statement. Most pairs share no memory, and jobs read this without a lock.
    suspects: Vec<OnceLock<Vec<OnceLock<bool>>>>,
}

impl Dependences {
    pub fn new(program: &Program, block: NodeId, model: &Arc<Model>) -> Self {
        // The loop steps start by giving each iteration its own temporaries, so these tie no iterations together.
        let mut session = Session::new(program.clone());
        for &statement in &model.relevant {
            _ = localize_all(&mut session, statement);
        }
        let program = session.program();
        let regions = model.statements.iter().map(|statement| (statement.region, OnceLock::new())).collect();
        let suspects = model.statements.iter().map(|_| OnceLock::new()).collect();
        Self { program: program.clone(), block, model: model.clone(), regions, answers: RwLock::default(), suspects }
    }

    /// The analysis of the statement's block, from the first to the last statement that the guide could mean.
    pub fn region(&self, statement: usize) -> Option<&Region> {
        let statement = &self.model.statements[statement];
        let analyse = || {
            let block = self.program.term(statement.region).ok()?;
            let terms = block.statements();
            let is_relevant = |term: &Term| statement.region != self.block || self.model.relevant.contains(&term.id());
            let (first, last) = (terms.iter().position(is_relevant)?, terms.iter().rposition(is_relevant)?);
            self.program.region_from(terms[first].id(), last - first + 1).ok()
        };
        self.regions[&statement.region].get_or_init(analyse).as_ref().filter(|region| region.contains(&statement.term))
    }

    /// The statement's loop at `depth`.
    pub fn level(&self, statement: usize, depth: usize) -> Option<&Arc<Level>> {
        self.region(statement)?.level(&self.model.loops[self.model.statements[statement].loops[depth]])
    }

    /// Whether two statements may conflict in instances that the source runs in this order and that satisfy `when`.
    pub fn conflict_when(&self, question: &Question, when: &dyn Fn(&Pair) -> Condition) -> bool {
        let (earlier, later) = (&self.model.statements[question.earlier], &self.model.statements[question.later]);
        let common = earlier.loops.iter().zip(&later.loops).take_while(|(a, b)| a == b).count();
        let fixed = (0..common).take_while(|&depth| question.together.contains(&(depth, depth))).count();
        let is_written_first = question.earlier < question.later;
        if fixed == common && !is_written_first {
            return false;
        }
        let Some(region) = self.region(question.earlier).filter(|region| region.contains(&later.term)) else {
            return true;
        };
        if question.direction == Direction::Any
            && is_written_first
            && (may_leave(region, &earlier.term) || may_leave(region, &later.term))
        {
            return true;
        }
        let conflicts = |first: &Access, second: &Access| {
            let condition = |pair: &Pair| {
                let at_once = Condition::all((fixed..common).map(|depth| pair.distance(depth).equals(0)));
                let in_order = pair.is_later_in(fixed..common) | (at_once & Condition::truth(is_written_first));
                let together = question.together.iter().map(|&(a, b)| distance(pair, a, b).equals(0));
                let rectangles = question.rectangles.iter().map(|rectangle| is_in_rectangle(pair, rectangle));
                in_order & Condition::all(together.chain(rectangles)) & when(pair)
            };
            let mut proof = Proof::detached();
            let is_shared_out = matches!(question.direction, Direction::Across(..));
            region.forbid([first], [second], fixed, &condition, &mut proof).is_err()
                || (is_shared_out && proof.reordered().iter().any(|access| access.term.as_var().is_none()))
        };
        meeting(region, &earlier.term, &later.term).any(|(first, second)| conflicts(first, second))
    }
}

/// The accesses of two statements that may reach one cell, and write it. Different pointers are the guard's business.
fn meeting<'a>(region: &'a Region, earlier: &Term, later: &Term) -> impl Iterator<Item = (&'a Access, &'a Access)> {
    let is_known = |access: &Access| {
        access.location.base.depth() == 0 && access.location.base.var().is_some()
            || matches!(access.location.base, Base::Object { .. })
    };
    let seconds = region.accesses_in(later);
    let pairs =
        region.accesses_in(earlier).iter().flat_map(move |first| seconds.iter().map(move |second| (first, second)));
    pairs.filter(move |(first, second)| {
        (first.mode.writes() || second.mode.writes())
            && !(first.location.base == second.location.base
                && is_known(first)
                && first.location.interleaves_with(&second.location))
            && (first.location.base.var() == second.location.base.var() || !is_known(first) || !is_known(second))
    })
}

/// The loop over the tiles, if this one runs over a tile.
pub fn tile_around(program: &Program, term: &Term) -> Option<Term> {
    let (own, around) = (term.as_loop()?, program.loops_around(term.id()).ok()?);
    let covers = |header: &Loop| header.by > own.by && header.axes == own.axes && own.start.mentions(&header.index);
    around.into_iter().rfind(|outer| outer.as_loop().is_some_and(covers))
}

fn is_in_rectangle(pair: &Pair, &Rectangle { is_of_later, depth, tile }: &Rectangle) -> Condition {
    let (own, tiled) = if is_of_later { (pair.second, tile.1) } else { (pair.first, tile.0) };
    let Ok(range) = &own.loops[depth].range else { return Condition::TRUE };
    let first = Affine::symbol(pair.first.loops[tile.0].index.clone());
    let ahead = Affine::symbol(pair.second_symbol(&pair.second.loops[tile.1].index)) - &first;
    Condition::all(range.bounds.iter().map(|bound| {
        let moved = ahead.clone() * bound.coefficient(&own.loops[tiled].index);
        if is_of_later { pair.in_second(bound) - &moved } else { moved + bound }.at_least(0)
    }))
}

fn may_leave(region: &Region, term: &Term) -> bool {
    region.exits_of(term).next().is_some()
}

/// How much later the second instance is in its loop at depth `second` than the first is in its own at depth `first`.
pub fn distance(pair: &Pair, first: usize, second: usize) -> Affine {
    pair.in_second(&pair.second.loops[second].time) - &pair.first.loops[first].time
}

impl Oracle for Dependences {
    fn conflicts(&self, question: &Question) -> bool {
        let when = |pair: &Pair| match question.direction {
            Direction::Any => Condition::TRUE,
            Direction::Backward(first, second) => distance(pair, first, second).below(0),
            Direction::Across(first, second) => !distance(pair, first, second).equals(0),
        };
        if let Some(known) = self.answers.read().ok().and_then(|answers| answers.get(question).copied()) {
            return known;
        }
        let answer = self.conflict_when(question, &when);
        if let Ok(mut answers) = self.answers.write() {
            answers.insert(question.clone(), answer);
        }
        answer
    }

    fn may_conflict(&self, earlier: usize, later: usize) -> bool {
        let row = self.suspects[earlier].get_or_init(|| vec![OnceLock::new(); self.suspects.len()]);
        *row[later].get_or_init(|| {
            let terms = [earlier, later].map(|statement| &self.model.statements[statement].term);
            self.region(earlier).filter(|region| region.contains(terms[1])).is_none_or(|region| {
                terms.iter().any(|term| may_leave(region, term)) || meeting(region, terms[0], terms[1]).next().is_some()
            })
        })
    }

    fn slants(&self, statement: usize, depth: usize) -> Vec<Slant> {
        let range = |depth: usize| self.level(statement, depth)?.range.as_ref().ok();
        let (model, Some(own)) = (&self.model, range(depth)) else { return vec![] };
        let slants = (0..depth).filter_map(|outer| Some((outer, range(outer)?))).flat_map(|(outer, around)| {
            let source = model.statements[statement].loops[outer];
            let bounds = own.bounds.iter().filter(|bound| bound.mentions(&around.index));
            bounds.map(move |bound| Slant {
                outer,
                ends_loop: bound.coefficient(&own.index) * own.step < 0,
                is_in_tile: tile_around(&self.program, &model.loops[source]).is_some(),
            })
        });
        slants.collect()
    }

    fn is_regular(&self, statement: usize, depth: usize) -> bool {
        let term = &self.model.loops[self.model.statements[statement].loops[depth]];
        self.region(statement).is_some_and(|region| region.known_range(term).is_some())
    }
}
