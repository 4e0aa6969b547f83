//! Proves expressions equal that are not the same node.
//!
//! Fingerprints settle algebra. What they leave is swept from the inputs up: a node of the second program that has the
//! same values on samples as one of the first is proved equal to it by a small circuit, and takes its fingerprint.

mod circuit;
mod field;
mod prints;

use crate::{
    data::{Constants, Data, STYLES},
    graph::{Graph, Id},
    scalar::{self, Op, Scalar, Trouble, mix},
};
use circuit::{Answer, Part};
use prints::Prints;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

const SAMPLES: usize = 14;
/// What a node's fingerprint and samples cost, and a gate of a circuit, in instructions.
const PRINT_FUEL: i64 = 20;
const SAMPLE_FUEL: i64 = 60;
const GATE_FUEL: i64 = 40;

/// Two nodes that should be equal, the reference's first.
#[derive(Clone, Copy)]
pub struct Claim {
    pub nodes: [Id; 2],
    pub ty: Scalar,
    /// The cell that it is about; 0 for any other claim.
    pub address: u64,
}

pub enum Sweep {
    Proved,
    Failed {
        claim: Claim,
        /// The values of some cells on which it may fail, by address.
        chosen: FxHashMap<u64, u64>,
        /// The question was too large for the solver.
        is_too_hard: bool,
    },
    OutOfFuel,
}

/// The answers so far. Every element of an array asks the same question.
#[derive(Default)]
pub struct Circuits(FxHashMap<(Vec<Part>, [usize; 2]), bool>);

fn roots(claims: &[Claim]) -> impl Iterator<Item = Id> {
    claims.iter().flat_map(|claim| claim.nodes)
}

/// The claims that algebra does not prove, or `None` without enough fuel.
pub fn by_algebra(graph: &mut Graph, claims: &[Claim], fuel: &mut i64) -> Option<Vec<Claim>> {
    *fuel -= PRINT_FUEL * i64::from(graph.count());
    let cone = (*fuel >= 0).then(|| graph.cone(roots(claims)))?;
    let mut prints = Prints::new(graph, &cone, roots(claims));
    for id in cone {
        prints.add(graph, id);
        *fuel -= 5 * std::mem::take(&mut prints.work);
        (*fuel >= 0).then_some(())?;
    }
    Some(claims.iter().copied().filter(|claim| !prints.are_equal(claim.nodes[0], claim.nodes[1], claim.ty)).collect())
}

struct Sweeper<'a> {
    graph: &'a mut Graph,
    prints: Prints,
    circuits: &'a mut Circuits,
    /// The first node that only the second program has.
    second: Id,
    fuel: &'a mut i64,
}

pub fn by_circuits(
    graph: &mut Graph,
    claims: &[Claim],
    second: Id,
    constants: &Constants,
    circuits: &mut Circuits,
    fuel: &mut i64,
) -> Sweep {
    let cone = graph.cone(roots(claims));
    *fuel -= SAMPLE_FUEL * cone.len() as i64 + PRINT_FUEL * i64::from(graph.count());
    if *fuel < 0 {
        return Sweep::OutOfFuel;
    }
    let data: [Data; SAMPLES] = std::array::from_fn(|lane| Data::new(STYLES[lane % STYLES.len()], lane as u64));
    let data = data.map(|data| Data { is_tame: graph.is_relaxed, ..data });
    let mut sweeper = Sweeper { prints: Prints::new(graph, &cone, roots(claims)), graph, circuits, second, fuel };
    let mut samples: FxHashMap<Id, [u64; SAMPLES]> = FxHashMap::default();
    let (mut classes, mut likes) = (FxHashMap::default(), FxHashMap::<u64, Vec<Id>>::default());
    for id in cone {
        sweeper.prints.add(sweeper.graph, id);
        let node = sweeper.graph[id];
        let kind = (node.ty.is_real().then_some(node.ty), sweeper.is_huge(id));
        let class = *classes.entry((kind, sweeper.prints.of[id as usize][3])).or_insert(id);
        let first = sweeper.prints.same[class as usize];
        if class != id {
            sweeper.unite(id, first);
            continue;
        }
        let operands = [0, 1, 2]
            .map(|at| node.operands().get(at).map_or([0; SAMPLES], |&it| samples[&sweeper.prints.same[it as usize]]));
        let values: [u64; SAMPLES] =
            std::array::from_fn(|lane| sample(sweeper.graph, id, operands.map(|it| it[lane]), &data[lane], constants));
        samples.insert(id, values);
        let likes = likes.entry(values.into_iter().fold(kind.0.map_or(0, Scalar::size), mix)).or_default();
        if id < second || node.op == Op::Constant {
            likes.push(id);
        } else if node.ty != Scalar::Bool && sweeper.is_interpreted(id) {
            let candidates = likes.iter().take(2).chain(likes.iter().skip(2).rev().take(2));
            if let Some(like) = candidates.into_iter().find(|&&like| sweeper.is_locally_equal([like, id])) {
                sweeper.unite(id, *like);
            }
        }
        *sweeper.fuel -= 5 * std::mem::take(&mut sweeper.prints.work);
        if *sweeper.fuel < 0 {
            return Sweep::OutOfFuel;
        }
    }
    claims.iter().find_map(|claim| sweeper.settle(*claim)).unwrap_or(Sweep::Proved)
}

fn sample(graph: &Graph, id: Id, [a, b, c]: [u64; 3], data: &Data, constants: &Constants) -> u64 {
    let node = graph[id];
    let types = || node.operands().iter().map(|&operand| graph[operand].ty);
    let value = match (node.op, node.operands().len()) {
        (Op::Constant, _) => Ok(node.constant().unwrap_or(0)),
        (Op::Input, _) => Ok(data.cell(constants, node.ty, a, node.args[1])),
        (Op::Undefined | Op::Junk, _) => Ok(0),
        (Op::Select, _) => Ok(if a != 0 { b } else { c }),
        (Op::Fma, _) => Ok(scalar::fma(node.ty, [a, b, c])),
        (op, 1) => scalar::unary(op, graph[node.args[0]].ty, node.ty, a),
        (op, _) if op.compares() => {
            let own = types().find(|ty| ty.is_real() || matches!(ty, Scalar::U64 | Scalar::Pointer));
            scalar::binary(op, own.unwrap_or(Scalar::I64), a, b)
        }
        (op, _) => scalar::binary(op, node.ty, a, b),
    };
    match value {
        Ok(bits) if node.ty.is_real() && node.ty.real(bits).is_nan() => node.ty.rounded(f64::NAN),
        Ok(bits) | Err(Trouble::Overflow(bits)) => bits,
        Err(_) => 0,
    }
}

impl Sweeper<'_> {
    fn is_huge(&mut self, id: Id) -> bool {
        !self.graph[id].ty.is_real() && self.graph.range(id).1 > i64::MAX.into()
    }

    fn unite(&mut self, id: Id, first: Id) {
        (self.prints.same[id as usize], self.prints.of[id as usize]) = (first, self.prints.of[first as usize]);
    }

    fn is_interpreted(&self, id: Id) -> bool {
        let node = &self.graph[id];
        node.operands()
            .last()
            .is_some_and(|&last| circuit::is_interpreted(node.op, node.ty, self.graph[last].ty.is_real()))
    }

    /// Opens up to `most` nodes, the nearest to the root first, and returns those at which it stopped.
    fn open(&self, root: Id, most: usize, opened: &mut FxHashSet<Id>, may_open: impl Fn(Id) -> bool) -> FxHashSet<Id> {
        let (mut pending, mut seen, mut frontier) =
            (VecDeque::from([root]), FxHashSet::default(), FxHashSet::default());
        while let Some(id) = pending.pop_front() {
            if seen.len() < most && may_open(id) && self.is_interpreted(id) {
                opened.insert(id);
                let operands = self.graph[id].operands().iter().map(|&operand| self.prints.same[operand as usize]);
                pending.extend(operands.filter(|&operand| seen.insert(operand)));
            } else {
                frontier.insert(id);
            }
        }
        frontier
    }

    /// The circuit of two nodes, and the node of each part.
    fn parts(&mut self, roots: [Id; 2], opened: &FxHashSet<Id>) -> (Vec<Part>, [usize; 2], Vec<Id>) {
        fn add(
            this: &mut Sweeper,
            id: Id,
            opened: &FxHashSet<Id>,
            parts: &mut Vec<Part>,
            known: &mut FxHashMap<Id, usize>,
        ) -> usize {
            if let Some(position) = known.get(&id) {
                return *position;
            }
            let node = this.graph[id];
            let part = match node.constant() {
                Some(bits) => Part::Constant(node.ty, bits),
                None if opened.contains(&id) => {
                    let mut args = [0; 3];
                    for (arg, &operand) in args.iter_mut().zip(node.operands()) {
                        *arg = add(this, this.prints.same[operand as usize], opened, parts, known);
                    }
                    Part::Apply(node.op, node.ty, args)
                }
                None => {
                    let (least, greatest) = this.graph.range(id);
                    Part::Free(node.ty, (least >= 0).then(|| i128::BITS - greatest.leading_zeros()))
                }
            };
            known.insert(id, parts.len());
            parts.push(part);
            parts.len() - 1
        }
        let (mut parts, mut known) = (vec![], FxHashMap::default());
        let roots = roots.map(|root| add(self, root, opened, &mut parts, &mut known));
        let mut ids = vec![0; parts.len()];
        known.into_iter().for_each(|(id, position)| ids[position] = id);
        *self.fuel -= 20 * parts.len() as i64;
        (parts, roots, ids)
    }

    fn solve(&mut self, parts: &[Part], roots: [usize; 2], conflicts: i64) -> Answer {
        let conflicts = conflicts.min(*self.fuel / (50 * GATE_FUEL));
        let (answer, work) = circuit::compare(parts, roots, self.graph.is_relaxed, conflicts);
        *self.fuel -= GATE_FUEL * work;
        answer
    }

    /// First down to the nodes that the two share, and then a little further.
    fn is_locally_equal(&mut self, [first, second]: [Id; 2]) -> bool {
        let (mut near, mut wider) = (FxHashSet::default(), FxHashSet::default());
        let shared = self.open(second, 120, &mut near, |id| id >= self.second);
        self.open(first, 120, &mut near, |id| !shared.contains(&id));
        for root in [first, second] {
            self.open(root, 24, &mut wider, |_| true);
        }
        [near, wider].iter().any(|opened| {
            let (parts, roots, _) = self.parts([first, second], opened);
            let question = (parts, roots);
            self.circuits.0.get(&question).copied().unwrap_or_else(|| {
                let is_equal = matches!(self.solve(&question.0, roots, 3000), Answer::Equal);
                self.circuits.0.insert(question, is_equal);
                is_equal
            })
        })
    }

    /// `None` if the claim is proved.
    fn settle(&mut self, claim: Claim) -> Option<Sweep> {
        let nodes = claim.nodes.map(|node| self.prints.same[node as usize]);
        if self.prints.are_equal(nodes[0], nodes[1], claim.ty) || self.is_locally_equal(nodes) {
            return None;
        }
        let mut opened = FxHashSet::default();
        nodes.iter().for_each(|&root| drop(self.open(root, 400, &mut opened, |_| true)));
        let (parts, roots, ids) = self.parts(nodes, &opened);
        let question = (parts, roots);
        let values = match self.circuits.0.get(&question) {
            Some(true) => return None,
            _ => match self.solve(&question.0, roots, 20_000) {
                Answer::Equal => {
                    self.circuits.0.insert(question, true);
                    return None;
                }
                Answer::Differ(values) => values,
                Answer::Unknown => vec![],
            },
        };
        let is_cut = ids.iter().any(|id| !opened.contains(id) && self.is_interpreted(*id));
        let is_too_hard = is_cut || values.is_empty();
        let cell = |(id, value): (Id, u64)| {
            let node = self.graph[id];
            Some((self.graph[(node.op == Op::Input).then_some(node.args[0])?].constant()?, value))
        };
        Some(Sweep::Failed { claim, chosen: ids.into_iter().zip(values).filter_map(cell).collect(), is_too_hard })
    }
}
