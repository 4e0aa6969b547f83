//! Any text is a list of formulas or facts, or gets an error.

#![no_main]

use optitrust_analysis::contracts::{parse_facts, parse_formulas};

libfuzzer_sys::fuzz_target!(|text: &str| {
    drop(parse_formulas(text));
    drop(parse_facts(text));
});
