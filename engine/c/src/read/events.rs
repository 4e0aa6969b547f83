//! What the compiler's preprocessed output says, in order.

use super::{
    lex::{self, Class, Lexeme},
    library,
    syntax::unescape,
};
use optitrust_ast::Name;

pub enum Event {
    Token(Class, Name),
    /// The tokens after `#define`.
    Define(Vec<Lexeme>),
    Undefine(Name),
    Include,
    Pragma(Name),
    Enter {
        path: String,
        /// It is a header of the C library or the compiler, or a system header that one of those includes.
        is_library: bool,
    },
    Leave,
    /// What follows comes from the command line.
    CommandLine,
    /// What follows comes from the input file.
    Start,
}

/// Each event with its line in the file that it comes from.
pub fn events(output: &[u8]) -> Vec<(Event, usize)> {
    let mut events = vec![];
    let (mut marker_line, mut marked_line) = (0, 0);
    let mut markers = Markers::default();
    for lexeme in lex::lex(output) {
        let line = (marked_line + lexeme.line).saturating_sub(marker_line + 1);
        if lexeme.class != Class::Directive {
            events.extend((lexeme.class != Class::Comment).then_some((Event::Token(lexeme.class, lexeme.text), line)));
            continue;
        }
        let mut words = lex::tokens(&output[lexeme.bytes]);
        let [_, keyword, rest @ ..] = &words[..] else { continue };
        let event = match (&*keyword.text, rest) {
            ("define", _) => Some(Event::Define(words.split_off(2))),
            ("undef", [name, ..]) => Some(Event::Undefine(name.text.clone())),
            ("include" | "include_next" | "import", _) => {
                markers.asked = Some(lex::joined(rest).trim_matches(['<', '>', '"']).into());
                Some(Event::Include)
            }
            ("pragma", _) => Some(Event::Pragma(lex::joined(rest).into())),
            (number, [path, flags @ ..]) if keyword.class == Class::Number => {
                (marker_line, marked_line) = (lexeme.line, number.parse().unwrap_or(0));
                markers.event(unescape(path.text.trim_matches('"')), flags)
            }
            _ => None,
        };
        events.extend(event.map(|event| (event, line)));
    }
    events
}

/// Follows the line markers. gcc and clang both visit `<built-in>` and the command line before the input.
#[derive(Default)]
struct Markers {
    /// For each header that is open, whether it is the library's.
    open: Vec<bool>,
    /// The name in the last `#include`. The compiler reads some headers unasked.
    asked: Option<String>,
    in_preamble: bool,
    started: bool,
}

impl Markers {
    fn event(&mut self, path: String, flags: &[Lexeme]) -> Option<Event> {
        let has = |flag| flags.iter().any(|word| &*word.text == flag);
        let is_file = !path.starts_with('<');
        if has("1") && is_file {
            let is_standard = self.asked.take().is_none_or(|name| library::is_standard(&name));
            let is_library = has("3") && (is_standard || self.open.last() == Some(&true));
            self.open.push(is_library);
            Some(Event::Enter { path, is_library })
        } else if has("2") && self.open.pop().is_some() {
            Some(Event::Leave)
        } else if self.started || !self.open.is_empty() {
            None
        } else if is_file {
            self.started = self.in_preamble;
            self.started.then_some(Event::Start)
        } else {
            self.in_preamble = true;
            path.starts_with("<command").then_some(Event::CommandLine)
        }
    }
}
