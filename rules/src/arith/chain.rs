//! The checker: it replays a chain of named rules with no search, and is all that a rewrite has to trust.

use super::{
    expr::{Expr, Op},
    normal::Algebra,
    problem::Problem,
    rule::{FOLD, Holds, RING, RuleSet},
    safety::Safety,
    syntax,
};
use optitrust_ast::{Diagnostic, Result};

/// One use of a rule, in either direction: the part at `path` becomes `result`.
#[derive(Clone, Debug)]
pub struct Link {
    pub rule: String,
    pub path: Vec<usize>,
    pub result: Expr,
}

pub type Chain = Vec<Link>;

impl Problem {
    /// The expression at the end of the chain, proved equal to the original and free of new overflows and traps.
    pub fn check(&self, chain: &[Link], rules: &RuleSet) -> Result<Expr> {
        let mut safety = Safety::new(self.algebra(), &self.root);
        let mut current = self.root.clone();
        for link in chain {
            let old = current.at(&link.path).ok_or_else(|| self.no_such_part(&current, link))?;
            self.justify(link, old, rules, &safety)?;
            let next = current.replaced(&link.path, &link.result);
            for depth in 0..=link.path.len() {
                if let (Some(old), Some(new)) = (current.at(&link.path[..depth]), next.at(&link.path[..depth])) {
                    safety.learn(old, new);
                }
            }
            current = next;
        }
        let Some(part) = safety.first_unsafe(&current) else { return Ok(current) };
        let (danger, advice) = match part.op() {
            Op::Atom(_) => ("is not evaluated by the original", "use only operands that the expression already has"),
            _ => ("may overflow or trap where the original does not", "compute in a wider type, or bound the operands"),
        };
        Err(Diagnostic::refused(format!("`{}` {danger}", self.show(&part))).help(advice))
    }

    fn justify(&self, link: &Link, old: &Expr, rules: &RuleSet, safety: &Safety) -> Result<()> {
        let new = &link.result;
        let needs_relaxed = match link.rule.as_str() {
            _ if old.ty() != new.ty() => None,
            FOLD => (old.is_constant() && old.constant() == new.constant()).then_some(false),
            RING => [self.relaxed, true].into_iter().find(|&relaxed| self.same_form(old, new, relaxed, safety)),
            name => {
                let rule = rules.get(name).ok_or_else(|| Diagnostic::unusable(format!("no rule is named `{name}`")))?;
                let instance = rule.instances.iter().find(|rule| rule.relates(old, new) || rule.relates(new, old));
                instance.map(|instance| instance.holds == Holds::Relaxed)
            }
        };
        let claim = || format!("turn `{}` into `{}`", self.show(old), self.show(new));
        match needs_relaxed {
            None => Err(Diagnostic::refused(format!("the rule `{}` does not {}", link.rule, claim()))),
            Some(true) if !self.relaxed => Err(Diagnostic::refused(format!("to {} may change the rounding", claim()))
                .help("allow real-number algebra with `--fp relaxed`")),
            Some(_) => Ok(()),
        }
    }

    fn same_form(&self, old: &Expr, new: &Expr, relaxed: bool, safety: &Safety) -> bool {
        // A value that the original computes fits its type, so it may be computed in a wider one and converted back.
        let wide = match (new.op(), new.args()) {
            (Op::Cast, [wide]) if old.ty().is_signed() && wide.ty().is_signed() && safety.is_computed(old) => wide,
            _ => new,
        };
        [true, false].into_iter().any(|expands| {
            let algebra = Algebra { relaxed, expands, ..self.algebra() };
            let form = algebra.normal(old);
            form == algebra.normal(new) || form == algebra.normal(wide)
        })
    }

    fn no_such_part(&self, expr: &Expr, link: &Link) -> Diagnostic {
        Diagnostic::refused(format!("`{}` has no part for `{}`", self.show(expr), self.write_link(link)))
    }

    /// `rule at 0.1: result`. The path counts operands from 0, and is left out for the whole expression.
    pub fn write_link(&self, link: &Link) -> String {
        let path: Vec<String> = link.path.iter().map(usize::to_string).collect();
        let place = if path.is_empty() { String::new() } else { format!(" at {}", path.join(".")) };
        format!("{}{place}: {}", link.rule, self.show(&link.result))
    }

    pub fn read_link(&self, text: &str) -> Result<Link> {
        let unusable = |why: &str| {
            Diagnostic::unusable(format!("cannot read the link `{text}`: {why}"))
                .help("a link reads `add_commute at 0.1: b + a`")
        };
        let (head, result) = text.split_once(':').ok_or_else(|| unusable("expected a colon"))?;
        let (rule, path) = match head.split_once(" at ") {
            Some((rule, path)) => (rule, path.trim().split('.').map(str::parse).collect()),
            None => (head, Ok(vec![])),
        };
        let path = path.map_err(|_| unusable("the path is not numbers joined by dots"))?;
        let syntax = syntax::parse(result).map_err(|why| unusable(&why))?;
        let result = syntax
            .typed(self.root.ty(), &mut &self.atoms)
            .map_err(|why| Diagnostic::refused(format!("the link `{text}` does not fit the expression: {why}")))?;
        Ok(Link { rule: rule.trim().to_owned(), path, result })
    }
}
