use crate::{
    Call, Example, Param, Session, Step,
    basic::{
        calls::function_inline::inline,
        prepare_loop,
        scalars::flow_decide::{MOST_TURNS, as_remainder, decide},
    },
    reordering::loop_split_range::{Cut, split_range},
};
use optitrust_analysis::{Affine, Meaning, Poly, Range, Region, Symbol, affine_term, bounds_of, defined};
use optitrust_ast::{BinOp, Diagnostic, Kind, NodeId, Result, Term, Type};
use optitrust_kernel::Program;

pub const STEP: Step = Step {
    name: "Loop.split_borders",
    params: &[Param::TARGET],
    summary: "Splits off the first and the last iterations of a loop, in which a test, a clamp or a remainder of its index \
        goes the other way. The loop in the middle has none of them left.",
    condition: "The loop counts up by one and has such a border. `Loop.split_range` accepts the cuts.",
    example: Example {
        c: "\
void kernel(int n, const float *a, float *b) {
  for (int i = 0; i < n; i++) b[i] = a[i > 0 ? i - 1 : 0] + a[(i + 1) % n];
}
",
        script: r#"Loop.split_borders([cFor("i")])"#,
    },
    run: |session, args| session.for_each(&args.target()?, |session, id| split_borders(session, id).map(drop)),
};

/// A shorter loop is a window, whose tests belong to the borders of the loops round it.
const SHORTEST: i128 = 17;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Start,
    End,
}

/// Gives the loop in the middle.
pub fn split_borders(session: &mut Session, id: NodeId) -> Result<NodeId> {
    session.combined(Call::new(STEP.name).arg(id), |session| {
        prepare_loop(session, id)?;
        let (mut middle, mut done) = (id, vec![]);
        // A clamp at one end may hide that at the other.
        for side in [Side::Start, Side::End, Side::Start] {
            let Some(cut) = cut_at(session.program(), middle, side).filter(|_| !done.contains(&side)) else { continue };
            split_range(session, middle, &Cut::At(optitrust_c::show(&cut)))?;
            let (block, position) = session.program().block_around(middle)?;
            let second = block.statements().get(position + 1).map(Term::id).filter(|_| side == Side::Start);
            middle = second.unwrap_or(middle);
            decide(session, middle)?;
            done.push(side);
        }
        let none = || Diagnostic::refused("the loop has no test, clamp or remainder that changes only near its ends");
        if done.is_empty() { Err(none().at(&session.program().term(id)?, "this loop")) } else { Ok(middle) }
    })
}

/// Splits the borders off each loop of a nest whose innermost loops gain from it, from the outermost.
pub fn split_all(session: &mut Session, id: NodeId) -> Result<()> {
    let term = session.program().term(id)?;
    let mut middle = id;
    if term.as_loop().is_some() && term.descendants().any(|part| may_be_border(session.program(), part)) {
        _ = session.attempt(|session| {
            let program = session.program().clone();
            for call in term.descendants().filter(|part| is_clamp(&program, part)) {
                _ = session.attempt(|session| inline(session, call.id(), None));
            }
            if !is_hoisted(session.program(), &session.program().term(id)?) {
                middle = split_borders(session, id)?;
            }
            Ok(())
        });
    }
    let term = session.program().term(middle)?;
    let inner = term.loop_body().or(term.as_function().map(|function| &function.body)).unwrap_or(&term).statements();
    inner.iter().filter(|own| own.as_loop().is_some()).try_for_each(|own| split_all(session, own.id()))
}

/// Whether an inner loop has borders of its own, and those of this one are only in subscripts, which leave that loop.
fn is_hoisted(program: &Program, term: &Term) -> bool {
    let (Ok(region), Some(index)) = (program.region(term.id()), term.as_loop().map(|header| &header.index)) else {
        return false;
    };
    let Some(range) = region.known_range(term) else { return false };
    let touches = |arm: &Term| {
        arm.descendants().any(|part| matches!(part.kind(), Kind::Index(..) | Kind::Deref(_) | Kind::Continue))
    };
    let guards_work = |part: &Term| {
        matches!(part.kind(), Kind::If(..) | Kind::Conditional(..) | Kind::Binary(BinOp::And | BinOp::Or, ..))
            && part.children()[1..].iter().any(|arm| touches(arm))
            && part.child(0).descendants().any(|test| region.contains(test) && !edges(&region, range, test).is_empty())
    };
    let has_own = |inner: &Term| {
        [Side::Start, Side::End]
            .into_iter()
            .any(|side| cut_at(program, inner.id(), side).is_some_and(|cut| !cut.mentions(index)))
    };
    !term.descendants().any(guards_work)
        && term.child(3).descendants().filter(|part| part.as_loop().is_some()).any(has_own)
}

fn may_be_border(program: &Program, term: &Term) -> bool {
    let is_test =
        matches!(term.kind(), Kind::Binary(op, left, _) if op.is_comparison() && left.ty().as_int().is_some());
    is_test || as_remainder(term).is_some() || is_clamp(program, term)
}

/// A call of a small function of integers.
fn is_clamp(program: &Program, term: &Term) -> bool {
    let Kind::Call(callee, arguments) = term.kind() else { return false };
    let is_index = |own: &Term| {
        own.ty().as_int().is_some() && own.descendants().all(|part| !matches!(part.kind(), Kind::Index(..)))
    };
    term.ty().as_int().is_some()
        && arguments.iter().all(is_index)
        && callee.as_var().is_some_and(|function| program.is_formula(function) && !program.is_pure_function(function))
}

/// Where the middle of the loop starts or ends, if it has a border there.
fn cut_at(program: &Program, id: NodeId, side: Side) -> Option<Term> {
    let (term, region) = (program.term(id).ok()?, program.region(id).ok()?);
    let range = region
        .known_range(&term)
        .filter(|range| range.step == 1 && range.most_iterations().is_none_or(|most| most >= SHORTEST))?;
    let edges = Vec::from_iter(
        term.child(3).descendants().filter(|part| region.contains(part)).flat_map(|part| edges(&region, range, part)),
    );
    let knows_end = edges.iter().any(|edge| edge.side == Some(Side::End));
    let mut cuts: Vec<Affine> = vec![];
    for edge in edges.iter().filter(|edge| edge.side.unwrap_or(if knows_end { Side::Start } else { Side::End }) == side)
    {
        let Some(cut) = edge.cut(&region, range, side) else { continue };
        let is_further = |own: &Affine, other: &Affine| {
            (own.clone() - other).as_constant().is_some_and(|gap| gap == 0 || (gap > 0) == (side == Side::Start))
        };
        cuts.retain(|known| !is_further(&cut, known));
        cuts.extend((!cuts.iter().any(|known| is_further(known, &cut))).then_some(cut));
    }
    let further = |own: Term, other: Term| {
        let test =
            Term::binary(if side == Side::Start { BinOp::Gt } else { BinOp::Lt }, own.duplicate(), other.duplicate());
        Term::conditional(test, own, other)
    };
    cuts.iter().filter_map(|cut| affine_term(cut, &Type::long())).take(2).reduce(further)
}

/// A test that changes its outcome where `rising` gets from below 0 to 0, as the index grows.
struct Edge<'a> {
    rising: Affine,
    /// It changes back one further on, as `==` does.
    is_point: bool,
    at: &'a Term,
    side: Option<Side>,
}

fn edges<'a>(region: &Region, range: &Range, term: &'a Term) -> Vec<Edge<'a>> {
    let exact = |value: &Poly| match value.as_symbol().map(Symbol::meaning) {
        Some(Meaning::Wrapped(exact, ..)) => exact.affine(),
        _ => value.affine(),
    };
    let value =
        |operand: &Term| operand.constant_value().map(Affine::from).or_else(|| region.value(operand).map(exact));
    let sizes = Symbol::sources(range.stop.symbols());
    let middle = range.stop.as_constant().map(|stop| stop / 2);
    // Which end a number is at that the index is compared with.
    let side = |limit: &Affine| match limit.as_constant() {
        Some(limit) => Some(if middle.is_some_and(|middle| limit > middle) { Side::End } else { Side::Start }),
        None => limit.symbols().iter().any(|symbol| sizes.contains(symbol)).then_some(Side::End),
    };
    let moves = |own: &Affine| own.coefficient(&range.index) > 0;
    let found = || match term.kind() {
        Kind::Binary(op, left, right) if op.is_comparison() => {
            let (left, right) = (value(left)?, value(right)?);
            let is_mirrored = !moves(&left);
            let (own, limit) = if is_mirrored { (right, left) } else { (left, right) };
            let is_past = matches!((op, is_mirrored), (BinOp::Gt | BinOp::Le, false) | (BinOp::Lt | BinOp::Ge, true));
            let is_point = matches!(op, BinOp::Eq | BinOp::Ne);
            let is_diagonal = limit.symbols().iter().any(Symbol::is_index);
            let edge =
                Edge { rising: own.clone() - &limit - i128::from(is_past), is_point, at: term, side: side(&limit) };
            // `(unsigned)i < n` also tests that `i` is not negative.
            let is_unsigned =
                |own: &&Term| matches!(own.kind(), Kind::Cast(_)) && own.ty().as_int().is_some_and(|int| !int.signed);
            let start = Some(term.child(usize::from(is_mirrored))).filter(is_unsigned).map(|_| Edge {
                rising: own.clone(),
                is_point: false,
                at: term,
                side: Some(Side::Start),
            });
            (moves(&own) && !is_diagonal).then(|| start.into_iter().chain([edge]).collect())
        }
        _ => {
            let (dividend, divisor) = as_remainder(term)?;
            let (own, divisor) = (value(dividend).filter(|own| own.coefficient(&range.index) == 1)?, value(&divisor)?);
            let turns = match (divisor.as_constant(), middle) {
                (Some(divisor), Some(middle)) if divisor > middle => (own.constant + middle).div_euclid(divisor),
                (None, _) if side(&divisor) == Some(Side::End) => own.coefficient(divisor.symbols().first()?),
                _ => return None,
            };
            let rising = own - divisor.clone() * turns;
            let edge = |rising, side| Edge { rising, is_point: false, at: term, side: Some(side) };
            (0..=MOST_TURNS)
                .contains(&turns)
                .then(|| vec![edge(rising.clone(), Side::Start), edge(rising - divisor, Side::End)])
        }
    };
    found().unwrap_or_default()
}

impl Edge<'_> {
    /// The first index that is past the edge in all inner iterations, or the first that is not before it in some.
    fn cut(&self, region: &Region, range: &Range, side: Side) -> Option<Affine> {
        let (slope, point) = (self.rising.coefficient(&range.index), region.point(self.at));
        let rising = self.rising.clone() - i128::from(self.is_point && side == Side::Start);
        let crossing = Some(-rising.without(&range.index)).filter(|own| slope > 0 && !own.mentions(&range.index))?;
        let windows = point.loops.iter().skip(1).filter_map(|level| level.range.as_ref().ok()).map(Range::iterations);
        let is_outer = |symbol: &Symbol| symbol.depth() == 0 && symbol.has_term();
        let extreme = match crossing.symbols().iter().all(is_outer) {
            true => crossing,
            false => {
                let (lower, upper) = bounds_of(&crossing, &optitrust_analysis::Condition::all(windows), &is_outer)?;
                if side == Side::Start { upper } else { lower }.into_iter().next()?
            }
        };
        let (cut, index) = (extreme.ceil_div(slope), Affine::symbol(range.index.clone()));
        let (border, middle) = if side == Side::Start {
            (index.below(&cut), index.at_least(&cut))
        } else {
            (index.at_least(&cut), index.below(&cut))
        };
        [border, middle].into_iter().all(|part| defined(part & range.domain(), []).is_possible()).then_some(cut)
    }
}
