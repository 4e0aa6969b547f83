//! The whole file: the source's bytes, with the changed items replaced and what they need put before them.

use super::{
    Printer, Site,
    introduction::{start_of_head, start_of_introduction, start_of_outermost_block},
    pins::{Pins, Place, check_buildable},
    reuse::{is_unchanged, same_type},
    tidy,
    writer::line_start,
};
use crate::{
    Prelude, Unit,
    layout::{Key, bytes},
    read::{
        lex,
        stream::{File, INPUT},
    },
};
use optitrust_ast::{Diagnostic, Kind, Storage, Term, Type, Var};
use std::{collections::HashMap, ops::Range};

const QUIET: &str = "#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Warray-bounds\" /* Compilers cannot always tell which cells of a buffer are used. */
#ifndef __clang__
#pragma GCC diagnostic ignored \"-Wmaybe-uninitialized\"
#pragma GCC diagnostic ignored \"-Waggressive-loop-optimizations\"
#pragma GCC diagnostic ignored \"-Wstringop-overflow\"
#endif";

const QUIET_LENGTHS: &str = "#else
#pragma GCC diagnostic ignored \"-Wvla-extension\"
#endif";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Final,
    /// The items alone, as the steps have left them.
    Preview,
}

/// The items that one stretch of the source spells, and those that take their place.
struct Slot<'t> {
    bytes: Range<usize>,
    tokens: Range<usize>,
    old: Vec<&'t Term>,
    new: Vec<&'t Term>,
    /// New items that come before it and its comment.
    inserted: Vec<&'t Term>,
    /// Its bytes take the size or the type of a global that now has another type.
    is_stale: bool,
}

impl Slot<'_> {
    fn is_replaced(&self) -> bool {
        self.is_stale
            || self.old.len() != self.new.len()
            || !self.new.iter().zip(&self.old).all(|(new, old)| is_unchanged(new, old))
    }
}

fn slots<'t>(unit: &'t Unit, root: &'t Term) -> Vec<Slot<'t>> {
    let (mut slots, mut slot_of) = (Vec::<Slot>::new(), HashMap::new());
    for (item, span) in unit.root.statements().iter().filter_map(|item| Some((item, item.span()?))) {
        let range = bytes(unit.layout.runs.get(&span.into()).map_or(span, |run| &run.span));
        match slots.last_mut().filter(|last| range.start < last.bytes.end) {
            Some(last) => last.old.push(item),
            None => {
                let tokens = unit.layout.items.get(&span.into()).cloned().unwrap_or_default();
                slots.push(Slot {
                    bytes: range,
                    tokens,
                    old: vec![item],
                    new: vec![],
                    inserted: vec![],
                    is_stale: false,
                });
            }
        }
        slot_of.insert(item.id(), slots.len() - 1);
    }
    let own_tokens = unit.inserted.first().map_or(unit.stream.tokens.len(), |tokens| tokens.start);
    let (end, last_token) = (unit.source.bytes.len(), own_tokens.saturating_sub(1));
    slots.push(Slot {
        bytes: end..end,
        tokens: last_token..last_token,
        old: vec![],
        new: vec![],
        inserted: vec![],
        is_stale: false,
    });
    let (mut current, mut inserted) = (0, vec![]);
    for item in root.statements() {
        let by_span = || slots.iter().position(|slot| slot.old.iter().any(|old| old.span() == item.span()));
        match slot_of.get(&item.id()).copied().or_else(by_span).filter(|slot| *slot >= current) {
            Some(slot) => {
                current = slot;
                let Slot { new, inserted: before, .. } = &mut slots[slot];
                (if new.is_empty() { before } else { &mut *new }).append(&mut inserted);
                new.push(item);
            }
            None => inserted.push(item),
        }
    }
    let last = slots.len() - 1;
    slots[last].inserted = inserted;
    slots
}

/// The file, and the first reason why it would not be right.
pub fn print_file(unit: &Unit, root: &Term, prelude: &Prelude, mode: Mode) -> (Vec<u8>, Option<Diagnostic>) {
    let (file, source) = (&unit.stream.files[INPUT], &unit.source.bytes);
    let mut slots = slots(unit, root);
    let mut printer = Printer::new(Some(unit));
    let globals = |file: &Term| {
        file.statements()
            .iter()
            .flat_map(Term::declared)
            .filter(|var| !var.is_automatic())
            .cloned()
            .collect::<std::collections::BTreeSet<_>>()
    };
    printer.changed_globals = globals(&unit.root).difference(&globals(root)).cloned().collect();
    let current: HashMap<String, Var> = globals(root).into_iter().map(|var| (var.name().into(), var)).collect();
    let is_retyped = |old: &&Var| {
        !old.is_automatic() && current.get(old.name()).is_some_and(|new| new != *old && !same_type(new.ty(), old.ty()))
    };
    printer.changed_globals.extend(unit.layout.measured.values().filter(is_retyped).cloned());
    for slot in &mut slots {
        let mut measured = unit.layout.measured.range(Key::inside(&file.span(slot.bytes.clone())));
        slot.is_stale = measured.any(|(_, var)| is_retyped(&var));
    }
    slots.retain(|slot| slot.is_replaced() || !slot.inserted.is_empty());
    let items = slots.iter().flat_map(|slot| slot.new.iter().chain(&slot.inserted));
    let vars = items.flat_map(|item| {
        tidy::locals(item).into_iter().chain(tidy::named(item)).chain(item.as_function().map(|it| it.var.clone()))
    });
    printer.support.taken = vars.map(|var| var.name().to_owned()).collect();
    let newline = printer.out.style.newline;
    let lines = |lines: &[String]| {
        lines.iter().flat_map(|text| text.lines()).flat_map(|line| [line, newline]).collect::<String>().into_bytes()
    };
    let (mut edits, mut far_pins) = (Vec::<(Range<usize>, Vec<u8>)>::new(), vec![]);
    let mut pinned_build = vec![];
    for (position, slot) in slots.iter().enumerate() {
        let introduction = start_of_introduction(file, start_of_head(unit, &slot.bytes, slot.tokens.start));
        // What several functions share stands outside their namespaces.
        let outside = start_of_outermost_block(unit, slot.tokens.start);
        let (mut paragraphs, mut shared) = (vec![], vec![]);
        if position == 0 {
            let (place, includes) = includes(file, prelude, outside.unwrap_or(introduction));
            match place {
                Some(place) => edits.push((place..place, lines(&includes))),
                None => if outside.is_some() { &mut shared } else { &mut paragraphs }.push(lines(&includes)),
            }
        }
        let pinned = slot.new.iter().filter(|_| mode == Mode::Final && slot.is_replaced());
        let pins =
            Vec::from_iter(pinned.map(|item| {
                Pins::new(unit, item, slot.tokens.clone(), &printer.changed_globals, &prelude.known_helpers)
            }));
        let mut print = |items: &[&Term], pins: Vec<String>| {
            Vec::from_iter(items.iter().map(|item| printer.top_level(item, slot, root, mode, pins.clone())))
        };
        let inserted = print(&slot.inserted, vec![]);
        let inner_pins = pins.iter().flat_map(|pins| pins.at(Place::Inside)).collect();
        let replacement = slot.is_replaced().then(|| print(&slot.new, inner_pins));
        for template in prelude.templates.iter().filter(|_| position == 0) {
            let types = template.types.iter().enumerate();
            let text = types.fold(template.text.clone(), |text, (at, ty)| {
                let ty = if outside.is_some() { unnamed(ty) } else { ty.clone() };
                text.replace(&format!("@{at}"), &printer.declarator(&ty, ""))
            });
            printer.support.pending.extend(unit.shielded(&Vec::from_iter(text.lines().map(str::to_owned))));
        }
        let [pending, here] = [&mut printer.support.pending, &mut printer.support.pending_here].map(std::mem::take);
        if mode == Mode::Final {
            for pins in &pins {
                let is_new = |pin: &&String| !pinned_build.contains(*pin) && !unit.has_item(pin, introduction);
                let of_build = Vec::from_iter(pins.of_build.iter().filter(is_new).cloned());
                paragraphs.push(lines(&[&of_build[..], &pins.at(Place::Before)].concat()));
                pinned_build.extend(of_build);
            }
            if let Some(Err(problem)) = slot.new.iter().map(|item| check_buildable(unit, item)).find(Result::is_err) {
                printer.problem.get_or_insert(problem);
            }
            far_pins.extend(pins.into_iter().flat_map(|pins| pins.lines));
            let definitions = [lines(if position == 0 { &prelude.declarations } else { &[] }), lines(&pending)];
            if outside.is_some() { &mut shared } else { &mut paragraphs }.extend(definitions);
            paragraphs.push(lines(&here));
        }
        paragraphs.extend(inserted.into_iter().map(|item| [&item, newline.as_bytes()].concat()));
        if mode == Mode::Final
            && replacement.is_some()
            && slot.new.iter().any(|item| has_new_buffer(item) || unit.is_cpp() && has_variable_lengths(item))
        {
            let has_lengths = unit.is_cpp() && slot.new.iter().any(|item| has_variable_lengths(item));
            paragraphs.push(lines(&[if has_lengths { QUIET.replace("#endif", QUIET_LENGTHS) } else { QUIET.into() }]));
            let line_end = if source[slot.bytes.end..].starts_with(newline.as_bytes()) { "" } else { newline };
            let closing = [newline, "#pragma GCC diagnostic pop", line_end].concat();
            edits.push((slot.bytes.end..slot.bytes.end, closing.into()));
        }
        for (place, mut paragraphs) in [(outside.unwrap_or(introduction), shared), (introduction, paragraphs)] {
            paragraphs.retain(|paragraph| !paragraph.is_empty());
            let mut before: Vec<u8> =
                paragraphs.into_iter().flat_map(|paragraph| [paragraph, newline.into()]).flatten().collect();
            if !before.is_empty() && line_start(source, place) != place {
                before.splice(..0, newline.bytes());
            }
            edits.push((place..place, before));
        }
        match replacement {
            Some(items) if items.is_empty() => {
                let spaces = source[slot.bytes.end..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
                edits.push((introduction..slot.bytes.end + spaces, vec![]));
            }
            Some(items) => edits.push((
                slot.bytes.clone(),
                items.join(newline.repeat(1 + usize::from(slot.old[0].as_function().is_some())).as_bytes()),
            )),
            None => {}
        }
    }
    let mut closing_pins = vec![];
    for (place, pin) in far_pins {
        match place {
            Place::End => closing_pins.push(pin),
            // A rewritten item has pins of its own for what is inside it.
            Place::At(offset)
                if !slots
                    .iter()
                    .any(|slot| slot.is_replaced() && slot.bytes.contains(&offset) && slot.bytes.start < offset) =>
            {
                let start = start_of_introduction(file, offset);
                let opening = if line_start(source, start) == start { "" } else { newline };
                edits.push((start..start, [opening.into(), lines(&[pin])].concat()));
            }
            _ => {}
        }
    }
    if !closing_pins.is_empty() {
        edits.push((source.len()..source.len(), [newline.into(), lines(&closing_pins)].concat()));
    }
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut output, mut copied) = (vec![], 0);
    for (range, text) in edits {
        output.extend(&source[copied..range.start.max(copied)]);
        output.extend(text);
        copied = range.end.max(copied);
    }
    output.extend(&source[copied..]);
    (output, printer.problem)
}

fn has_variable_lengths(item: &Term) -> bool {
    item.descendants().flat_map(Term::declared).any(|var| super::cpp::has_variable_rows(&var.ty().decayed()))
}

/// The type without the names that the user has for it.
fn unnamed(ty: &Type) -> Type {
    let mut plain = ty.element().map_or(ty.clone(), |element| ty.with_element(unnamed(element)));
    plain.spelling = None;
    plain
}

/// Whether a step has declared a variable with no value.
fn has_new_buffer(item: &Term) -> bool {
    let is_new =
        |term: &Term, var: &Var| var.storage() == Storage::Scratch || term.span().is_none() && var.is_automatic();
    item.descendants().any(|term| matches!(term.kind(), Kind::Let(var, None) if is_new(term, var)))
}

/// The `#include` lines that are missing before `offset`, and the end of the file's own such lines if it has any.
fn includes(file: &File, prelude: &Prelude, offset: usize) -> (Option<usize>, Vec<String>) {
    let is_unconditional = |line: &&Range<usize>| !file.conditionals.iter().any(|it| it.bytes().contains(&line.start));
    let lines = file.definitions_in(&(0..offset)).iter().filter(is_unconditional);
    let header = |line: &Range<usize>| {
        Some(
            lex::joined(&file.directive(line))
                .strip_prefix("include")?
                .trim()
                .strip_prefix('<')?
                .strip_suffix('>')?
                .to_owned(),
        )
    };
    let present: Vec<(String, usize)> = lines.filter_map(|line| Some((header(line)?, line.end))).collect();
    let missing = prelude.includes.iter().filter(|wanted| !present.iter().any(|(name, _)| name == *wanted));
    let line_end = |end: usize| Some(end + file.source.bytes[end..].iter().position(|&byte| byte == b'\n')? + 1);
    (present.last().and_then(|(_, end)| line_end(*end)), missing.map(|name| format!("#include <{name}>")).collect())
}

impl Printer<'_> {
    /// What stands before an item that a step has added.
    fn introduction(&mut self, item: &Term, root: &Term) {
        let comments = item.notes().before.iter().map(|comment| comment.text().into_owned());
        let pragmas = item.directives().iter().map(ToString::to_string);
        let is_added = |span: &optitrust_ast::Span| {
            self.unit.is_some_and(|unit| !std::sync::Arc::ptr_eq(&unit.source, &span.file))
        };
        if !item.span().is_some_and(is_added) {
            return;
        }
        for line in comments.chain(pragmas).flat_map(|text| Vec::from_iter(text.lines().map(str::to_owned))) {
            self.write(&line);
            self.out.line(b"");
        }
        let var = item.as_function().map(|function| &function.var).or(item.declared().first());
        let is_static = |var: &&optitrust_ast::Var| self.unit.is_some_and(|unit| unit.is_internal(var.name()));
        if var.filter(is_static).is_some_and(|var| !root.statements().iter().any(|other| other.mentions(var))) {
            self.write("__attribute__((unused)) ");
        }
    }

    fn top_level(&mut self, item: &Term, slot: &Slot, root: &Term, mode: Mode, pins: Vec<String>) -> Vec<u8> {
        let Some(unit) = self.unit else { return vec![] };
        let file = &unit.stream.files[INPUT];
        let old = slot.old.iter().copied().find(|old| old.id() == item.id() || old.span() == item.span());
        let run = old.and_then(Term::span).and_then(|span| unit.layout.runs.get(&span.into()));
        if let Some(run) =
            run.filter(|run| !slot.is_stale && matches!(&run.members[..], [only] if is_unchanged(item, only)))
        {
            return run.span.bytes().into();
        }
        let span = old.map(|_| file.span(slot.bytes.clone()));
        let epoch = unit.stream.origins.get(slot.tokens.start).map_or(0, |origin| origin.epoch);
        let definitions = span
            .iter()
            .flat_map(|span| file.definitions_in(&bytes(span)))
            .map(|line| file.span(line.clone()))
            .collect();
        let mut item = tidy::without_captures(item, old, unit, epoch);
        if let Some(old) =
            old.filter(|old| mode == Mode::Final && old.as_function().is_some() && item.as_function().is_some())
        {
            item = tidy::without_new_warnings(&item, old, root, unit);
        }
        if unit.build.dialect.wraps {
            item = crate::wrapping::implicit(&item);
        }
        if unit.is_cpp() {
            item = super::cpp::adapted(&item, unit);
        }
        self.site = Site {
            namespace: unit
                .globals
                .homes
                .get(&slot.tokens.start)
                .map(|home| home.namespace.clone())
                .unwrap_or_default(),
            returns_reference: item
                .as_function()
                .is_some_and(|own| super::reuse::result(&own.var).qualifiers.reference),
            span: span.clone(),
            token: slot.tokens.start,
            epoch,
            definitions,
            pins,
            locals: tidy::locals(&item),
            out_of_reach: super::measured::out_of_reach(unit, &item),
            ..Site::default()
        };
        if let Err(problem) = self.declare_missing(&item, root, unit) {
            self.problem.get_or_insert(problem);
        }
        self.out.style.follow(span.as_ref().map_or(&[], |span| span.bytes()));
        let bodies = old.into_iter().flat_map(Term::descendants).filter_map(Term::as_loop).map(|header| &header.body);
        self.out.style.omits_braces =
            bodies.into_iter().any(|body| matches!(body.kind(), Kind::Seq(_)) && !self.was_braced(body));
        if old.is_none() {
            self.introduction(&item, root);
        }
        match item.span().filter(|_| {
            old.is_none() && item.is_verbatim() && matches!(item.kind(), Kind::Opaque(_) | Kind::TypeDef(_))
        }) {
            Some(span) => self.copy(span, &Default::default()),
            None => self.item(&item),
        }
        // Inactive branches whose statements are gone, or that stood inside a rewritten expression.
        for conditional in span.iter().flat_map(|span| file.conditionals_in(&bytes(span))) {
            let parts = conditional.parts();
            let own = parts.iter().filter(|part| part.start >= slot.bytes.start);
            own.for_each(|part| self.inactive_branches(file, conditional, part));
        }
        let style = self.out.style.clone();
        std::mem::replace(&mut self.out, super::writer::Writer::new(style)).bytes
    }
}
