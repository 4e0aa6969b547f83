//! The grammar of a clause's string. C expressions are only delimited here: the C parser reads them.

use std::ops::Range;
use winnow::{
    LocatingSlice, Parser,
    ascii::multispace0,
    combinator::{alt, opt, peek, preceded, terminated},
    error::ParserError,
    stream::{Location, Stream},
    token::take_while,
};

/// How deep formulas, and the brackets of an expression, may nest.
pub const MAX_NESTING: usize = 32;

/// Bytes of the string.
pub type Piece = Range<usize>;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// `pointer ~> predicate(lengths)`.
    Owns {
        pointer: Piece,
        predicate: Piece,
        lengths: Vec<Piece>,
        whole: Piece,
    },
    ReadOnly(Vec<Formula>),
    Uninitialised(Vec<Formula>),
    Each {
        index: Piece,
        start: Piece,
        stop: Piece,
        step: Option<Piece>,
        body: Vec<Formula>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

type Input<'a> = LocatingSlice<&'a str>;
type Parsed<T> = winnow::Result<T, SyntaxError>;

impl ParserError<Input<'_>> for SyntaxError {
    type Inner = Self;

    fn from_input(input: &Input) -> Self {
        expected(input, "something else")
    }

    fn into_inner(self) -> Parsed<Self> {
        Ok(self)
    }
}

/// Resources, separated by commas.
pub fn parse_formulas(text: &str) -> Parsed<Vec<Formula>> {
    whole(text, |input| formulas(input, 0))
}

/// C expressions, separated by commas.
pub fn parse_facts(text: &str) -> Parsed<Vec<Piece>> {
    whole(text, |input| {
        list(input, |input| preceded(label, |input: &mut Input| expression(input, false)).parse_next(input))
    })
}

fn whole<T>(text: &str, parse: impl FnOnce(&mut Input) -> Parsed<Vec<T>>) -> Parsed<Vec<T>> {
    let input = &mut Input::new(text);
    let items = if text.trim().is_empty() { vec![] } else { parse(input)? };
    multispace0.parse_next(input)?;
    if input.is_empty() { Ok(items) } else { Err(expected(input, "`,` or the end of the string")) }
}

fn expected(input: &Input, what: &str) -> SyntaxError {
    let blanks = input.len() - input.trim_start().len();
    SyntaxError { offset: input.current_token_start() + blanks, message: format!("expected {what}") }
}

fn too_deep(offset: usize) -> SyntaxError {
    SyntaxError { offset, message: format!("this is nested more than {MAX_NESTING} deep") }
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn word<'a>(input: &mut Input<'a>) -> Parsed<(&'a str, Piece)> {
    let name = take_while(1.., is_word).verify(|name: &str| !name.starts_with(|first: char| first.is_ascii_digit()));
    preceded(multispace0, name.with_span()).parse_next(input)
}

fn symbol<'a>(text: &'static str) -> impl Parser<Input<'a>, &'a str, SyntaxError> {
    preceded(multispace0, text)
}

/// Skips a word or symbol if it comes next.
fn accept(input: &mut Input, text: &'static str) -> Parsed<bool> {
    Ok(match text.starts_with(is_word) {
        true => opt(word.verify(|(found, _)| *found == text)).parse_next(input)?.is_some(),
        false => opt(symbol(text)).parse_next(input)?.is_some(),
    })
}

fn require(input: &mut Input, text: &'static str) -> Parsed<()> {
    if accept(input, text)? { Ok(()) } else { Err(expected(input, &format!("`{text}`"))) }
}

fn name(input: &mut Input, what: &str) -> Parsed<Piece> {
    opt(word).parse_next(input)?.map(|(_, piece)| piece).ok_or_else(|| expected(input, what))
}

/// The papers may name a formula, as in `positive: n > 0` or `P := n > 0`.
fn label(input: &mut Input) -> Parsed<()> {
    opt(terminated(word, alt((symbol(":="), symbol(":"))))).void().parse_next(input)
}

/// What follows `_RO`. The papers name the fraction that is held, as in `_RO(f, H)`; any will do for reading.
fn read_only(input: &mut Input, depth: usize) -> Parsed<Formula> {
    require(input, "(")?;
    let mut after_fraction = *input;
    if expression(&mut after_fraction, true).is_ok() && accept(&mut after_fraction, ",")? {
        *input = after_fraction;
    }
    let inner = formulas(input, depth + 1)?;
    require(input, ")").map(|()| Formula::ReadOnly(inner))
}

fn list<T>(input: &mut Input, mut item: impl FnMut(&mut Input) -> Parsed<T>) -> Parsed<Vec<T>> {
    let mut items = vec![item(input)?];
    while opt(alt((symbol(","), symbol(";")))).parse_next(input)?.is_some() && !input.trim().is_empty() {
        items.push(item(input)?);
    }
    Ok(items)
}

fn formulas(input: &mut Input, depth: usize) -> Parsed<Vec<Formula>> {
    Ok(list(input, |input| formula(input, depth))?.concat())
}

fn bracketed(input: &mut Input, depth: usize) -> Parsed<Vec<Formula>> {
    require(input, "(")?;
    let inner = formulas(input, depth + 1)?;
    require(input, ")").map(|()| inner)
}

fn formula(input: &mut Input, depth: usize) -> Parsed<Vec<Formula>> {
    multispace0.parse_next(input)?;
    if depth > MAX_NESTING {
        return Err(too_deep(input.current_token_start()));
    }
    label(input)?;
    let keyword = opt(peek(word)).parse_next(input)?.map_or("", |(keyword, _)| keyword);
    let mut after_keyword = *input;
    opt(word).parse_next(&mut after_keyword)?;
    if keyword == "for" || ["Group", "_RO", "_Uninit"].contains(&keyword) && after_keyword.trim_start().starts_with('(')
    {
        *input = after_keyword;
        return Ok(vec![match keyword {
            "for" => each(input, depth)?,
            "Group" => group(input, depth)?,
            "_RO" => read_only(input, depth)?,
            _ => Formula::Uninitialised(bracketed(input, depth)?),
        }]);
    }
    multispace0.parse_next(input)?;
    let start = input.checkpoint();
    let pointer = expression(input, true)?;
    if opt(alt((symbol("~>"), symbol("=>"), symbol("~")))).parse_next(input)?.is_none() {
        let failure = expected(input, "`~>`, as in `p ~> Cell` or `a ~> Matrix1(n)`");
        input.reset(&start);
        return if input.starts_with('(') { bracketed(input, depth) } else { Err(failure) };
    }
    let predicate = name(input, "`Cell`, `Matrix1(n)` or another shape")?;
    let mut lengths = vec![];
    if accept(input, "(")? && !accept(input, ")")? {
        lengths = list(input, |input| expression(input, false))?;
        require(input, ")")?;
    }
    Ok(vec![Formula::Owns { whole: pointer.start..input.current_token_start(), pointer, predicate, lengths }])
}

/// What follows `for`.
fn each(input: &mut Input, depth: usize) -> Parsed<Formula> {
    let index = name(input, "the name of an index")?;
    require(input, "in")?;
    let (start, stop, step) = if accept(input, "range")? {
        range(input)?
    } else {
        let start = expression(input, false)?;
        require(input, "..")?;
        (start, expression(input, true)?, None)
    };
    require(input, "->")?;
    Ok(Formula::Each { index, start, stop, step, body: formula(input, depth + 1)? })
}

/// What follows `Group`.
fn group(input: &mut Input, depth: usize) -> Parsed<Formula> {
    require(input, "(")?;
    require(input, "range")?;
    let (start, stop, step) = range(input)?;
    require(input, ",")?;
    require(input, "fun")?;
    let index = name(input, "the name of an index")?;
    require(input, "->")?;
    let body = formulas(input, depth + 1)?;
    require(input, ")")?;
    Ok(Formula::Each { index, start, stop, step, body })
}

/// What follows `range`.
fn range(input: &mut Input) -> Parsed<(Piece, Piece, Option<Piece>)> {
    require(input, "(")?;
    let start = expression(input, false)?;
    require(input, ",")?;
    let stop = expression(input, false)?;
    let step = if accept(input, ",")? { Some(expression(input, false)?) } else { None };
    require(input, ")")?;
    Ok((start, stop, step))
}

/// The text up to a separator outside brackets. With `may_meet_arrow`, a `->` that selects no field is one.
fn expression(input: &mut Input, may_meet_arrow: bool) -> Parsed<Piece> {
    multispace0.parse_next(input)?;
    let (text, start): (&str, usize) = (input, input.current_token_start());
    let mut closers = vec![];
    let mut length = text.len();
    for (at, character) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let ends = match character {
            ',' | ';' | ')' | ']' => true,
            '~' => rest.starts_with("~>") || before.trim_end().ends_with(|last| is_word(last) || ")]".contains(last)),
            '=' => rest.starts_with("=>"),
            '.' => rest.starts_with(".."),
            '-' => may_meet_arrow && rest.strip_prefix("->").is_some_and(|after| !selects_field(before, after)),
            _ => false,
        };
        match character {
            _ if ends && closers.is_empty() => {
                length = at;
                break;
            }
            '(' | '[' if closers.len() == MAX_NESTING => return Err(too_deep(start + at)),
            '(' => closers.push(')'),
            '[' => closers.push(']'),
            ')' | ']' if closers.pop() != Some(character) => {
                return Err(SyntaxError { offset: start + at, message: format!("this `{character}` closes nothing") });
            }
            _ => {}
        }
    }
    let piece = start..start + text[..length].trim_end().len();
    input.next_slice(length);
    match closers.last() {
        Some(closer) => Err(expected(input, &format!("`{closer}`"))),
        None if piece.is_empty() => Err(expected(input, "an expression")),
        None => Ok(piece),
    }
}

/// A field is selected with no blank on either side, as in `0..v->n -> H`.
fn selects_field(before: &str, after: &str) -> bool {
    let field = after.split(|character| !is_word(character)).next().unwrap_or_default();
    !before.ends_with(char::is_whitespace) && !["", "for", "Group", "_RO", "_Uninit"].contains(&field)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(text: &str) -> String {
        fn show(formulas: &[Formula], text: &str) -> String {
            let of = |piece: &Piece| &text[piece.clone()];
            let one = |formula: &Formula| match formula {
                Formula::Owns { pointer, predicate, lengths, .. } => {
                    format!("{}:{}{:?}", of(pointer), of(predicate), Vec::from_iter(lengths.iter().map(of)))
                }
                Formula::ReadOnly(inner) => format!("ro<{}>", show(inner, text)),
                Formula::Uninitialised(inner) => format!("uninit<{}>", show(inner, text)),
                Formula::Each { index, start, stop, body, .. } => {
                    format!("{}={}|{}<{}>", of(index), of(start), of(stop), show(body, text))
                }
            };
            Vec::from_iter(formulas.iter().map(one)).join(" * ").replace('"', "")
        }
        show(&parse_formulas(text).unwrap(), text)
    }

    #[test]
    fn reads_each_form() {
        assert_eq!(outline("A ~ Matrix2(m, f(p, 1)), &s~>Cell"), "A:Matrix2[m, f(p, 1)] * &s:Cell[]");
        assert_eq!(outline("for j in 0..v->n -> &v->a[j] ~> Cell"), "j=0|v->n<&v->a[j]:Cell[]>");
        assert_eq!(outline("for i in 0..m->for j in i..n->&a[i][j] ~ Cell"), "i=0|m<j=i|n<&a[i][j]:Cell[]>>");
        assert_eq!(outline("Group(range(0, n, 1), fun j -> _RO(p ~> Cell))"), "j=0|n<ro<p:Cell[]>>");
        assert_eq!(
            outline("_RO(f / 2, a => Matrix(m, n)); _RO(p ~ Cell, q ~ Cell)"),
            "ro<a:Matrix[m, n]> * ro<p:Cell[] * q:Cell[]>"
        );
        assert_eq!(outline("_Uninit((a + 1) ~> Cell, (b ~> Bag))"), "uninit<(a + 1):Cell[] * b:Bag[]>");
    }

    #[test]
    fn locates_errors() {
        let failure = |text| parse_formulas(text).map_err(|error| (error.offset, error.message)).unwrap_err();
        assert_eq!(failure("a ~> Matrix1(n"), (14, "expected `)`".into()));
        assert_eq!(failure("for j 0..n -> p ~> Cell"), (6, "expected `in`".into()));
        assert_eq!(failure("a[i) ~> Cell"), (3, "this `)` closes nothing".into()));
        assert_eq!(failure("a ~> Cell b ~> Cell").0, 10);
    }

    #[test]
    fn nesting_is_limited() {
        for opening in ["_RO(", "(", "for i in 0..n -> "] {
            let failure = parse_formulas(&opening.repeat(100_000)).unwrap_err();
            assert!(failure.message.contains("nested more than"), "{opening}: {}", failure.message);
        }
    }
}
