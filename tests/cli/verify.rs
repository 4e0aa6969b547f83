//! `optitrust verify` must pass what is the same, and above all fail what is not.

use crate::sandbox::{Ran, Sandbox};

const SCALE: &str = "void f(int n, float *a, const float *b) { for (int i = 0; i < n; i++) a[i] = 2 * b[i]; }";

/// Compares `code` with a copy that has `new` for `old`.
fn mutated(code: &str, old: &str, new: &str, flags: &str) -> Ran {
    assert!(code.contains(old));
    let sandbox = Sandbox::with(&[("a.c", code), ("b.c", &code.replace(old, new))]);
    sandbox.run(&format!("verify a.c b.c --function f --cflags '-O1 -fopenmp' {flags}"))
}

#[test]
fn passes_equal_code_at_empty_unit_and_odd_sizes() {
    let report = mutated(SCALE, "2 * b[i]", "b[i] + b[i]", "--json").exits(0).json();
    let calls = report["calls"].as_array().unwrap();
    assert!(["n=0", "n=1", "n=64"].iter().all(|call| calls.contains(&(*call).into())), "{calls:?}");
    assert_eq!(report["verdict"], "same");
}

#[test]
fn names_the_first_cell_that_differs() {
    let ran = mutated(SCALE, "2 * b[i]", "i == 40 ? 0 : 2 * b[i]", "--arg n=50 --json").exits(1);
    let report = ran.says(r"`a\[40\]` is 0.0, not .*n=50").json();
    assert_eq!((&report["status"], &report["difference"]["place"]), (&"refused".into(), &"a[40]".into()));
}

#[test]
fn finds_a_forgotten_partial_tile_and_a_stray_write() {
    mutated(SCALE, "i < n", "i < (n > 32 ? n / 32 * 32 : n)", "").exits(1).says(r"`a\[32\]`");
    mutated(SCALE, "i < n", "i <= n", "--arg n=1024").exits(1).says(r"`a\[1024\]`");
    mutated(SCALE, "i = 0", "i = -1", "").exits(1).says(r"`a\[-1\]`");
}

#[test]
fn sanitizing_finds_a_read_of_one_cell_too_many() {
    let peek = "{ if (n) (void)*(const volatile float *)&b[n]; for";
    mutated(SCALE, "{ for", peek, "--sanitize --arg n=7").exits(1).says(r"out of bounds, at `b\[7\]`");
    mutated(SCALE, "{ for", &peek.replace("b[n]", "b[n - 1]"), "--sanitize").exits(0);
    mutated(SCALE, "{ for", "{ volatile int big = 2147483647; big += n; for", "--sanitize").exits(1).says("overflow");
}

#[test]
fn overlapping_pointers_are_tried_on_request() {
    let (old, new) = ("int i = 0; i < n; i++", "int i = n - 1; i >= 0; i--");
    mutated(SCALE, old, new, "").exits(0);
    mutated(SCALE, old, new, "--overlap").exits(1).says(r"b=a\+1");
    mutated(&SCALE.replace("*a", "*restrict a"), old, new, "--overlap").exits(0);
}

#[test]
fn rounding_differs_under_strict_and_not_under_relaxed() {
    let sum = "double f(int n, const double *a) { double s = 0; for (int i = 0; i < n; i++) s += a[i] / 3; return s; }";
    mutated(sum, "a[i] / 3", "a[n - 1 - i] * (1. / 3)", "").exits(1).says("(?s)the result is .*--fp relaxed");
    mutated(sum, "a[i] / 3", "a[n - 1 - i] * (1. / 3)", "--fp relaxed").exits(0);
    mutated(sum, "/ 3", "/ 3.01", "--fp relaxed").exits(1);
    mutated(sum, "/ 3", "/ 3.01", "--fp relaxed --tolerance 0.01").exits(0);
}

#[test]
fn nans_are_equal_but_zeros_have_signs() {
    let code = "void f(float *a, long double *b) { volatile float z = 0; a[0] = z / z; a[1] = z; b[0] = b[1] / 3; }";
    mutated(code, "z / z", "-(z / z)", "").exits(0);
    mutated(code, "z / z", "1", "--fp relaxed").exits(1).says("is 1.0, not NaN");
    mutated(code, "= z;", "= -z;", "").exits(1).says("is -0.0, not 0.0");
    mutated(code, "/ 3", "/ 4", "--fp relaxed").exits(1).says(r"`b\[0\]`");
}

#[test]
fn compares_fields_and_not_padding() {
    let code = "#include <string.h>
        typedef struct { char tag; struct { double x[2]; } at; unsigned on : 1, kind : 3; } item;
        item f(int n, item *p, item last) {
          for (int i = 0; i < n; i++) { item t; memset(&t, 0, sizeof t);
            t.tag = p[i].tag; t.at = p[i].at; t.on = last.on; t.kind = 5; t.at.x[1] += 1; memcpy(&p[i], &t, sizeof t); }
          return last;
        }";
    mutated(code, "&t, 0,", "&t, 255,", "").exits(0);
    mutated(code, "+= 1", "+= 2", "").exits(1).says(r"`p\[0\]\.at\.x\[1\]`");
    mutated(code, "kind = 5", "kind = 4", "").exits(1).says(r"`p\[0\]\.kind` is 4, not 5");
    mutated(code, "return last", "last.tag++; return last", "").exits(1).says(r"the result\.tag");
}

#[test]
fn follows_row_pointers_indirect_indices_and_variable_lengths() {
    let code = "void f(int m, int n, double v[m][n], float **rows, const int *at) {
          for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) { rows[i][at[j]] += 1; v[i][j] *= 2; }
        }";
    mutated(code, "*= 2", "+= v[i][j]", "--sanitize").exits(0);
    mutated(code, "*= 2", "*= 2 + (i == 2 && j == 3)", "--arg m=4 --arg n=5").exits(1).says(r"`v\[2\]\[3\]`");
    mutated(code, "+= 1", "+= 1 + (i == 2)", "").exits(1).says(r"`rows\[2\]\[-?\d+\]`");
}

#[test]
fn keeps_sizes_within_fixed_arrays_and_compares_globals() {
    let code = "static double grid[20][20], other; int calls = 3; static const int step = 1;
        static void f(int n) { for (int i = 0; i < n; i += step) for (int j = 0; j < n; j++) grid[i][j] *= calls; }
        int main(void) { f(1); }";
    mutated(code, "grid[i][j]", "grid[j][i]", "").exits(0).says("left out");
    mutated(code, "*= calls", "*= 3 + (i == 2)", "").exits(1).says(r"`grid\[2\]\[0\]`");
    mutated(code, "*= calls;", "*= calls; other = 1;", "").exits(1).says("`other`");
    mutated(code, "*= calls", "*= 3", "--arg n=21").exits(2).says("the reference, a.c, crashes(.|\n)*--arg");
}

#[test]
fn rows_are_at_least_as_long_as_their_width() {
    let code = "void f(int m, int n, int ld, float *a) {
          for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) a[i * ld + j] = a[i * ld + j] / 2 + i;
        }";
    let (rows, columns) = ("for (int i = 0; i < m; i++) ", "for (int j = 0; j < n; j++) ");
    mutated(code, &[rows, columns].concat(), &[columns, rows].concat(), "").exits(0);
    mutated(code, "i * ld", "i * n", "").exits(1);
}

#[test]
fn compares_what_is_printed() {
    let code = "#include <stdio.h>\nvoid f(int n) { for (int i = 0; i < n; i++) fprintf(stdout, \"%d\\n\", i); }";
    mutated(code, ", i)", ", i == 1 ? 9 : i)", "").exits(1).says("line 2 of the output");
}

#[test]
fn tells_a_failing_candidate_from_a_failing_reference() {
    let crash = "{ *(volatile int *)0 = 1; for";
    mutated(SCALE, "{ for", crash, "").exits(1).says("b.c writes through a null pointer");
    mutated(SCALE, "{ for", crash, "--effort 0").exits(1).says(r"b.c crashes \(SIGSEGV\)");
    mutated(SCALE, "{ for", "{ for (;;) {} for", "--timeout 2").exits(1).says("b.c hangs");
    let hangs = SCALE.replace("{ for", "{ for (;;) {} for");
    mutated(&hangs, "for (;;) {}", "", "--timeout 1").exits(2).says("the reference, a.c, hangs");
}

#[test]
fn a_given_length_bounds_the_buffer() {
    mutated(SCALE, "2 *", "2.f *", "--arg n=5000 --arg b=10").exits(2).says(r"out of bounds, at `b\[");
}

#[test]
fn bad_requests_are_unusable() {
    mutated(SCALE, "2", "2", "--arg m=3").exits(2).says("no argument `m`(.|\n)*`n`, `a`, `b`");
    mutated(SCALE, "2", "2", "--arg 'n=1;exit(0)'").exits(2).says("expected an integer");
    mutated(SCALE, "void f", "void g", "").exits(2).says("b.c has no function `f`");
    mutated(SCALE, "float *a", "double *a", "").exits(2).says("different types");
    mutated(SCALE, "2 *", "2 * *", "").exits(2).says(r"^b.c:1:\d+: error");
}

#[test]
fn a_driver_supplies_the_data() {
    let driver = "#include <stdio.h>\nvoid f(int, float *, const float *);
        int main(void) { float a[2], b[2] = {1, 777}; f(2, a, b); printf(\"%.1f\\n%.1f\\n\", a[0], a[1]); }";
    let rare = SCALE.replace("2 * b[i]", "b[i] == 777 ? 0 : 2 * b[i]");
    let own = "#include <stdio.h>\nint main(void) { puts(\"same\"); }";
    let sandbox = Sandbox::with(&[("a.c", SCALE), ("b.c", &rare), ("main.c", driver), ("own.c", own)]);
    sandbox.run("verify a.c a.c --driver main.c").exits(0);
    sandbox.run("verify a.c b.c --driver main.c").exits(1).says("line 2 of the output");
    sandbox.run("verify a.c b.c --driver own.c").exits(2).says("own.c uses nothing from a.c");
}

#[test]
fn finds_headers_and_helpers_under_awkward_names() {
    let code = "#include <optitrust.h>\n#include \"k.h\"\n#define n size\n#define type 1
        inline void f(int n, float *a) { for (int i = 0; i < n; i++) a[MINDEX1(n, i)] = helper(K * L); }";
    let helper = "float helper(float x) { return x; } int main(void) { return 1; }";
    let header = "#define K 2\nfloat helper(float);";
    let sandbox = Sandbox::with(&[("s p/a\";$x.c", code), ("s p/k.h", header), ("-b.c", code), ("h.c", helper)]);
    sandbox.run("verify -DL=3 --with h.c -- 's p/a\";$x.c' -b.c").exits(0);
}

#[test]
fn a_pointer_that_ends_a_range_points_into_its_buffer() {
    let code = "void f(const double *p, const double *end, double *out) { while (p != end) *out++ = *p++; }";
    mutated(code, "p != end", "p < end", "--sanitize --overlap").exits(0);
    mutated(code, "p != end", "p + 1 < end", "--arg end=p+9").exits(1).says(r"`out\[8\]`.*end=p\+9");
}

#[test]
fn sizes_meet_the_contract() {
    let code = format!("#include <optitrust.h>\n{}", SCALE.replace("{ for", "{ __requires(\"n % 8 == 0\"); for"));
    mutated(&code, "i < n", "i < n / 8 * 8", "").exits(0);
    mutated(&code, "i < n", "i < n / 16 * 16", "").exits(1);
}

#[test]
fn reports_what_is_proved_and_at_which_sizes() {
    let report = mutated(SCALE, "2 * b[i]", "b[i] + b[i]", "--json").exits(0).json();
    let sizes = report["sizes"].as_array().unwrap();
    assert!(
        report["proved"] == true && ["n=0", "n=1", "n=2"].iter().all(|it| sizes.contains(&(*it).into())),
        "{report}"
    );
    let tested = mutated(SCALE, "2 * b[i]", "b[i] + b[i]", "--json --effort 0").exits(0).json();
    assert_eq!((&tested["proved"], &tested["why_unproved"]), (&false.into(), &"the effort is 0".into()));
    let wrong = mutated(SCALE, "2 * b[i]", "3 * b[i]", "--json").exits(1).json();
    let files = Vec::from_iter(wrong["error"]["labels"].as_array().unwrap().iter().map(|label| label["file"].as_str()));
    assert_eq!((&wrong["proved"], &files[..]), (&false.into(), &[Some("b.c"), Some("a.c")][..]));
}

#[test]
fn fields_and_cells_can_be_fixed() {
    let code = "typedef struct { int pad, size; long dims[2][2]; } shape;
        void f(shape s, const shape *p, const int *dims, float *a) {
          for (int i = 0; i < s.size + p->dims[1][0] + dims[2]; i++) a[i] += 1;
        }";
    for effort in [0, 1] {
        let fixed =
            |size: u32| format!("--effort {effort} --arg s.size={size} --arg 'p->dims[1][0]=20' --arg 'dims[2]=3'");
        mutated(code, "+= 1", "+= i < 123", &fixed(100)).exits(0);
        mutated(code, "+= 1", "+= i < 123", &fixed(101)).exits(1).says(r"`a\[123\]`.*s.size=101 p->dims\[1\]\[0\]=20");
    }
    for (argument, why) in
        [("s.area=1", "no field `area`"), ("s.dims[2][0]=1", "no cell 2"), ("p->size;f()=1", "no field")]
    {
        mutated(code, "1;", "1;", &format!("--arg '{argument}'")).exits(2).says(why);
    }
}

#[test]
fn a_sanitizer_that_cannot_start_is_no_crash() {
    let driver = "void f(int, float *, const float *); int main(void) { f(0, 0, 0); }";
    let sandbox = Sandbox::with(&[("a.c", SCALE), ("main.c", driver)]);
    for data in ["", "--driver main.c"] {
        let verify =
            format!("ulimit -v 30000000; '{}' verify a.c a.c --sanitize {data}", env!("CARGO_BIN_EXE_optitrust"));
        sandbox.shell(&verify).exits(2).says("the sanitizer cannot start");
    }
}

#[test]
fn rounding_that_grows_under_a_driver_is_no_fault() {
    let code = "float f(float v) { for (int i = 0; i < 200; i++) v = 3.9f * v * (1 - v); return v; }";
    let driver = "#include <stdio.h>\nfloat f(float); int main(void) { printf(\"%f\\n\", f(0.3f)); }";
    let (same, other) = (code.replace("v * (1 - v)", "(v - v * v)"), code.replace("3.9f", "3.8f"));
    let sandbox = Sandbox::with(&[("a.c", code), ("same.c", &same), ("other.c", &other), ("main.c", driver)]);
    sandbox.run("verify a.c same.c --driver main.c --fp relaxed").exits(0).says("rounding grows past the tolerance");
    sandbox.run("verify a.c other.c --driver main.c --fp relaxed").exits(2).says("cannot tell a fault from rounding");
}
