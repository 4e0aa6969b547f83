//! Unified diffs, for `patch -p1` and `git apply`.

use optitrust_ast::{Diagnostic, Result};
use similar::{Algorithm, ChangeTag, DiffOp};
use std::path::{Path, PathBuf};

const CONTEXT_LINES: usize = 3;

pub(crate) fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

pub(crate) fn compare(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Patience, old, new)
}

/// The file's path from the current folder, without links, which `patch` does not follow.
pub fn path_in_project(file: &Path) -> Result<PathBuf> {
    let [folder, path] = [Path::new("."), file].map(|path| path.canonicalize().map_err(crate::cannot_use(path)));
    path?.strip_prefix(folder?).map(Into::into).map_err(|_| {
        Diagnostic::unusable(format!("a patch cannot name {}, which is outside the current folder", file.display()))
            .help("run the command in a folder above it")
    })
}

/// Empty if the texts are the same.
pub fn unified(path: &Path, old: &[u8], new: &[u8]) -> Vec<u8> {
    if old == new {
        return vec![];
    }
    let (old, new) = (lines(old), lines(new));
    let mut patch = format!("--- {}\n+++ {}\n", label("a", path), label("b", path)).into_bytes();
    for hunk in similar::group_diff_ops(compare(&old, &new), CONTEXT_LINES) {
        let changes = Vec::from_iter(hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)));
        let range = |numbers: Vec<usize>| format!("{},{}", numbers.first().map_or(0, |first| first + 1), numbers.len());
        let before = range(changes.iter().filter_map(|change| change.old_index()).collect());
        let after = range(changes.iter().filter_map(|change| change.new_index()).collect());
        patch.extend(format!("@@ -{before} +{after} @@\n").bytes());
        for change in changes {
            patch.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            patch.extend(change.value());
            if !change.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    patch
}

/// An unusual name is written as a C string, as git does.
fn label(side: &str, path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    if bytes.iter().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(byte)) {
        return format!("{side}/{}", path.display());
    }
    format!("\"{side}/{}\"", escaped(bytes))
}

/// The bytes as they stand between the quotes of a C string. Two question marks would start a trigraph.
pub(crate) fn escaped(bytes: &[u8]) -> String {
    let piece = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", byte as char),
        b' '..=b'~' if byte != b'?' => (byte as char).into(),
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().map(piece).collect()
}
