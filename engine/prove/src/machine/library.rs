//! The functions of the C library and of OpenMP that the machine runs itself.

use super::{
    Effect, Machine, Run,
    memory::{Class, Life, Slot},
};
use crate::{
    code::{Library, Reg},
    scalar::{Op, Scalar},
    value::{THREAD, VARYING, Value, base_of, object_at},
};

/// A larger allocation fails, as one of a negative size does.
const MAX_ALLOCATION: u64 = 1 << 36;
/// What `malloc` gives.
const LEAST_ALIGNMENT: u64 = 16;

impl Machine<'_> {
    pub(super) fn library(&mut self, function: Library, list: &[(Reg, Scalar)]) -> Run<Value> {
        let [a, b, c] = [0, 1, 2].map(|at| list.get(at).map_or(Value::default(), |(reg, _)| self.register(*reg)));
        let threads = self.most_threads();
        Ok(match function {
            Library::Malloc => self.heap(self.concrete(a)?, self.concrete(b)?, false)?,
            Library::Calloc => self.heap(self.concrete(a)?.saturating_mul(self.concrete(b)?), 0, true)?,
            Library::Realloc => {
                let (block, size) = (self.heap(self.concrete(b)?, 0, false)?, b.bits);
                if self.concrete(a)? != 0 && block.bits != 0 {
                    let old = self.block(a.bits)?;
                    self.copy(block, a, size.min(self.objects[old].size))?;
                    self.set_life(old, Life::Dead);
                }
                block
            }
            Library::Alloca => {
                let object = self.allocate(Class::Heap(self.pc()), self.concrete(a)?.min(MAX_ALLOCATION), false)?;
                Value::new(base_of(object), 0)
            }
            Library::Free => {
                if self.concrete(a)? != 0 {
                    let block = self.block(a.bits)?;
                    self.set_life(block, Life::Dead);
                }
                a
            }
            Library::Move | Library::Copy => {
                let (distance, bytes) = (self.concrete(a)?.abs_diff(self.concrete(b)?), self.concrete(c)?);
                if function == Library::Copy && (1..bytes).contains(&distance) && object_at(a.bits) == object_at(b.bits)
                {
                    return self.fault("calls `memcpy` on ranges that overlap");
                }
                self.copy(a, b, bytes).map(|()| a)?
            }
            Library::Fill => self.fill(a, b, self.concrete(c)?).map(|()| a)?,
            Library::ThreadNumber => Value::new(self.thread.number, threads.taint | THREAD),
            Library::IsFirstThread => Value::new((self.thread.number == 0).into(), VARYING),
            Library::IsInTeam => {
                Value::new((self.thread.identity != 0).into(), if self.program.has_threads { VARYING } else { 0 })
            }
            Library::Threads => Value::new(self.thread.team, threads.taint),
            Library::MostThreads => threads,
            Library::Effect(text) => {
                let mut values = vec![self.paths.guard(self.graph)];
                for &(reg, ty) in list {
                    values.push(self.register(reg).id(self.graph, ty));
                }
                self.outcome.effects.push(Effect {
                    text: self.program.texts[text as usize].clone(),
                    values,
                    pc: self.pc(),
                });
                self.fuel -= 50;
                self.undefined(Scalar::I32)
            }
        })
    }

    fn heap(&mut self, bytes: u64, alignment: u64, is_zeroed: bool) -> Run<Value> {
        if bytes > MAX_ALLOCATION {
            return Ok(Value::new(0, VARYING));
        }
        let block = self.allocate(Class::Heap(self.pc()), bytes, is_zeroed)?;
        self.objects[block].alignment = Some(alignment.max(LEAST_ALIGNMENT));
        Ok(Value::new(base_of(block), 0))
    }

    /// The allocation that starts at an address.
    fn block(&mut self, address: u64) -> Run<usize> {
        let number = object_at(address);
        match self.objects.get(number).map(|object| (object.class, object.life)) {
            _ if self.world.has(number) => self.beyond("freeing the caller's memory"),
            Some((Class::Heap(_), Life::Alive)) if address == base_of(number) => Ok(number),
            Some((Class::Heap(_), Life::Dead | Life::Doubtful)) => self.fault("frees a block twice"),
            _ => self.fault("frees what it did not allocate"),
        }
    }

    fn copy(&mut self, to: Value, from: Value, bytes: u64) -> Run<()> {
        if bytes == 0 {
            return Ok(());
        }
        let ((source, first), count) = (self.reach(from.bits, bytes, "reads")?, (bytes >> self.shift) as usize);
        self.watch(source, first, count, from, false)?;
        let slots = (0..count as u64).map(|slot| self.filled(from.bits + (slot << self.shift), Scalar::U8));
        let slots = slots.collect::<Run<Vec<_>>>()?;
        self.write_slots(to, bytes, |position| slots[position])
    }

    fn fill(&mut self, to: Value, byte: Value, bytes: u64) -> Run<()> {
        let (mut ty, mut value) = (Scalar::U8, self.unary(Op::Convert, Scalar::U64, Scalar::U8, byte)?);
        while ty.size() < 1 << self.shift {
            ty = Scalar::integer(2 * ty.size(), false);
            value = self.binary(Op::Join, ty, true, value, value)?;
        }
        let slot = Slot { value: Value { taint: VARYING, ..value }, writer: 0, ty: Some(ty), part: 0 };
        self.concrete(to)?;
        if bytes == 0 { Ok(()) } else { self.write_slots(to, bytes, |_| slot) }
    }

    fn write_slots(&mut self, to: Value, bytes: u64, slot: impl Fn(usize) -> Slot) -> Run<()> {
        let ((object, first), count) = (self.reach(to.bits, bytes, "writes")?, (bytes >> self.shift) as usize);
        self.watch(object, first, count, to, true)?;
        self.fuel -= count as i64;
        let writer = self.pc();
        (0..count).try_for_each(|position| self.put(object, first + position, Slot { writer, ..slot(position) }))
    }
}
