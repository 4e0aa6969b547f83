//! Replaces a structure, or an array of them, by one holder for each field: `a[i].x` becomes `aX[i]`.

use super::{
    array_of,
    buffer::Buffer,
    escape,
    members::{Members, fields, initialiser, member},
    part_name, subscripted, try_children, try_statements,
};
use optitrust_ast::{Diagnostic, Field, Kind, Result, Term, Type, TypeKind, Var};
use optitrust_kernel::{Program, effects::Effects};

pub struct Dissolve<'a> {
    pub name: &'a str,
    /// How many subscripts lead from the holder to a structure.
    pub rank: usize,
    pub is_holder: &'a dyn Fn(&Term) -> bool,
    /// The holder of one field, from the old holder.
    pub part: &'a dyn Fn(&Term, &str) -> Option<Term>,
    /// Rewrites the initialiser of what contains the holder, if the term is one.
    pub initialise: &'a dyn Fn(&Term, &Members) -> Result<Option<Term>>,
}

impl Dissolve<'_> {
    /// Rewrites a function, or each item of a file.
    pub fn apply(&self, program: &Program, scope: &Term) -> Result<Term> {
        super::aligned::refuse_pointer_to_member(scope, &|whole, _| self.cell(whole).is_some())?;
        let item = |item: &Term| self.term(item, item, &Members::new(program, item));
        if scope.as_function().is_some() { item(scope) } else { try_children(scope, item) }
    }

    fn cell<'t>(&self, place: &'t Term) -> Option<(&'t Term, Vec<Term>)> {
        match place.kind() {
            Kind::Get(place) if place.ty().as_record().is_some() => self.cell(place),
            Kind::Deref(pointer) if matches!(pointer.kind(), Kind::AddressOf(_)) => self.cell(pointer.child(0)),
            _ => subscripted(place, self.rank).filter(|(holder, _)| (self.is_holder)(holder)),
        }
    }

    /// `user` is the nearest term around this one that is more than a way to it.
    fn term(&self, term: &Term, user: &Term, members: &Members) -> Result<Term> {
        if let Kind::Field(record, field) = term.kind()
            && let Some((holder, subscripts)) = self.cell(record)
        {
            let holder = try_children(holder, |inner| self.term(inner, user, members))?;
            let part = (self.part)(&holder, field).ok_or_else(|| escape(self.name, user))?;
            let place = subscripts.iter().try_fold(part, |place, at| Ok(place.index(self.term(at, at, members)?)))?;
            return Ok(term.with_kind(place.kind().clone()));
        }
        match term.kind() {
            Kind::Seq(_) => try_statements(term, |statement| match statement.kind() {
                Kind::Set { place, op: None, value } if self.cell(place).is_some() => {
                    members.assign(place, value)?.iter().map(|new| self.term(new, statement, members)).collect()
                }
                _ => Ok(vec![self.term(statement, statement, members)?]),
            }),
            _ if !term.is_place() && self.cell(term).is_some() => self.term(&members.spelled_out(term)?, user, members),
            _ if (self.is_holder)(term) => Err(escape(self.name, user)),
            _ => {
                let user = if term.is_place() || matches!(term.kind(), Kind::Get(_)) { user } else { term };
                let initialised = (self.initialise)(term, members)?;
                try_children(initialised.as_ref().unwrap_or(term), |child| self.term(child, user, members))
            }
        }
    }
}

/// The initial value of one field's holder, from that of `rank` dimensions of structures.
pub fn projected(init: &Term, rank: usize, position: usize, field: &Field, members: &Members) -> Result<Term> {
    let init = initialiser(init.clone())?;
    match init.kind() {
        _ if rank == 0 => members.require_divisible(&init).and_then(|()| initialiser(member(&init, position, field))),
        Kind::Aggregate(cells)
            if cells.len() > 1 && !Effects::of(members.program, &Default::default(), &init).is_pure() =>
        {
            Err(Diagnostic::refused("the initialiser has a side effect, and its parts would run in another order")
                .at(&init, "here")
                .help("assign the cells in statements of their own"))
        }
        Kind::Aggregate(cells) => {
            let cells = cells.iter().map(|cell| projected(cell, rank - 1, position, field, members));
            let lengths: Vec<Term> = init.ty().dimensions().into_iter().flatten().cloned().collect();
            Ok(Term::new(Kind::Aggregate(cells.collect::<Result<_>>()?), array_of(&field.ty, &lengths)))
        }
        _ => {
            Err(Diagnostic::refused("the initialiser cannot be taken apart")
                .at(&init, "give each structure its braces"))
        }
    }
}

/// The field's type as the member of a structure of type `whole`.
pub fn member_type(field: &Field, whole: &Type, user: &Term) -> Result<Type> {
    fn constant(ty: &Type) -> Type {
        let TypeKind::Array(cell, length) = ty.kind() else { return ty.constant() };
        TypeKind::Array(constant(cell), length.clone()).into()
    }
    if field.is_bit_field {
        return Err(Diagnostic::refused(format!("`{}` is a bit-field", field.name)).at(user, "in this structure"));
    }
    Ok(if whole.qualifiers.constant { constant(&field.ty) } else { field.ty.clone() })
}

/// The buffer's scope with a variable for each field, and those variables.
pub fn variable(program: &Program, buffer: &Buffer) -> Result<(Term, Vec<Var>)> {
    let Buffer { var, declaration, cell, lengths, .. } = buffer;
    let (fields, members) = (fields(cell, declaration)?, Members::new(program, &buffer.scope));
    if lengths.iter().any(|length| !members.program.is_pure(length)) {
        return Err(Diagnostic::refused(format!("the length of `{var}` has a side effect")).at(declaration, "here"));
    }
    let (mut declarations, mut heirs) = (vec![], Vec::<Var>::new());
    let init = buffer.initial_value().map(|init| match init.kind() {
        Kind::Call(..) | Kind::Conditional(..) => members.bind(&part_name(var.name(), "all"), init, &mut declarations),
        _ => init.clone(),
    });
    // The parts of a step's copy of `a` are `aX` and `aY`.
    let stem = var.name().strip_suffix("_copy").filter(|stem| *stem == &**var.source_name()).unwrap_or(var.name());
    for (position, field) in fields.iter().enumerate() {
        let name = optitrust_ast::fresh_name(&part_name(stem, &field.name), |name| {
            program.choose_name(name, declaration.id()).is_err() && name.is_ascii() && !name.contains('$')
                || heirs.iter().any(|heir| heir.name() == name)
        });
        let init = init.as_ref().map(|init| projected(init, buffer.rank(), position, field, &members)).transpose()?;
        let (heir, declaration) = buffer.similar(&name, &member_type(field, cell, declaration)?, lengths, init);
        declarations.push(declaration);
        heirs.push(heir);
    }
    let dissolve = Dissolve {
        name: var.name(),
        rank: buffer.rank(),
        is_holder: &|term| term.as_var() == Some(var),
        part: &|_, name| Some(Term::var(&heirs[fields.iter().position(|field| &*field.name == name)?])),
        initialise: &|_, _| Ok(None),
    };
    Ok((dissolve.apply(program, &buffer.succeeded(program, &declarations, &heirs)?)?, heirs.clone()))
}
