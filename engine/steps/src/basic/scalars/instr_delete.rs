use crate::{Call, Example, Param, Session, Step};
use optitrust_analysis::{Access, Affine, Base, Meaning, Mode, Poly, Proof, Region, Selector, Symbol, owner};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, Var};
use optitrust_kernel::{
    Program,
    copying::{mentions, refuse_labels},
    effects::Effects,
};
use optitrust_legality::motion::{keep_apart, may_not_finish, outward, refuse_exits, writes};

pub const STEP: Step = Step {
    name: "Instr.delete",
    params: &[Param::TARGET],
    summary: "Removes a statement, a declaration or a function. Deleting a function that is not `static` takes it from \
        other files too.",
    condition: "Nothing reads what the statement writes: each cell belongs to a local variable that is not read again, or \
        a later statement of the block overwrites it first. It has no jump and no I/O. Nothing names a deleted declaration.",
    example: Example {
        c: "\
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
  for (int j = 0; j < n; j++) a[j] = j;
}
",
        script: r#"Instr.delete([cFor("i")])"#,
    },
    run: |session, args| {
        // Later code may be all that uses earlier code.
        let mut ids = args.target()?.resolve(session.program())?;
        ids.reverse();
        ids.into_iter().try_for_each(|id| delete(session, id))
    },
};

/// Deletes the definitions and prototypes that the file has of these functions.
pub fn delete_functions(session: &mut Session, functions: &[Var]) -> Result<()> {
    let is_listed = |item: &&Term| top_level_name(item).is_some_and(|var| functions.contains(var));
    let items: Vec<NodeId> =
        session.program().root().statements().iter().rev().filter(is_listed).map(Term::id).collect();
    items.into_iter().try_for_each(|id| delete(session, id))
}

fn top_level_name(item: &Term) -> Option<&Var> {
    match item.kind() {
        Kind::Function(function) => Some(&function.var),
        Kind::Let(var, _) => Some(var),
        _ => None,
    }
}

pub fn delete(session: &mut Session, id: NodeId) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id), |edit| {
        let (statement, (block, position)) = (edit.statement_around(id)?, edit.block_around(id)?);
        if let Some(var) = top_level_name(&statement) {
            let mut others =
                block.statements().iter().filter(|other| !other.is(&statement)).flat_map(Term::descendants);
            if let Some(user) = others.find(|term| term.named().contains(var)) {
                return Err(Diagnostic::refused(format!("`{var}` cannot be deleted, since it is still in use"))
                    .at(user, "used here"));
            }
        }
        if block.is(edit.root()) {
            if top_level_name(&statement).is_none_or(|var| var.storage() != Storage::Function || var.name() == "main") {
                return Err(Diagnostic::refused("outside functions, only a function other than `main` can be deleted")
                    .at(&statement, "the target"));
            }
            edit.because("nothing in the file names it");
        } else {
            refuse_labels(&statement)?;
            if matches!(statement.kind(), Kind::Opaque(_)) && optitrust_kernel::copying::needs_its_block(&statement) {
                return Err(Diagnostic::refused("later code may name what this declares").at(&statement, "the target"));
            }
            edit.prove(|edit| {
                let mut proof = edit.proof(id)?;
                check_dead(edit, &statement, &block.statements()[position + 1..], &mut proof)?;
                edit.because("nothing reads what the statement writes");
                Ok(())
            })?;
        }

        edit.remove(statement.id())
    })
}

/// Proves that nobody can tell whether `statement`, which `later` ones follow in its block, has run.
pub(crate) fn check_dead(program: &Program, statement: &Term, later: &[Term], proof: &mut Proof) -> Result<()> {
    let function = program.function_around(statement.id())?;
    let analysable = later.iter().take_while(|next| !next.has_labels()).count();
    let region = program.region_from(statement.id(), 1 + analysable)?;
    refuse_exits(&region, statement)?;
    if let Some(endless) = statement.descendants().find(|part| matches!(part.kind(), Kind::Repeat(_))) {
        return Err(Diagnostic::refused("the loop is not known to end").at(endless, "this loop"));
    }
    for write in writes(outward(&region, statement)) {
        let is_dead = match &write.location.base {
            Base::Object { var, .. } if statement.declared().contains(var) => true,
            Base::Object { var, .. } if region.variables().is_register(var) => {
                !program.is_live_after(statement.id(), var)?
            }
            Base::Object { var, .. } if region.variables().is_private(var) => is_only_written(&function, var),
            _ => false,
        };
        if !is_dead {
            check_overwritten(&region, write, &later[..analysable], proof)?;
        }
    }
    match Effects::of(program, region.variables(), statement).allocates && !matches!(statement.kind(), Kind::Let(..)) {
        true => Err(Diagnostic::refused("the statement allocates or frees memory").at(statement, "here")),
        false => Ok(()),
    }
}

fn is_only_written(function: &Term, var: &Var) -> bool {
    let stores = |part: &&Term| matches!(part.kind(), Kind::Set { place, op: None, .. } if owner(place) == Some(var));
    function.descendants().filter(stores).count() == mentions(function, var)
}

fn check_overwritten(region: &Region, write: &Access, later: &[Term], proof: &mut Proof) -> Result<()> {
    for next in later {
        let accesses = region.accesses_in(next);
        keep_apart(region, [write], accesses.iter().filter(|access| access.mode.reads()), "remove the write", proof)?;
        if may_not_finish(region, next) {
            break;
        }
        if accesses.iter().any(|other| covers(other, write)) {
            proof.assume(region.premises().iter().cloned());
            return Ok(());
        }
    }
    Err(Diagnostic::refused(format!("the statement changes {}, and other code may see that", write.name()))
        .at(&write.statement, "here")
        .help("it can go only if a later statement of its block overwrites the same cells; or give `trust=`"))
}

/// Whether `other` surely writes all that `write` may: the two are the same but for the names of their indices.
fn covers(other: &Access, write: &Access) -> bool {
    let is_comparable = other.is_certain
        && other.mode == Mode::Write
        && other.ty.same_as(&write.ty)
        && other.location.base == write.location.base
        && other.location.base.depth() == 0
        && other.location.path.len() == write.location.path.len()
        && other.loops.len() <= write.loops.len();
    let rename = |symbol: &Symbol| {
        let level = other.loops.iter().position(|level| level.index == *symbol);
        level.map_or(symbol.clone(), |level| write.loops[level].index.clone())
    };
    let is_same = |selectors: (&Selector, &Selector)| match selectors {
        (Selector::Cell { offset: a, .. }, Selector::Cell { offset: b, .. }) => {
            a.map(&mut |symbol| Poly::from(rename(symbol))) == *b
        }
        (a, b) => a == b,
    };
    // A symbol that is computed from an index would keep the old index inside it.
    let is_plain =
        |symbol: &Symbol| symbol.depth() == 0 || symbol.is_index() || matches!(symbol.meaning(), Meaning::Product(_));
    is_comparable
        && other.location.symbols().iter().all(is_plain)
        && other.domain.symbols().iter().all(is_plain)
        && other.location.path.iter().zip(&write.location.path).all(is_same)
        && write.domain.implies(&other.domain.map(&|symbol| Affine::symbol(rename(symbol))))
}
