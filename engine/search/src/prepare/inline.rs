//! Inlines the calls that hide part of a guide.

use super::{Draft, Prepared};
use crate::{
    model::{callee, is_mention},
    plan::{Plan, all_parts},
    sketch::{Item, all_items},
};
use optitrust_ast::{Kind, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use optitrust_rules::loops::Space;
use optitrust_steps::Call;
use std::collections::BTreeSet;

/// Bounds the code that one call may grow into.
const MOST_NESTED_CALLS: usize = 200;

impl Prepared {
    /// The calls in the scope behind which the guide might find something.
    pub fn hiding_calls(&self) -> Result<Vec<NodeId>> {
        let program = self.session.program();
        let statements = self.scope.statements(program)?;
        Ok(statements
            .iter()
            .flat_map(Term::descendants)
            .filter(|term| self.hides(program, term))
            .map(Term::id)
            .collect())
    }

    fn hides(&self, program: &Program, term: &Term) -> bool {
        let Some(function) = callee(term) else { return false };
        let items = || all_items(&self.guide);
        let Some(reached) = bodies_reached(program, function) else { return false };
        let is_found = |item: &Item| {
            self.model.statements.iter().any(|statement| is_mention(item, &statement.term, &self.model.names))
        };
        // The callee may know a variable by another name, so any assignment there could be a missing statement.
        let could_be = |item: &Item, part: &Term| {
            is_mention(item, part, &self.model.names)
                || (item.as_statement().is_some() && matches!(part.kind(), Kind::Set { .. }) && !is_found(item))
        };
        let names_call = |index: &str| index.split_once(['.', '[']).is_some_and(|(call, _)| call == function.name());
        items().any(|item| item.as_for().and_then(|header| header.index.as_deref()).is_some_and(names_call))
            || !items().any(|item| item.as_statement().is_some_and(|pattern| pattern.calls(function.name())))
                && reached.iter().flat_map(Term::descendants).any(|part| items().any(|item| could_be(item, part)))
    }

    pub(super) fn inline(&self, calls: &[NodeId], draft: &mut Draft) -> Result<()> {
        let ids = |draft: &Draft| -> Result<BTreeSet<NodeId>> {
            Ok(draft.session.program().term(self.scope.function)?.descendants().map(Term::id).collect())
        };
        for &outermost in calls {
            let start = ids(draft)?;
            let mut pending = vec![outermost];
            for _ in 0..MOST_NESTED_CALLS {
                let Some(call) = pending.pop() else { break };
                let Ok(term) = draft.session.program().term(call) else { continue };
                let before = ids(draft)?;
                if let Err(error) =
                    draft.session.attempt(|session| session.call(Call::new("Function.inline").arg(call)))
                {
                    draft.obstacle.get_or_insert(error);
                    continue;
                }
                let program = draft.session.program();
                if let (Kind::Call(_, arguments), Some(definition)) =
                    (term.kind(), callee(&term).and_then(|var| program.definition(var)))
                {
                    let passed =
                        definition.declared().iter().zip(arguments).filter(|(param, _)| param.ty().is_pointer());
                    passed
                        .filter_map(|(param, argument)| Some((param, argument.root_var()?)))
                        .for_each(|(param, var)| draft.names.add(param.source_name(), var));
                }
                let function = program.term(self.scope.function)?;
                let nested =
                    function.descendants().filter(|part| !before.contains(&part.id()) && self.hides(program, part));
                pending.extend(nested.map(Term::id).collect::<Vec<_>>().into_iter().rev());
            }
            let brought_in = &ids(draft)? - &start;
            draft.inlined.push((outermost, brought_in));
        }
        Ok(())
    }

    /// The inlined calls of which the sketch's items took a loop or a statement.
    pub fn calls_used_by(&self, plans: &[Plan], space: &Space) -> Vec<NodeId> {
        let used = all_parts(plans).filter(|plan| plan.item().is_some()).flat_map(|plan| {
            plan.statements().iter().map(move |&statement| match plan {
                Plan::Loop(planned) => self.model.loops[planned.source(space, statement)].id(),
                _ => self.model.statements[statement].term.id(),
            })
        });
        let used: BTreeSet<NodeId> = used.collect();
        self.inlined
            .iter()
            .filter(|(call, terms)| used.contains(call) || !terms.is_disjoint(&used))
            .map(|(call, _)| *call)
            .collect()
    }
}

/// The definitions of a function and of all that it calls; `None` if it has none, or calls itself.
fn bodies_reached(program: &Program, function: &Var) -> Option<Vec<Term>> {
    let mut bodies = vec![program.definition(function)?];
    let mut seen = BTreeSet::new();
    for next in 0.. {
        let Some(body) = bodies.get(next).cloned() else { break };
        let callees = body.descendants().filter_map(callee).filter(|&var| seen.insert(var.clone()));
        bodies.extend(callees.filter_map(|var| program.definition(var)));
    }
    (!seen.contains(function)).then_some(bodies)
}
