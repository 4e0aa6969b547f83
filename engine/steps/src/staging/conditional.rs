//! Cells that the code stores to only for some data. The copy is written back to exactly those, since another cell may be
//! read-only, in use by another thread, or not there at all.

use super::{Part, Stage, Staged};
use optitrust_analysis::{Access, Condition};
use optitrust_ast::{BinOp, IntType, Kind, Storage, Term, Type, Var};

const FLAGS: &str = "_written";

/// How the write-back tells that the code has stored to a cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// Each store is `if (v < cell) cell = v;`, or each has `>`. So a cell that has changed compares so with the original.
    Order(BinOp),
    /// Each store sets a flag. If some cells may not be read in advance, a read takes the original until then.
    Flags { is_lazy: bool },
}

/// One part of the cells, which each access takes whole.
pub struct Doubtful {
    pub part: Part,
    pub evidence: Evidence,
    /// Where it may be written, or where its flag may be read.
    pub points: Condition,
    /// The numbers of its accesses.
    members: Vec<usize>,
}

pub struct Tracked {
    pub before: Vec<Term>,
    pub code: Term,
    pub after: Vec<Term>,
}

/// Whether a stage has made this variable to remember which cells of its copy are written.
pub fn is_flags(var: &Var) -> bool {
    var.span().is_none() && var.name().contains(FLAGS)
}

/// The place and the comparison of `if (v < place) place = v;`.
fn ordered_store(statement: &Term) -> Option<(&Term, BinOp)> {
    let Kind::If(test, yes, no) = statement.kind() else { return None };
    let (Kind::Binary(op @ (BinOp::Lt | BinOp::Gt), left, right), [store], []) =
        (test.kind(), yes.statements(), no.statements())
    else {
        return None;
    };
    let Kind::Set { place, op: None, value } = store.kind() else { return None };
    let is_plain = value.is_value_of(&place.ty().unqualified()) && !value.has_effects();
    let are = |new: &Term, old: &Term| is_plain && new.same_as(value) && old.same_as(&place.clone().get());
    let mirrored = if *op == BinOp::Lt { BinOp::Gt } else { BinOp::Lt };
    are(left, right).then_some((place, *op)).or(are(right, left).then_some((place, mirrored)))
}

/// The place that the statement assigns.
fn assigned(statement: &Term) -> Option<&Term> {
    match statement.kind() {
        Kind::Set { place, .. } | Kind::Increment { place, .. } => Some(place),
        _ => None,
    }
}

/// Whether the place is the cell, or a field of it.
fn is_in(place: &Term, cell: &Access) -> bool {
    place.is(&cell.term) || matches!(place.kind(), Kind::Field(..) | Kind::Index(..)) && is_in(place.child(0), cell)
}

impl Doubtful {
    /// `may_compare` says that the code surely reads every such cell. `None` if it has no store that can be followed.
    pub fn of(
        stage: &Stage,
        cells: &[Access],
        part: &Part,
        members: &[usize],
        is_lazy: bool,
        may_compare: bool,
    ) -> Option<Self> {
        let blocks =
            stage.statements.iter().flat_map(Term::descendants).filter(|term| matches!(term.kind(), Kind::Seq(_)));
        let statements = Vec::from_iter(stage.statements.iter().chain(blocks.flat_map(Term::statements)));
        let stores = Vec::from_iter(members.iter().map(|&at| &cells[at]).filter(|cell| cell.mode.writes()));
        let order = |cell: &&Access| {
            statements.iter().filter_map(|own| ordered_store(own)).find(|own| is_in(own.0, cell)).map(|own| own.1)
        };
        let is_statement =
            |cell: &&Access| statements.iter().filter_map(|own| assigned(own)).any(|place| is_in(place, cell));
        let evidence = match order(stores.first()?) {
            Some(op) if may_compare && stores.iter().all(|cell| order(cell) == Some(op)) => Evidence::Order(op),
            _ => stores.iter().all(is_statement).then_some(Evidence::Flags { is_lazy })?,
        };
        let is_number = part.within(&stores[0].term)?.ty().is_arithmetic();
        (is_number || !is_lazy).then(|| Self {
            part: part.clone(),
            evidence,
            points: Condition::TRUE,
            members: members.to_vec(),
        })
    }

    /// The code with what the write-back needs. Its accesses are still to be given the copy.
    pub fn kept_track_of(&self, staged: &Staged, code: &Term, fresh_name: &dyn Fn(&str) -> String) -> Option<Tracked> {
        let Staged { stage, layout, .. } = staged;
        let (own, original) = (self.part.within(&staged.own)?, self.part.within(&staged.original)?);
        let visit = |statement: Term| layout.visit(stage, &self.points, &[statement], stage.statements.last()?);
        let write_back = |test| visit(Term::branch(test, vec![original.clone().set(own.clone().get())], vec![]));
        let is_lazy = match self.evidence {
            Evidence::Order(op) => {
                let after = write_back(Term::binary(op, own.duplicate().get(), original.duplicate().get()))?;
                return Some(Tracked { before: vec![], code: self.with_selections(staged, code), after });
            }
            Evidence::Flags { is_lazy } => is_lazy,
        };
        // Flags as wide as the cells fill the same lanes.
        let flag = if own.ty().size() == Some(8) { Type::long() } else { IntType::INT.into() };
        let (ty, name) =
            (layout.array_type(&flag), fresh_name(&format!("{}{}{FLAGS}", staged.copy, self.part.suffix())));
        let flags = Var::new(&name, ty.clone(), if ty.is_array() { Storage::Scratch } else { Storage::Local }, None);
        let mut before = vec![Term::declare(&flags, (!ty.is_array()).then(|| Term::int(0)))];
        if ty.is_array() {
            before.extend(visit(layout.cell(&flags)?.set(Term::int(0)))?);
        }
        let uses = self.members.iter().map(|&at| Some((&staged.cells[at], layout.cell_of_use(&flags, at)?)));
        let code = Flagging { uses: uses.collect::<Option<_>>()?, is_lazy }.term(code);
        Some(Tracked { before, code, after: write_back(layout.cell(&flags)?.get())? })
    }

    /// A store of the same value into the copy does no harm, and a selection needs no mask.
    fn with_selections(&self, staged: &Staged, code: &Term) -> Term {
        let code = code.map_children(|child| self.with_selections(staged, child));
        match ordered_store(&code) {
            Some((place, _)) if self.members.iter().any(|&at| is_in(place, &staged.cells[at])) => {
                let (test, value) = (code.child(0), code.child(1).child(0).child(1));
                let selection = Term::conditional(test.clone(), value.clone(), place.clone().get());
                code.with_kind(Kind::Set { place: place.clone(), op: None, value: selection })
                    .with_type(place.ty().unqualified())
            }
            _ => code,
        }
    }
}

struct Flagging<'a> {
    /// Each access with its flag.
    uses: Vec<(&'a Access, Term)>,
    is_lazy: bool,
}

impl Flagging<'_> {
    fn flag(&self, place: &Term) -> Option<Term> {
        self.uses.iter().find(|(cell, _)| is_in(place, cell)).map(|(_, flag)| flag.duplicate())
    }

    /// The duplicate of the place is no access of the stage, and so stays with the original.
    fn latest(&self, place: &Term) -> Option<Term> {
        let flag = self.flag(place).filter(|_| self.is_lazy)?;
        let value = Term::conditional(flag.get(), place.clone().get(), place.duplicate().get());
        Some(value.converted(&place.ty().unqualified()))
    }

    fn term(&self, term: &Term) -> Term {
        match term.kind() {
            Kind::Get(place) if let Some(value) = self.latest(place) => value,
            Kind::Seq(statements)
                if statements.iter().any(|own| assigned(own).is_some_and(|it| self.flag(it).is_some())) =>
            {
                term.with_statements(statements.iter().flat_map(|statement| self.statement(statement)).collect())
            }
            _ => term.map_children(|child| self.term(child)),
        }
    }

    fn statement(&self, statement: &Term) -> Vec<Term> {
        let Some((place, flag)) = assigned(statement).and_then(|place| Some((place, self.flag(place)?))) else {
            return vec![self.term(statement)];
        };
        let update = match statement.kind() {
            Kind::Set { op: Some(op), value, .. } => Some((*op, self.term(value))),
            Kind::Increment { down, .. } => Some((if *down { BinOp::Sub } else { BinOp::Add }, Term::int(1))),
            _ => None,
        };
        let store = match update.zip(self.latest(place)) {
            Some(((op, value), old)) => {
                statement.with_kind(Kind::Set { place: place.clone(), op: None, value: Term::binary(op, old, value) })
            }
            None => self.term(statement),
        };
        statement.governing(vec![store, flag.set(Term::int(1))])
    }
}
