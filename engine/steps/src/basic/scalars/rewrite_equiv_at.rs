use super::rewrite_chain::{RULES, own_rules, problem_at};
use crate::{Call, Example, Param, ParamType, Session, Step, pattern};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, SourceFile, Term};
use optitrust_kernel::{Edit, Program};
use optitrust_rules::arith::{RuleSet, Scope, is_rewritable};

pub const STEP: Step = Step {
    name: "Rewrite.equiv_at",
    params: &[Param::required("rule", ParamType::Text), Param::TARGET, RULES],
    summary: "Rewrites by an equation in C, `declarations ==> left == right`, whose variables stand for any expressions \
              of their types. It applies to the target, or else to the outermost matches inside it.",
    condition: "The arithmetic rules prove the two sides equal where they stand, the matched code has no side effect, \
                and the right side cannot overflow or trap where the left does not.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = 1. - a[i];
}
",
        script: r#"Rewrite.equiv_at("double a; ==> 1. - a == 1. + (-1.) * a", [cWrite(), dRHS])"#,
    },
    run: |session, args| {
        let rule: String = args.get("rule")?;
        let mut rules = session.program().options().rules.clone();
        rules.add(&SourceFile::new("rules", args.get::<Vec<String>>("rules")?.join("\n")))?;
        let mut own = vec![];
        session.for_each(&args.target()?, |session, id| {
            equiv_at(session, &rule, &rules, id).map(|used| own.extend(used))
        })?;
        own.sort();
        own.dedup();
        if own.is_empty() { Ok(()) } else { session.rely_on_rules(&own) }
    },
};

/// Returns the user's rules that the proof needed.
fn equiv_at(session: &mut Session, rule: &str, rules: &RuleSet, id: NodeId) -> Result<Vec<String>> {
    session.basic(Call::new(STEP.name).arg(rule).arg(id), |edit| {
        let mut used = vec![];
        for (old, new) in instances(edit, rule, id)? {
            used.extend(edit.prove(|edit| prove_equal(edit, &old, &new, rules))?.into_iter().flatten());
            edit.replace(old.id(), new)?;
        }
        Ok(used)
    })
}

/// Proves that `new` may stand where `old` does, and returns the user's rules that this needed.
pub(crate) fn prove_equal(edit: &mut Edit, old: &Term, new: &Term, rules: &RuleSet) -> Result<Vec<String>> {
    let mut problem = problem_at(edit, old.id())?;
    let scope = Scope::at(edit.root(), &edit.path(old.id())?);
    let goal = is_rewritable(new, &|function| edit.is_pure_function(function))
        .then(|| problem.lower(new, &scope))
        .flatten()
        .ok_or_else(|| Diagnostic::refused("the right side is not arithmetic without side effects"))?;
    let chain = problem.prove(&goal, rules).map_err(|error| error.at(old, "rewritten here"))?;
    edit.because(chain.iter().map(|link| problem.write_link(link)).collect::<Vec<_>>().join("; "));
    Ok(own_rules(rules, &chain))
}

/// The matches of the left side, each with what it becomes.
fn instances(program: &Program, rule: &str, id: NodeId) -> Result<Vec<(Term, Term)>> {
    let malformed = |problem: &str| {
        Diagnostic::unusable(format!("the rule {problem}")).help("a rule reads `double a, b; ==> a - b == a + (-b)`")
    };
    let (declarations, equation) = rule.split_once("==>").ok_or_else(|| malformed("has no `==>`"))?;
    let variables = pattern::declare(declarations, program, id)?;
    let equation = pattern::parse(equation.trim().trim_end_matches(';'), &variables, program, id)?;
    let Kind::Binary(BinOp::Eq, left, right) = equation.kind() else { return Err(malformed("is not an equation")) };
    if let Some(free) = variables.iter().find(|variable| right.mentions(variable) && !left.mentions(variable)) {
        return Err(malformed(&format!("has `{free}` on the right side only")));
    }

    // A target that names a variable or a cell means its value.
    let parent = program.parent(id)?;
    let target = if matches!(parent.kind(), Kind::Get(_)) { parent } else { program.term(id)? };
    let mut found = vec![];
    target.rewrite(&mut |term| {
        let bindings = pattern::matching(left, &variables, term).filter(|_| term.ty().is_arithmetic())?;
        let new = right.duplicate().replace_vars(&Default::default(), &bindings).converted(term.ty());
        found.push((term.clone(), new));
        Some(term.clone())
    });
    if found.is_empty() {
        return Err(Diagnostic::refused(format!("nothing in the target has the form `{}`", optitrust_c::show(left)))
            .at(&target, "the target")
            .help("a variable of the rule only stands for an expression of its own type"));
    }
    Ok(found)
}
