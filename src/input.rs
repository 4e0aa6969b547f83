//! A loaded C file, with `optitrust.h` on its include path.

use crate::options::CompilerOptions;
use optitrust_ast::{Diagnostic, Result, Severity};
use optitrust_c::{Build, Unit};
use optitrust_project::Invocation;
use std::{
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
    _header_folder: TempDir,
}

impl Input {
    /// `output` is the file that is compiled in its place, if any.
    pub fn load(path: &Path, output: Option<&Path>, compiler: &CompilerOptions) -> Result<Self> {
        Self::load_with(path, output, compiler, &[])
    }

    /// [`Self::load`], with more macros defined.
    pub fn load_with(path: &Path, output: Option<&Path>, compiler: &CompilerOptions, macros: &[&str]) -> Result<Self> {
        let mut build = compiler.build(path, output)?;
        macros.iter().for_each(|name| build.define(name));
        Self::of_build(path, build)
    }

    /// A source as a command of the user's build compiles it. The `with` files are read with the same flags.
    pub fn of_command(invocation: &Invocation, path: &Path, with: &[PathBuf]) -> Result<Self> {
        let mut build = invocation.build(path)?;
        build.with = with.iter().map(|other| Ok((other.clone(), build.for_file(other)?))).collect::<Result<_>>()?;
        Self::of_build(path, build)
    }

    fn of_build(path: &Path, mut build: Build) -> Result<Self> {
        let header_folder = optitrust_process::temporary(tempfile::tempdir)
            .and_then(|folder| fs::write(folder.path().join("optitrust.h"), HEADER).map(|()| folder))
            .map_err(|error| Diagnostic::unusable(format!("cannot write a temporary file: {error}")))?;
        build.search(header_folder.path());
        let unit = Arc::new(optitrust_c::load(path, &build)?);
        Ok(Self { unit, path: path.into(), _header_folder: header_folder })
    }

    /// Another version of the file, wherever it is; `None` if it is valid C that only the compiler can read.
    pub fn load_variant(&self, path: &Path) -> Result<Option<Unit>> {
        // The same text may mean something else in the other language.
        let is_c = path.extension().is_some_and(|extension| extension == "c");
        let is_c = is_c && !self.unit.build().flags().asks_for_cpp;
        if self.unit.is_cpp() && is_c || !self.unit.is_cpp() && optitrust_c::is_cpp(path) {
            let message = format!("{} and {} are not in the same language", self.path.display(), path.display());
            return Err(Diagnostic::unusable(message).help("name both as C, or both as C++"));
        }
        match optitrust_c::load(path, &self.build_of_variants()) {
            Err(error) if error.severity == Severity::Refused => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    /// How this file and other versions of it are compiled.
    pub fn build_of_variants(&self) -> Build {
        self.unit.build().in_place_of(&self.path)
    }
}
