//! The cells that an iteration touches whichever way its tests go.

use crate::{Access, Location, Region, defined, walk::is_certain};
use optitrust_ast::{BinOp, Kind, NodeId, Term};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// The cells that every run of a loop's body touches, and those that it writes.
#[derive(Clone, Default)]
pub struct Certain {
    pub touched: BTreeSet<Location>,
    pub written: BTreeSet<Location>,
}

impl Certain {
    pub fn of(body: &Term, accesses: &BTreeMap<NodeId, &Access>) -> Self {
        Self::default().before(body, accesses)
    }

    /// What is certain from the start of the term on, if `self` is from its end on.
    fn before(mut self, term: &Term, accesses: &BTreeMap<NodeId, &Access>) -> Self {
        match term.kind() {
            Kind::Break | Kind::Continue | Kind::Return(_) => Self::default(),
            Kind::Opaque(opaque) if !opaque.jumps.is_empty() => Self::default(),
            Kind::For(_) | Kind::Repeat(_) | Kind::AddressOf(_) => self,
            Kind::If(test, yes, no) | Kind::Conditional(test, yes, no) => {
                let (yes, no) = (self.clone().before(yes, accesses), self.before(no, accesses));
                Self { touched: &yes.touched & &no.touched, written: &yes.written & &no.written }.before(test, accesses)
            }
            Kind::Binary(BinOp::And | BinOp::Or, first, _) => self.before(first, accesses),
            kind => {
                if let Kind::Get(place) | Kind::Set { place, .. } | Kind::Increment { place, .. } = kind
                    && let Some(access) = accesses.get(&place.id()).filter(|access| !access.location.path.is_empty())
                {
                    self.touched.insert(access.location.clone());
                    self.written.extend((!matches!(kind, Kind::Get(_))).then(|| access.location.clone()));
                }
                term.children().into_iter().rev().fold(self, |after, part| after.before(part, accesses))
            }
        }
    }
}

impl Region {
    /// For a store under a test of the data, the same store as a certain one, if every other path makes it too.
    pub fn on_every_path(&self, store: &Access) -> Option<Access> {
        let body = store.loops.last()?.term.loop_body().filter(|body| self.contains(body))?;
        let is_beside = |other: &&Access| other.loops.iter().map(Arc::as_ptr).eq(store.loops.iter().map(Arc::as_ptr));
        let beside = || self.accesses_in(body).iter().filter(is_beside);
        let certain = Certain::of(body, &beside().map(|access| (access.term.id(), access)).collect());
        (store.mode.writes() && certain.written.contains(&store.location)).then_some(())?;
        // Where some access of the body is certain, the body runs.
        let domains = beside().filter(|other| other.is_certain);
        let domain = domains
            .map(|other| defined(other.domain.clone(), store.location.symbols()))
            .find(|domain| is_certain(domain, &store.ty, &store.loops) && store.domain.implies(domain))?;
        Some(Access { domain, is_certain: true, ..store.clone() })
    }
}
