//! Stores some numbers scaled or shifted: each write converts to the new unit, and each read converts back.

use super::{
    escape, library_call,
    members::{Members, cells, container, fields, member},
    subscripted, try_children, try_statements,
};
use optitrust_ast::{BinOp, Diagnostic, Kind, Name, Record, Result, Term, Type, Var};
use optitrust_kernel::Program;
use std::sync::Arc;

/// The stored value is `value op amount`.
#[derive(Clone)]
pub struct Change {
    pub op: BinOp,
    pub amount: Term,
}

impl Change {
    pub fn is_scaling(&self) -> bool {
        matches!(self.op, BinOp::Mul | BinOp::Div)
    }

    fn applied(&self, op: BinOp, value: Term, ty: &Type) -> Term {
        let amount = self.amount.duplicate();
        let is_exact =
            amount.ty().as_int().is_some() && amount.constant_value().is_some_and(|value| value.abs() < 1 << 24);
        let needs_cast = !value.ty().common(amount.ty()).same_as(ty) || !amount.ty().same_as(ty) && !is_exact;
        Term::binary(op, value, if needs_cast { amount.converted(ty) } else { amount })
    }

    pub fn stored(&self, value: Term, ty: &Type) -> Term {
        let is_zero = value.constant_value() == Some(0) || matches!(value.kind(), Kind::Float(value) if *value == 0.0);
        // An integer cell takes the truncated value.
        let value = if ty.as_int().is_some() && value.ty().as_float().is_some() { value.cast(ty) } else { value };
        if is_zero && self.is_scaling() { value } else { self.applied(self.op, value, ty) }
    }

    pub fn loaded(&self, read: Term) -> Term {
        let inverse = match self.op {
            BinOp::Mul => BinOp::Div,
            BinOp::Div => BinOp::Mul,
            BinOp::Add => BinOp::Sub,
            _ => BinOp::Add,
        };
        let ty = read.ty().clone();
        self.applied(inverse, read, &ty).converted(&ty)
    }

    /// The statements for an assignment, `+=` or `++` on a converted cell. Its parts are converted already.
    pub fn written(&self, write: &Term, members: &Members) -> Vec<Term> {
        let (place, op, value) = match write.kind() {
            Kind::Set { place, op, value } => (place, *op, value.clone()),
            Kind::Increment { place, down, .. } => {
                (place, Some(if *down { BinOp::Sub } else { BinOp::Add }), Term::int(1))
            }
            _ => return vec![write.clone()],
        };
        let (ty, mut statements) = (place.ty().unqualified(), vec![]);
        let truncates = ty.as_int().is_some() && value.ty().as_float().is_some();
        let (place, op, value) = match op {
            None => (place.clone(), None, self.stored(value, &ty)),
            Some(BinOp::Add | BinOp::Sub) if self.is_scaling() => (place.clone(), op, self.stored(value, &ty)),
            Some(BinOp::Add | BinOp::Sub) if !truncates => return vec![write.clone()],
            Some(BinOp::Mul | BinOp::Div) if self.is_scaling() => return vec![write.clone()],
            Some(op) => {
                let place = members.pinned(place, place, &mut statements);
                let value = Term::binary(op, self.loaded(place.duplicate().get()), value).converted(&ty);
                (place, None, self.stored(value, &ty))
            }
        };
        statements.push(write.with_kind(Kind::Set { place, op, value }));
        statements
    }
}

#[derive(Clone)]
pub enum Anchor {
    /// A variable; or, if `is_allocated`, the memory that it points to.
    Variable { var: Var, is_allocated: bool },
    /// Every structure of this type.
    Structure(Arc<Record>),
}

/// The numbers at or below some paths of fields from an anchor, at any subscripts.
pub struct Cells {
    pub anchor: Anchor,
    pub paths: Vec<Vec<Name>>,
    pub name: String,
}

impl Cells {
    /// The fields from the anchor to the place, if it lies within the anchor.
    pub fn path_to(&self, place: &Term) -> Option<Vec<Name>> {
        let is_anchor = match &self.anchor {
            Anchor::Variable { var, is_allocated } => {
                subscripted(place, usize::from(*is_allocated)).is_some_and(|(holder, _)| holder.as_var() == Some(var))
            }
            Anchor::Structure(record) => place.ty().as_record().is_some_and(|own| Arc::ptr_eq(own, record)),
        };
        let mut path = if is_anchor { return Some(vec![]) } else { self.path_to(container(place)?)? };
        if let Kind::Field(_, name) = place.kind() {
            path.push(name.clone());
        }
        Some(path)
    }

    fn is_touched(&self, path: &[Name]) -> bool {
        self.paths.iter().any(|own| own.starts_with(path) || path.starts_with(own))
    }

    /// Whether the place is or holds a converted number. A whole anchoring structure keeps its units when copied.
    pub fn covers(&self, place: &Term) -> bool {
        let is_copied_whole = |path: &[Name]| path.is_empty() && matches!(self.anchor, Anchor::Structure(_));
        self.path_to(place).is_some_and(|path| self.is_touched(&path) && !is_copied_whole(&path))
    }

    /// The types of the converted numbers within a `ty` at `path`.
    pub fn types(&self, ty: &Type, path: &[Name]) -> Vec<Type> {
        match ty.cell().as_record() {
            _ if !self.is_touched(path) => vec![],
            Some(record) if !record.is_union => {
                let fields = record.fields().iter();
                fields
                    .flat_map(|field| self.types(&field.ty, &[path, std::slice::from_ref(&field.name)].concat()))
                    .collect()
            }
            _ => vec![ty.cell().clone()],
        }
    }

    /// Rewrites a function, or each item of a file.
    pub fn convert(&self, change: &Change, program: &Program, scope: &Term) -> Result<Term> {
        let item =
            |item: &Term| Conversion { cells: self, change, members: Members::new(program, item) }.term(item, item);
        if scope.as_function().is_some() { item(scope) } else { try_children(scope, item) }
    }
}

struct Conversion<'a> {
    cells: &'a Cells,
    change: &'a Change,
    members: Members<'a>,
}

impl Conversion<'_> {
    /// `user` is the nearest term around this one that is more than a way to it.
    fn term(&self, term: &Term, user: &Term) -> Result<Term> {
        match (term.kind(), &self.cells.anchor) {
            (Kind::Seq(_), _) => try_statements(term, |statement| self.statement(statement)),
            (Kind::Get(place), _) if self.cells.covers(place) && !place.ty().is_arithmetic() => {
                self.term(&self.members.spelled_out(term)?, user)
            }
            (Kind::Get(place), _) if self.cells.covers(place) => {
                Ok(self.change.loaded(try_children(term, |_| self.place(place))?))
            }
            _ if self.cells.covers(term) => Err(escape(&self.cells.name, user)),
            _ if term.is_place() && self.cells.path_to(term).is_some() => self.place(term),
            (Kind::Var(named), Anchor::Variable { var, .. }) if named == var && !self.only_manages(user) => {
                Err(escape(var.name(), user))
            }
            (Kind::Let(declared, Some(init)), Anchor::Variable { var, is_allocated: false }) if declared == var => {
                try_children(term, |_| self.initial(&self.term(init, term)?, var.ty(), &[]))
            }
            (Kind::Aggregate(_), Anchor::Structure(_)) if self.cells.path_to(term).is_some() => {
                self.initial(&try_children(term, |child| self.term(child, term))?, term.ty(), &[])
            }
            _ => {
                let user = if term.is_place() || matches!(term.kind(), Kind::Get(_)) { user } else { term };
                try_children(term, |child| self.term(child, user))
            }
        }
    }

    /// Whether this use of a pointer frees it or tests it, and so reaches no cell.
    fn only_manages(&self, user: &Term) -> bool {
        match user.kind() {
            Kind::Unary(..) | Kind::If(..) => true,
            Kind::Binary(op, ..) => op.is_comparison() || matches!(op, BinOp::And | BinOp::Or),
            _ => matches!(library_call(user, self.members.program), Some(("free", _))),
        }
    }

    /// Converts the reads in the subscripts of a place within the anchor.
    fn place(&self, place: &Term) -> Result<Term> {
        let is_root = |part: &Term| match &self.cells.anchor {
            Anchor::Variable { var, .. } => part.as_read() == Some(var) && var.ty().is_pointer(),
            Anchor::Structure(_) => false,
        };
        try_children(place, |part| match part.kind() {
            _ if is_root(part) => Ok(part.clone()),
            Kind::Binary(BinOp::Add, base, _) if is_root(base) => self.place(part),
            _ if part.is_place() => self.place(part),
            _ => self.term(part, place),
        })
    }

    fn statement(&self, statement: &Term) -> Result<Vec<Term>> {
        match statement.kind() {
            Kind::Set { place, value, .. } if self.cells.covers(place) && !place.ty().is_arithmetic() => {
                let parts = self.members.assign(place, value)?;
                Ok(parts.iter().map(|part| self.statement(part)).collect::<Result<Vec<_>>>()?.concat())
            }
            Kind::Set { place, .. } | Kind::Increment { place, .. } if self.cells.covers(place) => {
                let parts = |part: &Term| if part.is(place) { self.place(part) } else { self.term(part, statement) };
                Ok(self.change.written(&try_children(statement, parts)?, &self.members))
            }
            _ => Ok(vec![self.term(statement, statement)?]),
        }
    }

    /// The initial value of a `ty` at `path`, in the new unit.
    fn initial(&self, value: &Term, ty: &Type, path: &[Name]) -> Result<Term> {
        let given = if let Kind::Aggregate(members) = value.kind() { Some(members.len()) } else { None };
        // Members that are left out are zero, which only a shift changes.
        let count = given.filter(|_| self.change.is_scaling()).unwrap_or(usize::MAX);
        let members: Vec<Term> = match ty.element() {
            _ if !self.cells.is_touched(path) => return Ok(value.clone()),
            _ if ty.is_arithmetic() => return Ok(self.change.stored(value.clone(), &ty.unqualified())),
            _ if matches!(value.kind(), Kind::Opaque(_)) => {
                return Err(Diagnostic::refused("the initialiser cannot be taken apart")
                    .at(value, "give each member its braces"));
            }
            Some(cell) => {
                let cells =
                    if count == usize::MAX { cells(value)? } else { value.children().into_iter().cloned().collect() };
                cells.iter().map(|value| self.initial(value, cell, path)).collect::<Result<_>>()?
            }
            None => {
                self.members.require_divisible(value)?;
                let members = fields(ty, value)?.iter().enumerate().take(count).map(|(at, field)| {
                    let member = super::members::initialiser(member(value, at, field))?;
                    self.initial(&member, &field.ty, &[path, std::slice::from_ref(&field.name)].concat())
                });
                members.collect::<Result<_>>()?
            }
        };
        Ok(Term::new(Kind::Aggregate(members), ty.unqualified()))
    }
}
