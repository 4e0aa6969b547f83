//! What the caller can see after a call.

use super::{
    Machine, Run, Stop,
    memory::{Life, layout_of},
};
use crate::{
    code::{FUNCTIONS, Pc},
    graph::Id,
    layout::Leaf,
    scalar::{Op, Scalar},
    value::{Value, base_of, is_callers, object_at},
    world::Origin,
};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Output {
    /// In one of the caller's objects.
    pub address: u64,
    pub ty: Scalar,
    pub value: Value,
    pub writer: Pc,
}

/// A call that prints.
pub struct Effect {
    pub text: String,
    /// The condition under which it happens, and its numbers.
    pub values: Vec<Id>,
    pub pc: Pc,
}

/// The function's own objects that the caller can reach. Each is known by the first way to it.
#[derive(Default)]
struct Escapes {
    /// From the program's object to the address that stands for its start.
    known: FxHashMap<usize, u64>,
    /// The caller's object, and where its contents are.
    pending: Vec<(usize, u64)>,
}

impl Machine<'_> {
    pub(super) fn collect(&mut self) -> Run<()> {
        let is_written = |object: usize| self.objects.get(object).is_some_and(|object| object.is_written);
        if let Some((_, address)) = self.gathered.iter().find(|(object, _)| is_written(**object)) {
            return Err(Stop::Steer(*address).into());
        }
        let mut escapes = Escapes::default();
        for (copy, &address) in self.linkage.globals.iter().zip(&self.globals) {
            if let Some(copy) = copy.filter(|_| !is_callers(object_at(address))) {
                escapes.known.insert(object_at(address), base_of(copy));
                escapes.pending.push((copy, address));
            }
        }
        escapes.pending.sort_unstable();
        let written: Vec<usize> = self.world.objects().filter(|&object| is_written(object)).collect();
        let extents =
            self.world.objects().filter(|&object| matches!(self.world[object].origin, Origin::Buffer | Origin::Global));
        self.outcome.extents = extents.filter_map(|object| Some((object, self.extent(object)?))).collect();
        for object in written {
            self.collect_written(object, &mut escapes)?;
        }
        while let Some((copy, start)) = escapes.pending.pop() {
            let layout = self.world.shape(copy, || layout_of(Scalar::U8));
            let end = base_of(object_at(start)) + self.objects[object_at(start)].size;
            let mut offset = 0;
            while start + (offset as u64) < end {
                let leaf = layout.leaf(offset).filter(|leaf| start + offset as u64 + leaf.scalar.size() <= end);
                if let Some(leaf) = &leaf {
                    self.output(copy, leaf, start + offset as u64, &mut escapes)?;
                }
                offset += leaf.map_or(1, |leaf| leaf.scalar.size() as i64);
            }
        }
        self.outcome.outputs.sort_by_key(|output| output.address);
        Ok(())
    }

    fn collect_written(&mut self, object: usize, escapes: &mut Escapes) -> Run<()> {
        let (start, shift) = (self.objects[object].start, self.shift);
        let slots = self.objects[object].slots.iter().zip(0..).filter(|(slot, _)| slot.writer != 0);
        let written: Vec<(u64, Option<Scalar>)> =
            slots.map(|(slot, index)| (start + (index << shift), slot.ty)).collect();
        let (origin, mut done) = (self.world.start(object), None);
        let layout = self.world.shape(object, || layout_of(written.first().and_then(|it| it.1).unwrap_or(Scalar::U8)));
        for (address, _) in written {
            if let Some(leaf) =
                layout.leaf(address.wrapping_sub(origin) as i64).filter(|leaf| done != Some(leaf.offset))
            {
                done = Some(leaf.offset);
                self.output(object, &leaf, origin.wrapping_add(leaf.offset as u64), escapes)?;
            }
        }
        Ok(())
    }

    /// `address` is where the program has the leaf of the caller's `object`.
    fn output(&mut self, object: usize, leaf: &Leaf, address: u64, escapes: &mut Escapes) -> Run<()> {
        self.fuel -= 4;
        self.check_fuel()?;
        let mut value = self.load(leaf.scalar, Value::new(address, 0))?;
        let writer = self.objects[object_at(address)].slot(address, self.shift).writer;
        if leaf.scalar == Scalar::Pointer {
            value = self.as_caller_sees(object, leaf, value, escapes)?;
        }
        let address = self.world.start(object).wrapping_add(leaf.offset as u64);
        self.outcome.outputs.push(Output { address, ty: leaf.scalar, value, writer });
        Ok(())
    }

    fn as_caller_sees(&mut self, object: usize, leaf: &Leaf, pointer: Value, escapes: &mut Escapes) -> Run<Value> {
        if pointer.node != 0 {
            let is_own = |id: &Id| {
                let target = self.graph[*id].constant().filter(|_| !self.graph[*id].ty.is_real()).map(object_at);
                target.is_some_and(|target| target != 0 && !is_callers(target) && target < self.objects.len())
            };
            let may_be_own =
                self.graph[pointer.node].op != Op::Undefined && self.graph.cone([pointer.node]).iter().any(is_own);
            self.fuel -= i64::from(self.graph.count());
            return if may_be_own { Err(Stop::Steer(pointer.node).into()) } else { Ok(pointer) };
        }
        let target = object_at(pointer.bits);
        if pointer.bits.wrapping_sub(FUNCTIONS) < self.program.functions.len() as u64 {
            return self.beyond("handing a function to the caller");
        }
        let Some(own) = self.objects.get(target).filter(|_| target != 0 && !is_callers(target)) else {
            return Ok(pointer);
        };
        if own.life != Life::Alive {
            return Ok(self.undefined(Scalar::Pointer));
        }
        let offset = pointer.bits.wrapping_sub(base_of(target));
        let start = *escapes.known.entry(target).or_insert_with(|| {
            let copy = self.world.pointee(object, leaf, Origin::Made);
            escapes.pending.push((copy, pointer.bits));
            base_of(copy).wrapping_sub(offset)
        });
        Ok(Value::new(start.wrapping_add(offset), 0))
    }
}
