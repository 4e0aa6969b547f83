//! Guides that say where the stages of a stencil pipeline are computed and stored.
//!
//! Overlapped tiles and shifts explode as e-graph rules, so such a guide is carried out as it is written. Only its
//! branches and sizes are searched.

mod loops;
mod place;
mod propose;
mod stages;

pub use propose::propose_pipeline;
pub use stages::inline_calls;

use crate::{
    choices::{branches, has_either},
    sketch::{By, Form, Item, all_items},
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_steps::Session;
use rayon::prelude::*;

const MOST_VARIANTS: usize = 32;
/// For `by ?`, the likeliest first: a strip long enough to make up for its borders, and short enough to share out.
const STRIPS: [u64; 4] = [32, 64, 16, 128];

pub struct Schedule {
    pub session: Session,
    /// The guide with its choices made.
    pub items: Vec<Item>,
    /// Operations for each cell of the result.
    pub cost: f64,
}

pub fn is_directed(items: &[Item]) -> bool {
    all_items(items).any(|item| matches!(item.form, Form::Stages(..)))
}

/// The variants of the guide that the steps accept in `block`, from the cheapest; or the first refusal and its steps.
pub fn schedules(
    session: &Session,
    block: NodeId,
    items: &[Item],
    wanted: usize,
) -> std::result::Result<Vec<Schedule>, Box<(Diagnostic, Session)>> {
    let mut variants = vec![items.to_vec()];
    while variants.iter().any(|items| has_either(items)) {
        variants = variants.iter().flat_map(|items| branches(items)).take(MOST_VARIANTS).collect();
    }
    let mut sized: Vec<Vec<Item>> = vec![];
    for items in (0..wanted.clamp(1, STRIPS.len()))
        .flat_map(|choice| variants.iter().map(move |items| with_sizes(items, choice)))
    {
        let text = |items: &[Item]| all_items(items).map(|item| item.form.to_string()).collect::<Vec<_>>();
        if sized.iter().all(|known| text(known) != text(&items)) {
            sized.push(items);
        }
    }
    let mut start = session.clone();
    stages::inline_calls(&mut start, block, true).map_err(|error| (error, start.clone()))?;
    let outcomes: Vec<_> = sized
        .into_par_iter()
        .map(|items| {
            let mut session = start.clone();
            match place::realise(&mut session, block, &items).and_then(|()| session.program().term(block)) {
                Ok(code) => Ok(Schedule { cost: operations(&code), session, items }),
                Err(error) => Err(Box::new((error, session))),
            }
        })
        .collect();
    if outcomes.iter().all(std::result::Result::is_err) {
        return outcomes.into_iter().collect();
    }
    let mut schedules: Vec<Schedule> = outcomes.into_iter().flatten().collect();
    schedules.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Ok(schedules)
}

fn with_sizes(items: &[Item], choice: usize) -> Vec<Item> {
    let mut items = items.to_vec();
    for item in &mut items {
        if let Form::For(header) = &mut item.form {
            let sizes = match &header.by {
                By::Size(size) => std::slice::from_ref(size),
                By::OneOf(sizes) => sizes,
                By::Any => &STRIPS[..],
            };
            header.by = By::Size(sizes[choice % sizes.len()]);
        }
        item.blocks_mut().into_iter().for_each(|block| *block = with_sizes(block, choice));
    }
    items
}

/// The loads, stores and arithmetic on data in one iteration of each innermost loop. What is repeated counts once.
fn operations(code: &Term) -> f64 {
    let is_innermost =
        |term: &&Term| term.as_loop().is_some() && term.descendants().skip(1).all(|part| part.as_loop().is_none());
    let count = |body: &Term| {
        let mut distinct: Vec<&Term> = vec![];
        let mut pending = vec![body];
        while let Some(term) = pending.pop() {
            let is_work = matches!(term.kind(), Kind::Index(..) | Kind::Binary(..) | Kind::Call(..));
            if is_work && !distinct.iter().any(|known| known.same_as(term)) {
                distinct.push(term);
            }
            pending.extend(term.children().into_iter().filter(|_| !matches!(term.kind(), Kind::Index(..))));
        }
        distinct.len()
    };
    code.descendants().filter(is_innermost).map(|term| count(term.child(3))).sum::<usize>() as f64
}

/// Puts the item's line in front of a refusal.
fn asked_by<T>(item: &Item, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| match &item.span {
        Some(span) if error.labels.iter().all(|label| !std::sync::Arc::ptr_eq(&label.span.file, &span.file)) => {
            error.context(format!("`{}`", item.form)).requested_at(&span.first_line(), "asked for here")
        }
        _ => error,
    })
}
