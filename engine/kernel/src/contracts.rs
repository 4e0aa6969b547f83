//! The file's contracts, kept beside the program. Steps see code without clauses, and rely only on checked contracts.

use optitrust_analysis::{
    Environment,
    contracts::{
        self, Checked, Clause, Clauses, Contract, Fact, Inference, Resource, is_annotation, is_annotation_name,
        is_ghost_function, without_annotations,
    },
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_c::Unit;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// Each contract is read and checked once, when it is first needed, against the source.
pub struct Contracts {
    unit: Arc<Unit>,
    /// The file as it was loaded, without clauses and ghosts.
    plain: Term,
    read: Mutex<BTreeMap<Var, Result<Option<Arc<Contract>>>>>,
    checked: Mutex<BTreeMap<Var, Result<()>>>,
    /// The contracts that an analysis has been given, and that are admitted or assume facts.
    trusted: Mutex<BTreeSet<Var>>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `compute` runs outside the lock, since it may ask for other entries.
fn cached<T: Clone>(cache: &Mutex<BTreeMap<Var, T>>, key: &Var, compute: impl FnOnce() -> T) -> T {
    let known = lock(cache).get(key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        lock(cache).entry(key.clone()).or_insert(value).clone()
    })
}

impl Contracts {
    pub fn new(unit: Arc<Unit>) -> Self {
        let plain = without_annotations(&unit.root);
        Self { unit, plain, read: Mutex::default(), checked: Mutex::default(), trusted: Mutex::default() }
    }

    /// The file as it was loaded, without clauses and ghosts.
    pub fn plain_source(&self) -> &Term {
        &self.plain
    }

    /// The function's definition, with the clauses of its prototype if it has none of its own and the same parameters.
    pub fn annotated(&self, function: &Var) -> Option<Term> {
        let definition = self.unit.definition(function)?;
        let names = |term: &Term| Vec::from_iter(term.declared().iter().map(|param| param.name().to_string()));
        let body = definition.child(0);
        let is_clause = |statement: &Term| is_annotation(statement) && !contracts::is_ghost(statement);
        Some(match self.unit.prototype_contract(function) {
            Some(stub) if names(stub) == names(definition) && !body.statements().iter().any(is_clause) => definition
                .map_children(|_| body.with_statements([stub.child(0).statements(), body.statements()].concat())),
            _ => definition.clone(),
        })
    }

    /// The contract as it is written, checked or not.
    pub fn written(&self, function: &Var) -> Result<Option<Arc<Contract>>> {
        if self.unit.global("__reads").is_none() || self.unit.is_library(function) || is_ghost_function(function) {
            return Ok(None);
        }
        cached(&self.read, function, || {
            let read = |term: &Term| Contract::read(term, &|text, visible| self.unit.parse_snippet(text, visible));
            let own = self.annotated(function).map_or(Ok(None), |definition| read(&definition))?;
            let contract = match (own, self.unit.prototype_contract(function)) {
                (None, Some(stub)) => read(stub)?.map(|mut contract| {
                    contract.clauses.is_admitted = true;
                    contract
                }),
                (own, _) => own,
            };
            Ok(contract.map(Arc::new))
        })
    }

    /// Checks one function, given the contracts of those that it calls.
    pub fn check(&self, function: &Var) -> Result<()> {
        cached(&self.checked, function, || {
            self.written(function)?;
            let Some(definition) = self.annotated(function) else { return self.check_unread(function) };
            self.callees(function).iter().try_for_each(|callee| self.written(callee).map(drop))?;
            self.check_body(&definition)
        })
    }

    fn check_body(&self, definition: &Term) -> Result<()> {
        self.as_checker(|environment| contracts::check(definition, environment))
    }

    /// Clauses that say what the function does to memory, and that pass the check beside the facts that it has.
    pub fn infer(&self, function: &Var) -> Result<Vec<Clause>> {
        self.inferring(function, |inference| inference.function())
    }

    /// Clauses for those of the function's loops that are wanted. They have yet to pass the check.
    pub fn infer_loops(&self, function: &Var, wanted: &[NodeId]) -> Result<BTreeMap<NodeId, Vec<Clause>>> {
        self.inferring(function, |inference| inference.loops(wanted))
    }

    fn inferring<T>(&self, function: &Var, infer: impl FnOnce(Inference) -> Result<T>) -> Result<T> {
        let definition =
            &self.annotated(function).ok_or_else(|| Diagnostic::refused("the tool cannot read its body"))?;
        let parse = &|text: &str, visible: &[Var]| self.unit.parse_snippet(text, visible);
        self.as_checker(|environment| infer(Inference { definition, environment, parse, show: &optitrust_c::show }))
    }

    fn as_checker<T>(&self, run: impl FnOnce(Environment) -> T) -> T {
        let global = |var: &Var| {
            self.unit.root.statements().iter().find(|item| matches!(item.kind(), Kind::Let(own, Some(_)) if own == var))
        };
        let environment = Environment {
            definition: &|var| self.unit.definition(var).or_else(|| global(var)).cloned(),
            is_library: &|var| self.unit.is_library(var),
            contract: &|var| self.written(var).ok().flatten(),
            is_setting: &|_| false,
            limits: &|_| optitrust_analysis::Condition::TRUE,
            checker: Some(Checked {
                lanes: &|ty| self.unit.lanes(ty),
                helper: &|var| crate::helpers::recognised(&self.unit, var),
                allocations_fail: false,
            }),
            relaxed: false,
            assume_no_alias: false,
            puns_types: self.unit.dialect().puns_types,
            has_float_modes: self.unit.float_control().is_some(),
        };
        run(environment)
    }

    /// The user vouches only for the calls in the source. `caller` is a function in which a step has made another.
    pub fn require_kept(&self, callee: &Var, caller: &Term) -> Result<()> {
        let Some(contract) = self.written(callee)? else { return Ok(()) };
        let Clauses { requires, resources, .. } = &contract.clauses;
        if requires.is_empty() && (resources.len() < 2 || !resources.iter().any(Resource::is_writable)) {
            return Ok(());
        }
        let own = caller.as_function().and_then(|function| self.usable(&function.var));
        let unproved = format!("the call may break the contract of `{callee}`");
        match own.is_some_and(|own| own.clauses.lists_resources() && !own.clauses.is_admitted) {
            true => self.check_body(caller).map_err(|error| error.context(unproved)),
            false => Err(Diagnostic::refused(unproved)
                .at(caller, "nothing is known of the arguments here")
                .help("give this function a contract that lists its resources")),
        }
    }

    /// A function that is beyond the tool cannot be checked against its clauses.
    fn check_unread(&self, function: &Var) -> Result<()> {
        let Some(reason) = self.unit.why_opaque(function.name()) else { return Ok(()) };
        let holds_reason = |item: &&Term| {
            item.span().zip(reason.labels.first()).is_some_and(|(item, at)| {
                Arc::ptr_eq(&item.file, &at.span.file) && (item.start..item.end).contains(&at.span.start)
            })
        };
        let named = self.unit.root.statements().iter().find(holds_reason).map_or(vec![], Term::named);
        let has = |test: &dyn Fn(&str) -> bool| named.iter().any(|var| test(var.name()));
        match !is_ghost_function(function) && has(&is_annotation_name) && !has(&|name| name == "__admitted") {
            true => Err(Diagnostic::clone(reason).context("cannot check its contract")),
            false => Ok(()),
        }
    }

    /// The functions that a call of `function` may reach, other than through an admitted body.
    pub fn callees(&self, function: &Var) -> BTreeSet<Var> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![function.clone()]);
        while let Some(caller) = pending.pop() {
            let named = self
                .unit
                .definition(&caller)
                .filter(|_| !self.is_admitted(&caller))
                .map(Term::free_vars)
                .unwrap_or_default();
            let functions = named.into_iter().filter(|var| var.storage() == optitrust_ast::Storage::Function);
            pending.extend(functions.filter(|callee| found.insert(callee.clone())));
        }
        found
    }

    pub fn is_admitted(&self, function: &Var) -> bool {
        matches!(self.written(function), Ok(Some(contract)) if contract.clauses.is_admitted)
    }

    /// What the `assume` ghosts of the function's body give the checker.
    pub fn assumed(&self, function: &Var) -> Vec<Fact> {
        let contract = self.written(function).ok().flatten().filter(|contract| !contract.clauses.is_admitted);
        let mut facts =
            Vec::from_iter(contract.iter().flat_map(|contract| contract.assumed.values().flatten()).cloned());
        facts.sort_by_key(|fact| fact.span.start);
        facts
    }

    /// Whether the function's own contract is admitted, or proved from facts that are assumed.
    pub fn needs_trust(&self, function: &Var) -> bool {
        self.is_admitted(function) || !self.assumed(function).is_empty()
    }

    /// Refuses a function whose contract fails, or rests on one that does.
    pub fn require_valid(&self, function: &Var) -> Result<()> {
        let check = |function: &Var| self.written(function)?.map_or(Ok(()), |_| self.check(function));
        if self.written(function)?.is_none() {
            return Ok(());
        }
        check(function).and_then(|()| self.callees(function).iter().try_for_each(check)).map_err(|error| {
            error
                .context(format!("the contract of `{function}` does not hold"))
                .help("steps rely on contracts: mend this one, or remove it")
        })
    }

    /// The contract, if steps may rely on it.
    pub fn usable(&self, function: &Var) -> Option<Arc<Contract>> {
        let contract = self.written(function).ok()??;
        self.require_valid(function).ok()?;
        let involved = self.callees(function).into_iter().chain([function.clone()]);
        let says_nothing = |other: &Var| other == function && contract.clauses.is_empty();
        let unproved = Vec::from_iter(involved.filter(|other| self.needs_trust(other) && !says_nothing(other)));
        lock(&self.trusted).extend(unproved);
        Some(contract)
    }

    /// What `--no-trust` says of a contract that needs trust.
    pub fn untrusted(&self, function: &Var) -> Diagnostic {
        if let Some(fact) = self.assumed(function).first() {
            return Diagnostic::refused(format!("`--no-trust` forbids the fact that `{function}` assumes"))
                .label(&fact.span, "this is not proved")
                .help("test it with `if`, or state it with `__requires`");
        }
        let refusal = Diagnostic::refused(format!("`--no-trust` forbids the admitted contract of `{function}`"));
        function
            .span()
            .into_iter()
            .fold(refusal, |refusal, span| refusal.label(span, "declared here"))
            .help("give the function a body without `__admitted()`")
    }

    /// The functions whose admitted contracts or assumed facts the steps so far may rest on.
    pub fn trusted(&self) -> Vec<Var> {
        lock(&self.trusted).iter().cloned().collect()
    }
}
