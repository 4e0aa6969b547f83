//! Fits the lines that the tool writes into a file whose macros and pragmas would change them.

use crate::{
    Prelude, Unit,
    read::{
        lex::{self, Class},
        macros::Author,
    },
};
use optitrust_ast::Term;
use std::collections::BTreeSet;

impl Unit {
    /// The lines that must open the file, and what is left to stand before the first rewritten function.
    pub(crate) fn placed(&self, root: &Term, prelude: &Prelude) -> (Vec<String>, Prelude) {
        let (mut early, mut late) = (vec![], vec![]);
        // Helpers must not get the instructions that a pragma gives to some of their callers, nor be hidden.
        let has_settings = self.has_target_pragma() || self.has_pragma("GCC visibility");
        for (lines, is_early) in [(&prelude.pragmas, calls_ahead(root)), (&prelude.declarations, has_settings)] {
            if is_early { &mut early } else { &mut late }.extend(self.shielded(lines));
        }
        (early, Prelude { declarations: late, pragmas: vec![], ..prelude.clone() })
    }

    /// The lines, with the user's macros that they would expand, as after `#define parallel 1`, set aside.
    pub(crate) fn shielded(&self, lines: &[String]) -> Vec<String> {
        let inline = format!("{} ", self.helper_class());
        let lines = Vec::from_iter(self.in_language(lines).iter().map(|line| line.replace("static inline ", &inline)));
        let mut names = BTreeSet::new();
        for line in &lines {
            let tokens = lex::tokens(line.strip_prefix("#pragma").unwrap_or(line).as_bytes());
            for (at, token) in tokens.iter().enumerate() {
                let is_called = tokens.get(at + 1).is_some_and(|next| &*next.text == "(");
                let mut own = self.stream.macros.definitions_of(&token.text).filter(|it| it.author != Author::System);
                names.extend(own.any(|it| it.params.is_none() || is_called).then(|| token.text.clone()));
            }
        }
        let hidden =
            names.iter().flat_map(|name| [format!("#pragma push_macro(\"{name}\")"), format!("#undef {name}")]);
        hidden.chain(lines).chain(names.iter().map(|name| format!("#pragma pop_macro(\"{name}\")"))).collect()
    }

    /// What stands before a helper's type.
    pub(crate) fn helper_class(&self) -> &'static str {
        let functions = self.root.statements().iter().filter_map(Term::as_function);
        let mut external = functions.filter(|function| !function.is_static);
        match () {
            // Such a function may not call a `static` one.
            () if !self.is_cpp()
                && external.any(|function| self.attributes_of(function.var.name()).contains("inline")) =>
            {
                "extern __inline__ __attribute__((__gnu_inline__, __always_inline__))"
            }
            // C89 lacks the keyword, which is why files define it.
            () if self.standard() < 199901 || self.stream.macros.ever_defines("inline") => "static __inline__",
            () => "static inline",
        }
    }
}

/// Whether some function is used before its definition.
fn calls_ahead(root: &Term) -> bool {
    let mut used = BTreeSet::new();
    root.statements().iter().any(|item| {
        let was_used = item.as_function().is_some_and(|function| used.contains(&function.var));
        used.extend(item.free_vars());
        was_used
    })
}

/// The text with the lines before all its code and directives. A comment before the first directive stays on top.
pub fn opened_with(lines: &[String], mut text: Vec<u8>) -> Vec<u8> {
    if lines.is_empty() {
        return text;
    }
    let top = if text.starts_with(lex::BYTE_ORDER_MARK) { lex::BYTE_ORDER_MARK.len() } else { 0 };
    let first = lex::lex(&text).into_iter().find(|lexeme| lexeme.class != Class::Comment);
    let directive = first.filter(|first| first.class == Class::Directive).map(|first| first.bytes.start);
    let start = directive.filter(|start| text[..*start].ends_with(b"\n")).unwrap_or(top);
    let newline = if text.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    text.splice(start..start, (lines.join(newline) + &newline.repeat(2)).into_bytes());
    text
}
