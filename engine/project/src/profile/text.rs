//! Puts probes into the text of a source. No line moves.

use super::{Site, sizes::Size};
use optitrust_ast::{Kind, Term};
use optitrust_c::lex::{self, BYTE_ORDER_MARK, Class};
use std::collections::BTreeMap;

const RUNTIME: &str = include_str!("probes.c");
const FRAME: &str = "&optitrust_frame";

/// What is recorded of one function. The places of nests and sizes are those of the source as it is.
pub struct Probe<'a> {
    pub function: usize,
    pub name: &'a str,
    /// The line of each nest, and the offset after the statement before it.
    pub nests: &'a [(usize, usize)],
    pub sizes: Option<&'a BTreeMap<String, Size>>,
}

/// Each name that is followed by parentheses and a brace, with the offset after that brace. C++ lets no probe into a
/// function that may run while it is compiled.
pub fn bodies(text: &[u8]) -> Vec<(String, usize)> {
    let mut tokens = lex::lex(text);
    tokens.retain(|token| !matches!(token.class, Class::Comment | Class::Directive));
    let (mut open, mut found) = (vec![], vec![]);
    for (at, token) in tokens.iter().enumerate() {
        match &*token.text {
            "(" => open.push(at),
            ")" => {
                let before = &tokens[..open.pop().unwrap_or(0)];
                let mut heading = before.iter().rev().take_while(|it| ![";", "{", "}"].contains(&&*it.text));
                let mut after = tokens[at + 1..].iter();
                let brace = after.find(|it| !["const", "noexcept", "override", "final"].contains(&&*it.text));
                let brace = brace.filter(|next| &*next.text == "{");
                let brace = brace.filter(|_| !heading.any(|it| ["constexpr", "consteval"].contains(&&*it.text)));
                let name = before.last().filter(|it| it.class == Class::Word);
                found.extend(name.zip(brace).map(|(name, brace)| (name.text.to_string(), brace.bytes.end)));
            }
            _ => {}
        }
    }
    found
}

/// Whether a loop starts before the brace that closes the text's block.
pub fn has_loop(inside: &[u8]) -> bool {
    let mut depth = 1;
    let mut tokens = lex::lex(inside).into_iter().take_while(|token| {
        depth += i32::from(&*token.text == "{") - i32::from(&*token.text == "}");
        depth > 0
    });
    tokens.any(|token| ["for", "while"].contains(&&*token.text))
}

/// For [`Probe::nests`]: the statements of the body that hold loops.
pub fn nests_of(function: &Term) -> Vec<(usize, usize)> {
    let (body, mut nests) = (function.child(0), vec![]);
    let mut gap = body.span().filter(|span| span.bytes().starts_with(b"{")).map(|span| span.start + 1);
    for statement in body.statements() {
        let span = statement.span().filter(|span| body.span().is_some_and(|all| all.file.name == span.file.name));
        if statement.descendants().any(|part| part.loop_body().is_some()) {
            nests.extend(span.zip(gap).map(|(span, gap)| (span.line(), gap)));
        }
        // The span of one declarator among several may end with a brace.
        let ends: &[u8] = if matches!(statement.kind(), Kind::Let(..)) { b";" } else { b";}" };
        let ends_inside = |span: &&optitrust_ast::Span| span.bytes().last().is_some_and(|last| ends.contains(last));
        let semicolon =
            |span: &optitrust_ast::Span| (span.file.bytes.get(span.end) == Some(&b';')).then_some(span.end + 1);
        gap = span.filter(ends_inside).map(|span| span.end).or_else(|| semicolon(span?));
    }
    nests
}

pub fn has_probes(text: &[u8]) -> bool {
    text.starts_with(RUNTIME.as_bytes())
}

pub fn with_probes(text: &[u8], probes: &[Probe]) -> Vec<u8> {
    let mut insertions: Vec<(usize, String)> = vec![];
    let bodies = bodies(text);
    for probe in probes {
        let starts = Vec::from_iter(bodies.iter().filter(|(name, _)| name == probe.name));
        if starts.is_empty() {
            continue;
        }
        // Another branch of an `#if` may define it with other parameters, but only one is compiled.
        insertions.extend(starts.iter().map(|(_, start)| (*start, entry(probe))));
        for &(line, gap) in probe.nests.iter().filter(|_| probe.nests.len() > 1) {
            let site = Site { function: probe.function, line }.code();
            insertions.push((gap, format!(" int optitrust_at_{gap} = optitrust_lap({FRAME}, {site});")));
        }
        for (number, size) in probe.sizes.into_iter().flat_map(BTreeMap::values).enumerate() {
            for span in size.assigned.iter().filter_map(Term::span) {
                insertions
                    .extend([(span.start, format!(" optitrust_note({FRAME}, {number}, (")), (span.end, "))".into())]);
            }
        }
    }
    insertions.sort_by_key(|(offset, _)| *offset);
    let (mut probed, mut done) = (RUNTIME.as_bytes().to_vec(), if text.starts_with(BYTE_ORDER_MARK) { 3 } else { 0 });
    for (offset, insertion) in insertions {
        probed.extend([&text[done..offset], insertion.as_bytes()].concat());
        done = offset;
    }
    [&probed, &text[done..]].concat()
}

/// Declarations alone, since C89 allows no statement before the function's own.
fn entry(probe: &Probe) -> String {
    let sizes = Vec::from_iter(probe.sizes.into_iter().flatten());
    let note = |(number, (name, size)): (usize, &(&String, &Size))| {
        let tests =
            String::from_iter(size.way.as_ref()?.iter().map(|cell| format!("optitrust_is_readable(&({cell})) && ")));
        Some(format!("(void)({tests}optitrust_note({FRAME}, {number}, (long)({name}))), "))
    };
    format!(
        " struct optitrust_frame optitrust_frame __attribute__((__cleanup__(optitrust_leave))); \
         int optitrust_entered = optitrust_enter({FRAME}, {}, {}) && ({}optitrust_resume({FRAME}));",
        Site { function: probe.function, line: 0 }.code(),
        sizes.len(),
        String::from_iter(sizes.iter().enumerate().filter_map(note)),
    )
}
