//! Reads and assignments of a structure, member by member.

use optitrust_ast::{Diagnostic, Field, Kind, Loop, NodeId, Record, Result, Term, Type, TypeKind, Var};
use optitrust_kernel::Program;
use std::{collections::BTreeSet, sync::Arc};

/// The longest array that is written out cell by cell.
const MOST_SPELLED_CELLS: i128 = 256;

/// The fields of a structure that can be taken apart.
pub fn fields<'a>(ty: &'a Type, user: &Term) -> Result<&'a [Field]> {
    let problem = match ty.as_record() {
        None => "is not a structure",
        Some(record) if record.is_union => "is a union, whose members overlap",
        Some(_) if ty.is_watched() => "is `volatile` or atomic",
        Some(record) if record.fields().iter().any(|field| field.name.is_empty()) => "has a member without a name",
        Some(record) if record.fields().iter().any(|field| field.ty.dimensions().iter().any(Option::is_none)) => {
            "has a flexible array"
        }
        Some(record) if record.fields().is_empty() => "has no known fields",
        Some(record) => return Ok(record.fields()),
    };
    Err(Diagnostic::refused(format!("`{}` {problem}", optitrust_c::show_type(ty))).at(user, "here"))
}

pub fn zero(ty: &Type) -> Term {
    let is_compound = ty.is_array() || ty.as_record().is_some();
    if is_compound { Term::new(Kind::Aggregate(vec![]), ty.unqualified()) } else { Term::int(0) }
}

pub fn field_of(record: &Term, field: &Field) -> Term {
    let record = if let Kind::Get(place) = record.kind() { place } else { record };
    let typed = record.clone().field(&field.name);
    typed.unwrap_or_else(|| Term::new(Kind::Field(record.clone(), field.name.clone()), field.ty.clone()))
}

/// The value of one field. Unless `value` is an aggregate, each member evaluates it again.
pub fn member(value: &Term, position: usize, field: &Field) -> Term {
    match value.kind() {
        Kind::Aggregate(members) => members.get(position).cloned().unwrap_or_else(|| zero(&field.ty)),
        _ => field_of(value, field).get(),
    }
}

/// The cells of an array, all of them.
pub fn cells(array: &Term) -> Result<Vec<Term>> {
    let length = array.ty().dimensions().first().copied().flatten().and_then(Term::constant_value);
    let (Some(length @ ..=MOST_SPELLED_CELLS), Some(cell)) = (length, array.ty().element()) else {
        return Err(Diagnostic::refused(format!("an array of over {MOST_SPELLED_CELLS} cells would be written out"))
            .at(array, "in this initialiser or copy")
            .help("copy its cells in a loop"));
    };
    let cell = |at: i128| match array.kind() {
        Kind::Aggregate(cells) => cells.get(at as usize).cloned().unwrap_or_else(|| zero(cell)),
        _ => array.clone().index(Term::int(at)).get(),
    };
    Ok((0..length).map(cell).collect())
}

/// The value in a form that may stand in an initialiser, which an array's name may not.
pub fn initialiser(value: Term) -> Result<Term> {
    if !value.ty().is_array() || matches!(value.kind(), Kind::Aggregate(_)) || value.string_literal().is_some() {
        return Ok(value);
    }
    let cells = cells(&value)?.into_iter().map(initialiser).collect::<Result<_>>()?;
    Ok(Term::new(Kind::Aggregate(cells), value.ty().unqualified()))
}

/// Takes structures apart within one function.
pub struct Members<'a> {
    pub program: &'a Program,
    near: NodeId,
    /// The variables that a pointer may reach.
    exposed: BTreeSet<Var>,
}

impl<'a> Members<'a> {
    pub fn new(program: &'a Program, function: &Term) -> Self {
        let mut exposed = BTreeSet::new();
        for term in function.descendants() {
            match term.kind() {
                Kind::AddressOf(place) => exposed.extend(object(place).cloned()),
                Kind::Opaque(opaque) => exposed.extend(opaque.mentions.iter().cloned()),
                Kind::Index(..) => {}
                _ => exposed.extend(
                    term.children().into_iter().filter(|child| child.ty().is_array()).filter_map(object).cloned(),
                ),
            }
        }
        Self { program, near: function.id(), exposed }
    }

    /// Refuses a value that cannot be evaluated once for each member.
    pub fn require_divisible(&self, value: &Term) -> Result<()> {
        if matches!(value.kind(), Kind::Aggregate(_))
            || self.program.is_pure(value) && !matches!(value.kind(), Kind::Opaque(_))
        {
            return Ok(());
        }
        Err(Diagnostic::refused("a structure cannot be read field by field from an expression with a side effect")
            .at(value, "here")
            .help("bind the operand that has the effect to a variable first"))
    }

    /// `(T){s.x, s.y}` for `s`.
    pub fn spelled_out(&self, value: &Term) -> Result<Term> {
        self.require_divisible(value)?;
        let members =
            fields(value.ty(), value)?.iter().enumerate().map(|(at, field)| initialiser(member(value, at, field)));
        Ok(Term::new(Kind::Aggregate(members.collect::<Result<_>>()?), value.ty().unqualified()))
    }

    /// Binds `value` to a constant, whose declaration goes to `statements`.
    pub fn bind(&self, stem: &str, value: &Term, statements: &mut Vec<Term>) -> Term {
        let var = Var::local(&self.program.fresh_name(stem, self.near), value.ty().decayed().constant());
        statements.push(Term::declare(&var, Some(value.clone())));
        Term::read(&var)
    }

    /// `place = value` as one assignment for each field. What an earlier one could change is saved beforehand.
    pub fn assign(&self, place: &Term, value: &Term) -> Result<Vec<Term>> {
        let fields = fields(place.ty(), place)?;
        let mut statements = vec![];
        let place = self.pinned(place, place, &mut statements);
        let is_spoiled = |(at, field): (usize, &Field)| {
            fields[..at].iter().any(|earlier| self.may_read(&member(value, at, field), &field_of(&place, earlier)))
        };
        let is_direct = matches!(value.kind(), Kind::Aggregate(_) | Kind::Get(_) | Kind::Field(..))
            && self.program.is_pure(value)
            && !value.descendants().any(|part| part.ty().is_array() && part.string_literal().is_some())
            && !fields.iter().enumerate().any(is_spoiled)
            && !fields.iter().enumerate().any(|(at, field)| {
                field.ty.is_array()
                    && !matches!(value.kind(), Kind::Get(_))
                    && self.may_read(&member(value, at, field), &place)
                    || matches!(value.kind(), Kind::Get(source) if self.may_read(source, &place))
            });
        let value = if is_direct { value.clone() } else { self.bind("next", value, &mut statements) };
        for (at, field) in fields.iter().enumerate() {
            if field.ty.cell().qualifiers.constant {
                return Err(Diagnostic::refused(format!("the field `{}` is `const`", field.name)).at(&place, "here"));
            }
            self.assign_cells(field_of(&place, field), member(&value, at, field), &mut statements)?;
        }
        Ok(statements)
    }

    fn assign_cells(&self, place: Term, value: Term, statements: &mut Vec<Term>) -> Result<()> {
        match (place.ty().kind(), value.kind()) {
            (TypeKind::Array(..), Kind::Aggregate(given)) if !given.is_empty() => {
                for (at, cell) in cells(&value)?.into_iter().enumerate() {
                    self.assign_cells(place.clone().index(Term::int(at as i128)), cell, statements)?;
                }
            }
            (TypeKind::Array(cell, Some(length)), kind) => {
                let index = Var::local(&self.program.fresh_name("k", self.near), length.ty().promoted());
                let is_zero = matches!(kind, Kind::Aggregate(_));
                let value = if is_zero { zero(cell) } else { value.clone().index(Term::read(&index)).get() };
                let mut body = vec![];
                self.assign_cells(place.clone().index(Term::read(&index)), value, &mut body)?;
                statements.push(Loop::counting(&index, Term::int(0), length.clone(), body).into());
            }
            _ => statements.push(place.set(value)),
        }
        Ok(())
    }

    /// The same place, with the subscripts and pointers that have effects, or that `written` may change, bound first.
    pub fn pinned(&self, place: &Term, written: &Term, statements: &mut Vec<Term>) -> Term {
        place.map_children(|part| match part.is_place() {
            true => self.pinned(part, written, statements),
            false if self.program.is_pure(part) && !self.may_read(part, written) => part.clone(),
            false => self.bind("at", part, statements),
        })
    }

    fn may_read(&self, term: &Term, written: &Term) -> bool {
        term.descendants().any(|part| matches!(part.kind(), Kind::Get(read) if self.may_overlap(read, written)))
    }

    fn may_overlap(&self, a: &Term, b: &Term) -> bool {
        let is_hidden = |var: &Var| var.is_automatic() && !self.exposed.contains(var);
        let (ours, theirs) = (selections(a), selections(b));
        let is_in_union = ours.iter().chain(&theirs).any(|(record, _)| record.is_union);
        // Two structures of one type are the same object, or have no byte in common.
        let diverge = ours
            .iter()
            .any(|(record, field)| theirs.iter().any(|other| Arc::ptr_eq(record, other.0) && *field != other.1));
        match (object(a), object(b)) {
            (Some(a), Some(b)) if a != b => false,
            (Some(var), None) | (None, Some(var)) if is_hidden(var) => false,
            _ => is_in_union || !diverge,
        }
    }
}

/// The term of which a place is a field or an array cell.
pub fn container(place: &Term) -> Option<&Term> {
    match place.kind() {
        Kind::Field(whole, _) => Some(whole),
        Kind::Index(whole, _) if whole.ty().is_array() => Some(whole),
        _ => None,
    }
}

/// The variable in whose own storage a place lies.
fn object(place: &Term) -> Option<&Var> {
    place.as_var().or_else(|| object(container(place)?))
}

/// The fields that a place selects, since it last followed a pointer.
fn selections(place: &Term) -> Vec<(&Arc<Record>, &str)> {
    let steps = std::iter::successors(Some(place), |part| container(part));
    let selected = steps.filter_map(|part| match part.kind() {
        Kind::Field(whole, name) => Some((whole.ty().as_record()?, &**name)),
        _ => None,
    });
    selected.collect()
}
