//! Reaches most plans as a person would: all the tilings, then one `Loop.reorder_at` for each nest.

use super::{Layout, restructure::tile};
use crate::plan::{Plan, PlannedLoop, all_parts, unfolded};
use optitrust_rules::loops::Rule;
use optitrust_steps::{Call, Session};
use std::{cmp::Reverse, collections::BTreeMap};

/// For each statement, its planned loops from the outermost, as a loop of the source and a stride.
type Orders = BTreeMap<usize, Vec<(usize, u64)>>;

impl Layout<'_> {
    /// False if the plan does not suit, or a step refuses; the session is then of no use.
    pub(super) fn take_shortcut(&self, session: &mut Session) -> bool {
        let loops =
            all_parts(self.plans).filter_map(|plan| if let Plan::Loop(planned) = plan { Some(planned) } else { None });
        let changes: Vec<_> = loops
            .filter_map(|planned| {
                Rule::Lead { axis: planned.axis, stride: planned.stride }.change(self.space, &planned.block)
            })
            .collect();
        let swaps: usize = changes.iter().map(|change| change.crossed).sum();
        if swaps < 2 || changes.iter().any(|change| change.fused > 0) {
            return false;
        }
        let mut orders = Orders::new();
        self.collect_orders(&unfolded(self.plans, self.model, self.space), &mut vec![], &mut orders);
        self.tile_all(session, &orders).and_then(|()| self.reorder_all(session, &orders)).is_some()
            && self.restructure(session, true).is_ok()
    }

    fn collect_orders<'a>(&self, plans: &'a [Plan], around: &mut Vec<&'a PlannedLoop>, orders: &mut Orders) {
        for plan in plans {
            if let Plan::Loop(planned) = plan {
                around.push(planned);
                self.collect_orders(&planned.body, around, orders);
                around.pop();
            } else if let &[statement] = plan.statements() {
                orders.insert(
                    statement,
                    around.iter().map(|planned| (planned.source(self.space, statement), planned.stride)).collect(),
                );
                plan.blocks().into_iter().for_each(|branch| self.collect_orders(branch, &mut vec![], orders));
            }
        }
    }

    /// Fails if the statements of a loop want different tiles.
    fn tile_all(&self, session: &mut Session, orders: &Orders) -> Option<()> {
        for source in 0..self.model.loops.len() {
            let strides = |order: &Vec<(usize, u64)>| {
                order.iter().filter(|level| level.0 == source).map(|level| level.1).collect::<Vec<_>>()
            };
            let inside: Vec<_> = orders
                .iter()
                .map(|(&statement, order)| (statement, strides(order)))
                .filter(|(_, strides)| !strides.is_empty())
                .collect();
            let Some((_, sizes)) = inside.first() else { continue };
            if inside.iter().any(|(_, other)| other != sizes) {
                return None;
            }
            for (done, &size) in sizes.iter().enumerate().filter(|(_, size)| **size > 1) {
                let point_loop = inside.iter().find_map(|(statement, _)| {
                    let depth = orders[statement].iter().filter(|level| level.0 < source).count() + done;
                    self.path(session.program(), *statement)?.into_iter().nth(depth)
                });
                tile(session, size, &point_loop?).ok()?;
            }
        }
        Some(())
    }

    /// Takes the deepest statements first, since they bring those beside them into order too.
    fn reorder_all(&self, session: &mut Session, orders: &Orders) -> Option<()> {
        let names = |session: &Session, statement: usize| -> Option<Vec<String>> {
            let path = self.path(session.program(), statement)?;
            Some(
                path[..path.len() - 1]
                    .iter()
                    .filter_map(|term| Some(term.as_loop()?.index.name().to_owned()))
                    .collect(),
            )
        };
        let mut wanted = vec![];
        for (&statement, order) in orders.iter().filter(|(_, order)| !order.is_sorted_by_key(|level| level.0)) {
            let Some(tiled) = names(session, statement) else { continue };
            let rank = |level: &(usize, u64)| {
                order.iter().filter(|other| (other.0, Reverse(other.1)) < (level.0, Reverse(level.1))).count()
            };
            wanted.push((
                statement,
                order.iter().map(|level| tiled.get(rank(level)).cloned()).collect::<Option<Vec<_>>>()?,
            ));
        }
        wanted.sort_by_key(|(statement, order)| (Reverse(order.len()), self.model.statements[*statement].is_silent));
        for (statement, order) in &wanted {
            let Some(present) = names(session, *statement).filter(|present| present != order) else { continue };
            let same = present.iter().zip(order).take_while(|(a, b)| a == b).count();
            let target = self.model.statements[*statement].term.id();
            session.call(Call::new("Loop.reorder_at").arg(target).named("order", order[same..].to_vec())).ok()?;
        }
        wanted
            .iter()
            .all(|(statement, order)| names(session, *statement).is_none_or(|present| present == *order))
            .then_some(())
    }
}
