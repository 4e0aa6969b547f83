//! Threads and lanes. They run one after another, while each slot remembers who touched it, so a race shows every time.

use super::{Fault, Frame, Machine, Pause, Run, Stop, Thread, memory::Class};
use crate::{
    code::Pc,
    value::{THREAD, Value},
    world::Knob,
};

const MANY: u8 = u8::MAX;
/// No processor runs more iterations of a `simd` loop at once.
const MAX_LANES: u64 = 64;

#[derive(Clone, Copy, Default)]
struct Touch {
    /// 0 for nobody.
    thread: u8,
    lock: u8,
    /// The piece of shared work, which any thread might have been given; 0 outside one.
    piece: u32,
    pc: Pc,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Shadow {
    phase: u32,
    /// The reads and the writes since the last barrier.
    touches: [Touch; 2],
}

/// The last read and write: the iteration, the number of accesses before it in that iteration, and the instruction.
pub(super) type LaneShadow = [(u32, u32, Pc); 2];

#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    count: u64,
    chunk: u64,
    next: u64,
    /// Static loops give the same iteration to the same thread. Others start their pieces at a number of their own.
    first_piece: u32,
    loops: u32,
    piece: u32,
    has_last: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Lockstep {
    /// Only the outermost `simd` loop is watched.
    depth: u32,
    first: u32,
    /// 0 outside an iteration.
    iteration: u32,
    width: u32,
    accesses: u32,
}

impl Touch {
    fn races(self, other: Self, is_own: bool) -> bool {
        let pieces_differ = !is_own && self.piece != other.piece && self.piece != 0 && other.piece != 0;
        self.thread != 0
            && (self.thread != other.thread || pieces_differ)
            && (self.lock == 0 || self.lock != other.lock)
    }

    fn with(self, other: Self) -> Self {
        match self.thread {
            0 => other,
            _ => Self {
                thread: if self.thread == other.thread { self.thread } else { MANY },
                lock: if self.lock == other.lock { self.lock } else { 0 },
                piece: if self.piece == other.piece || other.piece == 0 {
                    self.piece
                } else if self.piece == 0 {
                    other.piece
                } else {
                    u32::MAX
                },
                pc: self.pc,
            },
        }
    }
}

impl Machine<'_> {
    pub(super) fn most_threads(&self) -> Value {
        self.world.setting(Knob::Threads).unwrap_or(Value::new(1, 0))
    }

    /// Runs a parallel region. An odd number of threads take their turns backwards, so that two orders are tried.
    pub(super) fn team(&mut self, asked: Value) -> Run<()> {
        let size = match self.concrete(asked)? {
            _ if self.thread.identity != 0 => 1,
            0 => self.most_threads().bits,
            asked if asked < MANY.into() => asked,
            asked if (asked as i64) < 0 => return self.fault("asks for a negative number of threads"),
            _ => return self.beyond("a team of so many threads"),
        };
        let (frame, parent) = (self.frame(), &self.thread);
        let member = |number: u64| Thread {
            regs: parent.regs[frame.base..].to_vec(),
            frames: vec![Frame { base: 0, waiting: self.paths.waiting(), objects: 0, ..frame }],
            objects: vec![],
            pc: parent.pc,
            number,
            team: size,
            identity: if size == 1 { parent.identity } else { number as u8 + 1 },
            share: Share { piece: parent.share.piece, ..Share::default() },
            lock: parent.lock,
            lockstep: parent.lockstep,
        };
        let mut team: Vec<Thread> = (0..size).map(member).collect();
        if self.most_threads().bits % 2 == 1 {
            team.reverse();
        }
        self.fuel -= (size * team[0].regs.len() as u64 / 8) as i64;
        self.regions += u32::from(size > 1);
        let ended = self.take_turns(&mut team);
        team.into_iter().flat_map(|thread| thread.objects).for_each(|object| self.release(object));
        ended
    }

    fn take_turns(&mut self, team: &mut [Thread]) -> Run<()> {
        loop {
            self.phase += u32::from(team.len() > 1);
            let mut finished = 0;
            for thread in team.iter_mut() {
                let from = self.paths.trail_length();
                std::mem::swap(&mut self.thread, thread);
                let pause = self.run();
                std::mem::swap(&mut self.thread, thread);
                self.paths.drop_registers(from);
                finished += usize::from(matches!(pause?, Pause::Done));
            }
            match finished {
                0 => {}
                _ if finished == team.len() => return Ok(()),
                _ => return self.fault("has a barrier that only some threads reach"),
            }
        }
    }

    pub(super) fn share(&mut self, count: Value, chunk: Value, is_static: bool) -> Run<()> {
        let (count, chunk) = (self.concrete(count)?, self.concrete(chunk)?.max((!is_static).into()));
        let Share { loops, piece, .. } = self.thread.share;
        let first_piece = if is_static { 1 } else { (loops % 200 + 1) << 24 };
        self.thread.share = Share { count, chunk, next: 0, first_piece, loops: loops + 1, piece, has_last: false };
        Ok(())
    }

    pub(super) fn is_mine(&mut self) -> bool {
        let Thread { share, number, team, .. } = &mut self.thread;
        let piece = share.next / share.chunk.max(1);
        let owner = match share.chunk {
            0 => share.next * *team / share.count.max(1),
            _ if share.first_piece == 1 => piece % *team,
            _ => (piece + u64::from(share.loops)) % *team,
        };
        share.next += 1;
        if *team > 1 {
            share.piece = share.first_piece + piece as u32;
        }
        share.has_last = owner == *number;
        share.has_last
    }

    pub(super) fn end_share(&mut self) -> bool {
        if self.thread.team > 1 {
            self.thread.share.piece = 0;
        }
        self.thread.share.has_last
    }

    pub(super) fn begin_lanes(&mut self, most: u64) {
        let lockstep = &mut self.thread.lockstep;
        lockstep.depth += 1;
        if lockstep.depth == 1 {
            (lockstep.first, lockstep.width) =
                (self.lanes + 1, if most == 0 { MAX_LANES } else { most.min(MAX_LANES) } as u32);
        }
    }

    pub(super) fn next_lane(&mut self) {
        if self.thread.lockstep.depth == 1 {
            self.lanes += 1;
            (self.thread.lockstep.iteration, self.thread.lockstep.accesses) = (self.lanes, 0);
        }
    }

    pub(super) fn end_lanes(&mut self) {
        self.thread.lockstep.depth -= 1;
        if self.thread.lockstep.depth == 0 {
            self.thread.lockstep.iteration = 0;
        }
    }

    #[inline(always)]
    pub(super) fn watch(&mut self, object: usize, first: usize, count: usize, at: Value, writes: bool) -> Run<()> {
        if self.thread.identity != 0 {
            self.watch_threads(object, first, count, at, writes)?;
        }
        if self.thread.lockstep.iteration != 0 { self.watch_lanes(object, first, count, at, writes) } else { Ok(()) }
    }

    fn watch_threads(&mut self, number: usize, first: usize, count: usize, at: Value, writes: bool) -> Run<()> {
        let touch = Touch {
            thread: self.thread.identity,
            lock: self.thread.lock,
            piece: self.thread.share.piece,
            pc: self.pc(),
        };
        let object = &mut self.objects[number];
        // A thread's own memory serves all its iterations.
        let is_own = object.region == self.regions || at.taint & THREAD != 0;
        if object.shadows.len() < first + count {
            object.shadows.resize(object.slots.len(), Shadow::default());
        }
        self.fuel -= 1;
        for shadow in &mut object.shadows[first..first + count] {
            if shadow.phase != self.phase {
                *shadow = Shadow { phase: self.phase, ..Shadow::default() };
            }
            if let Some(other) = shadow.touches[usize::from(!writes)..].iter().find(|other| other.races(touch, is_own))
            {
                let other = other.pc;
                return self.race(format!("has a race on {}", self.describe(at.bits)), other);
            }
            shadow.touches[usize::from(writes)] = shadow.touches[usize::from(writes)].with(touch);
        }
        Ok(())
    }

    /// In lockstep, an early access of a later iteration comes before a late access of an earlier one.
    fn watch_lanes(&mut self, number: usize, first: usize, count: usize, at: Value, writes: bool) -> Run<()> {
        self.thread.lockstep.accesses += 1;
        let (now, pc, object) = (self.thread.lockstep, self.pc(), &mut self.objects[number]);
        if object.lane_shadows.len() < first + count {
            object.lane_shadows.resize(object.slots.len(), LaneShadow::default());
        }
        // Each lane gets its own copy of a variable that it sets before it reads it.
        let is_variable = matches!(object.class, Class::Local(_)) && object.size <= 8;
        self.fuel -= 1;
        for shadow in &mut object.lane_shadows[first..first + count] {
            let is_overtaken = |&&(iteration, accesses, _): &&(u32, u32, Pc)| {
                (now.first..now.iteration).contains(&iteration)
                    && now.iteration - iteration < now.width
                    && now.accesses < accesses
            };
            if let Some(&(.., other)) =
                shadow[usize::from(!writes)..].iter().find(is_overtaken).filter(|_| !(writes && is_variable))
            {
                return self.race(
                    format!(
                        "has a `simd` loop whose iterations depend on each other through {}",
                        self.describe(at.bits)
                    ),
                    other,
                );
            }
            shadow[usize::from(writes)] = (now.iteration, now.accesses, pc);
        }
        Ok(())
    }

    fn race(&self, what: String, other: Pc) -> Run<()> {
        Err(Stop::Fault(Fault { is_race: true, what, pc: self.pc(), other: Some(other) }).into())
    }
}
