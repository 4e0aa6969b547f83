//! Cells are written before they are read, and blocks are freed once, after their last use.

use super::{
    Cells, Right,
    cells::Hop,
    check::{Checker, Fault, instances},
    history::{Certainty, common_loops},
    inclusion::{Other, is_apart, is_within, surely_leaves, surely_meets},
    journal::{Action, Claim, Entry, Event},
};
use crate::{Affine, Base, Condition, Location, Symbol};
use optitrust_ast::{Diagnostic, Kind, Result, Term, Type, Var};

/// Whether the cells are within the others, as a whole or field by field.
pub(super) fn is_filled(cells: &Cells, ty: &Type, others: &[Other]) -> bool {
    if is_within(cells, others) {
        return true;
    }
    let Some(record) = ty.as_record().filter(|record| !record.fields().is_empty()) else { return false };
    let is_field_filled = |field: &optitrust_ast::Field| {
        let mut part = cells.clone();
        part.hops.push(Hop::Field(field.name.clone(), record.is_union || field.is_bit_field));
        let count = field
            .ty
            .dimensions()
            .into_iter()
            .try_fold(1, |count: i128, length| count.checked_mul(length?.constant_value()?));
        if let Some(count) = count.filter(|_| field.ty.is_array()) {
            let index = Symbol::index(&Var::local("cell", Type::long()), 1);
            part = part.when(&Affine::symbol(index.clone()).between(0, count - 1));
            part.hops.push(Hop::Cell);
            part.offsets.push(index.into());
        }
        is_filled(&part, field.ty.cell(), others)
    };
    if record.is_union {
        record.fields().iter().any(is_field_filled)
    } else {
        record.fields().iter().all(is_field_filled)
    }
}

impl Claim {
    pub(super) fn cell_type(&self) -> Type {
        self.resource.pointer.ty().element().map_or(Type::void(), |pointee| pointee.cell().clone())
    }
}

impl Checker<'_> {
    /// Whether code that the checker does not follow may do `action` to the block.
    fn is_beyond_sight(&self, block: &Base, action: Action) -> bool {
        let is_reachable =
            !matches!(block, Base::Object { var, .. } if !var.ty().is_array() && !self.takes_address(var));
        self.journal.entries.iter().any(|entry| match &entry.event {
            Event::Escape(root) => root == block || is_reachable && !self.is_known(root),
            Event::Touch { cells, action: done, .. } => *done == action && is_reachable && !self.is_known(&cells.root),
            _ => false,
        })
    }

    fn takes_address(&self, var: &Var) -> bool {
        let is_pointer = |term: &Term| matches!(term.kind(), Kind::AddressOf(_)) || term.ty().is_array();
        self.function.descendants().any(|term| is_pointer(term) && term.root_var() == Some(var))
    }

    /// Whether the cells have values at the entry at `position`; else why that is refused.
    fn lacks_values(&self, position: usize, cells: &Cells, ty: &Type, needs_proof: bool) -> Option<Fault> {
        let held = Vec::from_iter(self.claims.iter().filter(|claim| claim.cells.may_meet(cells)));
        let starts_empty = match self.journal.blocks.get(&cells.root).filter(|_| cells.is_direct()) {
            Some(block) => !block.is_initialised,
            None => held.iter().any(|claim| !claim.resource.starts_initialised()),
        };
        if !starts_empty {
            return None;
        }
        let given = instances(held.into_iter().filter(|claim| claim.resource.starts_initialised()), 0);
        let sources = |action, certainty| self.earlier(position, cells, action, cells.root.depth(), certainty);
        let is_certain = || {
            let written = [
                sources(Action::Write, Certainty::Possible),
                sources(Action::Lend, Certainty::Possible),
                sources(Action::Borrow { writes: true }, Certainty::Possible),
            ];
            let written = if needs_proof { written[0].clone() } else { written.concat() };
            self.journal.entries[position].is_reached()
                && !self.is_beyond_sight(&cells.root, Action::Write)
                && surely_leaves(cells, &[given.clone(), written].concat())
        };
        Fault::find(
            needs_proof,
            || {
                // The writes of the same iteration are often enough, and all of them may be past isl's budget.
                let mut tried = 0;
                (cells.root.depth()..=self.journal.entries[position].loops.len()).rev().any(|shared| {
                    let writes = self.earlier(position, cells, Action::Write, shared, Certainty::Sure);
                    let all = [given.clone(), writes].concat();
                    std::mem::replace(&mut tried, all.len()) < all.len() && is_filled(cells, ty, &all)
                }) || tried == 0 && is_filled(cells, ty, &[])
            },
            is_certain,
        )
    }

    pub(super) fn initialised(&self, position: usize, cells: &Cells, ty: &Type) -> Result<()> {
        let Some(fault) = self.lacks_values(position, cells, ty, self.is_strict) else { return Ok(()) };
        let entry = &self.journal.entries[position];
        let message = format!(
            "`{}` {} an uninitialised cell of {}",
            self.name,
            fault.does("read"),
            self.name_of(entry, &cells.root)
        );
        let refusal = entry.refusal(message, "read here");
        let empty =
            self.claims.iter().find(|claim| claim.cells.may_meet(cells) && !claim.resource.starts_initialised());
        Err(match empty {
            Some(claim) => refusal
                .label(&claim.resource.span, "this starts uninitialised")
                .help("write the cell first, or list it in `__modifies`"),
            None => refusal.help("write the cell first, on every path"),
        })
    }

    /// A pointer to a variable is followed only inside the variable's block.
    fn in_scope(&self, entry: &Entry, cells: &Cells) -> Result<()> {
        let Base::Object { var, .. } = &cells.root else { return Ok(()) };
        if entry.term.root_var() == Some(var) || !self.journal.blocks.contains_key(&cells.root) {
            return Ok(());
        }
        let used = entry.call.as_ref().unwrap_or(&entry.term);
        let declares = |term: &Term| {
            let block = if let Kind::Repeat(repeat) = term.kind() { &repeat.init } else { term };
            block.statements().iter().any(|statement| statement.declared().contains(var))
        };
        let is_in_scope = match self.creation(&cells.root).and_then(|creation| creation.call.as_ref()) {
            Some(call) => entry.call.as_ref().is_some_and(|own| own.is(call)),
            None => {
                self.function.path_to(used.id()).is_none_or(|path| self.function.along(&path).into_iter().any(declares))
            }
        };
        match is_in_scope {
            true => Ok(()),
            false => {
                Err(entry.refusal(format!("`{}` uses `{var}` after the end of its block", self.name), "used here"))
            }
        }
    }

    /// The cells still exist: no earlier instance has freed them.
    pub(super) fn alive(&self, position: usize, cells: &Cells, action: Action) -> Result<()> {
        self.in_scope(&self.journal.entries[position], cells)?;
        let frees = |certainty| self.earlier(position, cells, Action::Free, cells.root.depth(), certainty);
        let possible = frees(Certainty::Possible);
        if possible.is_empty() {
            return Ok(());
        }
        let entry = &self.journal.entries[position];
        let is_certain = || entry.is_reached() && surely_meets(cells, &frees(Certainty::Sure));
        let Some(fault) = Fault::find(self.is_strict, || possible.iter().all(|free| is_apart(cells, free)), is_certain)
        else {
            return Ok(());
        };
        let (function, name) = (self.name, self.name_of(entry, &cells.root));
        let refusal = match action {
            Action::Free => entry.refusal(
                format!("`{function}` {} {name} twice: a double free", fault.does("free")),
                "freed again here",
            ),
            _ => entry.refusal(
                format!("`{function}` {} {name} after it is freed: a use after free", fault.does("use")),
                "used here",
            ),
        };
        let is_free = |entry: &&Entry| matches!(&entry.event, Event::Touch { cells: freed, action: Action::Free, .. } if freed.may_meet(cells));
        let (before, after) = self.journal.entries.split_at(position);
        let free =
            before.iter().rfind(is_free).or(after.iter().find(is_free)).filter(|free| !free.term.is(&entry.term));
        Err(free.into_iter().fold(refusal, |refusal, free| refusal.at(&free.term, "freed here")))
    }

    /// `releases` gives the instances that free the block or hand it on.
    fn released(&self, creation: &Entry, block: &Cells, releases: &dyn Fn(Certainty) -> Vec<Other>) -> Result<()> {
        let is_certain =
            || !self.is_beyond_sight(&block.root, Action::Free) && surely_leaves(block, &releases(Certainty::Possible));
        let Some(fault) = Fault::find(self.is_strict, || is_within(block, &releases(Certainty::Sure)), is_certain)
        else {
            return Ok(());
        };
        let message = format!("`{}` {} {}", self.name, fault.does("leak"), self.name_of(creation, &block.root));
        Err(creation
            .refusal(message, "allocated here")
            .help("free it on every path, or return it and list `_Res` in `__produces`"))
    }

    fn is_allocated(&self, block: &Base) -> bool {
        self.journal.blocks.get(block).is_some_and(|block| block.is_allocated)
    }

    /// A block that a loop allocates is freed in the same iteration, unless the function returns.
    pub(super) fn freed_in_its_iteration(&self, position: usize, root: &Base) -> Result<()> {
        let creation = &self.journal.entries[position];
        if creation.loops.is_empty() || !self.is_allocated(root) {
            return Ok(());
        }
        let whole = |context: &Condition| Cells::new(&Location::whole(root.clone()), context.clone());
        let releases = |entry: &Entry| match &entry.event {
            Event::Touch { cells, action: Action::Free, .. } => Some(cells.clone()),
            Event::Exit(..) | Event::Halt => Some(whole(&entry.context)),
            _ => None,
        };
        self.released(creation, &whole(&creation.context), &|certainty| self.later(position, certainty, &releases))
    }

    /// The caller takes the result for a new block, so it must be all of one that the function may give away.
    fn owned(&self, entry: &Entry, produced: &Claim) -> Result<()> {
        if !self.contract.is_some_and(|contract| produced.resource.pointer.mentions(&contract.result)) {
            return Ok(());
        }
        let cells = produced.cells.when(&entry.context);
        let consumed = instances(self.claims.iter().filter(|claim| claim.resource.right == Right::Consumes), 0);
        if cells.is_direct() && self.is_allocated(&cells.root) || is_within(&cells, &consumed) {
            return Ok(());
        }
        let name = self.name_of(entry, &cells.root);
        let message = format!("`{}` produces {name}, which it has neither allocated nor consumed", self.name);
        Err(self.at_exit(entry, message, "on this return").help("return a new allocation, or list it in `__consumes`"))
    }

    /// On return, what is promised is written, and what is owned is freed or produced.
    pub(super) fn exit(&self, position: usize, produced: &[Claim], result: Option<&Base>) -> Result<()> {
        let (entry, function) = (&self.journal.entries[position], self.name);
        for claim in self.claims.iter().filter(|claim| claim.resource.right == Right::Writes).chain(produced) {
            let cells = claim.cells.when(&entry.context);
            if claim.resource.right == Right::Produces {
                let lacking = |refusal: Diagnostic| refusal.label(&claim.resource.span, "produced here");
                self.alive(position, &cells, Action::Read).map_err(lacking)?;
                self.allowed(entry, &cells, Action::Borrow { writes: true }).map_err(lacking)?;
                self.owned(entry, claim).map_err(lacking)?;
            }
            if claim.resource.is_promised()
                && let Some(fault) = self.lacks_values(position, &cells, &claim.cell_type(), true)
            {
                let message = format!(
                    "`{function}` {} cells of {} uninitialised, but must write them all",
                    fault.does("leave"),
                    self.name_of(entry, &cells.root)
                );
                return Err(self
                    .at_exit(entry, message, "on this return")
                    .label(&claim.resource.span, "promised here")
                    .help("write each cell on every path, or list it in `__modifies`"));
            }
        }
        self.separate(entry, produced, true)?;
        // What was only lent goes back to the caller.
        for claim in self.claims.iter().filter(|claim| claim.resource.right != Right::Consumes) {
            let lent = |refusal: Diagnostic| refusal.label(&claim.resource.span, "the caller keeps this");
            self.alive(position, &claim.cells.when(&entry.context), Action::Read).map_err(lent)?;
        }
        let frees =
            |cells: &Cells, certainty| self.earlier(position, cells, Action::Free, cells.root.depth(), certainty);
        for claim in self.claims.iter().filter(|claim| claim.resource.right == Right::Consumes) {
            let cells = claim.cells.when(&entry.context);
            if !is_within(&cells, &[frees(&cells, Certainty::Sure), instances(produced, entry.loops.len())].concat()) {
                let message = format!("`{function}` may leak {}, which it consumes", self.name_of(entry, &cells.root));
                return Err(self
                    .at_exit(entry, message, "on this return")
                    .label(&claim.resource.span, "consumed here")
                    .help("free it on every path, or list it in `__produces`"));
            }
        }
        for creation in self.journal.entries[..position]
            .iter()
            .filter(|creation| common_loops(creation, entry) == creation.loops.len())
        {
            let Event::Create(root) = &creation.event else { continue };
            let is_handed_over = produced.iter().any(|claim| claim.cells.root == *root)
                || !self.is_strict && result.is_some_and(|result| result == root || !self.is_known(result));
            if self.is_allocated(root) && !is_handed_over {
                let block =
                    Cells::new(&Location::whole(root.clone()), Condition::clone(&creation.context) & &*entry.context);
                self.released(creation, &block, &|certainty| frees(&block, certainty)).map_err(|mut leak| {
                    leak.labels.extend(self.at_exit(entry, String::new(), "not freed on this return").labels);
                    leak
                })?;
            }
        }
        Ok(())
    }
}
