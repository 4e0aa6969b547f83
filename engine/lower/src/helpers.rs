//! Names the helpers that the output calls, and gives their definitions.

use optitrust_ast::{Signature, Storage, Term, Type, TypeKind, Var, fresh_name};
use optitrust_c::{Prelude, Template};
use optitrust_kernel::{
    Program,
    helpers::{HELPERS, definition, recognised},
};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

pub use optitrust_kernel::helpers::Helper;

const VECTORS_BY_VALUE: &str =
    "#pragma GCC diagnostic ignored \"-Wpsabi\" /* Only functions of this file pass each other vectors. */";

/// Gives the helpers names that the file does not use.
pub struct Helpers<'a> {
    program: &'a Program,
    locals: BTreeSet<String>,
    vars: BTreeMap<Helper, Var>,
    /// By the stems of their names.
    supplied: RefCell<BTreeMap<String, (Var, Template)>>,
    /// Those that the file has from an earlier run, before the first function that has changed.
    known: BTreeSet<Helper>,
}

impl<'a> Helpers<'a> {
    pub fn new(program: &'a Program) -> Self {
        let terms =
            changed(program, program.root()).flat_map(Term::descendants).chain(program.unit().root.descendants());
        let declared = terms.flat_map(|term| term.declared().iter().chain(term.as_function().map(|found| &found.var)));
        let locals = declared.map(|var| var.name().to_owned()).collect();
        let mut helpers =
            Self { program, locals, vars: BTreeMap::new(), supplied: RefCell::default(), known: BTreeSet::new() };
        let first = changed(program, program.root()).next();
        let earlier = program.root().statements().iter().take_while(|item| first.is_none_or(|first| !first.is(item)));
        for own in earlier.filter_map(Term::as_function) {
            let is_hidden = || {
                changed(program, program.root())
                    .flat_map(Term::descendants)
                    .flat_map(Term::declared)
                    .any(|var| var.name() == own.var.name())
            };
            if let Some(helper) = recognised(program.unit(), &own.var).filter(|_| !is_hidden()) {
                helpers.vars.insert(helper, own.var.clone());
                helpers.known.insert(helper);
            }
        }
        for helper in HELPERS.into_iter().filter(|helper| !helpers.known.contains(helper)).collect::<Vec<_>>() {
            let (stem, result, _) = definition(helper);
            helpers.vars.insert(helper, function(&helpers.fresh_name(stem), result));
        }
        helpers
    }

    /// A name that nothing in the file has.
    pub fn fresh_name(&self, stem: &str) -> String {
        fresh_name(stem, |name| self.locals.contains(name) || self.program.unit().is_name_taken(name))
    }

    pub fn call(&self, helper: Helper, arguments: Vec<Term>) -> Term {
        Term::call(Term::var(&self.vars[&helper]), arguments)
    }

    /// A function or macro that is defined where it is used. In its text, `$` stands for its name.
    pub fn supplied(&self, stem: &str, text: String, types: Vec<Type>) -> Term {
        let define = || {
            let var = function(&self.fresh_name(stem), Type::void());
            (
                var.clone(),
                Template {
                    text: text.replacen(" $(", &format!(" {var}("), 1).replace(" $ ", &format!(" {var} ")),
                    types,
                },
            )
        };
        Term::var(&self.supplied.borrow_mut().entry(stem.into()).or_insert_with(define).0)
    }

    pub fn is_supplied(&self, function: &Term) -> bool {
        self.supplied.borrow().values().any(|(var, _)| function.as_var() == Some(var))
    }

    /// The helper that prefetches must be inlined, which it cannot be into a function for fewer instructions.
    pub fn can_prefetch(&self) -> bool {
        !self.program.unit().has_own_targets()
    }

    pub fn free(&self, memory: &Var) -> Term {
        Term::call(Term::var(&function("__builtin_free", Type::void())), vec![Term::read(memory)])
    }

    /// The definitions of the helpers that `root` calls.
    pub fn prelude(&self, root: &Term) -> Prelude {
        let mut prelude = Prelude::default();
        let named: BTreeSet<&Var> =
            changed(self.program, root).flat_map(Term::descendants).filter_map(Term::as_var).collect();
        for (helper, var) in self.vars.iter().filter(|(_, var)| named.contains(var)) {
            if self.known.contains(helper) {
                prelude.known_helpers.insert(var.name().to_owned());
                continue;
            }
            let (stem, _, text) = definition(*helper);
            let mut pieces = text.split('$');
            let mut code = pieces.next().unwrap_or_default().to_owned();
            for piece in pieces {
                let end = piece.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
                let (word, rest) = piece.split_at(end.unwrap_or(piece.len()));
                let is_taken = |name: &str| self.program.unit().is_name_taken(name);
                code += &if word == stem { var.name().to_owned() } else { fresh_name(word, is_taken) };
                code += rest;
            }
            prelude.declarations.extend(code.lines().map(str::to_owned));
        }
        let functions = Vec::from_iter(changed(self.program, root));
        let (unit, start) =
            (self.program.unit(), functions.first().and_then(|first| first.span()).map_or(0, |span| span.start));
        let declarations = crate::openmp::declarations(self.program, &functions);
        prelude.declarations.extend(declarations.into_iter().filter(|line| !unit.has_item(line, start)));
        prelude.declarations.extend(crate::math::declarations(functions.iter().copied()));
        let pragmas = crate::openmp::quieting(self.program, &functions);
        let is_quiet = String::from_utf8_lossy(&unit.source.bytes[..start.min(unit.source.bytes.len())])
            .contains(&pragmas.join("\n"));
        prelude.pragmas = if is_quiet { vec![] } else { pragmas };
        prelude.templates =
            self.supplied.borrow().values().filter(|own| named.contains(&own.0)).map(|own| own.1.clone()).collect();
        prelude
            .pragmas
            .extend(prelude.templates.iter().any(|own| !own.types.is_empty()).then(|| VECTORS_BY_VALUE.into()));
        prelude
    }
}

/// The items of `root` that are not the source's.
fn changed<'t>(program: &'t Program, root: &'t Term) -> impl Iterator<Item = &'t Term> {
    let source = optitrust_kernel::site::items_by_id(program.source());
    root.statements().iter().filter(move |item| source.get(&item.id()).is_none_or(|old| !old.is(item)))
}

fn function(name: &str, result: Type) -> Var {
    let ty = TypeKind::Function(Signature { result, params: vec![], variadic: true }).into();
    Var::new(name, ty, Storage::Function, None)
}
