//! Blocks, and the notes between their statements.

use super::{
    Printer,
    reuse::{is_unchanged, same_leading_notes},
    statements::mode_pragma,
    writer::{Shift, follows_blank_line, indentation, starts_line},
};
use crate::{
    layout::{Key, Run, bytes},
    lower::trailing_notes,
    read::stream::{Conditional, File, encloses},
};
use optitrust_ast::{Form, Kind, Span, Term};
use std::sync::Arc;

/// What the statements of one block share.
struct Frame<'t> {
    indent: Vec<u8>,
    /// Moves the block's own lines to their new depth.
    shift: Shift,
    /// Where the inside of the block began in the source.
    opening: Option<usize>,
    /// Every note of the block, in order.
    notes: Vec<&'t Span>,
    /// The source that the last thing printed ends with.
    previous: Option<Span>,
    /// The notes that follow the last statement, and are not printed yet.
    pending: &'t [Span],
}

fn is_comment(note: &Span) -> bool {
    note.bytes().starts_with(b"/")
}

fn is_label(note: &Span) -> bool {
    note.bytes().ends_with(b":") && !is_comment(note) && !note.bytes().starts_with(b"#")
}

fn is_simple(statement: &Term) -> bool {
    statement.children().iter().all(|part| !matches!(part.kind(), Kind::Seq(_)))
}

fn follows(previous: Option<&Span>, next: &Span) -> bool {
    previous.is_some_and(|previous| Arc::ptr_eq(&previous.file, &next.file) && previous.end == next.start)
}

/// The statements, with the blocks that steps made and that declare nothing opened up.
fn flattened(block: &Term) -> Vec<&Term> {
    let is_idle = |term: &Term| {
        let has_notes =
            !(term.notes().before.is_empty() && term.notes().after.is_empty() && term.directives().is_empty());
        let declares = |statement: &Term| match statement.kind() {
            Kind::Opaque(opaque) if opaque.form == Form::Declaration => true,
            _ => statement.as_loop().is_none() && !statement.declared().is_empty(),
        };
        matches!(term.kind(), Kind::Seq(_))
            && term.span().is_none()
            && !has_notes
            && !term.statements().iter().any(declares)
    };
    block.statements().iter().flat_map(|term| if is_idle(term) { flattened(term) } else { vec![term] }).collect()
}

impl<'a> Printer<'a> {
    fn block_layout(&self, block: &Term) -> Option<&'a (Term, Option<Span>)> {
        self.unit?.layout.blocks.get(&block.span()?.into())
    }

    pub(super) fn was_braced(&self, block: &Term) -> bool {
        block.span().is_some_and(|span| span.bytes().starts_with(b"{"))
    }

    /// The body that follows a heading. Returns whether it ends with a brace.
    pub(super) fn body(&mut self, block: &Term, heading: Option<&Span>, indent: &[u8], needs_braces: bool) -> bool {
        let statements = flattened(block);
        let stands_alone = |only: &Term| {
            let is_statement =
                !matches!(only.kind(), Kind::Let(..) | Kind::Seq(_) | Kind::Opaque(_) | Kind::TypeDef(_));
            is_statement && only.notes().before.iter().chain(&only.notes().after).all(is_comment)
        };
        let has_lost_statements = self.block_layout(block).is_some_and(|(old, _)| old.statements().len() > 1);
        let may_omit = !needs_braces
            && match self.was_braced(block) {
                true => has_lost_statements && self.out.style.omits_braces,
                false => block.span().is_some() || self.out.style.omits_braces,
            };
        let shift =
            heading.map_or_else(Shift::default, |heading| Shift { to: indent.into(), ..self.out.shift_for(heading) });
        if may_omit && block.notes().after.is_empty() && matches!(statements[..], [only] if stands_alone(only)) {
            let mut frame = Frame {
                indent: self.out.deeper(indent),
                shift,
                opening: heading.map(|heading| heading.end),
                notes: vec![],
                previous: heading.cloned(),
                pending: &[],
            };
            let end = self.out.bytes.len();
            self.statements(&statements, &mut frame);
            self.trailing(&mut frame);
            if self.out.style.joins_lines && is_simple(statements[0]) && !(block.is_verbatim() && heading.is_some()) {
                self.out.join(end);
            }
            return false;
        }
        let gap = heading.zip(block.span()).filter(|(heading, span)| {
            self.was_braced(block) && Arc::ptr_eq(&heading.file, &span.file) && heading.end <= span.start
        });
        let gap = gap.map(|(heading, span)| Span::new(&span.file, heading.end..span.start));
        match gap.filter(|gap| crate::read::lex::tokens(gap.bytes()).is_empty()) {
            Some(gap) => self.copy(&gap, &shift),
            None if self.out.style.brace_on_own_line => self.out.line(indent),
            None => self.write(" "),
        }
        let is_own_line = starts_line(&self.out.bytes, self.out.bytes.len());
        self.braced(block, &if is_own_line { self.out.indent() } else { indent.into() });
        true
    }

    /// A block whose closing brace gets `indent`.
    pub(super) fn braced(&mut self, block: &Term, indent: &[u8]) {
        let statements = flattened(block);
        let tail_notes = if matches!(block.kind(), Kind::Seq(_)) { &block.notes().after[..] } else { &[] };
        let notes =
            statements.iter().flat_map(|term| term.notes().before.iter().chain(trailing_notes(term))).chain(tail_notes);
        let mut frame = Frame {
            indent: self.out.deeper(indent),
            shift: Shift::default(),
            opening: None,
            notes: notes.collect(),
            previous: None,
            pending: &[],
        };
        let layout = self.block_layout(block).zip(block.span());
        if let Some(((old, _), span)) = layout {
            let source = &span.file.bytes;
            frame.shift = Shift { from: indentation(source, span.end - 1).into(), to: indent.into() };
            if old.is_verbatim() && self.site.definitions.is_empty() && is_unchanged(block, old) && self.can_copy(span)
            {
                return self.copy(span, &frame.shift);
            }
            if starts_line(source, span.end - 1) {
                let first =
                    old.statements().iter().filter_map(Term::span).find(|first| starts_line(source, first.start));
                let level =
                    first.and_then(|first| indentation(source, first.start).strip_prefix(&frame.shift.from[..]));
                frame.indent =
                    level.filter(|level| !level.is_empty()).map_or(frame.indent, |level| [indent, level].concat());
                frame.opening = Some(span.start + 1);
                frame.previous = Some(Span::new(&span.file, span.start..span.start + 1));
            }
        }
        // A function's `#define`s stand at its start and its `#undef`s at its end, where no step can move past them.
        let is_undefine = |line: &Span| line.bytes()[1..].trim_ascii_start().starts_with(b"undef");
        let (undefines, defines): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.site.definitions).into_iter().partition(is_undefine);
        self.write("{");
        self.directives(&defines);
        for line in std::mem::take(&mut self.site.pins).iter().flat_map(|pin| pin.lines()) {
            self.out.line(if line.starts_with('#') { &[] } else { &frame.indent });
            self.write(line);
            self.out.close_line();
        }
        self.statements(&statements, &mut frame);
        let same_notes = |old: &Term| {
            frame.opening.is_some()
                && old.notes().after == tail_notes
                && old.statements().last().map_or(&[][..], trailing_notes) == frame.pending
        };
        let tail =
            layout.and_then(|((old, tail), _)| tail.as_ref().filter(|_| same_notes(old) && undefines.is_empty()));
        match tail.filter(|tail| self.can_copy_between(tail, &frame) && tail.bytes().contains(&b'\n')) {
            Some(tail) => self.copy(tail, &frame.shift),
            None => {
                self.trailing(&mut frame);
                tail_notes.iter().filter(|note| !is_label(note)).for_each(|note| self.note(note, &frame, true));
                self.directives(&undefines);
                self.out.line(indent);
            }
        }
        self.write("}");
    }

    fn directives(&mut self, lines: &[Span]) {
        for line in lines {
            self.out.line(indentation(&line.file.bytes, line.start));
            self.out.write(line.bytes());
            self.out.close_line();
        }
    }

    fn statements<'t>(&mut self, mut rest: &[&'t Term], frame: &mut Frame<'t>) {
        let (mut last, outer_typedefs) = (None::<&Term>, self.site.typedefs.len());
        let mut was_copied = true;
        while let Some(&first) = rest.first() {
            let run = self.unit.zip(first.span()).and_then(|(unit, span)| unit.layout.runs.get(&span.into()));
            let is_copy = |run: &&Run| {
                let same = |(position, (new, old)): (usize, (&&Term, &Term))| {
                    let same_between = (position == 0 || same_leading_notes(new, old))
                        && (position + 1 == run.members.len() || new.notes().after.is_empty());
                    let takes_pragma = run.members.len() == 1
                        && new.as_loop().is_some_and(|it| it.stop.span().is_some())
                        && run.span.bytes().starts_with(b"for")
                        && run.initialisation.is_none();
                    same_between && is_unchanged(new, old) && (takes_pragma || mode_pragma(new).is_none())
                };
                let has_start =
                    run.initialisation.as_ref().is_none_or(|old| last.is_some_and(|last| is_unchanged(last, old)));
                has_start
                    && rest.len() >= run.members.len()
                    && rest.iter().zip(&run.members).enumerate().all(same)
                    && self.can_copy(&run.span)
            };
            let copied = run.filter(is_copy);
            // On the last line of a rewritten loop, a statement would look like a part of its body.
            let has_moved = |last: &Term| last.span().is_some_and(|span| !starts_line(&span.file.bytes, span.start));
            let follows_block = (!was_copied || frame.opening.is_none() || last.is_some_and(has_moved))
                && last.is_some_and(|last| !is_simple(last));
            self.lead(first, run, copied.is_some() && !follows_block, last.is_none(), frame);
            was_copied = copied.is_some();
            let count = match copied {
                Some(run) => {
                    self.copy(&run.span, &self.out.shift_for(&run.span));
                    run.members.len()
                }
                None => self.rewritten(rest, run),
            };
            frame.previous = run.map(|run| run.span.clone());
            frame.pending = trailing_notes(rest[count - 1]);
            (last, rest) = (Some(rest[count - 1]), &rest[count..]);
            if let Kind::Opaque(opaque) = first.kind()
                && (opaque.text.starts_with("typedef") || opaque.text.starts_with("using "))
            {
                self.site.typedefs.push(opaque.text.clone());
            }
        }
        self.site.typedefs.truncate(outer_typedefs);
    }

    /// Prints the first statement, or the first few if one declaration can hold them. Returns how many.
    fn rewritten(&mut self, rest: &[&Term], run: Option<&Run>) -> usize {
        let first = rest[0];
        let is_macro_or_declaration = |run: &&Run| {
            let is_macro = self.unit.and_then(|unit| unit.stream.file_named(&run.span)).is_some_and(|file| {
                file.uses_in(&bytes(&run.span))
                    .first()
                    .is_some_and(|used| used.bytes.start == run.span.start && used.bytes.end + 1 >= run.span.end)
            });
            run.members.len() == 1
                && (is_macro || matches!(first.kind(), Kind::Let(..)))
                && first.as_loop().is_none()
                && self.can_copy(&run.span)
        };
        if let Some(text) =
            run.filter(is_macro_or_declaration).and_then(|run| self.patched(first, &run.members[0], &run.span))
        {
            let (start, indent) = (self.out.bytes.len(), self.out.indent());
            self.out.write(&text);
            self.out.wrap(start, &indent);
            return 1;
        }
        self.statement(first);
        let plain = |term: &Term| match term.kind() {
            Kind::Let(var, None) if var.ty().is_arithmetic() && var.is_automatic() && term.span().is_some() => {
                Some(var.clone())
            }
            _ => None,
        };
        let mut count = 1;
        while let Some((var, next)) =
            plain(first).zip(rest.get(count).filter(|next| next.span() == first.span()).and_then(|next| plain(next)))
        {
            let has_notes = !rest[count - 1].notes().after.is_empty() || !rest[count].notes().before.is_empty();
            if has_notes || !var.ty().same_as(next.ty()) || var.ty().qualifiers != next.ty().qualifiers {
                break;
            }
            self.out.bytes.pop();
            self.write(&format!(", {next};"));
            count += 1;
        }
        count
    }

    /// Everything from the end of the previous statement to the first token of this one.
    fn lead(&mut self, term: &Term, run: Option<&Run>, is_copy: bool, is_first: bool, frame: &mut Frame) {
        let may_share_line = (is_copy || is_simple(term) && is_first) && mode_pragma(term).is_none();
        // A statement that takes the place of another, and its notes, also takes the bytes before it.
        let replaced = self.unit.zip(frame.previous.as_ref()).and_then(|(unit, previous)| {
            unit.layout.runs.get(unit.layout.successors.get(&Key::at(previous, previous.end))?)
        });
        let reusable = [run, replaced].into_iter().flatten().find_map(|source| {
            let lead = source.lead.as_ref()?;
            let is_in_place = follows(frame.previous.as_ref(), lead);
            let fits =
                if lead.bytes().contains(&b'\n') { is_in_place || !is_first } else { is_in_place && may_share_line };
            let same_notes = same_leading_notes(term, &source.members[0]) && source.previous_notes == frame.pending;
            (fits && same_notes && self.can_copy_between(lead, frame)).then_some((source, lead))
        });
        if let Some((source, lead)) = reusable {
            let moved = || Shift { from: indentation(&lead.file.bytes, lead.end).into(), to: frame.indent.clone() };
            self.copy(lead, &if source.opening == frame.opening { frame.shift.clone() } else { moved() });
        } else {
            self.trailing(frame);
            for (position, note) in term.notes().before.iter().enumerate() {
                self.note(note, frame, !is_first || position > 0);
                // A label must be followed by a statement, which a declaration is not.
                if is_label(note)
                    && self.out.bytes.ends_with(note.bytes())
                    && matches!(term.kind(), Kind::Let(..) | Kind::Opaque(_))
                {
                    self.out.bytes.push(b';');
                }
            }
            let start = run.map(|run| {
                run.lead
                    .as_ref()
                    .filter(|_| !term.directives().is_empty())
                    .map_or(run.span.start, |lead| lead.end - lead.bytes().trim_ascii_start().len())
            });
            let has_blank_line =
                start.zip(run).is_some_and(|(start, run)| follows_blank_line(&run.span.file.bytes, start));
            if has_blank_line && !(is_first && term.notes().before.is_empty()) {
                self.out.line(b"");
            }
            self.out.line(&frame.indent);
            for directive in term.directives() {
                self.pragma(&directive.text, self.unit.is_some_and(|unit| unit.spells_pragma(&directive.text)));
            }
        }
        if term.is_unrolled() && self.unit.is_some() {
            let name = self.unroll();
            self.write(&format!("{name} "));
        } else if let Some(pragma) = mode_pragma(term) {
            self.pragma(&pragma, false);
        }
    }

    fn pragma(&mut self, text: &str, is_users: bool) {
        let ours = self.unit.filter(|_| !is_users).map(|unit| unit.pragma_lines(text));
        for line in ours.unwrap_or_else(|| vec![format!("#pragma {text}")]) {
            self.out.directive(line.as_bytes(), &self.out.indent(), self.out.style.indents_pragmas);
        }
    }

    fn can_copy_between(&self, gap: &Span, frame: &Frame) -> bool {
        let Some(file) = self.unit.and_then(|unit| unit.stream.file_named(gap)) else { return false };
        let is_whole = |conditional: &Conditional| {
            encloses(&bytes(gap), &conditional.bytes()) || is_intact(file, conditional, frame)
        };
        self.can_copy(gap) && file.conditionals_in(&bytes(gap)).all(is_whole)
    }

    fn trailing(&mut self, frame: &mut Frame) {
        for note in std::mem::take(&mut frame.pending) {
            if is_comment(note) && !starts_line(&note.file.bytes, note.start) {
                self.write(" ");
                self.copy(note, &self.out.shift_for(note));
                self.out.close_line();
            } else {
                self.note(note, frame, true);
            }
        }
    }

    /// A note on lines of its own.
    fn note(&mut self, note: &Span, frame: &Frame, may_skip_line: bool) {
        let file = self.unit.and_then(|unit| unit.stream.file_named(note));
        let conditional = file.and_then(|file| Some((file, file.conditionals_in(&bytes(note)).next()?)));
        if let Some((file, conditional)) =
            conditional.filter(|(file, conditional)| !is_intact(file, conditional, frame))
        {
            return self.inactive_branches(file, conditional, &bytes(note));
        }
        let is_label = is_label(note);
        let is_printable = if is_label {
            self.is_own(note) && self.site.labels.insert(note.start)
        } else {
            is_comment(note) || self.has_live_macros(note)
        };
        if !is_printable || self.unit.is_none() {
            return;
        }
        if may_skip_line && follows_blank_line(&note.file.bytes, note.start) {
            self.out.line(b"");
        }
        let is_directive = note.bytes().starts_with(b"#");
        let own_indent = indentation(&note.file.bytes, note.start);
        self.out.line(if is_directive || is_label && own_indent.is_empty() { own_indent } else { &frame.indent });
        self.copy(note, &if is_directive { frame.shift.clone() } else { self.out.shift_for(note) });

        self.out.close_line();
    }

    /// The inactive branches in one part of a conditional whose active code has moved away, each under its own `#if`.
    pub(super) fn inactive_branches(&mut self, file: &File, conditional: &Conditional, part: &std::ops::Range<usize>) {
        if !self.site.conditional_parts.insert(part.start) {
            return;
        }
        for branch in (0..conditional.branches.len()).filter(|&branch| Some(branch) != conditional.active) {
            let body = conditional.body(branch);
            let text = file.source.bytes[body.clone()].trim_ascii_end();
            if encloses(part, &body) && !text.is_empty() {
                self.out.line(b"");
                self.write(&format!("#if {}", super::pins::selects(conditional, branch)));
                self.out.copy(text, &Shift::default(), true);
                self.out.line(b"");
                self.write("#endif");
                self.out.close_line();
            }
        }
    }
}

/// Whether the block holds the parts of the conditional in their order, so that they can be printed as they are.
fn is_intact(file: &File, conditional: &Conditional, frame: &Frame) -> bool {
    let parts = conditional.parts();
    let own = frame.notes.iter().filter(|note| Arc::ptr_eq(&note.file, &file.source)).map(|note| bytes(note));
    let present: Vec<_> = own.filter(|note| parts.contains(note)).collect();
    !present.is_empty() && present.chunks(parts.len()).all(|chunk| chunk == parts)
}
