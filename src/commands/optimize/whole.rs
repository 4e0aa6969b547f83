//! Several functions of one file.

use crate::{account::is_rewritten, commands::replay::Silent};
use optitrust_ast::{Result, SourceFile};
use optitrust_search::{Alternative, Settings, sketch::Sketch};
use optitrust_steps::Session;
use rayon::prelude::*;

/// A function's search, and the session that it started from.
pub struct Searched {
    pub start: Session,
    pub alternatives: Vec<Alternative>,
}

/// One that the tool has rewritten before stays as it is.
pub fn search(session: &Session, settings: &Settings) -> Result<Searched> {
    let function = optitrust_search::function_to_rewrite(session.program(), settings.function, None)?;
    let alternatives = match is_rewritten(session.program(), &session.program().term(function)?) {
        true => vec![Alternative::unchanged(session, function)?],
        false => optitrust_search::optimize(session, settings)?,
    };
    Ok(Searched { start: session.clone(), alternatives })
}

/// Searches each function as the input has it, callees first. One that gains by itself is not copied into its callers,
/// unless it is a stage of their pipeline.
pub fn search_all(whole: &Session, names: &[String], settings: &Settings) -> Result<Vec<Searched>> {
    let (program, mut session, mut all) = (whole.program(), whole.clone(), vec![]);
    let calls = |caller: &str, callee: &str| {
        let [caller, callee] = [caller, callee].map(|name| program.function_named(name));
        caller.zip(callee.and_then(|own| own.as_function())).is_some_and(|(code, own)| program.may_call(code, &own.var))
    };
    let mut pending = Vec::from_iter(names);
    while !pending.is_empty() {
        let is_ready = |own: &&String| pending.iter().all(|other| !calls(own, other) || calls(other, own));
        let (ready, waiting): (Vec<_>, Vec<_>) = pending.iter().copied().partition(is_ready);
        let search = |name: &&String| {
            let is_pipeline = session.kept_calls != whole.kept_calls && optitrust_search::is_pipeline(whole, name);
            search(if is_pipeline { whole } else { &session }, &Settings { function: Some(name), ..settings.clone() })
        };
        let searched = ready.par_iter().map(search).collect::<Result<Vec<_>>>()?;
        let changed = searched.iter().map(|own| &own.alternatives[0]).filter(|best| !best.is_unchanged);
        session.kept_calls.extend(changed.map(|best| best.function.clone()));
        all.extend(searched);
        pending = waiting;
    }
    Ok(all)
}

/// One alternative with the changes of all. A change that does not go with the others is taken back.
pub fn combine(session: &Session, searched: &mut [Searched]) -> Result<Alternative> {
    let changed = Vec::from_iter(searched.iter().map(|own| &own.alternatives[0]).filter(|best| !best.is_unchanged));
    if changed.len() < 2 {
        return Ok(changed.first().copied().unwrap_or(&searched[0].alternatives[0]).clone());
    }
    // A caller's steps were found with its callees as they are, so they come first.
    let replayed = |all: &[&Alternative]| -> Result<Alternative> {
        let mut session = session.clone();
        let script = String::from_iter(all.iter().rev().map(|own| optitrust_script::script_of(&own.session)));
        optitrust_script::run(&SourceFile::new("optimize", script), &mut session, &Default::default(), &Silent)
            .result?;
        let code = Some(optitrust_lower::finish(session.program())?);
        let guides = all.iter().rev().flat_map(|own| own.shape.guides.clone()).collect();
        Ok(Alternative { session, code, shape: Sketch { guides, ..Sketch::default() }, ..all[0].clone() })
    };
    if let Ok(all) = replayed(&changed) {
        return Ok(all);
    }
    let (mut kept, mut best) = (vec![changed[0]], changed[0].clone());
    for own in &changed[1..] {
        if let Ok(more) = replayed(&[&kept[..], &[own]].concat()) {
            (kept, best) = ([&kept[..], &[own]].concat(), more);
        }
    }
    let kept = Vec::from_iter(kept.iter().map(|own| own.function.clone()));
    for own in searched.iter_mut().map(|own| &mut own.alternatives[0]) {
        own.is_unchanged = !kept.contains(&own.function);
    }
    Ok(best)
}
