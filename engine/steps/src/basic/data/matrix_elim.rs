use super::matrix_recover_dims::recover_dims;
use crate::{Call, Example, Param, Session, Step, basic::scalars::variable_localize::localize_all};
use optitrust_analysis::{Access, Affine, Base, Condition, Meaning, Mode, Symbol, defined};
use optitrust_ast::{Kind, NodeId, Result, Term, Var};
use optitrust_legality::{
    bounds,
    buffers::{Temporary, spelled_subscripts, subscripts},
};
use std::collections::BTreeMap;

/// Substituting declarations into each other can double an expression each time.
const MOST_TERMS: usize = 5_000;

pub const STEP: Step = Step {
    name: "Matrix.elim",
    params: &[Param::TARGET],
    summary: "Removes a temporary array: each read computes its cell again.",
    condition: "One assignment, without effects, fills the array, with a loop for each subscript. It writes every cell \
                that later statements read, and what it reads does not change until the last of them.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  float square[n + 1];
  for (int i = 0; i < n; i++) square[i] = a[i] * a[i];
  for (int i = 1; i < n; i++) b[i] = square[i] - square[i - 1];
}
",
        script: r#"Matrix.elim([cVarDef("square")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, elim),
};

pub fn elim(session: &mut Session, id: NodeId) -> Result<()> {
    let (block, position) = session.program().block_around(id)?;
    let declared = session.program().term(id)?.declared().to_vec();
    let mut users =
        block.statements()[position + 1..].iter().filter(|user| declared.iter().any(|var| user.mentions(var)));
    users.try_for_each(|user| localize_all(session, user.id()))?;
    recover_dims(session, id)?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (buffer, mut proof) = (Temporary::scratch(edit, id)?, edit.proof(id)?);
        let (writes, reads): (Vec<&Access>, Vec<&Access>) = buffer.accesses().partition(|access| access.mode.writes());
        let is_assignment = |access: &Access| {
            access.mode == Mode::Write && matches!(access.statement.kind(), Kind::Set { place, .. } if place.is(&access.term) && matches!(place.kind(), Kind::Index(..)))
        };
        let write = match writes[..] {
            [write] if is_assignment(write) && write.is_certain && !write.loops.is_empty() => write,
            _ => {
                let refusal = buffer.refusal("one plain assignment in counted loops must fill it");
                let refusal = writes.iter().take(2).fold(refusal, |refusal, write| refusal.at(&write.statement, "written here"));
                return Err(refusal.help("`Stencil.flatten` makes one assignment of a short sum"));
            }
        };
        let nest = &write.loops[0].term;
        let offsets = offsets(write).ok_or_else(|| {
            buffer.refusal("each subscript must be the index of a loop of its own, plus a constant").at(&write.term, "here")
        })?;
        let (value, sources) = expression(&buffer, write).map_err(|culprit| {
            buffer.refusal("its cells are not each one short expression without effects").at(&culprit, "because of this")
        })?;
        let order = |access: &Access| buffer.region.accesses().iter().position(|other| std::ptr::eq(other, access));
        if let Some(early) = reads.iter().find(|read| nest.path_to(read.term.id()).is_some() || order(read) < order(write) || !matches!(read.term.kind(), Kind::Index(..))) {
            return Err(buffer.refusal("it is read in part, or before it is complete").at(&early.term, "here"));
        }
        edit.note_usage(&buffer.region);
        edit.prove(|edit| {
            for read in &reads {
                let place = |symbol: &Symbol| match offsets.iter().position(|(index, _, _)| index == symbol) {
                    Some(dimension) => subscripts(read).map_or(0.into(), |all| all[dimension].affine()) - offsets[dimension].2,
                    None => Affine::symbol(symbol.clone()),
                };
                let is_other = |symbol: &Symbol| symbol.depth() > 0 && !symbol.is_index();
                let is_written = write.domain.clone().hiding(is_other).map(&place);
                let has_effect = buffer.region.accesses_in(&read.term).iter().any(|inner| inner.mode.writes());
                if has_effect || !defined(read.domain.clone(), is_written.symbols()).implies(&is_written) {
                    return Err(buffer.refusal("a cell that is read may not have been written").at(&read.term, "read here"));
                }
            }
            let later = buffer.block.statements()[buffer.lifetime.clone()].iter().skip_while(|statement| statement.path_to(nest.id()).is_none());
            let changes = later.flat_map(|statement| buffer.region.accesses_in(statement)).filter(|access| access.mode.writes());
            buffer.region.forbid(sources, changes, 0, &|_| Condition::TRUE, &mut proof).map_err(|found| found.refusal("read it too late"))?;
            edit.because("each read computes the same expression from the same values");
            Ok(())
        })?;

        let cell_type = buffer.var.ty().cell();
        let recompute = |place: &Term| {
            let at = spelled_subscripts(place, &buffer.var)?.into_iter().zip(&offsets);
            let at = at.map(|(subscript, (_, var, offset))| (var.clone(), bounds::plus(subscript.clone(), -offset).converted(var.ty())));
            Some(value.duplicate().replace_vars(&BTreeMap::new(), &at.collect()).converted(cell_type))
        };
        let mut block = edit.term(buffer.block.id())?;
        // A subscript may read the buffer too, so the inner reads come out in later rounds.
        for _ in 0..reads.len() {
            let next = block.rewrite(&mut |part| if let Kind::Get(place) = part.kind() { recompute(place) } else { None });
            if std::mem::replace(&mut block, next.clone()).is(&next) {
                break;
            }
        }
        edit.replace(block.id(), block)?;
        let is_idle = buffer.region.accesses_in(nest).iter().all(|access| {
            !access.mode.writes() || matches!(access.location.base, Base::Object { depth: 1.., .. }) && access.location.path.is_empty() || std::ptr::eq(access, write)
        });
        let can_go = is_idle && buffer.region.exits_of(nest).next().is_none();
        edit.remove(if can_go { nest.id() } else { write.statement.id() })?;
        edit.remove(id)
    })
}

/// For each subscript of the write, its loop's index and what is added to it.
fn offsets(write: &Access) -> Option<Vec<(Symbol, Var, i128)>> {
    let mut unused: Vec<&Symbol> = write.loops.iter().map(|level| &level.index).collect();
    let offsets = subscripts(write)?.iter().map(|subscript| {
        let offset = |index: &Symbol| (subscript.clone() - index.clone().into()).as_constant();
        let index = unused.remove(unused.iter().position(|index| offset(index).is_some())?);
        let Meaning::Index(var) = index.meaning() else { return None };
        Some((index.clone(), var.clone(), offset(index)?))
    });
    offsets.collect::<Option<_>>().filter(|_| unused.is_empty())
}

/// The value that the write stores, with the nest's constants put in, and the reads that it makes; or the obstacle.
fn expression<'a>(buffer: &'a Temporary, write: &Access) -> std::result::Result<(Term, Vec<&'a Access>), Term> {
    let (region, nest) = (&buffer.region, &write.loops[0].term);
    let mut value = write.statement.child(1).clone();
    let mut sources: Vec<&Access> = region.accesses_in(&value).iter().collect();
    let declarations: Vec<&Term> =
        nest.descendants().filter(|part| part.as_loop().is_none() && !part.declared().is_empty()).collect();
    for declaration in declarations.into_iter().rev() {
        match declaration.kind() {
            _ if !declaration.declared().iter().any(|var| value.mentions(var)) => {}
            Kind::Let(var, Some(init))
                if region.variables().is_register(var) && !region.writes().vars.contains(var) =>
            {
                value = value.substitute(var, &init.clone().converted(&var.ty().unqualified()));
                sources.retain(|access| access.location.base.var() != Some(var) || !access.location.path.is_empty());
                sources.extend(region.accesses_in(init));
                if value.descendants().nth(MOST_TERMS).is_some() {
                    return Err(declaration.clone());
                }
            }
            _ => return Err(declaration.clone()),
        }
    }
    let allocates = value.descendants().find(|part| matches!(part.kind(), Kind::Call(..)) && part.ty().is_pointer());
    match sources.iter().find(|access| access.mode.writes()).map(|access| &access.term).or(allocates) {
        Some(effect) => Err(effect.clone()),
        None => Ok((value, sources)),
    }
}
