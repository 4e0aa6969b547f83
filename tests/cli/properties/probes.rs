//! Changes to the text of an output that let a run see more: which way a guard went, and whether iterations depend.

use regex::Regex;
use std::sync::LazyLock;

/// Makes each fallback set `has_fallen_back`. `None` if there is a guard whose fallback cannot be found.
///
/// A fallback is an `else` branch that repeats the source, which has no `else` of its own.
pub fn with_fallbacks_marked(source: &str, output: &str) -> Option<String> {
    static GUARD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(if \(|&&\s+)(ot_(apart|rows_apart|pays)\w*\(|\(\w+ = ot_allocate)").unwrap());
    let squeezed = |text: &str| {
        let lines = text.lines().filter(|line| !line.contains("__builtin_free"));
        lines.flat_map(str::split_whitespace).collect::<String>()
    };
    let (source, mut marked, mut rest) = (squeezed(source), String::new(), output);
    while let Some(position) = rest.find("else {") {
        let (head, tail) = rest.split_at(position + "else {".len());
        marked += head;
        if source.contains(&squeezed(block_at(tail))) {
            marked += " { extern _Atomic int has_fallen_back; has_fallen_back = 1; }";
        }
        rest = tail;
    }
    (marked.contains("has_fallen_back") || !GUARD.is_match(output)).then(|| marked + rest)
}

/// Up to the brace that closes the block which the text starts in.
fn block_at(text: &str) -> &str {
    let mut depth = 1;
    let end = text.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    });
    &text[..end.unwrap_or(text.len())]
}

/// Whether its threads never wait for each other, so that `backwards.c` can run them one by one.
pub fn can_run_backwards(output: &str) -> bool {
    static WAITS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"omp (for|single|barrier)|dynamic|guided|own_").unwrap());
    !WAITS.is_match(output)
}

/// Unoptimised, a `simd` loop runs in order, so its lanes are made threads.
pub fn with_lanes_as_threads(output: &str) -> String {
    static WIDTH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" simdlen\(\d+\)").unwrap());
    WIDTH.replace_all(output, "").replace("for simd", "for").replace("omp simd", "omp parallel for")
}

#[test]
fn only_a_copy_of_the_source_is_a_fallback() {
    let source = "void f(void) { for (;;) { x(); } }";
    let marks = |output| with_fallbacks_marked(source, output).map(|text| text.matches("= 1;").count());
    assert_eq!(
        marks("if (ot_apart(a)) { if (full) { y(); } else { z(); } } else {\n for (;;) {\n x();\n }\n}"),
        Some(1)
    );
    assert_eq!(marks("if (full) { y(); } else { z(); }"), Some(0));
    assert_eq!(marks("if (ot_apart(a)) { y(); } else { z(); }"), None);
}
