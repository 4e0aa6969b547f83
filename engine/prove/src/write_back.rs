//! The selects that write a staged copy back only where the code has stored to it.

use crate::{
    graph::{Graph, Id},
    scalar::{Op, Scalar},
};

impl Graph {
    /// Whether `left < right` compares `best` with `first`, and `best` is a running extreme from `first` on in that direction.
    /// The test then fails only where the two are the same.
    pub(crate) fn only_improves_on(&self, [left, right]: [Id; 2], best: Id, first: Id) -> bool {
        let is_minimum = [left, right] == [best, first];
        let earlier = |id: Id| {
            let [a, b, c] = self[id].args;
            match self[id].op {
                Op::Select => {
                    let test = &self[a];
                    (test.op == Op::Lt && test.args[..2] == if is_minimum { [b, c] } else { [c, b] }).then_some(c)
                }
                op if op == if is_minimum { Op::Min } else { Op::Max } && !self[id].ty.is_real() => {
                    [a, b].into_iter().find(|&own| own == first).or([a, b].into_iter().find(|&own| self[own].op == op))
                }
                _ => None,
            }
        };
        (is_minimum || [left, right] == [first, best])
            && std::iter::successors(Some(best), |&id| earlier(id).filter(|&own| own >= first)).any(|id| id == first)
    }

    /// For `unwritten ? original : copy`, the copy's own selects with the original in place of its undefined first value.
    pub(crate) fn over_hole(&mut self, ty: Scalar, unwritten: Id, original: Id, copy: Id) -> Option<Id> {
        let [test, yes, no] = Some(self[copy]).filter(|node| node.op == Op::Select)?.args;
        // The copy's value where a test holds, and where it fails.
        let arms = |graph: &Self, id: Id| match graph[id] {
            _ if id == test => Some((yes, no)),
            node => (node.op == Op::Not && node.args[0] == test).then_some((no, yes)),
        };
        if let Some((hole, stored)) = arms(self, unwritten) {
            return (self[hole].op == Op::Undefined).then(|| self.plain_select(ty, unwritten, original, stored));
        }
        let [a, b, _] = Some(self[unwritten]).filter(|node| node.op == Op::And)?.args;
        let (last, others, (older, stored)) =
            [(a, b), (b, a)].into_iter().find_map(|(last, others)| Some((last, others, arms(self, last)?)))?;
        if let Some(known) = self.filled.get(&[unwritten, original, copy]) {
            return *known;
        }
        let value = self.over_hole(ty, others, original, older).map(|older| self.select(ty, last, older, stored));
        self.filled.insert([unwritten, original, copy], value);
        value
    }
}
