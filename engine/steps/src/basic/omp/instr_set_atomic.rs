use crate::{Call, Example, Param, ParamType, Session, Step};
use optitrust_analysis::Variables;
use optitrust_ast::{Atomic, Diagnostic, Directive, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::{checks::atomics::atomic_cell, effects::Effects};

pub const STEP: Step = Step {
    name: "Instr.set_atomic",
    params: &[
        Param::TARGET,
        Param::optional("order", ParamType::Choice(&["relaxed", "acquire", "release", "acq_rel", "seq_cst"]), "None"),
    ],
    summary: "Puts `#pragma omp atomic` before an assignment, as an update, `read`, `write` or `capture`, with OpenMP's \
              memory `order`. `Omp.parallel_for` accepts atomic updates whose order does not matter. Other steps take \
              an atomic statement to touch all memory, so do this late.",
    condition: "OpenMP allows the statement: `x += e`, `x++`, `x = x + e`, `x = e`, `v = x`, `v = x++` or their kin, \
                where `x` is a number or pointer that `e` does not use.",
    example: Example {
        c: "\
void kernel(int n, const unsigned char *restrict pixels, int *restrict counts) {
  for (int i = 0; i < n; i++) counts[pixels[i] % 4]++;
}
",
        script: r#"Instr.set_atomic([cArrayWrite("counts")])
Omp.parallel_for([cFor("i")])"#,
    },
    run: |session, args| {
        let order: Option<String> = args.get("order")?;
        session.for_each(&args.target()?, |session, id| set_atomic(session, id, order.as_deref()))
    },
};

fn set_atomic(session: &mut Session, id: NodeId, order: Option<&str>) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(id).named("order", order), |edit| {
        let (block, range) = edit.statements_at(edit.statement_around(id)?.id())?;
        let old = edit.statement_around(id)?;
        let refuse =
            |why: &str| Diagnostic::refused(format!("the statement cannot be atomic: {why}")).at(&old, "this one");
        if let Some(directive) = old.directives().first() {
            return Err(refuse(&format!("it has `{directive}` already")));
        }
        // A declaration cannot be atomic, so it is parted from its value.
        let (statement, retyped) = match old.kind() {
            Kind::Let(var, Some(value)) if var.is_automatic() && !matches!(value.kind(), Kind::Aggregate(_)) => {
                let mut ty = var.ty().clone();
                if ty.qualifiers.atomic {
                    return Err(refuse(&format!("`{var}` is `_Atomic` already")));
                }
                ty.qualifiers.constant = false;
                let new = var.derive(var.name(), ty, var.storage());
                (Term::var(&new).set(value.clone()), Some((var, new)))
            }
            _ => (old.clone(), None),
        };
        let variables = Variables::of(&edit.function_around(id)?);
        let is_own = |var: &Var| variables.is_private(var) || retyped.as_ref().is_some_and(|(_, new)| new == var);
        let is_local =
            statement.children().first().and_then(|place| optitrust_analysis::owner(place)).is_some_and(is_own);
        let clauses =
            [Atomic::Update, Atomic::Capture, if is_local { Atomic::Read } else { Atomic::Write }, Atomic::Write];
        let mut allowed = clauses.into_iter().filter(|clause| retyped.is_none() || *clause != Atomic::Write);
        let (clause, cell) =
            allowed.find_map(|clause| Some((clause, atomic_cell(clause, &statement)?))).ok_or_else(|| {
                refuse("OpenMP does not allow its form")
                    .help("write `x += e`, `x++`, `x = e`, `v = x` or `v = x++`, where `e` does not use `x`")
            })?;
        let is_bit_field = matches!(cell.kind(), Kind::Field(whole, name)
            if whole.ty().as_record().and_then(|record| record.field(name)).is_some_and(|field| field.is_bit_field));
        let ty = cell.ty();
        if is_bit_field
            || ty.qualifiers.atomic
            || !(ty.is_arithmetic() || ty.is_pointer())
            || ty.size().is_none_or(|size| size > 8)
        {
            return Err(refuse(&format!(
                "`{}` is no plain number or pointer of up to 8 bytes",
                optitrust_c::show(cell)
            )));
        }
        if cell.may_be_misaligned() {
            return Err(refuse(&format!("`{}` may be misaligned", optitrust_c::show(cell))));
        }
        if let Some(order) = order.filter(|order| {
            matches!((clause, *order), (Atomic::Read, "release") | (Atomic::Write | Atomic::Update, "acquire"))
                || *order == "acq_rel" && clause != Atomic::Capture
        }) {
            return Err(refuse(&format!("OpenMP does not allow the order `{order}` for it")));
        }
        edit.prove(|edit| {
            let is_repeated = statement.descendants().filter(|part| part.same_as(cell)).count() > 1;
            if is_repeated && !Effects::of(edit, &variables, cell).is_pure() {
                return Err(refuse(&format!(
                    "`{}` has an effect, and would be computed once",
                    optitrust_c::show(cell)
                )));
            }
            edit.because("on one thread, an atomic statement does what the plain one does");
            Ok(())
        })?;

        let word = match clause {
            Atomic::Read => Some("read"),
            Atomic::Write => Some("write"),
            Atomic::Capture => Some("capture"),
            _ => None,
        };
        let pragma = ["omp atomic"].into_iter().chain(word).chain(order).collect::<Vec<_>>().join(" ");
        let atomic = statement.with_directives(vec![Directive::plain(&pragma)]);
        let Some((var, new)) = retyped else { return edit.replace(old.id(), atomic) };
        edit.splice_range(block.id(), range, vec![Term::declare(&new, None), atomic])?;
        let renamed = edit.term(block.id())?.rename(var, &new);
        edit.replace(block.id(), renamed)
    })
}
