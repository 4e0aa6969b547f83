//! What a test asks for, read from the comments of its files.

use libtest_mimic::Failed;
use optitrust_steps::catalog::Example;
use regex::bytes::Regex;
use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let keys = "script|sketch|command|expect|flags|shows|lacks|says|args|function|overlap";
    Regex::new(&format!(r"(?m-u)^// ({keys}): ?([^\r\n]*)")).expect("the pattern is valid")
});

pub enum Request {
    Script(Vec<u8>),
    Sketch(Vec<u8>),
    /// A command that takes the C file alone.
    Command(String),
}

pub struct Case {
    pub code: Vec<u8>,
    pub request: Request,
    /// Where its headers and helper files are.
    pub folder: PathBuf,
    directives: Vec<(String, String)>,
}

fn directives(text: &[u8]) -> Vec<(String, String)> {
    let word = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
    DIRECTIVE.captures_iter(text).map(|found| (word(&found[1]), word(&found[2]))).collect()
}

impl Case {
    pub fn from_folder(folder: &Path) -> Result<Self, Failed> {
        let (code, sketch) = (fs::read(folder.join("input.c"))?, fs::read(folder.join("sketch.txt"))?);
        Ok(Self {
            code,
            directives: directives(&sketch),
            request: Request::Sketch(without_directives(&sketch)),
            folder: folder.into(),
        })
    }

    pub fn is_case(file: &Path) -> bool {
        fs::read(file).is_ok_and(|text| DIRECTIVE.is_match(&text))
    }

    pub fn from_file(file: &Path) -> Result<Self, Failed> {
        let text = fs::read(file)?;
        let (code, request) = (without_directives(&text), Request::Command(String::new()));
        let mut case = Self { code, request, folder: file.with_file_name(""), directives: directives(&text) };
        let lines =
            |key| Some(case.all(key).flat_map(|line| [line, "\n"]).collect::<String>()).filter(|text| !text.is_empty());
        case.request = match (lines("script"), lines("sketch"), case.one("command")) {
            (Some(script), None, None) => Request::Script(script.into()),
            (None, Some(sketch), None) => Request::Sketch(sketch.into()),
            (None, None, Some(command)) => Request::Command(command.into()),
            _ => return Err("a test needs one of `// script:`, `// sketch:` and `// command:`".into()),
        };
        Ok(case)
    }

    pub fn from_example(example: &Example) -> Self {
        let (code, request) = (example.c.into(), Request::Script(example.script.into()));
        Self { code, request, folder: env!("CARGO_MANIFEST_DIR").into(), directives: vec![] }
    }

    pub fn all(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.directives.iter().filter(move |directive| directive.0 == key).map(|directive| directive.1.as_str())
    }

    pub fn one(&self, key: &'static str) -> Option<&str> {
        self.all(key).next()
    }

    /// Whether the C, the request or the flags match.
    pub fn mentions(&self, pattern: &str) -> bool {
        let pattern = Regex::new(pattern).expect("the pattern is valid");
        let in_request =
            matches!(&self.request, Request::Script(text) | Request::Sketch(text) if pattern.is_match(text));
        in_request || pattern.is_match(&self.code) || self.all("flags").any(|flags| pattern.is_match(flags.as_bytes()))
    }
}

/// Left in, a pattern would match its own text in the output. The lines keep their numbers.
fn without_directives(text: &[u8]) -> Vec<u8> {
    DIRECTIVE.replace_all(text, b"").into()
}
