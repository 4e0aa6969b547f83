//! Loop contracts: what each iteration has to itself, and what all of them share.

use super::{
    Cells, Right,
    check::{Checker, instances},
    history::{Certainty, distance},
    inclusion::{Other, is_apart, is_within},
    journal::{Action, Claim, Entry, Event},
    lifetimes::is_filled,
};
use crate::{Base, Condition};
use optitrust_ast::{Diagnostic, Result, Type};

/// A loop with a contract, at the start of some iteration.
struct Iteration<'a> {
    entry: &'a Entry,
    /// What the iteration starts with.
    held: Vec<&'a Claim>,
    /// How many loops fix the iteration.
    depth: usize,
    is_strict: bool,
    /// "the loop over `i`".
    name: String,
}

impl Checker<'_> {
    pub(super) fn iteration(&self, position: usize, claims: &[Claim]) -> Result<()> {
        let entry = &self.journal.entries[position];
        let clauses = self.contract.and_then(|contract| contract.loops.get(&entry.term.id()));
        let iteration = Iteration {
            entry,
            held: claims.iter().filter(|claim| claim.resource.right != Right::Produces).collect(),
            depth: entry.loops.len(),
            is_strict: clauses.is_some_and(|clauses| clauses.is_closed),
            name: entry.term.as_loop().map_or("a loop".into(), |header| format!("the loop over `{}`", header.index)),
        };
        self.exclusive(&iteration)?;
        for (at, inner) in self.inside(position) {
            match &inner.event {
                _ if *inner.context == Condition::FALSE => {}
                Event::Touch { cells, action, ty, .. } => {
                    self.listed(&iteration, inner, cells, *action)?;
                    self.written_first(&iteration, at, cells, *action, ty)?;
                }
                Event::Unknown if iteration.is_strict => return Err(self.unknown_code(inner)),
                _ => {}
            }
        }
        claims.iter().try_for_each(|claim| self.delivered(&iteration, position, claim, claims))
    }

    /// What an iteration has to itself overlaps nothing else that is listed, unless both are only read.
    fn exclusive(&self, iteration: &Iteration) -> Result<()> {
        let Iteration { entry, held, depth, name, .. } = iteration;
        let Some(level) = entry.loops.last() else { return Ok(()) };
        for (count, first) in held.iter().enumerate() {
            for (other_count, second) in held.iter().enumerate().skip(count) {
                let is_itself = count == other_count;
                if !first.resource.is_writable() && !second.resource.is_writable()
                    || is_itself && first.resource.is_shared
                {
                    continue;
                }
                let order = if is_itself { !distance(level, depth - 1).equals(0) } else { Condition::TRUE };
                // How the shared cells are divided may change from one iteration to the next.
                let shared = depth - usize::from(!(first.resource.is_shared && second.resource.is_shared));
                if is_apart(&first.cells, &Other { order, ..Other::new(second.cells.clone(), shared) }) {
                    continue;
                }
                let memory = self.name_of(entry, &first.cells.root);
                let refusal = match is_itself {
                    true => {
                        Diagnostic::refused(format!("two iterations of {name} may claim the same cell of {memory}"))
                            .label(&first.resource.span, "each iteration must have this to itself")
                    }
                    false => Diagnostic::refused(format!("the contract of {name} may list a cell of {memory} twice"))
                        .label(&second.resource.span, "one resource")
                        .label(&first.resource.span, "the other"),
                };
                return Err(refusal.help("list what several iterations use in `__smodifies` or `__sreads` alone"));
            }
        }
        Ok(())
    }

    /// An access is within the iteration's resources; or, without `__strict()`, clear of those of every iteration.
    fn listed(&self, iteration: &Iteration, entry: &Entry, cells: &Cells, action: Action) -> Result<()> {
        let Iteration { held, depth, name, .. } = iteration;
        let is_inner = cells.is_direct() && cells.root.depth() >= *depth && self.is_known(&cells.root);
        let related = Vec::from_iter(held.iter().copied().filter(|claim| claim.cells.may_meet(cells)));
        let suffices = |claim: &&Claim| match action {
            Action::Free => claim.resource.right == Right::Consumes,
            _ => claim.resource.is_writable() || !action.needs_writing(),
        };
        let own = |claim: &Claim| {
            Other::new(if action == Action::Free { claim.blocks() } else { claim.cells.clone() }, *depth)
        };
        if is_inner
            || !related.is_empty()
                && is_within(cells, &Vec::from_iter(related.iter().copied().filter(suffices).map(own)))
        {
            return Ok(());
        }
        let (memory, verb) = (self.name_of(entry, &cells.root), action.verb());
        let clashes = |claim: &&&Claim| {
            (claim.resource.is_writable() || action.needs_writing())
                && !is_apart(cells, &Other::new(claim.cells.clone(), depth - 1))
        };
        match related.iter().find(clashes) {
            Some(claim) if !claim.resource.is_writable() => Err(entry
                .refusal(format!("{name} writes {memory}, which is read-only in its contract"), "written here")
                .label(&claim.resource.span, "this may only be read")
                .help("list it in `__xmodifies` or `__smodifies`")),
            Some(claim) => Err(entry
                .refusal(
                    format!("an iteration of {name} may {verb} a cell of {memory} that is outside its contract"),
                    "this access",
                )
                .label(&claim.resource.span, "the iteration has this")
                .help("list what several iterations use in `__smodifies`")),
            None if iteration.is_strict && !self.is_constant(iteration, cells) => Err(entry
                .refusal(format!("{name} is `__strict()`, but {verb}s {memory} outside its contract"), "this access")
                .help(format!("list it in `{}`", if action.needs_writing() { "__smodifies" } else { "__sreads" }))),
            None => Ok(()),
        }
    }

    /// Whether the cell is a `const` global, or a scalar variable that the loop does not assign. Those are no resources.
    fn is_constant(&self, iteration: &Iteration, cells: &Cells) -> bool {
        let Base::Object { var, .. } = &cells.root else { return false };
        let is_written = |&at: &usize| {
            let entry = &self.journal.entries[at];
            super::history::common_loops(entry, iteration.entry) == iteration.depth
                && matches!(&entry.event, Event::Touch { cells, action, .. } if cells.is_direct() && action.needs_writing())
        };
        cells.is_direct()
            && if var.is_automatic() {
                cells.hops.is_empty() && !self.touches[&cells.root].iter().any(is_written)
            } else {
                var.ty().cell().qualifiers.constant
            }
    }

    /// A cell that the iteration gets uninitialised is written in that iteration before it is read.
    fn written_first(
        &self,
        iteration: &Iteration,
        position: usize,
        cells: &Cells,
        action: Action,
        ty: &Type,
    ) -> Result<()> {
        let Iteration { held, depth, name, .. } = iteration;
        let is_empty = |claim: &&&Claim| {
            !claim.resource.starts_initialised() && !is_apart(cells, &Other::new(claim.cells.clone(), *depth))
        };
        let Some(empty) = held.iter().filter(|_| action.needs_values()).find(is_empty) else { return Ok(()) };
        let given = instances(held.iter().copied().filter(|claim| claim.resource.starts_initialised()), *depth);
        let shared = depth - usize::from(empty.resource.is_shared);
        if is_filled(
            cells,
            ty,
            &[given, self.earlier(position, cells, Action::Write, shared, Certainty::Sure)].concat(),
        ) {
            return Ok(());
        }
        let entry = &self.journal.entries[position];
        Err(entry
            .refusal(
                format!("{name} may read an uninitialised cell of {}", self.name_of(entry, &cells.root)),
                "read here",
            )
            .label(&empty.resource.span, "this starts uninitialised")
            .help("write the cell first, or list it in `__xmodifies`"))
    }

    /// By its end an iteration has written what it promises, and freed or produced what it consumes.
    fn delivered(&self, iteration: &Iteration, position: usize, claim: &Claim, claims: &[Claim]) -> Result<()> {
        let Iteration { entry, held, depth, name, .. } = iteration;
        let done = |wanted: Action| {
            self.later(position, Certainty::Sure, &|entry| match &entry.event {
                Event::Touch { cells, action, .. } if *action == wanted => Some(cells.clone()),
                _ => None,
            })
        };
        let refuse = |failure: &str, advice: &str| {
            let message = format!("an iteration of {name} may {failure} {}", self.name_of(entry, &claim.cells.root));
            Err(Diagnostic::refused(message).label(&claim.resource.span, "listed here").help(advice))
        };
        let given = instances(held.iter().copied().filter(|claim| claim.resource.starts_initialised()), *depth);
        if claim.resource.is_promised()
            && !is_filled(&claim.cells, &claim.cell_type(), &[given, done(Action::Write)].concat())
        {
            return refuse(
                "leave uninitialised a cell of",
                "write each cell on every path, or list it in `__xmodifies`",
            );
        }
        let produced = instances(claims.iter().filter(|claim| claim.resource.right == Right::Produces), *depth);
        match claim.resource.right {
            Right::Consumes if !is_within(&claim.cells, &[produced, done(Action::Free)].concat()) => {
                refuse("leak", "free it, or list it in `__xproduces`")
            }
            Right::Produces
                if !is_within(
                    &claim.cells,
                    &instances(held.iter().copied().filter(|claim| claim.resource.right == Right::Consumes), *depth),
                ) =>
            {
                refuse("produce what it has not consumed of", "list it in `__xconsumes` too, or in `__xwrites` alone")
            }
            _ => Ok(()),
        }
    }
}
