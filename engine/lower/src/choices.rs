//! Makes plain C of the indices that steps left open or gave to threads.

use crate::helpers::{Helper, Helpers};
use optitrust_ast::{BinOp, Kind, Path, Term, Type, Var};
use optitrust_kernel::Choice;

pub fn lowered(function: &Term, helpers: &Helpers) -> Term {
    if !function.descendants().any(|term| Choice::of_call(term).is_some()) {
        return function.clone();
    }
    let plain = with_teams(function, function, helpers).rewrite(&mut |term| {
        Some(match Choice::of_call(term)? {
            Choice::Any => helpers.call(Helper::Any, vec![term.child(1).clone()]),
            Choice::Thread => Term::int(0),
            Choice::MostThreads => helpers.call(Helper::ThreadCount, vec![]),
        })
    });
    crate::tidied(&plain)
}

/// Each parallel loop that asks for its thread's number reads it once an iteration, and limits its team.
fn with_teams(term: &Term, function: &Term, helpers: &Helpers) -> Term {
    let term = term.map_children(|child| with_teams(child, function, helpers));
    let Some(parallel) = term.as_loop().and_then(|header| header.mode.parallel.as_ref()) else { return term };
    let mut path = Path(vec![3]);
    (1..parallel.collapse).for_each(|_| path.0.extend([0, 3]));
    let inner: Vec<&Var> = term.descendants().flat_map(Term::declared).collect();
    let number = Var::local(&helpers.fresh_name("thread"), Type::int().constant());
    let mut counts: Vec<Term> = vec![];
    let body = term.at(&path).rewrite(&mut |part| {
        let count = (Choice::of_call(part)? == Choice::Thread).then(|| part.child(1))?;
        if count.free_vars().iter().any(|var| inner.contains(&var)) {
            return Some(Term::int(0));
        }
        counts.extend((!counts.iter().any(|known| known.same_as(count))).then(|| count.clone()));
        Some(Term::read(&number))
    });
    let is_most = |count: &Term| thread_count_read(function, count).is_some();
    if !counts.is_empty() && !counts.iter().any(is_most) {
        counts.push(helpers.call(Helper::ThreadCount, vec![]));
    }
    let least = |a: Term, b: Term| Term::conditional(Term::binary(BinOp::Lt, a.clone(), b.clone()), a, b);
    let Some(team) = counts.into_iter().reduce(least) else { return term.replace_at(&path, body) };
    let declaration = Term::declare(&number, Some(helpers.call(Helper::ThreadNumber, vec![])));
    let body = body.with_statements([&[declaration], body.statements()].concat());
    let limited = |team: &Var| term.replace_at(&path, body).with_loop(|header| header.mode.team = Some(team.clone()));
    match team.as_read() {
        Some(team) => limited(team),
        None => {
            let var = Var::local(&helpers.fresh_name("team"), Type::int().constant());
            // Without OpenMP nothing else reads it.
            Term::seq(vec![Term::declare(&var, Some(team)), Term::read(&var).cast(&Type::void()), limited(&var)])
        }
    }
}

/// The declaration in `scope` of the number of threads that `value` reads. It may move: any positive number would do.
pub fn thread_count_read<'a>(scope: &'a Term, value: &Term) -> Option<&'a Term> {
    let var = value.as_read()?;
    scope.descendants().find(|term| matches!(term.kind(), Kind::Let(own, Some(init)) if own == var && Choice::of_call(init) == Some(Choice::MostThreads)))
}
