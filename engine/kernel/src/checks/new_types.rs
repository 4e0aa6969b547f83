//! New variables and casts must mean what the step took them to mean.

use optitrust_analysis::Variables;
use optitrust_ast::{Diagnostic, Kind, Result, Storage, Term, Type, Var};

/// The last pass aligns every buffer to this.
pub const BUFFER_ALIGNMENT: u32 = 64;

pub fn require_faithful(function: &Term) -> Result<()> {
    let variables = std::cell::LazyCell::new(|| Variables::of(function));
    for term in function.descendants() {
        let is_new = term.span().is_none();
        match term.kind() {
            Kind::Cast(_) if is_new && !term.ty().has_exact_cast() => {
                return Err(Diagnostic::refused(format!(
                    "a cast to {} may not convert the value as the store does",
                    described(term.ty())
                ))
                .at(term, "this is converted when it is stored")
                .help("keep the value in its variable or array"));
            }
            Kind::Let(var, _) if is_new && var.ty().cell().is_unknown() && var.ty().cell().spelling.is_none() => {
                return Err(Diagnostic::refused(format!("`{var}` would have {}", described(var.ty().cell())))
                    .at(term, "for this value")
                    .help("convert the value to a plain type"));
            }
            Kind::Let(var, _) if var.storage() == Storage::Scratch && !fits_buffer(var.ty().cell()) => {
                return Err(misaligned(var, term, "a buffer cannot give each cell the alignment of its type"));
            }
            Kind::Var(var) if loses_alignment(var) && variables.addressed().contains(var) => {
                return Err(misaligned(var, term, "its address is taken, and code may rely on the alignment"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn described(ty: &Type) -> String {
    match ty.is_unknown() {
        true => "a type that the tool cannot follow".into(),
        false => format!("`{}`", optitrust_c::show_type(ty)),
    }
}

fn misaligned(var: &Var, term: &Term, why: &str) -> Diagnostic {
    let refusal = Diagnostic::refused(format!("`{}` would lose its alignment: {why}", var.source_name()));
    match var.span() {
        Some(span) => refusal.label(span, "declared here"),
        None => refusal.at(term, "here"),
    }
}

/// A typedef may raise the alignment and leave the size, and then the type has no arrays.
fn fits_buffer(cell: &Type) -> bool {
    let is_padded = |bytes: u32| {
        let Some(record) = cell.as_record().filter(|record| !record.is_union) else { return false };
        let sizes = |part: fn(&Type) -> &Type| record.fields().iter().map(move |field| part(&field.ty).size());
        let has_no_gap = sizes(Type::cell).min() == sizes(Type::cell).max();
        has_no_gap && sizes(|ty| ty).sum::<Option<i128>>().is_some_and(|size| size % i128::from(bytes) == 0)
    };
    cell.most_alignment() <= BUFFER_ALIGNMENT
        && cell.as_record().is_none_or(|record| record.fields.get().is_some())
        && cell.qualifiers.alignment.raised_to.filter(|_| cell.is_nameless()).is_none_or(is_padded)
}

/// Whether the variable stands for one that is aligned by request, and may not be aligned as that one is.
fn loses_alignment(var: &Var) -> bool {
    let source = var.source().ty();
    if var == var.source() || !source.has_raised_alignment() {
        return false;
    }
    let Some(added) = var.added_lengths() else { return true };
    source.qualifiers.alignment.raised_to.is_some_and(|bytes| match var.storage() {
        Storage::Scratch if var.ty().is_array() => {
            bytes > BUFFER_ALIGNMENT
                || !added.is_empty() && source.size().is_none_or(|size| size % i128::from(bytes) != 0)
        }
        _ => !added.is_empty() || var.ty().qualifiers.alignment.raised_to < Some(bytes),
    })
}
