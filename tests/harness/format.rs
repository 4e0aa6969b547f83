//! Checks on the case files themselves, so that none passes by checking less than it seems to.

use crate::{
    Outcome,
    case::{Case, included, is_case},
};
use std::{fs, path::Path};

/// A file that is not a case must be a header of one beside it.
pub fn check_is_included(file: &Path) -> Outcome {
    let includes_it = |other: &Path| {
        let text = fs::read(other).unwrap_or_default();
        is_case(other) && included(&text).any(|name| file.ends_with(name))
    };
    let mut beside = fs::read_dir(file.with_file_name(""))?.flatten();
    require!(beside.any(|other| includes_it(&other.path())), "{} is neither a case nor used by one", file.display());
    Ok(())
}

pub fn malformed_cases_fail() -> Outcome {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("case.c");
    for (directives, reason) in [
        ("// show: x", "is not a directive"),
        ("//shows: x", "is not a directive"),
        ("// Shows: x", "is not a directive"),
        ("  // shows: x", "is not a directive"),
        ("// shows x", "is not a directive"),
        ("// says:", "is not a directive"),
        ("// overlap: none", "is not a directive"),
        ("// expect: refused", "is not one of"),
        ("// expect: refuse", "needs its reason"),
        ("// expect: refuse\n// says: x\n// shows: x", "has no effect"),
        ("// function: f\n// function: g", "is given twice"),
        ("// sketch: for i { ... }", "needs one of"),
        ("// file: main.c\n// shows: x", "go before the first"),
    ] {
        fs::write(&file, format!("// command: optimize\n{directives}\nvoid kernel(void) {{}}\n"))?;
        let message = Case::from_file(&file).err().and_then(|failure| failure.message().map(String::from));
        require!(message.as_ref().is_some_and(|message| message.contains(reason)), "{directives} gives {message:?}");
    }
    require!(check_is_included(&folder.path().join("stray.h")).is_err(), "a stray file passes");
    Ok(())
}
