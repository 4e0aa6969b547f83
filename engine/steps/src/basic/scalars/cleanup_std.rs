use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use optitrust_rules::arith::{Reach, Scope, tidy};
use std::collections::BTreeSet;

pub const STEP: Step = Step {
    name: "Cleanup.std",
    params: &[Param::optional("target", ParamType::Target, "None")],
    summary: "Tidies the code that steps changed, in the whole file or in a target: simplifies indices and bounds, drops \
              branches that cannot be taken, and drops the unused local variables that steps made.",
    condition: "None: only what ranges prove is simplified, and floating-point arithmetic is left alone.",
    example: Example {
        c: "\
typedef struct { double x, y; } vect;
double kernel(const vect *a) {
  const vect v = a[0];
  return v.x;
}
",
        script: r#"Struct.to_variables([cVarDef("v")])
Cleanup.std()"#,
    },
    run: |session, args| match args.get::<Option<Target>>("target")? {
        Some(target) => session.for_each(&target, |session, id| clean_up(session, Some(id))),
        None => clean_up(session, None),
    },
};

pub fn clean_up(session: &mut Session, target: Option<NodeId>) -> Result<()> {
    session.basic(Call::new(STEP.name).named("target", target), |edit| {
        edit.because("each new expression has the same value and cannot overflow, and nothing reads what is dropped");
        let path = edit.path(target.unwrap_or(edit.root().id()))?;
        let scope = Scope::at(edit.root(), &path);
        let tidied = tidy(edit.root().at(&path), &scope, &|function| edit.is_pure_function(function), Reach::Generated);
        let id = tidied.id();
        let root = edit.root().replace_at(&path, tidied);
        edit.replace_root(root);

        let in_source: BTreeSet<Var> = edit.unit().root.descendants().flat_map(Term::declared).cloned().collect();
        loop {
            let region = edit.term(id)?;
            let is_droppable = |(term, var): &(&Term, &Var)| {
                !in_source.contains(var) && term.id() != id && has_no_effect(term, var, edit)
            };
            let dropped: Vec<NodeId> = unused(&region).filter(is_droppable).map(|(term, _)| term.id()).collect();
            if dropped.is_empty() {
                return Ok(());
            }
            dropped.into_iter().try_for_each(|declaration| edit.remove(declaration))?;
        }
    })
}

/// The declarations of local variables that nothing names.
fn unused(region: &Term) -> impl Iterator<Item = (&Term, &Var)> {
    let named: BTreeSet<Var> = region.descendants().flat_map(Term::named).collect();
    region.descendants().filter_map(move |term| match term.kind() {
        Kind::Let(var, _) if var.is_automatic() && !named.contains(var) => Some((term, var)),
        _ => None,
    })
}

fn has_no_effect(declaration: &Term, var: &Var, program: &Program) -> bool {
    [declaration].into_iter().chain(var.ty().lengths()).all(|term| program.is_pure(term))
}
