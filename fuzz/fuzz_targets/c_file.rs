//! A file that loads must print as its own bytes, and as valid C when its functions have forgotten their source.

#![no_main]

use optitrust_ast::{Kind, Term};
use optitrust_c::{Prelude, Build, load};

fn forgotten(term: &Term) -> Term {
    let term = term.map_children(forgotten);
    if matches!(term.kind(), Kind::Opaque(_)) { term } else { term.with_span(None, false) }
}

/// A mutated `#include` could name any file of the machine, and a system header takes most of a run.
fn has_include(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).replace("\\\n", "");
    text.contains("include") || text.contains("import")
}

const OPERATORS: [&str; 17] =
    ["+", "-", "*", "/", "%", "<", ">", "<=", "==", "!=", "&", "|", "^", "&&", "||", "<<", ","];
const GAPS: [&str; 7] = [" ", "\n", "\r\n", "\\\n", "/* é */", " // note\n", "\n#if 1\n#endif\n"];
const WRAPPERS: [(&str, &str); 9] = [
    ("(", ")"),
    ("- ", ""),
    ("!", ""),
    ("(char)", ""),
    ("(0, ", ")"),
    ("(1 ? ", " : 0)"),
    ("sizeof(", ")"),
    ("({ ", "; })"),
    ("__extension__ ", ""),
];
const HEADS: [&str; 7] = [
    "if (1) ",
    "if (0); else ",
    "while (0) ",
    "for (;;) ",
    "here: ",
    "switch (0) default: ",
    "_Pragma(\"GCC diagnostic push\") ",
];

/// An edit of a word or a line. Most edits of bytes give a file that the compiler rejects.
fn edited(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let words = Vec::from_iter(text.split(|letter| !is_letter(letter)).filter(|word| !word.is_empty()));
    let lines = Vec::from_iter(text.split_inclusive('\n').filter(|line| line.trim_end().ends_with(';')));
    let (word, line) = (*random.choice(&words)?, *random.choice(&lines)?);
    let (old, new) = match random.u8(..8) {
        0 => (word, random.choice(&words)?.to_string()),
        1 => (word, format!("{}{word}", random.choice(GAPS)?)),
        2 => {
            let operand = *random.choice(Vec::from_iter(words.iter().filter(|word| word.len() == 1)))?;
            let (before, after) = random.choice(WRAPPERS)?;
            (operand, format!("{before}{operand}{after}"))
        }
        3 => {
            let signs = Vec::from_iter(text.split(' ').filter(|sign| OPERATORS.contains(sign)));
            (random.choice(signs)?, random.choice(OPERATORS)?.into())
        }
        4 => (line, format!("{line}{}", random.choice(&lines)?)),
        5 => (line, format!("{}{line}", random.choice(HEADS)?)),
        6 => (line, format!("#if {}\n{line}#else\n;\n#endif\n", random.u8(..2))),
        _ => (word, format!("\n#define M{0} {word}\nM{0}", random.u16(..))),
    };
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], &new, &text[start + old.len()..]].concat())
}

libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = std::str::from_utf8(&bytes[..size]).ok().filter(|_| random.u8(..8) > 0);
    match text.and_then(|text| edited(text, &mut random)).filter(|new| new.len() <= most) {
        Some(new) => {
            bytes[..new.len()].copy_from_slice(new.as_bytes());
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if has_include(bytes) {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(unit) = load(file.path(), &Build::standard().unwrap()) else { return };
    assert!(unit.print(&unit.root.duplicate(), &Prelude::default()).unwrap() == bytes);
    let nothing = Term::int(0).cast(&optitrust_ast::Type::void());
    let rewritten = |body: &Term| Term::seq([forgotten(body).statements(), std::slice::from_ref(&nothing)].concat());
    let root = unit
        .root
        .map_children(|item| if item.as_function().is_some() { item.map_children(rewritten) } else { item.clone() });
    if let Err(refusal) = unit.print(&root, &Prelude::default()) {
        assert!(!refusal.message.contains("would not compile"), "{refusal}\n{}", unit.preview(&root));
    }
});
