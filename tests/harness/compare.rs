//! Compiling and running a case's code before and after.

use crate::{
    Outcome,
    case::is_case,
    run::{OPTITRUST, Run, succeed, text},
};
use std::{
    collections::BTreeSet,
    process::{Command, Output},
};

const PEAK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/harness/peak.c");

#[derive(Clone, Copy, PartialEq)]
enum Build {
    Sanitized,
    /// As a user would build it. Sanitizers hide what the vectorizer says, and change the use of memory.
    Optimized,
}

impl Run<'_> {
    pub fn compare(&self) -> Outcome {
        // Clang's sanitizers are a package of their own.
        if ["gcc", "g++"].contains(&self.case.compiler()) {
            self.compare_in(Build::Sanitized)?;
        }
        if ["cc", "cflags", "megabytes"].iter().any(|key| self.case.one(key).is_some()) {
            self.compare_in(Build::Optimized)?;
        }
        Ok(())
    }

    fn compare_in(&self, build: Build) -> Outcome {
        if self.case.is_program() { self.compare_programs(build) } else { self.compare_functions(build) }
    }

    fn compare_programs(&self, build: Build) -> Outcome {
        let limit = self.case.one("megabytes").filter(|_| build == Build::Optimized);
        let mut warnings = vec![];
        for name in ["input", "output"] {
            let mut command = self.compile(&self.case.source(name), build)?;
            command.args(self.case.files.iter().map(|file| &file.0).filter(|name| is_case(name.as_ref())));
            if build == Build::Sanitized {
                command.args(["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]);
            }
            warnings.push(warning_kinds(&succeed(command.args(limit.map(|_| PEAK)).args(["-lm", "-o", name]))?));
        }
        let run = |program: &str, threads: &str| {
            let mut command = self.command(program);
            command.env("OMP_NUM_THREADS", threads).env("OMP_WAIT_POLICY", "passive");
            // What glibc gives a worker when the main thread's stack has no limit.
            succeed(command.env("OMP_STACKSIZE", "2M").env("ASAN_OPTIONS", "detect_leaks=0:handle_segv=0"))
        };
        let expected = text(&run("./input", "1")?.stdout);
        require!(!expected.is_empty(), "`main` prints nothing to compare");
        for threads in ["1", "3"] {
            let result = run("./output", threads)?;
            let found = text(&result.stdout);
            require!(found == expected, "UNSOUND: on {threads} threads it prints\n{found}\nand not\n{expected}");
            if let Some(limit) = limit {
                let used: u64 = text(&result.stderr).lines().last().unwrap_or_default().parse()?;
                require!(used <= limit.parse()?, "the output uses {used} MB");
            }
        }
        no_new_warnings(&warnings[0], &warnings[1])
    }

    fn compare_functions(&self, build: Build) -> Outcome {
        let is_relaxed = self.case.mentions(r#"--fp[ =]relaxed|fp\s*=\s*["']relaxed"#);
        let may_not_overlap =
            self.case.mentions(r"assume.no.alias|trust\s*=|optitrust\.h") || self.case.one("overlap").is_some();
        let cflags = shlex::try_join(self.cflags(build)?.iter().map(String::as_str))?;
        for arguments in self.case.all("args").chain(self.case.one("args").is_none().then_some("")) {
            let mut command = self.command(OPTITRUST);
            command.args([
                "verify",
                &self.case.source("input"),
                &self.case.source("output"),
                "-I.",
                "--function",
                self.function(),
            ]);
            // The command that wrote the output has already run the prover on it.
            command.args(["--effort", "0"]);
            command.args(["--cc", self.case.compiler(), "--cflags", &cflags]);
            command.args(self.flags_among(&["-D", "-I", "--with"]));
            command.args((build == Build::Sanitized).then_some("--sanitize"));
            command.args(is_relaxed.then_some("--fp=relaxed"));
            command.args((!is_relaxed && !may_not_overlap).then_some("--overlap"));
            succeed(command.args(arguments.split_whitespace().flat_map(|argument| ["--arg", argument])))?;
        }
        let warnings = |name| {
            succeed(self.compile(&self.case.source(name), build)?.args(["-S", "-o", "/dev/null"]))
                .map(|run| warning_kinds(&run))
        };
        let after = warnings("output")?;
        if after.0.is_empty() { Ok(()) } else { no_new_warnings(&warnings("input")?, &after) }
    }

    fn cflags(&self, build: Build) -> Outcome<Vec<String>> {
        let level = if build == Build::Sanitized { "-O1" } else { "-O3" };
        Ok([[level, "-fopenmp", "-ffp-contract=off"].map(String::from).into(), self.case.words("cflags")?].concat())
    }

    fn compile(&self, file: &str, build: Build) -> Outcome<Command> {
        let mut command = self.command(self.case.compiler());
        command.args([file, "-Wall", "-Wextra", "-pipe", "-I.", "-DOPTITRUST_ANY_SIZE"]).args(self.cflags(build)?);
        command.args(self.flags_among(&["-D", "-I"])).arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/include"));
        Ok(command)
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
