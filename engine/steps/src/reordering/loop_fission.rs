use crate::{
    Call, Example, Param, Session, Step,
    basic::{loops::loop_hoist_alloc, prepare_loop},
};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Notes, Result, Term};
use optitrust_kernel::{
    Position, Program, headers,
    reorder::{Piece, Reordering, Source, may_reach},
};

pub const STEP: Step = Step {
    name: "Loop.fission",
    params: &[Param::TARGET],
    summary: "Splits a loop in two at a place in its body. A variable that both parts use is computed again if that \
              is cheap, and otherwise becomes an array with a cell for each iteration.",
    condition: "Nothing in the first part depends on the second part of an earlier iteration.",
    example: Example {
        c: "\
void kernel(int n, double *restrict a, double *restrict b) {
  for (int i = 1; i < n; i++) {
    a[i] = a[i] * a[i];
    b[i] = b[i - 1] + a[i];
  }
}
",
        script: r#"Loop.fission([tBefore, cArrayWrite("b")])"#,
    },
    run: |session, args| {
        session.for_each_position(&args.target()?, |session, position| fission(session, position).map(drop))
    },
};

/// The loop whose body holds the position, and how many statements come before.
fn split_point(program: &Program, position: Position) -> Result<(Term, usize)> {
    let (block, count) = program.gap(position)?;
    let parent = program.parent(block.id())?;
    if !matches!(parent.kind(), Kind::For(_) | Kind::Repeat(_)) {
        return Err(Diagnostic::refused("the place is not directly in the body of a loop")
            .at(&program.term(position.anchor())?, "it is beside this")
            .help("target a statement of the loop's own block"));
    }
    Ok((program.for_loop(parent.id())?.0, count))
}

/// Returns the two loops; one is `None` if the position is at an end of the body. The first keeps its identity.
pub fn fission(session: &mut Session, position: Position) -> Result<(Option<NodeId>, Option<NodeId>)> {
    let (term, count) = split_point(session.program(), position)?;
    let id = term.id();
    let Some(next) = term.child(3).statements().get(count).filter(|_| count > 0).map(Term::id) else {
        return Ok(((count > 0).then_some(id), (count == 0).then_some(id)));
    };
    let position = Position::Before(next);
    prepare_loop(session, id)?;
    // What is computed from an array that the loop fills cannot be computed again, so it follows in the next round.
    loop {
        let (_, count) = split_point(session.program(), position)?;
        let (repeated, stranded) = shared_declarations(&Source::new(session.program(), id, 1)?, count)?;
        for declaration in &stranded {
            loop_hoist_alloc::hoist_alloc(session, declaration.id(), true)?;
        }
        if stranded.is_empty() || repeated.is_empty() {
            break;
        }
    }
    session.reordering(Call::new(STEP.name).arg(position), |edit| {
        let ((term, count), source) = (split_point(edit, position)?, Source::new(edit, id, 1)?);
        let (_, header) = edit.for_loop(id)?;
        let (first, second) = header.body.statements().split_at(count);
        let (repeated, _) = shared_declarations(&source, count)?;
        let old_second = [&repeated, second].concat();

        // A declaration moves to the second loop, and is copied if the first still needs it.
        let mut first = first.to_vec();
        let mut second = second.to_vec();
        for declaration in repeated.iter().rev() {
            let var = &declaration.declared()[0];
            if first.iter().any(|statement| statement.mentions(var)) {
                let copy = headers::with_comments_of(&declaration.duplicate(), &Notes::default());
                second = second.iter().map(|statement| statement.rename(var, &copy.declared()[0])).collect();
                second.insert(0, copy);
            } else {
                first.retain(|statement| !statement.is(declaration));
                second.insert(0, declaration.clone());
            }
        }
        if first.is_empty() {
            return Ok((None, Some(id)));
        }
        let copy = term.with_loop(|header| header.body = Term::seq(vec![])).duplicate();
        let body = header.body.with_statements(second).with_fresh_id().rename(&header.index, &copy.declared()[0]);
        let constants = repeated.iter().filter(|it| matches!(it.kind(), Kind::Let(_, Some(_)))).map(Term::id).collect();
        let pieces = vec![
            Piece::new(&first, &first, vec![Term::read(&header.index)]),
            Piece { constants, ..Piece::new(&old_second, body.statements(), vec![Term::read(&copy.declared()[0])]) },
        ];
        let copy = headers::with_comments_of(&copy, &Notes::default()).with_loop(|header| header.body = body);
        let first_body = headers::with_comments_of(&header.body.with_statements(first), &Notes::default());
        let split = Reordering {
            code: vec![term.with_loop(|header| header.body = first_body), copy.clone()],
            pieces,
            consequence: format!("reverse it by splitting the loop over `{}`", header.index),
            reason: "the first part needs nothing from the second part of earlier iterations".into(),
            ..Reordering::default()
        };
        edit.replace(&source, split)?;
        Ok((Some(id), Some(copy.id())))
    })
}

/// The declarations before the split that the rest needs: those that it can repeat, and the others.
fn shared_declarations(source: &Source, count: usize) -> Result<(Vec<Term>, Vec<Term>)> {
    let region = source.region()?;
    let (first, second) = source.statements()[0].child(3).statements().split_at(count);
    let is_costly = |part: &Term| match part.kind() {
        Kind::Call(..) => true,
        Kind::Binary(BinOp::Div | BinOp::Rem, _, divisor) => divisor.constant_value().is_none(),
        _ => false,
    };
    let (mut repeated, mut others): (Vec<Term>, Vec<Term>) = (vec![], vec![]);
    for (position, statement) in first.iter().enumerate().rev().filter(|(_, statement)| statement.as_loop().is_none()) {
        if !statement.declared().iter().any(|var| may_reach(region, var, second.iter().chain(&repeated))) {
            continue;
        }
        let is_unused_here = matches!(statement.kind(), Kind::Let(var, None)
            if var.ty().lengths().iter().all(|length| length.constant_value().is_some())
                && !first[position + 1..].iter().any(|user| user.mentions(var)));
        if is_unused_here || !statement.descendants().any(is_costly) && source.is_constant(statement) {
            repeated.insert(0, statement.clone());
        } else {
            others.insert(0, statement.clone());
        }
    }
    Ok((repeated, others))
}
