//! Pipelines of stencils: each stage is a loop nest that fills an array from windows of earlier ones.

use super::loop_fusion_targets::{bring_together, inner_loops};
use crate::{
    Args, Call, Example, Param, ParamType, Session, Step,
    basic::{
        calls::function_inline,
        data::{matrix_inline_constant, matrix_recover_dims, matrix_shrink},
        loops::stencil_compute_at,
        prepare_loop,
        scalars::instr_accumulate,
    },
    reordering::{
        loop_fusion, loop_reorder,
        loop_shift::{Shift, shift},
        loop_tile, loop_unroll,
    },
};
use optitrust_analysis::{Pair, Proof};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::Program;

/// The most iterations of the loops over one window, all together, that are unrolled.
const LARGEST_WINDOW: i128 = 81;

const BLUR: &str = "\
#include <stdlib.h>
void kernel(int h, int w, const float *in, float *out) {
  float *rows = malloc(sizeof(float) * h * w);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) rows[y * w + x] = in[y * (w + 1) + x] + in[y * (w + 1) + x + 1];
  for (int y = 0; y < h - 2; y++)
    for (int x = 0; x < w; x++) out[y * w + x] = rows[y * w + x] + rows[(y + 2) * w + x];
  free(rows);
}
";
/// The papers' scripts state these. Here they are inferred.
const OUTPUTS: Param = Param::optional("outputs", ParamType::Any, "None");
const OVERLAPS: Param = Param::optional("overlaps", ParamType::Any, "None");

pub const FLATTEN: Step = Step {
    name: "Stencil.flatten",
    params: &[Param::TARGET],
    summary: "Inside the target, unrolls the short loops that only sum a window, puts in the entries of constant \
              tables, and makes one expression of each sum, in its order.",
    condition: "None: it leaves alone what those steps refuse.",
    example: Example {
        c: "\
static const float taps[3] = {0.25f, 0.5f, 0.25f};
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) {
    float total = 0;
    for (int k = 0; k < 3; k++) total += taps[k] * a[i + k];
    b[i] = total;
  }
}
",
        script: r#"Stencil.flatten([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, flatten),
};

pub const FUSION_TARGETS: Step = Step {
    name: "Stencil.fusion_targets",
    params: &[Param::TARGET, Param::optional("nest_of", ParamType::Int, "1"), OUTPUTS, OVERLAPS],
    summary: "Fuses the matched loops, or the loops of the matched calls, down to `nest_of` levels. An earlier stage is \
              shifted to run as far ahead as the later ones read. `outputs` and `overlaps` are inferred, so not needed.",
    condition: "Each stage reads a bounded distance ahead in the earlier ones.",
    example: Example { c: BLUR, script: r#"Stencil.fusion_targets([nbMulti, cFor("y")])"# },
    run: |session, args| {
        let (stages, depth) = (stages(session, args)?, args.get("nest_of")?);
        let mut stages = stages.into_iter().rev();
        let Some(last) = stages.next() else { return Ok(()) };
        stages.try_fold(last, |later, earlier| fuse_shifted(session, earlier, later, depth).map(|()| earlier)).map(drop)
    },
};

pub const FUSION_TARGETS_TILE: Step = Step {
    name: "Stencil.fusion_targets_tile",
    params: &[Param::required("sizes", ParamType::List(&ParamType::Int)), Param::TARGET, OUTPUTS, OVERLAPS],
    summary: "Tiles the outer loops of the last matched stage. Each tile computes the part of the earlier stages that \
              it needs, borders included, in temporaries of its own, and the stages' outermost loops are fused.",
    condition: "Those of `Stencil.compute_at` and `Stencil.fusion_targets`.",
    example: Example {
        c: BLUR,
        script: "\
Stencil.fusion_targets_tile([4], [nbMulti, cFor(\"y\")])
Matrix.storage_folding([cVarDef(\"rows\")])
Omp.parallel_for([cFor(\"by\")])",
    },
    run: |session, args| {
        let (stages, sizes): (_, Vec<i128>) = (stages(session, args)?, args.get("sizes")?);
        let Some((&last, earlier)) = stages.split_last() else { return Ok(()) };
        let tiles = tile_nest(session, last, &sizes)?;
        let mut rows = last;
        for &stage in earlier.iter().rev() {
            let mut buffers = vec![];
            for &tile in &tiles {
                bring_together(session, stage, tile, true)?;
                buffers = stencil_compute_at::compute_at(session, stage)?;
            }
            fuse_shifted(session, stage, std::mem::replace(&mut rows, stage), 1)?;
            buffers.into_iter().try_for_each(|buffer| matrix_shrink::shrink(session, buffer))?;
        }
        Ok(())
    },
};

/// The matched loops in the order of the code, with calls inlined.
fn stages(session: &mut Session, args: &Args) -> Result<Vec<NodeId>> {
    let mut stages = vec![];
    for id in args.target()?.resolve(session.program())? {
        if !matches!(session.program().term(id)?.kind(), Kind::Call(..)) {
            stages.push(id);
            continue;
        }
        let (before, _) = session.program().block_around(id)?;
        function_inline::inline(session, id, None)?;
        let after = session.program().term(before.id())?;
        let is_new = |statement: &&Term| {
            statement.as_loop().is_some() && before.statements().iter().all(|old| old.id() != statement.id())
        };
        stages.extend(after.statements().iter().filter(is_new).map(Term::id));
    }
    Ok(stages)
}

/// Tiles the outer loops of a nest, and brings the loops over the tiles, which it returns, to the outside.
fn tile_nest(session: &mut Session, id: NodeId, sizes: &[i128]) -> Result<Vec<NodeId>> {
    let nest = optitrust_legality::nests::perfect_nest(session.program(), id, sizes.len())?;
    let tiles = nest.iter().zip(sizes).map(|(term, size)| loop_tile::tile(session, term.id(), *size, None, false));
    let tiles = tiles.collect::<Result<Vec<_>>>()?;
    let order: Vec<usize> = (0..2).flat_map(|parity| (parity..2 * tiles.len()).step_by(2)).collect();
    tiles.first().map_or(Ok(id), |&outer| loop_reorder::reorder(session, outer, &order))?;
    Ok(tiles)
}

/// Fuses two loops of one block, after shifting the first by as much as it must run ahead. It keeps its identity.
pub fn fuse_shifted(session: &mut Session, first: NodeId, second: NodeId, depth: usize) -> Result<()> {
    if depth == 0 {
        return Ok(());
    }
    let inner = inner_loops(session, first, second)?;
    [first, second].into_iter().try_for_each(|id| prepare_loop(session, id))?;
    for buffer in stencil_compute_at::temporaries(session.program(), first)? {
        // Rows make the distances exact. An array that is no temporary is fused as it is.
        session.attempt(|session| matrix_recover_dims::recover_dims(session, buffer.id())).ok();
    }
    bring_together(session, first, second, true)?;
    if let Some(lead) = lead(session.program(), first)?.filter(|lead| *lead != 0) {
        shift(session, first, &Shift::By((-lead).to_string()), None)?;
    }
    loop_fusion::fusion(session, first)?;
    match inner {
        _ if depth == 1 => Ok(()),
        Some((first, second)) => fuse_shifted(session, first, second, depth - 1),
        None => {
            Err(Diagnostic::refused("the loops do not both have an inner loop")
                .at(&session.program().term(first)?, "here"))
        }
    }
}

/// How far the index of the loop `id` must be ahead of that of the next loop, if the two have cells in common.
fn lead(program: &Program, id: NodeId) -> Result<Option<i128>> {
    let (region, (block, position)) = (program.region_from(id, 2)?, program.block_around(id)?);
    let [earlier, later] = [0, 1].map(|next| region.accesses_in(block.statements()[position + next].child(3)));
    let pairs = earlier.iter().flat_map(|first| later.iter().map(move |second| Pair { first, second, shared: 0 }));
    let conflicts = pairs.filter(|pair| {
        pair.first.location.base == pair.second.location.base && (pair.first.mode.writes() || pair.second.mode.writes())
    });
    let lead = conflicts.filter_map(|pair| pair.overlap(&mut Proof::detached()).maximum(&-pair.distance(0))).max();
    let direction = region.range(&block.statements()[position], &mut Proof::detached())?.step.signum();
    Ok(lead.filter(|lead| lead.abs() < 1 << 20).map(|lead| lead * direction))
}

pub fn flatten(session: &mut Session, id: NodeId) -> Result<()> {
    session.combined(Call::new(FLATTEN.name).arg(id), |session| {
        let term = session.program().term(id)?;
        if term.as_loop().is_some() {
            prepare_loop(session, id)?;
        }
        let term = session.program().term(id)?;
        let inner: Vec<&Term> = term
            .descendants()
            .skip(1)
            .filter(|part| window_size(session.program(), part).is_some_and(|size| size <= LARGEST_WINDOW))
            .collect();
        for window in inner.into_iter().rev() {
            session.attempt(|session| loop_unroll::unroll(session, window.id())).ok();
        }
        matrix_inline_constant::inline_constants(session, id, None)?;
        instr_accumulate::accumulate(session, id).map(drop)
    })
}

/// The number of iterations of a nest with constant bounds whose indices choose no cell that it writes.
pub fn window_size(program: &Program, term: &Term) -> Option<i128> {
    let header = term.as_loop()?;
    let stores = term.descendants().filter(|part| matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. }));
    if stores.into_iter().any(|store| store.child(0).mentions(&header.index)) {
        return None;
    }
    let own = program.region(term.id()).ok()?.known_range(term)?.fixed_iterations()?;
    let mut inner = header.body.descendants().filter(|part| matches!(part.kind(), Kind::For(_) | Kind::Repeat(_)));
    inner.try_fold(own, |size, part| Some(size.max(own * window_size(program, part)?)))
}
