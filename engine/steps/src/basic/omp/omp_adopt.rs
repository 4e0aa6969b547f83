use super::omp_for;
use crate::{Call, Example, Param, Session, Step, basic::scalars::variable_localize};
use optitrust_analysis::Variables;
use optitrust_ast::{
    Construct, Diagnostic, Directive, Kind, LoopMode, NodeId, Outcome, Parallel, PrivateCopy, Result, Term, Var,
};
use optitrust_kernel::Edit;
use optitrust_legality::concurrency;

pub const STEP: Step = Step {
    name: "Omp.adopt",
    params: &[Param::TARGET],
    summary: "Proves a loop's own `omp parallel for` or `omp simd` pragma, so that it can follow the loop through later \
              steps. The loop steps do this by themselves. In a `parallel` region that holds only `omp for` loops, each \
              becomes a parallel loop of its own.",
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
    run: |session, args| {
        session.for_each(&args.target()?, |session, id| match is_region(&session.program().term(id)?) {
            true => adopt_region(session, id),
            false => adopt(session, id),
        })
    },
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
        let (term, reduced) = release(edit, id, false)?;
        prove(edit, &term, &reduced)
    })
}

/// Whether this is a `parallel` region of `omp for` loops, and of variables without a value.
pub fn is_region(term: &Term) -> bool {
    let has =
        |term: &Term, construct| matches!(term.directives(), [only] if only.constructs.first() == Some(&construct));
    let is_shared_out = |own: &Term| own.as_loop().is_some() && has(own, Construct::For);
    matches!(term.kind(), Kind::Seq(_))
        && has(term, Construct::Parallel)
        && term.directives()[0].constructs.len() == 1
        && term.statements().iter().any(is_shared_out)
        && term.statements().iter().all(|own| is_shared_out(own) || matches!(own.kind(), Kind::Let(_, None)))
}

pub fn adopt_region(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    let loops = Vec::from_iter(term.statements().iter().filter(|own| own.as_loop().is_some()).map(Term::id));
    loops.iter().try_for_each(|own| variable_localize::localize_all(session, *own))?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let is_about_sharing = |name: &str| ["shared", "private", "firstprivate", "default"].contains(&name);
        if let Some(clause) = term.directives()[0].clauses.iter().find(|clause| !is_about_sharing(&clause.name)) {
            return Err(refusal(&term, &format!("the tool does not know `{}` here", clause.name)));
        }
        let mut own = term.statements().iter().filter(|own| own.as_loop().is_none()).flat_map(Term::declared);
        if let Some(var) = own.find(|var| term.statements().iter().any(|other| other.mentions(var))) {
            return Err(flows(&term, var));
        }
        reduced_copies(&term)?;
        edit.release(id)?;
        let bare = edit.term(id)?;
        let kept = bare.statements().iter().filter(|own| own.as_loop().is_some()).cloned().collect();
        edit.replace(id, bare.with_statements(kept))?;
        let modes = loops.iter().map(|own| release(edit, *own, true)).collect::<Result<Vec<_>>>()?;
        modes.iter().try_for_each(|(term, reduced)| prove(edit, term, reduced))
    })
}

fn refusal(term: &Term, why: &str) -> Diagnostic {
    Diagnostic::refused(format!("`{}` cannot follow the loop: {why}", term.directives()[0]))
        .at(term, "it governs this loop")
        .help("keep the step inside the pragma's code, or remove the pragma and ask for `parallel` or `simd` last")
}

fn flows(term: &Term, var: &Var) -> Diagnostic {
    refusal(term, &format!("`{var}` is private, but values may flow through it"))
}

/// The copies that the statement's reductions use. Any other copy that it uses must only hold its original's value.
fn reduced_copies(term: &Term) -> Result<Vec<PrivateCopy>> {
    let variables = Variables::of(term);
    let is_only_read = |var| !variables.writes.vars.contains(var) && variables.is_private(var);
    let used = term.copies().filter(|copy| term.mentions(&copy.own)).cloned();
    let (reduced, others): (Vec<_>, Vec<_>) = used.partition(|copy| matches!(copy.outcome, Outcome::Reduced(_)));
    match others.iter().find(|copy| !(copy.starts_as_original && is_only_read(&copy.own))) {
        Some(copy) => Err(flows(term, &copy.own)),
        None => Ok(reduced),
    }
}

/// Gives the loop a mode in place of its pragma. Returns the loop as it was, and its [`reduced_copies`].
fn release(edit: &mut Edit, id: NodeId, is_in_region: bool) -> Result<(Term, Vec<PrivateCopy>)> {
    let term = edit.term(id)?;
    let mode = mode_of(term.directives(), is_in_region)
        .map_err(|word| refusal(&term, &format!("the tool does not know `{word}` here")))?;
    let reduced = reduced_copies(&term)?;
    edit.release(id)?;
    let bare = edit.term(id)?;
    edit.replace(id, bare.with_loop(|header| header.mode = mode))?;
    Ok((term, reduced))
}

/// Proves the mode of the loop that `term` has become.
fn prove(edit: &mut Edit, term: &Term, reduced: &[PrivateCopy]) -> Result<()> {
    let (id, mut proof) = (term.id(), edit.proof(term.id())?);
    let reductions = concurrency::check_independent(edit, id, &mut proof)
        .map_err(|error| error.context("the loop's own pragma is not proved"))?;
    // A copy that starts at the operator's identity stands for its original only in such a sum.
    for copy in reduced {
        if !matches!(copy.outcome, Outcome::Reduced(Some(op)) if reductions.contains(&(op, copy.original.clone()))) {
            return Err(flows(term, &copy.own));
        }
    }
    edit.because("no iteration touches what another writes");
    let adopted = edit.term(id)?.with_loop(|header| header.mode.reductions = reductions);
    edit.replace(id, adopted)
}

/// The mode that the directives ask for, or else the words that are unknown.
fn mode_of(directives: &[Directive], is_in_region: bool) -> std::result::Result<LoopMode, String> {
    let [directive] = directives else { return Err(directives[1].text.to_string()) };
    let plain = Parallel { is_users: true, ..Parallel::default() };
    let mut parallel = plain.clone();
    for clause in &directive.clauses {
        let unknown = || format!("{}({})", clause.name, clause.arguments);
        match &*clause.name {
            "shared" | "private" | "firstprivate" | "lastprivate" | "reduction" => {}
            "nowait" if is_in_region => {}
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
        [Construct::For] | [Construct::For, Construct::Simd] if is_in_region => {
            Ok(LoopMode { parallel: Some(parallel), simd, ..LoopMode::default() })
        }
        [Construct::Simd] if parallel == plain => Ok(LoopMode { simd, ..LoopMode::default() }),
        _ => Err(directive.text.split('(').next().unwrap_or_default().trim_start_matches("omp ").to_owned()),
    }
}
