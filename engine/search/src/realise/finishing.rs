//! The words before loops, and stages. They wait for the last guide, so that every guide searches plain loops.

use super::{Layout, Refusal, path_in};
use crate::{
    explain::unreachable,
    model::answers_to,
    plan::Plan,
    sketch::{Form, Item, Names, Words},
};
use optitrust_ast::{Diagnostic, Kind, Name, NodeId, Result, Term, Var};
use optitrust_kernel::Program;
use optitrust_steps::{Call, Session};
use std::collections::BTreeSet;

/// A loop of the sketch, with or without words, or a stage.
#[derive(Clone)]
pub struct Request {
    item: Item,
    words: Words,
    part: (usize, Vec<usize>),
    names: Names,
    region: NodeId,
    /// The statements in the loop, or after the stage, in order.
    statements: Vec<NodeId>,
    /// The loop, or the one round the stage, by its index and size. Later steps may move it.
    level: Option<(Name, u64)>,
}

impl Layout<'_> {
    pub(super) fn requests(&self, program: &Program) -> Vec<Request> {
        let mut requests = vec![];
        self.collect_requests(program, self.plans, 0, &mut requests);
        requests
    }

    fn collect_requests(&self, program: &Program, plans: &[Plan], depth: usize, requests: &mut Vec<Request>) {
        for (position, plan) in plans.iter().enumerate() {
            let request = |covered: &[Plan], depth: Option<usize>, words| {
                let statements: Vec<usize> = covered.iter().flat_map(Plan::statements).copied().collect();
                let path = statements.iter().find_map(|&statement| self.path(program, statement));
                let header = path.as_ref().and_then(|path| path.get(depth?)?.as_loop());
                let item = plan.item()?;
                Some(Request {
                    item: Item { form: head(&self.items[item].form), span: self.items[item].span.clone() },
                    words,
                    names: self.model.names.clone(),
                    region: statements
                        .first()
                        .map_or(program.root().id(), |&first| self.model.statements[first].region),
                    statements: statements
                        .iter()
                        .map(|&statement| self.model.statements[statement].term.id())
                        .collect(),
                    level: header.and_then(|header| Some((header.axes.first()?.clone(), header.by))),
                    part: (item, statements),
                })
            };
            match plan {
                Plan::Loop(planned) => {
                    requests.extend(request(&plans[position..=position], Some(depth), planned.words));
                    self.collect_requests(program, &planned.body, depth + 1, requests);
                }
                Plan::Stage { .. } => {
                    requests.extend(request(&plans[position..], depth.checked_sub(1), Words::default()))
                }
                _ => plan.blocks().into_iter().for_each(|branch| self.collect_requests(program, branch, 0, requests)),
            }
        }
    }
}

fn head(form: &Form) -> Form {
    let mut item = Item::from(form.clone());
    item.blocks_mut().into_iter().for_each(Vec::clear);
    item.form
}

/// The requests of a later guide, after those of the earlier ones that it does not speak of.
pub fn superseding(earlier: &[Request], later: Vec<Request>) -> Vec<Request> {
    let replaces = |new: &Request, old: &Request| {
        let is_same_thing = match (&new.item.form, &old.item.form) {
            (Form::Stage { var: a, along: c, .. }, Form::Stage { var: b, along: d, .. }) => a == b && c == d,
            (Form::For(_), Form::For(_)) => new.level == old.level,
            _ => false,
        };
        is_same_thing && new.statements.iter().any(|statement| old.statements.contains(statement))
    };
    let kept: Vec<_> = earlier.iter().filter(|old| !later.iter().any(|new| replaces(new, old))).cloned().collect();
    [kept, later].concat()
}

/// Parallel loops come first, so that a stage can see that it stands before one; unrolling comes last, from the inside.
pub fn apply_requests(session: &mut Session, requests: &[Request]) -> std::result::Result<(), Refusal> {
    mark_all(
        session,
        requests.iter().filter(|request| request.words.parallel),
        "Omp.parallel_for",
        Term::starts_threads,
    )?;
    requests.iter().try_for_each(|request| request.stage(session).map_err(|error| request.refusal(error)))?;
    mark_all(session, requests.iter().filter(|request| request.words.simd), "Omp.simd", Term::has_lanes)?;
    mark_all(session, requests.iter().filter(|request| request.words.prefetch), "Loop.prefetch", |term| {
        term.as_loop().is_some_and(|header| header.mode.prefetch)
    })?;
    mark_all(session, requests.iter().rev().filter(|request| request.words.unroll), "Loop.unroll", |term| {
        term.as_loop().is_some_and(|header| header.mode.unroll)
    })
}

/// Finds all the loops first, since a step may replace the statements by which they are found.
fn mark_all<'a>(
    session: &mut Session,
    requests: impl Iterator<Item = &'a Request>,
    step: &str,
    is_marked: fn(&Term) -> bool,
) -> std::result::Result<(), Refusal> {
    let located: Vec<_> = requests.map(|request| (request, request.loops(session.program()))).collect();
    for (request, loops) in located {
        if loops.is_empty() {
            return Err(request.refusal(Diagnostic::refused("an earlier step has replaced the loop")));
        }
        for term in loops.iter().filter(|term| !is_marked(term)) {
            session.call(Call::new(step).arg(term.id())).map_err(|error| request.refusal(error))?;
        }
    }
    Ok(())
}

impl Request {
    /// The loops that now stand where the request was made; several if a later guide has split the loop.
    fn loops(&self, program: &Program) -> Vec<Term> {
        let Some((index, by)) = &self.level else { return vec![] };
        let is_level = |term: &Term| term.as_loop().is_some_and(|header| header.by == *by && answers_to(header, index));
        let mut loops: Vec<Term> = vec![];
        for path in self.statements.iter().filter_map(|&statement| path_in(program, self.region, statement)) {
            loops.extend(path.into_iter().find(is_level).filter(|new| loops.iter().all(|old| old.id() != new.id())));
        }
        loops
    }

    fn refusal(&self, error: Diagnostic) -> Refusal {
        Refusal { error: unreachable(error, &self.item), part: Some(self.part.clone()) }
    }

    fn stage(&self, session: &mut Session) -> Result<()> {
        let Form::Stage { var, along, copy } = &self.item.form else { return Ok(()) };
        let program = session.program();
        let block = match self.loops(program).first().and_then(Term::as_loop) {
            Some(header) => header.body.clone(),
            None => program.term(self.region)?,
        };
        let covered: BTreeSet<&NodeId> = self.statements.iter().collect();
        let holds_statement = |term: &Term| term.descendants().any(|part| covered.contains(&part.id()));
        let Some(first) = block.statements().iter().position(holds_statement) else {
            return Err(Diagnostic::refused("no statement follows it").help("a stage covers the rest of its block"));
        };
        let (before, rest) = block.statements().split_at(first);
        let used: Vec<Var> = rest.iter().flat_map(Term::descendants).flat_map(Term::named).collect();
        // The uses that an earlier stage has left are still those of the original.
        let is_meant = |used: &&Var| self.names.means(var, used);
        let original = used.iter().find(|used| !along.is_empty() && used.name() == &**var);
        let Some(staged) = original.or_else(|| used.iter().find(is_meant)) else {
            let is_array = |var: &&Var| var.ty().element().is_some();
            let arrays =
                BTreeSet::from_iter(used.iter().filter(is_array).map(|var| format!("`{}`", var.source_name())));
            let error =
                Diagnostic::refused(format!("the rest of the block does not use `{var}`")).at(&rest[0], "from here on");
            return Err(if arrays.is_empty() {
                error
            } else {
                error.help(format!("it uses {}", Vec::from_iter(arrays).join(", ")))
            });
        };
        let declares_it = |term: &Term| matches!(term.kind(), Kind::Let(declared, None) if declared == staged);
        let is_staged_already =
            copy.as_deref() == Some(staged.name()) && staged.name() != &**var && before.iter().any(declares_it);
        if is_staged_already {
            return Ok(());
        }
        let call = Call::new("Matrix.stage").arg(rest[0].id()).named("var", staged.name()).named("into", copy.clone());
        session.call(call.named("along", (!along.is_empty()).then(|| along.clone())))
    }
}
