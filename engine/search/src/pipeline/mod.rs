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
    Settings,
    choices::{branches, has_either},
    prepare::Prepared,
    sketch::{By, Form, Item, all_items},
    worth::estimate,
};
use optitrust_ast::{Diagnostic, NodeId, Result};
use optitrust_steps::Session;
use rayon::prelude::*;

const MOST_VARIANTS: usize = 32;
/// For `by ?`, the likeliest first: a strip long enough to make up for its borders, and short enough to share out.
const STRIPS: [u64; 4] = [32, 64, 16, 128];

pub struct Schedule {
    pub session: Session,
    /// The guide with its choices made.
    pub items: Vec<Item>,
    /// Of the whole function on one core, if there are rivals.
    pub cycles: f64,
}

pub fn is_directed(items: &[Item]) -> bool {
    all_items(items).any(|item| matches!(item.form, Form::Stages(..)))
}

/// The variants of the guide that the steps accept in `block`, from the cheapest; or the first refusal and its steps.
pub fn schedules(
    session: &Session,
    block: NodeId,
    items: &[Item],
    settings: &Settings,
) -> std::result::Result<Vec<Schedule>, Box<(Diagnostic, Session)>> {
    let mut variants = vec![items.to_vec()];
    while variants.iter().any(|items| has_either(items)) {
        variants = variants.iter().flat_map(|items| branches(items)).take(MOST_VARIANTS).collect();
    }
    let mut sized: Vec<Vec<Item>> = vec![];
    for items in (0..settings.wanted.clamp(1, STRIPS.len()))
        .flat_map(|choice| variants.iter().map(move |items| with_sizes(items, choice)))
    {
        let text = |items: &[Item]| all_items(items).map(|item| item.form.to_string()).collect::<Vec<_>>();
        if sized.iter().all(|known| text(known) != text(&items)) {
            sized.push(items);
        }
    }
    let mut start = session.clone();
    stages::inline_calls(&mut start, block, true).map_err(|error| (error, start.clone()))?;
    let function = start.program().function_around(block).map_err(|error| (error, start.clone()))?.id();
    let sizes = (sized.len() > 1).then(|| Prepared::of_loops(&start, function).ok()).flatten();
    let plausible = sizes.map(|source| Settings { sizes: source.plausible_sizes(&settings.sizes), ..settings.clone() });
    let cycles = |session: &Session| plausible.as_ref().and_then(|settings| estimate(session, function, settings));
    // A variant that cannot be estimated comes after its rivals.
    let unknown = if plausible.is_some() { f64::MAX } else { 0.0 };
    let outcomes: Vec<_> = sized
        .into_par_iter()
        .map(|items| {
            let mut session = start.clone();
            match place::realise(&mut session, block, &items) {
                Ok(()) => Ok(Schedule { cycles: cycles(&session).map_or(unknown, |own| own.cycles), session, items }),
                Err(error) => Err(Box::new((error, session))),
            }
        })
        .collect();
    if outcomes.iter().all(std::result::Result::is_err) {
        return outcomes.into_iter().collect();
    }
    let mut schedules: Vec<Schedule> = outcomes.into_iter().flatten().collect();
    schedules.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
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

/// Puts the item's line in front of a refusal.
fn asked_by<T>(item: &Item, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| match &item.span {
        Some(span) if error.labels.iter().all(|label| !std::sync::Arc::ptr_eq(&label.span.file, &span.file)) => {
            error.context(format!("`{}`", item.form)).requested_at(&span.first_line(), "asked for here")
        }
        _ => error,
    })
}
