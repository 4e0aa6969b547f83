use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::{Access, Variables, Writes, owner, reads_before_writing};
use optitrust_ast::{Diagnostic, NodeId, Result, Storage, Term, Var};
use optitrust_kernel::{Position, threads::stored_if_changed};
use optitrust_legality::motion::{keep_apart, refuse_exits};

pub const STEP: Step = Step {
    name: "Variable.local_name",
    params: &[
        Param::TARGET,
        Param::required("var", ParamType::Text),
        Param::optional("into", ParamType::Text, "None"),
        Param::optional("local_var", ParamType::Text, "None"),
    ],
    summary: "Makes a statement work on a local copy of a variable, which is copied back if the statement assigns it. \
        For a global, this lets the compiler keep it in a register. `into` or `local_var` names the copy.",
    condition: "The statement reaches the variable only by its name, and does not jump out. A structure that other \
        functions can reach is only read.",
    example: Example {
        c: "\
double total;

double kernel(int n) {
  total = 0;
  for (int i = 0; i < n; i++) total += 1.0 / (i + 1);
  return total;
}
",
        script: r#"Variable.local_name([cFor("i")], var="total", local_var="sum")"#,
    },
    run: |session, args| {
        let (var, local): (String, Option<String>) =
            (args.get("var")?, args.get::<Option<String>>("into")?.or(args.get("local_var")?));
        session.for_each(&args.target()?, |session, id| local_name(session, id, &var, local.as_deref()))
    },
};

pub fn local_name(session: &mut Session, id: NodeId, name: &str, local: Option<&str>) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("var", name).named("local_var", local), |edit| {
        let statement = edit.statement_around(id)?;
        let (id, var) = (statement.id(), edit.variable_at(name, statement.id())?);
        let refuse = |reason: &str| Diagnostic::refused(format!("`{var}` {reason}")).at(&statement, "the target");
        let (ty, is_written) = (var.ty(), Writes::of([&statement]).vars.contains(&var));
        if ty.is_array() || var.storage() == Storage::Function {
            return Err(refuse("is no number, pointer or structure").help("`Matrix.local_name` copies an array"));
        }
        if ty.is_watched() || var.storage() == Storage::ThreadLocal {
            return Err(refuse("is `volatile`, atomic or thread-local"));
        }
        if !statement.free_vars().contains(&var) {
            return Err(refuse("is not a variable from outside that the statement uses"));
        }
        let copy =
            var.derive(&edit.name_or_fresh(local, &format!("{var}_local"), id)?, ty.unqualified(), Storage::Local);
        let (renamed, back) = (statement.rename(&var, &copy), Term::var(&var).set(Term::read(&copy)));
        let needs_value = ty.as_record().is_some() || reads_before_writing(&[renamed.clone(), back.clone()], &copy);
        let first = Term::declare(&copy, needs_value.then(|| Term::read(&var)));
        edit.replace(id, renamed.clone())?;
        edit.insert(Position::Before(id), vec![first.clone()])?;
        edit.insert(Position::After(id), vec![back.clone()])?;

        // The store that copies back stands for the variable: nothing in between may touch what it does.
        edit.prove(|edit| {
            let (region, mut proof) = (edit.region_from(first.id(), 3)?, edit.proof(id)?);
            if !region.variables().is_private(&copy) {
                return Err(refuse("has its address taken in the statement"));
            }
            if is_written && edit.is_shared_by_threads(id, &var)? {
                return Err(refuse("is shared by the iterations of a parallel loop"));
            }
            if is_written {
                refuse_exits(&region, &renamed)?;
            }
            let store = region.accesses_in(&back).iter().filter(|access| owner(&access.term) == Some(&var));
            let matters = |access: &&Access| is_written || access.mode.writes();
            keep_apart(
                &region,
                region.accesses_in(&renamed).iter().filter(matters),
                store,
                "hide the copy from it",
                &mut proof,
            )?;
            edit.because(format!("the statement reaches `{var}` only by its name"));
            Ok(())
        })?;
        if !is_written {
            return edit.remove(back.id());
        }
        if !needs_value || Variables::of(&edit.function_around(id)?).is_private(&var) {
            return Ok(());
        }
        if !ty.is_arithmetic() && !ty.is_pointer() {
            return Err(refuse(
                "would be stored whole, while another thread may use a part that the statement leaves alone",
            ));
        }
        let before = Var::local(&edit.name_or_fresh(None, &format!("{var}_before"), id)?, ty.unqualified());
        edit.insert(Position::After(first.id()), vec![Term::declare(&before, Some(Term::read(&copy)))])?;
        edit.replace(back.id(), stored_if_changed(&var, &copy, &before))
    })
}
