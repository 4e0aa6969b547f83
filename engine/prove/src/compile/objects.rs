//! Variables: where they live, and how they are read, written and initialised.

use super::{Compiled, Compiler, Home, Job, Operand, Place, likeness, shape_of, unknown};
use crate::{
    code::{Global, Instr, Library, Local, Reg, ZERO},
    layout::{Layout, Parts},
    scalar::{Op, Scalar},
};
use optitrust_ast::{Kind, Storage, Term, Type, TypeKind, Var};

pub(super) fn is_aggregate(ty: &Type) -> bool {
    ty.is_array() || ty.as_record().is_some()
}

pub(super) fn layout_of(ty: &Type) -> Compiled<Layout> {
    Layout::of(ty).ok_or_else(|| unknown(ty))
}

/// The type with the length that a string gives it.
fn completed(ty: &Type, value: Option<&Term>) -> Compiled<Type> {
    match (ty.kind(), value) {
        (TypeKind::Array(element, None), Some(value)) => {
            let length = value.string_literal().ok_or("an array whose initialiser alone gives its length")?;
            Ok(element.array_of(Term::int(length.chars().count() as i128 + 1)))
        }
        _ => Ok(ty.clone()),
    }
}

impl Compiler<'_> {
    /// Evaluates the variable lengths of a type, which then stay as they are.
    pub(super) fn fix_lengths(&mut self, ty: &Type) -> Compiled<()> {
        for length in ty.lengths() {
            let value = self.integer(length)?;
            let value = self.snapshot(Scalar::I64, value);
            self.program.integers.extend(self.known(value).map(|bits| bits as i64));
            self.body.lengths.insert(length.id(), value);
            if self.is_reference {
                self.emit(Instr::Within { index: ZERO, length: value, may_be_end: true });
            }
        }
        Ok(())
    }

    pub(super) fn length(&mut self, length: &Term) -> Compiled<Reg> {
        self.body.lengths.get(&length.id()).copied().map_or_else(|| self.integer(length), Ok)
    }

    pub(super) fn size_of(&mut self, ty: &Type) -> Compiled<Reg> {
        match ty.kind() {
            TypeKind::Void | TypeKind::Function(_) => Ok(self.constant(1)),
            TypeKind::Int(int) if int.bits == 128 => Ok(self.constant(16)),
            TypeKind::Array(element, Some(length)) => {
                let (length, element) = (self.length(length)?, self.size_of(element)?);
                Ok(self.operate(Op::Mul, Scalar::I64, length, element))
            }
            TypeKind::Array(_, None) => Err("an array of unknown length".into()),
            _ => Ok(self.constant(layout_of(ty)?.size)),
        }
    }

    pub(super) fn object(&mut self, name: &str, ty: &Type) -> Compiled<Reg> {
        let bytes = self.size_of(ty)?;
        // The ABI gives an array at least this much.
        Ok(self.sized_object(name, bytes, ty.most_alignment().max(16)))
    }

    pub(super) fn sized_object(&mut self, name: &str, bytes: Reg, alignment: u32) -> Reg {
        let local = self.program.locals.len() as u32;
        self.program.locals.push(Local { name: name.into(), alignment: alignment.into() });
        self.produce(|to| Instr::Object { to, bytes, local })
    }

    /// A new home for the variable, with the lengths that its type already has.
    pub(super) fn house(&mut self, var: &Var, ty: Type) -> Compiled<Place> {
        let home = match is_aggregate(&ty) || self.body.needs_memory.contains(var) {
            true => Home::Memory(self.object(&format!("`{var}`"), &ty)?),
            false => Home::Registers(self.registers(shape_of(&ty)?.1), self.body.controls.len()),
        };
        self.body.places.insert(var.clone(), Place { ty, home });
        Ok(self.body.places[var].clone())
    }

    pub(super) fn declare(&mut self, var: &Var) -> Compiled<Place> {
        self.program.restricts_inside |= var.ty().qualifiers.restrict && !self.program.params.contains(var);
        self.body.visible.push(var.clone());
        self.fix_lengths(var.ty())?;
        self.house(var, var.ty().clone())
    }

    pub(super) fn declaration(&mut self, var: &Var, value: Option<&Term>) -> Compiled<()> {
        if !var.is_automatic() {
            self.body.visible.push(var.clone());
            if var.storage() != Storage::Function && self.unit.global_definition(var).is_none() {
                self.add_global(var, var.ty(), value, false)?;
            }
            return Ok(());
        }
        let place = match var.ty().kind() {
            TypeKind::Array(_, None) => self.house(var, completed(var.ty(), value)?)?,
            _ => self.declare(var)?,
        };
        match (value, &place.home) {
            (None, _) => self.forget(&place),
            (Some(value), Home::Memory(at)) if place.ty.is_array() => self.fill(*at, &place.ty, value),
            (Some(value), _) => {
                let value = self.value(value)?;
                self.write(&place, value).map(drop)
            }
        }
    }

    pub(super) fn forget(&mut self, place: &Place) -> Compiled<()> {
        if let Home::Registers(regs, _) = &place.home {
            let ty = shape_of(&place.ty)?.0;
            regs.iter().for_each(|&to| self.emit(Instr::Forget { ty, to }));
        }
        Ok(())
    }

    /// Gives a new object its first value, and zeros where the value says nothing.
    pub(super) fn fill(&mut self, at: Reg, ty: &Type, value: &Term) -> Compiled<()> {
        let bytes = self.size_of(ty)?;
        self.library(Library::Fill, &[at, ZERO, bytes]);
        self.initialise(at, ty, value)
    }

    /// The object holds zeros already.
    pub(super) fn initialise(&mut self, at: Reg, ty: &Type, value: &Term) -> Compiled<()> {
        match (ty.kind(), value.kind()) {
            (TypeKind::Array(element, _), Kind::Aggregate(items)) => {
                let size = self.size_of(element)?;
                for (index, item) in (0..).zip(items) {
                    let index = self.constant(index);
                    let at = self.offset(at, index, size);
                    self.initialise(at, element, item)?;
                }
            }
            (TypeKind::Record(record), Kind::Aggregate(items)) if value.ty().same_as(ty) => {
                let Parts::Fields(fields) = layout_of(ty)?.parts else { return Err(unknown(ty)) };
                for ((field, (_, offset, _)), item) in record.fields().iter().zip(fields).zip(items) {
                    let at = self.past(at, offset);
                    self.initialise(at, &field.ty, item)?;
                }
            }
            (TypeKind::Array(element, _), _) => {
                let string = value.string_literal().filter(|it| it.is_ascii() && element.size() == Some(1));
                let bytes = string.ok_or("this initialiser")?.bytes().take(layout_of(ty)?.size as usize);
                let bytes: Vec<Reg> = bytes.map(|byte| self.constant(byte.into())).collect();
                self.store_lanes(Scalar::U8, at, &bytes);
            }
            _ => {
                let value = self.value(value)?;
                self.write(&Place { ty: ty.clone(), home: Home::Memory(at) }, value)?;
            }
        }
        Ok(())
    }

    fn add_global(&mut self, var: &Var, ty: &Type, value: Option<&Term>, is_linked: bool) -> Compiled<u32> {
        if let Some(number) = self.globals.get(var) {
            return Ok(*number);
        }
        let ty = completed(ty, value)?;
        let number = self.new_global(var.name(), &ty, value)?;
        let global = &mut self.program.globals[number as usize];
        (global.var, global.is_thread_local) = (is_linked.then(|| var.clone()), var.storage() == Storage::ThreadLocal);
        self.globals.insert(var.clone(), number);
        Ok(number)
    }

    fn new_global(&mut self, name: &str, ty: &Type, value: Option<&Term>) -> Compiled<u32> {
        let (number, size) = (self.program.globals.len() as u32, layout_of(ty)?.size);
        let is_zero = |value: &Term| {
            value.descendants().all(|part| match part.kind() {
                Kind::Float(real) => real.to_bits() == 0,
                kind => matches!(kind, Kind::Int(0) | Kind::Aggregate(_) | Kind::Cast(_)),
            })
        };
        let is_constant = ty.cell().qualifiers.constant && value.is_some();
        let value = value.filter(|value| !is_zero(value));
        let initialiser = value.map(|value| self.enqueue(Job::Initialiser(number, ty.clone(), value.clone())));
        self.program.integers.extend(ty.lengths().iter().filter_map(|it| it.constant_value()).map(|it| it as i64));
        let (name, ty, first_value) = (name.into(), ty.clone(), likeness(value));
        let is_thread_local = false;
        self.program.globals.push(Global {
            name,
            ty,
            size,
            var: None,
            initialiser,
            first_value,
            is_constant,
            is_thread_local,
        });
        Ok(number)
    }

    pub(super) fn global_number(&mut self, var: &Var) -> Compiled<u32> {
        match self.unit.global_definition(var) {
            _ if self.globals.contains_key(var) => Ok(self.globals[var]),
            Some((ty, value)) => self.add_global(var, ty, value, true),
            None => Err(format!("the variable `{var}`")),
        }
    }

    pub(super) fn global_address(&mut self, global: u32) -> Reg {
        self.produce(|to| Instr::Global { to, global })
    }

    pub(super) fn string(&mut self, literal: &Term) -> Compiled<Operand> {
        let element = literal.ty().element().ok_or("this string")?.constant();
        let ty = completed(&TypeKind::Array(element, None).into(), Some(literal))?;
        let global = self.new_global("a string", &ty, Some(literal))?;
        Ok(Operand { ty: ty.decayed(), regs: vec![self.global_address(global)] })
    }

    pub(super) fn variable(&mut self, var: &Var) -> Compiled<Place> {
        match self.body.places.get(var) {
            Some(place) => Ok(place.clone()),
            None if var.is_automatic() => Err(format!("the declaration of `{var}`")),
            None => {
                let global = self.global_number(var)?;
                let ty = self.program.globals[global as usize].ty.clone();
                Ok(Place { ty, home: Home::Memory(self.global_address(global)) })
            }
        }
    }

    fn check_qualifiers(&mut self, ty: &Type) -> Compiled<()> {
        if ty.qualifiers.volatile {
            self.doubt("a `volatile` access, whose order is not compared");
        }
        if ty.qualifiers.atomic { Err("an `_Atomic` object".into()) } else { Ok(()) }
    }

    /// An array gives its address.
    pub(super) fn read(&mut self, place: &Place) -> Compiled<Operand> {
        self.check_qualifiers(&place.ty)?;
        let regs = match place.home {
            Home::Registers(ref regs, _) => regs.clone(),
            Home::Memory(at) if is_aggregate(&place.ty) || matches!(place.ty.kind(), TypeKind::Function(_)) => vec![at],
            Home::Memory(at) => {
                let (ty, lanes) = shape_of(&place.ty)?;
                self.check_memory(&place.ty, at)?;
                self.load_lanes(ty, at, lanes)
            }
        };
        Ok(Operand { ty: place.ty.decayed(), regs })
    }

    /// The compiler may move a vector with an instruction that needs its alignment.
    fn check_memory(&mut self, ty: &Type, at: Reg) -> Compiled<()> {
        if matches!(ty.kind(), TypeKind::Vector(..)) && ty.qualifiers.alignment.lowered.is_none() {
            let bytes = layout_of(ty)?.size.min(self.unit.build().target.vector_bytes as u64) as u32;
            self.emit(Instr::Aligned { at, bytes });
        }
        if Scalar::of(ty) == Some(Scalar::Wide) { Err("an `__int128` in memory".into()) } else { Ok(()) }
    }

    /// Returns the value as it was stored.
    pub(super) fn write(&mut self, place: &Place, value: Operand) -> Compiled<Operand> {
        self.check_qualifiers(&place.ty)?;
        if let (Home::Memory(at), true) = (&place.home, is_aggregate(&place.ty)) {
            let bytes = self.size_of(&place.ty)?;
            self.library(Library::Move, &[*at, value.regs[0], bytes]);
            return Ok(value);
        }
        let (mut value, ty) = (self.convert(value, &place.ty)?, shape_of(&place.ty)?.0);
        match &place.home {
            Home::Memory(at) => {
                self.check_memory(&place.ty, *at)?;
                self.store_lanes(ty, *at, &value.regs);
            }
            Home::Registers(regs, depth) => {
                if regs.len() > 1 && value.regs.iter().any(|reg| regs.contains(reg)) {
                    value.regs = value.regs.iter().map(|&reg| self.snapshot(ty, reg)).collect();
                }
                let control = self.control_since(*depth);
                regs.iter()
                    .zip(&value.regs)
                    .for_each(|(&to, &from)| self.emit(Instr::Assign { ty, to, from, control }));
            }
        }
        Ok(value)
    }
}
