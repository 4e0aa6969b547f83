//! Judges one call. Symbolic runs prove it; only concrete runs refute it.

mod bounds;
mod refute;

use crate::{
    Finding, Remark,
    code::Pc,
    data::{Data, STYLES, Style},
    equal::{self, Claim, Sweep},
    graph::{Graph, Id},
    machine::{Coverage, Extents, Outcome, Output},
    pair::{A, B, Halt, Pair, Ran},
    scalar::{Op, Scalar, mix},
    value::{Value, object_at},
    world::{Call, Origin, RESULT},
};
use refute::Suspicion;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The most conditions for a fault that one call shows to be impossible.
const MAX_HAZARDS: usize = 5000;

pub enum Judgement {
    Proved,
    /// No concrete run showed a difference.
    Unproved(Remark),
    /// The call is not one that the two must agree on, most often since the reference has a fault.
    Invalid(Remark),
    TooLarge,
    /// It is too large, and only the beginning of each run was seen.
    Scouted,
    Beyond(Remark),
    Restart,
    Refuted(Box<Finding>),
}

pub struct Trial {
    pub call: Call,
    pub judgement: Judgement,
    pub coverage: [Coverage; 2],
    /// What the reference's symbolic run cost, and what all did.
    pub costs: [i64; 2],
    /// Algebra did not settle it, so that it was also run on concrete data.
    pub was_sampled: bool,
    /// All that keeps it from a proof is a question that is too large for the solver.
    pub is_too_hard: bool,
    /// What the reference touched, and the objects that it wrote.
    pub extents: Extents,
    pub written: BTreeSet<usize>,
}

/// A cell that one of the two wrote, with its value and writer in each.
struct Cell {
    address: u64,
    ty: Scalar,
    sides: [(Value, Pc); 2],
}

/// The operations that one run may take, and those that are left of the call's.
struct Fuel {
    limit: i64,
    left: i64,
}

impl Pair<'_> {
    /// `styles` is how many kinds of data are tried if there is no proof.
    pub fn judge(&mut self, call: &Call, limit: i64, styles: usize) -> Trial {
        let mut trial = self.blank_trial(call);
        let mut fuel = Fuel { limit, left: limit };
        trial.judgement = self.decide(&mut trial, styles, &mut fuel).unwrap_or_else(|early| early);
        trial.costs[1] = limit - fuel.left;
        trial
    }

    /// Begins the call on plain data, to see which ways its first tests go.
    pub fn scout(&mut self, call: &Call, limit: i64) -> Trial {
        let mut trial = Trial { judgement: Judgement::Scouted, ..self.blank_trial(call) };
        for side in [A, B] {
            let (mut fuel, data) = (limit, Data::new(Style::Plain, 0));
            let (ran, coverage) = self.run(side, call, Some(&data), &mut Graph::new(false), &mut fuel);
            if let (A, Err(Halt::Fault(fault))) = (side, ran) {
                trial.judgement = Judgement::Invalid(self.remark(A, fault.what, fault.pc));
            }
            trial.coverage[side] = coverage;
            trial.costs[1] += limit - fuel;
        }
        trial
    }

    fn blank_trial(&self, call: &Call) -> Trial {
        Trial {
            call: call.clone(),
            judgement: Judgement::TooLarge,
            coverage: [A, B].map(|side| Coverage::new(&self.programs[side])),
            costs: [0; 2],
            was_sampled: false,
            is_too_hard: false,
            extents: Extents::new(),
            written: BTreeSet::new(),
        }
    }

    /// The error is a judgement that came before the end.
    fn decide(&mut self, trial: &mut Trial, styles: usize, fuel: &mut Fuel) -> Result<Judgement, Judgement> {
        let (call, mut graph) = (&trial.call.clone(), Graph::new(self.is_relaxed));
        let expected = self.symbolically(A, trial, &mut graph, fuel.limit * 2 / 3, fuel)?;
        trial.costs[0] = fuel.limit - fuel.left;
        if let Err(Halt::Fault(fault)) = &expected
            && trial.coverage[A].skipped.is_none()
        {
            return Err(Judgement::Invalid(self.remark(A, &fault.what, fault.pc)));
        }
        for outcome in expected.iter().flatten() {
            trial.extents = outcome.extents.clone();
            trial.written.extend(outcome.outputs.iter().map(|output| object_at(output.address)));
        }
        let is_negative = !self.options.is_output && self.has_negative_length(trial);
        let (second, most) = (graph.count(), if is_negative { 10 * trial.costs[0] } else { fuel.left });
        let negative = || Judgement::Invalid(Remark::new("has a negative length"));
        let found = self.symbolically(B, trial, &mut graph, most, fuel).map_err(|early| match early {
            Judgement::TooLarge if is_negative => negative(),
            early => early,
        })?;
        if let Some(skipped) = self.skipped(trial) {
            return Err(if self.options.is_output { Judgement::Beyond(skipped) } else { Judgement::Unproved(skipped) });
        }
        let (mut suspicion, mut doubt, mut claims) = (Suspicion::default(), None, vec![]);
        match (&expected, &found) {
            (Ok(expected), Ok(found)) => {
                for (round, (a, b)) in expected.iter().zip(found).enumerate() {
                    let limits = self.limits(&call.at_round(round), [&a.extents, &b.extents], fuel);
                    self.enter_round(call, round, None);
                    suspicion.fault = suspicion.fault.or(self.overreach(&limits, &b.extents));
                    suspicion.limits.push(limits);
                    doubt = doubt.or(self.claims(&mut graph, [a, b], &mut claims));
                }
                if !claims.is_empty() {
                    claims = equal::by_algebra(&mut graph, &claims, &mut fuel.left).ok_or(Judgement::TooLarge)?;
                }
                suspicion.cells = Some(claims.iter().map(|claim| (claim.address, claim.nodes)).collect());
            }
            (Ok(_), Err(Halt::Fault(fault))) => suspicion.fault = Some(fault.clone()),
            _ => {
                self.sample(trial, styles, &suspicion, &graph, fuel)?;
                return Err(Judgement::Invalid(Remark::new("is steered by the data of a buffer that overlaps")));
            }
        }
        let is_in_buffer =
            |claim: &Claim| claim.address != 0 && self.world[object_at(claim.address)].origin == Origin::Buffer;
        if is_negative && (suspicion.fault.is_some() || claims.iter().any(is_in_buffer)) {
            return Err(negative());
        }
        if let Some(fault) = &suspicion.fault {
            doubt = Some(self.remark(B, format!("on some data it {}", fault.what), fault.pc));
        }
        if doubt.is_none() && claims.is_empty() {
            return Ok(Judgement::Proved);
        }
        self.sample(trial, styles, &suspicion, &graph, fuel)?;
        if doubt.is_none() || !claims.is_empty() {
            match equal::by_circuits(
                &mut graph,
                &claims,
                second,
                &self.world.constants,
                &mut self.circuits,
                &mut fuel.left,
            ) {
                Sweep::Proved => {}
                Sweep::OutOfFuel => return Ok(doubt.map_or(Judgement::TooLarge, Judgement::Unproved)),
                Sweep::Failed { claim, chosen, is_too_hard } => {
                    trial.is_too_hard = is_too_hard && doubt.is_none();
                    let data = Data { chosen, is_tame: self.is_relaxed, ..Data::new(Style::Plain, 0) };
                    self.confirm(call, &data, &suspicion, &graph, fuel)?;
                    doubt = doubt.or(Some(self.unproved(claim, found.as_deref().unwrap_or_default())));
                }
            }
        }
        Ok(doubt.map_or(Judgement::Proved, Judgement::Unproved))
    }

    fn symbolically(
        &mut self,
        side: usize,
        trial: &mut Trial,
        graph: &mut Graph,
        most: i64,
        fuel: &mut Fuel,
    ) -> Result<Ran, Judgement> {
        let mut own = most;
        let ran;
        (ran, trial.coverage[side]) = self.run(side, &trial.call, None, graph, &mut own);
        fuel.left -= most - own;
        match ran {
            Err(Halt::Beyond(remark)) => Err(Judgement::Beyond(remark)),
            Err(Halt::Restart) => Err(Judgement::Restart),
            Err(Halt::Fuel) => Err(self
                .skipped(trial)
                .filter(|_| self.options.is_output)
                .map_or(Judgement::TooLarge, Judgement::Beyond)),
            ran => Ok(ran),
        }
    }

    pub fn skipped(&self, trial: &Trial) -> Option<Remark> {
        [B, A].into_iter().find_map(|side| {
            let (text, pc) = trial.coverage[side].skipped?;
            Some(self.not_followed(side, &self.programs[side].texts[text as usize], pc))
        })
    }

    /// Whether a negative size keeps one of the reference's loops from running. Code that was written by hand often
    /// takes a length not to be negative.
    fn has_negative_length(&self, trial: &Trial) -> bool {
        let (reference, coverage) = (&self.programs[A], &trial.coverage[A]);
        let in_loops = reference.tests.iter().zip(&coverage.gaps).filter(|(test, _)| reference.is_in_repeat(**test));
        let lengths = in_loops.fold(0, |knobs, (_, gap)| knobs | gap.taint);
        coverage.statements.contains(&false)
            && (0..).zip(&trial.call.values).any(|(knob, value)| *value < 0 && lengths >> knob & 1 == 1)
    }

    /// Fails if one of so many kinds of data shows a difference.
    fn sample(
        &mut self,
        trial: &mut Trial,
        styles: usize,
        suspicion: &Suspicion,
        symbols: &Graph,
        fuel: &mut Fuel,
    ) -> Result<(), Judgement> {
        trial.was_sampled = true;
        let seed = trial.call.values.iter().fold(0, |seed, value| mix(seed, *value as u64)) % 1000;
        let sizes = || self.world.knobs.iter().zip(&trial.call.values).filter(|it| it.0.is_size()).map(|it| *it.1);
        let rows = [sizes().max(), sizes().next()].map(|row| row.unwrap_or(0).max(0) as u64);
        for turn in 0..styles {
            // Where few are tried, the last is any of the others.
            let style = if turn + 1 == styles { turn + seed as usize } else { turn };
            let data = Data::new(STYLES[style % STYLES.len()], seed + turn as u64);
            let data = Data { is_tame: self.is_relaxed, row: rows[turn / STYLES.len() % 2], ..data };
            self.confirm(&trial.call, &data, suspicion, symbols, fuel)?;
            if fuel.left < 0 {
                break;
            }
        }
        Ok(())
    }

    /// Makes the caller's objects hold what they held before one call of a row.
    fn enter_round(&mut self, call: &Call, round: usize, data: Option<&Data>) {
        (self.world.values, self.world.round) = (call.at_round(round).values, round as u32);
        (self.world.overlap, self.world.data) = (call.overlap, data.cloned());
    }

    fn place(&self, address: u64) -> String {
        let name = self.world.name(object_at(address), self.world.offset_of(address));
        if name.starts_with(RESULT) { name } else { format!("`{name}`") }
    }

    fn unproved(&self, claim: Claim, found: &[Outcome]) -> Remark {
        let writer = found.iter().flat_map(|it| &it.outputs).find(|output| output.address == claim.address);
        match found.iter().flat_map(|it| &it.hazards).next().filter(|_| claim.address == 0) {
            Some((_, fault)) => self.remark(B, format!("it is not shown that it never {}", fault.what), fault.pc),
            None if claim.address == 0 => Remark::new("it is not shown that the two print the same"),
            None => {
                let text =
                    format!("the two compute {} in ways that are not shown to be equal", self.place(claim.address));
                self.remark(B, text, writer.map_or(0, |output| output.writer))
            }
        }
    }

    /// The cells that either wrote. One that the other did not write has its first value there.
    fn cells(&mut self, graph: &mut Graph, outcomes: [&Outcome; 2]) -> Vec<Cell> {
        let (mut rests, mut cells) = (outcomes.map(|outcome| &outcome.outputs[..]), vec![]);
        while let Some(&Output { address, ty, .. }) =
            rests.iter().filter_map(|rest| rest.first()).min_by_key(|it| it.address)
        {
            let sides = [A, B].map(|side| match rests[side].split_first() {
                Some((output, rest)) if output.address == address => {
                    rests[side] = rest;
                    (output.value, output.writer)
                }
                _ => {
                    let (object, offset) = (object_at(address), self.world.offset_of(address));
                    let layout = self.world[object].layout.clone();
                    let leaf = layout.as_ref().and_then(|layout| layout.leaf(offset));
                    (leaf.map_or(Value::default(), |leaf| self.world.initial(graph, object, &leaf)), 0)
                }
            });
            cells.push(Cell { address, ty, sides });
        }
        cells
    }

    /// Adds what must be proved of one call, and returns what cannot be.
    fn claims(&mut self, graph: &mut Graph, [a, b]: [&Outcome; 2], claims: &mut Vec<Claim>) -> Option<Remark> {
        for Cell { address, ty, sides } in self.cells(graph, [a, b]) {
            if !sides[A].0.is(sides[B].0) {
                let nodes = sides.map(|(value, _)| value.id(graph, ty));
                claims.extend((graph[nodes[A]].op != Op::Undefined).then_some(Claim { nodes, ty, address }));
            }
        }
        let excused: FxHashSet<Id> = a.hazards.iter().map(|hazard| hazard.0).collect();
        let hazards = Vec::from_iter(b.hazards.iter().filter(|hazard| !excused.contains(&hazard.0)));
        if let Some((_, fault)) = hazards.get(MAX_HAZARDS) {
            return Some(self.remark(B, format!("it is not shown that it never {}", fault.what), fault.pc));
        }
        // Where the reference has a fault too, the other may do anything.
        let mut excuses = FxHashMap::<Id, Vec<Id>>::default();
        for &(excuse, _) in a.hazards.iter().filter(|_| !hazards.is_empty()) {
            excuses.entry(graph.last_input(excuse)).or_default().push(excuse);
        }
        for &(condition, _) in hazards {
            let related = excuses.get(&graph.last_input(condition)).into_iter().flatten().take(8);
            let unexcused = related.fold(condition, |condition, &excuse| {
                let is_defined = graph.not(excuse);
                graph.and(condition, is_defined)
            });
            claims.push(Claim { nodes: [graph.integer(0), unexcused], ty: Scalar::Bool, address: 0 });
        }
        let are_alike =
            a.effects.iter().zip(&b.effects).all(|(a, b)| (&a.text, a.values.len()) == (&b.text, b.values.len()));
        if a.effects.len() != b.effects.len() || !are_alike {
            return Some(self.remark(B, "the two print with different calls", b.effects.first().map_or(0, |it| it.pc)));
        }
        let printed = a.effects.iter().zip(&b.effects).flat_map(|(a, b)| a.values.iter().zip(&b.values));
        claims.extend(printed.filter(|(a, b)| a != b).map(|(&a, &b)| Claim {
            nodes: [a, b],
            ty: Scalar::I64,
            address: 0,
        }));
        None
    }
}
