//! Names the features of C++ that terms lack.

use super::calls::is_classification;
use crate::{
    lower::{Binding, Lowerer},
    read::{lex::Class, stream::nesting},
};
use optitrust_ast::{Term, TypeKind};
use std::ops::Range;

const CONTAINERS: &str = "array bitset deque forward_list initializer_list list map mdspan multimap multiset optional \
    pair priority_queue queue set span stack string string_view tuple unordered_map unordered_set valarray vector";
const STREAMS: &str = "cerr cin clog cout endl fstream ifstream istream ofstream ostream ostringstream stringstream";

impl Lowerer<'_> {
    /// Refuses the first feature that the tokens alone show.
    pub(in crate::lower) fn check_features(&mut self, tokens: Range<usize>) {
        if let Some((at, reason)) = tokens.into_iter().find_map(|at| Some((at, self.feature_at(at)?))) {
            self.refuse(at, reason);
        }
    }

    /// Refuses tokens that did not parse, for a name among them that is beyond the tool if there is one.
    pub(in crate::lower) fn explain_failure(&mut self, tokens: Range<usize>, token: usize, reason: String) {
        let stream = self.stream;
        let is_suspect = |at: &usize| {
            stream.tokens[*at].is_name()
                && !stream.is_any(at.wrapping_sub(1), &[".", "->"])
                && stream.tokens.get(at + 1).is_some_and(|next| next.is_name() || stream.is_any(at + 1, &NEAR_TYPES))
        };
        let mut suspects = tokens.filter(|_| self.is_cpp() && !reason.contains("limit")).filter(is_suspect);
        let (at, reason) = suspects.find_map(|at| Some((at, self.why_beyond(at)?))).unwrap_or((token, reason));
        self.refuse(at, reason);
    }

    /// Why the name at this token has no term.
    pub(super) fn why_beyond(&self, at: usize) -> Option<String> {
        let name = &self.stream.tokens[at].text;
        match self.resolve(at) {
            Some(Binding::Beyond(clause)) => Some(format!("it uses `{name}`, which {clause}")),
            None if self.stream.cpp.library_names.contains(name) && !self.is_known_in_std(at) => {
                Some(self.library_feature(at))
            }
            _ => None,
        }
    }

    fn feature_at(&self, at: usize) -> Option<String> {
        let (stream, token) = (self.stream, &self.stream.tokens[at]);
        let (previous, is_first) = (at.wrapping_sub(1), at == self.cpp.item.start);
        let feature = match &*token.text {
            _ if stream.is(previous, "namespace") => return None,
            _ if token.qualifier.is_some() => return self.qualified_feature(at),
            "template" | "typename" => "a template",
            "enum" if stream.is_any(at + 1, &["class", "struct"]) => "a scoped enumeration",
            "enum" if self.has_operators(at, |_| true) => "an enumeration with overloaded operators",
            "struct" | "union" if self.is_class(at) => "a class",
            "class" | "this" => "a class",
            "operator" => "an overloaded operator",
            "new" | "delete" => "`new` or `delete`",
            "throw" if stream.is(at + 1, "(") && stream.is(at + 2, ")") => return None,
            "try" | "throw" => "exceptions",
            "dynamic_cast" | "typeid" => "run-time type information",
            "co_await" | "co_return" | "co_yield" => "a coroutine",
            "constexpr" if stream.is(previous, "if") => "`if constexpr`",
            "for" if self.is_range_for(at) => "a range-based `for`",
            "[" if stream.is(previous, "auto") => "a structured binding",
            "[" if self.is_lambda(at) => "a lambda",
            "&&" if self.is_type_at(previous) => "an rvalue reference",
            "->" if stream.is(previous, ")") && self.is_type_at(at + 1) => "a trailing return type",
            _ if token.class == Class::String && token.text.split('"').next()?.ends_with('R') => "a raw string",
            _ if token.class == Class::Number && token.text.contains('_') => "a user-defined literal",
            _ => return None,
        };
        Some(format!("it {} {feature}", if is_first { "is" } else { "uses" }))
    }

    fn qualified_feature(&self, at: usize) -> Option<String> {
        let token = &self.stream.tokens[at];
        let is_attribute = ["gnu", "clang"].iter().any(|vendor| token.scopes().eq([*vendor]));
        let is_enumeration = |scope: &str| self.file_scope().enumerations.contains(scope);
        match token.scopes().find(|scope| !self.stream.cpp.namespaces.contains(*scope) && !is_enumeration(scope)) {
            None => None,
            Some(_) if is_attribute || token.is_in_std() && self.is_known_in_std(at) => None,
            Some("std") => Some(self.library_feature(at)),
            Some(scope) => Some(match self.global(scope) {
                Some(Binding::Beyond(clause)) => format!("it needs `{scope}`, which {clause}"),
                _ => format!("it uses `{}`, a member of a class or of the library", token.in_full()),
            }),
        }
    }

    /// Whether the name in `std` is one of the C library's, or has a meaning of its own in terms.
    fn is_known_in_std(&self, at: usize) -> bool {
        let name = &*self.stream.tokens[at].text;
        let is_of_c = self.home_of(name).is_none() && !matches!(self.global(name), None | Some(Binding::Beyond(_)));
        is_of_c || ["min", "max", "abs"].contains(&name) || is_classification(name)
    }

    fn library_feature(&self, at: usize) -> String {
        let token = &self.stream.tokens[at];
        let name = if token.qualifier.is_some() { token.in_full() } else { format!("std::{}", token.text) };
        let is_in = |list: &str| list.split(' ').any(|own| token.is(own));
        match () {
            () if is_in(CONTAINERS) => format!("it uses the container `{name}`"),
            () if is_in(STREAMS) => format!("it uses the stream `{name}`"),
            () if self.stream.is(at + 1, "<") => format!("it uses the template `{name}`"),
            () => format!("it uses `{name}` of the C++ library"),
        }
    }

    fn is_type_at(&self, at: usize) -> bool {
        self.stream.tokens.get(at).is_some_and(|token| {
            crate::read::cpp::is_type_word(&token.text)
                || matches!(self.lookup(&token.text), Some(Binding::Type(_))) && self.home_of(&token.text).is_some()
        })
    }

    /// Whether the structure that is defined here has more than data members, or none.
    fn is_class(&self, keyword: usize) -> bool {
        let stream = self.stream;
        let Some(open) =
            (keyword..self.cpp.item.end).find(|at| stream.is_any(*at, &["{", ";", "=", ":", "*", "&", ","]))
        else {
            return false;
        };
        let is_head = |at: usize| !stream.is(at, ")") || (keyword..at).any(|at| stream.is_any(at, &ATTRIBUTES));
        if !stream.is_any(open, &["{", ":"]) || !is_head(open - 1) {
            return false;
        }
        let (mut at, close) = (open + 1, stream.closing(open));
        while at < close {
            let is_method = stream.is(at, "(")
                && (stream.tokens[at - 1].is_name() || stream.is(at - 1, "operator"))
                && !stream.is_any(at + 1, &["*", "&"]);
            let has_value = stream.is(at, "{") && !(open..at).rev().take(2).any(|at| stream.is_any(at, &TAGS));
            if is_method || has_value || stream.is_any(at, &OF_CLASSES) {
                return true;
            }
            at = if nesting(&stream.tokens[at]) > 0 { stream.closing(at) + 1 } else { at + 1 };
        }
        stream.is(open, ":") || close == open + 1 || self.has_operators(keyword, |symbol| ["&", ","].contains(&symbol))
    }

    /// Whether one of the user's operators may take the type that is defined here.
    fn has_operators(&self, keyword: usize, counts: impl Fn(&str) -> bool) -> bool {
        let stream = self.stream;
        let Some(open) = (keyword..self.cpp.item.end).take(6).find(|at| stream.is(*at, "{")) else { return false };
        let names = [keyword + 1, stream.closing(open) + 1].map(|at| stream.tokens.get(at).filter(|it| it.is_name()));
        let is_named = |at: usize| names.iter().flatten().any(|name| stream.is(at, &name.text));
        self.cpp.operators.iter().any(|heading| {
            let symbol = heading.clone().find(|at| stream.is(*at, "operator")).map(|at| &*stream.tokens[at + 1].text);
            let prints = heading.clone().any(|at| stream.is_any(at, &["ostream", "istream"]));
            symbol.is_some_and(&counts)
                && !prints
                && (stream.is(heading.start, "template") || heading.clone().any(is_named))
        })
    }

    fn is_range_for(&self, keyword: usize) -> bool {
        self.stream.is(keyword + 1, "(")
            && (keyword + 1..self.stream.closing(keyword + 1)).filter(|at| self.stream.is(*at, ";")).count() < 2
    }

    fn is_lambda(&self, open: usize) -> bool {
        let stream = self.stream;
        stream.is_any(open.wrapping_sub(1), &["=", "(", ",", "return", ";", "{", "}"])
            && !stream.is(open + 1, "[")
            && stream.is_any(stream.closing(open) + 1, &["(", "{"])
    }

    /// Refuses an operator on operands for which only C++ has it.
    pub(in crate::lower) fn check_operands(&mut self, operator: usize, operands: &[&Term]) {
        let is_vector = |ty: &optitrust_ast::Type| match ty.kind() {
            TypeKind::Other(name) => self.linker.vectors.contains_key(name),
            kind => matches!(kind, TypeKind::Vector(..)),
        };
        if !self.is_cpp() {
        } else if operands.iter().any(|operand| operand.ty().as_record().is_some()) {
            self.refuse(operator, "it uses an overloaded operator");
        } else if self.stream.is_any(operator, &["?", "!", "&&", "||"]) && operands.iter().any(|it| is_vector(it.ty()))
        {
            self.refuse(operator, "it uses a vector as a condition");
        }
    }
}

/// What may follow the name of a type or of an object of a class.
const NEAR_TYPES: [&str; 8] = ["<", "&", "*", "(", "{", "<<", ".", "const"];
const ATTRIBUTES: [&str; 2] = ["alignas", "__attribute__"];
const TAGS: [&str; 3] = ["struct", "union", "enum"];
const OF_CLASSES: [&str; 13] = [
    "=",
    "~",
    "public",
    "private",
    "protected",
    "virtual",
    "friend",
    "static",
    "operator",
    "mutable",
    "template",
    "using",
    "typedef",
];
