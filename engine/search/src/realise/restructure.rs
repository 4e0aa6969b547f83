//! Reaches any plan from the outside in, by splits, swaps, fissions, fusions and moves.
//!
//! When a loop may be outermost, it may also pass each loop above it in turn, and when a block may be cut, so may each
//! loop in it from the innermost. So if the plan is legal, so is every step on the way.

use super::{Layout, Refusal, shortcut::Shortcut};
use crate::plan::{Plan, PlannedLoop, all_parts};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Position;
use optitrust_steps::{Call, Session, Value};
use std::collections::HashMap;

/// A statement of a block, and the model's statements that it holds.
struct Piece {
    term: Term,
    statements: Vec<usize>,
}

/// A planned loop on its way out to its depth.
#[derive(Clone, Copy)]
struct Rise<'a> {
    planned: &'a PlannedLoop,
    depth: usize,
    /// Several loops are tiled one by one, and their tiles would not line up by themselves.
    aligns: bool,
}

struct Builder<'a> {
    layout: &'a Layout<'a>,
    session: &'a mut Session,
    pace: Pace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// Each nest is first offered to the shortcut.
    Hasty,
    /// A step has refused the shortcut. Going loop by loop tells which item is to blame.
    Careful,
    /// The shortcut has put each statement's loops in order, so only fissions are left.
    Ordered,
}

impl Layout<'_> {
    pub(super) fn restructure(&self, session: &mut Session) -> std::result::Result<(), Refusal> {
        Builder { layout: self, session, pace: Pace::Hasty }.block(self.plans, 0)
    }
}

/// Tiles a loop, with an index named after the source's.
pub(super) fn tile(session: &mut Session, size: u64, term: &Term, aligns: bool) -> Result<()> {
    let stem = term.as_loop().and_then(|header| header.axes.first()).map_or("b".into(), |axis| format!("b{axis}"));
    let index = session.program().fresh_name(&stem, term.id());
    let is_off_grid = term.as_loop().is_some_and(|header| header.start.constant_value() != Some(0));
    let bound = (aligns && is_off_grid).then_some(Value::Constant("TileAligned"));
    session.call(Call::new("Loop.tile").arg(size).arg(term.id()).named("index", index).named("bound", bound))
}

impl Builder<'_> {
    fn block(&mut self, plans: &[Plan], depth: usize) -> std::result::Result<(), Refusal> {
        let groups: Vec<&Plan> = plans.iter().filter(|plan| !plan.statements().is_empty()).collect();
        let mut statements: Vec<usize> = groups.iter().flat_map(|plan| plan.statements()).copied().collect();
        for (position, &first) in groups.iter().enumerate().take(groups.len().saturating_sub(1)) {
            let is_sketched = |plan: &&Plan| all_parts(std::slice::from_ref(plan)).any(|part| part.item().is_some());
            let culprit = groups[position..].iter().copied().find(is_sketched).unwrap_or(first);
            self.separate(&statements, first.statements(), depth).map_err(|mut error| {
                if !is_sketched(&first) || !is_sketched(&groups[position + 1]) {
                    error = error
                        .help("a block lists all its statements; to keep others in a loop, list them or write `...`");
                }
                self.layout.refusal(error, culprit)
            })?;
            statements.retain(|statement| first.statements().binary_search(statement).is_err());
        }
        for plan in groups {
            match plan {
                Plan::Loop(_) if self.takes_shortcut(plan, depth) => {}
                Plan::Loop(planned) => {
                    self.lead(planned, depth).map_err(|error| self.layout.refusal(error, plan))?;
                    self.block(&planned.body, depth + 1)?;
                }
                _ => plan.blocks().into_iter().try_for_each(|branch| self.block(branch, 0))?,
            }
        }
        Ok(())
    }

    fn takes_shortcut(&mut self, nest: &Plan, depth: usize) -> bool {
        let Some(shortcut) = Shortcut::to(nest, self.layout, depth).filter(|_| self.pace == Pace::Hasty) else {
            return false;
        };
        let mut trial = self.session.clone();
        let is_reached = shortcut.take(&mut trial).is_some()
            && Builder { layout: self.layout, session: &mut trial, pace: Pace::Ordered }
                .block(std::slice::from_ref(nest), depth)
                .is_ok();
        if is_reached {
            *self.session = trial;
        } else {
            self.pace = Pace::Careful;
        }
        is_reached
    }

    /// The loops or statements at this depth that hold the statements, in the program's order.
    fn pieces(&self, statements: &[usize], depth: usize) -> Vec<Piece> {
        fn collect(term: &Term, depth: usize, numbers: &HashMap<NodeId, usize>, pieces: &mut Vec<Piece>) {
            let is_loop = term.as_loop().is_some();
            if depth == 0 && (is_loop || numbers.contains_key(&term.id())) {
                let statements: Vec<usize> =
                    term.descendants().filter_map(|part| numbers.get(&part.id()).copied()).collect();
                pieces.extend((!statements.is_empty()).then(|| Piece { term: term.clone(), statements }));
            } else if is_loop || matches!(term.kind(), Kind::Seq(_) | Kind::If(..)) {
                term.children()
                    .into_iter()
                    .for_each(|child| collect(child, depth - usize::from(is_loop), numbers, pieces));
            }
        }
        let model = self.layout.model;
        let numbers = statements.iter().map(|&statement| (model.statements[statement].term.id(), statement)).collect();
        let mut pieces = vec![];
        if let Some(region) =
            statements.first().and_then(|&first| self.session.program().term(model.statements[first].region).ok())
        {
            collect(&region, depth, &numbers, &mut pieces);
        }
        pieces
    }

    /// Makes `first` run before the other statements, and share no loop with them from this depth on.
    fn separate(&mut self, statements: &[usize], first: &[usize], depth: usize) -> Result<()> {
        // A fission may leave a cheap declaration with the statements that use it, which then do not count as first.
        let is_among_first = |statement: &usize| first.binary_search(statement).is_ok();
        let is_first = |piece: &Piece| piece.statements.iter().all(is_among_first);
        for piece in self.pieces(statements, depth) {
            if !is_first(&piece) && piece.statements.iter().any(is_among_first) {
                self.separate(&piece.statements, first, depth + 1)?;
                let inner = self.pieces(&piece.statements, depth + 1);
                let Some(last) = inner.iter().rfind(|piece| is_first(piece)) else { continue };
                let end = self.expose(last.term.id(), is_last)?;
                if matches!(last.term.kind(), Kind::Let(..)) && self.is_listed(last.statements[0]) {
                    self.session.call(Call::new("Loop.hoist_alloc").arg(last.term.id()))?;
                }
                self.session.call(Call::new("Loop.fission").arg(Position::After(end)))?;
            }
        }
        // Statements move down, so none passes a declaration that it needs.
        let pieces = self.pieces(statements, depth);
        let Some(last) = pieces.iter().rposition(is_first) else { return Ok(()) };
        for early in pieces[..last].iter().rev().filter(|piece| !is_first(piece)) {
            let (moved, passed) =
                (self.expose(early.term.id(), is_alone)?, self.expose(pieces[last].term.id(), is_last)?);
            self.session.call(Call::new("Instr.move").arg(moved).named("dest", Position::After(passed)))?;
        }
        Ok(())
    }

    /// Whether the sketch lists the statement, which must then stay where the sketch has it.
    fn is_listed(&self, statement: usize) -> bool {
        all_parts(self.layout.plans)
            .any(|plan| matches!(plan, Plan::Statement { item: Some(_), .. }) && plan.statements() == [statement])
    }

    fn lead(&mut self, planned: &PlannedLoop, depth: usize) -> Result<()> {
        let statements = planned.block.statements();
        if self.pace != Pace::Ordered {
            return self.raise(Rise { planned, depth, aligns: self.starts_differ(planned, depth) }, statements, 0);
        }
        match self.pieces(statements, depth).len() {
            0 | 1 => Ok(()),
            _ => Err(Diagnostic::refused("a loop is split that should be whole")),
        }
    }

    /// Whether the loops that are to become the planned one start at different values.
    fn starts_differ(&self, planned: &PlannedLoop, depth: usize) -> bool {
        let start = |&statement: &usize| {
            let below =
                self.layout.space.remaining(&planned.block, statement).position(|level| level.axis == planned.axis)?;
            Some(self.layout.path(self.session.program(), statement)?.get(depth + below)?.as_loop()?.start.clone())
        };
        let starts: Vec<Term> =
            planned.block.statements().iter().filter(|_| planned.stride > 1).filter_map(start).collect();
        starts.iter().any(|start| !start.same_as(&starts[0]))
    }

    /// Makes the planned loop the only one round the statements, `below` loops under its final depth.
    fn raise(&mut self, rise: Rise, statements: &[usize], below: usize) -> Result<()> {
        let (Rise { planned, depth, aligns }, space) = (rise, self.layout.space);
        let is_along = |piece: &Piece| {
            space
                .remaining(&planned.block, piece.statements[0])
                .nth(below)
                .is_some_and(|level| level.axis == planned.axis)
        };
        let shares = |inner: &PlannedLoop| {
            inner.axis == planned.axis && inner.stride == 1 && inner.block.statements() == planned.block.statements()
        };
        let stays_fused = all_parts(&planned.body).any(|part| matches!(part, Plan::Loop(inner) if shares(inner)));
        let pieces = self.pieces(statements, depth + below);
        if stays_fused && pieces.len() > 1 && pieces.iter().all(is_along) {
            // One tiling then serves them all.
            self.fuse(statements, depth + below)?;
            return self.raise(
                Rise { aligns: aligns && statements.len() < planned.block.statements().len(), ..rise },
                statements,
                below,
            );
        }
        for piece in pieces.iter().filter(|piece| piece.term.as_loop().is_some()) {
            if !is_along(piece) {
                self.raise(rise, &piece.statements, below + 1)?;
                self.swap(&piece.statements, depth + below)?;
            } else if planned.stride > 1 {
                tile(self.session, planned.stride, &piece.term, aligns)?;
            }
        }
        self.fuse(statements, depth + below)
    }

    fn swap(&mut self, statements: &[usize], depth: usize) -> Result<()> {
        for inner in self.pieces(statements, depth + 1) {
            self.expose_loop(&inner.term)?;
        }
        self.pieces(statements, depth)
            .iter()
            .try_for_each(|outer| self.session.call(Call::new("Loop.swap").arg(outer.term.id())))
    }

    fn fuse(&mut self, statements: &[usize], depth: usize) -> Result<()> {
        let pieces = self.pieces(statements, depth);
        let [first, .., last] = &pieces[..] else { return Ok(()) };
        pieces.iter().try_for_each(|piece| self.expose_loop(&piece.term))?;
        let program = self.session.program();
        let ((block, start), (_, end)) =
            (program.block_around(first.term.id())?, program.block_around(last.term.id())?);
        for between in block.statements().get(start..end).unwrap_or_default() {
            if pieces.iter().all(|piece| piece.term.id() != between.id()) {
                self.session
                    .call(Call::new("Instr.move").arg(between.id()).named("dest", Position::Before(first.term.id())))?;
            }
        }
        self.session
            .call(Call::new("Loop.fusion").arg(first.term.id()).named("nb", (pieces.len() > 2).then_some(pieces.len())))
    }

    /// Frees a statement of bare braces, and of the tests that a fusion of different ranges put round it. Where
    /// `may_keep` holds for the statements under a test and its own position there, the test stays and is returned.
    fn expose(&mut self, mut statement: NodeId, may_keep: fn(&[Term], usize) -> bool) -> Result<NodeId> {
        loop {
            let program = self.session.program();
            let (block, position) = program.block_around(statement)?;
            let parent = program.parent(block.id())?;
            let step = match parent.kind() {
                _ if self.layout.model.statements.iter().any(|statement| statement.region == block.id()) => None,
                Kind::Seq(_) => Some(Call::new("Sequence.elim").arg(block.id())),
                Kind::If(..) if may_keep(block.statements(), position) => {
                    statement = parent.id();
                    continue;
                }
                Kind::If(..) => Some(Call::new("Instr.sink_if").arg(parent.id())),
                _ => None,
            };
            let Some(step) = step else { return Ok(statement) };
            self.session.call(step)?;
        }
    }

    /// [`Self::expose`] for a loop, which must end up directly in its parent.
    fn expose_loop(&mut self, term: &Term) -> Result<()> {
        self.expose(term.id(), |statements, position| statements[position].as_loop().is_none()).map(drop)
    }
}

fn is_alone(statements: &[Term], _: usize) -> bool {
    statements.len() == 1
}

fn is_last(statements: &[Term], position: usize) -> bool {
    position + 1 == statements.len()
}
