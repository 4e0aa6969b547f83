//! Splits bytes into C's preprocessing tokens, comments and directive lines.

use optitrust_ast::Name;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    Character,
    String,
    Punctuator,
    Comment,
    /// A whole logical line that starts with `#`.
    Directive,
}

#[derive(Clone, Debug)]
pub struct Lexeme {
    pub class: Class,
    /// The token in one canonical spelling; empty for comments and directives.
    pub text: Name,
    pub bytes: Range<usize>,
    pub line: usize,
}

pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub fn lex(bytes: &[u8]) -> Vec<Lexeme> {
    let start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    Lexer { bytes, at: start, line: 1 }.run(true)
}

/// The tokens of one line, in which `#` is an ordinary token.
pub fn tokens(bytes: &[u8]) -> Vec<Lexeme> {
    let mut lexemes = Lexer { bytes, at: 0, line: 1 }.run(false);
    lexemes.retain(|lexeme| lexeme.class != Class::Comment);
    lexemes
}

/// The tokens as text, with one space wherever the source had any.
pub fn joined(lexemes: &[Lexeme]) -> String {
    let mut text = String::new();
    for (index, lexeme) in lexemes.iter().enumerate() {
        if index > 0 && lexemes[index - 1].bytes.end < lexeme.bytes.start {
            text.push(' ');
        }
        text.push_str(&lexeme.text);
    }
    text
}

const LONG_PUNCTUATORS: [&str; 28] = [
    "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "|=", "^=", "##", "<:", ":>", "<%", "%>", "%:",
];

struct Lexer<'a> {
    bytes: &'a [u8],
    at: usize,
    line: usize,
}

impl Lexer<'_> {
    fn run(mut self, directives: bool) -> Vec<Lexeme> {
        let mut lexemes = vec![];
        let mut starts_line = true;
        while self.at < self.bytes.len() {
            if self.newline() {
                starts_line = true;
            } else if !self.space() {
                let (start, line) = (self.at, self.line);
                let class =
                    if directives && starts_line && self.peek(0) == b'#' { self.directive() } else { self.token() };
                starts_line &= class == Class::Comment;
                lexemes.push(Lexeme {
                    class,
                    text: canonical(class, &self.bytes[start..self.at]),
                    bytes: start..self.at,
                    line,
                });
            }
        }
        lexemes
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(b'\n')
    }

    fn at_line_end(&self) -> bool {
        matches!(self.peek(0), b'\r' | b'\n')
    }

    fn newline(&mut self) -> bool {
        let found = self.at < self.bytes.len() && self.at_line_end();
        if found {
            self.at += if self.bytes[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
            self.line += 1;
        }
        found
    }

    /// Skips a backslash that ends a line.
    fn splice(&mut self) -> bool {
        if self.peek(0) != b'\\' {
            return false;
        }
        let blanks = (1..).take_while(|&ahead| matches!(self.peek(ahead), b' ' | b'\t')).count();
        let found = matches!(self.peek(blanks + 1), b'\r' | b'\n');
        if found {
            self.at += blanks + 1;
            self.newline();
        }
        found
    }

    fn space(&mut self) -> bool {
        let blank = matches!(self.peek(0), b' ' | b'\t' | 0 | 0x0b | 0x0c);
        self.at += usize::from(blank);
        blank || self.splice()
    }

    fn directive(&mut self) -> Class {
        while !self.at_line_end() {
            if !self.space() {
                self.token();
            }
        }
        Class::Directive
    }

    fn token(&mut self) -> Class {
        let start = self.at;
        match (self.peek(0), self.peek(1)) {
            (b'/', b'/') => {
                while !self.at_line_end() {
                    self.advance();
                }
                Class::Comment
            }
            (b'/', b'*') => {
                self.at += 2;
                while self.at < self.bytes.len() && (self.peek(0), self.peek(1)) != (b'*', b'/') {
                    self.advance();
                }
                self.at = self.bytes.len().min(self.at + 2);
                Class::Comment
            }
            (b'"' | b'\'', _) => self.quoted(),
            (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => {
                while self.in_word() || self.peek(0) == b'.' || self.at_digit_separator() {
                    let signed = b"eEpP".contains(&self.peek(0)) && b"+-".contains(&self.peek(1));
                    self.at += 1 + usize::from(signed);
                }
                Class::Number
            }
            _ if self.in_word() => {
                while self.in_word() {
                    self.at += 1;
                }
                let is_raw = matches!(&self.bytes[start..self.at], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
                if is_raw && self.raw_string() {
                    return Class::String;
                }
                let is_prefix = matches!(&self.bytes[start..self.at], b"L" | b"u" | b"U" | b"u8");
                if is_prefix && matches!(self.peek(0), b'"' | b'\'') { self.quoted() } else { Class::Word }
            }
            (_, second) => {
                let rest = &self.bytes[start..];
                // As in C++'s `vector<::T>`.
                let opens_name = rest.starts_with(b"<::") && !b":>".contains(&self.peek(3));
                let may_be_long = b".<>=+-&|#:%".contains(&second) && !opens_name;
                let mut known = LONG_PUNCTUATORS.iter().take_while(|_| may_be_long);
                self.at += known.find(|long| rest.starts_with(long.as_bytes())).map_or(1, |long| long.len());
                Class::Punctuator
            }
        }
    }

    fn advance(&mut self) {
        if !self.splice() && !self.newline() {
            self.at += 1;
        }
    }

    fn at_digit_separator(&self) -> bool {
        self.peek(0) == b'\'' && self.peek(1).is_ascii_hexdigit()
    }

    fn in_word(&self) -> bool {
        match self.peek(0) {
            b'\\' => matches!(self.peek(1), b'u' | b'U'),
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..),
        }
    }

    /// Skips `"end(...)end"`, if that follows.
    fn raw_string(&mut self) -> bool {
        let Some(rest) = self.bytes[self.at..].strip_prefix(b"\"") else { return false };
        let Some(length) = rest.iter().take(17).position(|byte| *byte == b'(') else { return false };
        let closing = [b")", &rest[..length], b"\""].concat();
        let is_delimiter = rest[..length].iter().all(|byte| byte.is_ascii_graphic() && !b"\\)\"".contains(byte));
        let Some(end) = rest.windows(closing.len()).position(|it| is_delimiter && it == closing) else { return false };
        let end = self.at + 1 + end + closing.len();
        while self.at < end {
            self.advance();
        }
        true
    }

    /// An unclosed quote, as in the prose of an inactive branch, ends with its line.
    fn quoted(&mut self) -> Class {
        let quote = self.peek(0);
        self.at += 1;
        while !self.at_line_end() && self.peek(0) != quote {
            if !self.splice() {
                self.at += if self.peek(0) == b'\\' { 2 } else { 1 };
            }
        }
        self.at += usize::from(self.peek(0) == quote);
        if quote == b'"' { Class::String } else { Class::Character }
    }
}

fn canonical(class: Class, bytes: &[u8]) -> Name {
    match (class, bytes) {
        (Class::Comment | Class::Directive, _) => Name::default(),
        (_, b"<:") => "[".into(),
        (_, b":>") => "]".into(),
        (_, b"<%") => "{".into(),
        (_, b"%>") => "}".into(),
        (Class::Word, _) if bytes.contains(&b'\\') => super::syntax::unescape(&String::from_utf8_lossy(bytes)).into(),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) if !text.contains('\n') => text.into(),
            _ => escaped(bytes).replace("\\\r\n", "").replace("\\\n", "").into(),
        },
    }
}

/// Octal escapes mean the same as the bytes of a literal that is not UTF-8.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\{byte:03o}")));
    }
    text
}
