use crate::{Call, Example, Param, ParamType, Session, Step, Target};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Position;
use optitrust_legality::{
    evaluation::{bring_to_front, is_bit_field, refuse_unspecified_order, sequencer, unsequenced, way_to},
    motion::check_invariant,
};

pub const STEP: Step = Step {
    name: "Variable.bind",
    params: &[
        Param::required("name", ParamType::Text),
        Param::TARGET,
        Param::optional("const", ParamType::Bool, "True"),
        Param::optional("dest", ParamType::Target, "None"),
    ],
    summary: "Computes an expression into a new variable, just before its statement or at `dest`. If `&&`, `||` or `?:` \
        may skip the expression, they become `if` statements.",
    condition: "The expression is a number, pointer or structure. In the header of a `for`, it is in the start, or in a \
        bound that the loop does not change. With `dest`, that of `Instr.move_out`.",
    example: Example {
        c: "\
void kernel(int n, double x, double *a) {
  for (int i = 0; i < n; i++) a[i] += x * x;
}
",
        script: r#"Variable.bind("square", [sExpr("x * x")], dest=[tBefore, cFor("i")])"#,
    },
    run: |session, args| {
        let (name, is_constant): (String, bool) = (args.get("name")?, args.get("const")?);
        let destination =
            args.get::<Option<Target>>("dest")?.map(|dest| dest.one_position(session.program())).transpose()?;
        let mut is_first = true;
        session.for_each(&args.target()?, |session, id| {
            let name =
                if std::mem::take(&mut is_first) { name.clone() } else { session.program().fresh_name(&name, id) };
            let declaration = bind(session, id, &name, is_constant)?;
            destination.map_or(Ok(()), |to| crate::combined::instr_move_out::move_anywhere(session, declaration, to))
        })
    },
};

/// Returns the new declaration.
pub fn bind(session: &mut Session, id: NodeId, name: &str, is_constant: bool) -> Result<NodeId> {
    let call = Call::new(STEP.name).arg(name).arg(id).named("const", (!is_constant).then_some(false));
    session.basic(call, |edit| {
        let (target, parent) = (edit.term(id)?, edit.parent(id)?);
        let value = if matches!(parent.kind(), Kind::Get(_)) { parent } else { target };
        let (id, way) = (value.id(), way_to(edit, value.id())?);
        let is_addressed = matches!(edit.parent(id)?.kind(), Kind::AddressOf(_));
        let is_static = way[0].declared().iter().any(|var| !var.is_automatic());
        let is_value = value.ty().is_arithmetic() || value.ty().is_pointer() || value.ty().as_record().is_some();
        if !is_value || value.is_place() || way.len() == 1 || is_addressed || is_static || is_bit_field(&value) {
            return Err(Diagnostic::unusable("the target is not a value that a variable could stand for")
                .at(&value, "it matches this"));
        }
        let ty = value.ty().unqualified();
        let var = Var::local(&edit.choose_name(name, id)?, if is_constant { ty.constant() } else { ty });
        let is_in_bound = way[0].as_loop().is_some_and(|header| header.stop.is(&way[1]));
        if is_in_bound && sequencer(&way[1..]).is_none() {
            edit.prove(|edit| {
                let mut proof = edit.proof(id)?;
                check_invariant(&edit.region(id)?, &value, &mut proof)?;
                edit.because("the loop does not change its bound, and computes it at least once");
                Ok(())
            })?;
        } else {
            bring_to_front(edit, id)?;
            refuse_unspecified_order(edit, &value, &unsequenced(&way_to(edit, id)?))?;
            edit.because("C may compute this operand first");
        }

        let (declaration, read) = (Term::declare(&var, Some(value)), Term::read(&var));
        edit.replace(id, read.clone())?;
        edit.insert(Position::Before(read.id()), vec![declaration.clone()])?;
        Ok(declaration.id())
    })
}
