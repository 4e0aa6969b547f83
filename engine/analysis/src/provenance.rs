//! Where a function's pointers come from. `--assume-no-alias` speaks only of pointers that have no source in common.

use crate::{Base, Environment, Meaning, Variables, is_pure_function, walk::calls::OUTPUT};
use optitrust_ast::{Kind, Name, Storage, Term, Type, Var};
use std::collections::BTreeSet;

/// A way through more pointers stands for all that it leads to.
const MAX_LOADS: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Field(Name),
    Cell(i128),
    Any,
}

/// The block that is reached from a variable by loading pointers. Each is named by the last selectors of its cell.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    var: Var,
    loads: Vec<Vec<Key>>,
    /// It also stands for all the blocks that can be reached from there.
    is_deep: bool,
}

/// Pointers to the blocks of `sources` may be stored where `target` loads one.
struct Flow {
    target: Way,
    sources: Vec<Way>,
}

pub(crate) struct Provenance {
    flows: Vec<Flow>,
    /// What calls are given, and so may leave in a global.
    passed: Vec<Way>,
    /// The globals that each called function names, also through its own calls.
    globals: Vec<(Var, Var)>,
}

fn may_be_one_cell(a: &[Key], b: &[Key]) -> bool {
    a.iter().rev().zip(b.iter().rev()).all(|(a, b)| a == b || *a == Key::Any || *b == Key::Any)
}

impl Way {
    fn of(var: &Var) -> Self {
        Self { var: var.clone(), loads: vec![], is_deep: false }
    }

    fn loading(mut self, cell: Vec<Key>) -> Self {
        self.is_deep |= self.loads.len() == MAX_LOADS;
        self.loads.extend((!self.is_deep).then_some(cell));
        self
    }

    fn deep(self) -> Self {
        Self { is_deep: true, ..self }
    }

    /// This way, with `source` for its first loads. That may point anywhere in its block, so only a field name holds.
    fn continued(&self, source: &Self, loads: usize) -> Self {
        let field = |cell: &Vec<Key>| Vec::from_iter(cell.last().filter(|key| matches!(key, Key::Field(_))).cloned());
        let way = self.loads[loads..].iter().map(field).fold(source.clone(), Self::loading);
        Self { is_deep: way.is_deep || self.is_deep, ..way }
    }

    fn runs_along(&self, other: &Self) -> bool {
        self.var == other.var && self.loads.iter().zip(&other.loads).all(|(a, b)| may_be_one_cell(a, b))
    }

    fn meets(&self, other: &Self) -> bool {
        let reaches = |a: &Self, b: &Self| a.is_deep || a.loads.len() >= b.loads.len();
        self.runs_along(other) && reaches(self, other) && reaches(other, self)
    }
}

fn holds_pointers(ty: &Type) -> bool {
    !ty.cell().is_arithmetic()
}

impl Provenance {
    pub fn of(function: &Term, environment: Environment) -> Self {
        let mut provenance = Self { flows: vec![], passed: vec![], globals: vec![] };
        for callee in function.free_vars().iter().filter(|var| var.storage() == Storage::Function) {
            let (mut named, mut pending) = (BTreeSet::new(), vec![callee.clone()]);
            while let Some(user) = pending.pop() {
                let inner = (environment.definition)(&user).map(|body| body.free_vars()).unwrap_or_default();
                pending.extend(inner.into_iter().filter(|var| named.insert(var.clone())));
            }
            named.retain(|var| var.storage() != Storage::Function);
            provenance.globals.extend(named.into_iter().map(|global| (callee.clone(), global)));
        }
        for term in function.descendants() {
            for copy in term.copies() {
                provenance.store(&Term::var(&copy.own), &Term::read(&copy.original));
                provenance.store(&Term::var(&copy.original), &Term::read(&copy.own));
            }
            match term.kind() {
                Kind::Let(var, Some(value)) => provenance.store(&Term::var(var), value),
                Kind::Set { place, op: None, value } => provenance.store(place, value),
                Kind::Call(callee, arguments) => {
                    let name = callee.as_var().map_or("", Var::name);
                    if !is_pure_function(name) && !OUTPUT.contains(&name) && !["free", "memset"].contains(&name) {
                        provenance.call(term, arguments);
                    }
                }
                Kind::Opaque(opaque) if !opaque.inert => {
                    let all = provenance.reached(term);
                    let changed = opaque.mentions.iter().chain(&opaque.declares);
                    let targets = changed.map(|var| Way::of(var).deep());
                    provenance.flows.extend(targets.map(|target| Flow { target, sources: all.clone() }));
                }
                _ => {}
            }
        }
        provenance
    }

    fn store(&mut self, place: &Term, value: &Term) {
        let is_number = |part: &Term| part.ty().is_arithmetic();
        // An integer holds an address only by a cast.
        let is_address = |part: &Term| matches!(part.kind(), Kind::Cast(inner) if is_number(part) && !is_number(inner));
        if !holds_pointers(place.ty()) && !value.descendants().any(is_address) {
            return;
        }
        let is_pointer = place.ty().is_pointer();
        let sources = if is_pointer { self.blocks(value) } else { self.reached(value) };
        for (block, cell) in self.cells(place) {
            let target = if is_pointer { block.loading(cell) } else { block.deep() };
            self.flows.push(Flow { target, sources: sources.clone() });
        }
    }

    /// A call may store a pointer that it can reach in any other cell that it can write.
    fn call(&mut self, call: &Term, arguments: &[Term]) {
        for (position, argument) in arguments.iter().enumerate() {
            let pointee = argument.ty().element().filter(|pointee| !pointee.cell().qualifiers.constant);
            if pointee.is_some_and(holds_pointers) {
                let others = call.children().into_iter().enumerate().filter(|(other, _)| *other != position + 1);
                let sources = Vec::from_iter(others.flat_map(|(_, other)| self.reached(other)));
                let targets = self.blocks(argument).into_iter().map(Way::deep);
                self.flows.extend(targets.map(|target| Flow { target, sources: sources.clone() }));
            }
            if argument.ty().element().is_some() || holds_pointers(argument.ty()) {
                self.passed.extend(self.reached(argument));
            }
        }
    }

    /// The blocks that a place may be in, each with the selectors that lead to it there.
    fn cells(&self, place: &Term) -> Vec<(Way, Vec<Key>)> {
        let within = |whole: &Term, key: Key| {
            let mut cells = match whole.is_place() {
                true => self.cells(whole),
                false => self.blocks(whole).into_iter().map(|block| (block, vec![])).collect(),
            };
            cells.iter_mut().for_each(|(_, keys)| keys.push(key.clone()));
            cells
        };
        match place.kind() {
            Kind::Var(var) => vec![(Way::of(var), vec![])],
            Kind::Field(record, _) if record.ty().as_record().is_none_or(|it| it.is_union) => within(record, Key::Any),
            Kind::Field(record, name) => within(record, Key::Field(name.clone())),
            Kind::Index(array, index) if array.is_place() || matches!(array.kind(), Kind::Get(_)) => {
                within(array, index.constant_value().map_or(Key::Any, Key::Cell))
            }
            Kind::Index(pointer, _) | Kind::Deref(pointer) => within(pointer, Key::Any),
            _ => self.reached(place).into_iter().map(|block| (block, vec![])).collect(),
        }
    }

    /// The blocks that a pointer may point into.
    fn blocks(&self, pointer: &Term) -> Vec<Way> {
        let around = |place: &Term| self.cells(place).into_iter().map(|(block, _)| block).collect();
        match pointer.kind() {
            _ if pointer.is_place() => around(pointer),
            _ if pointer.ty().is_arithmetic() => vec![],
            Kind::AddressOf(place) => around(place),
            Kind::Get(place) | Kind::Increment { place, .. } | Kind::Set { place, .. } => {
                self.cells(place).into_iter().map(|(block, cell)| block.loading(cell)).collect()
            }
            Kind::Conditional(_, yes, no) | Kind::Binary(_, yes, no) => [self.blocks(yes), self.blocks(no)].concat(),
            Kind::Cast(inner) if inner.ty().element().is_some() => self.blocks(inner),
            Kind::Cast(inner) => inner.free_vars().iter().map(|var| Way::of(var).deep()).collect(),
            _ => self.reached(pointer),
        }
    }

    /// All the blocks that a value may lead to.
    fn reached(&self, value: &Term) -> Vec<Way> {
        let own = match value.kind() {
            Kind::Var(callee) if callee.storage() == Storage::Function => {
                self.globals.iter().filter(|(user, _)| user == callee).map(|(_, global)| Way::of(global)).collect()
            }
            Kind::Opaque(opaque) => opaque.mentions.iter().flat_map(|var| self.reached(&Term::var(var))).collect(),
            Kind::Get(_) if value.ty().is_arithmetic() => vec![],
            Kind::Get(place) if !value.ty().is_pointer() => self.blocks(place),
            Kind::Get(_) | Kind::AddressOf(_) => self.blocks(value),
            _ if value.is_place() => self.blocks(value),
            _ => value.children().into_iter().flat_map(|part| self.reached(part)).collect(),
        };
        own.into_iter().map(Way::deep).collect()
    }

    /// The ways, and all the others by which their blocks may be known.
    fn closure(&self, mut pending: Vec<Way>, variables: &Variables) -> BTreeSet<Way> {
        let mut known = BTreeSet::new();
        while let Some(way) = pending.pop() {
            if !known.insert(way.clone()) || way.loads.is_empty() && !way.is_deep {
                continue;
            }
            if !way.var.is_automatic() {
                pending.extend(self.passed.iter().cloned());
            }
            let is_shared = |way: &Way, load: usize| load > 0 || !variables.is_private(&way.var);
            for Flow { target, sources } in &self.flows {
                if (target.is_deep || way.is_deep) && way.runs_along(target) {
                    pending.extend(sources.iter().cloned().map(Way::deep));
                }
                let Some((stored, holder)) = target.loads.split_last() else { continue };
                for (load, cell) in way.loads.iter().enumerate() {
                    let is_direct = load == holder.len() && way.runs_along(target);
                    // A store through a pointer may reach the cell under another name.
                    let is_indirect = !holder.is_empty() && is_shared(&way, load) && may_be_one_cell(cell, stored);
                    if is_direct || is_indirect {
                        pending.extend(sources.iter().map(|source| way.continued(source, load + 1)));
                    }
                }
            }
        }
        known
    }

    /// Whether each base is a variable, or is held by a variable or a fixed cell, and neither comes from the other.
    pub fn are_distinct(&self, a: &Base, b: &Base, variables: &Variables) -> bool {
        let ways = |base: &Base| {
            let start = match base {
                Base::Object { var, .. } => vec![Way::of(var)],
                Base::Pointer { origin: Some(var), .. } if var.storage() == Storage::Param => {
                    self.blocks(&Term::read(var))
                }
                Base::Pointer { value, .. }
                    if value.is_parameter() && !matches!(value.meaning(), Meaning::Unknown(_)) =>
                {
                    self.blocks(&base.address()?)
                }
                _ => return None,
            };
            Some(self.closure(start, variables))
        };
        a != b && ways(a).zip(ways(b)).is_some_and(|(a, b)| !a.iter().any(|a| b.iter().any(|b| a.meets(b))))
    }
}
