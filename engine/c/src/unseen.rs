//! What the tokens say and the terms do not show: the operands of `sizeof`, attributes and pragmas.

use crate::{
    Unit,
    read::{
        lex::Class,
        stream::{INPUT, Stream, nesting},
        syntax::{self, attributes},
    },
};
use optitrust_ast::{Diagnostic, Name, Result, Span, words};
use std::{collections::BTreeSet, ops::Range};

/// An operand of which only the type matters.
pub struct Measurement {
    pub span: Span,
    pub names: Vec<Name>,
    /// The `x` of `sizeof p->a.x`, which alone decides the type.
    pub last_field: Option<Name>,
    /// It is a `typeof`, and not a size or an alignment.
    pub is_type: bool,
    /// It stands between square brackets, in an attribute or in the definition of a type.
    pub is_in_declarator: bool,
    pub is_in_header: bool,
    pub is_in_body: bool,
}

impl Measurement {
    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| **own == *name)
    }
}

/// The tokens of the unary expression, or the type in brackets, that starts at `start`.
fn operand(stream: &Stream, start: usize) -> Range<usize> {
    let is_any = |at: usize, texts: &[&str]| texts.iter().any(|text| stream.is(at, text));
    let mut end = start;
    while is_any(end, &["*", "&", "+", "-", "~", "!", "++", "--", "sizeof", "__extension__"]) {
        end += 1;
    }
    end += usize::from(!stream.is(end, "("));
    loop {
        match () {
            () if is_any(end, &["(", "["]) => end = stream.closing(end) + 1,
            () if is_any(end, &[".", "->"]) => end += 2,
            () => return start..end.min(stream.tokens.len()),
        }
    }
}

fn last_field(stream: &Stream, operand: &Range<usize>) -> Option<Name> {
    let is_enclosed = stream.is(operand.start, "(") && stream.closing(operand.start) + 1 == operand.end;
    let last = operand.end - 1 - usize::from(is_enclosed);
    let is_cast =
        |at: usize| stream.is(at, ")") && (stream.is(at + 1, "(") || stream.tokens[at + 1].class == Class::Word);
    let is_field = stream.is(last - 1, ".") || stream.is(last - 1, "->");
    (is_field && !(operand.start..last).any(is_cast)).then(|| stream.tokens[last].text.clone())
}

fn opens_declarator(stream: &Stream, open: usize) -> bool {
    let follows =
        |distance: usize, texts: &[&str]| texts.iter().any(|text| stream.is(open.wrapping_sub(distance), text));
    match &*stream.tokens[open].text {
        "{" => (1..=2).any(|distance| follows(distance, &["enum", "struct", "union"])),
        "(" => follows(1, &["__attribute__", "__attribute", "_Alignas", "alignas"]),
        _ => true,
    }
}

impl Unit {
    /// Each `sizeof`, `typeof` and `_Alignof` after the first declaration of a global name, with macros expanded.
    pub fn measurements_after(&self, name: &str) -> Vec<Measurement> {
        let (stream, mut found) = (&self.stream, vec![]);
        let first = self.globals.first_declared.get(name).copied().unwrap_or(0);
        let own_tokens = self.inserted.first().map_or(stream.tokens.len(), |tokens| tokens.start);
        for item in syntax::items(stream).into_iter().filter(|item| item.tokens.start >= first) {
            let mut brackets = vec![];
            for at in item.tokens {
                match nesting(&stream.tokens[at]) {
                    1 => brackets.push(at),
                    -1 => drop(brackets.pop()),
                    _ => {}
                }
                let is_type = match stream.tokens[at].text.trim_matches('_') {
                    "typeof" | "typeof_unqual" | "decltype" => true,
                    "sizeof" | "alignof" | "Alignof" | "builtin_offsetof" | "builtin_types_compatible_p" => false,
                    _ => continue,
                };
                let operand = match is_type && stream.is(at + 1, "(") {
                    true => at + 1..stream.closing(at + 1) + 1,
                    false => operand(stream, at + 1),
                };
                let Some((span, _)) = stream.locate(&(at..operand.end)) else { continue };
                let names = stream.tokens[operand.clone()].iter().filter(|token| token.class == Class::Word);
                found.push(Measurement {
                    span,
                    names: names.map(|token| token.text.clone()).collect(),
                    last_field: last_field(stream, &operand),
                    is_type,
                    is_in_declarator: brackets.iter().any(|open| opens_declarator(stream, *open)),
                    is_in_header: at < own_tokens && stream.origins[at].file != Some(INPUT),
                    is_in_body: item.body.is_some_and(|body| body < at),
                });
            }
        }
        found
    }

    /// The names that a pragma, an attribute or assembly may use, and those that the linker knows by another name.
    pub fn names_used_by_directives(&self) -> BTreeSet<String> {
        let stream = &self.stream;
        let is_directive = |at: &usize| {
            stream.file_of(*at).is_some()
                && (["asm", "attribute"].contains(&stream.tokens[*at].text.trim_matches('_'))
                    || stream.is(*at, "[") && stream.is(at + 1, "["))
        };
        let strings = (0..stream.tokens.len()).filter(is_directive).map(|at| {
            let open = (at..stream.tokens.len()).find(|open| nesting(&stream.tokens[*open]) > 0).unwrap_or(at);
            let strings = stream.tokens[open..stream.closing(open)].iter().filter(|it| it.class == Class::String);
            syntax::unescape(&strings.map(|token| &*token.text).collect::<String>().replace("\"\"", ""))
        });
        let texts = strings.chain(stream.pragmas.values().flatten().map(|pragma| pragma.to_string()));
        let renamed = self.linker.weak.iter().chain(&self.linker.aliases).map(|var| var.name().to_owned());
        texts.flat_map(|text| Vec::from_iter(words(&text).map(str::to_owned))).chain(renamed).collect()
    }

    /// Refuses to move code between two functions if a pragma or attribute may give it another meaning, or other
    /// instructions than it needs.
    pub fn check_same_dialect(&self, one: &str, other: &str) -> Result<()> {
        let others = self.others.iter().map(|(stream, _)| stream);
        let mut streams = [&self.stream].into_iter().chain(others);
        let flag = streams.find_map(|stream| self.build.dialect.conflict_with(&stream.dialect));
        let targets = |function| self.attributes_of(function).iter().any(|word| word.starts_with("target"));
        let has_target = targets(one) || self.has_target_pragma();
        let Some(flag) = flag.or(has_target.then_some("-march")) else { return Ok(()) };
        let options = |function: &str| {
            let start = self
                .globals
                .declarations
                .get(function)?
                .iter()
                .find(|tokens| self.stream.is(tokens.end - 1, "}"))?
                .start;
            let is_option = |pragma: &&Name| {
                ["GCC optimize", "GCC target", "clang attribute"].iter().any(|kind| pragma.starts_with(kind))
                    || pragma.ends_with("_options")
            };
            let pragmas = self.stream.pragmas.range(..=start).flat_map(|(_, pragmas)| pragmas).filter(is_option);
            let strings = self.attributes_of(function).into_iter().filter(|word| word.starts_with('"'));
            Some((pragmas.count(), Vec::from_iter(strings)))
        };
        if options(one).is_some_and(|own| Some(own) == options(other)) {
            return Ok(());
        }
        Err(Diagnostic::refused(format!("`{one}` and `{other}` may differ in `{flag}`, by a pragma or attribute"))
            .help("give both the same options, or give the flag to the whole build"))
    }

    /// The words of the attributes, and any `inline` or `noreturn`, in all the declarations of a function.
    pub fn attributes_of(&self, function: &str) -> BTreeSet<&str> {
        let others = self.others.iter().filter(|_| !self.is_internal(function));
        let files = [(&self.stream, &self.globals)].into_iter().chain(others.map(|(stream, names)| (stream, names)));
        let mut found = BTreeSet::new();
        for (stream, globals) in files {
            for tokens in globals.declarations.get(function).into_iter().flatten() {
                let heading = tokens.start..tokens.clone().find(|at| stream.is(*at, "{")).unwrap_or(tokens.end);
                found.extend(heading.clone().filter_map(|at| match stream.tokens[at].text.trim_matches('_') {
                    "inline" => Some("inline"),
                    "Noreturn" => Some("noreturn"),
                    _ => None,
                }));
                found.extend(attributes(stream, heading).into_iter().filter(|word| words(word).next().is_some()));
            }
        }
        found
    }
}
