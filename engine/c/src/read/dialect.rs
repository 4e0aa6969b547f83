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

    /// Gives the keywords of C23 the older names that the parser knows.
    pub fn respell_keywords(&mut self) {
        for at in (0..self.tokens.len()).filter(|_| self.dialect.has_c23_keywords && !self.dialect.is_cpp) {
            let older = match &*self.tokens[at].text {
                "bool" => "_Bool",
                "alignas" => "_Alignas",
                "alignof" => "_Alignof",
                "static_assert" => "_Static_assert",
                "thread_local" => "_Thread_local",
                "auto" if self.infers_type(at) => "__auto_type",
                _ => continue,
            };
            self.tokens[at].text = older.into();
        }
    }

    /// Whether the `auto` at this position has no type beside it, as in `const auto x = 1`.
    fn infers_type(&self, auto: usize) -> bool {
        let is_word = |at: &usize| self.tokens[*at].class == Class::Word;
        let before = (0..auto).rev().take_while(is_word);
        let words = before.chain((auto + 1..self.tokens.len()).take_while(is_word));
        let no_types = ["const", "constexpr", "volatile", "static", "register"];
        words.filter(|at| !no_types.contains(&&*self.tokens[*at].text)).count() <= 1
    }
}
