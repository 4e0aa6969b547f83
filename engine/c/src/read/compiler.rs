//! Runs the user's compiler, which alone says what the tokens are and whether they are valid C.

use super::lex::BYTE_ORDER_MARK;
use optitrust_ast::{Diagnostic, Result, SourceFile, Span};
use std::{
    collections::BTreeMap,
    io::{Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::Arc,
};

/// The most bytes in a source file, and in what the preprocessor makes of it.
const MAX_BYTES: u64 = 16 << 20;

/// How a C file is preprocessed.
#[derive(Clone, Debug, Default)]
pub struct Preprocessor {
    /// The compiler, with any words of its own, as in `CC="ccache gcc"`; `cc` if empty.
    pub cc: String,
    pub includes: Vec<PathBuf>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Other options that change what the preprocessor yields, such as `-std=c99` or `-U NAME`.
    pub flags: Vec<String>,
    /// Other C files, whose function definitions become known.
    pub with: Vec<PathBuf>,
    /// How those of them are preprocessed that have options of their own.
    pub own_options: BTreeMap<PathBuf, Preprocessor>,
}

pub fn read_source(path: &Path) -> Result<Arc<SourceFile>> {
    let name = path.display().to_string();
    let mut bytes = vec![];
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::unusable(format!("cannot read {name}: {error}")))?;
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(Diagnostic::unusable(format!("{name} is saved as UTF-16")).help("save it as UTF-8"));
    }
    if bytes.len() as u64 > MAX_BYTES { Err(too_large(&name)) } else { Ok(SourceFile::new(name, bytes)) }
}

fn too_large(what: &str) -> Diagnostic {
    Diagnostic::refused(format!("{what} is over the limit of {} MB", MAX_BYTES >> 20))
        .help("move the kernel to a file of its own")
}

impl Preprocessor {
    /// The options for one of the `with` files.
    pub fn for_other_file(&self, path: &Path) -> &Self {
        self.own_options.get(path).unwrap_or(self)
    }

    /// Changes the options of every file.
    pub fn edit_all(&mut self, edit: impl Fn(&mut Self)) {
        self.own_options.values_mut().for_each(&edit);
        edit(self);
    }

    /// The tokens of the file, with line markers and its `#define` and `#include` lines.
    pub(crate) fn preprocess(&self, path: &Path) -> Result<Vec<u8>> {
        let path = if path.to_string_lossy().starts_with(['-', '@']) { &Path::new(".").join(path) } else { path };
        let mut command = self.command();
        let mut child = self.spawn(command.args(["-E", "-dD", "-dI"]).arg(path).stderr(Stdio::null()))?;
        let mut output = vec![];
        let read = child.stdout.take().map(|stdout| stdout.take(MAX_BYTES + 1).read_to_end(&mut output));
        let is_too_large = output.len() as u64 > MAX_BYTES;
        if is_too_large {
            child.kill().ok();
        }
        let succeeded = child.wait().is_ok_and(|status| status.success()) && matches!(read, Some(Ok(_)));
        if is_too_large {
            return Err(too_large(&format!("{}, with its macros and headers expanded,", path.display())));
        }
        match self.complaint(self.command().args(["-fsyntax-only", "-w"]).arg(path))? {
            Some(complaint) => Err(located(&complaint, None)),
            None if succeeded => Ok(output),
            None => Err(Diagnostic::unusable(format!("`{}` cannot preprocess {}", self.program(), path.display()))),
        }
    }

    /// The compiler's first error for `text`, were it the file at `path`.
    pub(crate) fn first_error(&self, text: &[u8], path: &Path) -> Result<Option<String>> {
        let stored = tempfile::tempfile().and_then(|mut file| {
            file.write_all(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))?;
            file.rewind().map(|()| file)
        });
        let file = stored.map_err(|error| Diagnostic::unusable(format!("cannot write a temporary file: {error}")))?;
        // Quoted includes of standard input are looked up in the working directory first.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let mut command = Self { includes: self.includes.iter().map(absolute).collect(), ..self.clone() }.command();
        command.current_dir(folder).args(["-fsyntax-only", "-w", "-"]).stdin(file);
        self.complaint(&mut command)
    }

    fn program(&self) -> &str {
        if self.cc.trim().is_empty() { "cc" } else { &self.cc }
    }

    /// The compiler, and then its own arguments.
    pub fn compiler_words(&self) -> Vec<String> {
        let whole = vec![self.program().to_owned()];
        let split = shlex::split(self.program()).filter(|words| !words.is_empty() && !Path::new(&self.cc).is_file());
        split.unwrap_or(whole)
    }

    fn command(&self) -> Command {
        let words = self.compiler_words();
        let anchored = std::path::absolute(&words[0]).ok().filter(|_| words[0].contains('/'));
        let mut command = Command::new(anchored.unwrap_or_else(|| words[0].clone().into()));
        // The output is compiled with OpenMP, so that is the configuration to prove.
        // With `__OPTITRUST__`, the clauses of `optitrust.h` are calls.
        command.args(&words[1..]).args(["-fopenmp", "-ftabstop=1", "-D__OPTITRUST__"]).args(&self.flags);
        for folder in &self.includes {
            command.arg("-I").arg(folder);
        }
        for define in &self.defines {
            command.arg(format!("-D{define}"));
        }
        command.args(["-x", "c"]).env("LC_ALL", "C").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn spawn(&self, command: &mut Command) -> Result<Child> {
        command.spawn().map_err(|error| {
            Diagnostic::unusable(format!("cannot run the C compiler `{}`: {error}", self.program()))
                .help("install gcc or clang, or name the compiler with --cc or CC")
        })
    }

    fn complaint(&self, command: &mut Command) -> Result<Option<String>> {
        let output = self.spawn(command.arg("-Wfatal-errors"))?.wait_with_output();
        let output = output.map_err(|error| Diagnostic::unusable(format!("`{}` failed: {error}", self.program())))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        let first = messages.lines().find(|line| line.contains("error: ")).or(messages.lines().next());
        let silent = || format!("the C compiler `{}` failed with {}", self.program(), output.status);
        Ok((!output.status.success()).then(|| first.map_or_else(silent, str::to_owned)))
    }
}

/// A message of the form `file:line:column: error: text`, pointing into the file.
pub fn located(complaint: &str, standard_input: Option<&Arc<SourceFile>>) -> Diagnostic {
    let Some((place, message)) = complaint.split_once(": fatal error: ").or_else(|| complaint.split_once(": error: "))
    else {
        return Diagnostic::unusable(complaint);
    };
    let Some(span) = span_at(place, standard_input) else { return Diagnostic::unusable(complaint) };
    let diagnostic = Diagnostic::unusable(message).label(&span, "the C compiler reports an error here");
    if message.contains("No such file") || message.contains("file not found") {
        return diagnostic.help("name the header's folder with -I");
    }
    diagnostic
}

fn span_at(place: &str, standard_input: Option<&Arc<SourceFile>>) -> Option<Span> {
    let (rest, last) = place.rsplit_once(':')?;
    let with_column =
        rest.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse().ok()?, last.parse().ok()?)));
    let (name, line, column): (_, usize, usize) = with_column.or_else(|| Some((rest, last.parse().ok()?, 1)))?;
    let file = if name == "<stdin>" { standard_input?.clone() } else { read_source(Path::new(name)).ok()? };
    let mut lines = file.bytes.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.by_ref().take(line.checked_sub(1)?).map(<[u8]>::len).sum();
    let text = lines.next().unwrap_or_default().trim_ascii_end();
    let offset = column.saturating_sub(1).min(text.len());
    let length = super::lex::tokens(&text[offset..]).first().map_or(0, |token| token.bytes.end);
    Some(Span::new(&file, line_start + offset..line_start + offset + length))
}
