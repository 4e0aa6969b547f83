//! Registers, labels and operations on single scalars.

use super::{Compiled, Compiler, Label};
use crate::{
    code::{Instr, Library, Pc, Reg, UNSTEADY, ZERO},
    scalar::{self, Op, Scalar},
};

impl Compiler<'_> {
    pub(super) fn here(&self) -> Pc {
        self.program.code.len() as Pc
    }

    pub(super) fn emit(&mut self, instr: Instr) {
        self.program.code.push(instr);
        self.program.sites.push(self.site);
    }

    pub(super) fn register(&mut self) -> Reg {
        self.body.frame.push(0);
        self.body.is_constant.push(false);
        self.body.frame.len() as Reg - 1
    }

    pub(super) fn registers(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.register()).collect()
    }

    /// Emits an instruction whose result goes to a new register.
    pub(super) fn produce(&mut self, instr: impl FnOnce(Reg) -> Instr) -> Reg {
        let to = self.register();
        self.emit(instr(to));
        to
    }

    pub(super) fn constant(&mut self, bits: u64) -> Reg {
        if !self.body.constants.contains_key(&bits) {
            let reg = self.register();
            (self.body.frame[reg as usize], self.body.is_constant[reg as usize]) = (bits, true);
            self.body.constants.insert(bits, reg);
        }
        self.body.constants[&bits]
    }

    pub(super) fn known(&self, reg: Reg) -> Option<u64> {
        self.body.is_constant[reg as usize].then(|| self.body.frame[reg as usize])
    }

    pub(super) fn text(&mut self, text: impl Into<String>) -> u32 {
        self.program.texts.push(text.into());
        self.program.texts.len() as u32 - 1
    }

    pub(super) fn list(&mut self, list: Vec<(Reg, Scalar)>) -> u32 {
        self.program.lists.push(list);
        self.program.lists.len() as u32 - 1
    }

    pub(super) fn library(&mut self, function: Library, arguments: &[Reg]) -> Reg {
        let list = self.list(arguments.iter().map(|reg| (*reg, Scalar::U64)).collect());
        self.produce(|to| Instr::Library { function, to, list })
    }

    /// Ends the program, as `abort` does.
    pub(super) fn stop(&mut self, how: impl Into<String>) {
        let text = self.text(how);
        self.emit(Instr::Stop(text));
    }

    pub(super) fn label(&mut self) -> Label {
        self.body.labels.push(Pc::MAX);
        Label(self.body.labels.len() - 1)
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.body.labels[label.0] = self.here();
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.emit(Instr::Jump(label.0 as Pc));
    }

    pub(super) fn branch(&mut self, test: Reg, on: bool, label: Label, control: Reg) {
        self.emit(Instr::Branch { test, on, target: label.0 as Pc, control });
    }

    /// Runs `yes` or `no`, as the test says.
    pub(super) fn choose(
        &mut self,
        test: Reg,
        yes: impl FnOnce(&mut Self) -> Compiled<()>,
        no: impl FnOnce(&mut Self) -> Compiled<()>,
    ) -> Compiled<()> {
        let (otherwise, end, control) = (self.label(), self.label(), self.register());
        self.branch(test, false, otherwise, control);
        self.body.controls.push(control);
        yes(self)?;
        self.jump(end);
        self.bind(otherwise);
        no(self)?;
        self.body.controls.pop();
        self.bind(end);
        Ok(())
    }

    pub(super) fn when(&mut self, test: Reg, yes: impl FnOnce(&mut Self) -> Compiled<()>) -> Compiled<()> {
        self.choose(test, yes, |_| Ok(()))
    }

    /// Runs `body` for each number below `count`.
    pub(super) fn times(&mut self, count: Reg, body: impl FnOnce(&mut Self, Reg) -> Compiled<()>) -> Compiled<()> {
        let (ty, start, end, control) = (Scalar::I64, self.label(), self.label(), self.register());
        let index = self.produce(|to| Instr::Assign { ty, to, from: ZERO, control: UNSTEADY });
        self.bind(start);
        let goes_on = self.operate(Op::Lt, ty, index, count);
        self.branch(goes_on, false, end, control);
        body(self, index)?;
        self.count_up(index);
        self.jump(start);
        self.bind(end);
        Ok(())
    }

    pub(super) fn count_up(&mut self, counter: Reg) {
        let one = self.constant(1);
        let from = self.operate(Op::Add, Scalar::I64, counter, one);
        self.emit(Instr::Assign { ty: Scalar::I64, to: counter, from, control: UNSTEADY });
    }

    /// A copy that later assignments leave alone.
    pub(super) fn snapshot(&mut self, ty: Scalar, from: Reg) -> Reg {
        match self.known(from) {
            Some(_) => from,
            None => self.produce(|to| Instr::Assign { ty, to, from, control: ZERO }),
        }
    }

    /// An operation that wraps round, and that the search for sizes does not look at.
    pub(super) fn operate(&mut self, op: Op, ty: Scalar, a: Reg, b: Reg) -> Reg {
        self.folded(op, ty, a, b).unwrap_or_else(|| self.produce(|to| Instr::Binary { op, ty, wraps: true, to, a, b }))
    }

    pub(super) fn operate_with(&mut self, op: Op, ty: Scalar, a: Reg, constant: i64) -> Reg {
        let constant = self.constant(ty.whole(constant));
        self.operate(op, ty, a, constant)
    }

    /// An operation that the source spells.
    pub(super) fn arithmetic(&mut self, op: Op, ty: Scalar, a: Reg, b: Reg) -> Reg {
        let (wraps, test) = (self.unit.dialect().wraps && ty != Scalar::Wide, self.program.tests.len() as u32);
        match self.folded(op, ty, a, b) {
            Some(constant) => constant,
            None if op.compares() && !ty.is_real() => {
                self.program.tests.push(self.here());
                self.produce(|to| Instr::Test { op, ty, to, a, b, test })
            }
            None => self.produce(|to| Instr::Binary { op, ty, wraps, to, a, b }),
        }
    }

    fn folded(&mut self, op: Op, ty: Scalar, a: Reg, b: Reg) -> Option<Reg> {
        let bits = scalar::binary(op, ty, self.known(a)?, self.known(b)?).ok()?;
        if !ty.is_real() {
            self.program.integers.push(bits as i64);
        }
        Some(self.constant(bits))
    }

    pub(super) fn apply(&mut self, op: Op, from: Scalar, ty: Scalar, a: Reg) -> Reg {
        match self.known(a).and_then(|bits| scalar::unary(op, from, ty, bits).ok()) {
            Some(bits) => self.constant(bits),
            None => self.produce(|to| Instr::Unary { op, from, ty, to, a }),
        }
    }

    pub(super) fn not(&mut self, test: Reg) -> Reg {
        self.apply(Op::Not, Scalar::Bool, Scalar::Bool, test)
    }

    pub(super) fn negate(&mut self, ty: Scalar, a: Reg) -> Reg {
        if ty.is_real() { self.apply(Op::Neg, ty, ty, a) } else { self.arithmetic(Op::Sub, ty, ZERO, a) }
    }

    pub(super) fn select(&mut self, ty: Scalar, test: Reg, yes: Reg, no: Reg) -> Reg {
        match self.known(test) {
            Some(0) => no,
            Some(_) => yes,
            None => self.produce(|to| Instr::Select { ty, to, args: [test, yes, no] }),
        }
    }

    pub(super) fn absolute(&mut self, ty: Scalar, a: Reg) -> Reg {
        if ty.is_real() {
            return self.apply(Op::Abs, ty, ty, a);
        }
        let (is_negative, opposite) = (self.operate(Op::Lt, ty, a, ZERO), self.operate(Op::Sub, ty, ZERO, a));
        self.select(ty, is_negative, opposite, a)
    }

    /// All ones or all zeros.
    pub(super) fn mask(&mut self, ty: Scalar, test: Reg) -> Reg {
        let ones = self.constant(ty.wrap(u64::MAX));
        self.select(ty, test, ones, ZERO)
    }

    pub(super) fn cast(&mut self, from: Scalar, ty: Scalar, a: Reg) -> Reg {
        match ty {
            _ if ty.contains(from) => a,
            Scalar::Bool => {
                let is_zero = self.arithmetic(Op::Eq, from, a, ZERO);
                self.not(is_zero)
            }
            _ => self.apply(Op::Convert, from, ty, a),
        }
    }

    /// The same bytes, as lanes of another type.
    pub(super) fn reinterpret(&mut self, from: Scalar, ty: Scalar, lanes: &[Reg]) -> Vec<Reg> {
        if from == ty {
            return lanes.to_vec();
        }
        let op = |ty: Scalar| if ty.is_real() { Op::Bitcast } else { Op::Convert };
        let mut raw = from.raw();
        let mut lanes: Vec<Reg> = lanes.iter().map(|&lane| self.apply(op(from), from, raw, lane)).collect();
        while raw.size() > ty.size() {
            let halves = |lane: &Reg| [Op::Convert, Op::High].map(|op| self.apply(op, raw, raw.half(), *lane));
            (lanes, raw) = (lanes.iter().flat_map(halves).collect(), raw.half());
        }
        while raw.size() < ty.size() {
            raw = Scalar::integer(2 * raw.size(), false);
            lanes = lanes.chunks_exact(2).map(|pair| self.operate(Op::Join, raw, pair[0], pair[1])).collect();
        }
        lanes.iter().map(|&lane| self.apply(op(ty), raw, ty, lane)).collect()
    }

    pub(super) fn offset(&mut self, base: Reg, index: Reg, bytes: Reg) -> Reg {
        match self.known(bytes).and_then(|bytes| i32::try_from(bytes as i64).ok()) {
            _ if index == ZERO => base,
            Some(scale) => self.produce(|to| Instr::Offset { to, base, index, scale }),
            None => {
                let index = self.operate(Op::Mul, Scalar::I64, index, bytes);
                self.produce(|to| Instr::Offset { to, base, index, scale: 1 })
            }
        }
    }

    pub(super) fn past(&mut self, base: Reg, bytes: u64) -> Reg {
        let (index, one) = (self.constant(bytes), self.constant(1));
        self.offset(base, index, one)
    }

    pub(super) fn load_lanes(&mut self, ty: Scalar, base: Reg, count: usize) -> Vec<Reg> {
        let load = |lane: u64| {
            let at = self.past(base, lane * ty.size());
            self.produce(|to| Instr::Load { ty, to, at })
        };
        (0..count as u64).map(load).collect()
    }

    pub(super) fn store_lanes(&mut self, ty: Scalar, base: Reg, lanes: &[Reg]) {
        for (lane, &from) in (0..).zip(lanes) {
            let at = self.past(base, lane * ty.size());
            self.emit(Instr::Store { ty, at, from });
        }
    }
}
