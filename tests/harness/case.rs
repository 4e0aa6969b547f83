//! What a test asks for, read from the comments of its file.

use libtest_mimic::Failed;
use optitrust_steps::catalog::Example;
use regex::bytes::Regex;
use std::{fs, path::Path, sync::LazyLock};

const REPEATABLE: [&str; 8] = ["script", "sketch", "flags", "cflags", "shows", "lacks", "says", "args"];
const SINGLE: [&str; 6] = ["command", "expect", "function", "overlap", "cc", "megabytes"];

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m-u)^// ([a-z]+): ?([^\r\n]*)"));
/// Whatever its author may have meant as a directive, however it is spelt.
static LIKE_A_DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m-u)^[ \t]*//+ *([\w-]+ *:|(expect|shows|lacks|says|args) )[^\r\n]*"));
static NEXT_FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^// file: (\S+)\r?\n"));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^# *include ["<]([\w.]+)[">]"#));

pub enum Request {
    Script(Vec<u8>),
    Sketch(Vec<u8>),
    /// A command that takes the C file alone.
    Command(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expect {
    Accept,
    Unchanged,
    Refuse,
    Unusable,
}

pub struct Case {
    pub code: Vec<u8>,
    pub is_cpp: bool,
    pub request: Request,
    pub expect: Expect,
    /// The other files of its folder, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
    directives: Directives,
}

impl Case {
    pub fn from_file(file: &Path) -> Result<Self, Failed> {
        let text = fs::read(file)?;
        let mut parts = NEXT_FILE.split(&text);
        let own = parts.next().unwrap_or_default();
        let names = NEXT_FILE.captures_iter(&text).map(|found| word(&found[1]));
        let mut files: Vec<_> = names.zip(parts.map(Vec::from)).collect();
        if let Some((name, _)) = files.iter().find(|(_, text)| LIKE_A_DIRECTIVE.is_match(text)) {
            return Err(format!("directives go before the first `// file:`, not in {name}").into());
        }
        let beside = |name: String| fs::read(file.with_file_name(&name)).ok().map(|text| (name, text));
        files.extend(included(own).filter_map(beside));
        let directives = Directives::read(own)?;
        // Left in, a pattern would match its own text in the output. The lines keep their numbers.
        let code = DIRECTIVE.replace_all(own, b"").into();
        let is_cpp = optitrust_c::is_cpp(file);
        let case =
            Self { code, is_cpp, request: directives.request()?, expect: directives.expect()?, files, directives };
        case.check_directives_apply()?;
        Ok(case)
    }

    pub fn from_example(example: &Example) -> Self {
        let (code, request) = (example.c.into(), Request::Script(example.script.into()));
        Self { code, is_cpp: false, request, expect: Expect::Accept, files: vec![], directives: Directives(vec![]) }
    }

    /// A directive that nothing reads would pass for a check.
    fn check_directives_apply(&self) -> Result<(), Failed> {
        let is_refused = matches!(self.expect, Expect::Refuse | Expect::Unusable);
        if is_refused && self.one("says").is_none() {
            return Err("a refusal needs its reason: add `// says:`".into());
        }
        let unread: &[_] = match () {
            _ if is_refused => &["shows", "lacks", "args", "overlap", "megabytes"],
            _ if self.is_program() => &["args", "overlap"],
            _ => &["megabytes"],
        };
        match unread.iter().find(|key| self.one(key).is_some()) {
            Some(key) => Err(format!("`// {key}:` has no effect in this case").into()),
            None => Ok(()),
        }
    }

    pub fn all(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.directives.all(key)
    }

    pub fn one(&self, key: &'static str) -> Option<&str> {
        self.all(key).next()
    }

    /// The values of a directive, split as a shell would.
    pub fn words(&self, key: &'static str) -> Result<Vec<String>, Failed> {
        Ok(shlex::split(&self.all(key).collect::<Vec<_>>().join(" ")).ok_or(format!("unclosed quote in the {key}"))?)
    }

    pub fn compiler(&self) -> &str {
        self.one("cc").unwrap_or(if self.is_cpp { "g++" } else { "gcc" })
    }

    /// The name of a source in the case's language.
    pub fn source(&self, stem: &str) -> String {
        format!("{stem}.{}", if self.is_cpp { "cpp" } else { "c" })
    }

    pub fn is_program(&self) -> bool {
        let main = pattern(r"\bint\s+main\s*\(");
        main.is_match(&self.code) || self.files.iter().any(|(_, text)| main.is_match(text))
    }

    /// Whether the C, the request or the flags match.
    pub fn mentions(&self, wanted: &str) -> bool {
        let wanted = pattern(wanted);
        let in_request =
            matches!(&self.request, Request::Script(text) | Request::Sketch(text) if wanted.is_match(text));
        in_request || wanted.is_match(&self.code) || self.all("flags").any(|flags| wanted.is_match(flags.as_bytes()))
    }
}

struct Directives(Vec<(String, String)>);

impl Directives {
    fn read(text: &[u8]) -> Result<Self, Failed> {
        let mut directives = Self(vec![]);
        for line in LIKE_A_DIRECTIVE.find_iter(text).map(|found| found.as_bytes()) {
            let (key, value) =
                DIRECTIVE.captures(line).map(|found| (word(&found[1]), word(&found[2]))).unwrap_or_default();
            let is_single = SINGLE.contains(&key.as_str());
            let has_value = !value.is_empty() || key == "script" || key == "sketch";
            if !(is_single || REPEATABLE.contains(&key.as_str())) || !has_value || (key == "overlap" && value != "no") {
                return Err(format!("`{}` is not a directive: see docs/testing.md", word(line)).into());
            }
            if is_single && directives.0.iter().any(|earlier| earlier.0 == key) {
                return Err(format!("`// {key}:` is given twice").into());
            }
            directives.0.push((key, value));
        }
        Ok(directives)
    }

    fn all(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |directive| directive.0 == key).map(|directive| directive.1.as_str())
    }

    fn request(&self) -> Result<Request, Failed> {
        let lines =
            |key| Some(self.all(key).flat_map(|line| [line, "\n"]).collect::<String>()).filter(|text| !text.is_empty());
        match (lines("script"), lines("sketch"), self.all("command").next()) {
            (Some(script), None, None) => Ok(Request::Script(script.into())),
            (None, Some(sketch), None) => Ok(Request::Sketch(sketch.into())),
            (None, None, Some(command)) => Ok(Request::Command(command.into())),
            _ => Err("a case needs one of `// script:`, `// sketch:` and `// command:`".into()),
        }
    }

    fn expect(&self) -> Result<Expect, Failed> {
        match self.all("expect").next() {
            None | Some("accept") => Ok(Expect::Accept),
            Some("unchanged") => Ok(Expect::Unchanged),
            Some("refuse") => Ok(Expect::Refuse),
            Some("unusable") => Ok(Expect::Unusable),
            Some(other) => Err(format!("`{other}` is not one of accept, unchanged, refuse and unusable").into()),
        }
    }
}

pub fn is_case(file: &Path) -> bool {
    file.extension() == Some("c".as_ref()) || optitrust_c::is_cpp(file)
}

/// The headers that the text names without a folder.
pub fn included(text: &[u8]) -> impl Iterator<Item = String> {
    INCLUDE.captures_iter(text).map(|found| word(&found[1]))
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

fn word(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end().to_owned()
}
