use crate::{Args, Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{NodeId, Result, SourceFile};
use optitrust_kernel::Program;
use optitrust_rules::arith::{Chain, Problem, RuleSet, Scope};

/// Rules of the user's, as lines of a rule file, so that a saved script needs no `--rules`.
pub(crate) const RULES: Param = Param::optional("rules", ParamType::List(&ParamType::Text), "[]");

pub const STEP: Step = Step {
    name: "Rewrite.chain",
    params: &[Param::required("links", ParamType::List(&ParamType::Text)), Param::TARGET, RULES],
    summary: "Rewrites an expression by a chain of named rules, with no search. Each link gives a rule, the path to a \
              part, and what the part becomes. `rules` adds rules of your own, which count as trusted.",
    condition: "The expression has no side effect, each link is an instance of its rule whose conditions hold, and the \
                result cannot overflow or trap where the original does not.",
    example: Example {
        c: "\
void kernel(int n, unsigned *a, unsigned b, unsigned c) {
  for (int i = 0; i < n; i++) a[i] = b * a[i] + a[i] * c;
}
",
        script: r#"Rewrite.chain(["mul_commute at 0: _1 * b", "distribute: _1 * (b + c)"], [cWrite(), dRHS])"#,
    },
    run,
};

fn run(session: &mut Session, args: &Args) -> Result<()> {
    let (links, own): (Vec<String>, Vec<String>) = (args.get("links")?, args.get("rules")?);
    let mut rules = RuleSet::default();
    rules.add(&SourceFile::new("rules", own.join("\n")))?;
    if !own.is_empty() {
        session.rely_on_rules(&own)?;
    }
    session.for_each(&args.target()?, |session, id| {
        session.basic(call(&links, id, &own), |edit| {
            let problem = problem_at(edit, id)?;
            let chain = links.iter().map(|link| problem.read_link(link)).collect::<Result<Chain>>()?;
            let term = edit.term(id)?;
            let result = problem.check(&chain, &rules).map_err(|error| error.at(&term, "in this expression"))?;
            edit.because(format!("`{}` equals `{}`", problem.show(problem.root()), problem.show(&result)));

            edit.replace(id, problem.raise(&result)?)
        })
    })
}

fn call(links: &[String], id: NodeId, own_rules: &[String]) -> Call {
    let rules = Some(own_rules.to_vec()).filter(|rules| !rules.is_empty());
    Call::new(STEP.name).arg(links.to_vec()).arg(id).named("rules", rules)
}

/// The expression `id`, with what its loops and branches say about its operands.
pub fn problem_at(program: &Program, id: NodeId) -> Result<Problem> {
    let scope = Scope::at(program.root(), &program.path(id)?);
    Problem::new(&program.term(id)?, &scope, &|function| program.is_pure_function(function), program.options().relaxed)
}

/// The call that replays what a search found for the expression `id`, with the user's rules that it needs.
pub fn recorded(program: &Program, id: NodeId, problem: &Problem, chain: &Chain) -> Call {
    let links: Vec<String> = chain.iter().map(|link| problem.write_link(link)).collect();
    call(&links, id, &own_rules(&program.options().rules, chain))
}

/// The text of the user's rules in the chain.
pub(crate) fn own_rules(rules: &RuleSet, chain: &Chain) -> Vec<String> {
    let rules = rules.iter().filter(|rule| rule.is_trusted);
    rules.filter(|rule| chain.iter().any(|link| link.rule == rule.name)).map(|rule| rule.text.clone()).collect()
}
