//! Sorts the words of a compiler's command line, and leaves out those that only say what to write and where.

use optitrust_ast::{Diagnostic, Result};
use std::path::Path;

/// How deep response files may name each other.
const MAX_RESPONSE_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Preprocessor,
    Code,
    Link,
    /// It would change what the compiler prints or writes, and not what the program means.
    Unwanted,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Text,
    Path,
    /// A file in the working folder, or else one on the search path.
    Header,
}

/// The options whose value is the next word, or is joined to them. A name stands before any that is its prefix.
const WITH_VALUE: [(&str, Role, Value); 10] = [
    (
        "-D -U --define-macro --undefine-macro -iwithprefixbefore -iwithprefix -iwithsysroot",
        Role::Preprocessor,
        Value::Text,
    ),
    (
        "-include-pch -I -isystem-after -isystem -iquote -idirafter -iprefix -ivfsoverlay --include-directory",
        Role::Preprocessor,
        Value::Path,
    ),
    ("-include -imacros --include --imacros", Role::Preprocessor, Value::Header),
    ("--sysroot -isysroot -B --gcc-toolchain -resource-dir", Role::Code, Value::Path),
    ("--target -target -arch --param -mllvm -Xassembler -imultilib -imultiarch", Role::Code, Value::Text),
    ("--config --specs -specs", Role::Code, Value::Header),
    ("-L -T", Role::Link, Value::Path),
    ("-l -Xlinker -z", Role::Link, Value::Text),
    ("-o -x -MF -MT -MQ -MJ -dumpbase-ext -dumpbase -dumpdir -aux-info", Role::Unwanted, Value::Text),
    ("--serialize-diagnostics -dependency-file", Role::Unwanted, Value::Text),
];
const UNWANTED: &str = "-c -S -E -P -C -CC -H -v -### -w --coverage -ftest-coverage -fdirectives-only -fsyntax-only";
const UNWANTED_PREFIXES: &str = "-M -W -g -d -pedantic -save-temps --save-temps -fdiagnostics- -fcolor-diagnostics \
    -fmessage-length -fdump- -ftime- -fopt-info -fsave-optimization-record -Rpass -fprofile- -fstack-usage -fpch- \
    -fanalyzer -fno-show-column -fno-pch-timestamp";

/// Flags by what they are for. Each list keeps its order, in which later flags win.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// Macros, and where headers are.
    pub preprocessor: Vec<String>,
    /// The language, the target and how code is made.
    pub code: Vec<String>,
    /// Libraries, and other files to link with.
    pub link: Vec<String>,
    /// `-x c++` is among them.
    pub asks_for_cpp: bool,
}

impl Flags {
    /// `words` are meant for a compiler that runs in `folder`.
    pub fn read(words: &[String], folder: &Path) -> Result<Self> {
        let (mut flags, mut words) = (Self::default(), expanded(words, folder, 0)?.into_iter());
        let (mut for_preprocessor, mut for_clang, mut precompiled) = (vec![], vec![], vec![]);
        while let Some(word) = words.next() {
            if let Some(list) = word.strip_prefix("-Wp,") {
                // Here alone, `-MD` takes a file.
                let part = |part: &str| if matches!(part, "-MD" | "-MMD") { "-MF".into() } else { part.to_owned() };
                for_preprocessor.extend(list.split(',').map(part));
            } else if word == "-Xpreprocessor" {
                for_preprocessor.extend(words.next());
            } else if word == "-Xclang" {
                for_clang.extend(words.next());
            } else if let Some((name, role, kind)) = option_with_value(&word) {
                let joined = &word[name.len()..];
                let is_long = name.starts_with("--") || name == "-specs";
                let value = match joined {
                    "" => words.next().ok_or_else(|| Diagnostic::unusable(format!("`{name}` lacks its value")))?,
                    _ if is_long => joined.trim_start_matches('=').into(),
                    _ => joined.into(),
                };
                let value = placed(value, kind, folder);
                match name {
                    "-x" => flags.asks_for_cpp |= value == "c++",
                    "-include-pch" => precompiled.push(value),
                    "-D" | "-U" | "-l" => flags.add(role, [format!("{name}{value}")]),
                    _ if is_long => flags.add(role, [format!("{name}={value}")]),
                    _ => flags.add(role, [name.into(), value]),
                }
            } else {
                flags.add(role(&word), [word]);
            }
        }
        precompiled.into_iter().for_each(|file| flags.include_source_of(file));
        for (words, wrapper) in [(for_preprocessor, "-Xpreprocessor"), (for_clang, "-Xclang")] {
            if !words.is_empty() {
                flags.add_passed_on(Self::read(&words, folder)?, wrapper);
            }
        }
        Ok(flags)
    }

    /// The words with each `@FILE` replaced by those in the file.
    pub fn expanded(words: &[String], folder: &Path) -> Result<Vec<String>> {
        expanded(words, folder, 0)
    }

    /// Whether the next word is this option's value.
    pub fn takes_next(word: &str) -> bool {
        matches!(word, "-Xclang" | "-Xpreprocessor") || option_with_value(word).is_some_and(|it| it.0 == word)
    }

    pub fn append(&mut self, later: &Self) {
        self.preprocessor.extend_from_slice(&later.preprocessor);
        self.code.extend_from_slice(&later.code);
        self.link.extend_from_slice(&later.link);
        self.asks_for_cpp |= later.asks_for_cpp;
    }

    fn add(&mut self, role: Role, words: impl IntoIterator<Item = String>) {
        match role {
            Role::Preprocessor => self.preprocessor.extend(words),
            Role::Code => self.code.extend(words),
            Role::Link => self.link.extend(words),
            Role::Unwanted => {}
        }
    }

    /// The driver knows the preprocessor's options too, and there the command line can override them.
    fn add_passed_on(&mut self, inner: Self, wrapper: &str) {
        self.preprocessor.extend(inner.preprocessor);
        self.code.extend(inner.code.into_iter().chain(inner.link).flat_map(|word| [wrapper.into(), word]));
    }

    /// A precompiled header may be stale or not built yet, so the header that it is made of is read.
    fn include_source_of(&mut self, precompiled: String) {
        let header = Path::new(&precompiled).with_extension("").display().to_string();
        let is_that_header = |word: &String| Path::new(word).file_name() == Path::new(&header).file_name();
        if !self.preprocessor.iter().any(is_that_header) {
            let is_there = Path::new(&header).is_file();
            self.preprocessor.extend(if is_there {
                ["-include".into(), header]
            } else {
                ["-include-pch".into(), precompiled]
            });
        }
    }
}

/// How many of the words name the compiler and its launchers, as in `nice -n 5 ccache gcc`.
pub fn program_length(words: &[String]) -> usize {
    let is_value = |at: usize| Flags::takes_next(&words[at - 1]);
    (1..words.len()).rfind(|&at| !words[at].starts_with(['-', '@']) && !is_value(at)).map_or(1, |last| last + 1)
}

fn option_with_value(word: &str) -> Option<(&'static str, Role, Value)> {
    WITH_VALUE.into_iter().find_map(|(names, role, value)| {
        let is_named = |name: &&str| {
            word.strip_prefix(name)
                .is_some_and(|rest| !name.starts_with("--") || rest.is_empty() || rest.starts_with('='))
        };
        Some((names.split(' ').find(is_named)?, role, value))
    })
}

fn role(word: &str) -> Role {
    match word {
        _ if !word.starts_with('-') || word.starts_with("-Wl,") => Role::Link,
        // New compilers reject old C unless they are told not to.
        _ if word.starts_with("-Wno-") || word.starts_with("-Wa,") => Role::Code,
        _ if UNWANTED.split(' ').any(|flag| word == flag) => Role::Unwanted,
        _ if UNWANTED_PREFIXES.split_whitespace().any(|prefix| word.starts_with(prefix)) => Role::Unwanted,
        _ => Role::Code,
    }
}

fn placed(value: String, kind: Value, folder: &Path) -> String {
    let path = folder.join(&value);
    let is_in_sysroot = value.starts_with('=') || value.starts_with("$SYSROOT");
    let is_relative = kind != Value::Text && !is_in_sysroot && (kind == Value::Path || path.exists());
    if is_relative { path.display().to_string() } else { value }
}

fn expanded(words: &[String], folder: &Path, depth: usize) -> Result<Vec<String>> {
    let mut all = vec![];
    for word in words {
        let Some(path) = word.strip_prefix('@').map(|name| folder.join(name)) else {
            all.push(word.clone());
            continue;
        };
        let unusable = |why: &str| Diagnostic::unusable(format!("the response file {} {why}", path.display()));
        if depth == MAX_RESPONSE_DEPTH {
            return Err(unusable(&format!("is nested deeper than the limit of {MAX_RESPONSE_DEPTH}")));
        }
        let text = String::from_utf8_lossy(&crate::read_source(&path)?.bytes).replace('\r', "");
        all.extend(expanded(
            &shlex::split(&text).ok_or_else(|| unusable("has an unclosed quote"))?,
            folder,
            depth + 1,
        )?);
    }
    Ok(all)
}
