//! What the user's OpenMP directives ask of steps: the loops that they span, and the names that they give to a
//! thread's own copy of a variable.

use crate::Program;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, Var, words};
use std::collections::BTreeSet;

/// The clauses whose copies do not start with the variable's value, or do not leave it alone.
const FRESH_COPIES: [&str; 4] = ["private", "lastprivate", "reduction", "linear"];

/// The name and the arguments of each clause that has any.
fn clauses(pragma: &str) -> impl Iterator<Item = (&str, &str)> {
    let parts = pragma.split(')').filter_map(|clause| clause.split_once('('));
    parts.filter_map(|(head, arguments)| Some((words(head.trim_end()).last()?, arguments)))
}

/// Whether a clause with one of the `names` has `word` among its arguments.
pub fn lists(pragma: &str, names: &[&str], word: &str) -> bool {
    clauses(pragma).any(|(name, arguments)| names.contains(&name) && words(arguments).any(|argument| argument == word))
}

/// Whether a directive in the code may compute a clause from the variable.
pub fn is_read_by_a_clause(code: &[Term], var: &Var) -> bool {
    let mut pragmas = code.iter().flat_map(Term::descendants).flat_map(|term| &term.notes().pragmas);
    pragmas.any(|pragma| {
        words(pragma).any(|word| word == var.name()) && !lists(pragma, &["private", "lastprivate"], var.name())
    })
}

/// The loops around `id`, innermost first, whose directive may count a loop at `id` as a part of its nest.
pub fn collapsing_loops(program: &Program, id: NodeId) -> Result<Vec<Term>> {
    let reaches = |pragma: &str, depth: usize| {
        clauses(pragma).any(|(name, count)| {
            ["collapse", "ordered"].contains(&name)
                && count.trim().parse().ok().is_none_or(|count: usize| count >= depth)
        })
    };
    let around = program.loops_around(id)?.into_iter().rev().zip(2..);
    Ok(around
        .filter(|(outer, depth)| outer.notes().pragmas.iter().any(|pragma| reaches(pragma, *depth)))
        .map(|(outer, _)| outer)
        .collect())
}

pub fn starts_threads(pragma: &str) -> bool {
    pragma.starts_with("omp")
        && words(pragma).any(|word| ["parallel", "teams", "task", "taskloop", "target"].contains(&word))
}

/// The statement whose directive all the threads of the team around `term` must meet, if any.
pub fn team_directive(term: &Term) -> Option<&Term> {
    const BY_TEAM: [&str; 9] =
        ["for", "loop", "sections", "section", "single", "scope", "barrier", "distribute", "scan"];
    let binds =
        |text: &str| Vec::from_iter(words(text)).windows(2).any(|pair| pair[0] == "omp" && BY_TEAM.contains(&pair[1]));
    match term.kind() {
        _ if term.notes().pragmas.iter().any(|pragma| words(pragma).take(2).eq(["omp", "parallel"])) => None,
        _ if term.notes().pragmas.iter().any(|pragma| binds(pragma)) => Some(term),
        Kind::Opaque(opaque) if opaque.string.is_none() && binds(&opaque.text) => Some(term),
        _ => term.children().into_iter().find_map(team_directive),
    }
}

/// The variables that the term names, and the globals of the functions that it calls.
fn reached(program: &Program, term: &Term) -> BTreeSet<Var> {
    let (mut vars, mut pending) = (BTreeSet::new(), Vec::from_iter(term.free_vars()));
    while let Some(var) = pending.pop() {
        if vars.insert(var.clone()) && var.storage() == Storage::Function {
            pending.extend(program.definition(&var).iter().flat_map(Term::free_vars));
        }
    }
    vars
}

fn other_copy(var: &Var, governed: &Term) -> Diagnostic {
    Diagnostic::refused(format!("under the pragma, each thread has a `{var}` of its own"))
        .at(governed, "the pragma governs this")
        .help("keep the code that uses it on one side of the pragma")
}

/// Refuses to carry `value` between the level of `code` and the `users` inside it, if a directive on the way gives one
/// of its names another meaning.
pub fn refuse_crossing(program: &Program, value: &Term, code: &[Term], users: &[NodeId]) -> Result<()> {
    let is_crossed =
        |term: &&Term| !term.notes().pragmas.is_empty() && users.iter().any(|user| term.path_to(*user).is_some());
    for governed in code.iter().flat_map(Term::descendants).filter(is_crossed) {
        let has_copies = |var: &&Var| {
            governed.notes().pragmas.iter().any(|pragma| {
                var.storage() == Storage::ThreadLocal && starts_threads(pragma)
                    || lists(pragma, &FRESH_COPIES, var.name())
            })
        };
        if let Some(var) = reached(program, value).iter().find(has_copies) {
            return Err(other_copy(var, governed));
        }
    }
    Ok(())
}

/// A clause makes a global private only in the code that the directive governs, and not in the functions that this
/// calls. So the body of such a function cannot change places with a call at `id`.
pub fn refuse_private_globals(program: &Program, definition: &Term, id: NodeId) -> Result<()> {
    let globals = definition.free_vars();
    for governed in program.ancestors(id)?.iter().chain([&program.term(id)?]) {
        let has_copies = |var: &&Var| {
            governed.notes().pragmas.iter().any(|pragma| {
                lists(pragma, &FRESH_COPIES, var.name())
                    || lists(pragma, &["firstprivate"], var.name())
                    || pragma.starts_with("omp") && governed.as_loop().is_some_and(|header| header.index == **var)
            })
        };
        if let Some(var) = globals.iter().find(has_copies) {
            return Err(other_copy(var, governed));
        }
    }
    Ok(())
}
