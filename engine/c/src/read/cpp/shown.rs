//! Spells C++'s syntax as C for the parser. Lowering reads the real tokens, and gives each form its own meaning.
//!
//! | C++ | shown as |
//! | --- | --- |
//! | `T &x` | `T *x` |
//! | `static_cast<T>(x)`, `T(x)` | `((T)(x))` |
//! | `T{x}`; `T()`; `{x}` as a value | `((T){x})`; `((T){0})`; `((int){x})` |
//! | `T v{x}`, `T v(x)` | `T v = {x}`, `T v = (x)` |
//! | `using N = T;` | `typedef int N[sizeof(T)];` |
//! | any other `using` | an assertion that holds |
//! | `"C"`, `noexcept`, a default argument, the `<T>` of `min` | nothing |

use super::{is_type_word, outline::closing_angle};
use crate::read::{
    lex::Class,
    stream::{Stream, nesting},
};
use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

/// What the parser gets for one token.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    pub before: &'static str,
    /// In its place. An empty text hides the token.
    pub text: Option<&'static str>,
    pub after: &'static str,
}

/// The names that the tokens give to structures, unions and enumerations, which in C++ are type names.
pub fn tags(stream: &Stream, tokens: Range<usize>) -> impl Iterator<Item = &str> {
    let keywords = tokens.filter(|at| stream.is_any(*at, &["struct", "union", "enum"]));
    let names = keywords.filter_map(|at| stream.tokens.get(at + 1..)?.first_chunk::<2>());
    names.filter(|[name, next]| name.is_name() && (next.is("{") || next.is(":"))).map(|[name, _]| &*name.text)
}

pub fn changes(stream: &Stream, tokens: Range<usize>, typedefs: &BTreeSet<&str>) -> HashMap<usize, Shown> {
    let mut speller = Speller { stream, tokens: tokens.clone(), types: typedefs.clone(), shown: HashMap::new() };
    let mut at = tokens.start;
    while at < tokens.end {
        at = speller.spell(at);
    }
    speller.shown
}

struct Speller<'a> {
    stream: &'a Stream,
    tokens: Range<usize>,
    types: BTreeSet<&'a str>,
    shown: HashMap<usize, Shown>,
}

impl Speller<'_> {
    fn text(&self, at: usize) -> &str {
        if self.tokens.contains(&at) { &self.stream.tokens[at].text } else { "" }
    }

    fn before(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    fn is_name(&self, at: usize) -> bool {
        self.tokens.contains(&at) && self.stream.tokens[at].is_name()
    }

    fn is_type(&self, at: usize) -> bool {
        is_type_word(self.text(at)) || self.types.contains(self.text(at)) && ![".", "->"].contains(&self.before(at))
    }

    fn starts_type(&self, at: usize) -> bool {
        let words = "const constexpr volatile static extern register struct union enum decltype __typeof__ typedef \
            inline thread_local alignas __attribute__ __extension__";
        self.is_type(at) || words.split(' ').any(|word| word == self.text(at))
    }

    /// Whether a declarator may follow the token.
    fn ends_type(&self, at: usize) -> bool {
        match self.text(at) {
            "*" | "&" | "const" | "volatile" | "__restrict" | "__restrict__" => self.ends_type(at.wrapping_sub(1)),
            ")" => ["decltype", "__typeof__"].contains(&self.before(self.opening(at))),
            _ => self.is_type(at),
        }
    }

    /// The bracket that is open at the token, or that it closes.
    fn opening(&self, at: usize) -> usize {
        let mut depth = 0;
        let opens = |before: &usize| {
            depth += nesting(&self.stream.tokens[*before]);
            depth > 0
        };
        (self.tokens.start..at).rev().find(opens).unwrap_or(usize::MAX)
    }

    /// Whether the statement or parameter that holds the token, outside any brackets, starts with a type.
    fn is_in_declaration(&self, mut at: usize) -> bool {
        loop {
            let previous = at.wrapping_sub(1);
            at = match self.text(previous) {
                "" | ";" | "{" | "(" | "[" | "else" => {
                    return self.starts_type(at) && !["(", "{", ","].contains(&self.text(at + 1));
                }
                "}" if !["=", ","].contains(&self.before(self.opening(previous))) && self.text(at) != "," => {
                    return self.starts_type(at);
                }
                ")" | "]" | "}" => self.opening(previous),
                _ => previous,
            };
        }
    }

    /// Whether the token is the name that a declarator declares.
    fn is_declared(&self, at: usize) -> bool {
        let is_later = || {
            let start = (self.tokens.start..at).rfind(|at| !["*", "&"].contains(&self.text(*at)));
            start.is_some_and(|comma| self.text(comma) == "," && self.is_in_declaration(comma))
        };
        self.is_name(at) && (self.ends_type(at.wrapping_sub(1)) || !self.is_type(at) && is_later())
    }

    /// Whether the brace opens a list of values, and not a block or the members of a type.
    fn is_list(&self, open: usize) -> bool {
        self.text(open) == "{" && (open..self.stream.closing(open)).all(|at| self.text(at) != ";")
    }

    fn set(&mut self, at: usize, text: &'static str) {
        self.shown.entry(at).or_default().text = Some(text);
    }

    fn hide(&mut self, tokens: Range<usize>) -> usize {
        tokens.clone().for_each(|at| self.set(at, ""));
        tokens.end
    }

    fn surround(&mut self, first: usize, before: &'static str, last: usize, after: &'static str) {
        self.shown.entry(first).or_default().before = before;
        self.shown.entry(last).or_default().after = after;
    }

    /// Returns the next token to look at.
    fn spell(&mut self, at: usize) -> usize {
        let (stream, token) = (self.stream, &self.stream.tokens[at]);
        let after_brackets = |open: usize| if stream.is(open, "(") { stream.closing(open) + 1 } else { open };
        match &*token.text {
            "bool" => self.set(at, "_Bool"),
            "auto" => self.set(at, "__auto_type"),
            "__null" => self.set(at, "nullptr"),
            "decltype" => self.set(at, "__typeof__"),
            "alignof" => self.set(at, "_Alignof"),
            "static_assert" => self.set(at, "_Static_assert"),
            "thread_local" => self.set(at, "_Thread_local"),
            "noexcept" | "throw" if self.before(at) == ")" => return self.hide(at..after_brackets(at + 1)),
            _ if token.class == Class::String && self.before(at) == "extern" => self.set(at, ""),
            "using" => return self.using(at),
            "typedef" => {
                let end_of_name =
                    |from: usize| (from..self.tokens.end).find(|end| stream.is_any(*end, &[";", "[", "{"]));
                let end = end_of_name(at)
                    .and_then(|end| if stream.is(end, "{") { end_of_name(stream.closing(end)) } else { Some(end) });
                self.types.extend(end.map(|end| &stream.tokens[end - 1]).filter(|it| it.is_name()).map(|it| &*it.text));
            }
            "static_cast" | "reinterpret_cast" | "const_cast" => {
                if let Some(close) = closing_angle(stream, at + 1).filter(|close| stream.is(close + 1, "(")) {
                    self.surround(at, "(", stream.closing(close + 1), ")");
                    [(at, "("), (at + 1, ""), (close, ")")].into_iter().for_each(|(at, text)| self.set(at, text));
                }
            }
            "min" | "max" if self.text(at + 1) == "<" && self.starts_type(at + 2) => {
                let close = closing_angle(stream, at + 1).filter(|close| stream.is(close + 1, "("));
                return close.map_or(at + 1, |close| self.hide(at + 1..close + 1));
            }
            "&" if self.is_reference(at) => self.set(at, "*"),
            "=" if self.is_default_argument(at) => {
                let (mut end, close) = (at, stream.closing(self.opening(at)));
                while end < close && !stream.is(end, ",") {
                    end = if nesting(&stream.tokens[end]) > 0 { stream.closing(end) + 1 } else { end + 1 };
                }
                return self.hide(at..end);
            }
            "(" | "{" if self.is_initialiser(at) => self.shown.entry(at).or_default().before = "= ",
            "(" | "{" if self.is_conversion(at) => {
                self.surround(at - 1, "((", at - 1, ")");
                self.close_literal(at, "");
                if self.text(at + 1) == ")" {
                    self.set(at, "{0");
                    self.set(at + 1, "}");
                }
            }
            "{" if self.is_bare_value(at) => self.close_literal(at, "((int)"),
            _ => {}
        }
        at + 1
    }

    /// The parser takes no empty list there.
    fn close_literal(&mut self, open: usize, before: &'static str) {
        self.surround(open, before, self.stream.closing(open), ")");
        if self.text(open + 1) == "}" {
            self.shown.entry(open).or_default().after = "0";
        }
    }

    fn using(&mut self, at: usize) -> usize {
        let end = (at..self.tokens.end).find(|end| self.text(*end) == ";").unwrap_or(self.tokens.end);
        if self.text(at + 2) != "=" {
            self.set(at, "_Static_assert(0, \"\")");
            return self.hide(at + 1..end);
        }
        self.types.insert(&self.stream.tokens[at + 1].text);
        [(at, "typedef int"), (at + 2, "[sizeof("), (end, ")];")].into_iter().for_each(|(at, text)| self.set(at, text));
        at + 3
    }

    fn is_reference(&self, at: usize) -> bool {
        let previous = at.wrapping_sub(1);
        match self.text(previous) {
            "," => self.is_name(at + 1) && ["=", "{"].contains(&self.text(at + 2)),
            "(" => self.ends_type(at.wrapping_sub(2)) && self.text(self.stream.closing(previous) + 1) == "[",
            _ => self.ends_type(previous),
        }
    }

    /// Whether the `=` stands in the parameters of a function that the item declares.
    fn is_default_argument(&self, at: usize) -> bool {
        let is_in_heading = (self.tokens.start..at).all(|at| self.text(at) != "{");
        let open = if is_in_heading { self.opening(at) } else { return false };
        self.text(open) == "(" && self.is_name(open.wrapping_sub(1)) && self.starts_type(open + 1)
    }

    /// Whether the bracket follows a declarator with no `=`.
    fn is_initialiser(&self, open: usize) -> bool {
        let previous = open.wrapping_sub(1);
        if self.text(open) == "{" {
            let is_underlying_type = self.before(previous) == ":";
            return (self.text(previous) == "]" && self.before(previous) != "]" || self.is_declared(previous))
                && !is_underlying_type
                && self.is_list(open);
        }
        let has_parameters = self.starts_type(open + 1) || [")", "...", "["].contains(&self.text(open + 1));
        !has_parameters && self.text(self.stream.closing(open) + 1) != "{" && self.is_declared(previous)
    }

    /// Whether the bracket follows a type that stands in an expression.
    fn is_conversion(&self, open: usize) -> bool {
        let ty = open.wrapping_sub(1);
        if !self.is_type(ty) || self.text(open) == "{" && !self.is_list(open) {
            return false;
        }
        let is_declarator = ["[", "("].contains(&self.text(self.stream.closing(open) + 1));
        !is_declarator
            && match self.before(ty) {
                "" | ";" | "}" => false,
                "{" => self.is_list(ty - 1),
                ":" => {
                    !["enum"].iter().any(|word| [self.before(ty - 1), self.before(ty.wrapping_sub(2))].contains(word))
                }
                "return" => true,
                _ => self.stream.tokens[ty - 1].class != Class::Word && !self.ends_type(ty - 1),
            }
    }

    /// Whether the brace opens a value that is returned, assigned or passed.
    fn is_bare_value(&self, open: usize) -> bool {
        let is_argument = || {
            let bracket = self.opening(open);
            self.text(bracket) == "(" && self.is_name(bracket.wrapping_sub(1))
        };
        self.is_list(open)
            && match self.before(open) {
                "return" => true,
                "=" => !self.is_list(self.opening(open)) && !self.is_in_declaration(open),
                "(" | "," => is_argument(),
                _ => false,
            }
    }
}
