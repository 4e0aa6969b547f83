//! Why a function stays as it is, and what would change that. Each remedy is tried by a search of its own.

use super::{has_loops, is_rewritten};
use crate::advice::Licence;
use optitrust_ast::{Diagnostic, Kind, Span, Term};
use optitrust_project::jobs::{Obstacle, Place, Unlock};
use optitrust_search::{Cpu, Settings, expected_gain, optimize};
use optitrust_steps::{Call, Session, combined::loop_normalize};

/// A remedy that is estimated to gain less is not worth a line.
const LEAST_GAIN: f64 = 1.15;

/// Which remedies are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// The option that the blocking refusal advises.
    Advised,
    All,
}

/// Speaks of the nest at `line`, or else of the deepest.
pub fn obstacle(session: &Session, settings: &Settings, line: Option<usize>, effort: Effort) -> Obstacle {
    let (program, name) = (session.program(), settings.function.unwrap_or_default());
    let plain = |reason: &str| Obstacle { reason: reason.into(), ..Obstacle::default() };
    let Some(function) = program.function_named(name) else {
        return program.unit().why_opaque(name).map_or_else(|| plain("it is beyond the tool"), |why| blocked("", why));
    };
    if is_rewritten(program, function) {
        return plain("it is rewritten already");
    }
    let nests = || function.child(0).statements().iter().filter(|nest| has_loops(nest));
    let named = nests().find(|nest| nest.span().map(Span::line) == line);
    let Some(nest) = named.or_else(|| nests().rev().max_by_key(|nest| depth(nest))) else {
        return plain("it has no loops of its own");
    };
    let refusal = why_no_vectors(session, nest);
    let mut obstacle = match &refusal {
        Some(refusal) => blocked("its inner loop cannot run in vectors: ", refusal),
        None => Obstacle {
            place: innermost(nest).nearest_span().map(place),
            ..plain("nothing blocks its inner loop, and no other shape is estimated to beat the compiler's")
        },
    };
    let is_tried = |licence: &Licence| match effort {
        Effort::Advised => refusal.as_ref().and_then(Licence::advised_by) == Some(*licence),
        Effort::All => true,
    };
    let usual =
        (effort == Effort::All).then(|| best_shape(session, settings)).flatten().map(|found| found.shape.to_string());
    let unlock = |by: &str, wider: &Session, settings: &Settings| {
        let found = best_shape(wider, settings).filter(|found| Some(found.shape.to_string()) != usual)?;
        let gain = expected_gain(session, &found.session, name, settings);
        gain.is_none_or(|gain| gain >= LEAST_GAIN).then(|| Unlock { by: by.into(), gain, is_measured: false })
    };
    let with = |licences: &[Licence]| {
        let mut wider = session.clone();
        licences.iter().for_each(|licence| wider.set_options(licence.added_to(wider.program().options())));
        wider
    };
    let open =
        Vec::from_iter(Licence::ALL.into_iter().filter(|own| own.added_to(program.options()) != *program.options()));
    let remedy = |licence: &Licence| match licence {
        Licence::Relaxed => "`--fp relaxed`",
        Licence::NoAlias => "`restrict` or `--assume-no-alias`, if the arrays never overlap",
    };
    obstacle.unlocks.extend(
        open.iter().filter(|own| is_tried(own)).filter_map(|own| unlock(remedy(own), &with(&[*own]), settings)),
    );
    if obstacle.unlocks.is_empty() && open.len() > 1 && open.iter().any(is_tried) {
        obstacle.unlocks.extend(unlock(
            &Vec::from_iter(open.iter().map(remedy)).join(" with "),
            &with(&open),
            settings,
        ));
    }
    let cores = Cpu::typical(0).cores;
    if effort == Effort::All && !program.unit().dialect().has_openmp && cores > 1 {
        let threaded = Settings { cpu: Cpu { cores, ..settings.cpu }, ..settings.clone() };
        obstacle.unlocks.extend(unlock(&format!("`-fopenmp`, on this machine's {cores} cores"), session, &threaded));
    }
    obstacle
}

fn best_shape(session: &Session, settings: &Settings) -> Option<optitrust_search::Alternative> {
    optimize(session, &Settings { wanted: 1, ..settings.clone() })
        .ok()?
        .into_iter()
        .next()
        .filter(|it| !it.is_unchanged)
}

fn depth(term: &Term) -> usize {
    usize::from(term.loop_body().is_some()) + term.children().into_iter().map(depth).max().unwrap_or(0)
}

fn innermost(nest: &Term) -> &Term {
    nest.children()
        .into_iter()
        .rev()
        .filter(|part| has_loops(part))
        .max_by_key(|part| depth(part))
        .map_or(nest, innermost)
}

fn why_no_vectors(session: &Session, nest: &Term) -> Option<Diagnostic> {
    let mut trial = session.clone();
    _ = trial.attempt(|trial| loop_normalize::normalize(trial, nest.id()));
    let nest = trial.program().term(nest.id()).unwrap_or_else(|_| nest.clone());
    let inner = innermost(&nest);
    match inner.kind() {
        Kind::Repeat(_) => Some(Diagnostic::refused("its count is not known when it starts").at(inner, "")),
        _ if inner.has_lanes() => None,
        _ => trial.call(Call::new("Omp.simd").arg(inner.id())).err(),
    }
}

/// Without what speaks of the step that was tried.
fn blocked(start: &str, refusal: &Diagnostic) -> Obstacle {
    let message = refusal.message.strip_prefix("`Omp.simd`: ").unwrap_or(&refusal.message);
    let reason = format!("{start}{}", message.split(", and the step would").next().unwrap_or(message));
    Obstacle { reason, place: refusal.labels.first().map(|label| place(&label.span)), unlocks: vec![] }
}

fn place(span: &Span) -> Place {
    let code = span.file.bytes.split(|&byte| byte == b'\n').nth(span.line() - 1).unwrap_or_default();
    Place { file: span.file.name.clone(), line: span.line(), code: String::from_utf8_lossy(code).trim().into() }
}
