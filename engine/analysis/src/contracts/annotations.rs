//! Clauses and ghosts as statements. `optitrust.h` shows them to the tool as calls.

use optitrust_ast::{Form, Kind, Opaque, Storage, Term, TypeKind, Var, fresh_name, has_word};

pub(super) const GHOST: &str = "__optitrust_ghost";
/// What `optitrust.h` lets a ghost function return.
const GHOST_RESULTS: [&str; 2] = ["__ghost_ret", "__ghost_fn"];
const CLAUSES: &str = "reads modifies preserves writes consumes produces requires ensures pure admitted strict \
    xreads xwrites xmodifies xpreserves only_this_iteration_modifies xconsumes xproduces sreads seq_reads smodifies \
    spreserves";

/// Whether this is the name of the function that a clause or a ghost calls.
pub fn is_annotation_name(name: &str) -> bool {
    name == GHOST || name.strip_prefix("__").is_some_and(|word| CLAUSES.split_whitespace().any(|known| known == word))
}

/// The name and arguments of a clause or ghost.
pub(super) fn as_annotation(term: &Term) -> Option<(&str, &[Term])> {
    match term.kind() {
        Kind::Call(callee, arguments) => {
            let function = callee.as_var().filter(|var| var.storage() == Storage::Function)?;
            is_annotation_name(function.name()).then(|| (function.name(), &arguments[..]))
        }
        Kind::Let(var, Some(value)) if var.ty().spelling.as_deref() == Some("__ghost_fn") => as_annotation(value),
        Kind::Opaque(Opaque { form: Form::Declaration, text, .. }) if text.starts_with("__ghost_ret") => {
            Some((GHOST, &[]))
        }
        _ => None,
    }
}

/// Whether the function is only there for ghosts to name. Its clauses are not read, since no ghost is run.
pub fn is_ghost_function(function: &Var) -> bool {
    matches!(function.ty().kind(), TypeKind::Function(signature)
        if signature.result.spelling.as_deref().is_some_and(|name| GHOST_RESULTS.contains(&name)))
}

/// The string of `__ghost(assume, "...")`. The header hands over a ghost's arguments as they are spelled.
pub fn assumed_text(term: &Term) -> Option<String> {
    let (GHOST, [arguments]) = as_annotation(term)? else { return None };
    let strings = arguments.string_literal()?.strip_prefix("assume")?.trim_start().strip_prefix(',')?;
    let parts = Vec::from_iter(strings.split('"'));
    Some(parts.chunks_exact(2).take_while(|pair| pair[0].trim().is_empty()).map(|pair| pair[1]).collect())
}

pub fn is_annotation(term: &Term) -> bool {
    as_annotation(term).is_some()
}

pub fn is_ghost(term: &Term) -> bool {
    as_annotation(term).is_some_and(|(name, _)| name == GHOST)
}

/// The term with no clause and no ghost in its blocks. Parts that have none stay shared.
pub fn without_annotations(term: &Term) -> Term {
    match term.kind() {
        Kind::Seq(items) if items.iter().any(is_annotation) => {
            term.with_statements(items.iter().filter(|item| !is_annotation(item)).map(without_annotations).collect())
        }
        Kind::Seq(_) | Kind::Function(_) | Kind::For(_) | Kind::Repeat(_) | Kind::If(..) => {
            term.map_children(without_annotations)
        }
        _ => term.clone(),
    }
}

/// The term with the names of `new` for those of the parameters `old`, in the strings of its clauses.
pub fn with_renamed_clauses(term: &Term, old: &[Var], new: &[Var]) -> Term {
    let pairs = old.iter().zip(new).filter(|(from, to)| old.len() == new.len() && from.name() != to.name());
    let names = Vec::from_iter(pairs.map(|(from, to)| (from.name(), to.name())));
    term.rewrite(&mut |part| {
        let (_, [argument]) = as_annotation(part).filter(|_| !is_ghost(part))? else { return None };
        let (Kind::Opaque(literal), Some(text)) = (argument.kind(), argument.string_literal()) else { return None };
        let renamed = Some(renamed(text, &names)).filter(|renamed| renamed != text)?;
        let literal = Opaque { text: format!("{renamed:?}").into(), string: Some(renamed.into()), ..literal.clone() };
        let argument = Term::new(Kind::Opaque(literal), argument.ty().clone());
        Some(part.with_kind(Kind::Call(part.child(0).clone(), vec![argument])))
    })
}

/// Fields and shapes keep their names. An index of the formula that has one of the new names gets another.
fn renamed(text: &str, names: &[(&str, &str)]) -> String {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let words = Vec::from_iter(optitrust_ast::words(text));
    let is_index = |name: &str| words.windows(2).any(|pair| ["for", "fun"].contains(&pair[0]) && pair[1] == name);
    let mut result = String::new();
    for part in text.split_inclusive(is_sign) {
        let word = part.trim_end_matches(is_sign);
        let is_field = result.ends_with('.') && !result.ends_with("..")
            || result.strip_suffix("->").is_some_and(|before| !before.ends_with(char::is_whitespace));
        result += &match names.iter().find(|(from, _)| *from == word) {
            _ if is_field || ["~>", "=>"].iter().any(|arrow| result.trim_end().ends_with(arrow)) => word.into(),
            Some((_, to)) => (*to).into(),
            None if is_index(word) && names.iter().any(|(_, to)| *to == word) => {
                fresh_name(word, |name| has_word(text, name) || names.iter().any(|(_, to)| *to == name))
            }
            None => word.into(),
        };
        result += &part[word.len()..];
    }
    result
}
