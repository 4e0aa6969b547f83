//! The loop that runs instructions, and arithmetic.

use super::{FELL_THROUGH, IS_GIVEN, JUMPED, MAY_VARY, Machine, Pause, Run, Stop};
use crate::{
    code::{FUNCTIONS, Instr, Pc},
    scalar::{self, Op, Scalar, Trouble},
    value::{GIVEN, VARYING, Value, object_at},
    world::Knob,
};

/// What making a node costs, in instructions.
const NODE_FUEL: i64 = 5;

/// One of the neighbours of a real. A round one stays, since it is most likely exact, and so does a truth value.
fn nudged(ty: Scalar, bits: u64) -> u64 {
    if bits & 0xfe == 0 || !ty.real(bits).is_normal() { bits } else { bits + 1 - (scalar::mix(0, bits) & 2) }
}

impl Machine<'_> {
    /// Runs the thread until its outermost call ends, or it meets a barrier.
    pub(super) fn run(&mut self) -> Run<Pause> {
        let floor = self.thread.frames[0].waiting;
        loop {
            match self.steps().map_err(|stop| *stop) {
                // Only some data leads here, so the other ways go on.
                Err(Stop::Fault(fault)) if self.paths.waiting() > floor && self.world.data.is_none() => {
                    self.outcome.hazards.push((self.paths.guard(self.graph), fault));
                    while self.frame().waiting == self.paths.waiting() {
                        self.leave();
                    }
                    self.abandon()?;
                }
                Err(Stop::Fuel) if self.paths.waiting() > 64 => {
                    return Err(self.paths.latest_test().map_or(Stop::Fuel, Stop::Steer).into());
                }
                result => return result.map_err(Box::new),
            }
        }
    }

    fn steps(&mut self) -> Run<Pause> {
        let program = self.program;
        let (mut base, mut meeting) = (self.frame().base, self.meeting_point());
        macro_rules! reg {
            ($reg:expr) => {
                self.thread.regs[base + $reg as usize]
            };
        }
        loop {
            if self.thread.pc >= meeting {
                self.meet()?;
                meeting = self.meeting_point();
                continue;
            }
            let pc = self.thread.pc as usize;
            self.thread.pc += 1;
            self.fuel -= 1;
            match program.code[pc] {
                Instr::Binary { op, ty, wraps, to, a, b } => reg!(to) = self.binary(op, ty, wraps, reg!(a), reg!(b))?,
                Instr::Test { op, ty, to, a, b, test } => reg!(to) = self.test(op, ty, reg!(a), reg!(b), test)?,
                Instr::Unary { op, from, ty, to, a } => reg!(to) = self.unary(op, from, ty, reg!(a))?,
                Instr::Fma { ty, to, args } => reg!(to) = self.fma(ty, args.map(|arg| reg!(arg))),
                Instr::Select { ty, to, args: [test, yes, no] } => {
                    reg!(to) = self.select(ty, reg!(test), reg!(yes), reg!(no))?
                }
                Instr::Offset { to, base: start, index, scale } => {
                    let (start, index) = (reg!(start), reg!(index));
                    reg!(to) = match start.node | index.node {
                        0 => Value::new(
                            start.bits.wrapping_add(index.bits.wrapping_mul(scale as u64)),
                            start.taint | index.taint,
                        ),
                        _ => self.symbolic_offset(start, index, scale)?,
                    };
                }
                Instr::Assign { ty, to, from, control } => {
                    let value = Value { taint: reg!(from).taint | reg!(control).taint, ..reg!(from) };
                    self.assign(base + to as usize, ty, value);
                }
                Instr::Forget { ty, to } => {
                    let value = self.undefined(ty);
                    self.assign(base + to as usize, ty, value);
                }
                Instr::Load { ty, to, at } => reg!(to) = self.load(ty, reg!(at))?,
                Instr::Store { ty, at, from } => self.store(ty, reg!(at), reg!(from))?,
                Instr::Jump(target) => {
                    self.check_fuel()?;
                    (self.last_jump, self.thread.pc) = (pc as Pc, target);
                }
                Instr::Branch { test, on, target, control } => {
                    self.check_fuel()?;
                    let test = reg!(test);
                    reg!(control) = test;
                    if test.node == 0 {
                        let jumps = (test.bits != 0) == on;
                        let way = if jumps { JUMPED } else { FELL_THROUGH };
                        self.coverage.branches[pc] |= way
                            | match test.taint {
                                0 => 0,
                                GIVEN => IS_GIVEN,
                                _ => MAY_VARY,
                            };
                        self.thread.pc = if jumps { target } else { self.thread.pc };
                    } else {
                        self.coverage.branches[pc] |= JUMPED | FELL_THROUGH;
                        self.fork(test.node, on, target)?;
                        meeting = self.meeting_point();
                    }
                }
                Instr::Reach(statement) => self.coverage.statements[statement as usize] = true,
                Instr::Object { to, bytes, local } => reg!(to) = self.local(reg!(to), reg!(bytes), local)?,
                Instr::Global { global, .. }
                    if self.thread.identity != 0 && program.globals[global as usize].is_thread_local =>
                {
                    return self.beyond("a thread-local variable in a parallel region");
                }
                Instr::Global { to, global } => reg!(to) = Value::new(self.globals[global as usize], 0),
                Instr::Shape { at, layout } => {
                    let object = object_at(reg!(at).bits);
                    if self.world.has(object) {
                        self.world.shape(object, || program.layouts[layout as usize].clone());
                    }
                }
                Instr::Within { index, length, may_be_end } => {
                    let [index, length] = [reg!(index), reg!(length)];
                    let end = (length.bits as i64).saturating_add(may_be_end.into());
                    if index.node | length.node == 0 && !(0..end).contains(&(index.bits as i64)) {
                        return self.fault("indexes an array outside its length");
                    }
                }
                Instr::Aligned { at, bytes } => self.check_alignment(reg!(at), bytes.into())?,
                Instr::Call { callee, lists } => {
                    self.check_fuel()?;
                    let function = self.concrete(reg!(callee))?.wrapping_sub(FUNCTIONS) as usize;
                    let Some(compiled) = program.functions.get(function) else {
                        return self.beyond("a call through a pointer that the caller gives");
                    };
                    let inner = self.enter(function as u32, lists + 1)?;
                    for (param, (argument, _)) in compiled.params.iter().zip(&program.lists[lists as usize]) {
                        self.thread.regs[inner + *param as usize] = reg!(*argument);
                    }
                    (base, meeting) = (inner, self.meeting_point());
                }
                Instr::Return | Instr::EndTeam if self.thread.frames.len() == 1 => return Ok(Pause::Done),
                Instr::Return | Instr::EndTeam => {
                    let (frame, outer) = (self.frame(), self.thread.frames[self.thread.frames.len() - 2].base);
                    let results = &program.functions[frame.function as usize].results;
                    for (result, (to, _)) in results.iter().zip(&program.lists[frame.results as usize]) {
                        self.thread.regs[outer + *to as usize] = reg!(*result);
                    }
                    self.leave();
                    (base, meeting) = (outer, self.meeting_point());
                }
                Instr::Library { function, to, list } => {
                    reg!(to) = self.library(function, &program.lists[list as usize])?
                }
                Instr::Stop(text) => return self.fault(&program.texts[text as usize]),
                Instr::Skip(text) => drop(self.coverage.skipped.get_or_insert((text, pc as Pc))),
                Instr::Team { threads, end } => {
                    self.team(reg!(threads))?;
                    self.thread.pc = end;
                }
                Instr::Barrier if self.thread.team == 1 => {}
                Instr::Barrier => {
                    return match self
                        .paths
                        .latest_test()
                        .filter(|_| self.paths.waiting() > self.thread.frames[0].waiting)
                    {
                        Some(test) => Err(Stop::Steer(test).into()),
                        None => Ok(Pause::Barrier),
                    };
                }
                Instr::Share { count, chunk, is_static } => self.share(reg!(count), reg!(chunk), is_static)?,
                Instr::Mine { to } => reg!(to) = Value::new(self.is_mine().into(), VARYING),
                Instr::EndShare { to } => reg!(to) = Value::new(self.end_share().into(), VARYING),
                Instr::Lock(lock) => self.thread.lock = lock,
                Instr::Lanes { most } => self.begin_lanes(reg!(most).bits),
                Instr::NextLane => self.next_lane(),
                Instr::EndLanes => self.end_lanes(),
            }
        }
    }

    #[inline]
    pub(super) fn check_fuel(&self) -> Run<()> {
        if self.fuel < 0 { Err(Stop::Fuel.into()) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn binary(&mut self, op: Op, ty: Scalar, wraps: bool, a: Value, b: Value) -> Run<Value> {
        if a.node | b.node != 0 {
            return self.symbolic(op, ty, wraps, a, b);
        }
        if matches!(op, Op::Sub | Op::And | Op::Rem | Op::Div) && !ty.is_real() && (a.bits | b.bits) >> 40 != 0 {
            self.observe_addresses(op, ty, a.bits, b.bits)?;
        }
        match scalar::binary(op, ty, a.bits, b.bits) {
            Ok(bits) if ty.is_real() && self.is_nudged => Ok(Value::new(nudged(ty, bits), a.taint | b.taint)),
            Ok(bits) => Ok(Value::new(bits, a.taint | b.taint)),
            Err(trouble) => self.troubled(trouble, ty, wraps, a.taint | b.taint),
        }
    }

    #[cold]
    fn troubled(&mut self, trouble: Trouble, ty: Scalar, wraps: bool, taint: u32) -> Run<Value> {
        match trouble {
            Trouble::Overflow(_) if ty == Scalar::Wide => self.beyond("an `__int128` of more than 64 bits"),
            Trouble::Overflow(bits) if wraps || !self.is_reference => Ok(Value::new(bits, taint)),
            Trouble::Overflow(_) => self.fault("overflows"),
            Trouble::Trap => self.fault("divides by zero, or the least integer by -1"),
            Trouble::Unspecified if self.is_reference => self.fault("shifts or converts out of range"),
            Trouble::Unspecified => Ok(self.undefined(ty)),
        }
    }

    #[inline(never)]
    fn symbolic(&mut self, op: Op, ty: Scalar, wraps: bool, a: Value, b: Value) -> Run<Value> {
        if ty == Scalar::Wide {
            return Err(Stop::Steer(a.node.max(b.node)).into());
        }
        self.fuel -= NODE_FUEL;
        let (x, y) = (a.id(self.graph, ty), b.id(self.graph, ty));
        let node = self.graph.binary(op, ty, x, y);
        match op {
            _ if ty.is_real() => {}
            Op::Div | Op::Rem if b.node != 0 || b.bits == 0 => {
                let zero = self.graph.integer(0);
                let traps = self.graph.binary(Op::Eq, ty, y, zero);
                self.hazard(traps, "divides by zero");
            }
            Op::Add | Op::Sub | Op::Mul
                if self.is_reference && !wraps && ty.is_signed() && self.paths.waiting() == 0 =>
            {
                let made = self.graph[node];
                if (made.op, made.ty) == (op, ty) && (made.args == [x, y, 0] || made.args == [y, x, 0]) {
                    self.graph.assume_exact(node);
                }
            }
            _ => {}
        }
        Ok(Value::of(self.graph, node))
    }

    fn symbolic_offset(&mut self, start: Value, index: Value, scale: i32) -> Run<Value> {
        let bytes = self.binary(Op::Mul, Scalar::I64, true, index, Value::new(scale as u64, 0))?;
        let bytes = self.unary(Op::Convert, Scalar::I64, Scalar::Pointer, bytes)?;
        let address = self.binary(Op::Add, Scalar::Pointer, true, start, bytes)?;
        Ok(Value { taint: address.taint | start.taint | index.taint, ..address })
    }

    #[inline(always)]
    fn test(&mut self, op: Op, ty: Scalar, a: Value, b: Value, test: u32) -> Run<Value> {
        if a.node | b.node != 0 {
            return self.symbolic(op, ty, true, a, b);
        }
        let mut taint = a.taint | b.taint;
        if (a.bits | b.bits) >> 40 != 0 {
            self.observe_addresses(op, ty, a.bits, b.bits)?;
            if ty == Scalar::Pointer && op == Op::Eq && (a.bits == 0 || b.bits == 0) {
                taint = self.tested_for_null(a.bits | b.bits, taint);
            }
        }
        let (x, y) = (ty.number(a.bits), ty.number(b.bits));
        let holds = if op == Op::Lt { x < y } else { x == y || op == Op::Le && x < y };
        if taint & !GIVEN != 0 {
            let gap = &mut self.coverage.gaps[test as usize];
            let least = &mut gap.least[usize::from(holds)];
            *least = (x.abs_diff(y) as u64 - u64::from(holds == (op == Op::Lt))).min(*least);
            gap.taint |= taint;
        }
        Ok(Value::new(holds.into(), taint))
    }

    /// Allocations succeed, and an argument is null only if the reference allows for that.
    fn tested_for_null(&mut self, address: u64, taint: u32) -> u32 {
        let object = object_at(address);
        if self.is_reference && self.world.is_near(object) && self.world.start(object) == address {
            self.world.add_knob(Knob::Null(object));
        }
        self.world.setting(Knob::Null(object)).map_or(0, |null| null.taint | taint)
    }

    /// Learns from what a program does with the addresses of the caller's buffers.
    #[cold]
    fn observe_addresses(&mut self, op: Op, ty: Scalar, a: u64, b: u64) -> Run<()> {
        let (first, second) = (object_at(a.min(b)), object_at(a.max(b)));
        if matches!(op, Op::And | Op::Rem | Op::Div) {
            [a, b, a.wrapping_neg(), b.wrapping_neg()].into_iter().for_each(|address| self.examine_alignment(address));
        } else if first != second && self.world.is_near(first) && self.world.is_near(second) {
            let is_range =
                self.is_reference && ty == Scalar::Pointer && (op == Op::Sub || self.program.is_in_repeat(self.pc()));
            let end = Knob::End { object: second, start: first };
            if is_range && !self.world.knobs.contains(&end) && self.world.add_knob(end) {
                return Err(Stop::Restart.into());
            }
            self.world.compared.insert((first, second, op != Op::Eq));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn unary(&mut self, op: Op, from: Scalar, ty: Scalar, a: Value) -> Run<Value> {
        if a.node == 0 {
            return match scalar::unary(op, from, ty, a.bits) {
                Ok(bits) => Ok(Value::new(bits, a.taint)),
                Err(trouble) => self.troubled(trouble, ty, true, a.taint),
            };
        }
        self.fuel -= NODE_FUEL;
        let node = self.graph.unary(op, ty, a.node);
        Ok(Value::of(self.graph, node))
    }

    fn fma(&mut self, ty: Scalar, args: [Value; 3]) -> Value {
        if args.iter().all(|arg| arg.node == 0) {
            return Value::new(scalar::fma(ty, args.map(|arg| arg.bits)), VARYING);
        }
        self.fuel -= NODE_FUEL;
        let args = args.map(|arg| arg.id(self.graph, ty));
        let node = self.graph.fma(ty, args);
        Value::of(self.graph, node)
    }

    pub(super) fn select(&mut self, ty: Scalar, test: Value, yes: Value, no: Value) -> Run<Value> {
        if test.node == 0 || yes.is(no) {
            let chosen = if test.bits != 0 { yes } else { no };
            return Ok(Value { taint: chosen.taint | test.taint, ..chosen });
        }
        self.fuel -= NODE_FUEL;
        let (yes, no) = (yes.id(self.graph, ty), no.id(self.graph, ty));
        let node = self.graph.select(ty, test.node, yes, no);
        Ok(Value::of(self.graph, node))
    }
}
