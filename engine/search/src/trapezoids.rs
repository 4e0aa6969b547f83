//! `trapezoid for`: a guide that tiles a stencil's loop in time. No rule reaches that, so it is carried out as written.

use crate::{
    explain::unreachable,
    model::answers_to,
    prepare::Scope,
    sketch::{By, For, Item, all_items},
};
use optitrust_ast::{Diagnostic, NodeId, Result, Term};
use optitrust_steps::{Call, Session};

pub fn are_asked(items: &[Item]) -> bool {
    all_items(items).any(|item| item.as_for().is_some_and(|header| header.words.trapezoid))
}

pub fn realise(session: &mut Session, scope: &Scope, items: &[Item]) -> Result<()> {
    let loops = Vec::from_iter(all_items(items).filter_map(|item| Some((item, item.as_for()?))));
    let size = |header: &For| if let By::Size(size @ 2..) = header.by { Some(size) } else { None };
    let sizes = Vec::from_iter(loops.iter().map_while(|own| size(own.1)));
    let (&[(asker, time), (_, blocks), ..], &[steps, rows, ref band @ ..]) = (&loops[..], &sizes[..]) else {
        return Err(malformed(&items[0]));
    };
    if !time.words.trapezoid || band.len() > 1 || loops.len() > sizes.len() {
        return Err(malformed(asker));
    }
    let statements = scope.statements(session.program())?;
    let is_meant =
        |term: &&Term| term.as_loop().is_some_and(|own| time.index.as_ref().is_none_or(|index| answers_to(own, index)));
    let mut run = || {
        let term = statements.iter().flat_map(Term::descendants).find(is_meant);
        let term = term.ok_or_else(|| Diagnostic::refused(format!("{} has no such loop", scope.place)))?;
        let (block, position) = session.program().block_around(term.id())?;
        let call = Call::new("Loop.tile_trapezoids").arg(steps).arg(rows).arg(term.id());
        session.call(call.named("band", band.first().copied()))?;
        let tiles = session.program().term(block.id())?.statements()[position].clone();
        let phases = Vec::<NodeId>::from_iter(tiles.child(3).statements().iter().map(Term::id));
        let mut shared = phases.into_iter().filter(|_| blocks.words.parallel);
        shared.try_for_each(|phase| session.call(Call::new("Omp.parallel_for").arg(phase)))
    };
    run().map_err(|error| unreachable(error, asker))
}

fn malformed(item: &Item) -> Diagnostic {
    let error =
        Diagnostic::unusable("a guide with `trapezoid` gives the sizes of the steps, the blocks and perhaps a band");
    crate::explain::blame(error, item, "here")
        .help("write `trapezoid for t by 8 { parallel for i by 128 { for i by 4 { ... } } }`")
}
