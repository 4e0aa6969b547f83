//! A file that loads must print as its own bytes, and as valid C when its functions have forgotten their source.

#![no_main]

use optitrust_ast::{Kind, Term};
use optitrust_c::{Prelude, Preprocessor, load};

fn forgotten(term: &Term) -> Term {
    let term = term.map_children(forgotten);
    if matches!(term.kind(), Kind::Opaque(_)) { term } else { term.with_span(None, false) }
}

/// A mutated `#include` could name any file of the machine.
fn includes_only_headers(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.lines().filter(|line| line.contains("include") || line.contains("import")).all(|line| {
        let name = line.trim().strip_prefix("#include <").and_then(|rest| rest.strip_suffix(".h>"));
        name.is_some_and(|name| name.chars().all(char::is_alphanumeric))
    })
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !includes_only_headers(bytes) {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(unit) = load(file.path(), &Preprocessor::default()) else { return };
    assert!(unit.print(&unit.root.duplicate(), &Prelude::default()).unwrap() == bytes);
    let nothing = Term::int(0).cast(&optitrust_ast::Type::void());
    let rewritten = |body: &Term| Term::seq([forgotten(body).statements(), std::slice::from_ref(&nothing)].concat());
    let root = unit
        .root
        .map_children(|item| if item.as_function().is_some() { item.map_children(rewritten) } else { item.clone() });
    if let Err(refusal) = unit.print(&root, &Prelude::default()) {
        assert!(!refusal.message.contains("would not compile"), "{refusal}\n{}", unit.preview(&root));
    }
});
