//! Pins for the `#if`s that chose the code which a proof has read.

use super::{Pins, Place};
use crate::{
    layout::bytes,
    machine::{FORKS, controls_floats},
    read::{
        lex::{self, Class, Lexeme},
        library,
        macros::{Author, Epoch, Macro},
        stream::{Conditional, File, INPUT, Stream, encloses},
    },
};
use optitrust_ast::{has_word, words};
use std::{collections::BTreeSet, ops::Range, sync::Arc};

/// Every compiler that takes the output agrees on whether these are defined.
const SETTLED: [&str; 5] = ["defined", "__GNUC__", "__cplusplus", "_MSC_VER", "_WIN32"];
/// What a rival may bring that is no name of the user's.
pub const ANY_NAME: &str = "#any";
pub const FLOAT_MODES: &str = "#modes";
pub const ERRNO: &str = "#errno";
pub const FORK: &str = "#fork";

fn is_simple(condition: &str) -> bool {
    !condition.contains([' ', '|', '&', '?', '<', '>', '=', '+', '-', '^', '*', '%', '/'])
}

/// A bare name may be a macro without parentheses of its own.
fn negated(condition: &str) -> String {
    match condition.strip_prefix('!') {
        Some(positive) if is_simple(positive) => positive.into(),
        _ if is_simple(condition) && condition.ends_with(')') => format!("!{condition}"),
        _ => format!("!({condition})"),
    }
}

fn combined(conditions: Vec<String>, operator: &str) -> String {
    let is_alone = conditions.len() == 1;
    let is_tight = |condition: &str| is_alone || is_simple(condition) && condition.ends_with(')');
    conditions
        .into_iter()
        .map(|it| if is_tight(&it) { it } else { format!("({it})") })
        .collect::<Vec<_>>()
        .join(operator)
}

/// The condition under which a branch is taken.
pub fn selects(conditional: &Conditional, branch: usize) -> String {
    let earlier = conditional.branches[..branch].iter().flat_map(|it| &it.condition).map(|it| negated(it));
    combined(earlier.chain(conditional.branches[branch].condition.clone()).collect(), " && ")
}

/// The condition under which another branch is taken than was.
pub fn differs(conditional: &Conditional) -> String {
    let (earlier, rest) = conditional.branches.split_at(conditional.active.unwrap_or(conditional.branches.len()));
    let own = rest.first().and_then(|active| active.condition.as_deref()).map(negated);
    combined(earlier.iter().filter_map(|it| it.condition.clone()).chain(own).collect(), " || ")
}

/// The conditionals round a place in a file, and round each `#include` that led there.
fn enclosing<'a>(stream: &'a Stream, file: &'a File, place: &Range<usize>) -> Vec<(&'a File, &'a Conditional)> {
    let own = file.conditionals.iter().filter(|it| encloses(&it.bytes(), place)).map(|it| (file, it));
    let outer = file.included_at.map(|(outer, at)| enclosing(stream, &stream.files[outer], &(at..at + 1)));
    own.chain(outer.into_iter().flatten()).collect()
}

/// Whether the conditional defines the name that it tests, as a header's guard and a default do.
fn defines_own_name(file: &File, conditional: &Conditional) -> bool {
    let condition = differs(conditional);
    let is_tested =
        |line: &Range<usize>| matches!(&file.directive(line)[..], [_, name, ..] if has_word(&condition, &name.text));
    file.definitions_in(&conditional.bytes()).iter().any(is_tested)
}

/// A conditional whose idle branches would define or undefine these names, give them to a pragma, or use state that the
/// proofs took to be unused.
pub struct Rival<'a> {
    file: &'a File,
    conditional: &'a Conditional,
    names: BTreeSet<String>,
}

pub fn rivals(stream: &Stream) -> Vec<Rival<'_>> {
    let conditionals = stream.files.iter().flat_map(|file| file.conditionals.iter().map(move |it| (file, it)));
    let rival = |(file, conditional)| {
        let (file, conditional): (&File, &Conditional) = (file, conditional);
        let is_input = std::ptr::eq(file, &stream.files[INPUT]);
        let parts = conditional.parts();
        let names =
            BTreeSet::from_iter(parts.iter().flat_map(|part| brought_by(file, file.lexemes_in(part), is_input)));
        // It guards a header or gives a default, which is pinned by its value.
        let gives_way = words(&differs(conditional)).any(|word| names.contains(word));
        (!names.is_empty() && !gives_way).then_some((file, conditional, names))
    };
    conditionals.filter_map(rival).map(|(file, conditional, names)| Rival { file, conditional, names }).collect()
}

/// The names to which idle code would give another meaning.
fn brought_by(file: &File, idle: &[Lexeme], is_input: bool) -> Vec<String> {
    let (mut names, mut depth, mut declarator) = (vec![], 0, None);
    let code = Vec::from_iter(idle.iter().filter(|lexeme| lexeme.class != Class::Comment));
    for (at, lexeme) in code.iter().enumerate() {
        let next = code.get(at + 1).map_or("", |next| &next.text);
        match &*lexeme.text {
            _ if lexeme.class == Class::Directive => {
                names.extend(brought_by_line(&file.directive(&lexeme.bytes), is_input))
            }
            "(" | "{" => depth += 1,
            ")" if depth == 1 && next == "{" => {
                depth = 0;
                names.extend(declarator.take());
            }
            ")" | "}" => depth -= 1,
            "weak" | "__weak__" => names.push(ANY_NAME.into()),
            "errno" => names.push(ERRNO.into()),
            word if controls_floats(word) => names.push(FLOAT_MODES.into()),
            word if FORKS.contains(&word) && next == "(" => names.push(FORK.into()),
            word if depth == 0 && next == "(" => declarator = Some(word.to_owned()),
            _ => {}
        }
    }
    names
}

fn brought_by_line(line: &[Lexeme], is_input: bool) -> Vec<String> {
    let words = Vec::from_iter(line.iter().map(|word| word.text.to_string()));
    let header = || words[1..].concat().trim_matches(['<', '>', '"']).to_owned();
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["define" | "undef", name, ..] => vec![name.into()],
        ["include", ..] if is_input && !library::is_standard(&header()) => vec![ANY_NAME.into()],
        ["pragma", "pack", ..] if is_input => vec![ANY_NAME.into()],
        ["pragma", "STDC", "FENV_ACCESS" | "FENV_ROUND", ..] => vec![FLOAT_MODES.into()],
        ["pragma", "weak" | "redefine_extname", ..] | ["pragma", "omp", "threadprivate", ..] => words,
        _ => vec![],
    }
}

/// Whether it includes our header where there is one, and otherwise defines its clauses as nothing.
fn only_drops_contracts(file: &File, conditional: &Conditional) -> bool {
    let text = String::from_utf8_lossy(&file.source.bytes[conditional.bytes()]);
    let is_harmless = |line: &str| {
        let code = String::from_iter(line.split("//").next().unwrap_or(line).split_whitespace());
        let is_empty_clause =
            code.starts_with("#define__") && code.find(')') == Some(code.len() - 1) && !line.contains(" (");
        is_empty_clause
            || ["", "#if__has_include(<optitrust.h>)", "#include<optitrust.h>", "#else", "#endif"].contains(&&*code)
    };
    text.lines().all(is_harmless)
}

impl Pins<'_> {
    /// The conditions that chose one definition among several.
    pub(super) fn conditions_around(&mut self, file: &File, place: &Range<usize>) {
        for (file, conditional) in enclosing(&self.unit.stream, file, place) {
            self.outer_condition(file, conditional);
        }
    }

    fn outer_condition(&mut self, file: &File, conditional: &Conditional) {
        let own = self.unit.stream.locate(&self.tokens).map(|(span, _)| span);
        let holds_item =
            own.is_some_and(|own| Arc::ptr_eq(&own.file, &file.source) && encloses(&conditional.bytes(), &bytes(&own)));
        // The tests of our header choose only whether a name exists, or how a clause comes to nothing.
        let is_ours = file.source.name.ends_with("optitrust.h") || only_drops_contracts(file, conditional);
        if !holds_item && !is_ours && !words(&differs(conditional)).all(|word| SETTLED.contains(&word)) {
            self.condition(file, conditional, false);
        }
    }

    pub(super) fn condition(&mut self, file: &File, conditional: &Conditional, is_inside: bool) {
        let condition = differs(conditional);
        let means_the_same = |epoch| self.means_the_same(conditional, epoch);
        let place = match () {
            _ if !lex::tokens(condition.as_bytes()).iter().any(|word| word.class == Class::Word) => return,
            _ if is_inside || means_the_same(self.epoch) && conditional.epoch <= self.epoch => Place::Before,
            _ if means_the_same(self.unit.stream.macros.now) => Place::End,
            // A header's guard chooses nothing, and a default is pinned by its value.
            _ if defines_own_name(file, conditional) && conditional.branches.len() == 1 => return,
            _ => return self.condition_elsewhere(file, conditional),
        };
        self.forbid(&condition, place);
    }

    /// Pins a condition whose macros have changed by the time of the rewritten item.
    pub(super) fn condition_elsewhere(&mut self, file: &File, conditional: &Conditional) {
        let place = match std::ptr::eq(file, &self.unit.stream.files[INPUT]) {
            true => Some(Place::At(conditional.bytes().start)),
            false => self.place_where(|epoch| self.means_the_same(conditional, epoch)).map(|(place, _)| place),
        };
        place.into_iter().for_each(|place| self.forbid(&differs(conditional), place));
    }

    fn means_the_same(&self, conditional: &Conditional, epoch: Epoch) -> bool {
        let meaning = |name: &str, epoch| self.unit.stream.macros.last_change(name, epoch);
        words(&differs(conditional)).all(|word| meaning(word, epoch) == meaning(word, conditional.epoch))
    }

    pub(super) fn forbid(&mut self, condition: &str, place: Place) {
        let name = self.name;
        self.add(format!("#if {condition}\n#error \"{name} was optimised for another configuration\"\n#endif"), place);
    }

    /// The conditions under which the name would mean something else.
    pub(super) fn conditions_against(&mut self, name: &str) {
        let rivals = self.rivals.iter().filter(|rival| rival.names.contains(name));
        for (file, conditional) in Vec::from_iter(rivals.map(|rival| (rival.file, rival.conditional))) {
            self.outer_condition(file, conditional);
        }
    }

    /// The conditions in and round a place of a `--with` file. They are pinned through the options that they test.
    pub(super) fn foreign_conditions(&mut self, stream: &Stream, file: &File, place: &Range<usize>) {
        let inside = file.conditionals_in(place).filter(|it| !file.only_guards_pragmas(it)).map(|it| (file, it));
        for (file, conditional) in inside.chain(enclosing(stream, file, place)) {
            let is_guard = defines_own_name(file, conditional) && encloses(&conditional.bytes(), place);
            if is_guard
                && file.definitions_in(&conditional.bytes()).first().is_some_and(|it| file.directive(it).len() == 2)
            {
                continue;
            }
            for word in lex::tokens(differs(conditional).as_bytes()).iter().filter(|word| word.class == Class::Word) {
                self.foreign_option(stream, &word.text, conditional.epoch);
            }
        }
    }

    /// The same for the `#define` of a constant at an offset, but for a default, which is pinned by its value.
    pub(super) fn foreign_choices(&mut self, stream: &Stream, file: &File, offset: usize, name: &str) {
        let place = offset..offset + 1;
        if !enclosing(stream, file, &place).iter().any(|(_, conditional)| has_word(&differs(conditional), name)) {
            self.foreign_conditions(stream, file, &place);
        }
    }

    /// Pins what a name meant to a `--with` file, if this file starts with the same meaning.
    pub(super) fn foreign_option(&mut self, stream: &Stream, name: &str, epoch: Epoch) {
        let (theirs, own) = (stream.macros.at(name, epoch), &self.unit.stream);
        if let Some(definition) = theirs.filter(|definition| self.seen_macros.insert(Arc::as_ptr(definition))) {
            if let Author::File(file, at) = definition.author {
                self.foreign_conditions(stream, &stream.files[file], &(at..at + 1));
            }
            let inner = definition.body.iter().filter(|word| stream.macros.at(&word.text, epoch).is_some());
            inner.for_each(|word| self.foreign_option(stream, &word.text, epoch));
        }
        let text = |definition: Option<&Arc<Macro>>| definition.map(|definition| lex::joined(&definition.body));
        let ours = own.macros.at(name, own.first_epoch);
        let is_as_at_first = |epoch| own.macros.last_change(name, epoch) <= Some(own.first_epoch);
        if text(theirs) != text(ours) || SETTLED.contains(&name) || name.starts_with("__has_") {
            return;
        }
        let value = ours
            .and_then(|_| crate::lower::constant(own.macros.expand(&lex::tokens(name.as_bytes()), own.first_epoch)?));
        let condition = match (ours, value) {
            (None, _) => format!("defined({name})"),
            (Some(_), None) => format!("!defined({name})"),
            (Some(_), Some(value)) => format!("!defined({name}) || ({name}) != {value}"),
        };
        self.place_where(is_as_at_first).into_iter().for_each(|(place, _)| self.forbid(&condition, place));
    }
}
