//! Rewritings that gain nothing by themselves. A nest is searched with and without each, and the faster result stays.

use super::{choice::LEAST_GAIN, lanes, nests, progress::Progress};
use crate::{prepare::Prepared, sketch::Rewriting, worth::estimate};
use optitrust_ast::{Kind, Name, Term};
use optitrust_legality::nests::depth;
use optitrust_steps::{
    SearchReport, basic::loops::loop_unswitch::steady_branches, combined::loop_unswitch_all::nests_in,
};
use std::{collections::BTreeSet, sync::Arc};

/// Improves some statements of `source`, which is the whole function.
pub fn improve(progress: &mut Progress, mut source: Arc<Prepared>, statements: &[Term]) {
    let mut left = vec![];
    for nest in statements {
        let mut rewritings = [unswitching(nest), planes(nest)].into_iter().flatten();
        let winner = rewritings.find_map(|rewriting| faster_with(progress, &source, nest, rewriting));
        match winner.and_then(|own| Some((Prepared::of_loops(&own.session, source.scope.function).ok()?, own))) {
            Some(found) => (source, *progress) = found,
            None => left.push(nest.clone()),
        }
    }
    nests::improve(progress, &source, &left);
}

/// A compiler moves a test out of a short loop by itself, but finds no tiles or lanes behind it.
fn unswitching(nest: &Term) -> Option<Rewriting> {
    (nest.as_loop().is_some() && !steady_branches(nest).is_empty()).then_some(Rewriting::Unswitch)
}

/// The arrays of structures that each iteration of the loop goes through again.
fn planes(nest: &Term) -> Option<Rewriting> {
    let index = &nest.as_loop().filter(|_| depth(nest) > 1)?.index;
    let is_cell = |part: &&Term| {
        matches!(part.kind(), Kind::Index(..) | Kind::Binary(..)) && {
            let ty = part.ty();
            ty.element().filter(|_| ty.is_pointer()).unwrap_or(ty).as_record().is_some()
        }
    };
    let (free, mut arrays, mut passed_once) = (nest.free_vars(), BTreeSet::<Name>::new(), BTreeSet::<Name>::new());
    for cell in nest.descendants().filter(is_cell) {
        let names = if cell.mentions(index) { &mut passed_once } else { &mut arrays };
        names.extend(cell.root_var().filter(|var| free.contains(var)).map(|var| var.name().into()));
    }
    Some(Vec::from_iter(&arrays - &passed_once)).filter(|arrays| !arrays.is_empty()).map(Rewriting::Planes)
}

fn faster_with<'a>(
    progress: &Progress<'a>,
    source: &Prepared,
    nest: &Term,
    rewriting: Rewriting,
) -> Option<Progress<'a>> {
    let (function, mut rival, mut plain) = (source.scope.function, progress.clone(), progress.clone());
    let (block, position) = progress.session.program().block_around(nest.id()).ok()?;
    let has_versions = matches!(rewriting, Rewriting::Unswitch);
    rival.follow(nest.id(), &[rewriting.into()], &SearchReport::default()).then_some(())?;
    // The loops that fill and empty the planes stay as they are.
    let rewritten = match has_versions {
        true => rival.session.program().term(block.id()).ok()?.child(position).clone(),
        false => rival.session.program().term(nest.id()).ok()?,
    };
    let (guides, prepared) = (rival.guides.len(), Prepared::of_loops(&rival.session, function).ok()?);
    nests::improve(&mut rival, &prepared, std::slice::from_ref(&rewritten));
    if !has_versions {
        lanes::add_for_planes(&mut rival, nest.id());
        let sweeps =
            rival.session.program().term(nest.id()).map(|own| own.child(3).statements().to_vec()).unwrap_or_default();
        sweeps
            .iter()
            .filter(|own| own.as_loop().is_some())
            .for_each(|sweep| lanes::add_threads(&mut rival, sweep.id()));
    }
    (rival.guides.len() > guides || !has_versions).then_some(())?;
    nests::improve(&mut plain, source, std::slice::from_ref(nest));

    let whole = |own: &Progress| estimate(&own.session, function, own.settings).map(|it| it.cycles);
    let others = whole(progress)? - lanes::work(progress, nest);
    let cycles = (whole(&rival)? - others) / nests_in(&rewritten).len() as f64;
    (cycles * LEAST_GAIN < whole(&plain)? - others).then_some(rival)
}
