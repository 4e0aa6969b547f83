//! A program extracted from the e-graph: the loops and statements that the steps are to arrive at.

use crate::{
    model::Model,
    sketch::{By, For, Form, Item, Pattern, Words},
};
use optitrust_ast::{Kind, Term};
use optitrust_rules::loops::{Axis, Block, Space};
use std::sync::Arc;

/// An `item` is a position in [`crate::sketch::all_items`] of the guide that asked for the part.
#[derive(Clone, Debug)]
pub enum Plan {
    Loop(PlannedLoop),
    Statement {
        item: Option<usize>,
        statement: usize,
        branches: Vec<Vec<Plan>>,
    },
    /// Stays in the source's order.
    Open(Block),
    /// Covers the rest of its list.
    Stage {
        item: usize,
    },
}

#[derive(Clone, Debug)]
pub struct PlannedLoop {
    pub item: Option<usize>,
    /// What the whole loop runs.
    pub block: Block,
    pub axis: Axis,
    pub stride: u64,
    pub words: Words,
    pub body: Arc<[Plan]>,
}

impl Plan {
    /// In the source's order, without those in branches.
    pub fn statements(&self) -> &[usize] {
        match self {
            Self::Loop(PlannedLoop { block, .. }) | Self::Open(block) => block.statements(),
            Self::Statement { statement, .. } => std::slice::from_ref(statement),
            Self::Stage { .. } => &[],
        }
    }

    pub fn item(&self) -> Option<usize> {
        match self {
            Self::Loop(PlannedLoop { item, .. }) | Self::Statement { item, .. } => *item,
            Self::Stage { item } => Some(*item),
            Self::Open(_) => None,
        }
    }

    pub fn blocks(&self) -> Vec<&[Plan]> {
        match self {
            Self::Loop(planned) => vec![&planned.body],
            Self::Statement { branches, .. } => branches.iter().map(Vec::as_slice).collect(),
            Self::Open(_) | Self::Stage { .. } => vec![],
        }
    }
}

impl PlannedLoop {
    /// The statement's loop in the source that this one comes from.
    pub fn source(&self, space: &Space, statement: usize) -> usize {
        let level = space.statements[statement].iter().find(|level| level.axis == self.axis);
        level.expect("each statement of a loop has its axis").source
    }

    pub fn first_source(&self, space: &Space) -> usize {
        self.source(space, self.block.statements()[0])
    }
}

/// The plans and all that they hold, each before its parts.
pub fn all_parts(plans: &[Plan]) -> impl Iterator<Item = &Plan> {
    let mut pending: Vec<&Plan> = plans.iter().rev().collect();
    std::iter::from_fn(move || {
        let plan = pending.pop()?;
        pending.extend(plan.blocks().into_iter().flatten().rev());
        Some(plan)
    })
}

/// The plans with their open parts spelled out, also in branches.
pub fn unfolded(plans: &[Plan], model: &Model, space: &Space) -> Vec<Plan> {
    let unfold = |plans: &[Plan]| unfolded(plans, model, space);
    let nest = |block: &Block, statements: &[usize]| {
        let block = space.part(block, statements);
        let Some(level) = space.remaining(&block, statements[0]).next() else {
            let open =
                |branch: &Vec<usize>| Vec::from_iter((!branch.is_empty()).then(|| Plan::Open(space.whole(branch))));
            let branches =
                model.statements[statements[0]].branches.iter().map(|branch| unfold(&open(branch))).collect();
            return Plan::Statement { item: None, statement: statements[0], branches };
        };
        let body = unfold(&[Plan::Open(block.with_span(level.axis, 1))]).into();
        Plan::Loop(PlannedLoop {
            item: None,
            axis: level.axis,
            stride: 1,
            words: Words::default(),
            body,
            block: block.clone(),
        })
    };
    let parts = plans.iter().flat_map(|plan| match plan {
        Plan::Open(block) => space.nests(block).into_iter().map(|statements| nest(block, statements)).collect(),
        Plan::Loop(planned) => vec![Plan::Loop(PlannedLoop { body: unfold(&planned.body).into(), ..planned.clone() })],
        &Plan::Statement { item, statement, ref branches } => {
            vec![Plan::Statement { item, statement, branches: branches.iter().map(|branch| unfold(branch)).collect() }]
        }
        Plan::Stage { .. } => vec![plan.clone()],
    });
    parts.collect()
}

/// The sketch that describes the plans, given the items that asked for them.
pub fn shape(plans: &[Plan], items: &[&Item], model: &Model, space: &Space) -> Vec<Item> {
    let describe = |plans: &[Plan]| shape(plans, items, model, space);
    let forms = plans.iter().filter_map(|plan| match plan {
        Plan::Open(block) if block.statements().iter().all(|&statement| model.statements[statement].is_silent) => None,
        Plan::Open(_) => Some(Form::Open),
        Plan::Stage { item } => Some(items[*item].form.clone()),
        Plan::Loop(planned) => {
            let source = planned.first_source(space);
            let (index, by) =
                (Some(model.index_name(source).into()), By::Size(planned.stride * model.header(source).by));
            Some(Form::For(For { index, by, words: planned.words, body: describe(&planned.body) }))
        }
        Plan::Statement { item, statement, branches } => {
            let mut branches = branches.iter().map(|branch| describe(branch));
            let mut next = || branches.next().unwrap_or_default();
            let term: &Term = &model.statements[*statement].term;
            Some(match term.kind() {
                Kind::If(..) => Form::If { condition: Pattern::Any, yes: next(), no: next() },
                Kind::Repeat(_) => Form::While { condition: Pattern::Any, body: next() },
                _ => item.map_or(Form::Open, |item| items[item].form.clone()),
            })
        }
    });
    forms.map(Item::from).collect()
}
