//! How C is preprocessed and compiled.

use optitrust_ast::{Diagnostic, Result};
use optitrust_c::Preprocessor;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "C compiler")]
pub struct CompilerOptions {
    /// Look for headers in DIR
    #[arg(short = 'I', value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// The C compiler [default: $CC, else cc]
    #[arg(long, env = "CC", hide_env = true)]
    cc: Option<String>,
    /// How C is compiled and linked for timing; its -march names the CPU to optimise for
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = "-O3 -march=native -fopenmp")]
    cflags: String,
    /// Take each file's -I and -D options from a compile_commands.json
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Read the functions that another C file defines
    #[arg(long, value_name = "OTHER.c")]
    pub with: Vec<PathBuf>,
}

impl CompilerOptions {
    pub fn cflags(&self) -> Result<Vec<String>> {
        words("--cflags", &self.cflags)
    }

    /// Whether `--cflags` asks for a CPU other than this machine's.
    pub fn names_another_cpu(&self) -> bool {
        let names_cpu = |flag: &str| flag.starts_with("-march=") || flag.starts_with("-mcpu=");
        self.cflags().unwrap_or_default().iter().any(|flag| names_cpu(flag) && !flag.ends_with("=native"))
    }

    pub fn preprocessor(&self, input: &Path) -> Result<Preprocessor> {
        let mut preprocessor = Preprocessor {
            cc: self.cc.clone().unwrap_or_default(),
            includes: self.includes.clone(),
            with: self.with.clone(),
            ..Preprocessor::default()
        };
        if let Some(database) = &self.compile_commands {
            preprocessor.add_compile_commands(database, input)?;
        }
        // Last, so that the command line wins over the database.
        preprocessor.edit_all(|options| options.defines.extend_from_slice(&self.defines));
        Ok(preprocessor)
    }
}

/// Splits as a shell would, but expands and runs nothing.
pub fn words(option: &str, text: &str) -> Result<Vec<String>> {
    shlex::split(text).ok_or_else(|| Diagnostic::unusable(format!("{option} has an unclosed quote: {text}")))
}
