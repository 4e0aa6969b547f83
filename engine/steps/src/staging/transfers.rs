//! Which cells are copied in and which are copied back, and the code that does it.

use super::{
    Layout, Part, Stage, Use,
    conditional::{Doubtful, Evidence},
};
use optitrust_analysis::{Access, Base, Condition, Mode};
use optitrust_ast::{Kind, Term, Var};

/// Parts of cells, with the points at which each is copied.
type Copies = Vec<(Part, Vec<Condition>)>;

/// The access that keeps the cells from being known, and why.
type Refusal<'a> = (&'a Access, &'static str);

#[derive(Default)]
pub struct Transfers {
    read: Copies,
    written: Copies,
    doubtful: Vec<Doubtful>,
}

/// A copy, and the code that is to use it.
pub struct Staged<'a> {
    pub stage: &'a Stage<'a>,
    pub layout: &'a Layout,
    pub cells: &'a [Access],
    pub copy: &'a Var,
    /// The cells of the copy and of the original at a point of the layout.
    pub own: Term,
    pub original: Term,
}

impl Transfers {
    /// `parts` has the part of its cell that each access is in, and whether it is all of that.
    pub fn plan<'a>(
        stage: &Stage,
        cells: &'a [Access],
        parts: &[(Part, bool)],
        uses: &[Use],
        layout: &Layout,
        may_compare: bool,
    ) -> Result<Self, Refusal<'a>> {
        let points = Vec::from_iter(uses.iter().enumerate().map(|(number, one)| layout.points_of(one, number)));
        let certain = |selects: &dyn Fn(&Access, &Part, bool) -> bool| {
            let selected =
                (0..cells.len()).filter(|&at| cells[at].is_certain && selects(&cells[at], &parts[at].0, parts[at].1));
            let mut sets = Vec::from_iter(selected.map(|at| &points[at]));
            sets.dedup();
            Condition::any(sets)
        };
        let touched = certain(&|_, _, _| true);
        let may_be_absent =
            Vec::from_iter(cells.iter().zip(&points).map(|(cell, own)| !cell.is_certain && !own.implies(&touched)));
        let is_sure = |at: usize| cells[at].is_certain && parts[at].1;
        let may_be_unwritten = Vec::from_iter((0..cells.len()).map(|at| {
            let holds =
                |other: &Access, whole: &Part, is_exact| other.mode.writes() && is_exact && whole.holds(&parts[at].0);
            cells[at].mode.writes() && !is_sure(at) && !points[at].implies(&certain(&holds))
        }));
        // No one can see a store of the same value into a local array.
        let is_local =
            matches!(&cells[0].location.base, Base::Object { var, .. } if stage.region.variables().is_private(var));

        let mut transfers = Self::default();
        for at in (0..cells.len()).filter(|&at| may_be_absent[at] || may_be_unwritten[at] && !is_local) {
            let part = &parts[at].0;
            if transfers.doubtful.iter().any(|known| known.part == *part) {
                continue;
            }
            let members =
                Vec::from_iter((0..cells.len()).filter(|&own| parts[own].0.holds(part) || part.holds(&parts[own].0)));
            let is_lazy = members.iter().any(|&own| may_be_absent[own]);
            let is_read = || {
                let read = certain(&|_, whole, _| whole == part);
                members.iter().all(|&own| points[own].implies(&read))
            };
            let is_plain = members.iter().all(|&own| parts[own] == (part.clone(), true));
            let doubtful =
                is_plain.then(|| Doubtful::of(stage, cells, part, &members, is_lazy, may_compare && is_read()));
            let why = match is_lazy {
                true => "the copy could touch cells that the code does not",
                false => "the cells to write back are not known in advance",
            };
            let mut doubtful = doubtful.flatten().ok_or((&cells[at], why))?;
            doubtful.points = Condition::any(
                members.iter().filter(|&&own| is_lazy || cells[own].mode.writes()).map(|&own| &points[own]),
            );
            transfers.doubtful.push(doubtful);
        }

        let statement_of =
            |cell: &Access| stage.statements.iter().position(|term| term.path_to(cell.term.id()).is_some());
        for (at, (cell, (part, _))) in cells.iter().zip(parts).enumerate() {
            let evidence = transfers.doubtful.iter().find(|known| known.part == *part).map(|known| known.evidence);
            if evidence.is_none() && cell.mode.writes() && (is_sure(at) || may_be_unwritten[at]) {
                add(&mut transfers.written, part, &points[at]);
            }
            let is_read = cell.mode.reads() || evidence.is_none() && may_be_unwritten[at];
            let set_before = certain(&|other, whole, is_exact| {
                other.mode == Mode::Write && is_exact && whole.holds(part) && statement_of(other) < statement_of(cell)
            });
            if is_read && evidence != Some(Evidence::Flags { is_lazy: true }) && !points[at].implies(&set_before) {
                add(&mut transfers.read, part, &points[at]);
            }
        }
        Ok(transfers)
    }

    /// The statements that take the place of the stage's.
    pub fn code(&self, staged: &Staged, fresh_name: &dyn Fn(&str) -> String) -> Option<Vec<Term>> {
        let Staged { stage, layout, cells, copy, own, original } = staged;
        let (first, last) = (stage.statements.first()?, stage.statements.last()?);
        let mut all = staged.copying(&self.read, original, own, first)?;
        match &mut all[..] {
            [only]
                if let Kind::Set { place, value, .. } = only.kind()
                    && place.as_var().is_some() =>
            {
                *only = Term::declare(copy, Some(value.clone()));
            }
            _ => all.insert(0, Term::declare(copy, copy.ty().is_arithmetic().then(|| Term::int(0)))),
        }
        let (mut code, mut write_back) = (Term::seq(stage.statements.to_vec()), vec![]);
        for doubtful in &self.doubtful {
            let kept = doubtful.kept_track_of(staged, &code, fresh_name)?;
            all.extend(kept.before);
            write_back.extend(kept.after);
            code = kept.code;
        }
        let places: Vec<Term> =
            (0..cells.len()).map(|number| layout.cell_of_use(copy, number)).collect::<Option<_>>()?;
        let mut replace = |term: &Term| Some(places[cells.iter().position(|cell| cell.term.is(term))?].clone());
        all.extend_from_slice(code.rewrite(&mut replace).statements());
        all.extend(staged.copying(&self.written, own, original, last)?);
        all.extend(write_back);
        Some(all)
    }
}

fn add(copies: &mut Copies, part: &Part, points: &Condition) {
    match copies.iter_mut().find(|(known, _)| known == part) {
        Some((_, sets)) if sets.contains(points) => {}
        Some((_, sets)) => sets.push(points.clone()),
        None => copies.push((part.clone(), vec![points.clone()])),
    }
}

impl Staged<'_> {
    /// The loops that copy from one array's cell to the other's. Parts with the same points share them.
    fn copying(&self, copies: &Copies, from: &Term, to: &Term, neighbour: &Term) -> Option<Vec<Term>> {
        let mut groups: Vec<(Condition, Vec<Term>)> = vec![];
        for (part, sets) in copies {
            let (points, assignment) = (Condition::any(sets), part.within(to)?.set(part.within(from)?.get()));
            let is_alike = |known: &Condition| *known == points || known.implies(&points) && points.implies(known);
            match groups.iter_mut().find(|(known, _)| is_alike(known)) {
                Some((_, assignments)) => assignments.push(assignment),
                None => groups.push((points, vec![assignment])),
            }
        }
        let loops =
            groups.iter().map(|(points, assignments)| self.layout.visit(self.stage, points, assignments, neighbour));
        Some(loops.collect::<Option<Vec<_>>>()?.concat())
    }
}
