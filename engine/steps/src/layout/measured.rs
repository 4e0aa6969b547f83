//! Refuses to change a type under a `sizeof` or `typeof` whose text stays, and would then mean something else.

use super::retype::holds;
use optitrust_ast::{Diagnostic, Kind, Record, Result, Type, Var};
use optitrust_c::Measurement;
use optitrust_kernel::Program;
use std::{collections::BTreeSet, sync::Arc};

fn refuse_any(program: &Program, name: &str, changes: impl Fn(&Measurement) -> bool) -> Result<()> {
    program.unit().measurements_after(name).into_iter().find(changes).map_or(Ok(()), |found| {
        Err(Diagnostic::refused(format!("the step would change a size or a type that is taken from `{name}`"))
            .label(&found.span, "this cannot be rewritten")
            .help("write the number or the type itself"))
    })
}

/// The printer spells anew those in the input's function bodies and initialisers.
pub fn refuse_measured_global(program: &Program, global: &Var) -> Result<()> {
    refuse_any(program, global.name(), |it| {
        it.has_name(global.name()) && (it.is_in_header || !it.is_in_body && (it.is_in_declarator || it.is_type))
    })
}

/// For a field that keeps its name.
pub fn refuse_measured_field(program: &Program, type_name: &str, field: &str) -> Result<()> {
    refuse_any(program, type_name, |it| it.has_name(field))
}

/// The sizes that are terms are left to [`super::private::require_private`].
pub fn refuse_measured_record(program: &Program, type_name: &str, record: &Arc<Record>) -> Result<()> {
    fn reaches(ty: &Type, record: &Arc<Record>) -> bool {
        match ty.kind() {
            optitrust_ast::TypeKind::Function(signature) => reaches(&signature.result, record),
            _ => holds(ty, record) || ty.element().is_some_and(|element| reaches(element, record)),
        }
    }
    // The variables, functions, types and fields that hold the record, or point to something that does.
    let mut holders = BTreeSet::new();
    for term in program.root().descendants() {
        let vars = term.declared().iter().chain(term.as_function().map(|function| &function.var));
        let mut named = Vec::from_iter(vars.map(|var| (var.name(), var.ty())));
        named.extend(if let Kind::TypeDef(it) = term.kind() { Some((&*it.name, &it.ty)) } else { None });
        while let Some((name, ty)) = named.pop() {
            if reaches(ty, record) {
                holders.insert(name);
                holders.extend(ty.cell().as_record().and_then(|own| own.tag.as_deref()));
            }
            let fields = ty.cell().as_record().map_or(&[][..], |own| own.fields());
            named.extend(fields.iter().map(|field| (&*field.name, &field.ty)));
        }
    }
    refuse_any(program, type_name, |it| {
        let names = it.last_field.as_ref().map_or(&it.names[..], std::slice::from_ref);
        !it.is_type && (it.is_in_declarator || it.is_in_header) && names.iter().any(|name| holders.contains(&**name))
    })
}
