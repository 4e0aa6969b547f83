//! The searches. Each proposes a chain and none is trusted: normal forms give a start, and the e-graph goes on.

use super::{
    chain::{Chain, Link},
    egraph::Graph,
    expr::{Expr, Op, Ty},
    extract::{Extractor, Shape, cost},
    normal::Algebra,
    poly::Poly,
    problem::Problem,
    render,
    rule::{RING, RuleSet},
    safety::Safety,
};
use optitrust_ast::{BinOp, Diagnostic, Result};

const SIMPLIFY_NODES: usize = 400;
const GUIDED_NODES: usize = 2000;
/// A longer chain gives way to the single link `ring`, where that proves the same.
const READABLE_LINKS: usize = 12;

fn ring_link(result: Expr) -> Chain {
    vec![Link { rule: RING.to_owned(), path: vec![], result }]
}

impl Problem {
    /// A chain to the cheapest form found. It is empty if the expression is best as it is.
    pub fn simplify(&self, rules: &RuleSet) -> Chain {
        if self.root.args().is_empty() {
            return vec![];
        }
        let collected = self.collect(&|expr| cost(expr));
        let form = Algebra { expands: false, ..self.algebra() }.normal(&collected);
        let factored = render::nested(&form, self.root.ty(), None).filter(|new| cost(new) < cost(&collected));
        let seeds = self.accepted(factored.into_iter().chain([collected]).collect(), rules);
        let is_better = |chain: &Chain| self.check(chain, rules).is_ok_and(|result| cost(&result) < cost(&self.root));
        let searched = self.search(&seeds, &Shape::Any, rules, SIMPLIFY_NODES);
        searched.into_iter().chain(seeds.into_iter().map(ring_link)).find(is_better).unwrap_or_default()
    }

    /// A chain to the cheapest form found that has the shape.
    pub fn reshape(&self, shape: &Shape, rules: &RuleSet) -> Option<Chain> {
        let (ty, form) = (self.root.ty(), self.algebra().normal(&self.root));
        let mut seeds = vec![self.collect(&|expr| cost(expr))];
        let named = self.atoms.exprs.iter().enumerate().filter(|(id, _)| shape.names(self.atoms.term(*id)));
        seeds.extend(named.filter_map(|(_, atom)| render::nested(&form, ty, Some(atom))));
        seeds.extend(render::nested(&form, ty, None).into_iter().chain(render::sum(&form, ty)));
        let seeds = self.accepted(seeds, rules);
        // A small graph has shorter explanations, and the first try, with no rewriting, keeps what already fits.
        let unchanged = self.search(&[], shape, rules, 0);
        unchanged.or_else(|| {
            [SIMPLIFY_NODES, GUIDED_NODES].iter().find_map(|&nodes| self.search(&seeds, shape, rules, nodes))
        })
    }

    /// A chain to a sum of products.
    pub fn expand(&self, rules: &RuleSet) -> Result<Chain> {
        self.rendered(&render::sum, rules)
    }

    /// A chain to a form with the common factors taken out.
    pub fn factor(&self, rules: &RuleSet) -> Result<Chain> {
        self.rendered(&|form, ty| render::nested(form, ty, None), rules)
    }

    /// A chain to `goal`, or the reason why none was found.
    pub fn prove(&self, goal: &Expr, rules: &RuleSet) -> Result<Chain> {
        let direct = ring_link(goal.clone());
        let Err(mut refusal) = self.check(&direct, rules) else { return Ok(direct) };
        let mut graph = Graph::new(&self.atoms.exprs);
        let is_done = |graph: &mut Graph| graph.class_of(&self.root) == graph.class_of(goal);
        is_done(&mut graph);
        graph.saturate(rules, self.relaxed, GUIDED_NODES, &is_done);
        if let Some(chain) = is_done(&mut graph).then(|| graph.explain(&self.root, goal)).flatten() {
            return self.check(&chain, rules).map(|_| chain);
        }
        if refusal.help.is_empty() {
            let (old, new) = (self.show(&self.root), self.show(goal));
            refusal = Diagnostic::refused(format!("the rules do not prove that `{old}` equals `{new}`"))
                .help("add the missing rule with `--rules`, or give the step `trust=\"why it holds\"`");
        }
        Err(refusal)
    }

    fn rendered(&self, render: &dyn Fn(&Poly, Ty) -> Option<Expr>, rules: &RuleSet) -> Result<Chain> {
        let ty = self.root.ty();
        // Under strict floating point the checker has the last word: the new form may happen to be exact.
        let form = Algebra { relaxed: true, ..self.algebra() }.normal(&self.root);
        let goal = render(&form, ty).ok_or_else(|| Diagnostic::refused("the result would be too large"))?;
        if goal == self.root {
            return Ok(vec![]);
        }
        let is_proved = |chain: &Chain| self.check(chain, rules).is_ok();
        let widened = (ty == Ty::INT).then(|| render(&form, Ty::LONG)).flatten().map(|wide| wide.converted(ty));
        let direct = [goal.clone()].into_iter().chain(widened).map(ring_link).find(is_proved);
        direct.map_or_else(|| self.prove(&goal, rules), Ok)
    }

    /// From the leaves up, replaces each part by a normal form that is safe and has a lower `price`.
    pub(super) fn collect(&self, price: &dyn Fn(&Expr) -> (u64, usize)) -> Expr {
        self.collect_part(&self.root, price, &mut Safety::new(self.algebra(), &self.root))
    }

    fn collect_part(&self, expr: &Expr, price: &dyn Fn(&Expr) -> (u64, usize), safety: &mut Safety) -> Expr {
        if expr.args().is_empty() {
            return expr.clone();
        }
        let mut best = expr.map_args(|arg| self.collect_part(arg, price, safety));
        safety.learn(expr, &best);
        for expands in [false, true] {
            let form = Algebra { expands, ..self.algebra() }.canonical(&best);
            if price(&form) < price(&best) {
                safety.learn(expr, &form);
                best = Some(form).filter(|form| safety.first_unsafe(form).is_none()).unwrap_or(best);
            }
        }
        best
    }

    fn accepted(&self, mut forms: Vec<Expr>, rules: &RuleSet) -> Vec<Expr> {
        forms.retain(|form| *form != self.root && self.check(&ring_link(form.clone()), rules).is_ok());
        forms
    }

    fn search(&self, seeds: &[Expr], shape: &Shape, rules: &RuleSet, max_new_nodes: usize) -> Option<Chain> {
        let mut graph = Graph::new(&self.atoms.exprs);
        graph.add(&self.root);
        for seed in seeds {
            graph.equate(&self.root, seed, RING);
        }
        if max_new_nodes > 0 {
            graph.saturate(rules, self.relaxed, graph.classes.total_size() + max_new_nodes, &|_| false);
        }
        graph.classes.rebuild();
        let class = graph.class_of(&self.root);
        let result = Extractor::new(&mut graph, self, seeds).extract(class, shape)?;
        let explained = graph.explain(&self.root, &result);
        let mut chains: Vec<Chain> = explained.into_iter().chain([ring_link(result)]).collect();
        chains.sort_by_key(|chain| chain.len() > READABLE_LINKS);
        chains.into_iter().find(|chain| self.check(chain, rules).is_ok())
    }
}

impl Shape<'_> {
    /// Whether the shape mentions this operand.
    pub fn names(&self, term: &optitrust_ast::Term) -> bool {
        match self {
            Self::Operand(test) => test(term),
            Self::Operation(_, shapes) => shapes.iter().any(|shape| shape.names(term)),
            _ => false,
        }
    }
}

/// The length of the C, in which most conversions take no room. A named constant is as short as its value.
pub(super) fn length(expr: &Expr) -> (u64, usize) {
    let own = match (expr.op(), expr.args()) {
        (Op::Cast, _) => 0,
        (Op::Int(_) | Op::Float(_) | Op::Atom(_), _) => 1,
        (Op::Binary(BinOp::FloorDiv), _) => 3,
        // Nobody writes `2 + i` or `i + -4`.
        (Op::Binary(BinOp::Add), [a, _]) if a.is_literal() => 3,
        (Op::Binary(BinOp::Add | BinOp::Sub), [_, b]) if matches!(b.op(), Op::Int(..0)) => 3,
        _ => 2,
    };
    (expr.args().iter().fold(own, |sum, arg| sum + length(arg).0), expr.size())
}
