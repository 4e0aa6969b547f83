//! Why no program has the shape of a guide.
//!
//! The guide is read from its start with the rest left open. The first item, or end of a block, at which it stops
//! matching is the one to blame.

use crate::{
    extract::{Match, Problem, extract},
    model::{Model, is_mention},
    plan::{Plan, all_parts},
    sketch::{By, Form, Item, all_items},
};
use optitrust_ast::{Diagnostic, Kind, Term};
use std::collections::BTreeSet;

const MOST_LABELS: usize = 4;

/// Puts the item's line first in a refusal.
pub fn blame(error: Diagnostic, item: &Item, text: &str) -> Diagnostic {
    match &item.span {
        Some(span) => error.requested_at(&span.first_line(), text),
        None => error,
    }
}

/// A step's refusal, as the reason why the item cannot be reached.
pub fn unreachable(error: Diagnostic, item: &Item) -> Diagnostic {
    blame(error.context(format!("cannot reach `{}`", item.form)), item, "asked for here")
}

pub fn mismatch(problem: Problem, guide: &[Item], place: &str) -> Diagnostic {
    let model = problem.model;
    let is_unknown = |item: &&Item| match &item.form {
        Form::Statement(pattern) if (problem.is_gone)(pattern) => false,
        Form::For(_) | Form::Statement(_) | Form::If { .. } | Form::While { .. } => mentions(item, model).is_empty(),
        _ => false,
    };
    if let Some(item) = all_items(guide).find(is_unknown) {
        return blame(unknown(item, model, place), item, "nothing matches this");
    }
    let events = events(guide, &mut vec![]);
    let matched = |count: usize| extract(problem, &cut_short(guide, &mut count.clone(), false)).best;
    let counts = Vec::from_iter(1..=events.len());
    let sound = counts.partition_point(|&count| matched(count).is_some());
    match events.get(sound) {
        Some(Event { item, enclosing, ends_block: false }) => {
            blame(misplaced(item, enclosing, model), item, "nothing matches this here")
        }
        Some(Event { item, .. }) => {
            blame(unlisted(item, matched(sound).unwrap_or_default(), guide, model), item, "this block is incomplete")
        }
        None => Diagnostic::refused(format!("no arrangement of {place} has the shape of the sketch")),
    }
}

/// The start of an item, or the end of one of its blocks.
struct Event<'a> {
    item: &'a Item,
    enclosing: Vec<&'a Item>,
    ends_block: bool,
}

fn events<'a>(items: &'a [Item], enclosing: &mut Vec<&'a Item>) -> Vec<Event<'a>> {
    let mut all = vec![];
    for item in items {
        all.push(Event { item, enclosing: enclosing.clone(), ends_block: false });
        enclosing.push(item);
        for block in item.blocks() {
            all.extend(events(block, enclosing));
            all.push(Event { item, enclosing: enclosing.clone(), ends_block: true });
        }
        enclosing.pop();
    }
    all
}

/// The items up to so many events, with `...` for the rest of each block.
fn cut_short(items: &[Item], events: &mut usize, is_block: bool) -> Vec<Item> {
    let mut kept = vec![];
    for item in items {
        let Some(left) = events.checked_sub(1) else { break };
        *events = left;
        let mut item = item.clone();
        item.blocks_mut().into_iter().for_each(|block| *block = cut_short(block, events, true));
        kept.push(item);
    }
    match events.checked_sub(1) {
        Some(left) if is_block => *events = left,
        _ => kept.push(Form::Open.into()),
    }
    kept
}

fn terms(model: &Model) -> impl Iterator<Item = &Term> {
    model.loops.iter().chain(model.statements.iter().map(|statement| &statement.term))
}

fn mentions<'a>(item: &Item, model: &'a Model) -> Vec<&'a Term> {
    let fit = |term: &Term| item.as_statement().and_then(|pattern| pattern.fit(term, &model.names));
    let best = terms(model).filter_map(fit).max();
    terms(model).filter(|term| is_mention(item, term, &model.names) && fit(term) == best).collect()
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<_> = names.into_iter().filter(|name| seen.insert(*name)).map(|name| format!("`{name}`")).collect();
    match &names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

fn labelled<'a>(error: Diagnostic, terms: impl IntoIterator<Item = &'a Term>, text: &str) -> Diagnostic {
    terms.into_iter().take(MOST_LABELS).fold(error, |error, term| error.at(term, text))
}

/// The item stands for nothing in the code, wherever it is put.
fn unknown(item: &Item, model: &Model, place: &str) -> Diagnostic {
    let mut seen = BTreeSet::new();
    let mut parts: Vec<&Term> =
        terms(model).flat_map(Term::descendants).filter(|term| seen.insert(term.id())).collect();
    parts.sort_by_key(|term| term.span().map(|span| span.start));
    let Some(header) = item.as_for() else {
        let error = Diagnostic::refused(format!("no statement of {place} matches `{}`", item.form));
        let is_near =
            |term: &&&Term| item.as_statement().is_some_and(|pattern| pattern.has_target_of(term, &model.names));
        if parts.iter().any(|term| is_near(&term)) {
            return labelled(error, parts.iter().filter(is_near).copied(), "this assigns to it in another form")
                .help("`_` stands for any expression");
        }
        let assigned = parts.iter().filter_map(|term| match term.kind() {
            Kind::Set { place, .. } | Kind::Increment { place, .. } => place.root_var(),
            Kind::Let(var, Some(_)) => Some(var),
            _ => None,
        });
        let names = listed(assigned.map(|var| &**var.source_name()));
        return if names.is_empty() { error } else { error.help(format!("the code assigns to {names}")) };
    };
    let over = header.index.as_ref().map_or("that counts an index".into(), |index| format!("over `{index}`"));
    let mut error = Diagnostic::refused(format!("{place} has no `for` loop {over}"));
    let loops: Vec<_> = parts.iter().filter_map(|&term| Some((term, &**term.as_loop()?.axes.first()?))).collect();
    if !loops.is_empty() {
        error = loops
            .iter()
            .take(MOST_LABELS)
            .fold(error, |error, (term, name)| error.at(term, format!("a loop over `{name}`")));
        error = error.help(format!("its loops are over {}", listed(loops.iter().map(|(_, name)| *name))));
    }
    if let Some(other) = parts.iter().find(|term| matches!(term.kind(), Kind::Repeat(_))) {
        error = error.at(other, "this loop does not count an integer index");
        error = error.help("a sketch's `for` stands for a loop of the form `for (i = start; i < stop; i += step)`");
    }
    if let Some((term, opaque)) = parts.iter().find_map(|term| {
        if let Kind::Opaque(opaque) = term.kind() { Some((term, opaque)).filter(|_| !opaque.inert) } else { None }
    }) {
        error = error.at(term, format!("the search cannot look into {}", opaque.what));
    }
    error
}

/// The item stands for something in the code, but not after the items before it.
fn misplaced(item: &Item, enclosing: &[&Item], model: &Model) -> Diagnostic {
    let headers = || enclosing.iter().filter_map(|outer| outer.as_for());
    let is_complete =
        |index: &str| headers().any(|outer| outer.index.as_deref() == Some(index) && outer.by == By::Size(1));
    let candidates = mentions(item, model);
    let is_candidate = |term: &Term| candidates.iter().any(|other| other.is(term));
    let error = Diagnostic::refused(format!("`{}` cannot stand here", item.form));
    if let Some(index) = item.as_for().and_then(|header| header.index.as_deref()).filter(|index| is_complete(index)) {
        return error.help(format!(
            "an enclosing loop already takes `{index}` one iteration at a time; give that one a size with `by`"
        ));
    }
    let around = model.statements.iter().filter(|statement| {
        is_candidate(&statement.term) || statement.loops.iter().any(|&source| is_candidate(&model.loops[source]))
    });
    let missing = |statement: &crate::model::Statement| -> Vec<&str> {
        let wanted = headers().filter_map(|outer| outer.index.as_deref());
        wanted.filter(|index| !statement.loops.iter().any(|&source| model.answers_to(source, index))).collect()
    };
    let Some(nearest) = around.min_by_key(|statement| missing(statement).len()) else { return error };
    let shown = nearest
        .loops
        .iter()
        .map(|&source| &model.loops[source])
        .find(|term| is_candidate(term))
        .unwrap_or(&nearest.term);
    let branch =
        model.statements.iter().find(|outer| outer.term.children().iter().any(|block| block.id() == nearest.region));
    let unlisted: Vec<_> =
        nearest.loops.iter().map(|&source| model.index_name(source)).filter(|index| !is_complete(index)).collect();
    let enters_branch =
        enclosing.iter().any(|outer| matches!(outer.form, Form::If { .. } | Form::While { .. } | Form::Contains(_)));
    match branch {
        Some(branch) if !enters_branch => error
            .at(shown, "this matches")
            .at(&branch.term, "but it is inside this, and no loop moves through it")
            .help("write `if (_) { }` or `contains { }` round it"),
        _ if !enters_branch && !missing(nearest).is_empty() => {
            error.at(shown, format!("this is in no loop over {}", listed(missing(nearest))))
        }
        _ if item.as_for().is_none() && !unlisted.is_empty() && !enters_branch => {
            let text =
                format!("this still needs a loop over {}, one iteration at a time", listed(unlisted.iter().copied()));
            error.at(shown, text).help(format!("write `for {} {{ }}` or `contains {{ }}` round it", unlisted[0]))
        }
        _ => labelled(error, candidates.iter().copied(), "this matches, but is used or comes elsewhere")
            .help("a block lists all its statements, in order; `...` stands for any"),
    }
}

/// A block of the item matches only with `...` at its end.
fn unlisted(item: &Item, open: Match, guide: &[Item], model: &Model) -> Diagnostic {
    let number = all_items(guide).position(|other| std::ptr::eq(other, item));
    let spans = |plan: &&Plan| plan.item().is_some() && plan.item() == number;
    let blocks = all_parts(&open.plans).find(spans).map(Plan::blocks).unwrap_or_default();
    let left = blocks
        .into_iter()
        .filter_map(|block| block.last().filter(|last| matches!(last, Plan::Open(_))))
        .flat_map(Plan::statements);
    let left = left.map(|&statement| &model.statements[statement]).filter(|statement| !statement.is_silent);
    let error = Diagnostic::refused(format!("the block of `{}` does not list all its statements", item.form));
    labelled(error, left.map(|statement| &statement.term), "the sketch leaves this out")
        .help("list it, or write `...` for any statements")
}
