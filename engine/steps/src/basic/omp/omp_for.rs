use crate::{Call, Example, Param, ParamType, Session, Step, Value, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, LoopMode, NodeId, Parallel, Result};
use optitrust_legality::{
    bounds,
    concurrency::{check_shape, independent, reduction_of},
    headers,
};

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
        let parallel = Parallel { collapse: args.get("collapse")?, schedule, is_users: false };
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
    for term in optitrust_legality::nests::perfect_nest(session.program(), id, depth)? {
        prepare_loop(session, term.id())?;
    }
    let call = match &parallel {
        Some(Parallel { collapse, schedule, .. }) => Call::new(PARALLEL_FOR.name)
            .arg(id)
            .named("collapse", (*collapse > 1).then_some(*collapse))
            .named("schedule", schedule.as_deref()),
        None => Call::new(SIMD.name).arg(id),
    };
    session.basic(call, |edit| {
        let term = edit.term(id)?;
        let header = headers::plain_header(&term)?;
        let mode = LoopMode {
            simd: header.mode.simd || parallel.is_none(),
            parallel: parallel.or(header.mode.parallel.clone()),
            ..header.mode.clone()
        };
        let step = header.step.constant_value().unwrap_or(1);
        edit.replace(id, term.with_loop(|new| (new.mode, new.comparison) = (mode, bounds::ordering(header, step))))?;
        // Under `trust=` the proof is skipped, and the loop may ask about its team.
        let trusted = edit.prove(|_| Ok(()))?.is_none();
        let flagged = edit.term(id)?.with_loop(|header| header.mode.trusted = trusted);
        edit.replace(id, flagged)?;
        check_shape(edit, id)?;
        let region = edit.region(id)?;
        let mut proof = edit.proof(id)?;
        if header.comparison == BinOp::Ne {
            let mut original = edit.trial();
            original.replace(id, term.clone())?;
            original.region(id)?.range(&term, &mut proof)?;
        }
        edit.note_usage(&region);
        let found = edit.prove(|edit| {
            let reductions = independent(edit, &region, &edit.term(id)?, &mut proof)?;
            edit.because("no iteration touches what another writes");
            Ok(reductions)
        })?;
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
        let marked = edit.term(id)?.with_loop(|header| header.mode.reductions = reductions);
        edit.replace(id, marked)
    })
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

pub(crate) fn schedule(text: &str) -> Result<optitrust_ast::Name> {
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
