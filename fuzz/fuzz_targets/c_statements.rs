//! Statements that parse must print as text with the same operators in the same tree. No compiler runs, so this is fast.

#![no_main]

use optitrust_ast::{Kind, Term};
use optitrust_c::{Build, Unit, load, show};
use std::sync::LazyLock;

const GLOBALS: &str = "
#define N (2 + 3)
#define M(x, y) ((x) * N + y)
#define P(x, ...) x##1 + f(#x, ##__VA_ARGS__)
typedef struct s { int x; float y[2]; struct s *z; } T;
enum { E };
int i, j, n, i1, a[8], *p, f(const char *, ...);
unsigned long u;
float x, y, b[4][4];
T s;
";

static UNIT: LazyLock<Unit> = LazyLock::new(|| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, GLOBALS).unwrap();
    load(file.path(), &Build::standard().unwrap()).unwrap()
});

fn operators(term: &Term) -> Vec<String> {
    let operator = |part: &Term| match part.kind() {
        Kind::Binary(op, ..) if !matches!(op.symbol(), "&&" | "||") => Some(op.symbol().to_owned()),
        Kind::Unary(op, _) => Some(format!("{op:?}")),
        Kind::Var(var) => Some(var.name().to_owned()),
        Kind::Int(value) => Some(value.to_string()),
        Kind::Float(value) => Some(value.to_string()),
        Kind::Cast(_) => Some("cast".into()),
        Kind::Deref(_) => Some("*".into()),
        Kind::Conditional(..) | Kind::If(..) => Some("?".into()),
        _ => None,
    };
    term.descendants().filter_map(operator).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(term) = UNIT.parse_snippet(text, &[]) else { return };
    let shown = show(&term);
    // Without the compiler, invalid C gets this far. What it has in place of types and places is opaque.
    let is_plain =
        |part: &Term| !matches!(part.kind(), Kind::Opaque(_) | Kind::Let(..) | Kind::For(_) | Kind::Aggregate(_));
    if term.descendants().all(is_plain) && !shown.contains("unknown type") {
        let again = UNIT.parse_snippet(&shown, &[]).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(operators(&term), operators(&again), "{shown}");
    }
});
