//! Runs the case files under `tests/` and each step's example through the `optitrust` binary.
//! `docs/testing.md` describes the files.

mod case;
mod run;

use case::Case;
use libtest_mimic::{Arguments, Trial};
use std::{
    fs,
    path::{Path, PathBuf},
};

fn main() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let name =
        |path: &Path| path.strip_prefix(&tests).expect("found under it").with_extension("").display().to_string();
    let mut trials = vec![];
    for sketch in files(&tests.join("cases")).into_iter().filter(|path| path.ends_with("sketch.txt")) {
        let folder = sketch.with_file_name("");
        trials.push(Trial::test(name(&folder), move || run::check(&Case::from_folder(&folder)?)));
    }
    for file in files(&tests.join("steps")).into_iter().filter(|path| path.extension() == Some("c".as_ref())) {
        // A file with no directives is a helper of another.
        if Case::is_case(&file) {
            trials.push(Trial::test(name(&file), move || run::check(&Case::from_file(&file)?)));
        }
    }
    for step in optitrust_steps::catalog::steps() {
        trials.push(Trial::test(format!("examples/{}", step.name), || run::check(&Case::from_example(&step.example))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let mut found: Vec<_> = entries.flatten().flat_map(|entry| files(&entry.path())).collect();
    found.sort();
    found
}
