//! Loads and stores in lanes. Cells that are not side by side, or that some lanes must leave alone, go lane by lane.

use super::lanes::{Lanes, Mask, integer, lane, lane_in, lane_of};
use crate::tiles::has_unit_stride;
use optitrust_analysis::{is_speculable, owner};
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

    /// The widest mask under which all lanes touch the cell: that of the outermost block which is sure to.
    fn mask_for(&self, place: &Term) -> Mask {
        let is_fixed = |var: &Var| !self.vectors.contains_key(var) || self.scopes.get(var) == Some(&None);
        let access = self.accesses.get(&place.id()).filter(|_| place.free_vars().iter().all(is_fixed));
        let block = access.and_then(|access| self.certain.iter().find(|own| own.0.touched.contains(&access.location)));
        block.map_or(&self.mask, |own| &own.1).clone()
    }

    /// Loads the cells, which lie side by side, or stores the value there, in the lanes that are on.
    fn some_cells(&mut self, place: &Term, mask: &Mask, value: Option<Term>) -> Option<Term> {
        let (lanes, lane, first) = (mask.lanes.as_ref()?, lane_of(place.ty())?, self.in_lane(place, &Term::int(0)));
        let Kind::Index(array, subscript) = first.kind() else { return None };
        // The first lane may be off, and then its subscript may have wrapped round.
        let may_wrap = |part: &Term| part.ty().as_int().is_some_and(|int| int.bits < if int.signed { 32 } else { 64 });
        let moves = |part: &&Term| self.first.free_vars().iter().any(|var| part.mentions(var));
        let is_plain = lane.size() >= Some(4)
            && !place.may_be_misaligned()
            && !subscript.descendants().filter(moves).any(may_wrap);
        let own = self.converted(Term::read(lanes), &integer(lane.size().filter(|_| is_plain)?));
        let stores = value.is_some();
        let call = self.under_mask(own, array.clone(), subscript.clone(), &lane, value);
        Some(match self.any(Term::read(lanes)) {
            _ if mask.is_reached => call,
            // Some processors take many cycles over a masked store, even with no lane on.
            any if stores => Term::branch(any, vec![call], vec![]),
            _ if is_speculable(array) && is_speculable(subscript) => call,
            any => Term::conditional(any, call, self.zeros(&lane)).with_type(self.vector_of(&lane)),
        })
    }

    pub fn load(&mut self, place: &Term) -> Option<Term> {
        if let Some(own) = self.local(place)? {
            return Some(own.get());
        }
        let (mask, cells) = (self.mask_for(place), self.side_by_side(place));
        let (ty, value) = (lane_of(place.ty())?, place.clone().get());
        let vector = match (cells, mask.lanes.is_some()) {
            (Some(cells), false) => cells.get(),
            (None, false) => {
                let lanes = (0..self.count).map(|at| self.in_lane(&value, &Term::int(at as i128)));
                Term::new(Kind::Aggregate(lanes.collect()), self.vector_of(&ty))
            }
            (Some(_), true) if let Some(vector) = self.some_cells(place, &mask, None) => vector,
            (cells, true) => self.lane_by_lane(&ty, cells.is_some(), true, |this, at| this.in_lane(&value, &at)),
        };
        Some(self.named("cells", vector))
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
                let whole =
                    cells.as_ref().and_then(|_| self.some_cells(place, &self.mask.clone(), Some(value.clone())));
                if let Some(store) = whole {
                    self.code.push(store);
                    return Some(());
                }
                self.single_lanes.extend(mask.as_ref().map(|_| self.depth));
                self.for_each_lane(cells.is_some(), |this, at| {
                    let store = this.in_lane(place, &at).set(lane_in(value, at.duplicate()).get());
                    mask.map_or(store.clone(), |mask| Term::branch(lane(&mask, at), vec![store], vec![]))
                });
            }
        }
        Some(())
    }
}
