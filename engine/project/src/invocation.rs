//! One command line of a C compiler.

use optitrust_ast::Result;
use optitrust_c::{Build, Flags};
use serde::{Deserialize, Serialize};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// With one of these, the compiler makes no code.
const WITHOUT_CODE: [&str; 5] = ["-E", "-M", "-MM", "-fsyntax-only", "-###"];
/// What a compiler takes, and so is no part of its name.
const OPERANDS: [&str; 12] = ["c", "h", "i", "s", "S", "o", "a", "so", "lo", "cc", "cpp", "cxx"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    /// With any launcher of its own, as in `ccache gcc`.
    compiler: Vec<String>,
    /// With the response files read.
    words: Vec<String>,
    pub folder: PathBuf,
}

/// An option with its value, or an operand.
type Argument<'a> = &'a [String];

impl Invocation {
    pub fn new(command: &[String], folder: &Path) -> Result<Self> {
        let is_argument = |word: &String| {
            word.starts_with(['-', '@'])
                || Path::new(word).extension().is_some_and(|it| OPERANDS.iter().any(|own| it == *own))
        };
        let length = command.iter().skip(1).position(is_argument).map_or(command.len(), |length| length + 1);
        let (compiler, words) = command.split_at(length);
        Ok(Self { compiler: compiler.into(), words: Flags::expanded(words, folder)?, folder: folder.into() })
    }

    fn arguments(&self) -> impl Iterator<Item = Argument<'_>> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || {
            let length = if Flags::takes_next(rest.first()?) { rest.len().min(2) } else { 1 };
            rest.split_off(..length)
        })
    }

    fn has(&self, flag: &str) -> bool {
        self.arguments().any(|argument| argument[0] == flag)
    }

    fn value(&self, option: &str) -> Option<&str> {
        self.arguments().filter_map(|argument| value_of(option, argument)).last()
    }

    /// The files that are compiled in the language of their names, C or C++, as the command spells them.
    pub fn sources(&self) -> Vec<&str> {
        let takes_all_as_cpp = optitrust_c::is_cpp_compiler(&self.compiler);
        if WITHOUT_CODE.iter().any(|flag| self.has(flag)) {
            return vec![];
        }
        let (mut language, mut sources) = ("none", vec![]);
        for argument in self.arguments() {
            language = value_of("-x", argument).unwrap_or(language);
            let is_c = argument[0].ends_with(".c") && matches!(language, "none" | "c") && !takes_all_as_cpp;
            let is_cpp = optitrust_c::is_cpp(&argument[0]) && matches!(language, "none" | "c++");
            if is_operand(argument) && (is_c || is_cpp) {
                sources.push(&*argument[0]);
            }
        }
        sources
    }

    /// The file that the source's code goes to.
    pub fn output(&self, source: &str) -> PathBuf {
        let beside = |extension| Path::new(Path::new(source).file_name().unwrap_or_default()).with_extension(extension);
        self.folder.join(match self.value("-o") {
            Some(output) => output.into(),
            None if self.has("-S") => beside("s"),
            None if self.has("-c") => beside("o"),
            None => "a.out".into(),
        })
    }

    /// Where the compiler lists the source's headers for the build tool.
    pub(crate) fn dependency_file(&self, source: &str) -> Option<PathBuf> {
        let passed_on =
            self.words.iter().find_map(|word| word.strip_prefix("-Wp,-MD,").or(word.strip_prefix("-Wp,-MMD,")));
        if let Some(list) = passed_on {
            return Some(self.folder.join(list.split(',').next()?));
        }
        let usual = || self.output(source).with_extension("d");
        (self.has("-MD") || self.has("-MMD"))
            .then(|| self.value("-MF").map_or_else(usual, |file| self.folder.join(file)))
    }

    /// What the flags mean for one of its sources, from any folder.
    pub fn build(&self, source: &Path) -> Result<Build> {
        let anchored = |word: &String| match word.contains('/') && self.folder.join(word).is_file() {
            true => self.folder.join(word).display().to_string(),
            false => word.clone(),
        };
        Build::of_command(self.compiler.iter().map(anchored).collect(), &self.words, &self.folder, source)
    }

    /// Whether the two give a source the same meaning.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }

    /// The compiler, and the flags that say more than what to write.
    pub(crate) fn meaning(&self) -> Vec<String> {
        let flags = Flags::read(&self.words, &self.folder).unwrap_or_default();
        [self.compiler.clone(), flags.preprocessor, flags.code].concat()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).args(&self.words);
        command
    }

    /// The command with `first` before its flags and other files for some sources. It writes no list of dependencies.
    pub(crate) fn command_with(&self, first: &[String], stand_ins: &[(&str, PathBuf)]) -> Command {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).args(first);
        for argument in self.arguments().filter(|it| !it[0].starts_with("-M") && !it[0].starts_with("-Wp,-M")) {
            match stand_ins.iter().find(|(source, _)| is_operand(argument) && *source == argument[0]) {
                Some((_, file)) => command.arg(file),
                None => command.args(argument),
            };
        }
        command
    }
}

fn is_operand(argument: Argument) -> bool {
    !argument[0].starts_with('-')
}

fn value_of<'a>(option: &str, argument: Argument<'a>) -> Option<&'a str> {
    let joined = argument[0].strip_prefix(option)?;
    if joined.is_empty() { argument.get(1).map(String::as_str) } else { Some(joined) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> Invocation {
        Invocation::new(&shlex::split(command).unwrap(), Path::new("/p")).unwrap()
    }

    #[test]
    fn only_operands_that_become_code_are_sources() {
        assert_eq!(read("ccache gcc a.o b.c -include c.c -MT d.c -x c++ e.c -xc f.c -o g.c").sources(), ["b.c", "f.c"]);
        assert_eq!(read("g++ a.cpp b.c c.cc -xc d.cxx -x c++ e.cxx").sources(), ["a.cpp", "c.cc", "e.cxx"]);
        assert!(["gcc -E a.c", "gcc -MM a.c", "g++ -c a.c"].iter().all(|command| read(command).sources().is_empty()));
    }

    #[test]
    fn outputs_are_where_the_compiler_puts_them() {
        let list = |command| read(command).dependency_file("s/a.c").map(|file| file.display().to_string());
        assert_eq!(read("cc -c s/a.c").output("s/a.c"), Path::new("/p/a.o"));
        assert_eq!(list("cc -c s/a.c -MMD -oo/a.c.o").unwrap(), "/p/o/a.c.d");
        assert_eq!(list("cc -c s/a.c -MD -MF x").unwrap(), "/p/x");
        assert_eq!(list("cc -c s/a.c -Wp,-MD,y").unwrap(), "/p/y");
        assert_eq!(list("cc -c s/a.c"), None);
    }
}
