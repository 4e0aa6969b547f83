//! What loading makes of C: the terms, the errors and the limits.

mod common;

use common::Folder;
use optitrust_ast::{Diagnostic, Kind, Severity, Term, TypeKind};
use optitrust_c::{Build, Request, Unit, load, show, show_type};

fn try_load(text: &str) -> Result<Unit, Diagnostic> {
    load(&Folder::new().write("input.c", text), &Build::standard().unwrap())
}

fn body<'a>(unit: &'a Unit, name: &str) -> &'a [Term] {
    unit.definition(unit.global(name).unwrap()).unwrap().as_function().unwrap().body.statements()
}

#[test]
fn every_spelling_of_a_count_is_a_loop() {
    let headers = [
        ("for (int i = 0; n > i; ++i)", "0 < n 1"),
        ("for (k = 0; k != n; k = 2 + k)", "0 != n 2"),
        ("for (k = n; k >= 0; k -= 3)", "n >= 0 -3"),
        ("for (unsigned u = n; u > 0; u = u - 1u)", "n > 0 -1"),
        ("for (int i = 0; i + 3 < n; i += 4)", "0 < (long)n - 3 4"),
        ("for (k = n; k-- > 0;)", "n - 1 >= 0 -1"),
        ("for (int i = 0, m = n / 2; i < m; i++)", "0 < m 1"),
        ("k = 2; for (; k <= n; k++)", "2 <= n 1"),
    ];
    let others = [
        "for (k = 1; k < n; k *= 2)",
        "for (k = 0; k < n - k; k++)",
        "for (k = 0; k < n; k += n--)",
        "for (float x = 0; x < n; x++)",
    ];
    let all = headers.iter().map(|(header, _)| *header).chain(others).map(|header| format!("{header} {{}}\n"));
    let unit = try_load(&format!("void f(int n) {{ int k; {} }}", all.collect::<String>())).unwrap();
    let loops = body(&unit, "f").iter().flat_map(Term::descendants).filter_map(Term::as_loop);
    let shown =
        loops.map(|it| format!("{} {} {} {}", show(&it.start), it.comparison.symbol(), show(&it.stop), show(&it.step)));
    assert_eq!(shown.collect::<Vec<_>>(), headers.map(|(_, expected)| expected));
}

#[test]
fn expressions_have_the_types_that_c_gives_them() {
    let unit = try_load("enum e { A }; struct s { unsigned a : 3, b : 32; } s; enum e e; short h; float f; char c[3];")
        .unwrap();
    let expected = [
        ("2147483648", "long"),
        ("0x80000000", "unsigned"),
        ("1ull", "unsigned long long"),
        ("'a'", "int"),
        ("A", "int"),
        ("e + 1", "unsigned"),
        ("s.a - 1", "int"),
        ("s.b - 1", "unsigned"),
        ("h * h", "int"),
        ("f * 1.0", "double"),
        ("f * 1L", "float"),
        ("sizeof c", "unsigned long"),
        ("h ? (void *)0 : c", "char *"),
    ];
    for (text, ty) in expected {
        assert_eq!(show_type(&unit.parse_snippet(text, &[]).unwrap().ty().kind().clone().into()), ty, "{text}");
    }
}

#[test]
fn a_block_scope_extern_is_the_global() {
    let unit = try_load("void f(void) { extern int g; g = 1; } int g;").unwrap();
    assert!(body(&unit, "f")[1].mentions(unit.global("g").unwrap()));
}

#[test]
fn opaque_terms_say_what_they_may_do() {
    let unit =
        try_load("void f(int a, int b) { while (a) { switch (a) { case 1: b++; default: break; } goto out; } out:; }")
            .unwrap();
    let described = body(&unit, "f").iter().flat_map(Term::descendants).filter_map(|term| match term.kind() {
        Kind::Opaque(it) => Some((it.what, it.mentions.len(), !it.jumps.is_empty(), it.has_labels)),
        _ => None,
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        [("a `switch`", 2, false, false), ("a `goto`", 0, true, true), ("a label", 0, false, true)]
    );
}

#[test]
fn attributes_that_change_meaning_are_not_dropped() {
    let unit = try_load(
        "typedef int small __attribute__((mode(QI))); typedef float lanes __attribute__((vector_size(16)));
         __attribute__((weak)) int replaceable(void) { return 1; }
         int one = 1; extern int other __attribute__((alias(\"one\"))); int aliased(void) { return other; }
         void drop(int *); void cleaned(void) { int x __attribute__((cleanup(drop))); }",
    )
    .unwrap();
    assert!(["small", "lanes"].iter().all(|name| matches!(unit.typedef(name).unwrap().kind(), TypeKind::Other(_))));
    assert!(unit.definition(unit.global("replaceable").unwrap()).is_none());
    assert!(unit.why_opaque("aliased").unwrap().message.contains("`other`"));
    assert!(unit.why_opaque("cleaned").unwrap().message.contains("cleanup"));
}

#[test]
fn a_function_beyond_the_parser_spoils_no_other() {
    let unit = try_load("int odd(int x) {\n  return x ?: 1;\n}\nint even(int x) { return odd(x); }").unwrap();
    let refusal = unit.why_opaque("odd").unwrap();
    assert_eq!((refusal.severity, refusal.labels[0].span.line()), (Severity::Refused, 2));
    assert_eq!(show(&body(&unit, "even")[0]), "return odd(x);");
}

#[test]
fn invalid_c_is_a_located_error() {
    for (text, says) in [
        ("void f(void) {\n\tint x = ;\n}", "expected"),
        ("\n#include \"absent.h\"", "absent.h"),
        ("int f(void) {\n  return y;\n}", "y"),
    ] {
        let error = try_load(text).err().unwrap();
        assert_eq!((error.severity, error.labels[0].span.line()), (Severity::Unusable, 2));
        assert!(error.message.contains(says), "{error}");
    }
}

#[test]
fn a_missing_compiler_is_named() {
    let request = Request { cc: Some("no-such-compiler".into()), ..Default::default() };
    let error = request.build("input.c".as_ref()).unwrap_err();
    assert!(error.severity == Severity::Unusable && error.message.contains("no-such-compiler"));
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let repeat = |text: &str, count| text.repeat(count);
    let too_deep = [
        format!("return {}x{};", repeat("(", 3000), repeat(")", 3000)),
        format!("return x{};", repeat(" + x", 5000)),
        format!("return {}x;", repeat("- ", 5000)),
        format!("{}{}", repeat("{", 300), repeat("}", 300)),
        format!("{} x++;", repeat("while (x) ", 300)),
        format!("{} x++;", repeat("if (x) x--; else ", 2000)),
    ];
    let deep = [
        format!("return {}x{};", repeat("(", 200), repeat(")", 200)),
        format!("return x{};", repeat(" + x", 1500)),
        format!("{}{}", repeat("while (x) { x--; ", 100), repeat("}", 100)),
        repeat("for (int i = 0; i < x; i++) { x--; } if (x) x++; else { x--; }", 1000),
    ];
    let functions =
        too_deep.iter().chain(&deep).enumerate().map(|(number, body)| format!("int f{number}(int x) {{ {body} }}\n"));
    let text: String = functions.collect();
    let check = move || {
        let unit = try_load(&text).unwrap();
        let refused: Vec<bool> = (0..10)
            .map(|number| unit.why_opaque(&format!("f{number}")).is_some_and(|it| it.message.contains("limit")))
            .collect();
        assert_eq!(refused, [vec![true; 6], vec![false; 4]].concat());
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn snippets_see_macros_and_strings_are_decoded() {
    let unit =
        try_load("#define N 8\nvoid say(const char *); void f(int n) { say(\"a \\\"b\\\"\" \"\\x21\"); }").unwrap();
    assert_eq!(body(&unit, "f")[0].child(1).string_literal(), Some("a \"b\"!"));
    assert_eq!(unit.parse_snippet("N / 2", &[]).unwrap().constant_value(), Some(4));
    assert!(matches!(
        unit.parse_snippet("if (N) {}", &[]).unwrap().statements()[0].kind(),
        optitrust_ast::Kind::If(..)
    ));
    for wrong in ["m + 1", "-\\U0ax", "1 +", "1) + (2", "x = 1; } void g(void) {"] {
        assert_eq!(unit.parse_snippet(wrong, &[]).unwrap_err().severity, Severity::Unusable, "{wrong}");
    }
}
