//! Whether the program may read the `errno` that a function's loops leave.
//!
//! Most reads explain why a call has just failed, or follow `errno = 0` and a call of the library. They ask nothing of
//! the loops elsewhere in the file.

use super::failures;
use crate::Program;
use optitrust_ast::{Diagnostic, Kind, Storage, Term, Var};
use std::collections::{BTreeMap, BTreeSet};

/// What `errno` expands to in the C libraries of Linux, macOS, the BSDs and Android.
const LOCATIONS: [&str; 3] = ["__errno_location", "__error", "__errno"];
const PRINTERS: [&str; 5] = ["perror", "err", "warn", "verr", "vwarn"];
/// The pure functions that have no error to report. Those of `math.h` also come with `f` or `l` at the end.
const INFALLIBLE: &str = "abs labs llabs ceil copysign fabs floor fmax fmin nearbyint rint round trunc isnan isinf \
    isinf_sign isfinite signbit inf huge_val expect popcount popcountll clz clzll ctz ctzll";

pub fn is_errno(function: &Var) -> bool {
    LOCATIONS.contains(&function.name())
}

/// Whether this is a function of `math.h` that counts as pure, and may set `errno` all the same.
pub fn may_set_errno(program: &Program, function: &Var) -> bool {
    let name = function.name().strip_prefix("__builtin_").unwrap_or(function.name());
    function.storage() == Storage::Function
        && optitrust_analysis::is_pure_function(name)
        && program.definition(function).is_none()
        && !INFALLIBLE.split_whitespace().any(|known| name == known || name.strip_suffix(['f', 'l']) == Some(known))
}

/// Refuses if the program may read `errno` after the loops of `function`. `consequence` ends the sentence "..., and".
pub fn refuse_if_read(program: &Program, function: &Term, consequence: &str) -> Result<(), Diagnostic> {
    let read = function.as_function().and_then(|function| first_read_after(program, &function.var));
    read.map_or(Ok(()), |read| {
        Err(Diagnostic::refused(format!("the program may read `errno` after this code, and {consequence}"))
            .at(&read, "it is read here")
            .help("if this read is not about the loops, set `errno = 0` after they have run"))
    })
}

fn first_read_after(program: &Program, subject: &Var) -> Option<Term> {
    let own = program.root.statements().iter();
    let items = Vec::from_iter(own.chain(program.unit.foreign_definitions()));
    items.iter().flat_map(|item| item.descendants()).find(|term| reads(term))?;
    // Through its address, it may be read anywhere.
    let takes_address = |term: &&Term| matches!(term.kind(), Kind::AddressOf(place) if is_errno_cell(place));
    if let Some(address) = items.iter().flat_map(|item| item.descendants()).find(takes_address) {
        return Some(address.clone());
    }
    let mut search = Search { program, subject, callers: BTreeMap::new(), visited: BTreeSet::new() };
    let calls = Vec::from_iter(
        items.iter().flat_map(|item| item.descendants()).filter(|term| matches!(term.kind(), Kind::Call(..))),
    );
    let called = BTreeSet::from_iter(calls.iter().filter_map(|call| call.child(0).as_var()));
    let callees = BTreeSet::from_iter(calls.iter().map(|call| call.child(0).id()));
    let mentions = items.iter().flat_map(|item| item.descendants()).filter(|term| !callees.contains(&term.id()));
    let passed_on = BTreeSet::from_iter(mentions.flat_map(Term::named));
    items.iter().find_map(|item| match item.as_function() {
        // A function whose callers are out of sight may run just after the loops.
        Some(own) => {
            let is_exposed = own.var.name() != "main"
                && (!own.is_static && !called.contains(&own.var) || passed_on.contains(&own.var));
            search.in_function(item, is_exposed, false)
        }
        None => item.descendants().find(|term| reads(term)).cloned(),
    })
}

/// Whether this very term names `errno` or prints its message.
fn reads(term: &Term) -> bool {
    let is_reader = |var: &Var| is_errno(var) || PRINTERS.contains(&var.name()) && var.storage() == Storage::Function;
    match term.kind() {
        Kind::Var(var) => is_reader(var),
        Kind::Opaque(opaque) => opaque.mentions.iter().any(is_reader),
        Kind::Call(callee, arguments) => {
            let is_format = |name: &str| name.ends_with("printf") || name == "syslog";
            callee.as_var().is_some_and(|var| is_format(var.name()))
                && arguments.iter().filter_map(Term::string_literal).any(|text| text.replace("%%", "").contains("%m"))
        }
        _ => false,
    }
}

/// The value of a statement `errno = value`.
fn assigned(statement: &Term) -> Option<&Term> {
    let Kind::Set { place, op: None, value } = statement.kind() else { return None };
    is_errno_cell(place).then_some(value)
}

fn is_errno_cell(place: &Term) -> bool {
    let Kind::Deref(location) = place.kind() else { return false };
    matches!(location.kind(), Kind::Call(callee, _) if callee.as_var().is_some_and(is_errno))
}

/// Follows the code in order. `is_left` says that `errno` may be as the subject's loops have left it.
struct Search<'a> {
    program: &'a Program,
    subject: &'a Var,
    /// For each function asked about, whether it may run the subject.
    callers: BTreeMap<Var, bool>,
    visited: BTreeSet<(Var, bool, bool)>,
}

impl Search<'_> {
    fn in_function(&mut self, definition: &Term, is_left: bool, is_inside: bool) -> Option<Term> {
        let function = definition.as_function()?;
        let is_inside = is_inside || function.var == *self.subject;
        self.visited.insert((function.var.clone(), is_left, is_inside)).then_some(())?;
        self.in_code(&function.body, is_left, is_inside)
    }

    /// Whether the term runs code that steps may rewrite. `is_inside` says that it is a part of the subject.
    fn runs_loops(&mut self, term: &Term, is_inside: bool) -> bool {
        let (program, subject) = (self.program, self.subject);
        term.descendants().any(|part| match part.kind() {
            Kind::For(_) | Kind::Repeat(_) if is_inside => true,
            Kind::Opaque(opaque) if opaque.has_labels => true,
            Kind::Call(callee, _) if callee.as_var().is_none_or(|var| var.storage() != Storage::Function) => true,
            _ => part.named().into_iter().filter(|var| var.storage() == Storage::Function).any(|var| {
                is_inside && (may_set_errno(program, &var) || program.definition(&var).is_some())
                    || *self.callers.entry(var.clone()).or_insert_with(|| program.may_call(&Term::var(&var), subject))
            }),
        })
    }

    fn in_code(&mut self, term: &Term, mut is_left: bool, is_inside: bool) -> Option<Term> {
        match term.kind() {
            Kind::Seq(statements) => statements.iter().enumerate().find_map(|(at, statement)| {
                let found = match statement.kind() {
                    Kind::If(test, yes, no) if self.tests_a_failure(test, &statements[..at], is_inside) => {
                        [(test, is_left), (yes, false), (no, is_left)]
                            .into_iter()
                            .find_map(|(part, is_left)| self.in_code(part, is_left, is_inside))
                    }
                    _ => self.in_code(assigned(statement).unwrap_or(statement), is_left, is_inside),
                };
                let is_reset = assigned(statement).is_some_and(|value| value.constant_value().is_some());
                is_left = is_left && !is_reset || self.runs_loops(statement, is_inside);
                found
            }),
            Kind::If(test, yes, no) => {
                is_left |= self.runs_loops(test, is_inside);
                [test, yes, no].into_iter().find_map(|part| self.in_code(part, is_left, is_inside))
            }
            Kind::Call(callee, arguments) => {
                is_left |= arguments.iter().any(|argument| self.runs_loops(argument, is_inside));
                let definition = callee.as_var().and_then(|var| self.program.definition(var));
                let own = (is_left && reads(term)).then(|| term.clone());
                own.or_else(|| term.children().into_iter().find_map(|part| self.in_code(part, is_left, is_inside)))
                    .or_else(|| self.in_function(&definition?, is_left, is_inside))
            }
            // The parts of a loop or an expression may run in any order.
            _ => {
                is_left |= self.runs_loops(term, is_inside);
                let own = (is_left && reads(term)).then(|| term.clone());
                let hidden = if let Kind::Opaque(opaque) = term.kind() { &opaque.mentions[..] } else { &[] };
                let mut callees =
                    hidden.iter().filter_map(|var| self.program.definition(var)).collect::<Vec<_>>().into_iter();
                own.or_else(|| term.children().into_iter().find_map(|part| self.in_code(part, is_left, is_inside)))
                    .or_else(|| callees.find_map(|callee| self.in_function(&callee, is_left, is_inside)))
            }
        }
    }

    /// Whether the test holds only if a call of the library has failed since the loops ran, which sets `errno`.
    fn tests_a_failure(&mut self, test: &Term, before: &[Term], is_inside: bool) -> bool {
        let since = before.iter().rposition(|statement| self.runs_loops(statement, is_inside)).map_or(0, |at| at + 1);
        !self.runs_loops(test, is_inside) && failures::is_failure(self.program, test, &before[since..])
    }
}
