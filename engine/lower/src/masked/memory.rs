//! Loads and stores in lanes. Cells that are not side by side, or that some lanes must leave alone, go lane by lane.

use super::lanes::{Lanes, lane, lane_in, lane_of};
use crate::tiles::has_unit_stride;
use optitrust_analysis::owner;
use optitrust_ast::{Kind, Lowering, Term, Var};
use optitrust_legality::evaluation::is_bit_field;

impl Lanes<'_> {
    /// `Some(None)` for a place in memory, and `None` for a local one whose subscripts differ between lanes.
    fn local(&mut self, place: &Term) -> Option<Option<Term>> {
        if let Some(vector) = self.held.get(&place.id()) {
            return Some(Some(Term::var(vector)));
        }
        if !owner(place).is_some_and(|var| self.vectors.contains_key(var)) {
            let is_local =
                |part: &Term| part.as_var().is_some_and(|var| self.vectors.contains_key(var) && var.ty().is_array());
            return (!place.descendants().any(is_local) && !is_bit_field(place)).then_some(None);
        }
        // A lane that is off could make the subscript stray.
        let mut is_uniform = true;
        let own = self.own_place(place, &mut |at| {
            is_uniform &= !self.varies(at) && (self.mask.is_reached || at.constant_value().is_some());
            at.duplicate()
        });
        own.filter(|_| is_uniform).map(Some)
    }

    /// The cells of all lanes as one vector.
    fn side_by_side(&self, place: &Term) -> Option<Term> {
        let is_indirect = |part: &Term| part.as_var().is_some_and(|var| self.vectors.contains_key(var));
        (!place.descendants().any(is_indirect) && has_unit_stride(self.region, place, &self.symbol)).then_some(())?;
        let mut vector = self.vector_of(&lane_of(place.ty())?);
        vector.qualifiers.alignment.lowered = place.may_be_misaligned().then_some(Lowering::Placement);
        let vector = if place.ty().qualifiers.constant { vector.constant() } else { vector };
        Some(self.in_lane(place, &Term::int(0)).address().cast(&vector.pointer_to()).dereference())
    }

    /// Whether every lane touches the cell, also one that is off here.
    fn is_certain(&self, place: &Term) -> bool {
        let is_fixed = |var: &Var| !self.vectors.contains_key(var) || self.scopes.get(var) == Some(&None);
        let access = self.accesses.get(&place.id()).filter(|_| place.free_vars().iter().all(is_fixed));
        access.is_some_and(|access| self.certain.iter().any(|own| own.touched.contains(&access.location)))
    }

    pub fn load(&mut self, place: &Term) -> Option<Term> {
        if let Some(own) = self.local(place)? {
            return Some(own.get());
        }
        let is_masked = self.mask.lanes.is_some() && !self.is_certain(place);
        match self.side_by_side(place) {
            Some(cells) if !is_masked => Some(self.named("cells", cells.get())),
            cells => {
                let (ty, value) = (lane_of(place.ty())?, place.clone().get());
                if cells.is_none() && !is_masked {
                    let lanes = (0..self.count).map(|at| self.in_lane(&value, &Term::int(at as i128)));
                    return Some(self.named("cells", Term::new(Kind::Aggregate(lanes.collect()), self.vector_of(&ty))));
                }
                Some(self.lane_by_lane(&ty, cells.is_some(), is_masked, |this, at| this.in_lane(&value, &at)))
            }
        }
    }

    pub fn store(&mut self, place: &Term, value: Term) -> Option<()> {
        let mask = self.mask.lanes.clone();
        match (self.local(place)?, self.side_by_side(place)) {
            (Some(own), _) => {
                let is_whole = owner(place).and_then(|var| self.scopes.get(var)) == Some(&mask);
                let value = match mask.filter(|_| !is_whole) {
                    Some(mask) => self.selected(Term::read(&mask), value, own.duplicate().get()),
                    None => value,
                };
                self.code.push(own.set(value));
            }
            _ if matches!(place.kind(), Kind::Var(_)) => return None,
            (None, Some(cells)) if mask.is_none() => self.code.push(cells.set(value)),
            (None, cells) => {
                let value = self.named("results", value);
                self.for_each_lane(cells.is_some(), |this, at| {
                    let store = this.in_lane(place, &at).set(lane_in(value, at.duplicate()).get());
                    mask.map_or(store.clone(), |mask| Term::branch(lane(&mask, at), vec![store], vec![]))
                });
            }
        }
        Some(())
    }
}
