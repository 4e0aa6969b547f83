use crate::{
    Args, Call, Example, Param, ParamType, Session, Step,
    layout::{
        boundary,
        buffer::{Buffer, declaration_of},
        coverage::{self, Storage},
        members::Members,
        private::{require_in_sight, require_private},
        unit_amount::{require_finite, require_invariant, require_invertible},
        units::{Anchor, Cells, Change},
    },
};
use optitrust_analysis::is_speculable;
use optitrust_ast::{BinOp, Diagnostic, Kind, Name, NodeId, Record, Result, Term};
use optitrust_kernel::{Edit, Position, Program};
use std::sync::Arc;

const INV: Param = Param::optional("inv", ParamType::Bool, "False");
const FIELD: Param = Param::optional("field", ParamType::Text, "None");

const EXAMPLE_C: &str = "\
void kernel(int n, double *x, const double *force, double dt) {
  double speed = 0;
  for (int i = 0; i < n; i++) {
    speed += dt * force[i];
    x[i] += dt * speed;
  }
}
";

pub const SCALE: Step = Step {
    name: "Accesses.scale",
    params: &[Param::required("factor", ParamType::Code), Param::TARGET, INV, FIELD, boundary::VAR],
    summary: "Stores numbers multiplied by `factor`, or with `inv` divided by it: writes convert, and reads convert back. \
              The target is their reads and writes; or a declaration, with `field` for a part of it; or a private \
              structure type, with `field`; or, with `var`, code that gets a converted copy on entry and writes it back on exit.",
    condition: "`fp=\"relaxed\"`, every access is covered, and the factor does not change. It and its inverse must be \
                finite and not zero: unless it is a constant, the output tests that and otherwise runs the original.",
    example: Example {
        c: EXAMPLE_C,
        script: r#"options(fp="relaxed")
Accesses.scale([cVarDef("speed")], factor="dt")
Arith.simpl([cFor("i")])"#,
    },
    run: |session, args| run(session, args, &SCALE, [BinOp::Mul, BinOp::Div]),
};

pub const SHIFT: Step = Step {
    name: "Accesses.shift",
    params: &[Param::required("factor", ParamType::Code), Param::TARGET, INV, FIELD, boundary::VAR],
    summary: "Stores numbers with `factor` added, or with `inv` subtracted. The target is as for `Accesses.scale`.",
    condition: "Every access is covered, and the amount does not change. It must be finite: unless it is a constant or an \
                integer, the output tests that. The numbers are unsigned, or floating-point with `fp=\"relaxed\"`, and \
                do not start as the implicit zeros of `calloc` or a `static`.",
    example: Example {
        c: EXAMPLE_C,
        script: r#"options(fp="relaxed")
Accesses.shift([nbMulti, cVar("speed")], factor=0.5)"#,
    },
    run: |session, args| run(session, args, &SHIFT, [BinOp::Add, BinOp::Sub]),
};

struct Request {
    call: Call,
    op: BinOp,
    amount: String,
}

fn run(session: &mut Session, args: &Args, step: &Step, ops: [BinOp; 2]) -> Result<()> {
    let (amount, is_inverse) = (args.code_text("factor", session.program())?, args.get::<bool>("inv")?);
    let call = Call::new(step.name).named("factor", &*amount).named("inv", is_inverse.then_some(true));
    let request = Request { call, op: ops[usize::from(is_inverse)], amount };
    let field: Option<String> = args.get("field")?;
    let ids = args.target()?.resolve(session.program())?;
    let path: Vec<Name> = field.iter().flat_map(|field| field.split('.')).map(Name::from).collect();
    if let [id] = ids[..]
        && let Kind::TypeDef(named) = session.program().term(id)?.kind()
    {
        let record = named.ty.as_record().filter(|_| !path.is_empty()).ok_or_else(|| {
            Diagnostic::unusable(format!("give the `field` to convert; `{}` must be a structure", named.name))
        })?;
        let cells =
            Cells { anchor: Anchor::Structure(record.clone()), paths: vec![path], name: named.name.to_string() };
        let call = request.call.clone().named("field", field);
        return structure(session, &Request { call, ..request }, id, &cells);
    }
    let is_declaration =
        |id: &NodeId| session.program().term(*id).is_ok_and(|term| matches!(term.kind(), Kind::Let(..)));
    if args.get::<Option<String>>("var")?.is_some() || field.is_some() || ids.iter().all(is_declaration) {
        return boundary::for_each_buffer(session, args, |session, id| {
            variable(session, &request, id, vec![path.clone()])
        });
    }

    let accesses: Vec<NodeId> = ids.iter().copied().filter(|id| !is_declaration(id)).collect();
    let places = accesses.iter().map(|&id| coverage::place_of(session.program(), id)).collect::<Result<Vec<_>>>()?;
    if session.current().trusted.is_some() {
        return only_these(session, &request, &places);
    }
    for (storage, cells) in coverage::group(session.program(), &places)? {
        match storage {
            Storage::Declared(var) => {
                let id = declaration_of(session.program(), &var).unwrap_or(ids[0]);
                variable(session, &request, id, cells.paths)?;
            }
            Storage::Outside { var, function } => {
                let copy = boundary::local_copy(session, function, var.name())?;
                variable(session, &request, copy, cells.paths)?;
            }
            Storage::Everywhere(near) => structure(session, &request, near, &cells)?,
        }
    }
    Ok(())
}

/// Converts the numbers at these paths of fields in the variable that `id` declares.
fn variable(session: &mut Session, request: &Request, id: NodeId, paths: Vec<Vec<Name>>) -> Result<()> {
    let field = paths.first().filter(|path| !path.is_empty()).map(|path| path.join("."));
    session.basic(request.call.clone().arg(id).named("field", field), |edit| {
        let buffer = Buffer::declared_at(edit, id)?;
        let anchor = Anchor::Variable { var: buffer.var.clone(), is_allocated: buffer.allocation.is_some() };
        let cells = Cells { anchor, paths, name: buffer.var.name().to_owned() };
        let end = Position::Last(edit.block_around(id)?.0.id());
        let amount = edit.parse_from(&request.amount, end)?;
        let amount = if is_speculable(&amount) { amount } else { optitrust_legality::bounds::widened(&amount) };
        let change = Change { op: request.op, amount };
        let starts_as_zeros = match &buffer.allocation {
            Some(call) => call.children().len() > 2,
            None => !buffer.var.is_automatic() && buffer.initial_value().is_none(),
        };
        if starts_as_zeros && !change.is_scaling() {
            return Err(Diagnostic::refused(format!("`{}` starts as zeros that no code writes", buffer.var))
                .at(&buffer.declaration, "declared here"));
        }
        edit.prove(|edit| buffer.require_in_sight(edit))?;
        edit.prove(|edit| require_invariant(edit, &change.amount, &buffer.var, end))?;
        prove(edit, &change, &cells, &buffer.cell, &buffer.declaration, buffer.var.is_automatic())?;

        let scope = cells.convert(&change, edit, &buffer.scope)?;
        // As a new variable it cannot be shared with a fallback, which has the old unit.
        edit.replace(scope.id(), scope.rename(&buffer.var, &buffer.var.renamed(buffer.var.name())))
    })
}

/// Converts fields of a private structure type, wherever it is used.
fn structure(session: &mut Session, request: &Request, near: NodeId, cells: &Cells) -> Result<()> {
    session.basic(request.call.clone().arg(near), |edit| {
        let Anchor::Structure(record) = &cells.anchor else { return Ok(()) };
        let (place, ty) = (edit.term(near)?, optitrust_ast::TypeKind::Record(record.clone()).into());
        let change = Change { op: request.op, amount: edit.parse_at(&request.amount, near)? };
        edit.prove(|_| match change.is_scaling() {
            true => Ok(()),
            false => Err(Diagnostic::refused(format!("a `{}` may start as zeros that no code writes", cells.name))
                .at(&place, "shifted here")
                .help("shift a local variable, or give the step `trust=\"why it holds\"`")),
        })?;
        require_private(edit, record, &cells.name)?;
        prove(edit, &change, cells, &ty, &place, false)?;

        for field in cells.paths.iter().filter_map(|path| path.first()) {
// An earlier step may have made the structure a new type.
let is_alike = |other: &Arc<Record>| other.tag == record.tag && other.fields().iter().map(|it| &it.name).eq(record.fields().iter().map(|it| &it.name));
let is_use = |term: &Term| matches!(term.kind(), Kind::Field(whole, name) if name == field && whole.ty().as_record().is_some_and(is_alike));
edit.prove(|edit| require_in_sight(edit, field, &is_use))?;
}
let converted = cells.convert(&change, edit, edit.root())?;
        let root = crate::layout::retype::Retype::new(record, record.fields().to_vec()).term(&converted);
edit.replace_root(root);
        Ok(())
    })
}

/// `may_guard` says that the numbers live within one call, so that a test at its start covers them.
fn prove(
    edit: &mut Edit,
    change: &Change,
    cells: &Cells,
    whole: &optitrust_ast::Type,
    place: &Term,
    may_guard: bool,
) -> Result<()> {
    let types = cells.types(whole, &[]);
    let refused = |why: String| Diagnostic::refused(why).at(place, "here");
    if let Some(path) = cells.paths.iter().find(|path| !coverage::has_path(whole, path)) {
        return Err(
            Diagnostic::unusable(format!("`{}` has no field `{}`", cells.name, path.join("."))).at(place, "here")
        );
    }
    if !change.amount.ty().is_arithmetic() || types.iter().any(|ty| !ty.is_arithmetic()) {
        return Err(refused(format!("the factor, or a part of `{}`, is not a number", cells.name)));
    }
    edit.prove(|edit| {
        for ty in &types {
            match ty.as_int() {
                Some(int)
                    if int.signed || int.bits < 32 || change.is_scaling() || change.amount.ty().as_int().is_none() =>
                {
                    return Err(refused(format!(
                        "`{}` holds integers, which could overflow or be truncated",
                        cells.name
                    ))
                    .help("only `unsigned` integers can be shifted without `trust=`"));
                }
                None if !edit.options().relaxed => {
                    return Err(refused(format!("changing the unit of `{}` changes the rounding", cells.name))
                        .help("allow real-number algebra with `--fp relaxed`"));
                }
                _ if change.is_scaling() => require_invertible(edit, &change.amount, ty, place, may_guard)?,
                _ => require_finite(edit, &change.amount, ty, place, may_guard)?,
            }
        }
        edit.because(format!("every read of `{}` undoes what every write does", cells.name));
        Ok(())
    })
    .map(drop)
}

/// With `trust=`, the targeted accesses are converted and no others, each with the amount as it reads there.
fn only_these(session: &mut Session, request: &Request, places: &[Term]) -> Result<()> {
    let mut places = places.to_vec();
    places.sort_by_cached_key(|place| std::cmp::Reverse(session.program().path(place.id()).ok()));
    places.dedup_by_key(|place| place.id());
    let Some(first) = places.last() else { return Ok(()) };
    session.basic(request.call.clone().arg(first.id()), |edit| {
        places.iter().try_for_each(|place| convert_access(edit, request, place.id()))
    })
}

fn convert_access(program: &mut Program, request: &Request, place: NodeId) -> Result<()> {
    let change = Change { op: request.op, amount: program.parse_at(&request.amount, place)? };
    let access = program.parent(place)?;
    if let Kind::Get(_) = access.kind() {
        return program.replace(access.id(), change.loaded(access.clone()));
    }
    let statements = change.written(&access, &Members::new(program, &program.function_around(place)?));
    program.splice(access.id(), statements)
}
