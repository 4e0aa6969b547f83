//! Names the helpers that the output calls, and gives their definitions.

use optitrust_ast::{Signature, Storage, Term, Type, TypeKind, Var, fresh_name};
use optitrust_c::{PREFIX, Prelude, Template};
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
    /// By the stems of their names. One that the file has from an earlier run needs no text.
    supplied: RefCell<BTreeMap<String, (Var, Option<Template>)>>,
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
            if let Some(helper) = recognised(program.unit(), &own.var).filter(|_| !helpers.hides(own.var.name())) {
                helpers.vars.insert(helper, own.var.clone());
                helpers.known.insert(helper);
            }
        }
        for helper in HELPERS.into_iter().filter(|helper| !helpers.known.contains(helper)).collect::<Vec<_>>() {
            let (stem, result, _) = definition(helper);
            helpers.vars.insert(helper, function(&helpers.fresh_name(&format!("{PREFIX}{stem}")), result));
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
        let named = |name: &str| text.replacen(" $(", &format!(" {name}("), 1).replace(" $ ", &format!(" {name} "));
        let stem = format!("{PREFIX}{stem}");
        let define = || {
            let spelled = types.iter().enumerate().fold(named(&stem), |text, (at, ty)| {
                let prefix = if matches!(ty.kind(), TypeKind::Vector(..)) { PREFIX } else { "" };
                text.replace(&format!("@{at}"), &format!("{prefix}{}", optitrust_c::show_type(ty)))
            });
            let unit = self.program.unit();
            if self.stands_earlier(&spelled) && unit.is_name_taken(&stem) && !self.hides(&stem) {
                return (unit.global(&stem).cloned().unwrap_or_else(|| function(&stem, Type::void())), None);
            }
            let var = function(&self.fresh_name(&stem), Type::void());
            (var.clone(), Some(Template { text: named(var.name()), types }))
        };
        Term::var(&self.supplied.borrow_mut().entry(stem.clone()).or_insert_with(define).0)
    }

    /// Whether an earlier run has put these lines before the functions that have changed.
    fn stands_earlier(&self, lines: &str) -> bool {
        let (source, first) = (&self.program.unit().source.bytes, changed(self.program, self.program.root()).next());
        let end = first.and_then(Term::span).map_or(0, |span| span.start.min(source.len()));
        String::from_utf8_lossy(&source[..end]).replace('\r', "").contains(lines)
    }

    /// Whether a function that has changed has a variable of this name.
    fn hides(&self, name: &str) -> bool {
        let terms = changed(self.program, self.program.root()).flat_map(Term::descendants);
        terms.flat_map(Term::declared).any(|var| var.name() == name)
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
        let mut by_openmp = [vec![], vec![]];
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
            match code
                .strip_prefix("#ifdef _OPENMP\n")
                .and_then(|rest| rest.strip_suffix("\n#endif")?.split_once("\n#else\n"))
            {
                Some((with, without)) => {
                    by_openmp.iter_mut().zip([with, without]).for_each(|(all, own)| all.push(own.to_owned()))
                }
                None => prelude.declarations.extend(code.lines().map(str::to_owned)),
            }
        }
        if !by_openmp[0].is_empty() {
            let [with, without] = by_openmp.map(|all| all.join("\n"));
            prelude
                .declarations
                .extend(format!("#ifdef _OPENMP\n{with}\n#else\n{without}\n#endif").lines().map(str::to_owned));
        }
        let functions = Vec::from_iter(changed(self.program, root));
        let (unit, start) =
            (self.program.unit(), functions.first().and_then(|first| first.span()).map_or(0, |span| span.start));
        let declarations = crate::openmp::declarations(self.program, &functions);
        prelude.declarations.extend(declarations.into_iter().filter(|line| !unit.has_item(line, start)));
        let is_new = |lines: &Vec<String>| !self.stands_earlier(&lines.join("\n"));
        prelude
            .declarations
            .extend(Some(crate::math::declarations(functions.iter().copied())).filter(is_new).unwrap_or_default());
        prelude.pragmas = Some(crate::openmp::quieting(self.program, &functions)).filter(is_new).unwrap_or_default();
        for (var, template) in self.supplied.borrow().values().filter(|own| named.contains(&own.0)) {
            prelude.templates.extend(template.clone());
            prelude.known_helpers.extend(template.is_none().then(|| var.name().to_owned()));
        }
        if prelude.templates.iter().any(|own| !own.types.is_empty()) && !self.stands_earlier(VECTORS_BY_VALUE) {
            prelude.pragmas.push(VECTORS_BY_VALUE.into());
        }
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
