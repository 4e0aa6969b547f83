use crate::{
    Call, Example, Param, ParamType, Session, Step, Target,
    basic::data::matrix_stage::original_cell,
    staging::{Layout, Stage, Use},
};
use optitrust_analysis::{Condition, Proof, Region, Selector, defined, is_speculable};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, Var};
use optitrust_kernel::{Position, effects::Effects};
use optitrust_legality::{bounds, headers, motion::may_not_finish};
use std::collections::BTreeMap;

pub const STEP: Step = Step {
    name: "Loop.hoist_expr",
    params: &[
        Param::required("name", ParamType::Text),
        Param::TARGET,
        Param::optional("dest", ParamType::Target, "None"),
        Param::optional("indep", ParamType::List(&ParamType::Text), "[]"),
    ],
    summary: "Computes an expression in advance, at `dest` or else before its loop, into a new array `name`. The array \
              has one dimension for each loop in between, except those that `indep` names.",
    condition: "The expression has no effect, does not depend on the `indep` loops, and reads nothing that the loops \
                write. It is computed only for iterations that use it.",
    example: Example {
        c: "\
void kernel(int n, int m, double *a, const double *w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] *= w[2 * j];
}
",
        script: r#"Loop.hoist_expr("even", [cArrayRead("w")], dest=[tBefore, cFor("i")], indep=["i"])"#,
    },
    run: |session, args| {
        let (name, dest): (String, Option<Target>) = (args.get("name")?, args.get("dest")?);
        let independent: Vec<String> = args.get("indep")?;
        session.for_each(&args.target()?, |session, id| {
            let dest = dest.as_ref().map(|dest| dest.one_position(session.program())).transpose()?;
            hoist_expr(session, &name, id, dest, &independent).map(drop)
        })
    },
};

/// Returns the new variable.
pub fn hoist_expr(
    session: &mut Session,
    name: &str,
    id: NodeId,
    dest: Option<Position>,
    independent: &[String],
) -> Result<Var> {
    let call = Call::new(STEP.name).arg(name).arg(id).named("dest", dest).named("indep", independent.to_vec());
    session.basic(call, |edit| {
        let parent = edit.parent(id)?;
        let value = if matches!(parent.kind(), Kind::Get(_)) { parent } else { edit.term(id)? };
        let refuse =
            |why: &str| Diagnostic::refused(format!("the expression cannot be hoisted: {why}")).at(&value, "this one");
        if value.is_place() || value.ty().is_void() {
            return Err(Diagnostic::unusable("the target is not a value").at(&value, "it matches this"));
        }
        let innermost = edit.loops_around(id)?.pop().map(|term| Position::Before(term.id()));
        let (block, first) = edit.gap(dest.or(innermost).ok_or_else(|| refuse("it is not in a loop"))?)?;
        let holder =
            block.statements().iter().position(|term| term.path_to(id).is_some()).filter(|holder| *holder >= first);
        let statements = &block.statements()
            [first..=holder.ok_or_else(|| refuse("`dest` is not before it in a block around it"))?];
        let (region, mut proof) = (edit.region_from(statements[0].id(), statements.len())?, edit.proof(id)?);
        edit.note_usage(&region);
        if !region.contains(&value) {
            return Err(refuse("it is not evaluated as a value"));
        }
        let point = region.point(&value);
        let is_named = |level: &&std::sync::Arc<_>| independent.contains(&index_name(level));
        if let Some(unknown) =
            independent.iter().find(|name| !point.loops.iter().any(|level| index_name(level) == **name))
        {
            return Err(Diagnostic::unusable(format!(
                "no loop over `{unknown}` lies between `dest` and the expression"
            ))
            .at(&value, "the expression"));
        }
        let levels: Vec<_> = point.loops.iter().filter(|level| !is_named(level)).cloned().collect();
        for level in &levels {
            bounds::require_small(&region, &level.term, &mut proof)?;
        }
        let inlined = with_constants(&region, statements, &value, &mut proof);
        let indices: Vec<&Var> =
            levels.iter().filter_map(|level| level.term.as_loop()).map(|header| &header.index).collect();
        let is_inner = |var: &Var| {
            region.writes().vars.contains(var) && region.variables().is_register(var)
                || statements.iter().flat_map(Term::descendants).any(|term| term.declared().contains(var))
        };
        if let Some(var) = inlined.free_vars().iter().find(|var| is_inner(var) && !indices.contains(var)) {
            return Err(refuse(&format!("it depends on `{var}`, which has no value at `dest`")));
        }
        let own = region.accesses_in(&value);
        let domain = defined((*point.context).clone(), []);
        edit.prove(|edit| {
            if let Some(write) = own.iter().find(|access| access.mode.writes()) {
                return Err(refuse("it has an effect").at(&write.term, "here"));
            }
            if Effects::of(edit, region.variables(), &inlined).allocates {
                return Err(refuse("each run of it allocates anew"));
            }
            let reads = own
                .iter()
                .filter(|access| !access.term.as_var().is_some_and(|var| region.variables().is_register(var)));
            let found = region.forbid(reads, region.accesses(), 0, &|_| Condition::TRUE, &mut proof);
            found.map_err(|found| found.refusal("read before the loops"))?;
            let is_certain = domain.symbols().iter().all(|symbol| symbol.is_exact(0))
                && point.loops.iter().all(|level| region.known_range(&level.term).is_some())
                && !statements.iter().any(|term| may_not_finish(&region, term))
                && !statements.iter().flat_map(Term::descendants).any(|term| matches!(term.kind(), Kind::Continue));
            if !is_certain && !is_speculable(&inlined) {
                return Err(refuse("it may trap where the code does not compute it"));
            }
            edit.because("the loops change nothing that the expression reads");
            Ok(())
        })?;
        proof.assume(region.premises().iter().cloned());

        let stage = Stage::new(&region, statements, &edit.ancestors(statements[0].id())?);
        let used = |subscripts| Use { loops: point.loops.to_vec(), domain: domain.clone(), subscripts };
        // A read of one cell is spelled from its subscripts, which then need no casts.
        let cell = own.last().filter(|access| matches!(value.kind(), Kind::Get(place) if place.is(&access.term)));
        let by_cell = cell.and_then(|cell| {
            let [Selector::Cell { subscripts: Some(subscripts), .. }] = &cell.location.path[..] else { return None };
            let layout =
                Layout::over(&stage, &used(subscripts.clone()), &levels).filter(|_| cell.location.base.depth() == 0)?;
            Some((original_cell(cell, &layout)?.get(), layout))
        });
        let unknown = || refuse("the bounds of the loops in between are not known at `dest`");
        let (computed, layout) = by_cell
            .or_else(|| {
                let layout = Layout::over(&stage, &used(vec![]), &levels)?;
                let pairs = indices.iter().zip(&layout.dimensions);
                let values = pairs.map(|(old, new)| ((*old).clone(), Term::read(&new.index).converted(old.ty())));
                Some((inlined.replace_vars(&BTreeMap::new(), &values.collect()), layout))
            })
            .ok_or_else(unknown)?;
        let ty = layout.array_type(&value.ty().decayed());
        let storage = if ty.is_array() { Storage::Scratch } else { Storage::Local };
        let array = Var::new(&edit.choose_name(name, id)?, ty, storage, None);
        let store = layout.cell(&array).ok_or_else(unknown)?.set(computed);
        let mut filling =
            layout.visit(&stage, &layout.points_of(&used(vec![]), 0), &[store], &statements[0]).ok_or_else(unknown)?;
        match &filling[..] {
            [only] if let Kind::Set { value, .. } = only.kind() => {
                filling = vec![Term::declare(&array, Some(value.clone()))]
            }
            _ => filling.insert(0, Term::declare(&array, array.ty().is_arithmetic().then(|| Term::int(0)))),
        }
        edit.insert(Position::Before(statements[0].id()), filling)?;
        edit.replace(value.id(), layout.cell_of_use(&array, 0).ok_or_else(unknown)?.get())?;
        Ok(array)
    })
}

fn index_name(level: &std::sync::Arc<optitrust_analysis::Level>) -> String {
    level.term.as_loop().map_or(String::new(), |header| header.index.to_string())
}

/// The expression with the values of the constants that the statements declare.
fn with_constants(region: &Region, statements: &[Term], value: &Term, proof: &mut Proof) -> Term {
    let declarations: Vec<&Term> = statements.iter().flat_map(Term::descendants).collect();
    declarations.into_iter().rev().fold(value.clone(), |value, declaration| match declaration.kind() {
        Kind::Let(var, Some(init)) if value.mentions(var) && headers::is_recomputable(region, declaration, proof) => {
            value.substitute(var, &init.clone().converted(&var.ty().unqualified()))
        }
        _ => value,
    })
}
