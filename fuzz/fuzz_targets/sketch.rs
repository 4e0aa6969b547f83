//! Any bytes are a sketch, or get an error that points into them.

#![no_main]

// The parser alone, without the search and the steps, builds in a fraction of the time.
#[allow(dead_code, unused_imports)]
#[path = "../../engine/search/src/sketch/mod.rs"]
mod sketch;

use optitrust_ast::SourceFile;
use sketch::Sketch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Sketch::parse(&SourceFile::new("sketch.txt", bytes)) {
        assert!(error.labels.iter().all(|label| label.span.start <= label.span.end && label.span.end <= bytes.len()));
    }
});
