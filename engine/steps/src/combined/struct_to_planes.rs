use crate::{
    Call, Example, Param, ParamType, Session, Step,
    basic::{
        data::{matrix_reorder_dims::reorder_dims, matrix_tile::pad},
        scalars::variable_inline::inline,
    },
    layout::{boundary::local_copy, buffer::declaration_of},
    reordering::loop_unroll::unroll,
};
use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Storage, Term, Var};
use std::collections::BTreeSet;

/// Cells that fill a cache line or more.
const LINE: i128 = 16;

pub const STEP: Step = Step {
    name: "Struct.to_planes",
    params: &[Param::TARGET, Param::required("var", ParamType::Text)],
    summary: "Makes a statement work on one array for each number in the structures of `var`, so that neighbouring \
        iterations use neighbouring cells. It inlines the pointers into `var`, unrolls the loops over a member that is an array, \
        and applies `Struct.aos_to_soa` to a copy: `a[i].f[2]` becomes `aF[2][i]`.",
    condition: "Those of `Matrix.local_name` and `Struct.aos_to_soa`.",
    example: Example {
        c: "\
typedef struct { float at[2], speed[2]; } body;
void kernel(int steps, int n, body *a) {
  for (int t = 0; t < steps; t++)
    for (int i = 0; i < n; i++) {
      body *own = &a[i];
      for (int k = 0; k < 2; k++) own->at[k] += own->speed[k];
    }
}
",
        script: r#"Struct.to_planes([cFor("t")], var="a")"#,
    },
    run: |session, args| {
        let var: String = args.get("var")?;
        session.for_each(&args.target()?, |session, id| to_planes(session, id, &var))
    },
};

pub fn to_planes(session: &mut Session, id: NodeId, name: &str) -> Result<()> {
    session.combined(Call::new(STEP.name).arg(id).named("var", name), |session| {
        let var = session.program().variable_at(name, id)?;
        while let Some(pointer) = pointer_into(&session.program().term(id)?, &var) {
            inline(session, pointer)?;
        }
        while let Some(over_member) = loop_over_member(&session.program().term(id)?, &var) {
            unroll(session, over_member)?;
            if session.program().term(over_member).is_ok_and(|term| term.as_loop().is_some()) {
                break;
            }
        }
        let buffers = |session: &Session| -> Result<BTreeSet<Var>> {
            let function = session.program().function_around(id)?;
            Ok(function
                .descendants()
                .flat_map(Term::declared)
                .filter(|own| own.storage() == Storage::Scratch)
                .cloned()
                .collect())
        };
        let copy = local_copy(session, id, name)?;
        let (rank, before) = (session.program().term(copy)?.declared()[0].ty().dimensions().len(), buffers(session)?);
        session.call(Call::new("Struct.aos_to_soa").arg(copy))?;
        for part in &buffers(session)? - &before {
            let all = part.ty().dimensions().len();
            // Each step declares the array anew.
            let declaration = |session: &Session| {
                let own = buffers(session)?.into_iter().find(|own| own.name() == part.name() && !before.contains(own));
                let found = own.and_then(|own| declaration_of(session.program(), &own));
                found.ok_or_else(|| Diagnostic::refused(format!("`{part}` has no declaration")))
            };
            if all > rank {
                reorder_dims(session, declaration(session)?, &Vec::from_iter((rank..all).chain(0..rank)))?;
                // Planes whose size is a power of two would all share their cache sets.
                for (amount, dimension) in [(LINE, all - 1), (1, all - rank)].into_iter().take(rank) {
                    pad(session, declaration(session)?, amount, dimension as i128)?;
                }
            }
        }
        Ok(())
    })
}

/// The declaration of a pointer that is made from the variable.
fn pointer_into(code: &Term, var: &Var) -> Option<NodeId> {
    let is_into = |part: &&Term| matches!(part.kind(), Kind::Let(own, Some(value)) if own.ty().is_pointer() && value.root_var() == Some(var));
    code.descendants().find(is_into).map(Term::id)
}

/// A loop whose index is a subscript of a member of the variable's structures.
fn loop_over_member(code: &Term, var: &Var) -> Option<NodeId> {
    let is_member =
        |array: &Term| array.descendants().any(|part| matches!(part.kind(), Kind::Field(..)) && part.ty().is_array());
    let subscripts = |part: &'_ Term, index: &Var| matches!(part.kind(), Kind::Index(array, at) if array.root_var() == Some(var) && is_member(array) && at.mentions(index));
    let is_over_member = |term: &&Term| {
        term.as_loop().is_some_and(|header| header.body.descendants().any(|part| subscripts(part, &header.index)))
    };
    code.descendants().skip(1).find(is_over_member).map(Term::id)
}
