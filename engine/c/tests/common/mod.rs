//! Compiles and runs C.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::Command,
};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }
}

/// What the program prints and the kinds of warning that it draws, or else the compiler's errors.
pub fn output_of(source: &Path, flags: &[&str]) -> Result<(String, BTreeSet<String>), String> {
    let program = Folder::new();
    let program = &program.0.path().join("program");
    let mut compiler = Command::new(std::env::var("CC").unwrap_or("cc".into()));
    compiler
        .args(["-Wall", "-Wextra", "-fopenmp", "-ffp-contract=off"])
        .arg(source)
        .args(flags)
        .arg("-lm")
        .arg("-o")
        .arg(program);
    let built = compiler.output().unwrap();
    let messages = String::from_utf8_lossy(&built.stderr);
    if !built.status.success() {
        return Err(messages.into());
    }
    let warnings =
        messages.lines().filter_map(|line| Some(line.split_once("warning: ")?.1.rsplit('[').next()?.to_owned()));
    let run = Command::new(program).output().unwrap();
    assert!(run.status.success() && !run.stdout.is_empty(), "{} fails when run", source.display());
    Ok((String::from_utf8_lossy(&run.stdout).into(), warnings.collect()))
}
