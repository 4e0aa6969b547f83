//! Joins all the places that a flag can come from.

use super::{
    Build, Flags,
    database::{Database, Entry},
    flags::program_length,
};
use optitrust_ast::{Diagnostic, Result};
use std::path::{Path, PathBuf};

const NATIVE: &str = "-march=native";
/// The flags of a build that names none. Each gives way to any of its kind that comes with the compiler.
const DEFAULTS: [(&str, &[&str]); 4] = [
    ("-O3", &["-O"]),
    (NATIVE, &["-march=", "-mcpu="]),
    ("-fopenmp", &["-fopenmp", "-fno-openmp"]),
    ("-ffp-contract=off", &["-ffp-contract=", "-ffp-model=", "-ffast-math", "-Ofast"]),
];

/// What the user has said of the build.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The compiler with any words of its own, as in `ccache gcc -fwrapv`. It replaces the database's.
    pub cc: Option<String>,
    /// The same, for when nothing else names a compiler.
    pub environment_cc: Option<String>,
    /// And for C++.
    pub environment_cxx: Option<String>,
    pub cflags: Option<Vec<String>>,
    pub database: Option<PathBuf>,
    /// The file that is compiled in the input's place, whose entry in the database comes first.
    pub output: Option<PathBuf>,
    /// Options that name folders of headers. These are searched first.
    pub folders: Vec<String>,
    /// Options such as `-D` and `-std=`, which override all others.
    pub overrides: Vec<String>,
    pub with: Vec<PathBuf>,
}

impl Request {
    /// The build of `input`. A `with` file has its own entry in the database, or else is built as `input` is.
    pub fn build(&self, input: &Path) -> Result<Build> {
        let Some(database) = self.database.as_deref().map(Database::open).transpose()? else {
            let build = self.build_of(None, input)?;
            let with = self.with.iter().map(|other| Ok((other.clone(), build.for_file(other)?)));
            return Ok(Build { with: with.collect::<Result<_>>()?, ..build });
        };
        crate::read_source(input)?;
        let mut entries =
            self.output.as_deref().into_iter().chain([input]).filter_map(|file| database.entry(file).transpose());
        let entry = entries.next().transpose()?.ok_or_else(|| {
            let problem = database.unusable(format!("it has no entry for {}", input.display()));
            problem.help("add the file to the build, or give its flags with --cflags")
        })?;
        let build = self.build_of(Some(entry), input)?;
        let other = |path: &PathBuf| {
            let own = database.entry(path)?.map(|entry| self.build_of(Some(entry), path)).transpose()?;
            Ok((path.clone(), own.map_or_else(|| build.for_file(path), Ok)?))
        };
        Ok(Build { with: self.with.iter().map(other).collect::<Result<_>>()?, ..build })
    }

    fn build_of(&self, entry: Option<Entry>, file: &Path) -> Result<Build> {
        let is_cpp = super::is_cpp(file);
        let (named, usual) = if is_cpp { (&self.environment_cxx, "c++") } else { (&self.environment_cc, "cc") };
        let read = |words: &[String]| Flags::read(words, Path::new(""));
        let mut compiler = match (words_of(self.cc.as_deref())?, &entry) {
            (Some(words), _) => words,
            (None, Some(entry)) => entry.compiler.clone(),
            (None, None) => words_of(named.as_deref())?.unwrap_or_else(|| vec![usual.into()]),
        };
        let mut flags = read(&compiler.split_off(program_length(&compiler)))?;
        flags.append(&read(&self.folders)?);
        entry.iter().for_each(|entry| flags.append(&entry.flags));
        flags.append(&read(self.cflags.as_deref().unwrap_or_default())?);
        flags.append(&read(&self.overrides)?);
        // As it is to `g++` itself.
        flags.asks_for_cpp |= !is_cpp && super::is_cpp_compiler(&compiler);
        let is_cpp = is_cpp || flags.asks_for_cpp;
        if entry.is_some() || self.cflags.is_some() {
            return Build::new(compiler, flags, is_cpp);
        }
        let is_given = |kind: &&str| flags.code.iter().any(|flag| flag.starts_with(kind));
        let defaults = DEFAULTS.into_iter().filter(|(_, kinds)| !kinds.iter().any(is_given)).map(|(flag, _)| flag);
        let with = |defaults: Vec<&str>| {
            let code = defaults.into_iter().map(String::from).chain(flags.code.clone()).collect();
            Build::new(compiler.clone(), Flags { code, ..flags.clone() }, is_cpp)
        };
        // A cross compiler has no native processor.
        with(defaults.clone().collect()).or_else(|_| with(defaults.filter(|flag| *flag != NATIVE).collect()))
    }
}

/// `None` for no words. The name of a file is one word, whatever it holds.
fn words_of(cc: Option<&str>) -> Result<Option<Vec<String>>> {
    let Some(cc) = cc else { return Ok(None) };
    let words = if Path::new(cc).is_file() { Some(vec![cc.into()]) } else { shlex::split(cc) };
    let words =
        words.ok_or_else(|| Diagnostic::unusable(format!("the compiler's name has an unclosed quote: {cc}")))?;
    Ok((!words.is_empty()).then_some(words))
}
