use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::buffers::spelled_subscripts;

pub const STEP: Step = Step {
    name: "Matrix.inline_constant",
    params: &[Param::TARGET, Param::optional("decl", ParamType::Target, "None")],
    summary: "Replaces the reads of constant tables in the target, or only those of the table `decl`, by their entries.",
    condition: "The table is `const`, and its entries are numbers. The subscripts are constants, or all the entries \
                are the same.",
    example: Example {
        c: "\
static const float taps[2][2] = {{0.25f, -1}, {3}};
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] = a[i] * taps[0][0] + taps[0][1] + taps[1][1];
}
",
        script: r#"Matrix.inline_constant([cFor("i")])"#,
    },
    run: |session, args| {
        let declaration =
            args.get::<Option<Target>>("decl")?.map(|decl| decl.resolve_one(session.program())).transpose()?;
        let only = declaration
            .map(|id| session.program().term(id))
            .transpose()?
            .and_then(|term| term.declared().first().cloned());
        session.for_each(&args.target()?, |session, id| {
            let parent = session.program().parent(id)?;
            let id = if matches!(parent.kind(), Kind::Get(_)) { parent.id() } else { id };
            match inline_constants(session, id, only.as_ref())? {
                true => Ok(()),
                false => Err(Diagnostic::refused("the target reads no known entry of a `const` table")
                    .at(&session.program().term(id)?, "here")
                    .help("unroll the loops over the table first")),
            }
        })
    },
};

/// Returns whether there was anything to replace, and records no step otherwise.
pub fn inline_constants(session: &mut Session, id: NodeId, only: Option<&Var>) -> Result<bool> {
    let (program, term) = (session.program(), session.program().term(id)?);
    let function = program.function_around(id)?;
    let new = term.rewrite(&mut |part| {
        let Kind::Get(place) = part.kind() else { return None };
        let table = place.root_var().filter(|table| table.ty().is_array() && only.is_none_or(|only| only == *table))?;
        let entry = entry(&initialiser(program, &function, table)?, table.ty(), &spelled_subscripts(place, table)?)?;
        Some(entry.duplicate().converted(part.ty()))
    });
    if new.is(&term) {
        return Ok(false);
    }
    let declaration = only.and_then(|var| {
        program.root().descendants().find(|part| matches!(part.kind(), Kind::Let(..)) && part.declared().contains(var))
    });
    let call = Call::new(STEP.name).arg(id).named("decl", declaration.map(Term::id));
    session.basic(call, |edit| {
        edit.because("a `const` table keeps the values of its initialiser");
        edit.replace(id, new).map(|()| true)
    })
}

fn initialiser(program: &Program, function: &Term, table: &Var) -> Option<Term> {
    let qualifiers = table.ty().cell().qualifiers;
    let local = function.descendants().find(|part| part.declared().contains(table)).cloned();
    let declaration =
        local.or_else(|| program.definition(table)).filter(|_| qualifiers.constant && !qualifiers.volatile)?;
    if let Kind::Let(_, init) = declaration.kind() { init.clone() } else { None }
}

fn entry(init: &Term, ty: &Type, subscripts: &[&Term]) -> Option<Term> {
    let is_number = |part: &Term| {
        matches!(part.kind(), Kind::Int(_) | Kind::Float(_) | Kind::Unary(..) | Kind::Binary(..) | Kind::Cast(_))
    };
    let Some((subscript, rest)) = subscripts.split_first() else {
        return (ty.is_arithmetic() && init.descendants().all(is_number)).then(|| init.clone());
    };
    let (Kind::Aggregate(items), element) = (init.kind(), ty.element()?) else { return None };
    let length = ty.dimensions()[0].and_then(Term::constant_value).unwrap_or(items.len() as i128);
    let zero = if element.is_array() { Term::new(Kind::Aggregate(vec![]), element.clone()) } else { Term::int(0) };
    let at = |position: usize| entry(items.get(position).unwrap_or(&zero), element, rest);
    match subscript.constant_value() {
        Some(position) => at(usize::try_from(position).ok().filter(|_| position < length)?),
        None if subscript.descendants().all(|part| {
            is_number(part)
                || part.as_read().is_some() && !part.child(0).ty().qualifiers.volatile
                || part.as_var().is_some()
        }) =>
        {
            let first = at(0)?;
            let count = usize::try_from(length).ok()?.min(items.len() + 1);
            (1..count).all(|position| at(position).is_some_and(|other| other.same_as(&first))).then_some(first)
        }
        None => None,
    }
}
