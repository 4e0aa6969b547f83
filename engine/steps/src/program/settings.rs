//! A setting is a `static` number or pointer that only its name can reach, and that only `main`, or `static` functions
//! that it calls, assign. In any other function it is as good as a constant, whatever unknown code runs.

use super::Program;
use optitrust_ast::{Kind, Storage, Term, Var};
use optitrust_resources::Variables;
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, OnceLock},
};

/// Names stand for globals here, since a step that changes a type makes new variables.
type Names = BTreeSet<String>;

#[derive(Default)]
pub(crate) struct Settings {
    uses: OnceLock<Uses>,
    /// The functions that may change each global asked about; `None` if any code may.
    writers: Mutex<BTreeMap<String, Option<Names>>>,
}

/// What the file does with its globals and functions.
#[derive(Default)]
struct Uses {
    /// Those that code could reach without naming them.
    addressed: Names,
    /// For each, the functions that assign or call it.
    users: BTreeMap<String, Names>,
}

impl Uses {
    fn of(root: &Term) -> Self {
        let mut uses = Self::default();
        for item in root.statements() {
            let is_global = |var: &Var| !var.is_automatic();
            let (variables, name) = (Variables::of(item), |var: &Var| var.name().to_owned());
            let mut acted_on: Vec<Var> = variables.writes.vars.iter().cloned().collect();
            let mut callees = BTreeSet::new();
            for part in item.descendants() {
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

    fn writers(&self, program: &Program, global: &str) -> Option<Names> {
        let (mut found, mut pending) = (Names::new(), vec![global]);
        while let Some(name) = pending.pop() {
            let is_hidden = name == "main" || program.unit.is_internal(name);
            if !is_hidden || self.addressed.contains(name) || program.unit.may_hide_uses_of(name) {
                return None;
            }
            let users = self.users.get(name).into_iter().flatten();
            pending.extend(users.filter(|user| found.insert((*user).clone())).map(String::as_str));
        }
        Some(found)
    }
}

impl Program {
    /// Whether nothing that `function` runs can change the variable.
    pub(crate) fn is_setting(&self, var: &Var, function: &Term) -> bool {
        let (ty, Settings { uses, writers }) = (var.ty(), &*self.settings);
        let is_declared = |item: &Term| matches!(item.kind(), Kind::Let(own, _) if own == var);
        let is_plain = (ty.is_arithmetic() || ty.is_pointer()) && !(ty.qualifiers.volatile || ty.qualifiers.atomic);
        if var.storage() != Storage::Static
            || !is_plain
            || !self.unit.is_internal(var.name())
            || !self.root.statements().iter().any(is_declared)
        {
            return false;
        }
        let mut known = writers.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let find = || uses.get_or_init(|| Uses::of(&self.root)).writers(self, var.name());
        let writers = known.entry(var.name().to_owned()).or_insert_with(find).as_ref();
        writers.zip(function.as_function()).is_some_and(|(writers, function)| !writers.contains(function.var.name()))
    }
}
