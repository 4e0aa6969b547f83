//! A size is no larger than the arrays that it runs along are declared.

use crate::{Settings, Sizes, prepare::Prepared};
use optitrust_ast::{BinOp, Kind, NodeId, Term};
use optitrust_steps::Session;

/// The settings, with the length of an array for each size that is not given and whose guess would run past that.
pub fn within_arrays<'a>(session: &Session, function: NodeId, settings: &Settings<'a>) -> Settings<'a> {
    let (mut settings, mut longest) = (settings.clone(), Sizes::new());
    let Ok(term) = session.program().term(function) else { return settings };
    for header in term.descendants().filter_map(Term::as_loop) {
        let stop = match header.stop.kind() {
            Kind::Binary(BinOp::Add | BinOp::Sub, size, border) if border.constant_value().is_some() => size,
            _ => &header.stop,
        };
        let Some(size) = stop.as_read().filter(|size| !settings.sizes.contains_key(size.name())) else { continue };
        for part in header.body.descendants() {
            if let Kind::Index(array, at) = part.kind()
                && at.as_read() == Some(&header.index)
                && let Some(length @ 2..) = array.ty().dimensions().first().and_then(|own| (*own)?.constant_value())
            {
                let known = longest.entry(size.name().to_owned()).or_insert(f64::MAX);
                *known = known.min(length as f64);
            }
        }
    }
    if let Some(source) = (!longest.is_empty()).then(|| Prepared::of_loops(session, function).ok()).flatten() {
        let guesses = source.plausible_sizes(&settings.sizes);
        longest.retain(|name, most| guesses.get(name).is_some_and(|guess| guess > most));
        settings.sizes.extend(longest);
    }
    settings
}
