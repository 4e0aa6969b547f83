//! The C library, pointer casts and sizes, as the contract checker needs them: to the cell.

use super::{Value, Walker, calls::OUTPUT, memory};
use crate::{
    Affine, Base, Condition, Location, Meaning, Mode, Poly, Selector, Symbol,
    contracts::{
        Cells,
        journal::{Action, Block, Event, Goal},
    },
    scan::ALLOCATORS,
};
use optitrust_ast::{Term, Type};

const HALTS: [&str; 7] =
    ["exit", "_Exit", "abort", "quick_exit", "__assert_fail", "__builtin_trap", "__builtin_unreachable"];

/// The value that a size has if nothing wraps around.
pub(super) fn unwrapped(number: &Poly) -> Poly {
    let exact = number.map(&mut |symbol| match symbol.meaning() {
        Meaning::Wrapped(exact, _, high)
            if *high >= i32::MAX.into()
                && (number.degree() == 1 || exact.terms().all(|(_, coefficient)| coefficient.abs() < 1 << 16)) =>
        {
            unwrapped(exact)
        }
        _ => symbol.clone().into(),
    });
    if exact.is_small() { exact } else { number.clone() }
}

impl Walker<'_> {
    /// The type whose cells a pointer counts. A vector stands for its lanes.
    fn unit(&self, pointer: &Type) -> Option<Type> {
        let cell = pointer.element()?.cell();
        Some(self.vector(cell).map_or(cell.clone(), |(lane, _)| lane))
    }

    /// A call to the library's function `name`, which is not pure.
    pub(super) fn call_library(&mut self, term: &Term, name: &str, arguments: &[Term], values: &[Value]) -> Value {
        let result = self.unknown(term.ty());
        let size = |value: &Value| if let Value::Number(size) = value { Some(unwrapped(size)) } else { None };
        let is_followed = match (name.strip_prefix("__builtin_").unwrap_or(name), values, &result) {
            (name, [.., last], Value::Pointer(block)) if ALLOCATORS.contains(&name) => {
                let count = if name == "calloc" { size(&values[0]) } else { Some(1.into()) };
                let bytes = count.zip(size(last)).and_then(|(count, size)| count.checked_mul(&size));
                self.note_allocation(term, &block.base, bytes, name == "calloc");
                true
            }
            ("free", [pointer], _) if Self::is_null(pointer) || arguments[0].constant_value() == Some(0) => true,
            ("free", [Value::Pointer(location)], _) => {
                self.free(term, location);
                true
            }
            ("memset", [to, _, bytes], _) => {
                self.touch_bytes(term, to, &arguments[0], size(bytes), Mode::Write).is_some()
            }
            ("memcpy" | "memmove", [to, from, bytes], _) => {
                self.touch_bytes(term, from, &arguments[1], size(bytes), Mode::Read).is_some()
                    && self.touch_bytes(term, to, &arguments[0], size(bytes), Mode::Write).is_some()
            }
            _ if HALTS.contains(&name) => {
                self.note(term, Event::Halt);
                self.assume(Condition::FALSE);
                true
            }
            _ => {
                let is_memory = |argument: &Term| {
                    let pointee =
                        argument.ty().element().filter(|_| argument.without_casts().constant_value().is_none());
                    argument.string_literal().is_none()
                        && pointee.is_some_and(|pointee| pointee.spelling.as_deref() != Some("FILE"))
                };
                let is_followed = !arguments.iter().any(is_memory);
                if is_followed && (OUTPUT.contains(&name) || !name.starts_with("__builtin_")) {
                    self.note(term, Event::Output);
                }
                is_followed
            }
        };
        if !is_followed {
            values.iter().for_each(|value| self.note_escape(term, value));
            self.touch_everything(term);
        }
        result
    }

    fn free(&mut self, term: &Term, location: &Location) {
        let cells = Cells::new(location, Condition::clone(&self.context)).blocks();
        self.record_access(Location::whole(location.base.clone()), Mode::Write, &Type::void(), term);
        self.note(term, Event::Touch { cells, action: Action::Free, ty: Type::void(), clause: None });
        if let Some(offset) = location.offset() {
            self.note(term, Event::Prove(Goal::StartOfBlock, offset.affine().equals(0)));
        }
    }

    fn touch_bytes(
        &mut self,
        term: &Term,
        pointer: &Value,
        argument: &Term,
        bytes: Option<Poly>,
        mode: Mode,
    ) -> Option<()> {
        let (Value::Pointer(start), ty) = (pointer, self.unit(argument.without_casts().ty())?) else { return None };
        let (count, rest) = bytes?.divide(&self.size_of(&ty)?);
        self.provided(Condition::TRUE, |walker| {
            let cell = walker.any_cell(start.clone(), &[count]).filter(|_| rest == Poly::default())?;
            walker.record(cell, mode, &ty, term);
            Some(())
        })
    }

    /// The size of a type, with a symbol for that of a structure.
    pub(super) fn size_of(&mut self, ty: &Type) -> Option<Poly> {
        let vector = self.vector(ty.cell()).and_then(|(lane, lanes)| Some(lane.size()? * lanes));
        let measured = &mut self.checking.as_mut().filter(|_| !ty.is_void())?.measured;
        let cell = ty.cell().size().or(vector).map(Poly::from).unwrap_or_else(|| {
            let known = measured.iter().position(|other| other.same_as(ty.cell()));
            measured.extend(known.is_none().then(|| ty.cell().clone()));
            Symbol::named("size", known.unwrap_or(measured.len() - 1)).into()
        });
        ty.dimensions().into_iter().try_fold(cell, |size, length| size.checked_mul(&self.length(length?)?))
    }

    pub(super) fn note_allocation(&mut self, term: &Term, base: &Base, bytes: Option<Poly>, is_initialised: bool) {
        self.note(term, Event::Create(base.clone()));
        if let Some(checking) = &mut self.checking {
            checking
                .journal
                .blocks
                .insert(base.clone(), Block { extent: None, is_initialised, is_allocated: true, bytes, cell: None });
        }
    }

    pub(super) fn set_extent(&mut self, base: &Base, extent: Cells, pointer: &Type) {
        let cell = self.unit(pointer);
        if let Some(block) = self.checking.as_mut().and_then(|checking| checking.journal.blocks.get_mut(base)) {
            (block.extent, block.cell) = (Some(extent), cell);
        }
    }

    /// The cells of an allocation that holds a whole number of the rows that `pointer` counts.
    fn whole_rows(&mut self, base: &Base, bytes: &Poly, pointer: &Type) -> Option<Cells> {
        let row = pointer.element().filter(|row| row.is_array() && self.vector(row.cell()).is_none())?;
        let (count, rest) = bytes.divide(&self.size_of(row)?);
        let mut lengths = (rest == Poly::default()).then(|| vec![count])?;
        for length in row.dimensions() {
            lengths.push(self.length(length?)?);
        }
        // Only the size counts, so the extent is the same under any test.
        let context = std::mem::replace(&mut self.context, Condition::TRUE.into());
        let cell = self.any_cell(Location { base: base.clone(), path: vec![Selector::first_cell()] }, &lengths);
        let ranges = std::mem::replace(&mut self.context, context);
        let is_fixed = lengths.iter().all(|length| length.depth() <= base.depth());
        cell.filter(|_| is_fixed).map(|cell| Cells::new(&cell, Condition::clone(&ranges)))
    }

    /// The pointer after a cast, if it still counts the same cells. The first cast of an allocation types its cells.
    pub(super) fn cast_exactly(&mut self, location: &Location, from: &Type, to: &Type) -> Option<Value> {
        let (source, target) = (&self.unit(from)?, &self.unit(to).filter(|_| self.is_checking())?);
        // A variable or a field is one cell, even if it is a vector.
        let is_vector = |pointer: &Type| pointer.element().is_some_and(|it| self.vector(it.cell()).is_some());
        if !matches!(location.path.last(), Some(Selector::Cell { .. })) && (is_vector(from) || is_vector(to)) {
            return None;
        }
        let block =
            self.checking.as_ref()?.journal.blocks.get(&location.base).filter(|block| block.is_allocated).cloned();
        let is_outermost = matches!(location.path[..], [Selector::Cell { .. }]);
        let declared = match (&location.base, &block) {
            (_, Some(block)) => block.cell.clone(),
            (Base::Pointer { value, .. }, _) => self.unit(value.ty()),
            (base, _) => base.var().and_then(|var| self.unit(var.ty())),
        };
        if let Some(Block { cell: None, bytes, .. }) = block.filter(|_| !target.is_void()) {
            let size = self.size_of(target)?;
            if let Some(extent) = bytes.as_ref().and_then(|bytes| self.whole_rows(&location.base, bytes, to)) {
                self.set_extent(&location.base, extent, to);
                return Some(Value::Pointer(location.clone()));
            }
            let index = Symbol::new(
                Meaning::Index(optitrust_ast::Var::local("cell", Type::long())),
                location.base.depth() + 1,
                &Type::long(),
                None,
                vec![],
            );
            let cell = Affine::symbol(index.clone());
            let fits = bytes.map_or(Condition::FALSE, |bytes| match (bytes.divide(&size), size.as_constant()) {
                ((count, rest), _) if rest == Poly::default() => cell.below(count.affine()),
                (_, Some(size)) => ((cell.clone() + 1) * size).at_most(bytes.affine()),
                _ => Condition::FALSE,
            });
            let path = vec![Selector::Cell { offset: index.into(), subscripts: None }];
            let extent = Cells::new(&Location { base: location.base.clone(), path }, cell.at_least(0) & &fits);
            self.set_extent(&location.base, extent, to);
            if let Some(block) =
                self.checking.as_mut()?.journal.blocks.get_mut(&location.base).filter(|_| fits == Condition::FALSE)
            {
                block.extent = None;
            }
            return Some(Value::Pointer(memory::flattened(location.clone())));
        }
        let is_same = target.is_void()
            || source.same_as(target)
            || source.is_void() && is_outermost && declared.is_some_and(|cell| cell.same_as(target));
        is_same.then(|| Value::Pointer(memory::flattened(location.clone())))
    }

    /// Whether a pointer that is compared with null is null, if that is known. Allocations are taken to succeed.
    pub(super) fn null_test(&mut self, sides: [&(Value, &Term); 2]) -> Option<bool> {
        let is_zero =
            |side: usize| sides[side].1.without_casts().constant_value() == Some(0) || Self::is_null(&sides[side].0);
        let (pointer, _) = sides[1 - (0..2).rfind(|side| is_zero(*side))?];
        let (Value::Pointer(location), journal) = (pointer, &mut self.checking.as_mut()?.journal) else { return None };
        if Self::is_null(pointer) {
            return Some(true);
        }
        let is_allocated = journal.blocks.get(&location.base)?.is_allocated;
        journal.skips_failures |= is_allocated;
        (!is_allocated || !self.environment.checker?.allocations_fail).then_some(false)
    }
}
