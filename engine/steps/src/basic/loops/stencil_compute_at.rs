use crate::{
    Call, Example, Param, Session, Step,
    basic::{data::matrix_recover_dims::recover_dims, prepare_loop},
};
use optitrust_analysis::{
    Access, Affine, Base, Condition, Level, Pair, Proof, Range, Region, Symbol, Writes, affine_term, bounds_of,
    is_speculable,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Type, Var};
use optitrust_kernel::Program;
use optitrust_legality::nests::perfect_nest;
use optitrust_legality::{bounds, headers};

pub const STEP: Step = Step {
    name: "Stencil.compute_at",
    params: &[Param::TARGET],
    summary: "Moves a loop nest that fills temporaries into the loop that follows it. Each iteration of that loop then \
              has its own temporaries, and computes only the part that it reads. Borders are computed again.",
    condition: "The nest writes nothing but temporaries that only it and the loop use, and its iterations are \
                independent. The loop changes neither them nor what the nest reads.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  float square[n + 1];
  for (int k = 0; k < n; k++) square[k] = a[k] * a[k];
  for (int i = 1; i < n - 1; i++) b[i] = square[i + 1] - square[i - 1];
}
",
        script: "\
Loop.tile(4, [cFor(\"i\")])
Stencil.compute_at([cFor(\"k\")])",
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| compute_at(session, id).map(drop)),
};

/// The declarations, in the statement's block, of what it writes through a subscript.
pub fn temporaries(program: &Program, id: NodeId) -> Result<Vec<Term>> {
    let (block, position) = program.block_around(id)?;
    let stores = block.statements()[position]
        .descendants()
        .filter(|part| matches!(part.kind(), Kind::Set { .. } | Kind::Increment { .. }));
    let written: Vec<&Var> = stores
        .map(|store| store.child(0))
        .filter(|place| place.as_var().is_none())
        .filter_map(Term::root_var)
        .collect();
    let declares = |statement: &&Term| matches!(statement.kind(), Kind::Let(var, _) if written.contains(&var));
    Ok(block.statements()[..position].iter().filter(declares).cloned().collect())
}

/// Returns the declarations of the temporaries. They and the nest keep their identities.
pub fn compute_at(session: &mut Session, id: NodeId) -> Result<Vec<NodeId>> {
    let (block, position) = session.program().block_around(id)?;
    let Some(consumer) = block.statements().get(position + 1).filter(|next| next.as_loop().is_some()).map(Term::id)
    else {
        return Err(
            Diagnostic::refused("the next statement is not a loop").at(&session.program().term(id)?, "after this")
        );
    };
    [consumer, id].into_iter().try_for_each(|id| prepare_loop(session, id))?;
    temporaries(session.program(), id)?.iter().try_for_each(|declaration| recover_dims(session, declaration.id()))?;
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (producer, consumer, declarations) = (edit.term(id)?, edit.term(consumer)?, temporaries(edit, id)?);
        let (region, mut proof) = (edit.region_from(id, 2)?, edit.proof(id)?);
        headers::plain_header(&consumer)?;
        if !region.contains(&consumer) {
            return Err(Diagnostic::refused("the index of the loop is read after it").at(&consumer, "this loop"));
        }
        let tiles = region.range(&consumer, &mut proof)?;
        bounds::require_small(&region, &consumer, &mut proof)?;
        region.range(&producer, &mut proof)?;
        let vars: Vec<Var> = declarations.iter().flat_map(Term::declared).cloned().collect();
        let is_temporary =
            |access: &Access| matches!(&access.location.base, Base::Object { var, .. } if vars.contains(var));
        let (produced, consumed) = (region.accesses_in(&producer), region.accesses_in(&consumer));
        let (block, _) = edit.block_around(id)?;
        let others = || block.statements().iter().filter(|statement| ![id, consumer.id()].contains(&statement.id()));
        let changed = Writes::of(block.statements()).vars;
        let is_own = |access: &Access| matches!(access.location.base, Base::Object { depth: 1.., .. });
        if let Some(store) =
            produced.iter().find(|access| access.mode.writes() && !is_temporary(access) && !is_own(access))
        {
            return Err(Diagnostic::refused(format!(
                "the nest writes {}, so it cannot run in part or twice",
                store.name()
            ))
            .at(&store.statement, "this is no temporary of the nest's block"));
        }
        for (var, declaration) in vars.iter().zip(&declarations) {
            let writer = consumed.iter().find(|access| access.mode.writes() && access.location.base.var() == Some(var));
            let is_resized = declaration.free_vars().iter().any(|size| changed.contains(size))
                || !region.variables().is_private(var);
            let in_header = consumer.children().into_iter().take(3).find(|bound| bound.mentions(var));
            let culprit =
                others().find(|other| other.mentions(var)).or(writer.map(|write| &write.statement)).or(in_header);
            if let Some(culprit) = culprit.or(is_resized.then_some(declaration)) {
                return Err(Diagnostic::refused(format!("`{var}` cannot belong to one iteration of the loop"))
                    .at(culprit, "this uses it too")
                    .help("fuse all that write it, and compute those that read it in the loop first"));
            }
        }
        edit.note_usage(&region);
        edit.prove(|edit| {
            let reads = produced.iter().filter(|access| !is_temporary(access));
            region
                .forbid(reads, consumed, 0, &|_| Condition::TRUE, &mut proof)
                .map_err(|found| found.refusal("read it too late"))?;
            edit.because("each iteration computes the cells that it reads, from values that the loop does not change");
            Ok(())
        })?;

        let mut flows = vec![];
        for first in produced.iter().filter(|access| access.mode.writes() && is_temporary(access)) {
            let readers = consumed.iter().filter(|access| access.location.base == first.location.base);
            flows.extend(readers.map(|second| Pair { first, second, shared: 0 }.overlap(&mut proof)));
        }
        flows.sort();
        flows.dedup();
        let mut narrowed = producer.clone();
        let nest = (1..).map_while(|depth| perfect_nest(edit, id, depth).ok()).last().unwrap_or_default();
        for (level, term) in nest.iter().enumerate() {
            let inside = region.accesses_in(term.child(3));
            let mut dependence = None;
            let is_independent = proof.holds(|proof| {
                dependence = region.forbid(inside, inside, level, &|pair| pair.is_later_in([level]), proof).err();
                dependence.is_none() && proof.reordered().is_empty() && headers::plain_header(term).is_ok()
            });
            if let Some(found) = dependence.filter(|_| level == 0) {
                return Err(found.refusal("leave out the earlier iteration"));
            }
            if !is_independent {
                break;
            }
            if let Some((start, comparison, stop)) = needed(&region, term, tiles, &flows, &mut proof) {
                narrowed = narrowed.rewrite(&mut |part| {
                    let narrow = |header: &mut optitrust_ast::Loop| {
                        (header.start, header.comparison, header.stop) = (start.clone(), comparison, stop.clone())
                    };
                    (part.id() == term.id()).then(|| part.with_loop(narrow))
                });
            }
        }
        proof.assume(region.premises().iter().cloned());
        let mut moved =
            declarations.iter().map(|declaration| edit.take(declaration.id())).collect::<Result<Vec<_>>>()?;
        edit.take(id)?;
        moved.push(narrowed);
        edit.insert(optitrust_kernel::Position::First(consumer.id()), moved)?;
        bounds::prune(edit, id, &mut proof)?;
        Ok(declarations.iter().map(Term::id).collect())
    })
}

/// The header of a loop of the nest, cut down to the iterations that flow into one iteration of `tiles`.
fn needed(
    region: &Region,
    term: &Term,
    tiles: &Range,
    flows: &[Condition],
    proof: &mut Proof,
) -> Option<(Term, BinOp, Term)> {
    let (header, range) = (term.as_loop()?, region.range(term, proof).ok().filter(|range| range.step == 1)?);
    let tile = tiles.index.in_second(0);
    let is_known = |symbol: &Symbol| {
        *symbol == tile || symbol.depth() == 0 && symbol.term(&Type::long()).is_some_and(|term| is_speculable(&term))
    };
    let flows = flows.iter().map(|flow| flow.clone().hiding(|symbol| *symbol != range.index && !is_known(symbol)));
    let (lower, upper) = bounds_of(&Affine::symbol(range.index.clone()), &Condition::any(flows), &is_known)?;
    let moving = |bounds: Vec<Affine>| -> Vec<Affine> {
        let bounds = bounds.into_iter().filter(|bound| bound.mentions(&tile) && bound.constant.abs() < 1 << 28);
        bounds.map(|bound| bound.substitute(&tile, &Affine::symbol(tiles.index.clone()))).collect()
    };
    let (lower, ends) = (moving(lower), moving(upper.into_iter().map(|last| last + 1).collect()));
    let int = header.index.ty().as_int()?;
    let is_large = |symbol: Symbol| !Affine::symbol(symbol).between(-(1 << 48), 1 << 48);
    let too_large = Condition::any(lower.iter().chain(&ends).flat_map(Affine::symbols).map(is_large))
        | Condition::any(lower.iter().map(|low| low.above(int.max())))
        | Condition::any(ends.iter().filter(|_| !int.signed).map(|end| end.below(0)));
    let busy = || Level::busy(&tiles.domain(), &[]);
    if lower.is_empty() && ends.is_empty() || !proof.rule_out(too_large & tiles.domain(), busy) {
        return None;
    }
    bounds::require_small(region, term, proof).ok()?;
    let join = |op, bounds: &[Affine], own: Term| {
        let bounds: Option<Vec<Term>> = bounds.iter().map(|bound| affine_term(bound, &Type::long())).collect();
        Term::fold(op, bounds?.into_iter().chain([own]))
    };
    let end = bounds::plus(bounds::stop_of(header), bounds::is_inclusive(header.comparison).into());
    let stop = bounds::for_index(join(BinOp::Min, &ends, end)?, header.index.ty());
    Some((join(BinOp::Max, &lower, bounds::start_of(header))?, BinOp::Lt, stop))
}
