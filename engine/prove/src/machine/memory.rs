//! Objects, as rows of slots. A slot holds one part of a scalar, so any type can be read where another was written.

use super::{
    Extent, Machine, Run, Stop,
    paths::Change,
    threads::{LaneShadow, Shadow},
};
use crate::{
    code::Pc,
    layout::Layout,
    scalar::{Op, Scalar},
    value::{MAX_OBJECTS, THREAD, VARYING, Value, base_of, is_callers, object_at},
    world::{Knob, Origin},
};
use optitrust_ast::{FloatType, IntType, Type};

/// How far from its start an object may be touched.
const MAX_REACH: u64 = 1 << 36;
const MAX_SLOTS: i64 = 1 << 22;
/// This makes the budget a limit on memory too.
const SLOT_FUEL: i64 = 3;

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub value: Value,
    /// The instruction that wrote it, or 0.
    pub writer: Pc,
    /// `None` until it is first used.
    pub ty: Option<Scalar>,
    pub part: u8,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Life {
    #[default]
    Dead,
    Alive,
    /// It was freed on some data only.
    Doubtful,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Class {
    #[default]
    Caller,
    /// With a position in `Program::locals`, in `Program::globals`, or in the code.
    Local(u32),
    Static(usize),
    Heap(Pc),
}

#[derive(Default)]
pub(super) struct Object {
    pub class: Class,
    pub life: Life,
    pub size: u64,
    is_zeroed: bool,
    /// What C says that its address is a multiple of, unless the program has looked for itself.
    pub alignment: Option<u64>,
    pub is_written: bool,
    /// The addresses that can be touched with no further check. Of a caller's buffer, they are those touched so far.
    low: u64,
    high: u64,
    edges: [Pc; 2],
    /// The address of the first slot.
    pub start: u64,
    pub slots: Vec<Slot>,
    pub shadows: Vec<Shadow>,
    pub lane_shadows: Vec<LaneShadow>,
    /// The parallel region in which it was made.
    pub region: u32,
}

impl Object {
    /// Makes room for the slot, whatever the bounds.
    pub fn slot(&mut self, address: u64, shift: u32) -> &mut Slot {
        if address < self.start {
            let count = ((self.start - address) >> shift) as usize + self.slots.len();
            self.slots.splice(..0, std::iter::repeat_n(Slot::default(), count));
            self.shadows.splice(..0, std::iter::repeat_n(Shadow::default(), count.min(self.shadows.len() * count)));
            self.lane_shadows
                .splice(..0, std::iter::repeat_n(LaneShadow::default(), count.min(self.lane_shadows.len() * count)));
            self.start -= (count as u64) << shift;
        }
        let index = ((address - self.start) >> shift) as usize;
        if index >= self.slots.len() {
            self.slots.resize(index + 1, Slot::default());
        }
        &mut self.slots[index]
    }

    fn empty(&mut self) {
        (self.low, self.high) = (0, 0);
        self.slots.clear();
        self.shadows.clear();
        self.lane_shadows.clear();
    }
}

pub(super) fn layout_of(ty: Scalar) -> Layout {
    let c_type: Type = match ty {
        Scalar::F32 => FloatType::Float.into(),
        Scalar::F64 => FloatType::Double.into(),
        Scalar::Pointer => Type::void().pointer_to(),
        _ => IntType { bits: ty.bits() as u8, signed: ty.is_signed(), name: "int" }.into(),
    };
    Layout { size: ty.size(), alignment: ty.size(), parts: crate::layout::Parts::Scalar(ty, c_type) }
}

impl Machine<'_> {
    pub(super) fn allocate(&mut self, class: Class, size: u64, is_zeroed: bool) -> Run<usize> {
        let spare = if matches!(class, Class::Local(_)) { self.spare_objects.pop() } else { None };
        let number = spare.unwrap_or_else(|| {
            self.next_object += 2;
            self.next_object - 2
        });
        if number >= MAX_OBJECTS {
            return Err(Stop::Fuel.into());
        }
        self.fuel -= if spare.is_some() { 4 } else { 40 };
        self.objects.resize_with(self.objects.len().max(number + 1), Object::default);
        let region = if self.thread.identity == 0 { 0 } else { self.regions };
        let object = &mut self.objects[number];
        object.empty();
        (object.class, object.life, object.size, object.is_zeroed) = (class, Life::Alive, size, is_zeroed);
        (object.start, object.region, object.alignment) = (base_of(number), region, None);
        Ok(number)
    }

    pub(super) fn local(&mut self, earlier: Value, bytes: Value, local: u32) -> Run<Value> {
        let size = self.concrete(bytes)?;
        if size >= MAX_REACH {
            return self.fault(format!("gives {} a negative length", self.program.locals[local as usize].name));
        }
        if earlier.bits != 0 {
            let object = &mut self.objects[object_at(earlier.bits)];
            object.empty();
            object.size = size;
            return Ok(earlier);
        }
        let object = self.allocate(Class::Local(local), size, false)?;
        self.objects[object].alignment = Some(self.program.locals[local as usize].alignment);
        self.thread.objects.push(object);
        Ok(Value::new(base_of(object), 0))
    }

    /// The program looks at the low bits of what may be an address.
    pub(super) fn examine_alignment(&mut self, address: u64) {
        if self.world.is_near(object_at(address)) {
            self.world.add_knob(Knob::Skew);
        } else if let Some(object) = self.objects.get_mut(object_at(address)) {
            object.alignment = None;
        }
    }

    pub(super) fn check_alignment(&mut self, at: Value, bytes: u64) -> Run<()> {
        let (address, object) = (self.concrete(at)?, object_at(at.bits));
        if self.world.is_near(object) {
            self.world.add_knob(Knob::Skew);
        }
        let is_by_luck =
            self.objects.get(object).and_then(|object| object.alignment).is_some_and(|known| known < bytes);
        self.world.trusts_alignment |= is_by_luck && self.is_reference;
        match address.is_multiple_of(bytes) && (self.world.trusts_alignment || !is_by_luck) {
            true => Ok(()),
            false => self.fault(format!("relies on an alignment of {bytes} bytes that an address need not have")),
        }
    }

    pub(super) fn release(&mut self, object: usize) {
        self.objects[object].empty();
        self.objects[object].life = Life::Dead;
        self.spare_objects.push(object);
    }

    pub(super) fn set_life(&mut self, number: usize, life: Life) {
        let object = &mut self.objects[number];
        if self.paths.waiting() != 0 {
            self.paths.record(Change::Life(number, object.life));
        } else if life == Life::Dead {
            (object.slots, object.shadows) = (vec![], vec![]);
        }
        (object.life, object.low, object.high) = (life, 0, 0);
    }

    pub(super) fn forget_inputs(&mut self) {
        self.objects.iter_mut().skip(1).step_by(2).for_each(|object| *object = Object::default());
    }

    /// The caller's objects of which the function has gone through many elements.
    pub fn walked(&self) -> Vec<usize> {
        let bytes = |object: usize| self.objects.get(object).map_or(0, |object| object.high - object.low) as i64;
        self.world.objects().filter(|&object| bytes(object) > 8 * self.world.element_size(object)).collect()
    }

    pub(super) fn extent(&self, number: usize) -> Option<Extent> {
        let object = self.objects.get(number).filter(|object| object.low < object.high)?;
        let [low, high] = [object.low, object.high].map(|address| self.world.offset_of(address));
        Some(Extent { low: (low, object.edges[0]), high: (high, object.edges[1]) })
    }

    /// As "`a[3]`", or "byte 8 of `row`".
    pub(super) fn describe(&self, address: u64) -> String {
        let number = object_at(address);
        if self.world.has(number) {
            return format!("`{}`", self.world.name(number, self.world.offset_of(address)));
        }
        let (object, offset) = (&self.objects[number], address.wrapping_sub(base_of(number)) as i64);
        let name = match object.class {
            Class::Local(local) => self.program.locals[local as usize].name.clone(),
            Class::Static(global) => format!("`{}`", self.program.globals[global].name),
            Class::Heap(pc) => {
                self.program.span(pc).map_or("a block".into(), |at| format!("the block of line {}", at.line()))
            }
            Class::Caller => "nothing".into(),
        };
        if offset == 0 && (1..=8).contains(&object.size) { name } else { format!("byte {offset} of {name}") }
    }

    /// The addresses at which an object may be touched, if it has bounds.
    pub(super) fn bounds(&self, number: usize) -> Option<(u64, u64)> {
        let size = match self.world.has(number) {
            true => self.world[number]
                .layout
                .as_ref()
                .filter(|_| self.world[number].origin != Origin::Buffer)
                .map(|it| it.size),
            false => Some(self.objects.get(number).map_or(0, |object| object.size)),
        };
        size.filter(|size| *size > 0 || !is_callers(number)).map(|size| (base_of(number), base_of(number) + size))
    }

    /// Checks an access, and returns the object and the position of the first slot.
    #[inline(always)]
    pub(super) fn reach(&mut self, address: u64, bytes: u64, verb: &str) -> Run<(usize, usize)> {
        let number = object_at(address);
        let is_inside = |object: &Object| address >= object.low && address.saturating_add(bytes) <= object.high;
        if (address | bytes) & ((1 << self.shift) - 1) != 0 || !self.objects.get(number).is_some_and(is_inside) {
            self.widen(address, bytes, verb)?;
        }
        Ok((number, ((address - self.objects[number].start) >> self.shift) as usize))
    }

    #[inline(never)]
    fn widen(&mut self, address: u64, bytes: u64, verb: &str) -> Run<()> {
        let (number, end, pc) = (object_at(address), address.saturating_add(bytes), self.pc());
        let is_input = self.world.has(number);
        if is_input && self.objects.get(number).is_none_or(|object| object.start == 0) {
            self.objects.resize_with(self.objects.len().max(number + 1), Object::default);
            self.objects[number] = Object { life: Life::Alive, start: base_of(number), ..Object::default() };
            self.fuel -= 40;
        }
        match self.objects.get(number).filter(|object| object.start != 0).map(|object| object.life) {
            None if number == 0 => return self.fault(format!("{verb} through a null pointer")),
            None => return self.fault(format!("{verb} through a pointer to nothing")),
            Some(Life::Dead) => {
                return self.fault(format!("{verb} {} after its life has ended", self.describe(address)));
            }
            Some(Life::Doubtful) => {
                let always = self.graph.integer(1);
                self.hazard(always, "uses memory that it has freed on some data");
            }
            Some(Life::Alive) => {}
        }
        let bounds = self.bounds(number);
        let (first, last) = bounds.unwrap_or((base_of(number) - MAX_REACH, base_of(number) + MAX_REACH));
        if address < first || end > last {
            let cell = self.describe(if address < first { address } else { address.max(last) });
            return self.fault(format!("{verb} out of bounds, at {cell}"));
        }
        if (address | bytes) & ((1 << self.shift) - 1) != 0 {
            return Err(Stop::Grain(1 << (address | bytes).trailing_zeros()).into());
        }
        let (object, shift) = (&mut self.objects[number], self.shift);
        let (low, high) = match is_input {
            true if object.low == object.high => (address, end),
            true => (address.min(object.low), end.max(object.high)),
            false => (first, (end + (end - first) / 2 + 256).min(last) >> shift << shift),
        };
        let slots = ((high.max(object.start) - low.min(object.start)) >> shift) as i64;
        let cost = 2 + SLOT_FUEL * (slots - object.slots.len() as i64).max(0);
        if cost > self.fuel || slots > MAX_SLOTS {
            return Err(Stop::Fuel.into());
        }
        self.fuel -= cost;
        object.edges = [
            if low != object.low { pc } else { object.edges[0] },
            if high != object.high { pc } else { object.edges[1] },
        ];
        object.slot(low, shift);
        object.slot(high - 1, shift);
        (object.low, object.high) = (low, high);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn load(&mut self, ty: Scalar, at: Value) -> Run<Value> {
        if at.node != 0 {
            return self.load_indirect(ty, at);
        }
        let ((object, index), parts) = (self.reach(at.bits, ty.size(), "reads")?, (ty.size() >> self.shift) as usize);
        self.watch(object, index, parts, at, false)?;
        let value = match self.whole(object, index, ty) {
            Some(value) => value,
            None => self.assemble(ty, at.bits, object, index)?,
        };
        Ok(Value { taint: value.taint | at.taint & THREAD, ..value })
    }

    /// The scalar that starts at a slot, if it was stored as one.
    #[inline(always)]
    fn whole(&self, object: usize, index: usize, ty: Scalar) -> Option<Value> {
        let slots = &self.objects[object].slots[index..index + (ty.size() >> self.shift) as usize];
        let fits =
            |(part, slot): (u8, &Slot)| slot.ty == Some(ty) && slot.part == part && slot.value.is(slots[0].value);
        (0..).zip(slots).all(fits).then_some(slots[0].value)
    }

    #[inline(never)]
    fn assemble(&mut self, ty: Scalar, address: u64, object: usize, index: usize) -> Run<Value> {
        let (parts, grain) = ((ty.size() >> self.shift) as usize, 1u64 << self.shift);
        let is_blank = self.objects[object].slots[index..index + parts].iter().all(|slot| slot.ty.is_none());
        if is_blank && !is_callers(object) {
            return Ok(if self.objects[object].is_zeroed { Value::new(0, VARYING) } else { self.undefined(ty) });
        }
        let mut slots = [Slot::default(); 8];
        for (part, slot) in (0..).zip(&mut slots[..parts]) {
            *slot = self.filled(address + part * grain, ty)?;
        }
        if let Some(value) = self.whole(object, ((address - self.objects[object].start) >> self.shift) as usize, ty) {
            return Ok(value);
        }
        let (mut raw, mut pieces) = (Scalar::integer(grain, false), [Value::default(); 8]);
        for (piece, slot) in pieces.iter_mut().zip(&slots[..parts]) {
            *piece = self.piece(slot)?;
        }
        while raw.size() < ty.size() {
            raw = Scalar::integer(2 * raw.size(), false);
            for pair in 0..(ty.size() / raw.size()) as usize {
                pieces[pair] = self.binary(Op::Join, raw, true, pieces[2 * pair], pieces[2 * pair + 1])?;
            }
        }
        self.unary(if ty.is_real() { Op::Bitcast } else { Op::Convert }, raw, ty, pieces[0])
    }

    /// The bits of a slot, as an unsigned integer.
    fn piece(&mut self, slot: &Slot) -> Run<Value> {
        let ty = slot.ty.unwrap_or(Scalar::U8);
        let (mut raw, offset) = (ty.raw(), u64::from(slot.part) << self.shift);
        let mut value = self.unary(if ty.is_real() { Op::Bitcast } else { Op::Convert }, ty, raw, slot.value)?;
        while raw.size() > 1 << self.shift {
            let op = if offset & raw.half().size() != 0 { Op::High } else { Op::Convert };
            (value, raw) = (self.unary(op, raw, raw.half(), value)?, raw.half());
        }
        Ok(value)
    }

    /// The slot at an address, with its first value if it was never used. `hint` types a buffer that has no type.
    pub(super) fn filled(&mut self, address: u64, hint: Scalar) -> Run<Slot> {
        let (number, shift) = (object_at(address), self.shift);
        let slot = *self.objects[number].slot(address, shift);
        if slot.ty.is_some() {
            return Ok(slot);
        }
        let raw = Scalar::integer(1 << shift, false);
        let layout = is_callers(number).then(|| self.world.shape(number, || layout_of(hint)));
        let offset = if is_callers(number) { self.world.offset_of(address) } else { 0 };
        let Some(leaf) = layout.as_ref().and_then(|layout| layout.leaf(offset)) else {
            let value = if self.objects[number].is_zeroed { Value::new(0, VARYING) } else { self.undefined(raw) };
            return Ok(Slot { value, writer: 0, ty: Some(raw), part: 0 });
        };
        let misfit = leaf.scalar.size() | (offset - leaf.offset) as u64;
        if misfit & ((1 << shift) - 1) != 0 {
            return Err(Stop::Grain(1 << misfit.trailing_zeros()).into());
        }
        self.fuel -= 12;
        let (value, part) = (self.world.initial(self.graph, number, &leaf), ((offset - leaf.offset) >> shift) as u8);
        let slot = Slot { value, writer: 0, ty: Some(leaf.scalar), part };
        *self.objects[number].slot(address, shift) = slot;
        Ok(slot)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, ty: Scalar, at: Value, value: Value) -> Run<()> {
        if at.node != 0 {
            return self.store_indirect(ty, at, value);
        }
        let ((object, index), parts) = (self.reach(at.bits, ty.size(), "writes")?, (ty.size() >> self.shift) as usize);
        self.watch(object, index, parts, at, true)?;
        let slot =
            Slot { value: Value { taint: value.taint | VARYING, ..value }, writer: self.pc(), ty: Some(ty), part: 0 };
        for part in 0..parts {
            self.put(object, index + part, Slot { part: part as u8, ..slot })?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn put(&mut self, object: usize, index: usize, slot: Slot) -> Run<()> {
        if self.paths.waiting() != 0 {
            let address = self.objects[object].start + ((index as u64) << self.shift);
            let old = self.filled(address, slot.ty.unwrap_or(Scalar::U8))?;
            self.paths.record(Change::Memory(address, old));
        }
        let object = &mut self.objects[object];
        (object.slots[index], object.is_written) = (slot, true);
        Ok(())
    }

    /// The slot that holds `other` if the test holds, and otherwise what it holds now.
    pub(super) fn merged(&mut self, address: u64, test: Value, other: Slot) -> Run<Slot> {
        let own = self.filled(address, Scalar::U8)?;
        let writer = if own.writer != 0 { own.writer } else { other.writer };
        let is_undefined = |slot: &Slot| slot.value.node != 0 && self.graph[slot.value.node].op == Op::Undefined;
        let is_blank = |slot: &Slot| slot.value.is(Value::default()) || is_undefined(slot);
        // Zeros and undefined values suit any type.
        let model = match () {
            () if (own.ty, own.part) == (other.ty, other.part) || is_blank(&other) => Some(own),
            () => is_blank(&own).then_some(other),
        };
        match model {
            Some(model @ Slot { ty: Some(ty), .. }) => {
                Ok(Slot { value: self.select(ty, test, other.value, own.value)?, writer, ..model })
            }
            _ => {
                let (raw, yes, no) = (Scalar::integer(1 << self.shift, false), self.piece(&other)?, self.piece(&own)?);
                Ok(Slot { value: self.select(raw, test, yes, no)?, writer, ty: Some(raw), part: 0 })
            }
        }
    }
}
