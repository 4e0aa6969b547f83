//! What the user's directives add to the statements that they govern.

use super::Walker;
use crate::Mode;
use optitrust_ast::{Directive, Outcome, Storage, Term};
use std::collections::BTreeSet;

impl Walker<'_> {
    pub(super) fn run_governed(&mut self, term: &Term) {
        // The checker follows one thread, as the contracts do.
        if self.is_checking() {
            return self.run_statement(&term.sequential());
        }
        let first = self.accesses.len();
        term.directives().iter().for_each(|directive| self.enter_directive(term, directive));
        self.run_statement(term);
        if term.directives().iter().any(Directive::starts_threads) {
            // The other threads have their own, so no value passes into this code or out of it as it seems to.
            let touched = self.accesses[first..].iter().filter_map(|access| access.location.base.var());
            for var in BTreeSet::from_iter(touched.filter(|var| var.storage() == Storage::ThreadLocal).cloned()) {
                self.record(self.object(&var), Mode::Update, var.ty(), term);
            }
        }
        for copy in term.copies().rev() {
            // Without OpenMP, the copy is the original.
            if copy.outcome != Outcome::Dropped || self.frame.variables.writes.vars.contains(&copy.own) {
                self.forget(&copy.original, false);
            }
            if copy.outcome != Outcome::Dropped {
                self.record(self.object(&copy.original), Mode::Update, copy.original.ty(), term);
            }
        }
    }

    fn enter_directive(&mut self, term: &Term, directive: &Directive) {
        let reads_memory = directive.reads.iter().any(|var| !var.ty().is_arithmetic());
        if directive.synchronises() || reads_memory || !directive.exposed.is_empty() {
            self.touch_everything(term);
        }
        let copied = directive.copies.iter().filter(|copy| copy.starts_as_original).map(|copy| &copy.original);
        for var in directive.reads.iter().chain(copied).filter(|var| var.storage() != Storage::Function) {
            self.record(self.object(var), Mode::Read, var.ty(), term);
        }
        for copy in &directive.copies {
            if self.is_in_region {
                self.frame.depths.insert(copy.own.clone(), self.depth());
            }
            self.forget(&copy.own, false);
            if copy.starts_as_original && self.frame.variables.is_register(&copy.own) {
                let value = self.value(&Term::read(&copy.original));
                self.bind(&copy.own, value);
            }
        }
    }
}
