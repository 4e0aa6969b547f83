//! A nest whose tests, clamps or remainders matter only at its borders loses those, and its middle gets lanes.

use super::{choice::LEAST_GAIN, lanes, progress::Progress};
use crate::{sketch::Rewriting, worth::estimate};
use optitrust_ast::{NodeId, Term};
use optitrust_steps::SearchReport;

pub fn split(progress: &mut Progress, function: NodeId, nest: &Term) -> Option<()> {
    let (block, position) = progress.session.program().block_around(nest.id()).ok()?;
    let mut split = progress.clone();
    split.follow(nest.id(), &[Rewriting::Borders.into()], &SearchReport::default()).then_some(())?;
    let new = split.session.program().term(block.id()).ok()?;
    let pieces = &new.statements()[position..new.statements().len() + position + 1 - block.statements().len()];
    let middle = pieces.iter().max_by_key(|piece| lanes::work(&split, piece) as u64)?;
    let has_lanes = lanes::add(&mut split, middle);
    let cycles = |own: &Progress| estimate(&own.session, function, own.settings).map(|it| it.cycles);
    (has_lanes || cycles(&split)? * LEAST_GAIN < cycles(progress)?).then_some(())?;
    lanes::add_threads(&mut split, middle.id());
    *progress = split;
    Some(())
}
