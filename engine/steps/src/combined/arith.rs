//! Searches over expressions. Each result is applied, and checked again, by `Rewrite.chain`.

use crate::{
    Args, Example, Param, ParamType, Session, Step, StepKind, Target,
    basic::scalars::rewrite_chain::{problem_at, recorded},
};
use optitrust_ast::{Kind, NodeId, Result, Term};
use optitrust_kernel::Program;
use optitrust_rules::arith::{Chain, Problem, RuleSet, Scope, map_expressions};

const PARAMS: &[Param] = &[Param::TARGET, Param::optional("nosimpl", ParamType::Target, "None")];

pub const SIMPL: Step = Step {
    name: "Arith.simpl",
    params: PARAMS,
    summary: "Replaces each arithmetic expression in the target by the cheapest equal one found. A repeated part counts \
              once, and a part that a loop does not change counts less. What `nosimpl` matches stays as it is, here and in the other \
              steps that search, as under the papers' `Arith.with_nosimpl`.",
    condition: "None: it leaves alone what it cannot prove. Floating point keeps every bit unless `fp=\"relaxed\"`, and \
                integers gain no overflow.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[(2 * i + 1) / 2] = (a[i] * 1.0 - 0.0) / 4.0;
}
",
        script: r#"Arith.simpl([cFor("i")])"#,
    },
    run: |session, args| search_each(session, args, |session, _, ids| simplify(session, ids)),
};

/// The papers' name for going into the parts of the target, which `Arith.simpl` does anyway.
pub const SIMPL_REC: Step = Step {
    name: "Arith.simpl_rec",
    summary: "Another name for `Arith.simpl`.",
    example: Example { script: r#"Arith.simpl_rec([cFunBody("kernel")])"#, ..SIMPL.example },
    ..SIMPL
};

pub const EXPAND: Step = Step {
    name: "Arith.expand",
    params: PARAMS,
    summary: "Multiplies out the expressions in the target, other than subscripts, and collects equal terms.",
    condition: "Floating point needs `fp=\"relaxed\"`. A signed product or sum that is new must provably fit its type, \
                or else `long`.",
    example: Example {
        c: "\
void kernel(int n, double *a, double x) {
  for (int i = 0; i < n; i++) a[i] = (a[i] + x) * (a[i] - x);
}
",
        script: r#"options(fp="relaxed")
Arith.expand([cArrayWrite("a")])"#,
    },
    run: |session, args| reshape(session, args, Problem::expand),
};

pub const FACTOR: Step = Step {
    name: "Arith.factor",
    params: PARAMS,
    summary: "Takes common factors out of the sums in the target, other than subscripts, the commonest first. A \
              polynomial gets Horner's form.",
    condition: EXPAND.condition,
    example: Example {
        c: "\
void kernel(int n, double *a, double x) {
  for (int i = 0; i < n; i++) a[i] = 3 * x * x * x + a[i] * x * x + 2 * x + 1;
}
",
        script: r#"options(fp="relaxed")
Arith.factor([cArrayWrite("a")])"#,
    },
    run: |session, args| reshape(session, args, Problem::factor),
};

/// Recorded as a search, so that a saved script has the chains instead.
/// `run` gets each match, and the expressions in it that may change.
fn search_each(
    session: &mut Session,
    args: &Args,
    run: impl Fn(&mut Session, NodeId, Vec<NodeId>) -> Result<()>,
) -> Result<()> {
    session.current().kind = StepKind::Search;
    let kept = args.get::<Option<Target>>("nosimpl")?.map_or(Ok(vec![]), |kept| kept.resolve(session.program()))?;
    session.for_each(&args.target()?, |session, target| {
        let program = session.program();
        let holds =
            |outer: NodeId, inner: NodeId| program.term(outer).is_ok_and(|outer| outer.path_to(inner).is_some());
        let mut ids = expressions(program, target)?;
        ids.retain(|&id| !kept.iter().any(|&kept| holds(kept, id) || holds(id, kept)));
        run(session, target, ids)
    })
}

pub fn simpl(session: &mut Session, target: NodeId) -> Result<()> {
    simplify(session, expressions(session.program(), target)?)
}

fn simplify(session: &mut Session, ids: Vec<NodeId>) -> Result<()> {
    for id in ids {
        apply(session, id, |problem, rules| Ok(problem.simplify(rules)))?;
    }
    Ok(())
}

/// A target may hold expressions that must stay as they are, so it is refused only if none could be rewritten.
fn reshape(session: &mut Session, args: &Args, search: fn(&Problem, &RuleSet) -> Result<Chain>) -> Result<()> {
    search_each(session, args, |session, target, mut ids| {
        let term = session.program().term(target)?;
        let subscripts = term.descendants().filter_map(|part| match part.kind() {
            Kind::Index(_, subscript) => Some(subscript),
            _ => None,
        });
        let skipped: Vec<NodeId> = subscripts.flat_map(Term::descendants).map(Term::id).collect();
        ids.retain(|id| !skipped.contains(id));
        // An expression with a side effect is refused with that reason.
        if ids.is_empty() && matches!(term.kind(), Kind::Binary(..)) && args.get::<Option<Target>>("nosimpl")?.is_none()
        {
            ids.push(target);
        }
        let outcomes: Vec<_> =
            ids.into_iter().map(|id| session.attempt(|session| apply(session, id, search))).collect();
        let has_changed = outcomes.iter().any(|outcome| matches!(outcome, Ok(true)));
        outcomes.into_iter().filter(|_| !has_changed).try_for_each(|outcome| outcome.map(drop))
    })
}

/// The largest arithmetic expressions in the target, each after those in its operands.
fn expressions(program: &Program, target: NodeId) -> Result<Vec<NodeId>> {
    let mut ids = vec![];
    let is_pure = |function: &_| program.is_pure_function(function);
    map_expressions(&program.term(target)?, &Scope::default(), &is_pure, &mut |term, _| {
        ids.push(term.id());
        term.clone()
    });
    Ok(ids)
}

/// Returns whether the expression changed.
fn apply(session: &mut Session, id: NodeId, search: fn(&Problem, &RuleSet) -> Result<Chain>) -> Result<bool> {
    let program = session.program();
    let (problem, term) = (problem_at(program, id)?, program.term(id)?);
    let chain = search(&problem, &program.options().rules).map_err(|error| error.at(&term, "in this expression"))?;
    if !chain.is_empty() {
        session.call(recorded(program, id, &problem, &chain))?;
    }
    Ok(!chain.is_empty())
}
