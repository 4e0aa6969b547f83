//! Makes a rewritten function fit its place in the file: no captured name, no missing declaration, no new warning.

use super::{Printer, reuse::is_within};
use crate::{Unit, layout::Key, lower::Binding};
use optitrust_ast::{Diagnostic, Form, Kind, Result, Span, Storage, Term, Type, Var, fresh_name, has_word};
use std::collections::{BTreeMap, BTreeSet};

mod unread;

pub fn locals(item: &Term) -> Vec<Var> {
    item.as_function().map_or(vec![], |_| item.descendants().flat_map(Term::declared).cloned().collect())
}

pub fn named(term: &Term) -> BTreeSet<Var> {
    let in_params = term.declared().iter().flat_map(|param| param.ty().lengths()).flat_map(Term::free_vars);
    term.descendants().flat_map(Term::named).chain(in_params).collect()
}

/// Renames the locals that a macro, typedef or enumerator would clash with now that code has moved.
pub fn without_captures(function: &Term, old: Option<&Term>, unit: &Unit, epoch: usize) -> Term {
    let own = old.and_then(Term::span);
    let is_foreign = |term: &Term| term.span().is_some_and(|span| !own.is_some_and(|own| is_within(span, own)));
    let has_moved_code = function.descendants().any(is_foreign);
    let locals = locals(function);
    let mut taken: BTreeSet<String> = locals.iter().map(|var| var.name().to_owned()).collect();
    let mut renamed = BTreeMap::new();
    let declarations = Vec::from_iter(function.descendants().filter(|term| matches!(term.kind(), Kind::Opaque(_))));
    let is_local_constant = |name: &str| declarations.iter().any(|declaration| declaration.defines(name));
    for var in &locals {
        let is_macro = unit.stream.macros.at(var.name(), epoch).is_some_and(|it| it.params.is_none());
        let is_constant_name = matches!(
            unit.globals.scope.names.get(var.name()),
            Some(Binding::Type(_) | Binding::Enumerator(_) | Binding::Constant(..))
        ) || is_local_constant(var.name());
        let is_as_written = var.span().is_some_and(|span| own.is_some_and(|own| is_within(span, own)))
            && var.name() == &**var.source_name();
        if is_macro && !is_as_written
            || is_constant_name
                && (has_moved_code || !is_as_written || old.is_some_and(|old| has_wider_scope(var, function, old)))
        {
            let name = fresh_name(var.name(), |name| {
                taken.contains(name) || unit.is_name_taken(name) || is_local_constant(name)
            });
            renamed.insert(var.clone(), var.renamed(&name));
            taken.insert(name);
        }
    }
    if renamed.is_empty() { function.clone() } else { function.replace_vars(&renamed, &BTreeMap::new()) }
}

/// Whether some of the source's code has come into the scope of `var`.
fn has_wider_scope(var: &Var, function: &Term, old: &Term) -> bool {
    let scope = |function: &Term| -> Vec<Term> {
        let declares =
            |term: &Term| term.declared().iter().any(|other| other.span() == var.span() && other.name() == var.name());
        let rest =
            function.descendants().flat_map(|block| block.statements().iter().skip_while(|term| !declares(term)));
        rest.cloned().collect()
    };
    let before = scope(old);
    let was_inside = |span: &Span| before.iter().filter_map(Term::span).any(|outer| is_within(span, outer));
    !scope(function).iter().flat_map(Term::descendants).filter_map(Term::span).all(was_inside)
}

/// Drops the declarations that only rewriting has left unused, or else marks their variables and helpers as used.
pub fn without_new_warnings(function: &Term, old: &Term, root: &Term, unit: &Unit) -> Term {
    let was_used = named(old);
    let function = unread::marked_as_used(&without_dead_locals(function, old, unit), old);
    let function = with_explicit_narrowing(&function);
    let used = named(&function);
    let is_item = |var: &Var| root.statements().iter().any(|item| item.as_function().is_some_and(|it| it.var == *var));
    let is_orphan = |var: &&Var| match var.storage() {
        _ if used.contains(var) => false,
        Storage::Param => function.declared().contains(var),
        Storage::Function => {
            unit.linker.internals.contains(var)
                && is_item(var)
                && !root.statements().iter().any(|item| item.mentions(var))
        }
        Storage::Static => {
            unit.linker.internals.contains(var)
                && !Term::read(var).has_effects()
                && root.statements().iter().any(|item| item.declared().contains(var))
                && !root.statements().iter().any(|item| item.mentions(var))
        }
        _ => false,
    };
    let uses: Vec<Term> = was_used.iter().filter(is_orphan).map(|var| Term::read(var).cast(&Type::void())).collect();
    if uses.is_empty() {
        return function;
    }
    function.map_children(|body| {
        let mut statements = body.statements().to_vec();
        let end = statements.len()
            - usize::from(statements.last().is_some_and(|last| matches!(last.kind(), Kind::Return(_))));
        statements.splice(end..end, uses.iter().cloned());
        body.with_statements(statements)
    })
}

/// Casts a value that a step has made constant, where storing it changes it.
fn with_explicit_narrowing(term: &Term) -> Term {
    if term.is_verbatim() {
        return term.clone();
    }
    let stored = match term.kind() {
        Kind::Let(var, Some(value)) => Some((var.ty(), value)),
        Kind::Set { place, op: None, value } => Some((place.ty(), value)),
        _ => None,
    };
    let is_changed = |(ty, value): &(&Type, &Term)| {
        !value.is_verbatim() && ty.as_int().zip(value.constant_value()).is_some_and(|(int, value)| !int.holds(value))
    };
    match stored.filter(is_changed) {
        Some((ty, value)) => {
            term.map_children(|part| if part.is(value) { part.clone().cast(&ty.unqualified()) } else { part.clone() })
        }
        None => term.map_children(with_explicit_narrowing),
    }
}

/// The variable that a statement declares or assigns, if the statement does nothing else.
fn target(statement: &Term) -> Option<&Var> {
    match statement.kind() {
        Kind::Let(var, value) if !value.as_ref().is_some_and(Term::has_effects) => Some(var),
        Kind::Set { place, op: None, value } if !value.has_effects() && statement.directives().is_empty() => {
            place.as_var()
        }
        _ => None,
    }
}

/// The locals that nothing needs: only such statements name them.
fn idle_locals(function: &Term) -> BTreeSet<Var> {
    let blocks = function.descendants().filter(|term| matches!(term.kind(), Kind::Seq(_)));
    let (mut idle, mut places) = (BTreeSet::new(), BTreeSet::new());
    for (statement, var) in blocks.flat_map(Term::statements).filter_map(|it| Some((it, target(it)?))) {
        if statement.declared().is_empty() {
            places.insert(statement.child(0).id());
        } else if var.is_automatic() && !Term::read(var).has_effects() {
            idle.insert(var.clone());
        }
    }
    for var in function.descendants().filter(|term| !places.contains(&term.id())).flat_map(Term::named) {
        idle.remove(&var);
    }
    idle
}

fn without_dead_locals(function: &Term, old: &Term, unit: &Unit) -> Term {
    let (was_idle, measured) = (idle_locals(old), unit.layout.measured.values());
    let kept: BTreeSet<Key> = was_idle.iter().chain(measured).filter_map(Var::span).map(Key::from).collect();
    let mut function = function.clone();
    loop {
        let mut dead = idle_locals(&function);
        dead.retain(|var| {
            // A variable that a step made stays, as does one that the user had left unused.
            let is_users = |span: &Span| span.bytes() == var.source_name().as_bytes() && !kept.contains(&span.into());
            var.span().is_some_and(is_users)
        });
        if dead.is_empty() {
            return function;
        }
        function = prune(&function, &|statement| target(statement).is_some_and(|var| dead.contains(var)));
    }
}

fn prune(term: &Term, is_dead: &dyn Fn(&Term) -> bool) -> Term {
    let term = term.map_children(|part| prune(part, is_dead));
    let Kind::Seq(statements) = term.kind() else { return term };
    if !statements.iter().any(is_dead) {
        return term;
    }
    let (mut kept, mut orphans) = (vec![], vec![]);
    for statement in statements {
        if is_dead(statement) {
            orphans.extend(statement.notes().before.iter().chain(&statement.notes().after).cloned());
        } else {
            kept.push(statement.with_notes(|notes| drop(notes.before.splice(..0, orphans.drain(..)))));
        }
    }
    term.with_statements(kept).with_notes(|notes| drop(notes.after.splice(..0, orphans)))
}

impl Printer<'_> {
    /// Declares the functions and objects that inlined code names and that are not declared yet, or refuses.
    pub(super) fn declare_missing(&mut self, function: &Term, root: &Term, unit: &Unit) -> Result<()> {
        let mut statics = BTreeSet::new();
        for term in function.descendants() {
            // An item that a step has added has bytes of its own too.
            let is_own = term
                .span()
                .is_some_and(|span| self.is_own(span) || function.span().is_some_and(|own| is_within(span, own)));
            match term.kind() {
                Kind::Let(var, _)
                    if !term.is(function)
                        && !var.is_automatic()
                        && var.storage() != Storage::Function
                        && !var.ty().cell().qualifiers.constant
                        && (!statics.insert(var) || !is_own && term.span().is_some()) =>
                {
                    let refusal =
                        Diagnostic::refused(format!("a copy of the static variable `{var}` would be another variable"));
                    return Err(refusal.at(term, "declared here").help("declare it at file scope"));
                }
                Kind::Opaque(opaque) if !is_own && ["__func__", "__FUNCTION__"].contains(&&*opaque.text) => {
                    let refusal = Diagnostic::refused(format!("`{}` would name another function", opaque.text));
                    return Err(refusal.at(term, "used here").help("write the name as a string"));
                }
                _ => {}
            }
        }
        let own = function.as_function().map(|function| &function.var);
        let earlier = root.statements().iter().take_while(|item| item.id() != function.id());
        for var in function.free_vars().iter().filter(|var| unit.linker.is_linked(var) && Some(*var) != own) {
            let is_ours = matches!(unit.globals.scope.names.get(var.name()), Some(Binding::Var(own) | Binding::Constant(own, _)) if own == var);
            let is_declared_inside = |term: &Term| matches!(term.kind(), Kind::Opaque(it) if it.form == Form::Declaration && has_word(&it.text, var.name()));
            if is_ours && unit.declares_before(var.name(), self.site.token)
                || function.descendants().any(is_declared_inside)
                || earlier.clone().any(|item| matches!(item.kind(), Kind::Let(declared, _) if declared == var))
            {
                continue;
            }
            let is_internal = unit.linker.internals.contains(var);
            let can_declare = if is_internal {
                is_ours && var.storage() == Storage::Function
            } else {
                is_ours || unit.global(var.name()).is_none()
            };
            // A declaration in another namespace, or with another linkage, would be of something else.
            let is_at_home = is_ours
                && unit.globals.scope.homes.get(var.name()).is_none_or(|home| *home == self.site.namespace)
                && !unit.is_library(var);
            if !can_declare || unit.is_cpp() && !is_at_home {
                let refusal =
                    Diagnostic::refused(format!("the inlined code uses `{var}`, which cannot be named where it lands"));
                let refusal =
                    var.span().into_iter().fold(refusal, |refusal, span| refusal.label(span, "declared here"));
                return Err(
                    refusal.help("declare it before the rewritten function, or in a header that both files include")
                );
            }
            let class = match var.storage() {
                _ if is_internal => "static ",
                Storage::Function => "",
                Storage::ThreadLocal => &format!("extern {}", self.thread_local()),
                _ => "extern ",
            };
            let declaration = format!("{class}{};", self.declarator(var.ty(), var.name()));
            if unit.is_cpp() { &mut self.support.pending_here } else { &mut self.support.pending }.push(declaration);
        }
        Ok(())
    }
}
