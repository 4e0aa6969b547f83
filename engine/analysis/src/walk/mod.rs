//! The symbolic run that makes a [`Region`]: first down to the region, for what holds there, then through it.

pub(crate) mod calls;
mod checking;
mod contracts;
mod directives;
mod helpers;
mod integers;
mod library;
mod loops;
mod memory;
mod progress;
mod statements;

use crate::{
    Access, Base, Condition, Environment, Exit, Level, Location, Meaning, Mode, Point, Poly, Proof, Region, Symbol,
    Variables, Writes, alias::Aliases, contracts::Owner, defined, is_exact_extremum, provenance::Provenance,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Path, Result, Storage, Term, Type, Var};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

/// The most accesses in one region, those of the functions that it calls included.
pub const MAX_ACCESSES: usize = 20_000;

#[derive(Clone, Debug)]
enum Value {
    /// An integer; or a lone symbol, for a value of any other type.
    Number(Poly),
    /// A pointer to this location.
    Pointer(Location),
}

impl Value {
    fn symbols(&self) -> BTreeSet<Symbol> {
        match self {
            Self::Number(number) => number.symbols(),
            Self::Pointer(location) => location.symbols(),
        }
    }
}

/// One function's state: the region's own, or that of a call which is being followed.
struct Frame {
    variables: Variables,
    /// What is assigned in the code that the symbols must stay valid for.
    changing: Writes,
    /// The values of register variables. One that is absent is its own symbol.
    values: BTreeMap<Var, Value>,
    /// The depths at which variables were declared in the region.
    depths: BTreeMap<Var, usize>,
    /// The call in the region that led here.
    call: Option<Term>,
    /// The caller's C for those parameters that have some.
    arguments: BTreeMap<Var, Term>,
}

/// What earlier rounds have found not to hold.
#[derive(Default)]
pub(crate) struct Doubts {
    /// The places whose cells change.
    pub changing_places: BTreeSet<NodeId>,
    /// No guard could tell the rows of some table apart.
    pub has_tangled_rows: bool,
}

pub(crate) struct Walker<'a> {
    environment: Environment<'a>,
    doubts: &'a Doubts,
    frame: Frame,
    /// The functions whose calls are being followed.
    callees: Vec<Var>,
    /// The integer parameters and globals that keep their values throughout the function.
    sizes: Vec<Var>,
    is_in_region: bool,
    context: Arc<Condition>,
    /// The domains made in the latest context, by the symbols of the location: neighbouring accesses share a few.
    domains: (Arc<Condition>, BTreeMap<BTreeSet<Symbol>, Condition>),
    /// Control may have jumped past this point in a way that the context does not tell.
    may_be_skipped: bool,
    loops: Arc<Vec<Arc<Level>>>,
    statement: Term,
    unknowns: usize,
    restricted: BTreeSet<Var>,
    separate: BTreeSet<Owner>,
    checking: Option<checking::Checking>,
    /// A formula is being evaluated, whose cells count as unchanged.
    trusts_loads: bool,
    accesses: Vec<Access>,
    exits: Vec<Exit>,
    points: HashMap<NodeId, Point>,
    levels: HashMap<NodeId, Arc<Level>>,
    /// Each [`Meaning::Load`] and [`Meaning::Rows`] symbol, with the position of an access that reads it.
    loads: Vec<(Symbol, usize)>,
    proof: Proof,
}

impl<'a> Walker<'a> {
    pub fn run(
        function: &Term,
        path: &Path,
        statements: &[Term],
        environment: Environment<'a>,
        doubts: &'a Doubts,
    ) -> Result<(Region, Vec<(Symbol, usize)>)> {
        let mut walker = Self {
            environment,
            doubts,
            frame: Frame::of(function),
            callees: vec![],
            sizes: vec![],
            is_in_region: false,
            context: Arc::new(Condition::TRUE),
            domains: (Arc::new(Condition::TRUE), BTreeMap::new()),
            may_be_skipped: false,
            loops: Arc::default(),
            statement: function.clone(),
            unknowns: 0,
            restricted: BTreeSet::new(),
            separate: BTreeSet::new(),
            checking: environment.checker.map(|_| checking::Checking::default()),
            trusts_loads: false,
            accesses: vec![],
            exits: vec![],
            points: HashMap::new(),
            levels: HashMap::new(),
            loads: vec![],
            proof: Proof::detached(),
        };
        walker.sizes = walker.sizes_of(function);
        walker.assume(Condition::all(walker.sizes.iter().map(environment.limits)));
        for (ancestor, &position) in function.along(path).into_iter().zip(&path.0) {
            walker.narrow(Writes::of([ancestor]));
            walker.enter(ancestor, position);
        }
        walker.narrow(Writes::of(statements));
        (walker.is_in_region, walker.may_be_skipped) = (true, false);
        walker.block(statements);
        walker.note_exit(function, None);
        if walker.accesses.len() > MAX_ACCESSES {
            let refusal = Diagnostic::refused(format!("this code has more than {MAX_ACCESSES} accesses to memory"));
            return Err(refusal
                .at(&statements[0], "too large to analyse")
                .help("work on a smaller part, or unroll later"));
        }
        let Self { accesses, exits, points, levels, loads, proof, frame, restricted, separate, checking, .. } = walker;
        let journal = checking.map(|checking| checking.journal);
        let blocks = journal.iter().flat_map(|journal| &journal.blocks);
        let fresh = blocks.filter(|(_, block)| block.is_allocated).map(|(base, _)| base.clone()).collect();
        let objects = accesses.iter().filter(|access| matches!(access.location.base, Base::Object { .. }));
        let mut settings: BTreeSet<Var> = objects.filter_map(|access| access.location.base.var().cloned()).collect();
        settings.retain(environment.is_setting);
        let extrema = accesses.iter().filter_map(|access| match (access.mode, access.term.as_var()) {
            (Mode::Accumulate(op @ (BinOp::Min | BinOp::Max)), Some(var)) if !environment.has_float_modes => {
                Some((var, op))
            }
            _ => None,
        });
        let exact = BTreeSet::from_iter(extrema)
            .into_iter()
            .filter(|(var, op)| is_exact_extremum(function, &frame.variables, var, *op));
        let exact_extrema = exact.map(|(var, _)| var.clone()).collect();
        let region = Region {
            exact_extrema,
            accesses,
            exits,
            points,
            levels,
            premises: proof.assumptions(),
            load_premises: vec![],
            used: BTreeSet::new(),
            aliases: Aliases {
                variables: frame.variables,
                restricted,
                separate,
                fresh,
                settings,
                puns_types: environment.puns_types,
            },
            sizes: walker.sizes,
            journal,
            writes: frame.changing,
            relaxed: environment.relaxed,
            provenance: environment.assume_no_alias.then(|| Provenance::of(function, environment)),
        };
        Ok((region, loads))
    }

    /// To be asked on entry, while what may change is all that the function assigns.
    fn sizes_of(&self, function: &Term) -> Vec<Var> {
        let Frame { variables, changing, .. } = &self.frame;
        let is_fixed = |var: &Var| match var.storage() {
            Storage::Static => self.is_unwritten(&self.object(var), var.ty()),
            _ => variables.is_register(var) && !changing.vars.contains(var),
        };
        let all = function.declared().iter().cloned().chain(function.free_vars());
        all.filter(|var| var.ty().as_int().is_some() && is_fixed(var)).collect()
    }

    /// Moves into code that assigns only `changing`. From here on, any other variable can be its own symbol.
    fn narrow(&mut self, changing: Writes) {
        self.frame.values.retain(|var, value| {
            let keeps_origin = matches!(value, Value::Pointer(Location { base: Base::Pointer { origin: Some(origin), .. }, .. }) if origin != var);
            let is_lasting = |symbol: &Symbol| symbol.has_term() || symbol.is_of_rows();
            changing.vars.contains(var) || keeps_origin || value.symbols().iter().all(is_lasting)
        });
        let unset = changing.vars.iter().filter(|var| !self.frame.values.contains_key(var));
        for var in unset.cloned().collect::<Vec<_>>() {
            self.forget(&var, false);
        }
        self.frame.changing = changing;
    }

    /// Learns what holds on reaching the child of `ancestor` at `position`.
    fn enter(&mut self, ancestor: &Term, position: usize) {
        match ancestor.kind() {
            Kind::Function(function) => {
                self.restricted.extend(function.params.iter().filter(|param| param.ty().qualifiers.restrict).cloned());
                self.enter_contract(ancestor);
            }
            Kind::Seq(items) => {
                for item in &items[..position] {
                    self.pass(item);
                    self.restricted.extend(
                        item.declared()
                            .iter()
                            .filter(|var| matches!(item.kind(), Kind::Let(..)) && var.ty().qualifiers.restrict)
                            .cloned(),
                    );
                }
            }
            Kind::If(test, ..) if position > 0 => {
                let test = self.test(test);
                self.assume(if position == 1 { test } else { !test });
            }
            Kind::For(_) if position == 3 => drop(self.enter_loop(ancestor)),
            _ => self.forget_all(&Writes::of([ancestor])),
        }
        if self.frame.changing.has_labels && !matches!(ancestor.kind(), Kind::Seq(_) | Kind::Function(_)) {
            self.lose_track();
        }
    }

    /// Runs a statement that stands before the region, as far as that is cheap.
    fn pass(&mut self, statement: &Term) {
        let writes = Writes::of([statement]);
        match statement.kind() {
            _ if writes.has_labels => self.lose_track(),
            Kind::If(test, yes, no) if yes.ends_in_jump() && no.statements().is_empty() => {
                let test = self.test(test);
                self.assume(!test);
                self.forget_all(&writes);
            }
            Kind::Let(..) | Kind::Set { .. } if statement.directives().is_empty() => self.statement(statement),
            _ => self.forget_all(&writes),
        }
    }

    /// A jump may arrive here from anywhere in the function.
    fn lose_track(&mut self) {
        self.context = Arc::new(Condition::TRUE);
        self.frame.values.clear();
        self.forget_all(&self.frame.changing.clone());
    }

    fn assume(&mut self, fact: Condition) {
        self.context = Arc::new(fact & &*self.context);
    }

    fn depth(&self) -> usize {
        self.loops.len()
    }

    fn is_recording(&self) -> bool {
        self.is_in_region && self.frame.call.is_none()
    }

    fn unknown_symbol(&mut self, ty: &Type, depth: usize, term: Option<Term>, inputs: Vec<Symbol>) -> Symbol {
        self.unknowns += 1;
        Symbol::new(Meaning::Unknown(self.unknowns), depth, ty, term, inputs)
    }

    /// A value that may differ each time that this point is reached.
    fn unknown(&mut self, ty: &Type) -> Value {
        memory::value_of(self.unknown_symbol(ty, self.depth(), None, vec![]), None)
    }

    /// A value that depends only on `operands`.
    fn computed(&mut self, term: &Term, operands: &[Value]) -> Value {
        if matches!(term.kind(), Kind::Aggregate(_)) {
            operands.iter().for_each(|operand| self.note_escape(term, operand));
        }
        let inputs = operands.iter().flat_map(Value::symbols).collect();
        memory::value_of(self.unknown_symbol(&term.ty().decayed(), 0, self.spelling(term), inputs), None)
    }

    /// C that has the value of `term` wherever its variables are in scope, if its cells do not change.
    fn spelling(&self, term: &Term) -> Option<Term> {
        let is_steady = |part: &Term| match part.kind() {
            Kind::Set { .. } | Kind::Increment { .. } => false,
            Kind::Var(var) if self.frame.call.is_some() => {
                !var.is_automatic() || self.frame.arguments.contains_key(var)
            }
            Kind::Var(var) if self.frame.variables.is_register(var) => {
                let is_index = |value: &Value| matches!(value, Value::Number(number) if number.as_symbol().is_some_and(|symbol| *symbol.meaning() == Meaning::Index(var.clone())));
                !self.frame.changing.vars.contains(var) || self.frame.values.get(var).is_some_and(is_index)
            }
            _ => true,
        };
        let mut parts = term.descendants();
        let is_short = parts.by_ref().take(64).all(is_steady) && parts.next().is_none();
        is_short.then(|| match self.frame.call {
            Some(_) => term.replace_vars(&BTreeMap::new(), &self.frame.arguments),
            None => term.clone(),
        })
    }

    /// The variable now has some value that is not known.
    fn forget(&mut self, var: &Var, keeps_base: bool) {
        if !self.frame.variables.is_register(var) {
            return;
        }
        let value = match self.frame.values.get(var).cloned() {
            Some(Value::Pointer(location)) if keeps_base => {
                let distance = self.unknown_symbol(&Type::long(), self.depth(), None, vec![]);
                Value::Pointer(self.moved(location, &distance.into(), var.ty()))
            }
            _ => memory::value_of(self.unknown_symbol(var.ty(), self.depth(), None, vec![]), self.origin(var)),
        };
        self.frame.values.insert(var.clone(), value);
    }

    fn forget_all(&mut self, writes: &Writes) {
        writes.vars.iter().for_each(|var| self.forget(var, !writes.rebound.contains(var)));
    }

    /// The variable, if all its values point into the memory that its first one does.
    fn origin(&self, var: &Var) -> Option<Var> {
        let is_lasting = !self.frame.variables.writes.rebound.contains(var);
        (self.frame.call.is_none() && is_lasting && var.storage() != Storage::Scratch).then(|| var.clone())
    }

    fn record(&mut self, location: Location, mode: Mode, ty: &Type, term: &Term) {
        if self.is_listed(&location) {
            self.note_access(&location, mode, ty, term);
        }
        self.forget_subscripts();
        self.record_access(location, mode, ty, term);
    }

    fn is_listed(&self, location: &Location) -> bool {
        let is_callees_own = |var: &Var| self.frame.call.is_some() && self.frame.depths.contains_key(var);
        let is_checked = self.checking.as_ref().is_some_and(|it| it.journal.blocks.contains_key(&location.base));
        self.is_in_region && (is_checked || !matches!(&location.base, Base::Object { var, .. } if is_callees_own(var)))
    }

    /// Records an access that the checker's journal has in another form.
    fn record_access(&mut self, location: Location, mode: Mode, ty: &Type, term: &Term) {
        if !self.is_listed(&location) {
            return;
        }
        if ty.is_watched() {
            self.record_access(Location::whole(Base::World), Mode::Update, &Type::void(), term);
        }
        if !Arc::ptr_eq(&self.domains.0, &self.context) {
            self.domains = (self.context.clone(), BTreeMap::new());
        }
        let define = |symbols: &BTreeSet<Symbol>| defined((*self.context).clone(), symbols.iter().cloned());
        let domain = self.domains.1.entry(location.symbols()).or_insert_with_key(define).clone();
        let is_certain = !self.may_be_skipped && is_certain(&domain, ty, &self.loops);
        self.accesses.push(Access {
            location,
            mode,
            ty: ty.unqualified(),
            term: self.frame.call.as_ref().unwrap_or(term).clone(),
            statement: self.statement.clone(),
            loops: self.loops.to_vec(),
            domain,
            is_certain,
        });
    }

    /// Runs `term` by `run`, and notes what was known before it and what it did.
    fn at_point<T>(&mut self, term: &Term, run: impl FnOnce(&mut Self) -> (T, Option<Poly>)) -> T {
        let (context, loops, accesses, exits) =
            (self.context.clone(), self.loops.clone(), self.accesses.len(), self.exits.len());
        let (result, value) = run(self);
        if self.is_recording() {
            let (accesses, exits) = (accesses..self.accesses.len(), exits..self.exits.len());
            self.points.insert(term.id(), Point { context, loops, value, accesses, exits });
        }
        result
    }
}

/// Whether an access that no jump skips happens at every point of its domain.
pub(crate) fn is_certain(domain: &Condition, ty: &Type, loops: &[Arc<Level>]) -> bool {
    let is_exact = |symbol: &Symbol| match symbol.meaning() {
        Meaning::Op(..) | Meaning::Select(..) | Meaning::Product(_) => symbol.is_exact(0),
        _ => symbol.has_term() && (symbol.depth() == 0 || symbol.is_index()),
    };
    !ty.is_void()
        && loops.iter().all(|level| level.range.is_ok())
        && Symbol::sources(domain.symbols().into_iter().filter(|symbol| symbol.depth() > 0)).iter().all(is_exact)
}

impl Frame {
    fn of(function: &Term) -> Self {
        let variables = Variables::of(function);
        let changing = variables.writes.clone();
        Self {
            variables,
            changing,
            values: BTreeMap::new(),
            depths: BTreeMap::new(),
            call: None,
            arguments: BTreeMap::new(),
        }
    }
}
