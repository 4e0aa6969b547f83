use super::loops::{self, bounds};
use crate::{Call, Example, Param, ParamType, Program, Session, Step, Value};
use optitrust_ast::{BinOp, Diagnostic, Kind, LoopMode, NodeId, Parallel, Result, Storage, Term, Var};
use optitrust_resources::{Access, Base, Mode, Poly, Proof, Region};

const REDUCTION: Param = Param::optional("reduction", ParamType::Any, "[]");

pub const PARALLEL_FOR: Step = Step {
    name: "Omp.parallel_for",
    params: &[
        Param::TARGET,
        Param::optional("collapse", ParamType::Int, "1"),
        Param::optional("schedule", ParamType::Text, "None"),
        REDUCTION,
    ],
    summary: "Shares the iterations of a loop, or of `collapse` perfectly nested ones, among threads. `schedule` is \
              OpenMP's, as in \"dynamic, 4\". Reductions are found by themselves; `reduction` may name some, as in \"+:sum\".",
    condition: "No iteration touches a cell that another writes, but for a reduction into a variable that is exact or \
                allowed by `--fp relaxed`.",
    example: Example {
        c: "\
long kernel(int n, int *a) {
  long total = 0;
  for (int i = 0; i < n; i++) {
    a[i] = a[i] % 7;
    total += a[i];
  }
  return total;
}
",
        script: r#"Omp.parallel_for([cFor("i")], schedule="static")"#,
    },
    run: |session, args| {
        let schedule = args.get::<Option<String>>("schedule")?.map(|text| schedule(&text)).transpose()?;
        let parallel = Parallel { collapse: args.get("collapse")?, schedule };
        let named = named_reductions(&args.get("reduction")?);
        session.for_each(&args.target()?, |session, id| mark(session, id, Some(parallel.clone()), &named))
    },
};

pub const SIMD: Step = Step {
    name: "Omp.simd",
    params: &[Param::TARGET, REDUCTION],
    summary: "Runs the iterations of a loop in the lanes of vectors: with vector types if their number is a constant, \
              and otherwise with `#pragma omp simd`.",
    condition: PARALLEL_FOR.condition,
    example: Example {
        c: "\
void kernel(int n, float *restrict y, const float *restrict x) {
  for (int i = 0; i < n; i++)
    y[i] += 2 * x[i];
}
",
        script: r#"Omp.simd([cFor("i")])"#,
    },
    run: |session, args| {
        let named = named_reductions(&args.get("reduction")?);
        session.for_each(&args.target()?, |session, id| mark(session, id, None, &named))
    },
};

pub fn parallel_for(session: &mut Session, id: NodeId, parallel: Parallel) -> Result<()> {
    mark(session, id, Some(parallel), &[])
}

pub fn simd(session: &mut Session, id: NodeId) -> Result<()> {
    mark(session, id, None, &[])
}

fn mark(session: &mut Session, id: NodeId, parallel: Option<Parallel>, named: &[String]) -> Result<()> {
    let depth = parallel.as_ref().map_or(1, |parallel| parallel.collapse.max(1));
    for term in super::loop_reorder::perfect_nest(session.program(), id, depth)? {
        loops::prepare(session, term.id())?;
    }
    let call = match &parallel {
        Some(Parallel { collapse, schedule }) => Call::new(PARALLEL_FOR.name)
            .arg(id)
            .named("collapse", (*collapse > 1).then_some(*collapse))
            .named("schedule", schedule.as_deref()),
        None => Call::new(SIMD.name).arg(id),
    };
    session.basic(call, |edit| {
        let term = edit.term(id)?;
        let header = loops::plain_header(&term)?;
        if let Some(hint) = term.notes().pragmas.first() {
            return Err(Diagnostic::refused(format!("OpenMP cannot take a loop that has `#pragma {hint}`"))
                .at(&term, "this loop"));
        }
        let mode = LoopMode {
            simd: header.mode.simd || parallel.is_none(),
            parallel: parallel.or(header.mode.parallel.clone()),
            ..header.mode.clone()
        };
        let step = header.step.constant_value().unwrap_or(1);
        edit.replace(id, term.with_loop(|new| (new.mode, new.comparison) = (mode, bounds::ordering(header, step))))?;
        check_shape(edit, id)?;
        let region = edit.region(id)?;
        let mut range_proof = Proof::default();
        if header.comparison == BinOp::Ne {
            let mut original = Program::clone(edit);
            original.replace(id, term.clone())?;
            original.region(id)?.range(&term, &mut range_proof)?;
        }
        edit.note_usage(&region);
        let found = edit.prove(|edit| {
            let (proof, reductions) = independent(edit, &region, &edit.term(id)?)?;
            edit.because("no iteration touches what another writes");
            edit.rely_on(proof, id)?;
            Ok(reductions)
        })?;
        edit.rely_on(range_proof, id)?;
        let trusted = found.is_none();
        let accumulated = || {
            region
                .accesses()
                .iter()
                .filter_map(reduction_of)
                .filter(|(_, var)| named.iter().any(|name| name == var.name()))
        };
        let mut reductions: Vec<_> = found.unwrap_or_else(|| accumulated().collect());
        reductions.sort();
        reductions.dedup();
        if let Some(name) = named.iter().find(|name| !accumulated().any(|(_, var)| var.name() == *name)) {
            return Err(Diagnostic::refused(format!("the loop does not accumulate into a variable `{name}`"))
                .at(&term, "this loop"));
        }
        let marked =
            edit.term(id)?.with_loop(|header| (header.mode.reductions, header.mode.trusted) = (reductions, trusted));
        edit.replace(id, marked)
    })
}

/// Proves that the iterations of the loop, with those that it collapses, may run at once. Gives the reduction clauses.
pub fn check_independent(program: &Program, id: NodeId) -> Result<(Proof, Vec<(BinOp, Var)>)> {
    check_shape(program, id)?;
    independent(program, &program.region(id)?, &program.for_loop(id)?.0)
}

fn collapsed(term: &Term) -> Vec<&Term> {
    let count = term.as_loop().and_then(|header| header.mode.parallel.as_ref()).map_or(1, |parallel| parallel.collapse);
    let mut nest = vec![term];
    while nest.len() < count
        && let [inner] = nest[nest.len() - 1].child(3).statements()
        && inner.as_loop().is_some()
    {
        nest.push(inner);
    }
    nest
}

/// What OpenMP demands of the loop's form and surroundings.
pub fn check_shape(program: &Program, id: NodeId) -> Result<()> {
    let (term, header) = program.for_loop(id)?;
    let nest = collapsed(&term);
    let count = header.mode.parallel.as_ref().map_or(1, |parallel| parallel.collapse);
    let is_plain = |inner: &&Term| {
        let uses_outer = |var: &Var| nest.iter().any(|outer| outer.declared().contains(var));
        let is_rectangular =
            inner.children().into_iter().take(3).all(|bound| !bound.free_vars().iter().any(uses_outer));
        is_rectangular
            && inner.notes().pragmas.is_empty()
            && inner.as_loop().is_some_and(|header| header.mode == LoopMode::default())
    };
    if nest.len() < count || !nest[1..].iter().all(is_plain) {
        return Err(Diagnostic::refused(format!(
            "`collapse({count})` needs {count} plain, perfectly nested loops with independent bounds"
        ))
        .at(&term, "from this loop"));
    }
    let has_pragma = |term: &Term, word: &str| {
        term.notes().pragmas.iter().any(|pragma| pragma.starts_with("omp") && pragma.contains(word))
    };
    let is_simd = |term: &Term| term.as_loop().is_some_and(|header| header.mode.simd) || has_pragma(term, "simd");
    let is_parallel = |term: &Term| {
        term.as_loop().is_some_and(|header| header.mode.parallel.is_some()) || has_pragma(term, "parallel")
    };
    let outside = program.ancestors(id)?.into_iter().find(is_simd).filter(|_| header.mode.parallel.is_some());
    let inside = header.body.descendants().find(|inner| header.mode.simd && is_parallel(inner)).cloned();
    outside.or(inside).map_or(Ok(()), |other| {
        Err(Diagnostic::refused("OpenMP allows no parallel loop inside a simd loop")
            .at(&term, "this loop")
            .at(&other, "and this one"))
    })
}

fn independent(program: &Program, region: &Region, term: &Term) -> Result<(Proof, Vec<(BinOp, Var)>)> {
    let has_lanes = term.as_loop().is_some_and(|header| header.mode.simd);
    let (plain, atomics) = super::instr_set_atomic::with_plain_updates(program, term)?;
    let without_atomics = (!atomics.is_empty() && !has_lanes).then(|| plain.region(term.id())).transpose()?;
    let region = without_atomics.as_ref().unwrap_or(region);
    let (nest, mut proof) = (collapsed(term), Proof::default());
    for (position, term) in nest.iter().enumerate() {
        let range = region.range(term, &mut proof)?;
        loops::require_fixed_header(region, term, &mut proof)?;
        // OpenMP counts the iterations in the index's type, also where an outer loop has none.
        let (header, Some(int)) = (loops::plain_header(term)?, range.index.ty().as_int()) else { continue };
        let ends = range.bounds.iter().map(|bound| bound.without(&range.index) * -bound.coefficient(&range.index));
        let is_narrowed =
            header.stop.ty().as_int().is_some_and(|own| !int.contains(own)) && header.stop.span().is_some();
        let too_far = optitrust_resources::Condition::any(ends.map(|end| !end.between(int.min() - 1, int.max() - 1)));
        let levels = Vec::from_iter(region.level(term).cloned());
        let busy = || optitrust_resources::Level::busy(&range.domain(), &levels);
        let is_exposed = position > 0
            && ![&header.start, &header.stop]
                .into_iter()
                .all(|bound| optitrust_resources::is_speculable(&bounds::widened(bound)) || bound.span().is_none());
        if is_exposed || is_narrowed && !proof.rule_out(too_far & &range.context, busy) {
            return Err(Diagnostic::refused(format!(
                "OpenMP might not count the iterations over `{}` safely",
                header.index
            ))
            .at(&header.stop, "this bound")
            .help("read it into a variable of the index's type before the loops"));
        }
    }
    let accesses = region.accesses_in(nest[nest.len() - 1].child(3));
    let is_parallel = term.as_loop().is_some_and(|header| header.mode.parallel.is_some() || !header.mode.simd);
    let is_per_thread =
        |access: &&Access| access.location.base.var().is_some_and(|var| var.storage() == Storage::ThreadLocal);
    if let Some(access) = accesses.iter().find(is_per_thread).filter(|_| is_parallel) {
        return Err(Diagnostic::refused(format!("{} is another variable in each thread", access.name()))
            .at(&access.term, "used here"));
    }
    let consequence =
        format!("run iterations of the loop over `{}` at the same time", term.declared().first().map_or("", Var::name));
    region
        .forbid(accesses, accesses, 0, &|pair| pair.is_later_in(0..nest.len()), &mut proof)
        .map_err(|found| found.refusal(&consequence))?;
    let mut reductions = vec![];
    for access in &proof.reordered {
        let alike = || proof.reordered.iter().filter(|other| other.location.base == access.location.base);
        let own_cells = |access: &Access| thread_strides(program, access, nest.len()).filter(|_| !has_lanes);
        if alike().all(|other| atomics.contains(&other.statement.id()) && other.term.is_place())
            || own_cells(access).is_some() && alike().all(|other| own_cells(other) == own_cells(access))
        {
            continue;
        }
        let is_alone = || {
            accesses
                .iter()
                .all(|other| other.location.base != access.location.base || reduction_of(other) == reduction_of(access))
        };
        let clause = reduction_of(access).filter(|_| is_alone()).ok_or_else(|| {
            Diagnostic::refused(format!(
                "several iterations accumulate into {}, and the step would {consequence}",
                access.name()
            ))
            .at(&access.term, "updated here")
            .help("accumulate into a local variable, and store it after the loop")
            .help("or use `Instr.set_atomic`, or `Matrix.delocalize` for a copy in each thread")
        })?;
        reductions.extend((!reductions.contains(&clause)).then_some(clause));
    }
    Ok((proof, reductions))
}

/// How the thread's number moves the access, if it is the choice among the copies of `Matrix.delocalize`.
fn thread_strides(program: &Program, access: &Access, depth: usize) -> Option<Vec<Poly>> {
    access.location.base.var().filter(|var| program.delocalized.contains_key(var) && access.term.is_place())?;
    let thread = access.location.symbols().into_iter().find(|symbol| symbol.is_thread_number(depth))?;
    let subscripts = super::buffers::subscripts(access).or(access.location.offset().map(std::slice::from_ref))?;
    let strides: Vec<Poly> = subscripts.iter().map(|subscript| subscript.divide(&thread.clone().into()).0).collect();
    strides.iter().any(|stride| *stride != Poly::default()).then_some(strides)
}

/// The clause that would give each thread or lane its own copy for this access.
fn reduction_of(access: &Access) -> Option<(BinOp, Var)> {
    match (access.mode, &access.location.base, access.term.kind()) {
        (Mode::Accumulate(op), Base::Object { depth: 0, .. }, Kind::Var(var)) => Some((op, var.clone())),
        _ => None,
    }
}

/// The variables in `"+:sum"`, `["sum"]`, `[("+", "sum")]` and the like.
fn named_reductions(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().flat_map(named_reductions).collect(),
        Value::Text(text) => {
            let names = text.rsplit(':').next().unwrap_or_default().split(',').map(str::trim);
            names
                .filter(|name| !["", "+", "-", "*", "&", "|", "^", "min", "max"].contains(name))
                .map(str::to_owned)
                .collect()
        }
        other => vec![other.to_string()],
    }
}

pub(super) fn schedule(text: &str) -> Result<optitrust_ast::Name> {
    let lower = text.to_lowercase();
    match lower.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [kind @ ("static" | "dynamic" | "guided" | "auto" | "runtime")] => Ok(kind.into()),
        [kind @ ("static" | "dynamic" | "guided"), chunk] if let Ok(chunk @ 1..) = chunk.parse::<i32>() => {
            Ok(format!("{kind}, {chunk}").into())
        }
        _ => Err(Diagnostic::unusable(format!("{text:?} is not a schedule"))
            .help("write `static`, `dynamic` or `guided`, and perhaps a chunk size: \"dynamic, 4\"")),
    }
}
