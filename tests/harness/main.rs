//! Runs the files under `tests/cases` and each step's example through the `optitrust` binary.
//! `docs/testing.md` describes the files.

macro_rules! require {
    ($holds:expr, $($why:tt)*) => {
        if !$holds {
            return Err(format!($($why)*).into());
        }
    };
}

mod case;
mod compare;
mod format;
mod run;

use case::Case;
use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

type Outcome<T = ()> = Result<T, Failed>;

fn main() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let mut trials = vec![Trial::test("format/malformed_cases_fail", format::malformed_cases_fail)];
    for file in files(&cases) {
        let name = file.strip_prefix(&cases).expect("found under it").with_extension("").display().to_string();
        if name.starts_with(IN_BOTH_LANGUAGES) {
            let file = file.clone();
            let as_cpp = move || {
                let mut case = Case::from_file(&file)?;
                case.is_cpp = true;
                run::check(&case)
            };
            trials.push(Trial::test(format!("{name}_as_cpp"), as_cpp));
        }
        trials.push(match case::is_case(&file) {
            true => case_trial(name, file),
            false => Trial::test(name, move || format::check_is_included(&file)),
        });
    }
    for step in optitrust_steps::catalog::steps() {
        trials.push(Trial::test(format!("examples/{}", step.name), || run::check(&Case::from_example(&step.example))));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn case_trial(name: String, file: PathBuf) -> Trial {
    let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
    let compiler = text.lines().find_map(|line| line.strip_prefix("// cc: "));
    // Only a compiler that `.ci/run` installs may be absent, so a misspelt one fails.
    let is_absent =
        compiler.is_some_and(|own| CLANG.contains(&own) && Command::new(own).arg("--version").output().is_err());
    let is_foreign = text.contains("<immintrin.h>") && !has_avx2();
    Trial::test(name, move || run::check(&Case::from_file(&file)?)).with_ignored_flag(is_absent || is_foreign)
}

fn has_avx2() -> bool {
    fs::read_to_string("/proc/cpuinfo").is_ok_and(|text| text.contains(" avx2"))
}

const IN_BOTH_LANGUAGES: &str = "Listings/";
const CLANG: [&str; 2] = ["clang-19", "clang++-19"];

fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
    let mut found: Vec<_> = entries.flatten().flat_map(|entry| files(&entry.path())).collect();
    found.sort();
    found
}
