//! Picks the cheapest member of a class, counting a shared part once and a loop-invariant part at a discount.

use super::{
    egraph::{Graph, Node},
    expr::{Expr, Op},
    problem::Problem,
    safety::is_defined,
};
use egg::Id;
use optitrust_ast::{BinOp, Term};
use std::collections::{BTreeMap, HashMap, HashSet};

/// How many times more an operation costs for each loop in which it must be done again.
const LOOP_FACTOR: u64 = 4;
const MAX_PASSES: usize = 30;

/// The outline of an expression, as a sketch gives it. Conversions need no mention.
pub enum Shape<'a> {
    Any,
    Number(f64),
    /// An operand that arithmetic does not look into, and that passes this test.
    Operand(Box<dyn Fn(&Term) -> bool + 'a>),
    Operation(Op, Vec<Shape<'a>>),
}

fn weight(expr: &Expr) -> u64 {
    let base = match (expr.op(), expr.args()) {
        (Op::Int(_) | Op::Float(_), _) => return 0,
        (Op::Atom(_) | Op::Cast, _) => 1,
        (Op::Binary(BinOp::Div | BinOp::Rem), [_, by]) if by.is_literal() && !by.ty().is_float() => 8,
        (Op::Binary(BinOp::Div | BinOp::Rem), _) => 20,
        (Op::Binary(BinOp::FloorDiv), _) => 24,
        (Op::Call(_), _) => 40,
        (Op::Binary(BinOp::Mul), _) => 4,
        (Op::Neg | Op::Not | Op::BitNot, _) => 3,
        // Nobody is asked to read `x + x` for `2 * x`, or a shift for a product.
        _ => 4,
    };
    base * LOOP_FACTOR.pow(expr.depth().min(8).into())
}

/// The work to compute the expression, then the length of its text.
pub fn cost(expr: &Expr) -> (u64, usize) {
    (expr.parts().iter().map(weight).sum(), expr.size())
}

#[derive(Clone)]
struct Choice {
    expr: Expr,
    /// The weight of each class that the expression computes.
    weights: BTreeMap<Id, u64>,
    /// The work, then the number of operations that the source does not have, then the length.
    cost: (u64, usize, usize),
}

pub struct Extractor<'a> {
    graph: &'a Graph,
    problem: &'a Problem,
    /// The source's own operations.
    original: HashSet<Node>,
    /// Operations proved safe, and classes whose value the source computes.
    safe: HashSet<Node>,
    computed: HashSet<Id>,
    best: HashMap<Id, Choice>,
}

impl<'a> Extractor<'a> {
    /// `proved` are other forms of the source's expression that the checker has accepted.
    pub fn new(graph: &'a mut Graph, problem: &'a Problem, proved: &[Expr]) -> Self {
        let mut nodes = |expr: &Expr| -> Vec<(Node, Id)> {
            let mut node = |part: &Expr| {
                let args = part.args().iter().map(|arg| graph.class_of(arg)).collect();
                (Node { op: part.op().clone(), ty: part.ty(), args }, graph.class_of(part))
            };
            expr.parts().iter().map(&mut node).collect()
        };
        let (original, computed): (HashSet<Node>, _) = nodes(&problem.root).into_iter().unzip();
        let safe = proved.iter().flat_map(nodes).map(|(node, _)| node).chain(original.iter().cloned()).collect();
        let mut extractor = Self { graph, problem, original, safe, computed, best: HashMap::new() };
        for _ in 0..MAX_PASSES {
            if !extractor.improve() {
                break;
            }
        }
        extractor
    }

    fn improve(&mut self) -> bool {
        let mut changed = false;
        for class in self.graph.classes.classes() {
            for node in &class.nodes {
                let Some(args) = node.args.iter().map(|arg| self.best.get(arg)).collect::<Option<Vec<_>>>() else {
                    continue;
                };
                let old = self.best.get(&class.id).map(|old| old.cost);
                if args.iter().any(|arg| arg.weights.contains_key(&class.id) || old.is_some_and(|old| arg.cost >= old))
                {
                    continue;
                }
                if let Some(new) =
                    self.combine(class.id, node, &args).filter(|new| old.is_none_or(|old| new.cost < old))
                {
                    self.best.insert(class.id, new);
                    changed = true;
                }
            }
        }
        changed
    }

    fn combine(&self, class: Id, node: &Node, args: &[&Choice]) -> Option<Choice> {
        let range = |id: &Id| self.graph.classes[*id].data.range();
        let is_safe = node.ty.as_int().is_none_or(|int| {
            let operands: Vec<_> = node.args.iter().map(range).collect();
            is_defined(&node.op, int, &operands, || range(&class).fits(int) || self.computed.contains(&class))
        });
        if !is_safe && !self.safe.contains(node) {
            return None;
        }
        let expr = self.graph.classes.analysis.build(node, args.iter().map(|arg| arg.expr.clone()).collect());
        let mut weights: BTreeMap<Id, u64> =
            args.iter().flat_map(|arg| &arg.weights).map(|(id, w)| (*id, *w)).collect();
        weights.insert(class, weight(&expr));
        let new = args.iter().map(|arg| arg.cost.1).sum::<usize>() + usize::from(!self.original.contains(node));
        Some(Choice { cost: (weights.values().sum(), new, expr.size()), expr, weights })
    }

    /// A literal may be the source's macro or enumerator.
    fn is_spelled(&self, literal: &Node, test: &dyn Fn(&Term) -> bool) -> bool {
        self.problem.atoms.raise(&Expr::new(literal.op.clone(), literal.ty, vec![])).is_some_and(|term| test(&term))
    }

    /// The cheapest member of the class that has the shape.
    pub fn extract(&self, class: Id, shape: &Shape) -> Option<Expr> {
        self.shaped(class, shape, &mut HashMap::new()).map(|choice| choice.expr)
    }

    fn shaped(&self, class: Id, shape: &Shape, memo: &mut HashMap<(Id, *const ()), Option<Choice>>) -> Option<Choice> {
        if let Shape::Any = shape {
            return self.best.get(&class).cloned();
        }
        let key = (class, std::ptr::from_ref(shape).cast());
        if let Some(known) = memo.get(&key) {
            return known.clone();
        }
        // A conversion keeps the shape, so a cycle of conversions has to find this entry.
        memo.insert(key, None);
        let mut choices = vec![];
        for node in &self.graph.classes[class].nodes {
            let shapes = match (shape, &node.op) {
                (_, Op::Cast) => std::slice::from_ref(shape),
                (Shape::Number(wanted), Op::Int(value)) if *wanted == *value as f64 => &[],
                (Shape::Number(wanted), Op::Float(_)) if Expr::real(*wanted, node.ty).op() == &node.op => &[],
                (Shape::Operand(test), Op::Atom(id)) if test(self.problem.atoms.term(*id)) => &[],
                (Shape::Operand(test), Op::Int(_) | Op::Float(_)) if self.is_spelled(node, test) => &[],
                (Shape::Operation(op, shapes), _) if *op == node.op && shapes.len() == node.args.len() => shapes,
                _ => continue,
            };
            let args = node.args.iter().zip(shapes).map(|(arg, shape)| self.shaped(*arg, shape, memo));
            if let Some(args) = args.collect::<Option<Vec<_>>>() {
                choices.extend(self.combine(class, node, &args.iter().collect::<Vec<_>>()));
            }
        }
        let best = choices.into_iter().min_by_key(|choice| choice.cost);
        memo.insert(key, best.clone());
        best
    }
}
