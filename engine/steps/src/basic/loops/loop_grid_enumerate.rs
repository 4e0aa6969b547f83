use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::Level;
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term, Var};
use optitrust_legality::{count::Count, motion::check_invariant};

pub const STEP: Step = Step {
    name: "Loop.grid_enumerate",
    params: &[Param::TARGET, Param::optional("indices", ParamType::List(&ParamType::Text), "[]")],
    summary: "Turns a loop from 0 to a product into a nest with one loop for each factor. The old index becomes a \
        variable, computed from the new `indices`.",
    condition: "The loop counts by ones from 0 while its index is below a product. The factors after the first are not \
        negative, and the product does not wrap; a run-time test may see to that.",
    example: Example {
        c: "\
void kernel(int rows, int columns, double *a) {
  for (int cell = 0; cell < rows * columns; cell++) a[cell] += cell;
}
",
        script: r#"Loop.grid_enumerate([cFor("cell")], indices=["y", "x"])"#,
    },
    run: |session, args| {
        let indices: Vec<String> = args.get("indices")?;
        session.for_each(&args.target()?, |session, id| grid_enumerate(session, id, &indices))
    },
};

pub fn grid_enumerate(session: &mut Session, id: NodeId, indices: &[String]) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id).named("indices", indices.to_vec()), |edit| {
        let (Count { term, header, range, .. }, region) = Count::of(edit, id)?;
        let factors = factors(&header.stop);
        if header.start.constant_value() != Some(0)
            || range.step != 1
            || header.comparison != BinOp::Lt
            || factors.len() < 2
        {
            return Err(Diagnostic::refused("the loop does not count by ones from 0 up to a product")
                .at(&term, "this loop")
                .help("`Variable.inline` or `Instr.read_last_write` can put the product in the bound"));
        }
        let is_repeated = |(at, name): (usize, &String)| indices[..at].contains(name);
        if !indices.is_empty() && indices.len() != factors.len() || indices.iter().enumerate().any(is_repeated) {
            let reason = format!("`indices` must be {} different names, one for each factor", factors.len());
            return Err(Diagnostic::unusable(reason).at(&header.stop, "the product"));
        }
        let ty = header.stop.ty().unqualified();
        edit.prove(|edit| {
            let (mut proof, mut product) = (edit.proof(id)?, Some(optitrust_analysis::Poly::from(1)));
            let unknown = |part: &Term, what: &str| {
                Diagnostic::refused(format!("`{}` might {what}", optitrust_c::show(part))).at(part, "here")
            };
            for (position, &factor) in factors.iter().enumerate() {
                check_invariant(&region, factor, &mut proof)?;
                let value = region.value(factor).ok_or_else(|| unknown(factor, "be negative"))?;
                // If the first factor is negative, so is an odd power of it, and neither loop runs.
                let is_first = |other: &&Term| other.same_as(factors[0]);
                let is_odd_power = is_first(&factor) && factors.iter().copied().filter(is_first).count() % 2 == 1;
                let may_be_negative = (position == 0 || is_odd_power) && ty.as_int().is_some_and(|int| int.signed);
                let busy = || Level::busy(&range.domain(), &[]);
                if !may_be_negative && !proof.rule_out(value.affine().below(0) & &range.context, busy) {
                    return Err(unknown(factor, "be negative"));
                }
                product = product.and_then(|product| product.checked_mul(value));
            }
            if let Some(int) = ty.as_int().filter(|int| !int.signed)
                && !product.is_some_and(|product| proof.fit(&product, 0, int.max(), &range.context, &[]))
            {
                return Err(unknown(&header.stop, "wrap around"));
            }
            edit.because("the nest gives the old index the same values, in the same order");
            Ok(())
        })?;

        let mut nest = vec![];
        for (position, factor) in factors.into_iter().enumerate() {
            let stem = format!("{}{position}", header.index);
            let name = edit.name_or_fresh(indices.get(position).map(String::as_str), &stem, id)?;
            nest.push((Var::local(&name, ty.clone()), optitrust_legality::evaluation::assigned(factor, &ty)));
        }
        let value = nest[1..].iter().fold(Term::read(&nest[0].0), |value, (index, length)| {
            Term::binary(BinOp::Add, Term::binary(BinOp::Mul, value, length.duplicate()), Term::read(index))
        });
        let declaration = header.body.mentions(&header.index).then(|| Term::declare(&header.index, Some(value)));
        let body =
            header.body.with_statements(declaration.into_iter().chain(header.body.statements().to_vec()).collect());
        let nest = nest.into_iter().rev().fold(body, |body, (index, length)| {
            Term::seq(vec![Loop { body, ..Loop::counting(&index, Term::int(0), length, vec![]) }.into()])
        });
        edit.replace(id, term.with_kind(nest.child(0).kind().clone()))
    })
}

/// Only products in the bound's own type count: a narrower one might wrap by itself.
fn factors(product: &Term) -> Vec<&Term> {
    let Kind::Binary(BinOp::Mul, left, right) = product.kind() else { return vec![product] };
    [left, right]
        .into_iter()
        .flat_map(|side| if side.ty().same_as(product.ty()) { factors(side) } else { vec![side] })
        .collect()
}
