//! The journal that the walk keeps for the contract checker, and the exact paths that it then follows.

use super::{Value, Walker};
use crate::{
    Affine, Base, Condition, Location, Mode, Poly, Selector, Symbol, Writes,
    contracts::{
        Cells, Contract, Right,
        journal::{Action, Block, Claim, Entry, Event, Goal, Journal},
    },
};
use optitrust_ast::{Kind, Term, Type, Var};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Default)]
pub(super) struct Checking {
    pub journal: Journal,
    contract: Option<Arc<Contract>>,
    /// The parameters' values on entry.
    arguments: BTreeMap<Var, Value>,
    /// The subscripts of the place being located. They must be in bounds only if it is then read or written.
    subscripts: Vec<(Term, Condition)>,
    /// A called function may have returned from inside a loop.
    pub is_cut_short: bool,
    /// The call or `return` for which formulas are being evaluated. The formulas' own terms have no place in the source.
    pub contract_call: Option<Term>,
    /// The types whose sizes are symbols.
    pub measured: Vec<Type>,
    lane: Option<Var>,
    /// The blocks of `allocate`, each with the bytes for one thread if it has a buffer for each.
    pub pools: BTreeMap<Base, Option<Poly>>,
}

impl Walker<'_> {
    pub(super) fn is_checking(&self) -> bool {
        self.checking.is_some()
    }

    pub(super) fn note(&mut self, term: &Term, event: Event) {
        let Some(checking) = &mut self.checking else { return };
        let term = checking.contract_call.as_ref().unwrap_or(term).clone();
        let call = self.frame.call.clone().filter(|call| !call.is(&term));
        let (context, loops) = (self.context.clone(), self.loops.clone());
        checking.journal.entries.push(Entry { event, term, call, context, loops, is_sure: !checking.is_cut_short });
    }

    pub(super) fn start_journal(&mut self, function: &Term, contract: Option<Arc<Contract>>, claims: Vec<Claim>) {
        let registers = function.declared().iter().filter(|param| self.frame.variables.is_register(param));
        let arguments: BTreeMap<Var, Value> = registers.map(|param| (param.clone(), self.current(param))).collect();
        let Some(checking) = &mut self.checking else { return };
        checking.journal.arguments = arguments.values().filter_map(Value::root).collect();
        (checking.contract, checking.arguments) = (contract, arguments);
        self.note(function, Event::Enter(claims));
    }

    pub(super) fn note_access(&mut self, location: &Location, mode: Mode, ty: &Type, term: &Term) {
        let Some(checking) = &mut self.checking else { return };
        for (place, is_in_bounds) in std::mem::take(&mut checking.subscripts) {
            self.note(&place, Event::Prove(Goal::Subscript, is_in_bounds));
        }
        for is_in_bounds in self.within_arrays(location, self.vector(ty).map_or(1, |(_, lanes)| lanes)) {
            self.note(term, Event::Prove(Goal::Subscript, is_in_bounds));
        }
        let action = match mode {
            Mode::Read => Action::Read,
            Mode::Write => Action::Write,
            Mode::Update | Mode::Accumulate(_) => Action::Update,
        };
        let mut cells = Cells::new(location, Condition::clone(&self.context));
        let event = match &location.base {
            Base::Everything => Event::Unknown,
            _ if ty.is_void() => Event::Escape(cells.root),
            _ => {
                if let Some((_, lanes)) = self.vector(ty) {
                    cells = self.lanes(location, lanes).unwrap_or(cells);
                }
                Event::Touch { cells, action, ty: ty.clone(), clause: None }
            }
        };
        self.note(term, event);
    }

    /// A pointer into a global array, or into one that is a field, stays within that array.
    fn within_arrays(&self, location: &Location, lanes: i128) -> Vec<Condition> {
        let block = self.checking.as_ref().and_then(|checking| checking.journal.blocks.get(&location.base));
        let mut ty = match &location.base {
            Base::Object { var, .. } => Some(var.ty().clone()),
            Base::Pointer { value, .. } => block.map_or(value.ty().element(), |block| block.cell.as_ref()).cloned(),
            _ => None,
        };
        let mut bounds = vec![];
        for (position, selector) in location.path.iter().enumerate() {
            let Some(whole) = ty else { break };
            ty = match selector {
                Selector::Field { name, .. } => {
                    whole.as_record().and_then(|record| Some(record.field(name)?.ty.clone()))
                }
                Selector::Cell { offset, .. } => {
                    let is_declared = position > 0 || block.is_none() && matches!(location.base, Base::Object { .. });
                    let count =
                        whole.dimensions().into_iter().try_fold(
                            self.vector(whole.cell()).map_or(1, |(_, lanes)| lanes),
                            |count: i128, length| count.checked_mul(length?.constant_value()?),
                        );
                    bounds.extend(count.filter(|_| is_declared).map(|count| offset.affine().between(0, count - lanes)));
                    Some(whole.cell().clone())
                }
            };
        }
        bounds.retain(|bound| *bound != Condition::TRUE);
        bounds
    }

    /// The cells under a vector, if it was made by a cast from a pointer to them.
    fn lanes(&mut self, location: &Location, lanes: i128) -> Option<Cells> {
        location.path.last().filter(|last| matches!(last, Selector::Cell { .. }))?;
        // With one name for the lanes, equal accesses have equal cells.
        let name = self.checking.as_mut()?.lane.get_or_insert_with(|| Var::local("lane", Type::long()));
        let lane = Symbol::index(&name.clone(), self.depth() + 1);
        let is_lane = Affine::symbol(lane.clone()).between(0, lanes - 1);
        let cell = self.moved(super::memory::flattened(location.clone()), &lane.into(), &Type::int().pointer_to());
        Some(Cells::new(&cell, is_lane & &*self.context))
    }

    /// Remembers that `array[index]` must be within the array's declared length.
    pub(super) fn note_subscript(&mut self, array: &Term, index: &Poly) {
        let Some(Some(length)) =
            array.ty().dimensions().first().copied().filter(|_| self.is_checking() && self.is_in_region)
        else {
            return;
        };
        let Some(length) = self.length(length) else { return };
        let is_in_bounds = index.affine().between(0, length.affine() - Affine::from(1));
        if let Some(checking) = self.checking.as_mut().filter(|_| is_in_bounds != Condition::TRUE) {
            checking.subscripts.push((array.clone(), is_in_bounds));
        }
    }

    pub(super) fn forget_subscripts(&mut self) {
        self.checking.iter_mut().for_each(|checking| checking.subscripts.clear());
    }

    /// A variable of the checked function starts to exist.
    pub(super) fn note_variable(&mut self, term: &Term, var: &Var, is_initialised: bool) {
        if !self.is_checking() || !self.is_in_region {
            return;
        }
        let base = self.object(var).base;
        let extent = self.extent_of(var, &base);
        self.note(term, Event::Create(base.clone()));
        if let Some(checking) = &mut self.checking {
            checking
                .journal
                .blocks
                .insert(base, Block { extent, is_initialised, is_allocated: false, bytes: None, cell: None });
        }
    }

    fn extent_of(&mut self, var: &Var, base: &Base) -> Option<Cells> {
        let mut lengths: Vec<Poly> =
            var.ty().dimensions().into_iter().map(|length| self.length(length?)).collect::<Option<_>>()?;
        lengths.extend(self.vector(var.ty().cell()).map(|(_, lanes)| Poly::from(lanes)));
        self.provided(Condition::TRUE, |walker| {
            let cell =
                walker.any_cell(Location { base: base.clone(), path: vec![Selector::first_cell()] }, &lengths)?;
            Some(Cells::new(&cell, Condition::clone(&walker.context)))
        })
    }

    /// A pointer goes where the walk does not follow it.
    pub(super) fn note_escape(&mut self, term: &Term, value: &Value) {
        if let Some(root) = value.root().filter(|_| self.is_checking() && self.is_in_region) {
            self.note(term, Event::Escape(root));
        }
    }

    /// Adds to the context something that is true whenever this point is reached.
    pub(super) fn assume_fact(&mut self, fact: Condition) {
        if let Some(checking) = &mut self.checking {
            checking.journal.facts.extend(fact.conjuncts().iter().cloned());
        }
        self.assume(fact);
    }

    fn own_contract(&self) -> Option<Arc<Contract>> {
        self.checking.as_ref().filter(|_| self.frame.call.is_none())?.contract.clone()
    }

    /// Evaluates formulas, whose entries in the journal point at `term`.
    pub(super) fn standing_for<T>(&mut self, term: &Term, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.checking.as_mut().and_then(|checking| checking.contract_call.replace(term.clone()));
        let result = run(self);
        self.checking.iter_mut().for_each(|checking| checking.contract_call = outer.clone());
        result
    }

    /// Evaluates formulas that make no access.
    fn quietly<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        (self.is_in_region, self.trusts_loads) = (false, true);
        let result = run(self);
        (self.is_in_region, self.trusts_loads) = (true, false);
        result
    }

    /// Takes the facts of an `assume` ghost for true.
    pub(super) fn note_assumed(&mut self, ghost: &Term) {
        let Some(contract) = self.own_contract() else { return };
        for fact in contract.assumed.get(&ghost.id()).into_iter().flatten() {
            let holds = self.standing_for(ghost, |walker| walker.test(&fact.test));
            self.note(ghost, Event::Prove(Goal::Assumed(fact.span.clone()), holds.clone()));
            self.assume_fact(holds);
        }
    }

    /// An iteration of a loop starts: the code around must have what its contract lists.
    pub(super) fn note_iteration(&mut self, term: &Term) {
        let Some(contract) = self.own_contract() else { return };
        let Some(clauses) = contract.loops.get(&term.id()) else { return };
        for fact in &clauses.requires {
            let holds = self.standing_for(term, |walker| walker.test(&fact.test));
            self.note(term, Event::Prove(Goal::Requires(fact.span.clone()), holds));
        }
        let claims: Vec<Claim> = clauses
            .resources
            .iter()
            .filter_map(|resource| Some(self.quietly(|walker| walker.claim(resource))?.0))
            .collect();
        for Claim { resource, cells, .. } in &claims {
            let action = Action::Borrow { writes: resource.is_writable() };
            self.note(
                term,
                Event::Touch { cells: cells.clone(), action, ty: Type::void(), clause: Some(resource.span.clone()) },
            );
        }
        self.note(term, Event::Enter(claims));
    }

    /// The checked function returns, by the `return` or at the end of the function that `term` is.
    pub(super) fn note_exit(&mut self, term: &Term, result: Option<Value>) {
        let Some(checking) = self.checking.as_ref().filter(|_| self.frame.call.is_none()) else { return };
        let (arguments, root) = (checking.arguments.clone(), result.as_ref().and_then(Value::root));
        let mut produced = vec![];
        if let Some(contract) = self.own_contract() {
            let result = match (result, term.kind()) {
                (Some(value), Kind::Return(Some(from))) => self.convert(value, from, contract.result.ty(), None),
                _ => self.unknown(contract.result.ty()),
            };
            self.provided(Condition::TRUE, |walker| {
                walker.frame.values.extend(arguments.into_iter().chain([(contract.result.clone(), result)]));
                let changing = std::mem::take(&mut walker.frame.changing);
                walker.standing_for(term, |walker| {
                    for fact in &contract.clauses.ensures {
                        let holds = walker.test(&fact.test);
                        walker.note(term, Event::Prove(Goal::Ensures(fact.span.clone()), holds));
                    }
                    let resources =
                        contract.clauses.resources.iter().filter(|resource| resource.right == Right::Produces);
                    produced.extend(resources.filter_map(|resource| Some(walker.claim(resource)?.0)));
                });
                walker.frame.changing = changing;
            });
        }
        self.note(term, Event::Exit(produced, root));
    }

    /// A branch after which the context says which paths go on, and integers keep the value of the path taken.
    pub(super) fn branch_exactly(&mut self, term: &Term, test: Condition, yes: &Term, no: &Term) {
        let [(goes_on_if, values_if), (goes_on_else, values_else)] =
            [(yes, test.clone()), (no, !test.clone())].map(|(block, test)| {
                self.provided(test, |walker| {
                    let before = walker.context.clone();
                    walker.statement(block);
                    let is_new = |part: &&Condition| **part == Condition::FALSE || !before.conjuncts().contains(part);
                    (Condition::all(walker.context.conjuncts().iter().filter(is_new)), walker.frame.values.clone())
                })
            });
        let writes = Writes::of([term]);
        self.forget_all(&writes);
        for var in &writes.vars {
            let merged = match (values_if.get(var), values_else.get(var)) {
                (_, Some(value)) if goes_on_if == Condition::FALSE => value.clone(),
                (Some(value), _) if goes_on_else == Condition::FALSE => value.clone(),
                (Some(Value::Number(a)), Some(Value::Number(b))) if var.ty().as_int().is_some() => {
                    self.select(&Term::read(var), test.clone(), a.clone(), b.clone())
                }
                (Some(Value::Pointer(a)), Some(Value::Pointer(b))) if a == b => Value::Pointer(a.clone()),
                _ => continue,
            };
            self.frame.values.insert(var.clone(), merged);
        }
        if (&goes_on_if, &goes_on_else) != (&Condition::TRUE, &Condition::TRUE) {
            self.assume((goes_on_if & &test) | (goes_on_else & !test));
        }
    }
}

impl Value {
    /// The root of the cells that a pointer points to.
    fn root(&self) -> Option<Base> {
        let Self::Pointer(location) = self else { return None };
        Some(Cells::new(location, Condition::TRUE).root)
    }
}
