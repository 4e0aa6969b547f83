use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Proof, Variables, Writes, is_live_after, reads_before_writing};
use optitrust_ast::{BinOp, Kind, NodeId, Path, Result, Storage, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::{bounds, headers};

pub const STEP: Step = Step {
    name: "Variable.localize",
    params: &[Param::TARGET],
    summary: "Declares the indices and temporaries of a loop nest in the loops that use them. The loop steps do this \
              by themselves. If the index of the outermost loop is read later, it gets its last value beforehand.",
    condition: "None: a variable is left alone if a value may flow into or out of an iteration through it.",
    example: Example {
        c: "\
int kernel(int n, double *a) {
  int i;
  double t;
  for (i = 0; i < n; i++) {
    t = a[i] + 1;
    a[i] = t * t;
  }
  return i;
}
",
        script: r#"Variable.localize([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, localize_all),
};

/// Records no step if there is nothing to do. Statements keep their identities.
pub fn localize_all(session: &mut Session, id: NodeId) -> Result<()> {
    let (function, path) = session.program().place_in_function(id)?;
    let variables = Variables::of(&function);
    let localized = localize_below(function.clone(), &path, &variables);
    let is_outer = |header: &optitrust_ast::Loop| !header.declares && variables.is_register(&header.index);
    let has_outer_index = localized.at(&path).as_loop().is_some_and(is_outer);
    #[expect(clippy::disallowed_methods, reason = "the step asks again, with its own proof")]
    let sets_last_value = has_outer_index && last_value(session.program(), id, &mut Proof::detached()).is_ok();
    if localized.is(&function) && !sets_last_value {
        return Ok(());
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        edit.because("each of these variables is assigned before it is read in an iteration, and not read afterwards");
        let mut proof = edit.proof(id)?;
        let assignment = sets_last_value.then(|| last_value(edit, id, &mut proof)).transpose()?;
        edit.replace(function.id(), localized.clone())?;
        let Some(assignment) = assignment else { return Ok(()) };
        edit.splice(id, vec![assignment, with_own_index(localized.at(&path))])
    })
}

/// Works from the inside out, so that a variable lands in the innermost loop that can have it.
fn localize_below(mut function: Term, path: &Path, variables: &Variables) -> Term {
    let term = function.at(path).clone();
    if !term.descendants().any(|part| matches!(part.kind(), Kind::For(_) | Kind::Repeat(_))) {
        return function;
    }
    for position in 0..term.children().len() {
        function = localize_below(function, &path.child(position), variables);
    }
    if !matches!(term.kind(), Kind::For(_) | Kind::Repeat(_)) {
        return function;
    }
    let body_path = path.child(3);
    let body = function.at(&body_path).clone();
    for var in Writes::of([&body]).vars.intersection(&body.free_vars()) {
        let body = function.at(&body_path);
        if variables.is_register(var)
            && body.fixed_use_of(var).is_none()
            && !reads_before_writing(body.statements(), var)
            && !is_live_after(&function, &body_path, var)
        {
            function = function.replace_at(&body_path, with_own_variable(body, var));
        }
    }
    match function.at(path).as_loop() {
        Some(header)
            if !header.declares
                && variables.is_register(&header.index)
                && !header.start.mentions(&header.index)
                && !is_live_after(&function, path, &header.index) =>
        {
            function.replace_at(path, with_own_index(function.at(path)))
        }
        _ => function,
    }
}

fn local_copy(var: &Var) -> Var {
    var.derive(var.name(), var.ty().unqualified(), Storage::Local)
}

fn with_own_index(term: &Term) -> Term {
    let Some(old) = term.as_loop().map(|header| &header.index) else { return term.clone() };
    term.renamed_inside(old, &local_copy(old)).with_loop(|header| header.declares = true)
}

/// The block with a variable of its own in place of `var`, which it names.
pub(crate) fn with_own_variable(body: &Term, var: &Var) -> Term {
    let own = local_copy(var);
    let mut statements = body.rename(var, &own).statements().to_vec();
    let first = statements.iter().position(|statement| statement.mentions(&own)).unwrap_or(0);
    match statements[first].kind() {
        Kind::Set { place, op: None, value } if place.as_var() == Some(&own) && !value.mentions(&own) => {
            statements[first] =
                statements[first].with_kind(Kind::Let(own, Some(value.clone()))).with_type(Type::void());
        }
        _ => statements.insert(first, Term::declare(&own, None)),
    }
    body.with_statements(statements)
}

/// The assignment of the value that the index has after the loop.
fn last_value(program: &Program, id: NodeId, proof: &mut Proof) -> Result<Term> {
    let (term, header) = program.for_loop(id)?;
    let region = program.region(id)?;
    let range = region.range(&term, proof)?;
    headers::require_fixed_header(&region, &term, proof)?;
    bounds::require_small(&region, &term, proof)?;
    let (start, sign) = (bounds::start_of(&header).duplicate(), range.step.signum());
    let end =
        bounds::plus(bounds::stop_of(&header).duplicate(), sign * i128::from(bounds::is_inclusive(header.comparison)));
    let end = Term::binary(if sign > 0 { BinOp::Max } else { BinOp::Min }, start.duplicate(), end);
    let last = if range.step.abs() == 1 {
        end
    } else {
        let (far, near) = if sign > 0 { (end, start.duplicate()) } else { (start.duplicate(), end) };
        let distance = bounds::plus(Term::binary(BinOp::Sub, far, near), range.step.abs() - 1);
        let steps = Term::binary(BinOp::Div, distance, Term::int(range.step.abs()));
        Term::binary(BinOp::Add, start, Term::binary(BinOp::Mul, Term::int(range.step), steps))
    };
    Ok(Term::var(term.receiver_of(&header.index)).set(last))
}
