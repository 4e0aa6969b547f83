//! C expressions with declared variables that stand for any expression of their type.

use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use std::collections::BTreeMap;

pub type Bindings = BTreeMap<Var, Term>;

/// The variables of `double a, b; int k;`. The last semicolon may be left out.
pub fn declare(text: &str, program: &Program, at: NodeId) -> Result<Vec<Var>> {
    let text = text.trim().trim_end_matches(';');
    if text.is_empty() {
        return Ok(vec![]);
    }
    let declarations = program.parse_at(&format!("{text};"), at)?;
    let variable = |statement: &Term| match statement.kind() {
        Kind::Let(var, None) if var.ty().is_arithmetic() => Ok(var.clone()),
        _ => Err(Diagnostic::unusable(format!("`{text}` does not just declare numbers, as `double a, b` does"))),
    };
    declarations.statements().iter().map(variable).collect()
}

/// An expression over `variables` and what is in scope at `at`.
pub fn parse(text: &str, variables: &[Var], program: &Program, at: NodeId) -> Result<Term> {
    program.unit().parse_snippet_in(program.root(), text, &[program.visible_at(at)?, variables.to_vec()].concat())
}

/// The values of the variables that make `pattern` the same as `term`.
pub fn matching(pattern: &Term, variables: &[Var], term: &Term) -> Option<Bindings> {
    let mut bindings = Bindings::new();
    bind(pattern, variables, term, &mut bindings).then_some(bindings)
}

fn bind(pattern: &Term, variables: &[Var], term: &Term, bindings: &mut Bindings) -> bool {
    if let Some(variable) = pattern.as_read().filter(|var| variables.contains(var)) {
        return !term.is_place()
            && term.ty().same_as(variable.ty())
            && bindings.entry(variable.clone()).or_insert_with(|| term.clone()).same_as(term);
    }
    same_head(pattern, term)
        && pattern
            .children()
            .into_iter()
            .zip(term.children())
            .all(|(ours, theirs)| bind(ours, variables, theirs, bindings))
}

/// Whether the terms are the same but for their parts.
pub fn same_head(a: &Term, b: &Term) -> bool {
    let hole = Term::int(0);
    a.map_children(|_| hole.clone()).same_as(&b.map_children(|_| hole.clone()))
}
