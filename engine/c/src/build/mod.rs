//! The compiler, its flags and what they mean. Reading, proving, costing and running all go by one [`Build`].

mod database;
mod dialect;
mod flags;
mod request;

pub use dialect::Dialect;
pub use flags::Flags;
pub use request::Request;

use crate::read::{compiler, macros::Macros};
use optitrust_ast::{Diagnostic, Result};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// Whether the name of a file says that it is C++.
pub fn is_cpp(file: impl AsRef<Path>) -> bool {
    file.as_ref().extension().is_some_and(|own| ["cpp", "cc", "cxx"].iter().any(|extension| own == *extension))
}

/// Whether the compiler takes every source as C++, and links its library.
pub fn is_cpp_compiler(words: &[String]) -> bool {
    words.last().and_then(|name| name.rsplit('/').next()).is_some_and(|name| name.contains("++"))
}

/// How one C or C++ file is compiled.
#[derive(Clone, Debug)]
pub struct Build {
    /// The compiler, after any launcher.
    compiler: Vec<String>,
    flags: Flags,
    pub dialect: Dialect,
    pub target: Target,
    /// Other C files, whose function definitions become known and which programs are linked with.
    pub with: Vec<(PathBuf, Build)>,
}

/// The processor that the code is compiled for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// Of its widest vectors.
    pub vector_bytes: usize,
    pub is_arm: bool,
    /// No flag names another processor than this machine's.
    pub is_host: bool,
}

impl Build {
    /// Asks the compiler what the flags mean, so that wrappers, spec files and the target's defaults count too.
    fn new(compiler: Vec<String>, flags: Flags, is_cpp: bool) -> Result<Self> {
        let (mut command, language) = (Command::new(&compiler[0]), if is_cpp { "-xc++" } else { "-xc" });
        command.args(&compiler[1..]).args(&flags.code).args(["-w", "-v", "-dM", "-E", language, "/dev/null"]);
        let (name, answer) = (compiler.join(" "), compiler::run(&mut command)?);
        if let Some(complaint) = answer.complaint() {
            return Err(Diagnostic::unusable(format!("`{name}` rejects its flags: {complaint}"))
                .help("correct --cc or --cflags"));
        }
        let macros = Macros::listed(&answer.output);
        let is_invocation =
            |words: &Vec<String>| words.iter().take(2).any(|word| word.trim_end_matches("plus").ends_with("cc1"));
        let lines = answer.messages.lines().filter(|line| line.starts_with(' '));
        let passed_on = lines.map(|line| shlex::split(line).unwrap_or_else(|| words_of(line))).find(is_invocation);
        let sizes = ["__SIZEOF_INT__", "__SIZEOF_LONG__", "__SIZEOF_POINTER__"].map(|name| macros.number(name));
        let (Some(passed_on), [Some(_), ..]) = (passed_on, sizes) else {
            return Err(Diagnostic::unusable(format!("`{name}` does not behave as gcc and clang do"))
                .help("name one of them with --cc"));
        };
        if sizes != [4, 8, 8].map(Some) {
            return Err(Diagnostic::refused("the compiler's target does not have a 32-bit `int` and a 64-bit `long`"));
        }
        if let Some(flag) = passed_on.iter().find(|flag| flag.starts_with("-fsso-struct=") && !flag.ends_with("native"))
        {
            return Err(Diagnostic::refused(format!(
                "`{flag}` is beyond the tool: it gives fields another byte order"
            )));
        }
        if macros.number("__cplusplus").is_some_and(|standard| standard < 201103) {
            return Err(Diagnostic::refused("C++ before C++11 is beyond the tool").help("compile with -std=c++11"));
        }
        let (dialect, target) = (Dialect::new(&macros, &passed_on), Target::new(&macros, &flags));
        Ok(Self { compiler, flags, dialect, target, with: vec![] })
    }

    /// That which a command gives to `source`, if it runs in `folder`.
    pub fn of_command(compiler: Vec<String>, words: &[String], folder: &Path, source: &Path) -> Result<Self> {
        Self::new(compiler, Flags { link: vec![], asks_for_cpp: false, ..Flags::read(words, folder)? }, is_cpp(source))
    }

    /// The same compiler and flags for a file that may be in the other language.
    pub fn for_file(&self, file: &Path) -> Result<Self> {
        if is_cpp(file) == self.dialect.is_cpp || self.flags.asks_for_cpp {
            return Ok(self.clone());
        }
        let mut flags = self.flags.clone();
        flags.code.retain(|flag| !flag.starts_with("-std="));
        Self::new(self.compiler.clone(), flags, is_cpp(file))
    }

    /// As `-x` names it.
    pub fn language(&self) -> &'static str {
        if self.dialect.is_cpp { "c++" } else { "c" }
    }

    /// What links the C++ library, unless the compiler does that by itself.
    pub fn cpp_library(&self) -> Option<&'static str> {
        (!is_cpp_compiler(&self.compiler)).then_some("-lstdc++")
    }

    /// `cc` with the default flags.
    pub fn standard() -> Result<Self> {
        Request::default().build(Path::new(""))
    }

    pub fn flags(&self) -> &Flags {
        &self.flags
    }

    /// The compiler with all the flags but those for linking.
    pub fn command(&self) -> Command {
        let mut command = self.launch();
        command.args(&self.flags.code).args(&self.flags.preprocessor);
        command
    }

    /// The compiler for text that has been preprocessed.
    pub(crate) fn command_without_preprocessor(&self) -> Command {
        let mut command = self.launch();
        command.args(&self.flags.code);
        command
    }

    /// The compiler for C of our own, which must run beside the user's but which their macros and dialect must not reach.
    pub fn command_for_target(&self) -> Command {
        let is_for_target =
            |flag: &str| ["--sysroot=", "--target=", "--gcc-toolchain="].iter().any(|it| flag.starts_with(it));
        let takes_next = |flag: &str| ["-target", "-isysroot", "-B"].contains(&flag);
        let (mut command, mut flags) = (self.launch(), self.flags.code.iter());
        while let Some(flag) = flags.next() {
            if takes_next(flag) {
                command.arg(flag).args(flags.next());
            } else if is_for_target(flag) {
                command.arg(flag);
            }
        }
        command.args(["-x", "c"]);
        command
    }

    fn launch(&self) -> Command {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]);
        command
    }

    /// Has every file look for headers in `folder`, after the folders of its own `-I`.
    pub fn search(&mut self, folder: &Path) {
        self.flags.preprocessor.extend(["-I".into(), folder.display().to_string()]);
        self.with.iter_mut().for_each(|(_, other)| other.search(folder));
    }

    pub fn define(&mut self, name: &str) {
        self.flags.preprocessor.push(format!("-D{name}"));
    }

    /// The build of a file elsewhere that stands for `source`, and so must find the headers beside it.
    pub fn in_place_of(&self, source: &Path) -> Self {
        let (mut build, folder) = (self.clone(), Path::new(".").join(source).with_file_name(""));
        build.flags.preprocessor.splice(..0, ["-iquote".into(), folder.display().to_string()]);
        build
    }
}

fn words_of(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

impl Target {
    fn new(macros: &Macros, flags: &Flags) -> Self {
        let widths = [("__AVX512F__", 64), ("__AVX__", 32)];
        let vector_bytes =
            widths.into_iter().find(|(name, _)| macros.ever_defines(name)).map_or(16, |(_, bytes)| bytes);
        let named = flags.code.iter().rfind(|flag| flag.starts_with("-march=") || flag.starts_with("-mcpu="));
        let is_same_family = macros.ever_defines(&format!("__{}__", std::env::consts::ARCH));
        Self {
            vector_bytes,
            is_arm: macros.ever_defines("__aarch64__"),
            is_host: is_same_family && named.is_none_or(|flag| flag.ends_with("=native")),
        }
    }
}
