use super::omp_for;
use crate::{Call, Example, Param, Session, Step, basic::scalars::variable_localize};
use optitrust_ast::{Diagnostic, LoopMode, NodeId, Parallel, Result, Term};
use optitrust_kernel::checks::threads::collapsing_loops;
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

fn directive(term: &Term) -> Option<&str> {
    term.notes().pragmas.iter().find_map(|pragma| pragma.strip_prefix("omp"))
}

/// Adopts the pragma of the loop, and that of an outer loop which collapses it.
pub fn adopt_around(session: &mut Session, id: NodeId) -> Result<()> {
    collapsing_loops(session.program(), id)?.iter().try_for_each(|outer| adopt(session, outer.id()))?;
    adopt(session, id)
}

fn adopt(session: &mut Session, id: NodeId) -> Result<()> {
    let (term, _) = session.program().for_loop(id)?;
    let Some(text) = directive(&term) else { return Ok(()) };
    variable_localize::localize_all(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let refusal = |why: String| {
            Diagnostic::refused(format!("`#pragma omp{text}` cannot follow the loop: {why}"))
                .at(&term, "it governs this loop")
                .help("remove the pragma; `parallel` and `simd` are proved, and put it back")
        };
        let (mode, private) =
            parse(text).map_err(|clause| refusal(format!("the tool does not know `{clause}` here")))?;
        let current = edit.term(id)?;
        let assigned = optitrust_analysis::Writes::of([&current]).vars;
        if let Some(var) =
            current.free_vars().intersection(&assigned).find(|var| private.iter().any(|name| name == var.name()))
        {
            return Err(refusal(format!("`{var}` is private, but values may flow through it")));
        }
        let bare = current.with_notes(|notes| notes.pragmas.retain(|pragma| !pragma.starts_with("omp")));
        edit.replace(id, bare.with_loop(|header| header.mode = mode))?;
        let (proof, reductions) = concurrency::check_independent(edit, id)
            .map_err(|error| error.context("the loop's own pragma is not proved"))?;
        edit.because("no iteration touches what another writes");
        edit.rely_on(proof, id)?;
        let adopted = edit.term(id)?.with_loop(|header| header.mode.reductions = reductions);
        edit.replace(id, adopted)
    })
}

/// The mode that the directive asks for and the variables that it makes private, or else a clause that is unknown.
fn parse(text: &str) -> std::result::Result<(LoopMode, Vec<String>), String> {
    let (mut words, mut parallel, mut private) = (vec![], Parallel::default(), vec![]);
    for clause in text.split(')') {
        let (names, arguments) = clause.split_once('(').unwrap_or((clause, ""));
        let mut names: Vec<&str> = names.split([' ', '\t', ',']).filter(|name| !name.is_empty()).collect();
        let name = if clause.contains('(') { names.pop() } else { None };
        words.extend(names);
        match name {
            None | Some("shared" | "default" | "reduction") => {}
            Some("private" | "firstprivate" | "lastprivate") => {
                private.extend(arguments.split(',').map(|var| var.trim().to_owned()))
            }
            Some("schedule") => {
                parallel.schedule = Some(omp_for::schedule(arguments).map_err(|_| format!("schedule({arguments})"))?)
            }
            Some("collapse") => {
                parallel.collapse = arguments.trim().parse().map_err(|_| format!("collapse({arguments})"))?
            }
            Some(other) => return Err(other.to_owned()),
        }
    }
    match words[..] {
        ["parallel", "for"] => Ok((LoopMode { parallel: Some(parallel), ..LoopMode::default() }, private)),
        ["parallel", "for", "simd"] => {
            Ok((LoopMode { parallel: Some(parallel), simd: true, ..LoopMode::default() }, private))
        }
        ["simd"] if parallel == Parallel::default() => Ok((LoopMode { simd: true, ..LoopMode::default() }, private)),
        _ => Err(words.join(" ")),
    }
}
