//! Where the terms that `show` matched are in the text of a program.

use optitrust_ast::{Kind, NodeId, Term, Var};
use optitrust_steps::StepRecord;
use std::ops::Range;

/// Each costs a printing of the file.
const MOST_HIGHLIGHTS: usize = 100;

/// The program's text, and the bytes of each match.
///
/// The printer does not say where it puts a term, so the text is compared with one that has a stand-in for it.
pub fn highlighted(record: &StepRecord) -> (String, Vec<Range<usize>>) {
    let shown = &record.shown[..record.shown.len().min(MOST_HIGHLIGHTS)];
    let replaced = |root: &Term, id: NodeId, new: &dyn Fn(&Term) -> Term| {
        root.path_to(id).map_or(root.clone(), |path| root.replace_at(&path, new(root.at(&path))))
    };
    // The code around a stand-in is laid out afresh, so it must be in the text compared with, too.
    let root = shown
        .iter()
        .fold(record.before().root().clone(), |root, &id| replaced(&root, id, &|term| term.with_notes(|_| ())));
    let text = record.before().unit().preview(&root);
    let ranges =
        shown.iter().map(|&id| difference(&text, &record.before().unit().preview(&replaced(&root, id, &stand_in))));
    (text.clone(), ranges.collect())
}

fn stand_in(term: &Term) -> Term {
    let name = Term::var(&Var::local("\u{1}", term.ty().clone()));
    match term.kind() {
        Kind::Seq(_) => term.with_statements(vec![name]),
        _ => term.with_kind(name.kind().clone()),
    }
}

/// The part of `text` between what it has in common with `other` at the start and at the end.
fn difference(text: &str, other: &str) -> Range<usize> {
    let start = text.floor_char_boundary(text.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count());
    let common_end =
        text[start..].bytes().rev().zip(other.bytes().skip(start).rev()).take_while(|(a, b)| a == b).count();
    start..text.ceil_char_boundary(text.len() - common_end)
}

/// For each line of `text`, the parts of it that `ranges` cover, without the indentation.
pub fn by_line<'a>(text: &'a str, ranges: &'a [Range<usize>]) -> impl Iterator<Item = Vec<(&'a str, bool)>> {
    let mut offset = 0;
    text.split_inclusive('\n').map(move |whole| {
        let (line, start) = (whole.trim_end(), offset);
        offset += whole.len();
        let indent = line.len() - line.trim_start().len();
        let is_covered = |at: usize| at >= indent && ranges.iter().any(|range| range.contains(&(start + at)));
        let letters: Vec<_> =
            line.char_indices().map(|(at, letter)| (at..at + letter.len_utf8(), is_covered(at))).collect();
        let runs = letters.chunk_by(|a, b| a.1 == b.1);
        runs.map(|run| (&line[run[0].0.start..run[run.len() - 1].0.end], run[0].1)).collect()
    })
}
