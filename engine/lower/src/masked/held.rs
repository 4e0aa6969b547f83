//! Cells that stay in vectors for one run of a loop's body: fields, pixels and neighbours in a row, which are loaded
//! and stored together, and cells that every path writes, which need no masked store.
//!
//! No other pointer reaches such a cell. Every iteration touches it, so the proof that the iterations are independent has
//! shown that its array is apart from the others.

use super::{
    lanes::{Lanes, lane_of},
    positions::{Family, Position},
};
use optitrust_analysis::{Access, Certain, Selector, Symbol};
use optitrust_ast::{BinOp, Kind, Lowering, Term, Type, TypeKind, Var};
use optitrust_kernel::copying::mentions;
use std::collections::BTreeMap;

/// Shuffles inside so many bytes are cheap.
pub const PIECE: i128 = 16;
/// Cells that lie further apart are cheaper to fetch one by one than to pick from whole vectors.
const WIDEST_STRIDE: i128 = 4;

/// The held cells of one family.
pub struct Group {
    /// One of the cells as the body's start can name it, and its offset.
    anchor: (Term, i128),
    stride: Option<i128>,
    cells: BTreeMap<i128, Cell>,
    /// Another thread may be writing the cells between these.
    shuns_gaps: bool,
}

struct Cell {
    vector: Var,
    is_read: bool,
    is_written: bool,
}

/// Whether the cells of one declared array have different constants for one of their subscripts.
fn are_in_other_planes(a: &Access, b: &Access) -> bool {
    let ([Selector::Cell { subscripts: Some(a), .. }], [Selector::Cell { subscripts: Some(b), .. }]) =
        (&a.location.path[..], &b.location.path[..])
    else {
        return false;
    };
    a.len() == b.len()
        && a.iter().zip(b).any(|(a, b)| a.as_constant().zip(b.as_constant()).is_some_and(|(a, b)| a != b))
}

impl Lanes<'_> {
    /// Loads the cells that the body holds. All lanes are on. With `across`, the index of the body's loop, only those
    /// that stay the same throughout that loop.
    pub fn hold(&mut self, body: &Term, certain: &Certain, across: Option<&Symbol>) -> Vec<Group> {
        let (region, mut families) = (self.region, BTreeMap::<Family, Vec<(&Access, Position)>>::new());
        let (all, depth) = (region.accesses_in(body), region.point(body).loops.len());
        for access in all.iter().filter(|access| {
            access.loops.len() == depth && !self.is_local(access) && !self.held.contains_key(&access.term.id())
        }) {
            if let Some(position) = Position::of(access).filter(|_| !access.term.ty().is_watched()) {
                families.entry(position.family.clone()).or_default().push((access, position));
            }
        }
        let mut groups = vec![];
        for (family, members) in families {
            let may_meet = |access: &&Access| {
                access.location.base == family.base && !members.iter().all(|own| are_in_other_planes(own.0, access))
            };
            let same_base = Vec::from_iter(all.iter().filter(may_meet));
            let is_alone = same_base.len() == members.len() || same_base.iter().all(|access| !access.mode.writes());
            let stays = across.is_none_or(|index| !family.moves_with(index));
            if is_alone && stays && family.is_known(&self.symbol) && family.moves_with(&self.symbol) {
                groups.extend(self.group(body, &family, &members, certain, across.is_some()));
            }
        }
        groups
    }

    fn group(
        &mut self,
        body: &Term,
        family: &Family,
        members: &[(&Access, Position)],
        certain: &Certain,
        is_for_a_loop: bool,
    ) -> Option<Group> {
        let (stride, lane) = (family.stride(&self.symbol), lane_of(members[0].0.term.ty())?);
        let at = |offset: i128| members.iter().filter(move |own| own.1.offset == offset).map(|own| own.0);
        let can_hold = |own: &&(&Access, Position)| {
            let is_written = at(own.1.offset).any(|access| access.mode.writes());
            if is_written { &certain.written } else { &certain.touched }.contains(&own.0.location)
                && (is_written || is_for_a_loop || stride != Some(1))
        };
        let held = Vec::from_iter(members.iter().filter(can_hold));
        let anchor = held.iter().find_map(|own| Some((self.at_start(body, &own.0.term)?, own.1.offset)))?;
        let is_branching = body.descendants().any(|part| matches!(part.kind(), Kind::If(..)));
        let offsets = std::collections::BTreeSet::from_iter(held.iter().map(|own| own.1.offset));
        let is_written = |access: &Access| access.mode.writes() && access.location.base == family.base;
        let shuns_gaps = self.has_threads && self.region.accesses().iter().any(is_written);
        (is_branching || is_for_a_loop || stride != Some(1)).then_some(())?;

        let cell = |offset: &i128| {
            let vector = Var::local(
                &self.fresh(&format!("{}_cells", members[0].0.term.root_var().map_or("", Var::name))),
                self.vector_of(&lane),
            );
            let (is_read, is_written) =
                (at(*offset).any(|own| own.mode.reads()), at(*offset).any(|own| own.mode.writes()));
            (*offset, Cell { vector, is_read, is_written })
        };
        let group = Group { anchor, stride, cells: offsets.iter().map(cell).collect(), shuns_gaps };
        let mut loaded = self.loaded(&group);
        for (offset, cell) in &group.cells {
            let value = loaded.remove(offset).unwrap_or_else(|| self.zeros(&lane));
            self.code.push(Term::declare(&cell.vector, Some(value)));
            self.held.extend(at(*offset).map(|access| (access.term.id(), cell.vector.clone())));
        }
        if let Some((record, cells)) = &members[0].1.record {
            let size = Term::new(Kind::SizeOf(record.clone()), optitrust_ast::IntType::UNSIGNED_LONG.into());
            let test = Term::binary(BinOp::Eq, size, Term::int(cells * lane.size().unwrap_or(0)));
            self.layouts.extend((!self.layouts.iter().any(|known| known.same_as(&test))).then_some(test));
        }
        Some(group)
    }

    /// The place, with the values of the body's own constants in place of their names.
    fn at_start(&self, body: &Term, place: &Term) -> Option<Term> {
        let declarations = Vec::from_iter(body.descendants().filter(|part| !part.declared().is_empty()));
        let mut place = place.duplicate();
        for declaration in declarations.into_iter().rev() {
            let var = &declaration.declared()[0];
            if place.mentions(var) {
                let Kind::Let(_, Some(init)) = declaration.kind() else { return None };
                (self.is_fixed(var) && !init.has_effects() && !var.ty().qualifiers.restrict).then_some(())?;
                place = place.substitute(var, &init.clone().converted(&var.ty().unqualified()));
            }
        }
        let is_the_array =
            |var: &Var| var.ty().is_array() && place.root_var() == Some(var) && mentions(&place, var) == 1;
        let is_steady =
            |var: &Var| !self.assigned.contains(var) || self.uniform_indices.contains(var) || is_the_array(var);
        place.free_vars().iter().all(is_steady).then_some(place)
    }

    /// `count` cells as one vector, from that at `offset` in the lane.
    fn run_of(&self, group: &Group, lane: usize, offset: i128, count: usize) -> Term {
        let (anchor, known) = &group.anchor;
        let first = self.in_lane(anchor, &Term::int(lane as i128));
        if count == 1 && offset == *known {
            return first;
        }
        let first = first.address();
        let first = match offset - known {
            0 => first,
            distance => {
                Term::binary(if distance < 0 { BinOp::Sub } else { BinOp::Add }, first, Term::int(distance.abs()))
            }
        };
        let mut ty = anchor.ty().unqualified();
        if count > 1 {
            ty = TypeKind::Vector(lane_of(&ty).unwrap_or(ty), count).into();
        }
        ty.qualifiers.alignment.lowered = anchor.may_be_misaligned().then_some(Lowering::Placement);
        let ty = if anchor.ty().qualifiers.constant { ty.constant() } else { ty };
        first.converted(&ty.pointer_to()).dereference()
    }

    /// The cells in one piece, if a vector has whole pieces.
    fn cells_in_a_piece(&self, lane: &Type) -> Option<usize> {
        Some((PIECE / lane.size()?) as usize).filter(|cells| *cells <= self.count.min(8))
    }

    /// The first offsets of pieces that cover the wanted cells, and hold only those that `may_touch` allows.
    fn pieces(&self, group: &Group, wanted: &[i128], may_touch: &dyn Fn(i128) -> bool) -> Vec<i128> {
        let Some(cells) = self.cells_in_a_piece(group.anchor.0.ty()).map(|cells| cells as i128) else { return vec![] };
        let mut firsts: Vec<i128> = vec![];
        for &offset in wanted {
            if firsts.last().is_none_or(|first| offset >= first + cells) {
                firsts.extend((offset - cells + 1..=offset).rev().find(|&first| (first..first + cells).all(may_touch)));
            }
        }
        firsts
    }

    fn loaded(&mut self, group: &Group) -> BTreeMap<i128, Term> {
        let (count, mut vectors) = (self.count, BTreeMap::new());
        let wanted = Vec::from_iter(group.cells.iter().filter(|own| own.1.is_read).map(|own| *own.0));
        let (Some(&low), Some(&high)) = (group.cells.keys().next(), group.cells.keys().next_back()) else {
            return vectors;
        };
        let may_touch =
            |offset| group.cells.contains_key(&offset) || !group.shuns_gaps && (low..=high).contains(&offset);
        if let Some(stride @ (1 | -1)) = group.stride {
            for offset in wanted {
                let cells = self.run_of(group, if stride == 1 { 0 } else { count - 1 }, offset, count).get();
                vectors.insert(offset, if stride == 1 { cells } else { self.reversed(cells) });
            }
            return vectors;
        }
        for first in self.pieces(group, &wanted, &may_touch) {
            let cells = self.cells_in_a_piece(group.anchor.0.ty()).unwrap_or(1);
            let row = |row: usize| {
                let mut pieces = Vec::from_iter(
                    (row..count).step_by(cells).map(|lane| self.run_of(group, lane, first, cells).get()),
                );
                while pieces.len() > 1 {
                    pieces = pieces.chunks(2).map(|pair| self.joined(pair[0].clone(), pair[1].clone())).collect();
                }
                self.named("row", pieces.remove(0))
            };
            let rows = (0..cells).map(row).collect();
            vectors.extend((first..).zip(self.transposed(rows)));
        }
        let is_dense = |stride: &i128| {
            (2..=WIDEST_STRIDE).contains(stride) && (!group.shuns_gaps || (low..low + stride).all(may_touch))
        };
        for offset in Vec::from_iter(wanted.into_iter().filter(|offset| !vectors.contains_key(offset))) {
            let value = match group.stride.filter(is_dense) {
                Some(stride) => {
                    // Runs start at the same places for neighbouring cells, and the last ends with the last lane's.
                    let first = offset - (offset - low) % stride;
                    let last = high.min(first + stride - 1) + stride * (count as i128 - 1) - (count as i128 - 1);
                    let starts = Vec::from_iter((0..stride).map(|run| (first + run * count as i128).min(last)));
                    let runs = Vec::from_iter(starts.iter().map(|&start| self.run_of(group, 0, start, count).get()));
                    self.picked(&runs, |lane| {
                        let cell = offset + stride * lane as i128;
                        let run = ((cell - first) / count as i128) as usize;
                        (run, (cell - starts[run]) as usize)
                    })
                }
                None => {
                    let cells = (0..count).map(|lane| self.run_of(group, lane, offset, 1).get());
                    Term::new(Kind::Aggregate(cells.collect()), group.cells[&offset].vector.ty().clone())
                }
            };
            vectors.insert(offset, value);
        }
        vectors
    }

    /// Stores the cells that the body has written.
    pub fn release(&mut self, group: &Group) {
        let count = self.count;
        self.held.retain(|_, vector| group.cells.values().all(|cell| cell.vector != *vector));
        let mut left = BTreeMap::from_iter(
            group.cells.iter().filter(|own| own.1.is_written).map(|own| (*own.0, Term::read(&own.1.vector))),
        );
        let (all, wanted) = (left.clone(), Vec::from_iter(left.keys().copied()));
        if let Some(stride @ (1 | -1)) = group.stride {
            for (offset, value) in left {
                let value = if stride == 1 { value } else { self.reversed(value) };
                self.code.push(self.run_of(group, if stride == 1 { 0 } else { count - 1 }, offset, count).set(value));
            }
            return;
        }
        for first in self.pieces(group, &wanted, &|offset| all.contains_key(&offset)) {
            let cells = self.cells_in_a_piece(group.anchor.0.ty()).unwrap_or(1);
            let columns = (first..first + cells as i128).map(|offset| all[&offset].duplicate()).collect();
            left.retain(|offset, _| !(first..first + cells as i128).contains(offset));
            let rows = self.transposed(columns);
            for lane in 0..count {
                let place = self.run_of(group, lane, first, cells);
                let pieces = rows[lane % cells]
                    .child(0)
                    .duplicate()
                    .address()
                    .cast(&self.piece_of(&rows[0], cells).pointer_to());
                self.code.push(place.set(pieces.index(Term::int((lane / cells) as i128)).get()));
            }
        }
        let is_dense = |stride: &i128| {
            *stride <= WIDEST_STRIDE
                && left.len() as i128 == *stride
                && wanted[wanted.len() - 1] - wanted[0] + 1 == *stride
        };
        if let Some(stride) = group.stride.filter(|_| !left.is_empty()).filter(is_dense).map(|stride| stride as usize) {
            let columns = Vec::from_iter(left.into_values());
            for run in 0..stride {
                let value =
                    self.picked(&columns, |lane| ((run * count + lane) % stride, (run * count + lane) / stride));
                self.code.push(self.run_of(group, 0, wanted[0] + (run * count) as i128, count).set(value));
            }
            return;
        }
        for lane in 0..count {
            for (offset, value) in &left {
                let value = super::lanes::lane_in(value.duplicate(), Term::int(lane as i128)).get();
                self.code.push(self.run_of(group, lane, *offset, 1).set(value));
            }
        }
    }

    fn piece_of(&self, vector: &Term, cells: usize) -> Type {
        TypeKind::Vector(super::lanes::lane_type(vector), cells).into()
    }
}
