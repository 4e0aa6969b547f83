//! Accesses at addresses that depend on the data.

use super::{Machine, Run, Stop};
use crate::{
    graph::{Id, Node},
    scalar::{Op, Scalar},
    value::{VARYING, Value, object_at},
    world::Origin,
};

/// The most cells that one access may choose from.
const MAX_CHOICES: i128 = 1100;

/// `base + index * scale`.
#[derive(Clone, Copy)]
struct Subscript {
    base: u64,
    index: Id,
    scale: i64,
}

impl Machine<'_> {
    /// The constant and the scaled terms of an address.
    fn terms(&self, id: Id, scale: i64, constant: &mut u64, terms: &mut Vec<(Id, i64)>) {
        let node = self.graph[id];
        match (node.op, node.operands().get(1).and_then(|&factor| self.graph[factor].constant())) {
            (Op::Constant, _) => {
                *constant = constant.wrapping_add(node.constant().unwrap_or(0).wrapping_mul(scale as u64))
            }
            _ if node.ty.size() != 8 || terms.len() > 4 => terms.push((id, scale)),
            (Op::Add, _) if node.ty == Scalar::Pointer => {
                node.operands().iter().for_each(|&term| self.terms(term, scale, constant, terms));
            }
            (Op::Convert, _) if !self.graph[node.args[0]].ty.is_real() => {
                self.terms(node.args[0], scale, constant, terms)
            }
            (Op::Mul, Some(factor)) => self.terms(node.args[0], scale.wrapping_mul(factor as i64), constant, terms),
            _ => terms.push((id, scale)),
        }
    }

    fn subscript(&mut self, address: Id) -> Run<Subscript> {
        let (mut base, mut terms) = (0, vec![]);
        self.terms(address, 1, &mut base, &mut terms);
        let scale = terms.iter().fold(0, |scale, term| optitrust_ast::gcd(scale, term.1.into())) as i64;
        let is_known =
            self.world.has(object_at(base)) || self.objects.get(object_at(base)).is_some_and(|it| it.start != 0);
        if !is_known || scale <= 0 || !self.graph.has_data(address) || self.world.data.is_some() {
            return Err(Stop::Steer(address).into());
        }
        let mut index = self.graph.integer(0);
        for (term, factor) in terms {
            let (term, factor) = (self.graph.unary(Op::Convert, Scalar::I64, term), self.graph.integer(factor / scale));
            let term = self.graph.binary(Op::Mul, Scalar::I64, term, factor);
            index = self.graph.binary(Op::Add, Scalar::I64, index, term);
        }
        Ok(Subscript { base, index, scale })
    }

    /// The values of the index that stay inside the object, if they are few. Any other value is a hazard.
    fn choices(&mut self, at: Subscript, ty: Scalar) -> Option<Vec<(Value, u64)>> {
        let (least, greatest) = self.graph.range(at.index);
        let (mut first, mut last, scale) = (least, greatest, i128::from(at.scale));
        if let Some((low, high)) = self.bounds(object_at(at.base)) {
            first = first.max(-(i128::from(at.base) - i128::from(low)).div_euclid(scale));
            last = last.min((i128::from(high) - i128::from(ty.size()) - i128::from(at.base)).div_euclid(scale));
        }
        if !(0..MAX_CHOICES).contains(&(last - first)) {
            return None;
        }
        let [low, high] = [first, last].map(|bound| self.graph.integer(bound as i64));
        for (is_possible, a, b) in [(least < first, at.index, low), (last < greatest, high, at.index)] {
            if is_possible {
                let is_outside = self.graph.binary(Op::Lt, Scalar::I64, a, b);
                self.hazard(is_outside, "goes out of bounds");
            }
        }
        self.fuel -= 10 * (last - first) as i64;
        let choice = |index: i128| {
            let number = self.graph.integer(index as i64);
            let is_it = self.graph.binary(Op::Eq, Scalar::I64, at.index, number);
            (Value::of(self.graph, is_it), at.base.wrapping_add((index * scale) as u64))
        };
        Some((first..=last).map(choice).collect())
    }

    fn chosen(&mut self, ty: Scalar, choices: &[(Value, u64)], taint: u32) -> Run<Value> {
        let mut value = self.load(ty, Value::new(choices[0].1, taint))?;
        for &(is_it, address) in &choices[1..] {
            let cell = self.load(ty, Value::new(address, taint))?;
            value = self.select(ty, is_it, cell, value)?;
        }
        Ok(value)
    }

    /// If the index is a chain of selects among the choices, as the position of a maximum is, so is the value.
    fn along_selects(&mut self, ty: Scalar, at: Subscript, choices: &[(Value, u64)], taint: u32) -> Run<Option<Value>> {
        let (mut index, mut chain) = (at.index, vec![]);
        let address = |index: Id| {
            let address = at.base.wrapping_add(self.graph[index].constant()?.wrapping_mul(at.scale as u64));
            (choices[0].1..=choices[choices.len() - 1].1).contains(&address).then_some(Value::new(address, taint))
        };
        let last = loop {
            let Node { op, args: [test, yes, no], .. } = self.graph[index];
            let link = (op == Op::Select)
                .then(|| address(yes).map(|at| (at, true, no)).or(address(no).map(|at| (at, false, yes))));
            match (address(index), link.flatten()) {
                (Some(last), _) => break last,
                (_, Some((cell, holds, rest))) => {
                    chain.push((test, holds, cell));
                    index = rest;
                }
                _ => return Ok(None),
            }
        };
        let mut value = self.load(ty, last)?;
        for (test, holds, at) in chain.into_iter().rev() {
            let (test, cell) = (Value::of(self.graph, test), self.load(ty, at)?);
            value = if holds { self.select(ty, test, cell, value)? } else { self.select(ty, test, value, cell)? };
        }
        Ok(Some(value))
    }

    #[inline(never)]
    pub(super) fn load_indirect(&mut self, ty: Scalar, at: Value) -> Run<Value> {
        let subscript = self.subscript(at.node)?;
        if let Some(choices) = self.choices(subscript, ty).filter(|_| ty != Scalar::Pointer) {
            if let Some(value) = self.along_selects(ty, subscript, &choices, at.taint)? {
                return Ok(value);
            }
            return self.chosen(ty, &choices, at.taint);
        }
        // A buffer that is never written is a function from addresses to values.
        let object = object_at(subscript.base);
        let is_plain = self.world.has(object)
            && self.world[object].origin == Origin::Buffer
            && !self.world.is_table(subscript.base)
            && self.objects.get(object).is_none_or(|object| !object.is_written);
        if !is_plain || ty == Scalar::Pointer {
            return Err(Stop::Steer(at.node).into());
        }
        self.gathered.entry(object).or_insert(at.node);
        let is_outside = self.graph.input(Scalar::Bool, at.node, u32::MAX, true);
        self.hazard(
            is_outside,
            "reads at a subscript that depends on the data, and that the reference does not read at",
        );
        Ok(Value { bits: 0, node: self.graph.input(ty, at.node, self.world.round, true), taint: VARYING })
    }

    #[inline(never)]
    pub(super) fn store_indirect(&mut self, ty: Scalar, at: Value, value: Value) -> Run<()> {
        let subscript = self.subscript(at.node)?;
        let choices = self.choices(subscript, ty).filter(|_| ty != Scalar::Pointer).ok_or(Stop::Steer(at.node))?;
        // `h[x] += e` adds to each cell by itself, so that counts stay sums.
        let (old, sum) = (self.chosen(ty, &choices, at.taint)?.node, self.graph[value.node]);
        let is_update =
            value.node != 0 && (sum.op, sum.ty) == (Op::Add, ty) && old != 0 && sum.operands().contains(&old);
        let addend = is_update.then(|| Value::of(self.graph, sum.args[usize::from(sum.args[0] == old)]));
        for (is_it, address) in choices {
            let at = Value::new(address, at.taint);
            let cell = self.load(ty, at)?;
            let new = addend.map_or(Ok(value), |addend| self.binary(Op::Add, ty, true, cell, addend))?;
            let new = self.select(ty, is_it, new, cell)?;
            self.store(ty, at, new)?;
        }
        Ok(())
    }
}
