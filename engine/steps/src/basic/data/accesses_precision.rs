use super::struct_reveal_field::definition;
use crate::{
    Call, Example, Param, ParamType, Session, Step,
    layout::{
        array_of,
        buffer::Buffer,
        escape,
        measured::{refuse_measured_field, refuse_measured_record},
        private::{require_in_sight, require_private},
        retype::Retype,
        subscripted, try_children,
    },
};
use optitrust_ast::{Diagnostic, FloatType, Kind, NodeId, Result, Term, Type};
use optitrust_kernel::Program;
use std::sync::Arc;

pub const STEP: Step = Step {
    name: "Accesses.precision",
    params: &[
        Param::required("type", ParamType::Text),
        Param::TARGET,
        Param::optional("field", ParamType::Text, "None"),
        Param::optional("fields", ParamType::List(&ParamType::Text), "[]"),
    ],
    summary: "Stores a variable, an array, or a `field` of a structure type, as `float`, `double` or `long double`. \
              Reads convert back, so the arithmetic keeps its type.",
    condition: "Every use is in sight, as for `Struct.reveal_field`, and no cell's address is taken. A wider type is \
                proved, since stores round as before. A narrower one needs `trust=`.",
    example: Example {
        c: "\
float kernel(int n, float x) {
  float powers[4] = {1};
  for (int i = 1; i < 4; i++) powers[i] = powers[i - 1] * x;
  powers[3] += n;
  return powers[3];
}
",
        script: r#"Accesses.precision("double", [cVarDef("powers")])"#,
    },
    run: |session, args| {
        let name: String = args.get("type")?;
        let mut fields: Vec<Option<String>> = args.get::<Vec<String>>("fields")?.into_iter().map(Some).collect();
        fields.extend(Some(args.get("field")?).filter(|field: &Option<String>| field.is_some() || fields.is_empty()));
        session.for_each(&args.target()?, |session, id| {
            fields.iter().try_for_each(|field| change(session, id, &name, field.as_deref()))
        })
    },
};

fn change(session: &mut Session, id: NodeId, name: &str, field: Option<&str>) -> Result<()> {
    session.basic(Call::new(STEP.name).arg(name).arg(id).named("field", field), |edit| {
        let new = edit.unit().parse_type(name, &[])?.unqualified();
        let Some(precision) = new.as_float() else {
            return Err(Diagnostic::unusable(format!("`{name}` is not `float`, `double` or `long double`")));
        };
        let target = edit.term(id)?;
        let (what, old, scope) = match field {
            Some(field) => of_field(edit, id, field, &new)?,
            None if matches!(target.kind(), Kind::TypeDef(_)) => {
                return Err(Diagnostic::unusable("a type needs `field`").at(&target, "the target"));
            }
            None => of_variable(edit, id, &new)?,
        };
        edit.prove(|edit| {
            if precision < old {
                return Err(Diagnostic::refused(format!("`{what}` would lose digits as a `{name}`"))
                    .at(&target, "declared here")
                    .help("give `trust=` with the reason why that is accurate enough"));
            }
            edit.because(format!("`{name}` holds each value of `{what}` exactly"));
            Ok(())
        })?;
        if precision == old { Ok(()) } else { edit.replace(scope.id(), scope) }
    })
}

/// The type with `cell` for its numbers, which keep their qualifiers, and the precision that they had.
fn with_cell(ty: &Type, cell: &Type, name: &str, declaration: &Term) -> Result<(Type, FloatType)> {
    let old = ty.cell().as_float().filter(|_| !ty.cell().qualifiers.atomic);
    let lengths: Option<Vec<Term>> = ty.dimensions().into_iter().map(|length| length.cloned()).collect();
    let (old, lengths) = old.zip(lengths).ok_or_else(|| {
        Diagnostic::refused(format!("`{name}` is no floating-point number, or array of them with a known length"))
            .at(declaration, "declared here")
    })?;
    let mut cell = cell.clone();
    cell.qualifiers = ty.cell().qualifiers;
    Ok((array_of(&cell, &lengths), old))
}

/// The name, the old precision and the rewritten scope.
fn of_variable(program: &Program, id: NodeId, new: &Type) -> Result<(String, FloatType, Term)> {
    let buffer = Buffer::declared_at(program, id)?;
    buffer.require_in_sight(program)?;
    let name = buffer.var.name();
    let (cell, old) = with_cell(&buffer.cell, new, name, &buffer.declaration)?;
    let (heir, _) = buffer.similar(name, &cell, &buffer.lengths, None);
    let conversion = Conversion {
        program,
        name,
        old: old.into(),
        new,
        rank: buffer.rank(),
        holder: &|term| (term.as_var() == Some(&buffer.var)).then(|| Term::var(&heir)),
        member: &|_| None,
    };
    let init = buffer.initial_value().map(|init| conversion.initial(init)).transpose()?;
    let (own, declaration) = buffer.similar(name, &cell, &buffer.lengths, init);
    let scope = buffer.succeeded(program, &[declaration.rename(&own, &heir)], std::slice::from_ref(&heir))?;
    Ok((name.into(), old, conversion.term(&scope, &scope)?))
}

fn of_field(program: &Program, id: NodeId, field: &str, new: &Type) -> Result<(String, FloatType, Term)> {
    let (name, record, definition) = definition(program, id)?;
    let position = record.fields().iter().position(|own| &*own.name == field).ok_or_else(|| {
        Diagnostic::unusable(format!("`{name}` has no field `{field}`")).at(&definition, "defined here")
    })?;
    let mut fields = record.fields().to_vec();
    let (ty, old) = with_cell(&fields[position].ty, new, field, &definition)?;
    // This is a check of the shape: `trust=` is about the digits.
    require_private(program, &record, &name)?;
    require_in_sight(program, field, &|term| {
        let is_own = |whole: &Term| whole.ty().as_record().is_some_and(|own| Arc::ptr_eq(own, &record));
        matches!(term.kind(), Kind::Field(whole, own) if **own == *field && is_own(whole))
    })?;
    refuse_measured_record(program, &name, &record)?;
    refuse_measured_field(program, &name, field)?;
    crate::layout::aligned::refuse_shifted_members(program.root(), &record)?;
    let rank = ty.dimensions().len();
    fields[position].ty = ty;
    let retype = Retype::new(&record, fields);
    let root = retype.file(program.root(), &definition, field);
    let record = retype.record(&record);
    let is_changed = |term: &Term| term.ty().as_record().is_some_and(|own| Arc::ptr_eq(own, &record));
    let conversion = Conversion {
        program,
        name: field,
        old: old.into(),
        new,
        rank,
        holder: &|term| match term.kind() {
            Kind::Field(whole, own) if **own == *field && is_changed(whole) => {
                Some(term.with_type(whole.clone().field(field)?.ty().clone()))
            }
            _ => None,
        },
        member: &|aggregate| is_changed(aggregate).then_some(position),
    };
    Ok((field.into(), old, conversion.term(&root, &root)?))
}

struct Conversion<'a> {
    program: &'a Program,
    name: &'a str,
    old: Type,
    new: &'a Type,
    rank: usize,
    /// The variable or field with its new type, if the term is that variable or field.
    holder: &'a dyn Fn(&Term) -> Option<Term>,
    /// Which member of an initialiser is the field's.
    member: &'a dyn Fn(&Term) -> Option<usize>,
}

impl Conversion<'_> {
    /// The cell with its new type, if `place` is one.
    fn cell(&self, place: &Term) -> Result<Option<Term>> {
        let found = subscripted(place, self.rank).and_then(|(holder, at)| Some(((self.holder)(holder)?, at)));
        let Some((holder, subscripts)) = found else { return Ok(None) };
        let holder = try_children(&holder, |whole| self.term(whole, whole))?;
        subscripts.iter().try_fold(holder, |array, at| Ok(array.index(self.term(at, at)?))).map(Some)
    }

    /// A value to store, rounded as the old cell would round it.
    fn stored(&self, value: Term) -> Term {
        if self.old.as_float() < self.new.as_float() { value.converted(&self.old) } else { value }
    }

    fn initial(&self, value: &Term) -> Result<Term> {
        match value.kind() {
            Kind::Aggregate(_) => {
                let lengths: Vec<Term> = value.ty().dimensions().into_iter().flatten().cloned().collect();
                Ok(try_children(value, |member| self.initial(member))?.with_type(array_of(self.new, &lengths)))
            }
            Kind::Opaque(_) if value.ty().is_array() => Err(escape(self.name, value)),
            _ if value.constant_value() == Some(0) => Ok(value.clone()),
            _ => Ok(self.stored(self.term(value, value)?)),
        }
    }

    fn term(&self, term: &Term, user: &Term) -> Result<Term> {
        let is_statement = matches!(user.kind(), Kind::Seq(_));
        let back = |value: Term| value.cast(&self.old);
        match term.kind() {
            Kind::Get(place) if let Some(cell) = self.cell(place)? => Ok(back(cell.get())),
            Kind::Set { place, .. } | Kind::Increment { place, .. } if let Some(cell) = self.cell(place)? => {
                let (op, value) = match term.kind() {
                    Kind::Set { op, value, .. } => (*op, self.term(value, term)?),
                    Kind::Increment { postfix: true, .. } if !is_statement => return Err(escape(self.name, term)),
                    Kind::Increment { down: true, .. } => (Some(optitrust_ast::BinOp::Sub), Term::int(1)),
                    _ => (Some(optitrust_ast::BinOp::Add), Term::int(1)),
                };
                let set = match op {
                    None => cell.set(self.stored(value)),
                    Some(_) if self.new.as_float() < self.old.as_float() => {
                        let ty = self.old.common(value.ty());
                        cell.update(op, value.converted(&ty))
                    }
                    Some(_) if !self.program.is_pure(&cell) => {
                        return Err(Diagnostic::refused(format!("a subscript of `{}` has a side effect", self.name))
                            .at(term, "it would be evaluated twice")
                            .help("bind it to a variable first"));
                    }
                    Some(op) => cell.duplicate().set(self.stored(Term::binary(op, back(cell.get()), value))),
                };
                let set = term.with_kind(set.kind().clone()).with_type(self.new.clone());

                Ok(if is_statement { set } else { back(set) })
            }
            // The field of a value is a value.
            _ if let Some(cell) = self.cell(term)? => match term.is_place() {
                true => Err(escape(self.name, user)),
                false => Ok(back(cell)),
            },
            _ if (self.holder)(term).is_some() => Err(escape(self.name, user)),
            Kind::Aggregate(_) if let Some(position) = (self.member)(term) => {
                let mut positions = 0..;
                try_children(term, |member| match positions.next() == Some(position) {
                    true => self.initial(member),
                    false => self.term(member, term),
                })
            }
            Kind::Get(_) | Kind::Index(..) => try_children(term, |child| self.term(child, user)),
            _ => try_children(term, |child| self.term(child, term)),
        }
    }
}
