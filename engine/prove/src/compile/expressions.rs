//! Expressions.

use super::{
    Compiled, Compiler, Home, Operand, Place, holder,
    objects::{is_aggregate, layout_of},
    result_of, scalar_of, shape_of, unknown,
};
use crate::{
    code::{Instr, Reg, ZERO, function_address},
    layout::{Layout, Parts},
    scalar::{Op, Scalar},
};
use optitrust_ast::{BinOp, FloatType, IntType, Kind, Storage, Term, Type, TypeKind, UnOp};
use optitrust_c::Role;

/// A C type that is held as this scalar.
pub(super) fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::F32 => FloatType::Float.into(),
        Scalar::F64 => FloatType::Double.into(),
        Scalar::Pointer => Type::void().pointer_to(),
        Scalar::Bool => IntType::BOOL.into(),
        _ => IntType { bits: scalar.bits() as u8, signed: scalar.is_signed(), name: "int" }.into(),
    }
}

impl Operand {
    pub(super) fn of(scalar: Scalar, reg: Reg) -> Self {
        Self { ty: type_of(scalar), regs: vec![reg] }
    }

    pub(super) fn vector(lane: Scalar, regs: Vec<Reg>) -> Self {
        Self { ty: TypeKind::Vector(type_of(lane), regs.len()).into(), regs }
    }

    pub(super) fn void() -> Self {
        Self { ty: Type::void(), regs: vec![] }
    }

    fn is_vector(&self) -> bool {
        is_vector(&self.ty)
    }
}

fn is_vector(ty: &Type) -> bool {
    matches!(ty.kind(), TypeKind::Vector(..))
}

/// The operation, whether its operands are swapped, and whether its result is negated.
fn operation(op: BinOp) -> Compiled<(Op, bool, bool)> {
    let plain = match op {
        BinOp::Add => Op::Add,
        BinOp::Sub => Op::Sub,
        BinOp::Mul => Op::Mul,
        BinOp::Div => Op::Div,
        BinOp::Rem => Op::Rem,
        BinOp::Shl => Op::Shl,
        BinOp::Shr => Op::Shr,
        BinOp::BitAnd => Op::And,
        BinOp::BitOr => Op::Or,
        BinOp::BitXor => Op::Xor,
        BinOp::Lt | BinOp::Gt => Op::Lt,
        BinOp::Le | BinOp::Ge => Op::Le,
        BinOp::Eq | BinOp::Ne => Op::Eq,
        _ => return Err(format!("the operator `{}`", op.symbol())),
    };
    Ok((plain, matches!(op, BinOp::Gt | BinOp::Ge), op == BinOp::Ne))
}

impl Compiler<'_> {
    pub(super) fn value(&mut self, term: &Term) -> Compiled<Operand> {
        let ty = term.ty();
        let single = |reg: Reg| Operand { ty: ty.unqualified(), regs: vec![reg] };
        match term.kind() {
            Kind::Int(value) => {
                self.program.integers.push(*value as i64);
                Ok(single(self.constant(*value as u64)))
            }
            Kind::Float(value) => {
                self.program.reals.push(*value);
                Ok(single(self.constant(scalar_of(ty)?.rounded(*value))))
            }
            Kind::Var(_) | Kind::Index(..) | Kind::Field(..) | Kind::Deref(_) => {
                let place = self.place(term)?;
                self.read(&place)
            }
            Kind::Get(place) => self.value(place),
            Kind::AddressOf(place) => match self.place_or_end(place, true)? {
                Place { ty, home: Home::Memory(at) } => Ok(Operand { ty: ty.pointer_to(), regs: vec![at] }),
                _ => Err("this address".into()),
            },
            Kind::Set { place, op, value } => {
                let (place, mut value) = (self.place(place)?, self.value(value)?);
                if let Some(op) = op {
                    let old = self.read(&place)?;
                    value = self.binary(*op, old, value)?;
                }
                self.write(&place, value)
            }
            Kind::Increment { place, down, postfix } => self.increment(place, *down, *postfix),
            Kind::Unary(op, operand) => self.unary(*op, operand),
            Kind::Binary(BinOp::Comma, first, second) => self.effect(first).and_then(|()| self.value(second)),
            Kind::Binary(op @ (BinOp::And | BinOp::Or), left, right) => self.logical(*op == BinOp::And, left, right),
            Kind::Binary(op, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(*op, left, right)
            }
            Kind::Conditional(test, yes, no) => self.conditional(ty, test, yes, no),
            Kind::Cast(operand) if ty.is_void() => self.effect(operand).map(|()| Operand::void()),
            Kind::Cast(operand) => {
                let operand = self.value(operand)?;
                self.fix_lengths(ty)?;
                self.convert(operand, ty)
            }
            Kind::Call(callee, arguments) => self.call(term, callee, arguments),
            Kind::Aggregate(items) => self.aggregate(term, items),
            Kind::SizeOf(measured) => Ok(single(self.size_of(measured)?)),
            Kind::Seq(items) if matches!(self.unit.role(term), Some(Role::Value)) => {
                let Some((last, first)) = items.split_last() else { return Ok(Operand::void()) };
                first.iter().for_each(|item| self.statement(item));
                if !ty.is_void() {
                    return self.value(last);
                }
                self.statement(last);
                Ok(Operand::void())
            }
            Kind::Opaque(_) if term.string_literal().is_some() => self.string(term),
            Kind::Opaque(opaque) => Err(opaque.what.replace(" beyond the tool", " that the tool cannot read")),
            _ => Err("a statement inside an expression".into()),
        }
    }

    /// Evaluates for the effects alone.
    pub(super) fn effect(&mut self, term: &Term) -> Compiled<()> {
        match term.kind() {
            Kind::Increment { place, down, .. } => self.increment(place, *down, false).map(drop),
            Kind::Seq(items) if items.is_empty() && self.unit.role(term).is_none() => Ok(()),
            Kind::SizeOf(_) => Ok(()),
            Kind::Get(place) if place.as_var().is_some() && !place.ty().qualifiers.volatile => Ok(()),
            _ => self.value(term).map(drop),
        }
    }

    pub(super) fn scalar(&mut self, term: &Term, ty: Scalar) -> Compiled<Reg> {
        let value = self.value(term)?;
        self.as_scalar(&value, ty)
    }

    pub(super) fn as_scalar(&mut self, value: &Operand, ty: Scalar) -> Compiled<Reg> {
        Ok(self.cast(scalar_of(&value.ty)?, ty, *value.regs.first().ok_or("this value")?))
    }

    pub(super) fn integer(&mut self, term: &Term) -> Compiled<Reg> {
        self.scalar(term, Scalar::I64)
    }

    pub(super) fn truth(&mut self, term: &Term) -> Compiled<Reg> {
        self.scalar(term, Scalar::Bool)
    }

    pub(super) fn convert(&mut self, value: Operand, ty: &Type) -> Compiled<Operand> {
        if ty.is_void() {
            return Ok(Operand::void());
        }
        let ((from, count), (to, lanes)) = (shape_of(&value.ty)?, shape_of(ty)?);
        let regs = match value.is_vector() || is_vector(ty) {
            _ if is_aggregate(ty) || is_aggregate(&value.ty) => {
                value.ty.same_as(ty).then_some(value.regs).ok_or("a conversion to a union")?
            }
            true if from.size() * count as u64 == to.size() * lanes as u64 => self.reinterpret(from, to, &value.regs),
            false if count == 1 => vec![self.cast(from, to, value.regs[0])],
            _ => return Err("this conversion".into()),
        };
        let is_typed = |pointer: &Type| pointer.element().and_then(Type::size) != Some(1);
        if value.ty.element().is_some_and(Type::is_void)
            && let Some(layout) = Layout::behind(ty).filter(|_| is_typed(ty))
        {
            self.emit(Instr::Shape { at: regs[0], layout: self.program.layouts.len() as u32 });
            self.program.layouts.push(layout);
        }
        Ok(Operand { ty: ty.unqualified(), regs })
    }

    pub(super) fn place(&mut self, term: &Term) -> Compiled<Place> {
        self.place_or_end(term, false)
    }

    /// The end of an array has an address, but no value.
    fn place_or_end(&mut self, term: &Term, may_be_end: bool) -> Compiled<Place> {
        let pointee = |pointer: &Operand| pointer.ty.element().cloned().ok_or_else(|| unknown(&pointer.ty));
        match term.kind() {
            Kind::Var(var) if var.storage() == Storage::Function => {
                let definition = self.unit.definition(var).ok_or_else(|| format!("the address of `{var}`"))?;
                let address = function_address(self.function_number(var, definition));
                Ok(Place { ty: var.ty().clone(), home: Home::Memory(self.constant(address)) })
            }
            Kind::Var(var) => self.variable(var.source()),
            Kind::Index(vector, lane) if is_vector(vector.ty()) => self.lane(term, vector, lane),
            Kind::Index(array, index) => {
                let (base, index) = (self.value(array)?, self.value(index)?);
                if let (TypeKind::Array(_, Some(length)), true) = (array.ty().kind(), self.is_reference) {
                    let (index, length) = (self.as_scalar(&index, Scalar::I64)?, self.length(length)?);
                    self.emit(Instr::Within { index, length, may_be_end });
                }
                Ok(Place { ty: pointee(&base)?, home: Home::Memory(self.advance(&base, &index, false)?) })
            }
            Kind::Deref(pointer) => {
                let pointer = self.value(pointer)?;
                Ok(Place { ty: pointee(&pointer)?, home: Home::Memory(pointer.regs[0]) })
            }
            Kind::Field(record, name) => {
                let whole = self.value(record)?;
                let Parts::Fields(fields) = layout_of(&whole.ty)?.parts else { return Err(unknown(&whole.ty)) };
                let mut members = whole.ty.as_record().into_iter().flat_map(|it| it.fields()).zip(&fields);
                let is_it = |field: &optitrust_ast::Field| field.name == *name && field.ty.same_as(term.ty());
                let (_, (_, offset, _)) = members.find(|(field, _)| is_it(field)).ok_or("this field")?;
                Ok(Place { ty: term.ty().clone(), home: Home::Memory(self.past(whole.regs[0], *offset)) })
            }
            _ => {
                let value = self.value(term)?;
                let place = Place { home: Home::Memory(self.object("a temporary", &value.ty)?), ty: value.ty.clone() };
                self.write(&place, value).map(|_| place)
            }
        }
    }

    fn lane(&mut self, term: &Term, vector: &Term, lane: &Term) -> Compiled<Place> {
        let whole = match (vector.kind(), holder(term)) {
            (_, Some(var)) => self.variable(var)?,
            (Kind::Get(place), _) => self.place(place)?,
            _ => self.place(vector)?,
        };
        let TypeKind::Vector(ty, _) = whole.ty.kind() else { return Err(unknown(&whole.ty)) };
        let (index, size) = (self.integer(lane)?, self.size_of(ty)?);
        let home = match whole.home {
            Home::Memory(at) => Home::Memory(self.offset(at, index, size)),
            Home::Registers(regs, depth) => {
                let reg = self.known(index).and_then(|index| regs.get(index as usize));
                Home::Registers(vec![*reg.ok_or("a lane outside its vector")?], depth)
            }
        };
        Ok(Place { ty: ty.clone(), home })
    }

    fn advance(&mut self, pointer: &Operand, index: &Operand, is_backward: bool) -> Compiled<Reg> {
        let element = pointer.ty.element().ok_or_else(|| unknown(&pointer.ty))?;
        let (size, index) = (self.size_of(element)?, self.as_scalar(index, Scalar::I64)?);
        let size = if is_backward { self.operate(Op::Sub, Scalar::I64, ZERO, size) } else { size };
        Ok(self.offset(pointer.regs[0], index, size))
    }

    fn increment(&mut self, place: &Term, down: bool, gives_old: bool) -> Compiled<Operand> {
        let place = self.place(place)?;
        let (mut old, one) = (self.read(&place)?, Operand::of(Scalar::I32, self.constant(1)));
        if gives_old {
            let ty = shape_of(&old.ty)?.0;
            old.regs = old.regs.iter().map(|&reg| self.snapshot(ty, reg)).collect();
        }
        let new = self.binary(if down { BinOp::Sub } else { BinOp::Add }, old.clone(), one)?;
        self.write(&place, new).map(|new| if gives_old { old } else { new })
    }

    fn unary(&mut self, op: UnOp, operand: &Term) -> Compiled<Operand> {
        if op == UnOp::Not {
            let truth = self.truth(operand)?;
            return Ok(Operand::of(Scalar::Bool, self.not(truth)));
        }
        let operand = self.value(operand)?;
        let ty = operand.ty.promoted();
        let scalar = shape_of(&ty)?.0;
        let apply = |&reg: &Reg| match op {
            UnOp::Neg => self.negate(scalar, reg),
            UnOp::BitNot => self.operate_with(Op::Xor, scalar, reg, -1),
            _ => reg,
        };
        Ok(Operand { regs: operand.regs.iter().map(apply).collect(), ty })
    }

    pub(super) fn binary(&mut self, op: BinOp, left: Operand, right: Operand) -> Compiled<Operand> {
        let (plain, is_swapped, is_negated) = operation(op)?;
        match (plain, left.ty.element(), right.ty.is_pointer()) {
            (Op::Sub, Some(element), true) => {
                let size = self.size_of(element)?;
                let bytes = self.operate(Op::Sub, Scalar::Pointer, left.regs[0], right.regs[0]);
                let bytes = self.cast(Scalar::Pointer, Scalar::I64, bytes);
                return Ok(Operand::of(Scalar::I64, self.operate(Op::Div, Scalar::I64, bytes, size)));
            }
            (Op::Add | Op::Sub, Some(_), _) => {
                return Ok(Operand { regs: vec![self.advance(&left, &right, plain == Op::Sub)?], ty: left.ty });
            }
            (Op::Add, _, true) => return self.binary(op, right, left),
            _ => {}
        }
        let is_shift = matches!(plain, Op::Shl | Op::Shr);
        let ty = match is_shift && !right.is_vector() {
            true => left.ty.promoted(),
            false => left.ty.common(&right.ty),
        };
        let (scalar, lanes) = shape_of(&ty)?;
        let mut spread = |value: Operand, scalar: Scalar| match value.is_vector() {
            true => self.convert(value, &ty).map(|value| value.regs),
            false => self.as_scalar(&value, scalar).map(|reg| vec![reg; lanes]),
        };
        let (mut a, mut b) = (spread(left, scalar)?, spread(right, if is_shift { Scalar::I64 } else { scalar })?);
        if is_swapped {
            (a, b) = (b, a);
        }
        let mask = Scalar::integer(scalar.size(), true);
        let apply = |(a, b): (Reg, Reg)| match is_vector(&ty) {
            true if plain.compares() => {
                let holds = self.operate(plain, scalar, a, b);
                let holds = if is_negated { self.not(holds) } else { holds };
                self.mask(mask, holds)
            }
            true => self.operate(plain, scalar, a, b),
            false => {
                let result = self.arithmetic(plain, scalar, a, b);
                if is_negated { self.not(result) } else { result }
            }
        };
        let regs: Vec<Reg> = a.into_iter().zip(b).map(apply).collect();
        Ok(match plain.compares() {
            true if is_vector(&ty) => Operand::vector(mask, regs),
            true => Operand::of(Scalar::Bool, regs[0]),
            false => Operand { ty, regs },
        })
    }

    fn variable_for(&mut self, ty: &Type) -> Compiled<Place> {
        let ty = if is_aggregate(ty) { type_of(Scalar::Pointer) } else { ty.clone() };
        Ok(Place { home: Home::Registers(self.registers(shape_of(&ty)?.1), self.body.controls.len()), ty })
    }

    fn logical(&mut self, is_and: bool, left: &Term, right: &Term) -> Compiled<Operand> {
        let (result, left) = (self.variable_for(&type_of(Scalar::Bool))?, self.truth(left)?);
        self.write(&result, Operand::of(Scalar::Bool, left))?;
        let is_open = if is_and { left } else { self.not(left) };
        self.when(is_open, |this| {
            let right = this.truth(right)?;
            this.write(&result, Operand::of(Scalar::Bool, right)).map(drop)
        })?;
        self.read(&result)
    }

    fn conditional(&mut self, ty: &Type, test: &Term, yes: &Term, no: &Term) -> Compiled<Operand> {
        let test = self.truth(test)?;
        if ty.is_void() || yes.ty().is_void() || no.ty().is_void() {
            return self.choose(test, |this| this.effect(yes), |this| this.effect(no)).map(|()| Operand::void());
        }
        let result = self.variable_for(ty)?;
        let arm = |this: &mut Self, term: &Term| {
            let value = this.value(term)?;
            let value = if is_aggregate(ty) { Operand::of(Scalar::Pointer, value.regs[0]) } else { value };
            this.write(&result, value).map(drop)
        };
        self.choose(test, |this| arm(this, yes), |this| arm(this, no))?;
        self.read(&result).map(|value| Operand { ty: ty.unqualified(), ..value })
    }

    fn aggregate(&mut self, term: &Term, items: &[Term]) -> Compiled<Operand> {
        let ty = term.ty();
        if is_aggregate(ty) {
            let at = self.object("a compound literal", ty)?;
            return self.fill(at, ty, term).map(|()| Operand { ty: ty.decayed(), regs: vec![at] });
        }
        let (lane, lanes) = shape_of(ty)?;
        let mut regs = items.iter().map(|item| self.scalar(item, lane)).collect::<Compiled<Vec<_>>>()?;
        regs.resize(lanes, ZERO);
        Ok(Operand { ty: ty.unqualified(), regs })
    }

    fn call(&mut self, term: &Term, callee: &Term, arguments: &[Term]) -> Compiled<Operand> {
        let named = callee.as_var().filter(|var| var.storage() == Storage::Function);
        let definition = named.and_then(|var| self.unit.definition(var)).and_then(Term::as_function);
        if let (Some(var), None) = (named, definition) {
            let value = self.library_call(var, term, arguments)?;
            let has_type = shape_of(term.ty()).is_ok() && !value.ty.is_void();
            return if has_type { self.convert(value, term.ty()) } else { Ok(value) };
        }
        let callee = self.value(callee)?;
        let params = match (definition, callee.ty.element().map(Type::kind)) {
            (Some(function), _) => function.params.iter().map(|param| param.ty().clone()).collect(),
            (_, Some(TypeKind::Function(signature))) if !signature.variadic => signature.params.clone(),
            _ => return Err("a call without a prototype".into()),
        };
        if params.len() != arguments.len() {
            return Err("a call with a variable number of arguments".into());
        }
        let ty = result_of(&callee.ty).ok_or("this call")?.unqualified();
        let (mut passed, mut results) = (vec![], vec![]);
        let regs = match ty.as_record() {
            Some(_) => vec![self.object("a returned structure", &ty)?],
            None => self.registers(shape_of(&ty)?.1),
        };
        let list = if ty.as_record().is_some() { &mut passed } else { &mut results };
        list.extend(regs.iter().map(|&reg| (reg, Scalar::U64)));
        for (argument, param) in arguments.iter().zip(&params) {
            let value = self.value(argument)?;
            passed.extend(self.convert(value, param)?.regs.into_iter().map(|reg| (reg, Scalar::U64)));
        }
        let lists = self.list(passed);
        self.list(results);
        self.emit(Instr::Call { callee: callee.regs[0], lists });
        Ok(Operand { ty, regs })
    }
}
