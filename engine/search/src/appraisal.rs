//! What commands ask about a function: its kind, what a call demands of the machine, and what a change may gain.

use crate::{
    Settings,
    pipeline::{inline_calls, propose_pipeline},
    prepare::Prepared,
    worth::Code,
};
use optitrust_ast::{Kind, Term};
use optitrust_steps::{Session, combined::loop_normalize::count_loops};
use std::sync::Arc;

/// The function with its calls inlined and its loops counted, as the model sees most of it.
fn plain(session: &Session, function: &str) -> Option<(Session, Arc<Prepared>)> {
    let (mut session, term) = (session.clone(), session.program().function_named(function)?);
    inline_calls(&mut session, term.child(0).id(), false).ok()?;
    for nest in session.program().term(term.id()).ok()?.child(0).statements() {
        _ = count_loops(&mut session, nest.id());
    }
    let prepared = Prepared::of_loops(&session, term.id()).ok()?;
    Some((session, prepared))
}

/// Whether the function's nests and calls are stages that pass temporary arrays on.
pub fn is_pipeline(session: &Session, function: &str) -> bool {
    session.program().function_named(function).and_then(|own| propose_pipeline(session, own.id(), false)).is_some()
}

/// How many times as fast the function is estimated to be in `after`.
pub fn expected_gain(before: &Session, after: &Session, function: &str, settings: &Settings) -> Option<f64> {
    let (before, prepared) = plain(before, function)?;
    let sizes = prepared.plausible_sizes(&settings.sizes);
    let cycles = |session| Some(Code::of(session, function, None)?.estimates(&sizes, [settings.cpu])[0].cycles);
    Some(cycles(&before)? / cycles(after)?).filter(|gain| gain.is_normal())
}

/// The arithmetic operations of a call, and the bytes of the distinct cells that it touches. `None` if the count of a
/// loop is not known.
pub fn demand(session: &Session, function: &str, settings: &Settings) -> Option<(f64, f64)> {
    let (session, prepared) = plain(session, function)?;
    let (model, profile) = (&prepared.model, prepared.profile_at(&settings.sizes));
    let is_unknown = |part: &Term| matches!(part.kind(), Kind::Repeat(_));
    let (mut operations, mut arrays) = (0.0, Vec::<(_, f64)>::new());
    for &number in &model.top {
        let statement = &model.statements[number];
        let hides_loops = session
            .program()
            .with_callees(&statement.term)
            .iter()
            .any(|code| code.descendants().any(|part| is_unknown(part) || part.as_loop().is_some()));
        (!hides_loops).then_some(())?;
        operations += profile.instances(model, number) * arithmetic_in(&statement.term);
        for reference in profile.references[number].iter().filter(|own| own.own_loops == 0) {
            let moves = statement.loops.iter().zip(&reference.strides).filter(|(_, stride)| **stride > 0.0);
            let (visits, span) = moves.fold((1.0, 1.0), |(visits, span), (&source, stride)| {
                let trips = profile.trips[source].count;
                (visits * trips, span + stride * (trips - 1.0))
            });
            let bytes = f64::min(visits, span) * reference.cell_bytes;
            match arrays.iter_mut().find(|(base, _)| *base == &reference.location.base) {
                Some((_, most)) => *most = most.max(bytes),
                None => arrays.push((&reference.location.base, bytes)),
            }
        }
    }
    let is_given = prepared.sizes().keys().all(|name| settings.sizes.contains_key(name));
    is_given.then(|| (operations, arrays.iter().map(|(_, bytes)| bytes).sum()))
}

/// Subscripts and addresses are free, and a call counts as one.
fn arithmetic_in(term: &Term) -> f64 {
    let own = match term.kind() {
        _ if term.is_place() || term.ty().is_pointer() || term.constant_value().is_some() => return 0.0,
        Kind::Let(var, _) if var.ty().as_int().is_some() && !term.descendants().any(reads_cell) => return 0.0,
        Kind::Binary(..) | Kind::Set { op: Some(_), .. } | Kind::Increment { .. } | Kind::Call(..) => 1.0,
        _ => 0.0,
    };
    own + term.children().into_iter().map(arithmetic_in).sum::<f64>()
}

fn reads_cell(term: &Term) -> bool {
    matches!(term.kind(), Kind::Index(..) | Kind::Deref(_))
}
