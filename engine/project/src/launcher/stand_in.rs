//! A file elsewhere that a compiler takes for a source: it finds the same headers, and has the same name and lines.

use crate::{
    cannot_use,
    patch::{compare, escaped, lines},
};
use optitrust_ast::Result;
use optitrust_c::lex::{self, BYTE_ORDER_MARK, Class, Lexeme};
use similar::DiffOp;
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

pub struct StandIn {
    pub file: PathBuf,
    /// They go before the user's flags.
    pub flags: Vec<String>,
}

/// Writes `text` into a new folder.
pub fn write(source: &Path, text: &[u8], folder: &Path) -> Result<StandIn> {
    let (spelled, original) = (source.with_file_name(""), fs::read(source).map_err(cannot_use(source))?);
    let beside = std::path::absolute(Path::new(".").join(&spelled)).map_err(cannot_use(source))?.join("");
    let [original, text] = [&original, text].map(|text| text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text));
    let (text, finds_all) = with_headers_of(&beside, text);
    let file = folder.join(source.file_name().unwrap_or_default());
    let numbered = with_lines_of(source, original, &text);
    fs::create_dir(folder).and_then(|()| fs::write(&file, numbered)).map_err(cannot_use(&file))?;

    let (mut flags, spelled) = (vec![], spelled.display().to_string());
    let spelled = if spelled.is_empty() || spelled.ends_with('/') { spelled } else { spelled + "/" };
    // The compilers disagree on which `=` parts the two paths.
    if ![folder, &beside].iter().any(|path| path.to_string_lossy().contains('=')) {
        flags.push(format!("-ffile-prefix-map={}/={spelled}", folder.display()));
        flags.push(format!("-fmacro-prefix-map={}={spelled}", beside.display()));
    }
    if !finds_all {
        flags.extend(["-iquote".into(), beside.display().to_string()]);
    }
    Ok(StandIn { file, flags })
}

/// The words of a directive after its `#`.
fn directive(text: &[u8], lexeme: &Lexeme) -> Vec<Lexeme> {
    let mut words = if lexeme.class == Class::Directive { lex::tokens(&text[lexeme.bytes.clone()]) } else { vec![] };
    words.drain(..words.len().min(1));
    words
}

/// Names in full the headers that lie beside the source. `-iquote` would show them to other files too, which may mean
/// others by those names. Tells whether no name is computed.
fn with_headers_of(beside: &Path, text: &[u8]) -> (Vec<u8>, bool) {
    let folder = beside.as_os_str().as_encoded_bytes();
    let (mut new, mut finds_all) = (text.to_vec(), true);
    for lexeme in lex::lex(text).iter().rev() {
        match &directive(text, lexeme)[..] {
            [word, name, ..] if &*word.text == "include" && name.class == Class::String => {
                let header = Path::new(name.text.trim_matches('"'));
                let is_beside = header.is_relative() && beside.join(header).is_file();
                if is_beside && folder.iter().any(|byte| b"\"\n".contains(byte)) {
                    finds_all = false;
                } else if is_beside {
                    let start = lexeme.bytes.start + name.bytes.start + 1;
                    new.splice(start..start, folder.iter().copied());
                }
            }
            [word, name, ..] if &*word.text == "include" => finds_all &= name.class != Class::Word,
            words => finds_all &= words.iter().all(|word| &*word.text != "__has_include"),
        }
    }
    (new, finds_all)
}

/// Adds `#line`s, so that a kept line has its number in the source, and a new one that of the code that it replaces.
fn with_lines_of(source: &Path, original: &[u8], text: &[u8]) -> Vec<u8> {
    let mut numbered = format!("#line 1 \"{}\"\n", escaped(source.as_os_str().as_encoded_bytes())).into_bytes();
    let Some(Gaps { open, after_branch }) = Gaps::of(text) else { return [&numbered, text].concat() };
    let (mut offset, mut next) = (0, 1);
    for (line, number) in lines(text).into_iter().zip(numbers_in(original, text)) {
        // The preprocessor skips the `#line`s of an inactive branch.
        if after_branch.range(offset..offset + 1).next().is_some() {
            next = 0;
        }
        if number != next && open.contains(&offset) {
            numbered.extend(format!("#line {number}\n").bytes());
            next = number;
        }
        numbered.extend(line);
        (offset, next) = (offset + line.len(), if next == 0 { 0 } else { next + 1 });
    }
    numbered
}

/// For each line of the text, from 1. The original code of a guard is indented anew.
fn numbers_in(original: &[u8], text: &[u8]) -> Vec<usize> {
    let [old, new] = [original, text].map(|text| Vec::from_iter(lines(text).into_iter().map(<[u8]>::trim_ascii)));
    let mut numbers = vec![];
    for operation in compare(&old, &new) {
        let (start, count) = match operation {
            DiffOp::Insert { old_index, .. } => (old_index.min(old.len().saturating_sub(1)), 1),
            _ => (operation.old_range().start, operation.old_range().len()),
        };
        numbers.extend((0..operation.new_range().len()).map(|line| 1 + start + line.min(count - 1)));
    }
    numbers
}

/// The starts of lines.
struct Gaps {
    /// Those outside comments, continued lines and the arguments of macros, where a directive may stand.
    open: BTreeSet<usize>,
    after_branch: BTreeSet<usize>,
}

impl Gaps {
    /// `None` if the text has `#line`s of its own.
    fn of(text: &[u8]) -> Option<Self> {
        let mut gaps = Self { open: [0].into(), after_branch: BTreeSet::new() };
        let (lexemes, mut depth) = (lex::lex(text), 0usize);
        for (position, lexeme) in lexemes.iter().enumerate() {
            let word = directive(text, lexeme).into_iter().next();
            if word.as_ref().is_some_and(|word| &*word.text == "line" || word.class == Class::Number) {
                return None;
            }
            depth = (depth + usize::from(&*lexeme.text == "(")).saturating_sub(usize::from(&*lexeme.text == ")"));
            let end = lexemes.get(position + 1).map_or(text.len(), |next| next.bytes.start);
            let ends_line = |at: &usize| text[*at] == b'\n' && !text[..*at].trim_ascii_end().ends_with(b"\\");
            let mut starts = (lexeme.bytes.end..end).filter(ends_line).map(|at| at + 1).peekable();
            if word.is_some_and(|word| word.text.starts_with("el") || &*word.text == "endif") {
                gaps.after_branch.extend(starts.peek());
            }
            gaps.open.extend(starts.filter(|_| depth == 0));
        }
        Some(gaps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_and_no_directive_cuts_a_comment_or_a_call() {
        let text = "a;\n/* new\n */\n#if X\nF(1,\n2);\n#endif\n  b;\nc;\n";
        let numbered = with_lines_of(Path::new("q\"?.c"), b"a;\nb;\nc;\n", text.as_bytes());
        let expected = "#line 1 \"q\\\"\\077.c\"\na;\n/* new\n */\n#line 2\n#if X\n#line 2\nF(1,\n2);\n#line 2\n#endif\n#line 2\n  b;\nc;\n";
        assert_eq!(String::from_utf8_lossy(&numbered), expected);
    }
}
