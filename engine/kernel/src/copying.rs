//! What stops code from being copied, moved or respelled, whatever it computes.

use optitrust_ast::{Diagnostic, Form, Kind, Result, Term, Var};

/// A jump could arrive in the middle of this code, or leave it.
pub fn refuse_labels(term: &Term) -> Result<()> {
    match term.first_label() {
        None => Ok(()),
        Some(label) => Err(Diagnostic::refused("code with a `goto` or a label is beyond this step")
            .at(label, "control may enter or leave here")
            .help("write it with `if`, `break` or `continue`")),
    }
}

/// Refuses code of which two copies would not behave as one does.
pub fn check_copyable(term: &Term) -> Result<()> {
    refuse_labels(term)?;
    for part in term.descendants() {
        let is_static = match part.kind() {
            Kind::Opaque(opaque) => optitrust_ast::has_word(&opaque.text, "static") && opaque.string.is_none(),
            _ => part.declared().iter().any(|var| !var.is_automatic() && !is_table(term, var)),
        };
        if is_static {
            let name = part.declared().first().map_or("a variable".into(), |var| format!("`{var}`"));
            return Err(Diagnostic::refused(format!(
                "{name} is `static`, and each copy of the code would have its own"
            ))
            .at(part, "declared here")
            .help("declare it outside the function"));
        }
    }
    Ok(())
}

/// Whether the variable is constant and no pointer into it is kept, so that nobody can tell two copies apart.
fn is_table(scope: &Term, var: &Var) -> bool {
    let reads = |part: &&Term| matches!(part.kind(), Kind::Get(place) if optitrust_analysis::owner(place) == Some(var));
    var.ty().cell().qualifiers.constant && scope.descendants().filter(reads).count() == mentions(scope, var)
}

/// A copy of code that [`check_copyable`] accepts.
pub fn copy(term: &Term) -> Term {
    let tables = term.descendants().flat_map(Term::declared).filter(|var| !var.is_automatic());
    tables.fold(term.duplicate(), |copy, table| copy.rename(table, &table.renamed(table.name())))
}

pub fn mentions(term: &Term, var: &Var) -> usize {
    term.descendants().filter(|part| part.named().contains(var)).count()
}

/// Whether the statement declares something that must keep a block of its own: a local type, a `restrict` pointer,
/// whose promise lasts to the end of the block, or an array of variable length, whose memory does.
pub fn needs_its_block(statement: &Term) -> bool {
    match statement.kind() {
        Kind::Opaque(opaque) => opaque.form == Form::Declaration,
        Kind::Let(var, _) => {
            let varies = |length: Option<&Term>| length.is_some_and(|length| length.constant_value().is_none());
            let is_on_stack = var.storage() == optitrust_ast::Storage::Local;
            var.ty().qualifiers.restrict || is_on_stack && var.ty().dimensions().into_iter().any(varies)
        }
        _ => false,
    }
}

/// The statements of a block, to stand in the block around it, with the comments that end it.
/// It keeps its braces if they matter, or if one of its variables could not be renamed.
pub fn unbraced(block: &Term) -> Vec<Term> {
    let is_bound = |statement: &Term| {
        needs_its_block(statement) || matches!(statement.kind(), Kind::Let(var, _) if block.fixed_use_of(var).is_some())
    };
    let (mut statements, ending) = (block.statements().to_vec(), &block.notes().after);
    if statements.iter().any(is_bound) || !block.directives().is_empty() || statements.is_empty() && !ending.is_empty()
    {
        return vec![block.clone()];
    }
    if let Some(last) = statements.last_mut().filter(|_| !ending.is_empty()) {
        *last = last.with_notes(|notes| notes.after.extend(ending.iter().cloned()));
    }
    statements
}
