//! Lines, indentation and wrapping, in the style of the user's file.

use crate::read::lex::{self, BYTE_ORDER_MARK};
use optitrust_ast::Span;
use std::collections::BTreeMap;

const WIDTH: usize = 120;
const TAB_WIDTH: usize = 4;

#[derive(Clone)]
pub struct Style {
    pub newline: &'static str,
    /// One level of indentation.
    pub level: Vec<u8>,
    pub brace_on_own_line: bool,
    /// Whether the item being printed leaves out the braces round a loop's one statement.
    pub omits_braces: bool,
    /// Whether it has a loop on one line with its statement.
    pub joins_lines: bool,
    pub indents_pragmas: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            newline: "\n",
            level: b"  ".into(),
            brace_on_own_line: false,
            omits_braces: false,
            joins_lines: false,
            indents_pragmas: true,
        }
    }
}

impl Style {
    pub fn of(source: &[u8]) -> Self {
        let lines = || source.split(|&byte| byte == b'\n');
        let mut style = Self {
            newline: if 2 * lines().filter(|line| line.ends_with(b"\r")).count() >= lines().count() {
                "\r\n"
            } else {
                "\n"
            },
            indents_pragmas: !lines().any(|line| line.starts_with(b"#pragma omp")),
            ..Self::default()
        };
        style.follow(source);
        style
    }

    /// Takes on the habits that `code` shows.
    pub fn follow(&mut self, code: &[u8]) {
        let is_code = |line: &&[u8]| line.trim_ascii().first().is_some_and(|first| !b"#*".contains(first));
        let lines: Vec<&[u8]> = code.split(|&byte| byte == b'\n').filter(is_code).collect();
        let (mut levels, mut own_line, mut same_line) = (BTreeMap::<&[u8], usize>::new(), 0, 0);
        self.joins_lines = lines
            .iter()
            .map(|line| line.trim_ascii())
            .any(|line| line.starts_with(b"for") && line.ends_with(b";") && line.contains(&b')'));
        for pair in lines.windows(2) {
            let (line, next) = (pair[0].trim_ascii(), pair[1].trim_ascii());
            let deeper = leading_space(pair[1]).strip_prefix(leading_space(pair[0]));
            if let Some(level) =
                deeper.filter(|level| !level.is_empty() && (line.ends_with(b"{") || line.ends_with(b")")))
            {
                *levels.entry(level).or_default() += 1;
            }
            if line.starts_with(b"for") || line.starts_with(b"if") {
                own_line += usize::from(next.starts_with(b"{"));
                same_line += usize::from(line.ends_with(b"{"));
            }
        }
        if let Some((level, _)) = levels.into_iter().max_by_key(|(_, count)| *count) {
            self.level = level.into();
        }
        if own_line != same_line {
            self.brace_on_own_line = own_line > same_line;
        }
    }
}

fn leading_space(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| b" \t".contains(byte)).count()]
}

pub fn line_start(bytes: &[u8], offset: usize) -> usize {
    let first = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len().min(offset) } else { 0 };
    bytes[..offset].iter().rposition(|&byte| byte == b'\n').map_or(first, |newline| newline + 1)
}

/// The indentation of the line that holds `offset`.
pub fn indentation(bytes: &[u8], offset: usize) -> &[u8] {
    leading_space(&bytes[line_start(bytes, offset)..offset])
}

pub fn starts_line(bytes: &[u8], offset: usize) -> bool {
    line_start(bytes, offset) + indentation(bytes, offset).len() == offset
}

pub fn follows_blank_line(bytes: &[u8], offset: usize) -> bool {
    bytes[..offset].iter().rev().take_while(|byte| byte.is_ascii_whitespace()).filter(|&&byte| byte == b'\n').count()
        > 1
}

/// Replaces the indentation `from` with `to` in copied lines.
#[derive(Clone, Default)]
pub struct Shift {
    pub from: Vec<u8>,
    pub to: Vec<u8>,
}

impl Shift {
    fn moved(&self, line: &[u8]) -> Option<Vec<u8>> {
        // Files that mix tabs and spaces have a tab stop every eight columns.
        let width = |indent: &[u8]| {
            indent.iter().fold(0, |width, &byte| if byte == b'\t' { width / 8 * 8 + 8 } else { width + 1 })
        };
        let indent = leading_space(line);
        let rest = match line.strip_prefix(&self.from[..]) {
            _ if self.from == self.to => return None,
            Some(rest) if !rest.starts_with(b"\t") || !self.to.contains(&b' ') => rest.into(),
            _ => [&b" ".repeat(usize::checked_sub(width(indent), width(&self.from))?), &line[indent.len()..]].concat(),
        };
        Some([self.to.clone(), rest].concat())
    }
}

pub struct Writer {
    pub bytes: Vec<u8>,
    pub style: Style,
    /// The line ends in a comment or directive, so nothing more can go on it.
    is_line_closed: bool,
}

impl Writer {
    pub fn new(style: Style) -> Self {
        Self { bytes: vec![], style, is_line_closed: false }
    }

    pub fn write(&mut self, text: &[u8]) {
        if std::mem::take(&mut self.is_line_closed) && !(text.trim_ascii().is_empty() && text.ends_with(b"\n")) {
            self.line(&self.indent());
        }
        self.bytes.extend(text);
    }

    pub fn close_line(&mut self) {
        self.is_line_closed = true;
    }

    /// Starts a new line.
    pub fn line(&mut self, indent: &[u8]) {
        self.is_line_closed = false;
        self.bytes
            .truncate(self.bytes.len() - self.bytes.iter().rev().take_while(|byte| b" \t".contains(byte)).count());
        self.bytes.extend(self.style.newline.as_bytes().iter().chain(indent));
    }

    /// Writes a directive on the line that has just been started, and starts the next.
    pub fn directive(&mut self, text: &[u8], indent: &[u8], is_indented: bool) {
        if !starts_line(&self.bytes, self.bytes.len()) {
            self.line(indent);
        }
        if !is_indented {
            self.bytes.truncate(line_start(&self.bytes, self.bytes.len()));
        }
        self.write(text);
        self.line(indent);
    }

    pub fn indent(&self) -> Vec<u8> {
        indentation(&self.bytes, self.bytes.len()).into()
    }

    pub fn deeper(&self, indent: &[u8]) -> Vec<u8> {
        [indent, &self.style.level].concat()
    }

    /// The shift that moves the source's line at `span` to the current line.
    pub fn shift_for(&self, span: &Span) -> Shift {
        Shift { from: indentation(&span.file.bytes, span.start).into(), to: self.indent() }
    }

    /// Copies source text. A foreign text also gets this file's line ends.
    pub fn copy(&mut self, text: &[u8], shift: &Shift, is_foreign: bool) {
        let mut is_continued = true;
        for line in text.split_inclusive(|&byte| byte == b'\n').chain(text.ends_with(b"\n").then_some(&[][..])) {
            let is_blank = line.ends_with(b"\n") && line.trim_ascii().is_empty();
            let stays = is_continued || is_blank || line.starts_with(b"#");
            let mut line = shift.moved(line).filter(|_| !stays).unwrap_or_else(|| line.into());
            is_continued = line.trim_ascii_end().ends_with(b"\\");
            if is_foreign && line.ends_with(b"\n") {
                line = [line.trim_ascii_end(), self.style.newline.as_bytes()].concat();
            }
            self.write(&line);
        }
    }

    /// Moves the line that starts after `end` up to that one, if it is the only one since, and they fit.
    pub fn join(&mut self, end: usize) {
        let (first, second) = (&self.bytes[line_start(&self.bytes, end)..end], self.bytes[end..].trim_ascii_start());
        let is_whole_heading = first.windows(5).any(|word| word == b"for (" || word.starts_with(b"for("));
        if is_whole_heading && first.len() + second.len() < WIDTH && !second.contains(&b'\n') && !self.is_line_closed {
            self.bytes.splice(end..self.bytes.len() - second.len(), *b" ");
        }
    }

    /// Breaks the long lines written since `start`, after their loosest operators.
    pub fn wrap(&mut self, start: usize, indent: &[u8]) {
        let continuation = [indent, b"    "].concat();
        let mut from = start;
        while from < self.bytes.len() {
            let begin = line_start(&self.bytes, from);
            let end =
                self.bytes[from..].iter().position(|&byte| byte == b'\n').map_or(self.bytes.len(), |at| from + at);
            let tabs = leading_space(&self.bytes[begin..end]).iter().filter(|&&byte| byte == b'\t').count();
            let room = (begin + WIDTH).saturating_sub(tabs * (TAB_WIDTH - 1)).max(from + WIDTH / 2);
            let point =
                if end > room { break_point(&self.bytes[from..end.min(room + 4 * WIDTH)], room - from) } else { None };
            let Some(space) = point.map(|point| from + point) else {
                from = end + 1;
                continue;
            };
            let inserted = [self.style.newline.as_bytes(), &continuation].concat();
            from = space + inserted.len();
            self.bytes.splice(space..=space, inserted);
        }
    }
}

/// The offset of the best space to break at, within `room` if there is one.
fn break_point(line: &[u8], room: usize) -> Option<usize> {
    const LOOSEST_FIRST: [&[&str]; 8] = [
        &[";"],
        &[","],
        &["?", ":"],
        &["||"],
        &["&&"],
        &["<", "<=", ">", ">=", "==", "!=", "|", "^"],
        &["+", "-"],
        &["*", "/", "=", "+=", "-="],
    ];
    let (mut depth, mut candidates) = (0isize, vec![]);
    for token in lex::tokens(line) {
        depth +=
            isize::from(matches!(&*token.text, "(" | "[" | "{")) - isize::from(matches!(&*token.text, ")" | "]" | "}"));
        let looseness = LOOSEST_FIRST.iter().position(|group| group.contains(&&*token.text));
        let end = token.bytes.end;
        if let Some(looseness) = looseness.filter(|_| line.get(end) == Some(&b' ') && end >= room / 4) {
            candidates.push((end.saturating_sub(room), depth, looseness, std::cmp::Reverse(end)));
        }
    }
    candidates.into_iter().min().map(|(.., end)| end.0)
}
