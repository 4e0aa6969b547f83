//! Walks the user's files beside the compiler's output, to tie each token to its source.

use super::{
    compiler::read_source,
    events::{Event, events},
    lex::{self, Class, Lexeme},
    macros::{Author, Epoch, Expander, Frame, Input, Macro, Token},
    stream::{Branch, Conditional, File, INPUT, Origin, Stream, Use},
};
use crate::Dialect;
use optitrust_ast::{Diagnostic, Result, SourceFile};
use std::{collections::VecDeque, ops::Range, path::Path, sync::Arc};

impl Stream {
    /// Explains `output`, which the preprocessor made of `source`.
    pub fn new(source: Arc<SourceFile>, output: &[u8], dialect: Dialect) -> Self {
        let stream = Self { files: vec![File::new(source)], dialect, ..Self::default() };
        let mut walk = Walk { stream, events: events(output).into() };
        let mut author = Author::System;
        while let Some((event, _)) = walk.events.front() {
            match event {
                Event::Start | Event::Token(..) => break,
                Event::CommandLine => author = Author::CommandLine,
                _ => {}
            }
            walk.take(None, author);
        }
        walk.events.pop_front_if(|(event, _)| matches!(event, Event::Start));
        walk.stream.first_epoch = walk.stream.macros.now;
        walk.file(INPUT);
        walk.stream.settle_dialect();
        walk.stream.respell_keywords();
        if walk.stream.dialect.is_cpp {
            walk.stream.settle_namespaces();
        }
        walk.stream
    }

    /// Adds the tokens of a text whose only directives are pragmas, with the macros of `epoch` expanded.
    pub fn append(&mut self, source: Arc<SourceFile>, epoch: Epoch) -> Result<()> {
        let (mut file, number) = (File::new(source), self.files.len());
        let lexemes = file.lexemes.clone();
        let mut rest = &lexemes[..];
        while let Some(first) = rest.first() {
            let span = file.span(first.bytes.clone());
            let unread = |why: &str| Diagnostic::unusable(format!("cannot read the code: {why}")).label(&span, "here");
            let mut count = 1;
            match first.class {
                Class::Comment => {}
                Class::Directive => match &file.directive(&first.bytes)[..] {
                    [word, words @ ..] if &*word.text == "pragma" => {
                        self.pragmas.entry(self.tokens.len()).or_default().push(lex::joined(words).into())
                    }
                    _ => {
                        return Err(unread("its only directive can be `#pragma`")
                            .help("for a `#define`, write a constant or an `enum`"));
                    }
                },
                _ => {
                    let (mut expander, mut input) = (Expander::new(&self.macros, epoch), Input::new(rest));
                    let tokens =
                        expander.one(&mut input).filter(|tokens| !tokens.iter().any(|token| token.is("_Pragma")));
                    let mut tokens = tokens.ok_or_else(|| unread("this macro cannot be expanded"))?;
                    count = (rest.len() - input.rest.len()).max(1);
                    let bytes = first.bytes.start..rest[count - 1].bytes.end;
                    if expander.is_irregular {
                        as_one_use(&mut tokens, first, &bytes);
                    }
                    if !expander.used.is_empty() {
                        let argument_copies = argument_copies(&tokens);
                        file.uses.push(Use { bytes, macros: expander.used, argument_copies, has_pragma: false });
                    }
                    let origin = Origin { file: Some(number), epoch, is_exact: true };
                    tokens.into_iter().for_each(|token| self.push(token, origin));
                }
            }
            rest = &rest[count..];
        }
        self.files.push(file);
        self.respell_keywords();
        Ok(())
    }
}

struct Walk {
    stream: Stream,
    events: VecDeque<(Event, usize)>,
}

impl Walk {
    fn in_file(&self) -> bool {
        !matches!(self.events.front(), None | Some((Event::Leave, _)))
    }

    /// Takes the next event on trust. A token is known to come from somewhere in `place`.
    fn take(&mut self, place: Option<(usize, Range<usize>)>, author: Author) {
        let Some((event, _)) = self.events.pop_front() else { return };
        match event {
            Event::Token(class, text) => {
                let (file, bytes) = place.unzip();
                let mut token = Token::new(class, text);
                token.bytes = bytes;
                self.push(token, file, false);
            }
            Event::Define(words) => {
                if let Some(definition) = Macro::parse(&words, author) {
                    self.stream.macros.set(definition.name.clone(), Some(definition));
                }
            }
            Event::Undefine(name) => self.stream.macros.set(name, None),
            Event::Pragma(text) => self.stream.pragmas.entry(self.stream.tokens.len()).or_default().push(text),
            Event::Enter { path, is_library } => {
                if let Some(source) = (!is_library).then(|| read_source(Path::new(&path)).ok()).flatten() {
                    let included_at = if let Author::File(file, at) = author { Some((file, at)) } else { None };
                    self.stream.files.push(File { included_at, ..File::new(source) });
                    self.file(self.stream.files.len() - 1);
                }
                while self.in_file() {
                    self.take(None, Author::System);
                }
                self.events.pop_front();
            }
            Event::Include | Event::Leave | Event::CommandLine | Event::Start => {}
        }
    }

    fn push(&mut self, token: Token, file: Option<usize>, is_exact: bool) {
        self.stream.push(token, Origin { file, epoch: self.stream.macros.now, is_exact });
    }

    fn file(&mut self, file: usize) {
        let lexemes = self.stream.files[file].lexemes.clone();
        self.group(file, &lexemes);
        let end = self.stream.files[file].source.bytes.len();
        while self.in_file() {
            self.take(Some((file, end..end)), Author::File(file, end));
        }
    }

    /// Walks active text.
    fn group(&mut self, file: usize, mut rest: &[Lexeme]) {
        while let Some(first) = rest.first() {
            let count = match first.class {
                Class::Comment => 1,
                Class::Directive => self.directive(file, rest),
                _ => self.token(file, rest),
            };
            rest = &rest[count..];
        }
    }

    /// Returns how many lexemes the directive governs.
    fn directive(&mut self, file: usize, rest: &[Lexeme]) -> usize {
        let bytes = &rest[0].bytes;
        let words = self.stream.files[file].directive(bytes);
        let author = Author::File(file, bytes.start);
        let next = self.events.front().map(|(event, _)| event);
        match (words.first().map_or("", |word| &word.text), next) {
            ("if" | "ifdef" | "ifndef", _) => return self.conditional(file, rest),
            ("define", Some(Event::Define(_))) | ("undef", Some(Event::Undefine(_))) => {
                self.stream.files[file].definitions.push(bytes.clone());
                self.take(None, author);
            }
            ("include" | "include_next" | "import", Some(Event::Include)) => {
                self.stream.files[file].definitions.push(bytes.clone());
                self.take(None, author);
                if matches!(self.events.front(), Some((Event::Enter { .. }, _))) {
                    self.take(None, author);
                }
            }
            ("pragma", Some(Event::Pragma(text))) if words.get(1).is_some_and(|word| text.starts_with(&*word.text)) => {
                // The compiler expands the macros in some pragmas; the source's spelling is the one to keep.
                self.events.pop_front();
                let pragmas = self.stream.pragmas.entry(self.stream.tokens.len()).or_default();
                pragmas.push(lex::joined(&words[1..]).into());
            }
            _ => {}
        }
        1
    }

    fn conditional(&mut self, file: usize, rest: &[Lexeme]) -> usize {
        let (mut branches, mut positions, mut depth) = (vec![], vec![], 0);
        for (position, lexeme) in rest.iter().enumerate().filter(|(_, lexeme)| lexeme.class == Class::Directive) {
            let words = self.stream.files[file].directive(&lexeme.bytes);
            let Some((keyword, operands)) = words.split_first() else { continue };
            depth += usize::from(matches!(&*keyword.text, "if" | "ifdef" | "ifndef"));
            let condition = match &*keyword.text {
                "if" | "elif" => Some(lex::joined(operands)),
                "ifdef" | "elifdef" => operands.first().map(|name| format!("defined({})", name.text)),
                "ifndef" | "elifndef" => operands.first().map(|name| format!("!defined({})", name.text)),
                "else" => None,
                "endif" if depth == 1 => {
                    positions.push(position);
                    break;
                }
                other => {
                    depth -= usize::from(other == "endif");
                    continue;
                }
            };
            if depth == 1 {
                branches.push(Branch { directive: lexeme.bytes.clone(), condition });
                positions.push(position);
            }
        }
        if positions.len() == branches.len() {
            return 1;
        }
        let next_line = self.events.front().filter(|_| self.in_file()).map_or(0, |(_, line)| *line);
        let active = branches.iter().zip(positions.windows(2)).position(|(branch, bounds)| {
            let has_output = (rest[bounds[0]].line..rest[bounds[1]].line).contains(&next_line);
            branch.condition.as_ref().is_none_or(|condition| self.holds(condition).unwrap_or(has_output))
        });
        let last = positions[branches.len()];
        let (epoch, record) = (self.stream.macros.now, &mut self.stream.files[file]);
        let index = record.conditionals.len();
        record.conditional_at.extend(positions.iter().map(|&position| (rest[position].bytes.start, index)));
        record.conditionals.push(Conditional { branches, end: rest[last].bytes.clone(), active, epoch });
        if let Some(active) = active {
            self.group(file, &rest[positions[active] + 1..positions[active + 1]]);
        }
        last + 1
    }

    /// The value of an `#if` condition, unless it asks what only the compiler knows.
    fn holds(&self, condition: &str) -> Option<bool> {
        let macros = &self.stream.macros;
        let words = lex::tokens(condition.as_bytes());
        let (mut resolved, mut rest) = (vec![], &words[..]);
        while let Some(word) = rest.split_off_first() {
            let mut word = word.clone();
            if &*word.text == "defined" {
                let is_parenthesised = &*rest.first()?.text == "(";
                let name = &rest.get(usize::from(is_parenthesised))?.text;
                let is_defined = macros.at(name, macros.now).is_some();
                if !is_defined && name.starts_with("__has_") {
                    return None;
                }
                (word.class, word.text) = (Class::Number, u8::from(is_defined).to_string().into());
                rest = rest.get(if is_parenthesised { 3 } else { 1 }..)?;
            }
            resolved.push(word);
        }
        let widened = macros.expand(&resolved, macros.now)?.into_iter().map(|token| match token.class {
            Class::Word if token.is("true") && self.stream.dialect.has_c23_keywords => {
                Token::new(Class::Number, "1L".into())
            }
            Class::Word => Token::new(Class::Number, "0L".into()),
            Class::Number if !token.text.contains(['l', 'L']) => {
                Token::new(token.class, format!("{}L", token.text).into())
            }
            _ => token,
        });
        Some(crate::lower::constant(widened.collect())? != 0)
    }

    /// Explains the tokens that the first lexeme yields, and returns how many lexemes that takes.
    fn token(&mut self, file: usize, rest: &[Lexeme]) -> usize {
        let macros = &self.stream.macros;
        let (mut expander, mut input) = (Expander::new(macros, macros.now), Input::new(rest));
        let expansion = expander.one(&mut input);
        let mut count = (rest.len() - input.rest.len()).max(1);
        let Some(mut tokens) = expansion else { return self.skip_line(file, rest, count) };
        if &*rest[0].text == "_Pragma" {
            count = rest.len().min(4);
            tokens.extend(rest[1..count].iter().map(Token::spelled));
        }
        let bytes = rest[0].bytes.start..rest[count - 1].bytes.end;
        let Expander { used, is_irregular, .. } = expander;
        let mut has_pragma = false;
        while let Some(start) = tokens.iter().position(|token| token.is("_Pragma")) {
            tokens.drain(start..tokens.len().min(start + 4));
            has_pragma = true;
        }
        if is_irregular {
            as_one_use(&mut tokens, &rest[0], &bytes);
        }
        if !self.agrees(&tokens, is_irregular) {
            return self.skip_line(file, rest, count);
        }
        if has_pragma || !used.is_empty() {
            let argument_copies = argument_copies(&tokens);
            self.stream.files[file].uses.push(Use { bytes: bytes.clone(), macros: used, argument_copies, has_pragma });
        }
        for mut token in tokens {
            while !matches!(self.events.front(), None | Some((Event::Token(..), _))) {
                self.take(None, Author::File(file, bytes.start));
            }
            if let Some((Event::Token(class, text), _)) = self.events.pop_front() {
                (token.class, token.text) = (class, text);
            }
            self.push(token, Some(file), true);
        }
        while has_pragma
            && matches!(self.events.front(), Some((Event::Pragma(_), line)) if *line <= rest[count - 1].line)
        {
            self.take(None, Author::System);
        }
        count
    }

    fn agrees(&self, tokens: &[Token], is_irregular: bool) -> bool {
        let events = self.events.iter().map(|(event, _)| event);
        let mut output = events.take_while(|event| !matches!(event, Event::Enter { .. } | Event::Leave));
        tokens.iter().all(|token| match output.find(|event| matches!(event, Event::Token(..))) {
            Some(Event::Token(class, text)) => {
                // `__LINE__` and its like have values that only the compiler knows, also once pasted or quoted.
                let is_built_in = || token.text.starts_with("__") && matches!(class, Class::Number | Class::String);
                let is_made_up = || is_irregular && *class == token.class && *class != Class::Punctuator;
                *text == token.text || is_built_in() || is_made_up()
            }
            _ => false,
        })
    }

    /// Gives up on the line of the first `count` lexemes, so that the next line can be explained again.
    fn skip_line(&mut self, file: usize, rest: &[Lexeme], count: usize) -> usize {
        let line = rest[count - 1].line;
        let count = rest.iter().take_while(|lexeme| lexeme.line <= line).count();
        let bytes = rest[0].bytes.start..rest[count - 1].bytes.end;
        while self.in_file() && self.events.front().is_some_and(|(_, at)| *at <= line) {
            self.take(Some((file, bytes.clone())), Author::File(file, bytes.start));
        }
        count
    }
}

/// Makes the tokens of a macro's use one piece, whose arguments cannot be edited.
fn as_one_use(tokens: &mut [Token], name: &Lexeme, bytes: &Range<usize>) {
    let frame = Arc::new(Frame::Use { name: name.text.clone(), is_object: false, bytes: Some(bytes.clone()) });
    tokens.iter_mut().for_each(|token| token.frames = vec![frame.clone()]);
}

fn argument_copies(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut copies = vec![];
    for (index, token) in tokens.iter().enumerate() {
        let continued = index.checked_sub(1).map_or(0, |previous| tokens[previous].shared_frames(token));
        copies.extend(token.frames[continued..].iter().filter_map(|frame| match &**frame {
            Frame::Argument(bytes) => bytes.clone(),
            Frame::Use { .. } => None,
        }));
    }
    copies
}
