//! A sketch's bytes as tokens.

use optitrust_ast::{Diagnostic, Result, Span};
use winnow::{
    LocatingSlice, Parser,
    ascii::multispace1,
    combinator::{alt, opt, repeat},
    error::EmptyError,
    stream::{AsChar, Location},
    token::{any, literal, none_of, one_of, take_till, take_until, take_while},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// In single or double quotes.
    Quoted,
    Symbol,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub class: Class,
    pub text: String,
    pub span: Span,
}

type Input<'a> = LocatingSlice<&'a [u8]>;
type Lexed<T> = winnow::Result<T, EmptyError>;

const LONG_SYMBOLS: [&str; 22] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=",
];

/// The tokens of the text, and then an `End`.
pub fn tokens(text: &Span) -> Result<Vec<Token>> {
    let mut input = Input::new(text.bytes());
    let mut tokens: Vec<Token> = vec![];
    let span = |start: usize, end: usize| Span::new(&text.file, text.start + start..text.start + end);
    while let Ok(start) = blank.span().map(|range| range.end).parse_next(&mut input) {
        if input.is_empty() {
            break;
        }
        let unclosed_comment = input.starts_with(b"/*");
        let (Ok(class), false) = (token(&mut input), unclosed_comment) else {
            return Err(unreadable(&span(start, text.bytes().len())));
        };
        let span = span(start, input.current_token_start());
        tokens.push(Token { class, text: span.text().into(), span });
    }
    let end = tokens.last().map_or(text.start, |last| last.span.end);
    tokens.push(Token { class: Class::End, text: String::new(), span: Span::new(&text.file, end..end) });
    Ok(tokens)
}

fn unreadable(rest: &Span) -> Diagnostic {
    let first = rest.text().chars().next().unwrap_or_default();
    let error = match (first, rest.bytes()) {
        ('/', _) => Diagnostic::unusable("this comment is never closed"),
        ('"' | '\'', _) => Diagnostic::unusable("this quote is never closed"),
        ('#', _) => Diagnostic::unusable("unexpected `#`").help("a comment starts with `//`"),
        ('…', _) => Diagnostic::unusable("unexpected `…`").help("type three dots: `...`"),
        (_, [0, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Diagnostic::unusable("the sketch is UTF-16 or binary").help("save it as UTF-8")
        }
        _ => Diagnostic::unusable(format!("unexpected character `{}`", first.escape_debug())),
    };
    let length = if first == char::REPLACEMENT_CHARACTER { 1 } else { first.len_utf8() };
    error.label(&Span { end: rest.start + length, ..rest.clone() }, "here")
}

fn blank(input: &mut Input) -> Lexed<()> {
    let line_comment = ("//", take_till(0.., [b'\n', b'\r'])).void();
    let block_comment = ("/*", take_until(0.., "*/"), "*/").void();
    let invisible = alt(("\u{feff}", "\u{a0}", "\u{c}")).void();
    repeat(0.., alt((multispace1.void(), line_comment, block_comment, invisible))).parse_next(input)
}

fn token(input: &mut Input) -> Lexed<Class> {
    let in_word = |byte: u8| byte.is_alphanum() || b"_$".contains(&byte);
    let exponent = (one_of(b"eEpP"), one_of(b"+-")).void();
    let digits = repeat::<_, _, (), _, _>(0.., alt((exponent, one_of((in_word, b'.')).void())));
    let number = (opt(b'.'), one_of(b'0'..=b'9'), digits);
    alt((
        number.value(Class::Number),
        take_while(1.., in_word).value(Class::Word),
        alt((quoted(b'"'), quoted(b'\''))).value(Class::Quoted),
        alt(LONG_SYMBOLS.map(literal)).value(Class::Symbol),
        one_of(b"{}[]()<>+-*/%&|^~!=?:;,.").value(Class::Symbol),
    ))
    .parse_next(input)
}

fn quoted<'a>(quote: u8) -> impl Parser<Input<'a>, (), EmptyError> {
    let character = alt(((b'\\', any).void(), none_of([quote, b'\n']).void()));
    (quote, repeat::<_, _, (), _, _>(0.., character), quote).void()
}
