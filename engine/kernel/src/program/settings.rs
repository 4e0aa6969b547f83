//! A setting is a `static` number or pointer that only its name can reach, and that only `main`, or `static` functions
//! that it calls, assign. It is as good as a constant in any other function that only runs while `main` waits for it,
//! whatever unknown code that calls.

use crate::Program;
use optitrust_analysis::Variables;
use optitrust_ast::{Kind, Storage, Term, Var};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, OnceLock},
};

/// Names stand for globals here, since a step that changes a type makes new variables.
type Names = BTreeSet<String>;

#[derive(Default)]
pub struct Settings {
    uses: OnceLock<Uses>,
    /// The functions that may change each global asked about; `None` if any code may.
    writers: Mutex<BTreeMap<String, Option<Names>>>,
    /// For each function asked about, whether `main` waits for each of its calls.
    awaited: Mutex<BTreeMap<String, bool>>,
}

/// What the file does with its globals and functions.
#[derive(Default)]
struct Uses {
    /// Those that code could reach without naming them, or at any later time.
    addressed: Names,
    /// Those that are assigned or called where several threads run.
    concurrent: Names,
    /// For each, the functions that assign or call it.
    users: BTreeMap<String, Names>,
}

impl Uses {
    fn of(program: &Program) -> Self {
        let mut uses = Self { addressed: program.unit.names_used_by_directives(), ..Self::default() };
        for item in program.root.statements() {
            let is_global = |var: &Var| !var.is_automatic();
            let (variables, name) = (Variables::of(item), |var: &Var| var.name().to_owned());
            let mut acted_on: Vec<Var> = variables.writes.vars.iter().cloned().collect();
            let mut callees = BTreeSet::new();
            for part in item.descendants() {
                for directive in part.directives().iter().filter(|directive| directive.starts_threads()) {
                    let functions = part.free_vars().into_iter().filter(|var| var.storage() == Storage::Function);
                    let inside = functions.chain(Variables::of(part).writes.vars).filter(is_global);
                    let names = if directive.is_deferred() { &mut uses.addressed } else { &mut uses.concurrent };
                    names.extend(inside.map(|var| name(&var)));
                }
                match part.kind() {
                    Kind::Call(callee, _) => drop(callees.insert(callee.id())),
                    Kind::Var(var) if var.storage() == Storage::Function && callees.contains(&part.id()) => {
                        acted_on.push(var.clone())
                    }
                    Kind::Var(var) if var.storage() == Storage::Function => drop(uses.addressed.insert(name(var))),
                    Kind::Opaque(opaque) => {
                        uses.addressed.extend(opaque.mentions.iter().filter(|var| is_global(var)).map(name))
                    }
                    _ => {}
                }
            }
            let objects = variables.addressed().iter().filter(|var| var.storage() == Storage::Static);
            uses.addressed.extend(objects.map(name));
            for (var, function) in
                acted_on.iter().filter(|var| is_global(var)).zip(item.as_function().into_iter().cycle())
            {
                uses.users.entry(name(var)).or_default().insert(name(&function.var));
            }
        }
        uses
    }

    /// The functions that lead to a use of the global, if all the names on the way are in sight and pass the test.
    fn callers(&self, program: &Program, global: &str, test: impl Fn(&str) -> bool) -> Option<Names> {
        let (mut found, mut pending) = (Names::new(), vec![global]);
        while let Some(name) = pending.pop() {
            if !test(name) || self.addressed.contains(name) || program.unit.may_hide_uses_of(name) {
                return None;
            }
            let users = self.users.get(name).into_iter().flatten();
            pending.extend(users.filter(|user| found.insert((*user).clone())).map(String::as_str));
        }
        Some(found)
    }

    fn writers(&self, program: &Program, global: &str) -> Option<Names> {
        let is_internal = |name: &str| name == "main" || program.unit.is_internal(name);
        self.callers(program, global, |name| is_internal(name) && !self.concurrent.contains(name))
    }

    /// A function that other code can reach may run on a thread of its own.
    fn is_awaited(&self, program: &Program, function: &str) -> bool {
        let is_own = |name: &str| name == "main" || program.unit.global(name).is_some_and(|var| program.is_hidden(var));
        self.callers(program, function, is_own).is_some()
    }
}

impl Program {
    /// Whether nothing can change the variable while `function` runs.
    pub fn is_setting(&self, var: &Var, function: &Term) -> bool {
        let (ty, Settings { uses, writers, awaited }) = (var.ty(), &*self.settings);
        let is_declared = |item: &Term| matches!(item.kind(), Kind::Let(own, _) if own == var);
        let is_plain = (ty.is_arithmetic() || ty.is_pointer()) && !ty.is_watched();
        if var.storage() != Storage::Static
            || !is_plain
            || !self.unit.is_internal(var.name())
            || !self.root.statements().iter().any(is_declared)
        {
            return false;
        }
        let mut known = writers.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let uses = uses.get_or_init(|| Uses::of(self));
        let writers = known.entry(var.name().to_owned()).or_insert_with(|| uses.writers(self, var.name())).as_ref();
        let is_awaited = |name: &str| {
            let mut known = awaited.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            *known.entry(name.to_owned()).or_insert_with(|| uses.is_awaited(self, name))
        };
        let name = function.as_function().map(|function| function.var.name());
        writers
            .zip(name)
            .is_some_and(|(writers, name)| writers.is_empty() || !writers.contains(name) && is_awaited(name))
    }
}
