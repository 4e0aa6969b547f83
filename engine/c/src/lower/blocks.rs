//! Blocks, and the comments, pragmas and other lines between their statements.

use super::{
    Lowerer,
    directives::{has_meaning, is_statement},
};
use crate::{
    layout::{Key, Run},
    read::{lex::Class, stream::File},
};
use lang_c::{
    ast::{BlockItem, Statement},
    span::Node,
};
use optitrust_ast::{Kind, Name, Span, Term};
use std::ops::Range;

/// The statements of a block so far.
#[derive(Default)]
pub(super) struct Block {
    pub statements: Vec<Term>,
    /// The last token of the last statement, or the token that opens the block.
    previous: Option<usize>,
    /// The offset after the token that opens the block.
    opening: Option<usize>,
    /// The first token and first statement of the run that is not complete yet, and the bytes before it.
    open: Option<(usize, usize, Option<Span>)>,
    runs: Vec<(Range<usize>, Span, Option<Span>)>,
    /// The positions of the loops that take their start from the previous statement.
    counted: Vec<usize>,
}

impl Block {
    pub fn after(token: usize) -> Self {
        Self { previous: Some(token), ..Self::default() }
    }
}

impl Lowerer<'_> {
    pub(super) fn braced(&mut self, items: &[Node<BlockItem>], tokens: &Range<usize>) -> Term {
        let mut block = Block::after(tokens.start);
        for item in items {
            let terms = self.block_item(item);
            self.append(&mut block, terms, self.item_tokens(item));
        }
        let (after, _, tail) = self.cross_gap(&mut block, tokens.end - 1);
        let statements = self.finish(block);
        let term = self.placed(Term::seq(statements), tokens).with_notes(|notes| notes.after = after);
        let is_written = |at: usize| self.stream.tokens[at].frames.is_empty();
        if let Some(span) = term.span().filter(|_| is_written(tokens.start) && is_written(tokens.end - 1)) {
            self.layout.blocks.insert(span.into(), (term.clone(), tail));
        }
        term
    }

    /// The body of a loop or branch, as a block.
    pub(super) fn body(&mut self, node: &Node<Statement>) -> Term {
        let (tokens, start) = (self.statement_tokens(node), self.offsets.with_attributes(node.span).start);
        let statement = self.statement(node);
        let is_plain_block = matches!(node.node, Statement::Compound(_)) && !self.stream.pragmas.contains_key(&start);
        if let Some(block) = statement.as_ref().filter(|_| is_plain_block) {
            return block.clone();
        }
        let mut block = Block { previous: start.checked_sub(1), ..Block::default() };
        self.append(&mut block, statement.into_iter().collect(), tokens.clone());
        let statements = self.finish(block);
        self.placed(Term::seq(statements), &tokens)
    }

    /// Adds the statements that `tokens` spell.
    pub(super) fn append(&mut self, block: &mut Block, mut terms: Vec<Term>, tokens: Range<usize>) {
        let Some(first) = terms.first_mut() else { return };
        let (before, pragmas, lead) = self.cross_gap(block, tokens.start);
        if let Some(counted) = block
            .statements
            .last()
            .filter(|_| pragmas.is_empty() && !self.is_literal())
            .and_then(|last| super::idioms::counted_after(last, first, &self.stream.dialect))
        {
            *first = counted;
            block.counted.push(block.statements.len());
        }
        if !before.is_empty() {
            *first = first.with_notes(|notes| notes.before = before);
        }
        // A statement has its directives already, but a declaration does not.
        if !pragmas.is_empty() && first.directives().is_empty() {
            *first = first.with_directives(pragmas.iter().map(|pragma| self.directive(pragma, tokens.start)).collect());
        }
        let (start, position, lead) = block.open.take().unwrap_or((tokens.start, block.statements.len(), lead));
        block.statements.append(&mut terms);
        block.previous = Some(tokens.end - 1).filter(|_| !self.at_file_scope());
        let whole = start..tokens.end;
        let span = if self.at_file_scope() {
            self.stream.locate(&whole).and_then(|(span, is_exact)| is_exact.then_some(span))
        } else {
            self.exact_span(&whole)
        };
        match span {
            Some(span) => block.runs.push((position..block.statements.len(), span, lead)),
            None if !self.stream.is_cut_at(&(tokens.end..tokens.end), 0) => block.open = Some((start, position, lead)),
            None => {}
        }
    }

    pub(super) fn finish(&mut self, block: Block) -> Vec<Term> {
        for (members, span, lead) in block.runs {
            let opening = block.opening;
            let previous = members.start.checked_sub(1).map(|previous| &block.statements[previous]);
            let previous_notes = previous.map_or(&[][..], trailing_notes).to_vec();
            let initialisation = previous.filter(|_| block.counted.contains(&members.start)).cloned();
            let members = block.statements[members].to_vec();
            if let Some(key) = members[0].span().map(Into::into) {
                self.layout.successors.extend(lead.iter().map(|lead| (Key::at(lead, lead.start), key)));
                self.layout.runs.insert(key, Run { members, span, lead, opening, previous_notes, initialisation });
            }
        }
        block.statements
    }

    /// Hands out what stands between the last statement and `token`. Returns the notes and pragmas of what starts
    /// there, and the bytes in between if they hold nothing else.
    fn cross_gap(&mut self, block: &mut Block, token: usize) -> (Vec<Span>, Vec<Name>, Option<Span>) {
        let Some(previous) = block.previous else { return Default::default() };
        let stream = self.stream;
        let pragmas = stream.pragmas.range(previous + 1..=token).flat_map(|(_, pragmas)| pragmas);
        let (alone, pragmas): (Vec<Name>, Vec<Name>) =
            pragmas.filter(|it| has_meaning(it)).cloned().partition(|it| is_statement(it));
        let gap = stream.file_of(token).zip(stream.gap(previous, token));
        if block.statements.is_empty() {
            block.opening = gap.as_ref().map(|(_, gap)| gap.start);
        }
        let mut notes = vec![];
        if let Some((file, gap)) = &gap {
            notes = notes_in(file, gap, !(alone.is_empty() && pragmas.is_empty()));
            let on_its_line = |note: &Span| {
                !file.source.bytes[gap.start..note.start].contains(&b'\n') && note.bytes().starts_with(b"/")
            };
            let closes =
                |note: &Span| file.conditionals_in(&(note.start..note.end)).any(|it| it.bytes().start < gap.start);
            let count = notes.iter().rposition(|note| on_its_line(note) || closes(note)).map_or(0, |last| last + 1);
            if let Some(last) =
                block.statements.last_mut().filter(|last| count > 0 && !matches!(last.kind(), Kind::Seq(_)))
            {
                *last = last.with_notes(|own| own.after = notes.drain(..count).collect());
            }
        }
        let lead = gap
            .filter(|(file, gap)| alone.is_empty() && file.definitions_in(gap).is_empty())
            .map(|(file, gap)| file.span(gap));
        for pragma in alone {
            block.statements.push(self.standalone(&pragma, token));
        }
        (notes, pragmas, lead)
    }
}

/// The notes that follow a statement. Those of a block are inside it.
pub fn trailing_notes(statement: &Term) -> &[Span] {
    if matches!(statement.kind(), Kind::Seq(_)) { &[] } else { &statement.notes().after }
}

/// Comments, parts of conditionals, pragmas without meaning, idle labels, and macros that expand to nothing.
fn notes_in(file: &File, gap: &Range<usize>, has_meaningful_pragmas: bool) -> Vec<Span> {
    let (mut notes, mut covered, mut in_tokens) = (Vec::<Range<usize>>::new(), 0, false);
    for lexeme in file.lexemes_in(gap) {
        let bytes = lexeme.bytes.clone();
        if bytes.start < covered {
            continue;
        }
        let was_in_tokens = std::mem::take(&mut in_tokens);
        let used = file.uses_in(&bytes).first();
        let note = match (lexeme.class, file.conditionals_in(&bytes).next()) {
            (Class::Comment, _) => Some(bytes),
            (_, Some(conditional)) if file.only_guards_pragmas(conditional) && has_meaningful_pragmas => None,
            (_, Some(conditional)) => conditional.parts().into_iter().find(|part| part.contains(&bytes.start)),
            (Class::Directive, None) => {
                let words = file.directive(&bytes);
                let is_meaningful = words.first().is_some_and(|it| &*it.text == "pragma")
                    && has_meaning(&crate::read::lex::joined(&words[1..]));
                (!is_meaningful && file.definitions_in(&bytes).is_empty()).then_some(bytes)
            }
            _ if used.is_some_and(|used| used.has_pragma) && has_meaningful_pragmas => {
                covered = used.map_or(covered, |used| used.bytes.end);
                None
            }
            _ if &*lexeme.text == ";" && !was_in_tokens => None,
            _ => {
                in_tokens = !matches!(&*lexeme.text, ";" | ":");
                let start = notes.pop_if(|_| was_in_tokens).map_or(bytes.start, |earlier| earlier.start);
                Some(start..used.map_or(bytes.end, |used| used.bytes.end))
            }
        };
        covered = note.as_ref().map_or(covered, |note| note.end);
        notes.extend(note);
    }
    notes.into_iter().map(|note| file.span(note)).collect()
}
