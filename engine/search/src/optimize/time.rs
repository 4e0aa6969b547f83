//! For a loop that repeats sweeps over a grid: tiles in time, and where those cannot be, wavefronts.

use super::progress::{Progress, is_shaped};
use crate::{
    cost::{FORK_CYCLES, Workload},
    model::unaligned,
    prepare::Prepared,
    rank::allowed,
    sketch::{For, Form, Item, Words},
};
use optitrust_ast::Term;
use optitrust_rules::loops::Oracle;
use optitrust_steps::{SearchReport, reordering::loop_tile_trapezoids::slope};
use std::collections::BTreeMap;

/// The most steps of time in a tile.
const STEPS: f64 = 16.0;
/// The share of a cache that a band of rows may fill.
const SHARE: f64 = 0.5;
/// A task for a thread must be worth so many starts of a team.
const FORKS_IN_A_TASK: f64 = 4.0;
/// The rows of a wavefront's task.
const LEAST_BAND: f64 = 16.0;

pub fn tile(progress: &mut Progress, time: &Term) -> Option<()> {
    let is_plain = |part: &Term| !is_shaped(part) && part.directives().is_empty();
    time.as_loop().filter(|_| time.descendants().all(is_plain))?;
    let prepared = Prepared::of_loops(&progress.session, time.id()).ok()?;
    let (model, oracle, cpu) = (&prepared.model, &prepared.dependences, progress.settings.cpu);
    let (space, profile) = (unaligned(model), prepared.profile(&progress.settings.sizes));
    let workload = Workload::new(profile, &space, cpu);
    let deepest = model.top.iter().copied().rev().max_by_key(|&own| model.statements[own].loops.len())?;
    let loops = &model.statements[deepest].loops;
    let &[step, row, ..] = &loops[..] else { return None };
    let (steps, rows) = (profile.trips[step].count, profile.trips[row].count);

    // The arrays that each step sweeps again, with the bytes of one row.
    let swept = workload.streams.all.iter().filter(|own| own.own_axes.is_empty() && own.moves.len() + 1 == loops.len());
    let row_bytes = BTreeMap::from_iter(
        swept.clone().filter_map(|own| Some((own.array, own.moves.last()?.1 * own.first.cell_bytes))),
    );
    let row_bytes: f64 = row_bytes.values().sum();
    let is_upright =
        |&own: &usize| (0..model.statements[own].loops.len()).all(|depth| oracle.slants(own, depth).is_empty());
    let is_stencil = swept.clone().all(|own| own.stride(step) == 0.0) && swept.clone().any(|own| own.writes);
    if steps < 2.0
        || !is_stencil
        || loops.len() == 2
            && model.top.iter().all(|&own| model.statements[own].loops == *loops)
            && space.is_parallel(&space.whole(&model.top), row, oracle)
        || !model.top.iter().all(is_upright)
        || space.is_parallel(&space.whole(&model.top), step, oracle)
    {
        return None;
    }
    let one_core = progress.on_one_core();
    let row_cycles = allowed(&[Form::Open.into()], &prepared, &one_core)?.cycles / steps / rows;
    let over = |source: usize, body: Item| For::over(Some(model.index_name(source).into()), vec![body]);
    let power_below = |value: f64| value.max(1.0).log2().floor().exp2();

    if let Ok(slope) = slope(progress.session.program(), time.id()) {
        let slope = slope.max(1) as f64;
        // The triangles between the blocks are a second pass, so a block is several times as high as they are.
        let most_rows = power_below(rows / (4.0 * cpu.cores.min(16) as f64));
        let fitting = |cache: u64| power_below(SHARE * cache as f64 / row_bytes / slope);
        let depth = cpu.caches.into_iter().map(fitting).find(|steps| *steps >= 4.0).unwrap_or(2.0);
        let depth = depth.min(STEPS).min(steps).min(power_below(most_rows / (4.0 * slope))).max(2.0);
        let least_rows = (FORKS_IN_A_TASK * FORK_CYCLES / (depth * row_cycles)).max(8.0 * slope * depth);
        let block = (2.0 * power_below(least_rows)).min(most_rows).max(2.0 * power_below(2.0 * slope * (depth + 1.0)));
        let band = power_below(0.25 * cpu.caches[0] as f64 / row_bytes).max(2.0).min(block / 2.0);
        let is_shared =
            cpu.cores > 1 && rows >= 2.0 * block && depth * rows * row_cycles > 4.0 * FORKS_IN_A_TASK * FORK_CYCLES;
        if !is_shared && rows * row_bytes < 2.0 * cpu.caches[1] as f64 {
            return None;
        }
        let blocks = over(row, over(row, Form::Open.into()).by(band as u64).into()).by(block as u64);
        let blocks = blocks.with(Words { parallel: is_shared, ..Words::NONE });
        let guide = [over(step, blocks.into()).by(depth as u64).with(Words { trapezoid: true, ..Words::NONE }).into()];
        return progress.follow(time.id(), &guide, &SearchReport::default()).then_some(());
    }

    let band = LEAST_BAND * power_below(2.0 * FORKS_IN_A_TASK * FORK_CYCLES / row_cycles / LEAST_BAND);
    let in_one_step = space.part(&space.whole(&model.top).with_span(step, 1), &[deepest]);
    if cpu.cores < 2 || loops.len() < 3 || rows < 16.0 * band || space.is_parallel(&in_one_step, row, oracle) {
        return None;
    }
    let wave = over(row, over(step, Form::Open.into()).with(Words::PARALLEL).into()).by(band as u64).with(Words::SKEW);
    let guide = [over(step, wave.into()).by((STEPS as u64).max(2 * cpu.cores as u64)).into()];
    progress.follow(time.id(), &guide, &SearchReport::default()).then_some(())
}
