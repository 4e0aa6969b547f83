//! What the user's directives ask of every step. Their private copies are binders, so the scope check sees to those.

use crate::Program;
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{Diagnostic, Directive, Kind, NodeId, Result, Storage, Term, Var};
use std::{collections::HashMap, sync::Arc};

/// Refuses a step that has made `new` of the function `old`, if some directive no longer means what it did.
/// The step has proved that it can do without those in `released`.
pub(crate) fn require_respected(program: &Program, old: &Term, new: &Term, released: &[NodeId]) -> Result<()> {
    let (before, after) = (governed(old), governed(new));
    if before.is_empty() && after.is_empty() {
        return Ok(());
    }
    for (statement, directive) in &after {
        require_suitable(statement, directive, new)?;
        let earlier = before.iter().filter(|(_, other)| other.id == directive.id);
        let itself = earlier.clone().find(|(other, _)| other.id() == statement.id());
        if let Some((was, written)) = itself.or(earlier.clone().next()) {
            require_same_nest(was, statement, directive)?;
            require_same_variables(written, statement, directive)?;
            require_no_new_sharing(was, statement, directive)?;
            require_no_new_thread_local(program, was, statement, directive)?;
        }
    }
    let is_kept = |id: NodeId| !released.contains(&id) && before.iter().any(|(_, directive)| directive.id == id);
    refuse_crossing(program, &Surroundings::of(old, &is_kept), &Surroundings::of(new, &is_kept))
}

/// Refuses a guard or a buffer that would bring under a directive of `source` a variable which cannot stand there.
pub fn require_no_new_variables(program: &Program, source: &Term, new: &Term) -> Result<()> {
    let before = governed(source);
    for (statement, directive) in governed(new) {
        if let Some((was, _)) = before.iter().find(|(_, other)| other.id == directive.id) {
            require_no_new_sharing(was, statement, directive)?;
            require_no_new_thread_local(program, was, statement, directive)?;
        }
    }
    Ok(())
}

fn governed(function: &Term) -> Vec<(&Term, &Directive)> {
    function.descendants().flat_map(|term| term.directives().iter().map(move |directive| (term, directive))).collect()
}

fn governs_otherwise(statement: &Term, directive: &Directive) -> Diagnostic {
    Diagnostic::refused(format!("the step would change what `{directive}` governs"))
        .at(statement, "the pragma stands before this")
        .help("remove the pragma, or keep the step on one side of it")
}

fn names_variable(var: &Var, statement: &Term) -> Diagnostic {
    Diagnostic::refused(format!("a pragma names `{var}`, and cannot be rewritten"))
        .at(statement, "the pragma governs this")
        .help("remove the pragma, and ask for it with `Omp.parallel_for` or `Omp.simd` as the last steps")
}

/// The compiler must still accept the directive where it stands.
fn require_suitable(statement: &Term, directive: &Directive, function: &Term) -> Result<()> {
    if statement.as_loop().is_some_and(|header| header.mode.parallel.is_some() || header.mode.simd) {
        return Err(
            Diagnostic::refused(format!("OpenMP cannot take a loop that has `{directive}`")).at(statement, "this loop")
        );
    }
    // A step that gives a global another type makes a new variable of the same name.
    let is_replaced = |var: &&Var| {
        let is_namesake = |other: Var| other != **var && !other.is_automatic() && other.name() == var.name();
        !var.is_automatic() && function.descendants().flat_map(Term::named).any(is_namesake)
    };
    directive.names().find(is_replaced).map_or(Ok(()), |var| Err(names_variable(var, statement)))
}

/// The loops that a directive governs, as far as they are perfectly nested.
fn nest(statement: &Term, depth: usize) -> Vec<&Term> {
    let levels = std::iter::successors(Some(statement), |outer| match outer.loop_body()?.statements() {
        [only] => Some(only),
        _ => None,
    });
    levels.take_while(|level| level.loop_body().is_some()).take(depth).collect()
}

fn require_same_nest(was: &Term, statement: &Term, directive: &Directive) -> Result<()> {
    let (before, after) = (nest(was, directive.depth()), nest(statement, directive.depth()));
    let counts_alike = |(old, new): (&&Term, &&Term)| match (old.as_loop(), new.as_loop()) {
        (Some(old), Some(new)) => {
            let is_same_range = old.index == new.index || old.start.same_as(&new.start) && old.stop.same_as(&new.stop);
            let uses_outer_index = |nest: &[&Term], header: &optitrust_ast::Loop| {
                let mut indices = nest.iter().filter_map(|level| level.as_loop()).map(|level| &level.index);
                indices.any(|index| header.start.mentions(index) || header.stop.mentions(index))
            };
            (old.comparison, &old.mode) == (new.comparison, &new.mode)
                && old.index.ty().same_as(new.index.ty())
                && uses_outer_index(&before, old) >= uses_outer_index(&after, new)
                && (was.id() != statement.id()
                    || is_same_range && old.step.constant_value() == new.step.constant_value())
        }
        (old, new) => old.is_none() && new.is_none(),
    };
    let is_kept = before.len() <= after.len() && (directive.is_hint() || before.iter().zip(&after).all(counts_alike));
    let is_declaration = |term: &Term| matches!(term.kind(), Kind::Let(..));
    if is_kept && is_declaration(was) == is_declaration(statement) {
        return Ok(());
    }
    Err(governs_otherwise(statement, directive))
}

/// A clause that names a variable may not suit one of another kind.
fn require_same_variables(written: &Directive, statement: &Term, directive: &Directive) -> Result<()> {
    let differs = |(old, new): &(&Var, &Var)| {
        let (old, new) = (old.ty(), new.ty());
        (old.dimensions().len(), old.is_pointer()) != (new.dimensions().len(), new.is_pointer())
            || new.qualifiers.constant && !old.qualifiers.constant
            || old.cell().is_arithmetic() && !old.cell().same_as(new.cell())
    };
    written.names().zip(directive.names()).find(differs).map_or(Ok(()), |(var, _)| Err(names_variable(var, statement)))
}

/// What each thread had for itself stays its own, and a directive that must list its variables gets no others.
fn require_no_new_sharing(was: &Term, statement: &Term, directive: &Directive) -> Result<()> {
    if directive.is_hint() || was.is(statement) {
        return Ok(());
    }
    let known = was.free_vars();
    let is_new = |var: &Var| {
        !matches!(var.storage(), Storage::Function | Storage::ThreadLocal)
            && known.iter().all(|other| other.name() != var.name())
    };
    // With no clause, the kind of a variable decides whether a task gets a copy of it.
    let is_of_other_kind = |var: &Var| {
        let is_alike = |other: &Var| {
            (other.storage() == Storage::Scratch) == (var.storage() == Storage::Scratch)
                && other.ty().is_array() == var.ty().is_array()
        };
        !is_new(var) && var.is_automatic() && !known.iter().any(|other| other.name() == var.name() && is_alike(other))
    };
    if let Some(var) = statement.free_vars().iter().find(|var| directive.is_closed() && is_of_other_kind(var)) {
        return Err(Diagnostic::refused(format!(
            "the pragma may give its code a copy of `{var}`, whose kind would change"
        ))
        .at(statement, "the pragma governs this"));
    }
    for var in statement.free_vars().into_iter().filter(is_new) {
        if directive.is_closed() {
            let why = if directive.is_deferred() { "runs its code elsewhere" } else { "has a `default` clause" };
            return Err(Diagnostic::refused(format!("the pragma {why}, and would have to list `{var}`"))
                .at(statement, "the pragma governs this")
                .help("remove the clause, or keep the step on one side of the pragma"));
        }
        let was_private =
            was.descendants().flat_map(Term::bound).any(|own| own.span().is_some() && own.span() == var.span());
        if was_private && (Writes::of([statement]).vars.contains(&var) || !Variables::of(statement).is_private(&var)) {
            return Err(governs_otherwise(statement, directive));
        }
    }
    Ok(())
}

/// The other threads have their own, so a value that was computed outside cannot be computed again inside.
fn require_no_new_thread_local(program: &Program, was: &Term, statement: &Term, directive: &Directive) -> Result<()> {
    if !directive.starts_threads() || was.is(statement) {
        return Ok(());
    }
    let (known, reached) = (program.reached(was), program.reached(statement));
    reached.difference(&known).find(|var| var.storage() == Storage::ThreadLocal).map_or(Ok(()), |var| {
        Err(Diagnostic::refused(format!("under the pragma, each thread has a `{var}` of its own"))
            .at(statement, "the pragma governs this")
            .help("keep the code that uses it on one side of the pragma"))
    })
}

/// A piece of code through the copies that steps make of it: its bytes in a source, or else its identity.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Source(*const optitrust_ast::SourceFile, usize, usize),
    Made(NodeId),
}

type Chain<'a> = Vec<(&'a Term, &'a Directive)>;

/// For each piece of code, its copies with the directives round them, outermost first.
#[derive(Default)]
struct Surroundings<'a> {
    places: HashMap<Origin, Vec<(&'a Term, Chain<'a>)>>,
    /// The keys in the order of the code, so that the first fault is the one reported.
    order: Vec<&'a Term>,
}

fn origin(term: &Term) -> Origin {
    term.span().map_or(Origin::Made(term.id()), |span| Origin::Source(Arc::as_ptr(&span.file), span.start, span.end))
}

impl<'a> Surroundings<'a> {
    fn of(function: &'a Term, is_kept: &dyn Fn(NodeId) -> bool) -> Self {
        let mut surroundings = Self::default();
        surroundings.add(function, &vec![], is_kept);
        surroundings
    }

    fn add(&mut self, term: &'a Term, outer: &Chain<'a>, is_kept: &dyn Fn(NodeId) -> bool) {
        let own = term.directives().iter().filter(|directive| !directive.is_hint() && is_kept(directive.id));
        let chain = Vec::from_iter(outer.iter().copied().chain(own.map(|directive| (term, directive))));
        if !matches!(term.kind(), Kind::Seq(_)) {
            self.places.entry(origin(term)).or_default().push((term, chain.clone()));
            self.order.push(term);
        }
        // Every thread computes the bounds of a loop that is shared out, before any iteration.
        let shares_out = term.as_loop().is_some() && term.directives().iter().all(|it| it.depth() > 0);
        for part in term.children() {
            let is_bound = shares_out && !matches!(part.kind(), Kind::Seq(_));
            self.add(part, if is_bound { outer } else { &chain }, is_kept);
        }
    }
}

/// No code moves across a directive, except a value without effects: that may enter any, and leave one that only shares
/// out a loop. The analysis answers for the value.
fn refuse_crossing(program: &Program, before: &Surroundings, after: &Surroundings) -> Result<()> {
    let is_same = |a: &Chain, b: &Chain| a.iter().map(|(_, it)| it.id).eq(b.iter().map(|(_, it)| it.id));
    for term in &after.order {
        let (Some(old), new) = (before.places.get(&origin(term)), &after.places[&origin(term)]) else { continue };
        let lost = old.iter().find(|(_, chain)| !new.iter().any(|(_, other)| is_same(chain, other)));
        let gained = new.iter().find(|(_, chain)| !old.iter().any(|(_, other)| is_same(chain, other)));
        let (Some((_, from)), Some((moved, to))) = (lost, gained) else { continue };
        let shared = from.iter().zip(to).take_while(|(a, b)| a.1.id == b.1.id).count();
        let is_value = !moved.ty().is_void() && !moved.acts(&|function| program.is_formula(function));
        let left = from[shared..].iter().find(|(_, directive)| !is_value || directive.synchronises());
        if let Some((statement, directive)) = left.or(to.get(shared).filter(|_| !is_value)) {
            return Err(governs_otherwise(statement, directive));
        }
    }
    Ok(())
}
