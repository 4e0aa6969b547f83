use super::variable_inline::{declaration, scope_of};
use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Variables, Writes};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Edit;
use optitrust_legality::{
    evaluation::is_bit_field,
    forwarding::{up_to_last_use, users, writes_before},
    motion::{keep_apart, refuse_effects, refuse_skippable, writes},
};

pub const STEP: Step = Step {
    name: "Variable.reuse",
    params: &[Param::required("space", ParamType::Code), Param::TARGET],
    summary: "Keeps a variable in the existing cell `space`, and removes its declaration and the assignment that copies \
        it there.",
    condition: "The cell has the variable's type. Either a later statement of the block copies the variable into it, and \
        nothing uses the cell until then; or it is a local variable whose value is no longer needed.",
    example: Example {
        c: "\
typedef struct { double pos, speed; } particle;

void kernel(particle *p, double dt) {
  double speed = p->speed + dt;
  p->pos += dt * speed;
  p->speed = speed;
}
",
        script: r#"Variable.reuse("p->speed", [cVarDef("speed")])"#,
    },
    run: |session, args| {
        let space = args.code_text("space", session.program())?;
        session.for_each(&args.target()?, |session, id| reuse(session, id, &space))
    },
};

pub fn reuse(session: &mut Session, id: NodeId, space: &str) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(space).arg(id), |edit| {
        let ((statement, var, init), later) = (declaration(edit, id)?, scope_of(edit, id)?);
        let (value, (block, _)) = (edit.parse_at(space, id)?, edit.block_around(id)?);
        let Kind::Get(place) = value.kind() else {
            return Err(Diagnostic::unusable(format!("`{space}` is not a variable, cell or field")));
        };
        let refuse = |reason: String| Diagnostic::refused(reason).at(&statement, "declared here");
        let is_special = |term: &Term| term.ty().is_watched() || term.ty().qualifiers.restrict;
        if !place.ty().same_as(var.ty()) || place.ty().qualifiers.constant || is_bit_field(place) || is_special(place) || is_special(&Term::var(&var)) {
            return Err(refuse(format!("`{space}` is not a plain, writable cell of the type of `{var}`")));
        }
        if !Variables::of(&edit.function_around(id)?).is_private(&var) {
            return Err(refuse(format!("`{var}` may be reached other than by its name")));
        }
        let scope = up_to_last_use(&later, &var);
        let is_copy = |next: &Term| matches!(next.kind(), Kind::Set { place: to, op: None, value } if to.same_as(place) && value.as_read() == Some(&var));
        let copy = scope.iter().position(is_copy);
        edit.prove(|edit| match copy {
            Some(position) => check_copied(edit, &statement, &var, scope, position),
            None => check_idle(edit, &statement, place, scope),
        })?;

        let moved = block.rewrite(&mut |part| (part.as_var() == Some(&var)).then(|| place.duplicate()));
        edit.replace(block.id(), moved)?;
        copy.map_or(Ok(()), |position| edit.remove(scope[position].id()))?;
        match init.filter(|init| !init.same_as(&value)) {
            Some(init) => {
                let store = place.duplicate().set(init);
                edit.replace(id, statement.with_type(store.ty().clone()).with_kind(store.kind().clone()))
            }
            None => edit.remove(id),
        }
    })
}

/// `scope[position]` copies the variable into the cell.
fn check_copied(edit: &mut Edit, statement: &Term, var: &Var, scope: &[Term], position: usize) -> Result<()> {
    let (region, mut proof) = (edit.region_from(statement.id(), 1 + scope.len())?, edit.proof(statement.id())?);
    let (between, copy, after) = (&scope[..position], &scope[position], &scope[position + 1..]);
    if Writes::of(after).vars.contains(var) {
        return Err(Diagnostic::refused(format!("`{var}` is assigned after it is copied")).at(copy, "copied here"));
    }
    refuse_skippable(&region, between, copy)?;
    refuse_effects(&region, copy.child(0))?;
    let (store, address) = (Vec::from_iter(writes(region.accesses_in(copy))), region.accesses_in(copy.child(0)));
    let readers: Vec<NodeId> = users(after, var).into_iter().map(Term::id).collect();
    let late_writes = writes_before(&region, after, &readers);
    let earlier = between
        .iter()
        .flat_map(|other| region.accesses_in(other))
        .chain(writes(region.accesses_in(statement)))
        .collect::<Vec<_>>();
    keep_apart(&region, earlier.clone(), store.iter().copied(), "store into the cell sooner", &mut proof)?;
    keep_apart(&region, store.iter().copied(), late_writes.iter().copied(), "read the cell after that", &mut proof)?;
    let all_writes = writes(earlier).chain(store).chain(late_writes);
    keep_apart(&region, address, all_writes, "use another cell", &mut proof)?;
    edit.because("nothing uses the cell until it receives the variable");
    edit.note_usage(&region);
    Ok(())
}

/// The place is a variable that can be overwritten while `scope` runs.
fn check_idle(edit: &mut Edit, statement: &Term, place: &Term, scope: &[Term]) -> Result<()> {
    let variables = Variables::of(&edit.function_around(statement.id())?);
    let refuse = |reason: &str| {
        Diagnostic::refused(format!("`{}` {reason}", optitrust_c::show(place)))
            .at(statement, "this would overwrite it")
            .help("the step is legal if a later statement of the block copies the variable there")
    };
    let space = place
        .as_var()
        .filter(|space| variables.is_register(space))
        .ok_or_else(|| refuse("may be read by other code"))?;
    let is_assigned_by_init = Writes::of([statement]).vars.contains(space);
    if is_assigned_by_init
        || scope.iter().any(|other| other.mentions(space))
        || edit.is_live_after(statement.id(), space)?
    {
        return Err(refuse("is still in use"));
    }
    if edit.is_shared_by_threads(statement.id(), space)? {
        return Err(refuse("is shared by the iterations of a parallel loop"));
    }
    edit.because(format!("the value of `{space}` is no longer needed"));
    Ok(())
}
