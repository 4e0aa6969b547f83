//! Vectors for the `simd` loops that compilers do badly: those with branches, inner loops or sums of reals.
//!
//! The lanes run the body in step, each under a mask that says whether its iteration gets there. A lane that is
//! switched off loads, stores and divides nothing. The last iterations run as they were written.

mod lanes;
mod memory;
mod statements;
mod values;

use crate::{
    helpers::{Helper, Helpers},
    tiles::{expand_statements, index, silent_copy},
};
use lanes::{Lanes, lane_of};
use optitrust_analysis::{Proof, Region};
use optitrust_ast::{BinOp, Kind, Loop, LoopMode, Storage, Term, Type, Var};
use optitrust_kernel::{Program, checks::wrapping::unsigned_for};
use optitrust_legality::bounds;

/// A sum of reals runs in so many vectors, since each addition waits for the last.
const SUMS: usize = 4;
/// A body of more terms keeps the processor busy with one.
const SHORT_BODY: usize = 60;

/// Whether the last pass writes the vectors for this loop, once it is marked `simd`, and leaves none to the compiler.
pub fn is_wanted(header: &Loop) -> bool {
    let is_real = |part: &Term| part.ty().as_float().is_some();
    let computes = |branch: &Term| {
        branch.descendants().any(|part| is_real(part) && matches!(part.kind(), Kind::Binary(..) | Kind::Call(..)))
    };
    let is_hard = |part: &Term| match part.kind() {
        Kind::If(..) => part.descendants().any(is_real) || part.first_jump_out().is_some(),
        // A minimum or maximum has computed its operands for the test.
        Kind::Conditional(test, yes, no) => {
            [yes, no].into_iter().any(|arm| computes(arm) && !test.children().iter().any(|side| side.same_as(arm)))
        }
        Kind::For(inner) => {
            let is_tile = inner.start.span().is_none() && inner.start.constant_value().is_none();
            let is_constant = inner.start.constant_value().and(inner.stop.constant_value()).is_some();
            !is_tile && !is_constant || inner.body.first_jump_out().is_some()
        }
        other => matches!(other, Kind::Repeat(_)),
    };
    header.body.descendants().any(is_hard)
        || header.mode.reductions.iter().any(|(_, var)| var.ty().as_float().is_some())
}

pub fn vectorise(program: &Program, region: &Region, block: &Term, helpers: &Helpers, proof: &mut Proof) -> Term {
    expand_statements(block, &mut |term| {
        let header = term.as_loop().filter(|header| header.mode.simd && is_wanted(header))?;
        proof.attempt(|proof| in_lanes(program, region, term, header, helpers, proof).ok_or(())).ok()
    })
}

fn in_lanes(
    program: &Program,
    region: &Region,
    term: &Term,
    header: &Loop,
    helpers: &Helpers,
    proof: &mut Proof,
) -> Option<Vec<Term>> {
    let mode = &header.mode;
    let is_plain = !mode.trusted
        && program.unit().float_control().is_none()
        && !program.unit().has_own_targets()
        && term.descendants().all(|part| part.directives().is_empty())
        && mode.parallel.as_ref().is_none_or(|parallel| parallel.collapse <= 1 && mode.reductions.is_empty());
    region.range(term, proof).ok().filter(|range| is_plain && range.step == 1)?;
    bounds::require_small(region, term, proof).ok()?;
    let start = index::repeatable_start(header).filter(|_| index::is_replaceable(header))?;
    let stop = bounds::plus(bounds::stop_of(header), bounds::is_inclusive(header.comparison).into());
    let (start, stop) = (start.converted(&Type::long()), stop.converted(&Type::long()));

    let next = Var::local(&helpers.fresh_name(&format!("{}_rest", header.index)), Type::long());
    let first = header.index.derive(header.index.name(), Type::long(), Storage::Local);
    let mut lanes = Lanes::new(program, region, term, helpers)?;
    let count = lanes.count as i128;
    let is_short = header.body.descendants().count() <= SHORT_BODY
        && header.body.descendants().all(|part| part.loop_body().is_none());
    let has_reals = mode.reductions.iter().any(|(_, var)| var.ty().as_float().is_some());
    let copies = if is_short && has_reals { SUMS } else { 1 };

    let sums: Vec<Vec<Var>> =
        mode.reductions.iter().map(|(op, var)| lanes.partial_results(*op, var, copies)).collect::<Option<_>>()?;
    for copies in if copies > 1 { vec![copies, 1] } else { vec![1] } {
        let (first, step) = (first.renamed(first.name()), count * copies as i128);
        let body = lanes.nested(|lanes| {
            (0..copies).try_for_each(|copy| {
                lanes
                    .vectors
                    .extend(mode.reductions.iter().zip(&sums).map(|(own, sums)| (own.1.clone(), sums[copy].clone())));
                lanes.iteration(&header.body, bounds::plus(Term::read(&first), count * copy as i128))
            })
        })?;
        let body = if let [only] = &body[..] { only.statements().to_vec() } else { body };
        let whole = Loop::counting(&first, Term::read(&next), bounds::plus(stop.duplicate(), 1 - step), body);
        let mode = LoopMode { parallel: mode.parallel.clone(), team: mode.team.clone(), ..LoopMode::default() };
        lanes.code.push(Loop { step: Term::int(step), mode, ..whole }.into());
        let left = Term::binary(BinOp::Sub, stop.duplicate(), Term::read(&next));
        let rest = Term::binary(BinOp::Sub, stop.duplicate(), Term::binary(BinOp::Rem, left, Term::int(step)));
        lanes.code.push(Term::var(&next).set(rest));
    }
    for ((op, var), sums) in mode.reductions.iter().zip(&sums) {
        lanes.gather_result(*op, var, sums)?;
    }

    let bytes = Term::int(program.options().vector_bytes as i128);
    let is_long = Term::binary(BinOp::Ge, Term::binary(BinOp::Sub, stop, Term::read(&next)), Term::int(count));
    let test = Term::binary(BinOp::And, helpers.call(Helper::HasVectors, vec![bytes]), is_long);
    let rest = term.with_notes(|notes| (notes.before, notes.after) = (vec![], vec![])).with_loop(|header| {
        (header.start, header.mode) = (Term::read(&next).converted(header.index.ty()), LoopMode::default());
    });
    let vectors = silent_copy(&Term::branch(test, lanes.code, vec![]));
    Some(vec![Term::declare(&next, Some(start)), vectors, rest])
}

impl Lanes<'_> {
    /// The type in which partial results cannot overflow.
    fn partial_type(op: BinOp, var: &Var) -> Type {
        var.ty().as_int().filter(|_| matches!(op, BinOp::Add | BinOp::Mul)).map_or(var.ty().unqualified(), unsigned_for)
    }

    fn partial_results(&mut self, op: BinOp, var: &Var, copies: usize) -> Option<Vec<Var>> {
        let lane =
            lane_of(var.ty()).filter(|lane| lane.size() >= Some(4) && self.region.variables().is_register(var))?;
        let first = match op {
            BinOp::Add | BinOp::BitXor => Term::int(0),
            BinOp::Mul => Term::int(1),
            _ => Term::read(var),
        };
        Some(Vec::from_iter(
            (0..copies).map(|_| self.declared(&format!("{var}_parts"), self.spread(first.duplicate(), &lane))),
        ))
    }

    /// Folds the vectors into one, that one in halves, and its last two lanes into the variable.
    fn gather_result(&mut self, op: BinOp, var: &Var, sums: &[Var]) -> Option<()> {
        let lane = Self::partial_type(op, var);
        let mut parts =
            sums.iter().map(|sum| Term::read(sum).converted(&self.vector_of(&lane))).collect::<Vec<_>>().into_iter();
        let first = parts.next()?;
        let mut all = parts.fold(first, |all, part| self.combined(op, all, part));
        let count = self.count;
        while self.count > 2 {
            let whole = self.declared(&format!("{var}_parts"), all);
            self.count /= 2;
            let pointer = self.vector_of(&lane).pointer_to();
            let [low, high] =
                [0, 1].map(|half| Term::var(&whole).address().cast(&pointer).index(Term::int(half)).get());
            all = self.combined(op, low, high);
        }
        self.count = count;
        let last = self.declared(&format!("{var}_parts"), all);
        for part in [0, 1].map(|at| lanes::lane(&last, Term::int(at))) {
            let update = match op {
                BinOp::Min | BinOp::Max => {
                    let is_better = Term::binary(
                        if op == BinOp::Min { BinOp::Lt } else { BinOp::Gt },
                        part.clone(),
                        Term::read(var),
                    );
                    Term::var(var).set(Term::conditional(is_better, part.duplicate(), Term::read(var)))
                }
                _ => Term::var(var).update(Some(op), part),
            };
            self.code.push(update);
        }
        Some(())
    }

    fn combined(&mut self, op: BinOp, left: Term, right: Term) -> Term {
        if !matches!(op, BinOp::Min | BinOp::Max) {
            return Term::binary(op, left, right);
        }
        let (left, right) = (self.named("part", left), self.named("part", right));
        let comparison = if op == BinOp::Min { BinOp::Lt } else { BinOp::Gt };
        let is_better = self.compared(comparison, right.duplicate(), left.duplicate());
        self.selected(is_better, right, left)
    }
}
