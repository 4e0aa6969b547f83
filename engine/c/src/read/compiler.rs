//! Runs the user's compiler, which alone says what the tokens are and whether they are valid C.

use super::lex::BYTE_ORDER_MARK;
use crate::Build;
use optitrust_ast::{Diagnostic, Result, SourceFile, Span};
use optitrust_process::{Group, temporary};
use std::{
    io::{self, Read, Seek},
    path::Path,
    process::{Command, ExitStatus, Stdio},
    sync::Arc,
};

/// The most bytes in a source file, and in what the preprocessor makes of it.
const MAX_BYTES: u64 = 16 << 20;

/// What messages call a text that is in no file of the user's.
const UNSAVED: &str = "<unsaved>";

/// What stands between the place of an error and its text.
const ERRORS: [&str; 3] = [": fatal error: ", ": error: ", ": sorry, unimplemented: "];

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

/// What a run of the compiler printed.
pub struct Answer {
    /// Cut off just past the limit.
    pub output: Vec<u8>,
    pub messages: String,
    /// `None` if it was stopped for printing too much.
    status: Option<ExitStatus>,
}

impl Answer {
    /// The first error, if it failed.
    pub fn complaint(&self) -> Option<String> {
        let status = self.status.filter(|status| !status.success())?;
        let first = self.messages.lines().find(|line| ERRORS.iter().any(|kind| line.contains(&kind[2..])));
        let first = first.or(self.messages.lines().next());
        Some(first.map_or_else(|| format!("the C compiler failed with {status}"), str::to_owned))
    }
}

pub fn run(command: &mut Command) -> Result<Answer> {
    let name = command.get_program().display().to_string();
    let mut attempt = || {
        let (mut log, mut output, mut messages) = (tempfile::tempfile()?, vec![], vec![]);
        command.env("LC_ALL", "C").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?);
        let mut group = Group::spawn(command)?;
        group.leader.stdout.take().map(|stdout| stdout.take(MAX_BYTES + 1).read_to_end(&mut output)).transpose()?;
        let status = (output.len() as u64 <= MAX_BYTES).then(|| group.leader.wait()).transpose()?;
        log.rewind()?;
        log.take(MAX_BYTES).read_to_end(&mut messages)?;
        io::Result::Ok(Answer { output, messages: String::from_utf8_lossy(&messages).into(), status })
    };
    attempt().map_err(|error| {
        Diagnostic::unusable(format!("cannot run the C compiler `{name}`: {error}"))
            .help("install gcc or clang, or name the compiler with --cc")
    })
}

/// Runs `work` on a file that holds `text`, alone in its folder so that no `#include` finds a stranger beside it.
pub fn with_file<T>(text: &[u8], work: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let cannot_write = |error| Diagnostic::unusable(format!("cannot write a temporary file: {error}"));
    let folder = temporary(tempfile::tempdir).map_err(cannot_write)?;
    let path = folder.path().join("rewritten.c");
    std::fs::write(&path, text).map_err(cannot_write)?;
    work(&path)
}

impl Build {
    /// The tokens of the file, with line markers and its `#define` and `#include` lines.
    pub(crate) fn preprocess(&self, path: &Path) -> Result<Vec<u8>> {
        let path = if path.to_string_lossy().starts_with(['-', '@']) { &Path::new(".").join(path) } else { path };
        let answer = self.read(&["-E", "-dD", "-dI"], path)?;
        if answer.status.is_none() {
            return Err(too_large(&format!("{}, with its macros and headers expanded,", path.display())));
        }
        match self.complaint(path)?.or_else(|| answer.complaint()) {
            Some(complaint) => Err(located(&complaint, None)),
            None => Ok(answer.output),
        }
    }

    /// The compiler's first error for `text`, were it the file at `path`.
    pub fn first_error(&self, text: &[u8], path: &Path) -> Result<Option<String>> {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        with_file(text, |file| {
            let complaint = self.in_place_of(path).complaint(file)?;
            Ok(complaint.map(|complaint| complaint.replace(&*file.to_string_lossy(), UNSAVED)))
        })
    }

    fn complaint(&self, path: &Path) -> Result<Option<String>> {
        Ok(self.read(&["-fsyntax-only", "-Wfatal-errors"], path)?.complaint())
    }

    /// With `__OPTITRUST__`, the clauses of `optitrust.h` are calls.
    fn read(&self, how: &[&str], path: &Path) -> Result<Answer> {
        run(self.command().args(how).args(["-w", "-ftabstop=1", "-D__OPTITRUST__", "-x", self.language()]).arg(path))
    }
}

/// A message of the form `file:line:column: error: text`, pointing into the file.
pub fn located(complaint: &str, unsaved: Option<&Arc<SourceFile>>) -> Diagnostic {
    let Some((place, message)) = ERRORS.iter().find_map(|kind| complaint.split_once(kind)) else {
        return Diagnostic::unusable(complaint);
    };
    let Some(span) = span_at(place, unsaved) else { return Diagnostic::unusable(complaint) };
    let diagnostic = Diagnostic::unusable(message).label(&span, "the C compiler reports an error here");
    if message.contains("No such file") || message.contains("file not found") {
        let header = message.split([':', '\'']).find(|part| !part.is_empty()).unwrap_or_default();
        let may_be_cpp = super::library::is_of_cpp(header) && !crate::is_cpp(&span.file.name);
        return diagnostic.help(if may_be_cpp {
            "if this is C++, name it `.cpp`"
        } else {
            "name the header's folder with -I"
        });
    }
    diagnostic
}

fn span_at(place: &str, unsaved: Option<&Arc<SourceFile>>) -> Option<Span> {
    let (rest, last) = place.rsplit_once(':')?;
    let with_column =
        rest.rsplit_once(':').and_then(|(name, line)| Some((name, line.parse().ok()?, last.parse().ok()?)));
    let (name, line, column): (_, usize, usize) = with_column.or_else(|| Some((rest, last.parse().ok()?, 1)))?;
    let file = if name == UNSAVED { unsaved?.clone() } else { read_source(Path::new(name)).ok()? };
    let mut lines = file.bytes.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.by_ref().take(line.checked_sub(1)?).map(<[u8]>::len).sum();
    let text = lines.next().unwrap_or_default().trim_ascii_end();
    let offset = column.saturating_sub(1).min(text.len());
    let length = super::lex::tokens(&text[offset..]).first().map_or(0, |token| token.bytes.end);
    Some(Span::new(&file, line_start + offset..line_start + offset + length))
}
