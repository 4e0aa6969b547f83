//! Concrete runs, which alone may say that the second program is wrong.

use super::{Cell, Fuel, Judgement, bounds::Limits};
use crate::{
    Finding, Symptom,
    code::Pc,
    data::Data,
    graph::{Graph, Id},
    machine::{Effect, Fault, Outcome},
    pair::{A, B, Halt, Pair, Ran},
    scalar::{Op, Scalar},
    value::object_at,
    world::{Call, Knob},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The error that reals may have where the reference itself lets OpenMP reorder them.
const DEFAULT_TOLERANCE: f64 = 1e-4;
/// A difference must be this many times what other rounding makes of the reference.
const ROUNDING_MARGIN: f64 = 30.0;
/// The most inputs that a message lists.
const MAX_INPUTS: usize = 6;

/// What the symbolic runs leave in doubt.
#[derive(Default)]
pub struct Suspicion {
    /// The cells that are not proved equal, if both runs came to their end.
    pub cells: Option<FxHashMap<u64, [Id; 2]>>,
    pub fault: Option<Fault>,
    /// For each call of the row.
    pub limits: Vec<Limits>,
}

impl Pair<'_> {
    /// Fails if the data shows a difference. Rounding can tip a test by chance, so reordered reals must differ twice.
    pub(super) fn confirm(
        &mut self,
        call: &Call,
        data: &Data,
        suspicion: &Suspicion,
        symbols: &Graph,
        fuel: &mut Fuel,
    ) -> Result<(), Judgement> {
        let Some(finding) = self.refute(call, data, suspicion, symbols, fuel) else { return Ok(()) };
        let may_be_chance = self.is_relaxed && matches!(finding.symptom, Symptom::Differs { .. });
        if may_be_chance && self.refute(call, &data.reseeded(), suspicion, symbols, fuel).is_none() {
            return Ok(());
        }
        Err(Judgement::Refuted(finding.into()))
    }

    fn concretely(&mut self, side: usize, call: &Call, data: &Data, graph: &mut Graph, fuel: &mut Fuel) -> Ran {
        let mut own = fuel.limit;
        let (ran, coverage) = self.run(side, call, Some(data), graph, &mut own);
        fuel.left -= fuel.limit - own;
        if coverage.skipped.is_some() { Err(Halt::Fuel) } else { ran }
    }

    fn refute(
        &mut self,
        call: &Call,
        data: &Data,
        suspicion: &Suspicion,
        symbols: &Graph,
        fuel: &mut Fuel,
    ) -> Option<Finding> {
        let mut graph = Graph::new(false);
        let expected = self.concretely(A, call, data, &mut graph, fuel).ok()?;
        let nudged = match self.is_relaxed {
            true => self.concretely(A, call, &Data { is_nudged: true, ..data.clone() }, &mut graph, fuel).ok()?,
            false => vec![],
        };
        let alone = match self.world.knobs.iter().position(|knob| *knob == Knob::Threads) {
            Some(threads) if self.programs[A].has_locks => {
                self.concretely(A, &call.with(threads, 1), data, &mut graph, fuel).ok()?
            }
            _ => vec![],
        };
        let found = match self.concretely(B, call, data, &mut graph, fuel) {
            Ok(found) => found,
            Err(Halt::Fault(fault)) => return Some(self.fault(call, fault)),
            Err(_) => return None,
        };
        for (round, (expected, found)) in expected.iter().zip(&found).enumerate() {
            self.enter_round(call, round, Some(data));
            let allowed = nudged.get(round).map(|nudged| self.allowances(&mut graph, [expected, nudged]));
            // The order in which the reference's threads take their locks decides these.
            let unsteady = alone.get(round).map_or(vec![], |alone| self.cells(&mut graph, [expected, alone]));
            let unsteady = FxHashSet::from_iter(
                unsteady.iter().filter(|it| !it.sides[A].0.is(it.sides[B].0)).map(|it| object_at(it.address)),
            );
            for Cell { address, ty, sides: [(a, ours), (b, theirs)] } in self.cells(&mut graph, [expected, found]) {
                let nodes = suspicion.cells.as_ref().map(|cells| cells.get(&address));
                let allowed =
                    allowed.as_ref().map(|allowed| allowed.get(&object_at(address)).copied().unwrap_or_default());
                let is_open = a.node == 0 && !matches!(nodes, Some(None)) && !unsteady.contains(&object_at(address));
                if is_open && (b.node != 0 || !agree(ty, a.bits, b.bits, allowed)) {
                    let (expected, place) = (self.show(ty, a.bits), self.place(address));
                    let found = if b.node == 0 { self.show(ty, b.bits) } else { "uninitialised".into() };
                    let inputs = nodes.flatten().map_or(vec![], |nodes| self.inputs(symbols, *nodes, data));
                    let difference = self.difference(
                        call,
                        Symptom::Differs { place, expected, found },
                        "last written",
                        [ours, theirs],
                    );
                    return Some(Finding { inputs, ..difference });
                }
            }
            if let Some(fault) = suspicion.limits.get(round).and_then(|limits| self.overreach(limits, &found.extents))
                && self.overreach(&suspicion.limits[round], &expected.extents).is_none()
            {
                return Some(self.fault(call, fault));
            }
            if let Some(finding) = self.misprint(call, &graph, [&expected.effects, &found.effects]) {
                return Some(finding);
            }
        }
        None
    }

    /// Our output keeps the calls that print. Other code may print the same text by other calls.
    fn misprint(&self, call: &Call, graph: &Graph, effects: [&[Effect]; 2]) -> Option<Finding> {
        let number = |&id: &Id| match graph[id].constant() {
            Some(_) if graph[id].ty.is_real() && self.is_relaxed => "a real".into(),
            Some(bits) => graph[id].ty.show(bits),
            None => "an uninitialised value".to_owned(),
        };
        let show = |effect: Option<&Effect>| match effect {
            Some(effect) => {
                effect.values[1..].iter().map(number).fold(effect.text.clone(), |text, it| format!("{text} {it}"))
            }
            None => "missing".into(),
        };
        let count = if self.options.is_output && !self.programs[A].has_threads {
            effects[A].len().max(effects[B].len())
        } else {
            0
        };
        (0..count).find_map(|position| {
            let [expected, found] = effects.map(|effects| show(effects.get(position)));
            let pcs = effects.map(|effects| effects.get(position).map_or(0, |effect| effect.pc));
            let place = format!("output call {}", position + 1);
            (expected != found && !expected.contains("uninitialised"))
                .then(|| self.difference(call, Symptom::Differs { place, expected, found }, "printed", pcs))
        })
    }

    /// For each object, how far its reals and its integers may be off.
    fn allowances(&mut self, graph: &mut Graph, outcomes: [&Outcome; 2]) -> FxHashMap<usize, [f64; 2]> {
        let (tolerance, mut allowed) =
            (self.options.tolerance.unwrap_or(DEFAULT_TOLERANCE), FxHashMap::<usize, [f64; 2]>::default());
        for Cell { address, ty, sides } in self.cells(graph, outcomes) {
            let [a, b] = sides.map(|(value, _)| magnitude(ty, value.bits));
            let own = (ROUNDING_MARGIN * (a - b).abs()).max(if ty.is_real() { tolerance * a.abs() } else { 0.0 });
            let most = &mut allowed.entry(object_at(address)).or_default()[usize::from(!ty.is_real())];
            *most = if own.is_finite() { most.max(own) } else { *most };
        }
        allowed
    }

    fn show(&self, ty: Scalar, bits: u64) -> String {
        match ty {
            Scalar::Pointer if bits == 0 => "NULL".into(),
            Scalar::Pointer if self.world.has(object_at(bits)) => format!("the address of {}", self.place(bits)),
            _ => ty.show(bits),
        }
    }

    /// The inputs that a cell depends on, if they are few.
    fn inputs(&self, symbols: &Graph, nodes: [Id; 2], data: &Data) -> Vec<String> {
        let leaves = nodes.into_iter().flat_map(|node| symbols.leaves(node)).map(|leaf| symbols[leaf]);
        let inputs = leaves.filter(|leaf| leaf.op == Op::Input && leaf.args[1] == self.world.round);
        let cells: BTreeMap<u64, Scalar> =
            inputs.filter_map(|input| Some((symbols[input.args[0]].constant()?, input.ty))).collect();
        let describe = |(&address, &ty): (&u64, &Scalar)| {
            let bits = data.cell(&self.world.constants, ty, address, self.world.round);
            format!("{}={}", self.world.name(object_at(address), self.world.offset_of(address)), ty.show(bits))
        };
        cells.iter().filter(|_| cells.len() <= MAX_INPUTS).map(describe).collect()
    }

    /// `pcs` are the instructions that did so in each program, or 0.
    fn difference(&self, call: &Call, symptom: Symptom, done: &str, pcs: [Pc; 2]) -> Finding {
        let label = |side: usize| match pcs[1 - side] {
            0 => self.remark(side, format!("{done} here, and never in the other file"), pcs[side]),
            _ => self.remark(side, format!("{done} here"), pcs[side]),
        };
        Finding { symptom, call: self.world.describe(call), inputs: vec![], labels: [B, A].map(label).into() }
    }

    fn fault(&self, call: &Call, Fault { is_race, what, pc, other }: Fault) -> Finding {
        let other = other.map(|pc| self.remark(B, if is_race { "and here" } else { "the value is from here" }, pc));
        let labels = [self.remark(B, "here", pc)].into_iter().chain(other).collect();
        let symptom = if is_race { Symptom::Races(what) } else { Symptom::Faults(what) };
        Finding { symptom, call: self.world.describe(call), inputs: vec![], labels }
    }
}

fn magnitude(ty: Scalar, bits: u64) -> f64 {
    if ty.is_real() { ty.real(bits) } else { ty.number(bits) as f64 }
}

fn agree(ty: Scalar, a: u64, b: u64, allowed: Option<[f64; 2]>) -> bool {
    let (x, y) = (magnitude(ty, a), magnitude(ty, b));
    let is_close = |allowed: [f64; 2]| match ty.is_real() {
        true => !x.is_finite() || (x - y).abs() <= allowed[0],
        false => (x - y).abs() < allowed[1],
    };
    a == b || x.is_nan() && y.is_nan() || allowed.is_some_and(is_close)
}
