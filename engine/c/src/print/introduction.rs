//! Where an item begins for its reader, so that nothing is put between it and what belongs to it.

use super::writer::{follows_blank_line, line_start, starts_line};
use crate::{
    Unit,
    read::{
        lex::{self, Class},
        stream::{File, INPUT},
    },
};
use std::ops::Range;

/// The start of the item with the parts of its head that give no token here: an empty macro, or what an `#if` holds.
pub fn start_of_head(unit: &Unit, item: &Range<usize>, first_token: usize) -> usize {
    let file = &unit.stream.files[INPUT];
    let previous = first_token.checked_sub(1).filter(|at| unit.stream.origins[*at].file == Some(INPUT));
    let floor = previous.and_then(|at| unit.stream.locate(&(at..at + 1))).map_or(0, |(span, _)| span.end);
    let (mut start, mut limit) = (item.start, floor);
    for lexeme in file.lexemes_in(&(floor.min(item.start)..item.start)).iter().rev() {
        let line = (lexeme.class == Class::Directive).then(|| lex::joined(&file.directive(&lexeme.bytes)));
        match line.as_deref() {
            _ if lexeme.class == Class::Comment || file.conditional_at.contains_key(&lexeme.bytes.start) => {}
            Some(line) if line.starts_with("pragma omp declare") => start = lexeme.bytes.start,
            None if ![";", "{", "}"].contains(&&*lexeme.text) => start = lexeme.bytes.start,
            _ => {
                limit = lexeme.bytes.end;
                break;
            }
        }
    }
    let head = start..item.end;
    let ends_inside =
        file.conditionals_in(&head).map(|conditional| conditional.bytes()).filter(|it| it.end <= head.end);
    Some(ends_inside.fold(start, |start, it| start.min(it.start))).filter(|start| *start >= limit).unwrap_or(item.start)
}

/// The place before the namespaces and `extern "C"` blocks round an item, and before an `#if` that holds their opening.
pub fn start_of_outermost_block(unit: &Unit, first_token: usize) -> Option<usize> {
    let (file, opening) = (&unit.stream.files[INPUT], unit.globals.homes.get(&first_token)?.opening?);
    let (span, _) =
        unit.stream.locate(&(opening..opening + 1)).filter(|_| unit.stream.origins[opening].file == Some(INPUT))?;
    let item = unit.stream.locate(&(first_token..first_token + 1))?.0.start;
    let around =
        file.conditionals.iter().map(|own| own.bytes()).filter(|own| own.contains(&span.start) && own.end <= item);
    Some(start_of_introduction(file, around.fold(span.start, |start, own| start.min(own.start))))
}

/// Where the comments and pragmas that belong to the item at `offset` begin.
pub fn start_of_introduction(file: &File, mut offset: usize) -> usize {
    let source = &file.source.bytes;
    for lexeme in file.lexemes_in(&(0..offset)).iter().rev() {
        let is_pragma =
            lexeme.class == Class::Directive && lex::joined(&file.directive(&lexeme.bytes)).starts_with("pragma omp");
        if !is_pragma
            && (lexeme.class != Class::Comment
                || follows_blank_line(source, offset)
                || !starts_line(source, lexeme.bytes.start))
        {
            break;
        }
        offset = lexeme.bytes.start;
    }
    if starts_line(source, offset) { line_start(source, offset) } else { offset }
}
