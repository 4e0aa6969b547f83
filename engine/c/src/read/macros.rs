//! Macro definitions through time, and an expander that records where each token comes from.
//!
//! A file's tokens are always the compiler's. This expansion only explains them, and is used where the two agree.

use super::lex::{self, Class, Lexeme};
use optitrust_ast::Name;
use std::{
    collections::{HashMap, VecDeque},
    ops::Range,
    sync::Arc,
};

/// How many `#define` and `#undef` lines have gone by.
pub type Epoch = usize;

const MAX_EXPANSION_TOKENS: usize = 4_000_000;
const MAX_EXPANSION_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    System,
    CommandLine,
    /// A `#define` at this offset of this file of the stream.
    File(usize, usize),
}

pub struct Macro {
    pub name: Name,
    pub params: Option<Vec<Name>>,
    is_variadic: bool,
    pub body: Vec<Lexeme>,
    pub author: Author,
}

impl Macro {
    /// From the tokens after `#define`.
    pub fn parse(words: &[Lexeme], author: Author) -> Option<Self> {
        let (name, mut body) = words.split_first()?;
        let (mut params, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| &*open.text == "(" && open.bytes.start == name.bytes.end) {
            let close = body.iter().position(|word| &*word.text == ")")?;
            is_variadic = &*body[close - 1].text == "...";
            let names = body[1..close].split(|word| &*word.text == ",").filter_map(<[_]>::first);
            let named =
                |word: &Lexeme| if word.class == Class::Word { word.text.clone() } else { "__VA_ARGS__".into() };
            params = Some(names.map(named).collect());
            body = &body[close + 1..];
        }
        Some(Self { name: name.text.clone(), params, is_variadic, body: body.to_vec(), author })
    }

    fn param(&self, word: &Lexeme) -> Option<usize> {
        self.params.as_ref()?.iter().position(|param| *param == word.text)
    }
}

type History = Vec<(Epoch, Option<Arc<Macro>>)>;

#[derive(Clone, Default)]
pub struct Macros {
    histories: HashMap<Name, History>,
    pub now: Epoch,
}

impl Macros {
    /// The macros of a list of `#define` lines, as `-dM` prints it.
    pub fn listed(text: &[u8]) -> Self {
        let mut macros = Self::default();
        let definitions = text.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(b"#define "));
        for definition in definitions.filter_map(|line| Macro::parse(&lex::tokens(line), Author::System)) {
            macros.set(definition.name.clone(), Some(definition));
        }
        macros
    }

    pub fn set(&mut self, name: Name, definition: Option<Macro>) {
        self.now += 1;
        self.histories.entry(name).or_default().push((self.now, definition.map(Arc::new)));
    }

    pub fn at(&self, name: &str, epoch: Epoch) -> Option<&Arc<Macro>> {
        let history = self.histories.get(name)?;
        history[..history.partition_point(|(since, _)| *since <= epoch)].last()?.1.as_ref()
    }

    /// When the name was last defined or undefined.
    pub fn last_change(&self, name: &str, epoch: Epoch) -> Option<Epoch> {
        self.histories.get(name)?.iter().map(|(since, _)| *since).rfind(|since| *since <= epoch)
    }

    pub fn is_live(&self, definition: &Arc<Macro>, epoch: Epoch) -> bool {
        self.at(&definition.name, epoch).is_some_and(|live| Arc::ptr_eq(live, definition))
    }

    pub fn definitions_of(&self, name: &str) -> impl Iterator<Item = &Arc<Macro>> {
        self.histories.get(name).into_iter().flatten().filter_map(|(_, definition)| definition.as_ref())
    }

    pub fn ever_defines(&self, name: &str) -> bool {
        self.histories.contains_key(name)
    }

    /// The value of a macro that is defined as one decimal number.
    pub fn number(&self, name: &str) -> Option<u64> {
        self.at(name, self.now)?.body.first()?.text.trim_end_matches('L').parse().ok()
    }

    /// What `#` makes of the expansion of `words`, where all compilers agree on that.
    pub fn quoted(&self, words: &[Lexeme], epoch: Epoch) -> Option<String> {
        let mut expander = Expander::new(self, epoch);
        let tokens = expander.all(words.iter().map(Token::spelled).collect(), 0)?;
        let is_portable = |used: &Arc<Macro>| {
            used.author != Author::System && !used.is_variadic && (tokens.is_empty() || !used.body.is_empty())
        };
        let is_plain =
            |token: &Token| !matches!(token.class, Class::String | Class::Character) && !token.text.starts_with('_');
        let text: String =
            tokens.iter().flat_map(|token| [if token.is_spaced { " " } else { "" }, &token.text]).collect();
        (!expander.is_irregular
            && expander.used.iter().all(is_portable)
            && tokens.iter().all(is_plain)
            && text.is_ascii())
        .then_some(text)
    }

    /// `words` with all macros expanded.
    pub fn expand(&self, words: &[Lexeme], epoch: Epoch) -> Option<Vec<Token>> {
        Expander::new(self, epoch).all(words.iter().map(Token::spelled).collect(), 0)
    }
}

/// One level of a token's way through the preprocessor. Frames are compared by address.
pub enum Frame {
    /// The expansion of a macro, with the bytes of its use if they stand together in the source.
    Use { name: Name, is_object: bool, bytes: Option<Range<usize>> },
    /// One copy of an argument.
    Argument(Option<Range<usize>>),
}

#[derive(Clone)]
pub struct Token {
    pub class: Class,
    pub text: Name,
    /// In C++, what stands before a name, such as `std::`.
    pub qualifier: Option<Name>,
    /// Where the source spells this very token.
    pub bytes: Option<Range<usize>>,
    /// Outermost first.
    pub frames: Vec<Arc<Frame>>,
    /// Whether space stands before it in the macro that it comes from.
    is_spaced: bool,
    /// The macros that must not expand this token again.
    hidden: Vec<Name>,
}

impl Token {
    pub fn new(class: Class, text: Name) -> Self {
        Self { class, text, qualifier: None, bytes: None, frames: vec![], is_spaced: false, hidden: vec![] }
    }

    pub fn spelled(lexeme: &Lexeme) -> Self {
        Self { bytes: Some(lexeme.bytes.clone()), ..Self::new(lexeme.class, lexeme.text.clone()) }
    }

    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn shared_frames(&self, other: &Self) -> usize {
        self.frames.iter().zip(&other.frames).take_while(|(ours, theirs)| Arc::ptr_eq(ours, theirs)).count()
    }
}

/// Tokens waiting to be scanned, and then the rest of the file.
pub struct Input<'a> {
    pending: VecDeque<Token>,
    pub rest: &'a [Lexeme],
}

impl<'a> Input<'a> {
    pub fn new(rest: &'a [Lexeme]) -> Self {
        Self { pending: VecDeque::new(), rest }
    }

    fn opens_arguments(&self) -> bool {
        let later = || self.rest.iter().find(|lexeme| lexeme.class != Class::Comment).map(|lexeme| &lexeme.text);
        self.pending.front().map(|token| &token.text).or_else(later).is_some_and(|text| &**text == "(")
    }

    fn next(&mut self) -> Option<Token> {
        while self.pending.is_empty() {
            let lexeme = self.rest.split_off_first()?;
            match lexeme.class {
                Class::Directive => return None,
                Class::Comment => {}
                _ => return Some(Token::spelled(lexeme)),
            }
        }
        self.pending.pop_front()
    }
}

pub struct Expander<'a> {
    macros: &'a Macros,
    epoch: Epoch,
    produced: usize,
    pub used: Vec<Arc<Macro>>,
    /// An argument was quoted, pasted or called, so its bytes cannot be edited as if they were a term.
    pub is_irregular: bool,
}

impl<'a> Expander<'a> {
    pub fn new(macros: &'a Macros, epoch: Epoch) -> Self {
        Self { macros, epoch, produced: 0, used: vec![], is_irregular: false }
    }

    /// Expands the next token of `input`, and all that its expansion needs.
    pub fn one(&mut self, input: &mut Input) -> Option<Vec<Token>> {
        let first = input.next()?;
        input.pending.push_back(first);
        self.scan(input, 0)
    }

    fn all(&mut self, tokens: Vec<Token>, depth: usize) -> Option<Vec<Token>> {
        self.scan(&mut Input { pending: tokens.into(), rest: &[] }, depth)
    }

    fn scan(&mut self, input: &mut Input, depth: usize) -> Option<Vec<Token>> {
        let mut output = vec![];
        while let Some(name) = input.pending.pop_front() {
            let definition = self.macros.at(&name.text, self.epoch).filter(|definition| {
                !name.hidden.contains(&name.text) && (definition.params.is_none() || input.opens_arguments())
            });
            let Some(definition) = definition else {
                output.push(name);
                continue;
            };
            if !self.used.iter().any(|used| Arc::ptr_eq(used, definition)) {
                self.used.push(definition.clone());
            }
            let expansion = self.replace(definition, &name, input, depth)?;
            self.produced += 1 + expansion.iter().map(|token| token.frames.len()).sum::<usize>();
            if self.produced > MAX_EXPANSION_TOKENS || depth > MAX_EXPANSION_DEPTH {
                return None;
            }
            expansion.into_iter().rev().for_each(|token| input.pending.push_front(token));
        }
        Some(output)
    }

    fn replace(&mut self, definition: &Macro, name: &Token, input: &mut Input, depth: usize) -> Option<Vec<Token>> {
        let (arguments, last) =
            if definition.params.is_some() { arguments(definition, input)? } else { (vec![], name.clone()) };
        self.is_irregular |= name.shared_frames(&last) != name.frames.len().max(last.frames.len());
        let in_source =
            !matches!(name.frames.last().map(|frame| &**frame), Some(Frame::Use { .. } | Frame::Argument(None)));
        let bytes = between(name, &last).filter(|_| in_source);
        let frame =
            Frame::Use { name: name.text.clone(), is_object: definition.params.is_none(), bytes: bytes.clone() };
        let frames = [&name.frames[..], &[Arc::new(frame)]].concat();
        let mut hidden: Vec<Name> = name.hidden.iter().filter(|hidden| last.hidden.contains(hidden)).cloned().collect();
        hidden.push(name.text.clone());
        let own = |class, text| Token { frames: frames.clone(), hidden: hidden.clone(), ..Token::new(class, text) };

        let body = &definition.body;
        let is = |index: usize, text: &str| body.get(index).is_some_and(|word| &*word.text == text);
        let (mut output, mut left_is_empty) = (Vec::<Token>::new(), false);
        for (index, word) in body.iter().enumerate() {
            if is(index, "##") || (is(index, "#") && definition.params.is_some()) {
                continue;
            }
            let (is_quoted, is_pasted) = (is(index.wrapping_sub(1), "#"), is(index.wrapping_sub(1), "##"));
            let argument = definition.param(word).map(|param| arguments.get(param).map_or(&[][..], Vec::as_slice));
            let mut tokens = match argument {
                None => vec![own(word.class, word.text.clone())],
                Some(argument) if is_quoted || is_pasted || is(index + 1, "##") => {
                    self.is_irregular = true;
                    let texts = argument.iter().map(|token| &*token.text);
                    match is_quoted {
                        true => vec![own(Class::String, format!("{:?}", texts.collect::<Vec<_>>().join(" ")).into())],
                        false => argument.iter().map(|token| own(token.class, token.text.clone())).collect(),
                    }
                }
                Some(argument) => {
                    let spelled = argument.first().zip(argument.last()).and_then(|(first, last)| between(first, last));
                    let copy = Arc::new(Frame::Argument(spelled.filter(|_| bytes.is_some())));
                    let mut tokens = self.all(argument.to_vec(), depth + 1)?;
                    for token in &mut tokens {
                        let inner = &token.frames[token.shared_frames(name)..];
                        token.frames = [&frames[..], std::slice::from_ref(&copy), inner].concat();
                        token.hidden.extend(hidden.iter().cloned());
                    }
                    tokens
                }
            };
            let is_empty = tokens.is_empty();
            if let Some(first) = tokens.first_mut() {
                first.is_spaced =
                    if index == 0 { name.is_spaced } else { body[index - 1].bytes.end < word.bytes.start };
            }
            if is_pasted && !left_is_empty {
                let left = output.pop()?;
                if left.is(",") {
                    // GNU's `, ## __VA_ARGS__` drops the comma before no arguments.
                    output.extend((!is_empty).then_some(left));
                } else {
                    let right = if is_empty { Name::default() } else { tokens.remove(0).text };
                    let pasted = lex::tokens(format!("{}{right}", left.text).as_bytes());
                    output.extend(pasted.into_iter().map(|lexeme| own(lexeme.class, lexeme.text)));
                }
            }
            left_is_empty = is_empty && (left_is_empty || !is_pasted);
            output.append(&mut tokens);
        }
        Some(output)
    }
}

fn between(first: &Token, last: &Token) -> Option<Range<usize>> {
    Some(first.bytes.as_ref()?.start..last.bytes.as_ref()?.end)
}

/// The arguments of a use, and its closing parenthesis.
fn arguments(definition: &Macro, input: &mut Input) -> Option<(Vec<Vec<Token>>, Token)> {
    input.next()?;
    let (mut arguments, mut current, mut depth) = (vec![], vec![], 0);
    loop {
        let token = input.next()?;
        let takes_commas = definition.is_variadic && arguments.len() + 1 == definition.params.as_ref()?.len();
        match &*token.text {
            ")" if depth == 0 => {
                arguments.push(current);
                return Some((arguments, token));
            }
            "," if depth == 0 && !takes_commas => arguments.push(std::mem::take(&mut current)),
            text => {
                depth += i32::from(text == "(") - i32::from(text == ")");
                current.push(token);
            }
        }
    }
}
