use crate::{
    Call, Example, Param, ParamType, Session, Step, Target,
    matching::{Matching, check_pattern},
};
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Position, effects::Effects};
use optitrust_legality::motion::{check_defined, keep_apart, writes};

pub const STEP: Step = Step {
    name: "Function.uninline",
    params: &[Param::TARGET, Param::required("fct", ParamType::Target)],
    summary: "Replaces code by a call of the function that `fct` targets. The target is an expression, for a function \
        that only returns one; or else the first of as many statements as the function has.",
    condition: "The code is the function's body with an expression of the same type for each parameter. These have no \
        effect, cannot trap, and do not change while the code runs. No parameter is `restrict` or assigned.",
    example: Example {
        c: "\
void clear(double *row, int length) {
  for (int k = 0; k < length; k++) row[k] = 0;
}

void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
",
        script: r#"Function.uninline([cFor("i")], fct=[cFunDef("clear")])"#,
    },
    run: |session, args| {
        let definition = args.get::<Target>("fct")?.resolve_one(session.program())?;
        session.for_each(&args.target()?, |session, id| uninline(session, id, definition))
    },
};

pub fn uninline(session: &mut Session, id: NodeId, definition: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("fct", definition), |edit| {
        let (definition, target, caller) = (edit.term(definition)?, edit.term(id)?, edit.function_around(id)?);
        let function = definition.as_function().filter(|_| !definition.is(&caller)).ok_or_else(|| {
            Diagnostic::unusable("`fct` is not the definition of another function").at(&definition, "it matches this")
        })?;
        check_pattern(&definition, function)?;
        if let Some(caller) = caller.as_function() {
            edit.unit()
                .check_same_dialect(function.var.name(), caller.var.name())
                .map_err(|it| it.at(&target, "here"))?;
        }
        let (block, position) = edit.block_around(id)?;
        let (patterns, code) = match function.body.statements() {
            [only] if matches!(only.kind(), Kind::Return(Some(_))) => (only.children(), vec![&target]),
            all => (all.iter().collect(), block.statements()[position..].iter().take(all.len()).collect()),
        };
        let is_expression = patterns.len() == 1 && !patterns[0].is(function.body.child(0));
        let mut matching = Matching::new(&function.params);
        let differs = |part: &Term| {
            Diagnostic::refused(format!("the code is not the body of `{}`", function.var)).at(part, "it differs here")
        };
        if patterns.is_empty() || patterns.len() != code.len() {
            return Err(differs(&target));
        }
        patterns
            .iter()
            .zip(&code)
            .try_for_each(|(pattern, code)| matching.unify(pattern, code))
            .map_err(|part| differs(&part))?;
        let arguments: Option<Vec<Term>> =
            function.params.iter().map(|param| matching.arguments.get(param).map(Term::duplicate)).collect();
        let arguments = arguments.ok_or_else(|| {
            Diagnostic::refused(format!("`{}` does not use all its parameters", function.var)).at(&definition, "here")
        })?;
        let call = Term::call(Term::var(&function.var), arguments.clone());
        let returns =
            code.iter().flat_map(|term| term.descendants()).any(|part| matches!(part.kind(), Kind::Return(_)));
        if returns || is_expression && !call.ty().same_as(target.ty()) {
            return Err(differs(&target));
        }
        let inner: Vec<&Var> = matching.locals.values().collect();
        if let Some(argument) = arguments.iter().find(|argument| inner.iter().any(|var| argument.mentions(var))) {
            return Err(differs(argument));
        }
        let variables = Variables::of(&caller);
        if let Some(kept) = code
            .iter()
            .filter(|term| term.as_loop().is_none())
            .flat_map(|term| term.declared())
            .find(|var| !variables.is_private(var))
        {
            return Err(
                Diagnostic::refused(format!("a pointer to `{kept}` might outlive the call")).at(&target, "the target")
            );
        }
        edit.prove(|edit| {
            let (mut trial, mut proof) = (edit.trial(), edit.proof(id)?);
            trial.insert(Position::Before(id), arguments.clone())?;
            let first = arguments.first().map_or(id, Term::id);
            let region = trial.region_from(first, arguments.len() + code.len())?;
            // The operands of an expression without branches are all computed anyway.
            let branches = |part: &Term| {
                matches!(
                    part.kind(),
                    Kind::Conditional(..) | Kind::Binary(optitrust_ast::BinOp::And | optitrust_ast::BinOp::Or, ..)
                )
            };
            let is_straight = is_expression && !target.descendants().any(branches);
            let is_pure = |term: &Term| Effects::of(edit, &variables, term).is_pure();
            for argument in arguments.iter().filter(|_| !(is_straight && is_pure(&target))) {
                if !is_pure(argument) {
                    return Err(Diagnostic::refused("an argument would have an effect").at(argument, "here"));
                }
                check_defined(&trial, &region, argument, &[], &mut proof)?;
                keep_apart(
                    &region,
                    region.accesses_in(argument),
                    writes(region.accesses()),
                    "compute the argument only once",
                    &mut proof,
                )?;
            }
            edit.because(format!("inlining the call of `{}` gives the code back", function.var));
            Ok(())
        })?;

        if is_expression {
            edit.forget_settings();
            edit.replace(id, call)?;
        } else {
            edit.splice_range(block.id(), position..position + code.len(), vec![call])?;
        }
        edit.prove(|edit| edit.contracts().require_kept(&function.var, &edit.term(caller.id())?)).map(drop)
    })
}
