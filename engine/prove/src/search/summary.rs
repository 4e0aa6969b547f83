//! What the trials add up to.

use super::{LEAST_LIMIT, Search};
use crate::{
    Arguments, Remark, Report, Unreached,
    code::{FUNCTIONS, Instr, Pc, Program, Statement},
    data::{Data, Style},
    graph::Graph,
    judge::{Judgement, Trial},
    machine::{FELL_THROUGH, IS_GIVEN, JUMPED, MAY_VARY},
    pair::{A, B},
    world::Call,
};

/// The most calls that are handed on to the compiled code, and the operations that the large ones may take together.
/// Compiled code makes some tens of them in a nanosecond.
const MAX_TESTS: usize = 60;
const TEST_OPERATIONS: f64 = 2e10;
/// A run that takes this many times the reference's operations may have no end.
const RUNAWAY: i64 = 500;

/// The instructions that some call may reach. A branch goes only the ways that it was seen to go, unless it is `open`.
fn reachable(program: &Program, branches: &[u8], open: u8) -> Vec<bool> {
    let (mut is_reached, mut pending) = (vec![false; program.code.len()], vec![program.functions[0].entry]);
    while let Some(pc) = pending.pop() {
        if is_reached.get_mut(pc as usize).is_none_or(|reached| std::mem::replace(reached, true)) {
            continue;
        }
        match program.code[pc as usize] {
            Instr::Return | Instr::Stop(_) => {}
            Instr::Jump(target) => pending.push(target),
            Instr::Branch { test, on, target, .. } => {
                let ways = match (branches[pc as usize], program.constant(pc, test)) {
                    (_, Some(bits)) => [FELL_THROUGH, JUMPED][usize::from((bits != 0) == on)],
                    (ways, _) if ways == 0 || ways & open != 0 => JUMPED | FELL_THROUGH,
                    (ways, _) => ways,
                };
                pending.extend(
                    [(JUMPED, target), (FELL_THROUGH, pc + 1)].iter().filter(|way| ways & way.0 != 0).map(|way| way.1),
                );
            }
            Instr::Call { callee, .. } => {
                let named = program.constant(pc, callee).map(|address| address.wrapping_sub(FUNCTIONS) as usize);
                let callees =
                    program.functions.iter().enumerate().filter(|(number, _)| named.is_none_or(|it| it == *number));
                pending.extend(callees.map(|(_, function)| function.entry).chain([pc + 1]));
            }
            _ => pending.push(pc + 1),
        }
    }
    is_reached
}

/// Whether `found` is `expected`, under the same loops and tests and perhaps under more.
fn is_copy(expected: &Statement, found: &Statement) -> bool {
    let mut around = found.context.iter();
    expected.text == found.text && expected.context.iter().all(|header| around.any(|other| other == header))
}

impl Search<'_, '_> {
    pub(super) fn summary(&mut self) -> Report {
        let world = &self.pair.world;
        let proved = self.trials.iter().filter(|trial| matches!(trial.judgement, Judgement::Proved));
        let proved = Vec::from_iter(proved.map(|trial| &trial.call));
        let range = |knob: usize| {
            let values = || proved.iter().filter_map(|call| call.values.get(knob).copied());
            Some((world.knob_name(world.knobs[knob])?, values().min()?, values().max()?))
        };
        let mut report = Report {
            sizes: proved.iter().map(|call| world.describe(call)).collect(),
            ranges: self.sizes().into_iter().filter_map(range).collect(),
            is_relaxed: self.pair.is_relaxed,
            assumes_apart: self.assumes_apart(),
            doubt: self.doubt(),
            ..Report::default()
        };
        let open = self.open_goals();
        let is_lost = |trial: &Trial| {
            matches!(trial.judgement, Judgement::Beyond(_))
                || trial.is_valid() && trial.coverage.iter().any(|it| it.is_partial && it.skipped.is_some())
        };
        let mut large = vec![];
        if !self.trials.iter().any(is_lost) {
            // With no size to choose, what did not run cannot. If the user's sizes leave no work, others are needed.
            let is_idle = self.trials.iter().all(|trial| trial.extents.is_empty());
            let ways = if self.sizes().is_empty() { 0 } else { MAY_VARY } | if is_idle { IS_GIVEN } else { 0 };
            for side in [B, A] {
                let (missed, wanted) = (self.missed(side, ways), open.iter().filter(|goal| goal.0 == side));
                report.excluded += self.missed(side, ways | IS_GIVEN).len() - missed.len();
                let wanted = Vec::from_iter(wanted.map(|(_, pc, call)| (*pc, call)));
                report.unreached.extend(self.unreached(side, missed, &wanted, &mut large));
            }
        }
        let too_large =
            self.trials.iter().filter(|trial| matches!(trial.judgement, Judgement::TooLarge) || trial.is_too_hard);
        let others = Vec::from_iter(too_large.map(|trial| &trial.call).chain(open.iter().map(|goal| &goal.2)));
        report.tests = self.tests(&large, others, report.doubt.is_some());
        report
    }

    fn doubt(&self) -> Option<Remark> {
        let pair = &self.pair;
        let of_trial = self.trials.iter().find_map(|trial| match &trial.judgement {
            Judgement::Unproved(_) if self.is_larger_case(trial) => None,
            Judgement::Unproved(remark) | Judgement::Beyond(remark) => Some(remark.clone()),
            Judgement::TooLarge
                if trial.coverage[B].is_partial && trial.costs[1] > LEAST_LIMIT + trial.costs[0] * RUNAWAY =>
            {
                Some(Remark::new(format!("it may have no end, with {}", pair.world.describe(&trial.call))))
            }
            _ => None,
        });
        let of_code = [B, A].into_iter().find_map(|side| {
            let (what, pc) = pair.programs[side].doubt.as_ref()?;
            Some(pair.not_followed(side, what, *pc))
        });
        let tables = Vec::from_iter(pair.world.table_names.iter().map(|name| format!("`{name}`")));
        let of_tables = (!tables.is_empty())
            .then(|| format!("its subscripts or loops depend on the contents of {}", tables.join(" and ")));
        let of_order = (pair.programs[B].reorders_reals && !pair.is_relaxed)
            .then(|| "a reduction may combine reals in any order".into());
        of_trial.or(of_code).or(of_tables.or(of_order).map(Remark::new))
    }

    /// Whether the solver gave up on a call whose statements it has proved in smaller ones.
    fn is_larger_case(&self, trial: &Trial) -> bool {
        let solved =
            || self.trials.iter().filter(|other| other.was_sampled && matches!(other.judgement, Judgement::Proved));
        let is_covered = |side: usize| {
            let mut ran = trial.coverage[side].statements.iter().enumerate().filter(|(_, ran)| **ran);
            ran.all(|(number, _)| solved().any(|other| other.coverage[side].statements[number]))
        };
        trial.is_too_hard && is_covered(A) && is_covered(B)
    }

    /// The calls that are `needed`, the cheapest of the `others` that are too large, and any that have no proof.
    fn tests<'a>(&'a self, needed: &[Call], mut others: Vec<&'a Call>, has_doubt: bool) -> Vec<Arguments> {
        let mut postponed = Vec::from_iter(&self.postponed);
        for calls in [&mut others, &mut postponed] {
            calls.sort_by_cached_key(|call| self.estimate(call) as u64);
            calls.dedup();
        }
        let mut operations = TEST_OPERATIONS;
        let affordable = others.into_iter().take(MAX_TESTS / 4).chain(postponed).filter(|call| {
            let cost = self.estimate(call);
            operations -= if cost < operations { cost } else { return false };
            true
        });
        let tried =
            Vec::from_iter(self.trials.iter().filter(|trial| has_doubt && trial.is_valid()).map(|trial| &trial.call));
        let spread = tried.iter().copied().step_by(tried.len().div_ceil(MAX_TESTS).max(1));
        let representatives = self.representatives().into_iter().map(|trial| &self.trials[trial].call);
        let optional = representatives.chain(spread).chain(affordable.take(MAX_TESTS / 3));
        let is_plain = |call: &&Call| call.overlap.is_none() && call.values.iter().all(|value| *value >= 0);
        let mut tests = vec![];
        for arguments in needed.iter().chain(optional.filter(is_plain)).map(|call| self.pair.world.arguments(call)) {
            if !tests.contains(&arguments) {
                tests.push(arguments);
            }
        }
        tests
    }

    /// The numbers of the statements that one file has and the other lacks, and that no call ran.
    pub(super) fn missed(&self, side: usize, open: u8) -> Vec<usize> {
        let ([reference, checked], program) = (&self.pair.programs, &self.pair.programs[side]);
        let counts = |trial: &&Trial| trial.is_valid() || side == A && matches!(trial.judgement, Judgement::Invalid(_));
        let (mut branches, mut has_run) = (vec![0; program.code.len()], vec![false; program.statements.len()]);
        for coverage in self.trials.iter().filter(counts).map(|trial| &trial.coverage[side]) {
            branches.iter_mut().zip(&coverage.branches).for_each(|(all, own)| *all |= own);
            has_run.iter_mut().zip(&coverage.statements).for_each(|(all, own)| *all |= own);
        }
        let is_reachable = reachable(program, &branches, open);
        let is_changed = |statement: &Statement| match side {
            A => !checked.statements.iter().any(|found| is_copy(statement, found)),
            _ => !reference.statements.iter().any(|expected| is_copy(expected, statement)),
        };
        let is_missed = |number: &usize| {
            let statement = &program.statements[*number];
            !has_run[*number] && is_reachable[statement.pc as usize] && is_changed(statement)
        };
        (0..has_run.len()).filter(is_missed).collect()
    }

    /// `wanted` are the calls that would take a test its other way. One that is too large to prove may still be seen
    /// to begin a statement, and is then added to `needed`, for the compiled code.
    fn unreached(
        &mut self,
        side: usize,
        missed: Vec<usize>,
        wanted: &[(Pc, &Call)],
        needed: &mut Vec<Call>,
    ) -> Vec<Unreached> {
        let scouted = self.trials.iter().filter(|trial| matches!(trial.judgement, Judgement::Scouted));
        let mut scouted =
            Vec::from_iter(scouted.map(|trial| (trial.call.clone(), trial.coverage[side].statements.clone())));
        scouted.sort_by_cached_key(|(call, _)| self.estimate(call) as u64);
        let (mut fuel, begun) = (if self.is_scouting { self.pair.options.budget / 2 } else { 0 }, scouted.len());
        let mut unreached = vec![];
        for number in missed {
            let Statement { pc, ref span, .. } = self.pair.programs[side].statements[number];
            let (span, nearest) =
                (span.clone(), wanted.iter().min_by_key(|(test, _)| (*test > pc, test.abs_diff(pc))).map(|it| it.1));
            let is_new = |call: &&Call| {
                scouted.iter().all(|known| !known.1[number]) && scouted[begun..].iter().all(|known| known.0 != **call)
            };
            if let Some(call) = nearest.filter(is_new).filter(|call| fuel > 0 && self.estimate(call) < TEST_OPERATIONS)
            {
                let coverage =
                    self.pair.run(side, call, Some(&Data::new(Style::Plain, 0)), &mut Graph::new(false), &mut fuel).1;
                scouted.push((call.clone(), coverage.statements));
            }
            let seen = scouted.iter().find(|known| known.1[number]).map(|known| &known.0);
            let tested = seen.filter(|call| self.estimate(call) < TEST_OPERATIONS);
            needed.extend(tested.cloned());
            let call = seen.or(nearest).map(|call| self.pair.world.arguments(call));
            unreached.push(Unreached { span, call, is_tested: tested.is_some() });
        }
        unreached
    }
}
