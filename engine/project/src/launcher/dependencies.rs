//! The lists of dependencies that compilers write for Make and Ninja.

use std::{fs, io, path::PathBuf};

/// Adds prerequisites to the first rule. Each gets an empty rule too, so that deleting it only causes a rebuild.
pub fn add<'a>(list: &std::path::Path, files: impl Iterator<Item = &'a PathBuf>) -> io::Result<()> {
    if !list.is_file() {
        return Ok(());
    }
    let mut text = fs::read(list)?;
    let ends_rule = |at: &usize| text[*at] == b'\n' && !text[..*at].ends_with(b"\\");
    let end = (0..text.len()).find(ends_rule).unwrap_or(text.len());
    for name in files.map(|file| escaped(file.as_os_str().as_encoded_bytes())) {
        text.splice(end..end, [b" \\\n ", &name[..]].concat());
        text.extend([&name[..], b":\n"].concat());
    }
    fs::write(list, text)
}

fn escaped(name: &[u8]) -> Vec<u8> {
    let piece = |&byte: &u8| match byte {
        b' ' | b'\t' | b'#' => vec![b'\\', byte],
        b'$' => vec![b'$', b'$'],
        _ => vec![byte],
    };
    name.iter().flat_map(piece).collect()
}
