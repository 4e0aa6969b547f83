use crate::{
    Call, Example, Param, ParamType, Session, Step,
    basic::prepare_loop,
    layout::{
        buffer::{Buffer, declaration_of},
        spells,
    },
};
use optitrust_analysis::{Access, Base, Proof, Variables};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Storage, Term, Var};
use optitrust_kernel::Program;
use optitrust_legality::{
    buffers::array_type,
    motion::{in_long, signed},
    steady::Steady,
};

pub const STEP: Step = Step {
    name: "Matrix.localize",
    params: &[Param::TARGET, Param::required("var", ParamType::Text)],
    summary: "Gives each iteration of a loop its own copy of a scratch array, which the function declares outside the loop, \
        perhaps as `static`, or gets from `malloc`.",
    condition: "Only subscripts reach the array. An iteration surely writes each cell before it reads \
        it, and so does any other loop that reads the array.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  static double row[8];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
}
",
        script: r#"Matrix.localize([cFor("i")], var="row")
Omp.parallel_for([cFor("i")])"#,
    },
    run: |session, args| {
        let var: String = args.get("var")?;
        session.for_each(&args.target()?, |session, id| localize(session, id, &var))
    },
};

/// The arrays that every iteration of the loop writes and reads at subscripts which do not name its index.
pub fn scratch_arrays(program: &Program, term: &Term) -> Vec<Var> {
    let (Some(header), Ok(function)) = (term.as_loop(), program.function_around(term.id())) else { return vec![] };
    let variables = Variables::of(&function);
    let is_scratch = |var: &Var| {
        let is_cell = |place: &Term| matches!(place.kind(), Kind::Index(..)) && place.root_var() == Some(var);
        let is_store = |part: &Term| matches!(part.kind(), Kind::Set { place, op: None, .. } if is_cell(place));
        (var.ty().is_array() || variables.is_allocated(var))
            && term.descendants().any(is_store)
            && !reads(term, var).is_empty()
            && term.descendants().all(|part| !is_cell(part) || !part.mentions(&header.index))
    };
    term.free_vars().into_iter().filter(is_scratch).collect()
}

pub fn localize(session: &mut Session, id: NodeId, name: &str) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id).named("var", name), |edit| {
        let ((term, header), function) = (edit.for_loop(id)?, edit.function_around(id)?);
        let declaration =
            header.body.free_vars().iter().filter(|var| var.name() == name).find_map(|var| declaration_of(edit, var));
        let declaration = declaration.ok_or_else(|| {
            Diagnostic::refused(format!("the loop uses no array `{name}` that this file declares outside it"))
                .at(&term, "this loop")
        })?;
        let buffer = Buffer::declared_at(edit, declaration)?;
        let (var, variables) = (&buffer.var, Variables::of(&function));
        let refuse = |why: &str, part: &Term| Diagnostic::refused(format!("`{var}` {why}")).at(part, "here");
        if buffer.scope.as_function().is_none() {
            let refusal = refuse("is a variable of the file, which other code may read", &buffer.declaration);
            return Err(refusal.help("if only this function uses it, `Variable.to_local` moves it there"));
        }
        let is_subscripted = match buffer.allocation {
            Some(_) => {
                variables.is_allocated(var) && variables.is_uncopied(var) && !variables.writes.vars.contains(var)
            }
            None => var.ty().is_array() && !variables.addressed().contains(var),
        };
        let is_measured = |part: &Term| matches!(part.kind(), Kind::SizeOf(_)) && spells(part, name);
        if !is_subscripted || term.descendants().any(is_measured) || header.body.fixed_use_of(var).is_some() {
            return Err(refuse("is not an array that only subscripts reach", &buffer.declaration));
        }
        let is_fixed = |length: &Term| length.constant_value().is_some() || Steady::is_fixed(length, &variables);
        if let Some(length) = buffer.lengths.iter().find(|length| !is_fixed(length)) {
            return Err(refuse("has a length that may change", length));
        }
        let mut proof = edit.proof(id)?;
        edit.prove(|edit| {
            check_own_values(edit, &term, var, &mut proof)?;
            for read in reads(&function, var).into_iter().filter(|read| term.path_to(read.id()).is_none()) {
                let mut around = edit.loops_around(read.id())?.into_iter().filter(|other| other.path_to(id).is_none());
                if !around.any(|other| proof.attempt(|proof| check_own_values(edit, &other, var, proof)).is_ok()) {
                    return Err(refuse("may be read after the loop has written it", read));
                }
            }
            edit.because("no value flows into or out of an iteration through the array");
            Ok(())
        })?;

        let lengths = buffer.lengths.iter().map(Term::duplicate);
        let ty = match buffer.allocation {
            Some(_) => {
                let cells = lengths.map(|length| signed(&length)).reduce(|a, b| in_long(BinOp::Mul, a, b));
                array_type(&buffer.cell, vec![cells.unwrap_or_else(|| Term::int(1))])
            }
            None => array_type(&buffer.cell, lengths.collect()),
        };
        let own = var.derive(name, ty, Storage::Scratch);
        let body =
            header.body.rewrite(&mut |part| (part.as_read().or(part.as_var()) == Some(var)).then(|| Term::var(&own)));
        let statements = [&[Term::declare(&own, None)], body.statements()].concat();
        edit.replace(id, term.with_loop(|header| header.body = body.with_statements(statements)))
    })
}

/// The terms that may read the array's cells.
fn reads<'t>(code: &'t Term, var: &Var) -> Vec<&'t Term> {
    let is_read = |part: &&Term| match part.kind() {
        Kind::Get(place) | Kind::Increment { place, .. } | Kind::Set { place, op: Some(_), .. } => {
            place.as_var().is_none() && place.root_var() == Some(var)
        }
        _ => false,
    };
    code.descendants().filter(is_read).collect()
}

/// Proves that each iteration of the loop reads only those cells of the array that it has written.
fn check_own_values(program: &Program, term: &Term, var: &Var, proof: &mut Proof) -> Result<()> {
    let region = program.region(term.id())?;
    proof.assume(region.premises().iter().cloned());
    let refuse = |why: &str, access: &Access| Diagnostic::refused(format!("`{var}` {why}")).at(&access.term, "here");
    // A call could come back into this function.
    let is_unknown = |access: &&Access| {
        !access.term.is_place() && (access.location.base == Base::Everything || access.location.base.var() == Some(var))
    };
    if let Some(call) = region
        .accesses()
        .iter()
        .find(is_unknown)
        .filter(|call| !var.is_automatic() || call.location.base != Base::Everything)
    {
        return Err(refuse("may be used by a call", call));
    }
    let is_own = |access: &&Access| access.location.base.var() == Some(var) || access.term.root_var() == Some(var);
    let mut own =
        region.accesses().iter().filter(is_own).filter(|access| access.mode.reads() && access.term.as_var().is_none());
    match own.find(|read| read.location.base.var() != Some(var) || !region.is_set_before(read)) {
        Some(read) => Err(refuse("may hold a value from before the iteration", read)),
        None => Ok(()),
    }
}
