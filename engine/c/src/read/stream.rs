//! The tokens of a translation unit, and the bytes that spell any run of them.

use super::{
    lex::{self, Class, Lexeme},
    macros::{Epoch, Frame, Macro, Macros, Token},
};
use crate::Dialect;
use optitrust_ast::{Name, SourceFile, Span, has_word};
use std::{collections::BTreeMap, ops::Range, sync::Arc};

/// The position of the input in [`Stream::files`].
pub const INPUT: usize = 0;

#[derive(Clone, Default)]
pub struct Stream {
    pub tokens: Vec<Token>,
    /// For each token, where it comes from.
    pub origins: Vec<Origin>,
    /// The pragmas that stand before a token.
    pub pragmas: BTreeMap<usize, Vec<Name>>,
    /// The input, and one entry for each inclusion of a header that is not the C library's.
    pub files: Vec<File>,
    pub macros: Macros,
    /// Where the input starts, after the compiler's own macros and those of the command line.
    pub first_epoch: Epoch,
    pub dialect: Dialect,
    pub cpp: super::cpp::Facts,
}

#[derive(Clone, Copy)]
pub struct Origin {
    /// `None` in a header of the C library.
    pub file: Option<usize>,
    pub epoch: Epoch,
    /// False where the compiler's token could not be explained, so that only its line is known.
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct File {
    pub source: Arc<SourceFile>,
    pub lexemes: Arc<[Lexeme]>,
    /// The outermost uses of macros, in order.
    pub uses: Vec<Use>,
    /// Those that are not inside an inactive branch, in the order of their `#if`s.
    pub conditionals: Vec<Conditional>,
    /// For the offset of each directive of a conditional, its position in `conditionals`.
    pub conditional_at: BTreeMap<usize, usize>,
    /// The active `#define`, `#undef` and `#include` lines.
    pub definitions: Vec<Range<usize>>,
    /// The file and the offset of the `#include` that led here.
    pub included_at: Option<(usize, usize)>,
}

#[derive(Clone)]
pub struct Use {
    pub bytes: Range<usize>,
    /// Every macro that the expansion went through.
    pub macros: Vec<Arc<Macro>>,
    /// The bytes of each copy of an argument in the expansion.
    pub argument_copies: Vec<Range<usize>>,
    pub has_pragma: bool,
}

#[derive(Clone)]
pub struct Conditional {
    pub branches: Vec<Branch>,
    /// The `#endif`.
    pub end: Range<usize>,
    pub active: Option<usize>,
    pub epoch: Epoch,
}

#[derive(Clone)]
pub struct Branch {
    pub directive: Range<usize>,
    /// As it would stand after `#if`; `None` for `#else`.
    pub condition: Option<String>,
}

impl Conditional {
    pub fn is_inactive_at(&self, offset: usize) -> bool {
        let branch = self.branches.iter().rposition(|branch| branch.directive.start <= offset);
        self.bytes().contains(&offset) && branch != self.active
    }

    pub fn bytes(&self) -> Range<usize> {
        self.branches[0].directive.start..self.end.end
    }

    /// The bytes between a branch's directive and the next.
    pub fn body(&self, branch: usize) -> Range<usize> {
        let next = self.branches.get(branch + 1).map_or(&self.end, |next| &next.directive);
        self.branches[branch].directive.end..next.start
    }

    /// The stretches that are not the active branch's body: one if there is none, else one before it and one after.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let (whole, Some(active)) = (self.bytes(), self.active) else { return vec![self.bytes()] };
        vec![whole.start..self.body(active).start, self.body(active).end..whole.end]
    }
}

pub fn encloses(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl File {
    pub fn new(source: Arc<SourceFile>) -> Self {
        let lexemes = lex::lex(&source.bytes).into();
        Self {
            source,
            lexemes,
            uses: vec![],
            conditionals: vec![],
            conditional_at: BTreeMap::new(),
            definitions: vec![],
            included_at: None,
        }
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span::new(&self.source, bytes)
    }

    pub fn lexemes_in(&self, bytes: &Range<usize>) -> &[Lexeme] {
        overlapping(&self.lexemes, bytes, |lexeme| &lexeme.bytes)
    }

    pub fn uses_in(&self, bytes: &Range<usize>) -> &[Use] {
        overlapping(&self.uses, bytes, |used| &used.bytes)
    }

    pub fn definitions_in(&self, bytes: &Range<usize>) -> &[Range<usize>] {
        overlapping(&self.definitions, bytes, |line| line)
    }

    /// The conditionals with a directive in `bytes`, once for each such directive.
    pub fn conditionals_in(&self, bytes: &Range<usize>) -> impl Iterator<Item = &Conditional> + use<'_> {
        self.conditional_at.range(bytes.start..bytes.end.max(bytes.start)).map(|(_, &index)| &self.conditionals[index])
    }

    /// Whether the bytes mean the same wherever in their function they are copied to.
    pub fn is_self_contained(&self, bytes: &Range<usize>) -> bool {
        self.definitions_in(bytes).is_empty() && self.conditionals_in(bytes).all(|it| encloses(bytes, &it.bytes()))
    }

    /// The tokens of a directive, after its `#`.
    pub fn directive(&self, bytes: &Range<usize>) -> Vec<Lexeme> {
        lex::tokens(&self.source.bytes[bytes.start + 1..bytes.end])
    }

    /// Whether the conditional only hides pragmas from compilers that lack them.
    pub fn only_guards_pragmas(&self, conditional: &Conditional) -> bool {
        let is_pragma = |lexeme: &Lexeme| {
            lexeme.class == Class::Directive
                && self.directive(&lexeme.bytes).first().is_some_and(|it| &*it.text == "pragma")
        };
        matches!(&conditional.branches[..], [only] if only.condition.as_ref().is_some_and(|it| has_word(it, "_OPENMP")))
            && conditional.active.is_some()
            && self.lexemes_in(&conditional.body(0)).iter().all(is_pragma)
    }
}

fn overlapping<'a, T>(sorted: &'a [T], bytes: &Range<usize>, range: impl Fn(&T) -> &Range<usize>) -> &'a [T] {
    let later = &sorted[sorted.partition_point(|item| range(item).end <= bytes.start)..];
    &later[..later.partition_point(|item| range(item).start < bytes.end)]
}

impl Stream {
    pub fn is(&self, index: usize, text: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is(text))
    }

    /// The tokens that are not the library's.
    pub fn own_tokens(&self) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(|at| self.origins[*at].file.is_some())
    }

    /// Adds a token. In C++ it may join those before it.
    pub fn push(&mut self, token: Token, mut origin: Origin) {
        if self.dialect.is_cpp {
            origin.is_exact &= super::cpp::push_joined(&mut self.tokens, token);
            self.origins.truncate(self.tokens.len() - 1);
        } else {
            self.tokens.push(token);
        }
        self.origins.push(origin);
    }

    pub fn file_of(&self, token: usize) -> Option<&File> {
        Some(&self.files[self.origins.get(token)?.file?])
    }

    pub fn file_named(&self, span: &Span) -> Option<&File> {
        self.files.iter().find(|file| Arc::ptr_eq(&file.source, &span.file))
    }

    pub fn text(&self, tokens: &Range<usize>) -> String {
        let mut text = String::new();
        for at in tokens.clone() {
            let (previous, token) = (&self.tokens[at.max(1) - 1], &self.tokens[at]);
            let is_called = token.is("(")
                && previous.class == Class::Word
                && !["if", "for", "while", "switch"].contains(&&*previous.text);
            let is_joined = is_called
                || ["(", "[", ".", "->"].contains(&&*previous.text)
                || [")", "[", "]", ",", ";", ".", "->"].contains(&&*token.text);
            let ends_label = token.is(":") && previous.class == Class::Word;
            text.extend([if at == tokens.start || is_joined || ends_label { "" } else { " " }, &token.in_full()]);
        }
        text
    }

    /// The token that closes the bracket at `open`, or else the last one.
    pub fn closing(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += nesting(token);
            depth <= 0
        };
        self.tokens[open..].iter().position(closes).map_or(self.tokens.len() - 1, |offset| open + offset)
    }

    /// The least bytes that the tokens come from, and whether those bytes yield these tokens and no others.
    pub fn locate(&self, tokens: &Range<usize>) -> Option<(Span, bool)> {
        let last_index = tokens.end.checked_sub(1).filter(|&last| last >= tokens.start)?;
        let file =
            self.file_of(tokens.start).filter(|_| self.origins[tokens.start].file == self.origins[last_index].file)?;
        let (first, last) = (&self.tokens[tokens.start], &self.tokens[last_index]);
        let is_source_level =
            |&level: &usize| level == 0 || matches!(*first.frames[level - 1], Frame::Argument(Some(_)));
        let mut found = None;
        for level in (0..=first.shared_frames(last)).filter(is_source_level) {
            let (Some(start), Some(end)) = (atom(first, level), atom(last, level)) else { break };
            let bytes = start.start..end.end.max(start.end);
            let is_exact = self.origins[tokens.start].is_exact && self.is_cut_at(tokens, level);
            found = Some((file.span(bytes), is_exact));
            if is_exact {
                break;
            }
        }
        found
    }

    /// The bytes after one token and before a later one, unless either edge is inside a macro.
    pub fn gap(&self, after: usize, before: usize) -> Option<Range<usize>> {
        let is_plain = self.is_cut_at(&(after + 1..before), 0) && self.origins[after].file == self.origins[before].file;
        let bytes = atom(&self.tokens[after], 0)?.end..atom(&self.tokens[before], 0)?.start;
        (is_plain && bytes.start <= bytes.end).then_some(bytes)
    }

    /// Whether no frame at `level` reaches over either end of the tokens.
    pub fn is_cut_at(&self, tokens: &Range<usize>, level: usize) -> bool {
        [tokens.start, tokens.end].into_iter().all(|edge| {
            let neighbours = self.tokens.get(edge.wrapping_sub(1)).zip(self.tokens.get(edge));
            neighbours.is_none_or(|(before, after)| before.shared_frames(after) <= level)
        })
    }

    /// The outermost macro without parameters that expands to exactly these tokens.
    pub fn macro_named(&self, tokens: &Range<usize>) -> Option<&Name> {
        let (first, last) = (self.tokens.get(tokens.start)?, self.tokens.get(tokens.end.checked_sub(1)?)?);
        first.frames[..first.shared_frames(last)].iter().enumerate().find_map(|(level, frame)| match &**frame {
            Frame::Use { name, is_object: true, .. } if self.is_cut_at(tokens, level) => Some(name),
            _ => None,
        })
    }
}

/// How the token changes the depth of brackets.
pub fn nesting(token: &Token) -> i32 {
    match token.text.as_bytes() {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

/// The bytes of the token or macro use that stands for `token` at a level of the source.
fn atom(token: &Token, level: usize) -> Option<&Range<usize>> {
    match token.frames.get(level).map(|frame| &**frame) {
        None => token.bytes.as_ref(),
        Some(Frame::Use { bytes, .. }) => bytes.as_ref(),
        Some(Frame::Argument(_)) => None,
    }
}
