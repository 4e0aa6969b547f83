use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Meaning, Poly, Region, Symbol, affine_term};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term, Type, Var};
use optitrust_kernel::Position;
use optitrust_legality::{
    bounds::widened,
    count::Count,
    motion::{check_defined, check_invariant, in_long, tidied},
};

pub const STEP: Step = Step {
    name: "Loop.collapse",
    params: &[Param::TARGET, Param::optional("index", ParamType::Text, "None")],
    summary: "Merges a loop and the one loop in its body into one loop over `index`, which counts the pairs in their \
        order. A subscript such as `i * n + j` becomes the new index.",
    condition: "Both loops are plain counts, and the bounds of the inner one are the same in all iterations of the \
        outer one, and can be computed before it.",
    example: Example {
        c: "\
void kernel(int m, int n, float *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i * n + j] *= 2;
}
",
        script: r#"Loop.collapse([cFor("i")])"#,
    },
    run: |session, args| {
        let index: Option<String> = args.get("index")?;
        session.for_each(&args.target()?, |session, id| collapse(session, id, index.as_deref()))
    },
};

pub fn collapse(session: &mut Session, id: NodeId, index: Option<&str>) -> Result<()> {
    prepare_loop(session, id)?;
    session.basic(Call::new(STEP.name).arg(id).named("index", index), |edit| {
        let (outer, region) = Count::of(edit, id)?;
        let inner = match outer.header.body.statements() {
            [only] if only.as_loop().is_some() => Count::within(edit, &region, only.id())?,
            _ => {
                return Err(Diagnostic::refused("the body of the loop is not one loop")
                    .at(&outer.term, "this loop")
                    .help("give the other statements their own loops with `Loop.fission`"));
            }
        };
        let (i, j) = (&outer.header.index, &inner.header.index);
        if let Some(bound) = [&inner.header.start, &inner.header.stop].into_iter().find(|bound| bound.mentions(i)) {
            return Err(Diagnostic::refused(format!("the bounds of `{j}` depend on `{i}`")).at(bound, "here"));
        }
        let pair = Var::local(&edit.name_or_fresh(index, &format!("{i}{j}"), id)?, Type::long());
        let columns = inner.steps_between(widened(&inner.start), widened(&inner.end));
        // Two negative counts must not make a positive product.
        let rows = outer.steps_between(outer.start.clone(), outer.end.clone());
        let total = in_long(BinOp::Mul, rows, in_long(BinOp::Max, columns.clone(), Term::int(0))).duplicate();
        edit.prove(|edit| {
            let (mut trial, mut proof) = (edit.trial(), edit.proof(id)?);
            check_invariant(&region, &inner.header.stop, &mut proof)?;
            trial.insert(Position::Before(id), vec![total.clone()])?;
            check_defined(
                &trial,
                &trial.region(total.id())?,
                &total,
                &[&outer.header.start, &outer.header.stop],
                &mut proof,
            )?;
            edit.because("the pairs of indices keep their order");
            Ok(())
        })?;

        let body = inner.header.body.rewrite(&mut |part| flat_subscript(&region, &outer, &inner, &pair, part));
        let indices = [(&outer, BinOp::Div), (&inner, BinOp::Rem)]
            .into_iter()
            .filter(|(count, _)| body.mentions(&count.header.index));
        let declarations = indices.map(|(count, op)| {
            let value = count.after(count.start.clone(), Term::binary(op, Term::read(&pair), columns.clone()));
            Term::declare(&count.header.index, Some(value.duplicate()))
        });
        let mut statements: Vec<Term> = declarations.chain(body.statements().iter().cloned()).collect();
        if let Some(first) = statements.first_mut() {
            *first = first.with_notes(|notes| drop(notes.before.splice(0..0, inner.term.notes().before.clone())));
        }
        let axes = [&outer.header.axes[..], &inner.header.axes].concat();
        let merged =
            Loop { body: body.with_statements(statements), axes, ..Loop::counting(&pair, Term::int(0), total, vec![]) };
        let merged = tidied(edit, id, vec![outer.term.with_kind(Kind::For(merged))])?;
        edit.splice(id, merged)
    })
}

/// `part` in terms of `pair` alone, if it is a cell whose subscript is a multiple of `pair` plus plain variables.
fn flat_subscript(region: &Region, outer: &Count, inner: &Count, pair: &Var, part: &Term) -> Option<Term> {
    let Kind::Index(array, subscript) = part.kind() else { return None };
    let value = |term: &Term| region.value(term).cloned();
    let counts_by_ones = |count: &Count| count.step() == 1 && count.header.comparison == BinOp::Lt;
    let is_arithmetic = |term: &Term| {
        matches!(term.kind(), Kind::Int(_) | Kind::Var(_) | Kind::Binary(..) | Kind::Cast(_))
            || term.as_read().is_some()
    };
    if !(counts_by_ones(outer) && counts_by_ones(inner) && subscript.descendants().all(is_arithmetic)) {
        return None;
    }
    let (first_row, first_column) = (value(&outer.header.start)?, value(&inner.header.start)?);
    let columns = value(&inner.header.stop)? - first_column.clone();
    let (i, j) = (Poly::from(outer.range.index.clone()), Poly::from(inner.range.index.clone()));
    let exact_pair = (i - first_row).checked_mul(&columns)? + j - first_column;
    let subscript = value(subscript)?;
    let stride = subscript.affine().coefficient(&inner.range.index);
    let rest = subscript - exact_pair.checked_mul(&stride.into())?;

    // The rest is far from the limits of `long`, and so is the multiple of `pair`, since their sum is a subscript.
    let is_small = |symbol: &Symbol| {
        matches!(symbol.meaning(), Meaning::Var(_) | Meaning::Index(_))
            && ![&outer.range.index, &inner.range.index].contains(&symbol)
            && symbol.ty().as_int().is_some_and(|int| int.bits <= 32)
    };
    let is_plain = |poly: &Poly| poly.degree() <= 1 && poly.terms().all(|(_, factor)| factor.abs() < 1 << 20);
    let is_signed = |count: &Count| {
        [count.header.index.ty(), count.header.start.ty(), count.header.stop.ty()]
            .iter()
            .all(|ty| ty.same_as(&Type::int()))
    };
    if stride == 0 || !(is_plain(&rest) && rest.symbols().iter().all(is_small) && is_signed(outer) && is_signed(inner))
    {
        return None;
    }
    let multiple = in_long(BinOp::Mul, Term::read(pair), Term::int(stride));
    let subscript = in_long(BinOp::Add, multiple, affine_term(&rest.affine(), &Type::long())?);
    Some(part.with_kind(Kind::Index(array.clone(), subscript)))
}
