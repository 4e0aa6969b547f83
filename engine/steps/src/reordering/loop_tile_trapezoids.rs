use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Access, Affine, Pair, Proof, Region, affine_term};
use optitrust_ast::{BinOp, Diagnostic, Loop, NodeId, Result, Storage, Term, Type, Var};
use optitrust_kernel::{
    Program, bounds,
    copying::copy,
    motion::in_long,
    reorder::{Piece, Reordering, Source},
};
use optitrust_legality::nests::depth;

/// The most rows between two accesses to one cell.
const MOST_REACH: i128 = 8;
const LARGEST_TILE: i128 = 1 << 24;

pub const STEP: Step = Step {
    name: "Loop.tile_trapezoids",
    params: &[
        Param::required("steps", ParamType::Int),
        Param::required("rows", ParamType::Int),
        Param::TARGET,
        Param::optional("band", ParamType::Int, "None"),
    ],
    summary: "Tiles a loop that repeats some sweeps over rows, `steps` of its iterations at a time. A first loop runs \
              blocks of `rows` rows, which narrow with each sweep, and a second fills the triangles between them. The \
              iterations of each can then be parallel. With `band`, a block runs all its steps on that many rows before \
              the next ones.",
    condition: "The body has only sweeps, which count up by 1, and statements that write one fixed row. No sweep depends \
                on its own other rows, nor on a row more than 8 away. A block is higher than the triangles.",
    example: Example {
        c: "\
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
    for (int i = 1; i < n - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
  }
}
",
        script: r#"Loop.tile_trapezoids(2, 16, [cFor("t")])"#,
    },
    run: |session, args| {
        let (steps, rows, band) = (args.get("steps")?, args.get("rows")?, args.get("band")?);
        session.for_each(&args.target()?, |session, id| tile(session, id, steps, rows, band))
    },
};

/// A statement of the body.
struct Sweep {
    /// The row that it writes, if it is no loop over rows.
    fixed: Option<Affine>,
    /// By how many rows it lags behind the first sweep of its step.
    lag: i128,
}

/// By how many rows each step of the loop must lag behind the one before.
pub fn slope(program: &Program, id: NodeId) -> Result<i128> {
    sweeps(&program.region(id)?, &program.for_loop(id)?.1).map(|found| found.1)
}

#[expect(clippy::disallowed_methods, reason = "the lags are a proposal, and the kernel proves the new order")]
fn sweeps(region: &Region, time: &Loop) -> Result<(Vec<Sweep>, i128)> {
    let terms = time.body.statements();
    let deepest = terms.iter().map(depth).max().unwrap_or(0).max(1);
    let mut sweeps = vec![];
    for term in terms {
        let is_sweep = depth(term) == deepest && region.known_range(term).is_some_and(|range| range.step == 1);
        let fixed = if is_sweep { None } else { Some(fixed_row(region, term, deepest)?) };
        sweeps.push(Sweep { fixed, lag: 0 });
    }
    let reach = |sweeps: &[Sweep], a: usize, b: usize, is_one_step: bool| -> Result<Option<i128>> {
        let row = |sweep: usize, access: &Access| match &sweeps[sweep].fixed {
            Some(row) => row.clone(),
            None => access.loops.get(1).map_or(0.into(), |level| Affine::symbol(level.index.clone())),
        };
        let is_within = |most: i128| {
            let is_beyond =
                |pair: &Pair| !(pair.in_second(&row(b, pair.second)) - &row(a, pair.first)).between(-most, most);
            let [first, second] = [a, b].map(|sweep| region.accesses_in(&terms[sweep]));
            region.forbid(first, second, usize::from(is_one_step), &is_beyond, &mut Proof::detached())
        };
        let limit = if is_one_step { 0 } else { MOST_REACH };
        is_within(limit).map_err(|found| found.refusal("run the rows in another order"))?;
        Ok((-1..limit).find(|&most| is_within(most).is_ok()).or(Some(limit)).filter(|most| *most >= 0))
    };
    let mut reaches = vec![];
    for later in 0..terms.len() {
        reach(&sweeps, later, later, true)?;
        for earlier in 0..=later {
            let Some(rows) = reach(&sweeps, earlier, later, false)? else { continue };
            reaches.push((earlier, later, rows));
            if earlier < later {
                sweeps[later].lag = sweeps[later].lag.max(sweeps[earlier].lag + rows);
            }
        }
    }
    let slope = reaches.iter().map(|&(a, b, rows)| (sweeps[b].lag - sweeps[a].lag).abs() + rows).max();
    Ok((sweeps, slope.unwrap_or(0)))
}

/// The row that the statement writes, in an array whose rows a sweep walks.
fn fixed_row(region: &Region, term: &Term, deepest: usize) -> Result<Affine> {
    let row_of = |write: &Access| {
        let swept =
            region.accesses().iter().filter(|it| it.location.base == write.location.base && it.loops.len() > deepest);
        let mut stride = swept
            .filter_map(|it| it.location.offset()?.strides(&|symbol| symbol.depth() > 0)?.0.remove(&it.loops[1].index));
        let row = write.location.offset()?.divide(&stride.next_back()?).0;
        (row.depth() == 0).then(|| row.affine())
    };
    let writes = region.accesses_in(term).iter().filter(|access| access.mode.writes());
    writes.into_iter().find_map(row_of).filter(|_| depth(term) < deepest).ok_or_else(|| {
        Diagnostic::refused("a statement is neither a sweep that counts up by 1, nor a write of one fixed row")
            .at(term, "this one")
    })
}

fn tile(session: &mut Session, id: NodeId, steps: i128, rows: i128, band: Option<i128>) -> Result<()> {
    prepare_loop(session, id)?;
    let call = Call::new(STEP.name).arg(steps).arg(rows).arg(id).named("band", band);
    session.reordering(call, |edit| {
        let ((term, time), source) = (edit.for_loop(id)?, Source::new(edit, id, 1)?);
        if ![steps, rows, band.unwrap_or(1)].iter().all(|size| (1..=LARGEST_TILE).contains(size))
            || rows % band.unwrap_or(1) != 0
        {
            return Err(Diagnostic::unusable(format!(
                "sizes are from 1 to {LARGEST_TILE}, and `band` must divide `rows`"
            )));
        }
        let (sweeps, slope) = sweeps(source.region()?, &time)?;
        let first = time
            .body
            .statements()
            .iter()
            .zip(&sweeps)
            .find_map(|(term, own)| term.as_loop().filter(|_| own.fixed.is_none()));
        let Some(first) = first.filter(|_| source.range(&term).is_ok_and(|range| range.step == 1)) else {
            return Err(Diagnostic::refused("the loop must count up by 1, and hold a sweep").at(&term, "this loop"));
        };
        let most_lag = slope * (steps - 1) + sweeps.iter().map(|sweep| sweep.lag).max().unwrap_or(0);
        if rows < 2 * (most_lag + slope) {
            return Err(Diagnostic::refused(format!(
                "{steps} steps need blocks of at least {} rows",
                2 * (most_lag + slope)
            ))
            .at(&term, format!("each step of this loop narrows a block by {slope} on each side")));
        }

        let index = |like: &Var, stem: &str| {
            like.derive(&edit.fresh_name(&format!("{stem}{like}"), id), Type::long(), Storage::Local)
        };
        let fixed = |row: &Affine| {
            affine_term(row, &Type::long()).ok_or_else(|| Diagnostic::refused("a fixed row has no C form"))
        };
        let (mut starts, mut ends) = (Vec::<Term>::new(), Vec::<Term>::new());
        for (term, sweep) in time.body.statements().iter().zip(&sweeps) {
            let (start, end) = match (&sweep.fixed, term.as_loop()) {
                (None, Some(header)) => (bounds::start_of(header), end_of(header)),
                (row, _) => fixed(&row.clone().unwrap_or(0.into())).map(|row| (row.clone(), bounds::plus(row, 1)))?,
            };
            for (all, own) in [(&mut starts, start), (&mut ends, end)] {
                all.extend((!all.iter().any(|known| known.same_as(&own))).then_some(own));
            }
        }
        let lowest = match starts.iter().map(Term::constant_value).collect::<Option<Vec<_>>>() {
            Some(constants) => constants.into_iter().min().map(Term::int),
            None => Term::fold(BinOp::Min, starts),
        };
        let (lowest, highest) = lowest.zip(Term::fold(BinOp::Max, ends)).expect("there is a sweep");
        let tiles = |index: &Var, like: &Loop, start: Term, end: Term, size: i128, body: Vec<Term>| -> Term {
            let by = like.by.saturating_mul(size as u64);
            Loop { step: Term::int(size), axes: like.axes.clone(), by, ..Loop::counting(index, start, end, body) }
                .into()
        };

        let (times, mut pieces, mut phases) = (index(&time.index, "b"), vec![], vec![]);
        for is_narrowing in [true, false] {
            let own = if is_narrowing { term.clone() } else { copy(&term) };
            let header = own.as_loop().expect("it is a loop");
            let (block, strip) = (index(&first.index, "b"), index(&first.index, "band_"));
            let mut body = vec![];
            for ((old, new), sweep) in time.body.statements().iter().zip(header.body.statements()).zip(&sweeps) {
                let moved = |from: Term, op: BinOp| {
                    let elapsed = in_long(BinOp::Sub, Term::read(&header.index), Term::read(&times));
                    let lag = if slope == 1 { elapsed } else { in_long(BinOp::Mul, Term::int(slope), elapsed) };
                    bounds::plus(in_long(op, from, lag), if op == BinOp::Add { sweep.lag } else { -sweep.lag })
                };
                let (edge, beyond) = (|| Term::read(&block), |index: &Var, size| bounds::plus(Term::read(index), size));
                let (low, high) = match (is_narrowing, band) {
                    (true, None) => (vec![moved(edge(), BinOp::Add)], moved(beyond(&block, rows), BinOp::Sub)),
                    (true, Some(band)) => (
                        vec![moved(edge(), BinOp::Add), moved(Term::read(&strip), BinOp::Sub)],
                        moved(beyond(&strip, band), BinOp::Sub),
                    ),
                    (false, _) => (vec![moved(edge(), BinOp::Sub)], moved(edge(), BinOp::Add)),
                };
                let step = Term::read(&header.index);
                body.push(match (&sweep.fixed, new.as_loop()) {
                    (None, Some(inner)) => {
                        pieces.push(Piece::body(old.child(3), &inner.body, vec![step, Term::read(&inner.index)]));
                        let start =
                            low.into_iter().fold(bounds::start_of(inner), |a, b| Term::binary(BinOp::Max, a, b));
                        let end = bounds::for_index(Term::binary(BinOp::Min, high, end_of(inner)), inner.index.ty());
                        new.with_loop(|header| (header.start, header.comparison, header.stop) = (start, BinOp::Lt, end))
                    }
                    (row, _) => {
                        pieces.push(Piece::new(std::slice::from_ref(old), std::slice::from_ref(new), vec![step]));
                        let row = fixed(&row.clone().unwrap_or(0.into()))?;
                        let above = low.into_iter().map(|low| Term::binary(BinOp::Le, low, row.duplicate()));
                        let test = above.fold(Term::binary(BinOp::Gt, high, row.duplicate()), |a, b| {
                            Term::binary(BinOp::And, b, a)
                        });
                        Term::branch(test, vec![new.clone()], vec![])
                    }
                });
            }
            let last = Term::binary(BinOp::Min, bounds::plus(Term::read(&times), steps), end_of(header));
            let mut inside = own.with_loop(|new| {
                (new.start, new.comparison, new.stop) =
                    (Term::read(&times), BinOp::Lt, bounds::for_index(last, new.index.ty()));
                new.body = new.body.with_statements(body);
            });
            if let Some(band) = band.filter(|_| is_narrowing) {
                let end = Term::binary(
                    BinOp::Min,
                    bounds::plus(Term::read(&block), rows),
                    bounds::plus(highest.duplicate(), most_lag),
                );
                inside = tiles(&strip, first, Term::read(&block), end, band, vec![inside]);
            }
            let end = bounds::plus(highest.duplicate(), if is_narrowing { 0 } else { most_lag });
            phases.push(tiles(&block, first, lowest.duplicate(), end, rows, vec![inside]));
        }
        let tiled = Reordering {
            code: vec![tiles(&times, &time, bounds::start_of(&time), end_of(&time), steps, phases)],
            pieces,
            consequence: "run a later step on some rows before an earlier one on others".into(),
            reason: "each sweep stays behind the rows that it needs".into(),
            ..Reordering::default()
        };
        edit.replace(&source, tiled).map(drop)
    })
}

/// The first value beyond a loop that counts up.
fn end_of(header: &Loop) -> Term {
    bounds::plus(bounds::stop_of(header), i128::from(bounds::is_inclusive(header.comparison)))
}
