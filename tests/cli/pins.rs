//! Output made for one build fails to compile in another that gives it another meaning, and only there.

use crate::sandbox::Sandbox;

/// Rewrites a loop with this body after `before`, and tells whether each of `others` then compiles.
fn compiles<const N: usize>(before: &str, body: &str, options: &str, others: [&str; N]) -> [bool; N] {
    let code = format!("{before}\nvoid kernel(int n, int *a) {{\n  for (int i = 0; i < n; i++) {{ {body} }}\n}}\n");
    let sandbox = Sandbox::with(&[
        ("in.c", &code),
        ("s.star", "Loop.tile(4, [cFunDef('kernel'), cFor('i')])"),
        ("near.h", "static int lag(void) { return 0; }\n"),
        ("far.h", "static int lag(void) { return 8; }\n"),
        ("vendor/cell.h", "#ifdef FAR\n#define AT(i) ((i) + 8)\n#else\n#define AT(i) (i)\n#endif\n"),
        ("other.c", "int lag(void) {\n#if FAR > 1\n  return 8;\n#endif\n  return 0;\n}\n"),
    ]);
    sandbox.run(&format!("replay s.star in.c -o out.c {options}")).exits(0);
    others.map(|flags| {
        let compiled =
            sandbox.shell(&format!("gcc -fsyntax-only -fopenmp -Wall -Wextra -Werror -isystem vendor {flags} out.c"));
        assert!(compiled.status == Some(0) || compiled.stderr.contains("was optimised for"), "{}", compiled.stderr);
        compiled.status == Some(0)
    })
}

#[test]
fn the_sign_of_char_is_pinned_where_it_counts() {
    let (signs, signed) = (["-fsigned-char", "-funsigned-char"], "--cflags -fsigned-char");
    assert_eq!(compiles("char c[9];", "a[i] = c[i];", signed, signs), [true, false]);
    assert_eq!(compiles("char c[9];", "a[i] = c[i];", "--cflags -funsigned-char", signs), [false, true]);
    assert_eq!(compiles("", r"a[i] = '\xff';", signed, signs), [true, false]);
    assert_eq!(compiles("#include <limits.h>", "a[i] = CHAR_MAX;", signed, signs), [true, false]);
    assert_eq!(compiles("char c[9], d[9];", "a[i] = 'x'; c[i] = d[i];", signed, signs), [true, true]);
}

#[test]
fn the_sizes_of_types_are_pinned() {
    let sizes = ["", "-fshort-enums"];
    assert_eq!(compiles("enum e { A, B } s[9];", "a[i] = s[i];", "", sizes), [true, false]);
    assert_eq!(
        compiles("struct { enum { A } k; } s[9];", "a[i] = s[i].k;", "--cflags -fshort-enums", sizes),
        [false, true]
    );
    assert_eq!(compiles("enum { A, B };", "a[i] = B;", "", sizes), [true, true]);
    assert_eq!(
        compiles("#include <stddef.h>\nwchar_t w[9];", "a[i] = w[i];", "", ["", "-fshort-wchar"]),
        [true, false]
    );
    if cfg!(target_arch = "x86_64") {
        assert_eq!(compiles("float x[9];", "x[i] *= a[i];", "", ["", "-m32", "-mfpmath=387"]), [true, false, false]);
    }
}

#[test]
fn whatever_chose_a_definition_is_pinned() {
    let choices = [
        "#ifdef __FAR__\n#include \"far.h\"\n#else\n#include \"near.h\"\n#endif",
        "#define lag() 0\n#ifdef __FAR__\n#undef lag\n#define lag() 8\n#endif",
        "int lag(void) { return 0; }\n#ifdef __FAR__\n#define lag() 8\n#endif",
    ];
    for before in choices {
        assert_eq!(compiles(before, "a[i + lag()] = 1;", "", ["", "-D__FAR__", "-DOTHER"]), [true, false, true]);
    }
    assert_eq!(compiles("#include <cell.h>", "a[AT(i)] = 1;", "-isystem vendor", ["", "-DFAR"]), [true, false]);
    assert_eq!(compiles("int lag(void);", "a[i + lag()] = 1;", "--with other.c", ["", "-DFAR=2"]), [true, false]);
    let options = "--with other.c -DFAR=2";
    assert_eq!(
        compiles("int lag(void);", "a[i + lag()] = 1;", options, ["-DFAR=2", "-DFAR=1", ""]),
        [true, false, false]
    );
}

#[test]
fn idle_code_that_would_change_a_proof_is_pinned() {
    let rivals = [
        "#ifndef FAR\n#define FAR\nint lag(void) { return 0; }\n#else\nint lag(void) { return 8; }\n#endif",
        "#ifdef FAR\n__attribute__((weak))\n#endif\nint lag(void) { return 0; }",
        "int lag(void) { return 0; }\n#ifdef FAR\n#include <cell.h>\n#endif",
        "int lag(void) { return 0; }\n#ifdef FAR\n#pragma pack(1)\n#endif",
        "#include <fenv.h>\n#define lag() (int)(n * 0.1f)\n#ifdef FAR\nvoid up(void) { fesetround(FE_UPWARD); }\n#endif",
    ];
    for before in rivals {
        assert_eq!(
            compiles(before, "a[i + lag()] = 1;", "", ["", "-DFAR", "-DOTHER"]),
            [true, false, true],
            "{before}"
        );
    }
    let caller = "#ifdef TEST\nvoid kernel(int, int *);\nint main(void) { int a[1]; kernel(1, a); }\n#endif";
    assert_eq!(compiles(caller, "a[i] = 1;", "", ["", "-DTEST"]), [true, true]);
}

#[test]
fn a_default_is_pinned_with_its_type_and_its_brackets() {
    let others = ["", "-DN=4", "-DN='(2+2)'", "-DN=2+2", "-DN=4u"];
    assert_eq!(
        compiles("#ifndef N\n#define N 4\n#endif", "a[i] = 2 * N;", "", others),
        [true, true, true, false, false]
    );
}

#[test]
fn an_assertion_is_pinned_if_a_proof_missed_it_or_may_rest_on_it() {
    let (header, builds) = ("#include <assert.h>", ["", "-DNDEBUG"]);
    assert_eq!(compiles(header, "assert(a[i] >= 0); a[i] = 1;", "-DNDEBUG", builds), [false, true]);
    assert_eq!(compiles(header, "assert(a[i]++); a[i] *= 2;", "", builds), [true, false]);
    assert_eq!(compiles(header, "assert(a[i] >= 0); a[i] = 1;", "", builds), [true, true]);
}

#[test]
fn only_the_enumerators_that_the_code_names_are_pinned() {
    let code = "#ifndef FIRST\n#define FIRST 0\n#endif\nenum op { ADD = FIRST, SUB, MUL };\n\
                void f(int n, enum op *restrict ops, int *restrict a) { for (int i = 0; i < n; i++) a[i] = ops[i] == SUB; }\n";
    let sandbox = Sandbox::with(&[("in.c", code), ("s.star", r#"Loop.reverse([cFor("i")])"#)]);
    sandbox.run("replay s.star in.c -o out.c").exits(0);
    let output = sandbox.read("out.c");
    let is_pinned = |name: &str| output.contains(&format!("_Static_assert({name} =="));
    assert_eq!(["FIRST", "ADD", "SUB", "MUL"].map(is_pinned), [true, false, true, false], "{output}");
}
