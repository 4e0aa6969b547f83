//! Loops that visit exactly some points of a layout.

use super::{Layout, Stage, layout::Dimension, spelled};
use optitrust_analysis::{Affine, Condition, Symbol, condition_term};
use optitrust_ast::{BinOp, Kind, Loop, LoopMode, Parallel, Term, Type};
use optitrust_isl::Constraint;

/// The most loop nests in one copy.
const MOST_PIECES: usize = 16;

impl Layout {
    /// Statements that run `statements` at each of `points`, and nowhere else. They stand next to `neighbour`.
    pub fn visit(&self, stage: &Stage, points: &Condition, statements: &[Term], neighbour: &Term) -> Option<Vec<Term>> {
        let context = stage.known(points) & Condition::all(self.dimensions.iter().map(iterations));
        let cases = points.cases(&context).filter(|cases| cases.len() <= MOST_PIECES)?;
        let is_own = |symbol: &Symbol| self.dimensions.iter().any(|dimension| dimension.symbol() == *symbol);
        let has_branch = statements.iter().any(|statement| matches!(statement.kind(), Kind::If(..)));
        let mut nests = vec![];
        for mut case in cases {
            if !case
                .iter()
                .flat_map(|part| part.lin().symbols())
                .all(|symbol| is_own(&symbol) || stage.can_compute(&symbol))
            {
                return None;
            }
            let mut body = statements.to_vec();
            for (position, dimension) in self.dimensions.iter().enumerate().rev() {
                let symbol = dimension.symbol();
                let own: Vec<_> = case.extract_if(.., |part| part.lin().mentions(&symbol)).collect();
                let (bounds, tests) = narrowed(dimension, own);
                let is_innermost = position + 1 == self.dimensions.len();
                let mode = LoopMode {
                    parallel: (position == 0 && Stage::is_parallel(neighbour)).then(Parallel::default),
                    simd: is_innermost && tests.is_empty() && !has_branch,
                    ..LoopMode::default()
                };
                body = vec![
                    Loop { mode, ..header(dimension, &bounds, &stage.known(points), provided(tests, body)?)? }.into(),
                ];
            }
            nests.extend(provided(case, body)?.iter().map(Term::duplicate));
        }
        Some(nests)
    }
}

/// What holds of the index in the dimension's own loop.
fn iterations(dimension: &Dimension) -> Condition {
    let (symbol, step) = (dimension.symbol(), dimension.step);
    let starts: Vec<&Affine> =
        dimension.bounds.iter().filter(|bound| bound.coefficient(&symbol) == step.signum()).collect();
    let stride = if let [start] = starts[..] { start.modulo(step.abs()).equals(0) } else { Condition::TRUE };
    Condition::all(dimension.bounds.iter().map(|bound| bound.at_least(0))) & stride
}

/// The dimension's bounds with those that the constraints add, and the constraints that no bound can express.
fn narrowed(dimension: &Dimension, constraints: Vec<Constraint<Symbol>>) -> (Vec<Affine>, Vec<Constraint<Symbol>>) {
    let (symbol, mut bounds, mut tests) = (dimension.symbol(), dimension.bounds.clone(), vec![]);
    for constraint in constraints {
        let (factor, rest) = (constraint.lin().coefficient(&symbol), constraint.lin().without(&symbol));
        let bound = |sign: i128| {
            Affine::symbol(symbol.clone()) * (factor * sign).signum() + (rest.clone() * sign).floor_div(factor.abs())
        };
        match constraint {
            _ if rest.mentions(&symbol) => tests.push(constraint),
            Constraint::NonNegative(_) if dimension.step.abs() == 1 || factor * dimension.step < 0 => {
                bounds.push(bound(1))
            }
            Constraint::Zero(_) if dimension.step.abs() == 1 => bounds.extend([bound(1), bound(-1)]),
            _ => tests.push(constraint),
        }
    }
    (bounds, tests)
}

fn header(dimension: &Dimension, bounds: &[Affine], context: &Condition, body: Vec<Term>) -> Option<Loop> {
    let (symbol, sign) = (dimension.symbol(), dimension.step.signum());
    let side = |direction: i128, offset: i128| {
        let mut kept: Vec<&Affine> = vec![];
        for bound in bounds.iter().filter(|bound| bound.coefficient(&symbol) == direction) {
            let is_closer = |a: &Affine, b: &Affine| context.implies(&a.at_most(b));
            if !kept.iter().any(|known| is_closer(known, bound)) {
                kept.retain(|known| !is_closer(bound, known));
                kept.push(bound);
            }
        }
        let ends = kept.into_iter().map(|bound| spelled(&(bound.without(&symbol) * -direction + offset)));
        Term::fold(if direction > 0 { BinOp::Max } else { BinOp::Min }, ends.collect::<Option<Vec<_>>>()?)
    };
    Some(Loop {
        comparison: if sign > 0 { BinOp::Lt } else { BinOp::Ge },
        step: Term::int(dimension.step),
        axes: dimension.axes.clone(),
        by: dimension.by,
        ..Loop::counting(&dimension.index, side(sign, 0)?, side(-sign, sign.max(0))?, body)
    })
}

fn provided(tests: Vec<Constraint<Symbol>>, statements: Vec<Term>) -> Option<Vec<Term>> {
    if tests.is_empty() {
        return Some(statements);
    }
    Some(vec![Term::branch(condition_term(&Condition::all(tests), &Type::long())?, statements, vec![])])
}
