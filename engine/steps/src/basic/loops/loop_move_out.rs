use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::Access;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Edit, Program, copying::needs_its_block};
use optitrust_legality::{
    count::restructurable,
    entry::{entry_test, under},
    motion::{check_idempotent, is_harmless, keep_apart, outward, refuse_exits, refuse_skippable, writes},
};

pub const STEP: Step = Step {
    name: "Loop.move_out",
    params: &[Param::TARGET, Param::optional("upto", ParamType::Text, "None")],
    summary: "Moves a statement to just before the loop, `if` or block around it; with `upto`, on until it stands before \
        the loop over that index. If the loop may be empty, a run-time test sees to it that the statement does not run.",
    condition: "Each iteration would give the same result: nothing in the loop changes what the statement reads or \
        writes, and nothing before it reads what it writes. Only a declaration that cannot trap can leave an `if`.",
    example: Example {
        c: "\
void kernel(int n, double mass, double dt, double *speed) {
  for (int i = 0; i < n; i++) {
    double push = dt / mass;
    speed[i] += push;
  }
}
",
        script: r#"Loop.move_out([cVarDef("push")])"#,
    },
    run: |session, args| {
        let upto: Option<String> = args.get("upto")?;
        session.for_each(&args.target()?, |session, id| match &upto {
            None => move_out(session, id),
            Some(index) => crate::combined::instr_move_out::move_before_loop(session, id, index),
        })
    },
};

/// The loop, `if` or bare block that holds the statement.
pub fn container(program: &Program, statement: NodeId) -> Result<Term> {
    let block = program.parent(statement)?;
    let owner = program.parent(block.id())?;
    match owner.kind() {
        Kind::Seq(_) => Ok(block),
        Kind::Repeat(repeat) if repeat.body.is(&block) => Ok(owner),
        Kind::For(_) | Kind::If(..) => Ok(owner),
        _ => {
            Err(Diagnostic::unusable("the statement is not in the body of a loop")
                .at(&program.term(statement)?, "here"))
        }
    }
}

/// The statement keeps its identity.
pub fn move_out(session: &mut Session, id: NodeId) -> Result<()> {
    let id = session.program().statement_around(id)?.id();
    let around = container(session.program(), id)?;
    if around.as_loop().is_some() {
        prepare_loop(session, around.id())?;
    }
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (statement, around, (block, position)) = (edit.term(id)?, container(edit, id)?, edit.block_around(id)?);
        let earlier = &block.statements()[..position];
        if around.as_loop().is_some() {
            restructurable(edit, around.id())?;
        }
        let is_local_type = |term: &&Term| matches!(term.kind(), Kind::Opaque(_)) && needs_its_block(term);
        if let Some(bound) = earlier.iter().find(is_local_type).or(needs_its_block(&statement).then_some(&statement)) {
            return Err(Diagnostic::refused(
                "a local type, `restrict` pointer or variable-length array must stay in its block",
            )
            .at(bound, "declared here"));
        }
        let inner: Vec<_> = around.descendants().flat_map(Term::declared).collect();
        if let Some(var) = statement.free_vars().iter().find(|var| inner.contains(var)) {
            return Err(Diagnostic::refused(format!(
                "the statement uses `{var}`, which does not exist where it would go"
            ))
            .at(&statement, "this statement")
            .help(format!("move `{var}` out first, if that is the same in every iteration")));
        }
        let test = edit.prove(|edit| check(edit, &around, earlier, &statement))?.flatten();

        let moved = edit.take(id)?;
        let rest = edit.term(around.id())?;
        edit.splice(around.id(), under(test, vec![moved, rest]))
    })
}

/// Returns the test that the statement and its loop need round them, if any.
fn check(edit: &mut Edit, around: &Term, earlier: &[Term], statement: &Term) -> Result<Option<Term>> {
    let is_constant = |var: &Var| var.ty().cell().qualifiers.constant;
    if is_harmless(edit, statement)
        && statement.free_vars().is_empty()
        && statement.declared().iter().all(is_constant)
        && statement.descendants().all(|part| !matches!(part.kind(), Kind::Opaque(_) | Kind::AddressOf(_)))
    {
        edit.because("the constant depends on nothing");
        return Ok(None);
    }
    let (region, mut proof) = (edit.region(around.id())?, edit.proof(around.id())?);
    let (all, own) = (region.accesses(), outward(&region, statement));
    let is_own = |access: &&Access| statement.path_to(access.statement.id()).is_some();
    let heading = around
        .children()
        .into_iter()
        .filter(|part| part.path_to(statement.id()).is_none() && !matches!(around.kind(), Kind::Seq(_)));
    let before = heading.chain(earlier).filter(|part| region.contains(part)).flat_map(|part| region.accesses_in(part));
    keep_apart(&region, before, own.iter().copied(), "reverse it", &mut proof)?;
    refuse_exits(&region, statement)?;
    if matches!(around.kind(), Kind::For(_) | Kind::Repeat(_)) {
        check_idempotent(edit, &region, statement, &mut proof)?;
        keep_apart(
            &region,
            own,
            writes(all).filter(|access| !is_own(access)),
            "run the statement only once",
            &mut proof,
        )?;
    }
    let mut test = None;
    if !is_harmless(edit, statement) {
        refuse_skippable(&region, earlier, statement)?;
        match around.kind() {
            Kind::Seq(_) => {}
            Kind::If(..) => {
                return Err(Diagnostic::refused("the statement would run also when its branch is not taken")
                    .at(statement, "this may store, trap or overflow")
                    .help("`Loop.unswitch` moves the `if` out of a loop instead"));
            }
            _ => test = entry_test(&region, around, &mut proof)?,
        }
    }
    edit.because("the statement has the same effect each time, and commutes with what ran before it");
    edit.note_usage(&region);
    Ok(test)
}
