//! How a `compile_commands.json` compiles a file.

use super::{Flags, is_cpp};
use optitrust_ast::{Diagnostic, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Programs that run the compiler which follows them. They change no meaning, and need not be installed here.
const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "buildcache", "distcc", "icecc"];

pub struct Database {
    path: PathBuf,
    entries: Vec<Value>,
}

pub struct Entry {
    pub compiler: Vec<String>,
    pub flags: Flags,
}

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join("compile_commands.json") } else { path.into() };
        let mut database = Self { path, entries: vec![] };
        let bytes = std::fs::read(&database.path).map_err(|error| database.unusable(error))?;
        let text = bytes.strip_prefix(crate::read::lex::BYTE_ORDER_MARK).unwrap_or(&bytes);
        database.entries = serde_json::from_slice(text).map_err(|error| database.unusable(error))?;
        Ok(database)
    }

    pub fn unusable(&self, problem: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::unusable(format!("cannot use {}: {problem}", self.path.display()))
    }

    /// The first entry for the file.
    pub fn entry(&self, file: &Path) -> Result<Option<Entry>> {
        let name = file.display();
        let Some(wanted) = resolved(file) else { return Ok(None) };
        let folder_of = |entry: &Value| self.path.with_file_name("").join(entry["directory"].as_str().unwrap_or("."));
        let is_file = |entry: &Value, name: &str| resolved(&folder_of(entry).join(name)).as_ref() == Some(&wanted);
        let found = self.entries.iter().find(|entry| entry["file"].as_str().is_some_and(|name| is_file(entry, name)));
        let Some(entry) = found else { return Ok(None) };

        let listed =
            entry["arguments"].as_array().map(|words| words.iter().filter_map(Value::as_str).map(String::from));
        let words = listed.map(Vec::from_iter).or_else(|| shlex::split(entry["command"].as_str()?)).unwrap_or_default();
        let is_flag_or_source = |word: &String| word.starts_with(['-', '@']) || word.ends_with(".c") || is_cpp(word);
        let (program, flags) = words.split_at(words.iter().position(is_flag_or_source).unwrap_or(words.len()));
        let folder = folder_of(entry);
        let is_launcher = |word: &&String| LAUNCHERS.iter().any(|name| Path::new(word).ends_with(name));
        let anchored = |word: &String| match word.contains('/') && folder.join(word).exists() {
            true => folder.join(word).display().to_string(),
            false => word.clone(),
        };
        let compiler: Vec<String> = program.iter().skip_while(is_launcher).map(anchored).collect();
        if compiler.is_empty() {
            return Err(
                self.unusable(format!("the entry for {name} has neither `arguments` nor a well-quoted `command`"))
            );
        }
        let mut flags = Flags::read(flags, &folder).map_err(|error| self.unusable(error.message))?;
        // An entry compiles one file, and whatever else it names is no part of the programs that are built here.
        flags.link.clear();
        Ok(Some(Entry { compiler, flags }))
    }
}

/// The path without links. Only its folder need exist.
fn resolved(path: &Path) -> Option<PathBuf> {
    let unmade = || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unmade)
}
