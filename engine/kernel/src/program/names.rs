//! What is in scope at a place, and names for new variables.

use crate::{Position, Program};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use std::collections::{BTreeMap, HashSet};

impl Program {
    /// Whether no other file can name the function or global: it is `static`, or this file is the whole self.
    pub fn is_hidden(&self, var: &Var) -> bool {
        let is_foreign = |named: &Var| {
            named.storage() == optitrust_ast::Storage::Function
                && !self.unit.is_library(named)
                && crate::Choice::of_function(named).is_none()
                && self.function_named(named.name()).is_none()
        };
        self.unit.is_internal(var.name())
            || self.function_named("main").is_some()
                && !self.root.descendants().flat_map(Term::named).any(|var| is_foreign(&var))
    }

    /// The variables and functions of the file that code at `id` can name, outermost first. Hidden ones are left out.
    pub fn visible_at(&self, id: NodeId) -> Result<Vec<Var>> {
        let path = self.path(id)?;
        let mut vars = vec![];
        for (term, &position) in self.root.along(&path).into_iter().zip(&path.0) {
            vars.extend(term.copies().map(|copy| &copy.own));
            match term.kind() {
                Kind::Seq(statements) => vars.extend(statements[..position].iter().flat_map(leaves_in_scope)),
                Kind::Repeat(repeat) if position > 0 => {
                    vars.extend(repeat.init.statements().iter().flat_map(leaves_in_scope));
                }
                Kind::Function(function) => vars.extend([&function.var].into_iter().chain(&function.params)),
                Kind::For(_) if position > 0 => vars.extend(term.declared()),
                _ => {}
            }
        }
        Ok(unhidden(vars))
    }

    /// [`Self::visible_at`] for a place between statements.
    pub fn visible_from(&self, position: Position) -> Result<Vec<Var>> {
        let (block, index) = self.gap(position)?;
        let outer = self.visible_at(block.id())?;
        Ok(unhidden(outer.iter().chain(block.statements()[..index].iter().flat_map(leaves_in_scope)).collect()))
    }

    /// The variable that `name` means at `id`, or else the only one of that name declared inside `id`.
    pub fn variable_at(&self, name: &str, id: NodeId) -> Result<Var> {
        let term = self.term(id)?;
        let visible = self.visible_at(id)?.into_iter().find(|var| var.name() == name);
        let from_header = || term.free_vars().into_iter().find(|var| var.name() == name);
        let inside = || match term
            .descendants()
            .flat_map(Term::declared)
            .filter(|var| var.name() == name)
            .collect::<Vec<_>>()[..]
        {
            [only] => Some(only.clone()),
            _ => None,
        };
        visible.or_else(from_header).or_else(inside).ok_or_else(|| {
            Diagnostic::unusable(format!("no variable `{name}` is in scope at the target")).at(&term, "the target")
        })
    }

    /// C text, an expression or statements, as it would be read at `id`.
    pub fn parse_at(&self, text: &str, id: NodeId) -> Result<Term> {
        self.unit.parse_snippet_in(&self.root, text, &self.visible_at(id)?)
    }

    /// C text as it would be read between two statements.
    pub fn parse_from(&self, text: &str, position: Position) -> Result<Term> {
        self.unit.parse_snippet_in(&self.root, text, &self.visible_from(position)?)
    }

    /// Checks a name that the user asks for, for a new variable in the function around `near`.
    pub fn choose_name(&self, name: &str, near: NodeId) -> Result<String> {
        let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !is_identifier {
            return Err(Diagnostic::unusable(format!("{name:?} is not a C identifier")));
        }
        let taken = |by: &str| {
            Diagnostic::refused(format!("the name `{name}` is taken by {by}"))
                .help(format!("choose another name, such as `{}`", self.fresh_name(name, near)))
        };
        match self.names_near(near).get(name) {
            Some(var) => Err(match var.span() {
                Some(span) => taken("another variable or function")
                    .label(&span.first_line(), format!("`{name}` is declared here")),
                None => taken("a variable that an earlier step made"),
            }),
            None if self.reserved_near(near)(name) => Err(taken("a macro, global, type or keyword")),
            None => Ok(name.to_owned()),
        }
    }

    /// `stem`, or the first of `stem2`, `stem3`... that is free in the function around `near`.
    pub fn fresh_name(&self, stem: &str, near: NodeId) -> String {
        let (names, is_reserved) = (self.names_near(near), self.reserved_near(near));
        optitrust_ast::fresh_name(stem, |name| names.contains_key(name) || is_reserved(name))
    }

    /// The name that the user asked for, or else a fresh one.
    pub fn name_or_fresh(&self, asked: Option<&str>, stem: &str, near: NodeId) -> Result<String> {
        asked.map_or_else(|| Ok(self.fresh_name(stem, near)), |name| self.choose_name(name, near))
    }

    /// Tells the names that the file takes, or a type or enumerator of the function around `near`.
    fn reserved_near(&self, near: NodeId) -> impl Fn(&str) -> bool {
        let function = self.function_around(near).ok();
        move |name| self.unit.is_name_taken(name) || function.as_ref().is_some_and(|function| function.defines(name))
    }

    /// The globals, and the variables of the function around `near`; outside functions, those of the whole file.
    fn names_near(&self, near: NodeId) -> BTreeMap<String, Var> {
        let scope = self.function_around(near).unwrap_or_else(|_| self.root.clone());
        let globals = self.root.statements().iter().flat_map(leaves_in_scope);
        globals
            .chain(scope.descendants().flat_map(Term::declared))
            .map(|var| (var.name().to_owned(), var.clone()))
            .collect()
    }
}

/// What a statement declares for the rest of its block.
fn leaves_in_scope(statement: &Term) -> &[Var] {
    match statement.kind() {
        Kind::Function(function) => std::slice::from_ref(&function.var),
        Kind::For(_) => &[],
        _ => statement.declared(),
    }
}

fn unhidden(vars: Vec<&Var>) -> Vec<Var> {
    let mut names = HashSet::new();
    let mut innermost: Vec<Var> = vars.into_iter().rev().filter(|var| names.insert(var.name())).cloned().collect();
    innermost.reverse();
    innermost
}
