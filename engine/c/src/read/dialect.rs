//! What a file itself says of its dialect.

use super::{
    lex::{self, Class},
    stream::Stream,
};

impl Stream {
    /// What an `optimize` pragma or attribute allows to one function is allowed for in all, which is on the safe side.
    pub(super) fn settle_dialect(&mut self) {
        let pragmas = self.pragmas.values().flatten().filter_map(|pragma| pragma.strip_prefix("GCC optimize"));
        let in_pragmas = pragmas.flat_map(|rest| lex::tokens(rest.as_bytes())).map(|word| (word.class, word.text));
        let is_attribute = |at: &usize| self.tokens[*at].text.trim_matches('_') == "optimize" && self.is(at + 1, "(");
        let attributes =
            (0..self.tokens.len()).filter(is_attribute).flat_map(|at| &self.tokens[at..self.closing(at + 1)]);
        let words = in_pragmas.chain(attributes.map(|token| (token.class, token.text.clone())));
        // Neighbouring strings are one.
        let text: String = words
            .map(|(class, text)| if class == Class::String { text.replace('"', "") } else { ",".into() })
            .collect();
        text.split([',', ' ']).for_each(|option| self.dialect.allow(option));
    }
}
