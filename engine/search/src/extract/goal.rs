//! A guide as a graph of binary goals, each with what is needed to rule a block out quickly.

use crate::{
    model::{Model, is_mention},
    sketch::{Fit, For, Form, Item, Pattern, all_items},
};
use std::{collections::BTreeMap, ops::Range};

/// Up to this many items of an open block may be spread over nested statements in every possible way.
const FULLY_NESTED_ITEMS: usize = 6;

pub type GoalId = usize;

#[derive(Clone)]
pub enum Goal<'a> {
    Nothing,
    /// Any statements, or none.
    Open,
    /// Only statements that need no mention.
    Silent,
    Then(GoalId, GoalId),
    Either(Vec<GoalId>),
    Loop {
        item: usize,
        header: &'a For,
        body: GoalId,
    },
    Statement {
        item: usize,
        pattern: &'a Pattern,
    },
    Branches {
        item: usize,
        branches: Vec<GoalId>,
    },
    Stage {
        item: usize,
    },
    /// One statement whose body meets the goal. Only `contains` enters loops.
    Inside {
        goal: GoalId,
        enters_loops: bool,
    },
}

pub struct Entry<'a> {
    pub goal: Goal<'a>,
    /// For each statement, whether it could be part of a match.
    pub admits: Vec<bool>,
    /// The same, for its first statement.
    pub starts: Vec<bool>,
    /// A match has at least this many statements, and at most this many that are not silent.
    pub least: usize,
    pub most: usize,
}

pub struct Goals<'a> {
    pub entries: Vec<Entry<'a>>,
    pub root: GoalId,
    pub items: Vec<&'a Item>,
    numbers: BTreeMap<*const Item, usize>,
    model: &'a Model,
    /// Patterns of statements that a `store` removed.
    is_gone: &'a dyn Fn(&Pattern) -> bool,
}

const NOTHING: GoalId = 0;
pub const OPEN: GoalId = 1;
const SILENT: GoalId = 2;

impl<'a> Goals<'a> {
    pub fn new(guide: &'a [Item], model: &'a Model, is_gone: &'a dyn Fn(&Pattern) -> bool) -> Self {
        let items: Vec<_> = all_items(guide).collect();
        let numbers = items.iter().enumerate().map(|(number, &item)| (item as *const Item, number)).collect();
        let mut goals = Self { entries: vec![], root: NOTHING, items, numbers, model, is_gone };
        for goal in [Goal::Nothing, Goal::Open, Goal::Silent] {
            goals.add(goal);
        }
        let units = goals.units(guide);
        goals.root = goals.within(&units, 0..units.len(), false, &mut BTreeMap::new());
        goals
    }

    fn add(&mut self, goal: Goal<'a>) -> GoalId {
        let statements = &self.model.statements;
        let each = |admits: &dyn Fn(usize) -> bool| (0..statements.len()).map(admits).collect();
        let (admits, least, most) = match &goal {
            Goal::Nothing | Goal::Stage { .. } => (each(&|_| false), 0, 0),
            Goal::Open => (each(&|_| true), 0, usize::MAX),
            Goal::Silent => (each(&|number| statements[number].is_silent), 0, 0),
            Goal::Inside { enters_loops: true, .. } => (each(&|_| true), 1, usize::MAX),
            Goal::Inside { .. } => (each(&|number| !statements[number].branches.is_empty()), 1, 1),
            Goal::Statement { pattern, .. } => {
                let fits: Vec<_> =
                    statements.iter().map(|statement| pattern.fit(&statement.term, &self.model.names)).collect();
                let uses = self.items.iter().filter(|item| item.as_statement() == Some(pattern)).count();
                let has_enough = fits.iter().filter(|&&fit| fit == Some(Fit::Exact)).count() >= uses;
                (each(&|number| fits[number] >= Some(if has_enough { Fit::Exact } else { Fit::Loose })), 1, 1)
            }
            Goal::Branches { item, .. } => {
                (each(&|number| is_mention(self.items[*item], &statements[number].term, &self.model.names)), 1, 1)
            }
            Goal::Loop { body, .. } => {
                let body = &self.entries[*body];
                (
                    each(&|number| body.admits[number] && !statements[number].loops.is_empty()),
                    body.least.max(1),
                    body.most,
                )
            }
            Goal::Then(first, second) => {
                let (a, b) = (&self.entries[*first], &self.entries[*second]);
                (each(&|number| a.admits[number] || b.admits[number]), a.least + b.least, a.most.saturating_add(b.most))
            }
            Goal::Either(choices) => {
                let choices = || choices.iter().map(|&choice| &self.entries[choice]);
                let (least, most) = (choices().map(|entry| entry.least).min(), choices().map(|entry| entry.most).max());
                (each(&|number| choices().any(|entry| entry.admits[number])), least.unwrap_or(0), most.unwrap_or(0))
            }
        };
        let starts = match &goal {
            Goal::Then(first, second) => {
                let (a, b) = (&self.entries[*first], &self.entries[*second]);
                each(&|number| a.starts[number] || (a.least == 0 && b.starts[number]))
            }
            Goal::Either(choices) => each(&|number| choices.iter().any(|&choice| self.entries[choice].starts[number])),
            _ => Vec::clone(&admits),
        };
        self.entries.push(Entry { goal, admits, starts, least, most });
        self.entries.len() - 1
    }

    fn then(&mut self, first: GoalId, second: GoalId) -> GoalId {
        let starts_open = second == OPEN || matches!(self.entries[second].goal, Goal::Then(OPEN, _));
        match (first, second) {
            (NOTHING, only) | (only, NOTHING) => only,
            (OPEN | SILENT, _) if starts_open => second,
            (OPEN, SILENT) => OPEN,
            _ => self.add(Goal::Then(first, second)),
        }
    }

    /// The items as goals, each with the stages just before it, so that nothing comes between them.
    fn units(&mut self, items: &'a [Item]) -> Vec<GoalId> {
        let units = items.split_inclusive(|item| !matches!(item.form, Form::Stage { .. } | Form::Store { .. }));
        let goals = units.map(|unit| {
            unit.iter().rev().fold(NOTHING, |rest, item| {
                let goal = self.item(item);
                self.then(goal, rest)
            })
        });
        goals.filter(|&goal| goal != NOTHING).collect()
    }

    fn block(&mut self, items: &'a [Item]) -> GoalId {
        self.units(items).into_iter().rev().fold(SILENT, |rest, unit| {
            let from_unit = self.then(unit, rest);
            self.then(SILENT, from_unit)
        })
    }

    fn item(&mut self, wanted: &'a Item) -> GoalId {
        let item = self.numbers[&(wanted as *const Item)];
        let goal = match &wanted.form {
            Form::Open => return OPEN,
            Form::Store { .. } | Form::Stages(..) | Form::Rewriting(_) => return NOTHING,
            Form::Stage { .. } => Goal::Stage { item },
            Form::For(header) => Goal::Loop { item, header, body: self.block(&header.body) },
            Form::Statement(pattern) if (self.is_gone)(pattern) => {
                Goal::Either(vec![self.add(Goal::Statement { item, pattern }), NOTHING])
            }
            Form::Statement(pattern) => Goal::Statement { item, pattern },
            Form::If { .. } | Form::While { .. } => {
                Goal::Branches { item, branches: wanted.blocks().into_iter().map(|block| self.block(block)).collect() }
            }
            // The choices are made before the search; one that is still to be made stands for anything.
            Form::Either(_) => return OPEN,
            Form::Contains(items) => {
                let units = self.units(items);
                let goal = self.within(&units, 0..units.len(), true, &mut BTreeMap::new());
                let inside = self.add(Goal::Inside { goal, enters_loops: true });
                let [itself] = units[..] else { return inside };
                Goal::Either(vec![inside, itself])
            }
        };
        self.add(goal)
    }

    /// The units in order, with anything round them, each here or inside a statement.
    fn within(
        &mut self,
        units: &[GoalId],
        range: Range<usize>,
        enters_loops: bool,
        made: &mut BTreeMap<(usize, usize), GoalId>,
    ) -> GoalId {
        let Range { start, end } = range;
        if start == end {
            return OPEN;
        }
        if let Some(&goal) = made.get(&(start, end)) {
            return goal;
        }
        // The goal is part of itself, one statement further in; until it is built, `...` stands for it.
        let goal = self.add(Goal::Open);
        made.insert((start, end), goal);
        let rest = self.within(units, start + 1..end, enters_loops, made);
        let mut choices = vec![self.then(units[start], rest)];
        for middle in (start + 1..=end)
            .filter(|&middle| end - start <= FULLY_NESTED_ITEMS || middle == start + 1 || middle == end)
        {
            let nested = self.within(units, start..middle, enters_loops, made);
            let (inside, rest) = (
                self.add(Goal::Inside { goal: nested, enters_loops }),
                self.within(units, middle..end, enters_loops, made),
            );
            choices.push(self.then(inside, rest));
        }
        self.entries[goal].goal = Goal::Then(OPEN, self.add(Goal::Either(choices)));
        goal
    }
}
