//! Whether every use of a variable is in sight, so that a step may change how it is stored.

use optitrust_ast::{Diagnostic, Kind, NodeId, Result, Term, Var, has_word};
use optitrust_kernel::Program;

/// A local or `static` variable that only plain code of this file names.
pub struct Declared {
    pub var: Var,
    pub declaration: Term,
    /// The function, or for a global the file.
    pub scope: Term,
}

impl Declared {
    /// The variable that the statement `id` declares.
    pub fn at(program: &Program, id: NodeId) -> Result<Self> {
        let declaration = program.term(id)?;
        let Kind::Let(var, _) = declaration.kind() else {
            return Err(Diagnostic::unusable("the target is not a declaration")
                .at(&declaration, "it matches this")
                .help("target it with `cVarDef`"));
        };
        let function = program.function_around(id).ok();
        let is_global = function.is_none();
        let scope = function.unwrap_or_else(|| program.root().clone());
        let declared = Self { var: var.clone(), scope, declaration: declaration.clone() };
        let is_declared_twice = || declared.scope.descendants().filter(|it| it.declared().contains(var)).count() > 1;
        if is_global && (!program.is_hidden(var) || is_declared_twice()) {
            return Err(declared
                .refusal("is visible to other files, or declared twice")
                .help("declare it once, as `static`"));
        }
        if var.ty().is_watched() || var.ty().element().is_some_and(|cell| cell.is_watched()) {
            return Err(declared.refusal("is `volatile` or atomic"));
        }
        if let Some(user) = declared.scope.descendants().find(|term| declared.is_lost_in(term)) {
            return Err(escape(var.name(), user));
        }
        match declared.scope.fixed_use_of(var) {
            None => Ok(declared),
            Some(user) if matches!(user.kind(), Kind::Opaque(_)) => Err(escape(var.name(), user)),
            Some(user) => Err(Diagnostic::refused(format!("a pragma names `{var}`, and cannot be rewritten"))
                .at(user, "the pragma governs this")),
        }
    }

    pub fn refusal(&self, predicate: &str) -> Diagnostic {
        Diagnostic::refused(format!("`{}` {predicate}", self.var)).at(&self.declaration, "declared here")
    }

    fn is_lost_in(&self, term: &Term) -> bool {
        let is_opaque_code = matches!(term.kind(), Kind::Opaque(opaque) if opaque.string.is_none());
        widens_a_field(term) && term.root_var() == Some(&self.var)
            || !self.var.is_automatic() && is_opaque_code && spells(term, self.var.name())
    }
}

/// Whether a cast makes a pointer to a structure from the address of a field, and so reaches the field's neighbours.
fn widens_a_field(term: &Term) -> bool {
    let (Kind::Cast(pointer), Some(whole)) = (term.kind(), term.ty().element()) else { return false };
    let is_field = |place: &Term| matches!(place.kind(), Kind::Field(..)) && !place.ty().cell().same_as(whole);
    let points_to_field = |part: &Term| match part.kind() {
        Kind::AddressOf(place) => is_field(place),
        _ => part.ty().is_array() && is_field(part),
    };
    whole.as_record().is_some() && pointer.descendants().any(points_to_field)
}

/// Whether the word is in the term's source or, for opaque code, in its expansion.
pub fn spells(term: &Term, word: &str) -> bool {
    term.span().is_some_and(|span| has_word(&span.text(), word))
        || matches!(term.kind(), Kind::Opaque(opaque) if has_word(&opaque.text, word))
}

/// The refusal of a use that the step cannot follow.
pub fn escape(name: &str, user: &Term) -> Diagnostic {
    let (how, advice) = match user.kind() {
        Kind::Call(callee, _) => {
            (format!("it is passed to `{}`", optitrust_c::show(callee)), "inline the call with `Function.inline` first")
        }
        Kind::Cast(_) => ("it goes through a cast".to_owned(), "use its cells without the cast"),
        Kind::AddressOf(_) => ("its address is taken".to_owned(), "inline the pointer with `Variable.inline` first"),
        Kind::Opaque(opaque) => (format!("{} uses it", opaque.what), "write that code with `if` and loops"),
        Kind::Set { .. } | Kind::Increment { .. } => {
            ("this assignment is not a plain statement on its cells".to_owned(), "assign to cells, one statement each")
        }
        _ => ("it is used as a pointer".to_owned(), "subscript it in each use"),
    };
    Diagnostic::refused(format!("`{name}` escapes: {how}")).at(user, "here").help(advice)
}
