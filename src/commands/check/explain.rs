//! `--explain`: each loop's usage and dependences, and whether it can be parallel.

use crate::{advice, render, report::Report};
use optitrust_analysis::{Access, Proof, Region, usage};
use optitrust_ast::{Diagnostic, Kind, Parallel, Result, Span, Term};
use optitrust_legality::concurrency;
use optitrust_steps::{
    Session,
    basic::{omp::omp_for, prepare_loop},
};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Prints the loops of a function, and gives them as JSON.
pub fn explain(session: &Session, function: &Term, report: &mut Report) -> Result<Vec<Value>> {
    let is_loop = |term: &&Term| matches!(term.kind(), Kind::For(_) | Kind::Repeat(_));
    let (mut explained, mut details) = (vec![], String::new());
    for term in function.descendants().filter(is_loop) {
        let around = session.program().ancestors(term.id())?;
        let depth = 1 + around.iter().filter(is_loop).count();
        explained.push(explain_loop(session, term, depth, &mut details));
    }
    report.print(format!("  {}\n{details}", summary(&explained)));
    Ok(explained)
}

fn summary(loops: &[Value]) -> String {
    let name = |own: &Value| match own["index"].as_str() {
        Some(index) => format!("`{index}` (line {})", own["line"]),
        None => format!("the loop at line {}", own["line"]),
    };
    let part = |(is_parallel, title): (bool, &str)| {
        let names = Vec::from_iter(loops.iter().filter(|own| own["parallel"] == is_parallel).map(name));
        (!names.is_empty()).then(|| format!("{title}: {}", names.join(", ")))
    };
    let parts = Vec::from_iter([(true, "independent"), (false, "in order")].into_iter().filter_map(part)).join("; ");
    match loops.len() {
        0 => "no loops".into(),
        1 => format!("summary: 1 loop; {parts}"),
        count => format!("summary: {count} loops; {parts}"),
    }
}

/// As the analysis has it, or as the source does where that holds a value which it does not follow.
fn location(access: &Access) -> String {
    if !access.location.to_string().contains('?') {
        return access.location.to_string();
    }
    match access.term.is_place() || matches!(access.term.kind(), Kind::Get(_)) {
        true => optitrust_c::show(&access.term),
        false => format!("some cells of {}", access.name().replace('`', "")),
    }
}

fn line(term: &Term) -> Option<usize> {
    term.nearest_span().map(Span::line)
}

fn explain_loop(session: &Session, term: &Term, depth: usize, details: &mut String) -> Value {
    let index = term.as_loop().map(|header| header.index.name());
    let title = index.map_or("loop".into(), |index| format!("loop over `{index}`"));
    let mut lines = vec![];
    // Steps first move temporaries into the loop, so those are no dependences.
    let mut prepared = session.clone();
    let _ = prepared.attempt(|session| prepare_loop(session, term.id()));
    let analysed =
        prepared.program().term(term.id()).and_then(|term| Ok((prepared.program().region(term.id())?, term)));
    let (used, dependences) =
        analysed.map(|(region, term)| usage_and_dependences(&region, &term, &mut lines)).unwrap_or_default();
    let retry = |options| {
        let mut session = session.clone();
        session.set_options(options);
        parallel(&session, term).map(drop)
    };
    let verdict =
        parallel(session, term).map_err(|refusal| advice::tried(refusal, session.program().options(), &retry));
    match &verdict {
        Ok(conditions) => {
            lines.push("can be parallel".into());
            lines.extend(conditions.iter().map(|condition| format!("  {condition}")));
        }
        Err(refusal) => {
            lines.push(format!("cannot be parallel: {}", refusal.message));
            lines.extend(refusal.labels.iter().map(|label| format!("  line {}: {}", label.span.line(), label.text)));
            lines.extend(refusal.help.iter().map(|advice| format!("  help: {advice}")));
        }
    }
    let indent = "  ".repeat(depth);
    *details += &format!("{indent}{title}, line {}\n", line(term).unwrap_or_default());
    details.extend(lines.iter().map(|text| format!("{indent}  {text}\n")));
    json!({
        "index": index, "line": line(term), "depth": depth, "usage": used, "dependences": dependences,
        "parallel": verdict.is_ok(), "conditions": verdict.as_ref().ok(), "why_not": verdict.as_ref().err().map(render::json),
    })
}

fn usage_and_dependences(region: &Region, term: &Term, lines: &mut Vec<String>) -> (Vec<String>, Vec<Value>) {
    let is_own = |access: &&Access| {
        access.location.base.var().is_some_and(|var| term.descendants().any(|part| part.declared().contains(var)))
            && access.location.path.is_empty()
    };
    let describe = |access: &Access| {
        usage(std::slice::from_ref(access)).concat().replace(&access.location.to_string(), &location(access))
    };
    let (accesses, mut seen) = (region.accesses_in(term).iter().filter(|access| !is_own(access)), BTreeSet::new());
    let used = Vec::from_iter(accesses.map(describe).filter(|line| seen.insert(line.clone())));
    lines.extend(used.iter().cloned());
    let carried = region.carried_by(term);
    if carried.is_empty() {
        lines.push("carries no dependence".into());
    }
    let describe = |dependence: &optitrust_analysis::Carried| {
        let distances = Vec::from_iter(dependence.distances.iter().map(ToString::to_string));
        let [from, to] = [dependence.first, dependence.second]
            .map(|access| (location(access), line(&access.term).or(line(&access.statement)).unwrap_or_default()));
        let (name, kind) = (dependence.first.name(), dependence.kind());
        lines.push(format!(
            "dependence on {name}, {kind}: {} (line {}) then {} (line {}), distance ({})",
            from.0,
            from.1,
            to.0,
            to.1,
            distances.join(", ")
        ));
        json!({
            "on": name.replace('`', ""), "kind": kind, "distance": distances,
            "first": { "location": from.0, "line": from.1 }, "second": { "location": to.0, "line": to.1 },
        })
    };
    (used, carried.iter().map(describe).collect())
}

/// What `Omp.parallel_for` would rely on, or its refusal.
fn parallel(session: &Session, term: &Term) -> std::result::Result<Vec<String>, Diagnostic> {
    let mut trial = session.clone();
    omp_for::parallel_for(&mut trial, term.id(), Parallel::default())?;
    let mut proof = Proof::detached();
    concurrency::check_independent(trial.program(), term.id(), &mut proof)?;
    Ok(proof.explanations())
}
