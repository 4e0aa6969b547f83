//! Vectors for the `simd` loops that compilers do badly: those with branches, inner loops, fields, roundings or sums of
//! reals.
//!
//! The lanes run the body in step, each under a mask that says whether its iteration gets there. A lane that is
//! switched off loads, stores and divides nothing. The last iterations run as they were written.

mod functions;
mod held;
mod instructions;
mod jam;
mod lanes;
mod memory;
mod positions;
mod reductions;
mod rows;
mod shortening;
mod shuffles;
mod single_lanes;
mod statements;
mod unrolling;
mod values;

use crate::{
    helpers::{Helper, Helpers},
    tiles::{expand_statements, index, silent_copy},
};
use lanes::Lanes;
use optitrust_analysis::{Access, Certain, Proof, Region, Writes};
use optitrust_ast::{BinOp, Kind, Loop, LoopMode, NodeId, Storage, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::{bounds, nests::depth};
use rows::RowSum;
use std::collections::BTreeMap;

pub use functions::has_instruction;
pub use positions::Position;
pub use rows::short_factors;
pub use single_lanes::goes_lane_by_lane;

/// The most terms in a body for four vectors to run at once, and for two. A longer one keeps the processor busy.
const SHORT_BODIES: [(usize, usize); 2] = [(60, 4), (400, 2)];
/// A compiler unrolls a shorter constant loop before it looks for vectors.
const UNROLLED_EARLY: i128 = 4;

/// `if (a < b) cell = value;` with a value that is at hand, which compilers vectorise well by themselves.
pub fn is_plain_masked_store(term: &Term) -> bool {
    let Kind::If(test, yes, no) = term.kind() else { return false };
    let (Kind::Binary(op, left, right), [store], []) = (test.kind(), yes.statements(), no.statements()) else {
        return false;
    };
    let Kind::Set { place, op: None, value } = store.kind() else { return false };
    let is_at_hand =
        value.same_as(left) || value.same_as(right) || value.as_read().is_some() || value.free_vars().is_empty();
    op.is_comparison() && matches!(place.kind(), Kind::Index(..)) && place.ty().size() >= Some(4) && is_at_hand
}

/// Whether the last pass writes the vectors for this `simd` loop, and leaves none to the compiler.
fn is_wanted(program: &Program, region: &Region, term: &Term) -> bool {
    let Some((header, level)) = term.as_loop().filter(|header| header.mode.simd).zip(region.level(term)) else {
        return false;
    };
    let is_real = |part: &Term| part.ty().as_float().is_some();
    let computes = |branch: &Term| {
        branch.descendants().any(|part| is_real(part) && matches!(part.kind(), Kind::Binary(..) | Kind::Call(..)))
    };
    let is_hard = |part: &Term| match part.kind() {
        _ if is_plain_masked_store(part) => false,
        Kind::If(..) => part.descendants().any(is_real) || part.first_jump_out().is_some(),
        // A minimum or maximum has computed its operands for the test.
        Kind::Conditional(test, yes, no) => {
            [yes, no].into_iter().any(|arm| computes(arm) && !test.children().iter().any(|side| side.same_as(arm)))
        }
        Kind::For(_) if part.is_unrolled() => false,
        Kind::For(inner) => {
            let is_bounded = || region.known_range(part).is_some_and(|range| range.most_iterations().is_some());
            let is_tile = inner.start.span().is_none() && inner.start.constant_value().is_none() && is_bounded();
            !is_tile && (part.constant_count().is_none_or(|count| count >= UNROLLED_EARLY) || depth(part) > 1)
                || inner.body.first_jump_out().is_some()
        }
        Kind::Call(callee, _) => callee.as_var().is_some_and(|function| has_instruction(program, function)),
        other => matches!(other, Kind::Repeat(_)),
    };
    // Compilers have good shuffles for narrow cells, and for pairs.
    let is_scattered = |access: &Access| {
        let family = Position::of(access).filter(|_| access.ty.size() >= Some(4)).map(|position| position.family);
        family.is_some_and(|own| own.is_known(&level.index) && !matches!(own.stride(&level.index), Some(-1..=2)))
    };
    header.body.descendants().any(is_hard)
        || header.mode.reductions.iter().any(|(_, var)| var.ty().as_float().is_some())
        // The loops that fill a stage are left to the compiler too.
        || term.span().is_some() && region
            .accesses_in(term)
            .iter()
            .filter(|access| access.location.base.depth() < level.index.depth())
            .any(is_scattered)
}

/// The loops that get vectors here, as they were before [`prepare`].
#[derive(Default)]
pub struct Wanted(BTreeMap<NodeId, Term>);

/// Finds the loops, and unrolls what their vectors need unrolled.
pub fn prepare(program: &Program, region: &Region, block: &Term, wanted: &mut Wanted, proof: &mut Proof) -> Term {
    block.rewrite(&mut |term| {
        is_wanted(program, region, term).then(|| {
            wanted.0.insert(term.id(), term.clone());
            unrolling::unrolled(program, region, term, proof)
        })
    })
}

pub fn vectorise(
    program: &Program,
    region: &Region,
    block: &Term,
    wanted: &Wanted,
    has_threads: bool,
    helpers: &Helpers,
    proof: &mut Proof,
) -> Term {
    expand_statements(block, &mut |term| {
        let original = wanted.0.get(&term.id())?.with_notes(|notes| (notes.before, notes.after) = (vec![], vec![]));
        let vectors = proof.attempt(|proof| {
            let mut lanes = Lanes::new(program, region, term, helpers, proof).ok_or(())?;
            lanes.has_threads = has_threads;
            lanes.whole_loop(term, &original).ok_or(())
        });
        Some(vectors.unwrap_or_else(|()| vec![original]))
    })
}

impl Lanes<'_> {
    fn whole_loop(mut self, term: &Term, original: &Term) -> Option<Vec<Term>> {
        let (header, unit) = (term.as_loop()?, self.program.unit());
        let mode = &header.mode;
        let is_plain = !mode.trusted
            && unit.float_control().is_none()
            && !unit.has_own_targets()
            && index::is_replaceable(header)
            && term.descendants().all(|part| part.directives().is_empty())
            && mode.parallel.as_ref().is_none_or(|parallel| parallel.collapse <= 1 && mode.reductions.is_empty());
        self.region.range(term, &mut self.proof).ok().filter(|range| is_plain && range.step == 1)?;
        bounds::require_small(self.region, term, &mut self.proof).ok()?;
        let (start, stop) = index::long_bounds(header)?;
        let (count, copies) = (self.count as i128, self.copies_for(term));

        let next = Var::local(&self.helpers.fresh_name(&format!("{}_rest", header.index)), Type::long());
        let sums: Vec<Vec<Var>> =
            mode.reductions.iter().map(|(op, var)| self.partial_results(*op, var, copies)).collect::<Option<_>>()?;
        for copies in if copies > 1 { vec![copies, 1] } else { vec![1] } {
            let (at, step) =
                (header.index.derive(header.index.name(), Type::long(), Storage::Local), count * copies as i128);
            let overlaps = copies == 1 && self.can_run_twice(term);
            let last = Term::binary(BinOp::Min, Term::read(&at), bounds::plus(stop.duplicate(), -count));
            let first = overlaps
                .then(|| Var::local(&self.helpers.fresh_name(&format!("{}_first", header.index)), Type::long()));
            let blocks = (0..copies).map(|copy| {
                self.is_further_copy = copy > 0;
                self.vectors
                    .extend(mode.reductions.iter().zip(&sums).map(|(own, sums)| (own.1.clone(), sums[copy].clone())));
                self.iteration(
                    &header.body,
                    bounds::plus(Term::read(first.as_ref().unwrap_or(&at)), count * copy as i128),
                )
            });
            let blocks: Vec<Vec<Term>> = blocks.collect::<Option<_>>()?;
            let is_any = |test: &Term| matches!(test.kind(), Kind::Call(callee, _) if self.helpers.is_supplied(callee));
            let mut body = Vec::from_iter(first.map(|first| Term::declare(&first, Some(last))));
            body.extend(jam::jammed(&Vec::from_iter(blocks.iter().map(Vec::as_slice)), &is_any));
            let whole = Loop::counting(
                &at,
                Term::read(&next),
                bounds::plus(stop.duplicate(), if overlaps { 0 } else { 1 - step }),
                body,
            );
            let mode = LoopMode { parallel: mode.parallel.clone(), team: mode.team.clone(), ..LoopMode::default() };
            self.code.push(Loop { step: Term::int(step), mode, ..whole }.into());
            let rest = if overlaps {
                stop.duplicate()
            } else {
                index::after_whole_steps(Term::read(&next), stop.duplicate(), step)
            };
            self.code.push(Term::var(&next).set(rest));
        }
        for ((op, var), sums) in mode.reductions.iter().zip(&sums) {
            self.gather_result(*op, var, sums)?;
        }

        let has_vectors =
            self.helpers.call(Helper::HasVectors, vec![Term::int(self.program.options().vector_bytes as i128)]);
        let is_long = Term::binary(BinOp::Ge, Term::binary(BinOp::Sub, stop, Term::read(&next)), Term::int(count));
        let test = Term::fold(BinOp::And, [has_vectors].into_iter().chain(self.layouts).chain([is_long]))?;
        let rest = original.with_loop(|header| {
            (header.start, header.mode) = (Term::read(&next).converted(header.index.ty()), LoopMode::default());
        });
        let is_pure = |callee: &Term| {
            self.helpers.is_supplied(callee)
                || callee.as_var().is_some_and(|own| own.name() == optitrust_c::CONVERT_VECTOR)
        };
        let vectors = silent_copy(&shortening::shortened(&Term::branch(test, self.code, vec![]), &is_pure));
        Some(vec![Term::declare(&next, Some(start)), vectors, rest])
    }

    /// How many vectors run at once. Each addition to a sum waits for the last, and so may each pass of an inner loop.
    fn copies_for(&self, term: &Term) -> usize {
        let (body, size) = (term.child(3), |part: &Term| part.descendants().count());
        let inner = Vec::from_iter(body.descendants().filter(|own| own.is_innermost_loop()));
        let calls = |part: &Term| matches!(part.kind(), Kind::Call(callee, _) if callee.as_var().is_none_or(|own| functions::is_called(self.program, own)));
        let waits = |own: &&Term| {
            let is_carried = |var: &Var| own.free_vars().contains(var) && var.ty().is_arithmetic();
            let stays = |access: &Access| {
                let family = Position::of(access).filter(|_| access.mode.writes()).map(|position| position.family);
                family.zip(self.region.level(own)).is_some_and(|(family, level)| !family.moves_with(&level.index))
            };
            Writes::of([*own]).vars.iter().any(is_carried) || self.region.accesses_in(own).iter().any(stays)
        };
        let has_reals =
            term.as_loop().is_some_and(|own| own.mode.reductions.iter().any(|(_, var)| var.ty().as_float().is_some()));
        let has_rows = inner.iter().any(|own| RowSum::of(self.program, self.region, own, &self.symbol).is_some());
        let longest = inner.iter().copied().filter(waits).map(size).max().or(has_reals.then(|| 2 * size(body)));
        let wanted = SHORT_BODIES.iter().find(|own| longest.is_some_and(|terms| terms <= own.0)).map_or(1, |own| own.1);
        let room = self
            .region
            .known_range(term)
            .and_then(|range| range.most_iterations())
            .map_or(usize::MAX, |most| most as usize / self.count);
        if has_rows || body.descendants().any(calls) { 1 } else { wanted.min(room).max(1) }
    }

    /// Whether an iteration may be repeated, so that the last vector can overlap the one before. It may if it reads no
    /// array that it writes, and writes cells in every iteration, which proves their arrays apart from the others.
    fn can_run_twice(&self, term: &Term) -> bool {
        let certain = Certain::of(term.child(3), &self.accesses);
        let all = self.region.accesses_in(term.child(3));
        let shared = || all.iter().filter(|access| !self.is_local(access));
        let is_read = |write: &Access| shared().any(|own| own.mode.reads() && own.location.base == write.location.base);
        !term.starts_threads()
            && shared()
                .filter(|access| access.mode.writes())
                .all(|own| certain.written.contains(&own.location) && !is_read(own))
    }
}
