//! A loaded C file, with `optitrust.h` on its include path.

use crate::options::CompilerOptions;
use optitrust_ast::{Diagnostic, Result, Severity};
use optitrust_c::{Preprocessor, Unit};
use optitrust_measure::Compiler;
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};
use tempfile::TempDir;

pub const HEADER: &str = include_str!("../include/optitrust.h");

/// Keep it for as long as the unit is used: snippets and candidates are preprocessed with its header.
pub struct Input {
    pub unit: Arc<Unit>,
    pub path: PathBuf,
    pub preprocessor: Preprocessor,
    cflags: Vec<String>,
    _header_folder: TempDir,
}

impl Input {
    pub fn load(path: &Path, compiler: &CompilerOptions) -> Result<Self> {
        let header_folder = tempfile::tempdir()
            .and_then(|folder| fs::write(folder.path().join("optitrust.h"), HEADER).map(|()| folder))
            .map_err(|error| Diagnostic::unusable(format!("cannot write a temporary file: {error}")))?;
        let mut preprocessor = compiler.preprocessor(path)?;
        // Last, so that the user's own copy wins.
        preprocessor.edit_all(|options| options.includes.push(header_folder.path().into()));
        let unit = Arc::new(optitrust_c::load(path, &preprocessor)?);
        Ok(Self { unit, path: path.into(), preprocessor, cflags: compiler.cflags()?, _header_folder: header_folder })
    }

    /// Another version of the file, wherever it is; `None` if it is valid C that only the compiler can read.
    pub fn load_variant(&self, path: &Path) -> Result<Option<Unit>> {
        let mut preprocessor = self.preprocessor.clone();
        preprocessor.flags.extend(["-iquote".into(), self.folder().to_string_lossy().into()]);
        match optitrust_c::load(path, &preprocessor) {
            Err(error) if error.severity == Severity::Refused => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    /// Compiles this file and its variants as it was preprocessed.
    pub fn compiler(&self) -> Compiler {
        let with = self.preprocessor.with.iter();
        let with = with.map(|other| (other.clone(), self.command(self.preprocessor.for_other_file(other))));
        Compiler { command: self.command(&self.preprocessor), cflags: self.cflags.clone(), with: with.collect() }
    }

    fn command(&self, preprocessor: &Preprocessor) -> Vec<OsString> {
        let Preprocessor { includes, defines, flags, .. } = preprocessor;
        let mut command: Vec<OsString> =
            preprocessor.compiler_words().iter().chain(flags).map(OsString::from).collect();
        command.extend(includes.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        command.extend(defines.iter().map(|define| format!("-D{define}").into()));
        command.extend(["-iquote".into(), self.folder().into()]);
        command
    }

    fn folder(&self) -> PathBuf {
        Path::new(".").join(&self.path).with_file_name("")
    }
}
