//! Tells the search of the loops whose vectors would be slower than their scalars.

use super::{functions::has_instruction, lanes::Lanes, unrolling::unrolled};
use crate::helpers::Helpers;
use optitrust_analysis::Proof;
use optitrust_ast::{BinOp, Kind, Term};
use optitrust_kernel::Program;

/// What a load or store that goes lane by lane is worth in scalar operations, and what a division or a call is.
const SINGLE_LANES: usize = 8;
const COSTLY_OPERATION: usize = 6;

/// Whether the innermost loops in the `simd` loop would test their mask lane by lane, and compute too little to make up
/// for that. A compiler does no better with such a loop.
pub fn goes_lane_by_lane(program: &Program, term: &Term) -> bool {
    let has_mask = |part: &Term| match part.kind() {
        Kind::For(_) => part.constant_count().is_none(),
        kind => matches!(
            kind,
            Kind::If(..) | Kind::Conditional(..) | Kind::Repeat(_) | Kind::Binary(BinOp::And | BinOp::Or, ..)
        ),
    };
    let Some((term, depths)) = term.child(3).descendants().any(has_mask).then(|| single_lanes(program, term)).flatten()
    else {
        return false;
    };
    let bodies = Vec::from_iter(term.descendants().filter_map(Term::loop_body));
    let innermost = term.descendants().filter(|part| part.is_innermost_loop()).filter_map(Term::loop_body);
    let deepest = depths.into_iter().filter(|&depth| depth > 0 || bodies.len() == 1).count();
    deepest * SINGLE_LANES > innermost.map(|body| operations(program, body)).sum()
}

/// The loop as the last pass unrolls it, and the depth of each operation there that goes lane by lane.
fn single_lanes(program: &Program, term: &Term) -> Option<(Term, Vec<usize>)> {
    let (mut program, mut proof) = (program.clone(), Proof::detached());
    let term = unrolled(&program, &program.region(term.id()).ok()?, term, &mut proof);
    program.replace(term.id(), term.clone()).ok()?;
    let (header, region, helpers) = (term.as_loop()?, program.region(term.id()).ok()?, Helpers::new(&program));
    let mut lanes = Lanes::new(&program, &region, &term, &helpers, &proof)?;
    for (op, var) in &header.mode.reductions {
        let part = lanes.partial_results(*op, var, 1)?.pop()?;
        lanes.vectors.insert(var.clone(), part);
    }
    lanes.iteration(&header.body, Term::read(&header.index));
    Some((term.clone(), lanes.single_lanes))
}

fn operations(program: &Program, term: &Term) -> usize {
    let own = match term.kind() {
        Kind::Index(..) => return 0,
        Kind::Call(callee, _) if callee.as_var().is_some_and(|function| has_instruction(program, function)) => 1,
        Kind::Call(..) | Kind::Binary(BinOp::Div, ..) => COSTLY_OPERATION,
        Kind::Binary(..) | Kind::Set { op: Some(_), .. } => usize::from(
            term.ty().as_float().is_some() || term.descendants().any(|part| matches!(part.kind(), Kind::Index(..))),
        ),
        _ => 0,
    };
    own + term.children().into_iter().map(|part| operations(program, part)).sum::<usize>()
}
