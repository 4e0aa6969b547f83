//! An arm of a select, simplified by what its test says. Vector code computes under masks what scalar code computes in a
//! branch, so its operands are selects on the same tests.

use crate::{
    graph::{Graph, Id},
    scalar::{Op, Scalar},
};

/// The most nodes that are looked at in one arm, and the most tests that are known there.
const MOST_VISITS: u32 = 120;
const MOST_FACTS: usize = 12;

struct Arm {
    facts: Vec<(Id, bool)>,
    /// No older node depends on a fact.
    oldest: Id,
    visits: u32,
}

impl Graph {
    /// The same value wherever `test` is `side`.
    pub(crate) fn assuming(&mut self, id: Id, test: Id, side: bool) -> Id {
        if !self.is_of_reals(id) {
            return id;
        }
        let (mut facts, mut next) = (vec![(test, side)], 0);
        while let Some(&(fact, holds)) = facts.get(next).filter(|_| facts.len() < MOST_FACTS) {
            let [first, second, _] = self[fact].args;
            match (self[fact].op, holds) {
                (Op::Not, _) => facts.push((first, !holds)),
                (Op::And, true) | (Op::Or, false) if self[fact].ty == Scalar::Bool => {
                    facts.extend([(first, holds), (second, holds)])
                }
                _ => {}
            }
            next += 1;
        }
        let oldest = facts.iter().map(|fact| fact.0).min().unwrap_or(test);
        self.simplified(id, &mut Arm { facts, oldest, visits: 0 })
    }

    fn is_of_reals(&self, id: Id) -> bool {
        let node = &self[id];
        node.ty.is_real() || node.op == Op::Bitcast || node.op == Op::Convert && self[node.args[0]].op == Op::Bitcast
    }

    fn simplified(&mut self, id: Id, arm: &mut Arm) -> Id {
        if let Some(&(_, holds)) = arm.facts.iter().find(|fact| fact.0 == id) {
            return self.integer(holds.into());
        }
        let node = self[id];
        let is_open = self.is_of_reals(id) || node.ty == Scalar::Bool || node.op == Op::Select;
        arm.visits += 1;
        if id < arm.oldest
            || arm.visits > MOST_VISITS
            || !is_open
            || matches!(node.op, Op::Input | Op::Undefined | Op::Junk | Op::Join)
        {
            return id;
        }
        let operands = Vec::from_iter(node.operands().iter().map(|&operand| self.simplified(operand, arm)));
        match operands[..] {
            _ if operands == node.operands() => id,
            [test, yes, no] if node.op == Op::Select => self.plain_select(node.ty, test, yes, no),
            [a, b, c] => self.fma(node.ty, [a, b, c]),
            [a, b] if !node.op.compares() => self.binary(node.op, node.ty, a, b),
            [a, b] if self[node.args[0]].ty.is_real() => self.binary(node.op, self[node.args[0]].ty, a, b),
            [a] => self.unary(node.op, node.ty, a),
            _ => id,
        }
    }
}
