//! Proposes clauses from the checker's journal. Nothing here is trusted: the checker reads and judges their text.

mod footprint;
mod spelling;

use super::{
    Cells, Contract, ParseExpression, Right,
    check::{Checker, check, instances},
    history::distance,
    inclusion::{Other, is_apart, is_within},
    journal::{Action, Entry, Event},
};
use crate::{Base, Condition, Environment, Level, Region};
use footprint::{Footprint, Touches};
use optitrust_ast::{
    Diagnostic, Form, Kind, NodeId, Opaque, Path, Result, SourceFile, Span, Storage, Term, Type, TypeKind, Var,
};
use spelling::Speller;
use std::{collections::BTreeMap, fmt, sync::Arc};

/// A clause as text.
#[derive(Clone)]
pub struct Clause {
    pub name: &'static str,
    /// `None` for `__pure()`.
    pub formula: Option<String>,
}

impl Clause {
    /// The name of the file that messages give as the place of such a clause.
    pub const FILE: &'static str = "an inferred clause";

    fn new(name: &'static str, formula: String) -> Self {
        Self { name, formula: Some(formula) }
    }

    pub fn statement(&self) -> Term {
        let argument = self.formula.iter().map(|formula| {
            let file = SourceFile::new(Self::FILE, format!("{formula:?}"));
            let span = Span::new(&file, 0..file.bytes.len());
            let literal = Opaque {
                what: "a string",
                form: Form::Other,
                mentions: vec![],
                declares: vec![],
                inert: true,
                jumps: vec![],
                has_labels: false,
                text: span.text().into(),
                string: Some(formula.as_str().into()),
            };
            Term::new(Kind::Opaque(literal), Type::void().pointer_to()).with_span(Some(span), false)
        });
        let callee = Term::var(&Var::new(self.name, Type::void(), Storage::Function, None));
        Term::statement(Kind::Call(callee, argument.collect()))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.formula {
            Some(formula) => write!(f, "{}({formula:?});", self.name),
            None => write!(f, "{}();", self.name),
        }
    }
}

pub struct Inference<'a> {
    /// The `Function` term, with the clauses that it has.
    pub definition: &'a Term,
    /// The checker's.
    pub environment: Environment<'a>,
    pub parse: ParseExpression<'a>,
    pub show: &'a dyn Fn(&Term) -> String,
}

impl Inference<'_> {
    /// One clause for each array that the function touches. They stand for any resources that it lists already.
    pub fn function(&self) -> Result<Vec<Clause>> {
        // Cells at a border are often touched whatever the size, and then only a positive size bounds them.
        self.given(vec![])
            .or_else(|failure| self.positive_sizes().and_then(|fact| self.given(vec![fact]).ok()).ok_or(failure))
    }

    /// That the parameters which bound loops are positive.
    fn positive_sizes(&self) -> Option<Clause> {
        let headers = Vec::from_iter(self.definition.descendants().filter_map(Term::as_loop));
        let is_size = |param: &&Var| {
            param.ty().as_int().is_some()
                && headers.iter().any(|it| it.start.mentions(param) || it.stop.mentions(param))
        };
        let facts = Vec::from_iter(self.definition.declared().iter().filter(is_size).map(|size| format!("{size} > 0")));
        (!facts.is_empty()).then(|| Clause::new("__requires", facts.join(", ")))
    }

    /// `clauses` are facts, to which the resources are added.
    fn given(&self, mut clauses: Vec<Clause>) -> Result<Vec<Clause>> {
        let resources = self.with_checker(Some(self.contract_with(&clauses)?), |checker| self.proposed(checker))?;
        clauses.extend(if resources.is_empty() { vec![Clause { name: "__pure", formula: None }] } else { resources });
        self.check(&clauses)?;
        // Whether all the cells are written, and before they are read, is the checker's own question.
        for position in 0..clauses.len() {
            let mut stronger = clauses.clone();
            let Clause { name, formula } = &mut stronger[position];
            match (*name, formula) {
                ("__modifies", _) => *name = "__writes",
                ("__produces", Some(formula)) => *formula = formula.replace("~> Uninit", "~> "),
                _ => continue,
            }
            if self.check(&stronger).is_ok() {
                clauses = stronger;
            }
        }
        Ok(clauses)
    }

    /// What each iteration of the loops has to itself, and what they share. What has no formula is left out.
    pub fn loops(&self, wanted: &[NodeId]) -> Result<BTreeMap<NodeId, Vec<Clause>>> {
        let contract = self.definition.as_function().and_then(|own| (self.environment.contract)(&own.var));
        self.with_checker(contract, |checker| {
            let entries = &checker.journal.entries;
            let clauses = |id: &NodeId| {
                // The checker runs an `else` once for each part of its test, and some of those runs are dead.
                let is_run = |level: &&Arc<Level>| {
                    level.term.id() == *id && level.range.as_ref().is_ok_and(|range| !range.domain().is_impossible())
                };
                let level = entries.iter().find_map(|entry| entry.loops.iter().find(is_run))?;
                let depth = level.index.depth();
                let inside = entries.iter().filter(|entry| entry.loops.iter().any(|own| Arc::ptr_eq(own, level)));
                let clause = |touches: &Touches| self.loop_clause(checker, touches, level, depth);
                let mut clauses = Vec::from_iter(Touches::grouped(inside).iter().filter_map(clause));
                clauses.sort_by_key(|clause| std::cmp::Reverse(clause.name.starts_with("__x")));
                Some((*id, clauses))
            };
            Ok(wanted.iter().filter_map(clauses).collect())
        })
    }

    fn proposed(&self, checker: &Checker) -> Result<Vec<Clause>> {
        let (entries, mut clauses) = (&checker.journal.entries, vec![]);
        let is_live = |entry: &&Entry| *entry.context != Condition::FALSE;
        if let Some(entry) = entries.iter().filter(is_live).find(|entry| matches!(entry.event, Event::Unknown)) {
            return Err(checker.unknown_code(entry));
        }
        for touches in Touches::grouped(entries).iter().filter(|touches| is_callers(checker, touches)) {
            let formula =
                Footprint::of(touches, 0, &Condition::TRUE, &[]).and_then(|it| self.speller().formula(&it, None));
            let formula = formula.ok_or_else(|| {
                let entry = touches.entries().next().unwrap_or(&entries[0]);
                let message = format!("no formula bounds the cells of {}", checker.name_of(entry, touches.root()));
                entry
                    .refusal(message, "the parameters do not say which cells this reaches")
                    .help("test an index that comes from data with `if`, or write this clause by hand")
            })?;
            let is_freed = |entry: &Entry| matches!(&entry.event, Event::Touch { cells, action: Action::Free, .. } if touches.is_in(cells));
            let name = match () {
                () if entries.iter().any(is_freed) => "__consumes",
                () if touches.needs_writing() => "__modifies",
                () => "__reads",
            };
            clauses.push(Clause::new(name, formula));
        }
        clauses.sort_by_key(|clause| clause.name != "__reads");
        clauses.extend(self.result(checker).map(|formula| Clause::new("__produces", formula)));
        Ok(clauses)
    }

    /// The allocation that the function returns.
    fn result(&self, checker: &Checker) -> Option<String> {
        let block = checker.journal.entries.iter().find_map(|entry| match &entry.event {
            Event::Exit(_, Some(root)) => checker.journal.blocks.get(root).filter(|block| block.is_allocated),
            _ => None,
        })?;
        let footprint = Footprint::around(&[block.extent.clone()?], 0, &Condition::TRUE, &[])?;
        Some(self.speller().formula(&footprint, Some("_Res"))?.replace("~> ", "~> Uninit"))
    }

    fn loop_clause(&self, checker: &Checker, touches: &Touches, level: &Level, depth: usize) -> Option<Clause> {
        let range = level.range.as_ref().ok()?;
        let is_scalar = touches.hops().is_empty();
        let is_nameable = match touches.root() {
            Base::Object { var, .. } => {
                let is_visible = var.storage() != Storage::Local || level.term.free_vars().contains(var);
                let is_vector = matches!(var.ty().cell().kind(), TypeKind::Other(_));
                is_visible && !is_vector && (!is_scalar || touches.needs_writing())
            }
            root => checker.journal.arguments.contains(root),
        };
        if !is_nameable {
            return None;
        }
        let context = range.iterations() & &range.context;
        let held = checker.claims.iter().filter(|claim| claim.resource.right != Right::Produces);
        let held = instances(held.filter(|claim| claim.resource.is_writable() || !touches.needs_writing()), 0);
        let shapes = Vec::from_iter(held.iter().map(|other| &other.cells));
        let is_held = |footprint: &Footprint| {
            !checker.is_strict || !is_callers(checker, touches) || is_within(&footprint.cells(&context), &held)
        };
        let own = Footprint::of(touches, depth, &context, &shapes).filter(is_held);
        let is_exclusive = |cells: &Cells| {
            let order = !distance(level, depth - 1).equals(0);
            is_apart(cells, &Other { order, ..Other::new(cells.clone(), depth - 1) })
        };
        if let Some(own) = own.as_ref().filter(|own| touches.needs_writing() && is_exclusive(&own.cells(&context))) {
            let name = if touches.only_fills(&own.cells(&context), depth) { "__xwrites" } else { "__xmodifies" };
            return Some(Clause::new(name, self.speller().formula(own, None)?));
        }
        let shared = Footprint::of(touches, depth - 1, &range.context, &shapes).filter(is_held).or(own)?;
        let name = if touches.needs_writing() { "__smodifies" } else { "__sreads" };
        Some(Clause::new(name, self.speller().formula(&shared, None)?))
    }

    fn speller(&self) -> Speller<'_> {
        Speller { function: self.definition, show: self.show }
    }

    /// The function's own facts, with these clauses and none in its loops.
    fn contract_with(&self, clauses: &[Clause]) -> Result<Arc<Contract>> {
        let read = |statements: Vec<Term>| {
            let function = self.definition.map_children(|body| body.with_statements(statements.clone()));
            Contract::read(&function, self.parse)?.ok_or_else(|| Diagnostic::refused("it is no function"))
        };
        let pure = Clause { name: "__pure", formula: None };
        let mut contract = read(clauses.iter().chain([&pure]).map(Clause::statement).collect())?;
        contract.clauses.is_closed = clauses.iter().any(|clause| clause.formula.is_none());
        if let Some(own) = self.definition.as_function().and_then(|own| (self.environment.contract)(&own.var)) {
            contract.clauses.requires.extend(own.clauses.requires.iter().cloned());
            contract.assumed = own.assumed.clone();
        }
        Ok(Arc::new(contract))
    }

    fn check(&self, clauses: &[Clause]) -> Result<()> {
        self.under(Some(self.contract_with(clauses)?), |environment| check(self.definition, environment))
    }

    fn with_checker<T>(&self, contract: Option<Arc<Contract>>, run: impl FnOnce(&Checker) -> Result<T>) -> Result<T> {
        let region =
            self.under(contract.clone(), |environment| Region::new(self.definition, &Path(vec![0]), 1, environment))?;
        let checker = Checker::new(self.definition, contract.as_deref(), &region);
        run(&checker.ok_or_else(|| Diagnostic::refused("it is no function"))?)
    }

    /// Runs an analysis in which the function has this contract.
    fn under<T>(&self, own: Option<Arc<Contract>>, run: impl FnOnce(Environment) -> T) -> T {
        let name = self.definition.as_function().map(|function| &function.var);
        let contract = |var: &Var| if Some(var) == name { own.clone() } else { (self.environment.contract)(var) };
        run(Environment { contract: &contract, ..self.environment })
    }
}

/// Whether the function's contract must list the cells.
fn is_callers(checker: &Checker, touches: &Touches) -> bool {
    match touches.root() {
        Base::Object { var, .. } if touches.is_direct() => {
            !var.is_automatic()
                && (touches.needs_writing() || !var.ty().cell().qualifiers.constant && var.span().is_some())
        }
        root => !touches.is_direct() || !checker.journal.blocks.contains_key(root),
    }
}
