//! Takes a file's preprocessor options from a `compile_commands.json`.

use crate::Preprocessor;
use optitrust_ast::{Diagnostic, Result};
use serde_json::Value;
use std::path::Path;

/// Options that take a path, joined to them or as the next word.
const WITH_PATH: [&str; 5] = ["-isystem", "-iquote", "-idirafter", "-include", "-imacros"];
const WITHOUT_VALUE: [&str; 4] = ["-ansi", "-pthread", "-funsigned-char", "-fsigned-char"];

impl Preprocessor {
    /// Adds the options that a `compile_commands.json` gives for `file` and for each `with` file. Those already present
    /// take precedence. A `with` file that has no entry gets the options of `file`.
    pub fn add_compile_commands(&mut self, database: &Path, file: &Path) -> Result<()> {
        let database = &if database.is_dir() { database.join("compile_commands.json") } else { database.into() };
        let unusable = |problem: String| Diagnostic::unusable(format!("cannot use {}: {problem}", database.display()));
        let bytes = std::fs::read(database).map_err(|error| unusable(error.to_string()))?;
        let text = bytes.strip_prefix(crate::read::lex::BYTE_ORDER_MARK).unwrap_or(&bytes);
        let entries: Vec<Value> = serde_json::from_slice(text).map_err(|error| unusable(error.to_string()))?;
        let folder_of = |entry: &Value| database.with_file_name("").join(entry["directory"].as_str().unwrap_or("."));
        let options_of = |file: &Path| {
            let wanted = file
                .canonicalize()
                .map_err(|error| Diagnostic::unusable(format!("cannot read {}: {error}", file.display())))?;
            let is_for_file = |entry: &&Value| {
                entry["file"]
                    .as_str()
                    .is_some_and(|name| folder_of(entry).join(name).canonicalize().is_ok_and(|it| it == wanted))
            };
            let Some(entry) = entries.iter().find(is_for_file) else { return Ok(None) };
            let listed = entry["arguments"]
                .as_array()
                .map(|words| words.iter().filter_map(Value::as_str).map(str::to_owned).collect());
            let words: Vec<String> = listed.or_else(|| shlex::split(entry["command"].as_str()?)).ok_or_else(|| {
                unusable(format!(
                    "the entry for {} has neither `arguments` nor a well-quoted `command`",
                    file.display()
                ))
            })?;
            let mut options = self.clone();
            options.add_options(words, &folder_of(entry));
            Result::Ok(Some(options))
        };
        let mut options = options_of(file)?.ok_or_else(|| {
            unusable(format!("it has no entry for {}", file.display()))
                .help("add the file to the build, or give its -I and -D options directly")
        })?;
        for other in &self.with {
            options.own_options.extend(options_of(other)?.map(|own| (other.clone(), own)));
        }
        *self = options;
        Ok(())
    }

    fn add_options(&mut self, words: Vec<String>, folder: &Path) {
        let (mut words, mut flags) = (words.into_iter().skip(1), vec![]);
        while let Some(word) = words.next() {
            let option = ["-I", "-D", "-U"].iter().chain(&WITH_PATH).find(|option| word.starts_with(**option));
            let Some(&option) = option else {
                flags.extend((word.starts_with("-std=") || WITHOUT_VALUE.contains(&&*word)).then_some(word));
                continue;
            };
            let value = if word == option { words.next().unwrap_or_default() } else { word[option.len()..].to_owned() };
            let path = std::path::absolute(folder.join(&value)).unwrap_or_default();
            let name = |define: &str| define.split(['=', '(']).next().map(str::to_owned);
            match option {
                "-I" => self.includes.push(path),
                "-D" | "-U" if self.defines.iter().any(|own| name(own) == name(&value)) => {}
                "-D" | "-U" => flags.push(format!("{option}{value}")),
                "-include" | "-imacros" if !path.exists() => flags.extend([option.to_owned(), value]),
                _ => flags.extend([option.to_owned(), path.display().to_string()]),
            }
        }
        self.flags.splice(..0, flags);
    }
}
