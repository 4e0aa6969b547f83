//! Turning a C file into a program that can be checked or timed.

use crate::process::{self, Deadline, scratch_error};
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::Build;
use optitrust_process::temporary;
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::Duration,
};
use tempfile::TempDir;

const COMPILE_LIMIT: Duration = Duration::from_secs(600);
const MESSAGE_LINES: usize = 20;
/// With sections of their own, unused functions go, so their callees need not exist.
const COMMON: [&str; 4] = ["-w", "-pipe", "-ffunction-sections", "-fdata-sections"];

/// Under these the compiler rounds each operation on floats as the source spells it.
const EXACT: [&str; 2] = ["-fno-fast-math", "-ffp-contract=off"];

/// What a program is built for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// It traps where it leaves an array, so that sizes which do not fit are noticed.
    Reference {
        sanitize: bool,
    },
    Candidate {
        sanitize: bool,
    },
    /// A reference that traps on all undefined arithmetic, which extreme data often leads to.
    Screen,
    /// With the user's flags alone.
    AsGiven,
}

impl Purpose {
    fn flags(self) -> Vec<&'static str> {
        let trap = "-fsanitize-undefined-trap-on-error";
        let checks: &[_] = match self {
            Self::AsGiven => return vec![],
            Self::Reference { sanitize: false } => &["-fsanitize=bounds", trap],
            Self::Reference { sanitize: true } => &["-fsanitize=undefined", trap],
            Self::Screen => &["-O1", "-fsanitize=undefined,float-cast-overflow", trap],
            Self::Candidate { sanitize: false } => &[],
            Self::Candidate { sanitize: true } => &["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g1"],
        };
        [&EXACT, checks].concat()
    }
}

/// A temporary folder, and the objects that every program in it is linked with.
pub struct Workshop {
    build: Build,
    folder: TempDir,
    glue: PathBuf,
    shared: Vec<OsString>,
    /// Some file of the programs is C++.
    has_cpp: bool,
    files: AtomicUsize,
    pub deadline: Deadline,
}

impl Workshop {
    pub fn new(build: &Build, parent: &Path, glue: &str, deadline: Deadline) -> Result<Self> {
        let folder =
            std::path::absolute(parent).and_then(|parent| temporary(|| TempDir::with_prefix_in("optitrust-", parent)));
        let folder = folder.map_err(scratch_error)?;
        let (build, files) = (build.clone(), AtomicUsize::new(0));
        let has_cpp = build.dialect.is_cpp;
        let mut workshop = Self { build, folder, glue: PathBuf::new(), shared: vec![], has_cpp, files, deadline };
        workshop.set_glue(glue)?;
        for (number, (other, _)) in workshop.build.with.clone().iter().enumerate() {
            workshop.add_users_file(other, &format!("-Dmain=optitrust_main{number}"))?;
        }
        Ok(workshop)
    }

    pub fn set_glue(&mut self, glue: &str) -> Result<()> {
        self.glue = self.write("glue.c", glue.as_bytes())?;
        Ok(())
    }

    /// The linker's name for a function of a C++ file.
    pub fn symbol_of(&self, function: &str, source: &Path) -> Result<String> {
        let pointer = self.write("symbol.cpp", format!("auto optitrust_symbol = &{function};").as_bytes())?;
        let mut command = self.build.command();
        command.args(["-S", "-w", "-fno-lto", "-fno-sanitize=all", "-include"]);
        command.arg(std::path::absolute(source).map_err(scratch_error)?).arg(pointer);
        let assembly =
            fs::read(self.compile(command, "symbol.s", &source.to_string_lossy())?).map_err(scratch_error)?;
        let assembly = String::from_utf8_lossy(&assembly);
        let value = assembly.lines().skip_while(|line| !line.starts_with("optitrust_symbol:")).nth(1);
        let symbol = value.and_then(|line| line.split_whitespace().nth(1)).map(String::from);
        symbol.ok_or_else(|| Diagnostic::unusable(format!("cannot find the linker's name for `{function}`")))
    }

    /// A name that no file has yet.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(format!("{}-{name}", self.files.fetch_add(1, Relaxed)))
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, bytes).map_err(scratch_error)?;
        Ok(path)
    }

    /// Links every program with C of our own, which the user's macros must not reach.
    pub fn add_support(&mut self, code: &str, optimisation: &str) -> Result<()> {
        let source = self.write("support.c", code.as_bytes())?;
        let mut command = self.build.command_for_target();
        command.args(["-c", "-std=gnu11", "-fPIC", "-w", optimisation]).arg(&source);
        let object = self.compile(command, "support.o", "the test program")?;
        self.shared.push(object.into());
        Ok(())
    }

    /// Links every program with one of the user's files, and returns its object.
    pub fn add_users_file(&mut self, source: &Path, flag: &str) -> Result<PathBuf> {
        let mut command = self.users_command(Some(source), Purpose::Candidate { sanitize: false })?;
        self.has_cpp |= optitrust_c::is_cpp(source);
        command.args(["-c", flag]).arg(std::path::absolute(source).map_err(scratch_error)?);
        let object = self.compile(command, "other.o", &source.to_string_lossy())?;
        self.shared.push(object.clone().into());
        Ok(object)
    }

    pub fn add_linker_flag(&mut self, flag: &str) {
        self.shared.push(flag.into());
    }

    /// Builds `source` with the glue after it, and without its own `main`.
    pub fn build(&self, source: &Path, purpose: Purpose) -> Result<PathBuf> {
        let included = std::path::absolute(source).map_err(scratch_error)?;
        let mut command = self.build.command();
        command.args(["-Dmain=optitrust_main", "-include"]).arg(included);
        command.args(["-x", self.build.language()]).arg(&self.glue).args(["-x", "none"]).args(&self.shared);
        self.add_flags(&mut command, purpose);
        self.compile(command, "program", &source.to_string_lossy())
    }

    /// Builds `source` with its own `main`.
    pub fn build_whole(&self, source: &Path, purpose: Purpose) -> Result<PathBuf> {
        let mut command = self.build.command();
        command.args(["-x", self.build.language()]).arg(std::path::absolute(source).map_err(scratch_error)?);
        self.add_flags(command.args(["-x", "none"]).args(&self.shared), purpose);
        self.compile(command, "program", &source.to_string_lossy())
    }

    /// Whether an object makes a whole program by itself.
    pub fn links_alone(&self, object: &Path) -> bool {
        let mut command = self.build.command();
        self.add_flags(command.arg(object), Purpose::AsGiven);
        self.compile(command, "alone", "").is_ok()
    }

    /// What the compiler prints for `arguments` and any file, given the user's flags.
    pub fn ask(&self, arguments: &[&str], file: Option<&Path>) -> Result<Vec<u8>> {
        let mut command = self.users_command(file, Purpose::AsGiven)?;
        Ok(process::run(command.args(arguments).args(file), COMPILE_LIMIT, self.deadline)?.stdout)
    }

    fn users_command(&self, file: Option<&Path>, purpose: Purpose) -> Result<Command> {
        let own = self.build.with.iter().find(|(other, _)| Some(other.as_path()) == file);
        let build = own.map_or(&self.build, |(_, build)| build);
        let build = file.map_or_else(|| Ok(build.clone()), |file| build.for_file(file))?;
        let mut command = build.command();
        command.args(purpose.flags()).args(COMMON).args(["-x", build.language()]);
        Ok(command)
    }

    /// After the files, since the flags may name libraries.
    fn add_flags(&self, command: &mut Command, purpose: Purpose) {
        command.args(purpose.flags()).args(COMMON).args(&self.build.flags().link).args(["-Wl,--gc-sections", "-lm"]);
        command.args(self.build.cpp_library().filter(|_| self.has_cpp));
    }

    fn compile(&self, mut command: Command, name: &str, shown: &str) -> Result<PathBuf> {
        let output = self.path(name);
        // A compiler that is killed leaves its own temporary files.
        command.env("TMPDIR", self.folder.path());
        let finished = process::run(command.arg("-o").arg(&output), COMPILE_LIMIT, self.deadline)?;
        if finished.succeeded() {
            return Ok(output);
        }
        let messages = String::from_utf8_lossy(&finished.stderr);
        let lines: Vec<_> = messages.lines().take(MESSAGE_LINES).collect();
        let error = Diagnostic::unusable(format!("cannot build {shown}:\n{}", lines.join("\n")));
        Err(match messages.contains("undefined") {
            true => error.help("name other C files with --with, and libraries in --cflags"),
            false => error,
        })
    }
}

/// `words` is not empty.
pub fn command(words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Command {
    let mut words = words.into_iter();
    let mut command = Command::new(words.next().expect("a command has a name"));
    command.args(words);
    command
}
