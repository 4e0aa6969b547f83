//! Running one case: the command, and then the code before and after.

use crate::case::{Case, Request};
use libtest_mimic::Failed;
use regex::Regex;
use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

type Outcome<T = ()> = Result<T, Failed>;

const OPTITRUST: &str = env!("CARGO_BIN_EXE_optitrust");
const CFLAGS: [&str; 3] = ["-O1", "-fopenmp", "-ffp-contract=off"];
const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
/// Seconds for one command, on a busy machine.
const TIME_LIMIT: &str = "300";

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        if !$holds {
            return Err(format!($($why)*).into());
        }
    };
}

pub fn check(case: &Case) -> Outcome {
    let scratch = tempfile::tempdir()?;
    let flags = shlex::split(&case.all("flags").collect::<Vec<_>>().join(" ")).ok_or("unclosed quote in the flags")?;
    let run = Run { case, scratch: scratch.path(), flags };
    fs::write(run.path("input.c"), &case.code)?;
    run.check().map_err(|failure| {
        let output = fs::read(run.path("output.c")).map(|code| format!("\n--- output.c\n{}", text(&code)));
        format!("{}{}", failure.message().unwrap_or_default(), output.unwrap_or_default()).into()
    })
}

struct Run<'a> {
    case: &'a Case,
    scratch: &'a Path,
    flags: Vec<String>,
}

impl Run<'_> {
    fn check(&self) -> Outcome {
        let (expect, result) = (self.case.one("expect").unwrap_or("accept"), self.transform()?);
        let (status, messages) = (result.status.code(), text(&result.stderr));
        let allowed: &[i32] = match expect {
            "accept" | "unchanged" => &[0],
            "refuse" => &[1],
            "either" => &[0, 1],
            "unusable" => &[2],
            _ => return Err(format!("unknown expectation `{expect}`").into()),
        };
        require!(
            status.is_some_and(|status| allowed.contains(&status)),
            "expected {expect}, but {}\n{messages}",
            result.status
        );
        require!(!messages.contains("panicked at"), "{messages}");
        if status != Some(0) || expect != "either" {
            self.search("says", true, &messages)?;
        }
        if status != Some(0) {
            require!(!self.path("output.c").exists() && messages.contains("error"), "a bad refusal\n{messages}");
            return Ok(());
        }
        let output = if self.is_check() { result.stdout } else { fs::read(self.path("output.c"))? };
        self.search("shows", true, &text(&output))?;
        self.search("lacks", false, &text(&output))?;
        if self.is_check() {
            return Ok(());
        }
        require!((output == self.case.code) == (expect == "unchanged"), "expected {expect}; is the output the input?");
        if !matches!(self.case.request, Request::Script(_)) {
            self.check_replay(&output)?;
        }
        match expect {
            "unchanged" => Ok(()),
            _ if self.case.mentions(r"\bint\s+main\s*\(") => self.compare_programs(),
            _ => self.compare_functions(),
        }
    }

    fn is_check(&self) -> bool {
        matches!(&self.case.request, Request::Command(command) if command == "check")
    }

    fn function(&self) -> &str {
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
        command.arg(self.path("input.c")).args(&self.flags).arg("-I.");
        if !self.is_check() {
            command.arg("-o").arg(self.path("output.c"));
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
        command.arg("replay").args([self.path("saved.star"), self.path("input.c")]).arg("-I.");
        let replayed = succeed(command.args(self.flags_among(&["-D", "-I", "--with", "--rules"])))?;
        require!(replayed.stdout == output, "the saved script gives other bytes:\n{}", text(&replayed.stdout));
        Ok(())
    }

    fn compare_programs(&self) -> Outcome {
        let mut warnings = vec![];
        for name in ["input", "output"] {
            let mut command = self.gcc(&format!("{name}.c"));
            command.args(self.flags_among(&["--with"]).into_iter().filter(|word| *word != "--with"));
            warnings.push(warning_kinds(&succeed(command.args(SANITIZERS).arg("-lm").arg("-o").arg(self.path(name)))?));
        }
        let printed = |name: &str, threads: &str| {
            let mut command = self.command(self.path(name));
            command.env("OMP_NUM_THREADS", threads).env("OMP_WAIT_POLICY", "passive");
            succeed(command.env("ASAN_OPTIONS", "detect_leaks=0")).map(|run| text(&run.stdout))
        };
        let expected = printed("input", "1")?;
        require!(!expected.is_empty(), "`main` prints nothing to compare");
        for threads in ["1", "3"] {
            let found = printed("output", threads)?;
            require!(found == expected, "UNSOUND: on {threads} threads it prints\n{found}\nand not\n{expected}");
        }
        no_new_warnings(&warnings[0], &warnings[1])
    }

    fn compare_functions(&self) -> Outcome {
        let is_relaxed = self.case.mentions(r#"--fp[ =]relaxed|fp\s*=\s*["']relaxed"#);
        let may_not_overlap =
            self.case.mentions(r"assume.no.alias|trust\s*=|optitrust\.h") || self.case.one("overlap") == Some("no");
        for arguments in self.case.all("args").chain(self.case.one("args").is_none().then_some("")) {
            let mut command = self.command(OPTITRUST);
            command.arg("verify").args([self.path("input.c"), self.path("output.c")]).arg("-I.");
            command.args(["--function", self.function(), "--sanitize", "--cc", "gcc", "--cflags", &CFLAGS.join(" ")]);
            command.args(self.flags_among(&["-D", "-I", "--with"]));
            command
                .args(is_relaxed.then_some("--fp=relaxed"))
                .args((!is_relaxed && !may_not_overlap).then_some("--overlap"));
            succeed(command.args(arguments.split_whitespace().flat_map(|argument| ["--arg", argument])))?;
        }
        let warnings = |name| succeed(self.gcc(name).args(["-S", "-o", "/dev/null"])).map(|run| warning_kinds(&run));
        let after = warnings("output.c")?;
        if after.0.is_empty() { Ok(()) } else { no_new_warnings(&warnings("input.c")?, &after) }
    }

    fn gcc(&self, file: &str) -> Command {
        let mut command = self.command("gcc");
        command.arg(self.path(file)).args(CFLAGS).args(["-Wall", "-Wextra", "-pipe", "-I."]);
        command.args(self.flags_among(&["-D", "-I"])).arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"));
        command
    }

    /// The flags that are these options, with their values.
    fn flags_among(&self, options: &[&str]) -> Vec<&str> {
        let is_kept = |&position: &usize| {
            let follows_option = position > 0 && options.contains(&self.flags[position - 1].as_str());
            follows_option || options.iter().any(|option| self.flags[position].starts_with(option))
        };
        (0..self.flags.len()).filter(is_kept).map(|position| self.flags[position].as_str()).collect()
    }

    fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("timeout");
        command.arg(TIME_LIMIT).arg(program).current_dir(&self.case.folder);
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }
}

/// The options that the warnings belong to, and their text.
type Warnings = (BTreeSet<String>, String);

fn warning_kinds(compiled: &Output) -> Warnings {
    let messages = text(&compiled.stderr);
    let kinds = messages.lines().filter_map(|line| line.split_once("warning: ")?.1.rsplit(" [").next());
    (kinds.map(String::from).collect(), messages)
}

fn no_new_warnings(before: &Warnings, after: &Warnings) -> Outcome {
    require!(after.0.is_subset(&before.0), "the output has new warnings:\n{}", after.1);
    Ok(())
}

fn succeed(command: &mut Command) -> Outcome<Output> {
    let output = command.output()?;
    let words: Vec<_> = command.get_args().skip(1).map(OsStr::to_string_lossy).collect();
    require!(output.status.success(), "{}: {}\n{}", words.join(" "), output.status, text(&output.stderr));
    Ok(output)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
