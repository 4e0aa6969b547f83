//! Turns a plan into calls of checked steps.
//!
//! Steps keep the identity of statements but not of loops, so a loop is always found from a statement inside it.

mod finishing;
mod restructure;
mod shortcut;

pub use finishing::{Request, apply_requests, superseding};

use crate::{
    explain::unreachable,
    model::Model,
    plan::{Plan, all_parts},
    sketch::Item,
};
use optitrust_ast::{Diagnostic, NodeId, Term};
use optitrust_kernel::Program;
use optitrust_rules::loops::Space;
use optitrust_steps::Session;

/// A step's refusal, with the part of the plan that needed the step.
pub struct Refusal {
    pub error: Diagnostic,
    pub part: Option<(usize, Vec<usize>)>,
}

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self { error, part: None }
    }
}

/// A plan with all that it refers to.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub model: &'a Model,
    pub space: &'a Space,
    pub items: &'a [&'a Item],
    pub plans: &'a [Plan],
}

impl Layout<'_> {
    /// Gives the program the plan's loops. Its words and stages are left for [`apply_requests`].
    pub fn realise(&self, session: &mut Session) -> Result<Vec<Request>, Refusal> {
        self.restructure(session)?;
        Ok(self.requests(session.program()))
    }

    /// The statement's loops within its region and then itself, as the program has them now. `None` for a declaration
    /// that a step has replaced.
    fn path(&self, program: &Program, statement: usize) -> Option<Vec<Term>> {
        let statement = &self.model.statements[statement];
        path_in(program, statement.region, statement.term.id())
    }

    /// Attributes a refusal to the first item of the plan.
    fn refusal(&self, error: Diagnostic, plan: &Plan) -> Refusal {
        let Some((item, part)) = all_parts(std::slice::from_ref(plan)).find_map(|part| Some((part.item()?, part)))
        else {
            return error.into();
        };
        let error = unreachable(error, self.items[item]);
        Refusal { error, part: Some((item, part.statements().to_vec())) }
    }
}

fn path_in(program: &Program, region: NodeId, statement: NodeId) -> Option<Vec<Term>> {
    let along = program.root().along(&program.root().path_to(statement)?);
    let inside = along.into_iter().skip_while(|term| term.id() != region);
    Some(inside.filter(|term| term.as_loop().is_some() || term.id() == statement).cloned().collect())
}
