use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{Edit, Program, effects::Effects};
use optitrust_legality::{
    evaluation::assigned,
    forwarding::{up_to_last_use, users, writes_before},
    motion::keep_apart,
    projection::{substitute, with_subscripts},
};

pub const STEP: Step = Step {
    name: "Variable.inline",
    params: &[Param::TARGET],
    summary: "Replaces each use of a variable by its initialiser, and removes its declaration. For a structure, a field \
        becomes its member of the initialiser. For a pointer such as `a + k`, `p[i]` becomes `a[k + i]`.",
    condition: "The variable is never assigned, and its address is not taken. The initialiser has no effect, and nothing \
        changes what it reads before a use. A global must be a constant.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    const double x = a[i] + 1;
    a[i] = x * x;
  }
}
",
        script: r#"Variable.inline([cVarDef("x")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, inline),
};

/// The statement `id`, its variable and its initialiser.
pub(crate) fn declaration(program: &Program, id: NodeId) -> Result<(Term, Var, Option<Term>)> {
    let term = program.term(id)?;
    match term.kind() {
        Kind::Let(var, init) => Ok((term.clone(), var.clone(), init.clone())),
        _ => Err(Diagnostic::unusable("the target is not a declaration")
            .at(&term, "it matches this")
            .help("target it with `cVarDef`")),
    }
}

/// The statements after the declaration `id`, which are all its scope.
pub(crate) fn scope_of(program: &Program, id: NodeId) -> Result<Vec<Term>> {
    let (block, position) = program.block_around(id)?;
    match program.parent(block.id()).as_ref().map(Term::kind) {
        Ok(Kind::Repeat(repeat)) if repeat.init.is(&block) => {
            Err(Diagnostic::refused("the variable is declared in the header of a loop").at(&program.term(id)?, "here"))
        }
        _ => Ok(block.statements()[position + 1..].to_vec()),
    }
}

/// Refuses a variable that code other than its initialiser may write.
pub(crate) fn require_unassigned(function: &Term, statement: &Term, var: &Var) -> Result<()> {
    let variables = Variables::of(function);
    let reason = match () {
        () if var.ty().is_watched() => "is `volatile` or atomic",
        () if variables.writes.vars.contains(var) => "is assigned after its declaration",
        () if !variables.is_private(var) => "may be reached other than by its name",
        () => return Ok(()),
    };
    Err(Diagnostic::refused(format!("`{var}` {reason}")).at(statement, "declared here"))
}

pub fn inline(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let ((statement, var, init), later) = (declaration(edit, id)?, scope_of(edit, id)?);
        let refuse = |reason: &str| Diagnostic::refused(format!("`{var}` {reason}")).at(&statement, "declared here");
        if var.ty().is_array() {
            return Err(refuse("is an array").help("`Matrix.inline_constant` or `Matrix.elim` replaces its cells"));
        }
        let init = init.ok_or_else(|| refuse("has no initialiser").help("`Variable.init_attach` can give it one"))?;
        if matches!(init.kind(), Kind::Aggregate(_)) && var.ty().as_record().is_none() {
            return Err(refuse("has a braced initialiser"));
        }
        let (block, _) = edit.block_around(id)?;
        if var.is_automatic() {
            require_unassigned(&edit.function_around(id)?, &statement, &var)?;
            let readers = Vec::from_iter(users(&later, &var).into_iter().map(Term::id));
            edit.prove(|edit| check_steady(edit, &statement, &var, up_to_last_use(&later, &var), &readers))?;
        } else if var.ty().qualifiers.constant && !var.ty().is_watched() && init.free_vars().is_empty() {
            edit.because(format!("`{var}` is a constant"));
        } else {
            return Err(refuse("is neither local nor a constant"));
        }
        if init.descendants().any(|part| part.string_literal().is_some()) && users(&later, &var).len() > 1 {
            return Err(refuse("points to a string, of which each copy may have another address"));
        }

        let replaced = substitute(&with_subscripts(&block, &var, &init), &var, &assigned(&init, var.ty()));
        edit.replace(block.id(), replaced.clone())?;
        let is_shared = edit.function_around(id).is_err();
        let is_needed =
            !var.is_automatic() && (replaced.mentions(&var) || is_shared && !edit.unit().is_internal(var.name()));
        if is_needed { Ok(()) } else { edit.remove(id) }
    })
}

/// Proves that the initialiser would give the variable's value at each of the `readers`, which lie in `scope`.
pub(super) fn check_steady(
    edit: &mut Edit,
    statement: &Term,
    var: &Var,
    scope: &[Term],
    readers: &[NodeId],
) -> Result<()> {
    let (region, init, mut proof) =
        (edit.region_from(statement.id(), 1 + scope.len())?, statement.child(0), edit.proof(statement.id())?);
    if !Effects::of(edit, region.variables(), init).is_pure() || init.mentions(var) {
        return Err(Diagnostic::refused(format!(
            "the initialiser of `{var}` has an effect, so it must run exactly once"
        ))
        .at(init, "here"));
    }
    keep_apart(&region, region.accesses_in(init), writes_before(&region, scope, readers), "reverse it", &mut proof)?;
    edit.because("the initialiser has the same value at each use");
    edit.note_usage(&region);
    Ok(())
}
