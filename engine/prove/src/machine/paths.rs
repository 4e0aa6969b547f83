//! Branches on data. Both ways are run, and their states are merged with selects where they meet.
//!
//! The state that is furthest back in the code runs first, so states meet at the earliest place, whatever the jumps.
//! While any state waits, every write is recorded with the old value. A waiting state is a position in that trail.

use super::{
    Machine, Run, Stop,
    memory::{Life, Slot},
};
use crate::{
    code::Pc,
    graph::{Graph, Id},
    scalar::{Op, Scalar},
    value::{Value, object_at},
};
use rustc_hash::FxHashSet;

/// A loop that forks more often than this is taken to have no bound but its data.
const MAX_WAITING: usize = 2500;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Register(usize, Scalar, Value),
    Memory(u64, Slot),
    Life(usize, Life),
}

impl Change {
    fn key(&self) -> u64 {
        match *self {
            Self::Register(index, ..) => index as u64,
            Self::Memory(address, _) => address,
            Self::Life(object, _) => !(object as u64),
        }
    }
}

/// A conjunction of tests, as its last test and the conjunction before that. The empty one is number 0.
#[derive(Clone, Copy, Default)]
struct Path {
    parent: usize,
    depth: u32,
    test: Id,
    /// The whole conjunction, once it was needed.
    whole: Id,
}

#[derive(Clone, Copy)]
struct Waiting {
    pc: Pc,
    path: usize,
    position: usize,
    /// The greatest position of this state and those before it.
    latest: usize,
}

#[derive(Default)]
pub(super) struct Paths {
    tree: Vec<Path>,
    current: usize,
    /// Those of each call are sorted, with the first to be met last.
    waiting: Vec<Waiting>,
    trail: Vec<Change>,
    seen: FxHashSet<u64>,
    changes: Vec<Change>,
}

impl Paths {
    #[inline]
    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    #[inline]
    pub fn record(&mut self, change: Change) {
        self.trail.push(change);
    }

    pub fn latest_test(&self) -> Option<Id> {
        (self.current != 0).then(|| self.tree[self.current].test)
    }

    pub fn trail_length(&self) -> usize {
        self.trail.len()
    }

    /// Forgets the registers of a thread that has paused.
    pub fn drop_registers(&mut self, from: usize) {
        let tail = self.trail.split_off(from.min(self.trail.len()));
        self.trail.extend(tail.into_iter().filter(|change| !matches!(change, Change::Register(..))));
    }

    /// The condition under which the current state runs.
    pub fn guard(&mut self, graph: &mut Graph) -> Id {
        let lacking: Vec<usize> = self.ancestors(self.current).take_while(|&path| self.tree[path].whole == 0).collect();
        for path in lacking.into_iter().rev() {
            let Path { parent, test, .. } = self.tree[path];
            self.tree[path].whole = if parent == 0 { test } else { graph.and(self.tree[parent].whole, test) };
        }
        if self.current == 0 { graph.integer(1) } else { self.tree[self.current].whole }
    }

    fn ancestors(&self, path: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(path), |&path| Some(self.tree.get(path)?.parent)).take_while(|&path| path != 0)
    }

    fn extend(&mut self, parent: usize, test: Id) -> usize {
        if self.tree.is_empty() {
            self.tree.push(Path::default());
        }
        self.tree.push(Path { parent, depth: self.tree[parent].depth + 1, test, whole: 0 });
        self.tree.len() - 1
    }

    fn suspend(&mut self, floor: usize, pc: Pc, path: usize) {
        let at = floor + self.waiting[floor..].partition_point(|other| other.pc >= pc);
        let position = self.trail.len();
        self.waiting.insert(at, Waiting { pc, path, position, latest: position });
        self.waiting[at..].iter_mut().for_each(|later| later.latest = position);
    }

    /// The path of two states together, and the test that holds in `other` and not in the current one.
    fn joined(&mut self, graph: &mut Graph, other: usize) -> (usize, Id) {
        let (ours, theirs) = (self.tree[self.current], self.tree[other]);
        if ours.parent == theirs.parent && self.current != 0 && graph.not(ours.test) == theirs.test {
            return (ours.parent, theirs.test);
        }
        let (mut ends, mut rests) = ([self.current, other], [graph.integer(1); 2]);
        while ends[0] != ends[1] {
            let deeper = usize::from(self.tree[ends[1]].depth > self.tree[ends[0]].depth);
            rests[deeper] = graph.and(self.tree[ends[deeper]].test, rests[deeper]);
            ends[deeper] = self.tree[ends[deeper]].parent;
        }
        let is_below = |state: &Waiting| ends[0] == 0 || self.ancestors(state.path).any(|path| path == ends[0]);
        match self.waiting.iter().rev().any(is_below) {
            true => (self.extend(ends[0], graph.or(rests[0], rests[1])), rests[1]),
            false => (ends[0], rests[1]),
        }
    }

    /// Takes the next waiting state, and what has changed since, with the values that it had.
    fn resume(&mut self) -> Option<(Waiting, Vec<Change>)> {
        let (state, mut changes) = (self.waiting.pop()?, std::mem::take(&mut self.changes));
        changes.clear();
        if self.seen.capacity() > 64 + 4 * (self.trail.len() - state.position) {
            self.seen = FxHashSet::default();
        }
        self.seen.clear();
        changes.extend(self.trail[state.position..].iter().filter(|change| self.seen.insert(change.key())));
        Some((state, changes))
    }

    /// Earlier states need only the first change of each place since `state`.
    fn settle(&mut self, state: Waiting, changes: Vec<Change>) {
        match self.waiting.last() {
            None => {
                self.current = 0;
                self.trail.clear();
                self.tree.clear();
            }
            Some(other) if other.latest <= state.position => {
                self.trail.truncate(state.position);
                self.trail.extend(&changes);
            }
            Some(_) => {}
        }
        self.changes = changes;
    }
}

impl Machine<'_> {
    /// Where the next waiting state of this call is. A jump to a label that was never placed also ends up there.
    pub(super) fn meeting_point(&self) -> Pc {
        self.paths.waiting[self.frame().waiting..].last().map_or(Pc::MAX, |state| state.pc)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, index: usize, ty: Scalar, value: Value) {
        if self.paths.waiting() != 0 {
            self.paths.record(Change::Register(index, ty, self.thread.regs[index]));
        }
        self.thread.regs[index] = value;
    }

    pub(super) fn fork(&mut self, mut test: Id, on: bool, target: Pc) -> Run<()> {
        if self.graph[test].op == Op::Undefined {
            test = self.graph.junk(self.graph[test].args[0]);
        }
        if !self.graph.has_data(test) || self.paths.waiting() > MAX_WAITING {
            return Err(Stop::Steer(test).into());
        }
        let opposite = self.graph.not(test);
        let (jumps, stays) = if on { (test, opposite) } else { (opposite, test) };
        let recent = self.paths.ancestors(self.paths.current).take(16).map(|path| self.paths.tree[path].test);
        if let Some(known) = recent.into_iter().find(|&known| known == test || known == opposite) {
            self.thread.pc = if known == jumps { target } else { self.thread.pc };
            return Ok(());
        }
        let mut ways = [(target, jumps), (self.thread.pc, stays)]
            .map(|(pc, test)| (pc, self.paths.extend(self.paths.current, test)));
        ways.sort_unstable();
        self.paths.suspend(self.frame().waiting, ways[1].0, ways[1].1);
        (self.thread.pc, self.paths.current) = ways[0];
        self.fuel -= 10;
        Ok(())
    }

    /// The current state has come to a waiting one, or has jumped past it.
    pub(super) fn meet(&mut self) -> Run<()> {
        if self.thread.pc == Pc::MAX || self.frame().waiting == self.paths.waiting() {
            return Err(Stop::Beyond("a jump into code that it cannot read".into(), self.frame().back).into());
        }
        if self.thread.pc > self.meeting_point() {
            self.paths.suspend(self.frame().waiting, self.thread.pc, self.paths.current);
            return self.abandon();
        }
        let Some((state, changes)) = self.paths.resume() else { return Ok(()) };
        let (path, test) = self.paths.joined(self.graph, state.path);
        let test = Value::of(self.graph, test);
        self.fuel -= (self.paths.trail.len() - state.position) as i64;
        for change in &changes {
            let merged = match *change {
                Change::Register(index, ..) if index >= self.thread.regs.len() => continue,
                Change::Register(index, ty, old) => {
                    Change::Register(index, ty, self.select(ty, test, old, self.thread.regs[index])?)
                }
                Change::Memory(address, old) => Change::Memory(address, self.merged(address, test, old)?),
                Change::Life(object, old) if old == self.objects[object].life => continue,
                Change::Life(object, _) => Change::Life(object, Life::Doubtful),
            };
            self.redo(merged);
        }
        self.paths.current = path;
        self.paths.settle(state, changes);
        Ok(())
    }

    /// Goes on with the next waiting state, in place of the current one.
    pub(super) fn abandon(&mut self) -> Run<()> {
        if let Some((state, changes)) = self.paths.resume() {
            self.fuel -= (self.paths.trail.len() - state.position) as i64;
            changes.iter().for_each(|change| self.redo(*change));
            (self.thread.pc, self.paths.current) = (state.pc, state.path);
            self.paths.settle(state, changes);
        }
        self.check_fuel()
    }

    fn redo(&mut self, change: Change) {
        match change {
            Change::Register(index, ..) if index >= self.thread.regs.len() => {}
            Change::Register(index, ty, value) => self.assign(index, ty, value),
            Change::Memory(address, slot) => {
                let shift = self.shift;
                let old = std::mem::replace(self.objects[object_at(address)].slot(address, shift), slot);
                self.paths.record(Change::Memory(address, old));
            }
            Change::Life(object, life) => self.set_life(object, life),
        }
    }
}
