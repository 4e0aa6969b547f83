//! How the loaded terms stand in the source, so that printing can keep the bytes of whatever is unchanged.

use optitrust_ast::{Span, Term, Var};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    ops::Range,
    sync::Arc,
};

/// A span's identity. Keys of one file are ordered by position.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(usize, usize, usize);

impl From<&Span> for Key {
    fn from(span: &Span) -> Self {
        Self(Arc::as_ptr(&span.file).addr(), span.start, span.end)
    }
}

impl Key {
    /// The empty span at an offset of the file that holds `span`.
    pub fn at(span: &Span, offset: usize) -> Self {
        Self(Self::from(span).0, offset, offset)
    }

    /// The keys of the spans that start inside `span`.
    pub fn inside(span: &Span) -> Range<Self> {
        let Self(file, start, end) = span.into();
        Self(file, start, 0)..Self(file, end, 0)
    }
}

#[derive(Clone, Default)]
pub struct Layout {
    /// The tokens of each top-level item.
    pub items: HashMap<Key, Range<usize>>,
    /// The expressions that a span spells exactly.
    pub expressions: HashMap<Key, Vec<Term>>,
    /// Expressions whose spelling brings its own parentheses, as most macros do.
    pub enclosed: HashSet<Key>,
    /// Expressions with a copy that does not stand alone between brackets.
    pub exposed: HashSet<Key>,
    /// By the span of their first statement.
    pub runs: HashMap<Key, Run>,
    /// The key in `runs` of what follows a statement or an opening brace, by the empty span at its end.
    pub successors: HashMap<Key, Key>,
    /// The text of a loop, `if` or function up to its body, by the span of the statement and of a loop's bound.
    pub headings: HashMap<Key, (Term, Span)>,
    /// For a block in braces: the block as loaded, and the bytes before its closing brace if they can be copied.
    pub blocks: HashMap<Key, (Term, Option<Span>)>,
    /// Variables that `sizeof` or `typeof` names, which the terms do not show.
    pub measured: BTreeMap<Key, Var>,
    /// Labels that no `goto` names. They are notes, and must be printed at most once.
    pub labels: BTreeMap<Key, ()>,
    /// Names of C++ that may mean something else in another function.
    pub placed_names: BTreeMap<Key, ()>,
    /// Those that may mean something else anywhere.
    pub uncopied: BTreeMap<Key, ()>,
    /// What a local's declaration says beyond its type, by the variable's span.
    pub attributes: HashMap<Key, String>,
}

/// The fewest statements that whole bytes spell: one, or those of `int i, j;` or of a macro.
#[derive(Clone)]
pub struct Run {
    pub members: Vec<Term>,
    /// With the final semicolon.
    pub span: Span,
    /// The bytes since the previous statement or brace, if they can be copied.
    pub lead: Option<Span>,
    /// Where the inside of its block begins.
    pub opening: Option<usize>,
    /// The notes that `lead` holds for the previous statement.
    pub previous_notes: Vec<Span>,
    /// For a `while` loop that became a counted one, the statement before it, without which its bytes lack a start.
    pub initialisation: Option<Term>,
}

pub fn bytes(span: &Span) -> Range<usize> {
    span.start..span.end
}
