use crate::{Call, Example, Param, ParamType, Session, Step, basic::prepare_loop};
use optitrust_analysis::{Affine, Condition, Range, defined};
use optitrust_ast::{BinOp, Diagnostic, Kind, Loop, NodeId, Result, Term};
use optitrust_kernel::{
    bounds,
    reorder::{Piece, Reordering, Source, is_local_type, with_index},
};

pub const STEP: Step = Step {
    name: "Loop.fusion",
    params: &[
        Param::TARGET,
        Param::optional("nb", ParamType::Int, "2"),
        Param::optional("nest_of", ParamType::Int, "1"),
    ],
    summary: "Merges `nb` neighbouring loops, from the target on, and likewise their inner loops down to `nest_of` \
              levels. Where the ranges differ, each body tests that it is within its own.",
    condition: "The loops have the same step. Nothing in a later loop depends on a later iteration of an earlier one.",
    example: Example {
        c: "\
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] * a[i];
  for (int k = 1; k < n; k++)
    b[k] = a[k] - a[k - 1];
}
",
        script: r#"Loop.fusion([cFor("i")])"#,
    },
    run: |session, args| {
        let (count, depth): (usize, usize) = (args.get("nb")?, args.get("nest_of")?);
        session.for_each(&args.target()?, |session, id| (1..count).try_for_each(|_| fuse_nests(session, id, depth)))
    },
};

/// Merges the loop `id` with the next one, then the loops that thereby meet, down to `depth` levels.
pub fn fuse_nests(session: &mut Session, mut id: NodeId, depth: usize) -> Result<()> {
    for level in 1..=depth {
        let (term, header) = session.program().for_loop(id)?;
        fusion(session, id)?;
        if level < depth {
            let last = header.body.statements().last().filter(|last| last.as_loop().is_some());
            id = last
                .ok_or_else(|| Diagnostic::refused("the loop does not end with an inner loop").at(&term, "this one"))?
                .id();
        }
    }
    Ok(())
}

/// Merges the loop `id` with the next statement. The result keeps `id`.
pub fn fusion(session: &mut Session, id: NodeId) -> Result<()> {
    let (block, position) = session.program().block_around(id)?;
    let Some(next) =
        block.statements().get(position + 1).filter(|next| matches!(next.kind(), Kind::For(_) | Kind::Repeat(_)))
    else {
        return Err(Diagnostic::refused("the next statement is not a loop")
            .at(&session.program().term(id)?, "after this loop")
            .help("`Loop.fusion_targets` moves what stands between"));
    };
    [next.id(), id].into_iter().try_for_each(|id| prepare_loop(session, id))?;
    session.reordering(Call::new(STEP.name).arg(id), |edit| {
        let source = Source::new(edit, id, 2)?;
        let terms = source.statements();
        if terms[1].id() != next.id() {
            return Err(Diagnostic::refused("the index of the second loop is read after it").at(next, "this loop"));
        }
        let (first, second) = (&edit.for_loop(id)?.1, &edit.for_loop(next.id())?.1);
        let (a, b) = (source.range(&terms[0])?, source.range(&terms[1])?);
        let differ = |what: &str| {
            Diagnostic::refused(format!("the loops over `{}` and `{}` differ in {what}", first.index, second.index))
                .at(&terms[0], "the first loop")
                .at(&terms[1], "the second loop")
        };
        let is_off_stride = !(a.start.clone() - &b.start).modulo(a.step.abs()).equals(0) & &a.context;
        if a.step != b.step || !defined(is_off_stride, []).is_impossible() {
            return Err(differ("their steps").help("`Loop.shift` and `Loop.reverse` can make them agree"));
        }
        if (&first.mode.parallel, first.mode.simd) != (&second.mode.parallel, second.mode.simd) {
            return Err(differ("being parallel or simd").help("fuse them first"));
        }

        let index = Affine::symbol(a.index.clone());
        let b = Range {
            index: a.index.clone(),
            bounds: b.bounds.iter().map(|bound| bound.substitute(&b.index, &index)).collect(),
            stride: a.stride.clone(),
            ..b.clone()
        };
        let mut fused = first.clone();
        let mut tests = [vec![], vec![]];
        for is_start in [true, false] {
            let ends = [a, &b].map(|range| end_of(range, is_start));
            let holds = |inner: usize| {
                defined(ends[inner].clone() & !ends[1 - inner].clone() & &a.stride & &a.context, []).is_impossible()
            };
            let (first_is_wider, second_is_wider) = (holds(1), holds(0));
            if first_is_wider && second_is_wider {
                continue;
            }
            let limits = [first, second].map(|header| limit(header, a.step, is_start));
            for (own, is_wider) in [first_is_wider, second_is_wider].into_iter().enumerate() {
                let (comparison, bound) = limits[own].clone();
                let index = bounds::signed_index(&first.index);
                tests[own].extend((!is_wider).then(|| Term::binary(comparison, index, bound.duplicate())));
            }
            if !first_is_wider {
                let outer = if is_start == (a.step > 0) { BinOp::Min } else { BinOp::Max };
                let [(comparison, own), (_, other)] = limits;
                let bound = if second_is_wider { other } else { Term::binary(outer, own, other) };
                match is_start {
                    true => fused.start = bound,
                    false => (fused.comparison, fused.stop) = (comparison, bounds::for_index(bound, first.index.ty())),
                }
            }
        }
        let (mut statements, mut pieces) = (vec![], vec![]);
        for (header, tests) in [first, second].into_iter().zip(tests) {
            let value = Term::read(&first.index);
            let body = with_index(&header.body, &header.index, &value);
            let own = body.statements().to_vec();
            pieces.push(Piece::new(header.body.statements(), &own, vec![value]));
            statements.extend(match Term::fold(BinOp::And, tests) {
                Some(test) => vec![Term::branch(test, own, vec![])],
                None if own.iter().any(is_local_type) => vec![Term::seq(own)],
                None => own,
            });
        }
        let trailing = second.body.notes().after.clone();
        fused.body = first.body.with_statements(statements).with_notes(|notes| notes.after.extend(trailing));
        fused.axes.extend(second.axes.iter().filter(|axis| !first.axes.contains(axis)).cloned());
        fused.mode.trusted = false;
        let fused = Reordering {
            code: vec![terms[0].with_kind(Kind::For(fused))],
            pieces,
            consequence: "reverse it by fusing the loops".into(),
            reason: "the second loop needs nothing from later iterations of the first".into(),
            ..Reordering::default()
        };
        edit.replace(&source, fused).map(drop)
    })
}

/// The index has reached the range's start, or has not passed its end.
fn end_of(range: &Range, is_start: bool) -> Condition {
    let bounds = range.bounds.iter().filter(|bound| (bound.coefficient(&range.index) * range.step > 0) == is_start);
    Condition::all(bounds.map(|bound| bound.at_least(0)))
}

/// [`end_of`] as a comparison of the index with a term. At the far end it is always strict.
fn limit(header: &Loop, step: i128, is_start: bool) -> (BinOp, Term) {
    let past = step.signum() * i128::from(bounds::is_inclusive(header.comparison));
    match is_start {
        true => (if step > 0 { BinOp::Ge } else { BinOp::Le }, bounds::start_of(header)),
        false => (if step > 0 { BinOp::Lt } else { BinOp::Gt }, bounds::plus(bounds::stop_of(header), past)),
    }
}
