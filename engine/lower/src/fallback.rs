//! `if (guard) { new } else { original }`, for the functions that assume something or need heap memory.

use crate::{
    copies,
    guard::Guard,
    helpers::{Helper, Helpers},
    scratch,
};
use optitrust_analysis::Assumption;
use optitrust_ast::{BinOp, Diagnostic, Kind, Result, Term, Type, TypeKind, Var};
use optitrust_kernel::{
    Assumed, Change, Program,
    site::{self, Site},
};

struct Work<'a> {
    program: &'a Program,
    assumptions: Vec<&'a Assumed>,
    on_heap: Vec<Var>,
    settled: std::collections::BTreeSet<Var>,
    helpers: &'a Helpers<'a>,
}

pub fn guarded(program: &Program, function: &Term, source: &Term, helpers: &Helpers) -> Result<Term> {
    let (function, on_heap) =
        scratch::fill_stack(program, &scratch::without_unused(&copies::as_buffers(program, function)))?;
    let mut assumptions: Vec<&Assumed> = vec![];
    for assumed in program.assumptions().iter().filter(|assumed| assumed.function == function.id()) {
        assumptions.extend(assumptions.iter().all(|known| known.assumption != assumed.assumption).then_some(assumed));
    }
    // A small call leaves at once. The other tests are shorter once the sizes' limits are known.
    assumptions.sort_by_key(|assumed| match *assumed.assumption {
        Assumption::Pays(_) => 0,
        Assumption::Size(..) => 1,
        _ => 2,
    });
    if assumptions.is_empty() && on_heap.is_empty() {
        return Ok(function);
    }
    let work = Work { program, assumptions, on_heap, settled: crate::guard::settled(program, &function), helpers };
    let needs_memory =
        |term: &Term| scratch::scratch_declared(term).is_some() || copies::allocated(program, term).is_some();
    // The original is the best fallback. A later version has the values that earlier steps brought into scope.
    let is_unguarded = |change: &&Change| {
        let old = change.before.statements().iter().find(|old| old.id() == function.id());
        program.assumptions()[..change.assumed_before].iter().all(|assumed| assumed.function != function.id())
            && old.is_some_and(|old| !old.descendants().any(needs_memory))
    };
    let against = |root: &Term| work.against(&copies::with_lengths(program, root, &function), &function);
    against(source).or_else(|error| match program.changes().find(is_unguarded) {
        Some(later) if !later.before.is(source) => against(&later.before),
        _ => Err(error),
    })
}

impl Work<'_> {
    /// Guards the function, with a fallback from the program `root`.
    fn against(&self, root: &Term, new: &Term) -> Result<Term> {
        let baseline = self.program.with_root(root.clone());
        let old = root.statements().iter().find(|item| item.id() == new.id());
        let old =
            old.filter(|old| old.declared() == new.declared() && self.keeps_globals(root, old)).ok_or_else(|| {
                Diagnostic::refused("the steps need a run-time guard, but the code to fall back on no longer fits")
                    .at(
                        new,
                        "a step changed the parameters of this function, or a type, global or function that it uses",
                    )
                    .help("make that change before the steps that need a guard or a buffer")
            })?;
        if site::is_unchanged(old, new) {
            return Ok(new.clone());
        }
        let sites = site::sites(old, new);
        let missing = |site| {
            Guard::new(&baseline, old, new, site, &self.settled).map(|mut guard| guard.missing(&self.assumptions))
        };
        let least = missing(&sites[0])?;
        let lifted = sites[1..].iter().rev().filter(|site| missing(site).is_ok_and(|missing| missing == least));
        let guarded = match lifted.into_iter().find_map(|site| self.at(&baseline, old, new, site).ok()) {
            Some(guarded) => guarded,
            None => self.at(&baseline, old, new, &sites[0])?,
        };
        Ok(guarded.unwrap_or_else(|| new.clone()))
    }

    /// Whether what the old function uses at the top of the file is still declared as it was.
    fn keeps_globals(&self, root: &Term, old: &Term) -> bool {
        let (used, items) = (old.free_vars(), site::items_by_id(self.program.root()));
        root.statements().iter().all(|item| {
            let now = items.get(&item.id()).copied();
            match item.kind() {
                Kind::Function(function) if used.contains(&function.var) => {
                    now.and_then(Term::as_function).is_some_and(|now| now.var == function.var)
                }
                Kind::Let(var, _) if used.contains(var) => now.is_some_and(|now| now.same_as(item)),
                Kind::TypeDef(_) => now.is_some_and(|now| now.same_as(item)),
                _ => true,
            }
        })
    }

    /// `None` if the assumptions turn out to need no test.
    fn at(&self, baseline: &Program, old: &Term, new: &Term, site: &Site) -> Result<Option<Term>> {
        let (helpers, original) = (self.helpers, site.old(old));
        let located = |error: Diagnostic| match original.first() {
            Some(first) => error.at(first, "the guard would stand before this"),
            None => error,
        };
        let mut guard = Guard::new(baseline, old, new, site, &self.settled)?;
        self.assumptions.iter().try_for_each(|assumed| guard.assume(assumed, helpers)).map_err(located)?;
        let memories = scratch::plan(self.program, new, site, &self.on_heap, &mut guard, helpers)?;
        let mut tests = guard.tests(helpers).map_err(located)?;
        tests.extend(memories.iter().map(|memory| memory.allocation(helpers)));
        let Some(test) = Term::fold(BinOp::And, tests) else { return Ok(None) };
        site.check_copyable(old)?;

        let leading = original.first().map_or(vec![], |first| first.notes().before.clone());
        let without_leading = |statements: &[Term]| {
            let strip = |term: &Term| term.with_notes(|notes| notes.before.retain(|span| !leading.contains(span)));
            statements.iter().map(strip).collect::<Vec<_>>()
        };
        let fast = Term::seq(without_leading(site.changed(new)));
        // A number of threads that sizes a buffer is read before the guard.
        let mut counts: Vec<Term> = vec![];
        for size in memories.iter().flat_map(|memory| memory.bytes.descendants()) {
            let declaration = crate::choices::thread_count_read(&fast, size);
            counts.extend(declaration.filter(|found| !counts.iter().any(|known| known.is(found))).cloned());
        }
        let fast = without(&fast, &counts);
        let mut fast = memories.iter().fold(fast, |code, memory| memory.bind(&code, helpers)).statements().to_vec();
        let mut slow = Vec::from_iter(without_leading(original).iter().map(sequential));
        // With variables of its own, the printer sees which of them the fast path no longer uses.
        fast = Term::seq(fast).duplicate().statements().to_vec();
        let frees: Vec<Term> = memories.iter().map(|memory| helpers.free(&memory.var)).collect();
        if let Some((_, all_but_last)) = frees.split_last() {
            fast = scratch::with_cleanup(&fast, &frees, &Var::local(&helpers.fresh_name("result"), result_of(new)))?;
            slow.splice(0..0, all_but_last.iter().map(Term::duplicate));
        }
        let mut statements: Vec<Term> =
            memories.iter().map(|memory| Term::declare(&memory.var, Some(Term::int(0)))).collect();
        statements.extend(counts);
        let team = memories.iter().find_map(|memory| memory.team.as_ref());
        statements.extend(team.map(|team| Term::declare(team, Some(helpers.call(Helper::ThreadCount, vec![])))));
        statements.push(Term::branch(test, fast, slow));
        statements[0] = statements[0].with_notes(|notes| notes.before = leading);
        Ok(Some(site.replace(new, site.new_end, statements)))
    }
}

/// A fallback from after some steps has loops that the last pass has not proved again.
fn sequential(term: &Term) -> Term {
    let term = term.map_children(sequential);
    match optitrust_legality::concurrency::is_marked(&term) {
        true => term.with_loop(|header| header.mode = Default::default()),
        false => term,
    }
}

fn without(term: &Term, statements: &[Term]) -> Term {
    let is_kept = |part: &&Term| !statements.iter().any(|statement| statement.id() == part.id());
    let term = term.map_children(|part| without(part, statements));
    match term.statements().iter().all(|part| is_kept(&part)) || !matches!(term.kind(), Kind::Seq(_)) {
        true => term,
        false => term.with_statements(term.statements().iter().filter(is_kept).cloned().collect()),
    }
}

fn result_of(function: &Term) -> Type {
    match function.as_function().map(|function| function.var.ty().kind()) {
        Some(TypeKind::Function(signature)) => signature.result.unqualified(),
        _ => Type::void(),
    }
}
