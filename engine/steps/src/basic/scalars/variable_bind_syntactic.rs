use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_analysis::is_speculable;
use optitrust_ast::{Diagnostic, Kind, Result, Term, Var};
use optitrust_legality::{headers, motion::may_not_finish};

pub const STEP: Step = Step {
    name: "Variable.bind_syntactic",
    params: &[
        Param::TARGET,
        Param::required("dest", ParamType::Target),
        Param::optional("fresh_name", ParamType::Text, "\"common${occ}\""),
    ],
    summary: "Computes each distinct matched expression once, into a constant at `dest`, for all its occurrences. In \
              `fresh_name`, `${occ}` stands for the constant's number.",
    condition: "The expressions have no effect, and what they read does not change from `dest` to their last \
                occurrence. One that could trap is surely computed.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) b[i] = a[i] * a[i] + a[i + 1] * a[i];
}
",
        script: r#"Variable.bind_syntactic([nbMulti, cArrayRead("a")], dest=[tBefore, cArrayWrite("b")], fresh_name="a${occ}")"#,
    },
    run: |session, args| {
        bind_syntactic(session, &args.target()?, &args.get("dest")?, &args.get::<String>("fresh_name")?)
    },
};

pub fn bind_syntactic(session: &mut Session, target: &Target, destination: &Target, pattern: &str) -> Result<()> {
    let call = Call::new(STEP.name).arg(target.clone()).named("dest", destination.clone()).named("fresh_name", pattern);
    session.basic(call, |edit| {
        let position = destination.one_position(edit)?;
        let (block, first) = edit.gap(position)?;
        let (mut groups, mut count): (Vec<Vec<Term>>, usize) = (vec![], 0);
        for id in target.resolve(edit)? {
            let parent = edit.parent(id)?;
            let term = if matches!(parent.kind(), Kind::Get(_)) { parent } else { edit.term(id)? };
            let after = block.statements()[first..].iter().position(|statement| statement.path_to(id).is_some());
            let Some(after) = after.filter(|_| term.ty().is_arithmetic() && !term.is_place()) else {
                return Err(Diagnostic::refused("a match is no number that is computed after `dest`, in its block")
                    .at(&term, "this one"));
            };
            count = count.max(after + 1);
            match groups.iter_mut().find(|group| group[0].same_as(&term)) {
                Some(group) => group.push(term),
                None => groups.push(vec![term]),
            }
        }
        let Some(start) = block.statements().get(first).filter(|_| count > 0) else { return Ok(()) };
        edit.prove(|edit| {
            let (region, mut proof) = (edit.region_from(start.id(), count)?, edit.proof(start.id())?);
            let is_sure = |term: &Term| {
                let point = region.point(term);
                point.loops.is_empty()
                    && point.context == region.point(start).context
                    && region.accesses_in(term).iter().all(|read| read.is_certain)
            };
            let statements = &block.statements()[first..first + count];
            let may_stop = statements.iter().any(|statement| may_not_finish(&region, statement));
            for group in &groups {
                if let Some(term) = group.iter().find(|term| !region.contains(term)) {
                    return Err(Diagnostic::refused("a match is not computed while the code runs").at(term, "this one"));
                }
                // A loop's reads of its own index are not among the accesses.
                let is_assigned = |var: &Var| region.variables().is_register(var) && region.writes().vars.contains(var);
                if group[0].free_vars().iter().any(is_assigned)
                    || !group.iter().all(|term| headers::is_repeatable(&region, term, &mut proof))
                {
                    return Err(Diagnostic::refused("the expression has an effect, or what it reads may change")
                        .at(&group[0], "this one"));
                }
                if !is_speculable(&group[0]) && (may_stop || !group.iter().any(is_sure)) {
                    return Err(Diagnostic::refused("the expression may trap where the source does not compute it")
                        .at(&group[0], "this one"));
                }
            }
            edit.because("each expression has one value from the destination on");
            Ok(())
        })?;

        let (mut new, mut declarations) = (block.clone(), vec![]);
        for (number, group) in groups.iter().enumerate() {
            let var = Var::local(
                &edit.choose_name(&pattern.replace("${occ}", &number.to_string()), start.id())?,
                group[0].ty().constant(),
            );
            new = new.rewrite(&mut |part| group.iter().any(|own| own.id() == part.id()).then(|| Term::read(&var)));
            declarations.push(Term::declare(&var, Some(group[0].clone())));
        }
        edit.replace(block.id(), new)?;
        edit.splice_range(block.id(), first..first, declarations)
    })
}
