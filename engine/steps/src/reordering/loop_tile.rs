use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Meaning, Range, Symbol, defined};
use optitrust_ast::{BinOp, Diagnostic, Loop, LoopMode, NodeId, Notes, Result, Storage, Term, Type};
use optitrust_kernel::{
    Program, bounds, headers,
    reorder::{Piece, Reordering, Source},
};

const BOUNDS: &[&str] = &["TileBoundMin", "TileDivides", "TileBoundDivides", "TileAligned"];
const LARGEST_TILE: i128 = 1 << 30;

pub const STEP: Step = Step {
    name: "Loop.tile",
    params: &[
        Param::required("size", ParamType::Code),
        Param::TARGET,
        Param::optional("index", ParamType::Text, "None"),
        Param::optional("bound", ParamType::Choice(BOUNDS), "TileBoundMin"),
    ],
    summary: "Splits a loop into a loop over tiles of `size` iterations, whose `index` is the tile's first, and a loop \
              over one tile. The last tile may be partial. With `TileAligned`, tiles start at multiples of their span, \
              so that those of different loops line up, and the first may be partial too.",
    condition: "The iterations are known when the loop starts. With `TileDivides`, no tile is partial.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    a[i] = 2 * a[i] + i;
}
",
        script: r#"Loop.tile(8, [cFor("i")], index="bi")"#,
    },
    run: |session, args| {
        let (index, bound): (Option<String>, String) = (args.get("index")?, args.get("bound")?);
        let index_for = |session: &Session, id| -> Result<Option<String>> {
            let own = session.program().for_loop(id)?.1.index;
            Ok(index.as_ref().map(|pattern| pattern.replace("${id}", own.name())))
        };
        session.for_each(&args.target()?, |session, id| {
            let size = args.code("size", session.program(), id)?;
            let size =
                size.constant_value().ok_or_else(|| Diagnostic::refused("the size of a tile must be a constant"))?;
            let index = index_for(session, id)?;
            let (divides, aligns) = (BOUNDS[1..3].contains(&&*bound), bound == BOUNDS[3]);
            split(session, id, size, index.as_deref(), divides, aligns).map(drop)
        })
    },
};

/// Returns the loop over the tiles. The loop over one tile keeps `id`.
pub fn tile(session: &mut Session, id: NodeId, size: i128, index: Option<&str>, divides: bool) -> Result<NodeId> {
    split(session, id, size, index, divides, false)
}

fn split(
    session: &mut Session,
    id: NodeId,
    size: i128,
    index: Option<&str>,
    divides: bool,
    aligns: bool,
) -> Result<NodeId> {
    prepare_loop(session, id)?;
    let call = Call::new(STEP.name).arg(size).arg(id).named("index", index);
    let bound = divides.then_some(BOUNDS[1]).or(aligns.then_some(BOUNDS[3]));
    session.reordering(call.named("bound", bound.map(crate::Value::Constant)), |edit| {
        let ((term, header), source) = (edit.for_loop(id)?, Source::new(edit, id, 1)?);
        let (header, range) = (&header, source.range(&term)?);
        let span = size.saturating_mul(range.step);
        if size < 1 || span.abs() > LARGEST_TILE {
            return Err(Diagnostic::unusable(format!("a tile must cover from 1 to {LARGEST_TILE} values, not {span}")));
        }

        let name = edit.name_or_fresh(index, &format!("b{}", header.index), id)?;
        let tiles = header.index.derive(&name, Type::long(), Storage::Local);
        let (sign, comparison) = (range.step.signum(), bounds::ordering(header, range.step));
        let (later, earlier) = if sign > 0 { (BinOp::Max, BinOp::Min) } else { (BinOp::Min, BinOp::Max) };
        let (start, stop) = (bounds::start_of(header), bounds::stop_of(header));
        let (first_tile, first) =
            match !divides && needs_grid(edit, &term, range, aligns)? && source.is_repeatable(&header.start) {
                true => {
                    let number = Term::binary(BinOp::FloorDiv, start.duplicate(), Term::int(span.abs()));
                    let lowest = Term::binary(BinOp::Mul, Term::int(span.abs()), number);
                    let corner = if sign > 0 { lowest } else { bounds::plus(lowest, range.step - span) };
                    (corner, Term::binary(later, Term::read(&tiles), start))
                }
                false => (start, Term::read(&tiles)),
            };
        let end = bounds::plus(Term::read(&tiles), span - if bounds::is_inclusive(comparison) { sign } else { 0 });
        let end = if divides { end } else { Term::binary(earlier, end, stop.duplicate()) };
        let LoopMode { parallel, simd, unroll, reductions, trusted, .. } = header.mode.clone();
        let outer_mode = LoopMode {
            reductions: parallel.iter().flat_map(|_| reductions.clone()).collect(),
            parallel,
            trusted,
            ..LoopMode::default()
        };
        let inner = headers::with_comments_of(&term, &Notes::default()).with_loop(|inner| {
            (inner.start, inner.comparison, inner.stop) =
                (first, comparison, bounds::for_index(end, header.index.ty()));
            inner.mode = LoopMode {
                simd,
                unroll,
                reductions: if simd { reductions } else { vec![] },
                trusted,
                ..LoopMode::default()
            };
        });
        let outer = Term::from(Loop {
            comparison,
            step: Term::int(span),
            mode: outer_mode,
            axes: header.axes.clone(),
            by: header.by.saturating_mul(size as u64),
            ..Loop::counting(&tiles, first_tile, stop, vec![inner])
        });
        let tiled = Reordering {
            code: vec![headers::with_comments_of(&outer, term.notes())],
            pieces: vec![Piece::body(&header.body, &header.body, vec![Term::read(&header.index)])],
            reason: "the tiles run the same iterations in the same order".into(),
            claim: divides.then(|| may_not_divide(&term, range, size)),
            ..Reordering::default()
        };
        edit.replace(&source, tiled)?;
        edit.prune(outer.id())?;
        Ok(outer.id())
    })
}

/// Tiles that start where another loop's index says could never leave that loop, so they are put on a fixed grid.
fn needs_grid(program: &Program, term: &Term, range: &Range, is_asked: bool) -> Result<bool> {
    let axes = term.as_loop().map(|header| &header.axes);
    let others: Vec<Term> = program.loops_around(term.id())?;
    let others: Vec<_> = others.iter().filter_map(Term::as_loop).filter(|outer| Some(&outer.axes) != axes).collect();
    let is_other = |symbol: &Symbol| matches!(symbol.meaning(), Meaning::Index(var) if others.iter().any(|outer| outer.index == *var));
    let is_off_grid = !range.start.modulo(range.step.abs()).equals(0) & &range.context;
    Ok((is_asked || Symbol::sources(range.start.symbols()).iter().any(is_other))
        && defined(is_off_grid, []).is_impossible())
}

fn may_not_divide(term: &Term, range: &Range, size: i128) -> Diagnostic {
    Diagnostic::refused(format!("{size} may not divide the number of iterations of the loop over `{}`", range.index))
        .at(term, "this loop")
        .help("leave out `bound=TileDivides`, or state the fact with `__requires`")
}
