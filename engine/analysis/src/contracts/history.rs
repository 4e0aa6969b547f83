//! Which entries of the journal come before another, in which iterations.

use super::{
    Cells,
    check::Checker,
    inclusion::Other,
    journal::{Action, Entry, Event},
};
use crate::{Affine, Base, Condition, Level};
use optitrust_ast::{Jump, Kind};
use std::sync::Arc;

/// Whether the loop runs each iteration of its range, unless the function returns.
pub(super) fn is_complete(level: &Level) -> bool {
    level.range.is_ok() && !level.term.child(3).may_leave_by(&[Jump::Break, Jump::Goto])
}

pub(super) fn common_loops(a: &Entry, b: &Entry) -> usize {
    a.loops.iter().zip(b.loops.iter()).take_while(|(a, b)| Arc::ptr_eq(a, b)).count()
}

/// How much later the second instance is in the loop than the first, if they share the loops around it.
pub(super) fn distance(level: &Level, shared: usize) -> Affine {
    level.time.map(&|symbol| Affine::symbol(symbol.in_second(shared))) - &level.time
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Certainty {
    /// Only instances that run whenever their context holds.
    Sure,
    Possible,
}

impl Checker<'_> {
    /// Whether a loop around the entry runs each iteration, unless the checked function returns.
    fn runs_through(&self, entry: &Entry, level: &Level) -> bool {
        let returns = || level.term.descendants().any(|part| matches!(part.kind(), Kind::Return(_)));
        is_complete(level) && !(entry.call.is_some() && self.function.path_to(level.term.id()).is_none() && returns())
    }

    /// The instances of `action` that may meet `cells` and run before the entry at `position`, in its iteration of the
    /// first `shared` loops.
    pub(super) fn earlier(
        &self,
        position: usize,
        cells: &Cells,
        action: Action,
        shared: usize,
        certainty: Certainty,
    ) -> Vec<Other> {
        let (entries, mut found) = (&self.journal.entries, vec![]);
        for &at in self.touches.get(&cells.root).into_iter().flatten() {
            let entry = &entries[at];
            let Event::Touch { cells: touched, action: done, .. } = &entry.event else { continue };
            if *done != action || !touched.may_meet(cells) {
                continue;
            }
            let common = common_loops(entry, &entries[position]);
            // What is freed on the way out of the function matters only until then.
            let leaves = |later: &Entry| {
                matches!(later.event, Event::Exit(..) | Event::Halt)
                    && later.context == entry.context
                    && common_loops(later, entry) == entry.loops.len()
            };
            let end = if action == Action::Free {
                entries[at..].iter().position(leaves).map(|count| at + count)
            } else {
                None
            };
            let first_carrier = if end.is_some() { common.max(shared) } else { shared };
            for carrier in (first_carrier..=common).filter(|_| end.is_none_or(|end| position <= end)) {
                let order = match carrier < common {
                    true => distance(&entry.loops[carrier], carrier).below(0),
                    false => Condition::truth(at < position),
                };
                let is_run = |(depth, level): (usize, &Arc<Level>)| {
                    if depth < common && depth == carrier {
                        level.range.is_ok()
                    } else {
                        self.runs_through(entry, level)
                    }
                };
                // A function that is still using its own variable has not returned.
                let is_own = matches!(&touched.root, Base::Object { var, .. } if var.is_automatic() && entry.term.root_var() == Some(var));
                let is_sure = (entry.is_sure || is_own) && entry.loops.iter().enumerate().skip(carrier).all(is_run);
                if order != Condition::FALSE && (is_sure || certainty == Certainty::Possible) {
                    found.push(Other { order, ..self.instance(at, touched, carrier) });
                }
            }
        }
        found
    }

    /// The instances that `pick` gives for the entries after `position`, which surely run in its iteration of its loops.
    pub(super) fn later(
        &self,
        position: usize,
        certainty: Certainty,
        pick: &dyn Fn(&Entry) -> Option<Cells>,
    ) -> Vec<Other> {
        let start = &self.journal.entries[position];
        let shared = start.loops.len();
        let is_sure =
            |entry: &Entry| entry.is_sure && entry.loops[shared..].iter().all(|level| self.runs_through(entry, level));
        let inside = self.inside(position).filter(|(_, entry)| certainty == Certainty::Possible || is_sure(entry));
        inside.filter_map(|(at, entry)| Some(self.instance(at, &pick(entry)?, shared))).collect()
    }

    /// The entries after `position` that are in all its loops.
    pub(super) fn inside(&self, position: usize) -> impl Iterator<Item = (usize, &Entry)> {
        let start = &self.journal.entries[position];
        let rest = self.journal.entries.iter().enumerate().skip(position + 1);
        rest.take_while(move |(_, entry)| common_loops(entry, start) == start.loops.len())
    }

    fn instance(&self, at: usize, cells: &Cells, shared: usize) -> Other {
        let path = cells
            .context
            .conjuncts()
            .iter()
            .filter(|part| !self.journal.facts.contains(part) || self.journal.tests.contains(part));
        let entries = &self.journal.entries;
        let innermost = |entry: &Entry| entry.loops.last().map(Arc::as_ptr);
        let group = entries.iter().position(|entry| innermost(entry) == innermost(&entries[at])).unwrap_or(at);
        Other { group, ..Other::new(Cells { context: Condition::all(path), ..cells.clone() }, shared) }
    }
}
