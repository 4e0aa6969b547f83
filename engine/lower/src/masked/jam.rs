//! Several vectors in one pass through the inner loops, so that each runs while the others wait for their results.

use optitrust_ast::{BinOp, Kind, Repeat, Term, UnOp};

/// One block from those of several vectors, which are alike but for their variables. Their iterations are independent, so
/// any order will do that keeps that of each.
///
/// A test for `any` lane now asks for one in any vector. What follows it relies on no more than that some iteration gets there.
pub fn jammed(blocks: &[&[Term]], is_any: &dyn Fn(&Term) -> bool) -> Vec<Term> {
    if blocks.iter().any(|block| block.len() != blocks[0].len()) {
        return blocks.iter().map(|block| Term::seq(block.to_vec())).collect();
    }
    let mut statements = vec![];
    for (position, first) in blocks[0].iter().enumerate() {
        let all = Vec::from_iter(blocks.iter().map(|block| &block[position]));
        let inside =
            |child: usize| jammed(&Vec::from_iter(all.iter().map(|own| own.child(child).statements())), is_any);
        let tests = |op| Term::fold(op, all.iter().map(|own| own.child(0).clone()));
        let agree = |count: usize| all.iter().all(|own| (0..count).all(|at| own.child(at).same_as(first.child(at))));
        let merged = match first.kind() {
            Kind::Let(..) if all.iter().all(|own| own.declared() == first.declared()) => Some(first.clone()),
            Kind::Seq(_) => Some(Term::seq(jammed(&Vec::from_iter(all.iter().map(|own| own.statements())), is_any))),
            Kind::For(_) if all.iter().all(|own| own.declared() == first.declared()) && agree(3) => {
                Some(first.with_loop(|header| header.body = Term::seq(inside(3))))
            }
            Kind::Repeat(repeat) => {
                let bodies = Vec::from_iter(all.iter().filter_map(|own| Some(own.loop_body()?.statements())));
                Some(
                    first
                        .with_kind(Kind::Repeat(Repeat { body: Term::seq(jammed(&bodies, is_any)), ..repeat.clone() })),
                )
            }
            Kind::If(test, ..) if matches!(test.kind(), Kind::Unary(UnOp::Not, own) if is_any(own)) => {
                tests(BinOp::And).map(|test| Term::branch(test, first.child(1).statements().to_vec(), vec![]))
            }
            Kind::If(test, ..) if is_any(test) => tests(BinOp::Or).map(|test| Term::branch(test, inside(1), vec![])),
            Kind::If(test, ..) if agree(1) => Some(Term::branch(test.clone(), inside(1), inside(2))),
            _ => None,
        };
        statements.extend(merged.map_or_else(|| all.into_iter().cloned().collect(), |merged| vec![merged]));
    }
    statements
}
