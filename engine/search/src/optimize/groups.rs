//! Guides for several nests at once, which use their data again while it is in the cache: fusion, and tiles in time.

use super::{
    assignments,
    choice::{Chooser, Improvement, Proposal},
    guides::RUN,
    is_shaped,
    kernel::{Kernel, Stride},
    kernel_of,
};
use optitrust_ast::{NodeId, Term};
use optitrust_steps::Session;

/// The rows that fused nests take at a time, if one of them sums.
const ROWS: usize = 8;
/// On more cores, a parallel loop is worth more than what fusion saves.
const FEW_CORES: usize = 2;
/// The steps of time in a tile, and its rows for each core.
const STEPS: usize = 8;
const ROWS_PER_CORE: usize = 16;
/// The proofs grow with the square of the number of loops that share a tile.
const MOST_SWEEPS: usize = 4;

/// The statements of the nest's innermost loops, if each runs once over its arrays and along their rows.
fn sweeps(session: &Session, nest: &Term) -> Option<Vec<Kernel>> {
    let all = assignments(nest);
    let depth = all.first().map(|first| first.1).filter(|_| nest.as_loop().is_some())?;
    if nest.descendants().any(is_shaped) {
        return None;
    }
    let (mut kernels, mut last_loop) = (vec![], None);
    for &(statement, _) in all.iter().filter(|own| own.1 == depth) {
        let kernel = kernel_of(session, statement, nest.id())?;
        let along_rows = kernel.is_contiguous(depth - 1) && kernel.result.strides[depth - 1] != Stride::Far;
        let is_sweep = match kernel.reduced().len() {
            0 => !kernel.is_sequential[depth - 1],
            reduced => reduced == 1 && depth == 2 && kernel.updates && kernel.siblings.is_empty(),
        };
        (along_rows && is_sweep && kernel.is_plain && kernel.axes.iter().all(|axis| !axis.is_slanted)).then_some(())?;
        let innermost = session.program().loops_around(statement).ok()?.last().map(Term::id);
        kernels.extend((last_loop != innermost || !kernel.reduced().is_empty()).then_some(kernel));
        last_loop = innermost;
    }
    Some(kernels)
}

/// The statement's loops from the one at `first`, which has `words` before it.
fn loops_from(kernel: &Kernel, first: usize, words: &str) -> String {
    let core = format!("... contains {{ {} }} ...", kernel.pattern);
    kernel.axes.iter().enumerate().skip(first).rev().fold(core, |inside, (depth, axis)| {
        let words = match depth {
            _ if depth + 1 == kernel.axes.len() => "simd",
            _ if depth == first => words,
            _ => "",
        };
        format!("... {words} for {} {{ {inside} }} ...", axis.name)
    })
}

/// The runs of sweeps, in the nests' order, in which each has the first's outer index and shares a matrix with another.
pub fn neighbours(session: &Session, nests: &[&Term]) -> Vec<Vec<Kernel>> {
    let mut runs: Vec<Vec<Kernel>> = vec![vec![]];
    for nest in nests.iter().filter(|nest| nest.as_loop().is_some()) {
        let Some(kernels) = sweeps(session, nest).filter(|kernels| kernels[0].axes.len() > 1) else {
            runs.push(vec![]);
            continue;
        };
        for kernel in kernels {
            let shares = |earlier: &Kernel| {
                earlier.axes[0].name == kernel.axes[0].name
                    && earlier.matrices().any(|name| kernel.matrices().any(|own| own == name))
            };
            match runs.last_mut() {
                Some(run) if run.len() < MOST_SWEEPS && run.iter().any(shares) => run.push(kernel),
                _ => runs.push(vec![kernel]),
            }
        }
    }
    runs.retain(|run| run.len() > 1);
    runs
}

/// Runs the sweeps together, a row or a few rows at a time.
pub fn fuse(session: &Session, function: NodeId, run: &[Kernel], chooser: &Chooser) -> Option<Improvement> {
    let has_sums = run.iter().any(|kernel| !kernel.reduced().is_empty());
    let row = &run[0].axes[0].name;
    let part = |kernel: &Kernel| {
        let (column, pattern) = (&kernel.axes[1].name, &kernel.pattern);
        let stage = kernel.result.stage.as_ref().map_or(String::new(), |stage| format!("stage {stage}\n"));
        match kernel.reduced()[..] {
            [] => loops_from(kernel, usize::from(!has_sums), ""),
            [0] => format!("... simd for {column} {{ unroll for {row} {{ {pattern} }} }} ..."),
            _ => format!(
                "... for {column} by {RUN} {{ {stage} for {column} {{ unroll for {row} {{ {pattern} }} }} }} ..."
            ),
        }
    };
    let by = if has_sums { format!("by {}", (ROWS * chooser.variation.halves / 2).max(2)) } else { String::new() };
    let around = |words: &str, inside: &str| format!("{words} for {row} {by} {{ {inside} }}\n");
    let apart: String = run.iter().map(|kernel| around("", &part(kernel))).collect();
    let together: String = run.iter().map(part).collect::<Vec<_>>().join("\n");
    let cores = chooser.settings.cpu.cores;
    let is_large = run.iter().all(Kernel::is_large);
    let is_shared = cores > 1 && is_large && run.iter().all(|kernel| !kernel.is_sequential[0]);
    let mut proposals = vec![Proposal {
        in_strips: vec![],
        parallel: is_shared.then(|| around("parallel", &together)),
        serial: Some(around("", &together)),
    }];
    proposals.extend((!has_sums).then(|| Proposal {
        in_strips: vec![],
        parallel: None,
        serial: Some(around("skew", &together)),
    }));
    let found = chooser.choose(session, function, &apart, &proposals)?;
    let is_parallel = found.guide.items.iter().any(|item| item.as_for().is_some_and(|header| header.words.parallel));
    (is_parallel || cores <= FEW_CORES || !is_large).then_some(found)
}

/// For a loop that repeats some stencils: several of its steps on a band of rows, which each step moves back.
pub fn tile_in_time(session: &Session, time: &Term, chooser: &Chooser) -> Option<Improvement> {
    let header = time.as_loop().filter(|_| !is_shaped(time))?;
    let nests = header.body.statements();
    (1..=MOST_SWEEPS).contains(&nests.len()).then_some(())?;
    let kernels: Vec<Kernel> =
        nests.iter().map(|nest| sweeps(session, nest)).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    let (first, step) = (&kernels[0], header.index.source_name());
    let row = &first.axes[0].name;
    let is_alike = |kernel: &Kernel| {
        kernel.axes.len() == first.axes.len() && kernel.axes[0].name == *row && kernel.reduced().is_empty()
    };
    let is_subscript =
        |part: &Term| matches!(part.kind(), optitrust_ast::Kind::Index(..)) && part.mentions(&header.index);
    if kernels.len() < 2 || !kernels.iter().all(is_alike) || time.descendants().any(is_subscript) {
        return None;
    }
    let cpu = chooser.settings.cpu;
    let band = match first.axes.len() {
        1 => cpu.caches[0] as usize / (4 * first.cell_bytes),
        2 => ROWS_PER_CORE * cpu.cores,
        _ => 2 * cpu.cores,
    };
    let (steps, band) = (STEPS * chooser.variation.halves / 2, band.max(2));
    let inside = |words: &str| kernels.iter().map(|kernel| loops_from(kernel, 0, words)).collect::<Vec<_>>().join("\n");
    let tiled = |words| {
        format!("for {step} by {steps} {{ skew for {row} by {band} {{ for {step} {{ {} }} }} }}", inside(words))
    };
    let is_shared = cpu.cores > 1 && first.axes.len() > 1 && first.is_large();
    let proposal =
        Proposal { in_strips: vec![], parallel: is_shared.then(|| tiled("parallel")), serial: Some(tiled("")) };
    chooser.choose(session, time.id(), &format!("for {step} {{ {} }}", inside("")), &[proposal])
}
