//! Whether control leaves code other than by its end, or enters it in the middle.

use crate::{Kind, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Return,
    Goto,
}

impl Term {
    /// The jumps that this very node may make.
    pub fn own_jumps(&self) -> &[Jump] {
        match self.kind() {
            Kind::Break => &[Jump::Break],
            Kind::Continue => &[Jump::Continue],
            Kind::Return(_) => &[Jump::Return],
            Kind::Opaque(opaque) => &opaque.jumps,
            _ => &[],
        }
    }

    /// The jumps that may leave the term, with the parts that make them. A loop keeps its `break` and `continue`.
    pub fn jumps_out(&self) -> Vec<(Jump, &Term)> {
        let mut jumps = Vec::from_iter(self.own_jumps().iter().map(|jump| (*jump, self)));
        for part in self.children() {
            let is_loop_body = self.loop_body().is_some_and(|body| body.is(part));
            let leaves = |(jump, _): &(Jump, &Term)| !is_loop_body || matches!(jump, Jump::Return | Jump::Goto);
            jumps.extend(part.jumps_out().into_iter().filter(leaves));
        }
        jumps
    }

    /// The first part that may leave the term early.
    pub fn first_jump_out(&self) -> Option<&Term> {
        self.jumps_out().first().map(|(_, part)| *part)
    }

    pub fn may_leave_by(&self, kinds: &[Jump]) -> bool {
        self.jumps_out().iter().any(|(jump, _)| kinds.contains(jump))
    }

    /// Whether this statement, or the last of this block, surely jumps.
    pub fn ends_in_jump(&self) -> bool {
        let last = self.statements().last();
        last.is_some_and(|last| matches!(last.kind(), Kind::Return(_) | Kind::Break | Kind::Continue))
    }

    /// The first part with a label or a `goto`, where control may arrive from anywhere in the function.
    pub fn first_label(&self) -> Option<&Term> {
        self.descendants().find(|part| matches!(part.kind(), Kind::Opaque(opaque) if opaque.has_labels))
    }

    pub fn has_labels(&self) -> bool {
        self.first_label().is_some()
    }

    /// The body, if this is a loop of any kind.
    pub fn loop_body(&self) -> Option<&Term> {
        match self.kind() {
            Kind::For(header) => Some(&header.body),
            Kind::Repeat(repeat) => Some(&repeat.body),
            _ => None,
        }
    }
}
