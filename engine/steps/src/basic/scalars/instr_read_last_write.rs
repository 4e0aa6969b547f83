use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term};
use optitrust_kernel::{Edit, Program, effects::Effects};
use optitrust_legality::{
    evaluation::{assigned, is_bit_field},
    forwarding::writes_before,
    motion::{keep_apart, writes},
};

pub const STEP: Step = Step {
    name: "Instr.read_last_write",
    params: &[Param::TARGET, Param::optional("write", ParamType::Target, "None")],
    summary: "Replaces a read by the expression that `write`, or else the nearest assignment before it, stored there.",
    condition: "The write always runs before the read, and spells the cell in the same way. Its value has no effect, and \
        nothing in between changes the cell or what the value reads.",
    example: Example {
        c: "\
void kernel(double x, double *a) {
  a[0] = x * x;
  a[1] = a[0] + 1;
}
",
        script: r#"Instr.read_last_write([cArrayRead("a")])"#,
    },
    run: |session, args| read_all(session, &args.target()?, args.get("write")?).map(drop),
};

/// Returns the writes that were read.
pub fn read_all(session: &mut Session, target: &Target, write: Option<Target>) -> Result<Vec<NodeId>> {
    let write = write.map(|write| write.resolve_one(session.program())).transpose()?;
    let mut sources = vec![];
    session.for_each(target, |session, id| {
        let source = read_last_write(session, id, write)?;
        sources.extend((!sources.contains(&source)).then_some(source));
        Ok(())
    })?;
    Ok(sources)
}

/// The value that the statement stores into exactly this place.
fn stored<'a>(statement: &'a Term, place: &Term) -> Option<&'a Term> {
    match statement.kind() {
        Kind::Set { place: written, op: None, value } if written.same_as(place) => Some(value),
        Kind::Let(var, Some(value)) if place.as_var() == Some(var) => Some(value),
        _ => None,
    }
}

/// The statements that always run before `id`, nearest first.
fn dominators(program: &Program, id: NodeId) -> Result<Vec<Term>> {
    let (function, path) = program.place_in_function(id)?;
    let blocks = function.along(&path).into_iter().zip(&path.0).filter(|(term, _)| matches!(term.kind(), Kind::Seq(_)));
    Ok(blocks.flat_map(|(block, &position)| &block.statements()[..position]).rev().cloned().collect())
}

/// Returns the write.
pub fn read_last_write(session: &mut Session, id: NodeId, write: Option<NodeId>) -> Result<NodeId> {
    session.basic(Call::new(STEP.name).arg(id).named("write", write), |edit| {
        let (target, parent) = (edit.term(id)?, edit.parent(id)?);
        let read = if matches!(parent.kind(), Kind::Get(_)) { parent } else { target };
        let Kind::Get(place) = read.kind() else {
            return Err(Diagnostic::unusable("the target is not a read").at(&read, "it matches this"));
        };
        let candidates = write.map_or_else(|| dominators(edit, id), |write| Ok(vec![edit.term(write)?]))?;
        let Some((source, value)) =
            candidates.iter().find_map(|statement| Some((statement, stored(statement, place)?)))
        else {
            return Err(Diagnostic::refused(format!(
                "no plain assignment to `{}` comes before the read",
                optitrust_c::show(place)
            ))
            .at(&read, "the read"));
        };
        if is_bit_field(place) || place.ty().is_watched() {
            return Err(Diagnostic::refused("a bit-field, `volatile` or atomic cell need not hold what was stored")
                .at(&read, "the read"));
        }
        edit.prove(|edit| check(edit, source, value, &read))?;

        edit.replace(read.id(), assigned(&value.duplicate(), place.ty()))?;
        Ok(source.id())
    })
}

fn check(edit: &mut Edit, source: &Term, value: &Term, read: &Term) -> Result<()> {
    if !dominators(edit, read.id())?.iter().any(|statement| statement.is(source))
        || source.declared().iter().any(|var| !var.is_automatic())
    {
        return Err(Diagnostic::refused("the write does not always run just before the read")
            .at(source, "the write")
            .at(read, "the read"));
    }
    let (block, position) = edit.block_around(source.id())?;
    let later = &block.statements()[position + 1..];
    let later = &later[..later.iter().position(|next| next.path_to(read.id()).is_some()).map_or(0, |last| last + 1)];
    let (region, mut proof) = (edit.region_from(source.id(), 1 + later.len())?, edit.proof(source.id())?);
    let is_pure = |part: &Term| Effects::of(edit, region.variables(), part).is_pure();
    if !source.children().into_iter().all(is_pure) || value.descendants().any(|part| part.string_literal().is_some()) {
        return Err(Diagnostic::refused("the stored value has an effect or an address, so it must be computed once")
            .at(value, "here"));
    }
    let own = region.accesses_in(source);
    keep_apart(
        &region,
        own.iter().filter(|access| access.mode.reads()),
        writes(own),
        "compute the value after the store",
        &mut proof,
    )?;
    keep_apart(&region, own, writes_before(&region, later, &[read.id()]), "use the older value", &mut proof)?;
    edit.because("the cell still holds the value, and the expression still gives it");
    edit.note_usage(&region);
    Ok(())
}
