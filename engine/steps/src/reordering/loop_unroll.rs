use crate::{Call, Example, Param, Session, Step, basic::prepare_loop};
use optitrust_ast::{BinOp, Diagnostic, Jump, Kind, Loop, NodeId, Repeat, Result, Term};
use optitrust_kernel::{
    copying::{check_copyable, copy, unbraced},
    reorder::{Piece, Reordering, Source, with_index},
};
use optitrust_legality::evaluation::assigned;

const MOST_COPIES: i128 = 1024;
const MOST_TERMS: i128 = 200_000;

pub const STEP: Step = Step {
    name: "Loop.unroll",
    params: &[Param::TARGET],
    summary: "Replaces a loop by a copy of its body for each iteration. A tile that may be partial stays a loop until \
        the last pass, which unrolls it in the full tiles.",
    condition: "The number of iterations has a constant limit, of at most 1024. The body has no label and no changing \
        `static` variable.",
    example: Example {
        c: "\
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) y[i] += x[i + k];
}
",
        script: r#"Loop.unroll([cFor("k")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, unroll),
};

pub fn unroll(session: &mut Session, id: NodeId) -> Result<()> {
    prepare_loop(session, id)?;
    session.reordering(Call::new(STEP.name).arg(id), |edit| {
        let ((term, header), source) = (edit.for_loop(id)?, Source::new(edit, id, 1)?);
        if header.mode.parallel.is_some() || header.mode.simd {
            return Err(Diagnostic::refused("a parallel or `simd` loop must stay a loop").at(&term, "this loop"));
        }
        let [breaks, continues] = [Jump::Break, Jump::Continue].map(|jump| header.body.may_leave_by(&[jump]));
        let range = match source.region()?.level(&term).map(|level| &level.range) {
            // A jump out of the copies skips the rest, as it did in the loop.
            Some(Ok(range)) if !(breaks && continues) && range.fixed_iterations().is_some() => range,
            _ => source.range(&term)?,
        };
        let size = header.body.descendants().count() as i128;
        let Some(most) = range.most_iterations().filter(|most| *most <= MOST_COPIES && most * size <= MOST_TERMS)
        else {
            let reason = match range.fixed_iterations() {
                Some(count) => {
                    format!("{count} copies are past the limit of {MOST_COPIES} copies or {MOST_TERMS} terms")
                }
                None => format!("the number of iterations of `{}` has no small constant limit", header.index),
            };
            return Err(Diagnostic::refused(reason)
                .at(&term, "this loop")
                .help("tile the loop first, and unroll the tile"));
        };
        if range.fixed_iterations().is_none() {
            check_copyable(&header.body)?;
            let flagged = Reordering {
                code: vec![term.with_loop(|header| header.mode.unroll = true)],
                pieces: vec![Piece::body(&header.body, &header.body, vec![Term::read(&header.index)])],
                reason: format!("the loop has at most {most} iterations, which keep their order"),
                ..Reordering::default()
            };
            return edit.replace(&source, flagged).map(drop);
        }

        let (mut copies, mut pieces) = (vec![], vec![]);
        for count in 0..most {
            let value = index_value(&header, count * range.step);
            let body =
                with_index(&if count == 0 { header.body.clone() } else { copy(&header.body) }, &header.index, &value);
            let statements = if continues { vec![once(body.clone())] } else { unbraced(&body) };
            pieces.push(match continues || statements.first().is_some_and(|only| only.is(&body)) {
                true => Piece::body(&header.body, &body, vec![value]),
                false => Piece::new(header.body.statements(), &statements, vec![value]),
            });
            copies.extend(statements);
        }
        let unrolled = Reordering {
            code: if breaks { vec![once(Term::seq(copies))] } else { copies },
            pieces,
            reason: format!("the loop has exactly {most} iterations, which keep their order"),
            tidies: true,
            ..Reordering::default()
        };
        edit.replace(&source, unrolled).map(drop)
    })
}

/// A value that the index takes, so computing it in the index's type cannot overflow.
fn index_value(header: &Loop, distance: i128) -> Term {
    let (ty, start) = (header.index.ty(), assigned(&header.start, header.index.ty()));
    match start.constant_value() {
        Some(first) if header.start.spelling().is_none_or(|text| text.starts_with(|c: char| c.is_ascii_digit())) => {
            assigned(&Term::int(first + distance), ty)
        }
        _ if distance == 0 => start,
        _ => Term::binary(if distance > 0 { BinOp::Add } else { BinOp::Sub }, start, Term::int(distance.abs()))
            .converted(ty),
    }
}

/// `do body while (0)`, which a `break` or `continue` leaves.
fn once(body: Term) -> Term {
    let (init, advance) = (Term::seq(vec![]), Term::seq(vec![]));
    Term::statement(Kind::Repeat(Repeat { init, condition: Term::int(0), advance, body, tests_first: false }))
}
