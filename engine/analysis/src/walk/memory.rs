//! Places, pointers, reads and assignments.

use super::{Value, Walker};
use crate::{Base, Level, Location, Meaning, Mode, Poly, Selector, Symbol, alias::types_differ};
use optitrust_ast::{BinOp, Kind, Storage, Term, Type, Var};
use std::sync::Arc;

/// The symbol as a value of its type.
pub(super) fn value_of(symbol: Symbol, origin: Option<Var>) -> Value {
    match symbol.ty().is_pointer() {
        true => Value::Pointer(Location {
            base: Base::Pointer { value: symbol, origin },
            path: vec![Selector::first_cell()],
        }),
        false => Value::Number(symbol.into()),
    }
}

/// The same address, from which a pointer may run over the ends of rows.
pub(super) fn flattened(mut location: Location) -> Location {
    if let Some(Selector::Cell { subscripts, .. }) = location.path.last_mut() {
        *subscripts = None;
    }
    location
}

impl Walker<'_> {
    pub(super) fn object(&self, var: &Var) -> Location {
        Location::whole(Base::Object { var: var.clone(), depth: self.frame.depths.get(var).copied().unwrap_or(0) })
    }

    pub(super) fn place(&mut self, place: &Term) -> Location {
        self.at_point(place, |walker| (walker.locate(place), None))
    }

    fn locate(&mut self, place: &Term) -> Location {
        match place.kind() {
            Kind::Var(var) => self.object(var),
            Kind::Deref(pointer) => self.follow(pointer, None),
            Kind::Index(pointer, index) => self.follow(pointer, Some(index)),
            Kind::Field(record, name) if record.is_place() => {
                let mut location = self.place(record);
                let shares = record
                    .ty()
                    .as_record()
                    .is_none_or(|record| record.is_union || record.field(name).is_none_or(|field| field.is_bit_field));
                location.path.push(Selector::Field { name: name.clone(), shares });
                location
            }
            _ => {
                self.value(place);
                self.somewhere(place.ty())
            }
        }
    }

    fn somewhere(&mut self, ty: &Type) -> Location {
        let value = self.unknown_symbol(&ty.pointer_to(), self.depth(), None, vec![]);
        Location { base: Base::Pointer { value, origin: None }, path: vec![Selector::first_cell()] }
    }

    /// The place `pointer[index]`. A subscript of a declared dimension stays within it, as C requires.
    fn follow(&mut self, pointer: &Term, index: Option<&Term>) -> Location {
        let start = match pointer.is_place() && pointer.ty().is_array() {
            true => Value::Pointer(self.at_point(pointer, |walker| (walker.first_element(pointer), None))),
            false => self.value(pointer),
        };
        let distance = index.map(|index| self.value(index));
        match (start, distance) {
            (Value::Pointer(location), None) => location,
            (Value::Pointer(location), Some(Value::Number(distance))) => {
                let distance = self.settle(&distance);
                self.note_subscript(pointer, &distance);
                self.moved(location, &distance, pointer.ty())
            }
            _ => self.somewhere(&Type::void()),
        }
    }

    fn first_element(&mut self, array: &Term) -> Location {
        let mut location = self.locate(array);
        let is_row = !matches!(array.kind(), Kind::Var(_) | Kind::Field(..));
        match location.path.last_mut() {
            Some(Selector::Cell { subscripts, .. }) if is_row => {
                subscripts.iter_mut().for_each(|known| known.push(0.into()))
            }
            _ => location.path.push(Selector::first_cell()),
        }
        location
    }

    /// The value of an array or function.
    pub(super) fn decay(&mut self, place: &Term) -> Value {
        if place.ty().is_array() { self.address(place, true) } else { Value::Pointer(self.locate(place)) }
    }

    /// A pointer that the code keeps. One into a row is often used to walk on through the next rows.
    pub(super) fn address(&mut self, place: &Term, decays: bool) -> Value {
        let location = if decays { self.first_element(place) } else { self.place(place) };
        self.forget_subscripts();
        let is_in_row = location.base.table().is_none()
            && matches!(location.path.last(), Some(Selector::Cell { subscripts: Some(known), .. }) if known.len() > 1);
        let is_whole_array = !decays && place.ty().is_array() && matches!(place.kind(), Kind::Var(_) | Kind::Field(..));
        Value::Pointer(match location {
            mut location if is_whole_array => {
                location.path.push(Selector::first_cell());
                flattened(location)
            }
            location if is_in_row => flattened(location),
            location => location,
        })
    }

    /// The pointer, of type `ty`, after adding `distance`.
    pub(super) fn moved(&mut self, mut location: Location, distance: &Poly, ty: &Type) -> Location {
        if distance.as_constant() == Some(0) {
            return location;
        }
        let lengths = ty.element().map_or(vec![], Type::dimensions);
        // The checker counts a vector as its lanes.
        let distance = &match ty.element().and_then(|pointee| self.vector(pointee.cell())) {
            Some((_, lanes)) => distance.clone() * &lanes.into(),
            None => distance.clone(),
        };
        if self.is_checking() && ty.element().is_some_and(Type::is_void) {
            return self.somewhere(&Type::void());
        }
        let cells =
            lengths.into_iter().try_fold(distance.clone(), |cells, length| cells.checked_mul(&self.length(length?)?));
        let cells = cells.unwrap_or_else(|| self.unknown_symbol(&Type::long(), self.depth(), None, vec![]).into());
        let Some(Selector::Cell { offset, subscripts }) = location.path.last_mut() else {
            // Arithmetic on a pointer to a variable or a field, as in `(&v.x)[k]`, may reach its neighbours.
            while let Some(Selector::Field { .. }) = location.path.last() {
                location.path.pop();
            }
            return self.anywhere_in(location);
        };
        *offset = std::mem::take(offset) + cells;
        if let Some(last) = subscripts.iter_mut().flatten().last() {
            *last = std::mem::take(last) + distance.clone();
        }
        if offset.is_small() { location } else { self.anywhere_in(location) }
    }

    fn anywhere_in(&mut self, location: Location) -> Location {
        let value = self.unknown_symbol(&Type::void().pointer_to(), self.depth(), None, vec![]);
        let origin = if let Base::Pointer { origin, .. } = location.base { origin } else { None };
        Location { base: Base::Pointer { value, origin }, path: vec![Selector::first_cell()] }
    }

    /// The length of an array, which was computed where its type was written.
    pub(super) fn length(&mut self, length: &Term) -> Option<Poly> {
        if let Some(constant) = length.constant_value() {
            return Some(constant.into());
        }
        let variables = &self.frame.variables;
        // A type that names the index of a loop is written inside it.
        let is_index = |var: &Var| {
            let counts = |level: &Arc<Level>| level.range.is_ok() && level.term.declared() == std::slice::from_ref(var);
            self.loops.iter().any(counts)
        };
        let is_fixed = |var: &Var| {
            variables.is_register(var) && !variables.writes.vars.contains(var)
                || self.is_checking() && (is_index(var) || self.is_formula(var))
        };
        let is_plain = |part: &Term| match part.kind() {
            Kind::Call(callee, _) => self.is_checking() && callee.as_var().is_some_and(|it| self.is_formula(it)),
            kind => !matches!(kind, Kind::Index(..) | Kind::Deref(_) | Kind::Opaque(_)),
        };
        if !length.free_vars().iter().all(is_fixed) || !length.descendants().all(is_plain) {
            return None;
        }
        let was_in_region = std::mem::replace(&mut self.is_in_region, false);
        let value = self.value(length);
        self.is_in_region = was_in_region;
        if let Value::Number(number) = value { Some(self.settle(&number)) } else { None }
    }

    fn register<'t>(&self, place: &'t Term) -> Option<&'t Var> {
        place.as_var().filter(|var| self.frame.variables.is_register(var))
    }

    pub(super) fn current(&self, var: &Var) -> Value {
        self.frame.values.get(var).cloned().unwrap_or_else(|| value_of(Symbol::variable(var, 0), self.origin(var)))
    }

    pub(super) fn read(&mut self, term: &Term, place: &Term) -> Value {
        let location = self.place(place);
        if let Some(var) = self.register(place) {
            let is_index = self.loops.iter().any(|level| *level.index.meaning() == Meaning::Index(var.clone()));
            if !is_index && (self.frame.changing.vars.contains(var) || self.frame.depths.contains_key(var)) {
                self.record(location, Mode::Read, place.ty(), place);
            }
            return self.current(var);
        }
        if let Some(constant) = place.as_var().and_then(|var| self.global_constant(var)) {
            return Value::Number(constant.into());
        }
        let before = self.accesses.len();
        self.record(location.clone(), Mode::Read, place.ty(), place);
        let is_steady = match self.is_in_region {
            true => {
                self.accesses.len() == before + 1
                    && !self.doubts.changing_places.contains(&self.accesses[before].term.id())
            }
            false => self.trusts_loads || self.is_unwritten(&location, place.ty()),
        };
        if !is_steady || !(place.ty().is_arithmetic() || place.ty().is_pointer()) {
            return self.unknown(term.ty());
        }
        if let Some(row) = self.row(place, &location) {
            if let Base::Pointer { value, .. } = &row.base
                && self.is_in_region
            {
                self.loads.push((value.clone(), before));
            }
            return Value::Pointer(row);
        }
        let (depth, inputs) = (location.base.depth(), Vec::from_iter(location.symbols()));
        let symbol = Symbol::new(Meaning::Load(location), depth, term.ty(), self.spelling(term), inputs);
        if self.is_in_region {
            self.loads.push((symbol.clone(), before));
        }
        value_of(symbol, None)
    }

    /// The row that the cell points to. A table of which the code names only a few cells is so many pointers.
    fn row(&self, place: &Term, location: &Location) -> Option<Location> {
        (!self.doubts.has_tangled_rows && self.frame.call.is_none() && !self.is_checking()).then_some(())?;
        let is_walked = !location.symbols().iter().all(Symbol::is_parameter)
            || place.root_var().is_some_and(|var| self.frame.variables.is_walked(var));
        is_walked.then(|| location.row(&place.ty().unqualified()))?
    }

    fn global_constant(&self, var: &Var) -> Option<i128> {
        let qualifiers = var.ty().qualifiers;
        let int = var
            .ty()
            .as_int()
            .filter(|_| var.storage() == Storage::Static && qualifiers.constant && !qualifiers.volatile)?;
        let definition = (self.environment.definition)(var)?;
        let Kind::Let(_, Some(init)) = definition.kind() else { return None };
        Some(int.wrap(init.constant_value()?))
    }

    /// Whether no statement around the region can store into the location.
    pub(super) fn is_unwritten(&self, location: &Location, ty: &Type) -> bool {
        let (changing, variables) = (&self.frame.changing, &self.frame.variables);
        let is_shared = |selector: &Selector| matches!(selector, Selector::Field { shares: true, .. });
        let types_differ = |a: &Type, b: &Type| !self.environment.puns_types && types_differ(a, b);
        let is_safe_from_pointers = !changing.has_calls && changing.types.iter().all(|stored| types_differ(stored, ty));
        let is_plain = !(ty.is_watched() || location.path.iter().any(is_shared));
        is_plain
            && match &location.base {
                Base::Object { var, .. } => {
                    !changing.vars.contains(var)
                        && (variables.is_private(var) || is_safe_from_pointers || (self.environment.is_setting)(var))
                }
                _ => {
                    let is_harmless = |var: &Var| variables.is_private(var) || types_differ(var.ty().cell(), ty);
                    is_safe_from_pointers && changing.vars.iter().all(is_harmless)
                }
            }
    }

    /// `place op= value`. The result of a statement is not used, so it may be an accumulation.
    pub(super) fn assign(&mut self, place: &Term, op: Option<BinOp>, value: &Term, is_statement: bool) -> Value {
        let accumulation = crate::Accumulation::of(place, op, value).filter(|_| is_statement);
        let first_read = self.accesses.len();
        let operand = self.value(value);
        let location = self.place(place);
        let result = match (op, self.register(place)) {
            (None, _) => self.convert(operand, value, place.ty(), None),
            (Some(op), Some(var)) => {
                let (old, read) = (self.current(var), Term::read(var));
                let combined = Term::binary(op, read.clone(), value.clone());
                let result = self.binary(&combined, op, (old, &read), (operand, value));
                self.convert(result, &combined, place.ty(), None)
            }
            (Some(_), None) => self.unknown(&place.ty().unqualified()),
        };
        if self.register(place).is_none() {
            self.note_escape(place, &result);
        }
        let mode = match &accumulation {
            Some(accumulation) => {
                // The reads that `x = x + e` spells out are part of the accumulation.
                let is_own = |access: &&mut crate::Access| accumulation.reads.iter().any(|read| read.is(&access.term));
                self.accesses[first_read..]
                    .iter_mut()
                    .filter(is_own)
                    .for_each(|read| read.mode = Mode::Accumulate(accumulation.op));
                Mode::Accumulate(accumulation.op)
            }
            None if op.is_some() => Mode::Update,
            None => Mode::Write,
        };
        self.record(location, mode, place.ty(), place);
        if let Some(var) = self.register(place) {
            let is_small = !matches!(&result, Value::Number(number) if !number.is_small());
            let result = if is_small { result.clone() } else { self.unknown(var.ty()) };
            self.frame.values.insert(var.clone(), result);
        }
        // A bit-field may not hold the value.
        if self.register(place).is_some() { result } else { self.unknown(&place.ty().unqualified()) }
    }

    pub(super) fn increment(&mut self, place: &Term, down: bool, postfix: bool, is_statement: bool) -> Value {
        let old = self.register(place).map(|var| self.current(var));
        let new = self.assign(place, Some(if down { BinOp::Sub } else { BinOp::Add }), &Term::int(1), is_statement);
        old.filter(|_| postfix).unwrap_or(new)
    }
}
