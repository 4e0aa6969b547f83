//! How C is preprocessed and compiled.

use clap::{Arg, ArgAction, ArgMatches};
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::{Build, Request};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// The compiler's own options, each with the name of its value and its help.
const SHARED: [(&str, &str, &str); 7] = [
    ("I", "DIR", "Look for headers in DIR"),
    ("D", "NAME[=VALUE]", "Define a macro"),
    ("U", "NAME", "Undefine a macro"),
    ("std", "STANDARD", "The C standard; also -std=STANDARD"),
    ("isystem", "DIR", "Look for system headers in DIR; also -isystem"),
    ("iquote", "DIR", "Look for headers in quotes in DIR; also -iquote"),
    ("include", "FILE", "Read FILE before the input; also -include"),
];

#[derive(clap::Args)]
#[command(next_help_heading = "C compiler")]
pub struct CompilerOptions {
    #[command(flatten)]
    shared: SharedOptions,
    /// The C compiler [default: the database's, else $CC, else cc; for C++, $CXX and c++]
    #[arg(long)]
    cc: Option<String>,
    /// The flags that the code is built with [default: the database's, else -O3 -march=native -fopenmp -ffp-contract=off]
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    cflags: Option<String>,
    /// Take each file's compiler and flags from a compile_commands.json
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Read the functions that another C file defines
    #[arg(long, value_name = "OTHER.c")]
    pub with: Vec<PathBuf>,
}

impl CompilerOptions {
    pub fn build(&self, input: &Path, output: Option<&Path>) -> Result<Build> {
        let (mut folders, mut overrides) = (vec![], vec![]);
        for (name, value) in &self.shared.0 {
            match *name {
                "std" => overrides.push(format!("-std={value}")),
                "I" | "isystem" | "iquote" => folders.extend([format!("-{name}"), value.clone()]),
                _ => overrides.extend([format!("-{name}"), value.clone()]),
            }
        }
        let request = Request {
            cc: self.cc.clone(),
            environment_cc: std::env::var("CC").ok(),
            environment_cxx: std::env::var("CXX").ok(),
            cflags: self.cflags.as_deref().map(|flags| words("--cflags", flags)).transpose()?,
            database: self.compile_commands.clone(),
            output: output.map(Into::into),
            folders,
            overrides,
            with: self.with.clone(),
        };
        request.build(input)
    }
}

/// The [`SHARED`] options that were given, in their order, which decides between a `-D` and a `-U`.
struct SharedOptions(Vec<(&'static str, String)>);

impl clap::Args for SharedOptions {
    fn augment_args(command: clap::Command) -> clap::Command {
        SHARED.into_iter().fold(command, |command, (name, value, help)| {
            let option = Arg::new(name).value_name(value).help(help).action(ArgAction::Append);
            command.arg(if let Ok(letter) = name.parse::<char>() { option.short(letter) } else { option.long(name) })
        })
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for SharedOptions {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let mut given = vec![];
        for (name, ..) in SHARED {
            let values = matches.get_many::<String>(name).into_iter().flatten().map(|value| (name, value.clone()));
            given.extend(matches.indices_of(name).into_iter().flatten().zip(values));
        }
        given.sort();
        Ok(Self(given.into_iter().map(|(_, option)| option).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| self.0.extend(new.0))
    }
}

/// Gives the compiler's long options, such as `-std=c99` and `-isystem DIR`, the second dash that clap needs.
pub fn with_long_options(cli: &clap::Command, mut arguments: Vec<OsString>) -> Vec<OsString> {
    let Some(command) = arguments.iter().skip(1).find_map(|word| cli.find_subcommand(word)) else { return arguments };
    let option = |name: &str| command.get_arguments().find(|option| option.get_long() == Some(name));
    let mut is_value = false;
    for argument in arguments.iter_mut().take_while(|argument| *argument != "--") {
        let word = argument.to_str().filter(|_| !is_value).unwrap_or_default().to_owned();
        is_value = word.strip_prefix("--").and_then(option).is_some_and(Arg::is_allow_hyphen_values_set);
        for (name, ..) in SHARED.into_iter().filter(|(name, ..)| option(name).is_some()) {
            match word.strip_prefix('-').and_then(|rest| rest.strip_prefix(name)) {
                Some("") => *argument = format!("--{name}").into(),
                Some(value) => *argument = format!("--{name}={}", value.strip_prefix('=').unwrap_or(value)).into(),
                None => {}
            }
        }
    }
    arguments
}

/// Splits as a shell would, but expands and runs nothing.
pub fn words(option: &str, text: &str) -> Result<Vec<String>> {
    shlex::split(text).ok_or_else(|| Diagnostic::unusable(format!("{option} has an unclosed quote: {text}")))
}
