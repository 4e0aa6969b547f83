use super::omp_for;
use crate::{Call, Example, Param, Session, Step, basic::scalars::variable_localize};
use optitrust_analysis::Variables;
use optitrust_ast::{Construct, Diagnostic, Directive, LoopMode, NodeId, Outcome, Parallel, Result, Var};
use optitrust_legality::concurrency;

pub const STEP: Step = Step {
    name: "Omp.adopt",
    params: &[Param::TARGET],
    summary: "Proves a loop's own `omp parallel for` or `omp simd` pragma, so that it can follow the loop through later \
              steps. The loop steps do this by themselves.",
    condition: "That of `Omp.parallel_for`. The clauses are about the schedule, collapsing, sharing or reductions.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  int i;
  double t;
#pragma omp parallel for private(t) schedule(static)
  for (i = 0; i < n; i++) {
    t = a[i] + 1;
    a[i] = t * t;
  }
}
",
        script: r#"Omp.adopt([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, adopt),
};

/// Adopts the pragma of the loop, and that of an outer loop which collapses it.
pub fn adopt_around(session: &mut Session, id: NodeId) -> Result<()> {
    session.program().collapsing_loops(id)?.iter().try_for_each(|outer| adopt(session, outer.id()))?;
    adopt(session, id)
}

fn adopt(session: &mut Session, id: NodeId) -> Result<()> {
    let (term, _) = session.program().for_loop(id)?;
    if !term.directives().iter().any(Directive::is_about_threads) {
        return Ok(());
    }
    variable_localize::localize_all(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let refusal = |why: String| {
            Diagnostic::refused(format!("`{}` cannot follow the loop: {why}", term.directives()[0]))
                .at(&term, "it governs this loop")
                .help("keep the step inside the pragma's code, or remove the pragma and ask for `parallel` or `simd` last")
        };
        let mode = mode_of(term.directives()).map_err(|word| refusal(format!("the tool does not know `{word}` here")))?;
        let variables = Variables::of(&term);
        let is_only_read = |var| !variables.writes.vars.contains(var) && variables.is_private(var);
        let used = Vec::from_iter(term.copies().filter(|copy| term.mentions(&copy.own)));
        let flows = |var: &Var| refusal(format!("`{var}` is private, but values may flow through it"));
        for copy in used.iter().filter(|copy| !matches!(copy.outcome, Outcome::Reduced(_))) {
            if !(copy.starts_as_original && is_only_read(&copy.own)) {
                return Err(flows(&copy.own));
            }
        }
        edit.release(id)?;
        let bare = edit.term(id)?;
        edit.replace(id, bare.with_loop(|header| header.mode = mode))?;
        let mut proof = edit.proof(id)?;
let reductions = concurrency::check_independent(edit, id, &mut proof)
            .map_err(|error| error.context("the loop's own pragma is not proved"))?;
        // A copy that starts at the operator's identity stands for its original only in such a sum.
        for copy in used {
            if matches!(copy.outcome, Outcome::Reduced(op) if op.is_none_or(|op| !reductions.contains(&(op, copy.original.clone())))) {
                return Err(flows(&copy.own));
            }
        }
        edit.because("no iteration touches what another writes");
        let adopted = edit.term(id)?.with_loop(|header| header.mode.reductions = reductions);
        edit.replace(id, adopted)
    })
}

/// The mode that the directives ask for, or else the words that are unknown.
fn mode_of(directives: &[Directive]) -> std::result::Result<LoopMode, String> {
    let [directive] = directives else { return Err(directives[1].text.to_string()) };
    let plain = Parallel { is_users: true, ..Parallel::default() };
    let mut parallel = plain.clone();
    for clause in &directive.clauses {
        let unknown = || format!("{}({})", clause.name, clause.arguments);
        match &*clause.name {
            "shared" | "private" | "firstprivate" | "lastprivate" | "reduction" => {}
            "default" if ["shared", "none"].contains(&&*clause.arguments) => {}
            "schedule" => parallel.schedule = Some(omp_for::schedule(&clause.arguments).map_err(|_| unknown())?),
            // The clause that the tool's own output has.
            "if" if clause.arguments.replace(' ', "").trim_start_matches("parallel:") == "!omp_in_parallel()" => {
                parallel.is_users = false
            }
            "collapse" => parallel.collapse = clause.arguments.parse().map_err(|_| unknown())?,
            other => return Err(other.to_owned()),
        }
    }
    let simd = directive.has(Construct::Simd);
    match directive.constructs[..] {
        [Construct::Parallel, Construct::For] | [Construct::Parallel, Construct::For, Construct::Simd] => {
            Ok(LoopMode { parallel: Some(parallel), simd, ..LoopMode::default() })
        }
        [Construct::Simd] if parallel == plain => Ok(LoopMode { simd, ..LoopMode::default() }),
        _ => Err(directive.text.split('(').next().unwrap_or_default().trim_start_matches("omp ").to_owned()),
    }
}
