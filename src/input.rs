//! A loaded C file, with `optitrust.h` on its include path.

use crate::options::CompilerOptions;
use optitrust_ast::{Diagnostic, Result};
use optitrust_c::{Preprocessor, Unit};
use std::{fs, path::Path, sync::Arc};
use tempfile::TempDir;

pub const HEADER: &str = include_str!("../include/optitrust.h");

/// Keep it for as long as the unit is used: snippets and candidates are preprocessed with its header.
pub struct Input {
    pub unit: Arc<Unit>,
    pub preprocessor: Preprocessor,
    _header_folder: TempDir,
}

impl Input {
    pub fn load(path: &Path, compiler: &CompilerOptions) -> Result<Self> {
        let header_folder = tempfile::tempdir()
            .and_then(|folder| fs::write(folder.path().join("optitrust.h"), HEADER).map(|()| folder))
            .map_err(|error| Diagnostic::unusable(format!("cannot write a temporary file: {error}")))?;
        let mut preprocessor = compiler.preprocessor(path)?;
        // Last, so that the user's own copy wins.
        preprocessor.includes.push(header_folder.path().into());
        let unit = Arc::new(optitrust_c::load(path, &preprocessor)?);
        Ok(Self { unit, preprocessor, _header_folder: header_folder })
    }
}
