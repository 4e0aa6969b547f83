//! What C++ adds to reading: qualified names, namespaces, and a C spelling of its syntax for the parser.

pub mod ask;
pub mod outline;
pub mod shown;

use super::{lex::Class, macros::Token, stream::Stream};
use optitrust_ast::{Name, Type};
use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

const TYPE_WORDS: &str = "auto bool char char8_t char16_t char32_t double float int long short signed unsigned void \
    wchar_t __int128";
const OTHER_KEYWORDS: &str = "alignas alignof and and_eq asm bitand bitor break case catch class co_await co_return \
    co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do \
    dynamic_cast else enum explicit export extern false for friend goto if inline mutable namespace new noexcept not \
    not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return sizeof static \
    static_assert static_cast struct switch template this thread_local throw true try typedef typeid typename union \
    using virtual volatile while xor xor_eq __asm __asm__ __attribute__ __extension__ __restrict __restrict__ __typeof__";

pub fn is_type_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| TYPE_WORDS.split(' ').collect());
    WORDS.contains(word)
}

pub fn is_keyword(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| TYPE_WORDS.split(' ').chain(OTHER_KEYWORDS.split(' ')).collect());
    WORDS.contains(word)
}

/// The operator that a word such as `and` stands for.
fn operator_named(word: &str) -> Option<&'static str> {
    Some(match word {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "bitand" => "&",
        "bitor" => "|",
        "xor" => "^",
        "compl" => "~",
        "not_eq" => "!=",
        "and_eq" => "&=",
        "or_eq" => "|=",
        "xor_eq" => "^=",
        _ => return None,
    })
}

/// What is known of a whole C++ file before its terms are made.
#[derive(Clone, Default)]
pub struct Facts {
    /// The names of the user's namespaces.
    pub namespaces: HashSet<Name>,
    /// What the library's namespaces declare, if a `using` may bring that into view.
    pub library_names: HashSet<Name>,
    /// The names that stand for more than one thing, each with a clause that says so.
    pub clashes: HashMap<Name, Name>,
    /// The functions that cannot tell their `const` references from copies.
    pub take_copies: HashSet<Name>,
    /// The compiler's type for some runs of tokens, or `None` if it is no plain number. Unset until it has been asked.
    pub types: Option<HashMap<Range<usize>, Option<Type>>>,
}

/// Adds a token, which takes in a `std::` before it. Tells whether all that it takes in has come the same way.
pub fn push_joined(tokens: &mut Vec<Token>, mut token: Token) -> bool {
    if let Some(operator) = operator_named(&token.text) {
        (token.class, token.text) = (Class::Punctuator, operator.into());
    }
    let mut is_together = true;
    if matches!(&tokens[..], [.., first, second] if first.is(":") && second.is(":")) && token.is_name() {
        let mut taken = tokens.split_off(tokens.len() - 2);
        let scope = tokens.pop_if(|scope| scope.is_name());
        token.qualifier = Some(format!("{}::", scope.as_ref().map(Token::in_full).unwrap_or_default()).into());
        let first = scope.unwrap_or_else(|| taken.swap_remove(0));
        is_together = first.shared_frames(&token) == first.frames.len().max(token.frames.len());
        token.bytes = first.bytes.zip(token.bytes).map(|(first, last)| first.start..last.end.max(first.start));
    }
    tokens.push(token);
    is_together
}

impl Token {
    /// Whether it is a word, and no keyword of C++.
    pub fn is_name(&self) -> bool {
        self.class == Class::Word && !is_keyword(&self.text)
    }

    pub fn in_full(&self) -> String {
        format!("{}{}", self.qualifier.as_deref().unwrap_or_default(), self.text)
    }

    /// The names before its `::`s, outermost first.
    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        self.qualifier.as_deref().unwrap_or_default().split("::").filter(|scope| !scope.is_empty())
    }

    pub fn is_in_std(&self) -> bool {
        self.scopes().eq(["std"])
    }
}

impl Stream {
    /// Finds the user's namespaces, and what their `using`s bring in from the library.
    pub(super) fn settle_namespaces(&mut self) {
        let (mut namespaces, mut opens_library) = (HashSet::<Name>::new(), false);
        for at in self.own_tokens().filter(|at| self.is(*at, "namespace") || self.is(*at, "using")) {
            let Some(named) = self.tokens.get(at + 1).filter(|next| next.is_name()) else { continue };
            let is_own = |token: &Token| namespaces.contains(token.scopes().next().unwrap_or(&token.text));
            if self.is(at, "using") {
                opens_library |= named.qualifier.is_some() && !is_own(named);
            } else if self.is(at.wrapping_sub(1), "using") {
                opens_library |= !is_own(named);
            } else if !self.is(at + 2, "=") || self.tokens.get(at + 3).is_some_and(is_own) {
                namespaces.extend(named.scopes().chain([&*named.text]).filter(|name| *name != "std").map(Name::from));
            }
        }
        let items = if opens_library { outline::items(self) } else { vec![] };
        let in_library =
            items.iter().filter(|item| self.file_of(item.tokens.start).is_none() && !item.home.namespace.is_empty());
        let names = in_library.flat_map(|item| outline::declared_names(self, &item.tokens));
        self.cpp.library_names = names.map(|at| self.tokens[at].text.clone()).collect();
        self.cpp.namespaces = namespaces;
    }

    pub fn is_any(&self, at: usize, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(at, text))
    }
}
