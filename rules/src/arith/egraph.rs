//! Saturation, bounded by nodes and rounds and never by time, so that it gives the same graph on every run.

use super::{
    expr::{Expr, Op, Ty},
    rule::{FOLD, Holds, Instance, RuleSet, instantiate},
};
use egg::{Analysis, DidMerge, ENodeOrVar, Id, Language, Pattern, PatternAst, Searcher};
use std::collections::{BTreeSet, HashMap};

const MAX_ROUNDS: usize = 12;
/// Keeps one prolific rule, such as associativity, from using up the nodes.
const MAX_NEW_PER_RULE: usize = 40;
const MAX_MATCHES_PER_RULE: usize = 600;
/// A cycle in the graph could otherwise narrow a range one step at a time, with an ever larger witness.
const MAX_WITNESS_SIZE: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub op: Op,
    pub ty: Ty,
    pub args: Vec<Id>,
}

impl Language for Node {
    type Discriminant = (Op, Ty);

    fn discriminant(&self) -> (Op, Ty) {
        (self.op.clone(), self.ty)
    }

    fn matches(&self, other: &Self) -> bool {
        (&self.op, self.ty, self.args.len()) == (&other.op, other.ty, other.args.len())
    }

    fn children(&self) -> &[Id] {
        &self.args
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.args
    }
}

/// The analysis of constants and intervals. A class keeps the member that shows most about its value, and rules are
/// applied to those members, so the checker can derive every condition again from the chain alone.
pub struct Witnesses {
    atoms: Vec<Expr>,
}

impl Witnesses {
    pub fn build(&self, node: &Node, args: Vec<Expr>) -> Expr {
        match node.op {
            Op::Atom(id) => self.atoms[id].clone(),
            _ => Expr::new(node.op.clone(), node.ty, args),
        }
    }
}

impl Analysis<Node> for Witnesses {
    type Data = Expr;

    fn make(graph: &mut egg::EGraph<Node, Self>, node: &Node, _: Id) -> Expr {
        graph.analysis.build(node, node.args.iter().map(|&arg| graph[arg].data.clone()).collect())
    }

    fn merge(&mut self, ours: &mut Expr, theirs: Expr) -> DidMerge {
        let rank = |expr: &Expr| {
            let width = if expr.size() > MAX_WITNESS_SIZE { u128::MAX } else { expr.range().width() };
            (!expr.is_literal(), !expr.is_constant(), width, expr.size())
        };
        let is_better = rank(&theirs) < rank(ours);
        let differ = *ours != theirs;
        if is_better {
            *ours = theirs;
        }
        DidMerge(is_better, differ && !is_better)
    }
}

pub struct Graph {
    pub classes: egg::EGraph<Node, Witnesses>,
    /// The ids that stand for exactly these expressions, as explanations need.
    exact: HashMap<Expr, Id>,
}

struct Rewrite<'a> {
    name: &'a str,
    instance: &'a Instance,
    pattern: Pattern<Node>,
}

impl Graph {
    pub fn new(atoms: &[Expr]) -> Self {
        let classes = egg::EGraph::new(Witnesses { atoms: atoms.to_vec() });
        Self { classes: classes.with_explanations_enabled(), exact: HashMap::new() }
    }

    pub fn add(&mut self, expr: &Expr) -> Id {
        if let Some(id) = self.exact.get(expr) {
            return *id;
        }
        let args = expr.args().iter().map(|arg| self.add(arg)).collect();
        let id = self.classes.add_uncanonical(Node { op: expr.op().clone(), ty: expr.ty(), args });
        self.exact.insert(expr.clone(), id);
        id
    }

    pub fn equate(&mut self, left: &Expr, right: &Expr, rule: &str) -> bool {
        let (left, right) = (self.add(left), self.add(right));
        self.classes.union_trusted(left, right, rule)
    }

    pub fn class_of(&mut self, expr: &Expr) -> Id {
        let id = self.add(expr);
        self.classes.find(id)
    }

    /// Applies the rules until nothing changes, a limit is reached, or the graph `is_done`.
    pub fn saturate(&mut self, rules: &RuleSet, relaxed: bool, max_nodes: usize, is_done: &dyn Fn(&mut Self) -> bool) {
        self.classes.rebuild();
        let rewrites = self.rewrites(rules, relaxed);
        for _ in 0..MAX_ROUNDS {
            let mut changed = self.fold_constants();
            if is_done(self) || self.classes.total_size() >= max_nodes {
                return;
            }
            let matches: Vec<_> = rewrites.iter().map(|rewrite| self.matches(rewrite)).collect();
            for (Rewrite { name, instance, .. }, matches) in rewrites.iter().zip(matches) {
                let mut new = 0;
                for values in matches {
                    if new == MAX_NEW_PER_RULE || self.classes.total_size() >= max_nodes {
                        break;
                    }
                    let (left, right) = (instantiate(&instance.left, &values), instantiate(&instance.right, &values));
                    new += usize::from(self.equate(&left, &right, name));
                }
                changed |= new > 0;
            }
            self.classes.rebuild();
            if !changed {
                return;
            }
        }
        self.fold_constants();
    }

    /// The directed rules that can apply to the graph's types. The user's come first, before any limit is reached.
    fn rewrites<'a>(&self, rules: &'a RuleSet, relaxed: bool) -> Vec<Rewrite<'a>> {
        let types: BTreeSet<Ty> = self.classes.classes().map(|class| class.data.ty()).collect();
        let mut rules: Vec<_> = rules.iter().collect();
        rules.sort_by_key(|rule| (!rule.is_trusted, rule.is_two_way));
        let mut rewrites = vec![];
        for rule in rules {
            for instance in rule.instances.iter().filter(|instance| relaxed || instance.holds != Holds::Relaxed) {
                if instance.variables.iter().all(|variable| types.contains(&variable.ty())) {
                    for side in [&instance.left, &instance.right].into_iter().take(1 + usize::from(rule.is_two_way)) {
                        let mut ast = PatternAst::default();
                        add_pattern(side, &mut ast);
                        rewrites.push(Rewrite { name: &rule.name, instance, pattern: Pattern::new(ast) });
                    }
                }
            }
        }
        rewrites
    }

    /// The values of the rule's variables at each match that has the right types and meets the conditions.
    fn matches(&self, Rewrite { instance, pattern, .. }: &Rewrite) -> Vec<Vec<Expr>> {
        let found = pattern.search_with_limit(&self.classes, MAX_MATCHES_PER_RULE);
        // A constant needs no other form, and its class soon holds `x * 0` for every `x`.
        let open = found.iter().filter(|found| !self.classes[found.eclass].data.is_literal());
        let values = open.flat_map(|found| &found.substs).map(|bound| {
            let ids = 0..instance.variables.len() as u32;
            ids.map(|id| self.classes[bound[egg::Var::from_u32(id)]].data.clone()).collect::<Vec<_>>()
        });
        let is_typed = |values: &[Expr]| values.iter().map(Expr::ty).eq(instance.variables.iter().map(Expr::ty));
        values.filter(|values| is_typed(values) && instance.allows(values)).collect()
    }

    fn fold_constants(&mut self) -> bool {
        let witnesses = self.classes.classes().map(|class| &class.data).filter(|expr| !expr.is_literal());
        let folds: Vec<_> = witnesses.filter_map(|expr| Some((expr.clone(), expr.constant()?))).collect();
        for (expr, constant) in &folds {
            self.equate(expr, constant, FOLD);
        }
        self.classes.rebuild();
        !folds.is_empty()
    }
}

fn add_pattern(expr: &Expr, ast: &mut PatternAst<Node>) -> Id {
    let args = expr.args().iter().map(|arg| add_pattern(arg, ast)).collect();
    ast.add(match expr.op() {
        Op::Atom(id) => ENodeOrVar::Var(egg::Var::from_u32(*id as u32)),
        op => ENodeOrVar::ENode(Node { op: op.clone(), ty: expr.ty(), args }),
    })
}
