//! The check of one function: each access, call and fact.

use super::{
    Cells, Checked, Contract, Right,
    history::is_complete,
    inclusion::{Other, always_fails, holds, is_apart, is_within, surely_leaves, surely_meets},
    journal::{Action, Claim, Entry, Event, Goal, Journal},
};
use crate::{Affine, Assumption, Base, Condition, Environment, Meaning, Region, defined};
use optitrust_ast::{Diagnostic, Kind, Path, Result, Span, Term, Var};
use std::collections::{BTreeMap, BTreeSet};

/// Sizes are taken to be too small to overflow. A wrap-around that happens below this size is a fault.
const MODEST_SIZE: i128 = 1 << 15;

/// Checks a `Function` term against its contract, and its calls against theirs.
///
/// Where a contract lists resources, what is not proved is refused. Elsewhere only certain faults are.
pub fn check(function: &Term, environment: Environment) -> Result<()> {
    let Some(header) = function.as_function() else { return Ok(()) };
    let contract = (environment.contract)(&header.var);
    if contract.as_ref().is_some_and(|contract| contract.clauses.is_admitted) {
        return Ok(());
    }
    let region_of = |environment| Region::new(function, &Path(vec![0]), 1, environment);
    let unchecked = |error: Diagnostic| error.context(format!("cannot check `{}`", header.var));
    let region = match region_of(environment) {
        Err(_) if contract.is_none() => return Ok(()),
        region => region.map_err(unchecked)?,
    };
    let Some(checker) = Checker::new(function, contract.as_deref(), &region) else { return Ok(()) };
    let mut seen = BTreeSet::new();
    for (position, entry) in checker.journal.entries.iter().enumerate() {
        match &entry.event {
            // Unrolled code repeats its accesses. What was allowed and initialised still is.
            Event::Touch { cells, action, .. } if checker.is_strict && !seen.insert((cells, *action)) => {
                checker.alive(position, cells, *action)?
            }
            _ => checker.entry(position)?,
        }
    }
    checker.wrap_arounds(region.premises())?;
    if !checker.is_strict || !checker.journal.skips_failures {
        return Ok(());
    }
    // Steps rely on the contract on every path, so what runs when an allocation fails must keep within it too.
    let failing = environment.checker.map(|checked| Checked { allocations_fail: true, ..checked });
    let region = region_of(Environment { checker: failing, ..environment }).map_err(unchecked)?;
    Checker::new(function, contract.as_deref(), &region).map_or(Ok(()), |again| again.failures(&checker))
}

pub(super) struct Checker<'a> {
    pub function: &'a Term,
    pub name: &'a Var,
    pub contract: Option<&'a Contract>,
    pub journal: &'a Journal,
    /// The function's resources on entry.
    pub claims: &'a [Claim],
    /// The positions of the accesses from each root.
    pub touches: BTreeMap<Base, Vec<usize>>,
    /// The contract lists resources, so all must be proved.
    pub is_strict: bool,
}

/// Why something is refused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fault {
    Certain,
    NotRuledOut,
}

impl Fault {
    pub fn find(
        needs_proof: bool,
        is_proved: impl FnOnce() -> bool,
        is_certain: impl FnOnce() -> bool,
    ) -> Option<Self> {
        match needs_proof {
            true if is_proved() => None,
            _ if is_certain() => Some(Self::Certain),
            _ => needs_proof.then_some(Self::NotRuledOut),
        }
    }

    /// "reads" or "may read".
    pub fn does(self, verb: &str) -> String {
        if self == Self::Certain { format!("{verb}s") } else { format!("may {verb}") }
    }
}

impl Entry {
    /// Labels the term, and the call that leads to it.
    pub(super) fn refusal(&self, message: String, label: &str) -> Diagnostic {
        let refusal = match &self.event {
            Event::Touch { clause: Some(clause), .. } if self.term.as_loop().is_some() => {
                Diagnostic::refused(message).label(clause, label)
            }
            Event::Touch { clause: Some(clause), .. } => {
                Diagnostic::refused(message).at(&self.term, label).label(clause, "through this resource")
            }
            _ => Diagnostic::refused(message).at(&self.term, label),
        };
        self.call.iter().fold(refusal, |refusal, call| refusal.at(call, "reached from this call"))
    }

    /// Whether each iteration that the context allows is known to run.
    pub(super) fn is_reached(&self) -> bool {
        let returns = |term: &Term| matches!(term.kind(), Kind::Return(_));
        self.is_sure
            && self
                .loops
                .iter()
                .all(|level| level.range.is_err() || is_complete(level) && !level.term.descendants().any(returns))
    }
}

pub(super) fn instances<'a>(claims: impl IntoIterator<Item = &'a Claim>, shared: usize) -> Vec<Other> {
    claims.into_iter().map(|claim| Other::new(claim.cells.clone(), shared)).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn new(function: &'a Term, contract: Option<&'a Contract>, region: &'a Region) -> Option<Self> {
        let (name, journal) = (&function.as_function()?.var, region.journal.as_ref()?);
        let mut touches = BTreeMap::<Base, Vec<usize>>::new();
        for (position, entry) in journal.entries.iter().enumerate() {
            if let Event::Touch { cells, .. } = &entry.event {
                touches.entry(cells.root.clone()).or_default().push(position);
            }
        }
        let claims = match journal.entries.first().map(|entry| &entry.event) {
            Some(Event::Enter(claims)) => &claims[..],
            _ => &[],
        };
        let is_strict = contract.is_some_and(|contract| contract.clauses.lists_resources());
        Some(Self { function, name, contract, journal, claims, touches, is_strict })
    }

    /// Checks the accesses to the caller's memory that `first`, in which all allocations succeed, never reaches.
    fn failures(&self, first: &Self) -> Result<()> {
        let is_live = |entry: &&Entry| *entry.context != Condition::FALSE;
        let place = |entry: &Entry| entry.call.as_ref().unwrap_or(&entry.term).id();
        let reached = BTreeSet::from_iter(first.journal.entries.iter().filter(is_live).map(place));
        let mut new = self
            .journal
            .entries
            .iter()
            .filter(is_live)
            .filter(|entry| entry.call.is_some() || !reached.contains(&place(entry)));
        new.try_for_each(|entry| match &entry.event {
            Event::Touch { cells, action, .. } if self.journal.arguments.contains(&cells.root) => {
                self.allowed(entry, cells, *action)
            }
            Event::Call(claims) => self.separate(entry, claims, true),
            _ => Ok(()),
        })
    }

    /// What the checker does not follow may hide a `return`.
    fn hides_exit(&self, entry: &Entry) -> bool {
        let (Some(contract), Kind::Opaque(opaque)) = (self.contract, entry.term.kind()) else { return false };
        entry.call.is_none() && !opaque.jumps.is_empty() && !contract.clauses.ensures.is_empty()
    }

    fn entry(&self, position: usize) -> Result<()> {
        let (entry, name) = (&self.journal.entries[position], self.name);
        let is_dead = || defined(Condition::clone(&entry.context), []).is_impossible();
        match &entry.event {
            Event::Enter(_) if position == 0 && is_dead() => {
                let facts = self.contract.iter().flat_map(|contract| &contract.clauses.requires);
                Err(facts.fold(
                    Diagnostic::refused(format!("no call satisfies the `__requires` of `{name}`")),
                    |refusal, fact| refusal.label(&fact.span, ""),
                ))
            }
            _ if *entry.context == Condition::FALSE => Ok(()),
            Event::Touch { cells, action, ty, .. } => {
                self.alive(position, cells, *action)?;
                self.allowed(entry, cells, *action)?;
                let is_read = action.needs_values() && (self.is_strict || *action != Action::Lend);
                if is_read { self.initialised(position, cells, ty) } else { Ok(()) }
            }
            Event::Unknown if (self.is_strict || self.hides_exit(entry)) && !is_dead() => Err(self.unknown_code(entry)),
            Event::Output if self.contract.is_some_and(|contract| contract.clauses.is_closed) && !is_dead() => {
                Err(entry.refusal(format!("`{name}` is `__pure()`, but has an effect on the outside world"), "here"))
            }
            Event::Prove(goal, condition) => self.prove(entry, goal, condition),
            Event::Enter(claims) if position == 0 => self.separate(entry, claims, false),
            Event::Enter(claims) => self.iteration(position, claims),
            Event::Call(claims) => self.separate(entry, claims, self.is_strict),
            Event::Create(block) => self.freed_in_its_iteration(position, block),
            Event::Exit(produced, result) => self.exit(position, produced, result.as_ref()),
            Event::Unknown | Event::Output | Event::Escape(_) | Event::Halt => Ok(()),
        }
    }

    pub(super) fn unknown_code(&self, entry: &Entry) -> Diagnostic {
        let (what, advice) = match entry.term.kind() {
            Kind::Call(callee, _) if let Some(function) = callee.root_var() => {
                (format!("the call to `{function}`"), "give the function a contract, or its definition with `--with`")
            }
            Kind::Opaque(opaque) => {
                (opaque.what.to_string(), "write it with `if` and loops, or trust the contract with `__admitted()`")
            }
            _ => ("this".into(), "trust the contract with `__admitted()`"),
        };
        let message = format!("cannot check `{}`: what {what} reads and writes is not known", self.name);
        entry.refusal(message, "it may touch anything").help(advice)
    }

    pub(super) fn creation(&self, root: &Base) -> Option<&Entry> {
        self.journal.entries.iter().find(|entry| matches!(&entry.event, Event::Create(block) if block == root))
    }

    /// What to call the memory that an entry touches.
    pub(super) fn name_of(&self, entry: &Entry, root: &Base) -> String {
        let holder = self.creation(root).and_then(|creation| {
            let call = creation.call.as_ref().unwrap_or(&creation.term).id();
            self.function.descendants().find_map(|term| match term.kind() {
                Kind::Let(var, Some(value)) => value.path_to(call).map(|_| var),
                Kind::Set { place, value, .. } => value.path_to(call).and(place.root_var()),
                _ => None,
            })
        });
        let spelled = entry.term.root_var().filter(|_| entry.term.is_place());
        let var =
            if entry.call.is_some() { root.var().or(holder).or(spelled) } else { spelled.or(root.var()).or(holder) };
        var.map_or("memory".into(), |var| format!("`{var}`"))
    }

    /// Whether the checker knows what the root is.
    pub(super) fn is_known(&self, root: &Base) -> bool {
        matches!(root, Base::Object { .. })
            || self.journal.blocks.contains_key(root)
            || self.journal.arguments.contains(root)
    }

    /// The cells lie within a block of the function's own, or within its resources.
    pub(super) fn allowed(&self, entry: &Entry, cells: &Cells, action: Action) -> Result<()> {
        let function = self.name;
        let block = self.journal.blocks.get(&cells.root).filter(|_| cells.is_direct());
        let object = cells.root.var().filter(|_| cells.is_direct() && matches!(cells.root, Base::Object { .. }));
        if let Some(var) = object.filter(|_| action == Action::Free) {
            return Err(entry.refusal(format!("`{function}` frees `{var}`, which is not an allocation"), "here"));
        }
        if let Some(block) = block.filter(|_| !cells.offsets.is_empty() && cells.hops[0] == super::cells::Hop::Cell) {
            let (cell, extent) = (
                cells.up_to(1),
                Vec::from_iter(block.extent.clone().map(|extent| Other::new(extent, cells.root.depth()))),
            );
            let is_certain = || !extent.is_empty() && entry.is_reached() && surely_leaves(&cell, &extent);
            if let Some(fault) = Fault::find(self.is_strict, || is_within(&cell, &extent), is_certain) {
                let message = format!(
                    "`{function}` {} {} out of bounds",
                    fault.does(action.verb()),
                    self.name_of(entry, &cells.root)
                );
                return Err(advise(entry.refusal(message, "this access"), fault, cells));
            }
        }
        let is_constant = |var: &Var| var.ty().cell().qualifiers.constant || var.span().is_none();
        let is_own =
            object.map_or(block.is_some(), |var| var.is_automatic() || is_constant(var) && !action.needs_writing());
        if is_own || !self.is_strict {
            return Ok(());
        }
        let held = Vec::from_iter(self.claims.iter().filter(|claim| claim.resource.right != Right::Produces));
        let sources = match action {
            Action::Free => {
                let consumed = held.iter().filter(|claim| claim.resource.right == Right::Consumes);
                consumed.map(|claim| Other::new(claim.blocks(), 0)).collect()
            }
            _ => instances(
                held.iter().copied().filter(|claim| claim.resource.is_writable() || !action.needs_writing()),
                0,
            ),
        };
        if is_within(cells, &sources) {
            return Ok(());
        }
        let name = self.name_of(entry, &cells.root);
        let fault =
            if entry.is_reached() && surely_leaves(cells, &sources) { Fault::Certain } else { Fault::NotRuledOut };
        let does = fault.does(action.verb());
        let related = Vec::from_iter(held.iter().filter(|claim| claim.cells.may_meet(cells)));
        let read_only = related
            .iter()
            .find(|claim| !claim.resource.is_writable() && !is_apart(cells, &Other::new(claim.cells.clone(), 0)));
        let labelled = |refusal: Diagnostic| {
            related
                .iter()
                .fold(refusal, |refusal, claim| refusal.label(&claim.resource.span, "the contract gives this"))
        };
        Err(match read_only.filter(|_| action.needs_writing()) {
            _ if !self.is_known(&cells.root) => entry
                .refusal(format!("cannot check `{function}`: what {name} points into here is not known"), "this access")
                .help("index a parameter or an allocation directly, or trust the contract with `__admitted()`"),
            _ if action == Action::Free => labelled(
                entry.refusal(format!("`{function}` frees {name}, which its contract does not consume"), "freed here"),
            )
            .help("list it in `__consumes`"),
            Some(claim) => entry
                .refusal(format!("`{function}` {} {name}, which is read-only", fault.does("write")), "written here")
                .label(&claim.resource.span, "this may only be read")
                .help("list it in `__modifies`"),
            None if related.is_empty() => entry
                .refusal(
                    format!(
                        "`{function}` {} {name}, which is outside its contract",
                        Fault::Certain.does(action.verb())
                    ),
                    "this access",
                )
                .help(format!("list it in `{}`", if action.needs_writing() { "__modifies" } else { "__reads" })),
            None => {
                let message = format!("`{function}` {does} {name} out of bounds, outside its contract");
                advise(labelled(entry.refusal(message, "this access")), fault, cells)
            }
        })
    }

    fn prove(&self, entry: &Entry, goal: &Goal, condition: &Condition) -> Result<()> {
        let needs_proof = match goal {
            Goal::Subscript | Goal::StartOfBlock => self.is_strict,
            Goal::Requires(_) => {
                self.contract.is_some_and(|contract| !contract.clauses.is_empty()) || entry.term.as_loop().is_some()
            }
            Goal::Ensures(_) => true,
            Goal::Assumed(_) => false,
        };
        let is_certain = || entry.is_reached() && always_fails(&entry.context, &!condition.clone());
        let Some(fault) = Fault::find(needs_proof, || holds(&entry.context, condition), is_certain) else {
            return Ok(());
        };
        let function = self.name;
        let name = entry.term.root_var().map_or("an array".into(), |var| format!("`{var}`"));
        let broken = |clause: &str, fact: &Span, whose: String, place: &str| {
            let message = format!("`{function}` {} the `{clause}` of {whose}: `{}`", fault.does("break"), fact.text());
            let refusal = self.at_exit(entry, message, place).label(fact, "this must hold");
            if fault == Fault::Certain {
                refusal
            } else {
                refusal.help("it does not follow from the `__requires` facts, the loop bounds and the tests on the way")
            }
        };
        Err(match (goal, entry.term.kind()) {
            (Goal::Subscript, _) => entry
                .refusal(
                    format!(
                        "`{function}` {} {name} out of bounds",
                        if fault == Fault::Certain { "indexes" } else { "may index" }
                    ),
                    "this subscript",
                )
                .help("a subscript stays below the declared length; `__requires` can state a bound on a parameter"),
            (Goal::StartOfBlock, _) => entry.refusal(
                format!("`{function}` {} a pointer that is not the start of its block", fault.does("free")),
                "here",
            ),
            (Goal::Requires(fact), Kind::Call(callee, _)) if let Some(callee) = callee.as_var() => {
                broken("__requires", fact, format!("`{callee}`"), "in this call")
            }
            (Goal::Requires(fact), _) => broken("__requires", fact, "a loop".into(), "in this loop"),
            (Goal::Assumed(fact), _) => {
                Diagnostic::refused(format!("`{function}` assumes `{}`, which is false", fact.text()))
                    .label(fact, "each call that gets here breaks this")
            }
            (Goal::Ensures(fact), _) => broken("__ensures", fact, "its contract".into(), "on this return"),
        })
    }

    /// Labels the entry's term, or the closing brace if that is the function.
    pub(super) fn at_exit(&self, entry: &Entry, message: String, label: &str) -> Diagnostic {
        match entry.term.span().filter(|_| entry.term.as_function().is_some()) {
            Some(span) => Diagnostic::refused(message).label(&Span { start: span.end - 1, ..span.clone() }, label),
            None => entry.refusal(message, label),
        }
    }

    /// No two of the resources overlap, unless both are only read.
    pub(super) fn separate(&self, entry: &Entry, claims: &[Claim], needs_proof: bool) -> Result<()> {
        let is_exit = matches!(entry.event, Event::Exit(..));
        let held = Vec::from_iter(claims.iter().filter(|claim| is_exit || claim.resource.right != Right::Produces));
        let pairs =
            held.iter().enumerate().flat_map(|(count, second)| held[..count].iter().map(move |first| (first, second)));
        for (first, second) in pairs.filter(|(a, b)| a.resource.is_writable() || b.resource.is_writable()) {
            let (cells, other) =
                first.cells.unions_around(&second.cells).unwrap_or((first.cells.clone(), second.cells.clone()));
            if !cells.may_meet(&other) {
                continue;
            }
            let other = [Other::new(other, entry.loops.len())];
            let is_certain =
                || entry.is_reached() && (cells.offsets == other[0].cells.offsets || surely_meets(&cells, &other));
            if let Some(fault) = Fault::find(needs_proof, || is_apart(&cells, &other[0]), is_certain) {
                let (function, name) = (self.name, self.name_of(entry, &first.cells.root));
                let refusal = match entry.term.kind() {
                    Kind::Call(..) => {
                        let passes = if fault == Fault::Certain { "passes" } else { "may pass" };
                        entry.refusal(
                            format!("`{function}` {passes} {name} as two resources that must not overlap"),
                            "in this call",
                        )
                    }
                    _ => Diagnostic::refused(format!("the contract of `{function}` lists cells of {name} twice")),
                };
                return Err(refusal
                    .label(&first.resource.span, "one resource")
                    .label(&second.resource.span, "the other")
                    .help("distinct resources may overlap only if both are only read"));
            }
        }
        Ok(())
    }

    /// The journal took unsigned values not to wrap around, as in `i < n - 1`.
    fn wrap_arounds(&self, premises: &[Assumption]) -> Result<()> {
        for premise in premises.iter().filter(|_| self.is_strict) {
            let Assumption::Never(violation) = premise else { continue };
            let sizes = Vec::from_iter(violation.symbols().into_iter().filter(|symbol| {
                symbol.depth() == 0 && !symbol.ty().is_void() || matches!(symbol.meaning(), Meaning::Product(_))
            }));
            let modest = Condition::all(sizes.iter().map(|size| Affine::symbol(size.clone()).between(0, MODEST_SIZE)));
            if !(modest & violation).is_impossible() {
                let names = Vec::from_iter(sizes.iter().map(|size| format!("`{size}`"))).join(", ");
                let message = format!(
                    "cannot check `{}`: an unsigned bound or index may wrap around for some values of {names}",
                    self.name
                );
                return Err(Diagnostic::refused(message)
                    .at(self.function, "in this function")
                    .help("rule those values out with `__requires`"));
            }
        }
        Ok(())
    }
}

/// Says what would let the checker prove an access to be in bounds.
fn advise(refusal: Diagnostic, fault: Fault, cells: &Cells) -> Diagnostic {
    let mut symbols = cells.offsets.iter().flat_map(|offset| crate::Symbol::sources(offset.symbols()));
    match fault {
        Fault::Certain => refusal,
        _ if symbols.any(|symbol| matches!(symbol.meaning(), Meaning::Unknown(_) | Meaning::Load(_))) => refusal
            .help("the index depends on data or on earlier iterations: test it with `if`, or trust the contract with `__admitted()`"),
        _ => refusal.help("if it is in bounds in every call, state the reason with `__requires`"),
    }
}
