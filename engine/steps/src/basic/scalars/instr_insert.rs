use super::instr_delete::check_dead;
use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_ast::{Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::{
    Position, Program,
    copying::{check_copyable, copy},
};
use optitrust_legality::{
    evaluation::{sequencer, way_to},
    motion::{check_defined, check_idempotent},
};

pub const INSERT: Step = Step {
    name: "Instr.insert",
    params: &[Param::required("code", ParamType::Code), Param::TARGET],
    summary: "Inserts C statements at a place. Any that could be observed needs `trust=`.",
    condition: "Each statement declares a new name, or assigns a local variable whose value is not read. Its value cannot \
        trap or overflow, or the next statement computes it anyway.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[i] = t * t;
  }
}
",
        script: r#"Instr.insert("double scratch;", [tBefore, cFor("i")])
Variable.reuse("scratch", [cVarDef("t")])"#,
    },
    run: |session, args| {
        let code = args.code_text("code", session.program())?;
        session.for_each_position(&args.target()?, |session, position| insert(session, position, &code))
    },
};

pub const DUPLICATE: Step = Step {
    name: "Instr.duplicate",
    params: &[Param::TARGET],
    summary: "Puts a copy of a statement just after it, for later steps to move elsewhere.",
    condition: "Running it twice is as running it once: it reads nothing that it writes, and has no jump, I/O or allocation.",
    example: Example {
        c: "\
void kernel(double *a) {
  a[0] = a[1] * 2;
}
",
        script: r#"Instr.duplicate([cArrayWrite("a")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, duplicate),
};

pub fn insert(session: &mut Session, position: Position, code: &str) -> Result<()> {
    session.basic(Call::new(INSERT.name).arg(code).arg(position), |edit| {
        let (block, gap) = edit.gap(position)?;
        edit.function_around(block.id())?;
        let new = edit.parse_from(code, position)?.statements().to_vec();
        for var in new.iter().filter(|statement| statement.as_loop().is_none()).flat_map(Term::declared) {
            edit.choose_name(var.name(), block.id())?;
        }
        edit.insert(position, new.clone())?;

        let next = block.statements().get(gap);
        edit.prove(|edit| {
            let known = next.map_or(Ok(vec![]), |next| computed_first(edit, next))?;
            for statement in &new {
                let value = match statement.kind() {
                    Kind::Let(var, init) => {
                        init.clone().map(|init| if var.ty().is_array() { init } else { init.converted(var.ty()) })
                    }
                    Kind::Set { place, op: None, value } if place.as_var().is_some() => {
                        Some(value.clone().converted(place.ty()))
                    }
                    _ => {
                        return Err(Diagnostic::refused(format!(
                            "`{}` is not known to change nothing",
                            optitrust_c::show(statement).trim()
                        ))
                        .help("give `trust=` with the reason why the program keeps its meaning"));
                    }
                };
                let (region, mut proof) = (edit.region(statement.id())?, edit.proof(statement.id())?);
                check_dead(edit, statement, &[], &mut proof)?;
                // An inserted assignment may change what the next statement's expressions mean.
                let is_known = new.iter().all(|statement| matches!(statement.kind(), Kind::Let(..)));
                let known: Vec<&Term> = known.iter().filter(|_| is_known).collect();
                value.iter().try_for_each(|value| check_defined(edit, &region, value, &known, &mut proof))?;
                if !statement.named().is_empty() {
                    return Err(Diagnostic::refused(
                        "an inserted array of variable length might be empty or too large for the stack",
                    ));
                }
            }
            edit.because("nothing reads what the new code writes");
            Ok(())
        })
        .map(drop)
    })
}

/// The expressions without effects that the statement surely computes before it changes anything.
fn computed_first(program: &Program, statement: &Term) -> Result<Vec<Term>> {
    let operands = match statement.kind() {
        Kind::Set { .. } | Kind::Let(..) | Kind::Return(_) => statement.children(),
        Kind::If(test, ..) => vec![test],
        _ => vec![],
    };
    let parts: Vec<&Term> = operands.into_iter().flat_map(Term::descendants).collect();
    let acts = parts.iter().any(|part| part.acts(&|_| false));
    let mut known = vec![];
    for part in parts.iter().filter(|_| !acts) {
        known.extend(sequencer(&way_to(program, part.id())?).is_none().then(|| (*part).clone()));
    }
    Ok(known)
}

pub fn duplicate(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(DUPLICATE.name).arg(id), |edit| {
        let statement = edit.statement_around(id)?;
        if statement.as_loop().is_none() && !statement.declared().is_empty() {
            return Err(Diagnostic::refused("a declaration cannot be repeated").at(&statement, "this one"));
        }
        check_copyable(&statement)?;
        edit.prove(|edit| {
            let mut proof = edit.proof(id)?;
            check_idempotent(edit, &edit.region(id)?, &statement, &mut proof)?;
            edit.because("the statement reads nothing that it writes");
            Ok(())
        })?;

        let second = copy(&statement)
            .with_notes(|notes| *notes = Notes { marks: vec![], before: vec![], after: vec![], ..notes.clone() });
        edit.insert(Position::After(statement.id()), vec![second])
    })
}
