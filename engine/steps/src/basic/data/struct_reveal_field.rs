use crate::{
    Call, Example, Param, ParamType, Session, Step,
    layout::{
        array_of,
        dissolve::{Dissolve, member_type, projected},
        measured::refuse_measured_record,
        members::{self, Members},
        part_name,
        private::require_private,
        retype::Retype,
    },
};
use optitrust_ast::{Diagnostic, Field, Kind, NodeId, Record, Result, Term};
use optitrust_kernel::Program;
use std::sync::Arc;

pub const ONE: Step = Step {
    name: "Struct.reveal_field",
    params: &[Param::required("field", ParamType::Text), Param::TARGET],
    summary: "In a structure type, replaces a field that is a structure, or an array of them, by that structure's own \
              fields. Throughout the file, `c->items[i].x` becomes `c->itemsX[i]`.",
    condition: "The type is private: only `static` functions and globals have it, or the file is a whole program. It \
                does not escape through a cast, a union or an unknown call, and the field's address is not taken.",
    example: Example {
        c: "\
typedef struct { double x, y; } vect;
typedef struct { int size; vect items[16]; } chunk;
static void push(chunk *c, vect v) { c->items[c->size++] = v; }
double kernel(double x) {
  chunk c = {0};
  for (int i = 0; i < 16; i++) push(&c, (vect){x, i});
  return c.items[3].x + c.items[5].y;
}
",
        script: r#"Struct.reveal_field("items", [cTypDef("chunk")])"#,
    },
    run: |session, args| {
        let field: String = args.get("field")?;
        session.for_each(&args.target()?, |session, id| reveal(session, id, &field))
    },
};

pub const MANY: Step = Step {
    name: "Struct.reveal_fields",
    params: &[Param::required("fields", ParamType::List(&ParamType::Text)), Param::TARGET],
    summary: "`Struct.reveal_field` for each of the fields in turn.",
    example: Example { script: r#"Struct.reveal_fields(["items"], [cTypDef("chunk")])"#, ..ONE.example },
    run: |session, args| {
        let fields: Vec<String> = args.get("fields")?;
        session.for_each(&args.target()?, |session, id| fields.iter().try_for_each(|field| reveal(session, id, field)))
    },
    ..ONE
};

pub fn reveal(session: &mut Session, id: NodeId, field: &str) -> Result<()> {
    session.basic(Call::new(ONE.name).arg(field).arg(id), |edit| {
        let (name, record, definition) = definition(edit, id)?;
        let position = record.fields().iter().position(|own| &*own.name == field).ok_or_else(|| {
            Diagnostic::unusable(format!("`{name}` has no field `{field}`")).at(&definition, "defined here")
        })?;
        let parts = parts(edit, &record, &record.fields()[position], &definition)?;
        edit.prove(|edit| require_private(edit, &record, &name).and_then(|()| refuse_measured_record(edit, &name, &record)))?;
        crate::layout::aligned::refuse_shifted_members(edit.root(), &record)?;
        edit.because(format!("`{name}` is private to the file, and each use of `{field}` is rewritten"));

        let mut fields = record.fields().to_vec();
        fields.splice(position..=position, parts.clone());
        let retype = Retype::new(&record, fields);
        let root = retype.file(edit.root(), &definition, field);
        let new = retype.record(&record);
        let has_new_type = |term: &Term| term.ty().as_record().is_some_and(|own| Arc::ptr_eq(own, &new));
        let old = &record.fields()[position];
        let (inner, rank) = (members::fields(old.ty.cell(), &definition)?, old.ty.dimensions().len());
        let initialise = |term: &Term, members: &Members| match term.kind() {
            Kind::Aggregate(given) if has_new_type(term) && given.len() > position => {
                let projections = inner.iter().enumerate().map(|(at, field)| projected(&given[position], rank, at, field, members));
                let mut given = given.clone();
                given.splice(position..=position, projections.collect::<Result<Vec<_>>>()?);
                Ok(Some(term.with_kind(Kind::Aggregate(given))))
            }
            _ => Ok(None),
        };
        let dissolve = Dissolve {
            name: field,
            rank,
            is_holder: &|term| matches!(term.kind(), Kind::Field(whole, name) if **name == *field && has_new_type(whole)),
            part: &|holder, name| holder.child(0).clone().field(&parts[inner.iter().position(|field| &*field.name == name)?].name),
            initialise: &initialise,
        };
        let root = dissolve.apply(edit, &root)?;
edit.replace_root(root);
        Ok(())
    })
}

/// The name and the record of the targeted type, and the item that spells its fields.
pub(crate) fn definition(program: &Program, id: NodeId) -> Result<(String, Arc<Record>, Term)> {
    let target = program.term(id)?;
    let Kind::TypeDef(named) = target.kind() else {
        return Err(Diagnostic::unusable("the target is not a type")
            .at(&target, "it matches this")
            .help("use `cTypDef`"));
    };
    members::fields(&named.ty, &target)?;
    let defines = |item: &&Term| {
        matches!(item.kind(), Kind::TypeDef(other) if other.ty.same_as(&named.ty))
            && item.span().is_some_and(|span| span.bytes().contains(&b'{'))
    };
    match named.ty.as_record().zip(program.root().statements().iter().find(defines)) {
        Some((record, item)) => Ok((named.name.to_string(), record.clone(), item.clone())),
        None => Err(Diagnostic::refused(format!("`{}` is not defined at the top level of this file", named.name))
            .at(&target, "only named here")),
    }
}

/// The fields that take the place of `field`.
fn parts(program: &Program, record: &Record, field: &Field, definition: &Term) -> Result<Vec<Field>> {
    if let Some(bits) = record.fields().iter().find(|field| field.is_bit_field) {
        return Err(Diagnostic::refused(format!("`{}` is a bit-field", bits.name)).at(definition, "in this structure"));
    }
    let lengths: Vec<Term> = field.ty.dimensions().into_iter().flatten().cloned().collect();
    let mut parts = Vec::<Field>::new();
    for inner in
        members::fields(field.ty.cell(), definition).map_err(|error| error.context(format!("in `{}`", field.name)))?
    {
        let name = optitrust_ast::fresh_name(&part_name(&field.name, &inner.name), |name| {
            record.fields().iter().chain(&parts).any(|other| &*other.name == name) || program.unit().is_name_taken(name)
        });
        let ty = array_of(&member_type(inner, field.ty.cell(), definition)?, &lengths);
        parts.push(Field { name: name.into(), ty, is_bit_field: false });
    }
    Ok(parts)
}
