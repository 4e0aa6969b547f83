use crate::{Call, Example, Param, ParamType, Step, pattern};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Position, Program};

pub const STEP: Step = Step {
    name: "Variable.intro_pattern_array",
    params: &[
        Param::TARGET,
        Param::required("pattern", ParamType::Text),
        Param::required("pattern_vars", ParamType::Text),
        Param::optional("pattern_aux_vars", ParamType::Text, "\"\""),
        Param::optional("const", ParamType::Bool, "True"),
    ],
    summary: "The targets are expressions that all fit `pattern`. Each of `pattern_vars` becomes an array of the values \
              that it has in them, so that they differ only in a subscript. `pattern_aux_vars` stand for what stays.",
    condition: "The values that go into the arrays are constants.",
    example: Example {
        c: "\
void kernel(double *w, double x) {
  w[0] = 1. + -1. * x;
  w[1] = 0. + 1. * x;
  w[2] = 0.5 + 2. * x;
}
",
        script: r#"Variable.intro_pattern_array([nbMulti, cWrite(), dRHS], pattern="base + slope * x", pattern_vars="double base, slope")"#,
    },
    run: |session, args| {
        let (target, is_const) = (args.target()?, args.get::<bool>("const")?);
        let texts: [String; 3] = [args.get("pattern")?, args.get("pattern_vars")?, args.get("pattern_aux_vars")?];
        let call =
            Call::new(STEP.name).arg(target.clone()).named("pattern", &*texts[0]).named("pattern_vars", &*texts[1]);
        session.basic(call.named("pattern_aux_vars", &*texts[2]).named("const", is_const), |edit| {
            edit.because("each cell holds the constant that it replaces, and is never written");
            let ids = target.resolve(edit)?;
            if ids.is_empty() { Ok(()) } else { introduce(edit, &ids, &texts, is_const) }
        })
    },
};

fn introduce(program: &mut Program, ids: &[NodeId], [text, varying, kept]: &[String; 3], is_const: bool) -> Result<()> {
    let varying = pattern::declare(varying, program, ids[0])?;
    let variables = [varying.clone(), pattern::declare(kept, program, ids[0])?].concat();
    let pattern = pattern::parse(text, &variables, program, ids[0])?;
    let position = before_all(program, ids)?;
    let mut matches = vec![];
    for &id in ids {
        let term = program.term(id)?;
        let refusal = || Diagnostic::refused(format!("a target does not have the form `{text}`")).at(&term, "this one");
        matches.push(pattern::matching(&pattern, &variables, &term).ok_or_else(refusal)?);
    }

    let mut declarations = vec![];
    for variable in &varying {
        let mut values = vec![];
        for (at, bindings) in matches.iter().enumerate() {
            let value = bindings
                .get(variable)
                .ok_or_else(|| Diagnostic::unusable(format!("the pattern has no `{variable}`")))?;
            if !is_constant(value) {
                return Err(Diagnostic::refused(format!("`{variable}` is not a constant in target {}", at + 1))
                    .at(value, "its value")
                    .help("declare it in `pattern_aux_vars` instead"));
            }
            values.push(value.clone());
        }
        let cell = if is_const { variable.ty().constant() } else { variable.ty().clone() };
        let ty = cell.array_of(Term::int(ids.len() as i128));
        let array = Var::local(&program.choose_name(variable.name(), ids[0])?, ty.clone());
        declarations.push(Term::declare(&array, Some(Term::new(Kind::Aggregate(values), ty))));
        for (at, bindings) in matches.iter_mut().enumerate() {
            bindings.insert(variable.clone(), Term::var(&array).index(Term::int(at as i128)).get());
        }
    }
    program.insert(position, declarations)?;
    let mut instances = ids.iter().zip(&matches);
    instances.try_for_each(|(&id, bindings)| {
        program.replace(id, pattern.duplicate().replace_vars(&Default::default(), bindings))
    })
}

fn is_constant(term: &Term) -> bool {
    match term.without_casts().kind() {
        Kind::Float(_) => term.ty().as_float().is_some(),
        Kind::Unary(..) | Kind::Binary(..) if term.ty().as_float().is_some() => {
            term.children().into_iter().all(is_constant)
        }
        _ => term.without_casts().constant_value().is_some(),
    }
}

/// Before the first statement, in the innermost block that holds all the terms.
fn before_all(program: &Program, ids: &[NodeId]) -> Result<Position> {
    let function = program.function_around(ids[0])?;
    if let Some(label) = function.first_label() {
        return Err(Diagnostic::refused("a `goto` could skip the initialisation of the arrays").at(label, "here"));
    }
    let mut statement = program.statement_around(ids[0])?;
    loop {
        let block = program.parent(statement.id())?;
        if ids.iter().all(|&id| block.path_to(id).is_some()) {
            return Ok(Position::Before(statement.id()));
        }
        statement = program.statement_around(block.id())?;
        if statement.as_function().is_some() {
            return Err(Diagnostic::refused("the targets are in more than one function").at(&statement, "the first"));
        }
    }
}
