//! Reaches most nests as a person would: all the tilings, then one `Loop.reorder_at`.

use super::{Layout, restructure::tile};
use crate::plan::{Plan, PlannedLoop, all_parts, unfolded};
use optitrust_rules::loops::Rule;
use optitrust_steps::{Call, Session};
use std::{cmp::Reverse, collections::BTreeMap};

pub(super) struct Shortcut<'a> {
    layout: &'a Layout<'a>,
    /// How many loops are round the nest.
    depth: usize,
    /// For each statement, its planned loops from the outermost, each as a loop of the source and a stride.
    orders: BTreeMap<usize, Vec<(usize, u64)>>,
    /// For each loop of the source, its strides.
    strides: BTreeMap<usize, Vec<u64>>,
}

impl<'a> Shortcut<'a> {
    /// `None` if the nest needs a fusion or fewer than two swaps, or the statements of a loop want different tiles.
    pub fn to(nest: &Plan, layout: &'a Layout<'a>, depth: usize) -> Option<Self> {
        let mut shortcut = Self { layout, depth, orders: BTreeMap::new(), strides: BTreeMap::new() };
        let plans = unfolded(std::slice::from_ref(nest), layout.model, layout.space);
        let changes = all_parts(&plans).filter_map(|plan| match plan {
            Plan::Loop(planned) if nest.statements().contains(&plan.statements()[0]) => {
                Rule::Lead { axis: planned.axis, stride: planned.stride }.change(layout.space, &planned.block)
            }
            _ => None,
        });
        let (swaps, fusions) =
            changes.fold((0, 0), |(swaps, fusions), change| (swaps + change.crossed, fusions + change.fused));
        let enters_branch = all_parts(&plans).any(|plan| {
            plan.item().is_some() && plan.statements().iter().any(|inner| !nest.statements().contains(inner))
        });
        if swaps < 2 || fusions > 0 || enters_branch {
            return None;
        }
        shortcut.collect_orders(&plans, &mut vec![]);
        for order in shortcut.orders.values() {
            for &(source, _) in order {
                let own: Vec<u64> = order.iter().filter(|level| level.0 == source).map(|level| level.1).collect();
                if *shortcut.strides.entry(source).or_insert_with(|| own.clone()) != own {
                    return None;
                }
            }
        }
        Some(shortcut)
    }

    fn collect_orders<'p>(&mut self, plans: &'p [Plan], around: &mut Vec<&'p PlannedLoop>) {
        for plan in plans {
            if let Plan::Loop(planned) = plan {
                around.push(planned);
                self.collect_orders(&planned.body, around);
                around.pop();
            } else if let &[statement] = plan.statements() {
                let order = around.iter().map(|planned| (planned.source(self.layout.space, statement), planned.stride));
                self.orders.insert(statement, order.collect());
            }
        }
    }

    /// `None` if a step refuses; the session is then of no use.
    pub fn take(&self, session: &mut Session) -> Option<()> {
        for (&source, strides) in &self.strides {
            for (done, &size) in strides.iter().enumerate().filter(|(_, size)| **size > 1) {
                let mut inside = self.orders.iter().filter(|(_, order)| order.iter().any(|level| level.0 == source));
                let point_loop = inside.find_map(|(&statement, order)| {
                    let outside = order.iter().filter(|level| level.0 < source).count();
                    self.layout.path(session.program(), statement)?.into_iter().nth(self.depth + outside + done)
                });
                tile(session, size, &point_loop?, false).ok()?;
            }
        }
        self.reorder_all(session)
    }

    /// Takes the deepest statements first, since they bring those beside them into order too.
    fn reorder_all(&self, session: &mut Session) -> Option<()> {
        let names = |session: &Session, statement: usize| -> Option<Vec<String>> {
            let path = self.layout.path(session.program(), statement)?;
            let loops = path.get(self.depth..path.len() - 1)?.iter();
            Some(loops.filter_map(|term| Some(term.as_loop()?.index.name().to_owned())).collect())
        };
        let mut wanted = vec![];
        for (&statement, order) in &self.orders {
            let Some(tiled) = names(session, statement) else { continue };
            let rank = |level: &(usize, u64)| {
                order.iter().filter(|other| (other.0, Reverse(other.1)) < (level.0, Reverse(level.1))).count()
            };
            wanted.push((
                statement,
                order.iter().map(|level| tiled.get(rank(level)).cloned()).collect::<Option<Vec<_>>>()?,
            ));
        }
        let statements = &self.layout.model.statements;
        wanted.sort_by_key(|(statement, order)| (Reverse(order.len()), statements[*statement].is_silent));
        for (statement, order) in &wanted {
            if names(session, *statement).is_some_and(|present| present != *order) {
                session
                    .call(
                        Call::new("Loop.reorder_at")
                            .arg(statements[*statement].term.id())
                            .named("order", order.clone()),
                    )
                    .ok()?;
            }
        }
        wanted
            .iter()
            .all(|(statement, order)| names(session, *statement).is_none_or(|present| present == *order))
            .then_some(())
    }
}
