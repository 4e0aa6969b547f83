//! Cuts the stream into top-level items, and has `lang-c` parse each alone, so that one failure spoils no other.

use super::{
    cpp::{self, outline::Home},
    lex::Class,
    stream::{Stream, nesting},
};
use lang_c::{
    ast::ExternalDeclaration,
    driver::{Config, parse_preprocessed},
    span::Span,
};
use std::{collections::BTreeSet, ops::Range};

/// The deepest nesting of brackets and of statements.
const MAX_NESTING: usize = 256;
/// The most operators in one expression, and the most arms in one chain of `else if`.
const MAX_CHAIN: usize = 2_000;
/// The most `++` and `--` that wait for one operand. The parser also tries each as two signs, which doubles its time.
const MAX_INCREMENTS: usize = 10;

/// The tokens of a declaration or function definition.
pub struct Item {
    pub tokens: Range<usize>,
    /// The opening brace of a function's body.
    pub body: Option<usize>,
    pub home: Home,
}

pub fn items(stream: &Stream) -> Vec<Item> {
    if stream.dialect.is_cpp {
        return cpp::outline::items(stream);
    }
    let mut items: Vec<Item> = vec![];
    let (mut start, mut at, mut has_initialiser, mut after_parameters) = (0, 0, false, false);
    while let Some(token) = stream.tokens.get(at) {
        let ignored = ignored_end(stream, at);
        let end = ignored.unwrap_or_else(|| if nesting(token) > 0 { stream.closing(at) + 1 } else { at + 1 });
        let is_body = token.is("{") && (at == start || after_parameters && !has_initialiser);
        if is_body && at == start {
            // The parameters of an old-style definition look like declarations of their own.
            let heading = items.iter().rposition(|item| is_old_style_heading(stream, &item.tokens));
            start = items.drain(heading.unwrap_or(items.len())..).next().map_or(start, |item| item.tokens.start);
        }
        has_initialiser |= token.is("=");
        if ignored.is_none() && !token.is("[") {
            after_parameters = token.is("(");
        }
        if is_body || token.is(";") {
            items.push(Item { tokens: start..end, body: is_body.then_some(at), home: Home::default() });
            (start, has_initialiser, after_parameters) = (end, false, false);
        }
        at = end;
    }
    items
}

fn is_old_style_heading(stream: &Stream, tokens: &Range<usize>) -> bool {
    let is_word = |at: usize| stream.tokens[at].class == Class::Word;
    (tokens.start + 1..tokens.end - 1)
        .any(|at| stream.is(at, ")") && is_word(at - 1) && is_word(at + 1) && ignored_end(stream, at + 1).is_none())
}

/// The end of the attribute or marker at `at`, which the parser is not shown.
pub fn ignored_end(stream: &Stream, at: usize) -> Option<usize> {
    match &*stream.tokens[at].text {
        "__attribute__" | "__attribute" | "__declspec" | "_Alignas" | "alignas" if stream.is(at + 1, "(") => {
            Some(stream.closing(at + 1) + 1)
        }
        "[" if stream.is(at + 1, "[") => Some(stream.closing(at) + 1),
        "__extension__" | "_Nonnull" | "_Nullable" | "_Null_unspecified" => Some(at + 1),
        _ => None,
    }
}

/// The names of the attributes among the tokens, without their underscores.
pub fn attributes(stream: &Stream, tokens: Range<usize>) -> Vec<&str> {
    let (mut names, mut at) = (vec![], tokens.start);
    while at < tokens.end {
        let end = ignored_end(stream, at).unwrap_or(at + 1);
        names.extend(stream.tokens[at + 1..end].iter().map(|token| token.text.trim_matches('_')));
        if matches!(&*stream.tokens[at].text, "asm" | "__asm" | "__asm__") {
            names.push("asm");
        }
        at = end;
    }
    names
}

/// Why an item was not parsed, and at which token.
pub struct Unparsed {
    pub reason: String,
    pub token: usize,
}

/// Relates the offsets in a syntax tree to the stream.
#[derive(Default)]
pub struct Offsets {
    /// For each token shown to the parser, its offset in the text and its position in the stream.
    shown: Vec<(usize, usize)>,
    tokens: Range<usize>,
}

impl Offsets {
    pub fn tokens(&self, span: Span) -> Range<usize> {
        let (first, end) = (self.shown_before(span.start), self.shown_before(span.end));
        let start = self.shown.get(first).map_or(self.tokens.end, |(_, token)| *token);
        if end > first { start..self.shown[end - 1].1 + 1 } else { start..start }
    }

    /// The tokens with the attributes on either side.
    pub fn with_attributes(&self, span: Span) -> Range<usize> {
        let before = self.shown_before(span.start).checked_sub(1).map(|previous| self.shown[previous].1 + 1);
        let after = self.shown.get(self.shown_before(span.end)).map(|(_, token)| *token);
        before.unwrap_or(self.tokens.start)..after.unwrap_or(self.tokens.end)
    }

    fn shown_before(&self, offset: usize) -> usize {
        self.shown.partition_point(|(start, _)| *start < offset)
    }
}

/// Parses the tokens between two pieces of text. Literals and unusual names and keywords are shown to the parser
/// as plain ones, since lowering reads them from the stream.
pub fn parse(
    stream: &Stream,
    tokens: Range<usize>,
    (before, after): (&str, &str),
    is_typedef: &dyn Fn(&str) -> bool,
) -> Result<(ExternalDeclaration, Offsets), Unparsed> {
    check_limits(stream, tokens.clone())?;
    let mut text = String::new();
    let mut typedefs = typedefs(stream, tokens.clone(), is_typedef);
    typedefs.extend(cpp::shown::tags(stream, tokens.clone()).filter(|_| stream.dialect.is_cpp));
    let changes = stream.dialect.is_cpp.then(|| cpp::shown::changes(stream, tokens.clone(), &typedefs));
    for name in typedefs {
        text.extend(["typedef int ", &plain_name(name), ";"]);
    }
    text.push_str(before);
    let (mut shown, mut at) = (vec![], tokens.start);
    while at < tokens.end {
        if let Some(end) = ignored_end(stream, at) {
            at = end;
            continue;
        }
        let (token, change) = (&stream.tokens[at], changes.as_ref().and_then(|all| all.get(&at)));
        let change = change.copied().unwrap_or_default();
        text.push_str(change.before);
        shown.extend((change.text != Some("")).then_some((text.len(), at)));
        match (if change.text.is_some() { Class::Punctuator } else { token.class }, change.text.unwrap_or(&token.text))
        {
            (Class::Number | Class::Character, _) => text.push('0'),
            (Class::String, _) => text.push_str("\"\""),
            (_, "__thread") => text.push_str("_Thread_local"),
            (_, "constexpr") if stream.dialect.has_c23_keywords => text.push_str("const"),
            (_, "typeof_unqual" | "__typeof_unqual__") if stream.is(at + 1, "(") => text.push_str("__typeof__"),
            // C23 lets the message be left out.
            (_, "_Static_assert") if stream.is(at + 1, "(") => {
                text.push_str("_Static_assert(0, \"\"");
                at = stream.closing(at + 1);
                continue;
            }
            (_, ":") if let Some(body) = enumerators_after(stream, at) => {
                shown.pop();
                at = body;
                continue;
            }
            (_, "__int128" | "__auto_type") => text.push_str("long"),
            (_, "__real__" | "__imag__" | "__real" | "__imag") => text.push('+'),
            (_, "&&") if matches!(&*stream.tokens[at.max(1) - 1].text, "=" | "{" | ",") => text.push('&'),
            (_, "__builtin_types_compatible_p" | "__alignof__" | "__alignof" | "_Alignof")
                if stream.is(at + 1, "(") =>
            {
                text.push_str("__unknown(");
                at = stream.closing(at + 1);
                continue;
            }
            (_, word) if is_unusual_float(word) => text.push_str("long"),
            (Class::Word, word) => text.push_str(&plain_name(word)),
            (_, other) => text.push_str(other),
        }
        text.extend([" ", change.after]);
        at += 1;
    }
    text.push_str(after);
    let offsets = Offsets { shown, tokens: tokens.clone() };
    let beyond = |token: usize| Unparsed { reason: "its syntax is beyond the parser".into(), token };
    match parse_preprocessed(&Config::with_gcc(), text) {
        Ok(mut parsed) => Ok((parsed.unit.0.pop().ok_or_else(|| beyond(tokens.start))?.node, offsets)),
        Err(error) => {
            Err(beyond(offsets.tokens(Span::span(error.offset, error.offset)).start.min(tokens.end.max(1) - 1)))
        }
    }
}

/// If the colon gives an enumeration its underlying type, as in `enum colour : char {`, that opening brace.
pub fn enumerators_after(stream: &Stream, colon: usize) -> Option<usize> {
    let is_enumeration = (1..=2).any(|distance| stream.is(colon.wrapping_sub(distance), "enum"));
    let end = (colon + 1..stream.tokens.len()).find(|at| stream.tokens[*at].class != Class::Word)?;
    (stream.is(colon, ":") && is_enumeration && stream.is(end, "{")).then_some(end)
}

pub fn is_unusual_float(word: &str) -> bool {
    let sized =
        |prefix| word.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|it: char| it.is_ascii_digit()));
    word.starts_with('_')
        && (sized("_Float") || sized("_Decimal") || sized("__float") || sized("__fp") || sized("__bf"))
}

fn plain_name(name: &str) -> std::borrow::Cow<'_, str> {
    // An escape in a name may stand for any character.
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if name.bytes().all(is_letter) && !name.starts_with(|first: char| first.is_ascii_digit()) {
        return name.into();
    }
    name.bytes().fold("__".to_owned(), |text, byte| format!("{text}{byte:x}")).into()
}

/// The type names among the tokens. The parser cannot let a parameter hide one, so those are left out.
fn typedefs<'a>(stream: &'a Stream, tokens: Range<usize>, is_typedef: &dyn Fn(&str) -> bool) -> BTreeSet<&'a str> {
    let (mut names, mut hidden, mut depth, mut in_heading) = (BTreeSet::new(), vec![], 0, true);
    for at in tokens {
        let token = &stream.tokens[at];
        depth += nesting(token);
        in_heading &= !token.is("{");
        if token.class == Class::Word && is_typedef(&token.text) {
            names.insert(&*token.text);
            let previous = &*stream.tokens[at.max(1) - 1].text;
            let follows_type =
                ["*", "&", "char", "short", "int", "long", "float", "double", "unsigned"].contains(&previous);
            if in_heading && depth == 1 && (follows_type || is_typedef(previous)) {
                hidden.push(&*token.text);
            }
        }
    }
    names.retain(|name| !hidden.contains(name));
    names
}

/// Bounds the depth of the syntax tree before any recursion meets it.
fn check_limits(stream: &Stream, tokens: Range<usize>) -> Result<(), Unparsed> {
    #[derive(Clone, Copy, Default)]
    struct Depth {
        nesting: usize,
        chain: usize,
        increments: usize,
    }
    let (mut outer, mut depth) = (vec![(Depth::default(), "{")], Depth::default());
    for at in tokens {
        let token = &stream.tokens[at];
        let (base, bracket) = outer.last().copied().unwrap_or_default();
        match &*token.text {
            opening @ ("(" | "[" | "{") => {
                depth.chain += 1;
                outer.push((depth, opening));
                depth.nesting += usize::from(opening != "{" || !stream.is(at.wrapping_sub(1), ")"));
            }
            ")" | "]" => depth = outer.pop().unwrap_or_default().0,
            "}" if stream.is(at + 1, "else") => depth = outer.pop().unwrap_or_default().0,
            "}" => {
                outer.pop();
                depth = outer.last().copied().unwrap_or_default().0;
                depth.nesting = outer.len();
            }
            ";" | "," if bracket == "{" && !stream.is(at + 1, "else") => {
                depth = Depth { nesting: base.nesting.max(outer.len()), ..base }
            }
            "if" if stream.is(at.wrapping_sub(1), "else") => {}
            "if" | "for" | "while" | "do" | "switch" => depth.nesting += 1,
            "sizeof" => depth.chain += 1,
            _ => depth.chain += usize::from(token.class == Class::Punctuator),
        }
        let ends_operand =
            token.is("]") || token.class != Class::Punctuator && !stream.is(at + 1, "[") && !stream.is(at + 1, "(");
        depth.increments += usize::from(token.is("++") || token.is("--"));
        if ends_operand && !token.is("sizeof") || token.is(",") || token.is(";") {
            depth.increments = outer.last().map_or(0, |(base, _)| base.increments);
        }
        if depth.increments > MAX_INCREMENTS {
            return Err(Unparsed {
                reason: format!("it nests `++` or `--` deeper than the limit of {MAX_INCREMENTS}"),
                token: at,
            });
        }
        if depth.nesting.max(outer.len()) > MAX_NESTING {
            return Err(Unparsed {
                reason: format!("it nests deeper than the limit of {MAX_NESTING} levels"),
                token: at,
            });
        }
        if depth.chain > MAX_CHAIN {
            return Err(Unparsed {
                reason: format!("it has a statement of over {MAX_CHAIN} operators, the limit"),
                token: at,
            });
        }
    }
    Ok(())
}

/// The values of the characters and escapes in the inside of a literal.
pub fn code_points(text: &str) -> Vec<u32> {
    let (mut values, mut characters) = (vec![], text.chars().peekable());
    while let Some(character) = characters.next() {
        let Some(escape) = characters.next_if(|_| character == '\\') else {
            values.push(character.into());
            continue;
        };
        let mut digits = |radix: u32, most: usize, first: u32| {
            let digits = std::iter::from_fn(|| characters.next_if(|it| it.is_digit(radix))?.to_digit(radix));
            digits.take(most).fold(first, |value, digit| value.wrapping_mul(radix).wrapping_add(digit))
        };
        values.push(match escape {
            '0'..='7' => digits(8, 2, u32::from(escape) - u32::from('0')),
            'x' => digits(16, usize::MAX, 0),
            'u' => digits(16, 4, 0),
            'U' => digits(16, 8, 0),
            'e' | 'E' => 27,
            _ => "abtnvfr".find(escape).map_or(escape.into(), |offset| 7 + offset as u32),
        });
    }
    values
}

pub fn unescape(text: &str) -> String {
    code_points(text).into_iter().map(|value| char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
