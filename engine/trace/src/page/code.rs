//! Every version of the program, highlighted. A line is stored once, however many versions have it.

use optitrust_ast::Term;
use optitrust_kernel::Program;
use serde::Serialize;
use similar::{Algorithm, DiffOp};
use std::collections::HashMap;
use syntect::{
    easy::ScopeRegionIterator,
    parsing::{ParseState, ScopeStack, SyntaxSet},
};

/// The start of a scope's name, and its class in the style sheet.
const CLASSES: [(&str, &str); 8] = [
    ("comment", "c"),
    ("string", "s"),
    ("constant", "n"),
    ("keyword.control.import", "p"),
    ("keyword.control", "k"),
    ("storage", "t"),
    ("support.type", "t"),
    ("entity.name.function", "f"),
];
/// The grammar's regular expressions are slow on longer lines, which stay plain.
const LONGEST_HIGHLIGHTED_LINE: usize = 1000;

/// Pieces of text with their classes.
type Line = Vec<(&'static str, String)>;

#[derive(Default, Serialize)]
pub struct Versions {
    lines: Vec<Line>,
    /// Each is a list of splices to the one before: where, how many lines go, and which of `lines` come.
    versions: Vec<Vec<(usize, usize, Vec<usize>)>>,
}

pub struct Code {
    pub versions: Versions,
    /// The stored lines of the last version.
    last: Vec<usize>,
    /// For each version, its lines without indentation, as numbers: a change of depth alone is no change.
    contents: Vec<Vec<usize>>,
    content_numbers: HashMap<String, usize>,
    roots: Vec<(Term, usize)>,
    syntaxes: SyntaxSet,
    states: Vec<(ParseState, ScopeStack)>,
    /// From a state and a line to the stored line and the next state.
    highlighted: HashMap<(usize, String), (usize, usize)>,
}

impl Code {
    pub fn new() -> Self {
        let syntaxes = SyntaxSet::load_defaults_newlines();
        let c = syntaxes.find_syntax_by_extension("c").unwrap_or_else(|| syntaxes.find_syntax_plain_text());
        Self {
            states: vec![(ParseState::new(c), ScopeStack::new())],
            syntaxes,
            versions: Versions::default(),
            last: vec![],
            contents: vec![],
            content_numbers: HashMap::new(),
            roots: vec![],
            highlighted: HashMap::new(),
        }
    }

    pub fn of_program(&mut self, program: &Program) -> usize {
        if let Some((_, version)) = self.roots.iter().rfind(|(root, _)| root.is(program.root())) {
            return *version;
        }
        let version = self.of_text(&program.unit().preview(program.root()));
        self.roots.push((program.root().clone(), version));
        version
    }

    pub fn of_text(&mut self, text: &str) -> usize {
        let mut state = 0;
        let lines = text.trim_start_matches('\u{feff}').lines().map(|line| {
            let stored;
            (stored, state) = self.highlight(state, line);
            (stored, self.content_number(line.trim()))
        });
        let lines = lines.collect();
        self.add(lines)
    }

    /// A version in which the matched runs of each line stand out, and nothing else.
    pub fn of_matches<'a>(&mut self, lines: impl Iterator<Item = Vec<(&'a str, bool)>>) -> (usize, Vec<usize>) {
        let (mut state, mut stored, mut matched) = (0, vec![], vec![]);
        for (number, runs) in lines.enumerate() {
            let mut line;
            (line, state) = self.highlight(state, &runs.iter().map(|(run, _)| *run).collect::<String>());
            if runs.iter().any(|(_, is_match)| *is_match) {
                line = self.versions.lines.len();
                self.versions.lines.push(
                    runs.iter().map(|&(run, is_match)| (if is_match { "m" } else { "" }, run.to_owned())).collect(),
                );
                matched.push(number);
            }
            stored.push((line, 0));
        }
        (self.add(stored), matched)
    }

    /// The replaced stretches: where each starts and how long it is, before and after.
    pub fn changes(&self, before: usize, after: usize) -> Vec<[usize; 4]> {
        changes(&self.contents[before], &self.contents[after])
    }

    fn add(&mut self, lines: Vec<(usize, usize)>) -> usize {
        let stored: Vec<usize> = lines.iter().map(|(stored, _)| *stored).collect();
        let splices = changes(&self.last, &stored)
            .into_iter()
            .map(|[_, removed, at, added]| (at, removed, stored[at..at + added].to_vec()));
        self.versions.versions.push(splices.collect());
        self.last = stored;
        self.contents.push(lines.iter().map(|(_, content)| *content).collect());
        self.contents.len() - 1
    }

    fn content_number(&mut self, content: &str) -> usize {
        let next = self.content_numbers.len();
        *self.content_numbers.entry(content.to_owned()).or_insert(next)
    }

    fn highlight(&mut self, state: usize, text: &str) -> (usize, usize) {
        let key = (state, text.to_owned());
        if let Some(known) = self.highlighted.get(&key) {
            return *known;
        }
        let mut next = self.states[state].clone();
        let line = (text.len() <= LONGEST_HIGHLIGHTED_LINE).then(|| self.pieces(&mut next, text)).flatten();
        self.versions.lines.push(line.unwrap_or_else(|| vec![("", text.to_owned())]));
        let next = self.states.iter().position(|known| *known == next).unwrap_or_else(|| {
            self.states.push(next);
            self.states.len() - 1
        });
        *self.highlighted.entry(key).or_insert((self.versions.lines.len() - 1, next))
    }

    fn pieces(&self, (parser, scopes): &mut (ParseState, ScopeStack), text: &str) -> Option<Line> {
        let (text, mut line) = (format!("{text}\n"), Line::new());
        for (piece, change) in ScopeRegionIterator::new(&parser.parse_line(&text, &self.syntaxes).ok()?, &text) {
            scopes.apply(change).ok()?;
            let class_of =
                |name: String| CLASSES.iter().find(|(start, _)| name.starts_with(start)).map(|(_, class)| *class);
            let class = scopes.scopes.iter().rev().find_map(|scope| class_of(scope.build_string())).unwrap_or_default();
            match (line.last_mut(), piece.trim_end_matches('\n')) {
                (_, "") => {}
                (Some((last, text)), piece) if *last == class => text.push_str(piece),
                (_, piece) => line.push((class, piece.to_owned())),
            }
        }
        Some(line)
    }
}

fn changes(before: &[usize], after: &[usize]) -> Vec<[usize; 4]> {
    let operations = similar::capture_diff_slices(Algorithm::Patience, before, after);
    let changes = operations.iter().filter(|operation| !matches!(operation, DiffOp::Equal { .. }));
    changes
        .map(|change| {
            [change.old_range().start, change.old_range().len(), change.new_range().start, change.new_range().len()]
        })
        .collect()
}
