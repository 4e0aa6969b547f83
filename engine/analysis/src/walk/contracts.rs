//! Contracts as values: what a function knows on entry, and what a call with a contract touches.

use super::{Frame, Value, Walker, memory};
use crate::{
    Affine, Condition, Location, Meaning, Mode, Poly, Symbol,
    contracts::{
        Cells, Contract, Owner, Resource, Right, is_among,
        journal::{Action, Claim, Event, Goal},
    },
};
use optitrust_ast::{BinOp, Kind, Term, Type, Var};
use std::sync::Arc;

impl Walker<'_> {
    /// Learns the facts and the separation that the function's contract gives, for the parameters' values on entry.
    pub(super) fn enter_contract(&mut self, function: &Term) {
        let Some(header) = function.as_function() else { return };
        let contract = (self.environment.contract)(&header.var);
        // The check compares entry values only with cells that it has shown to stay unchanged.
        self.trusts_loads = self.is_checking();
        for fact in contract.iter().flat_map(|contract| &contract.clauses.requires) {
            let holds = self.test(&fact.test);
            self.assume(holds);
        }
        self.trusts_loads = true;
        let resources = contract.iter().flat_map(|contract| &contract.clauses.resources);
        let held = resources.filter(|resource| resource.right != Right::Produces);
        if self.is_checking() {
            held.clone().for_each(|resource| self.assume_matrix(resource));
        }
        let claims: Vec<(Claim, Location)> = held.filter_map(|resource| self.claim(resource)).collect();
        self.trusts_loads = false;
        if !claims.is_empty() && (self.is_checking() || !may_wrap(function)) {
            self.separate.extend(claims.iter().filter_map(|(_, location)| Owner::of(&location.base)));
        }
        self.start_journal(function, contract, claims.into_iter().map(|(claim, _)| claim).collect());
    }

    /// A caller that hands over a matrix vouches that no two of its lengths are negative.
    fn assume_matrix(&mut self, resource: &Resource) {
        let lengths = resource.lengths.iter().filter(|_| resource.groups.is_empty());
        let negative = Vec::from_iter(lengths.filter_map(|length| Some(self.size(length)?.affine().below(0))));
        for (count, one) in negative.iter().enumerate() {
            negative[..count].iter().for_each(|other| self.assume(!(one.clone() & other)));
        }
    }

    /// The resource's cells, and the location of any one of them.
    pub(super) fn claim(&mut self, resource: &Resource) -> Option<(Claim, Location)> {
        self.provided(Condition::TRUE, |walker| {
            for group in &resource.groups {
                let (start, stop) = (walker.size(&group.start)?.affine(), walker.size(&group.stop)?.affine());
                let index = walker.any_index();
                let value = Affine::symbol(index.clone());
                walker.assume(value.between(&start, stop - 1) & (value - start).modulo(group.step).equals(0));
                walker.frame.values.insert(group.index.clone(), Value::Number(index.into()));
            }
            let members = Condition::clone(&walker.context);
            let Value::Pointer(start) = walker.value(&resource.pointer) else { return None };
            let offset = start.offset().cloned();
            let mut lengths: Vec<Poly> =
                resource.lengths.iter().map(|length| walker.size(length)).collect::<Option<_>>()?;
            let vector = resource.pointer.ty().element().and_then(|pointee| walker.vector(pointee.cell()));
            lengths.extend(vector.map(|(_, lanes)| Poly::from(lanes)));
            let location = walker.any_cell(start, &lengths)?;
            let cells = Cells::new(&location, Condition::clone(&walker.context));
            Some((Claim { resource: resource.clone(), cells, members, start: offset }, location))
        })
    }

    fn size(&mut self, term: &Term) -> Option<Poly> {
        let Value::Number(number) = self.value(term) else { return None };
        Some(if self.is_checking() { super::library::unwrapped(&number) } else { self.settle(&number) })
    }

    /// An index of a loop that the code does not spell, inside all those that it does.
    fn any_index(&mut self) -> Symbol {
        Symbol::new(Meaning::Index(Var::local("cell", Type::long())), self.depth() + 1, &Type::long(), None, vec![])
    }

    /// Any cell of the matrix at `start`. The context gets the ranges of its subscripts.
    pub(super) fn any_cell(&mut self, start: Location, lengths: &[Poly]) -> Option<Location> {
        let mut offset = Poly::default();
        for length in lengths.iter().filter(|length| length.as_constant() != Some(1)) {
            let index = self.any_index();
            self.assume(Affine::symbol(index.clone()).between(0, length.affine() - 1));
            offset = offset.checked_mul(length)? + index.into();
        }
        let start = if lengths.is_empty() { start } else { memory::flattened(start) };
        Some(self.moved(start, &offset, &Type::int().pointer_to()))
    }

    /// The effects of a call as the callee's contract gives them; `None` if they cannot be told from the arguments.
    pub(super) fn call_by_contract(
        &mut self,
        term: &Term,
        contract: &Contract,
        arguments: &[Term],
        values: &[Value],
    ) -> Option<Value> {
        let clauses = &contract.clauses;
        let pointers = clauses.resources.iter().flat_map(|resource| {
            let bounds = resource.groups.iter().flat_map(|group| [&group.start, &group.stop]);
            bounds.chain(&resource.lengths).chain([&resource.pointer])
        });
        let mut parts = pointers
            .chain(clauses.requires.iter().chain(&clauses.ensures).map(|fact| &fact.test))
            .flat_map(Term::descendants);
        // A parameter that is a structure, or whose address is taken, is a cell that the caller does not have.
        let is_callees_cell = |part: &Term| match part.kind() {
            Kind::Var(var) => var.is_automatic() && !var.ty().is_pointer() && !var.ty().is_arithmetic(),
            Kind::AddressOf(place) => place.as_var().is_some_and(Var::is_automatic),
            _ => false,
        };
        if parts.any(is_callees_cell) || contract.params.len() != arguments.len() {
            return None;
        }
        let mut is_known = false;
        let result = self.call_with_facts(term, contract, arguments, values, |walker| {
            let result = walker.unknown(term.ty());
            is_known = walker.in_contract(term, contract, arguments, values, |walker| {
                walker.frame.values.insert(contract.result.clone(), result.clone());
                walker.use_resources(term, contract, &result).is_some()
            });
            result
        });
        is_known.then_some(result)
    }

    /// Runs a call. For the checker, the callee's `__requires` must hold before it, and its `__ensures` do after it.
    pub(super) fn call_with_facts(
        &mut self,
        term: &Term,
        contract: &Contract,
        arguments: &[Term],
        values: &[Value],
        run: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if !self.is_checking() || contract.params.len() != arguments.len() {
            return run(self);
        }
        self.in_contract(term, contract, arguments, values, |walker| {
            for fact in &contract.clauses.requires {
                let holds = walker.test(&fact.test);
                walker.note(term, Event::Prove(Goal::Requires(fact.span.clone()), holds));
            }
        });
        let result = run(self);
        let ensured = self.in_contract(term, contract, arguments, values, |walker| {
            walker.frame.values.insert(contract.result.clone(), result.clone());
            Condition::all(Vec::from_iter(contract.clauses.ensures.iter().map(|fact| walker.test(&fact.test))))
        });
        self.assume_fact(ensured);
        result
    }

    /// Evaluates a callee's formulas.
    fn in_contract<T>(
        &mut self,
        term: &Term,
        contract: &Contract,
        arguments: &[Term],
        values: &[Value],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Frame::of(&Term::seq(vec![]));
        self.standing_for(term, |walker| walker.in_callee(term, frame, &contract.params, arguments, values, run))
    }

    fn use_resources(&mut self, term: &Term, contract: &Contract, result: &Value) -> Option<()> {
        let claims: Vec<(Claim, Location)> =
            contract.clauses.resources.iter().map(|resource| self.claim(resource)).collect::<Option<_>>()?;
        let is_new = |claim: &Claim| claim.resource.pointer.mentions(&contract.result);
        self.note(term, Event::Call(claims.iter().map(|(claim, _)| claim.clone()).collect()));
        let produced = claims.iter().map(|(claim, _)| claim).filter(|claim| claim.resource.right == Right::Produces);
        let produced = Vec::from_iter(produced.map(|claim| &claim.cells));
        let depth = self.depth();
        let is_kept = |claim: &Claim| {
            produced.iter().any(|cells| cells.may_meet(&claim.cells)) && is_among(&claim.cells, &produced, depth)
        };
        let mut touches = vec![];
        for (claim, location) in claims.iter().filter(|(claim, _)| !is_new(claim)) {
            let resource = &claim.resource;
            let (mode, action) = match resource.right {
                Right::Reads if resource.is_uninitialised => (Mode::Read, Action::Borrow { writes: false }),
                Right::Reads => (Mode::Read, Action::Read),
                _ if resource.is_promised() => (Mode::Write, Action::Write),
                _ if resource.is_uninitialised => (Mode::Update, Action::Borrow { writes: true }),
                _ => (Mode::Update, Action::Lend),
            };
            // What a function may do to a resource it need not do.
            self.may_be_skipped = true;
            let ty = resource.pointer.ty().element().map_or(Type::void(), |pointee| pointee.cell().clone());
            let context = std::mem::replace(&mut self.context, Arc::new(claim.cells.context.clone()));
            self.record_access(location.clone(), mode, &ty, term);
            self.context = context;
            let touch =
                |cells, action| Event::Touch { cells, action, ty: ty.clone(), clause: Some(resource.span.clone()) };
            touches.push((1 + usize::from(action == Action::Write), touch(claim.cells.clone(), action)));
            if resource.right == Right::Consumes && !is_kept(claim) {
                self.record_access(Location::whole(location.base.clone()), Mode::Write, &Type::void(), term);
                touches.push((3, touch(claim.blocks(), Action::Free)));
                // The callee may free the pointer that it is given.
                if let Some(offset) = claim.start.as_ref().filter(|_| resource.groups.is_empty()) {
                    touches.push((3, Event::Prove(Goal::StartOfBlock, offset.affine().equals(0))));
                }
            }
        }
        // The callee reads what it is given before it writes or frees anything.
        touches.sort_by_key(|(phase, _)| *phase);
        touches.into_iter().for_each(|(_, touch)| self.note(term, touch));
        if let (Some((claim, _)), Value::Pointer(location)) = (claims.iter().find(|(claim, _)| is_new(claim)), result) {
            self.note_allocation(term, &location.base, None, claim.resource.is_promised());
            self.set_extent(&location.base, claim.cells.up_to(1), claim.resource.pointer.ty());
        }
        Some(())
    }
}

/// The checker takes unsigned indices not to wrap around, so where one can, steps test that resources are apart.
fn may_wrap(function: &Term) -> bool {
    function.descendants().any(|term| {
        let is_data_or_bytes = |part: &Term| matches!(part.kind(), Kind::Index(..) | Kind::SizeOf(_));
        matches!(term.kind(), Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl, ..))
            && term.ty().as_int().is_some_and(|int| !int.signed)
            && term.constant_value().is_none()
            && !term.descendants().any(is_data_or_bytes)
    })
}
