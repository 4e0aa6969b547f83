use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Affine, Level, Proof, Region, Writes, defined, is_speculable};
use optitrust_ast::{BinOp, Diagnostic, Kind, LoopMode, NodeId, Result, Term, UnOp, Var};
use optitrust_legality::headers;

pub const STEP: Step = Step {
    name: "Instr.sink_if",
    params: &[Param::TARGET],
    summary: "Puts the test of an `if` without `else` on each of its statements, and inside each of its loops. Loops \
              that `Loop.fusion` has left under tests can then be fused and swapped.",
    condition: "The test reads only variables that the branch leaves alone. Each loop is a plain count whose bounds \
                read only such variables, and it cannot overflow when the test fails.",
    example: Example {
        c: "\
void kernel(int n, int m, double a[n][m]) {
  for (int i = 0; i < n; i++)
    if (i >= 1) {
      a[i][0] = 0;
      for (int j = 1; j < m - 1; j++)
        a[i][j] += a[i - 1][j];
    }
}
",
        script: "Instr.sink_if([cIf()])",
    },
    run: |session, args| session.for_each(&args.target()?, sink_if),
};

/// The statements keep their identities.
pub fn sink_if(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let term = edit.term(id)?;
        let (test, body) = match term.kind() {
            Kind::If(test, yes, no) if no.statements().is_empty() => (test, yes),
            _ => return Err(Diagnostic::unusable("the target is not an `if` without `else`").at(&term, "it is this")),
        };
        let region = edit.region(id)?;
        if !is_fixed(test, body, &region) {
            return Err(Diagnostic::refused("the test might not give the same answer again")
                .at(test, "this has an effect, reads memory, or reads a variable that the branch assigns"));
        }
        let under_test = |statements: Vec<Term>| Term::branch(test.duplicate(), statements, vec![]);
        let (mut statements, mut rest) = (vec![], body.clone());
        for position in 0..body.statements().len() {
            let statement = rest.statements()[position].clone();
            match statement.kind() {
                Kind::For(header) if header.declares && header.mode == LoopMode::default() => {
                    headers::plain_header(&statement)?;
                    let body = header.body.with_statements(vec![under_test(header.body.statements().to_vec())]);
                    statements.push(statement.with_loop(|header| header.body = body));
                }
                Kind::Let(var, _) if !region.variables().is_register(var) => {
                    return Err(
                        Diagnostic::refused(format!("`{var}` cannot leave the branch")).at(&statement, "declared here")
                    );
                }
                Kind::Let(_, None) => statements.push(statement),
                // A subscript stays affine only if its parts are not assigned under a test.
                Kind::Let(var, Some(value))
                    if var.ty().as_float().is_none()
                        && is_fixed(&Term::read(var), &rest, &region)
                        && is_fixed(value, &rest, &region)
                        && !value.mentions(var)
                        && edit.can_stand_for(value, var, &rest) =>
                {
                    rest = rest.substitute(var, &value.clone().converted(&var.ty().unqualified()));
                }
                Kind::Let(_, Some(value)) if value.free_vars().is_empty() && is_speculable(value) => {
                    statements.push(statement)
                }
                Kind::Let(var, Some(value)) => {
                    let cell = var.derive(var.name(), var.ty().unqualified(), var.storage());
                    let assignment = Term::var(&cell).set(value.clone());
                    let assignment = statement.with_kind(assignment.kind().clone()).with_type(assignment.ty().clone());
                    statements.extend([Term::declare(&cell, None), under_test(vec![assignment])]);
                    rest = rest.rename(var, &cell);
                }
                _ if !statement.declared().is_empty()
                    || matches!(statement.kind(), Kind::TypeDef(_) | Kind::Opaque(_)) =>
                {
                    return Err(
                        Diagnostic::refused("this cannot be put under a test of its own").at(&statement, "here")
                    );
                }
                _ => statements.push(under_test(vec![statement])),
            }
        }
        let freed: Vec<NodeId> =
            statements.iter().filter(|statement| statement.as_loop().is_some()).map(Term::id).collect();
        let inner: Vec<Var> = statements
            .iter()
            .filter(|statement| statement.as_loop().is_none())
            .flat_map(Term::declared)
            .cloned()
            .collect();
        let changed = |var: &Var| inner.contains(var) || region.writes().vars.contains(var);
        edit.splice(id, statements)?;
        edit.because("the test has the same outcome throughout the branch");
        freed.into_iter().try_for_each(|freed| {
            let mut proof = edit.proof(freed)?;
            edit.prove(|edit| check_idle_run(&edit.term(freed)?, &edit.region(freed)?, &changed, &mut proof)).map(drop)
        })
    })
}

/// Whether the value has no effect, and reads only variables that the block does not assign.
fn is_fixed(value: &Term, block: &Term, region: &Region) -> bool {
    let assigned = Writes::of([block]).vars;
    let is_steady = |var: &Var| region.variables().is_register(var) && !assigned.contains(var);
    !value.has_effects()
        && value.descendants().all(|part| match part.kind() {
            Kind::Get(place) => place.as_var().is_some_and(is_steady),
            kind => !matches!(kind, Kind::Opaque(_) | Kind::Aggregate(_)),
        })
}

/// The loop now also runs, with nothing to do, where the test fails. Its header must be defined there too.
fn check_idle_run(term: &Term, region: &Region, is_changed: &dyn Fn(&Var) -> bool, proof: &mut Proof) -> Result<()> {
    let (range, point) = (region.range(term, proof)?, region.point(term));
    let context = defined(range.context.clone(), []);
    let mut is_defined = |part: &Term| match (part.kind(), part.ty().as_int()) {
        (Kind::Get(place), _) => {
            place.as_var().is_some_and(|var| region.variables().is_register(var) && !is_changed(var))
        }
        _ if is_speculable(part) => true,
        (Kind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) | Kind::Unary(UnOp::Neg, _), Some(int)) => {
            region.value(part).is_some_and(|value| proof.fit(value, int.min(), int.max(), &context, &point.loops))
        }
        (Kind::Binary(BinOp::Min | BinOp::Max | BinOp::FloorDiv, ..) | Kind::Cast(_), Some(_)) => true,
        _ => false,
    };
    let risky = term.children().into_iter().take(3).flat_map(Term::descendants).find(|part| !is_defined(part));
    let next = Affine::symbol(range.index.clone()) + range.step;
    let overflows = range.index.ty().as_int().map(|int| !next.between(int.min(), int.max()) & range.domain());
    let levels: Vec<_> = region.level(term).into_iter().cloned().collect();
    if risky.is_some()
        || !overflows.is_some_and(|overflows| proof.rule_out(overflows, || Level::busy(&range.domain(), &levels)))
    {
        return Err(Diagnostic::refused(format!(
            "the loop over `{}` might trap or overflow where the test fails",
            range.index
        ))
        .at(risky.unwrap_or(term), "this is computed only under the test"));
    }
    Ok(())
}
