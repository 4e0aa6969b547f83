//! Running one case's command, and checking what it says and writes.

use crate::{
    Outcome,
    case::{Case, Expect, Request},
};
use regex::Regex;
use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

pub const OPTITRUST: &str = env!("CARGO_BIN_EXE_optitrust");
/// Seconds for one command, on a busy machine.
const TIME_LIMIT: &str = "300";

pub fn check(case: &Case) -> Outcome {
    let scratch = tempfile::tempdir()?;
    let run = Run { case, scratch: scratch.path(), flags: case.words("flags")? };
    fs::write(run.path(&case.source("input")), &case.code)?;
    for (name, contents) in &case.files {
        fs::create_dir_all(run.path(name).with_file_name(""))?;
        fs::write(run.path(name), contents)?;
    }
    run.check().map_err(|failure| {
        let output = fs::read(run.output()).map(|code| format!("\n--- the output\n{}", text(&code)));
        format!("{}{}", failure.message().unwrap_or_default(), output.unwrap_or_default()).into()
    })
}

pub struct Run<'a> {
    pub case: &'a Case,
    scratch: &'a Path,
    flags: Vec<String>,
}

impl Run<'_> {
    fn check(&self) -> Outcome {
        let (expect, result) = (self.case.expect, self.transform()?);
        let messages = text(&result.stderr);
        let status = match expect {
            Expect::Accept | Expect::Unchanged => 0,
            Expect::Refuse => 1,
            Expect::Unusable => 2,
        };
        require!(!messages.contains("internal error"), "{messages}");
        if expect == Expect::Refuse && result.status.success() && !self.only_reports() {
            let output = if self.compare().is_ok() { "passes the comparison" } else { "fails the comparison" };
            return Err(format!("expected Refuse, but it is accepted, and the output {output}\n{messages}").into());
        }
        require!(result.status.code() == Some(status), "expected {expect:?}, but {}\n{messages}", result.status);
        require!(!messages.contains("panicked at"), "{messages}");
        self.search("says", true, &messages)?;
        if status != 0 {
            require!(!self.output().exists() && messages.contains("error"), "a bad refusal\n{messages}");
            return Ok(());
        }
        let output = if self.only_reports() { result.stdout } else { fs::read(self.output())? };
        self.search("shows", true, &text(&output))?;
        self.search("lacks", false, &text(&output))?;
        if self.only_reports() {
            return Ok(());
        }
        require!(
            (output == self.case.code) == (expect == Expect::Unchanged),
            "expected {expect:?}; is the output the input?"
        );
        if !matches!(self.case.request, Request::Script(_)) {
            self.check_replay(&output)?;
        }
        if expect == Expect::Unchanged { Ok(()) } else { self.compare() }
    }

    /// Whether the command writes no C.
    fn only_reports(&self) -> bool {
        matches!(&self.case.request, Request::Command(command) if command == "check" || command == "verify")
    }

    pub fn function(&self) -> &str {
        self.case.one("function").unwrap_or("kernel")
    }

    fn transform(&self) -> Outcome<Output> {
        let mut command = self.command(OPTITRUST);
        let (name, file) = match &self.case.request {
            Request::Script(script) => ("replay", Some(("script.star", script))),
            Request::Sketch(sketch) => ("explore", Some(("sketch.txt", sketch))),
            Request::Command(name) => (name.as_str(), None),
        };
        command.arg(name);
        if let Some((name, contents)) = file {
            fs::write(self.path(name), contents)?;
            command.arg(self.path(name));
        }
        command.arg(self.case.source("input")).args(&self.flags).arg("-I.");
        if !self.only_reports() {
            command.arg("-o").arg(self.output());
        }
        if name == "verify" {
            command.args([&self.case.source("b"), "--function", self.function()]);
        }
        if matches!(name, "explore" | "optimize") {
            command.arg("--script").arg(self.path("saved.star"));
            if !self.case.mentions(r"(?m)^\s*function \w|--function") {
                command.args(["--function", self.function()]);
            }
        }
        Ok(command.output()?)
    }

    fn search(&self, key: &'static str, wanted: bool, text: &str) -> Outcome {
        for pattern in self.case.all(key) {
            require!(Regex::new(pattern)?.is_match(text) == wanted, "`{key}: {pattern}` fails on\n{text}");
        }
        Ok(())
    }

    fn check_replay(&self, output: &[u8]) -> Outcome {
        let mut command = self.command(OPTITRUST);
        command.args(["replay", "saved.star", &self.case.source("input"), "-I."]);
        let of_the_build = ["-D", "-I", "--with", "--rules", "--cc", "--cflags", "--compile-commands"];
        let replayed = succeed(command.args(self.flags_among(&of_the_build)))?;
        require!(replayed.stdout == output, "the saved script gives other bytes:\n{}", text(&replayed.stdout));
        Ok(())
    }

    /// The flags that are these options, with their values.
    pub fn flags_among(&self, options: &[&str]) -> Vec<&str> {
        let is_kept = |&position: &usize| {
            let follows_option = position > 0 && options.contains(&self.flags[position - 1].as_str());
            follows_option || options.iter().any(|option| self.flags[position].starts_with(option))
        };
        (0..self.flags.len()).filter(is_kept).map(|position| self.flags[position].as_str()).collect()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("timeout");
        command.arg(TIME_LIMIT).arg(program).current_dir(self.scratch);
        command
    }

    fn output(&self) -> PathBuf {
        self.path(&self.case.source("output"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }
}

pub fn succeed(command: &mut Command) -> Outcome<Output> {
    let output = command.output()?;
    let words: Vec<_> = command.get_args().skip(1).map(OsStr::to_string_lossy).collect();
    require!(output.status.success(), "{}: {}\n{}", words.join(" "), output.status, text(&output.stderr));
    Ok(output)
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
