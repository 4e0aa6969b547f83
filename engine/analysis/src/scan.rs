//! Quick syntactic facts about variables: which are assigned, and which other code can reach.

use optitrust_ast::{BinOp, Directive, Kind, Outcome, PrivateCopy, Storage, Term, Type, Var};
use std::collections::BTreeSet;

/// The variable that a place is a part of, if no pointer lies between.
pub fn owner(place: &Term) -> Option<&Var> {
    match place.kind() {
        Kind::Var(var) => Some(var),
        Kind::Field(record, _) => owner(record),
        Kind::Index(array, _) | Kind::Deref(array) if array.ty().is_array() => owner(array),
        _ => None,
    }
}

/// What some code may assign. Declarations do not count.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    /// The variables that are assigned, whole or in part.
    pub vars: BTreeSet<Var>,
    /// Those of them that change other than by adding or subtracting.
    pub rebound: BTreeSet<Var>,
    /// The types stored through pointers.
    pub types: Vec<Type>,
    /// There is a call or an opaque term.
    pub has_calls: bool,
    /// There is a label or a `goto`.
    pub has_labels: bool,
}

impl Writes {
    pub fn of<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Self {
        let (mut writes, copies) = Self::with_copies(terms);
        // Without OpenMP, a copy is its original.
        for copy in copies.into_iter().rev() {
            if writes.vars.contains(&copy.own) {
                writes.add(&Term::var(&copy.original), false);
            }
        }
        writes
    }

    /// The variables that the code assigns under OpenMP, where a write to a private copy leaves the original alone.
    pub fn by_threads(term: &Term) -> BTreeSet<Var> {
        Self::with_copies([term]).0.vars
    }

    fn with_copies<'a>(terms: impl IntoIterator<Item = &'a Term>) -> (Self, Vec<&'a PrivateCopy>) {
        let (mut writes, mut copies) = (Self::default(), vec![]);
        for term in terms.into_iter().flat_map(Term::descendants) {
            term.directives().iter().for_each(|directive| writes.add_clauses(directive));
            copies.extend(term.copies());
            match term.kind() {
                Kind::Set { place, op, .. } => writes.add(place, matches!(op, Some(BinOp::Add | BinOp::Sub))),
                Kind::Increment { place, .. } => writes.add(place, true),
                Kind::For(header) => writes.add(&Term::var(&header.index), false),
                Kind::Call(..) => writes.has_calls = true,
                Kind::Opaque(opaque) if !opaque.inert || opaque.has_labels => {
                    opaque.mentions.iter().for_each(|var| writes.add(&Term::var(var), false));
                    writes.has_calls = true;
                    writes.has_labels |= opaque.has_labels;
                }
                _ => {}
            }
        }
        (writes, copies)
    }

    fn add_clauses(&mut self, directive: &Directive) {
        for copy in directive.copies.iter().filter(|copy| copy.outcome != Outcome::Dropped) {
            self.add(&Term::var(&copy.original), false);
            if copy.outcome == Outcome::Linear {
                self.add(&Term::var(&copy.own), false);
            }
        }
        directive.exposed.iter().for_each(|var| self.add(&Term::var(var), false));
        self.has_calls |= !directive.exposed.is_empty();
    }

    fn add(&mut self, place: &Term, is_step: bool) {
        match owner(place) {
            Some(var) if var.ty().qualifiers.constant => {}
            Some(var) => {
                self.vars.insert(var.clone());
                self.rebound.extend((!is_step).then(|| var.clone()));
            }
            None => self.add_type(place.ty()),
        }
    }

    fn add_type(&mut self, ty: &Type) {
        if !self.types.iter().any(|known| known.same_as(ty)) {
            self.types.push(ty.clone());
        }
    }
}

/// How one function uses its variables.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub writes: Writes,
    /// Variables into which a pointer may exist.
    addressed: BTreeSet<Var>,
    /// Pointer variables whose value, or a pointer near it, may be held elsewhere too.
    copied: BTreeSet<Var>,
    /// Pointer variables that are initialised by an allocation.
    allocated: BTreeSet<Var>,
    /// Variables that lead to arrays of pointers or records, with what the subscripts of those name.
    subscripted: BTreeSet<(Var, Var)>,
}

impl Variables {
    pub fn of(function: &Term) -> Self {
        let mut variables = Self { writes: Writes::of([function]), ..Self::default() };
        variables.value(function);
        variables
    }

    /// Whether the variable is a number or pointer that only its name can reach.
    pub fn is_register(&self, var: &Var) -> bool {
        let ty = var.ty();
        (ty.is_arithmetic() || ty.is_pointer()) && !ty.is_watched() && self.is_private(var)
    }

    /// The variables into which the function may make a pointer, and the functions that it does more than call.
    pub fn addressed(&self) -> &BTreeSet<Var> {
        &self.addressed
    }

    /// Whether only its name can reach the variable.
    pub fn is_private(&self, var: &Var) -> bool {
        var.is_automatic() && !self.addressed.contains(var)
    }

    /// Whether no other variable or cell can have got its pointer from this one.
    pub fn is_uncopied(&self, pointer: &Var) -> bool {
        self.is_private(pointer) && !self.copied.contains(pointer)
    }

    /// Whether the pointer is always into the block that was allocated for it.
    pub fn is_allocated(&self, pointer: &Var) -> bool {
        self.allocated.contains(pointer) && !self.writes.rebound.contains(pointer) && self.is_private(pointer)
    }

    /// Whether the variable leads to an array of pointers or records that the function subscripts by a value of its own.
    pub(crate) fn is_walked(&self, var: &Var) -> bool {
        let is_own = |index: &Var| index.storage() == Storage::Local || self.writes.vars.contains(index);
        self.subscripted.iter().any(|(table, index)| table == var && is_own(index))
    }

    /// Other threads reach what they share without its name appearing in this thread's code.
    fn share(&mut self, statement: &Term) {
        for directive in statement.directives() {
            self.copied.extend(directive.copies.iter().map(|copy| copy.original.clone()));
            self.addressed.extend(directive.exposed.iter().cloned());
        }
        let synchronises = |part: &Term| part.directives().iter().any(Directive::synchronises);
        if statement.directives().iter().any(Directive::starts_threads) && statement.descendants().any(synchronises) {
            self.addressed.extend(Writes::by_threads(statement).intersection(&statement.free_vars()).cloned());
        }
        let deferred = statement.directives().iter().filter(|directive| directive.is_deferred());
        self.addressed.extend(deferred.flat_map(|directive| &directive.listed).cloned());
    }

    /// Visits a term whose value goes anywhere.
    fn value(&mut self, term: &Term) {
        self.share(term);
        match term.kind() {
            Kind::AddressOf(place) => self.leak(place),
            _ if term.is_place() => self.leak(term),
            Kind::Get(place) | Kind::Increment { place, .. } => {
                self.copied.extend(place.as_var().cloned());
                self.place(place);
            }
            Kind::Set { place, value, .. } => {
                self.copied.extend(place.as_var().cloned());
                self.place(place);
                self.value(value);
            }
            Kind::Binary(op, left, right) if op.is_comparison() => {
                [left, right].into_iter().for_each(|side| self.used(side))
            }
            Kind::Unary(_, operand) => self.used(operand),
            Kind::Call(callee, arguments) if callee.as_var().is_some_and(|function| function.name() == "free") => {
                arguments.iter().for_each(|argument| self.used(argument));
            }
            Kind::Let(var, Some(init)) => {
                self.allocated.extend(is_allocation(init).then(|| var.clone()));
                self.value(init);
            }
            Kind::Opaque(opaque) if !opaque.inert => {
                self.addressed.extend(opaque.mentions.iter().chain(&opaque.declares).cloned())
            }
            _ => term.children().into_iter().for_each(|child| self.value(child)),
        }
    }

    /// Visits a place whose address goes anywhere.
    fn leak(&mut self, place: &Term) {
        match (owner(place), place.root_var()) {
            (Some(var), _) => self.addressed.insert(var.clone()),
            (None, Some(pointer)) => self.copied.insert(pointer.clone()),
            (None, None) => return place.children().into_iter().for_each(|child| self.value(child)),
        };
        self.place(place);
    }

    /// Visits a place that is read or written.
    fn place(&mut self, place: &Term) {
        match place.kind() {
            Kind::Var(_) => {}
            Kind::Field(record, _) if record.is_place() => self.place(record),
            Kind::Deref(pointer) => self.used(pointer),
            Kind::Index(pointer, index) => {
                if let Some(table) =
                    place.root_var().filter(|_| place.ty().is_pointer() || place.ty().as_record().is_some())
                {
                    self.subscripted.extend(index.free_vars().into_iter().map(|index| (table.clone(), index)));
                }
                self.used(pointer);
                self.value(index);
            }
            _ => place.children().into_iter().for_each(|child| self.value(child)),
        }
    }

    /// Visits a pointer that is followed or compared, and not kept.
    fn used(&mut self, pointer: &Term) {
        match pointer.kind() {
            Kind::Get(place) => self.place(place),
            _ if pointer.is_place() => self.place(pointer),
            _ => self.value(pointer),
        }
    }
}

fn is_allocation(value: &Term) -> bool {
    match value.kind() {
        Kind::Cast(inner) => inner.ty().is_pointer() && is_allocation(inner),
        Kind::Call(callee, _) => callee.as_var().is_some_and(|function| ALLOCATORS.contains(&function.name())),
        _ => false,
    }
}

/// C reserves these names, so they mean what the standard says.
pub(crate) const ALLOCATORS: [&str; 3] = ["malloc", "calloc", "aligned_alloc"];
