//! Asks the compiler for the types of expressions, where overloads and C++'s own rules decide them.
//!
//! Each expression gets a companion that is not evaluated and that calls a deprecated template. The warning names the
//! template's arguments, which are the question's number and the answer.

use crate::{
    Build,
    lower::Fragment,
    read::{
        compiler,
        lex::{self, Class},
        macros::Token,
        stream::Stream,
    },
};
use optitrust_ast::{Result, Type};
use std::{collections::HashMap, ops::Range};

/// An answer is a position in this list, from 1, or else 0.
const TYPES: &str = "bool,char,signed char,unsigned char,short,unsigned short,int,unsigned,long,unsigned long,\
    long long,unsigned long long,__int128,unsigned __int128,float,double,long double";
const ANSWER: &str = "optitrust_answer<";
const TEMPLATES: &str = "template <int, int> struct optitrust_answer {};
template <class T> struct optitrust_code { enum { value = 0 }; };
template <int N, class T> optitrust_answer<N, optitrust_code<T>::value> optitrust_ask(T);
template <class T> __attribute__((deprecated)) char optitrust_tell(T);
";

/// `output` is what the preprocessor made of the file. If the compiler rejects any question, none has an answer.
pub fn types(
    build: &Build,
    stream: &Stream,
    output: &[u8],
    mut questions: Vec<Range<usize>>,
) -> Result<HashMap<Range<usize>, Option<Type>>> {
    questions.sort_by_key(|tokens| (tokens.start, usize::MAX - tokens.end));
    questions.dedup();
    if questions.is_empty() {
        return Ok(HashMap::new());
    }
    let answer = compiler::with_file(&program(stream, output, &questions), |file| {
        let mut command = build.command_without_preprocessor();
        compiler::run(command.args(["-fsyntax-only", "-Wdeprecated-declarations", "-x", "c++-cpp-output"]).arg(file))
    })?;
    let globals = crate::lower::Globals { dialect: stream.dialect.clone(), ..Default::default() };
    let read = |text: &str| {
        let (number, code) = text.split_once('>')?.0.split_once(", ")?;
        let name = code.parse::<usize>().ok()?.checked_sub(1).and_then(|code| TYPES.split(',').nth(code));
        let ty = name.and_then(|name| {
            let tokens = lex::tokens(name.as_bytes()).iter().map(Token::spelled).collect();
            crate::lower::lower_fragment(tokens, Fragment::Type, &globals, Default::default()).ok()
        });
        Some((questions.get(number.parse::<usize>().ok()?)?.clone(), ty.map(|cast| cast.ty().clone())))
    };
    let messages = if answer.complaint().is_none() { &answer.messages[..] } else { "" };
    Ok(messages.split(ANSWER).skip(1).filter_map(read).collect())
}

/// The file without its directives, and with the questions, which are in order.
fn program(stream: &Stream, output: &[u8], questions: &[Range<usize>]) -> Vec<u8> {
    let texts = texts_of_tokens(stream, output);
    let mut program = TEMPLATES.as_bytes().to_vec();
    for (name, code) in TYPES.split(',').zip(1..) {
        program
            .extend(format!("template <> struct optitrust_code<{name}> {{ enum {{ value = {code} }}; }};\n").bytes());
    }
    let (mut waiting, mut ends, mut in_library) = (questions.iter().enumerate().peekable(), vec![], false);
    for (at, text) in texts.iter().enumerate() {
        // The library's code relies on the leniency that system headers get, and there no warning is given.
        if in_library != stream.origins[at].file.is_none() {
            in_library = !in_library;
            program.extend(if in_library { &b"\n# 1 \"library\" 3\n"[..] } else { b"\n# 1 \"input\"\n" });
        }
        while let Some((number, tokens)) = waiting.next_if(|(_, tokens)| tokens.start == at) {
            program.extend(format!("\n(void(sizeof(optitrust_tell(optitrust_ask<{number}>((").bytes());
            program.extend(texts[tokens.clone()].concat());
            program.extend(b"))))),\n");
            ends.push(tokens.end);
        }
        program.extend(text);
        while ends.pop_if(|end| *end == at + 1).is_some() {
            program.push(b')');
        }
        program.extend(stream.is(at, ";").then_some(b'\n'));
    }
    program
}

/// The bytes of each token of the stream, after a space if the output has one there.
fn texts_of_tokens(stream: &Stream, output: &[u8]) -> Vec<Vec<u8>> {
    let mut lexemes = lex::lex(output).into_iter().filter(|it| !matches!(it.class, Class::Directive | Class::Comment));
    let mut end = 0;
    let mut text_of = |token: &Token| {
        let colons = token.qualifier.as_deref().map_or(0, |qualifier| qualifier.matches(':').count());
        let mut text = vec![];
        for lexeme in lexemes.by_ref().take(1 + colons + token.scopes().count()) {
            text.extend((lexeme.bytes.start > end).then_some(b' '));
            end = lexeme.bytes.end;
            text.extend(&output[lexeme.bytes]);
        }
        text
    };
    stream.tokens.iter().map(&mut text_of).collect()
}
