//! Turns the e-graph's explanation of an equality into a chain for the checker.

use super::{
    chain::{Chain, Link},
    egraph::{Graph, Node},
    expr::Expr,
};
use egg::{TreeExplanation, TreeTerm};

/// Explanations share their parts, and can be exponentially longer written out.
const MAX_VISITS: usize = 50_000;

impl Graph {
    /// The two expressions must be in one class. `None` if the chain is too long to write.
    pub fn explain(&mut self, from: &Expr, to: &Expr) -> Option<Chain> {
        let (from_id, to_id) = (self.add(from), self.add(to));
        self.classes.rebuild();
        let explanation = self.classes.explain_id_equivalence(from_id, to_id);
        let mut writer = Writer { graph: self, chain: vec![], states: vec![from.clone()], visits: 0 };
        writer.sequence(&explanation.explanation_trees, &mut vec![])?;
        Some(writer.chain)
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    chain: Chain,
    /// The whole expression before each link, and after the last.
    states: Vec<Expr>,
    visits: usize,
}

impl Writer<'_> {
    fn sequence(&mut self, proof: &TreeExplanation<Node>, path: &mut Vec<usize>) -> Option<()> {
        for term in proof {
            self.visits += 1;
            if self.visits > MAX_VISITS {
                return None;
            }
            if let Some(rule) = term.forward_rule.or(term.backward_rule) {
                self.push(Link { rule: rule.to_string(), path: path.clone(), result: self.initial(term) })?;
            }
            for (position, child) in term.child_proofs.iter().enumerate() {
                path.push(position);
                self.sequence(child, path)?;
                path.pop();
            }
        }
        Some(())
    }

    fn initial(&self, term: &TreeTerm<Node>) -> Expr {
        let args = term.child_proofs.iter().map(|proof| self.initial(&proof[0])).collect();
        self.graph.classes.analysis.build(&term.node, args)
    }

    /// Adds a link, or drops the detour that it closes.
    fn push(&mut self, link: Link) -> Option<()> {
        let current = self.states.last().filter(|current| current.at(&link.path).is_some())?;
        let next = current.replaced(&link.path, &link.result);
        match self.states.iter().position(|state| *state == next) {
            Some(seen) => {
                self.chain.truncate(seen);
                self.states.truncate(seen + 1);
            }
            None => {
                self.chain.push(link);
                self.states.push(next);
            }
        }
        Some(())
    }
}
