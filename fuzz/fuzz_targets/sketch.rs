//! Any bytes are a sketch, or get an error that points into them.

#![no_main]

use optitrust_ast::SourceFile;
use optitrust_search::sketch::Sketch;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = Sketch::parse(&SourceFile::new("sketch.txt", bytes)) {
        assert!(error.labels.iter().all(|label| label.span.start <= label.span.end && label.span.end <= bytes.len()));
    }
});
