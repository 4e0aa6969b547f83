//! Finding the matches of a target, and saying why there are too few or too many.

use super::{Count, Meaning, Target, describe, kind_name};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::{Position, Program};
use std::collections::{HashMap, HashSet};

const MOST_REASONS_LISTED: usize = 3;
const MOST_CANDIDATES_LISTED: usize = 12;

/// A term and its parent.
type Found<'a> = (&'a Term, Option<&'a Term>);

/// The terms at and under `starts`, each once, in the order of the source if `starts` are.
fn under<'a>(starts: &[Found<'a>], includes_starts: bool) -> Vec<Found<'a>> {
    let (mut seen, mut all) = (HashSet::new(), vec![]);
    let parts = |term: &'a Term| term.children().into_iter().rev().map(move |child| (child, Some(term)));
    for &start in starts {
        let mut pending = if includes_starts { vec![start] } else { parts(start.0).collect() };
        while let Some(found) = pending.pop() {
            if seen.insert(found.0.id()) {
                all.push(found);
                pending.extend(parts(found.0));
            }
        }
    }
    all
}

/// The parts of a term as the C shows them: a body's statements and a read's place are no deeper than they are.
fn direct_parts(term: &Term) -> Vec<Found<'_>> {
    let mut parts = vec![];
    for child in term.children() {
        parts.push((child, Some(term)));
        let is_body = matches!(child.kind(), Kind::Seq(_)) && !matches!(term.kind(), Kind::Seq(_));
        if is_body || matches!(child.kind(), Kind::Get(_)) {
            parts.extend(child.children().into_iter().map(|part| (part, Some(child))));
        }
    }
    parts
}

fn follow<'a>(meanings: &[&Meaning], mut found: Vec<Found<'a>>, mut is_strict: bool) -> Vec<Found<'a>> {
    let mut last_family = "";
    for meaning in meanings {
        let through = |target: &Target| target.occurrence_of(follow(&target.meanings(), found.clone(), is_strict));
        let ids = |target: &Target| through(target).iter().map(|(term, _)| term.id()).collect::<HashSet<_>>();
        let mut family = "";
        found = match meaning {
            Meaning::Count(_) | Meaning::Position(_) => continue,
            Meaning::Strict => {
                is_strict = true;
                continue;
            }
            Meaning::Search { family: own, test } => {
                family = own;
                let mut candidates = match is_strict {
                    true => found.iter().flat_map(|(term, _)| direct_parts(term)).collect(),
                    false => under(&found, family.is_empty() || family != last_family),
                };
                candidates.retain(|(term, parent)| test(term, *parent));
                candidates
            }
            Meaning::Move(part) => found.iter().filter_map(|&(term, _)| Some((part(term)?, Some(term)))).collect(),
            Meaning::Node(id) => under(&found, true).into_iter().filter(|(term, _)| term.id() == *id).collect(),
            Meaning::Sequence(parts) => follow(&parts.iter().collect::<Vec<_>>(), found, is_strict),
            Meaning::Or(targets) | Meaning::And(targets) => {
                let sets: Vec<_> = targets.iter().map(ids).collect();
                let needed = if matches!(meaning, Meaning::Or(_)) { 1 } else { sets.len() };
                let mut all = under(&found, true);
                all.retain(|(term, _)| sets.iter().filter(|set| set.contains(&term.id())).count() >= needed);
                all
            }
        };
        (last_family, is_strict) = (family, false);
    }
    found
}

impl Target {
    /// Whether something in `term`, or `term` itself, matches. The empty target always does.
    pub(super) fn occurs_in(&self, term: &Term) -> bool {
        self.is_empty() || !follow(&self.meanings(), vec![(term, None)], false).is_empty()
    }

    /// Each term that satisfies the constraints, in the order of the source, whatever the count or occurrence.
    pub(super) fn all_in<'a>(&self, root: &'a Term) -> Vec<&'a Term> {
        let mut terms: Vec<_> =
            follow(&self.meanings(), vec![(root, None)], false).into_iter().map(|(term, _)| term).collect();
        if terms.len() > 1 {
            let order: HashMap<NodeId, usize> = root.descendants().map(Term::id).zip(0..).collect();
            terms.sort_by_key(|term| order.get(&term.id()));
            terms.dedup_by_key(|term| term.id());
        }
        terms
    }

    /// The matches, however many there are.
    pub fn matches(&self, program: &Program) -> Vec<NodeId> {
        self.occurrence_of(self.all_in(program.root())).into_iter().map(Term::id).collect()
    }

    pub(super) fn allows_none(&self) -> bool {
        matches!(self.count(), Some(Count::Any))
    }

    fn occurrence_of<T: Copy>(&self, all: Vec<T>) -> Vec<T> {
        match self.count() {
            Some(Count::Occurrence(number)) => {
                let index = if number < 0 { number.saturating_add(all.len() as i64) } else { number };
                usize::try_from(index).ok().and_then(|index| all.get(index)).into_iter().copied().collect()
            }
            _ => all,
        }
    }

    /// The matched terms in the order of the source. Their number must be what the target says.
    pub fn resolve(&self, program: &Program) -> Result<Vec<NodeId>> {
        if self.position().is_some() {
            return Err(Diagnostic::unusable(format!("{self} is a place between statements, and a term is needed"))
                .help("remove `tBefore`, `tAfter`, `tFirst` or `tLast`"));
        }
        self.counted(program)
    }

    pub fn resolve_one(&self, program: &Program) -> Result<NodeId> {
        self.only(self.resolve(program)?, program)
    }

    /// As [`Self::resolve`], but a match comes after the matches inside it.
    pub fn resolve_inner_first(&self, program: &Program) -> Result<Vec<NodeId>> {
        fn visit(term: &Term, wanted: &HashSet<NodeId>, ordered: &mut Vec<NodeId>) {
            term.children().into_iter().for_each(|child| visit(child, wanted, ordered));
            ordered.extend(wanted.get(&term.id()));
        }
        let (matches, mut ordered) = (self.resolve(program)?, vec![]);
        if matches.len() < 2 {
            return Ok(matches);
        }
        visit(program.root(), &matches.into_iter().collect(), &mut ordered);
        Ok(ordered)
    }

    /// The places that the target gives; without `tAfter`, `tFirst` or `tLast`, those before its matches.
    pub fn positions(&self, program: &Program) -> Result<Vec<Position>> {
        Ok(self.counted(program)?.into_iter().map(self.position().unwrap_or(Position::Before)).collect())
    }

    pub fn one_position(&self, program: &Program) -> Result<Position> {
        self.only(self.positions(program)?, program)
    }

    /// Whether the target has `tBefore`, `tAfter`, `tFirst` or `tLast`.
    pub fn is_position(&self) -> bool {
        self.position().is_some()
    }

    fn position(&self) -> Option<fn(NodeId) -> Position> {
        self.meanings()
            .into_iter()
            .rev()
            .find_map(|meaning| if let Meaning::Position(at) = meaning { Some(*at) } else { None })
    }

    /// An occurrence wins over a count, which a shared `cTarget` may have brought in.
    fn count(&self) -> Option<Count> {
        let meanings = self.meanings();
        let counts =
            meanings.iter().filter_map(|meaning| if let Meaning::Count(count) = meaning { Some(*count) } else { None });
        counts.max_by_key(|count| matches!(count, Count::Occurrence(_)))
    }

    fn only<T: Copy>(&self, found: Vec<T>, program: &Program) -> Result<T> {
        match found[..] {
            [only] => Ok(only),
            [] => Err(self.no_match(program)),
            _ => Err(self.wrong_number(program, "and this argument takes one")),
        }
    }

    fn counted(&self, program: &Program) -> Result<Vec<NodeId>> {
        if let Some(id) = self.as_node() {
            return program.path(id).map(|_| vec![id]);
        }
        let found = self.matches(program);
        let expected = match (self.count(), found.len()) {
            (Some(Count::Any), _) | (Some(Count::AtLeastOne | Count::Occurrence(_)), 1..) | (None, 1) => {
                return Ok(found);
            }
            (Some(Count::Exactly(count)), actual) if count == actual => return Ok(found),
            _ if self.all_in(program.root()).is_empty() => return Err(self.no_match(program)),
            (Some(Count::Exactly(count)), _) => format!("not {count}"),
            (Some(Count::Occurrence(number)), _) => format!("so there is no occurrence {number}; the first is 0"),
            _ => {
                let error = self.wrong_number(program, "not one");
                return Err(error.help("add `nbMulti` to take them all, or `occIndex(n)` or a constraint to take one"));
            }
        };
        Err(self.wrong_number(program, &expected))
    }

    fn wrong_number(&self, program: &Program, expected: &str) -> Diagnostic {
        let all = self.all_in(program.root());
        let places = if all.len() == 1 { "place" } else { "places" };
        let message = format!("{self} matches {} {places}, {expected}", all.len());
        let mut error = Diagnostic::refused(message).help(listing("the matches are", &all, program));
        for (number, term) in all.iter().enumerate().take(MOST_CANDIDATES_LISTED) {
            error = error.at(term, format!("occurrence {number}"));
        }
        error
    }

    /// Names the first constraint that nothing satisfies, and lists the terms of its family where it looked.
    fn no_match(&self, program: &Program) -> Diagnostic {
        let reasons = program.unit().reasons_for_opaque_functions().into_iter().take(MOST_REASONS_LISTED);
        let error = reasons.fold(Diagnostic::refused(format!("{self} matches nothing")), |error, reason| {
            error.help(format!("no target sees into a function that is kept as it is: {}", reason.message))
        });
        let first = |count: usize| Self(self.0[..count].to_vec());
        let Some(failing) = (0..self.0.len()).find(|&at| first(at + 1).all_in(program.root()).is_empty()) else {
            return error;
        };
        let (scope, constraint) = (first(failing).all_in(program.root()), Self(vec![self.0[failing].clone()]));
        if constraint.as_node().is_some() && failing == 0 {
            return error.help("an earlier step replaced or removed that term");
        }
        let error = match scope[..] {
            [only] if !only.is(program.root()) => {
                error.at(only, format!("no `{}` in here", constraint.constraints_text()))
            }
            _ => error,
        };
        let Some(Meaning::Search { family, .. }) = constraint.meanings().first() else {
            return error.help(listing(
                &format!("`{}` finds nothing in", constraint.constraints_text()),
                &scope,
                program,
            ));
        };
        let kin = |term: &Term| match *family {
            "" => !term.notes().marks.is_empty(),
            "for" => matches!(term.kind(), Kind::For(_) | Kind::Repeat(_)),
            "statement" => matches!(term.kind(), Kind::Set { .. } | Kind::Call(..) | Kind::Let(..) | Kind::Return(_)),
            _ => kind_name(term) == *family,
        };
        let starts: Vec<Found> = scope.into_iter().map(|term| (term, None)).collect();
        let candidates: Vec<&Term> =
            under(&starts, true).into_iter().map(|(term, _)| term).filter(|term| kin(term)).collect();
        if candidates.is_empty() {
            return error
                .help(format!("nothing of the kind that `{}` looks for is there", constraint.constraints_text()));
        }
        error.help(listing(
            &format!("the candidates for `{}` are", constraint.constraints_text()),
            &candidates,
            program,
        ))
    }
}

fn listing(heading: &str, terms: &[&Term], program: &Program) -> String {
    let mut text = format!("{heading}:");
    for term in terms.iter().take(MOST_CANDIDATES_LISTED) {
        text += &format!("\n  {}", describe(term));
        let function = program.function_around(term.id()).ok().filter(|function| !function.is(term));
        if let Some(function) = function.as_ref().and_then(Term::as_function) {
            text += &format!("  (in `{}`)", function.var);
        }
        if matches!(term.kind(), Kind::Repeat(_)) {
            text += "  (not a counted loop; `cWhile` finds it)";
        }
        term.notes().marks.iter().for_each(|mark| text += &format!("  (marked {mark:?})"));
    }
    if terms.len() > MOST_CANDIDATES_LISTED {
        text += &format!("\n  and {} more", terms.len() - MOST_CANDIDATES_LISTED);
    }
    text
}
